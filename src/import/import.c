#include "import/import.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 100 };

pen_result pen_import_warn(pen_import *import, pen_result strict_code, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    PEN_TRY(pen_import_poll(import)); /* what was cut short looks like a flaw */
    if (import->desc.flags & PEN_LOAD_STRICT)
        return pen_import_fail(import, strict_code, "%s", message);
    if (import->warning_count > MOST_WARNINGS)
        return PEN_OK;
    pen_logger logger = {import->desc.log, import->desc.user};
    pen_log(&logger, PEN_LOG_WARNING, "%s: %s", import->name,
            import->warning_count++ < MOST_WARNINGS ? message : "further warnings are not shown");
    return PEN_OK;
}

pen_result pen_import_progress(pen_import *import, float fraction) {
    bool at_an_end = fraction == 0 || (fraction >= 1 && import->progress < 1);
    if (import->desc.progress && fraction >= import->progress + (at_an_end ? 0 : 0.005f)) {
        import->progress = PEN_MIN(fraction, 1);
        import->cancel.interrupted = pen_cancel_report(&import->cancel, import->progress);
    }
    return pen_import_poll(import);
}

pen_result pen_import_poll(pen_import *import) {
    return pen_is_cancelled()
               ? pen_import_fail(import, PEN_ERROR_CANCELLED, "loading was cancelled")
               : PEN_OK;
}

void pen_import_drop_file(pen_import *import) {
    free(import->file.data);
    import->file = (pen_bytes){0};
}
