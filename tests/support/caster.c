#include "caster.h"

#include "testing.h"

enum { LEAF_SIZE = 4 };

typedef struct box {
    double low[3], high[3];
} box;

/* Node n covers a range of the triangles, and nodes 2n and 2n + 1 its halves. */
struct caster {
    world_triangle *triangles;
    size_t count;
    box *nodes;
};

static double component(vector v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static int compare_along(const void *a, const void *b, void *axis) {
    double first = component(((const world_triangle *)a)->corners[0], *(int *)axis);
    double second = component(((const world_triangle *)b)->corners[0], *(int *)axis);
    return (first > second) - (first < second);
}

static void split(caster *world, size_t node, size_t begin, size_t end) {
    box *around = &world->nodes[node];
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 3 * begin; i < 3 * end; i++) {
            low = fmin(low, component(world->triangles[i / 3].corners[i % 3], axis));
            high = fmax(high, component(world->triangles[i / 3].corners[i % 3], axis));
        }
        double margin = 1e-12 * (fabs(low) + fabs(high));
        around->low[axis] = low - margin;
        around->high[axis] = high + margin;
        if (high - low > around->high[longest] - around->low[longest])
            longest = axis;
    }
    if (end - begin <= LEAF_SIZE)
        return;
    qsort_r(world->triangles + begin, end - begin, sizeof(world_triangle), compare_along, &longest);
    split(world, 2 * node, begin, (begin + end) / 2);
    split(world, 2 * node + 1, (begin + end) / 2, end);
}

static void add_triangles(caster *world, const pen_scene *scene, uint32_t index) {
    const pen_instance_desc *instance = &((const pen_instance *)scene->instances.items)[index].desc;
    const pen_mesh *mesh = pen_pool_find(&scene->meshes, instance->mesh.value);
    const float *m = instance->transform;
    if (instance->flags & PEN_INSTANCE_HIDDEN || mesh->topology != PEN_TOPOLOGY_TRIANGLES)
        return;
    bool mirrored = dot(cross(from_floats(m), from_floats(m + 4)), from_floats(m + 8)) < 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        world_triangle *made = &world->triangles[world->count++];
        *made = (world_triangle){.mesh = mesh,
                                 .indices = mesh->indices + i,
                                 .instance = instance,
                                 .instance_index = index,
                                 .mirrored = mirrored};
        for (int k = 0; k < 3; k++)
            made->corners[k] =
                transformed_point(m, from_floats(mesh->positions + 3 * made->indices[k]));
    }
}

caster *caster_create(const pen_scene *scene) {
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(scene, &info));
    caster *world = calloc(1, sizeof *world);
    require(world, "out of memory");
    world->triangles = calloc(info.triangle_count + 1, sizeof *world->triangles);
    world->nodes = calloc(2 * info.triangle_count + 2, sizeof *world->nodes);
    require(world->triangles && world->nodes, "out of memory");
    for (uint32_t i = 0; i < info.instance_count; i++)
        add_triangles(world, scene, i);
    split(world, 1, 0, world->count);
    return world;
}

void caster_destroy(caster *world) {
    free(world->triangles);
    free(world->nodes);
    free(world);
}

crossing cross_plane(const world_triangle *triangle, ray line) {
    const vector *p = triangle->corners;
    vector first = minus(p[1], p[0]), second = minus(p[2], p[0]), normal = cross(first, second);
    vector from_corner = minus(line.origin, p[0]);
    double t = -dot(from_corner, normal) / dot(line.direction, normal);
    vector within = plus(from_corner, scaled(line.direction, t));
    double u = dot(cross(within, second), normal) / dot(normal, normal);
    double v = dot(cross(first, within), normal) / dot(normal, normal);
    return (crossing){triangle, t, {1 - u - v, u, v}};
}

typedef struct search {
    const caster *world;
    ray line;
    double from, to;
    crossing *found;
    size_t count;
} search;

static bool meets_box(const search *s, const box *around) {
    double enter = s->from, leave = s->to;
    for (int axis = 0; axis < 3; axis++) {
        double origin = component(s->line.origin, axis), step = component(s->line.direction, axis);
        double a = (around->low[axis] - origin) / step, b = (around->high[axis] - origin) / step;
        double near = a < b ? a : b, far = a < b ? b : a;
        enter = near > enter ? near : enter;
        leave = far < leave ? far : leave;
    }
    return enter <= leave;
}

/* Edges are a little wide, so that no ray slips between two triangles; then only one counts. */
static void keep_if_inside(search *s, crossing c) {
    const double slack = 1e-12;
    if (!(c.t > s->from && c.t < s->to && c.weights[0] > -slack && c.weights[1] > -slack &&
          c.weights[2] > -slack))
        return;
    for (size_t i = 0; i < s->count; i++)
        if (s->found[i].triangle->instance == c.triangle->instance &&
            fabs(s->found[i].t - c.t) < 1e-9 * c.t)
            return;
    require(s->count < MOST_CROSSINGS, "a ray crosses too many triangles");
    size_t place = s->count++;
    for (; place && s->found[place - 1].t > c.t; place--)
        s->found[place] = s->found[place - 1];
    s->found[place] = c;
}

static void descend(search *s, size_t node, size_t begin, size_t end) {
    if (!meets_box(s, &s->world->nodes[node]))
        return;
    if (end - begin > LEAF_SIZE) {
        descend(s, 2 * node, begin, (begin + end) / 2);
        descend(s, 2 * node + 1, (begin + end) / 2, end);
        return;
    }
    for (size_t i = begin; i < end; i++)
        keep_if_inside(s, cross_plane(&s->world->triangles[i], s->line));
}

size_t cast(const caster *world, ray line, double from, double to, crossing found[MOST_CROSSINGS]) {
    search s = {.world = world, .line = line, .from = from, .to = to, .found = found};
    descend(&s, 1, 0, world->count);
    return s.count;
}
