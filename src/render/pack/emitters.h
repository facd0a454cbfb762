/* The scene's emissive triangles, as their part of the "lights" buffer. */
#ifndef PEN_RENDER_EMITTERS_H
#define PEN_RENDER_EMITTERS_H

#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_emitters {
    pen_scene_version synced;
    float anchor[3];
    size_t room;
    PEN_ARRAY(struct pen_glowing_instance) glowing; /* what the rows were made from */
    size_t instance_count;

    uint32_t count;                /* of triangles in the tree */
    uint32_t (*rows)[4];           /* the nodes, the leaves and the map */
    size_t row_count, leaves, map; /* the last two are where those start */
    uint64_t version;              /* changes with the rows */
} pen_emitters;

/* Rebuilds the rows if anything that glows has changed. Instances that would take them past `room`
 * rows are left to scattered rays, which find the same light with more noise. */
pen_result pen_emitters_sync(pen_emitters *emitters, const pen_scene *scene, const float anchor[3],
                             size_t room);
void pen_emitters_release(pen_emitters *emitters);

#endif
