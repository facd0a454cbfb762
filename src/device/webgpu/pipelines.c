/* Compiles pipelines, ahead or on first use, keeps them, and binds their resources by name. */
#include "device/webgpu/internal.h"

#include <string.h>

static void unbind(pen_pipeline *pipeline) {
    if (pipeline->group)
        wgpuBindGroupRelease(pipeline->group);
    pipeline->group = NULL;
}

static void release(pen_pipeline *pipeline) {
    unbind(pipeline);
    if (pipeline->compute)
        wgpuComputePipelineRelease(pipeline->compute);
    if (pipeline->render)
        wgpuRenderPipelineRelease(pipeline->render);
    if (pipeline->layout)
        wgpuBindGroupLayoutRelease(pipeline->layout);
    free(pipeline->source.text.items);
    free(pipeline->kernel);
    free(pipeline);
}

void pen_pipelines_unbind(pen_webgpu *gpu) {
    for (size_t i = 0; i < gpu->pipelines.count; i++)
        unbind(gpu->pipelines.items[i]);
}

void pen_pipelines_release(pen_webgpu *gpu) {
    for (size_t i = 0; i < gpu->pipelines.count; i++)
        release(gpu->pipelines.items[i]);
    free(gpu->pipelines.items);
}

static bool is_render(const pen_pipeline *pipeline) {
    return pipeline->color_format != WGPUTextureFormat_Undefined;
}

static bool serves(const pen_webgpu *gpu, const pen_pipeline *made, const pen_pipeline *wanted) {
    if ((wanted->features & made->source.tested_features) != made->features ||
        strcmp(made->kernel, wanted->kernel) != 0 || made->color_format != wanted->color_format ||
        made->depth_format != wanted->depth_format ||
        made->draw.culls_back != wanted->draw.culls_back ||
        made->draw.topology != wanted->draw.topology ||
        made->draw.depth_test != wanted->draw.depth_test)
        return false;
    for (uint32_t i = 0; i < made->source.binding_count; i++) {
        const pen_binding *binding = &made->source.bindings[i];
        if (binding->pages &&
            binding->pages != pen_device_page_count(gpu->owner, binding->resource))
            return false;
    }
    return true;
}

static void make_layout(pen_webgpu *gpu, pen_pipeline *pipeline) {
    WGPUBindGroupLayoutEntry entries[PEN_MOST_BINDINGS];
    uint32_t storage_buffers = 0;
    for (uint32_t i = 0; i < pipeline->source.binding_count; i++) {
        entries[i] = pipeline->source.bindings[i].layout;
        entries[i].visibility = is_render(pipeline)
                                    ? WGPUShaderStage_Vertex | WGPUShaderStage_Fragment
                                    : WGPUShaderStage_Compute;
        pipeline->has_step |= entries[i].buffer.hasDynamicOffset;
        storage_buffers += entries[i].buffer.type == WGPUBufferBindingType_Storage ||
                           entries[i].buffer.type == WGPUBufferBindingType_ReadOnlyStorage;
    }
    if (storage_buffers > gpu->owner->limits.storage_buffers)
        pen_device_fail(gpu->owner, PEN_ERROR_LIMIT,
                        "%.40s needs %u storage buffers for this scene's geometry; %s allows %u",
                        pipeline->kernel, storage_buffers, gpu->owner->info.name,
                        gpu->owner->limits.storage_buffers);
    WGPUBindGroupLayoutDescriptor group = {.entryCount = pipeline->source.binding_count,
                                           .entries = entries};
    pipeline->layout = wgpuDeviceCreateBindGroupLayout(gpu->device, &group);
}

static WGPURenderPipeline make_render_pipeline(const pen_webgpu *gpu, const pen_pipeline *pipeline,
                                               WGPUPipelineLayout layout, WGPUShaderModule module) {
    static const WGPUCompareFunction comparisons[] = {
        [PEN_DEPTH_ALWAYS] = WGPUCompareFunction_Always,
        [PEN_DEPTH_GREATER] = WGPUCompareFunction_Greater,
        [PEN_DEPTH_GREATER_OR_EQUAL] = WGPUCompareFunction_GreaterEqual};
    static const WGPUPrimitiveTopology topologies[] = {
        [PEN_TOPOLOGY_TRIANGLES] = WGPUPrimitiveTopology_TriangleList,
        [PEN_TOPOLOGY_LINES] = WGPUPrimitiveTopology_LineList,
        [PEN_TOPOLOGY_POINTS] = WGPUPrimitiveTopology_PointList};
    const WGPUStencilFaceState no_stencil = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                             WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    WGPUDepthStencilState depth = {.format = pipeline->depth_format,
                                   .depthWriteEnabled = WGPUOptionalBool_True,
                                   .depthCompare = comparisons[pipeline->draw.depth_test],
                                   .stencilFront = no_stencil,
                                   .stencilBack = no_stencil};
    WGPUColorTargetState color = {.format = pipeline->color_format,
                                  .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {.module = module,
                                  .entryPoint = PEN_WGPU_TEXT("fragment"),
                                  .targetCount = 1,
                                  .targets = &color};
    WGPURenderPipelineDescriptor desc = {
        .label = PEN_WGPU_TEXT(pipeline->kernel),
        .layout = layout,
        .vertex = {.module = module, .entryPoint = PEN_WGPU_TEXT("vertex")},
        .primitive = {.topology = topologies[pipeline->draw.topology],
                      .frontFace = WGPUFrontFace_CCW,
                      .cullMode =
                          pipeline->draw.culls_back ? WGPUCullMode_Back : WGPUCullMode_None},
        .depthStencil = pipeline->depth_format == WGPUTextureFormat_Undefined ? NULL : &depth,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment,
    };
    return wgpuDeviceCreateRenderPipeline(gpu->device, &desc);
}

/* A kernel that holds a line break is the text itself, and names no entry point. */
static char *colon_in(const pen_pipeline *pipeline) {
    return strchr(pipeline->kernel, '\n') ? NULL : strchr(pipeline->kernel, ':');
}

static void assemble(pen_webgpu *gpu, pen_pipeline *pipeline) {
    char *colon = colon_in(pipeline);
    if (colon)
        *colon = 0;
    pen_result result =
        pen_shader_assemble(gpu->owner, pipeline->kernel, pipeline->features, &pipeline->source);
    if (colon)
        *colon = ':';
    if (result) {
        pen_device_fail(gpu->owner, result, "%.40s: %s", pipeline->kernel, pen_last_error());
        return;
    }
    pipeline->features &= pipeline->source.tested_features;
    make_layout(gpu, pipeline);
}

static void compile(void *context, size_t index) {
    const pen_webgpu *gpu = context;
    pen_pipeline *pipeline = gpu->pipelines.items[gpu->pipelines.count - gpu->compiling + index];
    const char *colon = colon_in(pipeline);
    const char *label = strchr(pipeline->kernel, '\n') ? "kernel" : pipeline->kernel;
    WGPUShaderSourceWGSL wgsl = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                 .code = PEN_WGPU_TEXT(pipeline->source.text.items)};
    WGPUShaderModuleDescriptor shader = {.nextInChain = &wgsl.chain, .label = PEN_WGPU_TEXT(label)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(gpu->device, &shader);
    WGPUPipelineLayoutDescriptor groups = {.bindGroupLayoutCount = 1,
                                           .bindGroupLayouts = &pipeline->layout};
    WGPUPipelineLayout layout = wgpuDeviceCreatePipelineLayout(gpu->device, &groups);
    WGPUComputePipelineDescriptor desc = {
        .label = PEN_WGPU_TEXT(label),
        .layout = layout,
        .compute = {.module = module, .entryPoint = PEN_WGPU_TEXT(colon ? colon + 1 : "main")},
    };
    if (is_render(pipeline))
        pipeline->render = make_render_pipeline(gpu, pipeline, layout, module);
    else
        pipeline->compute = wgpuDeviceCreateComputePipeline(gpu->device, &desc);
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
    free(pipeline->source.text.items);
    pipeline->source.text.items = NULL;
}

static void compile_all(void *gpu) {
    pen_parallel_for(((const pen_webgpu *)gpu)->compiling, compile, gpu);
}

static pen_pipeline *find(const pen_webgpu *gpu, const pen_pipeline *wanted) {
    for (size_t i = 0; i < gpu->pipelines.count; i++)
        if (serves(gpu, gpu->pipelines.items[i], wanted))
            return gpu->pipelines.items[i];
    return NULL;
}

static void add_if_missing(pen_webgpu *gpu, const pen_pipeline *wanted) {
    if (!pen_webgpu_watch(gpu) || find(gpu, wanted))
        return;
    pen_pipeline *pipeline = malloc(sizeof *pipeline);
    char *kernel = strdup(wanted->kernel);
    if (!pipeline || !kernel || PEN_RESERVE(gpu->pipelines, gpu->pipelines.count + 1)) {
        free(pipeline);
        free(kernel);
        pen_device_fail(gpu->owner, PEN_ERROR_OUT_OF_MEMORY, "out of memory");
        return;
    }
    *pipeline = *wanted;
    pipeline->kernel = kernel;
    assemble(gpu, pipeline);
    if (!pen_webgpu_collect(gpu)) {
        release(pipeline);
        return;
    }
    gpu->pipelines.items[gpu->pipelines.count++] = pipeline;
    gpu->compiling++;
    gpu->owner->compilations++;
}

static void start_compiler(pen_webgpu *gpu) {
    if (!gpu->compiling)
        return;
    /* Error scopes are the device's, not a thread's. This one lies under those that come and go. */
    pen_webgpu_collect(gpu);
    pen_platform_watch_errors(gpu);
    if (pen_task_start(compile_all, gpu, &gpu->compiler))
        compile_all(gpu);
}

void pen_webgpu_compile_begin(pen_device *device, const pen_kernel *kernels, size_t count) {
    pen_webgpu *gpu = device->state;
    for (const pen_kernel *kernel = kernels; kernel < kernels + count; kernel++)
        if (kernel->needed)
            add_if_missing(
                gpu, &(pen_pipeline){.kernel = (char *)kernel->name, .features = kernel->features});
    start_compiler(gpu);
}

void pen_webgpu_compile_end(pen_device *device) {
    pen_webgpu *gpu = device->state;
    if (!gpu->compiling)
        return;
    const size_t first = gpu->pipelines.count - gpu->compiling;
    pen_task_finish(gpu->compiler);
    gpu->compiler = NULL;
    gpu->compiling = 0;
    pen_webgpu_collect(gpu);
    pen_platform_collect_errors(gpu);
    while (gpu->owner->failure && gpu->pipelines.count > first)
        release(gpu->pipelines.items[--gpu->pipelines.count]);
}

/* A texture view in the entry is the caller's to release. */
static WGPUBindGroupEntry entry_for(pen_webgpu *gpu, const pen_binding *binding) {
    WGPUBindGroupEntry entry = {.binding = binding->layout.binding};
    if (binding->layout.sampler.type == WGPUSamplerBindingType_Filtering) {
        entry.sampler = gpu->sampler;
        return entry;
    }
    const pen_resource *resource = pen_device_require(gpu->owner, binding->resource);
    if (resource && !resource->shape.format) {
        uint64_t page_bytes = pen_device_page_bytes(gpu->owner);
        entry.buffer = resource->handle;
        entry.offset = binding->page * page_bytes;
        entry.size = PEN_MIN(resource->bytes - entry.offset, page_bytes);
        if (binding->layout.buffer.hasDynamicOffset)
            entry.size = PEN_DEVICE_STEP_SIZE;
        if (!binding->pages && resource->bytes > page_bytes)
            pen_device_fail(gpu->owner, PEN_ERROR_LIMIT,
                            "the %s buffer needs %llu MiB; %s can bind %llu", resource->name,
                            (unsigned long long)(resource->bytes >> 20), gpu->owner->info.name,
                            (unsigned long long)(page_bytes >> 20));
    } else if (resource) {
        entry.textureView = pen_webgpu_view(resource, binding->is_srgb);
    }
    return entry;
}

static void bind(pen_webgpu *gpu, pen_pipeline *pipeline) {
    WGPUBindGroupEntry entries[PEN_MOST_BINDINGS];
    uint32_t count = pipeline->source.binding_count;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = entry_for(gpu, &pipeline->source.bindings[i]);
    WGPUBindGroupDescriptor desc = {
        .layout = pipeline->layout, .entryCount = count, .entries = entries};
    if (pen_webgpu_watch(gpu))
        pipeline->group = wgpuDeviceCreateBindGroup(gpu->device, &desc);
    for (uint32_t i = 0; i < count; i++)
        if (entries[i].textureView)
            wgpuTextureViewRelease(entries[i].textureView);
}

static pen_pipeline *ready_pipeline(pen_webgpu *gpu, const pen_pipeline *wanted) {
    pen_device_buffer_for(gpu->owner, "current", PEN_MOST_STEPS * PEN_STEP_STRIDE,
                          PEN_BUFFER_UNIFORM);
    pen_webgpu_compile_end(gpu->owner);
    add_if_missing(gpu, wanted);
    start_compiler(gpu);
    pen_webgpu_compile_end(gpu->owner);
    pen_pipeline *pipeline = pen_webgpu_watch(gpu) ? find(gpu, wanted) : NULL;
    if (pipeline && !pipeline->group)
        bind(gpu, pipeline);
    return pen_webgpu_watch(gpu) ? pipeline : NULL;
}

pen_pipeline *pen_compute_pipeline(pen_webgpu *gpu, const char *kernel, pen_features features) {
    return ready_pipeline(gpu, &(pen_pipeline){.kernel = (char *)kernel, .features = features});
}

pen_pipeline *pen_render_pipeline(pen_webgpu *gpu, const pen_draw *draw, WGPUTextureFormat color,
                                  WGPUTextureFormat depth) {
    return ready_pipeline(gpu, &(pen_pipeline){.kernel = (char *)draw->shader,
                                               .features = draw->features,
                                               .draw = *draw,
                                               .color_format = color,
                                               .depth_format = depth});
}
