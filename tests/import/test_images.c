/* Images are written by the codec libraries' own encoders, or byte by byte from the format. */
#include "model_files.h"

#include <libdeflate.h>
#include <spng.h>
#include <stdio.h>
#include <tinyexr.h>
#include <turbojpeg.h>
#include <webp/encode.h>

static const pen_texture *texture;

/* The name's extension always lies. */
static pen_result load_image(const void *bytes, size_t size) {
    pen_load_desc desc = begin_load();
    pen_texture_id id = {0};
    pen_result result = pen_scene_load_texture(last_load.scene, put_bytes("image.gif", bytes, size),
                                               PEN_TEXTURE_SRGB, &desc, &id);
    texture = pen_pool_find(&last_load.scene->textures, id.value);
    return result;
}

static void assert_truncations_fail(const void *bytes, size_t size) {
    for (size_t cut = 0; cut < size; cut += 1 + size / 100)
        require(load_image(bytes, cut) == PEN_ERROR_BAD_FILE, "%zu of %zu bytes: %s", cut, size,
                pen_last_error());
}

typedef struct png_form {
    struct spng_ihdr header;
    int filters; /* SPNG_FILTER_CHOICE_*, or 0 */
    struct spng_trns *transparent;
} png_form;

static uint8_t *encode_png(png_form form, const void *samples, size_t samples_size, size_t *size) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &form.header);
    spng_set_gama(encoder, 1); /* which is to be ignored */
    if (form.filters)
        spng_set_option(encoder, SPNG_FILTER_CHOICE, form.filters);
    if (form.header.color_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(encoder, &(struct spng_plte){2, {{10, 20, 30, 0}, {40, 50, 60, 0}}});
    if (form.transparent)
        spng_set_trns(encoder, form.transparent);
    int error =
        spng_encode_image(encoder, samples, samples_size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE);
    require(!error, "%s", spng_strerror(error));
    uint8_t *png = spng_get_png_buffer(encoder, size, &error);
    spng_ctx_free(encoder);
    return png;
}

static void every_kind_of_png(void **state) {
    (void)state;
    struct spng_trns first_entry = {.n_type3_entries = 1, .type3_alpha = {0x80}};
    struct spng_trns one_color = {.red = 1, .green = 2, .blue = 3};
    const struct {
        uint8_t type, depth;
        size_t size;
        const char *samples;
        struct spng_trns *transparent;
        uint32_t expected[2];
    } cases[] = {
        {0, 1, 1, "\x40", NULL, {0x000000ff, 0xffffffff}},
        {0, 4, 1, "\x3c", NULL, {0x333333ff, 0xccccccff}},
        {0, 8, 2, "\x10\x80", NULL, {0x101010ff, 0x808080ff}},
        {0, 16, 4, "\x10\x20\x80\x70", NULL, {0x101010ff, 0x808080ff}},
        {4, 8, 4, "\x10\x20\x30\x40", NULL, {0x10101020, 0x30303040}},
        {4, 16, 8, "\x10\x11\x20\x21\x30\x31\x40\x41", NULL, {0x10101020, 0x30303040}},
        {3, 1, 1, "\x80", NULL, {0x28323cff, 0x0a141eff}},
        {3, 8, 2, "\0\1", &first_entry, {0x0a141e80, 0x28323cff}},
        {2, 8, 6, "\1\2\3\4\5\6", &one_color, {0x01020300, 0x040506ff}},
        {2, 16, 12, "\1\0\2\0\3\0\4\0\5\0\6\0", NULL, {0x010203ff, 0x040506ff}},
        {6, 16, 16, "\1\0\2\0\3\0\4\0\5\0\6\0\7\0\x08\0", NULL, {0x01020304, 0x05060708}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        png_form form = {.header = {.width = 2,
                                    .height = 1,
                                    .bit_depth = cases[i].depth,
                                    .color_type = cases[i].type},
                         .transparent = cases[i].transparent};
        size_t size;
        uint8_t *png = encode_png(form, cases[i].samples, cases[i].size, &size);
        assert_ok(load_image(png, size));
        assert_int_equal(texel_at(texture, 0), cases[i].expected[0]);
        assert_int_equal(texel_at(texture, 1), cases[i].expected[1]);
        free(png);
    }
}

static void every_png_filter_and_interlacing(void **state) {
    (void)state;
    enum { SIDE = 61, COUNT = SIDE * SIDE };
    static uint8_t samples[COUNT * 4];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof samples; i++) /* few levels at first, so that predictors tie */
        samples[i] = (uint8_t)random_between(&seed, 0, i < COUNT ? 4 : 256);
    for (size_t channels = 3; channels <= 4; channels++)
        for (int filter = 0; filter <= 5; filter++) {
            png_form form = {.header = {.width = SIDE,
                                        .height = SIDE,
                                        .bit_depth = 8,
                                        .color_type = channels == 3 ? 2 : 6,
                                        .interlace_method = filter == 5},
                             .filters = SPNG_FILTER_CHOICE_NONE << filter % 5};
            size_t size;
            uint8_t *png = encode_png(form, samples, COUNT * channels, &size);
            assert_ok(load_image(png, size));
            for (size_t i = 0; i < COUNT * 4; i++)
                assert_int_equal(((uint8_t *)texture->pixels)[i],
                                 i % 4 < channels ? samples[i / 4 * channels + i % 4] : 255);
            if (filter == 4)
                assert_truncations_fail(png, size - 30);
            free(png);
        }
}

static void every_kind_of_jpeg(void **state) {
    (void)state;
    const struct {
        int format, subsampling, flags;
        uint8_t pixel[4], expected[3];
    } cases[] = {
        {TJPF_RGBX, TJSAMP_444, 0, {200, 100, 50}, {200, 100, 50}},
        {TJPF_RGBX, TJSAMP_420, TJFLAG_PROGRESSIVE, {200, 100, 50}, {200, 100, 50}},
        {TJPF_RGBX, TJSAMP_GRAY, 0, {90, 90, 90}, {90, 90, 90}},
        {TJPF_CMYK, TJSAMP_444, 0, {255, 128, 0, 200}, {200, 100, 0}},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        uint8_t pixels[20 * 20][4], *jpeg = NULL;
        for (size_t p = 0; p < PEN_COUNT_OF(pixels); p++)
            memcpy(pixels[p], cases[i].pixel, 4);
        unsigned long size = 0;
        tjhandle encoder = tjInitCompress();
        assert_int_equal(tjCompress2(encoder, pixels[0], 20, 0, 20, cases[i].format, &jpeg, &size,
                                     cases[i].subsampling, 100, cases[i].flags),
                         0);
        assert_ok(load_image(jpeg, size));
        for (size_t at = 0; at < sizeof pixels; at++)
            assert_near(((uint8_t *)texture->pixels)[at],
                        at % 4 == 3 ? 255 : cases[i].expected[at % 4], 2);
        assert_truncations_fail(jpeg, size - 8);
        tjFree(jpeg);
        tjDestroy(encoder);
    }
}

static void webp_with_alpha(void **state) {
    (void)state;
    const uint8_t pixels[] = {1, 2, 3, 255, 200, 100, 50, 128};
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGBA(pixels, 2, 1, 8, &webp);
    assert_ok(load_image(webp, size));
    assert_memory_equal(texture->pixels, pixels, sizeof pixels);
    assert_truncations_fail(webp, size - 8);
    WebPFree(webp);
}

#define BYTES(text) text, sizeof(text) - 1
#define TGA(type, bits, order) "\0\0" type "\0\0\0\0\0\0\0\0\0\1\0\2\0" bits order
#define BMP(height)                                                                                \
    "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0" height                                      \
    "\1\0\x18\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static void tga_and_bmp_either_way_up(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t size, padding;
    } cases[] = {
        {BYTES(TGA("\2", "\x18", "\0") "\6\5\4\3\2\1"), 0},
        {BYTES(TGA("\2", "\x18", "\x20") "\3\2\1\6\5\4"), 0},
        {BYTES(TGA("\x0a", "\x18", "\x20") "\x80\3\2\1\0\6\5\4"), 0},
        {BYTES(TGA("\2", "\x20", "\x20") "\3\2\1\0\6\5\4\0"), 0}, /* a blank alpha is none */
        {BYTES(BMP("\2\0\0\0") "\6\5\4\0\3\2\1\0"), 1},
        {BYTES(BMP("\xfe\xff\xff\xff") "\3\2\1\0\6\5\4\0"), 1},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        assert_ok(load_image(cases[i].bytes, cases[i].size));
        assert_int_equal(texel_at(texture, 0), 0x010203ff);
        assert_int_equal(texel_at(texture, 1), 0x040506ff);
        assert_truncations_fail(cases[i].bytes, cases[i].size - cases[i].padding);
    }
}

static void assert_floats_are(size_t index, float r, float g, float b) {
    assert_int_equal(texture->format, PEN_FORMAT_RGBA32F);
    assert_memory_equal((float *)texture->pixels + 4 * index, ((float[]){r, g, b, 1}), 16);
}

static void radiance_flat_and_in_runs(void **state) {
    (void)state;
    static const char flat[] = "#?RGBE\r\n\r\n+Y 2 +X 1\r\n\x80\x40\x20\x81\x80\0\0\x84";
    assert_ok(load_image(BYTES(flat)));
    assert_floats_are(0, 8, 0, 0);
    assert_floats_are(1, 1, 0.5f, 0.25f);
    static const char runs[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08"
                               "\x86\x80\2\x40\x20\x88\x40\x88\0\x88\x82";
    assert_ok(load_image(BYTES(runs)));
    assert_floats_are(5, 2, 1, 0);
    assert_floats_are(7, 0.5f, 1, 0);
    assert_truncations_fail(BYTES(runs));
}

static void exr_of_halves_with_an_overflowed_sun(void **state) {
    (void)state;
    const float rgb[] = {1, 0.5f, 0.25f, INFINITY, NAN, 2};
    assert_int_equal(SaveEXR(rgb, 2, 1, 3, true, scratch_file("a.exr"), NULL), 0);
    size_t size;
    uint8_t *exr = get_bytes(scratch_file("a.exr"), &size);
    assert_ok(load_image(exr, size));
    assert_floats_are(0, 1, 0.5f, 0.25f);
    assert_floats_are(1, 65504, 0, 2);
    assert_truncations_fail(exr, size);
    free(exr);
}

static pen_result load_png_claiming(uint32_t width, uint32_t height) {
    size_t size;
    uint8_t *png = get_bytes(put_png("a.png", 1, 1, &(uint32_t){0}), &size);
    for (int i = 0; i < 4; i++) {
        png[16 + i] = (uint8_t)(width >> (24 - 8 * i));
        png[20 + i] = (uint8_t)(height >> (24 - 8 * i));
    }
    for (int i = 0; i < 4; i++)
        png[29 + i] = (uint8_t)(libdeflate_crc32(0, png + 12, 17) >> (24 - 8 * i));
    pen_result result = load_image(png, size);
    free(png);
    return result;
}

static void huge_and_lying_headers_are_refused(void **state) {
    (void)state;
    assert_fails(load_png_claiming(65537, 1), PEN_ERROR_LIMIT, "65537x1 pixels is past the limit");
    assert_fails(load_png_claiming(60000, 60000), PEN_ERROR_LIMIT, "image.gif: a PNG image");
    assert_fails(load_png_claiming(16000, 16000), PEN_ERROR_BAD_FILE, "too soon for 16000x16000");
    assert_fails(load_image(BYTES("#?RADIANCE\n\n-Y 99999999999 +X 2\n")), PEN_ERROR_LIMIT,
                 "limit");
    assert_fails(load_image(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\0\x30\0\x30\x18\0")),
                 PEN_ERROR_BAD_FILE, "too soon");
}

static void other_formats_are_named(void **state) {
    (void)state;
    assert_fails(load_image(BYTES("DDS |\0\0\0")), PEN_ERROR_UNSUPPORTED, "a DDS texture");
    assert_fails(load_image(BYTES("\xabKTX 20\xbb")), PEN_ERROR_UNSUPPORTED, "convert it to PNG");
    assert_fails(load_image(BYTES("hello")), PEN_ERROR_BAD_FILE, "not a PNG, JPEG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png),
        cmocka_unit_test(every_png_filter_and_interlacing),
        cmocka_unit_test(every_kind_of_jpeg),
        cmocka_unit_test(webp_with_alpha),
        cmocka_unit_test(tga_and_bmp_either_way_up),
        cmocka_unit_test(radiance_flat_and_in_runs),
        cmocka_unit_test(exr_of_halves_with_an_overflowed_sun),
        cmocka_unit_test(huge_and_lying_headers_are_refused),
        cmocka_unit_test(other_formats_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
