/* Edits to lights, each of which can be undone. Most act on the chosen light. */
#ifndef LIGHT_EDITING_H
#define LIGHT_EDITING_H

#include "editor.h"

enum { LIGHT_NAME_MAX = 256 };

void editor_choose_light(editor *edit, pen_light_id id);
/* False if no light is chosen. */
bool editor_get_light(const editor *edit, pen_light_desc *light);
bool editor_set_light(editor *edit, const pen_light_desc *light, app_error *error);

/* These two choose the new light. One of this PEN_LIGHT_* type suits the view and the exposure. */
bool editor_add_light(editor *edit, uint32_t type, float exposure_ev, app_error *error);
bool editor_duplicate_light(editor *edit, app_error *error);
bool editor_remove_light(editor *edit, app_error *error);
bool editor_aim_light(editor *edit, const float point[3], app_error *error);

/* For the light at this place in edit->lights: its name, or else its type and number. */
const char *editor_light_name(const editor *edit, size_t index, char name[LIGHT_NAME_MAX]);

/* ---- For a panel ---- */

enum { LIGHT_UNIT_CANDELAS, LIGHT_UNIT_LUMENS, LIGHT_UNIT_NITS, LIGHT_UNIT_COUNT };
extern const char *const light_unit_names[LIGHT_UNIT_COUNT];

typedef struct light_form {
    light_spec spec; /* the values of light_params */
    param_set rows;  /* those to show */
    int unit_count;  /* the first so many LIGHT_UNIT_* are on offer */
    int unit;        /* -1 for lux, or an IES file's own candelas */
} light_form;

/* False if no light is chosen. */
bool editor_describe_light(const editor *edit, light_form *form);
/* Takes the rows in `changed` from the spec of such a form. */
bool editor_change_light(editor *edit, light_spec *spec, param_set changed, app_error *error);
/* One of them, from the text that a flag would have. */
bool editor_set_light_key(editor *edit, const char *name, const char *text, app_error *error);
/* The number changes with the unit, so that the light does not. */
bool editor_set_light_unit(editor *edit, int unit, app_error *error);

#endif
