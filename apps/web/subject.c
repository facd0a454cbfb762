#include "subject.h"

#include "params_json.h"

#include <emscripten/emscripten.h>
#include <stdlib.h>
#include <string.h>

web_subject page_subject;
app_error page_error;

/* clang-format off */
EM_JS(void, web_warn, (const char *message), { Module.warn(UTF8ToString(message)); })
/* clang-format on */

void page_log(void *user, uint32_t level, const char *message) {
    (void)user;
    if (level == PEN_LOG_WARNING)
        web_warn(message);
}

const char *web_error(void) {
    return page_error.text;
}

const char *capture_text(void (*write)(FILE *out)) {
    static char *text;
    size_t size;
    free(text);
    text = NULL;
    FILE *out = open_memstream(&text, &size);
    if (out) {
        write(out);
        fclose(out);
    }
    return text;
}

void write_text_member(const char *name, const char *text, FILE *out) {
    fprintf(out, ",\"%s\":", name);
    json_write_string(text, out);
}

bool web_create(const char *name) {
    return strcmp(name, "viewer") != 0 ? lab_subject_create(name) : viewer_subject_create();
}

static void write_schema(FILE *out) {
    params_write_schema(page_subject.params, out);
}

const char *web_schema(void) {
    return capture_text(write_schema);
}

void write_values(const param_table *table, const void *values, param_set which, FILE *out) {
    const char *before = "";
    fputs("{", out);
    for (const param *row = table->rows; row < table->rows + table->count; row++) {
        char text[PARAM_TEXT_MAX];
        if (!(which & param_bit(table, row)))
            continue;
        fprintf(out, "%s\"%s\":", before, row->name);
        json_write_string(param_format(row, values, text), out);
        before = ",";
    }
    fputs("}", out);
}

static void write_state(FILE *out) {
    fputs("{\"values\":", out);
    write_values(page_subject.params, page_subject.values, PARAM_SET_ALL, out);
    page_subject.write_state(out);
    fputs("}", out);
}

const char *web_state(void) {
    return capture_text(write_state);
}

bool web_set(const char *name, const char *text) {
    return page_subject.set(name, text);
}

void web_orbit(double dx, double dy, double view_height) {
    page_subject.orbit(dx, dy, view_height);
}

void web_zoom(double pixels) {
    page_subject.zoom(pixels);
}

void web_reset(void) {
    page_subject.reset();
}
