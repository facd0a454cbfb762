#include "render/pack/geometry_state.h"
#include "render/pack/overdraw.h"
#include "scene/extent.h"

/* A larger heap is not kept for the next scene, whose shaders would pay for its pages. */
enum { MOST_KEPT_BYTES = 64 << 20 };

static void forget_scene(pen_geometry_state *state) {
    for (size_t i = 0; i < state->meshes.count; i++)
        free(state->meshes.items[i].bvh.shape.links);
    free(state->top.shape.links);
    state->top = (pen_stored_bvh){0};
    state->meshes.count = state->traced.count = 0;
    state->heap.gaps.count = state->heap.pending.count = state->heap.used = 0;
    state->heap.generation++;
    state->checked_instance = state->uses.count = 0;
    state->traced_is_current = false;
    state->synced = (pen_scene_version){0};
}

static pen_result fit_instances(pen_device *gpu, size_t count, bool *is_new) {
    uint64_t most =
        PEN_MIN(gpu->limits.binding_bytes, gpu->limits.buffer_bytes) / sizeof(pen_device_instance);
    if (count > most)
        return pen_fail(PEN_ERROR_LIMIT, "the scene has %zu instances, and %s allows %llu", count,
                        gpu->info.name, (unsigned long long)most);
    *is_new = pen_device_buffer(gpu, "instances",
                                (uint64_t)PEN_MAX(count, 1) * sizeof(pen_device_instance));
    return PEN_OK;
}

static pen_result sync_scene(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene) {
    pen_geometry_state *state = geometry->state;
    if (state->synced.identity != scene->identity) {
        forget_scene(state);
        geometry->bvh_bytes = 0;
        const pen_resource *heap = pen_device_find(gpu, "geometry");
        if (heap && heap->bytes > MOST_KEPT_BYTES)
            pen_device_drop(gpu, "geometry");
    }
    /* Only when instances are added, so that moving them costs nothing more. */
    size_t count = scene->instances.count;
    if (count && scene->instances.ids.items[count - 1] != state->checked_instance) {
        PEN_TRY(pen_check_overdraw(scene));
        state->checked_instance = scene->instances.ids.items[count - 1];
    }
    bool meshes_changed = pen_changed_since(state->synced, scene, scene->meshes_revision);
    if (meshes_changed) {
        PEN_TRY(pen_geometry_place_meshes(state, gpu, scene));
        state->uses.count = 0; /* a slot may hold another mesh now */
    }
    uint32_t generation = state->heap.generation;
    PEN_TRY(pen_heap_fit(&state->heap, gpu));
    bool heap_lost = generation != state->heap.generation, instances_lost = false;
    if (meshes_changed || heap_lost)
        PEN_TRY(pen_geometry_write_meshes(state, gpu, scene));

    PEN_TRY(fit_instances(gpu, scene->instances.count, &instances_lost));
    if (instances_lost)
        geometry->instances.count = 0;
    uint64_t stamp = PEN_MAX(scene->instances_revision, scene->materials_revision);
    if (meshes_changed || heap_lost || instances_lost ||
        pen_changed_since(state->synced, scene, stamp))
        PEN_TRY(pen_geometry_write_instances(geometry, gpu, scene));
    geometry->instances_version += meshes_changed;
    state->synced = pen_scene_version_of(scene);
    return pen_device_check(gpu);
}

/* After a failure nothing on the GPU is trusted, and the next frame starts afresh. */
static pen_result settle(pen_geometry *geometry, pen_result result) {
    if (result) {
        forget_scene(geometry->state);
        geometry->instances.count = geometry->instance_bounds.count = 0;
    }
    return result;
}

pen_result pen_geometry_sync(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene) {
    if (!geometry->state && !(geometry->state = calloc(1, sizeof *geometry->state)))
        return pen_out_of_memory();
    return settle(geometry, sync_scene(geometry, gpu, scene));
}

pen_result pen_geometry_sync_bvh(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene,
                                 bool build) {
    return build ? settle(geometry, pen_geometry_write_bvhs(geometry, gpu, scene)) : PEN_OK;
}

float pen_geometry_lowest(pen_geometry *geometry, const pen_scene *scene) {
    const int axis = pen_scene_vertical(scene);
    if (geometry->lowest_axis != axis) {
        float lowest = pen_within_reach(pen_scene_lowest(scene) - geometry->anchor[axis]);
        geometry->lowest = PEN_MAX(lowest, geometry->bounds.min[axis]);
        geometry->lowest_axis = axis;
    }
    return geometry->lowest;
}

void pen_geometry_release(pen_geometry *geometry) {
    pen_geometry_state *state = geometry->state;
    if (state) {
        forget_scene(state);
        pen_heap_release(&state->heap);
        free(state->meshes.items);
        free(state->traced.items);
        free(state->top_fits.items);
        free(state->material_flags.items);
        free(state->jobs.items);
        free(state->blocks.items);
        free(state->uses.items);
        free(state);
    }
    free(geometry->instances.items);
    free(geometry->instance_bounds.items);
    *geometry = (pen_geometry){0};
}
