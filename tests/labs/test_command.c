/* `penumbra lab ... -o` against the nine reference pictures. */
#include "testing.h"

#include "likeness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char printed[4096];

static int run_lab(const char *arguments, const char *output) {
    char command[1024];
    snprintf(command, sizeof command, "'%s/bin/penumbra' lab %s --adapter software -o '%s' 2>&1",
             TEST_BINARY_DIR, arguments, output);
    FILE *pipe = popen(command, "r");
    require(pipe, "cannot run %s", command);
    printed[fread(printed, 1, sizeof printed - 1, pipe)] = 0;
    int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void assert_matches(const char *name, const char *arguments,
                           bool (*meets)(const likeness *)) {
    const char *output = scratch_file("lab.png");
    require(run_lab(arguments, output) == 0, "%s", printed);
    rgba_picture drawn = picture_read(output), reference = picture_read_reference(name);
    likeness sum = likeness_of(drawn, reference);
    print_message("%-18s %.1f dB; within 1, 2, 4, 8: %.3f%% %.3f%% %.3f%% %.3f%%\n", name,
                  likeness_psnr(&sum), 100 * likeness_within(&sum, 1),
                  100 * likeness_within(&sum, 2), 100 * likeness_within(&sum, 4),
                  100 * likeness_within(&sum, 8));
    free(drawn.pixels);
    free(reference.pixels);
    assert_true(meets(&sum));
}

static void the_lights_lab_matches_its_references(void **state) {
    (void)state;
    assert_matches("lights-directional", "lights --set time=2 --set mode=directional",
                   likeness_meets_lights);
    assert_matches("lights-point", "lights --set time=2 --set mode=point", likeness_meets_lights);
    assert_matches("lights-spot", "lights --set time=2 --set mode=spot", likeness_meets_lights);
    assert_matches("lights-all", "lights --set time=2", likeness_meets_lights);
}

static void the_ggx_lab_matches_its_references(void **state) {
    (void)state;
    assert_matches("ggx-default", "ggx", likeness_meets_ggx);
    assert_matches("ggx-metal", "ggx --set roughness=0.2 --set metallic=1", likeness_meets_ggx);
    assert_matches("ggx-diffuse", "ggx --set view=diffuse", likeness_meets_ggx);
    assert_matches("ggx-specular", "ggx --set view=specular", likeness_meets_ggx);
    assert_matches("ggx-plain",
                   "ggx --set texture=off --set roughness=0.8 --set azimuth=50 --set elevation=15",
                   likeness_meets_ggx);
}

static void mistakes_give_a_message_and_no_file(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"lights --set list-room=2", "room for 2"},
        {"lights --set point-Position=0,0,0", "\"point-Position\""},
        {"lights --set point-falloff=0,0,0", "must be positive"},
        {"ggx --set time=2", "unknown parameter \"time\""},
        {"", "lights or ggx"},
    };
    const char *output = scratch_file("none.png");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(run_lab(cases[i][0], output), 2);
        require(strstr(printed, cases[i][1]), "\"%s\" lacks \"%s\"", printed, cases[i][1]);
        assert_int_not_equal(access(output, F_OK), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lights_lab_matches_its_references),
        cmocka_unit_test(the_ggx_lab_matches_its_references),
        cmocka_unit_test(mistakes_give_a_message_and_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
