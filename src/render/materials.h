/* A scene's materials on the GPU: the buffer "materials", as material_record.wgsl reads it. */
#ifndef PEN_RENDER_MATERIALS_H
#define PEN_RENDER_MATERIALS_H

#include "device/device.h"
#include "render/visit.h"

/* Empty when zeroed. */
typedef struct pen_materials {
    uint32_t features; /* the FEATURE_* bits that the instances' materials call for */
    pen_visit visit;
    struct pen_albedo_table *albedos;
    PEN_ARRAY(uint32_t) features_of; /* each material; the default one is first */
} pen_materials;

/* Uploads the materials if any changed. */
pen_result pen_materials_sync(pen_materials *materials, pen_device *gpu, const pen_scene *scene);
/* Frees the host's memory, and leaves it zeroed. */
void pen_materials_release(pen_materials *materials);

#endif
