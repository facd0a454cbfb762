/* Turns a setup into what pen_render() takes.
 *
 *   stage *shown = stage_create(&hooks, &error);
 *   stage_load(shown, &wanted, &options, &error);
 *   stage_get_camera(shown, &options, &camera, &error);
 *   pen_render_desc desc = options_render_desc(&options);
 *   pen_render(renderer, stage_scene(shown), &camera, &desc, ...);
 *
 * After changing the options, call stage_apply(). Edit the scene's lights and materials through the
 * public API as you like: stage_apply() keeps such edits, and stage_save() writes them. */
#ifndef APP_STAGE_H
#define APP_STAGE_H

#include "generator.h"
#include "scene_file.h"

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

/* Whether that camera is fitted around the scene, and so would follow it from pose to pose. */
bool stage_frames_scene(const stage *shown, const render_options *options);
/* What a camera looks at unless it is told otherwise. */
void stage_get_middle(const stage *shown, float middle[3]);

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

size_t stage_model_count(const stage *shown);
/* The id is null, and the path NULL, for the generated model. */
pen_model_id stage_model_id(const stage *shown, size_t index);
const char *stage_model_path(const stage *shown, size_t index);
/* The length in seconds of the animation that was last applied, or would be; 0 without one. */
float stage_duration(const stage *shown);

/* Writes a scene file from which `penumbra render` draws what the scene now shows: the models, the
 * lights that were added, changed or removed, the materials that were changed, and the options.
 * Put a camera into them first, with options_set_camera(). */
bool stage_save(const stage *shown, const render_options *options, const char *path,
                app_error *error);

#endif
