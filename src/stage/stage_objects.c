/* Moving and hiding models and their objects. */
#include "stage_private.h"

#include <cglm/affine.h>
#include <stdlib.h>
#include <string.h>

static const stage_object UNEDITED = {.offset = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

/* ---- Matrices, which unlike cglm's need no alignment ---- */

static void multiply(const float a[16], const float b[16], float out[16]) {
    float product[16];
    for (size_t i = 0; i < 16; i++) {
        double sum = 0;
        for (size_t k = 0; k < 4; k++)
            sum += (double)a[4 * k + i % 4] * b[i / 4 * 4 + k];
        product[i] = (float)sum;
    }
    memcpy(out, product, sizeof product);
}

/* False if there is no inverse. */
static bool invert(const float matrix[16], float inverse[16]) {
    mat4 aligned;
    memcpy(aligned, matrix, sizeof aligned);
    glm_mat4_inv(aligned, aligned);
    memcpy(inverse, aligned, sizeof aligned);
    inverse[3] = inverse[7] = inverse[11] = 0;
    inverse[15] = 1;
    for (int i = 0; i < 16; i++)
        if (!isfinite(inverse[i]))
            return false;
    return true;
}

static void carry(const float matrix[16], float w, float vector[3]) {
    float column[16] = {vector[0], vector[1], vector[2], w};
    multiply(matrix, column, column);
    memcpy(vector, column, 3 * sizeof *vector);
}

static bool is_identity(const float matrix[16]) {
    for (int i = 0; i < 16; i++)
        if (matrix[i] != UNEDITED.offset[i])
            return false;
    return true;
}

/* Makes the matrix turn and scale about this point, in place of the origin. */
static void centre_on(const double pivot[3], float matrix[16]) {
    for (size_t row = 0; row < 3; row++)
        matrix[12 + row] += (float)(pivot[row] - matrix[row] * pivot[0] -
                                    matrix[4 + row] * pivot[1] - matrix[8 + row] * pivot[2]);
}

/* ---- Laying edits over the pose ---- */

static uint32_t with_flag(uint32_t flags, uint32_t flag, bool set) {
    return set ? flags | flag : flags & ~flag;
}

static void uncover_object(pen_scene *scene, tracked_object *object) {
    pen_instance_desc desc = PEN_INSTANCE_DESC_INIT;
    if (object->covered && !pen_scene_get_instance(scene, object->id, &desc)) {
        memcpy(desc.transform, object->posed, sizeof desc.transform);
        desc.flags = with_flag(desc.flags, PEN_INSTANCE_HIDDEN, object->posed_hidden);
        pen_scene_set_instance(scene, object->id, &desc);
    }
    object->covered = false;
}

static bool cover_object(pen_scene *scene, const staged_model *model, tracked_object *object,
                         app_error *error) {
    bool hides = model->hidden || model->removed || object->excluded || object->edit.hidden;
    pen_instance_desc desc = PEN_INSTANCE_DESC_INIT;
    if ((!hides && is_identity(object->edit.offset)) ||
        pen_scene_get_instance(scene, object->id, &desc))
        return true;
    memcpy(object->posed, desc.transform, sizeof object->posed);
    object->posed_hidden = desc.flags & PEN_INSTANCE_HIDDEN;
    multiply(object->edit.offset, desc.transform, desc.transform);
    desc.flags |= hides ? PEN_INSTANCE_HIDDEN : 0;
    object->covered = true;
    return !pen_scene_set_instance(scene, object->id, &desc) ||
           app_fail(error, "%s: an object's move: %s", model->name, pen_last_error());
}

static void cover_light(pen_scene *scene, tracked_light *light, bool covered) {
    pen_light_desc desc = {.struct_size = sizeof desc};
    if (covered == light->covered || pen_scene_get_light(scene, light->id, &desc))
        return;
    if (covered)
        light->left.flags =
            with_flag(light->left.flags, PEN_LIGHT_HIDDEN, desc.flags & PEN_LIGHT_HIDDEN);
    desc.flags =
        with_flag(desc.flags, PEN_LIGHT_HIDDEN, covered || light->left.flags & PEN_LIGHT_HIDDEN);
    pen_scene_set_light(scene, light->id, &desc);
    light->covered = covered;
}

void model_open(stage *shown, staged_model *model) {
    shown->subjects->state = SUBJECT_STALE;
    for (size_t i = 0; i < model->objects.count; i++)
        uncover_object(shown->scene, &model->objects.items[i]);
    for (size_t i = 0; i < model->lights.count; i++)
        cover_light(shown->scene, &model->lights.items[i], false);
    edits_remember(shown->scene, model);
}

bool model_close(stage *shown, staged_model *model, app_error *error) {
    bool ok = edits_restore(shown->scene, model, error);
    for (size_t i = 0; i < model->lights.count; i++) {
        tracked_light *light = &model->lights.items[i];
        cover_light(shown->scene, light,
                    model->hidden || model->removed || light->removed || light->excluded);
    }
    for (size_t i = 0; ok && i < model->objects.count; i++)
        ok = cover_object(shown->scene, model, &model->objects.items[i], error);
    return ok;
}

/* The caller frees them. NULL if memory runs out. */
static pen_instance_id *list_instances(const pen_scene *scene, const staged_model *model) {
    pen_instance_id *ids = calloc((size_t)model->info.instance_count + 1, sizeof *ids);
    if (ids && !model->generated)
        pen_scene_list_model_instances(scene, model->id, ids, model->info.instance_count);
    return ids;
}

bool objects_track(const pen_scene *scene, staged_model *model, app_error *error) {
    size_t count = model->info.instance_count;
    if (model->objects.count == count)
        return true;
    pen_instance_id *ids = list_instances(scene, model);
    bool ok = (ids || app_out_of_memory(error)) &&
              app_reserve(&model->objects.items, &model->objects.capacity, count,
                          sizeof(tracked_object), error);
    for (size_t i = 0; ok && i < count; i++)
        model->objects.items[model->objects.count++] =
            (tracked_object){.id = ids[i], .edit = UNEDITED};
    free(ids);
    return ok;
}

/* ---- Models ---- */

/* Edits are in world space, so they are carried along by `move`, which may be NULL. */
static void carry_edits(staged_model *model, const float move[16]) {
    float back[16];
    if (!move || !invert(move, back))
        return;
    for (size_t i = 0; i < model->objects.count; i++) {
        float *offset = model->objects.items[i].edit.offset;
        if (is_identity(offset))
            continue;
        multiply(move, offset, offset);
        multiply(offset, back, offset);
    }
    for (size_t i = 0; i < model->lights.count; i++) {
        pen_light_desc *light = &model->lights.items[i].left;
        carry(move, 1, light->position);
        carry(move, 0, light->direction);
        carry(move, 0, light->up);
    }
}

static bool place_model(stage *shown, staged_model *model, const float placed[16],
                        const float move[16], app_error *error) {
    model_open(shown, model);
    bool ok = app_check(pen_scene_set_model_transform(shown->scene, model->id, placed), error);
    if (ok)
        carry_edits(model, move);
    return model_close(shown, model, error) && ok;
}

static bool check_editable(const staged_model *model, app_error *error) {
    return !model->generated || app_fail(error, "%s cannot be moved or hidden", model->name);
}

void stage_get_model_transform(const stage *shown, size_t model, float transform[16]) {
    memcpy(transform, shown->models.items[model].transform, 16 * sizeof *transform);
}

bool stage_set_model_transform(stage *shown, size_t index, const float transform[16],
                               app_error *error) {
    staged_model *model = &shown->models.items[index];
    float move[16];
    bool is_known = invert(model->transform, move);
    multiply(transform, move, move);
    stage_forget_setup(shown);
    if (!check_editable(model, error) ||
        !place_model(shown, model, transform, is_known ? move : NULL, error))
        return false;
    memcpy(model->transform, transform, sizeof model->transform);
    return true;
}

bool stage_turn_models(stage *shown, const double pivot[3], const float axis[3], float angle,
                       app_error *error) {
    bool was_turned = shown->turn[15] != 0;
    if (angle == 0 && !was_turned)
        return true;
    float turn[16], move[16], placed[16];
    mat4 rotation = GLM_MAT4_IDENTITY_INIT;
    if (angle != 0)
        glm_rotate_make(rotation, angle, (vec3){axis[0], axis[1], axis[2]});
    memcpy(turn, rotation, sizeof turn);
    if (angle != 0)
        centre_on(pivot, turn);
    invert(was_turned ? shown->turn : UNEDITED.offset, move);
    multiply(turn, move, move);
    for (size_t i = 0; i < shown->models.count; i++) {
        staged_model *model = &shown->models.items[i];
        multiply(turn, model->transform, placed);
        if (!check_editable(model, error) || !place_model(shown, model, placed, move, error))
            return false;
    }
    memcpy(shown->turn, turn, sizeof turn);
    shown->turn[15] = (float)(angle != 0);
    return true;
}

static bool set_switch(stage *shown, staged_model *model, bool *flag, bool on, app_error *error) {
    if (!check_editable(model, error) || !objects_track(shown->scene, model, error))
        return false;
    stage_forget_setup(shown);
    model_open(shown, model);
    *flag = on;
    return model_close(shown, model, error);
}

bool stage_set_model_hidden(stage *shown, size_t index, bool hidden, app_error *error) {
    staged_model *model = &shown->models.items[index];
    return set_switch(shown, model, &model->hidden, hidden, error);
}

bool stage_set_model_removed(stage *shown, size_t index, bool removed, app_error *error) {
    staged_model *model = &shown->models.items[index];
    return set_switch(shown, model, &model->removed, removed, error);
}

bool stage_model_is_hidden(const stage *shown, size_t model) {
    return shown->models.items[model].hidden;
}

bool stage_model_is_removed(const stage *shown, size_t model) {
    return shown->models.items[model].removed;
}

/* ---- Lights ---- */

/* `owner` becomes NULL for a light that is no model's. */
static tracked_light *find_light(const stage *shown, pen_light_id id, staged_model **owner) {
    for (size_t m = 0; m < shown->models.count; m++) {
        *owner = &shown->models.items[m];
        for (size_t i = 0; i < (*owner)->lights.count; i++)
            if ((*owner)->lights.items[i].id.value == id.value)
                return &(*owner)->lights.items[i];
    }
    *owner = NULL;
    for (size_t i = 0; i < shown->removed_lights.count; i++)
        if (shown->removed_lights.items[i].id.value == id.value)
            return &shown->removed_lights.items[i];
    return NULL;
}

bool stage_set_light_removed(stage *shown, pen_light_id id, bool removed, app_error *error) {
    staged_model *owner;
    tracked_light *light = find_light(shown, id, &owner);
    stage_forget_setup(shown);
    if (owner) {
        model_open(shown, owner);
        light->removed = removed;
        return model_close(shown, owner, error);
    }
    if (!light &&
        !APP_PUSH(shown->removed_lights, error, (tracked_light){.id = id, .removed = true}))
        return false;
    tracked_light *last = &shown->removed_lights.items[shown->removed_lights.count - 1];
    light = light ? light : last;
    cover_light(shown->scene, light, removed);
    if (!removed) {
        *light = *last;
        shown->removed_lights.count--;
    }
    return true;
}

/* ---- Objects ---- */

size_t stage_object_count(const stage *shown, size_t model) {
    return shown->models.items[model].info.instance_count;
}

bool stage_find_object(const stage *shown, pen_instance_id id, size_t *model, size_t *object) {
    for (*model = 0; *model < shown->models.count; ++*model) {
        pen_instance_id *ids = list_instances(shown->scene, &shown->models.items[*model]);
        size_t count = ids ? stage_object_count(shown, *model) : 0;
        for (*object = 0; *object < count && ids[*object].value != id.value;)
            ++*object;
        free(ids);
        if (*object < count)
            return true;
    }
    return false;
}

stage_object stage_get_object(const stage *shown, size_t index, size_t object) {
    const staged_model *model = &shown->models.items[index];
    return object < model->objects.count ? model->objects.items[object].edit : UNEDITED;
}

bool stage_set_object(stage *shown, size_t index, size_t place, stage_object edit,
                      app_error *error) {
    staged_model *model = &shown->models.items[index];
    if (!check_editable(model, error) || !objects_track(shown->scene, model, error))
        return false;
    stage_forget_setup(shown);
    shown->subjects->state = SUBJECT_STALE;
    tracked_object *object = &model->objects.items[place];
    stage_object before = object->edit;
    uncover_object(shown->scene, object);
    object->edit = edit;
    if (cover_object(shown->scene, model, object, error))
        return true;
    object->edit = before;
    cover_object(shown->scene, model, object, error);
    return false;
}

/* ---- Scene files ---- */

bool objects_pick(const pen_scene *scene, const staged_model *model, const char *name, bool *picked,
                  size_t *count, app_error *error) {
    pen_instance_id *ids = calloc(model->objects.count + 1, sizeof *ids);
    *count = 0;
    bool ok =
        (ids || app_out_of_memory(error)) &&
        (model->generated || app_check(pen_scene_find_model_instances(scene, model->id, name, ids,
                                                                      model->objects.count, count),
                                       error));
    for (size_t i = 0, next = 0; ok && i < model->objects.count; i++) {
        picked[i] = ids[next].value == model->objects.items[i].id.value;
        next += picked[i];
    }
    free(ids);
    return ok;
}

static bool refuse_name(const pen_scene *scene, const staged_model *model, const char *name,
                        app_error *error) {
    nearest_name nearest = {.typed = name};
    for (size_t i = 0; i < model->objects.count; i++)
        nearest_offer(&nearest, pen_scene_get_name(scene, model->objects.items[i].id.value));
    app_set_error(error, "%s has no object \"%s\"", model->name, name);
    return nearest.best && app_fail(error, "%s (did you mean \"%s\"?)", error->text, nearest.best);
}

static void edit_object(const pen_scene *scene, tracked_object *object, object_edit *edit) {
    pen_instance_desc desc = PEN_INSTANCE_DESC_INIT;
    if (edit->about_pivot && !pen_scene_get_instance(scene, object->id, &desc)) {
        carry(object->edit.offset, 1, desc.transform + 12);
        centre_on((double[]){desc.transform[12], desc.transform[13], desc.transform[14]},
                  edit->move);
        edit->about_pivot = false;
    }
    if (edit->moves)
        multiply(edit->move, object->edit.offset, object->edit.offset);
    if (edit->sets_hidden)
        object->edit.hidden = edit->hidden;
}

static bool apply_edit(const pen_scene *scene, staged_model *model, object_edit edit, bool *picked,
                       app_error *error) {
    size_t count = model->objects.count, found;
    if (edit.which.index != PEN_INDEX_NONE) {
        if (edit.which.index >= count)
            return app_fail(error, "%s has no object %u; it has %zu", model->name, edit.which.index,
                            count);
        edit_object(scene, &model->objects.items[edit.which.index], &edit);
        return true;
    }
    if (edit.which.name && (!objects_pick(scene, model, edit.which.name, picked, &found, error) ||
                            !(found || refuse_name(scene, model, edit.which.name, error))))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!edit.which.name || picked[i])
            edit_object(scene, &model->objects.items[i], &edit);
    return true;
}

bool objects_apply(stage *shown, staged_model *model, const model_setup *wanted, app_error *error) {
    if (!wanted->hidden && !wanted->object_edits.count)
        return true;
    if (!objects_track(shown->scene, model, error))
        return false;
    bool *picked = calloc(model->objects.count + 1, sizeof *picked);
    bool ok = picked || app_out_of_memory(error);
    model_open(shown, model);
    model->hidden = wanted->hidden;
    for (size_t i = 0; ok && i < wanted->object_edits.count; i++)
        ok = apply_edit(shown->scene, model, wanted->object_edits.items[i], picked, error);
    free(picked);
    return ok && model_close(shown, model, error);
}

/* A name outlasts a new export of the model, so it is taken where it picks this object alone.
 * Finding that out takes a walk through the model, which is done for the first few only. */
static part_selector selector_for(const pen_scene *scene, const staged_model *model, size_t index,
                                  size_t earlier) {
    enum { MOST_NAMED = 256 };
    const char *name = pen_scene_get_name(scene, model->objects.items[index].id.value);
    size_t count = 0;
    if (earlier < MOST_NAMED && name && *name && app_is_utf8(name))
        pen_scene_find_model_instances(scene, model->id, name, NULL, 0, &count);
    char *copy = count == 1 ? strdup(name) : NULL;
    return (part_selector){copy, copy ? PEN_INDEX_NONE : (uint32_t)index};
}

bool objects_describe(const pen_scene *scene, const staged_model *model, model_setup *saved,
                      app_error *error) {
    for (size_t i = 0; i < model->objects.count; i++) {
        const stage_object *object = &model->objects.items[i].edit;
        object_edit edit = {.moves = !is_identity(object->offset),
                            .sets_hidden = object->hidden,
                            .hidden = object->hidden};
        if (!edit.moves && !edit.hidden)
            continue;
        memcpy(edit.move, object->offset, sizeof edit.move);
        edit.which = selector_for(scene, model, i, saved->object_edits.count);
        if (!APP_PUSH(saved->object_edits, error, edit)) {
            free(edit.which.name);
            return false;
        }
    }
    return true;
}
