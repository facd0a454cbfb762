#include "gizmos.h"
#include "camera_basis.h"
#include "light_handling.h"

#include <stdlib.h>

enum { RING_SEGMENTS = 40, CONE_RIBS = 4 };

typedef struct painter {
    gizmos *shapes;
    const gizmo_view *view;
    camera_basis basis;
    float near; /* lines are cut off at this depth */
    vec3s color;
    float opacity;
    app_error *error;
} painter;

static float depth_of(const painter *pen, vec3s point) {
    return glms_vec3_dot(glms_vec3_sub(point, pen->basis.eye), pen->basis.forward);
}

static void project(const painter *pen, vec3s point, float out[2]) {
    const gizmo_view *view = pen->view;
    vec3s offset = glms_vec3_sub(point, pen->basis.eye);
    float scale = view->height / camera_extent_at(view->camera, depth_of(pen, point));
    out[0] = view->width / 2 + scale * glms_vec3_dot(offset, pen->basis.right);
    out[1] = view->height / 2 - scale * glms_vec3_dot(offset, pen->basis.up);
}

static bool add_line(const painter *pen, vec3s from, vec3s to) {
    float a = depth_of(pen, from) - pen->near, b = depth_of(pen, to) - pen->near;
    if (a < 0 && b < 0)
        return true;
    if (a < 0)
        from = glms_vec3_lerp(from, to, a / (a - b));
    else if (b < 0)
        to = glms_vec3_lerp(from, to, a / (a - b));
    gizmo_line line = {.opacity = pen->opacity};
    project(pen, from, line.from);
    project(pen, to, line.to);
    vec3_store(pen->color, line.color);
    return APP_PUSH(pen->shapes->lines, pen->error, line);
}

/* The rim of a cone whose sides have this length, and every `rib_step`th side; 0 draws none. */
static bool add_cone(const painter *pen, vec3s apex, vec3s axis, float angle, float length,
                     int rib_step) {
    vec3s helper = fabsf(axis.y) < 0.9f ? (vec3s){{0, 1, 0}} : (vec3s){{1, 0, 0}};
    vec3s spoke = glms_vec3_scale_as(glms_vec3_cross(axis, helper), length * sinf(angle));
    vec3s centre = vec3_step(apex, axis, length * cosf(angle));
    vec3s previous = glms_vec3_add(centre, spoke);
    for (int i = 1; i <= RING_SEGMENTS; i++) {
        float turn = 2 * GLM_PIf * (float)i / RING_SEGMENTS;
        vec3s next = glms_vec3_add(centre, glms_vec3_rotate(spoke, turn, axis));
        if (!add_line(pen, previous, next) ||
            (rib_step && i % rib_step == 0 && !add_line(pen, apex, next)))
            return false;
        previous = next;
    }
    return true;
}

static bool add_outline(painter *pen, const pen_light_desc *light, vec3s at) {
    vec3s axis = glms_vec3_normalize(vec3_load(light->direction));
    float picture = camera_extent_at(pen->view->camera, pen->basis.distance);
    if (light->type == PEN_LIGHT_DIRECTIONAL) {
        vec3s tip = vec3_step(at, axis, 0.15f * picture);
        return add_line(pen, at, tip) && add_cone(pen, tip, glms_vec3_negate(axis), 0.3f,
                                                  0.03f * picture, RING_SEGMENTS / CONE_RIBS);
    }
    if (light->type != PEN_LIGHT_SPOT)
        return true;
    float to_target = glms_vec3_dot(glms_vec3_sub(pen->basis.target, at), axis);
    float length = fminf(fmaxf(to_target, 0.2f * picture), light->range);
    if (!add_cone(pen, at, axis, light->outer_angle, length, RING_SEGMENTS / CONE_RIBS))
        return false;
    pen->opacity *= 0.5f;
    return light->inner_angle >= light->outer_angle ||
           add_cone(pen, at, axis, light->inner_angle, length, 0);
}

void gizmo_color(const pen_light_desc *light, float rgb[3]) {
    vec3s color = vec3_load(light->color);
    float peak = glms_vec3_max(color);
    bool dark = peak <= 0 || light->flags & PEN_LIGHT_HIDDEN;
    vec3_store(dark ? (vec3s){{0.5f, 0.5f, 0.5f}} : glms_vec3_sqrt(glms_vec3_divs(color, peak)),
               rgb);
}

static bool add_light(painter *pen, pen_light_id id) {
    const gizmo_view *view = pen->view;
    pen_light_desc light = {.struct_size = sizeof light};
    if (!app_check(pen_scene_get_light(view->scene, id, &light), pen->error))
        return false;
    gizmo_marker marker = {.light = id,
                           .selected = id.value == view->selected.value,
                           .off = light.flags & PEN_LIGHT_HIDDEN};
    vec3s at;
    light_marker_position(&light, view->camera, at.raw);
    gizmo_color(&light, pen->color.raw);
    pen->opacity = marker.selected ? 0.9f : 0.35f;
    if ((marker.selected || (view->light_count <= GIZMO_MAX_OUTLINES && !marker.off)) &&
        !add_outline(pen, &light, at))
        return false;
    if (depth_of(pen, at) < pen->near)
        return true;
    project(pen, at, marker.at);
    vec3_store(pen->color, marker.color);
    return APP_PUSH(pen->shapes->markers, pen->error, marker);
}

bool gizmos_build(gizmos *shapes, const gizmo_view *view, app_error *error) {
    shapes->markers.count = shapes->lines.count = 0;
    painter pen = {shapes, view, camera_get_basis(view->camera), .error = error};
    pen.near = 0.01f * pen.basis.distance;
    if (view->light_count > GIZMO_MAX_MARKERS)
        return !view->selected.value || add_light(&pen, view->selected);
    for (size_t i = 0; i < view->light_count; i++)
        if (!add_light(&pen, view->lights[i]))
            return false;
    return true;
}

void gizmos_free(gizmos *shapes) {
    free(shapes->markers.items);
    free(shapes->lines.items);
    *shapes = (gizmos){0};
}

pen_light_id gizmos_pick(const gizmos *shapes, float x, float y, float reach) {
    pen_light_id nearest = {0};
    for (size_t i = 0; i < shapes->markers.count; i++) {
        const gizmo_marker *marker = &shapes->markers.items[i];
        float distance = hypotf(marker->at[0] - x, marker->at[1] - y);
        if (distance <= reach) {
            reach = distance;
            nearest = marker->light;
        }
    }
    return nearest;
}
