/* No hierarchy can part surfaces that lie in one place: a ray through them must test them all. */
#ifndef PEN_RENDER_PACK_OVERDRAW_H
#define PEN_RENDER_PACK_OVERDRAW_H

#include "scene/scene.h"

/* Gives PEN_ERROR_LIMIT if a ray through the scene would meet too many surfaces. */
pen_result pen_check_overdraw(const pen_scene *scene);

#endif
