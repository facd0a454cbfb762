/* Keeps a BVH for each drawn mesh, and one over their instances, up to date in the heap. */
#include "base/cancel.h"
#include "base/parallel.h"
#include "render/pack/geometry_state.h"
#include "render/pack/wide_layout.h"
#include "render/pack/wide_records.h"

#include <string.h>

/* A refitted hierarchy is built anew once rays would meet this many times more of its nodes. */
static const double MOST_DECAY = 1.3;
/* With less to do than this, starting threads costs more than it saves. */
enum { PARALLEL_TRIANGLES = 4096 };

static pen_bvh_form form_of(const pen_geometry_state *state, bool of_triangles) {
    return (pen_bvh_form){state->lanes ? state->lanes : PEN_BVH_WIDTH,
                          state->lanes && of_triangles};
}

/* ---- Triangles as leaves ---- */

static void corner_of(const pen_mesh_job *job, uint32_t triangle, size_t corner, float out[3]) {
    const pen_mesh *mesh = job->mesh;
    const float *position =
        mesh->positions + (size_t)3 * mesh->indices[(size_t)3 * triangle + corner];
    for (int axis = 0; axis < 3; axis++)
        out[axis] = position[axis] - job->stored->origin[axis];
}

static pen_box triangle_box(const void *context, uint32_t triangle) {
    float a[3], b[3], c[3];
    corner_of(context, triangle, 0, a);
    corner_of(context, triangle, 1, b);
    corner_of(context, triangle, 2, c);
    pen_box box;
    for (int axis = 0; axis < 3; axis++) {
        float low = PEN_MIN(a[axis], b[axis]), high = PEN_MAX(a[axis], b[axis]);
        box.min[axis] = pen_within_reach(PEN_MIN(low, c[axis]));
        box.max[axis] = pen_within_reach(PEN_MAX(high, c[axis]));
    }
    return box;
}

static void write_triangle(const void *context, uint32_t triangle, pen_cell *record) {
    for (size_t corner = 0; corner < 3; corner++)
        corner_of(context, triangle, corner, record[corner].floats);
    record[0].words[3] = triangle;
    record[1].words[3] = 0;
    record[2].words[3] = BVH_TRIANGLE;
}

static pen_bvh_items triangles_of(const pen_mesh_job *job) {
    return (pen_bvh_items){job, job->stored->primitive_count, triangle_box, NULL, write_triangle};
}

/* ---- Instances as leaves ---- */

static pen_box instance_box(const void *context, uint32_t item) {
    const pen_geometry *geometry = context;
    return geometry->instance_bounds.items[geometry->state->traced.items[item].index];
}

static uint32_t instance_rays(const void *context, uint32_t item) {
    const pen_geometry *geometry = context;
    return geometry->state->traced.items[item].rays;
}

static void write_instance(const void *context, uint32_t item, pen_cell *record) {
    const pen_geometry *geometry = context;
    const pen_geometry_state *state = geometry->state;
    pen_traced_instance traced = state->traced.items[item];
    const pen_device_instance *instance = &geometry->instances.items[traced.index];
    const pen_stored_mesh *mesh = &state->meshes.items[state->uses.items[traced.index].slot];
    if (state->lanes) {
        pen_wide_instance wide = {.root = pen_wide_root(form_of(state, true), mesh->primitive_count,
                                                        mesh->bvh.span.first),
                                  .index = traced.index,
                                  .flags = instance->flags,
                                  .rays = traced.rays};
        memcpy(wide.mesh_from_world, instance->mesh_from_world, sizeof wide.mesh_from_world);
        memcpy(record, &wide, sizeof wide);
        return;
    }
    memcpy(record, instance->mesh_from_world, sizeof instance->mesh_from_world);
    record[0].words[3] = mesh->bvh.span.first;
    record[1].words[3] = traced.index;
    record[2].words[3] = instance->flags << 16 | BVH_INSTANCE | traced.rays;
}

/* ---- Either kind of hierarchy ---- */

/* `fits` has room for two for each item. False if memory ran out, or it was cancelled. */
static bool refit_or_build(pen_stored_bvh *bvh, pen_bvh_form form, const pen_bvh_items *items,
                           pen_bvh_fit *fits) {
    if (bvh->shape.count && pen_bvh_refit(&bvh->shape, items, fits) <= MOST_DECAY * bvh->built_cost)
        return !pen_is_cancelled();
    if (!pen_bvh_build(&bvh->shape, form, items->count, items->box_of, items->context))
        return false;
    bvh->built_cost = pen_bvh_refit(&bvh->shape, items, fits);
    return !pen_is_cancelled();
}

/* Gives the cells that a fitted hierarchy needs. */
static uint64_t lay_out(const pen_wide_bvh *bvh, bool is_wide) {
    return is_wide ? pen_wide_lay_out(bvh) : (uint64_t)bvh->shape->count * BVH_RECORD_CELLS;
}

/* A hierarchy that changes gets half as much again, so that later ones fit. */
static pen_result make_room(pen_heap *heap, const pen_device *gpu, pen_span *span, uint64_t cells,
                            bool changes) {
    if (span->count >= cells)
        return PEN_OK;
    PEN_TRY(pen_heap_free(heap, span));
    return pen_heap_allocate(heap, gpu, changes ? cells + cells / 2 : cells, span);
}

static pen_result write_bvh(pen_heap *heap, pen_device *gpu, pen_stored_bvh *bvh, pen_bvh_form form,
                            const pen_bvh_items *items, pen_bvh_fit *fits) {
    bvh->generation = heap->generation;
    if (gpu->limits.lanes)
        return pen_wide_write(&(pen_wide_bvh){&bvh->shape, form, items, fits}, heap, gpu,
                              bvh->span.first);
    const uint32_t most = PEN_HEAP_MOST_WRITE / BVH_RECORD_CELLS;
    for (uint32_t first = 0; first < bvh->shape.count; first += most) {
        uint32_t count = PEN_MIN(bvh->shape.count - first, most);
        pen_cell *records;
        PEN_TRY(pen_heap_write(heap, gpu, bvh->span.first + first * BVH_RECORD_CELLS,
                               count * BVH_RECORD_CELLS, &records));
        pen_bvh_write(&bvh->shape, items, fits, bvh->span.first, first, count, records);
    }
    return PEN_OK;
}

/* ---- The meshes' ---- */

static void fit_mesh(void *context, size_t index) {
    pen_mesh_job *job = (pen_mesh_job *)context + index;
    pen_bvh_items items = triangles_of(job);
    job->fits = malloc((size_t)2 * items.count * sizeof *job->fits);
    job->fitted = job->fits && refit_or_build(&job->stored->bvh, job->form, &items, job->fits);
    if (job->fitted)
        job->cells = lay_out(&(pen_wide_bvh){&job->stored->bvh.shape, job->form, &items, job->fits},
                             job->form.packs);
}

/* Fits the hierarchies that the heap lacks, and that no job has yet, and gives them room. */
static pen_result fit_meshes(pen_geometry_state *state, const pen_device *gpu,
                             const pen_scene *scene) {
    const pen_mesh *meshes = scene->meshes.items;
    size_t first = state->jobs.count, triangles = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        pen_stored_mesh *stored = pen_stored_mesh_of(state, scene->meshes.ids.items[i]);
        pen_stored_bvh *bvh = &stored->bvh;
        if (!stored->drawn || meshes[i].topology != PEN_TOPOLOGY_TRIANGLES || stored->has_job ||
            (bvh->generation == state->heap.generation && bvh->version == stored->revision))
            continue;
        /* Its hierarchy could not fit in the heap, which this says. */
        if (stored->primitive_count > PEN_BVH_MOST_ITEMS)
            return make_room(&state->heap, gpu, &bvh->span, UINT32_MAX, false);
        PEN_TRY(PEN_PUSH(
            state->jobs,
            (pen_mesh_job){.mesh = &meshes[i], .stored = stored, .form = form_of(state, true)}));
        stored->has_job = true;
        triangles += stored->primitive_count;
    }
    if (triangles > PARALLEL_TRIANGLES)
        pen_parallel_for(state->jobs.count - first, fit_mesh, state->jobs.items + first);
    for (size_t i = first; i < state->jobs.count; i++) {
        if (triangles <= PARALLEL_TRIANGLES)
            fit_mesh(state->jobs.items, i);
        pen_stored_mesh *stored = state->jobs.items[i].stored;
        if (!state->jobs.items[i].fitted)
            return pen_out_of_memory();
        PEN_TRY(make_room(&state->heap, gpu, &stored->bvh.span, state->jobs.items[i].cells,
                          stored->bvh.span.count > 0));
    }
    return PEN_OK;
}

static pen_result write_mesh_bvhs(pen_geometry_state *state, pen_device *gpu) {
    for (size_t i = 0; i < state->jobs.count; i++) {
        pen_mesh_job *job = &state->jobs.items[i];
        pen_bvh_items items = triangles_of(job);
        PEN_TRY(write_bvh(&state->heap, gpu, &job->stored->bvh, job->form, &items, job->fits));
        job->stored->bvh.version = job->stored->revision;
        free(job->fits);
        job->fits = NULL;
    }
    return PEN_OK;
}

/* ---- The instances' ---- */

static pen_result list_traced(pen_geometry *geometry) {
    pen_geometry_state *state = geometry->state;
    if (state->traced_is_current)
        return PEN_OK;
    PEN_TRY(PEN_RESERVE(state->traced, state->uses.count));
    size_t count = 0;
    for (uint32_t i = 0; i < state->uses.count; i++)
        if (state->uses.items[i].rays)
            state->traced.items[count++] = (pen_traced_instance){i, state->uses.items[i].rays};
    state->traced_is_current = true;
    if (count != state->traced.count)
        state->top.shape.count = 0;
    state->traced.count = count;
    return PEN_RESERVE(state->top_fits, 2 * count);
}

static pen_bvh_items instances_of(const pen_geometry *geometry) {
    return (pen_bvh_items){geometry, (uint32_t)geometry->state->traced.count, instance_box,
                           instance_rays, write_instance};
}

static pen_result fit_top(pen_geometry *geometry, const pen_device *gpu) {
    pen_geometry_state *state = geometry->state;
    const pen_bvh_items items = instances_of(geometry);
    const pen_wide_bvh top = {&state->top.shape, form_of(state, false), &items,
                              state->top_fits.items};
    if (!items.count)
        return PEN_OK;
    if (!refit_or_build(&state->top, top.form, &items, top.fits))
        return pen_out_of_memory();
    return make_room(&state->heap, gpu, &state->top.span, lay_out(&top, state->lanes), true);
}

static pen_result write_top(pen_geometry *geometry, pen_device *gpu) {
    pen_geometry_state *state = geometry->state;
    const pen_bvh_items items = instances_of(geometry);
    const pen_bvh_form form = form_of(state, false);
    PEN_TRY(write_bvh(&state->heap, gpu, &state->top, form, &items, state->top_fits.items));

    /* Rays start from a link to the root, or a copy of it; zeros stand for an empty scene. */
    pen_cell *root;
    PEN_TRY(pen_heap_write(&state->heap, gpu, 0, BVH_RECORD_CELLS, &root));
    memset(root, 0, BVH_RECORD_CELLS * sizeof *root);
    if (items.count && state->lanes)
        root->words[0] = pen_wide_root(form, items.count, state->top.span.first);
    else if (items.count)
        pen_bvh_write(&state->top.shape, &items, state->top_fits.items, state->top.span.first, 0, 1,
                      root);
    pen_heap_flush(&state->heap, gpu);
    state->top.version = geometry->instances_version;
    return pen_device_check(gpu);
}

static pen_result update(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene) {
    pen_geometry_state *state = geometry->state;
    PEN_TRY(fit_meshes(state, gpu, scene));
    PEN_TRY(list_traced(geometry));
    PEN_TRY(fit_top(geometry, gpu));
    uint32_t generation = state->heap.generation;
    PEN_TRY(pen_heap_fit(&state->heap, gpu));
    if (generation != state->heap.generation) {
        /* Hierarchies that were up to date keep their shape, and so their room. */
        PEN_TRY(pen_geometry_write_meshes(state, gpu, scene));
        PEN_TRY(fit_meshes(state, gpu, scene));
    }
    PEN_TRY(write_mesh_bvhs(state, gpu));
    return write_top(geometry, gpu);
}

pen_result pen_geometry_write_bvhs(pen_geometry *geometry, pen_device *gpu,
                                   const pen_scene *scene) {
    pen_geometry_state *state = geometry->state;
    if (state->top.generation == state->heap.generation &&
        state->top.version == geometry->instances_version)
        return PEN_OK;
    state->lanes = gpu->limits.lanes;
    pen_result result = update(geometry, gpu, scene);
    for (size_t i = 0; i < state->jobs.count; i++) {
        state->jobs.items[i].stored->has_job = false;
        free(state->jobs.items[i].fits);
    }
    state->jobs.count = 0;
    geometry->bvh_bytes = (uint64_t)state->top.span.count * sizeof(pen_cell);
    for (size_t i = 0; i < state->meshes.count; i++)
        geometry->bvh_bytes += (uint64_t)state->meshes.items[i].bvh.span.count * sizeof(pen_cell);
    return result;
}
