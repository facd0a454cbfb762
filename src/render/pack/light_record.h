/* Turns a light's description into its record. */
#ifndef PEN_RENDER_LIGHT_RECORD_H
#define PEN_RENDER_LIGHT_RECORD_H

#include "render/layout/lights.h"
#include "scene/scene.h"

/* Fills all but the position and the tables. */
pen_light_record pen_light_record_of(const pen_scene *scene, const pen_light_desc *light);

#endif
