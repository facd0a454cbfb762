/* Numbers strings in the order in which they are first seen, and finds them in constant time. */
#ifndef PEN_IMPORT_NAMES_H
#define PEN_IMPORT_NAMES_H

#include "base/array.h"

/* Empty when zeroed. */
typedef struct pen_names {
    PEN_ARRAY(char *) texts;
    uint32_t *slots; /* 1 + an index into texts, or 0 */
    size_t slot_count;
    uint64_t seed;
} pen_names;

/* The index of the string, or PEN_INDEX_NONE. */
uint32_t pen_names_find(const pen_names *names, const char *text);
/* Copies the string if it is new, in which case *index is the count from before the call. */
pen_result pen_names_add(pen_names *names, const char *text, uint32_t *index);
void pen_names_release(pen_names *names);

#endif
