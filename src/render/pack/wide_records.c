#include "render/pack/wide_records.h"

#include "base/parallel.h"
#include "render/layout/geometry.h"
#include "render/pack/wide_layout.h"

#include <math.h>
#include <string.h>

enum { CELLS_IN_LINE = 4, LINKS_PER_JOB = 1 << 10, LINKS_PER_WRITE = 1 << 14 };
/* The offset of a triangle that lies in its parent's pack has this bit. */
static const uint32_t PACKED = 1u << 31;

typedef union word {
    float number;
    uint32_t bits;
} word;

static uint32_t on_cache_line(uint32_t address) {
    return (address + CELLS_IN_LINE - 1) / CELLS_IN_LINE * CELLS_IN_LINE;
}

static uint32_t tag_of(const pen_wide_bvh *bvh, uint32_t index) {
    const uint32_t *links = bvh->shape->links, count = pen_link_children(links[index]);
    if (!count)
        return bvh->form.packs ? 1 : WIDE_INSTANCE;
    for (uint32_t i = 0; i < count && bvh->form.packs; i++)
        if (pen_link_children(links[pen_link_target(links[index]) + i]))
            return WIDE_NODE;
    return bvh->form.packs ? count : WIDE_NODE;
}

static uint32_t cells_of(const pen_wide_bvh *bvh, uint32_t tag) {
    if (tag == WIDE_INSTANCE)
        return sizeof(pen_wide_instance) / sizeof(pen_cell);
    return (tag == WIDE_NODE ? WIDE_NODE_ROWS : WIDE_PACK_ROWS) * bvh->form.width / 4;
}

uint64_t pen_wide_lay_out(const pen_wide_bvh *bvh) {
    uint64_t cells = 0;
    for (uint32_t i = 0; i < bvh->shape->count; i++)
        bvh->fits[i].offset = 0;
    for (uint32_t i = 0; i < bvh->shape->count; i++) {
        const bool is_packed = bvh->fits[i].offset;
        bvh->fits[i].offset |= (uint32_t)cells;
        if (is_packed)
            continue;
        const uint32_t link = bvh->shape->links[i], tag = tag_of(bvh, i);
        cells += cells_of(bvh, tag);
        for (uint32_t child = 0; tag != WIDE_NODE && child < pen_link_children(link); child++)
            bvh->fits[pen_link_target(link) + child].offset = PACKED;
    }
    /* In coarse steps, so that the room of one mesh suits the next of its size. */
    uint64_t step = CELLS_IN_LINE;
    while (step * 8 < cells)
        step *= 2;
    return (cells + step - 1) / step * step + CELLS_IN_LINE;
}

uint32_t pen_wide_root(pen_bvh_form form, uint32_t items, uint32_t address) {
    const uint32_t tag = form.packs ? (items <= form.width ? items : WIDE_NODE)
                                    : (items == 1 ? WIDE_INSTANCE : WIDE_NODE);
    return pen_wide_link(on_cache_line(address), tag);
}

typedef struct job {
    const pen_wide_bvh *bvh;
    uint32_t address, first, end;
    pen_cell *cells; /* from the first link's offset on */
} job;

static uint32_t offset_of(const pen_wide_bvh *bvh, uint32_t index) {
    return bvh->fits[index].offset & ~PACKED;
}

static void write_node(const job *work, uint32_t link, word *rows) {
    const pen_wide_bvh *bvh = work->bvh;
    const size_t width = bvh->form.width;
    for (uint32_t lane = 0; lane < pen_link_children(link); lane++) {
        const uint32_t child = pen_link_target(link) + lane;
        const pen_bvh_fit *fit = &bvh->fits[child];
        for (size_t axis = 0; axis < 3; axis++) {
            const float low = fit->box.min[axis], high = fit->box.max[axis];
            rows[(WIDE_LOW + axis) * width + lane].number = low - WIDE_ROUNDING * fabsf(low);
            rows[(WIDE_HIGH + axis) * width + lane].number = high + WIDE_ROUNDING * fabsf(high);
        }
        rows[WIDE_LINKS * width + lane].bits =
            pen_wide_link(work->address + fit->offset, tag_of(bvh, child));
        rows[WIDE_RAYS * width + lane].bits = fit->rays;
    }
}

static void write_pack(const pen_wide_bvh *bvh, const uint32_t *leaves, uint32_t count,
                       word *rows) {
    const size_t width = bvh->form.width;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint32_t primitive = pen_link_target(leaves[lane]);
        pen_cell corners[BVH_RECORD_CELLS];
        bvh->items->write(bvh->items->context, primitive, corners);
        for (size_t row = 0; row < 9; row++)
            rows[row * width + lane].number = corners[row / 3].floats[row % 3];
        rows[WIDE_PRIMITIVES * width + lane].bits = primitive;
    }
}

static void write_records(void *context, size_t index) {
    const job *work = context;
    const pen_wide_bvh *bvh = work->bvh;
    const uint32_t first = work->first + (uint32_t)index * LINKS_PER_JOB;
    for (uint32_t i = first; i < PEN_MIN(first + LINKS_PER_JOB, work->end); i++) {
        if (bvh->fits[i].offset & PACKED)
            continue;
        const uint32_t *links = bvh->shape->links, tag = tag_of(bvh, i);
        pen_cell *record = work->cells + (offset_of(bvh, i) - offset_of(bvh, work->first));
        memset(record, 0, cells_of(bvh, tag) * sizeof *record);
        if (tag == WIDE_NODE)
            write_node(work, links[i], (word *)record);
        else if (tag == WIDE_INSTANCE)
            bvh->items->write(bvh->items->context, pen_link_target(links[i]), record);
        else
            write_pack(bvh, links + (pen_link_children(links[i]) ? pen_link_target(links[i]) : i),
                       tag, (word *)record);
    }
}

pen_result pen_wide_write(const pen_wide_bvh *bvh, pen_heap *heap, pen_device *device,
                          uint32_t address) {
    for (uint32_t first = 0; first < bvh->shape->count; first += LINKS_PER_WRITE) {
        job work = {bvh, on_cache_line(address), first,
                    PEN_MIN(first + LINKS_PER_WRITE, bvh->shape->count), NULL};
        const uint32_t last = work.end - 1, start = offset_of(bvh, first);
        const uint32_t end =
            offset_of(bvh, last) +
            (bvh->fits[last].offset & PACKED ? 0 : cells_of(bvh, tag_of(bvh, last)));
        PEN_TRY(pen_heap_write(heap, device, work.address + start, end - start, &work.cells));
        pen_parallel_for(pen_divide_up(work.end - first, LINKS_PER_JOB), write_records, &work);
    }
    return PEN_OK;
}
