#include "framing.h"

#include <cglm/vec3.h>
#include <string.h>

/* cglm takes no const vectors. */
#define VEC(v) ((vec3){(v)[0], (v)[1], (v)[2]})

void framing_middle(const pen_scene_info *bounds, float middle[3]) {
    glm_vec3_center(VEC(bounds->bounds_min), VEC(bounds->bounds_max), middle);
}

/* In doubles, as the square of a length in a very small or large scene is not a float. */
static float normalize(vec3 v) {
    double length = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
    for (int i = 0; i < 3 && length > 0; i++)
        v[i] = (float)(v[i] / length);
    return (float)length;
}

framing_axes framing_axes_about(const float up[3]) {
    framing_axes frame = {.up = {up[0], up[1], up[2]}, .front = {0, 0, 1}};
    if (normalize(frame.up) == 0)
        frame.up[1] = 1;
    if (fabsf(frame.up[2]) > 0.9f)
        glm_vec3_copy((vec3){0, -frame.up[2], 0}, frame.front);
    glm_vec3_cross(frame.up, frame.front, frame.right);
    normalize(frame.right);
    glm_vec3_cross(frame.right, frame.up, frame.front);
    return frame;
}

static float extent_along(const pen_scene_info *bounds, const vec3 axis) {
    float extent = 0;
    for (int i = 0; i < 3; i++)
        extent += fabsf(axis[i]) * (bounds->bounds_max[i] - bounds->bounds_min[i]);
    return extent;
}

/* 1 for a sheet, falling to 0 for what is a third as thick as it is otherwise narrow. */
static float flatness(float thickness, float a, float b) {
    float narrow = fminf(a, b);
    return narrow > 0 ? glm_clamp_zo(1.5f - 4.5f * thickness / narrow) : 0;
}

void framing_choose_orbit(const pen_scene_info *bounds, const float up[3], float orbit[2]) {
    framing_axes frame = framing_axes_about(up);
    float width = extent_along(bounds, frame.right), height = extent_along(bounds, frame.up),
          depth = extent_along(bounds, frame.front);
    float upright = flatness(depth, width, height), lying = flatness(height, width, depth),
          sideways = flatness(width, height, depth);
    orbit[0] = glm_rad(35 - 17 * upright - 12 * lying + 30 * sideways);
    orbit[1] = glm_rad(20 - 10 * upright + 28 * lying - 5 * sideways);
}

void framing_set_orbit(pen_camera_desc *camera, const float orbit[2]) {
    framing_axes frame = framing_axes_about(camera->up);
    vec3 level;
    glm_vec3_scale(frame.front, cosf(orbit[0]), level);
    glm_vec3_muladds(frame.right, sinf(orbit[0]), level);
    glm_vec3_zero(camera->target);
    glm_vec3_scale(level, cosf(orbit[1]), camera->eye);
    glm_vec3_muladds(frame.up, sinf(orbit[1]), camera->eye);
    /* From straight above or below, the azimuth still says which way the picture is turned. */
    if (fabsf(cosf(orbit[1])) < 1e-2f)
        glm_vec3_scale(level, -sinf(orbit[1]), camera->up);
}

static void turn_point(vec3 point, const float pivot[3], vec3 axis, float angle) {
    glm_vec3_sub(point, VEC(pivot), point);
    glm_vec3_rotate(point, angle, axis);
    glm_vec3_add(point, VEC(pivot), point);
}

void framing_turn(pen_camera_desc *camera, const float pivot[3], const float axis[3], float angle) {
    if (angle == 0)
        return;
    framing_axes frame = framing_axes_about(axis);
    turn_point(camera->eye, pivot, frame.up, angle);
    turn_point(camera->target, pivot, frame.up, angle);
    glm_vec3_rotate(camera->up, angle, frame.up);
}

/* Of two views that look the same way, one holds the other if it holds the other's eye. */
framing_reach framing_reach_from(const pen_camera_desc *fitted, const float target[3],
                                 float aspect) {
    float view[16] = {0};
    pen_camera_get_matrices(fitted, aspect, view, NULL);
    vec3 offset;
    glm_vec3_sub(VEC(fitted->eye), VEC(target), offset);
    float across = fabsf(glm_vec3_dot(offset, (vec3){view[0], view[4], view[8]})) / aspect;
    float above = fabsf(glm_vec3_dot(offset, (vec3){view[1], view[5], view[9]}));
    float behind = glm_vec3_dot(offset, (vec3){view[2], view[6], view[10]});
    float aside = fmaxf(across, above);
    if (fitted->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        return (framing_reach){fmaxf(behind, fitted->height), fitted->height + 2 * aside};
    vec3 back;
    glm_vec3_sub(VEC(fitted->eye), VEC(fitted->target), back);
    return (framing_reach){fmaxf(behind + aside / tanf(fitted->fov_y / 2), normalize(back) / 8), 0};
}

void framing_place(pen_camera_desc *camera, const float target[3], framing_reach reach) {
    vec3 back;
    glm_vec3_sub(camera->eye, camera->target, back);
    normalize(back);
    memcpy(camera->target, target, sizeof camera->target);
    memcpy(camera->eye, target, sizeof camera->eye);
    glm_vec3_muladds(back, reach.distance, camera->eye);
    camera->height = reach.height;
}

void framing_lift(pen_camera_desc *camera, const float up[3], float share) {
    if (share == 0)
        return;
    vec3 back;
    glm_vec3_sub(camera->eye, camera->target, back);
    const float height = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC
                             ? camera->height
                             : 2 * normalize(back) * tanf(camera->fov_y / 2);
    framing_axes frame = framing_axes_about(up);
    glm_vec3_muladds(frame.up, -share * height, camera->eye);
    glm_vec3_muladds(frame.up, -share * height, camera->target);
}

/* The float point near the line through `point` that strays least from it, counting each step along
 * the line as a little straying. Returns how far along it lies. */
static double settle(const double point[3], const double along[3], double step, float settled[3]) {
    enum { STEPS = 2048 };
    double least = INFINITY, best = 0;
    for (int i = 0; i < STEPS; i++) {
        float tried[3];
        double travelled = 0, squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            tried[axis] = (float)(point[axis] + along[axis] * step * i);
            double offset = tried[axis] - point[axis];
            travelled += offset * along[axis], squared += offset * offset;
        }
        double cost = sqrt(fmax(squared - travelled * travelled, 0)) + 0.004 * fabs(travelled);
        if (cost < least && travelled >= 0) {
            least = cost, best = travelled;
            memcpy(settled, tried, sizeof tried);
        }
    }
    return best;
}

void framing_to_world(pen_camera_desc *camera, const double origin[3]) {
    if (origin[0] == 0 && origin[1] == 0 && origin[2] == 0)
        return;
    double eye[3], target[3], back[3], ahead[3], distance = 0, grain = 0;
    for (int axis = 0; axis < 3; axis++) {
        eye[axis] = origin[axis] + camera->eye[axis];
        target[axis] = origin[axis] + camera->target[axis];
        distance = hypot(distance, eye[axis] - target[axis]);
        grain = fmax(grain, fabs(origin[axis]) * FLT_EPSILON);
    }
    for (int axis = 0; axis < 3; axis++) {
        ahead[axis] = -(back[axis] = (eye[axis] - target[axis]) / distance);
        camera->eye[axis] = (float)eye[axis], camera->target[axis] = (float)target[axis];
    }
    double farther = settle(eye, back, grain / 16, camera->eye);
    settle(target, ahead, grain / 16, camera->target);
    camera->fov_y = (float)(2 * atan(tan(camera->fov_y / 2.0) * distance / (distance + farther)));
}
