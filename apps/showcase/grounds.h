/* All that stands still: sky, paving, temple and sculptures. Lengths are metres. */
#ifndef SHOWCASE_GROUNDS_H
#define SHOWCASE_GROUNDS_H

#include "workshop.h"

#include <stdbool.h>

void grounds_add_sky(workshop *shop);
void grounds_add_paving(workshop *shop);
void grounds_add_buildings(workshop *shop);

/* Whether a lantern can stand there. */
bool grounds_are_free_at(xyz at);

/* The moon and the lights of the buildings, most telling first. False past the last. */
bool grounds_get_light(uint32_t index, pen_light_desc *light);

#endif
