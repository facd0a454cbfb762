/* Where each mip level of each texture lies in one array texture. A level has a border of one
 * texel, which repeats the opposite edge. The layout depends on the textures' sizes alone. */
#ifndef PEN_RENDER_ATLAS_H
#define PEN_RENDER_ATLAS_H

#include "base/array.h"
#include "render/layout/materials.h"

enum {
    PEN_ATLAS_LEVELS = ATLAS_LEVELS,
    PEN_ATLAS_BORDERS = 2 /* texels added to a width or a height */
};

/* The corner of a level's border. */
typedef struct pen_atlas_place {
    uint16_t x, y, layer;
} pen_atlas_place;

typedef struct pen_atlas_entry {
    uint64_t id;
    uint32_t width, height;
    uint32_t level_count;                     /* that the texture has; 0 leaves it out */
    uint32_t first_level;                     /* the largest one that there is room for */
    pen_atlas_place places[PEN_ATLAS_LEVELS]; /* from first_level on */
} pen_atlas_entry;

typedef struct pen_atlas {
    pen_atlas_entry *entries;
    size_t count;
    uint32_t width, height, layers;
} pen_atlas;

typedef struct pen_atlas_limits {
    uint32_t size, layers;
    uint64_t texels;
} pen_atlas_limits;

static inline uint32_t pen_level_size(uint32_t size, uint32_t level) {
    return PEN_MAX(size >> level, 1u);
}

/* Sets the atlas's size and each entry's first_level and places. Halves the largest textures until
 * all fit, and gives PEN_ERROR_LIMIT if they never do. */
pen_result pen_atlas_lay_out(pen_atlas *atlas, pen_atlas_limits limits);

#endif
