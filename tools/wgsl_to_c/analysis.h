/* Finds what a unit needs, which of that differs between lanes, and where it is best computed. */
#ifndef WGSL_ANALYSIS_H
#define WGSL_ANALYSIS_H

#include "ir.h"

/* Leaves only live nodes in the regions. */
void analyse(Unit *unit);

/* Whether it changes anything but the unit's own variables. */
bool has_effects(const Node *node);

#endif
