/* What the loading calls promise, whatever the format. */
#include "model_files.h"

#include <stdio.h>

static const char TRIANGLE[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

static void the_content_tells_the_format(void **state) {
    (void)state;
    static const char *const names[] = {"A.OBJ", "no extension", "lying.gltf", "模型.obj"};
    for (size_t i = 0; i < PEN_COUNT_OF(names); i++) {
        assert_ok(load_model(put_text(names[i], TRIANGLE), PEN_LOAD_STRICT));
        assert_int_equal(loaded_mesh(0)->index_count, 3);
    }
    assert_ok(
        load_model(put_text("lying.obj", "\xef\xbb\xbf {\"asset\": {\"version\": \"2.0\"}}"), 0));
}

static void what_is_no_model_is_named(void **state) {
    (void)state;
    static const struct {
        const char *name, *content;
        pen_result result;
        const char *message;
    } cases[] = {
        {"a.obj", "", PEN_ERROR_BAD_FILE, "a.obj: it is empty"},
        {"a.glb", "version https://git-lfs.github.com/spec/v1\n", PEN_ERROR_BAD_FILE,
         "git lfs pull"},
        {"a.glb", "\n<!DOCTYPE html>", PEN_ERROR_BAD_FILE, "a web page"},
        {"a.glb", "PK\3\4", PEN_ERROR_UNSUPPORTED, "a ZIP archive"},
        {"a.fbx", "Kaydara FBX Binary", PEN_ERROR_UNSUPPORTED, "an FBX model: convert it"},
        {"a.stl", "solid cube\n", PEN_ERROR_BAD_FILE, "a.stl: it has no triangles"},
        {"a.usdc", "PXR-USDC", PEN_ERROR_UNSUPPORTED, "a USD model: convert it to glTF"},
        {"a.3ds", "MM", PEN_ERROR_UNSUPPORTED, "a 3DS model: convert it"},
        {"a.step", "ISO-10303-21;", PEN_ERROR_UNSUPPORTED, "export it as glTF or STL"},
        {"a.las", "LASF", PEN_ERROR_UNSUPPORTED, "convert it to PLY"},
        {"a.bin", "\1\1\2\1\1\1\1\1\1\1\1\1\1\1\1\1\x18\1", PEN_ERROR_UNSUPPORTED,
         "open the .gltf"},
        {"a.png", "\x89PNG", PEN_ERROR_UNSUPPORTED, "it is a PNG image"},
        {"a.mtl", "newmtl a\n", PEN_ERROR_UNSUPPORTED, "open the OBJ file"},
        {"a.txt", "hello", PEN_ERROR_UNSUPPORTED, "not a glTF, GLB, OBJ, STL or PLY model"},
        {"a.obj", "hello", PEN_ERROR_BAD_FILE, "no vertices"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++)
        assert_fails(load_model(put_text(cases[i].name, cases[i].content), 0), cases[i].result,
                     cases[i].message);
    assert_fails(load_model(scratch_file("none.glb"), 0), PEN_ERROR_IO, "none.glb: No such file");
}

static void bad_arguments_are_errors(void **state) {
    (void)state;
    pen_load_desc desc = begin_load();
    pen_scene *scene = last_load.scene;
    assert_fails(pen_scene_load_file(NULL, "a", NULL, NULL), PEN_ERROR_INVALID_ARGUMENT, "scene");
    assert_fails(pen_scene_load_file(scene, NULL, NULL, NULL), PEN_ERROR_INVALID_ARGUMENT, "path");
    assert_fails(pen_scene_load_memory(scene, NULL, 1, "a", NULL, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "bytes");
    desc.flags = 1 << 20;
    assert_fails(pen_scene_load_file(scene, "a", &desc, NULL), PEN_ERROR_INVALID_ARGUMENT, "flags");
}

typedef struct watcher {
    int calls, cancel_at;
    float latest;
} watcher;

static int watch(void *user, float fraction) {
    watcher *seen = user;
    assert_true(fraction >= seen->latest && fraction <= 1);
    seen->latest = fraction;
    return seen->calls++ == seen->cancel_at;
}

static void cancelling_at_any_step_leaves_the_scene_untouched(void **state) {
    (void)state;
    put_png("a.png", 1, 1, &(uint32_t){0x808080ff});
    assert_ok(load_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\n",
                       "newmtl a\nmap_Kd a.png\nnewmtl b\nbump a.png\n", 0));
    pen_scene_info before = {.struct_size = sizeof before}, after = before;
    assert_ok(pen_scene_get_info(last_load.scene, &before));
    uint64_t digest = loaded_digest();
    for (watcher seen = {0};; seen = (watcher){.cancel_at = seen.cancel_at + 1}) {
        pen_load_desc desc = {.struct_size = sizeof desc, .progress = watch, .user = &seen};
        pen_result result =
            pen_scene_load_file(last_load.scene, scratch_file("model.obj"), &desc, NULL);
        if (!result) {
            assert_true(seen.latest == 1 && seen.calls > 5 && seen.calls == seen.cancel_at);
            break;
        }
        assert_fails(result, PEN_ERROR_CANCELLED, "model.obj");
        assert_ok(pen_scene_get_info(last_load.scene, &after));
        assert_memory_equal(&before, &after, sizeof before);
        assert_int_equal(loaded_digest(), digest);
    }
}

static void a_flood_of_warnings_is_cut_short(void **state) {
    (void)state;
    char text[8192];
    char *end = stpcpy(text, TRIANGLE);
    for (int i = 0; i < 500; i++)
        end += snprintf(end, 16, "odd%d\n", i);
    assert_ok(load_obj(text, NULL, 0));
    assert_int_equal(last_load.warning_count, 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_content_tells_the_format),
        cmocka_unit_test(what_is_no_model_is_named),
        cmocka_unit_test(bad_arguments_are_errors),
        cmocka_unit_test(cancelling_at_any_step_leaves_the_scene_untouched),
        cmocka_unit_test(a_flood_of_warnings_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
