#include "base/array.h"

#include <string.h>
#include <sys/mman.h>

pen_result pen_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > SIZE_MAX / 2 / item_size)
        return pen_out_of_memory();
    size_t grown = PEN_MAX(wanted, 2 * *capacity);
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, grown * item_size);
    if (!block)
        return pen_out_of_memory();
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return PEN_OK;
}

void *pen_calloc_dense(size_t count, size_t size) {
    char *block = calloc(count, size);
#ifndef __EMSCRIPTEN__
    const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)block % page;
    if (block && count * size >= skipped + page)
        madvise(block + skipped, (count * size - skipped) / page * page, MADV_HUGEPAGE);
#endif
    return block;
}
