#include "dragging.h"
#include "camera_basis.h"
#include "light_editing.h"
#include "light_handling.h"
#include "object_editing.h"

void drag_begin(editor *edit, const gizmo_marker *marker) {
    history_end_step(&edit->past);
    if (marker->kind == GIZMO_LIGHT)
        editor_choose_light(edit, marker->light);
}

/* The step across the picture; for an axis, the one along it that keeps nearest to the pointer. */
static vec3s step_of(const pen_camera_desc *camera, gizmo_kind kind, vec3s point, double dx,
                     double dy, double view_height) {
    vec3s step = camera_drag_step(camera, point, dx, dy, view_height), axis = {0};
    if (kind < GIZMO_X)
        return step;
    axis.raw[kind - GIZMO_X] = 1;
    vec3s seen = camera_flatten(camera, point, axis);
    return glms_vec3_scale(axis, glms_vec3_dot(step, seen) / fmaxf(glms_vec3_norm2(seen), 0.01f));
}

static bool drag_light(editor *edit, gizmo_kind kind, double dx, double dy, double view_height,
                       bool with_target, app_error *error) {
    const pen_camera_desc *camera = &edit->camera;
    pen_light_desc light;
    if (!editor_get_light(edit, &light))
        return true; /* it was removed during the drag */
    vec3s target = {0}, at = vec3_load(light.position);
    bool aimed = light_target(&light, camera, target.raw);
    if (kind == GIZMO_TARGET)
        target = glms_vec3_add(target, step_of(camera, kind, target, dx, dy, view_height));
    else if (kind == GIZMO_LIGHT)
        light_drag(&light, camera, dx, dy, view_height);
    else
        vec3_store(glms_vec3_add(at, step_of(camera, kind, at, dx, dy, view_height)),
                   light.position);
    if (aimed && (kind == GIZMO_TARGET || !with_target))
        light_aim(&light, camera, target.raw);
    return editor_set_light(edit, &light, error);
}

bool drag_marker(editor *edit, gizmo_kind kind, double dx, double dy, double view_height,
                 bool with_target, app_error *error) {
    if (!editor_has_placement(edit))
        return drag_light(edit, kind, dx, dy, view_height, with_target, error);
    if (kind == GIZMO_TURN)
        return editor_turn(edit, (float)(dx / (GIZMO_RING_RADIUS * view_height)), error);
    placement place = edit->chosen.place;
    vec3s at = vec3_load(place.position);
    vec3_store(glms_vec3_add(at, step_of(&edit->camera, kind, at, dx, dy, view_height)),
               place.position);
    return editor_place(edit, &place, error);
}
