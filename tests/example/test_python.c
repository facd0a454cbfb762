#include "testing.h"

#include <stdio.h>

static double number_after(const char *text, const char *label) {
    const char *place = strstr(text, label);
    require(place, "\"%s\" lacks \"%s\"", text, label);
    return strtod(place + strlen(label), NULL);
}

static void python_receives_the_picture_and_its_depth(void **state) {
    (void)state;
    FILE *model = fopen(scratch_file("square.obj"), "w");
    require(model, "cannot write the model");
    fputs("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n", model);
    fclose(model);
    char command[8192], line[256] = "";
    /* Debian's own interpreter is the one that has its NumPy. */
    snprintf(command, sizeof command,
             "/usr/bin/python3 '%s/examples/into_numpy.py' '%s/lib/libpenumbra.so' %s %s",
             TEST_SOURCE_DIR, TEST_BINARY_DIR, scratch_file("square.obj"), scratch_file("out.npz"));
    FILE *output = popen(command, "r");
    require(output && fgets(line, sizeof line, output), "the example printed nothing");
    assert_int_equal(pclose(output), 0);
    /* Framed, the square spans 90% of the height of a 4:3 picture that is 45 degrees high. */
    assert_near(number_after(line, "covered"), 0.9 * 0.9 * 3 / 4, 1e-3);
    assert_near(number_after(line, "depth"), 1 / (0.9 * tan(M_PI / 8)), 1e-3);
    assert_in_range((int)number_after(line, "brightness"), 60, 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(python_receives_the_picture_and_its_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
