#include "scene/rig.h"

#include "base/desc.h"

#include <math.h>
#include <string.h>

static const size_t WIDTHS[PEN_RIG_ATTRIBUTE_COUNT] = {3, 3, 4};
enum { FLOATS_PER_VERTEX = 10 };

void pen_rest_shape_free(pen_rest_shape *shape) {
    for (int attribute = 0; attribute < PEN_RIG_ATTRIBUTE_COUNT; attribute++) {
        free(shape->attributes[attribute]);
        for (uint32_t i = 0; i < shape->target_count; i++)
            free(shape->targets[i].offsets[attribute]);
    }
    free(shape->targets);
    free(shape->influences);
    *shape = (pen_rest_shape){0};
}

void pen_rig_free(pen_rig *rig) {
    if (!rig)
        return;
    if (!rig->shape_users || !--*rig->shape_users) {
        for (size_t i = 0; i < rig->shapes.count; i++)
            pen_rest_shape_free(&rig->shapes.items[i]);
        free(rig->shape_users);
    }
    for (size_t i = 0; i < rig->deformations.count; i++)
        free(rig->deformations.items[i].applied_weights);
    free(rig->shapes.items);
    free(rig->joints.items);
    free(rig->joint_matrices.items);
    free(rig->skins.items);
    free(rig->weights.items);
    free(rig->deformations.items);
    free(rig->scratch.items);
    free(rig);
}

static pen_result ensure_rig(pen_model *model) {
    if (!model->rig)
        model->rig = calloc(1, sizeof *model->rig);
    return model->rig ? PEN_OK : pen_out_of_memory();
}

static pen_result add_shape(pen_model *model, const pen_rest_shape *shape, uint32_t *index) {
    PEN_TRY(ensure_rig(model));
    PEN_TRY(PEN_RESERVE(model->rig->scratch, (size_t)shape->vertex_count * FLOATS_PER_VERTEX));
    *index = (uint32_t)model->rig->shapes.count;
    return PEN_PUSH(model->rig->shapes, *shape);
}

pen_result pen_rig_adopt_shape(pen_model *model, pen_rest_shape *shape, uint32_t *index) {
    pen_result result = add_shape(model, shape, index);
    if (result)
        pen_rest_shape_free(shape);
    return result;
}

pen_result pen_rig_add_skin(pen_model *model, const pen_joint *joints, uint32_t count,
                            uint32_t *index) {
    PEN_TRY(ensure_rig(model));
    pen_rig *rig = model->rig;
    pen_skin skin = {.first_joint = (uint32_t)rig->joints.count, .joint_count = count};
    PEN_TRY(PEN_RESERVE(rig->joint_matrices, rig->joints.count + count));
    for (uint32_t i = 0; i < count; i++)
        PEN_TRY(PEN_PUSH(rig->joints, joints[i]));
    *index = (uint32_t)rig->skins.count;
    return PEN_PUSH(rig->skins, skin);
}

pen_result pen_rig_add_weights(pen_model *model, uint32_t count, uint32_t *first) {
    PEN_TRY(ensure_rig(model));
    *first = (uint32_t)model->rig->weights.count;
    for (uint32_t i = 0; i < count; i++)
        PEN_TRY(PEN_PUSH(model->rig->weights, 0));
    return PEN_OK;
}

pen_result pen_rig_deform_last_part(pen_model *model, pen_mesh_id mesh, uint32_t shape,
                                    uint32_t skin, uint32_t first_weight) {
    pen_rig *rig = model->rig;
    PEN_TRY(PEN_RESERVE(rig->deformations, rig->deformations.count + 1));
    float *weights = calloc(rig->shapes.items[shape].target_count + 1, sizeof *weights);
    if (!weights)
        return pen_out_of_memory();
    model->parts.items[model->parts.count - 1].deformation = (uint32_t)rig->deformations.count;
    rig->deformations.items[rig->deformations.count++] =
        (pen_deformation){mesh, shape, skin, first_weight, .applied_weights = weights};
    return PEN_OK;
}

pen_result pen_rig_copy(pen_model *copy, const pen_model *model) {
    pen_rig *from = model->rig;
    if (!from)
        return PEN_OK;
    PEN_TRY(ensure_rig(copy));
    pen_rig *to = copy->rig;
    if (!from->shape_users) {
        if (!(from->shape_users = malloc(sizeof *from->shape_users)))
            return pen_out_of_memory();
        *from->shape_users = 1;
    }
    to->shape_users = from->shape_users;
    ++*to->shape_users;
    PEN_TRY(PEN_COPY(to->shapes, from->shapes));
    PEN_TRY(PEN_COPY(to->joints, from->joints));
    PEN_TRY(PEN_COPY(to->skins, from->skins));
    PEN_TRY(PEN_COPY(to->weights, from->weights));
    PEN_TRY(PEN_RESERVE(to->joint_matrices, from->joints.count));
    if (from->joints.count)
        memcpy(to->joint_matrices.items, from->joint_matrices.items,
               from->joints.count * sizeof(pen_joint_matrix));
    PEN_TRY(PEN_RESERVE(to->scratch, from->scratch.capacity));
    PEN_TRY(PEN_RESERVE(to->deformations, from->deformations.count));
    for (size_t i = 0; i < from->deformations.count; i++) {
        pen_deformation each = from->deformations.items[i];
        size_t size = (from->shapes.items[each.shape].target_count + 1) * sizeof(float);
        float *weights = malloc(size);
        if (!weights)
            return pen_out_of_memory();
        each.applied_weights = memcpy(weights, each.applied_weights, size);
        to->deformations.items[to->deformations.count++] = each;
    }
    return PEN_OK;
}

static void update_skin(const pen_model *model, pen_skin *skin) {
    const pen_joint *joints = model->rig->joints.items + skin->first_joint;
    pen_joint_matrix *matrices = model->rig->joint_matrices.items + skin->first_joint;
    skin->moved = false;
    for (uint32_t i = 0; i < skin->joint_count; i++)
        skin->moved |= model->nodes.items[joints[i].node].moved;
    if (!skin->moved)
        return;
    uint32_t mirrored = 0;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        pen_affine model_from_mesh = pen_affine_multiply(
            &model->nodes.items[joints[i].node].model_from_node, &joints[i].node_from_mesh);
        float matrix[16];
        pen_affine_to_matrix(&model_from_mesh, matrix);
        memcpy(matrices[i].columns, matrix, sizeof matrix);
        mirrored += pen_affine_mirrors(&model_from_mesh);
    }
    skin->mirrors = 2 * mirrored > skin->joint_count;
}

void pen_rig_update_skins(pen_model *model) {
    for (size_t i = 0; model->rig && i < model->rig->skins.count; i++)
        update_skin(model, &model->rig->skins.items[i]);
}

static void morph(const pen_rest_shape *shape, int attribute, const float *weights, float *out) {
    size_t width = WIDTHS[attribute];
    memcpy(out, shape->attributes[attribute], shape->vertex_count * width * sizeof *out);
    for (uint32_t target = 0; target < shape->target_count; target++) {
        const float *offsets = shape->targets[target].offsets[attribute];
        float weight = weights[target];
        if (!offsets || weight == 0)
            continue;
        for (size_t vertex = 0; vertex < shape->vertex_count; vertex++)
            for (size_t i = 0; i < 3; i++)
                out[vertex * width + i] += weight * offsets[vertex * 3 + i];
    }
}

static pen_joint_matrix blend(const pen_joint_matrix *joints, const pen_influence *influences,
                              uint32_t count) {
    pen_joint_matrix sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (influences[i].weight == 0)
            continue;
        for (int column = 0; column < 4; column++)
            for (int row = 0; row < 4; row++)
                sum.columns[column][row] +=
                    influences[i].weight * joints[influences[i].joint].columns[column][row];
    }
    return sum;
}

static void transform(const pen_joint_matrix *matrix, float w, float vector[3]) {
    const float(*m)[4] = matrix->columns, x = vector[0], y = vector[1], z = vector[2];
    for (int i = 0; i < 3; i++)
        vector[i] = m[0][i] * x + m[1][i] * y + m[2][i] * z + m[3][i] * w;
}

/* By the cofactors, which keep it square to the surface under any scale. They are taken in double
 * precision since they hold the scale squared. Returns the sign of the determinant. */
static float transform_normal(const pen_joint_matrix *matrix, float normal[3]) {
    double turned[3] = {0}, determinant = 0;
    for (int column = 0; column < 3; column++) {
        const float *a = matrix->columns[(column + 1) % 3], *b = matrix->columns[(column + 2) % 3];
        for (int row = 0; row < 3; row++) {
            int next = (row + 1) % 3, last = (row + 2) % 3;
            double cofactor = (double)a[next] * b[last] - (double)a[last] * b[next];
            turned[row] += cofactor * normal[column];
            determinant += cofactor * matrix->columns[column][row];
        }
    }
    float sign = determinant < 0 ? -1 : 1;
    double length = sqrt(turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2]);
    for (int i = 0; i < 3; i++)
        normal[i] = isnormal(length) ? sign * (float)(turned[i] / length) : 0;
    return sign;
}

static void apply_skin(const pen_rest_shape *shape, const pen_joint_matrix *joints, bool flip,
                       float *out[PEN_RIG_ATTRIBUTE_COUNT]) {
    uint32_t count = shape->influences_per_vertex;
    for (size_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        pen_joint_matrix matrix = blend(joints, shape->influences + vertex * count, count);
        for (int column = 0; flip && column < 4; column++)
            matrix.columns[column][0] = -matrix.columns[column][0];
        transform(&matrix, 1, out[PEN_RIG_POSITIONS] + 3 * vertex);
        if (!out[PEN_RIG_NORMALS])
            continue;
        float handedness = transform_normal(&matrix, out[PEN_RIG_NORMALS] + 3 * vertex);
        if (out[PEN_RIG_TANGENTS]) {
            transform(&matrix, 0, out[PEN_RIG_TANGENTS] + 4 * vertex);
            out[PEN_RIG_TANGENTS][4 * vertex + 3] *= handedness;
        }
    }
}

static void write_vertices(pen_model *model, const pen_deformation *deformation) {
    const pen_rig *rig = model->rig;
    const pen_rest_shape *shape = &rig->shapes.items[deformation->shape];
    float *out[PEN_RIG_ATTRIBUTE_COUNT] = {0}, *end = rig->scratch.items;
    for (int attribute = 0; attribute < PEN_RIG_ATTRIBUTE_COUNT; attribute++) {
        if (attribute != PEN_RIG_POSITIONS && !shape->attributes[attribute])
            continue;
        out[attribute] = end;
        end += shape->vertex_count * WIDTHS[attribute];
        morph(shape, attribute, deformation->applied_weights, out[attribute]);
    }
    if (deformation->skin != PEN_INDEX_NONE) {
        uint32_t first_joint = rig->skins.items[deformation->skin].first_joint;
        apply_skin(shape, rig->joint_matrices.items + first_joint, deformation->flipped, out);
    }
    /* A pose that overflows leaves the mesh as it was. */
    if (pen_all_finite(rig->scratch.items, (size_t)(end - rig->scratch.items)))
        pen_scene_set_mesh_vertices(model->scene, deformation->mesh, out[PEN_RIG_POSITIONS],
                                    out[PEN_RIG_NORMALS], out[PEN_RIG_TANGENTS]);
}

static bool take_weights(const pen_rig *rig, pen_deformation *deformation) {
    bool changed = false;
    for (uint32_t i = 0; i < rig->shapes.items[deformation->shape].target_count; i++) {
        float weight = rig->weights.items[deformation->first_weight + i];
        changed |= weight != deformation->applied_weights[i];
        deformation->applied_weights[i] = weight;
    }
    return changed;
}

bool pen_rig_deform(pen_model *model, const pen_part *part, pen_affine *model_from_mesh) {
    pen_deformation *deformation = &model->rig->deformations.items[part->deformation];
    bool stale = take_weights(model->rig, deformation) || !deformation->applied;
    bool was_flipped = deformation->flipped;
    if (deformation->skin != PEN_INDEX_NONE) {
        /* A mirrored character needs a mirrored instance for its faces to point outwards, so the
         * mirroring is moved from the vertices to there. */
        const pen_skin *skin = &model->rig->skins.items[deformation->skin];
        deformation->flipped = skin->mirrors && pen_affine_mirrors(model_from_mesh);
        *model_from_mesh = PEN_AFFINE_IDENTITY;
        model_from_mesh->columns[0][0] = deformation->flipped ? -1 : 1;
        stale |= skin->moved || deformation->flipped != was_flipped;
    }
    if (stale)
        write_vertices(model, deformation);
    deformation->applied = true;
    return deformation->flipped != was_flipped;
}
