/* Takes jobs from their scenes to their files: all that `render` and `batch` share. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "device.h"
#include "file_guard.h"
#include "scene_slot.h"
#include "writer.h"

/* The flags of both commands. */
typedef struct run_flags {
    uint32_t resume, make_folders, quiet;
} run_flags;

extern const param_table run_params;

/* Zero all but `flags` and `guard`, and the settings after them. It must not move. */
typedef struct pipeline {
    run_flags flags;
    file_guard *guard;
    bool is_frugal;               /* it lets no pictures wait for their writing */
    size_t job_number, job_count; /* for the progress bar, which a count of 0 leaves out */

    device gpu;
    writer files;
    size_t frames_drawn;
    job *drawing;
    uint32_t frame;
    bool renderer_warned;
} pipeline;

/* Starts the renderer in the background. */
void pipeline_start(pipeline *line, const render_options *options);
/* Waits for the last files. */
void pipeline_close(pipeline *line);

/* Refuses, before the slow work, outputs that could not be written. */
bool pipeline_check(pipeline *line, const job *task, app_error *error);
/* Whether --resume leaves nothing to draw, as far as that can be told without loading. */
bool pipeline_can_skip(pipeline *line, job *task);
/* Draws every frame, after loading the scene unless the slot holds it for this job. The files may
 * still be being written when it returns. */
void pipeline_draw(pipeline *line, scene_slot *slot, job *task);

#endif
