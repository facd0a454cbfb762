#include "exr_files.h"
#include "model_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <spng.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <turbojpeg.h>
#include <unistd.h>
#include <webp/decode.h>

enum { WIDTH = 37, HEIGHT = 21, COUNT = WIDTH * HEIGHT };

static uint8_t bytes[COUNT * 4];
static float floats[COUNT * 4];

static pen_image_desc image_of(uint32_t format) {
    bool narrow = format == PEN_FORMAT_RGBA8;
    return (pen_image_desc){.struct_size = sizeof(pen_image_desc),
                            .format = format,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .pixels = narrow ? (void *)bytes : (void *)floats,
                            .pixels_size = narrow ? sizeof bytes : sizeof floats};
}

static pen_result save(uint32_t format, const char *name) {
    pen_image_desc image = image_of(format);
    return pen_image_save(&image, scratch_file(name));
}

static int fill_with_noise(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT * 4; i++) {
        bytes[i] = (uint8_t)random_between(&seed, 0, 256);
        floats[i] = (float)random_between(&seed, 0, i % 4 == 3 ? 1 : 1000);
    }
    return 0;
}

static void assert_png_holds_the_bytes(const char *name, uint8_t color_type) {
    size_t size;
    uint8_t *file = get_bytes(scratch_file(name), &size), decoded[sizeof bytes];
    struct spng_ihdr header;
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file, size);
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    assert_int_equal(header.width, WIDTH);
    assert_int_equal(header.color_type, color_type);
    assert_int_equal(spng_decode_image(decoder, decoded, sizeof decoded, SPNG_FMT_RGBA8, 0), 0);
    assert_int_equal(spng_decode_chunks(decoder), 0);
    assert_memory_equal(decoded, bytes, sizeof bytes);
    spng_ctx_free(decoder);
    free(file);
}

static void png_is_lossless_and_has_alpha_only_when_needed(void **state) {
    (void)state;
    assert_ok(save(PEN_FORMAT_RGBA8, "a.png"));
    assert_png_holds_the_bytes("a.png", SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
    for (size_t i = 0; i < COUNT; i++)
        bytes[4 * i + 3] = 255;
    assert_ok(save(PEN_FORMAT_RGBA8, "UPPER.PNG"));
    assert_png_holds_the_bytes("UPPER.PNG", SPNG_COLOR_TYPE_TRUECOLOR);
}

static spng_ctx *open_png(const char *name) {
    static uint8_t *file;
    size_t size;
    free(file);
    file = get_bytes(scratch_file(name), &size);
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file, size);
    return decoder;
}

static void png_says_how_it_is_encoded(void **state) {
    (void)state;
    static const uint32_t gammas[] = {0, 45455, 45455, 100000};
    pen_image_desc image = image_of(PEN_FORMAT_RGBA8);
    for (image.encoding = 0; image.encoding <= PEN_ENCODING_LINEAR; image.encoding++) {
        assert_ok(pen_image_save(&image, scratch_file("a.png")));
        assert_png_holds_the_bytes("a.png", SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
        spng_ctx *decoder = open_png("a.png");
        uint32_t gamma = 0;
        spng_get_gama_int(decoder, &gamma);
        assert_int_equal(gamma, gammas[image.encoding]);
        assert_int_equal(!spng_get_srgb(decoder, &(uint8_t){0}),
                         image.encoding == PEN_ENCODING_SRGB);
        spng_ctx_free(decoder);
    }
    assert_fails(pen_image_save(&image, scratch_file("a.png")), PEN_ERROR_INVALID_ARGUMENT,
                 "encoding");
}

static void read_grey_png(uint32_t format, uint16_t levels[COUNT]) {
    assert_ok(save(format, "grey.png"));
    spng_ctx *decoder = open_png("grey.png");
    struct spng_ihdr header;
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    assert_true(header.bit_depth == 16 && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE);
    assert_int_equal(spng_decode_image(decoder, levels, sizeof(uint16_t[COUNT]), SPNG_FMT_PNG, 0),
                     0);
    spng_ctx_free(decoder);
}

static void depth_and_ids_are_16_bit_grey(void **state) {
    (void)state;
    uint16_t levels[COUNT];
    memcpy(floats, (float[]){0, 1.2344f, 1.2346f, 65.535f, 65.536f, INFINITY}, sizeof(float[6]));
    read_grey_png(PEN_FORMAT_R32F, levels);
    assert_memory_equal(levels, ((uint16_t[]){0, 1234, 1235, 65535, 0, 0}), sizeof(uint16_t[6]));
    for (uint32_t i = 0; i < COUNT; i++)
        memcpy(&floats[i], &(uint32_t){65535 - 83 * i}, 4);
    read_grey_png(PEN_FORMAT_R32U, levels);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(levels[i], 65535 - 83 * i);
    memcpy(&floats[COUNT - 1], &(uint32_t){65536}, 4);
    assert_fails(save(PEN_FORMAT_R32U, "grey.png"), PEN_ERROR_LIMIT, "65536 does not fit");
}

static void rows_may_have_a_stride(void **state) {
    (void)state;
    static uint8_t padded[HEIGHT][4 * WIDTH + 12];
    for (size_t y = 0; y < HEIGHT; y++)
        memcpy(padded[y], bytes + y * 4 * WIDTH, (size_t)4 * WIDTH);
    pen_image_desc image = image_of(PEN_FORMAT_RGBA8);
    image.pixels = padded;
    image.row_stride = sizeof *padded;
    assert_fails(pen_image_save(&image, scratch_file("a.png")), PEN_ERROR_INVALID_ARGUMENT,
                 "pixels_size");
    image.pixels_size = sizeof padded - 12;
    assert_ok(pen_image_save(&image, scratch_file("a.png")));
    assert_png_holds_the_bytes("a.png", SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
}

static void webp_is_lossless(void **state) {
    (void)state;
    bytes[3] = 0;
    assert_ok(save(PEN_FORMAT_RGBA8, "a.webp"));
    size_t size;
    uint8_t *file = get_bytes(scratch_file("a.webp"), &size), decoded[sizeof bytes];
    assert_non_null(WebPDecodeRGBAInto(file, size, decoded, sizeof decoded, 4 * WIDTH));
    assert_memory_equal(decoded, bytes, sizeof bytes);
    free(file);
}

static void jpeg_is_the_picture_over_white(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i % 4 == 3 ? i / 4 % WIDTH * 255 / (WIDTH - 1)
                                        : i % 4 * 50 + i / 4 / WIDTH * 2);
    assert_ok(save(PEN_FORMAT_RGBA8, "a.jpeg"));
    size_t size;
    uint8_t *file = get_bytes(scratch_file("a.jpeg"), &size), decoded[sizeof bytes];
    tjhandle decoder = tjInitDecompress();
    assert_int_equal(tjDecompress2(decoder, file, size, decoded, WIDTH, 0, HEIGHT, TJPF_RGBA, 0),
                     0);
    for (size_t i = 0; i < sizeof bytes; i++) {
        double alpha = i % 4 == 3 ? 0 : bytes[i | 3] / 255.0;
        assert_near(decoded[i], bytes[i] * alpha + 255 * (1 - alpha), 3);
    }
    tjDestroy(decoder);
    free(file);
}

static void exr_holds_exact_premultiplied_floats(void **state) {
    (void)state;
    static float read[COUNT * 4];
    assert_ok(save(PEN_FORMAT_RGBA32F, "a.exr"));
    for (size_t c = 0; c < 4; c++)
        read_exr_channel(scratch_file("a.exr"), (char[]){"RGBA"[c], 0}, read + c, 4);
    for (size_t i = 0; i < COUNT * 4; i++)
        assert_near(read[i], floats[i] * (i % 4 == 3 ? 1 : floats[i | 3]), 0);
    for (uint32_t format = PEN_FORMAT_R32F; format <= PEN_FORMAT_R32U; format++) {
        assert_ok(save(format, "a.exr"));
        assert_int_equal(read_exr_channel(scratch_file("a.exr"), "Y", read, 1),
                         format == PEN_FORMAT_R32U);
        assert_memory_equal(read, floats, sizeof(float[COUNT]));
    }
}

static void npy_describes_each_format(void **state) {
    (void)state;
    static const char *const headers[] = {
        "{'descr': '|u1', 'fortran_order': False, 'shape': (21, 37, 4), }",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (21, 37, 4), }",
        "{'descr': '<f4', 'fortran_order': False, 'shape': (21, 37), }",
        "{'descr': '<u4', 'fortran_order': False, 'shape': (21, 37), }"};
    for (uint32_t format = 0; format < 4; format++) {
        assert_ok(save(format, "a.npy"));
        size_t size, data_size = format == PEN_FORMAT_RGBA32F ? 16 * COUNT : 4 * COUNT;
        uint8_t *file = get_bytes(scratch_file("a.npy"), &size);
        size_t start = 10 + file[8] + 256u * file[9];
        assert_memory_equal(file, "\x93NUMPY\1\0", 8);
        assert_memory_equal(file + 10, headers[format], strlen(headers[format]));
        assert_true(start % 64 == 0 && file[start - 1] == '\n' && size == start + data_size);
        assert_memory_equal(file + start, image_of(format).pixels, data_size);
        free(file);
    }
}

static void the_same_pixels_give_the_same_bytes(void **state) {
    (void)state;
    static const char *const names[] = {"same.png", "same.jpg", "same.exr", "same.webp"};
    for (size_t i = 0; i < 4; i++) {
        uint8_t *files[2];
        size_t sizes[2];
        for (int n = 0; n < 2; n++) {
            assert_ok(save(i == 2 ? PEN_FORMAT_RGBA32F : PEN_FORMAT_RGBA8, names[i]));
            files[n] = get_bytes(scratch_file(names[i]), &sizes[n]);
        }
        assert_int_equal(sizes[0], sizes[1]);
        assert_memory_equal(files[0], files[1], sizes[0]);
        free(files[0]);
        free(files[1]);
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_fails(save(PEN_FORMAT_RGBA8, "a.gif"), PEN_ERROR_UNSUPPORTED,
                 ".png, .jpg, .webp, .exr or .npy");
    assert_fails(save(PEN_FORMAT_RGBA32F, "a.png"), PEN_ERROR_UNSUPPORTED, "use .exr");
    assert_fails(save(PEN_FORMAT_RGBA8, "a.exr"), PEN_ERROR_UNSUPPORTED, "use .png");
    assert_fails(save(PEN_FORMAT_RGBA8, "none/a.png"), PEN_ERROR_IO, "none/a.png: No such file");
    put_text("folder.png/inside", "");
    assert_fails(save(PEN_FORMAT_RGBA8, "folder.png"), PEN_ERROR_IO, "Is a directory");
    pen_image_desc image = image_of(PEN_FORMAT_RGBA8);
    assert_fails(pen_image_save(&image, NULL), PEN_ERROR_INVALID_ARGUMENT, "path");
    image.pixels_size--;
    assert_fails(pen_image_save(&image, scratch_file("a.png")), PEN_ERROR_INVALID_ARGUMENT,
                 "pixels_size");
}

static void assert_alone_and_unchanged(const char *folder, const char *name) {
    size_t size, entries = 0;
    uint8_t *file = get_bytes(scratch_file(name), &size);
    assert_string_equal((char *)file, "earlier");
    free(file);
    DIR *listing = opendir(scratch_file(folder));
    require(listing, "cannot list %s", folder);
    while (readdir(listing))
        entries++;
    closedir(listing);
    assert_int_equal(entries, 3); /* with . and .. */
}

/* A size limit stands in for a full disk or, if its signal is not ignored, for a kill. */
static int save_in_little_room(const char *name, void (*on_limit)(int)) {
    pid_t child = fork();
    if (!child) {
        signal(SIGXFSZ, on_limit);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
        _exit((int)save(PEN_FORMAT_RGBA8, name));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

static void a_full_disk_leaves_the_earlier_file(void **state) {
    (void)state;
    put_text("full/a.png", "earlier");
    int status = save_in_little_room("full/a.png", SIG_IGN);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == PEN_ERROR_IO);
    assert_alone_and_unchanged("full", "full/a.png");
}

static void a_kill_leaves_the_earlier_file_and_nothing_else(void **state) {
    (void)state;
    put_text("killed/a.png", "earlier");
    int unnamed = open(scratch_file("killed"), O_TMPFILE | O_WRONLY, 0600);
    if (unnamed < 0)
        skip();
    close(unnamed);
    assert_true(WIFSIGNALED(save_in_little_room("killed/a.png", die)));
    assert_alone_and_unchanged("killed", "killed/a.png");
}

static struct stat status_of(const char *name) {
    struct stat status;
    assert_int_equal(lstat(scratch_file(name), &status), 0);
    return status;
}

static void permissions_follow_the_umask_or_the_earlier_file(void **state) {
    (void)state;
    mode_t before = umask(027);
    assert_ok(save(PEN_FORMAT_RGBA8, "mode.png"));
    assert_int_equal(status_of("mode.png").st_mode & 0777, 0640);
    chmod(scratch_file("mode.png"), 0604);
    assert_ok(save(PEN_FORMAT_RGBA8, "mode.png"));
    assert_int_equal(status_of("mode.png").st_mode & 0777, 0604);
    umask(before);
}

static void links_and_pipes_stay_what_they_are(void **state) {
    (void)state;
    assert_int_equal(symlink("target.png", scratch_file("link.png")), 0);
    for (int pass = 0; pass < 2; pass++) { /* the target is missing at first */
        assert_ok(save(PEN_FORMAT_RGBA8, "link.png"));
        assert_true(S_ISLNK(status_of("link.png").st_mode));
        assert_png_holds_the_bytes("target.png", SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
    }
    assert_int_equal(mkfifo(scratch_file("pipe.png"), 0600), 0);
    int reader = open(scratch_file("pipe.png"), O_RDONLY | O_NONBLOCK);
    assert_ok(save(PEN_FORMAT_RGBA8, "pipe.png"));
    char received[8192];
    assert_int_equal(read(reader, received, sizeof received), status_of("target.png").st_size);
    assert_true(S_ISFIFO(status_of("pipe.png").st_mode));
    close(reader);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup(name, fill_with_noise)
    const struct CMUnitTest tests[] = {
        TEST(png_is_lossless_and_has_alpha_only_when_needed),
        TEST(png_says_how_it_is_encoded),
        TEST(depth_and_ids_are_16_bit_grey),
        TEST(rows_may_have_a_stride),
        TEST(webp_is_lossless),
        TEST(jpeg_is_the_picture_over_white),
        TEST(exr_holds_exact_premultiplied_floats),
        TEST(npy_describes_each_format),
        TEST(the_same_pixels_give_the_same_bytes),
        TEST(mistakes_are_named),
        TEST(a_full_disk_leaves_the_earlier_file),
        TEST(a_kill_leaves_the_earlier_file_and_nothing_else),
        TEST(permissions_follow_the_umask_or_the_earlier_file),
        TEST(links_and_pipes_stay_what_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
