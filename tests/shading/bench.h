/* Small float pictures of scenes that are made of simple shapes. */
#ifndef SHADING_BENCH_H
#define SHADING_BENCH_H

#include "testing.h"

enum { SIDE = 32, MIDDLE = SIDE / 2 };

typedef struct bench {
    pen_renderer *renderer;
    pen_scene *scene;
    pen_camera_desc camera;
    pen_render_desc desc;
    float pixels[SIDE][SIDE][4];
} bench;

typedef struct placing {
    uint32_t shape;
    float size[3], at[3], turn; /* about +Y */
} placing;

int open_renderer(void **state);
int close_renderer(void **state);
/* An empty scene, and a parallel view down -Z that is one unit high. */
bench *start(void **state);
void draw(bench *b);
double mean(const bench *b, int channel);
/* The root mean square of green's distance from a value. */
double deviation(const bench *b, double from);
pen_material_desc lambertian(float albedo);
pen_material_desc glass(float thickness);
pen_material_desc glowing(void);
pen_material_desc blended(pen_material_desc material, float opacity);
pen_material_desc one_sided(pen_material_desc material);
pen_material_id add(bench *b, pen_material_desc material, placing where);
void add_bulb(bench *b, float z);
/* Texels for two bands of latitude, above and below. */
void add_sky(bench *b, float above, float below);

#endif
