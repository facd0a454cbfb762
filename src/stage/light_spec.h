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
/* Refuses what no light can be made from. */
bool light_spec_check(const light_spec *spec, app_error *error);
/* Changes the fields of `desc` that the spec gives. */
void light_spec_apply(const light_spec *spec, pen_light_desc *desc);
/* A new light. Where the spec is silent, it is placed and aimed so as to light these bounds. */
pen_light_desc light_spec_create(const light_spec *spec, const pen_scene_info *bounds);
/* The spec that creates exactly this light. */
light_spec light_spec_describe(const pen_light_desc *desc);
/* The spec that turns `base` into `desc`, and gives what `also` gives in any case. */
light_spec light_spec_difference(const pen_light_desc *desc, const pen_light_desc *base,
                                 param_set also);

#endif
