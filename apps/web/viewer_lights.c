/* Editing the viewer's lights. */
#include "dragging.h"
#include "light_editing.h"
#include "params_json.h"
#include "subject.h"
#include "viewer_subject.h"

enum { MOST_LISTED = 1000 };

static gizmos shapes;
static gizmo_kind held;

/* ---- The panel ---- */

static void write_schema(FILE *out) {
    params_write_schema(&light_params, out);
}

const char *web_light_schema(void) {
    return capture_text(write_schema);
}

static void write_form(const light_form *form, FILE *out) {
    fprintf(out, ",\"unit\":%d,\"units\":[", form->unit);
    for (int i = 0; i < form->unit_count; i++)
        fprintf(out, "%s\"%s\"", i ? "," : "", light_unit_names[i]);
    fputs("],\"values\":", out);
    write_values(&light_params, &form->spec, form->rows, out);
}

static void write_lights(FILE *out) {
    const editor *edit = viewer_editor();
    long chosen = -1;
    fputs("{\"names\":[", out);
    for (size_t i = 0; edit && i < edit->lights.count && i < MOST_LISTED; i++) {
        char name[LIGHT_NAME_MAX];
        fputs(i ? "," : "", out);
        json_write_string(editor_light_name(edit, i, name), out);
        chosen = edit->lights.items[i].value == edit->chosen.light.value ? (long)i : chosen;
    }
    fprintf(out, "],\"chosen\":%ld", chosen);
    light_form form;
    if (edit && editor_describe_light(edit, &form))
        write_form(&form, out);
    fputs("}", out);
}

const char *web_lights(void) {
    return capture_text(write_lights);
}

void web_light_choose(int index) {
    editor *edit = viewer_editor();
    if (edit && index >= 0 && (size_t)index < edit->lights.count)
        editor_choose_light(edit, edit->lights.items[index]);
    else if (edit)
        edit->chosen = (selection){0};
}

bool web_light_add(unsigned type) {
    editor *edit = viewer_editor();
    return edit && editor_add_light(edit, type, viewer_exposure(), &page_error);
}

bool web_light_duplicate(void) {
    editor *edit = viewer_editor();
    return edit && editor_duplicate_light(edit, &page_error);
}

bool web_light_remove(void) {
    editor *edit = viewer_editor();
    return edit && editor_remove_light(edit, &page_error);
}

bool web_light_set(const char *name, const char *text) {
    editor *edit = viewer_editor();
    return edit && editor_set_light_key(edit, name, text, &page_error);
}

bool web_light_set_unit(int unit) {
    editor *edit = viewer_editor();
    return edit && editor_set_light_unit(edit, unit, &page_error);
}

/* ---- Markers ---- */

static void write_markers(FILE *out) {
    const editor *edit = viewer_editor();
    gizmo_view view = viewer_view();
    if (!edit || !view.camera || !gizmos_build(&shapes, edit, &view, &page_error))
        shapes.markers.count = shapes.lines.count = 0;
    fputs("{\"markers\":[", out);
    for (size_t i = 0; i < shapes.markers.count; i++) {
        const gizmo_marker *marker = &shapes.markers.items[i];
        const char *kind = marker->kind == GIZMO_LIGHT    ? "light"
                           : marker->kind == GIZMO_TARGET ? "target"
                                                          : "handle";
        fprintf(out, "%s{\"kind\":\"%s\",\"selected\":%d,\"off\":%d,\"at\":", i ? "," : "", kind,
                marker->selected, marker->off);
        json_write_floats(marker->at, 2, out);
        fputs(",\"color\":", out);
        json_write_floats(marker->color, 3, out);
        fputs("}", out);
    }
    fputs("],\"lines\":[", out);
    for (size_t i = 0; i < shapes.lines.count; i++) {
        const gizmo_line *line = &shapes.lines.items[i];
        const float numbers[] = {line->from[0],  line->from[1],  line->to[0],    line->to[1],
                                 line->color[0], line->color[1], line->color[2], line->opacity};
        fputs(i ? "," : "", out);
        json_write_floats(numbers, APP_COUNT_OF(numbers), out);
    }
    fputs("]}", out);
}

const char *web_markers(void) {
    return capture_text(write_markers);
}

bool web_marker_grab(double x, double y, double reach) {
    editor *edit = viewer_editor();
    const gizmo_marker *marker = gizmos_pick(&shapes, (float)x, (float)y, (float)reach);
    if (!edit || !marker)
        return false;
    held = marker->kind;
    drag_begin(edit, marker);
    return true;
}

bool web_marker_drag(double dx, double dy, double view_height, bool with_target) {
    editor *edit = viewer_editor();
    return edit && drag_marker(edit, held, dx, dy, view_height, with_target, &page_error);
}
