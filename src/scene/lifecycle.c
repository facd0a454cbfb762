/* Creating, describing and destroying a scene. */
#include "scene/extent.h"
#include "scene/light_profile.h"
#include "scene/model.h"
#include "scene/objects.h"

#include <stdatomic.h>
#include <string.h>

/* An id's owner is its kind in the low bits, and its scene's serial number above them. */
enum { MESHES = 1, TEXTURES, MATERIALS, INSTANCES, LIGHTS, MODELS, PROFILES, KIND_BITS = 3 };

/* Addresses are reused, so only a count can tell one scene from every other. */
static uint64_t next_identity(void) {
    static atomic_uint_fast64_t scenes_made;
    return atomic_fetch_add(&scenes_made, 1) + 1;
}

pen_result pen_scene_create(pen_scene **scene) {
    PEN_REQUIRE(scene);
    pen_scene *made = *scene = calloc(1, sizeof *made);
    if (!made)
        return pen_out_of_memory();
    made->identity = next_identity();
    made->environment.struct_size = sizeof made->environment;
    uint16_t owner = (uint16_t)(made->identity << KIND_BITS);
    pen_pool_init(&made->meshes, sizeof(pen_mesh), owner | MESHES);
    pen_pool_init(&made->textures, sizeof(pen_texture), owner | TEXTURES);
    pen_pool_init(&made->materials, sizeof(pen_material), owner | MATERIALS);
    pen_pool_init(&made->instances, sizeof(pen_instance), owner | INSTANCES);
    pen_pool_init(&made->lights, sizeof(pen_light), owner | LIGHTS);
    pen_pool_init(&made->profiles, sizeof(pen_profile), owner | PROFILES);
    pen_pool_init(&made->models, sizeof(pen_model *), owner | MODELS);
    return PEN_OK;
}

void pen_scene_destroy(pen_scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->models.count; i++)
        pen_model_free(((pen_model **)scene->models.items)[i]);
    for (size_t i = 0; i < scene->meshes.count; i++)
        pen_mesh_release((pen_mesh *)scene->meshes.items + i);
    for (size_t i = 0; i < scene->textures.count; i++)
        pen_texture_release((pen_texture *)scene->textures.items + i);
    for (size_t i = 0; i < scene->materials.count; i++) {
        free(((pen_material *)scene->materials.items)[i].maps);
        free(((pen_material *)scene->materials.items)[i].name);
    }
    for (size_t i = 0; i < scene->instances.count; i++)
        free(((pen_instance *)scene->instances.items)[i].name);
    for (size_t i = 0; i < scene->lights.count; i++)
        free(((pen_light *)scene->lights.items)[i].name);
    for (size_t i = 0; i < scene->profiles.count; i++)
        pen_profile_release((pen_profile *)scene->profiles.items + i);
    pen_pool_release(&scene->profiles);
    pen_pool_release(&scene->models);
    pen_pool_release(&scene->meshes);
    pen_pool_release(&scene->textures);
    pen_pool_release(&scene->materials);
    pen_pool_release(&scene->instances);
    pen_pool_release(&scene->lights);
    free(scene->light_positions.items);
    free(scene->light_stamps.items);
    free(scene);
}

static uint64_t count_visible_triangles(const pen_scene *scene) {
    const pen_instance *instances = scene->instances.items;
    uint64_t count = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const pen_mesh *mesh = pen_pool_find(&scene->meshes, instances[i].desc.mesh.value);
        if (!(instances[i].desc.flags & PEN_INSTANCE_HIDDEN) &&
            mesh->topology == PEN_TOPOLOGY_TRIANGLES)
            count += mesh->index_count / 3;
    }
    return count;
}

pen_result pen_scene_get_info(const pen_scene *scene, pen_scene_info *info) {
    PEN_REQUIRE(scene);
    pen_scene_info current = {.mesh_count = (uint32_t)scene->meshes.count,
                              .texture_count = (uint32_t)scene->textures.count,
                              .material_count = (uint32_t)scene->materials.count,
                              .instance_count = (uint32_t)scene->instances.count,
                              .light_count = (uint32_t)scene->lights.count,
                              .triangle_count = count_visible_triangles(scene)};
    pen_scene_bounds(scene, current.bounds_min, current.bounds_max);
    return PEN_DESC_WRITE(pen_scene_info, info, &current);
}

static pen_result list_ids(const pen_pool *pool, void *ids, size_t capacity) {
    if (capacity)
        PEN_REQUIRE(ids);
    if (capacity && pool->count)
        memcpy(ids, pool->ids.items, PEN_MIN(capacity, pool->count) * sizeof(uint64_t));
    return PEN_OK;
}

pen_result pen_scene_list_materials(const pen_scene *scene, pen_material_id *ids, size_t capacity) {
    PEN_REQUIRE(scene);
    return list_ids(&scene->materials, ids, capacity);
}

pen_result pen_scene_list_instances(const pen_scene *scene, pen_instance_id *ids, size_t capacity) {
    PEN_REQUIRE(scene);
    return list_ids(&scene->instances, ids, capacity);
}

pen_result pen_scene_list_lights(const pen_scene *scene, pen_light_id *ids, size_t capacity) {
    PEN_REQUIRE(scene);
    return list_ids(&scene->lights, ids, capacity);
}

static char **find_name(const pen_scene *scene, uint64_t id) {
    const struct {
        const pen_pool *pool;
        size_t name_offset;
    } kinds[] = {{&scene->meshes, offsetof(pen_mesh, name)},
                 {&scene->textures, offsetof(pen_texture, name)},
                 {&scene->materials, offsetof(pen_material, name)},
                 {&scene->instances, offsetof(pen_instance, name)},
                 {&scene->profiles, offsetof(pen_profile, name)},
                 {&scene->lights, offsetof(pen_light, name)}};
    for (size_t i = 0; i < PEN_COUNT_OF(kinds); i++) {
        char *item = pen_pool_find(kinds[i].pool, id);
        if (item)
            return (char **)(item + kinds[i].name_offset);
    }
    pen_model **model = pen_pool_find(&scene->models, id);
    return model ? &(*model)->name : NULL;
}

const char *pen_scene_get_name(const pen_scene *scene, uint64_t id_value) {
    if (!scene)
        return NULL;
    char **name = find_name(scene, id_value);
    if (!name)
        return NULL;
    return *name ? *name : "";
}

pen_result pen_scene_set_name(pen_scene *scene, uint64_t id_value, const char *name) {
    char **place = find_name(scene, id_value), *copy;
    if (!place)
        return pen_fail(PEN_ERROR_STALE_ID, "the id to be named is stale");
    PEN_TRY(pen_copy_name(name, &copy));
    free(*place);
    *place = copy;
    return PEN_OK;
}
