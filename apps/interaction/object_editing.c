#include "object_editing.h"
#include "camera_basis.h"
#include "camera_control.h"

#include <stdlib.h>

static const param rows[] = {
    {"position", PARAM_FLOAT, PARAM_FIELD(placement, position), .help = "Where its middle is"},
    {"rotation", PARAM_FLOAT, PARAM_FIELD(placement, rotation), .flags = PARAM_DEGREES, .step = 1,
     .help = "Turns it about its middle: about X, then Y, then Z"},
    {"scale", PARAM_FLOAT, PARAM_FIELD(placement, scale), .min = 1e-6, .max = 1e6,
     .help = "Makes it larger or smaller"},
    {"hidden", PARAM_SWITCH, PARAM_FIELD(placement, hidden),
     .help = "Leaves it out of the picture (H)"},
};

const param_table placement_params = PARAM_TABLE("placement", rows);

bool editor_has_placement(const editor *edit) {
    return edit->chosen.kind == SELECTED_OBJECT || edit->chosen.kind == SELECTED_MODEL;
}

/* ---- Measuring ---- */

typedef struct mesh_box {
    pen_mesh_id mesh;
    vec3 box[2];
} mesh_box;

enum { KNOWN_MESHES = 251 };

/* Instances share meshes, so `known` keeps their boxes. */
static vec3 *box_of_mesh(const pen_scene *scene, pen_mesh_id id, mesh_box known[KNOWN_MESHES]) {
    mesh_box *entry = &known[id.value % KNOWN_MESHES];
    pen_mesh_desc mesh = {.struct_size = sizeof mesh};
    if (entry->mesh.value == id.value)
        return entry->box;
    *entry = (mesh_box){.mesh = id};
    pen_scene_get_mesh(scene, id, &mesh);
    if (mesh.vertex_count)
        glm_aabb_invalidate(entry->box);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        vec3s point = vec3_load(mesh.positions + 3 * i);
        glm_vec3_minv(entry->box[0], point.raw, entry->box[0]);
        glm_vec3_maxv(entry->box[1], point.raw, entry->box[1]);
    }
    return entry->box;
}

static void measure(const pen_scene *scene, const pen_instance_id *ids, size_t count,
                    selection *chosen) {
    mesh_box known[KNOWN_MESHES] = {0};
    mat4s back = glms_mat4_inv(mat4_load(chosen->matrix));
    glm_aabb_invalidate(chosen->box);
    for (size_t i = 0; i < count; i++) {
        pen_instance_desc instance = {.struct_size = sizeof instance};
        if (pen_scene_get_instance(scene, ids[i], &instance) != PEN_OK)
            continue;
        mat4s unmoved = glms_mat4_mul(back, mat4_load(instance.transform));
        vec3 own[2];
        glm_aabb_transform(box_of_mesh(scene, instance.mesh, known), unmoved.raw, own);
        glm_aabb_merge(chosen->box, own, chosen->box);
    }
    if (!glm_aabb_isvalid(chosen->box) || !glm_vec3_isvalid(chosen->box[0]))
        memset(chosen->box, 0, sizeof chosen->box);
}

/* Of the two sets of angles that give a rotation, the one that turns more about Y alone. */
static vec3s angles_of(mat4s r) {
    float level = hypotf(r.m00, r.m01), y = atan2f(-r.m02, level);
    if (level < 1e-5f)
        return (vec3s){{atan2f(-r.m21, r.m11), y, 0}};
    float x = atan2f(r.m12, r.m22), z = atan2f(r.m01, r.m00);
    if (fabsf(x) + fabsf(z) <= GLM_PIf)
        return (vec3s){{x + 0, y + 0, z + 0}}; /* adding 0 drops the sign of -0 */
    return (vec3s){
        {x - copysignf(GLM_PIf, x), copysignf(GLM_PIf, y) - y, z - copysignf(GLM_PIf, z)}};
}

static void describe(selection *chosen) {
    mat4s matrix = mat4_load(chosen->matrix), rotation;
    vec3s scale, pivot;
    glm_aabb_center(chosen->box, pivot.raw);
    glms_decompose_rs(matrix, &rotation, &scale);
    vec3_store(glms_mat4_mulv3(matrix, pivot, 1), chosen->place.position);
    vec3_store(angles_of(rotation), chosen->place.rotation);
    chosen->place.scale = cbrtf(fabsf(glms_mat4_det(matrix)));
}

/* ---- Choosing ---- */

/* The caller frees them. NULL for the showcase, or if memory runs out. */
static pen_instance_id *list_objects(const editor *edit, size_t model, size_t *count) {
    pen_model_id id = stage_model_id(edit->shown, model);
    *count = stage_object_count(edit->shown, model);
    pen_instance_id *ids = id.value ? calloc(*count + 1, sizeof *ids) : NULL;
    if (ids)
        pen_scene_list_model_instances(editor_scene(edit), id, ids, *count);
    return ids;
}

/* A node with several materials is several instances, in a row, of one name and in one place. */
static bool are_one_node(const pen_scene *scene, pen_instance_id a, pen_instance_id b) {
    pen_instance_desc first = {.struct_size = sizeof first}, second = first;
    if (pen_scene_get_instance(scene, a, &first) || pen_scene_get_instance(scene, b, &second))
        return false;
    const char *name = pen_scene_get_name(scene, a.value);
    bool same = *name && !strcmp(name, pen_scene_get_name(scene, b.value));
    for (int i = 0; i < 16; i++)
        same &= first.transform[i] == second.transform[i];
    return same;
}

static void choose(editor *edit, selection_kind kind, size_t model, size_t object) {
    size_t count;
    pen_instance_id *ids = list_objects(edit, model, &count);
    selection *chosen = &edit->chosen;
    *chosen = (selection){0};
    if (!ids || stage_model_is_removed(edit->shown, model)) {
        free(ids);
        return;
    }
    size_t first = 0, end = count;
    if (kind == SELECTED_MODEL) {
        stage_get_model_transform(edit->shown, model, chosen->matrix);
        chosen->place.hidden = stage_model_is_hidden(edit->shown, model);
    } else {
        const pen_scene *scene = editor_scene(edit);
        for (first = object; first && are_one_node(scene, ids[first - 1], ids[object]);)
            first--;
        for (end = object + 1; end < count && are_one_node(scene, ids[end], ids[object]);)
            end++;
        stage_object moved = stage_get_object(edit->shown, model, object);
        memcpy(chosen->matrix, moved.offset, sizeof moved.offset);
        chosen->place.hidden = moved.hidden;
        chosen->instance = ids[object];
    }
    chosen->kind = kind;
    chosen->model = model;
    chosen->object = first;
    chosen->object_count = end - first;
    chosen->time = edit->options.time;
    measure(editor_scene(edit), ids + first, end - first, chosen);
    describe(chosen);
    free(ids);
}

void editor_choose_object(editor *edit, pen_instance_id instance) {
    size_t model, object;
    edit->chosen = (selection){0};
    if (instance.value && stage_find_object(edit->shown, instance, &model, &object))
        choose(edit, SELECTED_OBJECT, model, object);
}

void editor_choose_model(editor *edit, size_t model) {
    choose(edit, SELECTED_MODEL, model, 0);
}

void editor_click_object(editor *edit, pen_instance_id instance) {
    selection before = edit->chosen, *now = &edit->chosen;
    editor_choose_object(edit, instance);
    if (before.kind == SELECTED_OBJECT && now->kind == SELECTED_OBJECT &&
        before.model == now->model && before.object == now->object)
        editor_choose_model(edit, now->model);
}

void editor_follow_pose(editor *edit) {
    const selection *chosen = &edit->chosen;
    if (editor_has_placement(edit) && (chosen->stale || chosen->time != edit->options.time))
        choose(edit, chosen->kind, chosen->model, chosen->object);
}

/* ---- Moving and hiding ---- */

/* A key of the history: a model's index above an object's, or above this for the whole. */
#define WHOLE_MODEL UINT32_MAX

/* As a stage_object, but with no padding, since the history compares its bytes. */
typedef struct move {
    float matrix[16];
    uint32_t hidden;
} move;

static bool set_move(editor *edit, size_t model, size_t object, const move *to, app_error *error) {
    edit->changed = true;
    if (object == WHOLE_MODEL)
        return stage_set_model_transform(edit->shown, model, to->matrix, error) &&
               (to->hidden == stage_model_is_hidden(edit->shown, model) ||
                stage_set_model_hidden(edit->shown, model, to->hidden, error));
    stage_object moved = {.hidden = to->hidden};
    memcpy(moved.offset, to->matrix, sizeof moved.offset);
    return stage_set_object(edit->shown, model, object, moved, error);
}

static bool write_move(void *context, uint64_t key, const void *state, app_error *error) {
    editor *edit = context;
    size_t model = (size_t)(key >> 32), object = (uint32_t)key;
    bool whole = object == WHOLE_MODEL;
    /* It is measured once the whole step has been taken. */
    edit->chosen = (selection){whole ? SELECTED_MODEL : SELECTED_OBJECT, .model = model,
                               .object = whole ? 0 : object, .stale = true};
    return set_move(edit, model, object, state, error);
}

static bool move_chosen(editor *edit, mat4s matrix, bool hidden, app_error *error) {
    selection *chosen = &edit->chosen;
    move before = {.hidden = chosen->place.hidden}, after = {.hidden = hidden};
    memcpy(before.matrix, chosen->matrix, sizeof before.matrix);
    memcpy(after.matrix, matrix.raw, sizeof after.matrix);
    bool whole = chosen->kind == SELECTED_MODEL;
    for (size_t i = 0; i < (whole ? 1 : chosen->object_count); i++) {
        size_t object = whole ? WHOLE_MODEL : chosen->object + i;
        if (!whole) {
            stage_object was = stage_get_object(edit->shown, chosen->model, object);
            memcpy(before.matrix, was.offset, sizeof before.matrix);
            before.hidden = was.hidden;
        }
        if (!set_move(edit, chosen->model, object, &after, error) ||
            !history_record(&edit->past, write_move, (uint64_t)chosen->model << 32 | object,
                            &before, &after, sizeof before, error))
            return false;
    }
    memcpy(chosen->matrix, after.matrix, sizeof after.matrix);
    return true;
}

static mat4s rotation_of(const placement *place) {
    return glms_euler_zyx(vec3_load(place->rotation));
}

/* Turns and scales about `from`, and takes that point to `to`. */
static mat4s about(vec3s from, mat4s linear, vec3s to) {
    linear.col[3] = glms_vec4(glms_vec3_sub(to, glms_mat4_mulv3(linear, from, 0)), 1);
    return linear;
}

/* What changed is laid over the matrix, so that a shear or a mirroring in it stays. */
bool editor_place(editor *edit, const placement *place, app_error *error) {
    editor_follow_pose(edit);
    const placement *was = &edit->chosen.place;
    if (!editor_has_placement(edit))
        return app_fail(error, "no object is chosen");
    mat4s linear = glms_mat4_identity();
    if (!glms_vec3_eqv(vec3_load(place->rotation), vec3_load(was->rotation)))
        linear = glms_mat4_mul(rotation_of(place), glms_mat4_transpose(rotation_of(was)));
    if (place->scale != was->scale)
        linear = glms_scale_uni(linear, place->scale / was->scale);
    mat4s change = about(vec3_load(was->position), linear, vec3_load(place->position));
    if (!move_chosen(edit, glms_mat4_mul(change, mat4_load(edit->chosen.matrix)), place->hidden,
                     error))
        return false;
    edit->chosen.place = *place;
    return true;
}

bool editor_turn(editor *edit, float angle, app_error *error) {
    editor_follow_pose(edit);
    selection *chosen = &edit->chosen;
    if (!editor_has_placement(edit))
        return app_fail(error, "no object is chosen");
    vec3s pivot = vec3_load(chosen->place.position);
    mat4s turn = about(pivot, glms_rotate_make(angle, camera_get_basis(&edit->camera).pole), pivot);
    if (!move_chosen(edit, glms_mat4_mul(turn, mat4_load(chosen->matrix)), chosen->place.hidden,
                     error))
        return false;
    describe(chosen);
    return true;
}

/* ---- Looking ---- */

static float radius_of(const selection *chosen) {
    vec3s diagonal = glms_vec3_sub(vec3_load(chosen->box[1]), vec3_load(chosen->box[0]));
    return chosen->place.scale * glms_vec3_norm(diagonal) / 2;
}

bool editor_frame_chosen(editor *edit, app_error *error) {
    editor_follow_pose(edit);
    pen_camera_desc camera = edit->camera;
    camera_frame_ball(&camera, edit->chosen.place.position, radius_of(&edit->chosen),
                      (float)edit->options.size[0] / (float)edit->options.size[1]);
    return editor_move_camera(edit, &camera, error);
}

bool editor_sees_chosen(const editor *edit) {
    camera_basis basis = camera_get_basis(&edit->camera);
    vec3s pivot = vec3_load(edit->chosen.place.position);
    if (glms_vec3_dot(glms_vec3_sub(pivot, basis.eye), basis.forward) <= radius_of(&edit->chosen))
        return false;
    float size[2] = {(float)edit->options.size[0], (float)edit->options.size[1]}, at[2];
    camera_project(&edit->camera, &basis, size, pivot, at);
    return at[0] >= 0 && at[0] <= size[0] && at[1] >= 0 && at[1] <= size[1];
}

/* ---- Adding and removing ---- */

static bool write_removed(void *context, uint64_t model, const void *removed, app_error *error) {
    editor *edit = context;
    if (!stage_set_model_removed(edit->shown, (size_t)model, *(const bool *)removed, error))
        return false;
    editor_choose_model(edit, (size_t)model);
    return editor_refresh(edit, error);
}

static bool set_removed(editor *edit, size_t model, bool removed, app_error *error) {
    return write_removed(edit, model, &removed, error) &&
           history_record_switch(&edit->past, write_removed, model, removed, error);
}

bool editor_add_model(editor *edit, const char *path, app_error *error) {
    return stage_add_model(edit->shown, path, &edit->options, error) &&
           set_removed(edit, stage_model_count(edit->shown) - 1, false, error);
}

bool editor_remove_model(editor *edit, size_t model, app_error *error) {
    return set_removed(edit, model, true, error);
}
