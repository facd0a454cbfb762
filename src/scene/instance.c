#include "scene/objects.h"

#include <math.h>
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

pen_result pen_scene_set_instance_transforms(pen_scene *scene, const pen_instance_id *ids,
                                             size_t count, const float *matrices, size_t stride) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_REQUIRE(matrices);
    PEN_TRY(pen_resolve_stride(&stride, 16));
    PEN_TRY(pen_check_ids(&scene->instances, ids, count, "instance"));
    size_t step = stride / sizeof(float);
    for (size_t i = 0; i < count; i++) {
        pen_result result = check_transform("transform", matrices + i * step);
        if (result)
            return pen_fail_at(result, "matrices", i);
    }
    for (size_t i = 0; i < count; i++) {
        pen_instance *instance = pen_pool_find(&scene->instances, ids[i].value);
        store_transform(instance->desc.transform, matrices + i * step);
    }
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
