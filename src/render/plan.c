#include "render/plan.h"

#include "render/adaptive.h"
#include "render/views.h"
#include "scene/camera.h"
#include "scene/color.h"

#include <math.h>
#include <string.h>

enum {
    EDGE_SAMPLES = 8,      /* the default */
    PENUMBRA_SAMPLES = 32, /* the default where shadows are soft, and nothing is traced */
    TYPICAL_ADAPTIVE_SAMPLES = 16,
    /* These bound a dispatch's time, since desktop drivers reset the device after two seconds. */
    SHADOWED_PER_ROUND = 256,
    UNSHADOWED_PER_ROUND = 1024,
    MOST_REGION_PIXELS = 1 << 24,
    MOST_KEPT_PIXELS = 1 << 26,
    FILTER_MARGIN = 64,
    LEAST_REGION_SIDE = 4 * FILTER_MARGIN,
    /* With more lights than this that cannot be culled, interactive frames sample them. */
    MOST_UNLIMITED_LISTED = 64,
    MOST_UNLIMITED_TRACED = 16, /* the same for traced pictures */
    PATH_RUN = 32,
    LEAST_CACHED_BOUNCES = 32,
    LIGHT_PICKS = 8,
    RESTING_SAMPLES = 1024, /* for sampled lights to settle */
};

/* Their rasterisers are small. */
static bool is_data_centre_gpu(const pen_adapter_info *adapter) {
    static const char *const names[] = {"A100", "A800", "H100", "H200", "H800",
                                        "H20",  "B100", "B200", "B300"};
    for (size_t i = 0; i < PEN_COUNT_OF(names); i++) {
        const char *found = strstr(adapter->name, names[i]);
        if (found && strchr(" -", found[strlen(names[i])]))
            return true;
    }
    return false;
}

pen_device_traits pen_device_traits_of(const pen_device *device) {
    const bool is_software = device->info.kind == PEN_ADAPTER_SOFTWARE;
    return (pen_device_traits){
        .is_software = is_software,
        .can_rasterise = pen_device_can_draw(device),
        .prefers_rays = !strcmp(device->info.backend, "CPU") || is_data_centre_gpu(&device->info),
        .has_many_lanes = device->info.kind == PEN_ADAPTER_DISCRETE,
        .has_few_lanes = is_software && !pen_device_is_old_lavapipe(device),
        .cuts_loops = pen_device_is_old_lavapipe(device),
        .storage_buffers = device->limits.storage_buffers,
        .texture_size = device->limits.texture_size,
        .binding_bytes = pen_device_page_bytes(device),
        /* WebGPU does not tell how much there is: a frame that runs out starts again with less. */
        .memory_bytes = (uint64_t)(is_software ? 1 : 4) << 30,
    };
}

/* ---- Light ---- */

bool pen_is_traced(const pen_render_desc *desc) {
    return pen_view_traits_of(desc->view)->is_lit &&
           (desc->bounces || desc->shadows == PEN_SHADOWS_ALL);
}

static pen_features requested_lighting(const pen_render_desc *desc, pen_features content) {
    pen_features features = 0;
    if (desc->shadows != PEN_SHADOWS_OFF)
        features |= FEATURE_SHADOWS | (desc->flags & PEN_RENDER_GROUND ? FEATURE_GROUND : 0);
    if (desc->flags & PEN_RENDER_BRUTE_FORCE)
        features |= FEATURE_BRUTE_FORCE;
    if (desc->bounces)
        features |= FEATURE_BOUNCES;
    /* A ray that bounces off a surface cannot also see the environment behind it. */
    if (content & FEATURE_ENVIRONMENT && pen_is_traced(desc))
        features |= FEATURE_SAMPLED_ENVIRONMENT;
    return features;
}

static uint32_t unculled_lights(const pen_scene_summary *scene) {
    return scene->unlimited_lights - scene->culled_lights;
}

static void plan_lighting(const pen_plan_input *input, pen_plan *plan) {
    const pen_render_desc *desc = &input->request.desc;
    plan->features |= requested_lighting(desc, input->scene.features);
    if (pen_is_traced(desc) && !(plan->features & FEATURE_BRUTE_FORCE) &&
        unculled_lights(&input->scene) > MOST_UNLIMITED_TRACED) {
        plan->features |= FEATURE_SAMPLED_LIGHTS;
        plan->listed_lights -= input->scene.unlimited_lights;
    }
    if (desc->view == PEN_VIEW_ILLUMINANCE) {
        plan->features |= FEATURE_ILLUMINANCE | FEATURE_GGX;
        plan->features &= ~(FEATURE_GROUND | FEATURE_VISIBLE_LIGHTS);
    }
    plan->denoises_penumbras = pen_is_traced(desc) && input->scene.soft_lights;
    if (plan->features & PEN_PATH_FEATURES || plan->denoises_penumbras)
        plan->features |= FEATURE_NOISY;
    if (plan->features & FEATURE_NOISY && !(desc->flags & PEN_RENDER_NO_DENOISE))
        plan->features |= FEATURE_DENOISED;
    plan->host_denoises =
        plan->features & FEATURE_DENOISED && pen_is_traced(desc) && input->device.host_can_denoise;
    plan->is_metered = desc->flags & PEN_RENDER_AUTO_EXPOSURE;
}

static void plan_samples(const pen_plan_input *input, pen_plan *plan) {
    const pen_render_desc *desc = &input->request.desc;
    const bool has_penumbras = plan->features & FEATURE_SHADOWS && input->scene.soft_lights;
    if (!plan->is_lit || desc->samples)
        plan->pattern_samples = plan->is_lit ? desc->samples : 1;
    else
        plan->pattern_samples = has_penumbras ? PENUMBRA_SAMPLES : EDGE_SAMPLES;
    plan->sample_count = plan->pattern_samples;
    if (!desc->samples && pen_is_traced(desc) && plan->features & FEATURE_NOISY) {
        plan->features |= FEATURE_ADAPTIVE;
        plan->pattern_samples = TYPICAL_ADAPTIVE_SAMPLES;
        plan->sample_count = PEN_MOST_SAMPLES;
    }
    if (plan->features & FEATURE_SAMPLED_ENVIRONMENT ||
        (plan->pattern_samples > 1 && desc->tonemap != PEN_TONEMAP_NONE))
        plan->features |= FEATURE_NOISELESS;
}

/* The cache holds light of any number of bounces, and blurs it a little. So a request for so many
 * samples, for few bounces or for no denoising gets plain paths. */
static bool should_cache_radiance(const pen_plan_input *input, pen_features features) {
    const pen_features needed = FEATURE_ADAPTIVE | FEATURE_DENOISED;
    /* The loop guard takes the last of the 8 buffers that WebGPU promises. */
    return (features & needed) == needed && input->request.desc.bounces >= LEAST_CACHED_BOUNCES &&
           !(features & FEATURE_LOOP_GUARD);
}

/* The budget is how many of four pixels bounce. A picture with more pixels needs fewer, since light
 * is spread over the same part of the scene. */
static void plan_moving_paths(pen_plan *plan) {
    enum { LEAST_GROUPED_PIXELS = 1 << 17, MANY_PIXELS = 1 << 20 };
    pen_frame_uniform *frame = &plan->frame;
    const uint64_t pixels = (uint64_t)frame->picture_size[0] * frame->picture_size[1];
    frame->bouncing_share = (float)PEN_MAX(frame->ray_budget - (pixels >= MANY_PIXELS), 1) / 4;
    frame->groups_paths = pixels >= LEAST_GROUPED_PIXELS && plan->features & FEATURE_BOUNCES;
    frame->footprint_scale = 1; /* or textures would shimmer */
    plan->host_denoises = false;
}

/* A moving view gets the ray budget. A resting one gets a still's samples, one a call, unless its
 * lights are too many to sum in a frame's time. */
static void plan_interaction(const pen_plan_input *input, pen_plan *plan) {
    const pen_scene_summary *scene = &input->scene;
    plan->interactive = input->request.desc.flags & PEN_RENDER_INTERACTIVE && plan->is_lit &&
                        pen_region_count(plan) == 1 && !(plan->features & FEATURE_BRUTE_FORCE);
    /* With layers it takes one buffer more than the 8 that WebGPU promises. */
    plan->can_budget = plan->interactive &&
                       (input->device.storage_buffers > 8 || !(plan->features & FEATURE_LAYERS));
    plan->reuses = plan->interactive && plan->features & FEATURE_DENOISED;
    plan->moving = plan->is_preview = plan->reuses && !input->at_rest;
    if (plan->moving)
        plan_moving_paths(plan);
    if (!plan->can_budget)
        return;
    if (unculled_lights(scene) > MOST_UNLIMITED_LISTED &&
        !(plan->features & FEATURE_SAMPLED_LIGHTS)) {
        plan->light_picks = LIGHT_PICKS;
        plan->listed_lights -= scene->unlimited_lights;
        plan->sample_count = PEN_MAX(plan->pattern_samples, RESTING_SAMPLES);
    }
    const bool has_raw_penumbras = scene->soft_lights && !plan->denoises_penumbras;
    const bool over_budget = plan->features & FEATURE_SHADOWS &&
                             (scene->shadowed_lights > plan->frame.ray_budget || has_raw_penumbras);
    if (plan->light_picks || (over_budget && !input->at_rest)) {
        plan->features |= FEATURE_BUDGET;
        plan->moving = !input->at_rest;
        plan->is_preview |= !plan->light_picks;
        if (!(plan->features & FEATURE_GROUND))
            plan->frame.lights_per_round = UNSHADOWED_PER_ROUND;
    }
}

static double most_rays(const pen_plan *plan) {
    enum { LIGHTS_FOR_A_RAY = 8, RAYS_A_VERTEX = 3, MEAN_VERTICES = 8 };
    double lights =
        PEN_MIN(plan->listed_lights, plan->frame.lights_per_round * PEN_ROUNDS_PER_SUBMISSION);
    if (!(plan->features & FEATURE_SHADOWS))
        lights /= LIGHTS_FOR_A_RAY;
    const double vertices = PEN_MIN(plan->frame.bounces + 1, MEAN_VERTICES);
    const double rays =
        lights + (plan->features & PEN_PATH_FEATURES ? RAYS_A_VERTEX * vertices : 0);
    return (1 + rays) * (plan->features & FEATURE_LAYERS ? 2 : 1);
}

/* Some ten seconds of one core, or of a GPU. */
static double most_crossings(const pen_plan_input *input, const pen_plan *plan) {
    enum { RAYS_A_PATH = 3 };
    const double rays = (plan->features & FEATURE_SHADOWS ? input->scene.shadowed_lights : 0) +
                        (plan->features & PEN_PATH_FEATURES ? RAYS_A_PATH : 0);
    if (!(plan->features & FEATURE_LAYERS) || plan->interactive || rays == 0)
        return 0;
    const pen_render_desc *desc = &input->request.desc;
    const double in_all = rays * plan->pattern_samples * desc->width * desc->height;
    return PEN_MAX((input->device.is_software ? 0x1p27 : 0x1p35) / in_all,
                   PEN_SHALLOW_LAYERS * (PEN_SHALLOW_LAYERS + 1) / 2.0);
}

/* ---- Visibility ---- */

static bool lighting_traces(const pen_scene_summary *scene, pen_features features) {
    return features & (FEATURE_LAYERS | FEATURE_NOISY | FEATURE_GROUND) ||
           (features & FEATURE_SHADOWS && scene->shadowed_lights);
}

static bool should_rasterise(const pen_plan_input *input, const pen_plan *plan) {
    const pen_render_desc *desc = &input->request.desc;
    const pen_scene_summary *scene = &input->scene;
    if (!input->device.can_rasterise)
        return false;
    if (scene->features & FEATURE_LINES_OR_POINTS) /* which no ray can meet */
        return true;
    if (desc->visibility != PEN_VISIBILITY_AUTO)
        return desc->visibility == PEN_VISIBILITY_RASTER;
    /* Rays keep decals whole. They cost little beside a path's others, or in a small scene. */
    const bool is_small = scene->drawn_primitives < 4096;
    if (input->device.prefers_rays || pen_is_traced(desc) || is_small)
        return false;
    /* A ray costs about as much as four triangles, and building the BVH as drawing them 8 times. */
    const uint64_t pixels = (uint64_t)desc->width * desc->height;
    const bool repays_build =
        lighting_traces(scene, plan->features) || desc->flags & PEN_RENDER_INTERACTIVE ||
        scene->drawn_primitives * plan->pattern_samples >= 8 * scene->stored_primitives;
    return scene->drawn_primitives <= PEN_MAX(4 * pixels, 1u << 19) || !repays_build;
}

/* ---- What the shaders are told ---- */

static pen_frame_uniform describe_request(const pen_render_desc *desc, const pen_plan *plan) {
    const float *color = desc->background_color;
    return (pen_frame_uniform){
        .picture_size = {desc->width, desc->height},
        .footprint_scale = fmaxf(1 / sqrtf((float)plan->pattern_samples), 0.125f),
        .background_color = {color[0], color[1], color[2]},
        .background = desc->background,
        .view = desc->view,
        .sample_count = plan->pattern_samples,
        .tonemap = desc->tonemap,
        .transfer = desc->transfer,
        .flags = desc->flags,
        .exposure_ev = desc->exposure_ev,
        .bounces = desc->bounces,
        .ray_budget = desc->ray_budget ? desc->ray_budget : 2,
        .seed = desc->seed,
        .lux_range = {desc->lux_range[0], desc->lux_range[1]},
        .lights_per_round =
            plan->features & FEATURE_SHADOWS ? SHADOWED_PER_ROUND : UNSHADOWED_PER_ROUND,
    };
}

static void describe_camera(const pen_camera *camera, const float anchor[3],
                            pen_frame_uniform *frame) {
    for (int i = 0; i < 3; i++) {
        frame->eye[i] = (float)(camera->eye[i] - anchor[i]);
        frame->right[i] = (float)camera->right[i];
        frame->up[i] = (float)camera->up[i];
        frame->forward[i] = (float)camera->forward[i];
    }
    frame->orthographic = camera->orthographic;
    frame->z_near = (float)camera->z_near;
    frame->z_far = (float)PEN_MIN(camera->z_far, 1e30);
    frame->pixel_size = (float)(2 * camera->half_height / frame->picture_size[1]);
    frame->pixel_aspect = (float)camera->pixel_aspect;
    frame->principal_point[0] = (float)(frame->picture_size[0] * (0.5 - camera->shift[0]));
    frame->principal_point[1] = (float)(frame->picture_size[1] * (0.5 + camera->shift[1]));
}

static void describe_scene(const pen_scene_summary *scene, pen_frame_uniform *frame) {
    double diagonal_squared = 0;
    for (int i = 0; i < 3; i++) {
        double extent = (double)scene->bounds_max[i] - scene->bounds_min[i];
        diagonal_squared += extent * extent;
        frame->scene_center[i] = (float)(scene->bounds_min[i] + extent / 2);
        frame->ambient[i] = scene->ambient[i];
    }
    frame->eye_medium = scene->eye_medium ? scene->eye_medium : NO_HIT;
    frame->z_up = scene->z_up;
    frame->scene_radius = (float)(sqrt(diagonal_squared) / 2);
}

/* Tighter than pen_within_reach(), since intersect.wgsl divides it by as little as 1e-9. */
static float ground_height(const pen_scene_summary *scene, const pen_render_desc *desc) {
    return desc->flags & PEN_RENDER_FIXED_GROUND
               ? fmaxf(fminf(desc->ground_y - scene->anchor[1 + scene->z_up], 1e18f), -1e18f)
               : scene->lowest;
}

/* On a plain background, shadows are gone by the picture's edge, so that it can be set on a page.
 * A close-up, which the subject overflows, keeps them. */
static float border_fade(const pen_frame_uniform *frame, const pen_camera_desc *camera) {
    if (frame->background != PEN_BACKGROUND_COLOR &&
        frame->background != PEN_BACKGROUND_TRANSPARENT)
        return 0;
    float depth = 0;
    for (int i = 0; i < 3; i++)
        depth += frame->forward[i] * (frame->subject_radius < frame->scene_radius
                                          ? camera->target[i] - camera->eye[i]
                                          : frame->scene_center[i] - frame->eye[i]);
    const float half_diagonal =
        hypotf((float)frame->picture_size[0], (float)frame->picture_size[1]) / 2;
    const float in_view = half_diagonal * frame->pixel_size * (frame->orthographic ? 1 : depth);
    return fminf(fmaxf(2.5f - frame->subject_radius / fmaxf(in_view, FLT_MIN), 0), 1);
}

/* In a cut-out, what lies behind glass is the page. But a refracted ray leaves the pixel, so where
 * there is a place for it to show and no floor to meet, it shows that. */
static bool glass_shows_environment(const pen_scene_summary *scene, const pen_render_desc *desc) {
    if (desc->background == PEN_BACKGROUND_TRANSPARENT)
        return scene->has_scenery && !(desc->flags & PEN_RENDER_GROUND);
    return desc->background == PEN_BACKGROUND_ENVIRONMENT && scene->features & FEATURE_ENVIRONMENT;
}

static pen_result describe_frame(const pen_plan_input *input, pen_plan *plan) {
    const pen_request *request = &input->request;
    const pen_render_desc *desc = &request->desc;
    pen_camera camera;
    PEN_TRY(pen_camera_resolve(&request->camera, &camera));
    PEN_TRY(pen_camera_get_matrices(&request->camera, (float)desc->width / (float)desc->height,
                                    NULL, plan->clip_from_view));
    plan->frame = describe_request(desc, plan);
    pen_white_balance(plan->features & FEATURE_ILLUMINANCE ? 0 : desc->white_balance,
                      (float(*)[4])plan->frame.white_balance);
    describe_camera(&camera, input->scene.anchor, &plan->frame);
    describe_scene(&input->scene, &plan->frame);
    plan->frame.subject_radius =
        fminf(desc->subject_radius > 0 ? desc->subject_radius : FLT_MAX, plan->frame.scene_radius);
    plan->frame.border_fade = border_fade(&plan->frame, &input->request.camera);
    plan->frame.smooths_ground = plan->denoises_penumbras && plan->features & FEATURE_DENOISED;
    plan->frame.cuts_walls_away = input->scene.is_dolls_house;
    plan->frame.glass_shows_environment = glass_shows_environment(&input->scene, desc);
    if (plan->features & FEATURE_GROUND)
        plan->frame.ground_height =
            ground_height(&input->scene, desc) -
            fmaxf(1e-4f * plan->frame.subject_radius, 1e-6f * plan->frame.scene_radius);
    return PEN_OK;
}

/* ---- Memory ---- */

/* Numbers the planes that the frame has; pen_region_frame() turns the numbers into places. */
static void number_planes(pen_plan *plan) {
    const bool has[PLANE_COUNT] = {
        [PLANE_LIT] = true,
        [PLANE_UNLIT] = plan->features & FEATURE_UNLIT,
        [PLANE_GROUND] = plan->features & FEATURE_GROUND,
        [PLANE_NOISY] = plan->features & FEATURE_NOISY,
        [PLANE_ALBEDO] = plan->features & FEATURE_NOISY,
        [PLANE_NORMAL] = plan->features & FEATURE_NOISY,
        [PLANE_BEYOND] = plan->features & FEATURE_TRANSMISSION,
        [PLANE_NOISELESS] = plan->features & FEATURE_NOISELESS,
        [PLANE_METER] = plan->frame.flags & PEN_RENDER_AUTO_EXPOSURE,
    };
    for (size_t plane = 0; plane < PLANE_COUNT; plane++)
        plan->frame.planes[plane / 4][plane % 4] = has[plane] ? plan->plane_count++ : 0;
    plan->frame.planes[PLANE_MOMENTS / 4][PLANE_MOMENTS % 4] = plan->plane_count;
}

static uint64_t most_region_pixels(const pen_device_traits *device, const pen_plan *plan) {
    /* Hits, light lists, the rasteriser's targets, an image and its copy for the host. */
    enum { ROW = 16, OTHER_BYTES = sizeof(pen_hit) + 4 * ROW };
    const uint64_t film = (uint64_t)ROW * pen_summed_planes(plan);
    const uint64_t in_all = film * (plan->pattern_samples > 1 ? 2 : 1) + OTHER_BYTES +
                            (plan->features & FEATURE_LAYERS ? sizeof(pen_sight_path) : 0) +
                            (plan->features & FEATURE_DENOISED ? 4 * ROW : 0) +
                            (plan->features & FEATURE_RADIANCE_CACHE ? ROW : 0) +
                            (plan->host_denoises ? 2 * DENOISER_PLANES * ROW : 0);
    const uint64_t fit = PEN_MIN(device->binding_bytes / PEN_MAX(film, sizeof(pen_sight_path)),
                                 device->memory_bytes / in_all);
    return PEN_MAX(PEN_MIN(fit, MOST_REGION_PIXELS),
                   (uint64_t)LEAST_REGION_SIDE * LEAST_REGION_SIDE);
}

static void divide_into_regions(const pen_device_traits *device, pen_plan *plan) {
    enum { KEPT_BYTES = 8 }; /* of colour and depth */
    const uint32_t *size = plan->frame.picture_size;
    const uint64_t most_pixels = most_region_pixels(device, plan);
    const uint64_t pixels = (uint64_t)size[0] * size[1];
    const bool fits_texture = PEN_MAX(size[0], size[1]) <= device->texture_size;
    /* Whole tiles count, since the light lists are kept by tile. */
    const uint64_t tiles = pen_divide_up(size[0], TILE_SIZE) * pen_divide_up(size[1], TILE_SIZE);
    const bool whole = fits_texture && tiles * TILE_SIZE * TILE_SIZE <= most_pixels;
    plan->keeps_picture =
        fits_texture && pixels <= PEN_MIN(MOST_KEPT_PIXELS, device->memory_bytes / KEPT_BYTES);

    pen_region_grid *grid = &plan->regions;
    grid->margin = !whole && plan->features & (FEATURE_NOISY | FEATURE_GROUND) ? FILTER_MARGIN : 0;
    uint32_t side = PEN_MIN((uint32_t)sqrt((double)most_pixels), device->texture_size);
    side = side / TILE_SIZE * TILE_SIZE - 2 * grid->margin;
    for (int axis = 0; axis < 2; axis++) {
        grid->size[axis] = whole ? size[axis] : side;
        grid->counts[axis] = (uint32_t)pen_divide_up(size[axis], grid->size[axis]);
    }
}

/* The rasteriser has one target, so it draws one sample at a time. So does a resting view,
 * unless it needs a still's stacks to fill the cache as that does. */
static void plan_stacks(const pen_device_traits *device, pen_plan *plan) {
    enum { LOWEST = 4, HIGHEST = 32, SHARE_OF_MEMORY = 4, OTHER_BYTES = sizeof(pen_hit) + 24 };
    plan->stack_height = 1;
    if (!device->has_many_lanes || plan->features & FEATURE_RASTER ||
        (plan->interactive && !(plan->features & FEATURE_RADIANCE_CACHE)) ||
        pen_region_count(plan) > 1)
        return;
    const uint64_t pixels = (uint64_t)plan->frame.picture_size[0] * plan->frame.picture_size[1];
    const uint64_t film = sizeof(float[4]) * plan->plane_count;
    const uint64_t in_all =
        film + OTHER_BYTES + (plan->features & FEATURE_LAYERS ? sizeof(pen_sight_path) : 0);
    const uint64_t fit = PEN_MIN(device->binding_bytes / PEN_MAX(film, sizeof(pen_sight_path)),
                                 device->memory_bytes / SHARE_OF_MEMORY / in_all) /
                         pixels;
    uint32_t height = HIGHEST;
    while (height > fit || height / 2 >= plan->sample_count)
        height /= 2;
    if (height < LOWEST)
        return;
    plan->stack_height = height;
    plan->features |= FEATURE_STACKED;
}

pen_result pen_plan_make(const pen_plan_input *input, pen_plan *plan) {
    const pen_scene_summary *scene = &input->scene;
    *plan = (pen_plan){.features = scene->features,
                       .is_lit = pen_view_traits_of(input->request.desc.view)->is_lit,
                       .listed_lights = scene->lights};
    if (input->device.cuts_loops)
        plan->features |= FEATURE_LOOP_GUARD;
    if (plan->features & FEATURE_LINES_OR_POINTS)
        plan->features |= FEATURE_UNLIT;
    if (plan->is_lit)
        plan_lighting(input, plan);
    plan_samples(input, plan);
    if (should_cache_radiance(input, plan->features))
        plan->features |= FEATURE_RADIANCE_CACHE;
    if (should_rasterise(input, plan))
        plan->features |= FEATURE_RASTER;
    plan->traces = !(plan->features & FEATURE_RASTER) || lighting_traces(scene, plan->features);

    PEN_TRY(describe_frame(input, plan));
    number_planes(plan);
    divide_into_regions(&input->device, plan);
    plan_interaction(input, plan);
    plan_stacks(&input->device, plan);
    if (plan->sample_count > 1 || plan->interactive)
        plan->features |= FEATURE_SUMMED;
    plan->lights_are_noiseless = !(plan->features & FEATURE_BUDGET) && !scene->soft_lights;
    plan->path_run = input->device.has_few_lanes && plan->features & FEATURE_BOUNCES ? PATH_RUN : 1;
    if (plan->frame.groups_paths)
        plan->path_run = 1;
    plan->most_rays = most_rays(plan);
    plan->most_crossings = most_crossings(input, plan);
    return PEN_OK;
}
