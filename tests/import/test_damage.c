/* No damaged file brings the process's memory into a scene. Each is read twice, with other rubbish
 * on the stack and in the heap. Under valgrind, comparing the two finds any undefined byte. */
#include "exr_files.h"
#include "model_files.h"

#include "import/formats.h"
#include "import/image.h"

#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <whole_file.h>

/* Gives a digest of what it read, or 0 if it refused. */
typedef uint64_t reader(const uint8_t *bytes, size_t size, const char *name);

static uint64_t read_image(const uint8_t *bytes, size_t size, const char *name) {
    (void)name;
    const pen_file_format *format = pen_identify(bytes, size, NULL);
    pen_pixels pixels;
    if (!format || !format->measure || format->measure(bytes, size, &pixels) ||
        (uint64_t)pixels.width * pixels.height > 1 << 14 || pen_image_decode(bytes, size, &pixels))
        return 0;
    const size_t texel = pixels.format == PEN_FORMAT_RGBA8 ? 4 : 16;
    uint64_t digest = 1;
    for (size_t i = 0; i < texel * pixels.width * pixels.height; i++)
        digest = digest * 1000003 + ((const uint8_t *)pixels.data)[i];
    free(pixels.data);
    return digest;
}

static uint64_t read_model(const uint8_t *bytes, size_t size, const char *name) {
    const pen_load_desc desc = begin_load();
    if (pen_scene_load_memory(last_load.scene, bytes, size, name, &desc, &last_load.model))
        return 0;
    return loaded_digest();
}

static int supply(void *rest, const char *path, const void **bytes, size_t *size) {
    (void)path;
    *bytes = ((const pen_file_part *)rest)->data;
    *size = ((const pen_file_part *)rest)->size;
    return !*size;
}

/* As for the fuzzer, a zero ends the JSON, and the rest is every file that it names. */
static uint64_t read_gltf(const uint8_t *bytes, size_t size, const char *name) {
    const size_t json = *bytes == '{' ? strnlen((const char *)bytes, size) : size;
    const size_t start = PEN_MIN(json + 1, size);
    pen_load_desc desc = begin_load();
    desc.read = supply;
    desc.user = &(pen_file_part){bytes + start, size - start};
    if (pen_scene_load_memory(last_load.scene, bytes, json, name, &desc, &last_load.model))
        return 0;
    return loaded_digest();
}

static __attribute__((noinline)) void litter(int byte) {
    uint8_t stack[1 << 16];
    void *(*volatile fill)(void *, int, size_t) = memset;
    fill(stack, byte, sizeof stack);
    mallopt(M_PERTURB, byte);
}

static void read_damaged(reader *read, const char *path, const char *name) {
    const char *asked = getenv("PENUMBRA_TEST_ROUNDS");
    const long rounds = asked ? strtol(asked, NULL, 10) : 200;
    size_t size;
    uint8_t *whole = get_bytes(path, &size), *bytes = malloc(size);
    uint64_t seed = size;
    for (long round = 0; round < rounds; round++) {
        memcpy(bytes, whole, size);
        for (long i = 0; i < round % 3; i++) {
            uint8_t *byte = bytes + (size_t)random_between(&seed, 0, (double)size);
            const long any = (long)random_between(&seed, 0, 256);
            *byte = (uint8_t)(round & 4 ? *byte + 1 - (round & 2) : any);
        }
        const bool is_cut = round && round % 3 == 0;
        const size_t kept = is_cut ? (size_t)random_between(&seed, 1, (double)size) : size;
        litter(0x35);
        const uint64_t first = read(bytes, kept, name);
        litter(0xc6);
        require(read(bytes, kept, name) == first, "%s differs in round %ld", path, round);
        require(round || first, "%s is not read: %s", path, pen_last_error());
    }
    mallopt(M_PERTURB, 0);
    free(whole);
    free(bytes);
}

static void read_seeds(reader *read, const char *folder, const char *name) {
    char pattern[4096];
    snprintf(pattern, sizeof pattern, TEST_SOURCE_DIR "/tests/fuzz/seeds/%s/*", folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        read_damaged(read, found.gl_pathv[i], name);
    globfree(&found);
}

static void images(void **state) {
    (void)state;
    read_seeds(read_image, "image", NULL);
    read_seeds(read_image, "ktx2", NULL);
}

static void exr_in_every_compression(void **state) {
    (void)state;
    float rgba[4 * 10 * 6];
    for (size_t i = 0; i < PEN_COUNT_OF(rgba); i++)
        rgba[i] = (float)(i / 16 % 3);
    for (int compression = 0; compression < 10; compression++) {
        const exr_form form = {10, 6, .compression = compression,
                               .tile_side = compression % 3 ? 0 : 8, .channels = {"R", "G", "B"}};
        char path[4096];
        snprintf(path, sizeof path, "%s", scratch_file("a.exr"));
        write_exr(path, &form, rgba);
        read_damaged(read_image, path, NULL);
    }
#ifndef __SANITIZE_ADDRESS__ /* which holds freed memory back */
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    assert_true(usage.ru_maxrss < 500 << 10);
#endif
}

static void models(void **state) {
    (void)state;
    read_seeds(read_model, "obj", "a.obj");
    read_seeds(read_model, "ply", "a.ply");
    read_seeds(read_model, "stl", "a.stl");
    read_seeds(read_gltf, "gltf", "a.gltf");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(images),
                                       cmocka_unit_test(exr_in_every_compression),
                                       cmocka_unit_test(models)};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
