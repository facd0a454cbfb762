/* A scene's materials on the GPU: the buffer "materials", as layout/materials.h describes it. */
#ifndef PEN_RENDER_MATERIALS_H
#define PEN_RENDER_MATERIALS_H

#include "device/device.h"
#include "render/layout/features.h"
#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_materials {
    pen_features features; /* the FEATURE_* bits that the instances' materials call for */
    pen_scene_version synced;
    struct pen_albedo_table *albedos;
    PEN_ARRAY(pen_features) features_of; /* each material; the default one is first */
} pen_materials;

/* Uploads the materials if any changed. */
pen_result pen_materials_sync(pen_materials *materials, pen_device *gpu, const pen_scene *scene);
/* Frees the host's memory, and leaves it zeroed. */
void pen_materials_release(pen_materials *materials);

#endif
