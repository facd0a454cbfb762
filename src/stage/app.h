/* Errors and memory, for the stage and for the programs that are built on it. */
#ifndef APP_H
#define APP_H

#include <penumbra.h>
#include <stdbool.h>
#include <stddef.h>

#define APP_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define APP_COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

/* A function that returns false has left a message in its app_error. */
typedef struct app_error {
    char text[2048];
    unsigned result; /* a pen_result; only set where the cause is known, so preset it to read it */
} app_error;

/* Sets the message; the arguments may include error->text. app_fail() also gives false. */
void app_set_error(app_error *error, const char *format, ...) APP_PRINTF(2);
#define app_fail(error, ...) (app_set_error(error, __VA_ARGS__), false)

#define app_fail_with(error, code, ...) ((error)->result = (code), app_fail(error, __VA_ARGS__))
#define app_out_of_memory(error) app_fail_with(error, PEN_ERROR_OUT_OF_MEMORY, "out of memory")

/* True for PEN_OK; for any other result, the message becomes pen_last_error(). */
bool app_check(unsigned result, app_error *error);

/* Empty when zeroed; release with free(list.items). */
#define APP_LIST(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the pointer. */
bool app_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size, app_error *error);

#define APP_PUSH(list, error, ...)                                                                 \
    (app_reserve(&(list).items, &(list).capacity, (list).count + 1, sizeof *(list).items,          \
                 error) &&                                                                         \
     ((list).items[(list).count++] = (__VA_ARGS__), true))

/* The bytes of the UTF-8 character that starts here, or 0 if they are not one. */
size_t app_utf8_length(const char *text);

bool app_is_utf8(const char *text);

/* Whether the path ends with this extension, such as ".png", in any letter case. */
bool app_has_extension(const char *path, const char *extension);

#endif
