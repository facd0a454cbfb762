/* What a data set needs to know about one picture. docs/commands.md describes the keys. */
#ifndef CLI_CAMERA_JSON_H
#define CLI_CAMERA_JSON_H

#include "options.h"

/* The caller frees the text. NULL on failure. */
char *camera_json(const pen_scene *scene, const pen_camera_desc *camera,
                  const render_options *options, float exposure_ev, app_error *error);

#endif
