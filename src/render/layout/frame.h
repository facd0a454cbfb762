/* What every pass knows of the frame, what passes hand to each other, and what they report. */
#ifndef PEN_RENDER_LAYOUT_FRAME_H
#define PEN_RENDER_LAYOUT_FRAME_H

#include "render/layout/types.h"

/* Screen tiles are this many pixels a side, and so are the workgroups of per-pixel kernels. */
#define TILE_SIZE 8u
/* A row of this many holds a workgroup's worth of squares of 2x2 pixels. */
#define GROUPED_TILES 4u

/* The film's planes, each a vec4f a pixel. Colours are premultiplied by coverage. */
#define PLANE_LIT 0u    /* radiance without noise; coverage of lit surfaces */
#define PLANE_UNLIT 1u  /* colour that bypasses exposure and tone map; its coverage */
#define PLANE_GROUND 2u /* lights' shadow on it; all its light; coverage; the sky's shadow */
#define PLANE_NOISY 3u  /* sampled radiance; packed_bounced(), or in the sums its square */
#define PLANE_ALBEDO 4u /* guide: albedo; roughness */
#define PLANE_NORMAL 5u /* guide: normal; distance; both times the albedo's luminance */
#define PLANE_METER 6u  /* reflectance; emitted radiance; coverage of bare lamps */
/* The share of the background that shows through glass; its square, if noisy. */
#define PLANE_BEYOND 7u
/* Luminance that is free of noise, and in the sums its contrast_moments(); in w, that of the
 * environment alone, unshadowed, as a guide. */
#define PLANE_NOISELESS 8u
/* In the sums alone, and last: the mean squares of PLANE_LIT's luminance, of outline() and of
 * ground_darkness(); then how many samples the pixel has. */
#define PLANE_MOMENTS 9u
#define PLANE_COUNT 10u

/* Where the denoiser leaves PLANE_NOISY and PLANE_BEYOND, among the planes of its buffer. */
#define DENOISED_LIGHT 1u
#define DENOISED_BEYOND 3u
/* What the host's denoiser reads from that buffer. It writes the last of them back. */
#define DENOISER_NORMAL 0u
#define DENOISER_ALBEDO 1u
#define DENOISER_LIGHT 2u
#define DENOISER_PLANES 3u
/* Those have this many more pixels on each side, since the network errs along its input's edges. */
#define DENOISER_APRON 8u

/* An adaptive picture has these everywhere, before any tile is judged. */
#define FEWEST_SAMPLES 8u

/* How much a tile needs more samples, from 0 for not at all; twice the samples lower it by 4. */
#define URGENCY_LEVELS 32u
#define URGENCY_PER_DOUBLING 4u

/* The ground's shadows fade out by this many of the scene's radii. */
#define GROUND_RADII 5.0

/* Positions are relative to an anchor near the scene, which keeps them small far from the origin.
 */
typedef struct Frame {
    wgsl_vec3f eye;
    uint32_t orthographic;
    wgsl_vec3f right;
    float z_near;
    wgsl_vec3f up;
    float z_far;
    wgsl_vec3f forward;
    float pixel_size; /* at unit depth in perspective */
    wgsl_vec3f ambient;
    float footprint_scale; /* supersampling sharpens textures */
    wgsl_vec3f background_color;
    uint32_t background;
    wgsl_vec3f scene_center;
    float scene_radius;
    wgsl_vec2u size;   /* of the region being drawn */
    wgsl_vec2u origin; /* of that region in the picture */
    wgsl_vec2u picture_size;
    wgsl_vec2f principal_point; /* where the view axis meets the picture, in pixels */
    float pixel_aspect;         /* a pixel's width over its height, which is pixel_size */
    uint32_t view, sample_count, tonemap, transfer;
    uint32_t flags; /* PEN_RENDER_* */
    float exposure_ev;
    uint32_t bounces, ray_budget;
    float bouncing_share;  /* of a moving frame's paths; 0 if all go on for as long as they may */
    uint32_t groups_paths; /* see path_budget.wgsl */
    float ground_height;
    float border_fade;       /* how much of the ground's shadow is gone at the picture's edge */
    uint32_t smooths_ground; /* its penumbras */
    uint32_t z_up;           /* see y_up() */
    uint32_t lights_per_round;
    uint32_t eye_medium;              /* as Path.medium */
    uint32_t cuts_walls_away;         /* see is_cut_away() */
    uint32_t glass_shows_environment; /* what it refracts, in place of the background */
    uint32_t seed;                    /* chooses the random numbers */
    float subject_radius;             /* of what stands on the ground */
    wgsl_vec2f lux_range;
    wgsl_mat3x4f white_balance;                 /* the rows */
    wgsl_vec4u planes[(PLANE_COUNT + 3u) / 4u]; /* where each PLANE_* starts */
} pen_frame_uniform;

/* Where the photograph behind the scene lies. */
typedef struct Photograph {
    wgsl_vec2f size; /* in texels */
    wgsl_vec2f step; /* from one pixel of the picture to the next */
} pen_photograph_uniform;

/* In place of Hit.instance. */
#define NO_HIT 0xffffffffu
/* In place of Hit.primitive, with NO_HIT: the line of sight ends on the unseen ground. */
#define GROUND_HIT 0xfffffffeu

/* A surface that a pixel sees, in the current layer. */
typedef struct Hit {
    wgsl_vec3f position;
    uint32_t instance;       /* or NO_HIT */
    wgsl_vec2f barycentrics; /* the weights of the second and third corners */
    uint32_t primitive;
    float distance; /* along the whole path from the eye; 0 where there is no point to light */
} pen_hit;

/* Path.state */
#define PATH_ALIVE 1u
#define PATH_BENT 2u       /* no longer the camera's ray */
#define PATH_SCATTERED 4u  /* bent at random, by rough glass */
#define PATH_PAST_LINE 8u  /* has met the see-through line or point that was rasterised */
#define PATH_ONE_BEND 256u /* the second byte counts bends; the upper half is path_blur()'s */

/* The line of sight that leads to the current layer. */
typedef struct Path {
    wgsl_vec3f origin;
    uint32_t state; /* PATH_* */
    wgsl_vec3f direction;
    float travelled; /* from the eye to the origin */
    wgsl_vec3f throughput;
    float coverage; /* the share of the pixel that is still open to the background */
    /* The last surface passed on this ray; the next is the first in (t, instance, primitive). */
    float passed_t;
    uint32_t passed_instance, passed_primitive;
    uint32_t medium; /* the material whose volume the ray is in, or NO_HIT */
} pen_sight_path;

/* The rectangle of tiles in which lines of sight go on. */
typedef struct LiveTiles {
    wgsl_vec3u counts; /* as an indirect dispatch reads them */
    wgsl_vec2u first;
} pen_live_tiles;

/* Status.problems: why a sample has to be drawn again. */
#define PROBLEM_ROUNDS 1u
#define PROBLEM_LAYERS 2u
#define PROBLEM_LOOP_CUT 4u

/* What the device tells the host about a batch of samples. The host guesses how many rounds of
 * lights and layers of surfaces a sample takes. If it guessed too few, `problems` is set, the
 * sample is left out, and the host draws it again with more. */
typedef struct Status {
    wgsl_atomic_u32 problems, rounds_needed, layers_needed;
    /* Of a probe: the see-through surfaces that a ray to the eye from each layer would cross. */
    wgsl_atomic_u32 crossings;
    uint32_t samples_done;
    float exposure_ev;
    /* The next layer's first tile, inverted, and its last one's successor. */
    wgsl_atomic_u32 live[4];
    wgsl_atomic_u32 urgent_tiles[URGENCY_LEVELS]; /* how many have each urgency */
} pen_status;

#endif
