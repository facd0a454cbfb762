/* The shader joiner, and the rules that our shaders keep. */
#include "testing.h"

#include "device/shader_join.h"
#include "render/layout/features.h"

#include <stdio.h>
#include <string.h>

#define ENTRY "@compute @workgroup_size(1)\nfn main() {\n"

static pen_joined_shader joined;

static pen_result join(const char *file, pen_features features) {
    pen_joined_shader_release(&joined);
    return pen_shader_join(&(pen_shader_request){.file = file, .features = features}, &joined);
}

static void only_what_an_entry_point_reaches_is_bound(void **state) {
    (void)state;
    const char *text =
        "@bind var<storage, read_write> one: array<u32>;\n"
        "@bind var<storage, read_write> two: array<u32>;\n"
        "fn unused() {\n#if SHEEN\n#endif\n}\n" ENTRY
        "#if GGX && !GROUND || LOOP_GUARD\none[0] = 1u;\n#else\ntwo[0] = 1u;\n#endif\n}\n";
    assert_ok(join(text, FEATURE_GGX));
    assert_int_equal(joined.binding_count, 1);
    assert_string_equal(joined.bindings[0].resource, "one");
    assert_true(joined.tested_features == (FEATURE_GGX | FEATURE_GROUND | FEATURE_LOOP_GUARD));
    assert_ok(join(text, FEATURE_GGX | FEATURE_GROUND));
    assert_string_equal(joined.bindings[0].resource, "two");
    assert_int_equal(joined.places.items[3].line, 12);
    assert_non_null(strstr(joined.text.items, "two[0] = 1u; // kernel:12\n"));
}

static void errors_name_the_line(void **state) {
    (void)state;
    assert_fails(join("\n#if GGX\nconst A = 1;\n#endif\n", 0), PEN_ERROR_GPU,
                 "kernel:2: #if may stand only inside a function");
    assert_fails(join(ENTRY "#if NONSENSE\n#endif\n}\n", 0), PEN_ERROR_GPU, "kernel:3");
}

static void features_have_bits_of_their_own(void **state) {
    (void)state;
    const pen_shader_file *file = pen_shader_files;
    while (strcmp(file->name, "render/layout/features.h") != 0)
        file++;
    for (const char *at = file->text; (at = strstr(at, "_FEATURE(")); at++) {
        char definition[32];
        snprintf(definition, sizeof definition, "%.*s", (int)strcspn(at, ")") + 4, at - 3);
        require(!strstr(at, definition), "two features are %s", definition);
    }
}

/* A library includes only those of its own folder and of the folders before it here. */
static int rank_of(const char *name) {
    static const char *const order[] = {"render/layout/", "lib/maths/",    "lib/frame/",
                                        "lib/geometry/",  "lib/material/", "lib/trace/",
                                        "lib/light/",     "lib/film/",     "passes/"};
    for (size_t i = 0; i < PEN_COUNT_OF(order); i++)
        if (!strncmp(name, order[i], strlen(order[i])))
            return (int)i;
    return -1;
}

static void includes_point_one_way(void **state) {
    (void)state;
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        for (const char *at = file->text; (at = strstr(at, "#include \""));) {
            at += strlen("#include \"");
            require(rank_of(at) <= rank_of(file->name) && rank_of(at) != rank_of("passes/"),
                    "%s includes %.*s", file->name, (int)strcspn(at, "\""), at);
        }
        require(strncmp(file->name, "lib/", 4) != 0 || !strstr(file->text, "current.args"),
                "%s reads a kernel's arguments", file->name);
    }
}

static void every_kernel_joins_with_all_of_its_branches(void **state) {
    (void)state;
    for (const pen_shader_file *file = pen_shader_files; file->name; file++) {
        if (!strstr(file->text, "@compute"))
            continue;
        pen_joined_shader_release(&joined);
        assert_ok(pen_shader_join(
            &(pen_shader_request){.file = file->name, .features_as_overrides = true}, &joined));
    }
    pen_joined_shader_release(&joined);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_an_entry_point_reaches_is_bound),
        cmocka_unit_test(errors_name_the_line),
        cmocka_unit_test(features_have_bits_of_their_own),
        cmocka_unit_test(includes_point_one_way),
        cmocka_unit_test(every_kernel_joins_with_all_of_its_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
