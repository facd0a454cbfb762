#include "camera_basis.h"

camera_basis camera_get_basis(const pen_camera_desc *camera) {
    mat4s view = GLMS_MAT4_IDENTITY_INIT;
    pen_camera_get_matrices(camera, 1, *view.raw, NULL);
    mat4s axes = glms_mat4_transpose(view);
    camera_basis basis = {.eye = vec3_load(camera->eye),
                          .target = vec3_load(camera->target),
                          .right = glms_vec3(axes.col[0]),
                          .up = glms_vec3(axes.col[1]),
                          .forward = glms_vec3_negate(glms_vec3(axes.col[2])),
                          .pole = glms_vec3_normalize(vec3_load(camera->up))};
    if (glms_vec3_norm2(basis.pole) == 0)
        basis.pole = (vec3s){{0, 1, 0}};
    basis.distance = glms_vec3_distance(basis.eye, basis.target);
    return basis;
}

float camera_extent_at(const pen_camera_desc *camera, float depth) {
    if (camera->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        return camera->height;
    return 2 * depth * tanf((camera->fov_y > 0 ? camera->fov_y : GLM_PI_4f) / 2);
}

static float pixel_aspect(const pen_camera_desc *camera) {
    return camera->pixel_aspect > 0 ? camera->pixel_aspect : 1;
}

void camera_principal_point(const pen_camera_desc *camera, const float size[2], float point[2]) {
    point[0] = size[0] * (0.5f - camera->shift[0]);
    point[1] = size[1] * (0.5f + camera->shift[1]);
}

void camera_project(const pen_camera_desc *camera, const camera_basis *basis, const float size[2],
                    vec3s point, float out[2]) {
    vec3s offset = glms_vec3_sub(point, basis->eye);
    float scale = size[1] / camera_extent_at(camera, glms_vec3_dot(offset, basis->forward));
    camera_principal_point(camera, size, out);
    out[0] += scale * glms_vec3_dot(offset, basis->right) / pixel_aspect(camera);
    out[1] -= scale * glms_vec3_dot(offset, basis->up);
}

vec3s camera_drag_step(const pen_camera_desc *camera, vec3s point, double dx, double dy,
                       double view_height) {
    camera_basis basis = camera_get_basis(camera);
    float depth = glms_vec3_dot(glms_vec3_sub(point, basis.eye), basis.forward);
    double unit = camera_extent_at(camera, depth) / view_height;
    return vec3_step(glms_vec3_scale(basis.right, (float)(dx * unit * pixel_aspect(camera))),
                     basis.up, (float)(-dy * unit));
}

vec3s camera_flatten(const pen_camera_desc *camera, vec3s point, vec3s step) {
    camera_basis basis = camera_get_basis(camera);
    vec3s ray = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC ? basis.forward
                                                                  : glms_vec3_sub(point, basis.eye);
    return vec3_step(step, ray,
                     -glms_vec3_dot(step, basis.forward) / glms_vec3_dot(ray, basis.forward));
}
