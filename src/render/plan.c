/* Decides how a frame is drawn. Only the request, the scene and the adapter have a say, so the same
 * input gives the same picture whatever was drawn before. */
#include "base/parallel.h"
#include "render/renderer.h"

#include <math.h>
#include <string.h>

enum {
    EDGE_SAMPLES = 8,   /* the default */
    NOISY_SAMPLES = 32, /* the default where light is sampled too */
    /* These bound a dispatch's time, since desktop drivers reset the device after two seconds. */
    SHADOWED_PER_ROUND = 256,
    UNSHADOWED_PER_ROUND = 1024,
    MOST_REGION_PIXELS = 1 << 24,
    MOST_KEPT_PIXELS = 1 << 26,
    FILTER_MARGIN = 64,
    /* With more lights than this that cannot be culled, interactive frames sample them. */
    MOST_UNLIMITED_LISTED = 64,
    MOST_UNLIMITED_TRACED = 16, /* the same for traced pictures */
    LIGHT_PICKS = 8,
    RESTING_SAMPLES = 1024, /* for sampled lights to settle */
};

/* Data-centre GPUs trace a picture's rays faster than their small rasterisers draw it. */
static bool has_small_rasteriser(const pen_adapter_info *adapter) {
    static const char *const names[] = {"A100", "A800", "H100", "H200", "H800",
                                        "H20",  "B100", "B200", "B300"};
    for (size_t i = 0; i < PEN_COUNT_OF(names); i++) {
        const char *found = strstr(adapter->name, names[i]);
        if (found && strchr(" -", found[strlen(names[i])]))
            return true;
    }
    return false;
}

static uint32_t samples_for(const pen_renderer *renderer, const pen_render_desc *desc) {
    const pen_features features = renderer->job.plan.features;
    if (desc->view >= PEN_VIEW_ALBEDO)
        return 1;
    if (desc->samples)
        return desc->samples;
    bool has_penumbras = features & FEATURE_SHADOWS && renderer->lights.counts.soft;
    return has_penumbras || features & PEN_INDIRECT_FEATURES ? NOISY_SAMPLES : EDGE_SAMPLES;
}

static bool lighting_traces(const pen_renderer *renderer) {
    const pen_features features = renderer->job.plan.features;
    return features & (FEATURE_LAYERS | FEATURE_NOISY | FEATURE_GROUND) ||
           (features & FEATURE_SHADOWS && renderer->lights.counts.shadowed);
}

static bool should_rasterise(const pen_renderer *renderer, const pen_render_desc *desc) {
    const pen_geometry *geometry = &renderer->geometry;
    if (geometry->features & FEATURE_LINES_OR_POINTS) /* which no ray can meet */
        return true;
    if (desc->visibility != PEN_VISIBILITY_AUTO)
        return desc->visibility == PEN_VISIBILITY_RASTER;
    if (has_small_rasteriser(&renderer->gpu.info))
        return false;
    /* A ray costs about as much as four triangles, and building the BVH as drawing them 8 times. */
    uint64_t pixels = (uint64_t)desc->width * desc->height;
    bool repays_build = lighting_traces(renderer) || desc->flags & PEN_RENDER_INTERACTIVE ||
                        geometry->drawn_primitives * renderer->job.plan.pattern_samples >=
                            8 * geometry->stored_primitives;
    return geometry->drawn_primitives <= PEN_MAX(4 * pixels, 1u << 19) || !repays_build;
}

static bool is_traced(const pen_render_desc *desc) {
    return desc->view < PEN_VIEW_ALBEDO && (desc->bounces || desc->shadows == PEN_SHADOWS_ALL);
}

static pen_features lighting_features(const pen_scene *scene, const pen_render_desc *desc) {
    pen_features features = 0;
    if (scene->environment.source != PEN_ENVIRONMENT_NONE)
        features |= FEATURE_ENVIRONMENT;
    if (desc->view >= PEN_VIEW_ALBEDO)
        return features;
    if (desc->shadows != PEN_SHADOWS_OFF)
        features |= FEATURE_SHADOWS;
    if (desc->shadows != PEN_SHADOWS_OFF && desc->flags & PEN_RENDER_GROUND)
        features |= FEATURE_GROUND;
    if (desc->flags & PEN_RENDER_BRUTE_FORCE)
        features |= FEATURE_BRUTE_FORCE;
    if (desc->bounces)
        features |= FEATURE_BOUNCES | FEATURE_NOISY;
    /* A ray that bounces off a surface cannot also see the environment behind it. */
    if (features & FEATURE_ENVIRONMENT && (desc->shadows == PEN_SHADOWS_ALL || desc->bounces))
        features |= FEATURE_SAMPLED_ENVIRONMENT | FEATURE_NOISY;
    return features;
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
}

static void describe_scene(const pen_scene *scene, const pen_box *bounds,
                           pen_frame_uniform *frame) {
    double diagonal_squared = 0;
    for (int i = 0; i < 3; i++) {
        double extent = (double)bounds->max[i] - bounds->min[i];
        diagonal_squared += extent * extent;
        frame->scene_center[i] = (float)(bounds->min[i] + extent / 2);
        frame->ambient[i] = scene->environment.ambient[i];
    }
    frame->scene_radius = (float)(sqrt(diagonal_squared) / 2);
}

/* Tighter than pen_within_reach(), since intersect.wgsl divides it by as little as 1e-9. */
static float ground_height(pen_geometry *geometry, const pen_scene *scene,
                           const pen_render_desc *desc) {
    return desc->flags & PEN_RENDER_FIXED_GROUND
               ? fmaxf(fminf(desc->ground_y - geometry->anchor[1], 1e18f), -1e18f)
               : pen_geometry_lowest(geometry, scene);
}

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
        .lights_per_round =
            plan->features & FEATURE_SHADOWS ? SHADOWED_PER_ROUND : UNSHADOWED_PER_ROUND,
    };
}

/* Numbers the planes that the frame has; pen_region_select() turns the numbers into places. */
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
}

static void divide_into_regions(const pen_device *gpu, pen_plan *plan) {
    const uint32_t *size = plan->frame.picture_size;
    const uint32_t pixel_bytes = PEN_MAX(16 * plan->plane_count, (uint32_t)sizeof(pen_sight_path));
    const uint64_t most_pixels =
        PEN_MIN(pen_device_page_bytes(gpu) / pixel_bytes, MOST_REGION_PIXELS);
    const uint64_t pixels = (uint64_t)size[0] * size[1];
    const bool fits_texture = PEN_MAX(size[0], size[1]) <= gpu->limits.texture_size;
    /* Whole tiles count, since the light lists are kept by tile. */
    const bool whole = fits_texture && pen_divide_up(size[0], TILE_SIZE) * TILE_SIZE *
                                               pen_divide_up(size[1], TILE_SIZE) * TILE_SIZE <=
                                           most_pixels;
    plan->keeps_picture = fits_texture && pixels <= MOST_KEPT_PIXELS;
    plan->margin = !whole && plan->features & (FEATURE_NOISY | FEATURE_GROUND) ? FILTER_MARGIN : 0;
    uint32_t side = PEN_MIN((uint32_t)sqrt((double)most_pixels), gpu->limits.texture_size);
    side = side / TILE_SIZE * TILE_SIZE - 2 * plan->margin;
    for (int axis = 0; axis < 2; axis++) {
        plan->region_size[axis] = whole ? size[axis] : side;
        plan->region_counts[axis] = (uint32_t)pen_divide_up(size[axis], plan->region_size[axis]);
    }
}

/* A moving view gets the ray budget. A resting one gets a still's samples, one a call, unless its
 * lights are too many to sum in a frame's time. */
static void plan_interaction(const pen_renderer *renderer, pen_plan *plan) {
    const pen_light_counts *counts = &renderer->lights.counts;
    const pen_frame_uniform *frame = &plan->frame;
    plan->sample_count = plan->pattern_samples;
    plan->interactive = frame->flags & PEN_RENDER_INTERACTIVE && pen_region_count(plan) == 1 &&
                        frame->view < PEN_VIEW_ALBEDO && !(plan->features & FEATURE_BRUTE_FORCE);
    /* With layers it takes one buffer more than the 8 that WebGPU promises. */
    plan->can_budget = plan->interactive && (renderer->gpu.limits.storage_buffers > 8 ||
                                             !(plan->features & FEATURE_LAYERS));
    if (!plan->can_budget)
        return;
    if (counts->unlimited > MOST_UNLIMITED_LISTED && !(plan->features & FEATURE_SAMPLED_LIGHTS)) {
        plan->light_picks = LIGHT_PICKS;
        plan->listed_lights -= counts->unlimited;
        plan->sample_count = PEN_MAX(plan->pattern_samples, RESTING_SAMPLES);
    }
    bool over_budget = plan->features & FEATURE_SHADOWS && counts->shadowed > frame->ray_budget;
    if (plan->light_picks || (over_budget && !renderer->job.unchanged)) {
        plan->features |= FEATURE_BUDGET;
        if (!(plan->features & FEATURE_GROUND))
            plan->frame.lights_per_round = UNSHADOWED_PER_ROUND;
    }
}

/* All that the plan depends on. */
static pen_result upload_scene(pen_renderer *renderer, const pen_scene *scene) {
    pen_device *gpu = &renderer->gpu;
    PEN_TRY(pen_geometry_sync(&renderer->geometry, gpu, scene));
    PEN_TRY(pen_materials_sync(&renderer->materials, gpu, scene));
    return pen_lights_sync(&renderer->lights, gpu, scene, renderer->geometry.anchor,
                           is_traced(&renderer->job.request.desc));
}

static pen_result prepare_rays(pen_renderer *renderer, const pen_scene *scene) {
    const bool traces =
        !(renderer->job.plan.features & FEATURE_RASTER) || lighting_traces(renderer);
    const double started = pen_now_ms();
    PEN_TRY(pen_geometry_sync_bvh(&renderer->geometry, &renderer->gpu, scene, traces));
    renderer->job.stats.bvh_build_ms = (float)(pen_now_ms() - started);
    return PEN_OK;
}

/* The rest is uploaded while the shaders compile. */
static pen_result upload_images(pen_renderer *renderer, const pen_scene *scene) {
    pen_device *gpu = &renderer->gpu;
    pen_kernels_begin(renderer);
    pen_result result = pen_textures_sync(&renderer->textures, gpu, scene);
    if (!result)
        result = pen_environment_sync(&renderer->environment, gpu, scene,
                                      renderer->job.plan.features & FEATURE_SAMPLED_ENVIRONMENT);
    pen_device_compile_end(gpu);
    return result;
}

pen_result pen_plan_frame(pen_renderer *renderer, const pen_scene *scene) {
    const pen_request *request = &renderer->job.request;
    const pen_render_desc *desc = &request->desc;
    pen_plan *plan = &renderer->job.plan;
    PEN_TRY(upload_scene(renderer, scene));

    *plan = (pen_plan){.features = lighting_features(scene, desc) | renderer->geometry.features |
                                   renderer->materials.features | renderer->lights.features,
                       .listed_lights = renderer->lights.counts.shining};
    if (is_traced(desc) && !(plan->features & FEATURE_BRUTE_FORCE) &&
        renderer->lights.counts.unlimited > MOST_UNLIMITED_TRACED) {
        plan->features |= FEATURE_SAMPLED_LIGHTS;
        plan->listed_lights -= renderer->lights.counts.unlimited;
    }
    if (plan->features & PEN_INDIRECT_FEATURES)
        plan->features |= FEATURE_NOISY;
    if (pen_device_is_old_lavapipe(&renderer->gpu))
        plan->features |= FEATURE_LOOP_GUARD;
    if (plan->features & FEATURE_LINES_OR_POINTS)
        plan->features |= FEATURE_UNLIT;
    plan->pattern_samples = samples_for(renderer, desc);
    if (plan->features & FEATURE_SAMPLED_ENVIRONMENT ||
        (plan->pattern_samples > 1 && desc->tonemap != PEN_TONEMAP_NONE))
        plan->features |= FEATURE_NOISELESS;
    if (should_rasterise(renderer, desc))
        plan->features |= FEATURE_RASTER;

    pen_camera camera;
    PEN_TRY(pen_camera_resolve(&request->camera, &camera));
    PEN_TRY(pen_camera_get_matrices(&request->camera, (float)desc->width / (float)desc->height,
                                    NULL, plan->clip_from_view));
    plan->frame = describe_request(desc, plan);
    describe_camera(&camera, renderer->geometry.anchor, &plan->frame);
    describe_scene(scene, &renderer->geometry.bounds, &plan->frame);
    if (plan->features & FEATURE_GROUND)
        plan->frame.ground_height =
            ground_height(&renderer->geometry, scene, desc) - 1e-4f * plan->frame.scene_radius;
    number_planes(plan);
    divide_into_regions(&renderer->gpu, plan);
    plan_interaction(renderer, plan);
    if (plan->sample_count > 1 || plan->interactive)
        plan->features |= FEATURE_SUMMED;

    PEN_TRY(prepare_rays(renderer, scene));
    PEN_TRY(upload_images(renderer, scene));
    pen_light_tree_build(&renderer->lights, &renderer->gpu, scene);
    if (plan->features & FEATURE_RASTER)
        PEN_TRY(
            pen_raster_cull(&renderer->raster, &renderer->gpu, &renderer->geometry, &plan->frame));
    return pen_device_check(&renderer->gpu);
}
