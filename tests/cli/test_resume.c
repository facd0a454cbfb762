/* --resume, and the journal that it goes by. */
#include "running.h"

#include <digest.h>
#include <journal.h>
#include <sys/stat.h>

#define SMALL " --size 8x8 --samples 1"

#define assert_resumes(expected, ...)                                                              \
    do {                                                                                           \
        assert_runs(__VA_ARGS__);                                                                  \
        assert_string_equal(statuses(), expected);                                                 \
    } while (0)

static void only_what_has_changed_is_drawn_again(void **state) {
    (void)state;
    put_textured("t", 0xff0000ff);
    put_text("t/set.json", "{\"models\": [\"sign.obj\"], \"orbit\": [5, 5]}");
    put_text("t/jobs.jsonl",
             "{\"input\": \"sign.obj\", \"output\": \"a.png\", \"depth\": \"d/a.npy\"}\n"
             "{\"input\": \"sign.obj\", \"output\": \"b.png\", \"env\": \"sky.png\"}\n"
             "{\"input\": \"set.json\", \"output\": \"c.png\"}\n");
#define RESUME "penumbra batch t/jobs.jsonl --resume" SMALL
    assert_resumes("ooo",
                   "cp t/sign.png t/sky.png && penumbra batch t/jobs.jsonl --make-folders" SMALL);
    assert_resumes("sss", "touch t/sign.obj && " RESUME " --threads 1 --timeout 100");
    assert_resumes("sss", "cp -r t copy && cd copy && penumbra batch jobs.jsonl --resume" SMALL);
    assert_resumes("oss", "rm t/d/a.npy && " RESUME);
    assert_resumes("sso", "sed -i 's/5, 5/6, 5/' t/set.json && " RESUME);
    put_png("t/sky.png", 1, 1, (const uint32_t[]){0x00ff00ff});
    assert_resumes("sos", RESUME);
    assert_resumes("sos", "printf X | dd of=t/b.png seek=50 bs=1 conv=notrunc && " RESUME);
    /* The same size, inode and time. */
    assert_resumes("ooo", "cp -p t/sign.obj was && sed 's/v 1 0 0/v 2 0 0/' was > t/sign.obj && "
                          "touch -r was t/sign.obj && " RESUME);
    assert_resumes("ooo", "mv t/sign.png away && " RESUME);
    assert_resumes("sss", RESUME);
    assert_resumes("ooo", "mv away t/sign.png && " RESUME);
    assert_resumes("ooo", RESUME " --light spot");
    assert_resumes("ooo", "rm t/" JOURNAL_NAME " && " RESUME " --light spot");
    /* A copy goes by its own models. */
    assert_resumes(
        "ooo", "echo '# new' >> copy/sign.mtl && penumbra batch copy/jobs.jsonl --resume" SMALL);
}

static void a_longer_turntable_keeps_no_old_frame(void **state) {
    (void)state;
#define TURN "penumbra render stage.gltf --make-folders" SMALL " --turntable "
    assert_runs(TURN "8 -o whole/%%d.png && " TURN "4 -o turn/%%d.png");
    assert_exits(0, "wrote 8 of the 8", TURN "8 -o turn/%%d.png --resume");
    assert_runs("diff -r -x " JOURNAL_NAME " whole turn >&2");
    assert_exits(0, "nothing is left", TURN "8 -o turn/%%d.png --resume");
}

static void a_still_is_recorded_only_to_be_resumed(void **state) {
    (void)state;
#define STILL "penumbra render floor.gltf --make-folders -o still/a.png" SMALL
    assert_runs(STILL " && ls -A still");
    assert_string_equal(last_run.out, "a.png\n");
    assert_exits(0, "wrote", STILL " --resume");
    assert_exits(0, "nothing is left", STILL " --resume");
}

static void shards_share_a_journal(void **state) {
    (void)state;
    assert_runs("mkdir s && for i in $(seq 9); do "
                "echo \"{\\\"input\\\":\\\"../floor.gltf\\\",\\\"output\\\":\\\"$i.png\\\"}\"; "
                "done > s/jobs.jsonl");
    assert_runs("for i in 0 2; do penumbra batch s/jobs.jsonl --shard $i/3" SMALL " & done; wait");
    assert_resumes("sssooosss", "printf 'cut off' >> s/" JOURNAL_NAME
                                " && penumbra batch s/jobs.jsonl --resume" SMALL);
    assert_resumes("sssss", "penumbra batch s/jobs.jsonl --resume --shard 0/2" SMALL);
}

static void a_journal_does_not_grow_for_ever(void **state) {
    (void)state;
    char name[] = "long/a%\t.bin";
    put_text(name, "input");
    input_file input = {name, digest_file(name), 5};
    char *inputs = journal_format_inputs("long/kept.png", &(input_list){&input, 1, 1});
    put_text("long/kept.png", "kept");
    put_text("long/reused.png", "reused");
    assert_int_equal(journal_append("long/kept.png", 7, inputs), 0);
    journal_reader reader = {0};
    journal_record record;
    for (uint64_t recipe = 1; recipe <= 12000; recipe++) {
        assert_int_equal(journal_append("long/reused.png", recipe, inputs), 0);
        if (recipe % 1000 == 0)
            require(journal_find(&reader, "long/reused.png", &record) && record.recipe == recipe,
                    "record %d is not the latest", (int)recipe);
    }
    struct stat status;
    assert_true(!stat("long/" JOURNAL_NAME, &status) && status.st_size < 1 << 18);
    assert_true(journal_find(&reader, "long/kept.png", &record) && record.recipe == 7);
    assert_true(journal_confirm("long/kept.png", &record));
    journal_close(&reader);
    free(inputs);
}

static void a_link_in_place_of_the_journal_is_not_followed(void **state) {
    (void)state;
    assert_runs("mkdir upload && : > precious && ln -s ../precious upload/" JOURNAL_NAME);
    assert_exits(0, "--resume will draw it again",
                 "penumbra render floor.gltf --resume -o upload/a.png" SMALL);
    assert_runs("test -s upload/a.png && test ! -s precious");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_has_changed_is_drawn_again),
        cmocka_unit_test(a_longer_turntable_keeps_no_old_frame),
        cmocka_unit_test(a_still_is_recorded_only_to_be_resumed),
        cmocka_unit_test(shards_share_a_journal),
        cmocka_unit_test(a_journal_does_not_grow_for_ever),
        cmocka_unit_test(a_link_in_place_of_the_journal_is_not_followed),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter_scratch, NULL);
}
