/* Normals for faces that have none: at each vertex, the faces that are to join smoothly share the
 * mean of their normals, each weighted by its angle there. A corner left without is shaded flat. */
#include "import/obj/geometry.h"

#include "import/mesh/wedge.h"

/* A corner, and its place in its triangle in the top two bits. */
typedef struct incidence {
    uint32_t corner_and_place, smoothing;
} incidence;

enum { PLACE_SHIFT = 30 };

typedef struct smoother {
    pen_import *import;
    pen_obj *obj;
    uint32_t *bounds;      /* for each vertex, where its incidences end */
    incidence *incidences; /* NULL while they are being counted */
    PEN_ARRAY(pen_wedge) wedges;
} smoother;

static size_t list_smooth_corners(smoother *s) {
    const pen_obj *obj = s->obj;
    size_t count = 0;
    for (size_t r = 0; r < obj->runs.count; r++) {
        const pen_obj_run *run = &obj->runs.items[r];
        if (run->smoothing == PEN_SMOOTHING_OFF ||
            obj->parts.items[run->part].topology != PEN_TOPOLOGY_TRIANGLES)
            continue;
        for (uint32_t corner = run->start; corner < run->end; corner++) {
            if (pen_obj_index_at(&obj->corner_normals, corner) != PEN_INDEX_NONE)
                continue;
            uint32_t slot = s->bounds[obj->corner_positions.items[corner]]++;
            if (s->incidences)
                s->incidences[slot] =
                    (incidence){corner | (corner - run->start) % 3 << PLACE_SHIFT, run->smoothing};
            count++;
        }
    }
    return count;
}

/* Tags it with its smoothing group. False for a triangle with no area. */
static bool measure_wedge(const pen_obj *obj, incidence at, pen_wedge *out) {
    uint32_t place = at.corner_and_place >> PLACE_SHIFT;
    uint32_t corner = at.corner_and_place - (place << PLACE_SHIFT);
    const uint32_t *triangle = &obj->corner_positions.items[corner - place];
    const float *tip = &obj->positions.items[3 * (size_t)triangle[place]];
    const float *next = &obj->positions.items[3 * (size_t)triangle[(place + 1) % 3]];
    const float *last = &obj->positions.items[3 * (size_t)triangle[(place + 2) % 3]];
    out->corner = corner;
    out->tag = at.smoothing;
    return pen_wedge_measure(tip, next, last, out);
}

static pen_result share_normal(pen_obj *obj, const pen_wedge *wedges, size_t count) {
    if (count < 2)
        return PEN_OK;
    uint32_t index = (uint32_t)(obj->normals.count / 3);
    float sum[3] = {0};
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++)
            sum[k] += wedges[i].normal[k] * wedges[i].angle;
        obj->corner_normals.items[wedges[i].corner] = index;
    }
    float length = sqrtf(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    for (int k = 0; k < 3; k++) /* the two sides of a sheet cancel, and zero shades flat */
        PEN_TRY(PEN_PUSH(obj->normals, length > 1e-4f ? sum[k] / length : 0));
    return PEN_OK;
}

static int by_group(const void *a, const void *b) {
    const pen_wedge *x = a, *y = b;
    if (x->tag != y->tag)
        return x->tag < y->tag ? -1 : 1;
    return (x->corner > y->corner) - (x->corner < y->corner);
}

static pen_result smooth_group(pen_obj *obj, pen_wedge *wedges, size_t count) {
    if (wedges[0].tag != PEN_SMOOTHING_BY_ANGLE)
        return share_normal(obj, wedges, count);
    for (size_t done = 0, gathered; done < count && count <= PEN_MOST_WEDGES; done += gathered) {
        gathered = pen_wedges_gather(wedges + done, count - done);
        PEN_TRY(share_normal(obj, wedges + done, gathered));
    }
    return PEN_OK;
}

static pen_result smooth_vertex(smoother *s, uint32_t first, uint32_t end) {
    PEN_TRY(PEN_RESERVE(s->wedges, end - first));
    pen_wedge *wedges = s->wedges.items;
    size_t count = 0;
    bool mixed = false;
    for (uint32_t i = first; i < end; i++) {
        count += measure_wedge(s->obj, s->incidences[i], &wedges[count]);
        mixed |= s->incidences[i].smoothing != s->incidences[first].smoothing;
    }
    if (mixed)
        qsort(wedges, count, sizeof *wedges, by_group);
    for (size_t start = 0, stop = 0; start < count; start = stop) {
        while (stop < count && wedges[stop].tag == wedges[start].tag)
            stop++;
        PEN_TRY(smooth_group(s->obj, wedges + start, stop - start));
    }
    return PEN_OK;
}

static pen_result smooth_all(smoother *s, size_t vertex_count) {
    size_t count = list_smooth_corners(s);
    if (!count)
        return PEN_OK;
    for (uint32_t v = 0, start = 0; v < vertex_count; v++) {
        uint32_t own = s->bounds[v];
        s->bounds[v] = start;
        start += own;
    }
    s->incidences = calloc(count, sizeof *s->incidences);
    if (!s->incidences)
        return pen_out_of_memory();
    list_smooth_corners(s);
    PEN_TRY(pen_obj_pad_indices(&s->obj->corner_normals, s->obj->corner_positions.count));
    for (size_t v = 0; v < vertex_count; v++) {
        if (v % 1024 == 0)
            PEN_TRY(pen_import_poll(s->import));
        PEN_TRY(smooth_vertex(s, v ? s->bounds[v - 1] : 0, s->bounds[v]));
    }
    return PEN_OK;
}

pen_result pen_obj_smooth(pen_import *import, pen_obj *obj) {
    size_t vertex_count = obj->positions.count / 3;
    smoother s = {.import = import, .obj = obj, .bounds = calloc(vertex_count, sizeof *s.bounds)};
    pen_result result = s.bounds ? smooth_all(&s, vertex_count) : pen_out_of_memory();
    free(s.bounds);
    free(s.incidences);
    free(s.wedges.items);
    return result;
}
