/* Which of a scene's instances, lights and materials are a model's own. */
#include "scene/extent.h"
#include "scene/model.h"
#include "scene/objects.h"

#include <string.h>

/* Each writes the first `capacity` of those that have not been removed, and counts them all. */
static uint32_t list_instances(const pen_model *model, pen_instance_id *ids, size_t capacity) {
    uint32_t count = 0;
    for (size_t i = 0; i < model->instances.count; i++)
        if (pen_pool_find(&model->scene->instances, model->instances.items[i].value) &&
            count++ < capacity)
            ids[count - 1] = model->instances.items[i];
    return count;
}

static uint32_t list_lights(const pen_model *model, pen_light_id *ids, size_t capacity) {
    uint32_t count = 0;
    for (size_t i = 0; i < model->lights.count; i++)
        if (pen_pool_find(&model->scene->lights, model->lights.items[i].id.value) &&
            count++ < capacity)
            ids[count - 1] = model->lights.items[i].id;
    return count;
}

void pen_model_count_content(const pen_model *model, pen_model_info *info) {
    info->instance_count = list_instances(model, NULL, 0);
    info->light_count = list_lights(model, NULL, 0);
    info->material_count = (uint32_t)model->materials.count;
}

static pen_result find_for_list(const pen_scene *scene, pen_model_id id, const void *ids,
                                size_t capacity, pen_model **model) {
    if (capacity)
        PEN_REQUIRE(ids);
    return pen_model_find(scene, id, model);
}

pen_result pen_scene_list_model_instances(const pen_scene *scene, pen_model_id id,
                                          pen_instance_id *ids, size_t capacity) {
    pen_model *model;
    PEN_TRY(find_for_list(scene, id, ids, capacity, &model));
    list_instances(model, ids, capacity);
    return PEN_OK;
}

pen_result pen_scene_list_model_lights(const pen_scene *scene, pen_model_id id, pen_light_id *ids,
                                       size_t capacity) {
    pen_model *model;
    PEN_TRY(find_for_list(scene, id, ids, capacity, &model));
    list_lights(model, ids, capacity);
    return PEN_OK;
}

pen_result pen_scene_list_model_materials(const pen_scene *scene, pen_model_id id,
                                          pen_material_id *ids, size_t capacity) {
    pen_model *model;
    PEN_TRY(find_for_list(scene, id, ids, capacity, &model));
    for (size_t i = 0; i < capacity && i < model->materials.count; i++)
        ids[i] = model->materials.items[i];
    return PEN_OK;
}

pen_result pen_scene_find_model_instances(const pen_scene *scene, pen_model_id id, const char *name,
                                          pen_instance_id *ids, size_t capacity, size_t *count) {
    pen_model *model;
    PEN_TRY(find_for_list(scene, id, ids, capacity, &model));
    PEN_REQUIRE(name);
    PEN_REQUIRE(count);
    bool *under = calloc(model->nodes.count + 1, sizeof *under);
    if (!under)
        return pen_out_of_memory();
    for (size_t i = 0; i < model->nodes.count; i++) {
        const pen_node *node = &model->nodes.items[i];
        under[i] = (node->parent != PEN_INDEX_NONE && under[node->parent]) ||
                   (node->name && !strcmp(model->node_names.items + node->name - 1, name));
    }
    *count = 0;
    for (size_t p = 0; p < model->parts.count; p++) {
        const pen_part *part = &model->parts.items[p];
        for (uint32_t i = 0; i < part->instance_count; i++) {
            pen_instance_id each = model->instances.items[part->first_instance + i];
            const char *own = pen_scene_get_name(scene, each.value);
            if (own && (under[part->node] || !strcmp(own, name)) && (*count)++ < capacity)
                ids[*count - 1] = each;
        }
    }
    free(under);
    return PEN_OK;
}

pen_result pen_scene_get_model_bounds(const pen_scene *scene, pen_model_id id, float bounds_min[3],
                                      float bounds_max[3]) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_REQUIRE(bounds_min);
    PEN_REQUIRE(bounds_max);
    pen_instance_list own = {model->instances.items, model->instances.count};
    pen_scene_bounds_of(scene, &own, bounds_min, bounds_max);
    return PEN_OK;
}
