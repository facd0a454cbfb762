/* Equirectangular pictures of linear light, and the filters that an environment needs. */
#ifndef PEN_RENDER_PANORAMA_H
#define PEN_RENDER_PANORAMA_H

#include "scene/scene.h"

#include <string.h>

typedef float pen_rgba __attribute__((vector_size(16), aligned(4)));

static inline float pen_brightest_channel(pen_rgba color) {
    return PEN_MAX(color[0], PEN_MAX(color[1], color[2]));
}

/* To RGB9E5: three 9-bit mantissas and the exponent that they share. `color` is below 2^15. */
static inline uint32_t pen_pack_rgb9e5(pen_rgba color) {
    const float rounded_up = PEN_MAX(pen_brightest_channel(color) * (1 + 0x1p-9f), 0x1p-16f);
    uint32_t bits;
    memcpy(&bits, &rounded_up, sizeof bits);
    const uint32_t exponent = (bits >> 23) - 127 + 16;
    bits = (127 + 24 - exponent) << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    color = color * scale + 0.5f;
    return (uint32_t)color[0] | (uint32_t)color[1] << 9 | (uint32_t)color[2] << 18 | exponent << 27;
}

typedef struct pen_panorama {
    uint32_t width, height;
    pen_rgba *texels; /* release with free() */
} pen_panorama;

pen_result pen_panorama_create(uint32_t width, uint32_t height, pen_panorama *panorama);
/* The built-in studio. */
pen_result pen_panorama_studio(pen_panorama *panorama);
/* Without the sun, which is a light. */
pen_result pen_panorama_daylight(const pen_environment_desc *desc, pen_panorama *panorama);

/* Lets a panorama be read as a texture is. */
static inline pen_texture pen_panorama_as_texture(const pen_panorama *panorama) {
    return (pen_texture){.width = panorama->width,
                         .height = panorama->height,
                         .format = PEN_FORMAT_RGBA32F,
                         .pixels = panorama->texels};
}

/* Enlarges or reduces with a tent filter. Negative values count as 0. */
pen_result pen_panorama_resample(const pen_texture *source, uint32_t width, uint32_t height,
                                 pen_panorama *result);

enum { PEN_PYRAMID_LEVELS = 7, PEN_PYRAMID_WIDTH = 512, PEN_DIFFUSE_WIDTH = 64 };

/* Each level is twice as wide as high, and half the size of the one before. */
typedef struct pen_pyramid {
    pen_panorama levels[PEN_PYRAMID_LEVELS];
} pen_pyramid;

/* Release it whether or not this succeeds. */
pen_result pen_pyramid_build(const pen_texture *source, pen_pyramid *pyramid);
void pen_pyramid_release(pen_pyramid *pyramid);
/* The mean over a GGX lobe that is seen head on, for each direction. `width` is a power of two. */
pen_result pen_pyramid_blur(const pen_pyramid *pyramid, float alpha, uint32_t width, uint32_t taps,
                            pen_panorama *result);
/* The mean over a cosine lobe, which is GGX's at alpha 1, summed over every direction. */
pen_result pen_pyramid_diffuse(const pen_pyramid *pyramid, pen_panorama *result);

#endif
