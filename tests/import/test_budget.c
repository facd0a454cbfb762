/* What small files may cost, and stopping a load that is under way. */
#include "model_files.h"

#include <libdeflate.h>
#include <stdio.h>

static uint8_t *put_word(uint8_t *at, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8)
        *at++ = (uint8_t)(word >> shift);
    return at;
}

/* The data is already in place, 8 bytes on. */
static uint8_t *close_chunk(uint8_t *at, const char type[4], size_t size) {
    memcpy(put_word(at, (uint32_t)size), type, 4);
    return put_word(at + 8 + size, libdeflate_crc32(0, at + 4, size + 4));
}

/* Black, with one bit a pixel. */
static void put_dense_png(const char *name, uint32_t width, uint32_t height) {
    static uint8_t file[1 << 18] = "\x89PNG\r\n\x1a\n";
    *put_word(put_word(file + 16, width), height) = 1;
    uint8_t *at = close_chunk(file + 8, "IHDR", 13);
    size_t size = (size_t)height * (1 + width / 8);
    void *rows = calloc(size, 1);
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    at = close_chunk(at, "IDAT",
                     libdeflate_zlib_compress(deflater, rows, size, at + 8, sizeof file / 2));
    put_bytes(name, file, (size_t)(close_chunk(at, "IEND", 0) - file));
    libdeflate_free_compressor(deflater);
    free(rows);
}

#define FACES "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"

static void images_count_towards_the_limit(void **state) {
    (void)state;
    put_dense_png("huge.png", 16384, 16384);
    assert_fails(load_obj(FACES, "newmtl a\nmap_Kd huge.png\n", 0), PEN_ERROR_LIMIT,
                 "the limit for a file of its size");
    put_dense_png("a.png", 16384, 6000);
    put_dense_png("b.png", 16384, 6001);
    assert_fails(load_obj(FACES, "newmtl a\nmap_Kd a.png\nmap_Ke b.png\n", 0), PEN_ERROR_LIMIT,
                 "the limit for a file of its size");
}

static void equal_images_are_decoded_once(void **state) {
    (void)state;
    put_png("one.png", 1, 1, (uint32_t[]){0x102030ff});
    put_png("two.png", 1, 1, (uint32_t[]){0x102030ff});
    assert_ok(load_obj(FACES, "newmtl a\nmap_Kd one.png\nmap_Ke two.png\n", PEN_LOAD_STRICT));
    assert_int_equal(last_load.scene->textures.count, 1);
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_EMISSIVE), 0), 0x102030ff);
}

/* Its sparse accessor is made dense in 300 MB, of which one page is touched. */
static void the_models_of_a_scene_share_the_free_allowance(void **state) {
    (void)state;
    char text[] = "{'asset':{'version':'2.0'},'buffers':[{'uri':'data:;base64,AAAAAAAAAAAAAAAA'}],"
                  "'bufferViews':[{'buffer':0,'byteLength':12}],'accessors':["
                  "{'type':'VEC3','componentType':5126,'count':1},"
                  "{'type':'VEC3','componentType':5126,'count':25000000,'sparse':{'count':1,"
                  "'indices':{'bufferView':0,'componentType':5121},'values':{'bufferView':0}}}],"
                  "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0,'NORMAL':1}}]}],'"
                  "nodes':[{'mesh':0}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *path = put_text("sparse.gltf", text);
    assert_ok(load_model(path, 0));
    assert_fails(pen_scene_load_file(last_load.scene, path, NULL, NULL), PEN_ERROR_LIMIT,
                 "beside the scene's other models");
    assert_ok(pen_scene_remove_model(last_load.scene, last_load.model));
    assert_ok(pen_scene_load_file(last_load.scene, path, NULL, NULL));
}

/* A fraction is repeated only from within a long step. */
static int stop_at_a_repeat(void *user, float fraction) {
    static float previous = -1;
    (void)user;
    bool repeated = fraction == previous && fraction >= 0.8f;
    previous = fraction;
    return repeated;
}

static void decoding_can_be_cancelled(void **state) {
    (void)state;
    put_dense_png("large.png", 16384, 8000);
    put_text("large.mtl", "newmtl a\nmap_Kd large.png\n");
    const char *path = put_text("large.obj", "mtllib large.mtl\n" FACES);
    pen_load_desc desc = begin_load();
    desc.progress = stop_at_a_repeat;
    assert_fails(pen_scene_load_file(last_load.scene, path, &desc, NULL), PEN_ERROR_CANCELLED,
                 "cancelled");
    assert_int_equal(last_load.scene->models.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_count_towards_the_limit),
        cmocka_unit_test(equal_images_are_decoded_once),
        cmocka_unit_test(the_models_of_a_scene_share_the_free_allowance),
        cmocka_unit_test(decoding_can_be_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
