/* Each checksum is of the reference transcoder's pixels, as bench/ktx2_reference.js prints it. Our
 * files hold seeded noise: the UASTC ones have every mode and partition, and the ETC1S ones every
 * kind of prediction, run and codebook. */
#include "image_files.h"

#include <libdeflate.h>
#include <stdio.h>

#define OURS TEST_SOURCE_DIR "/tests/fuzz/seeds/ktx2/"

typedef struct reference {
    const char *name;
    uint32_t checksum;
} reference;

static const reference ours[] = {
    {"etc1s.ktx2", 0xea9a2ee9}, {"etc1s_alpha.ktx2", 0x086d2a36}, {"etc1s_grey.ktx2", 0xd4a1aeab},
    {"uastc.ktx2", 0xc52e95aa}, {"uastc_zstd.ktx2", 0xa0892460},
};

static const reference from_shops[] = {
    {"AnisotropyBarnLamp_normalbump.ktx2", 0x4df70ad1},
    {"StainedGlassLamp_bulbs_occlusion-rough-metal.ktx2", 0xb2d631bb},
    {"StainedGlassLamp_glass_transmission-clearcoat.ktx2", 0x17fd4ae5},
    {"StainedGlassLamp_grill_basecolor-alpha.ktx2", 0x88f476ab},
    {"StainedGlassLamp_hardware_basecolor.ktx2", 0x1153c0d8},
    {"StainedGlassLamp_hardware_normal.ktx2", 0xffc55a33},
};

enum { FORMAT_AT = 12, WIDTH_AT = 20, FACES_AT = 36, SCHEME_AT = 44, FLAGS_AT = 119 };
enum { FIRST_CHANNEL_AT = 135, LEVEL_AT = 160 };

static void assert_matches(const char *path, uint32_t checksum) {
    assert_ok(load_image_file(path));
    size_t size = (size_t)last_image->width * last_image->height * 4;
    require(libdeflate_crc32(0, last_image->pixels, size) == checksum, "%s differs", path);
}

static void our_files_equal_the_reference(void **state) {
    (void)state;
    for (size_t i = 0; i < PEN_COUNT_OF(ours); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s%s", OURS, ours[i].name);
        assert_matches(path, ours[i].checksum);
        size_t size;
        uint8_t *file = get_bytes(path, &size);
        assert_truncations_fail(file, size);
        free(file);
    }
}

static void real_files_equal_the_reference(void **state) {
    (void)state;
    for (size_t i = 0; i < PEN_COUNT_OF(from_shops); i++) {
        char path[256];
        snprintf(path, sizeof path, "corpus/ktx2/%s", from_shops[i].name);
        assert_matches(outside_file(path), from_shops[i].checksum);
    }
}

typedef struct patch {
    size_t at;
    uint32_t word;
} patch;

/* uastc.ktx2, with these words changed. */
static pen_result load_patched(const patch *patches, size_t count) {
    size_t size;
    uint8_t *file = get_bytes(OURS "uastc.ktx2", &size);
    for (size_t i = 0; i < count; i++)
        memcpy(file + patches[i].at, &patches[i].word, 4);
    pen_result result = load_image(file, size);
    free(file);
    return result;
}

#define LOAD_PATCHED(...)                                                                          \
    load_patched((patch[]){__VA_ARGS__}, sizeof((patch[]){__VA_ARGS__}) / sizeof(patch))
#define RGBA8_OF_13_BY_64                                                                          \
    {FORMAT_AT, 37}, {WIDTH_AT, 13}, {                                                             \
        WIDTH_AT + 4, 64                                                                           \
    }

static void plain_and_premultiplied_pixels(void **state) {
    (void)state;
    assert_ok(LOAD_PATCHED(RGBA8_OF_13_BY_64, {LEVEL_AT, 0x33302010}));
    assert_int_equal(texel_at(last_image, 0), 0x10203033);
    assert_ok(LOAD_PATCHED(RGBA8_OF_13_BY_64, {LEVEL_AT, 0x33302010}, {FLAGS_AT, 1}));
    assert_int_equal(texel_at(last_image, 0), 0x50a0f033);
}

static void a_normal_map_of_two_channels_gets_its_third(void **state) {
    (void)state;
    enum { RRRG = 5, SOLID = 0x17, SOLID_BITS = 5 };
    uint64_t block = SOLID | UINT64_C(0x80cccccc) << SOLID_BITS; /* x = 0.6 and y = 0 */
    assert_ok(LOAD_PATCHED({FIRST_CHANNEL_AT, RRRG}, {LEVEL_AT, (uint32_t)block},
                           {LEVEL_AT + 4, (uint32_t)(block >> 32)}));
    const uint8_t *normal = last_image->pixels;
    assert_memory_equal(normal, "\xcc\x80", 2);
    assert_near(normal[2] / 127.5 - 1, 0.8, 0.005);
}

static void what_cannot_be_read_is_named(void **state) {
    (void)state;
    assert_fails(LOAD_PATCHED({FORMAT_AT, 145}), PEN_ERROR_UNSUPPORTED, "ktx extract");
    assert_fails(LOAD_PATCHED({FACES_AT, 6}), PEN_ERROR_UNSUPPORTED, "cube map");
    assert_fails(LOAD_PATCHED({SCHEME_AT, 3}), PEN_ERROR_UNSUPPORTED, "supercompression");
    assert_fails(LOAD_PATCHED({SCHEME_AT, 2}), PEN_ERROR_BAD_FILE, "Zstandard data is damaged");
    assert_fails(LOAD_PATCHED({WIDTH_AT, 65537}), PEN_ERROR_LIMIT, "past the limit");
    assert_fails(LOAD_PATCHED({WIDTH_AT, 4096}), PEN_ERROR_BAD_FILE, "not the size of 4096x51");
    assert_fails(LOAD_PATCHED({LEVEL_AT + 16, 0x45}), PEN_ERROR_BAD_FILE, "block 1 of row 0");
}

/* The offset of its level lies where an STL counts its triangles. */
static void a_length_that_fits_an_stl_is_chance(void **state) {
    (void)state;
    static uint8_t padded[84 + 50 * LEVEL_AT];
    size_t size;
    uint8_t *file = get_bytes(OURS "uastc.ktx2", &size);
    assert_true(size < sizeof padded);
    assert_ok(load_image(memcpy(padded, file, size), sizeof padded));
    free(file);
}

static pen_result load_model_with(const char *texture, const char *extensions) {
    char json[1024];
    snprintf(
        json, sizeof json,
        "{'asset':{'version':'2.0'},%s:['KHR_texture_basisu'],'nodes':[{'mesh':0}],"
        "'accessors':[{'type':'VEC3','count':3,'componentType':5126},"
        "{'type':'VEC2','count':3,'componentType':5126}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
        "'images':[{'uri':'a.ktx2'},{'uri':'a.png'}],"
        "'textures':[{%s'extensions':{'KHR_texture_basisu':{'source':0}}}]}",
        extensions, texture);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return load_model(put_text("a.gltf", json), 0);
}

static void gltf_takes_ktx2_and_else_its_fallback(void **state) {
    (void)state;
    size_t size;
    uint8_t *file = get_bytes(OURS "etc1s.ktx2", &size);
    put_bytes("a.ktx2", file, size);
    put_png("a.png", 1, 1, &(uint32_t){0x102030ff});
    static const char *const lists[] = {"'extensionsRequired'", "'extensionsUsed'"};
    for (size_t i = 0; i < PEN_COUNT_OF(lists); i++) {
        assert_ok(load_model_with("", lists[i]));
        assert_string_equal(last_load.warnings, "");
        assert_int_equal(loaded_texture(0, PEN_MAP_BASE_COLOR)->width, 61);
    }
    put_bytes("a.ktx2", file, size / 2);
    assert_ok(load_model_with("'source':1,", lists[1]));
    assert_warned("a.ktx2");
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), 0x102030ff);
    free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_files_equal_the_reference),
        cmocka_unit_test(real_files_equal_the_reference),
        cmocka_unit_test(plain_and_premultiplied_pixels),
        cmocka_unit_test(a_normal_map_of_two_channels_gets_its_third),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(a_length_that_fits_an_stl_is_chance),
        cmocka_unit_test(gltf_takes_ktx2_and_else_its_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
