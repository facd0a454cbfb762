/* The arguments of `penumbra lab`, which the command and the window both read. */
#ifndef LAB_ARGUMENTS_H
#define LAB_ARGUMENTS_H

#include "lab.h"

typedef struct lab_options {
    char output[PARAM_TEXT_MAX];
    uint32_t size[2], samples;
    char adapter[256];
} lab_options;

/* Over lab_options. */
extern const param_table lab_option_params;

/* The lab that the arguments name, with their values; NULL if they are wrong. Leaves argv alone. */
lab *lab_from_arguments(int argc, char *const *argv, lab_options *options, app_error *error);

#endif
