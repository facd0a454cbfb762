#include "gizmos.h"
#include "camera_basis.h"
#include "light_editing.h"
#include "light_handling.h"
#include "object_editing.h"

#include <stdlib.h>

enum { RING_SEGMENTS = 40, CONE_RIBS = 4 };

#define ARROW_LENGTH 0.16f /* of the view's height */
/* An axis that is shortened to less points at the eye, and could not be dragged. */
#define LEAST_ARROW 0.35f

typedef struct painter {
    gizmos *shapes;
    const editor *edit;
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
    camera_project(view->camera, &pen->basis, (float[]){view->width, view->height}, point, out);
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

static bool add_marker(const painter *pen, gizmo_marker marker, vec3s at) {
    if (depth_of(pen, at) < pen->near)
        return true;
    project(pen, at, marker.at);
    vec3_store(pen->color, marker.color);
    return APP_PUSH(pen->shapes->markers, pen->error, marker);
}

static bool add_ring(const painter *pen, vec3s centre, vec3s axis, float radius) {
    return add_cone(pen, centre, axis, GLM_PI_2f, radius, 0);
}

/* ---- Lights ---- */

static bool add_rect(const painter *pen, const pen_light_desc *light, vec3s at, vec3s axis) {
    vec3s across = glms_vec3_cross(axis, vec3_load(light->up));
    if (glms_vec3_norm2(across) < 1e-12f)
        across = glms_vec3_cross(axis, (vec3s){{0, 1, 0}});
    if (glms_vec3_norm2(across) < 1e-12f)
        across = (vec3s){{1, 0, 0}};
    vec3s up = glms_vec3_scale_as(glms_vec3_cross(across, axis), light->size[1] / 2);
    across = glms_vec3_scale_as(across, light->size[0] / 2);
    static const float corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    for (int i = 0; i < 4; i++)
        if (!add_line(pen, vec3_step(vec3_step(at, across, corners[i][0]), up, corners[i][1]),
                      vec3_step(vec3_step(at, across, corners[i + 1][0]), up, corners[i + 1][1])))
            return false;
    return true;
}

static bool add_spot(painter *pen, const pen_light_desc *light, vec3s at, vec3s axis) {
    vec3s target;
    light_target(light, pen->view->camera, target.raw);
    float length = fminf(glms_vec3_distance(at, target), light->range);
    if (!add_cone(pen, at, axis, light->outer_angle, length, RING_SEGMENTS / CONE_RIBS))
        return false;
    pen->opacity *= 0.5f;
    return light->inner_angle >= light->outer_angle ||
           add_cone(pen, at, axis, light->inner_angle, length, 0);
}

static bool add_outline(painter *pen, const pen_light_desc *light, vec3s at) {
    vec3s axis = glms_vec3_normalize(vec3_load(light->direction));
    float picture = camera_extent_at(pen->view->camera, pen->basis.distance);
    vec3s tip = vec3_step(at, axis, 0.15f * picture);
    vec3s ends[] = {vec3_step(at, axis, -light->length / 2),
                    vec3_step(at, axis, light->length / 2)};
    switch (light->type) {
    case PEN_LIGHT_DIRECTIONAL:
        return add_line(pen, at, tip) && add_cone(pen, tip, glms_vec3_negate(axis), 0.3f,
                                                  0.03f * picture, RING_SEGMENTS / CONE_RIBS);
    case PEN_LIGHT_SPOT:
        return add_spot(pen, light, at, axis);
    case PEN_LIGHT_RECT:
        return add_rect(pen, light, at, axis);
    case PEN_LIGHT_DISC:
        return add_ring(pen, at, axis, light->radius);
    case PEN_LIGHT_TUBE:
        return add_line(pen, ends[0], ends[1]) && add_ring(pen, ends[0], axis, light->radius) &&
               add_ring(pen, ends[1], axis, light->radius);
    default:
        return light->radius == 0 || add_ring(pen, at, pen->basis.forward, light->radius);
    }
}

void gizmo_color(const pen_light_desc *light, float rgb[3]) {
    vec3s color = GLMS_VEC3_ONE_INIT;
    pen_kelvin_to_rgb(light->kelvin, color.raw);
    color = glms_vec3_mul(glms_vec3_maxv(color, glms_vec3_zero()), vec3_load(light->color));
    float peak = glms_vec3_max(color);
    bool dark = peak <= 0 || light->flags & PEN_LIGHT_HIDDEN;
    vec3_store(dark ? (vec3s){{0.5f, 0.5f, 0.5f}} : glms_vec3_sqrt(glms_vec3_divs(color, peak)),
               rgb);
}

static bool add_light(painter *pen, pen_light_id id) {
    const editor *edit = pen->edit;
    pen_light_desc light = {.struct_size = sizeof light};
    if (!app_check(pen_scene_get_light(editor_scene(edit), id, &light), pen->error))
        return false;
    gizmo_marker marker = {.light = id,
                           .selected = id.value == edit->chosen.light.value,
                           .off = light.flags & PEN_LIGHT_HIDDEN};
    vec3s at;
    light_marker_position(&light, pen->view->camera, at.raw);
    gizmo_color(&light, pen->color.raw);
    pen->opacity = marker.selected ? 0.9f : 0.35f;
    bool outlined = marker.selected || (edit->lights.count <= GIZMO_MAX_OUTLINES && !marker.off);
    return (!outlined || add_outline(pen, &light, at)) && add_marker(pen, marker, at);
}

/* ---- Handles ---- */

static bool add_arrows(painter *pen, vec3s at) {
    static const vec3s colors[] = {{{1, 0.4f, 0.4f}}, {{0.5f, 0.9f, 0.4f}}, {{0.45f, 0.65f, 1}}};
    if (depth_of(pen, at) < pen->near)
        return true;
    float length = ARROW_LENGTH * camera_extent_at(pen->view->camera, depth_of(pen, at));
    pen->opacity = 0.9f;
    for (int i = 0; i < 3; i++) {
        vec3s axis = {0};
        axis.raw[i] = 1;
        vec3s tip = vec3_step(at, axis, length);
        pen->color = colors[i];
        if (glms_vec3_norm(camera_flatten(pen->view->camera, at, axis)) >= LEAST_ARROW &&
            !(add_line(pen, at, tip) && add_marker(pen, (gizmo_marker){.kind = GIZMO_X + i}, tip)))
            return false;
    }
    return true;
}

static bool add_light_handles(painter *pen, const pen_light_desc *light) {
    vec3s at = vec3_load(light->position), target;
    gizmo_color(light, pen->color.raw);
    pen->opacity = 0.6f;
    if (light_target(light, pen->view->camera, target.raw) &&
        !(add_line(pen, at, target) &&
          add_marker(pen, (gizmo_marker){.kind = GIZMO_TARGET}, target)))
        return false;
    return light->type == PEN_LIGHT_DIRECTIONAL || add_arrows(pen, at);
}

static vec3s box_corner(const selection *chosen, int bits) {
    vec3s corner;
    for (int axis = 0; axis < 3; axis++)
        corner.raw[axis] = chosen->box[bits >> axis & 1][axis];
    return glms_mat4_mulv3(mat4_load(chosen->matrix), corner, 1);
}

static bool add_object_handles(painter *pen, const selection *chosen) {
    pen->color = (vec3s){{1, 0.69f, 0.29f}};
    pen->opacity = chosen->place.hidden ? 0.3f : 0.7f;
    for (int bits = 0; bits < 8; bits++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(bits & axis) &&
                !add_line(pen, box_corner(chosen, bits), box_corner(chosen, bits | axis)))
                return false;
    const camera_basis *basis = &pen->basis;
    vec3s at = vec3_load(chosen->place.position);
    float radius = GIZMO_RING_RADIUS * camera_extent_at(pen->view->camera, depth_of(pen, at));
    /* On the ring's near side, which a drag to the right takes along. */
    vec3s knob = vec3_step(at, glms_vec3_rotate(basis->right, -2.5f, basis->pole), radius);
    pen->opacity = 0.9f;
    if (!add_ring(pen, at, basis->pole, radius) ||
        !add_marker(pen, (gizmo_marker){.kind = GIZMO_TURN}, knob) || !add_arrows(pen, at))
        return false;
    pen->color = glms_vec3_one();
    return add_marker(pen, (gizmo_marker){.kind = GIZMO_MOVE}, at);
}

bool gizmos_build(gizmos *shapes, const editor *edit, const gizmo_view *view, app_error *error) {
    shapes->markers.count = shapes->lines.count = 0;
    painter pen = {shapes, edit, view, camera_get_basis(view->camera), .error = error};
    pen.near = 0.01f * pen.basis.distance;
    pen_light_desc light;
    bool has_light = editor_get_light(edit, &light);
    if ((has_light && !add_light_handles(&pen, &light)) ||
        (editor_has_placement(edit) && !add_object_handles(&pen, &edit->chosen)))
        return false;
    if (edit->lights.count > GIZMO_MAX_MARKERS)
        return !has_light || add_light(&pen, edit->chosen.light);
    for (size_t i = 0; i < edit->lights.count; i++)
        if (!add_light(&pen, edit->lights.items[i]))
            return false;
    return true;
}

void gizmos_free(gizmos *shapes) {
    free(shapes->markers.items);
    free(shapes->lines.items);
    *shapes = (gizmos){0};
}

const gizmo_marker *gizmos_pick(const gizmos *shapes, float x, float y, float reach) {
    const gizmo_marker *nearest = NULL;
    for (size_t i = 0; i < shapes->markers.count; i++) {
        const gizmo_marker *marker = &shapes->markers.items[i];
        float distance = hypotf(marker->at[0] - x, marker->at[1] - y);
        if (distance <= reach) {
            reach = distance;
            nearest = marker;
        }
    }
    return nearest;
}
