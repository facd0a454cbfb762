#include "saver.h"

#include "interrupts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <whole_file.h>

static const size_t MOST_BYTES_WAITING = 512 << 20;

void outcome_fail(outcome *result, const app_error *error) {
    if (!result->failed)
        result->error = *error;
    result->failed = true;
}

shot *shot_create(const outputs *to, const uint32_t size[2], app_error *error) {
    shot *frame = calloc(1, sizeof *frame);
    bool ok = frame != NULL;
    for (uint32_t content = 0; ok && content < OUTPUT_IMAGES; content++) {
        if (!*to->paths[content])
            continue;
        uint32_t format = outputs_format(to, content);
        size_t bytes = (size_t)size[0] * size[1] * (format == PEN_FORMAT_RGBA32F ? 16 : 4);
        pen_image_desc *image = &frame->images[frame->image_count++];
        *image = (pen_image_desc){.struct_size = sizeof *image,
                                  .content = content,
                                  .format = format,
                                  .width = size[0],
                                  .height = size[1],
                                  .pixels = malloc(bytes),
                                  .pixels_size = bytes};
        frame->bytes += bytes;
        ok = image->pixels != NULL;
    }
    if (!ok) {
        shot_destroy(frame);
        app_set_error(error, "not enough memory for a picture of %ux%u", size[0], size[1]);
        return NULL;
    }
    frame->to = *to;
    return frame;
}

void shot_destroy(shot *frame) {
    if (!frame)
        return;
    for (size_t i = 0; i < frame->image_count; i++)
        free(frame->images[i].pixels);
    free(frame->camera_json);
    free(frame);
}

static bool save_image(shot *frame, const pen_image_desc *image) {
    if (image->content == PEN_CONTENT_PICTURE && outputs_use_pipe(&frame->to))
        return (fwrite(image->pixels, image->pixels_size, 1, stdout) && !fflush(stdout)) ||
               app_fail(&frame->error, "cannot write to standard output: %s", strerror(errno));
    interrupts_hold();
    bool ok = app_check(pen_image_save(image, frame->to.paths[image->content]), &frame->error);
    interrupts_release();
    return ok;
}

static bool save_camera(shot *frame) {
    const char *path = frame->to.paths[OUTPUT_CAMERA];
    pen_file_part text = {frame->camera_json, strlen(frame->camera_json)};
    interrupts_hold();
    int failure = pen_write_whole_file(path, &text, 1);
    interrupts_release();
    return !failure || app_fail(&frame->error, "cannot write %s: %s", path, strerror(failure));
}

/* The picture comes last, so that it is replaced only if its data was. */
static void save(task *self) {
    shot *frame = (shot *)self;
    frame->saved = !frame->camera_json || save_camera(frame);
    for (size_t i = frame->image_count; frame->saved && i--;)
        frame->saved = save_image(frame, &frame->images[i]);
}

static void finish_first(saver *files) {
    shot *frame = files->first;
    workers_wait(files->pool, &frame->saving);
    if (!frame->saved)
        outcome_fail(frame->result, &frame->error);
    frame->result->unsaved--;
    files->first = frame->next;
    files->count--;
    files->bytes -= frame->bytes;
    shot_destroy(frame);
}

/* Frames for one file or pipe must be written in order. */
static bool shares_a_path(const saver *files, const shot *frame) {
    for (const shot *other = files->first; other; other = other->next)
        for (size_t i = 0; i < OUTPUT_COUNT; i++)
            if (*frame->to.paths[i] && !strcmp(frame->to.paths[i], other->to.paths[i]))
                return true;
    return false;
}

void saver_submit(saver *files, shot *frame, outcome *result) {
    while (files->first &&
           (files->count >= 2 * files->pool->limit ||
            files->bytes + frame->bytes > MOST_BYTES_WAITING || shares_a_path(files, frame)))
        finish_first(files);
    *(files->first ? &files->last->next : &files->first) = frame;
    files->last = frame;
    files->count++;
    files->bytes += frame->bytes;
    frame->result = result;
    result->unsaved++;
    workers_submit(files->pool, &frame->saving, save);
}

void saver_collect(saver *files) {
    while (files->first && workers_is_finished(files->pool, &files->first->saving))
        finish_first(files);
}

void saver_finish(saver *files, const outcome *result) {
    while (result->unsaved)
        finish_first(files);
}
