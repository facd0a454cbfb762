/* The labs' definition in double precision, one pixel at a time. It shares no code with them. */
#ifndef LAB_MODEL_H
#define LAB_MODEL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct model_pixel {
    int x, y, width, height;
} model_pixel;

enum { MODEL_DIRECTIONAL = 1, MODEL_POINT = 2, MODEL_SPOT = 4, MODEL_ALL = 7 };

typedef struct lights_model {
    int lights; /* MODEL_* bits */
    double time, theta, phi, radius;
    double point_falloff[3];
    double inner, outer; /* degrees */
    double floor_shininess, torus_shininess, floor_uv_scale;
    bool plain, shadows;
} lights_model;

#define LIGHTS_MODEL_DEFAULTS                                                                      \
    { MODEL_ALL, 0, 0.55, 0.36, 8.2, {1, 0.18, 0.22}, 15, 24, 16, 128, 6, false, false }

/* Builds the meshes for these settings, which lights_model_pixel() then draws. */
void lights_model_pose(const lights_model *model);
void lights_model_pixel(const void *model, model_pixel pixel, uint8_t rgb[3]);

typedef struct ggx_model {
    bool texture;
    double roughness, metallic, azimuth, elevation; /* degrees */
    bool diffuse, specular;
} ggx_model;

void ggx_model_pixel(const void *model, model_pixel pixel, uint8_t rgb[3]);

#endif
