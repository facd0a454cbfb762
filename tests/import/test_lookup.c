/* Finding what a model names, and keeping it from reading anything else. */
#include "model_files.h"

#include "import/import.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint32_t RIGHT = 0x112233ff, WRONG = 0xff0000ff;
static const char TRIANGLE[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";

static char folder[16];

static const char *in_folder(const char *name) {
    static char joined[256];
    snprintf(joined, sizeof joined, "%s/%s", folder, name);
    return joined;
}

/* Starts a new folder, with a model in its "site" whose texture is `reference`. */
static const char *put_model(const char *reference) {
    static int count;
    char text[1024];
    snprintf(folder, sizeof folder, "case%d", ++count);
    snprintf(text, sizeof text, "newmtl m\nmap_Kd %s\n", reference);
    put_text(in_folder("site/a.mtl"), text);
    snprintf(text, sizeof text, "mtllib a.mtl\n%s", TRIANGLE);
    return put_text(in_folder("site/a.obj"), text);
}

static void assert_right_texture(void) {
    assert_int_equal(texel_at(loaded_texture(0, PEN_MAP_BASE_COLOR), 0), RIGHT);
}

static void names_as_exporters_spell_them(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"./wood.png", "site/wood.png"},
        {"old oak.png", "site/old oak.png"},
        {"\"old oak.png\"", "site/old oak.png"},
        {"old%20oak.png", "site/old oak.png"},
        {"old%20oak.png", "site/old%20oak.png"},
        {"100%.png", "site/100%.png"},
        {"50%%20grey.png", "site/50% grey.png"},
        {"a%00b.png", "site/a%00b.png"},
        {"maps\\wood.png", "site/maps/wood.png"},
        {".\\\\maps\\\\wood.png", "site/maps/wood.png"},
        {"maps\\wood.png", "site/maps\\wood.png"},
        {"MAPS/Wood.PNG", "site/maps/wood.png"},
        {"../Textures/oak/wood.png", "Textures/oak/wood.png"},
        {"C:\\Users\\me\\Desktop\\Wood.png", "site/wood.png"},
        {"\\\\server\\art\\maps\\wood.png", "site/maps/wood.png"},
        {"/no/such/home/maps/wood.png", "site/maps/wood.png"},
        {"file:///C:/My%20Art/wood.png", "site/wood.png"},
        {"wood.png", "site/Textures/wood.png"},
        {"wood.png", "textures/wood.png"},
        {"木材.png", "site/木材.png"},
        {"%E6%9C%A8.png", "site/木.png"},
        {"ÉRABLE.png", "site/érable.png"},
        {"ДУБ.png", "site/дуб.png"},
        {"gr\xfcn.png", "site/grün.png"},      /* Latin-1 in the library */
        {"grün.png", "site/gr\xfcn.png"},      /* and on disk */
        {"grün.png", "site/gru\xcc\x88n.png"}, /* as macOS stores it */
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        const char *model = put_model(cases[i][0]);
        put_png(in_folder(cases[i][1]), 1, 1, &RIGHT);
        assert_ok(load_model(model, PEN_LOAD_STRICT));
        assert_right_texture();
    }
}

static void the_closest_spelling_wins(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"Wood.png", "site/Wood.png", "site/wood.png"},
        {"a%20b.png", "site/a%20b.png", "site/a b.png"},
        {"D:\\art\\oak\\color.png", "site/oak/color.png", "site/color.png"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        const char *model = put_model(cases[i][0]);
        put_png(in_folder(cases[i][1]), 1, 1, &RIGHT);
        put_png(in_folder(cases[i][2]), 1, 1, &WRONG);
        assert_ok(load_model(model, PEN_LOAD_STRICT));
        assert_right_texture();
    }
}

/* One point, whose position is in the file at `uri`. */
static const char *put_points(const char *name, const char *uri) {
    char text[1024];
    snprintf(text, sizeof text,
             "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
             "[{\"mesh\": 0}],"
             "\"meshes\": [{\"primitives\": [{\"mode\": 0, \"attributes\": {\"POSITION\": 0}}]}],"
             "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 1, \"type\": "
             "\"VEC3\"}],"
             "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 12}],"
             "\"buffers\": [{\"uri\": \"%s\", \"byteLength\": 12}]}",
             uri);
    return put_text(name, text);
}

static void gltf_decodes_its_uris_first(void **state) {
    (void)state;
    put_bytes("uri/a b.bin", (float[]){1, 2, 3}, 12);
    put_bytes("uri/a%20b.bin", (float[]){4, 5, 6}, 12);
    assert_ok(load_model(put_points("uri/a.gltf", "a%20b.bin"), 0));
    assert_near(loaded_mesh(0)->positions[0], 1, 0);
}

static void two_equally_close_spellings_are_an_error(void **state) {
    (void)state;
    const char *model = put_model("WOOD.png");
    put_png(in_folder("site/Wood.png"), 1, 1, &RIGHT);
    put_png(in_folder("site/wood.png"), 1, 1, &WRONG);
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "only in letter case");
}

static void a_missing_or_damaged_texture_is_a_warning_unless_strict(void **state) {
    (void)state;
    const char *model = put_model("gone.png");
    assert_ok(load_model(model, 0));
    assert_warned("a.mtl, line 2: cannot read \"gone.png\": No such file");
    assert_null(loaded_texture(0, PEN_MAP_BASE_COLOR));
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "gone.png");
    put_text(in_folder("site/gone.png"), "\x89PNG\r\n\x1a\n");
    assert_ok(load_model(model, 0));
    assert_warned("gone.png: a PNG image that cannot be read");
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_BAD_FILE, "gone.png");
}

static void only_regular_files_are_read(void **state) {
    (void)state;
    assert_fails(load_model(put_model("https://example.invalid/a.png"), PEN_LOAD_STRICT),
                 PEN_ERROR_IO, "never fetched");
    const char *model = put_model("pipe.png"), *pipe = scratch_file(in_folder("site/pipe.png"));
    assert_int_equal(mkfifo(pipe, 0600), 0);
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "not a regular file");
    assert_fails(load_model(pipe, 0), PEN_ERROR_IO, "pipe.png: it is a pipe");
    assert_fails(load_model(scratch_file(folder), 0), PEN_ERROR_IO, "it is a folder");
    assert_int_equal(truncate(model, (off_t)1 << 32), 0);
    assert_fails(load_model(model, 0), PEN_ERROR_LIMIT, "4294967296 bytes");
}

static pen_result load_confined(const char *model, const char *root) {
    pen_load_desc desc = begin_load();
    desc.flags = PEN_LOAD_STRICT;
    desc.asset_root = scratch_file(in_folder(root));
    return pen_scene_load_file(last_load.scene, model, &desc, NULL);
}

static void make_link(const char *target, const char *name) {
    assert_int_equal(symlink(target, scratch_file(in_folder(name))), 0);
}

static void a_model_reads_only_in_its_folder_or_the_asset_root(void **state) {
    (void)state;
    char absolute[256], uri[300];
    snprintf(absolute, sizeof absolute, "%s", put_png("outside.png", 1, 1, &RIGHT));
    snprintf(uri, sizeof uri, "file://%s", absolute);
    const char *const escapes[] = {absolute,
                                   uri,
                                   "../textures/../site2/a.png",
                                   "../site2/a.png",
                                   "..\\SITE2\\A.PNG",
                                   "%2e%2e/site2/a.png",
                                   "link.png",
                                   "door/a.png"};
    for (size_t i = 0; i < PEN_COUNT_OF(escapes); i++) {
        const char *model = put_model(escapes[i]);
        put_png(in_folder("site2/a.png"), 1, 1, &RIGHT);
        make_link("../site2/a.png", "site/link.png");
        put_text(in_folder("textures/other"), "");
        make_link("../site2", "site/door");
        assert_fails(load_confined(model, "site"), PEN_ERROR_IO, "outside the asset root");
        assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "--asset-root");
        assert_ok(load_model(model, 0));
        assert_null(loaded_texture(0, PEN_MAP_BASE_COLOR));
        assert_ok(load_confined(model, ".."));
        assert_right_texture();
    }
}

static void the_textures_folder_gives_images_alone(void **state) {
    (void)state;
    const char *model = put_model("../textures/a.png");
    put_png(in_folder("private/a.png"), 1, 1, &RIGHT);
    make_link("private", "textures");
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "--asset-root");

    model = put_model("../textures/a.png");
    put_png(in_folder("textures/a.png"), 1, 1, &RIGHT);
    assert_ok(load_model(model, PEN_LOAD_STRICT));
    assert_fails(load_confined(model, "site"), PEN_ERROR_IO, "--asset-root");

    put_bytes(in_folder("textures/a.bin"), (float[]){1, 2, 3}, 12);
    model = put_points(in_folder("site/a.gltf"), "../textures/a.bin");
    assert_fails(load_model(model, 0), PEN_ERROR_IO, "--asset-root");
    assert_ok(load_confined(model, "."));

    put_text(in_folder("textures/a.ies"), "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 9 0 180 0 100 50\n");
    model = put_text(
        in_folder("site/lamp.gltf"),
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"extensions\": {\"EXT_lights_ies\": {\"light\": 0}}}],"
        "\"extensions\": {\"EXT_lights_ies\": {\"lights\": [{\"uri\": \"../textures/a.ies\"}]}}}");
    assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "--asset-root");
}

static void a_refusal_does_not_tell_what_exists(void **state) {
    (void)state;
    const char *const references[] = {"../other/a.png", "../other/A.png", "link.png"};
    for (size_t i = 0; i < PEN_COUNT_OF(references); i++) {
        char model[256], before[2048];
        snprintf(model, sizeof model, "%s", put_model(references[i]));
        make_link("../other/a.png", "site/link.png");
        assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, "--asset-root");
        snprintf(before, sizeof before, "%s", pen_last_error());
        put_png(in_folder("other/a.png"), 1, 1, &RIGHT);
        put_png(in_folder("other/a.PNG"), 1, 1, &RIGHT);
        assert_fails(load_model(model, PEN_LOAD_STRICT), PEN_ERROR_IO, before);
    }
}

static void list_dependency(void *list, const char *path, const void *bytes, size_t size) {
    size_t length = strlen(list);
    snprintf((char *)list + length, 256 - length, "%s%s ", bytes && size ? "" : "no ",
             strstr(path, "site/") + strlen("site/"));
}

static void the_host_hears_of_each_file(void **state) {
    (void)state;
    char list[256] = "";
    const char *model = put_model("a.png");
    put_png(in_folder("site/textures/a.png"), 1, 1, &RIGHT);
    begin_load();
    pen_load_desc desc = {.struct_size = sizeof desc, .dependency = list_dependency, .user = list};
    assert_ok(pen_scene_load_file(last_load.scene, model, &desc, NULL));
    assert_string_equal(list, "a.obj a.mtl no a.png no a.png textures/a.png ");
}

static void links_within_the_asset_root_are_followed(void **state) {
    (void)state;
    const char *model = put_model("link.png");
    put_png(in_folder("site/maps/a.png"), 1, 1, &RIGHT);
    make_link("maps/a.png", "site/link.png");
    make_link("site", "alias");
    assert_ok(load_confined(model, "alias/"));
    assert_right_texture();
    assert_fails(load_confined(model, "site/maps"), PEN_ERROR_IO,
                 "a.obj: it is missing, or outside");
    assert_fails(load_confined(model, "nowhere"), PEN_ERROR_IO, "the asset root");
}

static int supply(void *png, const char *path, const void **bytes, size_t *size) {
    static const char library[] = "newmtl m\nmap_Kd .\\..\\maps\\a%20b.png";
    bool is_library = !strcmp(path, "pack/lib/a.mtl");
    *bytes = is_library ? (const void *)library : ((pen_bytes *)png)->data;
    *size = is_library ? strlen(library) : ((pen_bytes *)png)->size;
    return !is_library && strcmp(path, "pack/maps/a b.png") != 0;
}

static void memory_loads_read_through_the_callback_alone(void **state) {
    (void)state;
    pen_bytes png;
    png.data = get_bytes(put_png("a.png", 1, 1, &RIGHT), &png.size);
    char obj[256];
    size_t size = (size_t)snprintf(obj, sizeof obj, "mtllib ./lib/a.mtl\n%s", TRIANGLE);
    pen_load_desc desc = begin_load();
    desc.flags = PEN_LOAD_STRICT;
    assert_fails(pen_scene_load_memory(last_load.scene, obj, size, "pack/a.obj", &desc, NULL),
                 PEN_ERROR_IO, "pen_load_desc.read");
    desc.read = supply;
    desc.user = &png;
    assert_ok(pen_scene_load_memory(last_load.scene, obj, size, "pack/a.obj", &desc, NULL));
    static const char outside[] = "mtllib ../pack/lib/a.mtl\nv 0 0 0\nusemtl m\np 1\n";
    assert_fails(pen_scene_load_memory(last_load.scene, outside, strlen(outside), "other/a.obj",
                                       &desc, NULL),
                 PEN_ERROR_IO, "--asset-root");
    desc.asset_root = "pack/lib";
    assert_fails(pen_scene_load_memory(last_load.scene, obj, size, "pack/a.obj", &desc, NULL),
                 PEN_ERROR_IO, "outside the asset root");
    desc.asset_root = "./pack/";
    assert_ok(pen_scene_load_memory(last_load.scene, obj, size, "pack/a.obj", &desc, NULL));
    assert_right_texture();
    free(png.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_as_exporters_spell_them),
        cmocka_unit_test(the_closest_spelling_wins),
        cmocka_unit_test(gltf_decodes_its_uris_first),
        cmocka_unit_test(two_equally_close_spellings_are_an_error),
        cmocka_unit_test(a_missing_or_damaged_texture_is_a_warning_unless_strict),
        cmocka_unit_test(only_regular_files_are_read),
        cmocka_unit_test(a_model_reads_only_in_its_folder_or_the_asset_root),
        cmocka_unit_test(the_textures_folder_gives_images_alone),
        cmocka_unit_test(a_refusal_does_not_tell_what_exists),
        cmocka_unit_test(the_host_hears_of_each_file),
        cmocka_unit_test(links_within_the_asset_root_are_followed),
        cmocka_unit_test(memory_loads_read_through_the_callback_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
