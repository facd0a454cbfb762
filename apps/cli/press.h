/* Draws staged scenes and has their frames written: all that `render` and `batch` share. */
#ifndef CLI_PRESS_H
#define CLI_PRESS_H

#include "device.h"
#include "saver.h"
#include "stage.h"

typedef struct press {
    workers pool;
    device gpu;
    saver files;
    bool resume;       /* frames whose files exist are passed over */
    size_t job, jobs;  /* for the progress bar */
    uint32_t frame, frames;
} press;

/* What became of one job. */
typedef struct tally {
    outcome saving;
    uint32_t frames, drawn;
} tally;

/* The flags of both commands. */
typedef struct run_flags {
    uint32_t resume, quiet;
} run_flags;

extern const param_table run_params;

void press_open(press *shop, const run_flags *flags);
/* Every job's outcome must be final. */
void press_close(press *shop);

/* A stage whose warnings go to the console. */
stage *press_create_stage(app_error *error);

/* Refuses, before the slow work, outputs that could not be written. */
bool press_check_folders(const render_options *options, const outputs *to, bool make_folders,
                         app_error *error);

/* Draws every frame. The files may still be being written when it returns: see saver_finish(). */
void press_draw(press *shop, stage *shown, const render_options *options, const outputs *to,
                tally *result);

void press_show_progress(const press *shop, float frame_fraction);

#endif
