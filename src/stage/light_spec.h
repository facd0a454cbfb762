/* Lights and materials as users write them. */
#ifndef APP_LIGHT_SPEC_H
#define APP_LIGHT_SPEC_H

#include "params.h"

#include <penumbra.h>

/* A pen_light_desc, with the things that text says in another way. */
typedef struct light_spec {
    pen_light_desc desc; /* its range is unused if range_unlimited is set */
    uint32_t range_unlimited;
    float target[3];                     /* if given, it sets the direction */
    float angular_size;                  /* of a directional light: its diameter, in radians */
    float lumens, luminance, multiplier; /* each is the intensity in its unit */
    uint32_t kelvin_off;
    param_set given;
    bool from_file; /* a file named its paths, not the user */
    /* These come last, for light_list. stage_load_light_files() turns them into the desc's ids. */
    char ies[PARAM_TEXT_MAX], image[PARAM_TEXT_MAX];
} light_spec;

/* Over light_spec. */
extern const param_table light_params;
/* Over pen_material_desc. */
extern const param_table material_params;

bool light_spec_gives(const light_spec *spec, const char *key);
/* The keys that have a bearing on this light, for a panel. Of the units, it has the light's own. */
param_set light_spec_rows(const pen_light_desc *desc);
/* Reads "TYPE KEY=VALUE ...". A value with blanks in it goes in double quotes. */
bool light_spec_parse(const char *text, light_spec *spec, app_error *error);
/* Refuses what no light can be made from. */
bool light_spec_check(const light_spec *spec, app_error *error);
/* The part of that which holds for an edit too. */
bool light_spec_check_units(const light_spec *spec, app_error *error);
/* Names a key that the spec gives and its light makes nothing of, and says why; or NULL. */
const char *light_spec_idle_key(const light_spec *spec);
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
