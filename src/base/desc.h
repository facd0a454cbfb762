/* Public structs carry their size, so that programs and libraries of different ages work together.
 */
#ifndef PEN_BASE_DESC_H
#define PEN_BASE_DESC_H

#include "base/error.h"

#include <stdbool.h>

/* Copies a caller's struct into a zeroed one of the current size. */
pen_result pen_desc_read(void *current, size_t size, const void *given, const char *type);
/* Fills a caller's struct up to its own size. */
pen_result pen_desc_write(void *given, const void *current, size_t size, const char *type);

#define PEN_DESC_READ(type, current, given) pen_desc_read(current, sizeof(type), given, #type)
#define PEN_DESC_WRITE(type, given, current) pen_desc_write(given, current, sizeof(type), #type)

/* Element `index` of a caller's array, which is stepped by the first one's size. */
static inline const void *pen_desc_at(const void *first, size_t index) {
    return (const char *)first + index * *(const uint32_t *)first;
}

bool pen_all_finite(const float *values, size_t count);

#endif
