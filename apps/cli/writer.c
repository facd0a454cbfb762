#include "writer.h"

#include "interrupts.h"
#include "journal.h"
#include "paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <whole_file.h>

frame_files *frame_files_create(const outputs *to, const uint32_t size[2], app_error *error) {
    frame_files *frame = calloc(1, sizeof *frame);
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
        frame_files_destroy(frame);
        error->result = PEN_ERROR_OUT_OF_MEMORY;
        app_set_error(error, "not enough memory for a picture of %ux%u", size[0], size[1]);
        return NULL;
    }
    frame->to = *to;
    return frame;
}

void frame_files_destroy(frame_files *frame) {
    if (!frame)
        return;
    for (size_t i = 0; i < frame->image_count; i++)
        free(frame->images[i].pixels);
    free(frame->camera_json);
    free(frame);
}

static bool write_camera(const frame_files *frame, app_error *error) {
    const char *path = frame->to.paths[OUTPUT_CAMERA];
    const pen_file_part text = {frame->camera_json, strlen(frame->camera_json)};
    const int failure = pen_write_whole_file(path, &text, 1);
    return !failure || app_fail(error, "cannot write %s: %s", path, strerror(failure));
}

/* `image` is NULL for the camera. */
static bool write_file(const frame_files *frame, const pen_image_desc *image, app_error *error) {
    const size_t output = image ? image->content : OUTPUT_CAMERA;
    const char *path = frame->to.paths[output], *inputs = frame->task->journal_inputs[output];
    if (image && !outputs_is_file(&frame->to, output))
        return (fwrite(image->pixels, image->pixels_size, 1, stdout) && !fflush(stdout)) ||
               app_fail(error, "cannot write to standard output: %s", strerror(errno));
    interrupts_hold();
    const bool ok =
        image ? app_check(pen_image_save(image, path), error) : write_camera(frame, error);
    const int failure = ok && inputs ? journal_append(path, frame->recipes[output], inputs) : 0;
    interrupts_release();
    if (failure)
        job_warn(frame->task,
                 "cannot write %.*s" JOURNAL_NAME ", so --resume will draw it again: %s",
                 path_folder_length(path), path, strerror(failure));
    return ok;
}

/* The picture comes last, so that it is replaced only if its data was. */
static void write_frame(void *user) {
    const frame_files *frame = user;
    job *task = frame->task;
    app_error error = {0};
    watch_start(&task->limits);
    bool ok = !frame->camera_json || write_file(frame, NULL, &error);
    for (size_t i = frame->image_count; ok && i--;)
        ok = write_file(frame, &frame->images[i], &error);
    watch_stop(&task->limits);
    if (!ok)
        job_fail(task, &error);
    job_release(task);
}

bool writer_finish_one(writer *files) {
    frame_files *frame = files->first;
    if (!frame)
        return false;
    pen_task_finish(frame->writing);
    files->first = frame->next;
    files->count--;
    files->bytes -= frame->bytes;
    frame_files_destroy(frame);
    return true;
}

void writer_finish(writer *files) {
    while (writer_finish_one(files))
        continue;
}

bool writer_has(const writer *files, const char *path) {
    char wanted[PATH_MAX], written[PATH_MAX];
    if (!files->first)
        return false;
    path_make_real(path, wanted);
    for (const frame_files *frame = files->first; frame; frame = frame->next)
        for (size_t i = 0; i < OUTPUT_COUNT; i++) {
            const char *name = path_name(frame->to.paths[i]);
            if (*name && (!strcmp(name, path_name(wanted)) || !strcmp(name, path_name(path))) &&
                !strcmp(path_make_real(frame->to.paths[i], written), wanted))
                return true;
        }
    return false;
}

void writer_submit(writer *files, frame_files *frame, job *task, size_t most_bytes) {
    while (files->first &&
           (pen_task_is_done(files->first->writing) || files->count >= 2 * pen_get_thread_count() ||
            files->bytes + frame->bytes > most_bytes))
        writer_finish_one(files);
    /* Frames for one file or pipe must be written in order. */
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        while (*frame->to.paths[i] && writer_has(files, frame->to.paths[i]))
            writer_finish_one(files);
    *(files->first ? &files->last->next : &files->first) = frame;
    files->last = frame;
    files->count++;
    files->bytes += frame->bytes;
    job_hold(frame->task = task);
    if (pen_task_start(write_frame, frame, &frame->writing))
        write_frame(frame);
}
