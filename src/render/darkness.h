/* Tells why a picture is black. */
#ifndef PEN_RENDER_DARKNESS_H
#define PEN_RENDER_DARKNESS_H

#include "render/plan.h"

/* Warns of a scene with nothing to light it, unless it is the one that was last `warned` of and
 * its lights and environment are as they were. */
void pen_warn_of_darkness(const pen_logger *logger, const pen_scene *scene, const pen_plan *plan,
                          const pen_scene_summary *summary, pen_scene_version *warned);

#endif
