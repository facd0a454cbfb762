/* A batch as a server's worker: streams, limits, crashes and warnings. */
#include "running.h"

#include <signal.h>
#include <sys/wait.h>

#define SMALL " --size 8x8 --samples 1"
#define QUICK "\"size\": \"8x8\", \"samples\": 1"
#define FLOOR "{\"input\": \"floor.gltf\", "

static void a_stream_answers_each_line_and_reads_what_has_changed(void **state) {
    (void)state;
    static const uint32_t colors[] = {0xff0000ff, 0x0000ffff};
    running batch = start_batch("-" SMALL);
    for (int i = 0; i < 4; i++) {
        put_textured("w", colors[i % 2]);
        put_png("sky.png", 1, 1, (const uint32_t[]){i < 2 ? 0xffffffff : 0x404040ff});
        send_job(batch, "{\"input\": \"w/sign.obj\", \"env\": \"sky.png\", \"output\": \"w.npy\"}");
        const char *result = next_result(batch);
        assert_holds(result, "\"ok\"");
        assert_runs("penumbra render w/sign.obj --env sky.png -o one.npy" SMALL
                    " && cmp one.npy w.npy >&2");
    }
    assert_int_equal(finish_batch(batch), 0);
    assert_exits(2, "--shard", "penumbra batch - --shard 0/2");
}

static void a_crash_fails_one_job(void **state) {
    (void)state;
    put_text("crash.jsonl",
             FLOOR QUICK ", \"output\": \"a.png\"}\n" FLOOR ENDLESS
                         ", \"output\": \"b.png\"}\n" FLOOR QUICK ", \"output\": \"c.png\"}\n");
    static const struct {
        int signal;
        const char *message;
    } endings[] = {{SIGABRT, "it crashed: Aborted"}, {SIGKILL, "want of memory"}};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        running batch = start_batch("crash.jsonl");
        const char *result = next_result(batch); /* while the next job is being drawn */
        assert_holds(result, "\"ok\"");
        /* The second time, it has the worker to itself. */
        for (pid_t worker = 0, round = 0; round < 2; round++)
            kill(worker = worker_of(batch, worker), endings[i].signal);
        result = next_result(batch);
        assert_holds(result, "\"line\": 2, \"status\": \"failed\", \"input\": \"floor.gltf\", "
                             "\"output\": \"b.png\"");
        assert_holds(result, endings[i].message);
        result = next_result(batch);
        assert_holds(result, "\"line\": 3, \"status\": \"ok\"");
        assert_int_equal(WEXITSTATUS(finish_batch(batch)), 1);
    }
}

static void a_worker_ends_with_its_supervisor(void **state) {
    (void)state;
    for (int ending = SIGKILL; ending; ending = ending == SIGKILL ? SIGTERM : 0) {
        running batch = start_batch("-");
        send_job(batch, FLOOR ENDLESS ", \"output\": \"never.png\"}");
        worker_of(batch, 0);
        kill(batch.id, ending);
        /* This waits for the end of the results, which the worker holds open too. */
        assert_int_equal(WTERMSIG(finish_batch(batch)), ending);
    }
}

static void a_late_job_fails_alone(void **state) {
    (void)state;
    assert_runs("mkfifo stuck.png");
    put_text("late.jsonl",
             FLOOR ENDLESS ", \"output\": \"a.png\", \"timeout\": 0.3}\n" FLOOR QUICK
                           ", \"output\": \"stuck.png\", \"timeout\": 0.5}\n" FLOOR QUICK
                           ", \"output\": \"c.png\", \"timeout\": 200}\n");
    assert_exits(1, "late.jsonl:1: it took longer than the --timeout of 0.3 s",
                 "timeout 200 penumbra batch late.jsonl");
    assert_string_equal(statuses(), "ffo");
    assert_holds(last_run.out, "--timeout of 0.5 s");
    assert_exits(
        1, "--timeout of 0.2 s",
        "timeout 200 penumbra render floor.gltf --samples 65536 --timeout 0.2 -o never.png");
    assert_runs("test ! -e never.png");
}

static void a_greedy_job_fails_alone(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its own memory would be what is measured */
#endif
    put_text("greedy.jsonl",
             FLOOR QUICK ", \"output\": \"a.png\"}\n"
                         "{\"input\": [], \"showcase-lights\": 1048576, " QUICK
                         ", \"output\": \"many.png\"}\n" FLOOR QUICK ", \"output\": \"c.png\"}\n");
    assert_exits(1, "--max-memory of 250 MB", "penumbra batch greedy.jsonl --max-memory 250");
    assert_string_equal(statuses(), "ofo");
    assert_exits(1, "--max-memory of 20 MB",
                 "penumbra render --showcase-lights 100000 --max-memory 20 -o many.png" SMALL);
    assert_runs("test ! -e many.png");
}

static void each_job_has_its_own_warnings(void **state) {
    (void)state;
    put_textured("lost", 0xffffffff);
    put_textured("wide", 0xffffffff);
    uint32_t *pixels = calloc(16384, sizeof *pixels);
    put_png("wide/sign.png", 16384, 1, pixels);
    free(pixels);
    put_text("warn.jsonl", "{\"input\": \"lost/sign.obj\", \"output\": \"0.png\"}\n"
                           "{\"input\": \"lost/sign.obj\", \"output\": \"1.png\"}\n"
                           "{\"input\": \"floor.gltf\", \"output\": \"2.png\"}\n"
                           "{\"input\": \"wide/sign.obj\", \"output\": \"3.png\"}\n"
                           "{\"input\": \"wide/sign.obj\", \"output\": \"4.png\"}\n");
    assert_runs("rm lost/sign.png && penumbra batch warn.jsonl" SMALL);
    static const char *const expected[] = {"sign.png", "sign.png", NULL, "reduced", "reduced"};
    char *rest, *line = strtok_r(last_run.out, "\n", &rest);
    for (int i = 0; i < 5; i++, line = strtok_r(NULL, "\n", &rest)) {
        pen_json warnings = pen_json_get(parse_json(line), "warnings");
        char text[1024];
        pen_json_copy_string(pen_json_first(warnings), text, sizeof text);
        assert_int_equal(pen_json_count(warnings), expected[i] != NULL);
        assert_holds(text, expected[i] ? expected[i] : "");
    }
    assert_exits(1, "reduced", "penumbra batch warn.jsonl --strict" SMALL);
    assert_string_equal(statuses(), "ffoff");
}

/* Slurm gives the array's own job id to its last task. */
static void the_last_task_of_an_array_requeues_itself_alone(void **state) {
    (void)state;
    put_text("bin/scontrol", "#!/bin/sh\necho \"$@\"\n");
    put_text("bin/crash", "#!/bin/sh\nkill -KILL $$\n");
    assert_exits(137, "requeueing",
                 "chmod +x bin/* && PATH=$PWD/bin:$PATH PENUMBRA=crash SLURM_JOB_ID=70 "
                 "SLURM_ARRAY_JOB_ID=70 SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_MAX=3 "
                 "SLURM_ARRAY_TASK_COUNT=4 bash " TEST_SOURCE_DIR
                 "/scripts/penumbra-array.sbatch jobs.jsonl");
    assert_string_equal(last_run.out, "requeue 70_3\n");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_answers_each_line_and_reads_what_has_changed),
        cmocka_unit_test(a_crash_fails_one_job),
        cmocka_unit_test(a_worker_ends_with_its_supervisor),
        cmocka_unit_test(a_late_job_fails_alone),
        cmocka_unit_test(a_greedy_job_fails_alone),
        cmocka_unit_test(each_job_has_its_own_warnings),
        cmocka_unit_test(the_last_task_of_an_array_requeues_itself_alone),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
