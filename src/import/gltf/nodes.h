/* The node hierarchy, and the scene that is loaded. */
#ifndef PEN_IMPORT_GLTF_NODES_H
#define PEN_IMPORT_GLTF_NODES_H

#include "import/gltf/properties.h"

typedef struct pen_gltf_node {
    uint32_t parent;
    uint32_t in_model; /* where parents come before children */
    uint32_t first_weight, weight_count;
    bool in_scene;
    bool leads_to_mesh; /* it has one, or a node below it has */
    bool moves, morphs; /* in some animation */
} pen_gltf_node;

/* One for each of the file's nodes; NULL on failure. */
static inline pen_gltf_node *pen_gltf_nodes(pen_gltf *gltf) {
    return pen_gltf_states(gltf, GLTF_NODES, sizeof(pen_gltf_node));
}

/* Adds every node to the model, since a joint may lie outside the scene. */
bool pen_gltf_load_nodes(pen_gltf *gltf);
/* Places all that was added to the nodes. */
bool pen_gltf_finish_nodes(pen_gltf *gltf);
/* Returns whether `path` is that of something in a node that can be animated. */
bool pen_gltf_aim_at_node(const pen_gltf_node *node, const char *path, pen_gltf_aim *aim);

#endif
