/* The kernels of a frame, listed ahead of it so that they compile side by side. One that is missing
 * here still compiles when it is first dispatched. */
#include "render/renderer.h"

void pen_kernels_begin(pen_renderer *renderer) {
    const pen_job *job = &renderer->job;
    const pen_features features = job->plan.features;
    const bool lit = job->request.desc.view < PEN_VIEW_ALBEDO, denoised = pen_is_denoised(job);
    const bool sorts = renderer->lights.tree_is_stale, rasterises = features & FEATURE_RASTER;
    const bool layered = lit && features & FEATURE_LAYERS;
    /* The slowest come first. */
    const pen_kernel kernels[] = {
        {"passes/shade.wgsl", features, lit},
        {"passes/path_trace.wgsl", features, features & PEN_INDIRECT_FEATURES},
        {"passes/ground.wgsl", features, features & FEATURE_GROUND},
        {"passes/transmit.wgsl", features, layered},
        {"passes/intersect.wgsl", features, true},
        {"passes/light_assign.wgsl", features, lit && !(features & FEATURE_BRUTE_FORCE)},
        {"passes/light_sources.wgsl", features, lit && features & FEATURE_VISIBLE_LIGHTS},
        {"passes/light_sort.wgsl:count", 0, sorts},
        {"passes/light_sort.wgsl:scatter", 0, sorts},
        {"passes/light_build.wgsl", 0, sorts},
        {"passes/raster_cull.wgsl:test", 0, rasterises},
        {"passes/raster_cull.wgsl:place", 0, rasterises},
        {"passes/raster_cull.wgsl:write_list", 0, rasterises},
        {"passes/next_layer.wgsl", 0, layered},
        {"passes/accumulate.wgsl", features, lit && features & FEATURE_SUMMED},
        {"passes/meter.wgsl", features, pen_is_metered(job)},
        {"passes/denoise.wgsl", features, denoised},
        {"passes/resolve.wgsl", features | (denoised ? FEATURE_DENOISED : 0), lit},
        {"passes/aov.wgsl", features | (denoised ? FEATURE_DENOISED : 0), pen_wants_data(job)},
        /* What an interactive frame would need with other lights, so that they cause no stall. */
        {"passes/shade.wgsl", features ^ FEATURE_BUDGET, job->plan.can_budget},
        {"passes/estimate_filter.wgsl", features, job->plan.can_budget},
    };
    pen_device_compile_begin(&renderer->gpu, kernels, PEN_COUNT_OF(kernels));
}
