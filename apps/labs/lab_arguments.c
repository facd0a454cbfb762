#include "lab_arguments.h"

#include "options.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name) PARAM_FIELD(lab_options, name)

static const param rows[] = {
    {"set", PARAM_REPEATED, .placeholder = "NAME=VALUE", .group = "Options",
     .help = "Set one of the lab's parameters; repeatable"},
    {"output", PARAM_PATH, FIELD(output), .letter = 'o', .placeholder = "OUT",
     .help = "Draw one picture to a .png, .jpg, .exr or .npy file, and open no window"},
    {"size", PARAM_SIZE, FIELD(size), .min = 1, .max = 65536, .initial = "960x540",
     .help = "Width and height of that picture, or of the window's view"},
    {"samples", PARAM_INTEGER, FIELD(samples), .min = 1, .max = 65536, .initial = "1",
     .help = "Samples a pixel; 1 is one, at its centre"},
    {OPTION_ADAPTER, FIELD(adapter)},
};

const param_table lab_option_params = PARAM_TABLE("option", rows);

/* The lab's name may follow them, so assignments wait here. */
typedef APP_LIST(const char *) assignment_list;

static bool keep_assignment(void *user, const param *row, const char *text, app_error *error) {
    (void)row;
    assignment_list *assignments = user;
    return APP_PUSH(*assignments, error, text);
}

static lab *create_named(int count, char **words, app_error *error) {
    if (count == 1)
        return lab_create(lab_find(words[0], error), error);
    if (count == 0)
        app_set_error(error, "name a lab: lights or ggx");
    else
        app_set_error(error, "unexpected argument \"%.80s\"%s", words[1],
                      strchr(words[1], '=') ? " (put --set before each NAME=VALUE)" : "");
    return NULL;
}

lab *lab_from_arguments(int argc, char *const *argv, lab_options *options, app_error *error) {
    *options = (lab_options){0};
    params_reset(&lab_option_params, options);
    char **words = calloc((size_t)argc + 1, sizeof *words);
    if (!words) {
        app_set_error(error, "out of memory");
        return NULL;
    }
    memcpy(words, argv, (size_t)argc * sizeof *words);
    assignment_list assignments = {0};
    param_binding binding = {&lab_option_params, options, NULL, keep_assignment, &assignments};
    lab *shown = NULL;
    if (params_parse_args(&binding, 1, &argc, words, error))
        shown = create_named(argc, words, error);
    for (size_t i = 0; shown && i < assignments.count; i++)
        if (!lab_assign(shown, assignments.items[i], error)) {
            lab_destroy(shown);
            shown = NULL;
        }
    free(assignments.items);
    free(words);
    return shown;
}
