/* Finds the name that a mistyped one was meant to be. */
#ifndef PEN_SUPPORT_NEAREST_H
#define PEN_SUPPORT_NEAREST_H

#include <stddef.h>

/* Edits (insert, delete, replace, swap neighbours) between the first 63 bytes of each, ignoring
 * letter case. */
size_t pen_edit_distance(const char *a, const char *b);

#endif
