#include "import/import.h"

#include "base/parallel.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 100, POLL_MS = 100 };

pen_result pen_import_warn(pen_import *import, pen_result strict_code, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (import->desc.flags & PEN_LOAD_STRICT)
        return pen_import_fail(import, strict_code, "%s", message);
    if (import->warning_count > MOST_WARNINGS)
        return PEN_OK;
    pen_logger logger = {import->desc.log, import->desc.user};
    pen_log(&logger, PEN_LOG_WARNING, "%s: %s", import->name,
            import->warning_count++ < MOST_WARNINGS ? message : "further warnings are not shown");
    return PEN_OK;
}

static pen_result report_progress(pen_import *import) {
    import->next_poll_ms = pen_now_ms() + POLL_MS;
    if (import->desc.progress(import->desc.user, import->progress))
        return pen_import_fail(import, PEN_ERROR_CANCELLED, "loading was cancelled");
    return PEN_OK;
}

pen_result pen_import_progress(pen_import *import, float fraction) {
    bool at_an_end = fraction == 0 || (fraction >= 1 && import->progress < 1);
    if (!import->desc.progress || fraction < import->progress + (at_an_end ? 0 : 0.005f))
        return PEN_OK;
    import->progress = PEN_MIN(fraction, 1);
    return report_progress(import);
}

pen_result pen_import_poll(pen_import *import) {
    bool due = import->desc.progress && pen_now_ms() >= import->next_poll_ms;
    return due ? report_progress(import) : PEN_OK;
}

void pen_import_drop_file(pen_import *import) {
    free(import->file.data);
    import->file = (pen_bytes){0};
}
