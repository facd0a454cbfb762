/* The part of the recorded interface that a compiler alone cannot check. */
#include "testing.h"

#include <dlfcn.h>

#define TYPE(...)
#define CONSTANT(...)
#define FIELD(...)
#define STRUCT(...)

static void the_shared_library_exports_every_function(void **state) {
    (void)state;
    void *library = dlopen(SHARED_LIBRARY, RTLD_NOW);
    require(library, "%s", dlerror());
#define FUNCTION(name, ...) require(dlsym(library, #name), #name " is no longer exported");
#define INITIALIZER(...)
#include "recorded.h"
#undef FUNCTION
#undef INITIALIZER
    require(!dlsym(library, "pen_set_error"), "the library exports its private functions");
}

static void initializers_keep_their_values(void **state) {
    (void)state;
#define FUNCTION(...)
#define INITIALIZER(name, type, ...)                                                               \
    assert_memory_equal((&(type)name), (&(type)__VA_ARGS__), sizeof(type));
#include "recorded.h"
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shared_library_exports_every_function),
        cmocka_unit_test(initializers_keep_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
