/* Animations, with KHR_animation_pointer. */
#ifndef PEN_IMPORT_GLTF_ANIMATIONS_H
#define PEN_IMPORT_GLTF_ANIMATIONS_H

#include "import/gltf/reader.h"

/* Before the nodes are loaded: notes which of them move or morph. */
bool pen_gltf_mark_animated_nodes(pen_gltf *gltf);
/* After all that they can aim at is loaded. */
bool pen_gltf_load_animations(pen_gltf *gltf);

#endif
