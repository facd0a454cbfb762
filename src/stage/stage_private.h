/* What the parts of the stage share. */
#ifndef APP_STAGE_PRIVATE_H
#define APP_STAGE_PRIVATE_H

#include "stage.h"
#include "subject.h"

/* A model's light or material has been edited in the fields that `edited` names, and in any other
 * that no longer is as the stage `left` it. */
typedef struct tracked_light {
    pen_light_id id;
    pen_light_desc left;
    param_set edited;
    bool removed, excluded; /* by stage_set_light_removed(); by an option */
    bool covered;           /* the stage has hidden it, and `left` has its own flag */
} tracked_light;

typedef struct tracked_material {
    pen_material_id id;
    pen_material_desc left;
    param_set edited;
} tracked_material;

/* An edit lies on top of what the pose gives an instance, which is kept in `posed` meanwhile. */
typedef struct tracked_object {
    pen_instance_id id;
    stage_object edit;
    bool excluded; /* by an option */
    bool covered, posed_hidden;
    float posed[16];
} tracked_object;

typedef struct staged_model {
    char *path;       /* NULL if it is generated */
    const char *name; /* for messages */
    bool generated;
    pen_model_id id;
    pen_model_info info;
    float transform[16];
    bool hidden, removed;
    APP_LIST(tracked_object) objects; /* empty until one is edited */
    uint32_t animation, variant;      /* as applied */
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

/* What a scene's lights are, for setting the studio beside them. */
typedef struct lighting {
    enum {
        LIGHTS_ELSEWHERE,
        LIGHTS_OWN_SUNS, /* all are directional, and came with the models */
        LIGHTS_OWN_BULBS /* all came with the models, and some lie within them, as a lamp's do */
    } kind;
    double lux;      /* what they typically give; 0 if there are none */
    bool has_unseen; /* one is to be visible, and has no size to see */
} lighting;

/* The subject in the present pose, found when it is first wanted. */
typedef struct subject_cache {
    subject found;
    enum { SUBJECT_STALE, SUBJECT_AT_REST, SUBJECT_FOUND } state;
    subject at_rest; /* as the lights were measured */
} subject_cache;

struct stage {
    pen_scene *scene;
    pen_load_desc hooks;
    char *load_key; /* of what is loaded, or NULL */
    APP_LIST(staged_model) models;
    light_list light_specs; /* the setup's own lights, and their ids */
    APP_LIST(pen_light_id) light_ids;
    const char *idle_key; /* of the first of them that has one, or NULL */
    size_t idle_light;
    APP_LIST(light_file) light_files;
    bool is_lit;                  /* they, and the fill, were made for these models */
    uint32_t lit_up, lit_framing; /* and with these options */
    const generator *generator;   /* may be NULL */
    void *generated;              /* what it made, if that is among the models */
    uint32_t generated_lights;
    bool shares_scene;                /* the program holds the scene, and may have added to it */
    pen_environment_desc sky;         /* the generated model's */
    pen_environment_desc environment; /* as last applied */
    lighting lighting;
    subject_cache *subjects;
    APP_LIST(tracked_light) removed_lights; /* of those that no model brought */
    char hide[OPTION_PATH_MAX];             /* these two as applied */
    bool without_model_lights;
    float turn[16]; /* of all models, by a turntable; zeros for none */
    float duration;
    param_set from_files; /* the options that a file gave, not the user */
    pen_texture_id photograph;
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

/* Loads the background, if it is a file, and tells its size unless that is NULL. */
bool photograph_load(stage *shown, const render_options *options, uint32_t size[2],
                     app_error *error);
bool environment_apply(stage *shown, const render_options *options, app_error *error);

/* ---- stage_studio.c ---- */

typedef struct studio_setting {
    float intensity;
    bool sets_exposure; /* else the picture is metered */
    float exposure;
} studio_setting;

/* Sets shown->lighting from the scene's lights as they are now. */
bool studio_measure(stage *shown, app_error *error);
/* The angle that brings the key light to a room's open side. */
float studio_turn(const stage *shown, const render_options *options);
studio_setting studio_choose(const stage *shown, const render_options *options);

/* ---- stage_objects.c ---- */

/* Every change to a model's pose or place goes between these two, and so keeps all its edits. */
void model_open(stage *shown, staged_model *model);
bool model_close(stage *shown, staged_model *model, app_error *error);

bool objects_apply(stage *shown, staged_model *model, const model_setup *wanted, app_error *error);
bool objects_describe(const pen_scene *scene, const staged_model *model, model_setup *saved,
                      app_error *error);
/* Fills in model->objects, if that has not been done. */
bool objects_track(const pen_scene *scene, staged_model *model, app_error *error);
/* Sets `picked[i]` for each of model->objects that has this name, or lies under a node that has. */
bool objects_pick(const pen_scene *scene, const staged_model *model, const char *name, bool *picked,
                  size_t *count, app_error *error);

/* ---- stage_hiding.c ---- */

/* Brings hide and model-lights up to date. With `again`, also if they are as they were. */
bool hiding_apply(stage *shown, const render_options *options, bool again, app_error *error);
bool hiding_is_current(const stage *shown, const render_options *options);

/* ---- stage_camera.c ---- */

/* Whether the camera stands in a room, or under a dome, where the studio's light does not reach. */
bool camera_is_indoors(const stage *shown, const render_options *options);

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

/* ---- stage_pose.c ---- */

/* Finds the subject and sets the studio, both in the rest pose, so that they hold over time. */
bool stage_measure(stage *shown, app_error *error);

/* ---- stage_load.c ---- */

pen_scene_info stage_scene_info(const pen_scene *scene);
/* The options where nothing is given: the usual ones, or the generated model's look. */
void stage_default_options(const stage *shown, render_options *options);
/* After an edit, the stage no longer holds what any setup describes. */
void stage_forget_setup(stage *shown);
/* Every light's id, for the caller to free. */
bool stage_list_lights(const pen_scene *scene, pen_light_id **ids, size_t *count, app_error *error);

#endif
