/* The volume that a camera stands in, as under water. */
#ifndef PEN_RENDER_EYE_MEDIUM_H
#define PEN_RENDER_EYE_MEDIUM_H

#include "scene/scene.h"

/* The number that shaders know its material by, or 0 in the air. Of nested ones, the smallest. */
uint32_t pen_find_eye_medium(const pen_scene *scene, const float eye[3]);

#endif
