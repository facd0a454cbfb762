/* A luminaire's measured intensities, resampled onto an even grid over the sphere. */
#ifndef PEN_SCENE_LIGHT_PROFILE_H
#define PEN_SCENE_LIGHT_PROFILE_H

#include "scene/scene.h"

/* Rows run from the light's direction (the first) to its opposite (the last). Column c lies c of
 * `columns` parts of a turn from the light's right towards its up. */
typedef struct pen_profile {
    uint32_t rows, columns;
    float *candelas; /* owned */
    float *row_flux; /* in the same block: the lumens that each row stands for */
    float peak;      /* candelas */
    uint32_t users;  /* lights and models */
    char *name;
} pen_profile;

/* The angle from the light's direction, in radians. */
double pen_profile_row_angle(const pen_profile *profile, uint32_t row);

/* Makes room for the candelas, which the caller fills before pen_scene_adopt_profile(). */
pen_result pen_profile_allocate(pen_profile *profile, uint32_t rows, uint32_t columns);
/* Takes over the profile's memory, and frees it on failure too. The name is copied. */
pen_result pen_scene_adopt_profile(pen_scene *scene, pen_profile *profile, const char *name,
                                   pen_profile_id *id);
void pen_profile_release(pen_profile *profile);

#endif
