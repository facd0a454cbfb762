/* No output replaces an input, or another output. */
#include "running.h"

#define SMALL " --size 8x8 --samples 1"

static void nothing_that_was_read_is_replaced(void **state) {
    (void)state;
    put_textured("own", 0xff0000ff);
    assert_runs("cp own/sign.png sky.png && cp own/sign.png kept && ln -s own link && "
                "ln -s own/sign.png soft.png && ln own/sign.png hard.png && "
                "ln -s own/sign.mtl mtl.json && ln -s sky.png turn_0001.png && "
                "cp cube.bin kept.bin && ln -s cube.bin cube.npy");
    static const char *const spellings[] = {
        "own/sign.obj -o own/sign.png",
        "own/sign.obj -o ./own/../own//sign.png",
        "link/sign.obj -o $PWD/own/sign.png",
        "own/sign.obj -o soft.png",
        "own/sign.obj -o hard.png",
        "own/sign.obj -o fine.png --albedo link/sign.png",
        "own/sign.obj --camera-json mtl.json",
        "stage.gltf --depth cube.npy",
        "floor.gltf --env sky.png -o sky.png",
        "floor.gltf --background sky.png -o sky.png",
        "floor.gltf --light 'spot image=sky.png' -o sky.png",
        "floor.gltf --env sky.png --turntable 2 -o turn.png",
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        assert_exits(1, "would overwrite the input", "penumbra render %s" SMALL, spellings[i]);
    assert_runs("cmp kept own/sign.png && cmp kept sky.png && cmp kept.bin cube.bin && "
                "grep -q paint own/sign.mtl && test ! -e fine.png && test ! -e turn_0000.png");
}

static void a_manifest_is_not_replaced(void **state) {
    (void)state;
    put_text("jobs.json", "{\"input\": \"floor.gltf\", \"camera-json\": \"./jobs.json\"}\n");
    assert_exits(1, "overwrite the manifest", "penumbra batch jobs.json" SMALL);
    assert_exits(1, "overwrite the manifest", "penumbra batch - < jobs.json" SMALL);
    assert_runs("grep -q floor jobs.json");
}

static void nor_is_what_another_job_reads(void **state) {
    (void)state;
    put_textured("a", 0xff0000ff);
    put_textured("b/textures", 0xff0000ff);
    assert_runs("cp a/sign.png kept && cp kept sky.png && mkdir b/models && "
                "mv b/textures/sign.obj b/textures/sign.mtl b/models");
    put_text("others.jsonl", "{\"input\": \"floor.gltf\", \"output\": \"a/sign.png\"}\n"
                             "{\"input\": \"floor.gltf\", \"output\": \"b/textures/sign.png\"}\n"
                             "{\"input\": \"floor.gltf\", \"output\": \"sky.png\"}\n"
                             "{\"input\": \"a/sign.obj\", \"output\": \"1.png\"}\n"
                             "{\"input\": \"b/models/sign.obj\", \"output\": \"2.png\"}\n"
                             "{\"input\": [], \"env\": \"sky.png\", \"depth\": \"3.npy\"}\n");
    assert_exits(1, "an input of line 4", "penumbra batch others.jsonl" SMALL);
    assert_string_equal(statuses(), "fffooo");
    assert_exits(1, "an input of line 5", "penumbra batch others.jsonl --shard 0/2" SMALL);
    assert_string_equal(statuses(), "fff");
    assert_exits(1, "an input of line 3", "tac others.jsonl | penumbra batch -" SMALL);
    assert_string_equal(statuses(), "ooofff");
    assert_runs("cmp kept a/sign.png && cmp kept b/textures/sign.png && cmp kept sky.png");
}

static void an_old_picture_that_no_job_reads_is_replaced(void **state) {
    (void)state;
    put_textured("c", 0xff0000ff);
    put_text("c/old.png", "old");
    put_text("c/jobs.jsonl", "{\"input\": \"sign.obj\", \"output\": \"old.png\"}\n");
    assert_runs("penumbra batch c/jobs.jsonl" SMALL " && grep -q PNG c/old.png");
}

static void a_job_may_draw_what_a_later_one_reads(void **state) {
    (void)state;
    put_text("chain.jsonl",
             "{\"input\": \"stage.gltf\", \"output\": \"made.exr\"}\n"
             "{\"input\": \"floor.gltf\", \"output\": \"lit.png\", \"env\": \"made.exr\"}\n");
    /* The second run changes the first job alone. */
    for (int run = 0; run < 2; run++) {
        assert_runs("penumbra batch chain.jsonl --resume" SMALL);
        assert_string_equal(statuses(), "oo");
        assert_runs("penumbra render floor.gltf --env made.exr -o one.png" SMALL
                    " && cmp one.png lit.png >&2");
        assert_runs("sed -i '1s/}/, \"variant\": \"blue\"}/' chain.jsonl");
    }
}

static void two_outputs_cannot_have_one_path(void **state) {
    (void)state;
    assert_runs("mkdir d && ln -s d e && ln -s x.png d/y.png");
    assert_exits(2, "both output and albedo", "penumbra render -o d/x.png --albedo e/./x.png");
    assert_exits(1, "both output and albedo", "penumbra render -o d/x.png --albedo d/y.png");
    assert_exits(1, "d/10.png is given for both",
                 "penumbra render --turntable 11 -o d/%%d.png --albedo d/1%%d.png");
    put_text("twice.jsonl",
             "{\"input\": \"floor.gltf\", \"output\": \"d/f%d.png\", \"turntable\": 2}\n"
             "{\"input\": \"floor.gltf\", \"output\": \"new/a.png\"}\n"
             "{\"input\": \"stage.gltf\", \"normals\": \"e/f1.png\"}\n"
             "{\"input\": \"stage.gltf\", \"output\": \"new/../new/a.png\"}\n");
    assert_exits(1, "also an output of line 2",
                 "penumbra batch twice.jsonl --shard 1/2 --make-folders" SMALL);
    assert_string_equal(statuses(), "ff");
    assert_exits(1, "also an output of line 1", "penumbra batch twice.jsonl --make-folders" SMALL);
    assert_string_equal(statuses(), "ooff");
}

static void an_asset_root_confines_a_jobs_scene_file(void **state) {
    (void)state;
    put_text("outside.json", "{\"models\": []}");
    put_text("root/jobs.jsonl", "{\"input\": \"../outside.json\", \"output\": \"a.png\"}\n");
    assert_exits(1, "--asset-root", "penumbra batch root/jobs.jsonl --asset-root root" SMALL);
    assert_runs("penumbra batch root/jobs.jsonl" SMALL);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_that_was_read_is_replaced),
        cmocka_unit_test(a_manifest_is_not_replaced),
        cmocka_unit_test(nor_is_what_another_job_reads),
        cmocka_unit_test(an_old_picture_that_no_job_reads_is_replaced),
        cmocka_unit_test(a_job_may_draw_what_a_later_one_reads),
        cmocka_unit_test(two_outputs_cannot_have_one_path),
        cmocka_unit_test(an_asset_root_confines_a_jobs_scene_file),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
