/* Builds the tree over emissive triangles that render/layout/lights.h describes. */
#ifndef PEN_RENDER_EMITTER_TREE_H
#define PEN_RENDER_EMITTER_TREE_H

#include "render/layout/lights.h"

#include <stddef.h>

typedef struct pen_emitter {
    float center[3], half_size[3]; /* of its box */
    float normal[3];
    float power;     /* luminance times area; above 0 */
    float two_sided; /* 1 or 0 */
    uint32_t instance, primitive;
} pen_emitter;

/* Puts the emitters, of which there is at least one, in the order of the leaves, and fills
 * 2 count - 1 nodes. */
void pen_emitter_tree_build(pen_emitter *emitters, uint32_t count, pen_emitter_node *nodes);

#endif
