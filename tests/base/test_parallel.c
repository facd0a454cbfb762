/* The pool of threads, and how many cores it takes. */
#include "model_files.h"

#include "base/cores.h"
#include "base/parallel.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 61 };
static atomic_int visits[SIDE][SIDE];

static void visit_cell(void *row, size_t index) {
    ((atomic_int *)row)[index]++;
}

static void visit_row(void *unused, size_t index) {
    (void)unused;
    pen_parallel_for(SIDE, visit_cell, visits[index]);
}

static bool visits_each_cell_once(void) {
    pen_parallel_for(SIDE, visit_row, NULL);
    bool once = true;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        once &= atomic_exchange(&visits[i / SIDE][i % SIDE], 0) == 1;
    return once;
}

static void nested_loops_run_each_index_once(void **state) {
    (void)state;
    const uint32_t counts[] = {1, 2, 7, 40};
    for (size_t i = 0; i < 4 * 5; i++) {
        assert_ok(pen_set_thread_count(counts[i / 5]));
        assert_true(visits_each_cell_once());
    }
    assert_fails(pen_set_thread_count(PEN_MAX_THREADS + 1), PEN_ERROR_INVALID_ARGUMENT, "256");
    assert_int_equal(pen_get_thread_count(), 40);
}

static size_t threads_alive(void) {
    glob_t found;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static atomic_int deaf_to_signals;

static void meet(void *barrier, size_t index) {
    (void)index;
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    deaf_to_signals += sigismember(&blocked, SIGINT);
    pthread_barrier_wait(barrier);
}

static void as_many_threads_as_were_asked_for_work_at_once_and_then_end(void **state) {
    (void)state;
    assert_ok(pen_set_thread_count(5));
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 5);
    pen_parallel_for(5, meet, &barrier);
    pthread_barrier_destroy(&barrier);
    assert_int_equal(deaf_to_signals, 4);
    pen_parallel_rest();
    /* The kernel lists a thread for a moment after it was joined. */
    for (int tries = 0; tries < 50 && threads_alive() > 1; tries++)
        usleep(10000);
    assert_int_equal(threads_alive(), 1);
}

/* The first job ends only when all the others have, those of its own thread's run too. */
static void hold_up_the_first(void *finished, size_t index) {
    while (!index && *(atomic_int *)finished < 99)
        sched_yield();
    ++*(atomic_int *)finished;
}

static void a_busy_thread_has_its_jobs_stolen(void **state) {
    (void)state;
    assert_ok(pen_set_thread_count(2));
    atomic_int finished = 0;
    pen_parallel_for(100, hold_up_the_first, &finished);
    assert_int_equal(finished, 100);
}

static void count_when_told(void *step) {
    while (!*(atomic_int *)step)
        sched_yield();
    ++*(atomic_int *)step;
}

static void a_task_runs_beside_its_caller(void **state) {
    (void)state;
    assert_ok(pen_set_thread_count(2));
    atomic_int step = 0;
    pen_task *task = NULL;
    assert_ok(pen_task_start(count_when_told, &step, &task));
    assert_true(visits_each_cell_once());
    assert_false(pen_task_is_done(task));
    step = 1;
    pen_task_finish(task);
    assert_int_equal(step, 2);

    assert_ok(pen_set_thread_count(1));
    assert_ok(pen_task_start(count_when_told, &step, &task));
    assert_true(pen_task_is_done(task));
    pen_task_finish(task);
    assert_int_equal(step, 3);
}

static void a_forked_child_has_a_pool_of_its_own(void **state) {
    (void)state;
    assert_ok(pen_set_thread_count(3));
    atomic_int step = 0;
    pen_task *task = NULL;
    assert_ok(pen_task_start(count_when_told, &step, &task));
    assert_true(visits_each_cell_once());
    pid_t child = fork();
    if (!child) {
        alarm(20);
        pen_task_finish(task);
        pthread_barrier_t barrier;
        pthread_barrier_init(&barrier, NULL, 3);
        pen_parallel_for(3, meet, &barrier);
        _exit(!visits_each_cell_once());
    }
    step = 1;
    pen_task_finish(task);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void the_default_follows_affinity(void **state) {
    (void)state;
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_ok(pen_set_thread_count(0));
    assert_int_equal(pen_get_thread_count(), 1);
    sched_setaffinity(0, sizeof before, &before);
}

static uint32_t quota_for(const char *membership) {
    char mount[512];
    snprintf(mount, sizeof mount, "%s", scratch_file("groups"));
    return pen_cpu_quota(put_text("membership", membership), mount);
}

static void the_tightest_quota_counts_in_both_versions_of_control_groups(void **state) {
    (void)state;
    put_text("groups/cpu.max", "max 100000\n");
    put_text("groups/job/cpu.max", "250000 100000\n");
    put_text("groups/job/step/cpu.max", "800000 100000\n");
    put_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put_text("groups/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put_text("groups/cpu/cpu.cfs_quota_us", "-1\n");
    put_text("groups/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_for("0::/\n"), UINT32_MAX);
    assert_int_equal(quota_for("0::/job/step\n"), 3);
    assert_int_equal(quota_for("4:cpu:/\n"), UINT32_MAX);
    /* A container sees its own group at the root, under the host's name for it. */
    assert_int_equal(quota_for("5:memory:/docker/1f\n4:cpu,cpuacct:/docker/1f\n"), 1);
}

int main(void) {
    alarm(120); /* a fault here is a deadlock */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_run_each_index_once),
        cmocka_unit_test(as_many_threads_as_were_asked_for_work_at_once_and_then_end),
        cmocka_unit_test(a_busy_thread_has_its_jobs_stolen),
        cmocka_unit_test(a_task_runs_beside_its_caller),
        cmocka_unit_test(a_forked_child_has_a_pool_of_its_own),
        cmocka_unit_test(the_default_follows_affinity),
        cmocka_unit_test(the_tightest_quota_counts_in_both_versions_of_control_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
