/* What every test program needs. */
#ifndef TESTING_H
#define TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <penumbra.h>
#include <stdlib.h>
#include <string.h>

/* abort() is never reached: it tells analysers that cmocka's fail_msg does not return. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(call) require((call) == PEN_OK, "%s: %s", #call, pen_last_error())

/* The call must give this result, with `text` in its message. */
#define assert_fails(call, result, text)                                                           \
    do {                                                                                           \
        pen_result got_ = (call);                                                                  \
        require(got_ == (result), "%s, not %s: %s", pen_result_name(got_),                         \
                pen_result_name(result), pen_last_error());                                        \
        require(strstr(pen_last_error(), text), "\"%s\" lacks \"%s\"", pen_last_error(), text);    \
    } while (0)

#define assert_near(got, want, tolerance)                                                          \
    require(fabs((double)(got) - (double)(want)) <= (tolerance), "%s is %.9g, not %.9g", #got,     \
            (double)(got), (double)(want))

/* Uniform in [low, high), from a seed that the call advances. */
double random_between(uint64_t *seed, double low, double high);

/* The path of a file among the outside test data, such as "corpus/gltf/Box/Box.glb", valid until
 * the next call. Skips the running test if the data is not there. */
const char *outside_file(const char *relative);

/* A path in a folder that is made for this program and removed when it exits. */
const char *scratch_file(const char *name);

#endif
