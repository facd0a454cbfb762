/* What one file added to a scene, and how an importer builds it.
 *
 * An importer calls pen_model_create(), adds what the file holds, and ends with pen_model_finish().
 * After any failure it calls pen_scene_remove_model(), which leaves the scene as it was and keeps
 * pen_last_error(). */
#ifndef PEN_SCENE_MODEL_H
#define PEN_SCENE_MODEL_H

#include "scene/affine.h"
#include "scene/light_profile.h"

/* Where a node is in its parent. Animations write these fields, so all are floats. */
typedef struct pen_node_pose {
    float translation[3], rotation[4], scale[3]; /* the rotation is a quaternion, xyzw, not zero */
    float visible;                               /* 0 hides the node and all below it */
} pen_node_pose;

#define PEN_NODE_POSE_INIT                                                                         \
    { .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .visible = 1 }

typedef struct pen_node {
    pen_affine model_from_node;
    pen_node_pose pose;
    uint32_t parent; /* an earlier node, or PEN_INDEX_NONE */
    uint32_t matrix; /* in pen_model.matrices, in place of the pose's; or PEN_INDEX_NONE */
    uint32_t name;   /* 1 + its offset in pen_model.node_names, or 0 */
    bool shown;
    bool moved, toggled; /* since the scene was last brought up to date */
} pen_node;

/* A mesh with a material at a node: one instance, or one for each of a run of matrices. */
typedef struct pen_part {
    uint32_t node;
    uint32_t first_instance, instance_count;
    uint32_t first_matrix;               /* node from mesh, or PEN_INDEX_NONE */
    uint32_t first_choice, choice_count; /* in pen_model.choices */
    uint32_t deformation;                /* or PEN_INDEX_NONE */
    pen_material_id material;            /* when no variant chooses another */
} pen_part;

typedef struct pen_material_choice {
    uint32_t variant;
    pen_material_id material;
} pen_material_choice;

/* Lights and cameras look down their node's -Z; its scale changes nothing else about them. */
typedef struct pen_model_light {
    uint32_t node;
    pen_light_id id;
} pen_model_light;

typedef struct pen_model_camera {
    uint32_t node;
    pen_camera_desc desc; /* without eye, target and up */
    float aspect;         /* of its frame, width over height; 0 if it takes the picture's */
    char *name, *node_name;
} pen_model_camera;

typedef struct pen_model {
    pen_scene *scene;
    char *name;
    pen_affine world_from_model;
    uint32_t scene_count, animation_count;
    uint32_t up_axis;
    uint64_t free_allowance_used; /* see import/budget.h */

    /* The model counts as a user of each of these. */
    PEN_ARRAY(pen_mesh_id) meshes;
    PEN_ARRAY(pen_texture_id) textures;
    PEN_ARRAY(pen_material_id) materials;
    PEN_ARRAY(pen_profile_id) profiles;

    PEN_ARRAY(pen_node) nodes;
    PEN_ARRAY(char) node_names;
    PEN_ARRAY(pen_affine) matrices;
    PEN_ARRAY(pen_part) parts;
    PEN_ARRAY(pen_instance_id) instances; /* the user may have removed some, as with lights */
    PEN_ARRAY(pen_model_light) lights;
    PEN_ARRAY(pen_model_camera) cameras;
    PEN_ARRAY(char *) variants; /* names */
    PEN_ARRAY(pen_material_choice) choices;

    struct pen_rig *rig;           /* skins and morph targets, or NULL */
    struct pen_timeline *timeline; /* animations, or NULL */
} pen_model;

typedef struct pen_part_desc {
    uint32_t node;
    pen_mesh_id mesh;
    pen_material_id material;
    const char *name;
    uint32_t first_matrix, matrix_count; /* with none, there is one instance, at the node */
    uint32_t first_choice, choice_count;
} pen_part_desc;

/* The scene owns the model from the start. */
pen_result pen_model_create(pen_scene *scene, pen_model **model, pen_model_id *id);
/* Places the instances and lights. Gives PEN_ERROR_BAD_FILE if a node's transform is not finite;
 * `bad_node`, unless NULL, then receives its index. */
pen_result pen_model_finish(pen_model *model, uint32_t *bad_node);
pen_result pen_model_find(const pen_scene *scene, pen_model_id id, pen_model **model);
/* Frees a model's own memory, and leaves the scene's objects alone. */
void pen_model_free(pen_model *model);

/* As pen_scene_adopt_mesh(), pen_scene_adopt_texture() and pen_scene_add_material(). */
pen_result pen_model_adopt_mesh(pen_model *model, const pen_mesh_desc *desc, pen_mesh_id *id);
pen_result pen_model_adopt_texture(pen_model *model, const pen_texture_desc *desc,
                                   pen_texture_id *id);
pen_result pen_model_add_material(pen_model *model, const pen_material_desc *desc, const char *name,
                                  pen_material_id *id);
/* As pen_scene_adopt_profile(). */
pen_result pen_model_adopt_profile(pen_model *model, pen_profile *profile, const char *name,
                                   pen_profile_id *id);

/* Nodes are numbered in the order of these calls. A `matrix` replaces the pose's transform; with
 * neither, the node is where its parent is. Names are copied, and may be NULL. */
pen_result pen_model_add_node(pen_model *model, uint32_t parent, const pen_node_pose *pose,
                              const pen_affine *matrix);
pen_result pen_model_name_last_node(pen_model *model, const char *name);
pen_result pen_model_add_part(pen_model *model, const pen_part_desc *desc);
pen_result pen_model_add_light(pen_model *model, uint32_t node, const pen_light_desc *desc,
                               const char *name);
pen_result pen_model_add_camera(pen_model *model, uint32_t node, const pen_camera_desc *desc,
                                const char *name, const char *node_name);
pen_result pen_model_add_variant(pen_model *model, const char *name);

/* Fills in how many of its instances, lights and materials the scene still has. */
void pen_model_count_content(const pen_model *model, pen_model_info *info);

/* Carries changed node poses and morph weights to the scene. */
void pen_model_update(pen_model *model);

#endif
