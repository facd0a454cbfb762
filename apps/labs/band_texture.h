/* The GGX lab's albedo, which a compute shader paints. */
#ifndef BAND_TEXTURE_H
#define BAND_TEXTURE_H

#include <penumbra.h>

/* Submits the work to the renderer's device, and does not wait for it. The CPU back end has none.
 */
pen_result band_texture_add(pen_scene *scene, pen_renderer *renderer, pen_texture_id *id);

#endif
