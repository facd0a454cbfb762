/* A camera's axes, with the defaults that pen_camera_desc leaves to zero filled in. */
#ifndef CAMERA_BASIS_H
#define CAMERA_BASIS_H

#include <cglm/struct.h>
#include <penumbra.h>
#include <string.h>

typedef struct camera_basis {
    vec3s eye, target;
    vec3s right, up, forward; /* of the picture */
    vec3s pole;               /* the camera's own `up`, which it orbits about */
    float distance;           /* from the eye to the target */
} camera_basis;

camera_basis camera_get_basis(const pen_camera_desc *camera);

/* The height of the picture in world units, at this distance along the view axis. */
float camera_extent_at(const pen_camera_desc *camera, float depth);

/* Where the view axis meets a view of this size, from its top left. */
void camera_principal_point(const pen_camera_desc *camera, const float size[2], float point[2]);
/* Where a point of the world lies in that view. */
void camera_project(const pen_camera_desc *camera, const camera_basis *basis, const float size[2],
                    vec3s point, float out[2]);

/* The step in the world that moves `point` by (dx, dy) in a view of this height. */
vec3s camera_drag_step(const pen_camera_desc *camera, vec3s point, double dx, double dy,
                       double view_height);

/* The step parallel to the picture that moves `point` across it as `step` does. */
vec3s camera_flatten(const pen_camera_desc *camera, vec3s point, vec3s step);

static inline vec3s vec3_load(const float xyz[3]) {
    return (vec3s){{xyz[0], xyz[1], xyz[2]}};
}

static inline void vec3_store(vec3s v, float xyz[3]) {
    glm_vec3_copy(v.raw, xyz);
}

static inline mat4s mat4_load(const float columns[16]) {
    mat4s matrix;
    memcpy(matrix.raw, columns, sizeof matrix.raw);
    return matrix;
}

/* from + direction * length */
static inline vec3s vec3_step(vec3s from, vec3s direction, float length) {
    return glms_vec3_muladds(direction, length, from);
}

#endif
