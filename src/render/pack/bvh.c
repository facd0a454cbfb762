#include "render/pack/bvh.h"

#include "base/cancel.h"
#include "base/parallel.h"

#include <float.h>
#include <string.h>

enum {
    BINS = 16,
    /* Items are binned by their centre's x, y and z, and by their size: a floor under many small
     * things has no centre that tells it from them. */
    KEYS = 4,
    SIZE_KEY = 3,
    /* Of more items than this, only a sample is binned, and those that are much the largest. */
    SAMPLE_ITEMS = 256,
    /* Up to this many items of about one size are simply cut across the middle. */
    FEW_ITEMS = 32,
    PARALLEL_ITEMS = 1 << 14,
    PARALLEL_DEPTH = 3
};

static const uint32_t LEAF = 1u << 31;

/* Four floats a side, so that the compiler can treat each side as one vector. */
typedef struct range {
    float low[KEYS], high[KEYS];
} range;

typedef struct item {
    float min[3];
    uint32_t id;
    float max[3], half_size;
} item;

/* Some neighbouring items, with the range of their keys. */
typedef struct group {
    uint32_t first, count;
    range keys;
    float area;
} group;

/* Each child but a node's first starts at an item where no other such does, and is kept there. A
 * node is numbered by its second child. So threads need no counter, and the tree does not depend on
 * their timing. A child is a node's number, or LEAF and an item's. */
typedef struct sibling {
    uint32_t first, own;
    uint32_t next; /* 0 after the last */
} sibling;

typedef struct builder {
    pen_bvh_form form;
    item *items;
    sibling *siblings;
} builder;

static const range NOTHING = {{FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
                              {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}};

static inline void widen(range *restrict to, const range *restrict by) {
    for (int i = 0; i < KEYS; i++)
        to->low[i] = PEN_MIN(to->low[i], by->low[i]);
    for (int i = 0; i < KEYS; i++)
        to->high[i] = PEN_MAX(to->high[i], by->high[i]);
}

static inline float area_of(const range *box) {
    float x = box->high[0] - box->low[0], y = box->high[1] - box->low[1];
    return x * y + (x + y) * (box->high[2] - box->low[2]);
}

static inline range box_of_item(const item *one) {
    return (range){{one->min[0], one->min[1], one->min[2], one->half_size},
                   {one->max[0], one->max[1], one->max[2], one->half_size}};
}

static inline range keys_of(const range *box) {
    range keys;
    for (int i = 0; i < KEYS; i++)
        keys.low[i] = keys.high[i] = box->low[i] + box->high[i];
    return keys;
}

static group measure(const item *items, uint32_t first, uint32_t count) {
    range all = NOTHING, all_keys = NOTHING;
    for (const item *one = items + first; one < items + first + count; one++) {
        range box = box_of_item(one), keys = keys_of(&box);
        widen(&all, &box);
        widen(&all_keys, &keys);
    }
    return (group){first, count, all_keys, area_of(&all)};
}

typedef struct binning {
    int count;
    float low[KEYS], scale[KEYS];
} binning;

static float spread_of(const group *whole, int key) {
    return whole->keys.high[key] - whole->keys.low[key];
}

static int longest_axis(const group *whole) {
    int axis = spread_of(whole, 1) > spread_of(whole, 0);
    return spread_of(whole, 2) > spread_of(whole, axis) ? 2 : axis;
}

static binning binning_for(const group *whole, int count) {
    binning bins = {.count = count};
    for (int key = 0; key < KEYS; key++) {
        float spread = spread_of(whole, key);
        bins.low[key] = whole->keys.low[key];
        bins.scale[key] = spread > 1e-30f ? ((float)bins.count - 0.01f) / spread : 0;
    }
    return bins;
}

static inline int bin_of(const binning *bins, const range *box, int key) {
    return (int)((box->low[key] + box->high[key] - bins->low[key]) * bins->scale[key]);
}

/* The same, without a round trip through memory for a key that is not a constant. */
static inline int bin_of_item(const binning *bins, const item *one, int key) {
    const float sum = key == SIZE_KEY ? 2 * one->half_size : one->min[key] + one->max[key];
    return (int)((sum - bins->low[key]) * bins->scale[key]);
}

typedef struct cut {
    int key, bin; /* the first bin of the second part; 0 if no cut parts the items */
    float cost;
} cut;

/* Items are paid for in packs, whose size less one is `spare`. */
static void try_cuts(const range *boxes, const uint32_t *counts, int bin_count, uint32_t total,
                     uint32_t spare, int key, cut *best) {
    float area_after[BINS];
    range sum = NOTHING;
    for (int bin = bin_count - 1; bin > 0; bin--) {
        widen(&sum, &boxes[bin]);
        area_after[bin] = area_of(&sum);
    }
    sum = NOTHING;
    uint32_t before = 0;
    for (int bin = 1; bin < bin_count; bin++) {
        widen(&sum, &boxes[bin - 1]);
        before += counts[bin - 1];
        float cost = area_of(&sum) * (float)((before + spare) & ~spare) +
                     area_after[bin] * (float)((total - before + spare) & ~spare);
        if (before && before < total && (!best->bin || cost < best->cost))
            *best = (cut){key, bin, cost};
    }
}

static cut cheapest_cut(const item *items, const group *whole, const binning *bins,
                        uint32_t spare) {
    range boxes[KEYS][BINS];
    uint32_t counts[KEYS][BINS] = {{0}}, total = 0;
    for (int bin = 0; bin < bins->count; bin++)
        for (int key = 0; key < KEYS; key++)
            boxes[key][bin] = NOTHING;
    uint32_t stride = whole->count / SAMPLE_ITEMS | 1, next_sample = 0;
    float large = spread_of(whole, longest_axis(whole)) / 16;
    for (uint32_t i = 0; i < whole->count; i++) {
        uint32_t weight = items[i].half_size > large ? 1 : i == next_sample ? stride : 0;
        next_sample += i == next_sample ? stride : 0;
        if (!weight)
            continue;
        range box = box_of_item(&items[i]);
        for (int key = 0; key < KEYS; key++) {
            int bin = bin_of(bins, &box, key);
            widen(&boxes[key][bin], &box);
            counts[key][bin] += weight;
        }
        total += weight;
    }
    cut best = {0};
    for (int key = 0; key < KEYS; key++)
        try_cuts(boxes[key], counts[key], bins->count, total, spare, key, &best);
    return best;
}

static cut cheapest_cut_along(const item *items, const group *whole, const binning *bins,
                              uint32_t spare, int axis) {
    range boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int bin = 0; bin < bins->count; bin++)
        boxes[bin] = NOTHING;
    for (const item *one = items; one < items + whole->count; one++) {
        const range box = box_of_item(one);
        const int bin = bin_of_item(bins, one, axis);
        widen(&boxes[bin], &box);
        counts[bin]++;
    }
    cut best = {0};
    try_cuts(boxes, counts, bins->count, whole->count, spare, axis, &best);
    return best;
}

static cut choose_cut(const item *items, const group *whole, binning *bins, uint32_t spare) {
    bool alike = whole->keys.high[SIZE_KEY] < 2 * whole->keys.low[SIZE_KEY];
    if (whole->count == 2 || (alike && !spare && whole->count <= FEW_ITEMS)) {
        *bins = binning_for(whole, 2);
        return (cut){.key = longest_axis(whole), .bin = 1};
    }
    *bins = binning_for(whole, (int)PEN_MIN(whole->count / 4 + 3, (uint32_t)BINS));
    /* Items that are small beside their group's length are best parted along it. */
    const int axis = longest_axis(whole);
    if (spare && whole->count <= SAMPLE_ITEMS &&
        (alike || whole->keys.high[SIZE_KEY] < spread_of(whole, axis)))
        return cheapest_cut_along(items, whole, bins, spare, axis);
    return cheapest_cut(items, whole, bins, spare);
}

/* Orders the group's items in two parts, and returns how many are in the first. */
static uint32_t partition(item *all, const group *whole, uint32_t spare) {
    item *items = all + whole->first;
    binning bins;
    cut best = choose_cut(items, whole, &bins, spare);
    uint32_t before = 0;
    for (uint32_t i = 0; best.bin && i < whole->count; i++) {
        const bool goes_first = bin_of_item(&bins, &items[i], best.key) < best.bin;
        const item one = items[i];
        items[i] = items[before];
        items[before] = one;
        before += goes_first;
    }
    return before && before < whole->count ? before : whole->count / 2;
}

/* Cuts the largest part until the node is full, or all are single packs. Gives their number. */
static uint32_t divide_by_area(const builder *tree, const group *whole, group *parts) {
    const uint32_t spare = tree->form.packs ? tree->form.width - 1 : 0;
    parts[0] = *whole;
    uint32_t count = 1;
    for (; count < tree->form.width; count++) {
        group *place = NULL;
        for (group *part = parts; part < parts + count; part++)
            if (part->count > spare + 1 && (!place || part->area > place->area))
                place = part;
        if (!place)
            break;
        const group parted = *place;
        const uint32_t before = partition(tree->items, &parted, spare);
        memmove(place + 1, place, (size_t)(parts + count - place) * sizeof *parts);
        place[0] = measure(tree->items, parted.first, before);
        place[1] = measure(tree->items, parted.first + before, parted.count - before);
    }
    return count;
}

static int by_diagonal(const void *first, const void *second) {
    const item *a = first, *b = second;
    float along_a = a->min[0] + a->min[1] + a->min[2], along_b = b->min[0] + b->min[1] + b->min[2];
    if (along_a != along_b)
        return along_a < along_b ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

/* The last resort, for when a part would not fit in the levels that are left. */
static uint32_t divide_evenly(item *items, const group *whole, group *parts) {
    qsort(items + whole->first, whole->count, sizeof *items, by_diagonal);
    for (uint32_t i = 0; i < PEN_BVH_WIDTH; i++) {
        uint32_t start = whole->count * i / PEN_BVH_WIDTH;
        parts[i] =
            measure(items, whole->first + start, whole->count * (i + 1) / PEN_BVH_WIDTH - start);
    }
    return PEN_BVH_WIDTH;
}

typedef struct node_job {
    const builder *tree;
    const group *parts;
    uint32_t depth, *children;
} node_job;

static uint32_t build_group(const builder *tree, const group *whole, uint32_t depth);

static void build_child(void *context, size_t index) {
    const node_job *job = context;
    job->children[index] = build_group(job->tree, &job->parts[index], job->depth + 1);
}

static uint32_t build_group(const builder *tree, const group *whole, uint32_t depth) {
    const item *items = tree->items + whole->first;
    if (whole->count == 1 || (whole->count > PARALLEL_ITEMS && pen_is_cancelled()))
        return LEAF | items->id;
    if (whole->count <= tree->form.width) {
        for (uint32_t i = 1; i < whole->count; i++)
            tree->siblings[whole->first + i] =
                (sibling){LEAF | items->id, LEAF | items[i].id,
                          i + 1 < whole->count ? whole->first + i + 1 : 0};
        return whole->first + 1;
    }
    group parts[PEN_BVH_WIDEST];
    uint32_t children[PEN_BVH_WIDEST], count = divide_by_area(tree, whole, parts);
    const uint32_t room = 1u << 2 * (PEN_BVH_DEPTH - 1 - depth);
    for (size_t i = 0; i < count; i++)
        if (parts[i].count > room)
            count = divide_evenly(tree->items, whole, parts);
    node_job job = {tree, parts, depth, children};
    if (whole->count > PARALLEL_ITEMS && depth < PARALLEL_DEPTH)
        pen_parallel_for(count, build_child, &job);
    else
        for (size_t i = 0; i < count; i++)
            build_child(&job, i);
    for (uint32_t i = 1; i < count; i++)
        tree->siblings[parts[i].first] =
            (sibling){children[0], children[i], i + 1 < count ? parts[i + 1].first : 0};
    return parts[1].first;
}

static uint32_t link_of(const builder *tree, uint32_t node, pen_bvh *bvh) {
    if (node & LEAF)
        return (node & ~LEAF) << 5;
    uint32_t children[PEN_BVH_WIDEST], count = 1, first = bvh->count;
    children[0] = tree->siblings[node].first;
    for (; node; node = tree->siblings[node].next)
        children[count++] = tree->siblings[node].own;
    bvh->count += count;
    for (uint32_t i = 0; i < count; i++)
        bvh->links[first + i] = link_of(tree, children[i], bvh);
    return first << 5 | count;
}

bool pen_bvh_build(pen_bvh *bvh, pen_bvh_form form, uint32_t count, pen_box_fn *box_of,
                   const void *context) {
    builder tree = {form, calloc(count, sizeof *tree.items), calloc(count, sizeof *tree.siblings)};
    free(bvh->links);
    *bvh = (pen_bvh){calloc(count, 2 * sizeof *bvh->links), 0};
    if (tree.items && tree.siblings && bvh->links && !pen_is_cancelled()) {
        for (uint32_t i = 0; i < count; i++) {
            if (i % PARALLEL_ITEMS == PARALLEL_ITEMS - 1 && pen_is_cancelled())
                count = i + 1;
            pen_box box = box_of(context, i);
            float size =
                (box.max[0] - box.min[0]) + (box.max[1] - box.min[1]) + (box.max[2] - box.min[2]);
            tree.items[i] = (item){{box.min[0], box.min[1], box.min[2]},
                                   i,
                                   {box.max[0], box.max[1], box.max[2]},
                                   size / 2};
        }
        group all = measure(tree.items, 0, count);
        bvh->count = 1;
        bvh->links[0] = link_of(&tree, build_group(&tree, &all, 0), bvh);
    }
    free(tree.items);
    free(tree.siblings);
    return bvh->count > 0 && !pen_is_cancelled();
}
