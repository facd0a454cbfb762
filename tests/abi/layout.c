/* Compiles only while the headers keep all that recorded.h lists. Additions pass. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded" /* a field appended into padding would go unnoticed */
#include <penumbra.h>
#pragma GCC diagnostic pop

#include <penumbra_webgpu.h>

#define FOR_THIS_TARGET(on_64_bit, on_wasm32) (sizeof(void *) == 8 ? (on_64_bit) : (on_wasm32))
#define SAME_TYPE(a, ...) __builtin_types_compatible_p(__typeof__(a), __VA_ARGS__)

#define FUNCTION(name, ...) _Static_assert(SAME_TYPE(name, __VA_ARGS__), #name " has another type");
#define TYPE FUNCTION
#define CONSTANT(name, value)                                                                      \
    __extension__ _Static_assert((name) == (value), #name " has another value");
#define INITIALIZER(...)
#define FIELD(type, name, on_64_bit, on_wasm32, ...)                                               \
    _Static_assert(offsetof(type, name) == FOR_THIS_TARGET(on_64_bit, on_wasm32),                  \
                   #type "." #name " has moved");                                                  \
    _Static_assert(SAME_TYPE(((type *)0)->name, __VA_ARGS__), #type "." #name " has another "      \
                                                                    "type");
/* Ids are passed by value and cannot grow; all others carry their size. */
#define STRUCT(type, on_64_bit, on_wasm32)                                                         \
    _Static_assert(on_64_bit == 8 ? sizeof(type) == 8                                              \
                                  : sizeof(type) >= FOR_THIS_TARGET(on_64_bit, on_wasm32),         \
                   #type " has a size that breaks old programs");

#include "recorded.h"
