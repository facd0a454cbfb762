/* Ear clipping. Two things keep it from being quadratic: a corner is tested again only when its
 * neighbour goes, and the corners that can block an ear are kept in a k-d tree. */
#include "import/mesh/polygon.h"

#include <math.h>
#include <stdbool.h>

typedef struct pen_ring_corner {
    double at[2];
    uint32_t previous, next;
    bool queued, clipped;
} corner;

/* The middle one of a range is the tree's node for that range, and holds its bounds. */
typedef struct pen_blocker {
    double at[2], low[2], high[2];
    uint32_t corner;
} blocker;

/* Each is taken when the one before finds no more ears, as happens only in a faulty polygon. */
typedef enum strictness { TRUE_EARS, CONVEX_CORNERS, ANY_CORNERS } strictness;

typedef struct clipping {
    pen_triangulator *work;
    corner *ring;
    uint32_t count, left, queue_start, queue_size;
    int64_t steps_left;
} clipping;

enum { LARGEST_FAN = 8, STEPS_PER_CORNER = 1000 };

/* Twice the triangle's area, positive if it is counter-clockwise. */
static double turn(const double a[2], const double b[2], const double c[2]) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static double turn_at(const corner *ring, uint32_t i) {
    return turn(ring[ring[i].previous].at, ring[i].at, ring[ring[i].next].at);
}

/* Drops the axis nearest to Newell's normal, so that the outline runs counter-clockwise. */
static void flatten(corner *ring, const float *positions, const uint32_t *corners, uint32_t count) {
    double normal[3] = {0};
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        const float *a = &positions[3 * (size_t)corners[before]];
        const float *b = &positions[3 * (size_t)corners[i]];
        normal[0] += ((double)a[1] - b[1]) * ((double)a[2] + b[2]);
        normal[1] += ((double)a[2] - b[2]) * ((double)a[0] + b[0]);
        normal[2] += ((double)a[0] - b[0]) * ((double)a[1] + b[1]);
    }
    int axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[axis]) > fabs(normal[2]) ? axis : 2;
    int u = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, v = 3 - axis - u;
    for (uint32_t i = 0; i < count; i++) {
        const float *point = &positions[3 * (size_t)corners[i]];
        ring[i] = (corner){.at = {point[u], point[v]},
                           .previous = (i ? i : count) - 1,
                           .next = i + 1 < count ? i + 1 : 0};
    }
}

static int by_x(const void *a, const void *b) {
    double x = ((const blocker *)a)->at[0], y = ((const blocker *)b)->at[0];
    return (x > y) - (x < y);
}

static int by_y(const void *a, const void *b) {
    double x = ((const blocker *)a)->at[1], y = ((const blocker *)b)->at[1];
    return (x > y) - (x < y);
}

static void build_tree(blocker *range, size_t count, int axis) {
    if (!count)
        return;
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 2; k++) {
            low[k] = PEN_MIN(low[k], range[i].at[k]);
            high[k] = PEN_MAX(high[k], range[i].at[k]);
        }
    axis = low[axis] < high[axis] ? axis : !axis;
    qsort(range, count, sizeof *range, axis ? by_y : by_x);
    size_t middle = count / 2;
    for (int k = 0; k < 2; k++) {
        range[middle].low[k] = low[k];
        range[middle].high[k] = high[k];
    }
    build_tree(range, middle, !axis);
    build_tree(range + middle + 1, count - middle - 1, !axis);
}

static bool touches(const double *const ear[3], const double low[2], const double high[2]) {
    for (int k = 0; k < 2; k++)
        if (low[k] > PEN_MAX(ear[0][k], PEN_MAX(ear[1][k], ear[2][k])) ||
            high[k] < PEN_MIN(ear[0][k], PEN_MIN(ear[1][k], ear[2][k])))
            return false;
    for (int edge = 0; edge < 3; edge++) {
        const double *a = ear[edge], *b = ear[(edge + 1) % 3];
        double innermost[2] = {b[1] > a[1] ? low[0] : high[0], b[0] > a[0] ? high[1] : low[1]};
        if (turn(a, b, innermost) < 0)
            return false;
    }
    return true;
}

static bool coincide(const double a[2], const double b[2]) {
    return a[0] == b[0] && a[1] == b[1];
}

static bool is_blocked(clipping *state, const double *const ear[3], const blocker *range,
                       size_t count) {
    size_t middle = count / 2;
    state->steps_left--;
    if (!count || !touches(ear, range[middle].low, range[middle].high))
        return false;
    const double *at = range[middle].at;
    if (!state->ring[range[middle].corner].clipped && touches(ear, at, at) &&
        !coincide(at, ear[0]) && !coincide(at, ear[1]) && !coincide(at, ear[2]))
        return true;
    return is_blocked(state, ear, range, middle) ||
           is_blocked(state, ear, range + middle + 1, count - middle - 1);
}

static bool is_ear(clipping *state, uint32_t i, strictness level) {
    const corner *ring = state->ring;
    const double *a = ring[ring[i].previous].at, *b = ring[i].at, *c = ring[ring[i].next].at;
    double area = turn(a, b, c);
    state->steps_left--;
    if (level == ANY_CORNERS)
        return true;
    if (area == 0) /* a spike or a repeated corner goes, but one along an edge stays in the mesh */
        return (a[0] - b[0]) * (c[0] - b[0]) + (a[1] - b[1]) * (c[1] - b[1]) >= 0;
    return area > 0 && (level == CONVEX_CORNERS ||
                        !is_blocked(state, (const double *const[]){a, b, c},
                                    state->work->blockers.items, state->work->blockers.count));
}

static void add_triangle(pen_triangulator *work, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *triangle = &work->triangles.items[work->triangles.count];
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
    work->triangles.count += 3;
}

static void enqueue(clipping *state, uint32_t i) {
    if (!state->ring[i].queued)
        state->work->queue.items[(state->queue_start + state->queue_size++) % state->count] = i;
    state->ring[i].queued = true;
}

/* Tests every corner from `start` on, and the neighbours of each that goes. Returns one that is
 * left. Passing over the corner after a fresh ear gives balanced triangles, not a fan of slivers.
 */
static uint32_t clip_round(clipping *state, uint32_t start, strictness level) {
    corner *ring = state->ring;
    for (uint32_t n = 0; n < state->left; n++, start = ring[start].next)
        enqueue(state, start);
    uint32_t put_off = PEN_INDEX_NONE;
    while (state->queue_size && state->left > 2 && state->steps_left > 0) {
        uint32_t i = state->work->queue.items[state->queue_start];
        state->queue_start = (state->queue_start + 1) % state->count;
        state->queue_size--;
        ring[i].queued = false;
        if (i == put_off) {
            put_off = PEN_INDEX_NONE;
            enqueue(state, i);
        } else if (is_ear(state, i, level)) {
            uint32_t before = ring[i].previous, after = ring[i].next;
            add_triangle(state->work, before, i, after);
            ring[before].next = after;
            ring[after].previous = before;
            ring[i].clipped = true;
            state->left--;
            enqueue(state, before);
            enqueue(state, after);
            start = put_off = after;
        }
    }
    return start;
}

static pen_result clip_ears(pen_triangulator *work, uint32_t count) {
    PEN_TRY(PEN_RESERVE(work->queue, count));
    build_tree(work->blockers.items, work->blockers.count, 0);
    clipping state = {.work = work,
                      .ring = work->ring.items,
                      .count = count,
                      .left = count,
                      .steps_left = (int64_t)count * STEPS_PER_CORNER};
    uint32_t start = 0;
    for (strictness level = TRUE_EARS; state.left > 2;) {
        if (state.steps_left <= 0)
            return pen_fail(PEN_ERROR_LIMIT,
                            "a polygon of %u corners is too tangled to triangulate", count);
        uint32_t before = state.left;
        start = clip_round(&state, start, level);
        if (state.left == before)
            level++;
    }
    return PEN_OK;
}

pen_result pen_triangulate(pen_triangulator *work, const float *positions, const uint32_t *corners,
                           uint32_t count) {
    if (count > PEN_MOST_POLYGON_CORNERS)
        return pen_fail(PEN_ERROR_LIMIT, "a face has more than %d corners",
                        PEN_MOST_POLYGON_CORNERS);
    PEN_TRY(PEN_RESERVE(work->triangles, 3 * (size_t)count));
    PEN_TRY(PEN_RESERVE(work->ring, count));
    const corner *ring = work->ring.items;
    work->triangles.count = work->blockers.count = 0;
    flatten(work->ring.items, positions, corners, count);
    for (uint32_t i = 0; i < count; i++)
        if (turn_at(ring, i) <= 0)
            PEN_TRY(PEN_PUSH(work->blockers,
                             (blocker){.at = {ring[i].at[0], ring[i].at[1]}, .corner = i}));
    if (work->blockers.count || count > LARGEST_FAN)
        return clip_ears(work, count);
    for (uint32_t i = 2; i < count; i++)
        add_triangle(work, 0, i - 1, i);
    return PEN_OK;
}

void pen_triangulator_release(pen_triangulator *work) {
    free(work->triangles.items);
    free(work->ring.items);
    free(work->blockers.items);
    free(work->queue.items);
}
