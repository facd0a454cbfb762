/* `penumbra batch`. PENUMBRA_TEST_JOBS=10000 runs the test of memory at full length. */
#include "driver.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL " --size 24x24 --samples 1"

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Views of two models, in runs of five. */
static void put_views(const char *folder, int count) {
    assert_runs("mkdir %s && for i in $(seq 0 %d); do model=stage; "
                "[ $((i / 5 %% 2)) = 1 ] && model=floor; "
                "echo \"{\\\"input\\\": \\\"../$model.gltf\\\", \\\"output\\\": \\\"$i.png\\\", "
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
    put_text("out/é.png", "done");
    put_text("out/b.png", "done");
    put_text("clean.jsonl", "{\"input\": \"floor.gltf\", \"output\": \"out/é.png\"}\n"
                            "{\"input\": \"floor.gltf\", \"output\": \"out\\\\b.png\"}\n");
    for (size_t i = 0; i < sizeof savers / sizeof *savers; i++) {
        assert_exits(0, "0 done, 2 skipped", "< clean.jsonl %s | penumbra batch - --resume",
                     savers[i]);
        assert_holds(last_run.out, "out/é.png");
    }
    assert_exits(1, "one object a line", "echo '[{}]' | penumbra batch -");
    assert_exits(0, "0 done", "penumbra batch /dev/null");
}

static void shards_share_the_jobs_out(void **state) {
    (void)state;
    assert_runs(
        "for i in $(seq 10); do echo x > $i.jpg; "
        "echo \"{\\\"input\\\":\\\"m\\\",\\\"output\\\":\\\"$i.jpg\\\"}\"; done > ten.jsonl");
    assert_runs("for i in 0 1 2; do penumbra batch ten.jsonl --resume --shard $i/3 | "
                "grep -o '^{\"line\": [0-9]*' | cut -c10- | xargs; done");
    assert_string_equal(last_run.out, "1 2 3 4\n5 6 7\n8 9 10\n");
}

typedef struct running {
    pid_t id;
    FILE *results;
} running;

static running start_batch(const char *manifest) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t id = fork();
    if (!id) {
        dup2(ends[1], STDOUT_FILENO);
        signal(SIGINT, SIG_DFL);
        execlp("penumbra", "penumbra", "batch", manifest, "--resume", "--quiet", "--size", "24x24",
               "--samples", "1", NULL);
        _exit(127);
    }
    close(ends[1]);
    return (running){id, fdopen(ends[0], "r")};
}

static void await_drawn(running batch, long count) {
    for (char line[1024]; count; count -= count_of(line, "\"ok\""))
        require(fgets(line, sizeof line, batch.results), "the batch ended early");
}

static int finish(running batch) {
    while (fgetc(batch.results) != EOF) {
    }
    int status;
    waitpid(batch.id, &status, 0);
    fclose(batch.results);
    return status;
}

static void a_broken_run_resumes_to_the_same_files(void **state) {
    (void)state;
    put_views("unbroken", 80);
    put_views("broken", 80);
    assert_runs("penumbra batch unbroken/jobs.jsonl" SMALL);

    uint64_t seed = 7;
    for (int round = 0; round < 5; round++) {
        int ending = round == 2 ? SIGINT : SIGKILL;
        running batch = start_batch("broken/jobs.jsonl");
        await_drawn(batch, (long)random_between(&seed, 1, 5));
        usleep((useconds_t)random_between(&seed, 0, 4000));
        kill(batch.id, ending);
        assert_int_equal(WTERMSIG(finish(batch)), ending);
        assert_runs("for file in $(ls -A broken); do cmp broken/$file unbroken/$file >&2 || exit; "
                    "done");
    }
    assert_runs("ls broken/*.png | wc -l");
    int present = (int)strtol(last_run.out, NULL, 10);
    assert_runs("penumbra batch broken/jobs.jsonl --resume" SMALL);
    assert_int_equal(count_of(last_run.out, "\"ok\""), 80 - present);
    assert_runs("diff -r broken unbroken >&2");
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
                        "for file in $(ls -A disk); do cmp disk/$file roomy/$file || exit; done\n"
                        "mount -o remount,size=1m disk\n"
                        "penumbra batch disk/jobs.jsonl --resume" SMALL " && diff -r disk roomy\n");
    assert_runs("penumbra batch roomy/jobs.jsonl" SMALL);
    assert_exits(0, "No space left", "unshare --map-root-user --mount sh fill.sh");
}

static long resident_kib(pid_t id) {
    assert_runs("grep VmRSS /proc/%d/status | tr -dc 0-9", (int)id);
    return strtol(last_run.out, NULL, 10);
}

static void memory_stays_flat(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it holds freed memory back, and finds leaks by itself */
#endif
    const char *asked = getenv("PENUMBRA_TEST_JOBS");
    long jobs = asked ? strtol(asked, NULL, 10) : 600, settled = asked ? 500 : 200;
    put_views("many", (int)jobs + 200);
    running batch = start_batch("many/jobs.jsonl");
    await_drawn(batch, settled);
    long early = resident_kib(batch.id);
    await_drawn(batch, jobs - settled);
    long late = resident_kib(batch.id);
    kill(batch.id, SIGTERM);
    finish(batch);
    print_message("%ld KiB after %ld jobs, %ld KiB after %ld\n", early, settled, late, jobs);
    assert_true(late > 0 && late < early * 105 / 100);
    long last = (jobs - 1) / 10 * 10;
    assert_runs("penumbra render stage.gltf --orbit %ld,30 -o one.png" SMALL
                " && cmp one.png many/%ld.png >&2",
                last, last);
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
        cmocka_unit_test(memory_stays_flat),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
