/* Help, mistakes and `penumbra info`: all that needs no picture. */
#include "driver.h"

static void wrong_usage_exits_with_2(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "Usage"},
        {"rendr", "did you mean render?"},
        {"stage.gltf", "penumbra render stage.gltf"},
        {"render stage.gltf", "-o picture.png"},
        {"render -o", "--output needs a value"},
        {"render -o a.png --smaples 4", "did you mean --samples?"},
        {"render -o a.png -size 4x4", "did you mean --size?"},
        {"render -o a.png --size 4", "--size: expected WxH"},
        {"render -o a.png --light 'spot outre=3'", "did you mean outer?"},
        {"render -o a.png --eye 1,1,1 --target 1,1,1", "the same point"},
        {"render -o a.png --eye 1,1,1 --orbit 0,0", "only one"},
        {"render -o a.png --depth d.jpg", ".npy, .exr or .png"},
        {"render -o a.gif", ".png, .jpg, .webp, .exr or .npy"},
        {"render -o a.npy --depth a.npy", "both"},
        {"info a b", "one file"},
        {"batch", "one file"},
        {"batch jobs.jsonl --shard 2/2", "counts from 0"},
        {"batch jobs.jsonl --shard -1/2", "expected I/N"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_exits(2, cases[i][1], "penumbra %s", cases[i][0]);
        assert_string_equal(last_run.out, "");
    }
}

static void nothing_far_off_is_suggested(void **state) {
    (void)state;
    static const char *const cases[] = {
        "--border 4", "--width 4", "--quality 4",      "--gpu 0",
        "--zoom 2",   "--scale 2", "--tonemap filmic", "--light 'spot power=3'",
        "--light sun"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_exits(2, "penumbra", "penumbra render -o a.png %s", cases[i]);
        require(!strstr(last_run.err, "did you mean"), "%s", last_run.err);
    }
}

static void bad_input_exits_with_1_and_keeps_the_output(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"absent.glb", "absent.glb"},
        {"broken.gltf", "broken.gltf"},
        {"stage.gltf --env absent.hdr", "absent.hdr"},
        {"stage.gltf --camera back", "no camera \"back\"; it has 0 \"front\""},
        {"stage.gltf --variant 1", "no variant \"1\"; it has 0 \"blue\""},
        {"floor.gltf --animation walk", "it has none"},
        {"floor.gltf --frames all", "no animation"},
        {"floor.gltf --adapter abacus", "abacus"},
    };
    put_text("broken.gltf", "{\"asset\":");
    put_text("kept.png", "earlier");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_exits(1, cases[i][1], "penumbra render %s -o kept.png", cases[i][0]);
    assert_runs("test \"$(cat kept*)\" = earlier");
    assert_exits(1, "light 1: a light whose luminance",
                 "penumbra render floor.gltf -o a.png --light 'point luminance=5'");
    assert_exits(2, "a rect has none", "penumbra render -o a.png --light 'rect radius=1'");
    assert_exits(2, "has no cone", "penumbra render -o a.png --light 'disc outer=20'");
    assert_exits(1, "folder does not exist", "penumbra render absent.glb -o no/a.png");
}

static void help_manual_and_completion_have_every_flag(void **state) {
    (void)state;
    assert_runs("penumbra --version");
    assert_holds(last_run.out, pen_version());
    assert_runs("penumbra render --help | grep -o -e '^  --[a-z-]*' | cut -c5- > flags && "
                "test $(wc -l < flags) -gt 40 && for flag in $(cat flags); do "
                "for file in '%s'/share/*/*/*penumbra* '%s/docs/commands.md'; do "
                "tr -d '\\\\' < \"$file\" | grep -q -e \"--$flag\" -e \"-l $flag\" || "
                "{ echo \"$file lacks $flag\" >&2; exit 1; }; done; done",
                TEST_BINARY_DIR, TEST_SOURCE_DIR);
    assert_runs("bash -c '. \"$0\"; complete_line() { COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)); "
                "_penumbra; echo ${COMPREPLY[*]}; }; complete_line penumbra ren; "
                "complete_line penumbra render --ton; complete_line penumbra render --tonemap a; "
                "complete_line penumbra info sta' '%s/share/bash-completion/completions/penumbra'",
                TEST_BINARY_DIR);
    assert_string_equal(last_run.out, "render\n--tonemap\nagx aces\nstage.gltf\n");
}

static void it_needs_no_window_library(void **state) {
    (void)state;
    assert_runs("ldd \"$(command -v penumbra)\"");
    assert_null(strstr(last_run.out, "libX"));
    assert_null(strstr(last_run.out, "glfw"));
}

static void info_describes_a_file_and_the_adapters(void **state) {
    (void)state;
    assert_runs("penumbra info stage.gltf");
    assert_holds(last_run.out, "slide: 1 s");
    assert_holds(last_run.out, "bulb: type=point position=1,3,2 intensity=40");
    assert_runs("penumbra info stage.gltf --json");
    pen_json info = parse_json(last_run.out);
    assert_near(json_number(info, "triangle_count"), 24, 0);
    assert_near(pen_json_double(json_at(pen_json_get(pen_json_get(info, "bounds"), "min"), 1)),
                -0.7, 1e-6);
    assert_near(json_number(json_at(pen_json_get(info, "cameras"), 0), "fov"), 90 / M_PI, 1e-4);
    assert_int_equal(pen_json_count(pen_json_get(info, "warnings")), 0);
    assert_runs("penumbra info --json");
    assert_true(pen_json_count(pen_json_get(parse_json(last_run.out), "adapters")) > 0);
    assert_exits(1, "standard output", "penumbra info stage.gltf > /dev/full");
}

static void names_from_files_stay_text(void **state) {
    (void)state;
    assert_runs("sed -e 's/\"slide\"/\"\\\\u001b[2J\\\\\"\xff\"/' "
                "-e 's/^{/{\"extensionsUsed\":[\"X_\\\\u001b\"],/' stage.gltf > odd.gltf");
    assert_runs("penumbra info odd.gltf");
    assert_holds(last_run.out, "\\x1b[2J\"");
    assert_holds(last_run.out, "X_");
    assert_null(strpbrk(last_run.out, "\x1b\xff"));
    assert_runs("penumbra info odd.gltf --json");
    assert_null(strpbrk(last_run.out, "\x1b\xff"));
    assert_int_equal(pen_json_count(pen_json_get(parse_json(last_run.out), "warnings")), 1);
    assert_exits(1, "\\x1b[2J", "penumbra render odd.gltf --animation other -o a.png");
    assert_null(strpbrk(last_run.err, "\x1b\xff"));
    assert_exits(1, "X_", "penumbra info odd.gltf --strict");
}

static void asset_root_confines_what_a_scene_file_names(void **state) {
    (void)state;
    put_png("outside.png", 1, 1, (const uint32_t[]){0xffffffff});
    put_text("root/model.json", "{\"models\": [\"../floor.gltf\"], \"asset-root\": \"..\"}");
    put_text("root/env.json", "{\"models\": [], \"env\": \"../outside.png\"}");
    assert_runs("penumbra info root/model.json && penumbra info root/env.json");
    assert_exits(1, "floor.gltf", "penumbra info root/model.json --asset-root root");
    assert_exits(1, "outside.png", "penumbra info root/env.json --asset-root root");
}

static void no_library_is_taken_from_the_working_folder(void **state) {
    (void)state;
    assert_runs("mkdir download && cd download && echo text | tee libm.so.6 > libspng.so.0 && "
                "penumbra --version");
}

static void an_input_is_never_overwritten(void **state) {
    (void)state;
    put_text("scene.json", "{\"models\": []}");
    assert_exits(1, "would overwrite", "penumbra render scene.json --camera-json ./scene.json");
    put_text("over.jsonl", "{\"input\": \"scene.json\", \"camera-json\": \"scene.json\"}");
    assert_exits(1, "would overwrite", "penumbra batch over.jsonl");
    assert_runs("grep -q models scene.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(wrong_usage_exits_with_2),
        cmocka_unit_test(no_library_is_taken_from_the_working_folder),
        cmocka_unit_test(nothing_far_off_is_suggested),
        cmocka_unit_test(bad_input_exits_with_1_and_keeps_the_output),
        cmocka_unit_test(help_manual_and_completion_have_every_flag),
        cmocka_unit_test(it_needs_no_window_library),
        cmocka_unit_test(info_describes_a_file_and_the_adapters),
        cmocka_unit_test(names_from_files_stay_text),
        cmocka_unit_test(asset_root_confines_what_a_scene_file_names),
    };
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
