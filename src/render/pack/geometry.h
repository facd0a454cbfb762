/* Meshes, instances and their BVHs on the GPU: the buffers "geometry" and "instances". */
#ifndef PEN_RENDER_GEOMETRY_H
#define PEN_RENDER_GEOMETRY_H

#include "device/device.h"
#include "render/layout/geometry.h"
#include "render/pack/bvh.h"
#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_geometry {
    /* In the scene's order, hidden ones included. */
    PEN_ARRAY(pen_device_instance) instances;
    PEN_ARRAY(pen_box) instance_bounds;
    /* The world position that all positions on the GPU are relative to, these boxes included: the
     * origin, unless the scene lies far from it for its size. It depends on the scene alone. */
    float anchor[3];
    pen_box bounds; /* around the visible instances; zeros if there are none */
    pen_features
        features; /* FEATURE_COLORS and FEATURE_LINES_OR_POINTS, of the visible instances */
    uint64_t drawn_primitives, stored_primitives; /* of visible instances, and of their meshes */
    uint64_t instances_version;                   /* changes when any of the above does */
    uint64_t bvh_bytes;
    float lowest;    /* see pen_geometry_lowest() */
    int lowest_axis; /* along which that was found; 0 if it is out of date */
    struct pen_geometry_state *state;
} pen_geometry;

/* Uploads the meshes and instances that changed. */
pen_result pen_geometry_sync(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene);
/* After that, for a frame whose shaders include trace.wgsl. With `build`, it builds or refits the
 * BVHs that changed. Without, no ray will be traced, and it does nothing. */
pen_result pen_geometry_sync_bvh(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene,
                                 bool build);
/* After a sync: the height of the lowest vertex. `bounds` reaches below it around turned instances.
 * It reads vertices only if the instances have changed. */
float pen_geometry_lowest(pen_geometry *geometry, const pen_scene *scene);
/* Frees the host's memory, and leaves it zeroed. */
void pen_geometry_release(pen_geometry *geometry);

#endif
