/* From the top down, each node is split across its longest side, where power times size squared
 * comes out least for the two parts: bright things are set apart early, in tight boxes. */
#include "render/pack/emitter_tree.h"

#include "base/array.h"
#include "base/cancel.h"
#include "base/parallel.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { BINS = 12, WORTH_A_THREAD = 8192 };
/* Below this, parts are halved by count, which bounds the depth. */
enum { DEEPEST_CHOSEN_SPLIT = 40 };

typedef struct bounds {
    float low[3], high[3], power;
} bounds;

static const bounds EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};

/* What a node needs to know of all that is under it. */
typedef struct summary {
    bounds box;
    float normal[3], two_sided; /* means, by power */
} summary;

typedef struct subtree {
    pen_emitter *emitters;
    uint32_t count, depth;
    pen_emitter_node *node, *descendants;
    summary result;
} subtree;

static inline bounds bounds_of(const pen_emitter *emitter) {
    bounds box = {.power = emitter->power};
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = emitter->center[axis] - emitter->half_size[axis];
        box.high[axis] = emitter->center[axis] + emitter->half_size[axis];
    }
    return box;
}

static inline void enclose(bounds *all, const bounds *part) {
    for (int axis = 0; axis < 3; axis++) {
        all->low[axis] = PEN_MIN(all->low[axis], part->low[axis]);
        all->high[axis] = PEN_MAX(all->high[axis], part->high[axis]);
    }
    all->power += part->power;
}

static double cost_of(const bounds *box) {
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size += (double)(box->high[axis] - box->low[axis]) * (box->high[axis] - box->low[axis]);
    return box->power > 0 ? box->power * size : INFINITY;
}

typedef struct binning {
    int axis;
    float low, scale; /* a scale of 0: the centres are all the same */
} binning;

static binning choose_axis(const pen_emitter *emitters, uint32_t count) {
    bounds centers = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            centers.low[axis] = PEN_MIN(centers.low[axis], emitters[i].center[axis]);
            centers.high[axis] = PEN_MAX(centers.high[axis], emitters[i].center[axis]);
        }
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (centers.high[axis] - centers.low[axis] > centers.high[longest] - centers.low[longest])
            longest = axis;
    const float size = centers.high[longest] - centers.low[longest];
    return (binning){longest, centers.low[longest], size > 1e-30f ? BINS * 0.9999f / size : 0};
}

static inline int bin_of(binning bins, const pen_emitter *emitter) {
    return (int)((emitter->center[bins.axis] - bins.low) * bins.scale);
}

/* The first bin of the second part. */
static int cheapest_split(const pen_emitter *emitters, uint32_t count, binning bins) {
    bounds boxes[BINS], running = EMPTY;
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const bounds box = bounds_of(&emitters[i]);
        enclose(&boxes[bin_of(bins, &emitters[i])], &box);
    }
    double costs[BINS];
    for (int bin = 1; bin < BINS; bin++) {
        enclose(&running, &boxes[bin - 1]);
        costs[bin] = cost_of(&running);
    }
    int best = BINS - 1;
    running = EMPTY;
    for (int bin = BINS - 1; bin > 0; bin--) {
        enclose(&running, &boxes[bin]);
        costs[bin] += cost_of(&running);
        best = costs[bin] < costs[best] ? bin : best;
    }
    return best;
}

/* Returns how many come first: at least one, and not all. */
static uint32_t partition(const subtree *tree) {
    pen_emitter *emitters = tree->emitters;
    if (tree->count == 2 || tree->depth >= DEEPEST_CHOSEN_SPLIT)
        return tree->count / 2;
    const binning bins = choose_axis(emitters, tree->count);
    if (bins.scale == 0)
        return tree->count / 2;
    const int split = tree->count <= 8 ? BINS / 2 : cheapest_split(emitters, tree->count, bins);
    uint32_t first = 0, end = tree->count;
    for (;;) {
        while (bin_of(bins, &emitters[first]) < split)
            first++;
        while (bin_of(bins, &emitters[end - 1]) >= split)
            end--;
        if (first == end)
            return first;
        const pen_emitter moved = emitters[first];
        emitters[first] = emitters[end - 1];
        emitters[end - 1] = moved;
    }
}

static summary merge(summary a, const summary *b) {
    enclose(&a.box, &b->box);
    const float share = b->box.power / a.box.power;
    /* A surface that shines both ways may take whichever normal agrees with the other's. */
    const bool opposed =
        a.normal[0] * b->normal[0] + a.normal[1] * b->normal[1] + a.normal[2] * b->normal[2] < 0;
    const float b_sign = opposed && b->two_sided == 1 ? -1 : 1;
    const float a_sign = opposed && b->two_sided < 1 && a.two_sided == 1 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        a.normal[axis] = a_sign * a.normal[axis] * (1 - share) + b_sign * b->normal[axis] * share;
    a.two_sided += (b->two_sided - a.two_sided) * share;
    return a;
}

static uint32_t upper_half_rounded_up(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits + 0xffff) >> 16;
}

static uint32_t snorm8(float value) {
    return (uint8_t)(int8_t)(value * 127 + (value < 0 ? -0.5f : 0.5f));
}

static pen_emitter_node node_of(const summary *all, uint32_t count) {
    pen_emitter_node node = {
        .power = all->box.power, .facing = snorm8(all->two_sided) << 24, .count = count};
    float half_size[3];
    for (int axis = 0; axis < 3; axis++) {
        half_size[axis] = (all->box.high[axis] - all->box.low[axis]) / 2;
        node.center[axis] = all->box.low[axis] + half_size[axis];
        node.facing |= snorm8(all->normal[axis]) << 8 * axis;
    }
    node.half_size_xy = upper_half_rounded_up(half_size[0]) | upper_half_rounded_up(half_size[1])
                                                                  << 16;
    node.half_size_z = half_size[2];
    return node;
}

static void build(void *subtrees, size_t index) { // NOLINT(misc-no-recursion): under 70 deep
    subtree *tree = (subtree *)subtrees + index;
    if (tree->count == 1 || (tree->count >= WORTH_A_THREAD && pen_is_cancelled())) {
        const pen_emitter *only = tree->emitters;
        tree->result = (summary){.box = bounds_of(only), .two_sided = only->two_sided};
        memcpy(tree->result.normal, only->normal, sizeof only->normal);
    } else {
        const uint32_t first = partition(tree);
        pen_emitter_node *children = tree->descendants;
        subtree parts[2] = {{.emitters = tree->emitters,
                             .count = first,
                             .depth = tree->depth + 1,
                             .node = children,
                             .descendants = children + 2},
                            {.emitters = tree->emitters + first,
                             .count = tree->count - first,
                             .depth = tree->depth + 1,
                             .node = children + 1,
                             .descendants = children + 2 * (size_t)first}};
        if (tree->count >= WORTH_A_THREAD) {
            pen_parallel_for(2, build, parts);
        } else {
            build(parts, 0);
            build(parts, 1);
        }
        tree->result = merge(parts[0].result, &parts[1].result);
    }
    *tree->node = node_of(&tree->result, tree->count);
}

void pen_emitter_tree_build(pen_emitter *emitters, uint32_t count, pen_emitter_node *nodes) {
    build(&(subtree){.emitters = emitters, .count = count, .node = nodes, .descendants = nodes + 1},
          0);
}
