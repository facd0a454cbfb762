/* Failing with a message, and warnings. */
#ifndef PEN_BASE_ERROR_H
#define PEN_BASE_ERROR_H

#include <penumbra.h>

#define PEN_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))

/* Returns from the calling function if `call` fails. */
#define PEN_TRY(call)                                                                              \
    do {                                                                                           \
        pen_result tried_ = (call);                                                                \
        if (tried_)                                                                                \
            return tried_;                                                                         \
    } while (0)

/* Both set this thread's message; the arguments may include pen_last_error(). */
void pen_set_error(const char *format, ...) PEN_PRINTF(1);
#define pen_fail(code, ...) (pen_set_error(__VA_ARGS__), (pen_result)(code))

#define pen_invalid(...) pen_fail(PEN_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define pen_out_of_memory() pen_fail(PEN_ERROR_OUT_OF_MEMORY, "out of memory")

typedef struct pen_logger {
    pen_log_fn log; /* NULL prints warnings on standard error */
    void *user;
} pen_logger;

void pen_log(const pen_logger *logger, uint32_t level, const char *format, ...) PEN_PRINTF(3);

#endif
