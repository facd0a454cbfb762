/* Lamps over the bench's floor, which is white and lies in the plane z = 0, and the light that
 * photometry says they give it. */
#ifndef SHADING_LAMPS_H
#define SHADING_LAMPS_H

#include "bench.h"
#include "scenes.h"

bench *start_with_floor(void **state, pen_material_desc material);
/* Where a pixel's centre lies on the floor. */
vector floor_at(const bench *b, int x, int y);
/* On a white Lambertian floor. */
double lux_at(const bench *b, int x, int y);

/* Of 1 nit. `size` is a rect's width and height, or a radius and a tube's length. */
pen_light_desc lamp(uint32_t type, vector at, vector direction, double size, double other_size);
/* For a lamp whose `up` is +Y. */
void rect_corners(const pen_light_desc *rect, vector corners[4]);
/* The lux that a polygon of 1 nit gives a point of the floor, by Lambert's formula. */
double polygon_lux(const vector *corners, int count, vector at);
/* A mesh of 1 nit in a rect's place, where its direction has no Y. */
pen_instance_id add_glowing_twin(bench *b, const pen_light_desc *rect);

/* Fails unless the floor's light is within a share of what is expected, in each square of so many
 * pixels a side. Squares under a fiftieth of the brightest are held to that share of a fiftieth. */
void assert_lux(const bench *b, int square, double share,
                double (*expected)(const pen_light_desc *light, vector at),
                const pen_light_desc *light);
double rect_lux(const pen_light_desc *rect, vector at);

/* A closed, matte cube of side 1 around the origin. */
bench *start_in_cube(void **state, pen_material_desc walls);
/* The mean of a channel over its six walls. */
double mean_over_walls(bench *b, int channel);

#endif
