/* The "lights" buffer, in rows of 16 bytes, and the lists of tiles. The buffer holds:
 *   - each Light, sorted so that neighbours in space are neighbours in memory: first those with a
 *     range and directional ones, then those with no range, and last those that are off
 *   - the levels of an implicit tree over them: a LightNode of level 0 bounds 8 lights, and one
 *     above it 8 nodes
 *   - a LightTable for each profile and image, and then their texels
 *   - the tree of emissive triangles: its EmitterNodes; an instance and a primitive for each leaf;
 *     and a map back, with a word for each instance that tells where its triangles' words start,
 *     each of which holds a leaf. NO_HIT in the map means "not in the tree". */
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
#define LIGHT_UNLIMITED 256u /* it has a place, and no range */
#define LIGHT_SPHERE 512u
#define LIGHT_RECT 1024u
#define LIGHT_DISC 2048u
#define LIGHT_TUBE 4096u
#define LIGHT_FILTERED 8192u /* by a profile or an image */
#define LIGHT_VISIBLE 16384u
#define LIGHT_FLAT (LIGHT_RECT | LIGHT_DISC)
#define LIGHT_AREA (LIGHT_SPHERE | LIGHT_FLAT | LIGHT_TUBE)

#define LIGHT_ROWS 5u

typedef struct Light {
    wgsl_vec3f position; /* it is uploaded apart, as it changes most */
    float range_squared; /* negative if it is off */
    wgsl_vec3f color;    /* times its greatest intensity */
    uint32_t flags;
    wgsl_vec3f direction;
    float radius; /* of the sphere that holds it; a directional light's angle */
    /* A spot's edge as 1 - cos, and the inverse width of its ramp; a rect's or a disc's half width
     * and half height; a tube's radius and half length. */
    wgsl_vec2f shape;
    float inverse_range_squared;
    uint32_t right;     /* as two snorms: the components that follow the direction's largest */
    wgsl_vec3f falloff; /* the polynomial's coefficients, or the decay in x */
    uint32_t tables;    /* the number of its profile, and in the upper half its image's; or 0 */
} pen_light_record;

#define LIGHT_NODE_ROWS 3u

typedef struct LightNode {
    wgsl_vec3f low; /* `low` and `high` bound the lights' centres */
    float range_squared;
    wgsl_vec3f high;
    float radius; /* the greatest of those that have a size */
    /* Mean intensities over the sphere: of lights with a range, of those without, and of
     * directional ones. */
    wgsl_vec3f power;
    /* The mean direction of the first two's light, as snorms: a unit vector, and the root of how
     * much shorter the mean is. */
    uint32_t heading;
} pen_light_node;

#define LIGHT_TABLE_ROWS 2u

typedef struct LightTable {
    uint32_t start; /* the row of its texels, counted from the first LightTable's */
    uint32_t width, height;
    float scale;
    wgsl_vec2f moments; /* a profile's mean over the sphere, and the mean cosine of its light */
    wgsl_vec2f unused;
} pen_light_table;

#define EMITTER_NODE_ROWS 2u

/* Node 0 is the root. A node's two children lie side by side; the first one's descendants follow
 * them, and then the second's. */
typedef struct EmitterNode {
    wgsl_vec3f center;
    float power;           /* luminance times area */
    uint32_t half_size_xy; /* the upper halves of two floats */
    float half_size_z;
    uint32_t facing; /* four snorms: the mean normal, and the share that shines both ways */
    uint32_t count;  /* of leaves */
} pen_emitter_node;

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
    uint32_t key_bits, top_level, spot_count, tables_start;
    wgsl_vec4u level_starts[LIGHT_TREE_LEVELS / 4u];
    uint32_t emitter_count, emitter_nodes_start, emitter_leaves_start, emitter_map_start;
} pen_light_tree_uniform;

/* What an interactive frame knows of a pixel's direct light; see lib/light/estimate.wgsl. */
typedef struct Estimate {
    wgsl_vec3f guide;
    uint32_t normal; /* packed */
    wgsl_vec3f lit, whole;
} pen_estimate;

#endif
