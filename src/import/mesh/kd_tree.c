#include "import/mesh/kd_tree.h"

#include "base/array.h"

#include <math.h>

enum { LEAF_SIZE = 8, MOST_VISITS = 512 };

static unsigned longest_axis(const pen_kd_point *points, size_t count) {
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            low[k] = PEN_MIN(low[k], points[i].position[k]);
            high[k] = PEN_MAX(high[k], points[i].position[k]);
        }
    unsigned axis = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
}

/* Hoare's selection. It gives up on an order that defeats its pivots, which costs the search some
 * neighbours and keeps the time in bounds. */
static void put_median_in_middle(pen_kd_point *points, size_t count, unsigned axis) {
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, middle = (ptrdiff_t)count / 2;
    for (uint64_t work = 0, seed = count; low < high && work < 16 * (uint64_t)count;) {
        work += (uint64_t)(high - low);
        seed = seed * 6364136223846793005u + 1;
        float pivot =
            points[low + (ptrdiff_t)((seed >> 33) % (uint64_t)(high - low))].position[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (points[i].position[axis] < pivot)
                i++;
            while (points[j].position[axis] > pivot)
                j--;
            if (i <= j) {
                pen_kd_point moved = points[i];
                points[i++] = points[j];
                points[j--] = moved;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

void pen_kd_tree_build(pen_kd_point *points, size_t count) {
    if (count <= LEAF_SIZE)
        return;
    unsigned axis = longest_axis(points, count);
    size_t middle = count / 2;
    put_median_in_middle(points, count, axis);
    points[middle].axis = axis & 3;
    pen_kd_tree_build(points, middle);
    pen_kd_tree_build(points + middle + 1, count - middle - 1);
}

typedef struct search {
    const float *position;
    pen_neighbours found;
    float beyond, reach; /* squared: what a point must be farther than, and nearer than */
    unsigned visits;
} search;

static inline void consider(search *s, const pen_kd_point *point) {
    float squared = 0;
    for (int k = 0; k < 3; k++)
        squared += (point->position[k] - s->position[k]) * (point->position[k] - s->position[k]);
    s->visits++;
    if (squared >= s->reach || squared <= s->beyond)
        return;
    pen_neighbours *found = &s->found;
    found->count += found->count < PEN_NEIGHBOURS;
    size_t place = found->count - 1;
    for (; place && found->squared_distances[place - 1] > squared; place--) {
        found->squared_distances[place] = found->squared_distances[place - 1];
        found->points[place] = found->points[place - 1];
    }
    found->squared_distances[place] = squared;
    found->points[place] = point;
    if (found->count == PEN_NEIGHBOURS)
        s->reach = found->squared_distances[PEN_NEIGHBOURS - 1];
}

static void visit(search *s, const pen_kd_point *points, size_t count) {
    if (count <= LEAF_SIZE) {
        for (size_t i = 0; i < count; i++)
            consider(s, &points[i]);
        return;
    }
    const pen_kd_point *middle = points + count / 2, *halves[] = {points, middle + 1};
    const size_t sizes[] = {count / 2, count - count / 2 - 1};
    float across = s->position[middle->axis] - middle->position[middle->axis];
    int near = across > 0;
    visit(s, halves[near], sizes[near]);
    if (across * across >= s->reach || s->visits > MOST_VISITS)
        return;
    consider(s, middle);
    visit(s, halves[!near], sizes[!near]);
}

pen_neighbours pen_kd_tree_nearest(const pen_kd_point *points, size_t count,
                                   const float position[3], float beyond) {
    search s = {.position = position, .beyond = beyond, .reach = FLT_MAX};
    visit(&s, points, count);
    return s.found;
}
