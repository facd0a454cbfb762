/* Building and describing models. */
#include "scene/model.h"

#include "base/desc.h"
#include "scene/objects.h"

#include <string.h>

pen_result pen_model_create(pen_scene *scene, pen_model **model, pen_model_id *id) {
    PEN_TRY(pen_pool_reserve(&scene->models, 1));
    *model = malloc(sizeof **model);
    if (!*model)
        return pen_out_of_memory();
    **model =
        (pen_model){.scene = scene, .world_from_model = PEN_AFFINE_IDENTITY, .scene_count = 1};
    *(pen_model **)pen_pool_add(&scene->models, &id->value) = *model;
    return PEN_OK;
}

pen_result pen_model_find(const pen_scene *scene, pen_model_id id, pen_model **model) {
    PEN_REQUIRE(scene);
    pen_model **found = pen_pool_find(&scene->models, id.value);
    if (!found)
        return pen_fail(PEN_ERROR_STALE_ID, "the id is not that of a model in this scene");
    *model = *found;
    return PEN_OK;
}

pen_result pen_model_adopt_mesh(pen_model *model, const pen_mesh_desc *desc, pen_mesh_id *id) {
    PEN_TRY(pen_scene_adopt_mesh(model->scene, desc, id));
    if (PEN_PUSH(model->meshes, *id)) {
        pen_scene_remove_mesh(model->scene, *id);
        return pen_out_of_memory();
    }
    pen_mesh *mesh = pen_pool_find(&model->scene->meshes, id->value);
    mesh->users++;
    return PEN_OK;
}

pen_result pen_model_adopt_texture(pen_model *model, const pen_texture_desc *desc,
                                   pen_texture_id *id) {
    PEN_TRY(pen_scene_adopt_texture(model->scene, desc, id));
    if (PEN_PUSH(model->textures, *id)) {
        pen_scene_remove_texture(model->scene, *id);
        return pen_out_of_memory();
    }
    pen_texture *texture = pen_pool_find(&model->scene->textures, id->value);
    texture->users++;
    return PEN_OK;
}

pen_result pen_model_adopt_profile(pen_model *model, pen_profile *profile, const char *name,
                                   pen_profile_id *id) {
    PEN_TRY(pen_scene_adopt_profile(model->scene, profile, name, id));
    if (PEN_PUSH(model->profiles, *id)) {
        pen_scene_remove_profile(model->scene, *id);
        return pen_out_of_memory();
    }
    pen_profile *adopted = pen_pool_find(&model->scene->profiles, id->value);
    adopted->users++;
    return PEN_OK;
}

pen_result pen_model_add_material(pen_model *model, const pen_material_desc *desc, const char *name,
                                  pen_material_id *id) {
    PEN_TRY(PEN_RESERVE(model->materials, model->materials.count + 1));
    PEN_TRY(pen_scene_add_material(model->scene, desc, name, id));
    pen_material *material = pen_pool_find(&model->scene->materials, id->value);
    material->users++;
    return PEN_PUSH(model->materials, *id);
}

pen_result pen_model_add_node(pen_model *model, uint32_t parent, const pen_node_pose *pose,
                              const pen_affine *matrix) {
    pen_node node = {.pose = pose ? *pose : (pen_node_pose)PEN_NODE_POSE_INIT,
                     .parent = parent,
                     .matrix = matrix ? (uint32_t)model->matrices.count : PEN_INDEX_NONE,
                     .shown = true,
                     .moved = true};
    if (matrix)
        PEN_TRY(PEN_PUSH(model->matrices, *matrix));
    return PEN_PUSH(model->nodes, node);
}

pen_result pen_model_name_last_node(pen_model *model, const char *name) {
    size_t start = model->node_names.count, size = strlen(name) + 1;
    PEN_TRY(PEN_RESERVE(model->node_names, start + size));
    memcpy(model->node_names.items + start, name, size);
    model->node_names.count += size;
    model->nodes.items[model->nodes.count - 1].name = (uint32_t)start + 1;
    return PEN_OK;
}

static pen_result give_name(pen_model *model, uint64_t id_value, const char *name) {
    return name && *name ? pen_scene_set_name(model->scene, id_value, name) : PEN_OK;
}

pen_result pen_model_add_part(pen_model *model, const pen_part_desc *desc) {
    pen_part part = {.node = desc->node,
                     .first_instance = (uint32_t)model->instances.count,
                     .instance_count = PEN_MAX(desc->matrix_count, 1),
                     .first_matrix = desc->matrix_count ? desc->first_matrix : PEN_INDEX_NONE,
                     .first_choice = desc->first_choice,
                     .choice_count = desc->choice_count,
                     .deformation = PEN_INDEX_NONE,
                     .material = desc->material};
    pen_instance_desc instance = {
        .struct_size = sizeof instance, .mesh = desc->mesh, .material = desc->material};
    PEN_TRY(PEN_RESERVE(model->instances, model->instances.count + part.instance_count));
    for (uint32_t i = 0; i < part.instance_count; i++) {
        pen_instance_id *id = &model->instances.items[model->instances.count];
        PEN_TRY(pen_scene_add_instances(model->scene, &instance, 1, id));
        model->instances.count++;
        PEN_TRY(give_name(model, id->value, desc->name));
    }
    return PEN_PUSH(model->parts, part);
}

pen_result pen_model_add_light(pen_model *model, uint32_t node, const pen_light_desc *desc,
                               const char *name) {
    pen_model_light light = {.node = node};
    PEN_TRY(PEN_RESERVE(model->lights, model->lights.count + 1));
    PEN_TRY(pen_scene_add_lights(model->scene, desc, 1, &light.id));
    model->lights.items[model->lights.count++] = light;
    return give_name(model, light.id.value, name);
}

pen_result pen_model_add_camera(pen_model *model, uint32_t node, const pen_camera_desc *desc,
                                const char *name, const char *node_name) {
    PEN_TRY(PEN_PUSH(model->cameras, (pen_model_camera){.node = node, .desc = *desc}));
    pen_model_camera *camera = &model->cameras.items[model->cameras.count - 1];
    camera->name = strdup(name ? name : "");
    camera->node_name = strdup(node_name ? node_name : "");
    return camera->name && camera->node_name ? PEN_OK : pen_out_of_memory();
}

pen_result pen_model_add_variant(pen_model *model, const char *name) {
    PEN_TRY(PEN_RESERVE(model->variants, model->variants.count + 1));
    char *copy = strdup(name ? name : "");
    if (!copy)
        return pen_out_of_memory();
    model->variants.items[model->variants.count++] = copy;
    return PEN_OK;
}

pen_result pen_scene_get_model_info(const pen_scene *scene, pen_model_id id, pen_model_info *info) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    pen_model_info current = {.struct_size = sizeof current,
                              .node_count = (uint32_t)model->nodes.count,
                              .camera_count = (uint32_t)model->cameras.count,
                              .animation_count = model->animation_count,
                              .variant_count = (uint32_t)model->variants.count,
                              .up_axis = model->up_axis,
                              .scene_count = model->scene_count};
    pen_model_count_content(model, &current);
    return PEN_DESC_WRITE(pen_model_info, info, &current);
}

pen_result pen_scene_find_model_camera(const pen_scene *scene, pen_model_id id, const char *name,
                                       uint32_t *index) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_REQUIRE(name);
    PEN_REQUIRE(index);
    *index = PEN_INDEX_NONE;
    for (uint32_t i = 0; *name && i < model->cameras.count; i++) {
        if (!strcmp(model->cameras.items[i].name, name)) {
            *index = i;
            break;
        }
        if (*index == PEN_INDEX_NONE && !strcmp(model->cameras.items[i].node_name, name))
            *index = i;
    }
    return PEN_OK;
}

static pen_result check_variant(const pen_model *model, uint32_t index) {
    if (index >= model->variants.count)
        return pen_invalid("there is no variant %u: the model has %zu", index,
                           model->variants.count);
    return PEN_OK;
}

pen_result pen_scene_get_model_variant(const pen_scene *scene, pen_model_id id, uint32_t index,
                                       const char **name) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_TRY(check_variant(model, index));
    if (name)
        *name = model->variants.items[index];
    return PEN_OK;
}

static void choose_material(pen_model *model, const pen_part *part, uint32_t variant) {
    pen_material_id material = part->material;
    for (uint32_t i = 0; i < part->choice_count; i++)
        if (model->choices.items[part->first_choice + i].variant == variant)
            material = model->choices.items[part->first_choice + i].material;
    for (uint32_t i = 0; i < part->instance_count; i++) {
        pen_instance_id id = model->instances.items[part->first_instance + i];
        const pen_instance *instance = pen_pool_find(&model->scene->instances, id.value);
        if (!instance || instance->desc.material.value == material.value)
            continue;
        pen_instance_desc desc = instance->desc;
        desc.material = material;
        pen_scene_set_instance(model->scene, id, &desc);
    }
}

pen_result pen_scene_set_model_variant(pen_scene *scene, pen_model_id id, uint32_t variant) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    if (variant != PEN_INDEX_NONE)
        PEN_TRY(check_variant(model, variant));
    for (size_t i = 0; i < model->parts.count; i++)
        if (model->parts.items[i].choice_count)
            choose_material(model, &model->parts.items[i], variant);
    return PEN_OK;
}
