/* SketchUp and CAD programs write a face with two materials twice, wound both ways, and may cut the
 * two into different triangles. Either way their outlines meet in folds: edges at which one
 * triangle turns straight back over another. A triangle with such a fold at each of its corners, in
 * its own plane, has a twin. Neighbours that are merely wound against each other make no fold. */
#include "import/mesh/adjacency.h"
#include "import/obj/regroup.h"

#include <math.h>

static const float PARALLEL = 0.995f; /* a quad that is cut both ways is not quite flat */
enum { MOST_COMPARED = 256 };         /* corners at one position; every pair is compared */

typedef struct search {
    const pen_obj *obj;
    uint32_t *corners; /* the positions of all triangles' corners, in order */
    size_t corner_count;
    uint32_t *welded;
    pen_fans fans;
    float (*normals)[3];     /* of each triangle */
    uint8_t *folded_corners; /* how many each triangle has */
    size_t twin_count, next_triangle;
} search;

static void list_triangles(search *s) {
    const pen_obj *obj = s->obj;
    for (const pen_obj_run *run = obj->runs.items; run < obj->runs.items + obj->runs.count; run++) {
        if (obj->parts.items[run->part].topology != PEN_TOPOLOGY_TRIANGLES)
            continue;
        for (uint32_t corner = run->start; corner < run->end; corner++)
            s->corners[s->corner_count++] = obj->corner_positions.items[corner];
    }
    for (size_t t = 0; t < s->corner_count / 3; t++) {
        double n[3];
        pen_triangle_normal(obj->positions.items, s->corners + 3 * t, n);
        double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        for (int i = 0; i < 3 && length > 0; i++)
            s->normals[t][i] = (float)(n[i] / length);
    }
}

static float cosine(const search *s, uint32_t corner, uint32_t other) {
    const float *a = s->normals[corner / 3], *b = s->normals[other / 3];
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void examine_fan(search *s, const uint32_t *fan, size_t count) {
    uint32_t folds[MOST_COMPARED], previous[MOST_COMPARED];
    size_t fold_count = 0;
    for (size_t i = 0; i < count; i++)
        previous[i] = s->welded[s->corners[pen_previous_corner(fan[i])]];
    for (size_t i = 0; i < count; i++) {
        uint32_t next = s->welded[s->corners[pen_next_corner(fan[i])]];
        size_t k = 0;
        while (k < count && (previous[k] != next || cosine(s, fan[i], fan[k]) > -PARALLEL))
            k++;
        if (k < count)
            folds[fold_count++] = fan[i];
    }
    for (size_t i = 0; i < count; i++) {
        size_t k = 0;
        while (k < fold_count && fabsf(cosine(s, fan[i], folds[k])) < PARALLEL)
            k++;
        if (k < fold_count)
            s->twin_count += ++s->folded_corners[fan[i] / 3] == 3;
    }
}

static pen_result find_twins(pen_import *import, search *s) {
    size_t vertex_count = s->obj->positions.count / 3, most = s->obj->corner_positions.count;
    s->corners = calloc(most + 1, sizeof *s->corners);
    s->normals = calloc(most / 3 + 1, sizeof *s->normals);
    s->folded_corners = calloc(most / 3 + 1, 1);
    s->welded = pen_weld(&(pen_attribute){s->obj->positions.items, 3}, 1, vertex_count);
    if (!s->corners || !s->normals || !s->folded_corners || !s->welded)
        return pen_out_of_memory();
    PEN_TRY(pen_import_poll(import));
    list_triangles(s);
    PEN_TRY(pen_import_poll(import));
    PEN_TRY(pen_fans_build(&s->fans, s->corners, s->corner_count, s->welded, vertex_count));
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        size_t count = s->fans.starts[vertex + 1] - s->fans.starts[vertex];
        if (count <= MOST_COMPARED)
            examine_fan(s, s->fans.corners + s->fans.starts[vertex], count);
        if (vertex % 1024 == 0)
            PEN_TRY(pen_import_poll(import));
    }
    return PEN_OK;
}

static pen_result sort_by_sides(void *context, uint32_t corner, pen_obj_part *part) {
    (void)corner;
    search *s = context;
    if (part->topology == PEN_TOPOLOGY_TRIANGLES)
        part->one_sided = s->folded_corners[s->next_triangle++] == 3;
    return PEN_OK;
}

pen_result pen_obj_split_sides(pen_import *import, pen_obj *obj) {
    bool sides_may_differ = obj->corner_uvs.count > 0;
    for (size_t i = 1; i < obj->parts.count; i++)
        sides_may_differ |= obj->parts.items[i].material != obj->parts.items[0].material;
    if (!sides_may_differ)
        return PEN_OK;
    search s = {.obj = obj};
    pen_result result = find_twins(import, &s);
    if (!result && s.twin_count)
        result = pen_obj_regroup(obj, sort_by_sides, &s);
    pen_fans_release(&s.fans);
    free(s.corners);
    free(s.welded);
    free(s.normals);
    free(s.folded_corners);
    return result;
}
