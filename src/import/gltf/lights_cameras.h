/* Lights and cameras: each is defined once, and placed by any number of nodes. */
#ifndef PEN_IMPORT_GLTF_LIGHTS_CAMERAS_H
#define PEN_IMPORT_GLTF_LIGHTS_CAMERAS_H

#include "import/gltf/properties.h"

/* `kind` is GLTF_LIGHTS or GLTF_CAMERAS. They are added in the order of their definitions. */
bool pen_gltf_load_lights_or_cameras(pen_gltf *gltf, pen_gltf_kind kind);
/* Returns whether `path` is that of something in one that can be animated. */
bool pen_gltf_aim_at_light_or_camera(pen_gltf *gltf, pen_gltf_kind kind, uint32_t index,
                                     const char *path, pen_gltf_aim *aim);

#endif
