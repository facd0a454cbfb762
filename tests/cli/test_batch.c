/* `penumbra batch`. PENUMBRA_TEST_JOBS=5000 runs the test of memory at full length. */
#include "running.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define JOURNAL ".penumbra-journal"
#define SMALL " --size 24x24 --samples 1"

/* Small views of two models, in runs of five. The size is no flag, which would shrink ENDLESS too.
 */
static void put_views(const char *folder, int count) {
    assert_runs("mkdir %s && for i in $(seq 0 %d); do model=stage; "
                "[ $((i / 5 %% 2)) = 1 ] && model=floor; "
                "echo \"{\\\"input\\\": \\\"../$model.gltf\\\", \\\"output\\\": \\\"$i.png\\\", "
                "\\\"size\\\": \\\"24x24\\\", \\\"samples\\\": 1, "
                "\\\"orbit\\\": [$i, 30]}\"; done > %s/jobs.jsonl",
                folder, count - 1, folder);
}

/* Each job meets a scene that an earlier one has posed, relit or shared an environment with. */
static void each_picture_equals_its_single_render(void **state) {
    (void)state;
    static const char *const jobs[][2] = {
        {"\"input\":\"stage.gltf\",\"time\":0.5,\"variant\":\"blue\",\"env\":\"sky.png\"",
         "stage.gltf --time 0.5 --variant blue --env sky.png"},
        {"\"input\":\"stage.gltf\",\"light\":[\"spot\",\"point position=-2,1,0\"],\"time\":1",
         "stage.gltf --light spot --light 'point position=-2,1,0' --time 1"},
        {"\"input\":\"stage.gltf\"", "stage.gltf"},
        {"\"input\":\"floor.gltf\",\"env\":\"sky.png\",\"size\":[20,12]",
         "floor.gltf --env sky.png --size 20x12"},
        {"\"input\":[\"floor.gltf\",\"stage.gltf\"],\"env\":\"sky.png\",\"env_rotation\":90",
         "floor.gltf stage.gltf --env sky.png --env-rotation 90"},
        {"\"input\":\"set.json\",\"orbit\":\"10,10\"", "set.json --orbit 10,10"},
    };
    enum { COUNT = sizeof jobs / sizeof *jobs };
    put_png("sky.png", 2, 2, (const uint32_t[]){0xff8040ff, 0x4080ffff, 0x202020ff, 0x808080ff});
    put_text("set.json",
             "{\"models\":[{\"input\":\"stage.gltf\",\"materials\":[{\"metallic\":1}]}],"
             "\"eye\":[0,1,6],\"tonemap\":\"agx\"}");
    FILE *manifest = fopen("mixed.jsonl", "w");
    for (int i = 0; i < 2 * COUNT; i++)
        fprintf(manifest, "{\"size\":\"24x24\",\"tonemap\":\"aces\",%s,\"output\":\"job%d.png\"}\n",
                jobs[i < COUNT ? i : 2 * COUNT - 1 - i][0], i);
    fclose(manifest);
    assert_runs("penumbra batch mixed.jsonl --tonemap reinhard --samples 2");
    assert_int_equal(count_of(last_run.err, "drawing on"), 1);
    for (int i = 0; i < COUNT; i++)
        assert_runs("penumbra render --size 24x24 --tonemap reinhard --samples 2 %s -o one.png && "
                    "cmp one.png job%d.png >&2 && cmp one.png job%d.png >&2",
                    jobs[i][1], i, 2 * COUNT - 1 - i);
}

static void bad_jobs_are_reported_and_the_rest_go_on(void **state) {
    (void)state;
    static const char *const expected[] = {
        "absent.glb",     "bad.jsonl:3:", "did you mean \\\"size\\\"", "no output", "needs an",
        "does not exist", "no camera",    "\"status\": \"ok\""};
    put_text("bad.jsonl", "{\"input\": \"absent.glb\", \"output\": \"a.png\"}\n\n"
                          "{\"input\": \n"
                          "{\"input\": \"floor.gltf\", \"output\": \"b.png\", \"sise\": \"9x9\"}\n"
                          "{\"input\": \"floor.gltf\"}\n"
                          "{\"output\": \"c.png\"}\n"
                          "{\"input\": \"floor.gltf\", \"output\": \"no/d.png\"}\n"
                          "{\"input\": \"floor.gltf\", \"output\": \"e.png\", \"camera\": 0}\n"
                          "{\"input\": \"floor.gltf\", \"output\": \"f.png\"}\n");
    assert_exits(1, "1 done, 0 skipped and 7 failed", "penumbra batch bad.jsonl" SMALL);
    assert_null(strchr(last_run.err, '\r'));
    char *rest, *line = strtok_r(last_run.out, "\n", &rest);
    for (int i = 0; i < 8; i++, line = strtok_r(NULL, "\n", &rest)) {
        assert_holds(line, expected[i]);
        assert_near(json_number(parse_json(line), "line"), i ? i + 2 : 1, 0);
    }
    assert_null(line);
    assert_runs("ls ?.png");
    assert_string_equal(last_run.out, "f.png\n");
}

static void manifests_pass_as_editors_save_them(void **state) {
    (void)state;
    static const char *const savers[] = {
        "cat",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "head -c -1",
        "sed 's/^/ \\t/; s/$/ \\n/'",
        "sed 's/^/\\xef\\xbb\\xbf/'",
        "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16",
        "sed '1s/^/\\xef\\xbb\\xbf/' | iconv -f UTF-8 -t UTF-16BE",
    };
    put_text("clean.jsonl", "{\"input\": \"floor.gltf\", \"output\": \"out/é.png\"}\n"
                            "{\"input\": \"floor.gltf\", \"output\": \"out\\\\b.png\"}\n");
    assert_runs("penumbra batch clean.jsonl --make-folders" SMALL);
    for (size_t i = 0; i < sizeof savers / sizeof *savers; i++) {
        assert_exits(0, "0 done, 2 skipped",
                     "< clean.jsonl %s > saved && penumbra batch saved --resume" SMALL, savers[i]);
        assert_runs("penumbra batch saved --resume" SMALL " > results && dd if=saved bs=1 | "
                    "penumbra batch - --resume" SMALL
                    " | cmp results && grep -q out/é.png results");
    }
    assert_exits(1, "one object a line", "echo '[{}]' | penumbra batch -");
    assert_exits(0, "0 done", "penumbra batch /dev/null");
}

static void shards_share_the_jobs_out(void **state) {
    (void)state;
    assert_runs(
        "for i in $(seq 10); do "
        "echo \"{\\\"input\\\":\\\"m\\\",\\\"output\\\":\\\"$i.jpg\\\"}\"; done > ten.jsonl");
    assert_runs("for i in 0 1 2; do penumbra batch ten.jsonl --shard $i/3 | "
                "grep -o '^{\"line\": [0-9]*' | cut -c10- | xargs; done");
    assert_string_equal(last_run.out, "1 2 3 4\n5 6 7\n8 9 10\n");
}

static void await_drawn(running batch, long count) {
    while (count)
        count -= count_of(next_result(batch), "\"ok\"");
}

static void a_broken_run_resumes_to_the_same_files(void **state) {
    (void)state;
    put_views("unbroken", 80);
    put_views("broken", 80);
    assert_runs("penumbra batch unbroken/jobs.jsonl");

    uint64_t seed = 7;
    for (int round = 0; round < 5; round++) {
        int ending = round == 2 ? SIGINT : SIGKILL;
        /* However late the signal comes, there were new jobs, and the batch is still running. */
        assert_runs("head -n %d broken/jobs.jsonl > broken/part.jsonl && "
                    "echo '{\"input\": \"../floor.gltf\", \"output\": \"never.png\", " ENDLESS
                    "}' >> broken/part.jsonl",
                    15 * (round + 1));
        running batch = start_batch("broken/part.jsonl --resume");
        await_drawn(batch, (long)random_between(&seed, 1, 5));
        usleep((useconds_t)random_between(&seed, 0, 4000));
        kill(batch.id, ending);
        assert_int_equal(WTERMSIG(finish_batch(batch)), ending);
        assert_runs("rm broken/part.jsonl; for file in $(ls -A -I " JOURNAL
                    " broken); do cmp broken/$file unbroken/$file >&2 || exit; "
                    "done");
    }
    assert_runs("cut -f1 broken/" JOURNAL " | sort -u | wc -l");
    int present = (int)strtol(last_run.out, NULL, 10);
    assert_runs("penumbra batch broken/jobs.jsonl --resume");
    assert_int_equal(count_of(last_run.out, "\"ok\""), 80 - present);
    assert_runs("diff -r -x " JOURNAL " broken unbroken >&2");
}

static void a_full_disk_leaves_no_partial_file(void **state) {
    (void)state;
    if (shell("mkdir disk && unshare --map-root-user --mount mount -t tmpfs none disk")) {
        print_message("skipped: a small file system cannot be mounted here\n");
        skip();
    }
    /* Each picture takes three pages, so the third fails part of the way through. */
    assert_runs("mkdir roomy && for i in 1 2 3 4; do echo \"{\\\"input\\\": \\\"../stage.gltf\\\", "
                "\\\"output\\\": \\\"$i.npy\\\"}\"; done > roomy/jobs.jsonl");
    put_text("fill.sh", "mount -t tmpfs -o size=32k none disk && cp roomy/jobs.jsonl disk || exit\n"
                        "penumbra batch disk/jobs.jsonl" SMALL " && exit 3\n"
                        "for file in $(ls -A -I " JOURNAL
                        " disk); do cmp disk/$file roomy/$file || exit; done\n"
                        "mount -o remount,size=1m disk\n"
                        "penumbra batch disk/jobs.jsonl --resume" SMALL " && diff -r -x " JOURNAL
                        " disk roomy\n");
    assert_runs("penumbra batch roomy/jobs.jsonl" SMALL);
    assert_exits(0, "No space left", "unshare --map-root-user --mount sh fill.sh");
}

static long resident_kib(running batch) {
    assert_runs("awk '/VmRSS/ { kib += $2 } END { print kib }' /proc/%d/status /proc/%d/status",
                (int)batch.id, (int)worker_of(batch, 0));
    return strtol(last_run.out, NULL, 10);
}

static void draw_textured(running batch, long count, uint64_t *seed) {
    enum { SIDE = 300 };
    static uint32_t pixels[SIDE * SIDE];
    for (long i = 0; i < count; i++) {
        put_png("many/sign.png", (uint32_t)random_between(seed, 1, SIDE),
                (uint32_t)random_between(seed, 1, SIDE), pixels);
        send_job(batch, "{\"input\": \"many/sign.obj\", \"output\": \"many/%ld.png\"}", i);
        const char *result = next_result(batch);
        assert_holds(result, "\"ok\"");
    }
}

static void memory_stays_flat_as_textures_change_size(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it holds freed memory back, and finds leaks by itself */
#endif
    const char *asked = getenv("PENUMBRA_TEST_JOBS");
    long jobs = asked ? strtol(asked, NULL, 10) : 600, settled = asked ? 500 : 200;
    uint64_t seed = 3;
    put_textured("many", 0);
    running batch = start_batch("-" SMALL);
    draw_textured(batch, settled, &seed);
    long early = resident_kib(batch);
    draw_textured(batch, jobs - settled, &seed);
    long late = resident_kib(batch);
    assert_int_equal(finish_batch(batch), 0);
    print_message("%ld KiB after %ld jobs, %ld KiB after %ld\n", early, settled, late, jobs);
    assert_true(late > 0 && late < early * 105 / 100);
}

static void paths_in_a_stream_and_with_a_lone_backslash(void **state) {
    (void)state;
    put_text("piped.jsonl", "{\"input\": \"floor.gltf\", \"output\": \"piped.png\"}\n"
                            "{\"input\": \"floor.gltf\", \"output\": \"out\\thumb.png\"}\n");
    assert_exits(1, "control character", "cat piped.jsonl | penumbra batch /dev/stdin --size 8x8");
    assert_runs("test -s piped.png");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_in_a_stream_and_with_a_lone_backslash),
        cmocka_unit_test(each_picture_equals_its_single_render),
        cmocka_unit_test(bad_jobs_are_reported_and_the_rest_go_on),
        cmocka_unit_test(manifests_pass_as_editors_save_them),
        cmocka_unit_test(shards_share_the_jobs_out),
        cmocka_unit_test(a_broken_run_resumes_to_the_same_files),
        cmocka_unit_test(a_full_disk_leaves_no_partial_file),
        cmocka_unit_test(memory_stays_flat_as_textures_change_size),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
