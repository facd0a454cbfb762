/* A point cloud as surface splats: a disc for each point, in the plane of its neighbours and cut
 * back to where it meets theirs. As triangles, they are lit and cast shadows like any surface. */
#include "import/mesh/surface.h"

#include "base/parallel.h"
#include "import/mesh/kd_tree.h"

#include <math.h>
#include <string.h>

enum { POINTS_IN_JOB = 1 << 12, JOBS_BETWEEN_REPORTS = 32, FEWEST_POINTS = 3 };
/* A disc is a hexagon, or a square where there are so many that none is seen by itself. */
enum { MOST_HEXAGONS = 1 << 18, MOST_CORNERS = 6 };
/* A disc's area over its point's share of the surface, before it is cut back. Points strewn at
 * random leave a share of exp(-OVERLAP) uncovered. */
static const double OVERLAP = 5;
/* How far past its Voronoi cell a disc reaches, so that no cracks show where the surface is rough.
 */
static const double SLACK = 1.35;
/* Of the typical radius: a stray point is far from all others, and must not become a sail. */
static const float WIDEST = 3;

typedef struct splatter {
    pen_surface *cloud;
    pen_kd_point *tree;
    float *radii;
    size_t corners;
    double sides[MOST_CORNERS][2]; /* the direction of each, in a disc's plane */
    float *reaches;                /* for each point and side, how far out the side lies */
    size_t first_job;              /* of those that run now */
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

static bool lie_in_a_line(const pen_neighbours *near, const float *center) {
    static const double THINNEST = 0.02; /* the variance across the line, over that along it */
    double c[3][3], trace = 0, minors = 0;
    find_covariance(near, center, c);
    for (int k = 0, next = 1; k < 3; k++, next = (k + 1) % 3) {
        trace += c[k][k];
        minors += c[k][k] * c[next][next] - c[k][next] * c[next][k];
    }
    return minors < THINNEST * trace * trace;
}

/* A scanner's points lie in lines, and a point's nearest may all be in its own. This looks past
 * them for the next line, and gives the nearest if there is none. */
static pen_neighbours find_spread(const splatter *s, const float *center,
                                  const pen_neighbours *nearest) {
    enum { MOST_SEARCHES = 6 };
    pen_neighbours near = *nearest;
    for (int search = 1; lie_in_a_line(&near, center); search++) {
        if (search == MOST_SEARCHES)
            return *nearest;
        near = pen_kd_tree_nearest(s->tree, s->cloud->vertex_count, center,
                                   near.squared_distances[near.count - 1]);
        if (!near.count)
            return *nearest;
    }
    return near;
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

/* Two directions across a normal. */
static void find_plane(const float normal[3], double plane[2][3]) {
    double axis[3] = {normal[0], normal[1], normal[2]};
    if (normalize(axis) == 0)
        axis[2] = 1;
    cross(axis, fabs(axis[0]) < 0.7 ? (double[]){1, 0, 0} : (double[]){0, 1, 0}, plane[0]);
    normalize(plane[0]);
    cross(axis, plane[0], plane[1]);
}

/* Where a side meets the next. */
static void find_corner(const splatter *s, const float *reaches, size_t side, double corner[2]) {
    size_t next = (side + 1) % s->corners;
    const double *a = s->sides[side], *b = s->sides[next], sine = a[0] * b[1] - a[1] * b[0];
    corner[0] = (reaches[side] * b[1] - reaches[next] * a[1]) / sine;
    corner[1] = (reaches[next] * a[0] - reaches[side] * b[0]) / sine;
}

typedef struct cell {
    size_t count;
    double corners[MOST_CORNERS + PEN_NEIGHBOURS][2];
} cell;

/* Keeps the part where direction . x is at most `limit`. */
static void clip(cell *shape, const double direction[2], double limit) {
    cell kept = {.count = 0};
    for (size_t i = 0; i < shape->count; i++) {
        const double *a = shape->corners[i ? i - 1 : shape->count - 1], *b = shape->corners[i];
        double from = direction[0] * a[0] + direction[1] * a[1] - limit;
        double to = direction[0] * b[0] + direction[1] * b[1] - limit;
        if ((from > 0) != (to > 0) && kept.count < PEN_COUNT_OF(kept.corners)) {
            for (int k = 0; k < 2; k++)
                kept.corners[kept.count][k] = a[k] + (b[k] - a[k]) * from / (from - to);
            kept.count++;
        }
        if (to <= 0 && kept.count < PEN_COUNT_OF(kept.corners))
            memcpy(kept.corners[kept.count++], b, sizeof *kept.corners);
    }
    *shape = kept;
}

/* Whole discs would hide one another's colours at random. */
static void cut_back(const splatter *s, const pen_kd_point *point, const pen_neighbours *near,
                     const float normal[3], float *reaches) {
    cell shape = {.count = s->corners};
    for (size_t side = 0; side < s->corners; side++)
        find_corner(s, reaches, side, shape.corners[side]);
    double plane[2][3];
    find_plane(normal, plane);
    for (size_t i = 0; i < near->count; i++) {
        double towards[2] = {0};
        for (int k = 0; k < 6; k++)
            towards[k / 3] += plane[k / 3][k % 3] *
                              ((double)near->points[i]->position[k % 3] - point->position[k % 3]);
        clip(&shape, towards, SLACK * near->squared_distances[i] / 2);
    }
    for (size_t side = 0; side < s->corners; side++) {
        const double *out = s->sides[side];
        double reach = 0;
        for (size_t i = 0; i < shape.count; i++)
            reach = PEN_MAX(reach, out[0] * shape.corners[i][0] + out[1] * shape.corners[i][1]);
        reaches[side] = (float)reach;
    }
}

static void measure_points(void *context, size_t index) {
    const splatter *s = context;
    size_t count = s->cloud->vertex_count, first = (s->first_job + index) * POINTS_IN_JOB;
    for (size_t i = first; i < PEN_MIN(first + POINTS_IN_JOB, count); i++) {
        const pen_kd_point *point = &s->tree[i];
        pen_neighbours near = pen_kd_tree_nearest(s->tree, count, point->position, 0);
        if (!near.count)
            continue;
        pen_neighbours spread = find_spread(s, point->position, &near);
        /* The circle through the farthest neighbour holds the shares of all. */
        s->radii[point->index] =
            (float)sqrt(spread.squared_distances[spread.count - 1] * OVERLAP / PEN_NEIGHBOURS);
        float *normal = s->cloud->attributes[PEN_NORMALS] + 3 * (size_t)point->index;
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0)
            fit_normal(&spread, point->position, normal);
        float *reaches = s->reaches + s->corners * point->index;
        for (size_t side = 0; side < s->corners; side++)
            reaches[side] = s->radii[point->index];
        cut_back(s, point, &near, normal, reaches);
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

static void place_disc(const splatter *s, size_t point, float typical, float *positions) {
    const float *center = s->cloud->attributes[PEN_POSITIONS] + 3 * point;
    float *reaches = s->reaches + s->corners * point;
    for (size_t side = 0; side < s->corners; side++)
        reaches[side] = s->radii[point] > 0 ? fminf(reaches[side], WIDEST * typical) : typical;
    double plane[2][3], corner[2];
    find_plane(s->cloud->attributes[PEN_NORMALS] + 3 * point, plane);
    for (size_t side = 0; side < s->corners; side++) {
        find_corner(s, reaches, side, corner);
        for (int k = 0; k < 3; k++) {
            double value = center[k] + corner[0] * plane[0][k] + corner[1] * plane[1][k];
            *positions++ = (float)PEN_MIN(PEN_MAX(value, -FLT_MAX), FLT_MAX);
        }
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
    size_t corners = s->corners;
    PEN_TRY(allocate_discs(cloud, corners, discs));
    for (size_t point = 0; point < cloud->vertex_count; point++) {
        size_t first = point * corners;
        place_disc(s, point, typical, discs->attributes[PEN_POSITIONS] + 3 * first);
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

/* One from each run of the file, but not always its first: a scanner's lines would beat with that.
 */
void pen_surface_thin(pen_surface *cloud, size_t count) {
    static const uint32_t GOLDEN = 0x9e3779b9;
    for (uint64_t kept = 0; kept < count; kept++) {
        uint64_t start = kept * cloud->vertex_count / count;
        uint64_t length = (kept + 1) * cloud->vertex_count / count - start;
        size_t from = (size_t)(start + ((uint32_t)(kept * GOLDEN) * length >> 32));
        for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++) {
            float *values = cloud->attributes[a];
            size_t width = pen_attribute_width(a);
            if (values)
                memmove(values + kept * width, values + from * width, width * sizeof *values);
        }
    }
    cloud->vertex_count = count;
}

pen_result pen_surface_splat(pen_import *import, pen_surface *surface) {
    if (surface->vertex_count > PEN_MOST_SPLATS) {
        PEN_TRY(pen_import_warn(import, PEN_ERROR_LIMIT, "its %zu points are thinned to %d",
                                surface->vertex_count, PEN_MOST_SPLATS));
        pen_surface_thin(surface, PEN_MOST_SPLATS);
    }
    size_t count = surface->vertex_count;
    if (count < FEWEST_POINTS)
        return PEN_OK;
    float **normals = &surface->attributes[PEN_NORMALS];
    if (!*normals)
        *normals = calloc(count, 3 * sizeof(float));
    size_t corners = count <= MOST_HEXAGONS ? 6 : 4;
    splatter s = {.cloud = surface,
                  .tree = calloc(count, sizeof *s.tree),
                  .radii = calloc(count, sizeof *s.radii),
                  .corners = corners,
                  .reaches = calloc(count, corners * sizeof *s.reaches)};
    for (size_t side = 0; side < corners; side++) {
        s.sides[side][0] = cos(2 * M_PI * (double)side / (double)corners);
        s.sides[side][1] = sin(2 * M_PI * (double)side / (double)corners);
    }
    pen_result result =
        *normals && s.tree && s.radii && s.reaches ? splat(import, &s) : pen_out_of_memory();
    free(s.tree);
    free(s.radii);
    free(s.reaches);
    return result;
}
