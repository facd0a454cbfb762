#include "params_json.h"

#include "text_file.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* ---- Writing ---- */

void json_write_string(const char *text, FILE *out) {
    fputc('"', out);
    while (*text) {
        const unsigned char *bytes = (const unsigned char *)text;
        size_t length = app_utf8_length(text);
        if (!length)
            fputs("\\ufffd", out);
        else if (*text == '"' || *text == '\\')
            fprintf(out, "\\%c", *text);
        else if (bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0))
            fprintf(out, "\\u%04x", bytes[length - 1]);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
    fputc('"', out);
}

void json_write_float(float value, FILE *out) {
    static const param number = {"", PARAM_FLOAT, .size = sizeof(float)};
    char text[PARAM_TEXT_MAX];
    fputs(isfinite(value) ? param_format(&number, &value, text) : "null", out);
}

void json_write_floats(const float *values, size_t count, FILE *out) {
    fputc('[', out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        json_write_float(values[i], out);
    }
    fputc(']', out);
}

static bool is_numeric(const param *row) {
    return row->type == PARAM_INTEGER || row->type == PARAM_FLOAT || row->type == PARAM_COLOR;
}

void param_write_json(const param *row, const void *values, FILE *out) {
    char text[PARAM_TEXT_MAX];
    param_format(row, values, text);
    if (row->type == PARAM_SWITCH) {
        fputs(param_switch_value(text) ? "true" : "false", out);
    } else if (row->flags & PARAM_LIST) {
        fputc('[', out);
        for (char *rest, *line = strtok_r(text, "\n", &rest), *first = line; line;
             line = strtok_r(NULL, "\n", &rest)) {
            fputs(line == first ? "" : ", ", out);
            json_write_string(line, out);
        }
        fputc(']', out);
    } else if (!is_numeric(row) || param_word(row, values) || param_path(row, values)) {
        json_write_string(text, out);
    } else if (!strchr(text, ',')) {
        fputs(text, out);
    } else {
        fputc('[', out);
        for (const char *c = text; *c; c++)
            *c == ',' ? fputs(", ", out) : fputc(*c, out);
        fputc(']', out);
    }
}

void params_write_json(const param_table *table, const void *values, param_set which,
                       const char *separator, FILE *out) {
    const char *before = "";
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        if (row->type == PARAM_REPEATED || !(which & param_bit(table, row)))
            continue;
        fprintf(out, "%s\"%s\": ", before, row->name);
        param_write_json(row, values, out);
        before = separator;
    }
}

static void write_text_member(const char *key, const char *text, FILE *out) {
    fprintf(out, ", \"%s\": ", key);
    json_write_string(text ? text : "", out);
}

void params_write_schema(const param_table *table, FILE *out) {
    static const char *const types[] = {"switch", "choice", "integer", "float",   "color",
                                        "size",   "text",   "path",    "repeated"};
    const char *group = NULL;
    fputc('[', out);
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        group = row->group ? row->group : group;
        fprintf(out, "%s{\"name\": \"%s\"", row > table->rows ? ",\n" : "", row->name);
        write_text_member("type", types[row->type], out);
        write_text_member("group", group, out);
        write_text_member("help", row->help, out);
        write_text_member("initial", row->initial, out);
        if (is_numeric(row))
            fprintf(out, ", \"count\": %zu", row->size / sizeof(float));
        if (row->min != 0 || row->max != 0)
            fprintf(out, ", \"min\": %.9g, \"max\": %.9g", row->min, row->max);
        if (row->step != 0)
            fprintf(out, ", \"step\": %.9g", row->step);
        for (size_t i = 0; row->choices && row->choices[i]; i++) {
            fputs(i ? ", " : ", \"choices\": [", out);
            json_write_string(row->choices[i], out);
        }
        fputs(row->choices ? "]}" : "}", out);
    }
    fputc(']', out);
}

/* ---- Reading ---- */

static void add_place(json_source source, pen_json_position place, app_error *error) {
    app_set_error(error, "%s%s%zu:%zu: %s", source.path ? source.path : "", source.path ? ":" : "",
                  place.line + source.first_line - 1, place.column, error->text);
}

pen_json_document *json_parse(json_source source, const char *text, size_t size, app_error *error) {
    pen_json_error fault;
    pen_json_document *document = pen_json_parse(text, size, &fault);
    if (!document) {
        app_set_error(error, "not valid JSON: %s", fault.message);
        add_place(source, fault.position, error);
    }
    return document;
}

void json_set_error(json_source source, pen_json value, app_error *error, const char *format, ...) {
    app_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.text, sizeof formatted.text, format, arguments);
    va_end(arguments);
    memcpy(error->text, formatted.text, sizeof error->text);
    add_place(source, pen_json_position_of(value), error);
}

const char *json_key_text(pen_json member, char key[JSON_KEY_MAX]) {
    pen_json_copy_string(pen_json_key(member), key, JSON_KEY_MAX);
    return key;
}

bool json_refuse_key(json_source source, pen_json member, const param_table *const *tables,
                     const char *const *other_keys, app_error *error) {
    char key[JSON_KEY_MAX];
    nearest_name nearest = {.typed = json_key_text(member, key)};
    for (; other_keys && *other_keys; other_keys++)
        nearest_offer(&nearest, *other_keys);
    for (; *tables; tables++)
        nearest_offer_table(&nearest, *tables);
    if (!nearest.best)
        return json_fail(source, pen_json_key(member), error, "unknown key \"%s\"", key);
    return json_fail(source, pen_json_key(member), error,
                     "unknown key \"%s\" (did you mean \"%s\"?)", key, nearest.best);
}

static bool append_source(pen_json value, char text[PARAM_TEXT_MAX]) {
    size_t length, used = strlen(text);
    const char *spelled = pen_json_source(value, &length);
    return length < PARAM_TEXT_MAX &&
           snprintf(text + used, PARAM_TEXT_MAX - used, "%s%.*s", used ? "," : "", (int)length,
                    spelled) < (int)(PARAM_TEXT_MAX - used);
}

static bool spell_value(const param *row, pen_json value, char text[PARAM_TEXT_MAX],
                        app_error *error) {
    pen_json_type type = pen_json_type_of(value);
    bool fits = true, usable = true;
    text[0] = 0;
    if (type == PEN_JSON_STRING) {
        fits = pen_json_copy_string(value, text, PARAM_TEXT_MAX) < PARAM_TEXT_MAX;
    } else if (type == PEN_JSON_ARRAY && (is_numeric(row) || row->type == PARAM_SIZE)) {
        PEN_JSON_EACH (item, value) {
            if (row->flags & PARAM_ROWS && pen_json_type_of(item) == PEN_JSON_ARRAY) {
                PEN_JSON_EACH (number, item)
                    fits = fits && append_source(number, text);
                continue;
            }
            if (pen_json_type_of(item) != PEN_JSON_NUMBER)
                return app_fail(error, "its items must be numbers, not %s",
                                pen_json_type_name(pen_json_type_of(item)));
            fits = fits && append_source(item, text);
        }
    } else if (type == PEN_JSON_BOOLEAN) {
        /* So that "shadows": false is "off". */
        snprintf(text, PARAM_TEXT_MAX, "%s", pen_json_is_true(value) ? "on" : "off");
        usable = row->type == PARAM_SWITCH || row->type == PARAM_CHOICE;
    } else {
        usable = type == PEN_JSON_NUMBER && row->type != PARAM_PATH;
        fits = !usable || append_source(value, text);
    }
    if (!usable)
        return app_fail(error, "expected %s, not %s", param_describe_value(row, text),
                        pen_json_type_name(type));
    return fits || app_fail(error, "longer than the limit of %d bytes", PARAM_TEXT_MAX - 1);
}

bool param_read_json(json_source source, const param *row, void *values, pen_json value,
                     app_error *error) {
    if (row->flags & PARAM_LIST && pen_json_type_of(value) == PEN_JSON_ARRAY &&
        pen_json_exists(pen_json_key(value))) {
        param_parse(row, values, "", error);
        PEN_JSON_EACH (item, value) {
            if (!param_read_json(source, row, values, item, error))
                return false;
        }
        return true;
    }
    char text[PARAM_TEXT_MAX];
    bool ok = spell_value(row, value, text, error) && param_parse(row, values, text, error);
    if (ok && param_path(row, values))
        ok = path_resolve(source.path, (char *)param_path(row, values),
                          row->image_offset ? PARAM_TEXT_MAX : row->size, error);
    return ok || json_fail(source, value, error, "%s: %s", row->name, error->text);
}
