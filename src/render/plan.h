/* Decides how a frame is drawn. The planner is a pure function of the request, a summary of the
 * scene and the device's traits, so the same input gives the same picture whatever came before. */
#ifndef PEN_RENDER_PLAN_H
#define PEN_RENDER_PLAN_H

#include "device/device.h"
#include "render/layout/features.h"
#include "render/layout/frame.h"
#include "render/request.h"

/* Any of these calls for path_trace.wgsl. */
#define PEN_PATH_FEATURES                                                                          \
    (FEATURE_SAMPLED_ENVIRONMENT | FEATURE_BOUNCES | FEATURE_EMITTERS | FEATURE_SAMPLED_LIGHTS)

/* All that the plan needs to know of a scene. Positions are relative to `anchor`. */
typedef struct pen_scene_summary {
    pen_features features; /* what its geometry, materials, lights and environment call for */
    float anchor[3], bounds_min[3], bounds_max[3];
    float lowest; /* the height of its lowest vertex, if the request has a ground to put there */
    bool z_up;
    float ambient[3];
    uint32_t eye_medium; /* as pen_find_eye_medium() gives it */
    bool is_dolls_house; /* see pen_looks_into_room() */
    bool has_scenery;    /* its environment is a place, and not just the studio's lights */
    uint64_t drawn_primitives, stored_primitives; /* of visible instances, and of their meshes */
    /* The other three are among the first: with no range, with shadows, and with penumbras. */
    uint32_t lights, unlimited_lights, shadowed_lights, soft_lights;
    uint32_t culled_lights; /* how many of the unlimited ones their cones keep from a usual pixel */
} pen_scene_summary;

typedef struct pen_device_traits {
    bool is_software;
    bool can_rasterise;
    bool prefers_rays; /* it traces a picture's rays faster than it rasterises it */
    bool cuts_loops;
    bool has_many_lanes; /* so that one sample of a small picture leaves most of them idle */
    bool has_few_lanes;  /* so that each can take many pixels in turn */
    bool host_can_denoise;
    uint32_t storage_buffers, texture_size;
    uint64_t binding_bytes;
    uint64_t memory_bytes; /* that a region's buffers may take together */
} pen_device_traits;

typedef struct pen_plan_input {
    pen_request request;
    bool at_rest; /* it is the last frame's request again */
    pen_scene_summary scene;
    pen_device_traits device;
} pen_plan_input;

/* A picture too large for the device is drawn in regions, which overlap by a margin where a filter
 * needs it. */
typedef struct pen_region_grid {
    uint32_t size[2], counts[2], margin;
} pen_region_grid;

typedef struct pen_plan {
    pen_frame_uniform frame; /* for the whole picture */
    float clip_from_view[16];
    pen_features features;
    uint32_t plane_count; /* of the film; the sums may have PLANE_MOMENTS too */
    pen_region_grid regions;
    bool is_lit;        /* see pen_view_traits */
    bool is_metered;    /* its exposure comes from the picture */
    bool traces;        /* some pass needs the BVH */
    bool host_denoises; /* the finished picture, in place of our own filter */
    bool keeps_picture; /* in the texture that pen_present() shows */

    uint32_t pattern_samples; /* how many sample positions a pixel has, or typically has */
    uint32_t sample_count;    /* in the finished picture; with FEATURE_ADAPTIVE, at most */
    uint32_t stack_height;    /* the most samples that are drawn at once: a power of two */
    uint32_t path_run;        /* see PathArgs */
    double most_crossings;    /* see Status.crossings; for a mean pixel, or 0 for any number */
    double most_rays;         /* that one sample of one pixel can cost a submission, roughly */

    uint32_t listed_lights; /* how many of the sorted lights go through the tiles' lists */
    uint32_t light_picks;   /* lights with no range that a pixel samples; 0 if they are listed */
    bool lights_are_noiseless;
    bool denoises_penumbras;

    bool interactive; /* a call draws one sample, or one stack */
    bool can_budget;  /* and that one may have FEATURE_BUDGET */
    bool reuses;      /* its sampled light is cleaned with that of earlier calls */
    bool moving;      /* it does one of the two, and its request is new */
    bool is_preview;  /* the still's samples start afresh after it */
} pen_plan;

/* Some drivers time a whole submission, not each dispatch. */
enum { PEN_ROUNDS_PER_SUBMISSION = 4 };
/* No picture is refused whose lines of sight pass so few see-through surfaces, as a root mean
 * square. */
enum { PEN_SHALLOW_LAYERS = 24 };

pen_result pen_plan_make(const pen_plan_input *input, pen_plan *plan);

/* Whether the request follows paths, whatever the scene holds. */
bool pen_is_traced(const pen_render_desc *desc);
/* Reads the device's description alone. */
pen_device_traits pen_device_traits_of(const pen_device *device);

static inline uint32_t pen_summed_planes(const pen_plan *plan) {
    return plan->plane_count + (plan->features & FEATURE_ADAPTIVE ? 1 : 0);
}

/* A moving frame has the feature all the same, so that coming to rest needs no other shader. */
static inline bool pen_uses_cache(const pen_plan *plan) {
    return plan->features & FEATURE_RADIANCE_CACHE && !plan->moving;
}

/* Where the stack that starts with this sample ends, unless the samples end first. The cache learns
 * between stacks, so with it the first ones are low. */
static inline uint32_t pen_stack_end(const pen_plan *plan, uint32_t sample) {
    uint32_t height = plan->moving || plan->features & FEATURE_BUDGET ? 1 : plan->stack_height;
    while (pen_uses_cache(plan) && height > PEN_MAX(sample, 2))
        height /= 2;
    return sample / height * height + height;
}

static inline uint32_t pen_region_count(const pen_plan *plan) {
    return plan->regions.counts[0] * plan->regions.counts[1];
}

#endif
