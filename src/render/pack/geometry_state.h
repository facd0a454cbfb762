/* What the files behind geometry.h share. */
#ifndef PEN_RENDER_GEOMETRY_STATE_H
#define PEN_RENDER_GEOMETRY_STATE_H

#include "render/layout/features.h"
#include "render/pack/bvh_records.h"
#include "render/pack/enclosure.h"
#include "render/pack/geometry_heap.h"

/* A BVH and its records in the heap. */
typedef struct pen_stored_bvh {
    pen_bvh shape;
    pen_span span;
    double built_cost;   /* against which refits are judged */
    uint64_t version;    /* of what it was last fitted to */
    uint32_t generation; /* of the heap that it was written to */
} pen_stored_bvh;

typedef struct pen_stored_mesh {
    uint64_t id;       /* 0 in a free slot */
    uint64_t revision; /* of the vertices in the heap */
    uint32_t generation;
    pen_span span; /* the primitives, then the vertex planes */
    uint32_t primitive_count, vertex_count;
    uint32_t flags; /* the INSTANCE_* bits that come from the mesh */
    bool drawn;     /* by a visible instance */
    bool has_job;
    float origin[3]; /* what the stored positions are relative to */
    pen_box bounds;  /* of the stored positions */
    pen_enclosure enclosure;
    pen_stored_bvh bvh;
} pen_stored_mesh;

/* A mesh whose BVH is on its way to the heap. */
typedef struct pen_mesh_job {
    const pen_mesh *mesh;
    pen_stored_mesh *stored;
    pen_bvh_form form;
    pen_bvh_fit *fits;
    uint64_t cells; /* that it needs */
    bool fitted;
} pen_mesh_job;

typedef struct pen_world_box {
    double min[3], max[3];
} pen_world_box;

/* What came of converting some neighbouring instances. */
typedef struct pen_instance_block {
    pen_world_box visible;
    size_t changed_first, changed_end; /* both 0 if none did */
    bool uses_changed;
} pen_instance_block;

/* All that the lists of drawn meshes and traced instances depend on, so moving leaves them be. */
typedef struct pen_instance_use {
    uint32_t slot; /* of its mesh, or PEN_INDEX_NONE if it is hidden */
    uint32_t rays; /* BVH_FOR_*, or 0 if it is not traced */
} pen_instance_use;

typedef struct pen_traced_instance {
    uint32_t index;
    uint32_t rays; /* BVH_FOR_* */
} pen_traced_instance;

/* What pen_looks_into_room() found when it last looked. */
typedef struct pen_room {
    uint64_t instances_version;
    int vertical;
    bool exists;
    pen_box walls;
} pen_room;

typedef struct pen_geometry_state {
    pen_heap heap;
    uint32_t lanes;                    /* the device's: if it has any, the hierarchies are wide */
    PEN_ARRAY(pen_stored_mesh) meshes; /* by the slots of their ids */
    pen_scene_version synced;
    uint64_t checked_instance; /* the id of the last one, when overdraw was checked */
    PEN_ARRAY(pen_instance_block) blocks;
    PEN_ARRAY(pen_instance_use) uses;
    PEN_ARRAY(uint32_t) material_flags; /* the INSTANCE_* bits that each material gives */
    pen_stored_bvh top;
    PEN_ARRAY(pen_traced_instance) traced; /* the instances in `top` */
    bool traced_is_current;
    PEN_ARRAY(pen_bvh_fit) top_fits;
    PEN_ARRAY(pen_mesh_job) jobs;
    pen_room room;
} pen_geometry_state;

static inline pen_stored_mesh *pen_stored_mesh_of(const pen_geometry_state *state, uint64_t id) {
    return &state->meshes.items[pen_id_slot(id)];
}

/* Keeps sums and differences of coordinates finite. */
static inline float pen_within_reach(double value) {
    double capped = PEN_MIN(value, 1e30);
    return (float)PEN_MAX(capped, -1e30);
}

/* Gives new meshes their room in the heap, and takes back that of removed ones. */
pen_result pen_geometry_place_meshes(pen_geometry_state *state, const pen_device *gpu,
                                     const pen_scene *scene);
/* Writes whatever the heap lacks of them. */
pen_result pen_geometry_write_meshes(pen_geometry_state *state, pen_device *gpu,
                                     const pen_scene *scene);
/* Fills the public part of `geometry`, and uploads the instances that differ. */
pen_result pen_geometry_write_instances(pen_geometry *geometry, pen_device *gpu,
                                        const pen_scene *scene);
/* Builds or refits the hierarchies that changed, and uploads them. */
pen_result pen_geometry_write_bvhs(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene);

#endif
