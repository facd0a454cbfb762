/* Carries a model's node hierarchy to its instances, lights and cameras. */
#include "base/desc.h"
#include "scene/light.h"
#include "scene/model.h"
#include "scene/rig.h"

#include <math.h>
#include <string.h>

static pen_affine parent_from_node(const pen_model *model, const pen_node *node) {
    if (node->matrix != PEN_INDEX_NONE)
        return model->matrices.items[node->matrix];
    return pen_affine_compose(node->pose.translation, node->pose.rotation, node->pose.scale);
}

static pen_affine in_model_space(const pen_model *model, const pen_node *node, pen_affine local) {
    if (node->parent == PEN_INDEX_NONE)
        return local;
    return pen_affine_multiply(&model->nodes.items[node->parent].model_from_node, &local);
}

/* Parents come first, so one pass serves any depth. */
static void update_nodes(pen_model *model) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        pen_node *node = &model->nodes.items[i];
        bool shown = node->pose.visible != 0;
        if (node->parent != PEN_INDEX_NONE) {
            shown &= model->nodes.items[node->parent].shown;
            node->moved |= model->nodes.items[node->parent].moved;
        }
        node->toggled = shown != node->shown;
        node->shown = shown;
        if (node->moved)
            node->model_from_node = in_model_space(model, node, parent_from_node(model, node));
    }
}

static uint32_t with_flag(uint32_t flags, uint32_t flag, bool set) {
    return set ? flags | flag : flags & ~flag;
}

static void place_part(pen_model *model, const pen_part *part) {
    const pen_node *node = &model->nodes.items[part->node];
    if (!node->moved && !node->toggled && part->deformation == PEN_INDEX_NONE)
        return;
    pen_affine frame = node->model_from_node;
    bool moved = node->moved;
    if (part->deformation != PEN_INDEX_NONE)
        moved |= pen_rig_deform(model, part, &frame);
    frame = pen_affine_multiply(&model->world_from_model, &frame);

    for (uint32_t i = 0; i < part->instance_count && (moved || node->toggled); i++) {
        pen_instance_id id = model->instances.items[part->first_instance + i];
        const pen_instance *instance = pen_pool_find(&model->scene->instances, id.value);
        if (!instance)
            continue;
        pen_instance_desc desc = instance->desc;
        if (moved) {
            pen_affine world_from_mesh =
                part->first_matrix == PEN_INDEX_NONE
                    ? frame
                    : pen_affine_multiply(&frame, &model->matrices.items[part->first_matrix + i]);
            pen_affine_to_matrix(&world_from_mesh, desc.transform);
        }
        if (node->toggled)
            desc.flags = with_flag(desc.flags, PEN_INSTANCE_HIDDEN, !node->shown);
        pen_scene_set_instance(model->scene, id, &desc);
    }
}

static double length_of(const double vector[3]) {
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static bool has_direction(const double vector[3]) {
    return isnormal(length_of(vector));
}

/* Where a light or a camera is, with unit vectors for the way it looks and for its up. */
typedef struct viewpoint {
    float position[3], forward[3], up[3];
} viewpoint;

static viewpoint viewpoint_of(const pen_model *model, const pen_node *node) {
    pen_affine frame = pen_affine_multiply(&model->world_from_model, &node->model_from_node);
    float matrix[16];
    pen_affine_to_matrix(&frame, matrix);
    viewpoint view = {{matrix[12], matrix[13], matrix[14]}, {0, 0, -1}, {0, 1, 0}};
    if (!has_direction(frame.columns[2])) { /* a scale of zero leaves the rotation in force */
        pen_affine turn =
            pen_affine_compose((float[3]){0}, node->pose.rotation, (float[]){1, 1, 1});
        turn = in_model_space(model, node, turn);
        frame = pen_affine_multiply(&model->world_from_model, &turn);
    }
    const double *y = frame.columns[1], *z = frame.columns[2];
    double y_length = length_of(y), z_length = length_of(z);
    for (int i = 0; i < 3; i++) {
        if (isnormal(z_length))
            view.forward[i] = (float)(-z[i] / z_length);
        if (isnormal(y_length))
            view.up[i] = (float)(y[i] / y_length);
    }
    return view;
}

static void place_light(pen_model *model, const pen_model_light *light) {
    const pen_node *node = &model->nodes.items[light->node];
    if ((!node->moved && !node->toggled) || !pen_pool_find(&model->scene->lights, light->id.value))
        return;
    pen_light_desc desc = {.struct_size = sizeof desc};
    pen_scene_get_light(model->scene, light->id, &desc);
    if (node->toggled) {
        desc.flags = with_flag(desc.flags, PEN_LIGHT_HIDDEN, !node->shown);
        pen_scene_set_light(model->scene, light->id, &desc);
    }
    if (node->moved) {
        viewpoint view = viewpoint_of(model, node);
        if (desc.profile.value || desc.image.value || desc.type == PEN_LIGHT_RECT) {
            memcpy(desc.up, view.up, sizeof desc.up);
            pen_scene_set_light(model->scene, light->id, &desc);
        }
        pen_scene_set_light_positions(model->scene, &light->id, 1, view.position, 0);
        if (pen_light_has_direction(&desc))
            pen_scene_set_light_directions(model->scene, &light->id, 1, view.forward, 0);
    }
}

void pen_model_update(pen_model *model) {
    update_nodes(model);
    pen_rig_update_skins(model);
    for (size_t i = 0; i < model->parts.count; i++)
        place_part(model, &model->parts.items[i]);
    for (size_t i = 0; i < model->lights.count; i++)
        place_light(model, &model->lights.items[i]);
    for (size_t i = 0; i < model->nodes.count; i++)
        model->nodes.items[i].moved = false;
}

pen_result pen_model_finish(pen_model *model, uint32_t *bad_node) {
    pen_model_update(model);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        float matrix[16];
        if (pen_affine_to_matrix(&model->nodes.items[i].model_from_node, matrix))
            continue;
        if (bad_node)
            *bad_node = i;
        return pen_fail(PEN_ERROR_BAD_FILE,
                        "the transform overflows when its parents' are applied");
    }
    return PEN_OK;
}

pen_result pen_scene_set_model_transform(pen_scene *scene, pen_model_id id,
                                         const float world_from_model[16]) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    const float *matrix = world_from_model;
    if (!matrix || !pen_all_finite(matrix, 16))
        return pen_invalid("world_from_model is %s", matrix ? "not finite" : "NULL");
    if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) + fabsf(matrix[15] - 1) > 1e-5f)
        return pen_invalid("world_from_model is not affine: its last row must be 0, 0, 0, 1");
    model->world_from_model = pen_affine_from_matrix(matrix);
    for (size_t i = 0; i < model->nodes.count; i++)
        model->nodes.items[i].moved = true;
    pen_model_update(model);
    return PEN_OK;
}

pen_result pen_scene_get_model_transform(const pen_scene *scene, pen_model_id id,
                                         float world_from_model[16]) {
    pen_model *model;
    if (!world_from_model)
        return pen_invalid("world_from_model is NULL");
    PEN_TRY(pen_model_find(scene, id, &model));
    pen_affine_to_matrix(&model->world_from_model, world_from_model);
    return PEN_OK;
}

/* A file gives a camera no target. One as far off as the origin keeps the direction precise, and
 * is a fair point to orbit. */
static float distance_to_target(const float eye[3], float z_near) {
    double distance = length_of((double[]){eye[0], eye[1], eye[2]});
    return (float)fmin(distance > z_near ? distance : fmax(2.0 * z_near, 1), FLT_MAX / 2);
}

pen_result pen_scene_get_model_camera(const pen_scene *scene, pen_model_id id, uint32_t index,
                                      const char **name, pen_camera_desc *camera) {
    pen_model *model;
    PEN_TRY(pen_model_find(scene, id, &model));
    if (index >= model->cameras.count)
        return pen_invalid("there is no camera %u: the model has %zu", index, model->cameras.count);
    const pen_model_camera *found = &model->cameras.items[index];
    if (camera) {
        pen_camera_desc desc = found->desc;
        viewpoint view = viewpoint_of(model, &model->nodes.items[found->node]);
        float distance = distance_to_target(view.position, desc.z_near);
        memcpy(desc.eye, view.position, sizeof desc.eye);
        memcpy(desc.up, view.up, sizeof desc.up);
        for (int i = 0; i < 3; i++)
            desc.target[i] = view.position[i] + distance * view.forward[i];
        PEN_TRY(PEN_DESC_WRITE(pen_camera_desc, camera, &desc));
    }
    if (name)
        *name = found->name;
    return PEN_OK;
}

pen_result pen_scene_fit_model_camera(const pen_scene *scene, pen_model_id id, uint32_t index,
                                      float aspect, pen_camera_desc *camera) {
    if (!(aspect > 0))
        return pen_invalid("aspect is %g: it must be above 0", aspect);
    pen_model *model;
    pen_camera_desc desc = PEN_CAMERA_DESC_INIT;
    PEN_TRY(pen_model_find(scene, id, &model));
    PEN_TRY(pen_scene_get_model_camera(scene, id, index, NULL, &desc));
    double widening = (double)model->cameras.items[index].aspect / aspect;
    if (widening > 1 + 1e-5) { /* files round 16 / 9 */
        desc.fov_y = (float)fmin(2 * atan(widening * tan(desc.fov_y / 2.0)), 3.14);
        desc.height = (float)fmin(widening * desc.height, FLT_MAX);
    }
    return PEN_DESC_WRITE(pen_camera_desc, camera, &desc);
}
