/* Normals for a surface that has none. At each vertex, the faces that join smoothly make a fan and
 * share a normal; the first fan keeps the vertex, and each other gets a copy. */
#include "import/mesh/surface.h"

#include "base/parallel.h"
#include "import/mesh/adjacency.h"
#include "import/mesh/wedge.h"
#include "scene/objects.h"

#include <string.h>

enum { VERTICES_IN_JOB = 1 << 14, JOBS_BETWEEN_REPORTS = 64 };

/* Where a corner's index is to change. */
typedef struct move {
    uint32_t corner, copy;
} move;

typedef struct copy {
    uint32_t vertex;
    float normal[3];
} copy;

/* What one run of vertices adds. Jobs read one another's indices, so those change afterwards. */
typedef struct job {
    PEN_ARRAY(copy) copies;
    PEN_ARRAY(move) moves;
    pen_result result;
} job;

typedef struct smoother {
    pen_surface *surface;
    pen_fans fans;
    job *jobs;
    size_t first_job; /* of those that run now */
} smoother;

/* The vertex that is one or two steps on from a corner, around its triangle. */
static uint32_t neighbour(const pen_surface *surface, uint32_t corner, uint32_t steps) {
    uint32_t place = corner % 3;
    return surface->indices.items[corner - place + (place + steps) % 3];
}

/* Two faces that run along their shared edge in the same direction are wound differently. Such
 * wedges are turned over to agree with the first, and tagged, so that their fan stays whole. */
static void orient(const pen_surface *surface, pen_wedge *wedges, size_t count) {
    uint32_t rim[PEN_MOST_WEDGES][2];
    uint8_t queue[PEN_MOST_WEDGES];
    for (size_t i = 0; i < count; i++) {
        rim[i][0] = neighbour(surface, wedges[i].corner, 1);
        rim[i][1] = neighbour(surface, wedges[i].corner, 2);
        queue[i] = (uint8_t)i;
    }
    for (size_t done = 0, reached = 1; done < count; done++, reached = PEN_MAX(reached, done + 1))
        for (size_t i = reached; i < count; i++) {
            uint8_t from = queue[done], to = queue[i];
            bool agree = rim[from][0] == rim[to][1] || rim[from][1] == rim[to][0];
            if (!agree && rim[from][0] != rim[to][0] && rim[from][1] != rim[to][1])
                continue;
            wedges[to].tag = wedges[from].tag ^ !agree;
            for (int k = 0; k < 3 && wedges[to].tag; k++)
                wedges[to].normal[k] *= -1;
            queue[i] = queue[reached];
            queue[reached++] = to;
        }
}

/* Weighting by area keeps a part's large faces flat up to their fillets, and by angle makes it
 * immaterial how they were cut into triangles. A cone's tip gets zero, so that its faces take their
 * normals from their other corners. */
static void mean_normal(const pen_wedge *wedges, size_t count, float normal[3]) {
    static const float TIP_COSINE = 0.5f;
    double sum[3] = {0};
    for (size_t i = 0; i < count; i++) {
        double weight = wedges[i].angle * wedges[i].area;
        for (int k = 0; k < 3; k++)
            sum[k] += wedges[i].normal[k] * weight;
    }
    double length = sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    double scale = length > 0 ? 1 / length : 0;
    float mean[3] = {(float)(sum[0] * scale), (float)(sum[1] * scale), (float)(sum[2] * scale)};
    bool is_tip = false;
    for (size_t i = 0; i < count; i++)
        is_tip |= pen_cosine_between(wedges[i].normal, mean) < TIP_COSINE;
    for (int k = 0; k < 3; k++)
        normal[k] = is_tip ? 0 : mean[k];
}

/* Gives a copy of the vertex to those of a fan's wedges that have this tag, if any do. */
static pen_result add_copy(job *out, copy made, const pen_wedge *fan, size_t count, uint32_t tag) {
    size_t before = out->moves.count;
    for (size_t i = 0; i < count; i++)
        if (fan[i].tag == tag)
            PEN_TRY(PEN_PUSH(out->moves, (move){fan[i].corner, (uint32_t)out->copies.count}));
    for (int k = 0; k < 3 && tag; k++)
        made.normal[k] *= -1;
    return out->moves.count > before ? PEN_PUSH(out->copies, made) : PEN_OK;
}

static pen_result smooth_vertex(const smoother *s, uint32_t vertex, job *out) {
    const pen_surface *surface = s->surface;
    const float *positions = surface->attributes[PEN_POSITIONS];
    float *normal = surface->attributes[PEN_NORMALS] + 3 * (size_t)vertex;
    uint32_t start = s->fans.starts[vertex], end = s->fans.starts[vertex + 1];
    if (end - start > PEN_MOST_WEDGES)
        return PEN_OK;
    pen_wedge wedges[PEN_MOST_WEDGES];
    size_t count = 0;
    for (uint32_t i = start; i < end; i++) {
        uint32_t corner = wedges[count].corner = s->fans.corners[i];
        wedges[count].tag = 0;
        count += pen_wedge_measure(
            positions + 3 * (size_t)vertex, positions + 3 * (size_t)neighbour(surface, corner, 1),
            positions + 3 * (size_t)neighbour(surface, corner, 2), &wedges[count]);
    }
    if (!count || pen_wedges_gather(wedges, count) == count) {
        mean_normal(wedges, count, normal);
        return PEN_OK;
    }
    orient(surface, wedges, count);
    for (size_t done = 0, size; done < count; done += size) {
        copy made = {.vertex = vertex};
        size = pen_wedges_gather(wedges + done, count - done);
        mean_normal(wedges + done, size, made.normal);
        if (done)
            PEN_TRY(add_copy(out, made, wedges + done, size, 0));
        else
            memcpy(normal, made.normal, sizeof made.normal);
        PEN_TRY(add_copy(out, made, wedges + done, size, 1));
    }
    return PEN_OK;
}

static void run_job(void *context, size_t index) {
    const smoother *s = context;
    job *out = &s->jobs[s->first_job + index];
    size_t first = (s->first_job + index) * VERTICES_IN_JOB;
    size_t end = PEN_MIN(first + VERTICES_IN_JOB, s->surface->vertex_count);
    for (size_t vertex = first; vertex < end && !out->result; vertex++)
        out->result = smooth_vertex(s, (uint32_t)vertex, out);
}

static void append_copies(pen_surface *surface, const job *done) {
    for (size_t i = 0; i < done->moves.count; i++)
        surface->indices.items[done->moves.items[i].corner] =
            (uint32_t)surface->vertex_count + done->moves.items[i].copy;
    for (size_t i = 0; i < done->copies.count; i++, surface->vertex_count++)
        for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++) {
            const copy *made = &done->copies.items[i];
            float *values = surface->attributes[a];
            size_t width = pen_attribute_width(a);
            if (values)
                memcpy(values + width * surface->vertex_count,
                       a == PEN_NORMALS ? made->normal : values + width * made->vertex,
                       width * sizeof *values);
        }
}

static pen_result add_vertices(pen_import *import, pen_surface *surface, const job *jobs,
                               size_t job_count) {
    size_t total = surface->vertex_count;
    for (size_t i = 0; i < job_count; i++) {
        if (jobs[i].result)
            return pen_out_of_memory();
        total += jobs[i].copies.count;
    }
    if (total > PEN_MOST_VERTICES)
        return pen_import_fail(import, PEN_ERROR_LIMIT,
                               "it has more than 2^28 vertices once they are split at creases");
    for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++) {
        if (!surface->attributes[a])
            continue;
        float *grown =
            reallocarray(surface->attributes[a], total, pen_attribute_width(a) * sizeof *grown);
        if (!grown)
            return pen_out_of_memory();
        surface->attributes[a] = grown;
    }
    for (size_t i = 0; i < job_count; i++)
        append_copies(surface, &jobs[i]);
    return PEN_OK;
}

static pen_result run_jobs(pen_import *import, smoother *s, size_t job_count) {
    const pen_indices *indices = &s->surface->indices;
    PEN_TRY(
        pen_fans_build(&s->fans, indices->items, indices->count, NULL, s->surface->vertex_count));
    for (; s->first_job < job_count; s->first_job += JOBS_BETWEEN_REPORTS) {
        PEN_TRY(pen_import_progress(import, 0.5f + 0.4f * (float)s->first_job / (float)job_count));
        pen_parallel_for(PEN_MIN(job_count - s->first_job, JOBS_BETWEEN_REPORTS), run_job, s);
    }
    return PEN_OK;
}

pen_result pen_surface_smooth(pen_import *import, pen_surface *surface) {
    size_t job_count = pen_divide_up(surface->vertex_count, VERTICES_IN_JOB);
    smoother s = {.surface = surface, .jobs = calloc(job_count, sizeof *s.jobs)};
    free(surface->attributes[PEN_NORMALS]);
    surface->attributes[PEN_NORMALS] = pen_calloc_dense(surface->vertex_count, 3 * sizeof(float));
    pen_result result = s.jobs && surface->attributes[PEN_NORMALS] ? run_jobs(import, &s, job_count)
                                                                   : pen_out_of_memory();
    pen_fans_release(&s.fans);
    if (!result)
        result = add_vertices(import, surface, s.jobs, job_count);
    for (size_t i = 0; s.jobs && i < job_count; i++) {
        free(s.jobs[i].copies.items);
        free(s.jobs[i].moves.items);
    }
    free(s.jobs);
    return result;
}
