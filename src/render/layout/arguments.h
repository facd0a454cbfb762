/* The arguments of each pass that has some. A kernel reads its own as `current.args`. */
#ifndef PEN_RENDER_LAYOUT_ARGUMENTS_H
#define PEN_RENDER_LAYOUT_ARGUMENTS_H

#include "render/layout/types.h"

typedef struct IntersectArgs {
    uint32_t keeps_depth;     /* for pen_present() */
    uint32_t planes_to_clear; /* of the film, where the host does not */
} pen_intersect_args;

/* Of ground.wgsl too. */
typedef struct ShadeArgs {
    uint32_t light_picks; /* lights with no range that a pixel samples; 0 if they are listed */
    uint32_t lights_are_noiseless;
    uint32_t denoises_penumbras;
} pen_shade_args;

typedef struct EstimateFilterArgs {
    uint32_t reach; /* in pixels */
    uint32_t light_picks;
    uint32_t last_history, next_history; /* where the last frame's starts, and this frame's */
    float history_share;
} pen_estimate_filter_args;

typedef struct PathArgs {
    uint32_t run; /* how many tiles of a row a workgroup takes */
    uint32_t uses_cache;
} pen_path_args;

typedef struct CacheArgs {
    uint32_t adds; /* else it claims slots */
} pen_cache_args;

#define REUSE_MOVING 1u
#define REUSE_CHANGED 2u /* the scene has, so the history is checked */

typedef struct ReuseArgs {
    wgsl_vec2f most_samples; /* of direct and of bounced light */
    uint32_t half;           /* of the history, which this frame writes: 0 or 1 */
    uint32_t flags;          /* REUSE_* */
    uint32_t stride, source; /* of a step over space, in pixels, and the half that it reads */
    float result_share;      /* on the last step, that of this frame in the result; else 0 */
} pen_reuse_args;

typedef struct TransmitArgs {
    uint32_t counts_crossings;
} pen_transmit_args;

typedef struct AccumulateArgs {
    uint32_t plane_count;  /* of the film */
    uint32_t sample_count; /* in the stack */
} pen_accumulate_args;

#define DENOISE_DIVIDE 0u
#define DENOISE_ESTIMATE 1u
#define DENOISE_BLUR 2u

typedef struct DenoiseArgs {
    uint32_t stage;  /* DENOISE_* */
    uint32_t plane;  /* of the film */
    uint32_t stride; /* of the blur, in pixels */
    uint32_t result; /* on the last blur a DENOISED_*, else 0 */
} pen_denoise_args;

typedef struct ExchangeArgs {
    uint32_t takes_back;
} pen_exchange_args;

/* Tensors are given as unet_plane() takes them. */
typedef struct UnetLayerArgs {
    uint32_t source, skip, destination;
    uint32_t source_planes, skip_planes; /* with a skip, the source is enlarged from half size */
    uint32_t weights;                    /* the first matrix */
    uint32_t level;                      /* it works on the tile halved so many times */
    uint32_t pools;                      /* so its result is halved once more */
} pen_unet_layer_args;

typedef struct UnetEndArgs {
    uint32_t tensor;
} pen_unet_end_args;

/* Beside the PEN_FORMAT_* of an image: the picture that stays on the device. */
#define OUTPUT_PICTURE 0xffu

/* Of resolve.wgsl and aov.wgsl. */
typedef struct OutputArgs {
    uint32_t format; /* PEN_FORMAT_* or OUTPUT_PICTURE */
    uint32_t view;   /* PEN_VIEW_* */
    uint32_t is_picture;
    uint32_t keeps_picture; /* on the device too */
} pen_output_args;

typedef struct PresentArgs {
    wgsl_vec2u target_size;
    wgsl_vec2f clip_per_depth, clip_at_eye; /* the host's clip z and w */
    uint32_t target_is_srgb;                /* it will encode what it is given */
} pen_present_args;

/* Of the rasteriser and its culling. */
typedef struct RasterArgs {
    wgsl_vec2f depth_range; /* an orthographic camera's farthest, and the inverse of its span */
    uint32_t cluster_count; /* each draw's are padded to whole workgroups */
    /* The draw that `place` is for. */
    uint32_t draw, corner_count, first_group, end_group;
} pen_raster_args;

typedef struct LightSortArgs {
    uint32_t shift;               /* of the digit */
    uint32_t source, destination; /* where the pairs are, and where they go */
    uint32_t rounds;              /* for each workgroup */
} pen_light_sort_args;

typedef struct LightBuildArgs {
    uint32_t level;
    uint32_t sorted; /* where the sorted pairs are */
} pen_light_build_args;

typedef struct LightAssignArgs {
    uint32_t count; /* of the sorted lights that go through the lists */
} pen_light_assign_args;

#endif
