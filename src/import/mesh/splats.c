/* A point cloud as surface splats: a disc for each point, in the plane of its neighbours and wide
 * enough to meet them. As triangles, they are lit and cast shadows like any surface. */
#include "import/mesh/surface.h"

#include "base/parallel.h"
#include "import/mesh/kd_tree.h"

#include <math.h>
#include <string.h>

enum { POINTS_IN_JOB = 1 << 12, JOBS_BETWEEN_REPORTS = 32, FEWEST_POINTS = 3 };
/* A disc is a hexagon, or a square where there are so many that none is seen by itself. */
enum { MOST_HEXAGONS = 1 << 18 };
/* A disc's area over its point's share of the surface. Points strewn at random leave a share of
 * exp(-OVERLAP) uncovered. */
static const double OVERLAP = 4.5;
/* Of the typical radius: a stray point is far from all others, and must not become a sail. */
static const float WIDEST = 3;

typedef struct splatter {
    pen_surface *cloud;
    pen_kd_point *tree;
    float *radii;
    size_t first_job; /* of those that run now */
} splatter;

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int k = 0; k < 3; k++)
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* Leaves zero as it is, and gives the length that the vector had. */
static double normalize(double v[3]) {
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int k = 0; k < 3 && length > 0; k++)
        v[k] /= length;
    return length;
}

static void find_covariance(const pen_neighbours *near, const float *center, double out[3][3]) {
    double sum[3] = {0}, unit = 1 / sqrt((double)near->squared_distances[near->count - 1]);
    memset(out, 0, sizeof(double[3][3]));
    for (size_t i = 0; i < near->count; i++) {
        double offset[3];
        for (int k = 0; k < 3; k++)
            sum[k] += offset[k] = ((double)near->points[i]->position[k] - center[k]) * unit;
        for (int k = 0; k < 9; k++)
            out[k / 3][k % 3] += offset[k / 3] * offset[k % 3];
    }
    for (int k = 0; k < 9; k++)
        out[k / 3][k % 3] -= sum[k / 3] * sum[k % 3] / (double)(near->count + 1);
}

/* The direction in which the points spread least: the covariance's adjugate stretches that one
 * most, so a few steps of power iteration find it. */
static void fit_normal(const pen_neighbours *near, const float *center, float normal[3]) {
    double covariance[3][3], adjugate[3][3], direction[3];
    find_covariance(near, center, covariance);
    for (int k = 0; k < 3; k++)
        covariance[k][k] += 1e-6; /* points in a line get some direction across it */
    int start = 0;
    for (int k = 0; k < 3; k++) {
        cross(covariance[(k + 1) % 3], covariance[(k + 2) % 3], adjugate[k]);
        start = adjugate[k][k] >= adjugate[start][start] ? k : start;
    }
    memcpy(direction, adjugate[start], sizeof direction);
    for (int step = 0; step < 4; step++) {
        double next[3] = {0};
        for (int k = 0; k < 9; k++)
            next[k / 3] += adjugate[k / 3][k % 3] * direction[k % 3];
        memcpy(direction, next, sizeof next);
    }
    normalize(direction);
    for (int k = 0; k < 3; k++)
        normal[k] = (float)direction[k];
}

static void measure_points(void *context, size_t index) {
    const splatter *s = context;
    size_t count = s->cloud->vertex_count, first = (s->first_job + index) * POINTS_IN_JOB;
    for (size_t i = first; i < PEN_MIN(first + POINTS_IN_JOB, count); i++) {
        const pen_kd_point *point = &s->tree[i];
        pen_neighbours near = pen_kd_tree_nearest(s->tree, count, point->position);
        if (!near.count)
            continue;
        /* The circle through the farthest neighbour holds the shares of all. */
        s->radii[point->index] =
            (float)sqrt(near.squared_distances[near.count - 1] * OVERLAP / PEN_NEIGHBOURS);
        float *normal = s->cloud->attributes[PEN_NORMALS] + 3 * (size_t)point->index;
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
            fit_normal(&near, point->position, normal);
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The median of a sample, or 0 if all the points lie in one place. */
static float typical_radius(const float *radii, size_t count) {
    float sample[1024];
    size_t taken = 0;
    for (size_t i = 0; i < count; i += pen_divide_up(count, PEN_COUNT_OF(sample)))
        if (radii[i] > 0)
            sample[taken++] = radii[i];
    qsort(sample, taken, sizeof *sample, by_value);
    return taken ? sample[taken / 2] : 0;
}

/* `rim` has the corners of a disc of radius 1 in its plane. */
static void place_disc(const float center[3], const float normal[3], double radius,
                       const double *rim, size_t corners, float *positions) {
    double axis[3] = {normal[0], normal[1], normal[2]}, along[3], across[3];
    if (normalize(axis) == 0)
        axis[2] = 1;
    cross(axis, fabs(axis[0]) < 0.7 ? (double[]){1, 0, 0} : (double[]){0, 1, 0}, along);
    normalize(along);
    cross(axis, along, across);
    for (size_t i = 0; i < corners; i++, rim += 2)
        for (int k = 0; k < 3; k++) {
            double value = center[k] + radius * (rim[0] * along[k] + rim[1] * across[k]);
            *positions++ = (float)PEN_MIN(PEN_MAX(value, -FLT_MAX), FLT_MAX);
        }
}

static pen_result allocate_discs(const pen_surface *cloud, size_t corners, pen_surface *discs) {
    discs->vertex_count = cloud->vertex_count * corners;
    for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++) /* a disc is flat, and needs no normals */
        if (a != PEN_NORMALS && cloud->attributes[a] &&
            !(discs->attributes[a] =
                  pen_calloc_dense(discs->vertex_count, pen_attribute_width(a) * sizeof(float))))
            return pen_out_of_memory();
    return PEN_RESERVE(discs->indices, cloud->vertex_count * 3 * (corners - 2));
}

static pen_result make_discs(const splatter *s, float typical, pen_surface *discs) {
    const pen_surface *cloud = s->cloud;
    size_t corners = cloud->vertex_count <= MOST_HEXAGONS ? 6 : 4;
    double rim[2 * 6], step = 2 * M_PI / (double)corners;
    for (size_t i = 0; i < corners; i++) { /* with the circle's area */
        rim[2 * i] = cos(step * (double)i) * sqrt(step / sin(step));
        rim[2 * i + 1] = sin(step * (double)i) * sqrt(step / sin(step));
    }
    PEN_TRY(allocate_discs(cloud, corners, discs));
    for (size_t point = 0; point < cloud->vertex_count; point++) {
        size_t first = point * corners;
        float radius = s->radii[point] > 0 ? fminf(s->radii[point], WIDEST * typical) : typical;
        place_disc(cloud->attributes[PEN_POSITIONS] + 3 * point,
                   cloud->attributes[PEN_NORMALS] + 3 * point, radius, rim, corners,
                   discs->attributes[PEN_POSITIONS] + 3 * first);
        for (int a = PEN_COLORS; a <= PEN_UVS; a++)
            for (size_t i = 0, width = pen_attribute_width(a); cloud->attributes[a] && i < corners;
                 i++)
                memcpy(discs->attributes[a] + width * (first + i),
                       cloud->attributes[a] + width * point, width * sizeof(float));
        for (size_t i = 0; i < 3 * (corners - 2); i++) /* a fan around the first corner */
            discs->indices.items[discs->indices.count++] =
                (uint32_t)(first + (i % 3 ? i / 3 + i % 3 : 0));
    }
    return PEN_OK;
}

static pen_result splat(pen_import *import, splatter *s) {
    size_t count = s->cloud->vertex_count, job_count = pen_divide_up(count, POINTS_IN_JOB);
    for (size_t i = 0; i < count; i++) {
        memcpy(s->tree[i].position, s->cloud->attributes[PEN_POSITIONS] + 3 * i, sizeof(float[3]));
        s->tree[i].index = i & (PEN_MOST_SPLATS - 1);
    }
    pen_kd_tree_build(s->tree, count);
    for (; s->first_job < job_count; s->first_job += JOBS_BETWEEN_REPORTS) {
        PEN_TRY(pen_import_progress(import, 0.5f + 0.4f * (float)s->first_job / (float)job_count));
        pen_parallel_for(PEN_MIN(job_count - s->first_job, JOBS_BETWEEN_REPORTS), measure_points,
                         s);
    }
    float typical = typical_radius(s->radii, count);
    if (typical == 0)
        return PEN_OK;
    pen_surface discs = {.topology = PEN_TOPOLOGY_TRIANGLES};
    pen_result result = make_discs(s, typical, &discs);
    pen_surface_release(s->cloud);
    *s->cloud = discs;
    return result;
}

pen_result pen_surface_splat(pen_import *import, pen_surface *surface) {
    size_t count = surface->vertex_count;
    if (count < FEWEST_POINTS || count > PEN_MOST_SPLATS)
        return PEN_OK;
    float **normals = &surface->attributes[PEN_NORMALS];
    if (!*normals)
        *normals = calloc(count, 3 * sizeof(float));
    splatter s = {.cloud = surface,
                  .tree = calloc(count, sizeof *s.tree),
                  .radii = calloc(count, sizeof *s.radii)};
    pen_result result = *normals && s.tree && s.radii ? splat(import, &s) : pen_out_of_memory();
    free(s.tree);
    free(s.radii);
    return result;
}
