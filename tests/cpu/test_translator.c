/* wgsl_to_c and the runtime under its C, at each width that this machine has. Functions are held
 * against the C library, and control flow against a WebGPU driver. */
#include "back_ends.h"
#include "testing.h"

#include "device/cpu/backend.h"

#include <float.h>
#include <stdio.h>

enum { COUNT = 1024, GROUP = 64, MOST_RESULTS = 32 };

typedef union word {
    float number;
    uint32_t bits;
} word;

static const char *const WIDTHS[] = {"cpu:avx512", "cpu:avx2", "cpu:portable"};
#define FOR_EACH_WIDTH(adapter)                                                                    \
    for (const char *const *adapter = WIDTHS; adapter < WIDTHS + PEN_COUNT_OF(WIDTHS); adapter++)  \
        if (pen_cpu_find_width(strchr(*adapter, ':') + 1))

#define BUFFERS                                                                                    \
    "@bind var<storage, read> given: array<vec2u>;\n"                                              \
    "@bind var<storage, read_write> results: array<u32>;\n"
#define MAIN                                                                                       \
    "@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u,\n"             \
    "                                     @builtin(local_invocation_index) local: u32) {\n"

static word given[COUNT][2], results[COUNT][MOST_RESULTS];
static uint64_t seed = 1;

static void run(const char *adapter, const char *kernel) {
    pen_device device = {0};
    assert_ok(pen_device_open_begin(&device, adapter, false));
    assert_ok(pen_device_open_poll(&device));
    pen_device_buffer(&device, "given", sizeof given);
    pen_device_buffer(&device, "results", sizeof results);
    pen_device_write(&device, "given", 0, given, sizeof given);
    pen_device_dispatch(&device, kernel, 0, NULL, COUNT / GROUP, 1);
    assert_ok(pen_device_read(&device, "results", results, sizeof results));
    pen_device_close(&device);
}

static uint32_t below(uint32_t end) {
    return (uint32_t)random_between(&seed, 0, end);
}

static char text[1 << 16];

#define ADD(...) snprintf(strchr(text, 0), sizeof text - strlen(text), __VA_ARGS__)

/* ---- Functions ---- */

static double half_rounded(double x) {
    const double step = fmax(exp2(floor(log2(fabs(x))) - 10), 0x1p-24);
    return rint(x / step) * step;
}

/* x lies within 6 of 0, and y between 1e-4 and 1e4. */
#define FUNCTIONS(X)                                                                               \
    X("sin(x)", sin(x), 1)                                                                         \
    X("cos(x)", cos(x), 1)                                                                         \
    X("tan(x / 4.0)", tan(x / 4), 0)                                                               \
    X("asin(x / 8.0)", asin(x / 8), 1)                                                             \
    X("acos(x / 8.0)", acos(x / 8), 1)                                                             \
    X("atan2(x, y - 1.0)", atan2(x, (float)(y - 1)), 1)                                            \
    X("exp(x)", exp(x), 0)                                                                         \
    X("exp2(x * 16.0)", exp2(x * 16), 0)                                                           \
    X("log(y)", log(y), 1)                                                                         \
    X("pow(y, 0.25)", pow(y, 0.25), 0)                                                             \
    X("tanh(x)", tanh(x), 1)                                                                       \
    X("inverseSqrt(y)", 1 / sqrt(y), 0)                                                            \
    X("floor(x) + 16.0 * ceil(x)", floor(x) + 16 * ceil(x), 0)                                     \
    X("round(x) + 16.0 * trunc(x)", rint(x) + 16 * trunc(x), 0)                                    \
    X("x % 1.0", fmod(x, 1), 1)                                                                    \
    X("f32(i32(x * 1e9))", fmin(fmax(truncf((float)x * 1e9f), -0x1p31), 0x1p31), 0)                \
    X("f32(u32(x * 1e9))", fmin(fmax(truncf((float)x * 1e9f), 0), 0x1p32), 0)                      \
    X("length(cross(vec3f(x, y, 0.0), vec3f(0.0, 0.0, 2.0)))", 2 * hypot(x, y), 0)                 \
    X("(mat2x2f(x, 1.0, y, 0.0) * vec2f(0.0, 2.0)).x", 2 * y, 0)                                   \
    X("unpack2x16float(pack2x16float(vec2f(x, y))).y", half_rounded(y), 0)                         \
    X("unpack4x8unorm(pack4x8unorm(vec4f(x))).z", rint(255 * fmin(fmax(x, 0), 1)) / 255, 0)

static void functions_are_within_a_few_units_of_the_last_place(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        given[i][0].number = i < 20 ? (float)i / 2 - 5 : (float)random_between(&seed, -6, 6);
        given[i][1].number = (float)pow(10, random_between(&seed, -4, 4));
    }
    *text = 0;
    ADD(BUFFERS MAIN "let x = bitcast<f32>(given[id.x].x); let y = bitcast<f32>(given[id.x].y);\n"
                     "var at = id.x * 32u;\n");
#define COMPUTE(wgsl, c, least) ADD("results[at] = bitcast<u32>(%s); at++;\n", wgsl);
    FUNCTIONS(COMPUTE)
    ADD("}\n");
    FOR_EACH_WIDTH (adapter) {
        run(*adapter, text);
        for (size_t i = 0; i < COUNT; i++) {
            const double x = given[i][0].number, y = given[i][1].number;
#define DESCRIBE(wgsl, c, least) {wgsl, c, least},
            const struct {
                const char *name;
                double wanted, least_size;
            } cases[] = {FUNCTIONS(DESCRIBE)};
            for (size_t k = 0; k < PEN_COUNT_OF(cases); k++)
                require(fabs(results[i][k].number - cases[k].wanted) <=
                            6 * FLT_EPSILON * fmax(fabs(cases[k].wanted), cases[k].least_size),
                        "%s: %s of %g, %g is %.9g, not %.9g", *adapter, cases[k].name, x, y,
                        results[i][k].number, cases[k].wanted);
        }
    }
}

/* ---- Random programs ---- */

/* `u` starts the same in all lanes, so that what is uniform and what is not get mixed. */
static const char *variable(void) {
    static const char *const names[] = {"a", "b", "u", "v.x", "v[b % 3u]", "list[a % 6u]"};
    return names[below(PEN_COUNT_OF(names))];
}

static void add_value(void) {
    static const char *const forms[][3] = {{"(", " + ", ")"},
                                           {"(", " * 77u ^ ", ")"},
                                           {"(", " / (", " % 9u + 1u))"},
                                           {"(", " >> (", " % 7u))"},
                                           {"min(", ", ", ")"},
                                           {"(countOneBits(", ") + firstLeadingBit(", "))"},
                                           {"(reverseBits(", ") - firstTrailingBit(", "))"},
                                           {"u32(i32(", ") / -3 + abs(i32(", " >> 1u)))"},
                                           {"(given[", " % 1024u].y + ", ")"},
                                           {"called(", ", ", ")"}};
    const char *const *form = forms[below(PEN_COUNT_OF(forms))];
    ADD("%s%s%s", form[0], variable(), form[1]);
    ADD("%s%s", variable(), form[2]);
}

static void add_condition(void) {
    ADD("(%s %% 5u < %uu", variable(), 1 + below(3));
    if (!below(3))
        ADD(" %s given[%s %% 64u].x %% 2u == 0u", below(2) ? "&&" : "||", variable());
    ADD(")");
}

static void add_block(uint32_t depth, bool in_loop);

static void add_statement(uint32_t depth, bool in_loop) {
    switch (below(depth < 3 ? 9 : 4)) {
    case 0: {
        static const char *const exits[] = {"return a + b;", "break;", "continue;"};
        ADD("if ");
        add_condition();
        ADD(" { %s += 3u; %s }\n", variable(), exits[below(in_loop ? 3 : 1)]);
        break;
    }
    case 4:
    case 5:
        ADD("if ");
        add_condition();
        add_block(depth + 1, in_loop);
        ADD("else");
        add_block(depth + 1, in_loop);
        break;
    case 6:
    case 7:
        ADD("for (var i = %s %% 5u; i > 0u; i--)", variable());
        add_block(depth + 1, true);
        break;
    case 8:
        ADD("switch %s %% 4u { case 0u, 2u:", variable());
        add_block(depth + 1, in_loop);
        ADD("default:");
        add_block(depth + 1, in_loop);
        ADD("}\n");
        break;
    default:
        ADD("%s %s ", variable(), below(2) ? "=" : "+=");
        add_value();
        ADD(";\n");
    }
}

static void add_block(uint32_t depth, bool in_loop) {
    ADD(" {\n");
    for (uint32_t count = depth ? 1 + below(3) : 4; count > 0; count--)
        add_statement(depth, in_loop);
    ADD("}\n");
}

static void assert_matches_webgpu(const char *kernel) {
    for (size_t i = 0; i < COUNT; i++)
        for (size_t k = 0; k < 2; k++)
            given[i][k].bits = i / GROUP % 4 == 1 ? given[i - 1][k].bits : below(UINT32_MAX);
    static word wanted[COUNT][MOST_RESULTS];
    run("llvmpipe", kernel);
    memcpy(wanted, results, sizeof wanted);
    assert_int_not_equal(wanted[0][0].bits, wanted[COUNT - 1][0].bits);
    FOR_EACH_WIDTH (adapter) {
        run(*adapter, kernel);
        for (size_t i = 0; i < COUNT; i++)
            for (size_t k = 0; k < MOST_RESULTS; k++)
                require(results[i][k].bits == wanted[i][k].bits,
                        "%s: result %zu of %zu is %u, not %u", *adapter, k, i, results[i][k].bits,
                        wanted[i][k].bits);
    }
}

static void lanes_that_part_in_branches_and_loops_meet_again(void **state) {
    (void)state;
    enum { PROGRAMS = 8 };
    *text = 0;
    ADD(BUFFERS "#noinline\nfn called(a: u32, b: u32) -> u32 {\n"
                "if a < b { return b - a; }\nreturn a * 5u + 1u;\n}\n");
    for (int i = 0; i < PROGRAMS; i++) {
        ADD("fn program%d(pair: vec2u, same: u32) -> u32 {\nvar a = pair.x; var b = pair.y;\n"
            "var u = same; var v = vec3u(1u, u, 3u); var list = array<u32, 6>();\n",
            i);
        add_block(0, false);
        ADD("return a ^ (b * 3u) ^ (u * 5u) ^ dot(v, v) ^ list[1] ^ list[b %% 6u];\n}\n");
    }
    ADD(MAIN);
    for (int i = 0; i < PROGRAMS; i++)
        ADD("results[id.x * 32u + %du] = program%d(given[id.x], given[%d].x);\n", i, i, i);
    ADD("}\n");
    assert_matches_webgpu(text);
}

static void a_workgroup_shares_memory_across_barriers(void **state) {
    (void)state;
    assert_matches_webgpu(BUFFERS "var<workgroup> sums: array<u32, 64>;\n"
                                  "var<workgroup> most: atomic<u32>;\n" MAIN
                                  "var sum = given[id.x].x;\n"
                                  "atomicStore(&most, 0u);\n"
                                  "workgroupBarrier();\n"
                                  "atomicMax(&most, sum);\n"
                                  "for (var step = 1u; step < 64u; step *= 2u) {\n"
                                  "    sums[local] = sum;\n"
                                  "    workgroupBarrier();\n"
                                  "    if local >= step { sum += sums[local - step]; }\n"
                                  "    workgroupBarrier();\n"
                                  "}\n"
                                  "results[id.x * 32u] = sum;\n"
                                  "results[id.x * 32u + 1u] = atomicLoad(&most);\n}\n");
}

/* ---- What goes wrong ---- */

/* Unclamped, these indices would reach 16 GB away, and the division would trap. */
static void wild_indices_and_divisors_do_no_harm(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT; i++) {
        given[i][0].bits = (1u << 20) + below(1u << 29);
        given[i][1].bits = 0;
    }
    FOR_EACH_WIDTH (adapter) {
        run(*adapter, BUFFERS MAIN "let far = given[id.x].x;\n"
                                   "var list = array<u32, 8>();\n"
                                   "list[far] = 0u;\n"
                                   "results[far] = 1u;\n"
                                   "let zero = given[far].y + list[far] + given[id.x].y;\n"
                                   "results[id.x * 32u] = far / zero + far % zero;\n}\n");
        for (size_t i = 0; i < COUNT; i++)
            assert_int_equal(results[i][0].bits, given[i][0].bits);
    }
}

static void what_it_cannot_take_is_named_with_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {{"let a = dpdx(1.0);", "dpdx"},
                                    {"let a = missing;", "missing is not declared"},
                                    {"var a: f16;", "f16"},
                                    {"let a = 1.0h;", "1.0h"},
                                    {"given[0].x = 1u;", "cannot be assigned"},
                                    {"let a = vec3f(1.0, 2.0);", "takes 3 scalars"},
                                    {"if 1u { }", "must be a bool"},
                                    {"let a = id.w;", "no member w"},
                                    {"break;", "nothing here"},
                                    {"let a = (1 + ;", "error"}};
    for (size_t i = 0; i < PEN_COUNT_OF(cases); i++) {
        *text = 0;
        ADD(BUFFERS MAIN "%s\n}\n", cases[i][0]);
        const char *complaint = translate_kernel(text);
        require(complaint && strstr(complaint, cases[i][1]) && strstr(complaint, ":5: error"),
                "%s gives: %s", cases[i][0], complaint ? complaint : "no complaint");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_within_a_few_units_of_the_last_place),
        cmocka_unit_test(lanes_that_part_in_branches_and_loops_meet_again),
        cmocka_unit_test(a_workgroup_shares_memory_across_barriers),
        cmocka_unit_test(wild_indices_and_divisors_do_no_harm),
        cmocka_unit_test(what_it_cannot_take_is_named_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
