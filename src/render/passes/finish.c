/* The passes that turn a region's samples into the picture and the caller's images. */
#include "render/passes/denoise.h"
#include "render/renderer.h"

static uint32_t view_of(const pen_job *job, uint32_t content) {
    static const uint32_t views[] = {
        [PEN_CONTENT_ALBEDO] = PEN_VIEW_ALBEDO,
        [PEN_CONTENT_NORMAL] = PEN_VIEW_NORMAL,
        [PEN_CONTENT_DEPTH] = PEN_VIEW_DEPTH,
        [PEN_CONTENT_ID] = PEN_VIEW_ID,
    };
    return content == PEN_CONTENT_PICTURE ? job->frame.view : views[content];
}

/* `format` is a PEN_FORMAT_* or OUTPUT_PICTURE. */
static void write_image(pen_renderer *renderer, uint32_t content, uint32_t format, bool keep) {
    const pen_job *job = &renderer->job;
    const uint32_t view = view_of(job, content);
    const pen_step step = {.sample = job->last_sample - 1};
    const pen_output_args args = {.format = format,
                                  .view = view,
                                  .is_picture = content == PEN_CONTENT_PICTURE,
                                  .keeps_picture = keep};
    pen_device_pass(&renderer->gpu, "resolve");
    pen_dispatch_pixels(&renderer->gpu,
                        view >= PEN_VIEW_ALBEDO ? "passes/aov.wgsl" : "passes/resolve.wgsl",
                        job->plan.features | (pen_is_denoised(job) ? FEATURE_DENOISED : 0),
                        &job->frame, PEN_WITH_ARGS(step, args));
}

static void meter(pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    pen_device_pass(&renderer->gpu, "resolve");
    pen_device_dispatch(&renderer->gpu, "passes/meter.wgsl", job->plan.features,
                        &(pen_step){.sample = job->last_sample - 1}, 1, 1);
}

void pen_record_finish(pen_renderer *renderer, uint64_t at) {
    const pen_job *job = &renderer->job;
    pen_device *gpu = &renderer->gpu;
    const uint64_t pixels = (uint64_t)job->frame.size[0] * job->frame.size[1];
    if (job->metering || (pen_is_metered(job) && pen_region_count(&job->plan) == 1))
        meter(renderer);
    if (job->metering)
        return;
    if (pen_is_denoised(job))
        pen_record_denoising(gpu, job->plan.features, &job->frame, job->last_sample);
    if (pen_wants_data(job))
        pen_record_first_hits(renderer, (pen_step){0});

    bool to_keep = job->plan.keeps_picture;
    pen_device_buffer(gpu, "output", 0);
    for (const pen_image_desc *image = job->images; image < job->images + job->image_count;
         image++) {
        const uint64_t bytes = pixels * pen_format_bytes(image->format);
        bool keep =
            to_keep && image->content == PEN_CONTENT_PICTURE && image->format == PEN_FORMAT_RGBA8;
        to_keep &= !keep;
        pen_device_buffer(gpu, "output", bytes);
        write_image(renderer, image->content, image->format, keep);
        pen_device_read_copy(gpu, "output", at, bytes);
        at += bytes;
    }
    if (to_keep)
        write_image(renderer, PEN_CONTENT_PICTURE, OUTPUT_PICTURE, true);
}
