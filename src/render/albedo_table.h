/* How much light the GGX and sheen lobes reflect in all, by view angle and roughness. */
#ifndef PEN_RENDER_ALBEDO_TABLE_H
#define PEN_RENDER_ALBEDO_TABLE_H

#include "shaders/constants.h"

#include <stdbool.h>

typedef struct pen_albedos {
    float ggx;         /* with a Fresnel term of 1 */
    float ggx_grazing; /* with a Fresnel term of (1 - V.H)^5 */
    float ggx_mean;    /* `ggx` over all view angles, cosine-weighted */
    float sheen;
} pen_albedos;

/* Both axes run evenly from 0 to 1: the roughness, then the square root of N.V. */
typedef struct pen_albedo_table {
    pen_albedos at[ALBEDO_TABLE_SIZE][ALBEDO_TABLE_SIZE];
    bool has_sheen;
} pen_albedo_table;

void pen_albedo_table_fill_ggx(pen_albedo_table *table);
void pen_albedo_table_fill_sheen(pen_albedo_table *table);

#endif
