/* A second copy of a loaded model. */
#include "scene/animation.h"
#include "scene/light_profile.h"
#include "scene/objects.h"
#include "scene/rig.h"

/* Which of the copy's materials stands for which of the original's, sorted by the latter. */
typedef struct material_pair {
    pen_material_id original, copy;
} material_pair;

typedef struct copier {
    const pen_model *model;
    pen_model *copy;
    material_pair *materials;
} copier;

static int compare_pairs(const void *a, const void *b) {
    uint64_t x = ((const material_pair *)a)->original.value,
             y = ((const material_pair *)b)->original.value;
    return (x > y) - (x < y);
}

/* A material that the user has put on an instance is shared. */
static pen_material_id counterpart(const copier *work, pen_material_id id) {
    const material_pair *pair = bsearch(&(material_pair){.original = id}, work->materials,
                                        work->model->materials.count, sizeof *pair, compare_pairs);
    return pair ? pair->copy : id;
}

static pen_result share_assets(pen_model *copy, const pen_model *model) {
    PEN_TRY(PEN_COPY(copy->meshes, model->meshes));
    for (size_t i = 0; i < copy->meshes.count; i++)
        ((pen_mesh *)pen_pool_find(&copy->scene->meshes, copy->meshes.items[i].value))->users++;
    PEN_TRY(PEN_COPY(copy->textures, model->textures));
    for (size_t i = 0; i < copy->textures.count; i++)
        ((pen_texture *)pen_pool_find(&copy->scene->textures, copy->textures.items[i].value))
            ->users++;
    PEN_TRY(PEN_COPY(copy->profiles, model->profiles));
    for (size_t i = 0; i < copy->profiles.count; i++)
        ((pen_profile *)pen_pool_find(&copy->scene->profiles, copy->profiles.items[i].value))
            ->users++;
    return PEN_OK;
}

static pen_result copy_materials(copier *work) {
    pen_scene *scene = work->copy->scene;
    for (size_t i = 0; i < work->model->materials.count; i++) {
        material_pair *pair = &work->materials[i];
        pair->original = work->model->materials.items[i];
        pen_material original =
            *(pen_material *)pen_pool_find(&scene->materials, pair->original.value);
        PEN_TRY(pen_model_add_material(work->copy, &original.desc, original.name, &pair->copy));
        for (uint32_t slot = 0; original.maps && slot < PEN_MAP_SLOT_COUNT; slot++)
            if (original.maps[slot].texture.value)
                PEN_TRY(pen_scene_set_material_map(scene, pair->copy, slot, &original.maps[slot]));
    }
    qsort(work->materials, work->model->materials.count, sizeof *work->materials, compare_pairs);
    return PEN_OK;
}

static pen_result copy_deformed_meshes(pen_model *copy) {
    for (size_t i = 0; copy->rig && i < copy->rig->deformations.count; i++) {
        pen_mesh_id *id = &copy->rig->deformations.items[i].mesh;
        pen_mesh_desc mesh = PEN_MESH_DESC_INIT;
        PEN_TRY(PEN_RESERVE(copy->meshes, copy->meshes.count + 1));
        PEN_TRY(pen_scene_get_mesh(copy->scene, *id, &mesh));
        PEN_TRY(pen_scene_add_mesh(copy->scene, &mesh, id));
        ((pen_mesh *)pen_pool_find(&copy->scene->meshes, id->value))->users++;
        copy->meshes.items[copy->meshes.count++] = *id;
    }
    return PEN_OK;
}

static pen_result copy_instance(const copier *work, const pen_part *part, pen_instance_id original,
                                pen_instance_id *id) {
    pen_scene *scene = work->copy->scene;
    const pen_instance *found = pen_pool_find(&scene->instances, original.value);
    if (!found)
        return PEN_OK;
    pen_instance instance = *found;
    instance.desc.material = counterpart(work, instance.desc.material);
    if (part->deformation != PEN_INDEX_NONE)
        instance.desc.mesh = work->copy->rig->deformations.items[part->deformation].mesh;
    PEN_TRY(pen_scene_add_instances(scene, &instance.desc, 1, id));
    return instance.name ? pen_scene_set_name(scene, id->value, instance.name) : PEN_OK;
}

static pen_result copy_parts(const copier *work) {
    pen_model *copy = work->copy;
    PEN_TRY(PEN_COPY(copy->parts, work->model->parts));
    PEN_TRY(PEN_COPY(copy->choices, work->model->choices));
    for (size_t i = 0; i < copy->choices.count; i++)
        copy->choices.items[i].material = counterpart(work, copy->choices.items[i].material);
    for (size_t i = 0; i < work->model->instances.count; i++)
        PEN_TRY(PEN_PUSH(copy->instances, (pen_instance_id){0}));
    for (size_t p = 0; p < copy->parts.count; p++) {
        pen_part *part = &copy->parts.items[p];
        part->material = counterpart(work, part->material);
        for (size_t i = part->first_instance; i < part->first_instance + part->instance_count; i++)
            PEN_TRY(copy_instance(work, part, work->model->instances.items[i],
                                  &copy->instances.items[i]));
    }
    return PEN_OK;
}

static pen_result copy_lights_and_cameras(pen_model *copy, const pen_model *model) {
    for (size_t i = 0; i < model->lights.count; i++) {
        pen_model_light light = model->lights.items[i];
        pen_light_desc desc = {.struct_size = sizeof desc};
        if (!pen_pool_find(&copy->scene->lights, light.id.value)) {
            PEN_TRY(PEN_PUSH(copy->lights, light)); /* animations count the removed ones too */
            continue;
        }
        PEN_TRY(pen_scene_get_light(copy->scene, light.id, &desc));
        PEN_TRY(pen_model_add_light(copy, light.node, &desc,
                                    pen_scene_get_name(copy->scene, light.id.value)));
    }
    for (size_t i = 0; i < model->cameras.count; i++) {
        const pen_model_camera *camera = &model->cameras.items[i];
        PEN_TRY(pen_model_add_camera(copy, camera->node, &camera->desc, camera->name,
                                     camera->node_name));
        copy->cameras.items[i].aspect = camera->aspect;
    }
    return PEN_OK;
}

static pen_result copy_all(copier *work) {
    const pen_model *model = work->model;
    pen_model *copy = work->copy;
    copy->world_from_model = model->world_from_model;
    copy->scene_count = model->scene_count;
    copy->up_axis = model->up_axis;
    PEN_TRY(PEN_COPY(copy->nodes, model->nodes));
    PEN_TRY(PEN_COPY(copy->node_names, model->node_names));
    PEN_TRY(PEN_COPY(copy->matrices, model->matrices));
    for (size_t i = 0; i < model->variants.count; i++)
        PEN_TRY(pen_model_add_variant(copy, model->variants.items[i]));
    PEN_TRY(share_assets(copy, model));
    PEN_TRY(copy_materials(work));
    PEN_TRY(pen_rig_copy(copy, model));
    PEN_TRY(copy_deformed_meshes(copy));
    PEN_TRY(copy_parts(work));
    PEN_TRY(pen_copy_name(model->name, &copy->name));
    PEN_TRY(copy_lights_and_cameras(copy, model));
    return pen_model_copy_animations(copy, model);
}

pen_result pen_scene_copy_model(pen_scene *scene, pen_model_id id, pen_model_id *copy) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_REQUIRE(copy);
    copier work = {.model = model};
    pen_model_id made;
    PEN_TRY(pen_model_create(scene, &work.copy, &made));
    work.materials = calloc(model->materials.count + 1, sizeof *work.materials);
    pen_result result = work.materials ? copy_all(&work) : pen_out_of_memory();
    free(work.materials);
    if (result)
        pen_scene_remove_model(scene, made);
    else
        *copy = made;
    return result;
}
