/* Changes to the lights and materials that models bring. */
#include "stage_private.h"

#include <stdlib.h>
#include <string.h>

/* ---- Tracking ---- */

static bool read_light(const pen_scene *scene, pen_light_id id, pen_light_desc *desc) {
    *desc = (pen_light_desc){.struct_size = sizeof *desc};
    return pen_scene_get_light(scene, id, desc) == PEN_OK;
}

static bool read_material(const pen_scene *scene, pen_material_id id, pen_material_desc *desc) {
    *desc = (pen_material_desc){.struct_size = sizeof *desc};
    return pen_scene_get_material(scene, id, desc) == PEN_OK;
}

static bool track_lights(const pen_scene *scene, staged_model *model, const pen_light_id *ids,
                         size_t count, app_error *error) {
    for (size_t i = 0; i < count; i++) {
        tracked_light light = {.id = ids[i]};
        read_light(scene, light.id, &light.left);
        if (!APP_PUSH(model->lights, error, light))
            return false;
    }
    return true;
}

static bool track_materials(const pen_scene *scene, staged_model *model, const pen_material_id *ids,
                            size_t count, app_error *error) {
    for (size_t i = 0; i < count; i++) {
        tracked_material material = {.id = ids[i]};
        read_material(scene, material.id, &material.left);
        if (!APP_PUSH(model->materials, error, material))
            return false;
    }
    return true;
}

bool edits_track(const pen_scene *scene, staged_model *model, app_error *error) {
    size_t light_count = model->info.light_count, material_count = model->info.material_count;
    pen_light_id *lights = calloc(light_count + 1, sizeof *lights);
    pen_material_id *materials = calloc(material_count + 1, sizeof *materials);
    bool ok =
        ((lights && materials) || app_out_of_memory(error)) &&
        app_check(pen_scene_list_model_lights(scene, model->id, lights, light_count), error) &&
        app_check(pen_scene_list_model_materials(scene, model->id, materials, material_count),
                  error) &&
        track_lights(scene, model, lights, light_count, error) &&
        track_materials(scene, model, materials, material_count, error);
    free(lights);
    free(materials);
    return ok;
}

bool edits_track_latest(const pen_scene *scene, staged_model *model, size_t earlier_lights,
                        size_t earlier_materials, app_error *error) {
    pen_scene_info now = stage_scene_info(scene);
    pen_light_id *lights = calloc((size_t)now.light_count + 1, sizeof *lights);
    pen_material_id *materials = calloc((size_t)now.material_count + 1, sizeof *materials);
    bool ok = ((lights && materials) || app_out_of_memory(error)) &&
              app_check(pen_scene_list_lights(scene, lights, now.light_count), error) &&
              app_check(pen_scene_list_materials(scene, materials, now.material_count), error) &&
              track_lights(scene, model, lights + earlier_lights, now.light_count - earlier_lights,
                           error) &&
              track_materials(scene, model, materials + earlier_materials,
                              now.material_count - earlier_materials, error);
    free(lights);
    free(materials);
    return ok;
}

/* These two bring a copy of the record up to date. They give false if the thing was removed. */
static bool notice_light(const pen_scene *scene, tracked_light *light) {
    pen_light_desc now;
    if (!read_light(scene, light->id, &now))
        return false;
    if (light->covered)
        now.flags =
            (now.flags & ~(uint32_t)PEN_LIGHT_HIDDEN) | (light->left.flags & PEN_LIGHT_HIDDEN);
    if (memcmp(&now, &light->left, sizeof now) != 0) // NOLINT: the bits are what is compared
        light->edited = light_spec_difference(&now, &light->left, light->edited).given;
    light->left = now;
    return true;
}

static bool notice_material(const pen_scene *scene, tracked_material *material) {
    pen_material_desc now;
    if (!read_material(scene, material->id, &now))
        return false;
    material->edited |= params_compare(&material_params, &now, &material->left);
    material->left = now;
    return true;
}

void edits_remember(const pen_scene *scene, staged_model *model) {
    for (size_t i = 0; i < model->lights.count; i++)
        notice_light(scene, &model->lights.items[i]);
    for (size_t i = 0; i < model->materials.count; i++)
        notice_material(scene, &model->materials.items[i]);
}

/* Up to date; NULL unless the id is that of a model's light or material. */
static param_set *find_edited(stage *shown, uint64_t id) {
    for (size_t m = 0; m < shown->models.count; m++) {
        staged_model *model = &shown->models.items[m];
        for (size_t i = 0; i < model->lights.count; i++) {
            tracked_light *light = &model->lights.items[i];
            if (light->id.value == id && notice_light(shown->scene, light))
                return &light->edited;
        }
        for (size_t i = 0; i < model->materials.count; i++) {
            tracked_material *material = &model->materials.items[i];
            if (material->id.value == id && notice_material(shown->scene, material))
                return &material->edited;
        }
    }
    return NULL;
}

param_set stage_get_edited(stage *shown, uint64_t id) {
    const param_set *edited = find_edited(shown, id);
    return edited ? *edited : 0;
}

void stage_set_edited(stage *shown, uint64_t id, param_set keys) {
    param_set *edited = find_edited(shown, id);
    if (edited)
        *edited = keys;
}

static bool edit_light(pen_scene *scene, tracked_light *light, const light_spec *spec,
                       app_error *error) {
    if (!read_light(scene, light->id, &light->left) || !spec->given)
        return true;
    light_spec_apply(spec, &light->left);
    light->edited |= spec->given;
    return app_check(pen_scene_set_light(scene, light->id, &light->left), error);
}

static bool edit_material(pen_scene *scene, tracked_material *material, pen_material_desc values,
                          param_set given, app_error *error) {
    if (!read_material(scene, material->id, &material->left) || !given)
        return true;
    params_copy(&material_params, &material->left, &values, given);
    material->edited |= given;
    return app_check(pen_scene_set_material(scene, material->id, &material->left), error);
}

bool edits_restore(pen_scene *scene, staged_model *model, app_error *error) {
    for (size_t i = 0; i < model->lights.count; i++) {
        tracked_light *light = &model->lights.items[i];
        light_spec spec = {0};
        if (light->edited)
            spec = light_spec_difference(&light->left, &light->left, light->edited);
        if (!edit_light(scene, light, &spec, error))
            return false;
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        tracked_material *material = &model->materials.items[i];
        if (!edit_material(scene, material, material->left, material->edited, error))
            return false;
    }
    return true;
}

/* ---- Names ---- */

typedef struct named_part {
    const char *name;
    uint32_t index;
} named_part;

/* A model's lights or materials, sorted by name. The names are copies, as edits outlive them. */
typedef struct directory {
    const char *noun, *owner;
    named_part *parts;
    size_t count;
} directory;

static int compare_parts(const void *a, const void *b) {
    return strcmp(((const named_part *)a)->name, ((const named_part *)b)->name);
}

static void directory_free(directory *names) {
    for (size_t i = 0; names->parts && i < names->count; i++)
        free((char *)names->parts[i].name);
    free(names->parts);
}

static bool directory_make(const pen_scene *scene, const staged_model *model, bool of_lights,
                           directory *names, app_error *error) {
    size_t count = of_lights ? model->lights.count : model->materials.count;
    *names = (directory){of_lights ? "light" : "material", model->name,
                         calloc(count + 1, sizeof(named_part)), count};
    if (!names->parts)
        return app_out_of_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const char *name =
            pen_scene_get_name(scene, of_lights ? model->lights.items[i].id.value
                                                : model->materials.items[i].id.value);
        names->parts[i] = (named_part){strdup(name ? name : ""), i};
        if (!names->parts[i].name)
            return app_out_of_memory(error);
    }
    qsort(names->parts, count, sizeof *names->parts, compare_parts);
    return true;
}

/* The first place in the directory whose name is not before this one. */
static size_t directory_seek(const directory *names, const char *name) {
    size_t low = 0, high = names->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(names->parts[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_name(const directory *names, size_t place, const char *name) {
    return place < names->count && !strcmp(names->parts[place].name, name);
}

/* Yields the indices that a selector picks, from `next` up to `end`. */
typedef struct selection {
    const named_part *by_name; /* NULL: the places are the indices */
    size_t next, end;
} selection;

static size_t selection_take(selection *picked) {
    size_t place = picked->next++;
    return picked->by_name ? picked->by_name[place].index : place;
}

static bool select_parts(const directory *names, part_selector which, selection *picked,
                         app_error *error) {
    *picked = (selection){.end = names->count};
    if (which.name) {
        size_t first = directory_seek(names, which.name);
        *picked = (selection){names->parts, first, first};
        while (has_name(names, picked->end, which.name))
            picked->end++;
        if (picked->end > first)
            return true;
        nearest_name nearest = {.typed = which.name};
        for (size_t i = 0; i < names->count; i++)
            if (*names->parts[i].name)
                nearest_offer(&nearest, names->parts[i].name);
        app_set_error(error, "%s has no %s \"%s\"", names->owner, names->noun, which.name);
        return nearest.best &&
               app_fail(error, "%s (did you mean \"%s\"?)", error->text, nearest.best);
    }
    if (which.index == PEN_INDEX_NONE)
        return true;
    *picked = (selection){.next = which.index, .end = which.index + 1};
    return which.index < names->count ||
           app_fail(error, "%s has no %s %u; it has %zu", names->owner, names->noun, which.index,
                    names->count);
}

/* ---- From a scene file ---- */

static bool remove_light(pen_scene *scene, const tracked_light *light, app_error *error) {
    return !pen_scene_get_name(scene, light->id.value) ||
           app_check(pen_scene_remove_lights(scene, &light->id, 1), error);
}

static bool apply_light_edits(stage *shown, const render_options *options, staged_model *model,
                              const model_setup *wanted, app_error *error) {
    pen_scene *scene = shown->scene;
    directory names;
    bool ok = directory_make(scene, model, true, &names, error);
    for (size_t i = 0; ok && i < wanted->light_edits.count; i++) {
        const light_edit *edit = &wanted->light_edits.items[i];
        light_spec spec = edit->spec;
        selection picked;
        ok = select_parts(&names, edit->which, &picked, error) &&
             stage_load_light_files(shown, options, &spec, error);
        while (ok && picked.next < picked.end) {
            tracked_light *light = &model->lights.items[selection_take(&picked)];
            ok = edit->remove ? remove_light(scene, light, error)
                              : edit_light(scene, light, &spec, error);
        }
    }
    directory_free(&names);
    return ok;
}

static bool apply_material_edits(pen_scene *scene, staged_model *model, const model_setup *wanted,
                                 app_error *error) {
    directory names;
    bool ok = directory_make(scene, model, false, &names, error);
    for (size_t i = 0; ok && i < wanted->material_edits.count; i++) {
        const material_edit *edit = &wanted->material_edits.items[i];
        selection picked;
        ok = select_parts(&names, edit->which, &picked, error);
        while (ok && picked.next < picked.end)
            ok = edit_material(scene, &model->materials.items[selection_take(&picked)], edit->desc,
                               edit->given, error);
    }
    directory_free(&names);
    return ok;
}

bool edits_apply(stage *shown, const render_options *options, staged_model *model,
                 const model_setup *wanted, app_error *error) {
    return (!wanted->light_edits.count ||
            apply_light_edits(shown, options, model, wanted, error)) &&
           (!wanted->material_edits.count ||
            apply_material_edits(shown->scene, model, wanted, error));
}

/* ---- To a scene file ---- */

/* A name outlasts a new export of the model, so it is taken where it picks this part alone. Once a
 * part has been removed its name is lost, and may have been the same as another's. */
static part_selector selector_for(const directory *names, const char *name, size_t index,
                                  bool names_are_complete) {
    bool usable = names_are_complete && name && *name && app_is_utf8(name) &&
                  !has_name(names, directory_seek(names, name) + 1, name);
    char *copy = usable ? strdup(name) : NULL;
    return (part_selector){copy, copy ? PEN_INDEX_NONE : (uint32_t)index};
}

static bool describe_lights(const pen_scene *scene, const staged_model *model, model_setup *saved,
                            app_error *error) {
    bool complete = true;
    for (size_t i = 0; i < model->lights.count; i++)
        complete = complete && pen_scene_get_name(scene, model->lights.items[i].id.value);
    directory names;
    bool ok = directory_make(scene, model, true, &names, error);
    for (size_t i = 0; ok && i < model->lights.count; i++) {
        tracked_light light = model->lights.items[i];
        light_edit edit = {.remove = !notice_light(scene, &light) || light.removed};
        if (!edit.remove && !light.edited)
            continue;
        if (!edit.remove)
            edit.spec = light_spec_difference(&light.left, &light.left, light.edited);
        edit.which = selector_for(&names, pen_scene_get_name(scene, light.id.value), i, complete);
        if (!(ok = APP_PUSH(saved->light_edits, error, edit)))
            free(edit.which.name);
    }
    directory_free(&names);
    return ok;
}

static bool describe_materials(const pen_scene *scene, const staged_model *model,
                               model_setup *saved, app_error *error) {
    directory names;
    bool ok = directory_make(scene, model, false, &names, error);
    for (size_t i = 0; ok && i < model->materials.count; i++) {
        tracked_material material = model->materials.items[i];
        if (!notice_material(scene, &material) || !material.edited)
            continue;
        const char *name = pen_scene_get_name(scene, material.id.value);
        material_edit edit = {selector_for(&names, name, i, true), material.left, material.edited};
        if (!(ok = APP_PUSH(saved->material_edits, error, edit)))
            free(edit.which.name);
    }
    directory_free(&names);
    return ok;
}

bool edits_describe(const pen_scene *scene, const staged_model *model, model_setup *saved,
                    app_error *error) {
    return describe_lights(scene, model, saved, error) &&
           describe_materials(scene, model, saved, error);
}
