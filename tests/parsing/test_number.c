/* The C library, in the "C" locale, is the reference. */
#include "testing.h"

#include "number.h"

#include <stdio.h>

static void assert_agrees(const char *text) {
    char *end;
    float narrow = 0, want_narrow = strtof(text, &end);
    double wide = 0, want_wide = strtod(text, NULL);
    assert_ptr_equal(pen_parse_float(text, text + strlen(text), &narrow), end);
    assert_ptr_equal(pen_parse_double(text, text + strlen(text), &wide), end);
    require(narrow == want_narrow && wide == want_wide && !signbit(narrow) == !signbit(want_narrow),
            "%s gives %a and %a", text, narrow, wide);
}

static void spellings_and_extremes(void **state) {
    (void)state;
    static const char *const numbers[] = {"0",
                                          "-0",
                                          "+1",
                                          ".5",
                                          "5.",
                                          "-.5e1",
                                          "1E+2",
                                          "1e",
                                          "1e+",
                                          "1.5.2",
                                          "1,5",
                                          "007",
                                          "16777217",
                                          "9007199254740993",
                                          "3.4028235e38",
                                          "3.4028236e38",
                                          "1e-45",
                                          "7e-46",
                                          "4.9e-324",
                                          "1e309",
                                          "0e999999999999999999999",
                                          "1e-999999999999999999999",
                                          "340282356779733661637539395458142568447",
                                          "0.000000000000000000000000000000000000001e39"};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        assert_agrees(numbers[i]);
    static const char *const others[] = {"", "-", ".", "-.e1", "e1", " 1", "nan", "inf"};
    float value;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_null(pen_parse_float(others[i], others[i] + strlen(others[i]), &value));
    const char *longer = "12e34";
    assert_ptr_equal(pen_parse_float(longer, longer + 3, &value), longer + 2);
}

static void numbers_near_halfway_between_floats(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        float low = (float)exp(random_between(&seed, -30, 30));
        double halfway = ((double)low + nextafterf(low, INFINITY)) / 2;
        char text[1200];
        snprintf(text, sizeof text, "%.*e", i % 24, halfway);
        assert_agrees(text);
        if (i % 100)
            continue;
        snprintf(text, sizeof text, "%.1000f%d", halfway, i / 100 % 2);
        assert_agrees(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spellings_and_extremes),
                                       cmocka_unit_test(numbers_near_halfway_between_floats)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
