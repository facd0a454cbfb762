#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048 };

static _Thread_local char last_error[MESSAGE_SIZE];

#define TEXT_OF(x) #x
#define NUMBER_TEXT(x) TEXT_OF(x)

const char *pen_version(void) {
    return NUMBER_TEXT(PEN_VERSION_MAJOR) "." NUMBER_TEXT(PEN_VERSION_MINOR) "." NUMBER_TEXT(
        PEN_VERSION_PATCH);
}

const char *pen_result_name(pen_result result) {
#define NAMED(code) [code] = #code
    static const char *const names[] = {
        NAMED(PEN_OK),
        NAMED(PEN_ERROR_INVALID_ARGUMENT),
        NAMED(PEN_ERROR_STALE_ID),
        NAMED(PEN_ERROR_OUT_OF_MEMORY),
        NAMED(PEN_ERROR_IO),
        NAMED(PEN_ERROR_BAD_FILE),
        NAMED(PEN_ERROR_UNSUPPORTED),
        NAMED(PEN_ERROR_LIMIT),
        NAMED(PEN_ERROR_IN_USE),
        NAMED(PEN_ERROR_CANCELLED),
        NAMED(PEN_ERROR_NO_ADAPTER),
        NAMED(PEN_ERROR_DEVICE_LOST),
        NAMED(PEN_ERROR_GPU),
    };
    return result < sizeof names / sizeof *names ? names[result] : "PEN_ERROR_UNKNOWN";
}

const char *pen_last_error(void) {
    return last_error;
}

void pen_set_error(const char *format, ...) {
    char message[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, sizeof message);
}

void pen_log(const pen_logger *logger, uint32_t level, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (logger->log)
        logger->log(logger->user, level, message);
    else if (level == PEN_LOG_WARNING)
        fprintf(stderr, "penumbra: warning: %s\n", message);
}
