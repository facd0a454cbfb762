/* The lights, their tree and the lists of tiles. */
#ifndef PEN_RENDER_LAYOUT_LIGHTS_H
#define PEN_RENDER_LAYOUT_LIGHTS_H

#include "render/layout/types.h"

/* Light.flags */
#define LIGHT_SPOT 1u
#define LIGHT_DIRECTIONAL 2u
#define LIGHT_SHADOWS 4u
#define LIGHT_SQUARED_WINDOW 8u
#define LIGHT_ODD_FALLOFF 16u /* anything but the inverse square */
#define LIGHT_POLYNOMIAL 32u
#define LIGHT_SMOOTHSTEP 64u
#define LIGHT_OFF 128u
#define LIGHT_UNLIMITED 256u /* a point or spot light with no range */

#define LIGHT_WORDS 5u /* vec4s in a light, and in a node of their tree */
#define LIGHT_NODE_WORDS 3u
#define LIGHT_TREE_LEVELS 8u
#define LIGHT_LIST_WORDS 128u /* for each tile, with its header */
#define SORT_GROUP_SIZE 256u

typedef struct LightTree {
    wgsl_vec3f anchor;
    uint32_t count;
    wgsl_vec3f grid_min; /* the box that the sort's keys divide */
    uint32_t shining_count;
    wgsl_vec3f grid_size;
    float large_range_squared;
    uint32_t key_bits, top_level, spot_count;
    wgsl_vec4u level_starts[LIGHT_TREE_LEVELS / 4u];
} pen_light_tree_uniform;

/* What an interactive frame knows of a pixel's direct light; see lib/light/estimate.wgsl. */
typedef struct Estimate {
    wgsl_vec3f guide;
    uint32_t normal; /* packed */
    wgsl_vec3f lit, whole;
} pen_estimate;

#endif
