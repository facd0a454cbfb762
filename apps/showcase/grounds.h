/* All that stands still: sky, paving, temple and sculptures. Lengths are metres. */
#ifndef SHOWCASE_GROUNDS_H
#define SHOWCASE_GROUNDS_H

#include "builder.h"

#include <stdbool.h>

void grounds_add_sky(scene_builder *builder);
void grounds_add_paving(scene_builder *builder);
void grounds_add_buildings(scene_builder *builder);

/* Whether a lantern can stand there. */
bool grounds_are_free_at(xyz at);

/* The moon and the lights of the buildings, most telling first. False past the last. */
bool grounds_get_light(uint32_t index, pen_light_desc *light);

#endif
