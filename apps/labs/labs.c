#include "lab_methods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct lab {
    const lab_kind *kind;
    pen_scene *scene;
    void *values, *drawn_values, *parts;
    lab_size drawn_size;
    bool redraw_requested;
};

const lab_kind *const lab_kinds[LAB_KIND_COUNT] = {&lights_lab, &ggx_lab};

const lab_kind *lab_find(const char *name, app_error *error) {
    for (size_t i = 0; i < LAB_KIND_COUNT; i++)
        if (!strcmp(name, lab_kinds[i]->name))
            return lab_kinds[i];
    app_set_error(error, "there is no lab \"%s\": choose lights or ggx", name);
    return NULL;
}

lab *lab_create(const lab_kind *kind, app_error *error) {
    if (!kind)
        return NULL;
    lab *shown = malloc(sizeof *shown);
    if (shown)
        *shown = (lab){.kind = kind,
                       .values = calloc(1, kind->methods->values_size),
                       .drawn_values = calloc(1, kind->methods->values_size),
                       .parts = calloc(1, kind->methods->parts_size)};
    if (!shown || !shown->values || !shown->drawn_values || !shown->parts) {
        lab_destroy(shown);
        app_set_error(error, "out of memory");
        return NULL;
    }
    lab_reset(shown);
    return shown;
}

void lab_destroy(lab *shown) {
    if (!shown)
        return;
    pen_scene_destroy(shown->scene);
    free(shown->values);
    free(shown->drawn_values);
    free(shown->parts);
    free(shown);
}

const lab_kind *lab_get_kind(const lab *shown) {
    return shown->kind;
}

bool lab_start(lab *shown, pen_renderer *renderer, app_error *error) {
    if (shown->scene)
        return true;
    pen_scene *scene = NULL;
    if (!app_check(pen_scene_create(&scene), error) ||
        !shown->kind->methods->build(shown->parts, scene, renderer, error)) {
        pen_scene_destroy(scene);
        return app_fail(error, "%s could not start: %s", shown->kind->title, error->text);
    }
    shown->scene = scene;
    return true;
}

void *lab_values(lab *shown) {
    return shown->values;
}

bool lab_assign(lab *shown, const char *assignment, app_error *error) {
    return params_assign(&shown->kind->params, shown->values, NULL, assignment, error);
}

void lab_reset(lab *shown) {
    memset(shown->values, 0, shown->kind->methods->values_size);
    params_reset(&shown->kind->params, shown->values);
    lab_request_redraw(shown);
}

static void reset_for_experiment(lab *shown) {
    const param_table *table = &shown->kind->params;
    param_set kept = 0;
    for (const char *const *name = shown->kind->methods->kept_by_experiments; name && *name; name++)
        kept |= params_bit(table, *name);
    /* A redraw follows, so the record of the last one is free to hold the kept values. */
    params_copy(table, shown->drawn_values, shown->values, kept);
    lab_reset(shown);
    params_copy(table, shown->values, shown->drawn_values, kept);
}

bool lab_run_experiment(lab *shown, size_t index, app_error *error) {
    if (index >= shown->kind->experiment_count)
        return app_fail(error, "there is no experiment %zu", index);
    reset_for_experiment(shown);
    bool ok = true;
    for (const char *const *next = shown->kind->experiments[index].assignments; ok && *next; next++)
        ok = lab_assign(shown, *next, error);
    if (ok && lab_check(shown, error))
        return true;
    reset_for_experiment(shown);
    return false;
}

const char *lab_readout(const lab *shown, char text[LAB_TEXT_MAX]) {
    shown->kind->methods->readout(shown->values, text);
    return text;
}

const char *lab_control_readout(const lab *shown, const param *row, char text[PARAM_TEXT_MAX]) {
    if (row->type != PARAM_FLOAT || row->size != sizeof(float))
        return param_format(row, shown->values, text);
    bool degrees = row->flags & PARAM_DEGREES;
    double value = *(float *)param_field(row, shown->values) * (degrees ? 180 / M_PI : 1);
    int decimals = row->step >= 1 ? 0 : row->step >= 0.1 ? 1 : 2;
    snprintf(text, PARAM_TEXT_MAX, "%.*f%s", decimals, value, degrees ? "°" : "");
    return text;
}

void lab_drag(lab *shown, double dx, double dy, double view_height) {
    if (shown->kind->live && view_height > 0 && isfinite(dx + dy))
        shown->kind->methods->drag(shown->values, dx / view_height, dy / view_height);
}

void lab_wheel(lab *shown, double pixels) {
    if (shown->kind->live && isfinite(pixels))
        shown->kind->methods->wheel(shown->values, pixels);
}

void lab_advance(lab *shown, double seconds) {
    if (shown->kind->live && isfinite(seconds))
        shown->kind->methods->advance(shown->values, seconds);
}

lab_size lab_picture_size(const lab *shown, double view_width, double view_height,
                          double pixel_ratio) {
    if (!shown->kind->live)
        return (lab_size){LAB_WIDTH, LAB_HEIGHT};
    double ratio = fmin(pixel_ratio, 2);
    return (lab_size){(uint32_t)fmax(view_width * ratio, 1),
                      (uint32_t)fmax(view_height * ratio, 1)};
}

bool lab_needs_redraw(const lab *shown, lab_size size) {
    return shown->redraw_requested || size.width != shown->drawn_size.width ||
           size.height != shown->drawn_size.height ||
           params_compare(&shown->kind->params, shown->values, shown->drawn_values);
}

void lab_request_redraw(lab *shown) {
    shown->redraw_requested = true;
}

bool lab_check(const lab *shown, app_error *error) {
    return !shown->kind->methods->check || shown->kind->methods->check(shown->values, error);
}

bool lab_prepare(lab *shown, lab_size size, lab_frame *frame, app_error *error) {
    memcpy(shown->drawn_values, shown->values, shown->kind->methods->values_size);
    shown->drawn_size = size;
    shown->redraw_requested = false;
    *frame = (lab_frame){.scene = shown->scene,
                         .camera = {.struct_size = sizeof frame->camera},
                         .desc = {.struct_size = sizeof frame->desc,
                                  .width = size.width,
                                  .height = size.height,
                                  .samples = 1,
                                  .shadows = PEN_SHADOWS_OFF}};
    return lab_check(shown, error) &&
           shown->kind->methods->update(shown->values, shown->parts, shown->scene, frame, error);
}
