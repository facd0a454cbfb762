/* How much light the GGX and sheen lobes reflect in all, by view angle and roughness. */
#ifndef PEN_RENDER_ALBEDO_TABLE_H
#define PEN_RENDER_ALBEDO_TABLE_H

#include "render/layout/materials.h"

#include <stdbool.h>

/* Both axes run evenly from 0 to 1: the roughness, then the square root of N.V. */
typedef struct pen_albedo_table {
    pen_albedos at[ALBEDO_TABLE_SIZE][ALBEDO_TABLE_SIZE];
    bool has_sheen;
} pen_albedo_table;

void pen_albedo_table_fill_ggx(pen_albedo_table *table);
void pen_albedo_table_fill_sheen(pen_albedo_table *table);

#endif
