#include "base/parallel.h"
#include "scene/objects.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

static bool all_zeros(const float matrix[16]) {
    for (int i = 0; i < 16; i++)
        if (matrix[i] != 0)
            return false;
    return true;
}

static pen_result check_transform(const char *name, const float m[16]) {
    const float rounding = 1e-4f; /* as inverting a matrix may leave */
    PEN_TRY(pen_check_finite(name, m, 16));
    if (fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) <= rounding || all_zeros(m))
        return PEN_OK;
    return pen_invalid("%s is not affine: its last row is %g, %g, %g, %g, not 0, 0, 0, 1 "
                       "(matrices are column-major)",
                       name, m[3], m[7], m[11], m[15]);
}

static void store_transform(float stored[16], const float given[16]) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    memmove(stored, all_zeros(given) ? identity : given, sizeof identity);
    stored[3] = stored[7] = stored[11] = 0;
    stored[15] = 1;
}

static pen_result read_instance(const pen_scene *scene, const void *given,
                                pen_instance_desc *desc) {
    uint32_t index;
    PEN_TRY(PEN_DESC_READ(pen_instance_desc, desc, given));
    PEN_TRY(pen_check_flags("pen_instance_desc.flags", desc->flags,
                            PEN_INSTANCE_HIDDEN | PEN_INSTANCE_NO_SHADOW | PEN_INSTANCE_NO_LIGHT));
    PEN_TRY(pen_find_object(&scene->meshes, desc->mesh.value, "mesh", &index));
    if (desc->material.value)
        PEN_TRY(pen_find_object(&scene->materials, desc->material.value, "material", &index));
    PEN_TRY(check_transform("pen_instance_desc.transform", desc->transform));
    store_transform(desc->transform, desc->transform);
    return PEN_OK;
}

static void count_uses(pen_scene *scene, const pen_instance_desc *desc, int change) {
    pen_mesh *mesh = pen_pool_find(&scene->meshes, desc->mesh.value);
    pen_material *material = pen_pool_find(&scene->materials, desc->material.value);
    mesh->users += (uint32_t)change;
    if (material)
        material->users += (uint32_t)change;
}

static pen_result find_instance(const pen_scene *scene, pen_instance_id id,
                                pen_instance **instance) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->instances, id.value, "instance", &index));
    *instance = (pen_instance *)scene->instances.items + index;
    return PEN_OK;
}

pen_result pen_scene_add_instances(pen_scene *scene, const pen_instance_desc *descs, size_t count,
                                   pen_instance_id *ids) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_REQUIRE(descs);
    PEN_TRY(pen_pool_reserve(&scene->instances, count));
    /* Read into the pool's spare room, where a failure leaves no trace. */
    pen_instance *added = (pen_instance *)scene->instances.items + scene->instances.count;
    for (size_t i = 0; i < count; i++) {
        pen_result result = read_instance(scene, pen_desc_at(descs, i), &added[i].desc);
        if (result)
            return pen_fail_at(result, "descs", i);
    }
    for (size_t i = 0; i < count; i++) {
        pen_instance instance = {.desc = added[i].desc};
        uint64_t id;
        *(pen_instance *)pen_pool_add(&scene->instances, &id) = instance;
        count_uses(scene, &instance.desc, 1);
        if (ids)
            ids[i].value = id;
    }
    pen_scene_touch(scene, &scene->instances_revision);
    return PEN_OK;
}

pen_result pen_scene_set_instance(pen_scene *scene, pen_instance_id id,
                                  const pen_instance_desc *desc) {
    pen_instance *instance;
    pen_instance_desc current;
    PEN_TRY(find_instance(scene, id, &instance));
    PEN_TRY(read_instance(scene, desc, &current));
    count_uses(scene, &instance->desc, -1);
    count_uses(scene, &current, 1);
    instance->desc = current;
    pen_scene_touch(scene, &scene->instances_revision);
    return PEN_OK;
}

pen_result pen_scene_get_instance(const pen_scene *scene, pen_instance_id id,
                                  pen_instance_desc *desc) {
    pen_instance *instance;
    PEN_TRY(find_instance(scene, id, &instance));
    return PEN_DESC_WRITE(pen_instance_desc, desc, &instance->desc);
}

/* Ids that are a run of the scene's own, as adding and listing give them, need no look-up, and are
 * checked and copied in chunks on all cores. */
typedef struct transform_run {
    pen_instance *instances;
    const uint64_t *own_ids;
    const pen_instance_id *ids;
    const float *matrices;
    size_t count, step;
    atomic_bool invalid;
} transform_run;

enum { CHUNK = 1 << 11 };

static void check_chunk(void *context, size_t chunk) {
    transform_run *run = context;
    for (size_t i = chunk * CHUNK; i < PEN_MIN((chunk + 1) * CHUNK, run->count); i++)
        if (run->ids[i].value != run->own_ids[i] ||
            check_transform("transform", run->matrices + i * run->step)) {
            run->invalid = true;
            return;
        }
}

static void store_chunk(void *context, size_t chunk) {
    const transform_run *run = context;
    for (size_t i = chunk * CHUNK; i < PEN_MIN((chunk + 1) * CHUNK, run->count); i++)
        store_transform(run->instances[i].desc.transform, run->matrices + i * run->step);
}

/* False, with nothing changed, if the ids are not a run or a matrix is wrong. */
static bool set_run(pen_pool *pool, const pen_instance_id *ids, size_t count, const float *matrices,
                    size_t step) {
    const uint32_t first = ids ? pen_pool_index(pool, ids[0].value) : PEN_INDEX_NONE;
    if (first == PEN_INDEX_NONE || count > pool->count - first)
        return false;
    transform_run run = {(pen_instance *)pool->items + first,
                         pool->ids.items + first,
                         ids,
                         matrices,
                         count,
                         step,
                         false};
    pen_parallel_for(pen_divide_up(count, CHUNK), check_chunk, &run);
    if (!run.invalid)
        pen_parallel_for(pen_divide_up(count, CHUNK), store_chunk, &run);
    return !run.invalid;
}

static pen_result set_one_by_one(pen_scene *scene, const pen_instance_id *ids, size_t count,
                                 const float *matrices, size_t step) {
    PEN_TRY(pen_check_ids(&scene->instances, ids, count, "instance"));
    for (size_t i = 0; i < count; i++) {
        pen_result result = check_transform("transform", matrices + i * step);
        if (result)
            return pen_fail_at(result, "matrices", i);
    }
    for (size_t i = 0; i < count; i++) {
        pen_instance *instance = pen_pool_find(&scene->instances, ids[i].value);
        store_transform(instance->desc.transform, matrices + i * step);
    }
    return PEN_OK;
}

pen_result pen_scene_set_instance_transforms(pen_scene *scene, const pen_instance_id *ids,
                                             size_t count, const float *matrices, size_t stride) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_REQUIRE(matrices);
    PEN_TRY(pen_resolve_stride(&stride, 16));
    const size_t step = stride / sizeof(float);
    if (!set_run(&scene->instances, ids, count, matrices, step))
        PEN_TRY(set_one_by_one(scene, ids, count, matrices, step));
    pen_scene_touch(scene, &scene->instances_revision);
    return PEN_OK;
}

pen_result pen_scene_remove_instances(pen_scene *scene, const pen_instance_id *ids, size_t count) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_TRY(pen_check_removal(&scene->instances, ids, count, "instance"));
    for (size_t i = 0; i < count; i++) {
        uint32_t index = pen_pool_index(&scene->instances, ids[i].value);
        pen_instance *instance = (pen_instance *)scene->instances.items + index;
        count_uses(scene, &instance->desc, -1);
        free(instance->name);
        pen_pool_remove_at(&scene->instances, index);
    }
    pen_scene_touch(scene, &scene->instances_revision);
    return PEN_OK;
}
