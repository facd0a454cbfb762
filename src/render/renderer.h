/* A renderer, and the frame that it is drawing. */
#ifndef PEN_RENDER_RENDERER_H
#define PEN_RENDER_RENDERER_H

#include "render/pack/environment.h"
#include "render/pack/lights.h"
#include "render/pack/materials.h"
#include "render/pack/textures.h"
#include "render/passes/budget.h"
#include "render/passes/raster.h"
#include "scene/camera.h"

enum { PEN_MOST_IMAGES = 8 };

/* Either calls for path_trace.wgsl. */
#define PEN_INDIRECT_FEATURES                                                                      \
    (FEATURE_SAMPLED_ENVIRONMENT | FEATURE_BOUNCES | FEATURE_EMITTERS | FEATURE_SAMPLED_LIGHTS)

/* A call's arguments, checked. Two that compare equal draw the same picture. */
typedef struct pen_request {
    pen_scene_version scene;
    pen_camera_desc camera;
    pen_render_desc desc;
} pen_request;

/* All that is decided before the first sample. */
typedef struct pen_plan {
    pen_frame_uniform frame; /* for the whole picture */
    float clip_from_view[16];
    pen_features features;
    uint32_t plane_count;
    uint32_t pattern_samples; /* how many sample positions a pixel has */
    uint32_t sample_count;    /* in the finished picture */
    bool interactive;         /* a call draws one sample */
    bool can_budget;          /* and that one may have FEATURE_BUDGET */
    uint32_t light_picks;     /* lights with no range that a pixel samples; 0 if they are listed */
    uint32_t listed_lights;   /* how many of the sorted lights go through the tiles' lists */
    /* A picture too large for the device's buffers is drawn in regions, which overlap by a margin
     * where a filter needs it. */
    uint32_t region_size[2], region_counts[2], margin;
    bool keeps_picture; /* it fits the texture that pen_present() shows */
} pen_plan;

/* The frame under way, or the last one. */
typedef struct pen_job {
    bool active;
    pen_request request;
    bool unchanged; /* it is the last frame's request again */
    pen_plan plan;
    pen_image_desc images[PEN_MOST_IMAGES];
    size_t image_count;

    pen_frame_uniform frame; /* for the current region */
    uint32_t region;
    bool metering; /* the current region is a small copy of the whole picture, for the exposure */
    /* This call draws the samples up to last_sample, in batches. */
    uint32_t last_sample, samples_done, batch;
    /* A slow sample takes several batches, each a band of rows of tiles. */
    uint32_t band_start, band_height;
    double pace;             /* the pixel samples that a batch should hold */
    uint32_t rounds, layers; /* guesses; see status.wgsl */
    uint32_t rounds_needed, layers_needed;
    bool retries; /* the last batch was spoiled */
    float metered_ev;
    double batch_submitted_ms;
    pen_frame_stats stats;
} pen_job;

struct pen_renderer {
    pen_device gpu;
    pen_progress_fn progress;
    void *user;

    pen_geometry geometry;
    pen_textures textures;
    pen_materials materials;
    pen_lights lights;
    pen_environment environment;
    pen_raster raster;
    pen_budget budget;

    pen_job job;
    pen_frame_stats stats; /* of the last finished frame */
    uint32_t summed;       /* samples of it that a resting view can go on from */
    bool has_picture;
};

static inline uint32_t pen_region_count(const pen_plan *plan) {
    return plan->region_counts[0] * plan->region_counts[1];
}

static inline bool pen_is_last_band(const pen_job *job) {
    return (job->band_start + job->band_height) * TILE_SIZE >= job->frame.size[1];
}

static inline bool pen_is_metered(const pen_job *job) {
    return job->request.desc.flags & PEN_RENDER_AUTO_EXPOSURE &&
           job->request.desc.view < PEN_VIEW_ALBEDO;
}

static inline bool pen_is_denoised(const pen_job *job) {
    return job->plan.features & FEATURE_NOISY && job->request.desc.view < PEN_VIEW_ALBEDO &&
           !(job->request.desc.flags & PEN_RENDER_NO_DENOISE);
}

static inline bool pen_wants_data(const pen_job *job) {
    bool wants = job->request.desc.view >= PEN_VIEW_ALBEDO;
    for (size_t i = 0; i < job->image_count; i++)
        wants |= job->images[i].content != PEN_CONTENT_PICTURE;
    return wants;
}

/* renderer.c */
pen_result pen_renderer_check_ready(const pen_renderer *renderer);
/* After a failure, forgets all that is on the device. */
void pen_renderer_reset(pen_renderer *renderer);

/* request.c */
pen_result pen_request_read(pen_request *request, const pen_scene *scene,
                            const pen_camera_desc *camera, const pen_render_desc *desc);
pen_result pen_images_read(pen_image_desc images[PEN_MOST_IMAGES], const pen_image_desc *given,
                           size_t count, const pen_render_desc *desc);
bool pen_request_equal(const pen_request *a, const pen_request *b);
size_t pen_format_bytes(uint32_t format);

/* plan.c: brings the device's copy of the scene up to date, and fills renderer->job.plan. */
pen_result pen_plan_frame(pen_renderer *renderer, const pen_scene *scene);

/* kernels.c: starts to compile the kernels that the planned frame will dispatch. */
void pen_kernels_begin(pen_renderer *renderer);

/* regions.c: sets job->frame to job->region, or to the small copy while job->metering. */
void pen_region_select(pen_job *job);
/* Copies the current region's pixels of one image to their place in it. */
void pen_region_deliver(const pen_job *job, const pen_image_desc *image, const void *pixels);

/* sample.c: each records commands for the current region. */
void pen_record_sample(pen_renderer *renderer, uint32_t sample);
void pen_record_first_hits(pen_renderer *renderer, pen_step step);

/* finish.c: records all that follows the last sample, and the copies of the images, which lie one
 * after the other from `at` in the bytes read back. */
void pen_record_finish(pen_renderer *renderer, uint64_t at);

#endif
