/* What Emscripten's libc declares but does not have. */
#include <errno.h>
#include <stdlib.h>

void *reallocarray(void *items, size_t count, size_t item_size) {
    size_t size;
    if (!__builtin_mul_overflow(count, item_size, &size))
        return realloc(items, size);
    errno = ENOMEM;
    return NULL;
}
