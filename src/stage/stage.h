/* Turns a setup into what pen_render() takes.
 *
 *   stage *shown = stage_create(&hooks, &error);
 *   stage_load(shown, &wanted, &options, &error);
 *   stage_get_camera(shown, &options, &camera, &error);
 *   pen_render_desc desc = stage_render_desc(shown, &options);
 *   pen_render(renderer, stage_scene(shown), &camera, &desc, ...);
 *
 * After changing the options, call stage_apply(). Edit the scene's lights and materials through the
 * public API as you like: stage_apply() keeps such edits, and stage_save() writes them. */
#ifndef APP_STAGE_H
#define APP_STAGE_H

#include "generator.h"
#include "scene_file.h"
#include "subject.h"

typedef struct stage stage;

/* `hooks` may be NULL. Its read, log, progress and user fields serve every load. NULL on failure.
 */
stage *stage_create(const pen_load_desc *hooks, app_error *error);
/* Accepts NULL. */
void stage_destroy(stage *shown);

/* Call it before the first load. The generator must outlast the stage. */
void stage_set_generator(stage *shown, const generator *maker);

/* Replaces what the stage holds, and applies the options. `options` receives the setup's, over the
 * generated model's look if that is drawn. Models and an environment file that the stage holds
 * already are not loaded again, nor are they when the setup only adds models. A model that cannot
 * be added leaves the stage as it was. After another failure there is nothing to draw: to keep a
 * scene while another is tried, load into a second stage. */
bool stage_load(stage *shown, const setup *wanted, render_options *options, app_error *error);

/* Its first step alone. */
bool stage_load_models(stage *shown, const setup *wanted, app_error *error);

/* Brings time, animation, variant, environment and showcase-lights up to date. Does no work for
 * what is unchanged, so it can be called for every frame. Scene, strict and asset-root need
 * stage_load(). */
bool stage_apply(stage *shown, const render_options *options, app_error *error);

/* The camera that the options ask for, in the present pose, for a picture of options->size. */
bool stage_get_camera(const stage *shown, const render_options *options, pen_camera_desc *camera,
                      app_error *error);

/* The desc of a still, with the exposure and the ground that suit this scene. */
pen_render_desc stage_render_desc(const stage *shown, const render_options *options);

/* Whether it traces only by default, in a room that may shut out all the light that there is. */
bool stage_may_be_dark(const stage *shown, const render_options *options);

/* Whether that camera is fitted around the scene, and so would follow it from pose to pose. */
bool stage_frames_scene(const stage *shown, const render_options *options);
/* Whether it is a model's own, by name or because it stands in the model's room. */
bool stage_uses_model_camera(const stage *shown, const render_options *options);
/* What is framed, in the present pose. The stage keeps its memory, until it changes. */
bool stage_get_subject(const stage *shown, const render_options *options, subject *framed,
                       app_error *error);
/* The direction from which it is framed unless the options give one. */
void stage_choose_orbit(const subject *framed, const render_options *options, float orbit[2]);
/* stage_get_camera() for a framed scene, but measured from the subject's origin. */
bool stage_frame_subject(const subject *framed, const render_options *options,
                         pen_camera_desc *camera, app_error *error);
/* What a camera looks at unless it is told otherwise. */
void stage_get_middle(const stage *shown, const render_options *options, float middle[3]);
bool stage_z_is_up(const stage *shown, const render_options *options);

/* The stage owns it. It may be another after stage_load(). */
pen_scene *stage_scene(const stage *shown);

/* The same, but from now on it stays, and so does all that the program adds to it. */
pen_scene *stage_share_scene(stage *shown);

/* Loads the IES file and the image that the spec gives, for light_spec_apply(). */
bool stage_load_light_files(stage *shown, const render_options *options, light_spec *spec,
                            app_error *error);
/* The other way round: fills in the paths of a spec that was made from a light. */
bool stage_name_light_files(const stage *shown, light_spec *spec, app_error *error);

/* Through the hooks' log. */
void stage_warn(const stage *shown, const char *format, ...) APP_PRINTF(2);
/* Of options and lights' keys that were given, and that the others leave with no effect. */
void stage_warn_of_idle(const stage *shown, const render_options *options);

size_t stage_model_count(const stage *shown);
/* The id is null, and the path NULL, for the generated model. */
pen_model_id stage_model_id(const stage *shown, size_t index);
const char *stage_model_path(const stage *shown, size_t index);
/* The length in seconds of the animation that was last applied, or would be; 0 without one. */
float stage_duration(const stage *shown);

/* Loads one more model, at the origin, and applies the options. A failure leaves the stage as it
 * was. */
bool stage_add_model(stage *shown, const char *path, const render_options *options,
                     app_error *error);

/* ---- Edits, which last through poses and are saved. The generated model takes none but of lights.
 */

/* What was edited in a model moves with it. */
void stage_get_model_transform(const stage *shown, size_t model, float transform[16]);
bool stage_set_model_transform(stage *shown, size_t model, const float transform[16],
                               app_error *error);
/* Both hide the model and its lights. A removed one keeps its index and ids, but is not saved. */
bool stage_set_model_hidden(stage *shown, size_t model, bool hidden, app_error *error);
bool stage_set_model_removed(stage *shown, size_t model, bool removed, app_error *error);
bool stage_model_is_hidden(const stage *shown, size_t model);
bool stage_model_is_removed(const stage *shown, size_t model);

/* Removes a loaded model for good. The later ones move up. */
void stage_drop_model(stage *shown, size_t index);
/* After the same edit to a stage and to the setup that it held, keeps it from being loaded again.
 */
bool stage_match_setup(stage *shown, const setup *wanted, app_error *error);

/* Adds a light of the program's own, placed and aimed as the option "light" would. */
bool stage_add_light(stage *shown, const render_options *options, light_spec spec, pen_light_id *id,
                     app_error *error);
/* Of a light or a material, by its id's value. Each assignment is "KEY=VALUE". */
bool stage_set_keys(stage *shown, const render_options *options, uint64_t id,
                    const char *const *assignments, size_t count, app_error *error);
bool stage_get_key(const stage *shown, uint64_t id, const char *key, char text[PARAM_TEXT_MAX],
                   app_error *error);

/* A removed light, a model's or not, is hidden and keeps its id. It is saved as removed. */
bool stage_set_light_removed(stage *shown, pen_light_id id, bool removed, app_error *error);

/* The keys of a model's light or material that count as edited, and so are saved and no longer
 * animated; none for any other id. Undo sets them back, once it has set the values back. */
param_set stage_get_edited(stage *shown, uint64_t id);
void stage_set_edited(stage *shown, uint64_t id, param_set keys);

/* An object is one of a model's instances, in the order of pen_scene_list_model_instances(). */
typedef struct stage_object {
    float offset[16]; /* a move in world space, on top of the pose */
    bool hidden;
} stage_object;

size_t stage_object_count(const stage *shown, size_t model);
/* False if the instance is no model's. */
bool stage_find_object(const stage *shown, pen_instance_id id, size_t *model, size_t *object);
stage_object stage_get_object(const stage *shown, size_t model, size_t object);
bool stage_set_object(stage *shown, size_t model, size_t object, stage_object edit,
                      app_error *error);

/* For a turntable: turns all loaded models from where they were placed. It is not to be saved, and
 * an angle of 0, or stage_load(), undoes it. */
bool stage_turn_models(stage *shown, const double pivot[3], const float axis[3], float angle,
                       app_error *error);

/* Writes a scene file from which `penumbra render` draws what the scene now shows: the models, the
 * lights that were added, changed or removed, the materials that were changed, and the options.
 * Put a camera into them first, with options_set_camera(). */
bool stage_save(const stage *shown, const render_options *options, const char *path,
                app_error *error);

#endif
