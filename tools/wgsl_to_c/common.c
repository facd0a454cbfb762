#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = 16, FIRST_CAPACITY = 4 };

void fail(Location at, const char *format, ...) {
    fprintf(stderr, "%s:%u: error: ", at.file, at.line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t bytes) {
    static char *chunk; /* each starts with a pointer to the one before, for leak checkers */
    static size_t used, size;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!chunk || used + bytes > size) {
        size = CHUNK_BYTES + bytes;
        char *fresh = calloc(1, size);
        if (!fresh)
            fail((Location){"wgsl_to_c", 0}, "out of memory");
        memcpy(fresh, &chunk, sizeof chunk);
        chunk = fresh;
        used = ALIGNMENT;
    }
    used += bytes;
    return chunk + used - bytes;
}

void *copy_of(const void *data, size_t bytes) {
    return memcpy(allocate(bytes), data, bytes);
}

char *text_of(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = allocate(size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

void *with_room(void *items, uint32_t count, size_t item_size) {
    if (!items)
        return allocate(FIRST_CAPACITY * item_size);
    const bool may_be_full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return may_be_full ? memcpy(allocate(2 * item_size * count), items, item_size * count) : items;
}
