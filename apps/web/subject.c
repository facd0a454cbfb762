#include "subject.h"

#include "params_json.h"

#include <stdlib.h>
#include <string.h>

web_subject subject;
app_error page_error;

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
    params_write_schema(subject.params, out);
}

const char *web_schema(void) {
    return capture_text(write_schema);
}

static void write_state(FILE *out) {
    fputs("{\"values\":{", out);
    for (size_t i = 0; i < subject.params->count; i++) {
        const param *row = &subject.params->rows[i];
        char text[PARAM_TEXT_MAX];
        fprintf(out, "%s\"%s\":", i ? "," : "", row->name);
        json_write_string(param_format(row, subject.values, text), out);
    }
    fputs("}", out);
    subject.write_state(out);
    fputs("}", out);
}

const char *web_state(void) {
    return capture_text(write_state);
}

bool web_set(const char *name, const char *text) {
    return subject.set(name, text);
}

void web_orbit(double dx, double dy, double view_height) {
    subject.orbit(dx, dy, view_height);
}

void web_zoom(double pixels) {
    subject.zoom(pixels);
}

void web_reset(void) {
    subject.reset();
}
