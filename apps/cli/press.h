/* Draws staged scenes and has their frames written: all that `render` and `batch` share. */
#ifndef CLI_PRESS_H
#define CLI_PRESS_H

#include "device.h"
#include "saver.h"
#include "stage.h"

/* The flags of both commands. */
typedef struct run_flags {
    uint32_t resume, make_folders, quiet;
} run_flags;

extern const param_table run_params;

typedef struct press {
    workers pool;
    device gpu;
    saver files;
    run_flags flags;
    size_t job, jobs; /* these four are for the progress bar */
    uint32_t frame, frames;
} press;

/* What became of one job. */
typedef struct tally {
    outcome saving;
    uint32_t frames, drawn;
} tally;

void press_open(press *shop, const run_flags *flags);
/* Every job's outcome must be final. */
void press_close(press *shop);

/* A stage whose warnings go to the console. `progress` may be NULL. */
stage *press_create_stage(pen_progress_fn progress, app_error *error);

/* Refuses, before the slow work, outputs that could not be written. */
bool press_check_folders(const press *shop, const render_options *options, const outputs *to,
                         app_error *error);
/* Whether --resume leaves nothing to draw, as far as that can be told without loading. */
bool press_can_skip(const press *shop, const render_options *options, const outputs *to);

/* Draws every frame. The files may still be being written when it returns: see saver_finish(). */
void press_draw(press *shop, stage *shown, const render_options *options, const outputs *to,
                tally *result);

void press_show_progress(const press *shop, float frame_fraction);

#endif
