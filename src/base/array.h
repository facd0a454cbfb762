/* Growable arrays whose allocation failures are results. */
#ifndef PEN_BASE_ARRAY_H
#define PEN_BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define PEN_COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))
#define PEN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PEN_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Empty when zeroed; release with free(array.items). */
#define PEN_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the pointer. Capacity at least doubles; new room is not cleared. */
pen_result pen_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define PEN_RESERVE(array, wanted)                                                                 \
    ((wanted) <= (array).capacity                                                                  \
         ? (pen_result)PEN_OK                                                                      \
         : pen_array_grow(&(array).items, &(array).capacity, wanted, sizeof *(array).items))

#define PEN_PUSH(array, ...)                                                                       \
    (PEN_RESERVE(array, (array).count + 1)                                                         \
         ? (pen_result)PEN_ERROR_OUT_OF_MEMORY                                                     \
         : ((array).items[(array).count++] = (__VA_ARGS__), (pen_result)PEN_OK))

/* Fills an empty array with another's items. */
#define PEN_COPY(to, from)                                                                         \
    (!(from).count ? (pen_result)PEN_OK                                                            \
     : PEN_RESERVE(to, (from).count)                                                               \
         ? (pen_result)PEN_ERROR_OUT_OF_MEMORY                                                     \
         : (memcpy((to).items, (from).items, ((to).count = (from).count) * sizeof *(from).items),  \
            (pen_result)PEN_OK))

/* calloc() for a block that will be written whole. A large one asks for huge pages, which spares it
 * thousands of page faults. */
void *pen_calloc_dense(size_t count, size_t size);

static inline size_t pen_divide_up(size_t value, size_t divisor) {
    return (value + divisor - 1) / divisor;
}

#endif
