/* A renderer, and the frame that it is drawing. */
#ifndef PEN_RENDER_RENDERER_H
#define PEN_RENDER_RENDERER_H

#include "base/cancel.h"
#include "render/denoiser/denoiser.h"
#include "render/denoiser/unet.h"
#include "render/pace.h"
#include "render/pack/device_scene.h"
#include "render/passes/passes.h"

/* The frame under way, or the last one. */
typedef struct pen_job {
    bool active;
    bool is_denoising; /* between the batch that hands over and the one that takes back */
    bool awaits_tile;  /* of the network on the device */
    pen_request request;
    pen_images images;
    pen_plan plan;
    pen_schedule schedule;
    pen_reuse reuse;
    double submitted_ms; /* when the batch under way was begun */
    pen_frame_stats stats;
} pen_job;

struct pen_renderer {
    pen_device device;
    pen_cancel_scope cancel;
    pen_progress_fn progress;
    void *user;
    uint32_t memory_halvings; /* one for each time that a picture of this size ran out of it */

    pen_device_scene scene;
    pen_raster raster;
    pen_budget budget;
    pen_reuse reuse; /* of the last frame that added to the history */
    pen_pace pace;
    pen_denoiser *denoiser; /* NULL until it is first needed */
    pen_unet unet;          /* takes its place on a discrete GPU, once it is loaded */
    bool lacks_denoiser;

    pen_job job;
    PEN_ARRAY(uint32_t) object_ids; /* for each PEN_CONTENT_ID, if the job has PEN_CONTENT_OBJECT */
    pen_frame_stats stats;          /* of the last finished frame */
    bool can_resume;                /* a resting view can go on from its samples */
    bool has_picture;
    pen_scene_version warned_dark;
};

pen_result pen_renderer_check_ready(const pen_renderer *renderer);
/* After a failure, forgets all that is on the device. */
void pen_renderer_reset(pen_renderer *renderer);

#endif
