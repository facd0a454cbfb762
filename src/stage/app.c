#include "app.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void app_set_error(app_error *error, const char *format, ...) {
    app_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.text, sizeof formatted.text, format, arguments);
    va_end(arguments);
    memcpy(error->text, formatted.text, sizeof error->text);
}

bool app_check(unsigned result, app_error *error) {
    return result == PEN_OK || app_fail_with(error, result, "%s", pen_last_error());
}

bool app_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size, app_error *error) {
    if (wanted <= *capacity)
        return true;
    size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = grown <= SIZE_MAX / item_size ? realloc(memory, grown * item_size) : NULL;
    if (!memory)
        return app_out_of_memory(error);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

bool app_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

size_t app_utf8_length(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < least[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

bool app_is_utf8(const char *text) {
    for (size_t length; *text; text += length)
        if (!(length = app_utf8_length(text)))
            return false;
    return true;
}
