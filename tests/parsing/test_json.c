#include "testing.h"

#include "json.h"

#include <stdio.h>

static pen_json_document *parse(const char *text) {
    pen_json_error error;
    pen_json_document *document = pen_json_parse(text, strlen(text), &error);
    require(document, "%s: %s", text, error.message);
    return document;
}

static void values_and_their_places(void **state) {
    (void)state;
    pen_json_document *document =
        parse("\xEF\xBB\xBF{\"a\": 1, \"é\": [[], {\"x\": [true, null]},\r\n"
              " -2.5e1], \"\\u0061\": 2, \"\": {}}");
    pen_json root = pen_json_root(document), list = pen_json_get(root, "é");
    assert_int_equal(pen_json_count(root), 4);
    assert_near(pen_json_double(pen_json_get(root, "a")), 2, 0);
    assert_int_equal(pen_json_type_of(pen_json_get(root, "")), PEN_JSON_OBJECT);
    assert_false(pen_json_exists(pen_json_get(pen_json_get(root, "b"), "c")));
    assert_true(pen_json_equals(pen_json_key(list), "é"));
    assert_int_equal(pen_json_position_of(list).column, 15);

    pen_json second = pen_json_next(pen_json_first(list)), last = pen_json_next(second);
    assert_near(pen_json_float(last), -25, 0);
    assert_true(isnan(pen_json_double(second)));
    assert_false(pen_json_exists(pen_json_next(last)));
    assert_int_equal(pen_json_position_of(last).line, 2);
    pen_json truth = pen_json_first(pen_json_get(second, "x"));
    assert_true(pen_json_is_true(truth));
    for (size_t capacity = 1; capacity < 16; capacity++) {
        char path[16], want[16];
        pen_json_path(pen_json_next(truth), path, capacity);
        assert_int_equal(snprintf(want, capacity, "%s", "é[1].x[1]"), 10);
        assert_string_equal(path, want);
    }
    pen_json_free(document);
}

static void strings_are_unescaped(void **state) {
    (void)state;
    pen_json_document *document =
        parse("\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\u2764\\uD83D\\uDE00\\ud83d.\\u0000\"");
    const char *want = "\"\\/\b\f\n\r\té❤😀\uFFFD.\uFFFD";
    char *text = pen_json_string(pen_json_root(document)), cut[3];
    assert_string_equal(text, want);
    assert_int_equal(pen_json_copy_string(pen_json_root(document), cut, sizeof cut), strlen(want));
    assert_string_equal(cut, "\"\\");
    assert_false(pen_json_equals(pen_json_root(document), cut));
    free(text);
    pen_json_free(document);
}

static void faults_have_a_line_a_column_and_a_cause(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", "1:1 the text ends too soon"},
        {"[1,\n 2", "2:3 the text ends too soon"},
        {"[1 2]", "1:4 expected ',' or ']'"},
        {"[1}", "1:3 expected ',' or ']'"},
        {"[1,]", "1:4 JSON allows no comma"},
        {"[,1]", "1:2 expected a value"},
        {"{\"a\" 1}", "1:6 expected ':'"},
        {"{\"a\":1\n\"b\":2}", "2:1 expected ',' or '}'"},
        {"{\"a\":\"b\":1}", "1:9 expected ',' or '}'"},
        {"{a:1}", "1:2 expected a key"},
        {"{'a':1}", "1:2 strings need double quotes"},
        {"{} // note", "1:4 JSON has no comments"},
        {"{}{}", "1:3 text follows"},
        {"[\"C:\\models\"]", "1:2 this string has no end, or a backslash"},
        {"[\"\\u12\"]", "1:2 this string"},
        {"[\"a\nb\"]", "1:4 a string holds a line break"},
        {"[01]", "1:2 expected a value"},
        {"[1.]", "1:2 expected a value"},
        {"[True]", "1:2 expected a value"},
        {"[-Infinity]", "1:2 JSON has no NaN"},
        {"\xFF\xFE{", "1:1 the text is UTF-16"}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        pen_json_error error;
        require(!pen_json_parse(rows[i][0], strlen(rows[i][0]), &error), "%s passes", rows[i][0]);
        char got[200];
        snprintf(got, sizeof got, "%zu:%zu %s", error.position.line, error.position.column,
                 error.message);
        require(strstr(got, rows[i][1]) == got, "%s gives %s", rows[i][0], got);
    }
}

static void nesting_is_limited(void **state) {
    (void)state;
    char text[2 * (PEN_JSON_MAX_DEPTH + 1)];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    pen_json_error error;
    assert_null(pen_json_parse(text, sizeof text, &error));
    assert_int_equal(error.fault, PEN_JSON_LIMIT);
    pen_json_document *document = pen_json_parse(text + 1, sizeof text - 2, &error);
    assert_non_null(document);
    pen_json_free(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_and_their_places),
                                       cmocka_unit_test(strings_are_unescaped),
                                       cmocka_unit_test(faults_have_a_line_a_column_and_a_cause),
                                       cmocka_unit_test(nesting_is_limited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
