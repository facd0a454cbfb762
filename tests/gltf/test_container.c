/* The ways in which one model is saved, and what can be wrong with the file as a whole. */
#include "document.h"

#include <stdio.h>

/* Accessor 0's bytes. */
#define BASE64 "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

typedef struct glb {
    uint8_t bytes[4096];
    size_t size;
} glb;

static void put(glb *file, const void *bytes, size_t size) {
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void put_chunk(glb *file, const char *type, const void *bytes, size_t size, size_t padding,
                      char filler) {
    put(file, &(uint32_t){(uint32_t)(size + padding)}, 4);
    put(file, type, 4);
    put(file, bytes, size);
    while (padding--)
        put(file, &filler, 1);
}

static glb make_glb(size_t padding, char filler) {
    glb file = {.size = 0};
    const char *json = write_json(TRIANGLE, NULL);
    put(&file, "glTF\2\0\0\0....", 12);
    put_chunk(&file, "JSON", json, strlen(json), padding, filler);
    put_chunk(&file, "BIN", doc.data, doc.data_size, 0, 0);
    memcpy(file.bytes + 8, &(uint32_t){(uint32_t)file.size}, 4);
    return file;
}

static pen_result load_text(const char *text) {
    return load_bytes(text, strlen(text));
}

static void buffers_come_from_files_data_uris_and_chunks(void **state) {
    (void)state;
    static const char *const uris[] = {
        "data.bin",
        "dat%61.bin",
        "d\\u0061ta.bin",
        "data:application/octet-stream;base64," BASE64,
        "data:application\\/gltf-buffer;base64," BASE64 "==",
        "DATA:;charset=utf-8;BASE64,AAAAAAAAAAAAAAAAAACAPwAA\\r\\nAAAAAAAAAAAAAAAAgD8AAAAA"};
    for (size_t i = 0; i < PEN_COUNT_OF(uris); i++) {
        assert_ok(load_text(write_json(TRIANGLE, uris[i])));
        assert_is_triangle();
    }
    for (size_t padding = 0; padding < 4; padding++) {
        glb file = make_glb(padding, padding == 1 ? ' ' : 0);
        assert_ok(load_bytes(file.bytes, file.size));
        assert_is_triangle();
        put_chunk(&file, "XTRA", "more", 4, 0, 0);
        assert_ok(load_bytes(file.bytes, file.size));
        assert_is_triangle();
    }
}

static void text_as_editors_save_it(void **state) {
    (void)state;
    char text[4096] = "\xEF\xBB\xBF \t";
    size_t length = strlen(text);
    for (const char *at = write_json(TRIANGLE, "data.bin"); *at; at++)
        length += (size_t)(*at == '\n' ? sprintf(text + length, " \t\r\n")
                                       : sprintf(text + length, "%c", *at));
    sprintf(text + length, "\r\n\r\n");
    assert_ok(load_text(text));
    assert_is_triangle();
}

static void harmless_quirks_pass(void **state) {
    (void)state;
    assert_loads(MESH(
        ",'mode':4.0,'material':null,'extensions':[],'targets':{}") ","
                                                                    "'nodes':[{'mesh':0e0,'name':7,"
                                                                    "'children':[],'matrix':[],'"
                                                                    "unknown':{}}],"
                                                                    "'scenes':[{'nodes':[0,0]}],'"
                                                                    "animations':[],'"
                                                                    "extensionsUsed':[]");
    assert_is_triangle();
}

static void every_prefix_is_refused(void **state) {
    (void)state;
    glb file = make_glb(0, 0);
    for (size_t size = 0; size < file.size; size++) {
        assert_int_not_equal(load_bytes(file.bytes, size), PEN_OK);
        glb patched = file; /* whose header agrees with its size */
        memcpy(patched.bytes + 8, &(uint32_t){(uint32_t)size}, 4);
        assert_int_not_equal(load_bytes(patched.bytes, size), PEN_OK);
    }
    const char *json = write_json(TRIANGLE, "data:;base64," BASE64);
    for (size_t size = 1; size < strlen(json); size++)
        assert_fails(load_bytes(json, size), PEN_ERROR_BAD_FILE, "line ");
    assert_fails(load_bytes(file.bytes, file.size - 1), PEN_ERROR_BAD_FILE,
                 "the file is cut short");
}

static void bad_buffers_are_named(void **state) {
    (void)state;
    assert_fails(load_text(write_json(TRIANGLE, "gone.bin")), PEN_ERROR_IO,
                 "buffers[0].uri: cannot read \"gone.bin\"");
    assert_fails(load_text(write_json(TRIANGLE, NULL)), PEN_ERROR_BAD_FILE,
                 "buffers[0]: has no \"uri\"");
    assert_fails(load_text(write_json(TRIANGLE, "data:;base64,AAAA")), PEN_ERROR_BAD_FILE,
                 "buffers[0].byteLength: claims 36 bytes, but the data has only 3");
    assert_fails(load_text(write_json(TRIANGLE, "data:;base64,AA*A")), PEN_ERROR_BAD_FILE,
                 "buffers[0].uri: character 16 of the data URI is not base64");
    assert_fails(load_text(write_json(TRIANGLE, "data:text/plain,hello")), PEN_ERROR_BAD_FILE,
                 "not in base64");
}

static void other_versions_and_other_json_are_refused(void **state) {
    (void)state;
    assert_fails(load_text("{\"asset\":{\"version\":\"1.0\"},\"nodes\":{\"a\":{}}}"),
                 PEN_ERROR_UNSUPPORTED, "asset.version: this is glTF 1.0");
    assert_fails(load_text("{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}"),
                 PEN_ERROR_UNSUPPORTED, "asset.minVersion");
    assert_ok(load_text("{\"asset\":{\"version\":\"2.1\"}}"));
    assert_fails(load_text("{\"name\":\"a package\"}"), PEN_ERROR_BAD_FILE, "not glTF");
    glb file = make_glb(0, 0);
    file.bytes[4] = 1;
    assert_fails(load_bytes(file.bytes, file.size), PEN_ERROR_UNSUPPORTED, "glTF 1.0");
    assert_bad("line 5, column 26: expected a value", "'nodes':[{'translation':[nan,0,0]}]");
    assert_bad("nodes: expected an array, not a string", "'nodes':'none'");
    assert_bad("nodes[1]: expected an object, not a number", "'nodes':[{},3]");
}

static void unknown_extensions_are_named(void **state) {
    (void)state;
    assert_refused(PEN_ERROR_UNSUPPORTED, "extensionsRequired: ACME_magic is not supported",
                   "'extensionsRequired':['KHR_mesh_quantization','ACME_magic']");
    assert_refused(PEN_ERROR_UNSUPPORTED, "EXT_texture_avif is not supported",
                   "'extensionsRequired':['EXT_texture_avif']");
    assert_warns("ACME_magic is not supported",
                 TRIANGLE ",'extensionsUsed':['ACME_magic','KHR_xmp_json_ld','ACME_magic']");
    assert_is_triangle();
    assert_warns("A?[2J?B is not", TRIANGLE ",'extensionsUsed':['A\\u001b[2J\\nB']");
}

static int stop_at(void *limit, float fraction) {
    return fraction >= *(const float *)limit;
}

static void a_cancelled_load_leaves_nothing(void **state) {
    (void)state;
    float limits[] = {0.1f, 1};
    doc.desc.progress = stop_at;
    for (size_t i = 0; i < PEN_COUNT_OF(limits); i++) {
        doc.desc.user = &limits[i];
        assert_refused(PEN_ERROR_CANCELLED, "cancelled", TRIANGLE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(buffers_come_from_files_data_uris_and_chunks),
                                       document_test(text_as_editors_save_it),
                                       document_test(harmless_quirks_pass),
                                       document_test(every_prefix_is_refused),
                                       document_test(bad_buffers_are_named),
                                       document_test(other_versions_and_other_json_are_refused),
                                       document_test(unknown_extensions_are_named),
                                       document_test(a_cancelled_load_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
