/* Textures whose pixels are already on a host's device. */
#ifndef PEN_RENDER_DEVICE_TEXTURE_H
#define PEN_RENDER_DEVICE_TEXTURE_H

#include "device/device.h"
#include "render/pack/atlas.h"
#include "scene/scene.h"

uint32_t pen_device_texture_levels(const pen_texture *texture);
/* Records the copies of its levels and their borders into "atlas". */
pen_result pen_device_texture_copy(pen_device *gpu, const pen_texture *texture,
                                   const pen_atlas_entry *entry);

#endif
