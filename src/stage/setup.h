/* What to draw, as flags and scene files describe it. Nothing is loaded yet: see stage.h.
 *
 *   setup wanted;
 *   setup_init(&wanted);
 *   param_binding flags = setup_binding(&wanted);
 *   params_parse_args(&flags, 1, &argc, argv, &error);
 *   for (int i = 0; i < argc; i++)
 *       setup_add_input(&wanted, argv[i], &error);
 */
#ifndef APP_SETUP_H
#define APP_SETUP_H

#include "light_list.h"
#include "options.h"

/* Picks some of a model's lights or materials: all that have this name, or else the one at this
 * index, or with neither, all of them. */
typedef struct part_selector {
    char *name;
    uint32_t index; /* PEN_INDEX_NONE if unused */
} part_selector;

typedef struct light_edit {
    part_selector which;
    bool remove;
    light_spec spec;
} light_edit;

typedef struct material_edit {
    part_selector which;
    pen_material_desc desc;
    param_set given;
} material_edit;

/* Moves or hides some of a model's instances. */
typedef struct object_edit {
    part_selector which; /* a name also picks all that lies under a node of that name */
    float move[16];      /* in world space, on top of the pose */
    bool about_pivot;    /* its turn and scale are about the first one's own origin */
    bool moves, sets_hidden, hidden;
} object_edit;

typedef struct model_setup {
    char *path;     /* NULL if it is generated */
    bool generated; /* by the program: see generator.h */
    float transform[16];
    bool hidden;
    APP_LIST(object_edit) object_edits;
    APP_LIST(light_edit) light_edits;
    APP_LIST(material_edit) material_edits;
} model_setup;

typedef struct setup {
    render_options options;
    param_set given;             /* by flags, which files cannot change */
    param_set from_files;        /* by scene files */
    param_set implied;           /* of those, by a file's age and not by a key */
    render_options file_options; /* what would hold with no flags */
    bool has_input;              /* without one, the generated model is drawn */
    APP_LIST(model_setup) models;
    light_list lights; /* beside the models' own */
} setup;

void setup_init(setup *wanted);
void setup_free(setup *wanted);

/* For params_parse_args(): takes every option, --light too. */
param_binding setup_binding(setup *wanted);

/* Sets an option as its flag would. A NULL text takes the flag back, and empties a list. */
bool setup_set(setup *wanted, const char *name, const char *text, app_error *error);

/* Undoes what has been added since `before` was copied from the setup. */
void setup_go_back(setup *wanted, const setup *before);

/* Adds a model with no edits, at the origin. With no path, it is the generated one. */
bool setup_add_model(setup *wanted, const char *path, app_error *error);

/* Takes the rows in `which` from a file, over those of earlier files and under the flags. */
void setup_add_file_options(setup *wanted, const render_options *layer, param_set which);

bool model_setup_is_moved(const model_setup *model);
void model_setup_free(model_setup *model);

#endif
