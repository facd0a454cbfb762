/* By Cauchy's formula, a random line through a convex body meets the surfaces inside it, on
 * average, twice their area over the body's. The body here is a box with the surfaces' own variance
 * along each axis, which a speck far away does not widen as it would their bounds. */
#include "render/pack/overdraw.h"

#include <math.h>

/* Hair and foliage are some hundreds deep. */
enum { MOST_DEPTH = 10000 };

/* Of surfaces, weighted by area. */
typedef struct spread {
    double area, mean[3], variance[3];
} spread;

static void add_spread(spread *all, const spread *part) {
    if (!(part->area > 0))
        return;
    all->area += part->area;
    double share = part->area / all->area;
    for (int axis = 0; axis < 3; axis++) {
        double shift = part->mean[axis] - all->mean[axis];
        all->mean[axis] += share * shift;
        all->variance[axis] = (1 - share) * (all->variance[axis] + share * shift * shift) +
                              share * part->variance[axis];
    }
}

static double cross_length(const double a[3], const double b[3]) {
    double x = a[1] * b[2] - a[2] * b[1], y = a[2] * b[0] - a[0] * b[2];
    double z = a[0] * b[1] - a[1] * b[0];
    return sqrt(x * x + y * y + z * z);
}

static spread spread_of_triangle(const pen_mesh *mesh, const uint32_t corners[3],
                                 const float transform[16]) {
    double world[3][3], edges[2][3];
    spread one;
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < 3; corner++) {
            const float *p = mesh->positions + (size_t)3 * corners[corner];
            world[corner][axis] = (double)transform[axis] * p[0] +
                                  (double)transform[4 + axis] * p[1] +
                                  (double)transform[8 + axis] * p[2] + transform[12 + axis];
        }
        double u = edges[0][axis] = world[1][axis] - world[0][axis];
        double v = edges[1][axis] = world[2][axis] - world[0][axis];
        one.mean[axis] = world[0][axis] + (u + v) / 3;
        one.variance[axis] = (u * u + v * v - u * v) / 18;
    }
    one.area = cross_length(edges[0], edges[1]) / 2;
    return one;
}

/* Draws a triangle from each of `samples` equal runs, and lets it stand for its run. */
static void add_instance(spread *all, const pen_mesh *mesh, const float transform[16],
                         size_t samples, uint64_t *random) {
    size_t count = mesh->index_count / 3;
    for (uint64_t i = 0; i < samples; i++) {
        uint64_t first = i * count / samples, run = (i + 1) * count / samples - first;
        *random = *random * 6364136223846793005u + 1442695040888963407u;
        spread one = spread_of_triangle(mesh, mesh->indices + 3 * (first + (*random >> 33) % run),
                                        transform);
        one.area *= (double)run;
        add_spread(all, &one);
    }
}

pen_result pen_check_overdraw(const pen_scene *scene) {
    enum { SAMPLES = 1 << 12 }; /* in all, but at least one an instance */
    const pen_instance *parts = scene->instances.items;
    spread all = {0};
    uint64_t random = 0, triangles = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const pen_instance *part = &parts[i];
        const pen_mesh *mesh = pen_pool_find(&scene->meshes, part->desc.mesh.value);
        if (mesh->topology != PEN_TOPOLOGY_TRIANGLES || part->desc.flags & PEN_INSTANCE_HIDDEN)
            continue;
        triangles += mesh->index_count / 3;
        add_instance(&all, mesh, part->desc.transform,
                     PEN_MIN(mesh->index_count / 3, SAMPLES / scene->instances.count + 1), &random);
    }
    double x = sqrt(12 * all.variance[0]), y = sqrt(12 * all.variance[1]);
    double z = sqrt(12 * all.variance[2]);
    double depth = fmin(all.area / (x * y + y * z + z * x), (double)triangles);
    if (all.area > 0 && depth > MOST_DEPTH)
        return pen_fail(
            PEN_ERROR_LIMIT,
            "the scene's surfaces lie about %.0f deep in one place, and the limit is %d; "
            "remove the copies that overlap",
            depth, MOST_DEPTH);
    return PEN_OK;
}
