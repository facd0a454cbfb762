/* The textures that materials use, on the GPU: "atlas" and "atlas_levels" of texture.wgsl. */
#ifndef PEN_RENDER_TEXTURES_H
#define PEN_RENDER_TEXTURES_H

#include "device/device.h"
#include "render/pack/atlas.h"
#include "render/pack/scene_version.h"

/* Empty when zeroed. */
typedef struct pen_textures {
    pen_scene_version synced;
    pen_atlas atlas;
} pen_textures;

/* Uploads what changed. Both resources exist afterwards, even if no material has a map. */
pen_result pen_textures_sync(pen_textures *textures, pen_device *gpu, const pen_scene *scene);
/* Frees the host's memory, and leaves it zeroed. */
void pen_textures_release(pen_textures *textures);

#endif
