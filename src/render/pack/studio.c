/* The built-in environment: soft boxes in a grey room. */
#include "render/pack/panorama.h"

#include <math.h>

enum { WIDTH = PEN_PYRAMID_WIDTH, HEIGHT = WIDTH / 2 };

static const float pi = 3.14159265f;

typedef struct soft_box {
    float azimuth, elevation;      /* degrees, from +Z towards +X */
    float half_width, half_height; /* at unit distance */
    float radiance;
} soft_box;

static const soft_box boxes[] = {
    {-20, 40, 0.42f, 0.32f, 5.4f}, /* the key, above and to the left of the usual cameras */
    {88, 14, 0.20f, 0.50f, 1.2f},  /* a weak fill, so that a cube shows three shades */
    {172, 24, 0.11f, 0.55f, 6.0f}, /* two strips behind draw the outline */
    {-112, 20, 0.13f, 0.55f, 4.2f}, {200, 72, 0.50f, 0.22f, 1.6f}, /* overhead */
};

static float smoothstep(float from, float to, float x) {
    const float t = PEN_MAX(PEN_MIN((x - from) / (to - from), 1), 0);
    return t * t * (3 - 2 * t);
}

/* A pale floor, walls that are darkest just above it, and a lighter ceiling. */
static float room(float height) {
    const float floor_radiance = 0.30f + 0.16f * smoothstep(0, -0.8f, height);
    const float wall_radiance = 0.18f + 0.18f * smoothstep(0, 0.9f, height);
    return floor_radiance + (wall_radiance - floor_radiance) * smoothstep(-0.08f, 0.08f, height);
}

static void add_box(const soft_box *box, pen_panorama *panorama) {
    const float rise = sinf(box->elevation * pi / 180), run = cosf(box->elevation * pi / 180);
    float ahead[WIDTH], aside[WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        const float azimuth = pi * (1.5f - 2 * ((float)x + 0.5f) / WIDTH - box->azimuth / 180);
        ahead[x] = cosf(azimuth);
        aside[x] = fabsf(sinf(azimuth));
    }
    for (int y = 0; y < HEIGHT; y++) {
        const float polar = pi * ((float)y + 0.5f) / HEIGHT;
        const float height = cosf(polar), radius = sinf(polar);
        for (int x = 0; x < WIDTH; x++) {
            const float depth = radius * ahead[x] * run + height * rise;
            const float across = radius * aside[x];
            const float up = fabsf(height * run - radius * ahead[x] * rise);
            if (across >= depth * box->half_width || up >= depth * box->half_height)
                continue;
            const float u = across / depth, v = up / depth, feather = 0.06f;
            const float hot_spot = 1.15f - 0.25f * (u * u / (box->half_width * box->half_width) +
                                                    v * v / (box->half_height * box->half_height));
            panorama->texels[y * WIDTH + x] += box->radiance * hot_spot *
                                               smoothstep(0, feather, box->half_width - u) *
                                               smoothstep(0, feather, box->half_height - v);
        }
    }
}

pen_result pen_panorama_studio(pen_panorama *panorama) {
    PEN_TRY(pen_panorama_create(WIDTH, HEIGHT, panorama));
    for (int y = 0; y < HEIGHT; y++) {
        const float radiance = room(cosf(pi * ((float)y + 0.5f) / HEIGHT));
        for (int x = 0; x < WIDTH; x++)
            panorama->texels[y * WIDTH + x] += radiance;
    }
    for (size_t i = 0; i < PEN_COUNT_OF(boxes); i++)
        add_box(&boxes[i], panorama);
    return PEN_OK;
}
