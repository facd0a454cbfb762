/* The photograph of PEN_BACKGROUND_IMAGE on the device, as photograph.wgsl reads it. */
#ifndef PEN_RENDER_PHOTOGRAPH_H
#define PEN_RENDER_PHOTOGRAPH_H

#include "device/device.h"
#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_photograph {
    pen_scene_version synced;
    uint64_t texture;
    uint32_t halvings;
} pen_photograph;

pen_result pen_photograph_check(const pen_scene *scene, const pen_render_desc *desc);
/* Without a photograph, it leaves a stand-in to bind. */
pen_result pen_photograph_sync(pen_photograph *photograph, pen_device *gpu, const pen_scene *scene,
                               const pen_render_desc *desc);

#endif
