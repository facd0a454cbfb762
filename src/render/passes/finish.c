/* The passes that turn a region's samples into the picture and the caller's images. */
#include "render/passes/passes.h"
#include "render/views.h"

/* `format` is a PEN_FORMAT_* or OUTPUT_PICTURE. */
static void write_image(const pen_recorder *recorder, pen_step step, uint32_t content,
                        uint32_t format, bool keep) {
    const pen_output_args args = {.format = format,
                                  .view = pen_content_view(content, recorder->frame->view),
                                  .is_picture = content == PEN_CONTENT_PICTURE,
                                  .keeps_picture = keep};
    pen_record_pixels(recorder, "resolve", pen_view_traits_of(args.view)->kernel,
                      PEN_WITH_ARGS(step, args));
}

void pen_record_metering(const pen_recorder *recorder, pen_step step) {
    if (!recorder->plan->is_metered ||
        (pen_region_count(recorder->plan) > 1 && !recorder->batch->meters_only))
        return;
    pen_device_pass(recorder->device, "resolve");
    /* One raw sample would meter too bright. */
    const pen_features raw = recorder->plan->moving ? 0 : FEATURE_DENOISED;
    pen_device_dispatch(recorder->device, "passes/meter.wgsl", recorder->plan->features & ~raw,
                        &step, 1, 1);
}

static bool wants_data(const pen_recorder *recorder) {
    bool wants = !recorder->plan->is_lit;
    for (size_t i = 0; i < recorder->images->count; i++) {
        uint32_t view = pen_content_view(recorder->images->items[i].content, recorder->frame->view);
        wants |= !pen_view_traits_of(view)->is_lit;
    }
    return wants;
}

static void write_images(const pen_recorder *recorder, pen_step step) {
    pen_device *device = recorder->device;
    bool to_keep = recorder->plan->keeps_picture;
    uint64_t at = sizeof(pen_status);
    pen_device_buffer(device, "output", 0);
    for (size_t i = 0; i < recorder->images->count; i++) {
        const pen_image_desc *image = &recorder->images->items[i];
        const uint64_t bytes = pen_frame_pixels(recorder->frame) * pen_format_bytes(image->format);
        const bool keep =
            to_keep && image->content == PEN_CONTENT_PICTURE && image->format == PEN_FORMAT_RGBA8;
        to_keep &= !keep;
        pen_device_buffer(device, "output", bytes);
        write_image(recorder, step, image->content, image->format, keep);
        pen_device_read_copy(device, "output", at, bytes);
        at += bytes;
    }
    if (to_keep)
        write_image(recorder, step, PEN_CONTENT_PICTURE, OUTPUT_PICTURE, true);
}

void pen_record_finish(const pen_recorder *recorder, pen_step step) {
    if (recorder->plan->features & FEATURE_DENOISED && !recorder->batch->reuses)
        pen_record_denoising(recorder, step);
    if (wants_data(recorder))
        pen_record_first_hits(recorder, (pen_step){0});
    write_images(recorder, step);
}
