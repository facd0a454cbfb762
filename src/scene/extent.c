#include "scene/extent.h"

#include "base/parallel.h"

#include <math.h>

/* Vertices read for one direction before boxes stand in for them: some tens of milliseconds. */
enum { VERTEX_BUDGET = 1 << 23 };

/* One instance, measured along one direction. */
typedef struct probe {
    const pen_mesh *mesh;
    const float *transform;
    double along[3], offset; /* a mesh's point p reaches dot(along, p) + offset */
    float corner[3];         /* of the mesh's box: no vertex reaches farther */
} probe;

static double reach_of(const probe *p, const float point[3]) {
    return p->along[0] * point[0] + p->along[1] * point[1] + p->along[2] * point[2] + p->offset;
}

/* False for an instance that shows nothing: hidden, empty, or scaled to a point. */
static bool start_probe(const pen_scene *scene, const pen_instance_list *only, size_t index,
                        const double direction[3], probe *p) {
    const pen_instance *found = only ? pen_pool_find(&scene->instances, only->ids[index].value)
                                     : (const pen_instance *)scene->instances.items + index;
    if (!found)
        return false;
    const pen_instance_desc *instance = &found->desc;
    const float *m = instance->transform;
    *p = (probe){.mesh = pen_pool_find(&scene->meshes, instance->mesh.value), .transform = m};
    bool has_size = false;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *column = m + 4 * axis;
        has_size |= column[0] != 0 || column[1] != 0 || column[2] != 0;
        p->along[axis] =
            direction[0] * column[0] + direction[1] * column[1] + direction[2] * column[2];
        p->offset += direction[axis] * m[12 + axis];
        p->corner[axis] = (p->along[axis] > 0 ? p->mesh->bounds_max : p->mesh->bounds_min)[axis];
    }
    return has_size && p->mesh->index_count && !(instance->flags & PEN_INSTANCE_HIDDEN);
}

/* Of the vertices that `indices` names, or without it of the first `count`. */
static uint32_t farthest_of(const probe *p, const uint32_t *indices, uint32_t count) {
    uint32_t farthest = 0;
    double most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = indices ? indices[i] : i;
        double reach = reach_of(p, p->mesh->positions + 3 * (size_t)vertex);
        if (reach > most) {
            most = reach;
            farthest = vertex;
        }
    }
    return farthest;
}

static bool is_used(const pen_mesh *mesh, uint32_t vertex) {
    uint32_t uses = 0;
    for (size_t i = 0; i < mesh->index_count; i++)
        uses += mesh->indices[i] == vertex;
    return uses > 0;
}

/* Most meshes have several times fewer vertices than indices, and use them all. */
static const float *farthest_vertex(const probe *p) {
    const pen_mesh *mesh = p->mesh;
    uint32_t vertex = farthest_of(p, NULL, PEN_MIN(mesh->vertex_count, mesh->index_count));
    if (mesh->vertex_count > mesh->index_count || !is_used(mesh, vertex))
        vertex = farthest_of(p, mesh->indices, mesh->index_count);
    return mesh->positions + 3 * (size_t)vertex;
}

static void extend(const probe *p, size_t *budget, double *reach, double point[3]) {
    const float *farthest = p->corner, *m = p->transform;
    if (reach_of(p, farthest) <= *reach)
        return;
    bool along_an_axis = (p->along[0] != 0) + (p->along[1] != 0) + (p->along[2] != 0) < 2;
    if (!along_an_axis && p->mesh->index_count <= *budget) {
        *budget -= p->mesh->index_count;
        farthest = farthest_vertex(p);
        if (reach_of(p, farthest) <= *reach)
            return;
    }
    *reach = reach_of(p, farthest);
    for (int i = 0; i < 3; i++)
        point[i] = (double)m[i] * farthest[0] + (double)m[4 + i] * farthest[1] +
                   (double)m[8 + i] * farthest[2] + m[12 + i];
}

static bool measure(const pen_scene *scene, const pen_instance_list *only,
                    const double direction[3], double *reach, double point[3]) {
    /* Starting with the box that reaches farthest lets most of the others be skipped. */
    probe p, best = {0};
    size_t count = only ? only->count : scene->instances.count;
    for (size_t i = 0; i < count; i++)
        if (start_probe(scene, only, i, direction, &p) &&
            (!best.mesh || reach_of(&p, p.corner) > reach_of(&best, best.corner)))
            best = p;
    if (!best.mesh)
        return false;
    /* A scan is one huge mesh, and its box would frame it small and off centre. */
    size_t budget = VERTEX_BUDGET + (only ? 0 : (size_t)best.mesh->index_count);
    *reach = -INFINITY;
    extend(&best, &budget, reach, point);
    for (size_t i = 0; i < count; i++)
        if (start_probe(scene, only, i, direction, &p) && p.transform != best.transform)
            extend(&p, &budget, reach, point);
    return true;
}

typedef struct survey {
    const pen_scene *scene;
    pen_extent *extent;
    bool found[PEN_EXTENT_DIRECTIONS];
} survey;

static void measure_direction(void *context, size_t i) {
    survey *all = context;
    pen_extent *extent = all->extent;
    double reach = 0, point[3] = {0};
    all->found[i] = measure(all->scene, extent->only, extent->directions[i], &reach, point);
    extent->reach[i] = reach;
    memcpy(extent->points[i], point, sizeof point);
}

bool pen_scene_extent(const pen_scene *scene, pen_extent *extent) {
    enum { WORTH_THREADS = 1 << 14 }; /* instances */
    survey all = {.scene = scene, .extent = extent};
    if ((extent->only ? extent->only->count : scene->instances.count) >= WORTH_THREADS)
        pen_parallel_for(PEN_EXTENT_DIRECTIONS, measure_direction, &all);
    else
        for (size_t i = 0; i < PEN_EXTENT_DIRECTIONS; i++)
            measure_direction(&all, i);
    return all.found[0];
}

double pen_scene_lowest(const pen_scene *scene) {
    double depth = 0, point[3], down[3] = {0};
    down[pen_scene_vertical(scene)] = -1;
    return measure(scene, NULL, down, &depth, point) ? -depth : 0;
}

void pen_scene_bounds(const pen_scene *scene, float low[3], float high[3]) {
    pen_scene_bounds_of(scene, NULL, low, high);
}

void pen_scene_bounds_of(const pen_scene *scene, const pen_instance_list *only, float low[3],
                         float high[3]) {
    pen_extent extent = {
        .only = only,
        .directions = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    bool any = pen_scene_extent(scene, &extent);
    for (int i = 0; i < 3; i++) {
        high[i] = any ? (float)fmax(fmin(extent.points[i][i], FLT_MAX), -FLT_MAX) : 0;
        low[i] = any ? (float)fmax(fmin(extent.points[3 + i][i], FLT_MAX), -FLT_MAX) : 0;
    }
}
