/* A camera with its defaults filled in and its frame worked out. */
#ifndef PEN_SCENE_CAMERA_H
#define PEN_SCENE_CAMERA_H

#include "base/error.h"

#include <stdbool.h>

typedef struct pen_camera {
    double eye[3], right[3], up[3], forward[3]; /* the last three are orthonormal */
    /* Of the picture: at unit distance in perspective, in world units when orthographic. */
    double half_height;
    double shift[2], pixel_aspect;
    double z_near, z_far; /* z_far is INFINITY for a perspective camera without one */
    bool orthographic;
} pen_camera;

/* Checks a caller's desc. */
pen_result pen_camera_resolve(const pen_camera_desc *desc, pen_camera *camera);

#endif
