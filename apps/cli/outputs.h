/* Where a render's results go. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "options.h"

/* The images have their PEN_CONTENT_* as their index, and the camera's JSON comes after them. */
enum { OUTPUT_IMAGES = PEN_CONTENT_ILLUMINANCE + 1, OUTPUT_CAMERA = OUTPUT_IMAGES, OUTPUT_COUNT };

typedef struct outputs {
    char paths[OUTPUT_COUNT][OPTION_PATH_MAX]; /* "" for what is not wanted */
} outputs;

/* Over outputs. */
extern const param_table output_params;

/* Whether the picture goes to standard output, as raw RGBA. */
bool outputs_use_pipe(const outputs *to);
/* Whether that output is wanted, and not on standard output. */
bool outputs_is_file(const outputs *to, size_t index);
bool outputs_drop_alpha(const outputs *to);
/* There must be an output, each in a format that can hold it, and no two the same. */
bool outputs_check_names(const outputs *to, app_error *error);
/* Whether the files could be written; with `make_folders`, missing folders are made. */
bool outputs_check_folders(const outputs *to, bool make_folders, app_error *error);

/* The names for one frame of a sequence: its number replaces %04d or ####, or else follows the
 * name, in which %% is a percent sign. */
bool outputs_of_frame(const outputs *to, uint32_t frame, outputs *numbered, app_error *error);

/* Whether it is a depth for a PNG, and some of it is farther than 16 bits of millimetres reach. */
bool outputs_lose_depth(const outputs *to, const pen_image_desc *image);

/* The PEN_FORMAT_* in which an image is written. */
uint32_t outputs_format(const outputs *to, uint32_t content);

#endif
