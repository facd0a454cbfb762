#include "render/kernels.h"

#include "device/backend.h"

#include <math.h>
#include <string.h>

static void note_dispatch(pen_device *device, const pen_dispatch *dispatch) {
    pen_kernel_list *list = device->state;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].features == dispatch->features &&
            !strcmp(list->items[i].name, dispatch->kernel))
            return;
    if (list->count < PEN_MOST_KERNELS)
        list->items[list->count++] = (pen_kernel){dispatch->kernel, dispatch->features, true};
}

/* NOLINTBEGIN(misc-unused-parameters): the rest of a back end, doing nothing. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
static void skip(pen_device *device) {}
static void skip_resource(pen_device *device, pen_resource *resource) {}
static void skip_buffer(pen_device *device, pen_resource *resource, pen_buffer_use use) {}
static void skip_bytes(pen_device *device, uint64_t bytes) {}
static void skip_range(pen_device *device, const pen_resource *buffer, uint64_t at,
                       uint64_t bytes) {}
static void skip_write(pen_device *device, const pen_resource *buffer, uint64_t offset,
                       const void *data, size_t bytes) {}
static void skip_draw(pen_device *device, const pen_resource *color, const pen_resource *depth,
                      const pen_draw *draws, size_t count, const void *step) {}
#pragma GCC diagnostic pop
/* NOLINTEND(misc-unused-parameters) */

static const pen_backend note_taker = {
    .recover = skip,
    .close = skip,
    .make_buffer = skip_buffer,
    .make_texture = skip_resource,
    .release = skip_resource,
    .write = skip_write,
    .dispatch = note_dispatch,
    .draw = skip_draw,
    .clear = skip_range,
    .submit = skip,
    .read_reserve = skip_bytes,
    .read_copy = skip_range,
};

/* The small copy if there is one, and the first region, each with the fewest samples. */
static void rehearse(pen_recorder recorder, const pen_plan *plan) {
    pen_plan brief = *plan;
    brief.sample_count = plan->features & FEATURE_ADAPTIVE ? FEWEST_SAMPLES + 1 : 1;
    pen_schedule schedule;
    pen_schedule_begin(&schedule, &brief, NULL, (pen_depth){0});
    pen_budget budget = {0};
    recorder.plan = plan;
    recorder.frame = &schedule.frame;
    recorder.batch = &schedule.batch;
    recorder.budget = &budget;
    pen_reuse reuse = {0};
    recorder.reuse = &reuse;
    if (plan->reuses)
        reuse = pen_reuse_begin(&reuse, recorder.device, plan, (pen_scene_version){0});
    pen_reserve_frame(recorder.device, plan);
    if (plan->can_budget)
        pen_budget_begin(&budget, recorder.device, recorder.frame, 0, plan->light_picks, false);
    while (schedule.region == 0) {
        schedule.batch.depth = (pen_depth){1, plan->features & FEATURE_LAYERS ? 2 : 1};
        pen_schedule_next(&schedule, &brief, INFINITY);
        schedule.batch.depth.rounds = 1;
        pen_record_batch(&recorder, 0);
        pen_schedule_accept(&schedule, &brief, &(pen_status){0});
    }
}

void pen_list_kernels(const pen_recorder *recorder, const pen_lights *lights,
                      const pen_scene *scene, pen_kernel_list *list) {
    pen_device notes = {.backend = &note_taker,
                        .state = list,
                        .info = recorder->device->info,
                        .limits = recorder->device->limits,
                        .ready = true};
    pen_recorder rehearsal = *recorder;
    rehearsal.device = &notes;
    list->count = 0;
    rehearse(rehearsal, recorder->plan);
    /* What an interactive frame would need with other lights, so that they cause no stall. */
    if (recorder->plan->can_budget) {
        pen_plan other = *recorder->plan;
        other.features ^= FEATURE_BUDGET;
        rehearse(rehearsal, &other);
    }
    pen_lights unbuilt = *lights;
    pen_light_tree_build(&unbuilt, &notes, scene);
    pen_device_close(&notes);
}
