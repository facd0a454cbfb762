/* Takes a model, and all that it brought, out of its scene. */
#include "scene/animation.h"
#include "scene/light_profile.h"
#include "scene/rig.h"

/* Going backwards leaves whatever the scene held before in its order. */
static void remove_content(pen_scene *scene, const pen_model *model) {
    for (size_t i = model->instances.count; i--;)
        if (pen_pool_find(&scene->instances, model->instances.items[i].value))
            pen_scene_remove_instances(scene, &model->instances.items[i], 1);
    for (size_t i = model->lights.count; i--;)
        if (pen_pool_find(&scene->lights, model->lights.items[i].id.value))
            pen_scene_remove_lights(scene, &model->lights.items[i].id, 1);
    for (size_t i = model->profiles.count; i--;) {
        pen_profile *profile = pen_pool_find(&scene->profiles, model->profiles.items[i].value);
        if (!--profile->users)
            pen_scene_remove_profile(scene, model->profiles.items[i]);
    }
    for (size_t i = model->meshes.count; i--;) {
        pen_mesh *mesh = pen_pool_find(&scene->meshes, model->meshes.items[i].value);
        if (!--mesh->users)
            pen_scene_remove_mesh(scene, model->meshes.items[i]);
    }
    for (size_t i = model->materials.count; i--;) {
        pen_material *material = pen_pool_find(&scene->materials, model->materials.items[i].value);
        if (!--material->users)
            pen_scene_remove_material(scene, model->materials.items[i]);
    }
    for (size_t i = model->textures.count; i--;) {
        pen_texture *texture = pen_pool_find(&scene->textures, model->textures.items[i].value);
        if (!--texture->users)
            pen_scene_remove_texture(scene, model->textures.items[i]);
    }
}

pen_result pen_scene_remove_model(pen_scene *scene, pen_model_id id) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    remove_content(scene, model);
    pen_pool_remove_at(&scene->models, pen_pool_index(&scene->models, id.value));
    pen_model_free(model);
    return PEN_OK;
}

void pen_model_free(pen_model *model) {
    for (size_t i = 0; i < model->cameras.count; i++) {
        free(model->cameras.items[i].name);
        free(model->cameras.items[i].node_name);
    }
    for (size_t i = 0; i < model->variants.count; i++)
        free(model->variants.items[i]);
    pen_rig_free(model->rig);
    pen_timeline_free(model->timeline);
    free(model->name);
    free(model->meshes.items);
    free(model->textures.items);
    free(model->materials.items);
    free(model->profiles.items);
    free(model->nodes.items);
    free(model->node_names.items);
    free(model->matrices.items);
    free(model->parts.items);
    free(model->instances.items);
    free(model->lights.items);
    free(model->cameras.items);
    free(model->variants.items);
    free(model->choices.items);
    free(model);
}
