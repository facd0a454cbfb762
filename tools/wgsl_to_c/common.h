/* Memory, lists and errors for a program that runs briefly: nothing is freed, and an error ends it.
 */
#ifndef WGSL_COMMON_H
#define WGSL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))
#define PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))

typedef struct Location {
    const char *file;
    uint32_t line;
} Location;

/* Prints "file:line: error: ..." and exits. */
_Noreturn void fail(Location at, const char *format, ...) PRINTF(2);

/* Zeroed. */
void *allocate(size_t bytes);
void *copy_of(const void *data, size_t bytes);
#define NEW(type, ...) ((type *)copy_of(&(type){__VA_ARGS__}, sizeof(type)))
char *text_of(const char *format, ...) PRINTF(1);

static inline bool same(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Empty when zeroed. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
    }

/* The items, with room for one more. */
void *with_room(void *items, uint32_t count, size_t item_size);

#define PUSH(list, ...)                                                                            \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                         \
        (list).items = with_room((list).items, (list).count, sizeof pushed_);                      \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)

#endif
