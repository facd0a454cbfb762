/* Scene files: a setup as JSON. docs/scene-files.md describes the format. */
#ifndef APP_SCENE_FILE_H
#define APP_SCENE_FILE_H

#include "params_json.h"
#include "setup.h"

enum { SCENE_FILE_VERSION = 2, SCENE_FILE_SIZE_LIMIT = 1 << 30 };

/* Both add to the setup, which may hold a part of the file after a failure. */
bool scene_file_read(const char *path, setup *wanted, app_error *error);
bool scene_file_parse(const char *path, const char *text, size_t size, setup *wanted,
                      app_error *error);

/* Adds a model, or what a scene file (.json) holds. Of a scene file's options, those that are in
 * `given` already are passed over. */
bool setup_add_input(setup *wanted, const char *path, app_error *error);

/* The keys that a scene file and a batch job share. */
typedef struct option_layer {
    render_options options;
    param_set given;
} option_layer;

/* Whether the member is an option, or "lights". */
bool scene_file_is_option(pen_json member);
/* Reads such a member: an option into the layer, or lights into the setup. */
bool scene_file_read_option(json_source source, pen_json member, option_layer *layer, setup *wanted,
                            app_error *error);

/* Adds a layer that a file of this version gave, with what that version took for granted. */
void scene_file_add_layer(setup *wanted, option_layer layer, int version);

/* Writes the models and lights, and the options that are in `given`. */
bool scene_file_write(const char *path, const setup *saved, app_error *error);
/* Prints what that would write. False if memory ran out. */
bool scene_file_print(const char *path, const setup *saved, FILE *out);
/* The value of "models". With a NULL `path`, the models' paths are written as they are. */
bool scene_file_write_models(const setup *saved, const char *path, FILE *out);

/* Text that is the same for two setups if they load the same models in the same way. The caller
 * frees it; NULL if memory runs out. */
char *setup_load_key(const setup *wanted);

#endif
