/* Skins and morph targets, which deform a model's meshes on the CPU. */
#ifndef PEN_SCENE_RIG_H
#define PEN_SCENE_RIG_H

#include "scene/model.h"

enum { PEN_RIG_POSITIONS, PEN_RIG_NORMALS, PEN_RIG_TANGENTS, PEN_RIG_ATTRIBUTE_COUNT };

/* An xyz to add to each vertex, or NULL. */
typedef struct pen_morph_target {
    float *offsets[PEN_RIG_ATTRIBUTE_COUNT];
} pen_morph_target;

typedef struct pen_influence {
    uint32_t joint; /* counted within the skin */
    float weight;   /* those of a vertex add up to 1 */
} pen_influence;

/* A mesh before it is deformed. Its arrays are malloc'ed. */
typedef struct pen_rest_shape {
    uint32_t vertex_count, target_count, influences_per_vertex;
    float *attributes[PEN_RIG_ATTRIBUTE_COUNT]; /* as in pen_mesh_desc */
    pen_morph_target *targets;
    pen_influence *influences;
} pen_rest_shape;

typedef struct pen_joint {
    uint32_t node;
    pen_affine node_from_mesh;
} pen_joint;

typedef struct pen_skin {
    uint32_t first_joint, joint_count;
    bool moved, mirrors;
} pen_skin;

/* Gives one of the scene's meshes its vertices. */
typedef struct pen_deformation {
    pen_mesh_id mesh;
    uint32_t shape;
    uint32_t skin;         /* or PEN_INDEX_NONE */
    uint32_t first_weight; /* the shape has one for each target */
    float *applied_weights;
    bool applied, flipped;
} pen_deformation;

typedef struct pen_joint_matrix {
    float columns[4][4]; /* model from mesh */
} pen_joint_matrix;

typedef struct pen_rig {
    PEN_ARRAY(pen_rest_shape) shapes;
    size_t *shape_users; /* once the rig has been copied: how many share the shapes' arrays */
    PEN_ARRAY(pen_joint) joints;
    PEN_ARRAY(pen_joint_matrix) joint_matrices;
    PEN_ARRAY(pen_skin) skins;
    PEN_ARRAY(float) weights; /* of morph targets; animations write them */
    PEN_ARRAY(pen_deformation) deformations;
    PEN_ARRAY(float) scratch; /* room to deform the largest shape, so that posing cannot fail */
} pen_rig;

void pen_rest_shape_free(pen_rest_shape *shape);
void pen_rig_free(pen_rig *rig);

/* Takes over the shape's arrays, on failure too. */
pen_result pen_rig_adopt_shape(pen_model *model, pen_rest_shape *shape, uint32_t *index);
pen_result pen_rig_add_skin(pen_model *model, const pen_joint *joints, uint32_t count,
                            uint32_t *index);
/* Adds a run of morph weights, all zero. */
pen_result pen_rig_add_weights(pen_model *model, uint32_t count, uint32_t *first);
/* Makes the model's latest part follow a skin and morph weights. The skin has every joint that the
 * shape names, and no other deformation has the part's mesh. */
pen_result pen_rig_deform_last_part(pen_model *model, pen_mesh_id mesh, uint32_t shape,
                                    uint32_t skin, uint32_t first_weight);

/* Gives a copy of the model its rig. The deformations still name the original's meshes. */
pen_result pen_rig_copy(pen_model *copy, const pen_model *model);

/* The steps of pen_model_update(). A skin puts its vertices in the model's space and not the
 * node's: the second then replaces `model_from_mesh`, and returns whether that has changed. */
void pen_rig_update_skins(pen_model *model);
bool pen_rig_deform(pen_model *model, const pen_part *part, pen_affine *model_from_mesh);

#endif
