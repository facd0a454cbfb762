#include "import/image.h"

#include "base/parallel.h"
#include "import/budget.h"
#include "import/formats.h"

#include <stdio.h>
#include <string.h>

static uint64_t area(const pen_pixels *pixels) {
    return (uint64_t)pixels->width * pixels->height;
}

static pen_result check_size(const pen_pixels *pixels, size_t file_size,
                             const pen_file_format *format) {
    if (PEN_MAX(pixels->width, pixels->height) > PEN_LONGEST_IMAGE_SIDE ||
        area(pixels) > PEN_MOST_IMAGE_PIXELS)
        return pen_fail(PEN_ERROR_LIMIT,
                        "%ux%u pixels is past the limit of %d a side and %d in all", pixels->width,
                        pixels->height, PEN_LONGEST_IMAGE_SIDE, PEN_MOST_IMAGE_PIXELS);
    if (!area(pixels))
        return pen_bad_image("it has no pixels");
    if (area(pixels) / format->densest > file_size)
        return pen_bad_image("the file ends too soon for %ux%u pixels", pixels->width,
                             pixels->height);
    return PEN_OK;
}

static pen_result explain(pen_result result, const pen_file_format *format) {
    return result ? pen_fail(result, "%s that cannot be read: %s", format->what, pen_last_error())
                  : PEN_OK;
}

static pen_result measure(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    const pen_file_format *format = pen_identify(bytes, size, NULL);
    *pixels = (pen_pixels){0};
    if (!format || format->import)
        return pen_bad_image("it is not a PNG, JPEG, WebP, KTX2, TGA, BMP, Radiance or EXR image");
    if (!format->measure)
        return pen_fail(format->is_hollow ? PEN_ERROR_BAD_FILE : PEN_ERROR_UNSUPPORTED, "it is %s",
                        format->what);
    pixels->format = format->pixel_format;
    pen_result result = format->measure(bytes, size, pixels);
    return explain(result ? result : check_size(pixels, size, format), format);
}

static pen_result decode_measured(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    const pen_file_format *format = pen_identify(bytes, size, NULL);
    pixels->data =
        pen_calloc_dense((size_t)area(pixels), pixels->format == PEN_FORMAT_RGBA8 ? 4 : 16);
    pen_result result = pixels->data ? format->decode(bytes, size, pixels) : pen_out_of_memory();
    if (result) {
        free(pixels->data);
        *pixels = (pen_pixels){0};
    }
    return explain(result, format);
}

pen_result pen_image_decode(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    PEN_TRY(measure(bytes, size, pixels));
    return decode_measured(bytes, size, pixels);
}

/* A job on another thread, which keeps its own message. */
typedef struct task {
    pen_image_job *job;
    pen_result result;
    char message[200];
} task;

static void run_task(void *tasks, size_t index) {
    task *mine = (task *)tasks + index;
    if (!pen_is_cancelled())
        mine->result = decode_measured(mine->job->bytes, mine->job->size, &mine->job->pixels);
    if (mine->result)
        snprintf(mine->message, sizeof mine->message, "%s", pen_last_error());
}

/* The longest jobs come first, so that the cores finish together. */
static int compare_content(const pen_image_job *a, const pen_image_job *b) {
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return a->bytes == b->bytes ? 0 : memcmp(a->bytes, b->bytes, a->size);
}

static int by_content_then_order(const void *a, const void *b) {
    const pen_image_job *x = ((const task *)a)->job, *y = ((const task *)b)->job;
    int order = compare_content(x, y);
    return order ? order : (x > y) - (x < y);
}

static pen_result report(pen_import *import, const pen_image_job *job, pen_result result,
                         const char *cause) {
    const char *place = job->place ? job->place : "an image";
    if (result == PEN_ERROR_LIMIT || result == PEN_ERROR_OUT_OF_MEMORY)
        return pen_import_fail(import, result, "%s: %s", place, cause);
    return pen_import_warn(import, result, "%s: %s", place, cause);
}

static pen_result measure_job(pen_image_job *job) {
    const pen_file_format *format = pen_identify(job->bytes, job->size, NULL);
    if (format && format->pixel_format == PEN_FORMAT_RGBA32F)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "it is %s, which only an environment can be: convert it to PNG",
                        format->what);
    return measure(job->bytes, job->size, &job->pixels);
}

static pen_result spend(pen_import *import, const pen_image_job *job, uint64_t bytes) {
    pen_result result = pen_import_spend(import, bytes);
    return result ? report(import, job, result, pen_last_error()) : pen_import_poll(import);
}

/* Leaves one task for each distinct image. */
static pen_result list_tasks(pen_import *import, pen_image_job *jobs, size_t count, task *tasks,
                             size_t *distinct) {
    size_t listed = 0;
    for (pen_image_job *job = jobs; job < jobs + count; job++)
        if (job->bytes) {
            PEN_TRY(spend(import, job, job->size)); /* for the time that comparing takes */
            tasks[listed++].job = job;
        }
    qsort(tasks, listed, sizeof *tasks, by_content_then_order);
    for (size_t i = 0; i < listed; i++) {
        pen_image_job *job = tasks[i].job;
        if (*distinct && !compare_content(tasks[*distinct - 1].job, job)) {
            job->original = tasks[*distinct - 1].job->original;
        } else {
            pen_import_credit_images(import, job->size);
            tasks[(*distinct)++].job = job;
        }
    }
    return PEN_OK;
}

static pen_result plan_tasks(pen_import *import, pen_image_job *jobs, size_t count, task *tasks,
                             size_t *planned) {
    size_t distinct = 0;
    PEN_TRY(list_tasks(import, jobs, count, tasks, &distinct));
    for (size_t i = 0; i < distinct; i++) {
        pen_image_job *job = tasks[i].job;
        pen_result result = measure_job(job);
        if (result) {
            job->pixels = (pen_pixels){0};
            PEN_TRY(report(import, job, result, pen_last_error()));
        } else {
            PEN_TRY(spend(import, job, 4 * area(&job->pixels)));
            tasks[(*planned)++].job = job;
        }
    }
    return PEN_OK;
}

pen_result pen_import_decode_images(pen_import *import, pen_image_job *jobs, size_t count) {
    if (!count)
        return PEN_OK;
    for (size_t i = 0; i < count; i++) {
        jobs[i].pixels = (pen_pixels){0};
        jobs[i].original = i;
    }
    task *tasks = calloc(count, sizeof *tasks);
    if (!tasks)
        return pen_out_of_memory();
    size_t planned = 0;
    pen_result result = plan_tasks(import, jobs, count, tasks, &planned);
    if (!result) {
        pen_parallel_for(planned, run_task, tasks);
        result = pen_import_poll(import);
    }
    for (size_t i = 0; i < planned && !result; i++)
        if (tasks[i].result)
            result = report(import, tasks[i].job, tasks[i].result, tasks[i].message);
    free(tasks);
    for (size_t i = 0; i < count && result; i++) {
        free(jobs[i].pixels.data);
        jobs[i].pixels = (pen_pixels){0};
    }
    return result;
}
