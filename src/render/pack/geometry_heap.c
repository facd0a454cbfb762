#include "render/pack/geometry_heap.h"

#include "base/cancel.h"

#include <string.h>

enum {
    ADDRESS_BITS = 28,     /* what an entry of trace.wgsl's stack has room for */
    OTHER_BUFFERS_USED = 7 /* by the heaviest kernel; the heap's pages get the rest */
};

static uint64_t most_bytes(const pen_device *gpu) {
    uint32_t buffers = gpu->limits.storage_buffers;
    uint64_t pages = buffers > OTHER_BUFFERS_USED ? buffers - OTHER_BUFFERS_USED : 1;
    uint64_t bytes = PEN_MIN(gpu->limits.buffer_bytes, pages * pen_device_page_bytes(gpu));
    return PEN_MIN(bytes, (uint64_t)sizeof(pen_cell) << ADDRESS_BITS);
}

static void remove_gap(pen_heap *heap, size_t index) {
    pen_span *gap = heap->gaps.items + index;
    memmove(gap, gap + 1, (--heap->gaps.count - index) * sizeof *gap);
}

pen_result pen_heap_allocate(pen_heap *heap, const pen_device *gpu, uint64_t cells,
                             pen_span *span) {
    for (size_t i = 0; i < heap->gaps.count; i++) {
        pen_span *gap = &heap->gaps.items[i];
        if (gap->count < cells)
            continue;
        *span = (pen_span){gap->first, (uint32_t)cells};
        *gap = (pen_span){gap->first + span->count, gap->count - span->count};
        if (!gap->count)
            remove_gap(heap, i);
        return PEN_OK;
    }
    uint32_t end = PEN_HEAP_RESERVED + heap->used;
    if ((end + cells) * sizeof(pen_cell) > most_bytes(gpu))
        return pen_fail(PEN_ERROR_LIMIT,
                        "the scene's meshes and their ray-tracing hierarchies need more than the "
                        "%.0f MiB that %s allows",
                        (double)most_bytes(gpu) / (1 << 20), gpu->info.name);
    *span = (pen_span){end, (uint32_t)cells};
    heap->used += span->count;
    return PEN_OK;
}

static size_t gaps_before(const pen_heap *heap, uint32_t address) {
    size_t low = 0, high = heap->gaps.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heap->gaps.items[middle].first < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pen_result pen_heap_free(pen_heap *heap, pen_span *span) {
    if (!span->count)
        return PEN_OK;
    PEN_TRY(PEN_RESERVE(heap->gaps, heap->gaps.count + 1));
    pen_span freed = *span, *gaps = heap->gaps.items;
    *span = (pen_span){0};
    size_t at = gaps_before(heap, freed.first);
    if (at < heap->gaps.count && gaps[at].first == freed.first + freed.count) {
        freed.count += gaps[at].count;
        remove_gap(heap, at);
    }
    if (at && gaps[at - 1].first + gaps[at - 1].count == freed.first) {
        at--;
        freed = (pen_span){gaps[at].first, gaps[at].count + freed.count};
        remove_gap(heap, at);
    }
    if (freed.first + freed.count == PEN_HEAP_RESERVED + heap->used) {
        heap->used -= freed.count;
        return PEN_OK;
    }
    memmove(gaps + at + 1, gaps + at, (heap->gaps.count++ - at) * sizeof *gaps);
    gaps[at] = freed;
    return PEN_OK;
}

pen_result pen_heap_fit(pen_heap *heap, pen_device *gpu) {
    if (pen_device_buffer(gpu, "geometry",
                          ((uint64_t)PEN_HEAP_RESERVED + heap->used) * sizeof(pen_cell)))
        heap->generation++;
    return pen_device_check(gpu);
}

pen_result pen_heap_write(pen_heap *heap, pen_device *gpu, uint32_t address, uint32_t count,
                          pen_cell **cells) {
    bool full = heap->pending.count + count > PEN_HEAP_MOST_WRITE;
    if (full || address != heap->pending_address + heap->pending.count) {
        pen_heap_flush(heap, gpu);
        heap->pending_address = address;
        /* So that the driver's copies of a large upload do not pile up. */
        if (full)
            PEN_TRY(pen_device_submit(gpu));
        PEN_TRY(pen_check_cancelled());
    }
    PEN_TRY(PEN_RESERVE(heap->pending, heap->pending.count + count));
    *cells = heap->pending.items + heap->pending.count;
    heap->pending.count += count;
    return PEN_OK;
}

void pen_heap_flush(pen_heap *heap, pen_device *gpu) {
    if (heap->pending.count)
        pen_device_write(gpu, "geometry", (uint64_t)heap->pending_address * sizeof(pen_cell),
                         heap->pending.items, heap->pending.count * sizeof(pen_cell));
    heap->pending.count = 0;
}

void pen_heap_release(pen_heap *heap) {
    free(heap->gaps.items);
    free(heap->pending.items);
    *heap = (pen_heap){0};
}
