/* Instances, the geometry heap and its BVH records. */
#ifndef PEN_RENDER_LAYOUT_GEOMETRY_H
#define PEN_RENDER_LAYOUT_GEOMETRY_H

#include "render/layout/types.h"

/* Instance.flags */
#define INSTANCE_HAS_UV01 1u /* the four optional vertex planes, in their order */
#define INSTANCE_HAS_UV23 2u
#define INSTANCE_HAS_COLORS 4u
#define INSTANCE_HAS_TANGENTS 8u
#define INSTANCE_LINES 16u
#define INSTANCE_POINTS 32u
#define INSTANCE_MIRRORED 64u
#define INSTANCE_DOUBLE_SIDED 128u
#define INSTANCE_MASKED 256u
#define INSTANCE_SEE_THROUGH 512u /* blended or transmitting */
#define INSTANCE_NO_SHADOW 1024u
#define INSTANCE_HIDDEN 2048u    /* also when it has no extent */
#define INSTANCE_SOLID 4096u     /* transmitting, with a volume */
#define INSTANCE_NO_LIGHT 16384u /* its glow lights nothing */
#define INSTANCE_HOLLOW 32768u   /* its mesh is a sheet, or faces inwards */

typedef struct Instance {
    wgsl_mat3x4f world_from_mesh, mesh_from_world; /* the rows, so `vec4f(p, 1) * m` applies one */
    uint32_t primitives, vertices;                 /* addresses in the heap */
    uint32_t vertex_count;
    uint32_t flags;    /* INSTANCE_* */
    uint32_t material; /* 1 + its index in the scene; 0 is the default material */
    uint32_t primitive_count;
    float inside_out_radius; /* around the mesh's origin, if it is closed and faces inwards */
    uint32_t unused;         /* so that the host can compare bytes */
} pen_device_instance;

/* In place of a vertex's packed normal. */
#define NO_NORMAL 0x80008000u

/* The last word of a BVH record. A BVH_FOR_* bit, shifted by a child's number, tells that rays of
 * that kind can hit something in the child. */
#define BVH_FOR_ALL 1u
#define BVH_FOR_SHADOWS 16u
#define BVH_FOR_LAYERS 256u
#define BVH_TRIANGLE 4096u
#define BVH_INSTANCE 8192u
#define BVH_RECORD_CELLS 3u

/* The rasteriser's unit of work, in primitives. */
#define CLUSTER_SIZE 16u
#define RASTER_CULL_GROUP 32u /* clusters */

#endif
