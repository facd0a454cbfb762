/* What the parts of the stage share. */
#ifndef APP_STAGE_PRIVATE_H
#define APP_STAGE_PRIVATE_H

#include "stage.h"

/* A model's light or material has been edited in the fields that `edited` names, and in any other
 * that no longer is as the stage `left` it. */
typedef struct tracked_light {
    pen_light_id id;
    pen_light_desc left;
    param_set edited;
} tracked_light;

typedef struct tracked_material {
    pen_material_id id;
    pen_material_desc left;
    param_set edited;
} tracked_material;

typedef struct staged_model {
    char *path;       /* NULL if it is generated */
    const char *name; /* for messages */
    bool generated;
    pen_model_id id;
    pen_model_info info;
    float transform[16];
    uint32_t animation, variant; /* as applied */
    float seconds;
    APP_LIST(tracked_light) lights;
    APP_LIST(tracked_material) materials;
} staged_model;

enum { KEPT_ENVIRONMENTS = 4 };

typedef struct kept_environment {
    char path[OPTION_PATH_MAX];
    pen_texture_id texture;
} kept_environment;

typedef struct light_file {
    char *path;
    uint64_t id; /* of a profile or a texture */
    bool is_profile;
} light_file;

struct stage {
    pen_scene *scene;
    pen_load_desc hooks;
    char *load_key; /* of what is loaded, or NULL */
    APP_LIST(staged_model) models;
    light_list light_specs; /* the setup's own lights, and their ids */
    APP_LIST(pen_light_id) light_ids;
    APP_LIST(light_file) light_files;
    bool is_lit;                /* they, and the fill, were made for these models */
    const generator *generator; /* may be NULL */
    void *generated;            /* what it made, if that is among the models */
    uint32_t generated_lights;
    bool shares_scene;                /* the program holds the scene, and may have added to it */
    pen_environment_desc sky;         /* the generated model's */
    pen_environment_desc environment; /* as last applied */
    float fill;                       /* the studio's intensity beside these lights */
    float duration;
    bool confine_environment;                         /* a file named it, not the user */
    kept_environment environments[KEPT_ENVIRONMENTS]; /* the latest first */
};

/* ---- stage_edits.c ---- */

/* Notes the lights and materials of a model that has just been loaded. */
bool edits_track(const pen_scene *scene, staged_model *model, app_error *error);
/* The same for a generated one: those of the scene that come after the first so many. */
bool edits_track_latest(const pen_scene *scene, staged_model *model, size_t earlier_lights,
                        size_t earlier_materials, app_error *error);
bool edits_apply(stage *shown, const render_options *options, staged_model *model,
                 const model_setup *wanted, app_error *error);
/* A pose overwrites what is animated: call these before and after it, and the edits last. */
void edits_remember(const pen_scene *scene, staged_model *model);
bool edits_restore(pen_scene *scene, staged_model *model, app_error *error);
/* Adds to `saved` the edits that make the model what it is now. */
bool edits_describe(const pen_scene *scene, const staged_model *model, model_setup *saved,
                    app_error *error);

/* ---- stage_environment.c ---- */

bool environment_apply(stage *shown, const render_options *options, app_error *error);
/* Sets shown->fill from the scene's lights as they are now. */
bool environment_measure_fill(stage *shown, app_error *error);

/* ---- stage_light_files.c ---- */

/* With no scene, it drops them all. */
void light_files_drop_unused(stage *shown);

/* ---- stage_parts.c ---- */

typedef enum part_kind { PART_CAMERA, PART_ANIMATION, PART_VARIANT } part_kind;

/* The index of the model's part that has this name, or else this number; or PEN_INDEX_NONE. */
uint32_t parts_find(const stage *shown, const staged_model *model, part_kind kind,
                    const char *name);
/* Fails with a message that lists the parts that there are. */
bool parts_refuse(const stage *shown, part_kind kind, const char *name, app_error *error);

/* ---- stage.c ---- */

pen_scene_info stage_scene_info(const pen_scene *scene);
/* The options where nothing is given: the usual ones, or the generated model's look. */
void stage_default_options(const stage *shown, render_options *options);
/* Every light's id, for the caller to free. */
bool stage_list_lights(const pen_scene *scene, pen_light_id **ids, size_t *count, app_error *error);

#endif
