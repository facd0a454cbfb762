/* The options that leave parts of models out: hide and model-lights. */
#include "stage_private.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    const char *name;
    uint32_t topology; /* that the name stands for; else PEN_TOPOLOGY_TRIANGLES */
    nearest_name nearest;
    bool found;
} search;

static bool is_named(search *sought, const pen_scene *scene, uint64_t id) {
    const char *name = id ? pen_scene_get_name(scene, id) : NULL;
    if (!name || !*name)
        return false;
    if (!strcmp(name, sought->name))
        return true;
    if (!sought->found && *name == *sought->name)
        nearest_offer(&sought->nearest, name);
    return false;
}

static bool is_made_of(search *sought, const pen_scene *scene, pen_instance_id id) {
    pen_instance_desc instance = PEN_INSTANCE_DESC_INIT;
    pen_mesh_desc mesh = PEN_MESH_DESC_INIT;
    if (pen_scene_get_instance(scene, id, &instance) ||
        pen_scene_get_mesh(scene, instance.mesh, &mesh))
        return false;
    return (sought->topology != PEN_TOPOLOGY_TRIANGLES && mesh.topology == sought->topology) ||
           is_named(sought, scene, id.value) || is_named(sought, scene, instance.mesh.value) ||
           is_named(sought, scene, instance.material.value);
}

static bool exclude(const pen_scene *scene, staged_model *model, search *sought, app_error *error) {
    if (!objects_track(scene, model, error))
        return false;
    size_t count;
    bool *picked = calloc(model->objects.count + 1, sizeof *picked);
    bool ok = (picked || app_out_of_memory(error)) &&
              objects_pick(scene, model, sought->name, picked, &count, error);
    for (size_t i = 0; ok && i < model->objects.count; i++)
        if (picked[i] || is_made_of(sought, scene, model->objects.items[i].id))
            sought->found = model->objects.items[i].excluded = true;
    for (size_t i = 0; ok && i < model->lights.count; i++)
        if (is_named(sought, scene, model->lights.items[i].id.value))
            sought->found = model->lights.items[i].excluded = true;
    free(picked);
    return ok;
}

static bool exclude_from_all(stage *shown, const char *name, app_error *error) {
    search sought = {.name = name,
                     .nearest.typed = name,
                     .topology = !strcmp(name, "lines")    ? PEN_TOPOLOGY_LINES
                                 : !strcmp(name, "points") ? PEN_TOPOLOGY_POINTS
                                                           : PEN_TOPOLOGY_TRIANGLES};
    for (size_t i = 0; i < shown->models.count; i++)
        if (!exclude(shown->scene, &shown->models.items[i], &sought, error))
            return false;
    if (sought.found || sought.topology != PEN_TOPOLOGY_TRIANGLES)
        return true;
    app_set_error(error, "hide: nothing in %s is named \"%s\"",
                  shown->models.count == 1 ? shown->models.items[0].name : "the scene", name);
    return sought.nearest.best &&
           app_fail(error, "%s (did you mean \"%s\"?)", error->text, sought.nearest.best);
}

bool hiding_is_current(const stage *shown, const render_options *options) {
    return !strcmp(shown->hide, options->hide) &&
           shown->without_model_lights == !options->model_lights;
}

bool hiding_apply(stage *shown, const render_options *options, bool again, app_error *error) {
    if (hiding_is_current(shown, options) && (!again || (!*options->hide && options->model_lights)))
        return true;
    for (size_t m = 0; m < shown->models.count; m++) {
        staged_model *model = &shown->models.items[m];
        for (size_t i = 0; i < model->objects.count; i++)
            model->objects.items[i].excluded = false;
        for (size_t i = 0; i < model->lights.count; i++)
            model->lights.items[i].excluded = !options->model_lights;
    }
    char names[sizeof options->hide], *rest;
    memcpy(names, options->hide, sizeof names);
    /* No list starts with a line break, so after a failure all is done anew. */
    memcpy(shown->hide, "\n", 2);
    for (char *name = strtok_r(names, "\n", &rest); name; name = strtok_r(NULL, "\n", &rest))
        if (!exclude_from_all(shown, name, error))
            return false;
    for (size_t m = 0; m < shown->models.count; m++) {
        model_open(shown, &shown->models.items[m]);
        if (!model_close(shown, &shown->models.items[m], error))
            return false;
    }
    memcpy(shown->hide, options->hide, sizeof shown->hide);
    shown->without_model_lights = !options->model_lights;
    return true;
}
