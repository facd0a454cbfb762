/* The showcase as a model that options and scene files can ask for. */
#ifndef SHOWCASE_STAGE_H
#define SHOWCASE_STAGE_H

#include "stage.h"

/* As stage_create(). */
stage *showcase_stage_create(const pen_load_desc *hooks, app_error *error);

uint32_t options_showcase_lights(const render_options *options);

#endif
