/* The rasterised visibility pass, which fills the texture "visibility" with the opaque surfaces. */
#ifndef PEN_RENDER_RASTER_H
#define PEN_RENDER_RASTER_H

#include "render/pack/geometry.h"
#include "render/passes/dispatch.h"

/* One for each combination of topology, sidedness and masking. */
enum { PEN_RASTER_DRAWS = 6 };

/* Empty when zeroed. */
typedef struct pen_raster {
    PEN_ARRAY(uint8_t) draw_of_instance;
    PEN_ARRAY(uint32_t) clusters;
    size_t cluster_counts[PEN_RASTER_DRAWS];
    uint64_t instances_version;
    bool listed;
} pen_raster;

/* Culls instances to the picture's frustum, and lists the clusters of the rest. */
pen_result pen_raster_cull(pen_raster *raster, pen_device *gpu, const pen_geometry *geometry,
                           const pen_frame_uniform *frame);
void pen_raster_draw(const pen_raster *raster, pen_device *gpu, const pen_frame_uniform *frame,
                     pen_step step, pen_features features);
void pen_raster_release(pen_raster *raster);

#endif
