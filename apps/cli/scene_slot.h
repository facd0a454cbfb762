/* Holds one loaded scene, for all the jobs that draw it, and knows which files it came from. */
#ifndef CLI_SCENE_SLOT_H
#define CLI_SCENE_SLOT_H

#include "job.h"
#include "stage.h"

/* Empty when zeroed. It must not move. */
typedef struct scene_slot {
    stage *shown;
    bool shows_progress;
    job *user; /* whose scene it holds; the next three are what came of loading it */
    bool loaded;
    render_options options;
    app_error error;

    uint64_t models_key, root_key;
    bool is_plain;                       /* one model, whose lights are its own */
    bool is_spent;                       /* the next job cannot build on it */
    input_list model_files, named_files; /* the latter: environments, and the files of lights */
    text_list model_warnings;
    bool loading_models, has_warned;
    time_t began;
} scene_slot;

/* Equal for setups that load the same models in the same way. 0 if memory ran out. */
uint64_t slot_key(const setup *wanted);

/* Reads only what the slot lacks, or what has changed. Fills in task->inputs, also on failure.
 * Any thread may call it, while no other uses the slot or the job. */
void slot_load(scene_slot *slot, job *task);
/* Leaves it empty. */
void slot_free(scene_slot *slot);

/* Calls `found` for each environment, photograph and light's file that a setup names, until it
 * gives false.
 */
bool each_named_file(const setup *wanted, bool (*found)(void *user, const char *path), void *user);

#endif
