#include "render/pack/bvh_records.h"

#include "base/cancel.h"
#include "base/parallel.h"
#include "render/layout/geometry.h"

#include <math.h>
#include <string.h>

enum { LINKS_PER_JOB = 1 << 11, MOST_RUNS = 128 };
/* Among the BVH_FOR_* bits, marks a node with a part of its subtree in another run. */
static const uint32_t UNFITTED = 1u << 31;

typedef struct job {
    const pen_bvh *bvh;
    const pen_bvh_items *items;
    const pen_bvh_fit *fits;
    uint32_t address, first, count;
    pen_cell *records;
} job;

/* Leaves room for the rounding in a triangle's test, or in an instance's transform. */
static pen_box padded(pen_box box) {
    for (int axis = 0; axis < 3; axis++) {
        float margin = 0x1p-16f * (box.max[axis] - box.min[axis]) + 0x1p-21f * fabsf(box.min[axis]);
        box.min[axis] -= margin;
        box.max[axis] += margin;
    }
    return box;
}

static double area_of(const pen_box *box) {
    double x = box->max[0] - box->min[0], y = box->max[1] - box->min[1];
    return x * y + (x + y) * (box->max[2] - box->min[2]);
}

static pen_bvh_fit enclose(const pen_bvh_fit *children, uint32_t count) {
    pen_bvh_fit all = children[0];
    for (uint32_t child = 1; child < count; child++) {
        for (int axis = 0; axis < 3; axis++) {
            all.box.min[axis] = PEN_MIN(all.box.min[axis], children[child].box.min[axis]);
            all.box.max[axis] = PEN_MAX(all.box.max[axis], children[child].box.max[axis]);
        }
        all.rays |= children[child].rays;
    }
    return all;
}

typedef struct refit {
    const pen_bvh *bvh;
    const pen_bvh_items *items;
    pen_bvh_fit *fits;
    size_t run; /* of links, for one job */
    double areas[MOST_RUNS];
} refit;

/* Links are in depth-first order, so nearly all of a run's nodes have their whole subtree in it. */
static void fit_run(void *context, size_t index) {
    refit *work = context;
    const pen_bvh_items *items = work->items;
    const size_t first = index * work->run, end = PEN_MIN(first + work->run, work->bvh->count);
    const bool cancelled = pen_is_cancelled();
    double area = 0;
    for (size_t i = end; i-- > first;) {
        const uint32_t link = work->bvh->links[i];
        const uint32_t target = pen_link_target(link), count = pen_link_children(link);
        pen_bvh_fit *fit = &work->fits[i];
        if (cancelled) {
            *fit = (pen_bvh_fit){0};
        } else if (!count) {
            fit->box = padded(items->box_of(items->context, target));
            fit->rays = items->rays_of ? items->rays_of(items->context, target)
                                       : BVH_FOR_ALL | BVH_FOR_SHADOWS | BVH_FOR_LAYERS;
        } else {
            *fit = target + count <= end ? enclose(work->fits + target, count)
                                         : (pen_bvh_fit){.rays = UNFITTED};
            area += fit->rays & UNFITTED ? 0 : area_of(&fit->box);
        }
    }
    work->areas[index] = area;
}

/* Returns the area of the nodes that it has fitted. */
static double fit_rest(const refit *work, uint32_t node) {
    if (!(work->fits[node].rays & UNFITTED))
        return 0;
    const uint32_t link = work->bvh->links[node];
    double area = 0;
    for (uint32_t child = 0; child < pen_link_children(link); child++)
        area += fit_rest(work, pen_link_target(link) + child);
    work->fits[node] = enclose(work->fits + pen_link_target(link), pen_link_children(link));
    return area + area_of(&work->fits[node].box);
}

double pen_bvh_refit(const pen_bvh *bvh, const pen_bvh_items *items, pen_bvh_fit *fits) {
    refit work = {bvh, items, fits,
                  .run = PEN_MAX(pen_divide_up(bvh->count, MOST_RUNS), LINKS_PER_JOB)};
    const size_t runs = pen_divide_up(bvh->count, work.run);
    pen_parallel_for(runs, fit_run, &work);
    double area = fit_rest(&work, 0);
    for (size_t i = 0; i < runs; i++)
        area += work.areas[i];
    return area > 0 ? area / area_of(&fits[0].box) : 0;
}

/* A step whose low 16 bits are zero, and of which 255 span more than `extent`. */
static pen_cell step_for(const pen_box *box) {
    pen_cell step = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        float extent = box->max[axis] - box->min[axis];
        if (extent > 0) {
            step.floats[axis] = PEN_MAX(extent * (1 / 254.9f), 1e-30f);
            step.words[axis] = (step.words[axis] + 0xffff) & 0xffff0000;
        }
    }
    return step;
}

static void write_node(const pen_bvh_fit *node, const pen_bvh_fit *children, uint32_t count,
                       uint32_t children_address, pen_cell *record) {
    pen_cell step = step_for(&node->box), low = {{0}}, high = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        float corner = record[0].floats[axis] = node->box.min[axis];
        float per_step = step.words[axis] ? 1 / step.floats[axis] : 0;
        for (uint32_t i = 0; i < count; i++) {
            const pen_box *box = &children[i].box;
            float end = (box->max[axis] - corner) * per_step;
            low.words[axis] |= (uint32_t)((box->min[axis] - corner) * per_step) << 8 * i;
            high.words[axis] |= ((uint32_t)end + (end > 0)) << 8 * i;
        }
    }
    low.words[3] = step.words[0] >> 16 | step.words[1];
    high.words[3] = step.words[2];
    for (uint32_t i = 0; i < count; i++)
        high.words[3] |= children[i].rays << i;
    record[0].words[3] = children_address;
    record[1] = low;
    record[2] = high;
}

static void write_records(void *context, size_t index) {
    const job *work = context;
    size_t end = PEN_MIN((index + 1) * LINKS_PER_JOB, work->count);
    for (size_t i = index * LINKS_PER_JOB; i < end; i++) {
        uint32_t link = work->bvh->links[work->first + i], target = pen_link_target(link);
        pen_cell *record = work->records + i * BVH_RECORD_CELLS;
        if (pen_link_children(link))
            write_node(&work->fits[work->first + i], &work->fits[target], pen_link_children(link),
                       work->address + target * BVH_RECORD_CELLS, record);
        else
            work->items->write(work->items->context, target, record);
    }
}

void pen_bvh_write(const pen_bvh *bvh, const pen_bvh_items *items, const pen_bvh_fit *fits,
                   uint32_t address, uint32_t first, uint32_t count, pen_cell *records) {
    pen_parallel_for(pen_divide_up(count, LINKS_PER_JOB), write_records,
                     &(job){bvh, items, fits, address, first, count, records});
}
