/* Lights and materials as users write them. */
#ifndef APP_LIGHT_SPEC_H
#define APP_LIGHT_SPEC_H

#include "params.h"

#include <penumbra.h>

/* A pen_light_desc, with the things that text says in another way. */
typedef struct light_spec {
    pen_light_desc desc; /* its range is unused if range_unlimited is set */
    uint32_t range_unlimited;
    float target[3];    /* if given, it sets the direction */
    float angular_size; /* of a directional light: its diameter, in radians */
    param_set given;
} light_spec;

/* Over light_spec. */
extern const param_table light_params;
/* Over pen_material_desc. */
extern const param_table material_params;

/* Reads "TYPE KEY=VALUE ...". */
bool light_spec_parse(const char *text, light_spec *spec, app_error *error);
/* Changes the fields of `desc` that the spec gives. */
bool light_spec_apply(const light_spec *spec, pen_light_desc *desc, app_error *error);
/* A new light: the defaults of its type, and then what the spec gives. */
bool light_spec_create(const light_spec *spec, pen_light_desc *desc, app_error *error);
/* The spec that turns `base` into `desc`. With a NULL base, the one that creates it. */
light_spec light_spec_describe(const pen_light_desc *desc, const pen_light_desc *base);

#endif
