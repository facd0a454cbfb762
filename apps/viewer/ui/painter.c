#include "painter.h"
#include "ui.h"

#include <math.h>

#define GPU_TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})

static const char shader[] =
    "@group(0) @binding(0) var<uniform> size: vec2f;\n"
    "@group(0) @binding(1) var image: texture_2d<f32>;\n"
    "@group(0) @binding(2) var bilinear: sampler;\n"
    "struct Corner {\n"
    "    @builtin(position) position: vec4f,\n"
    "    @location(0) @interpolate(linear) uv: vec2f,\n"
    "    @location(1) @interpolate(linear) color: vec4f,\n"
    "}\n"
    "@vertex fn place(@location(0) at: vec2f, @location(1) uv: vec2f,\n"
    "                 @location(2) color: vec4f) -> Corner {\n"
    "    return Corner(vec4f((2.0 * at / size - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv, color);\n"
    "}\n"
    "@fragment fn fill(corner: Corner) -> @location(0) vec4f {\n"
    "    return corner.color * textureSample(image, bilinear, corner.uv);\n"
    "}\n";

static WGPURenderPipeline create_pipeline(WGPUDevice device, WGPUTextureFormat format) {
    static const WGPUVertexAttribute attributes[] = {
        {WGPUVertexFormat_Float32x2, offsetof(ui_vertex, position), 0},
        {WGPUVertexFormat_Float32x2, offsetof(ui_vertex, uv), 1},
        {WGPUVertexFormat_Unorm8x4, offsetof(ui_vertex, rgba), 2}};
    static const WGPUVertexBufferLayout layout = {WGPUVertexStepMode_Vertex, sizeof(ui_vertex), 3,
                                                  attributes};
    static const WGPUBlendState over = {
        .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha,
                  WGPUBlendFactor_OneMinusSrcAlpha},
        .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha}};
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = GPU_TEXT(shader)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUColorTargetState target = {
        .format = format, .blend = &over, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = GPU_TEXT("fill"), .targetCount = 1, .targets = &target};
    WGPURenderPipelineDescriptor desc = {.vertex = {.module = module,
                                                    .entryPoint = GPU_TEXT("place"),
                                                    .bufferCount = 1,
                                                    .buffers = &layout},
                                         .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                         .multisample = {.count = 1, .mask = UINT32_MAX},
                                         .fragment = &fragment};
    WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(device, &desc);
    wgpuShaderModuleRelease(module);
    return pipeline;
}

static void reserve(const painter *paint, WGPUBuffer *buffer, WGPUBufferUsage usage, size_t size) {
    if (*buffer && wgpuBufferGetSize(*buffer) >= size)
        return;
    if (*buffer)
        wgpuBufferRelease(*buffer);
    WGPUBufferDescriptor desc = {.usage = usage | WGPUBufferUsage_CopyDst, .size = 2 * size + 16};
    *buffer = wgpuDeviceCreateBuffer(paint->device, &desc);
}

WGPUTexture painter_create_texture(const painter *paint, uint32_t width, uint32_t height,
                                   WGPUTextureUsage usage) {
    WGPUTextureDescriptor desc = {.usage = usage | WGPUTextureUsage_TextureBinding,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {width, height, 1},
                                  .format = WGPUTextureFormat_RGBA8Unorm,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    return wgpuDeviceCreateTexture(paint->device, &desc);
}

WGPUBindGroup painter_bind_texture(const painter *paint, WGPUTexture texture) {
    WGPUBindGroupEntry entries[] = {
        {.binding = 0, .buffer = paint->target_size, .size = 2 * sizeof(float)},
        {.binding = 1, .textureView = wgpuTextureCreateView(texture, NULL)},
        {.binding = 2, .sampler = paint->sampler}};
    WGPUBindGroupDescriptor desc = {.layout =
                                        wgpuRenderPipelineGetBindGroupLayout(paint->pipeline, 0),
                                    .entryCount = 3,
                                    .entries = entries};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(paint->device, &desc);
    wgpuBindGroupLayoutRelease(desc.layout);
    wgpuTextureViewRelease(entries[1].textureView);
    return group;
}

static WGPUBindGroup upload_font(const painter *paint) {
    int width, height;
    const uint8_t *pixels = ui_font_rgba(&width, &height);
    WGPUTexture texture = painter_create_texture(paint, width, height, WGPUTextureUsage_CopyDst);
    wgpuQueueWriteTexture(
        paint->queue, &(WGPUTexelCopyTextureInfo){.texture = texture}, pixels,
        (size_t)width * height * 4,
        &(WGPUTexelCopyBufferLayout){.bytesPerRow = width * 4, .rowsPerImage = height},
        &(WGPUExtent3D){width, height, 1});
    WGPUBindGroup group = painter_bind_texture(paint, texture);
    wgpuTextureRelease(texture);
    return group;
}

void painter_init(painter *paint, WGPUDevice device, WGPUTextureFormat format) {
    WGPUSamplerDescriptor bilinear = {.addressModeU = WGPUAddressMode_ClampToEdge,
                                      .addressModeV = WGPUAddressMode_ClampToEdge,
                                      .addressModeW = WGPUAddressMode_ClampToEdge,
                                      .magFilter = WGPUFilterMode_Linear,
                                      .minFilter = WGPUFilterMode_Linear,
                                      .mipmapFilter = WGPUMipmapFilterMode_Nearest,
                                      .maxAnisotropy = 1};
    *paint = (painter){.device = device,
                       .queue = wgpuDeviceGetQueue(device),
                       .pipeline = create_pipeline(device, format),
                       .sampler = wgpuDeviceCreateSampler(device, &bilinear)};
    reserve(paint, &paint->target_size, WGPUBufferUsage_Uniform, 0);
    reserve(paint, &paint->vertices, WGPUBufferUsage_Vertex, 0);
    reserve(paint, &paint->indices, WGPUBufferUsage_Index, 0);
    paint->font = upload_font(paint);
}

void painter_free(painter *paint) {
    if (!paint->device)
        return;
    wgpuBindGroupRelease(paint->font);
    wgpuBufferRelease(paint->indices);
    wgpuBufferRelease(paint->vertices);
    wgpuBufferRelease(paint->target_size);
    wgpuSamplerRelease(paint->sampler);
    wgpuRenderPipelineRelease(paint->pipeline);
    wgpuQueueRelease(paint->queue);
}

/* Buffers are written four bytes at a time, so each layer's indices are padded to an even count. */
static uint32_t padded(uint32_t index_count) {
    return index_count + index_count % 2;
}

static void upload_indices(const painter *paint, size_t first, ui_layer layer) {
    size_t even = layer.index_count - layer.index_count % 2, size = sizeof *layer.indices;
    if (even)
        wgpuQueueWriteBuffer(paint->queue, paint->indices, first * size, layer.indices,
                             even * size);
    if (even < layer.index_count)
        wgpuQueueWriteBuffer(paint->queue, paint->indices, (first + even) * size,
                             (uint16_t[2]){layer.indices[even]}, 2 * size);
}

static void upload_layers(painter *paint) {
    size_t vertices = 0, indices = 0;
    for (uint32_t i = 0; i < ui_layer_count(); i++) {
        vertices += ui_get_layer(i).vertex_count;
        indices += padded(ui_get_layer(i).index_count);
    }
    reserve(paint, &paint->vertices, WGPUBufferUsage_Vertex, vertices * sizeof(ui_vertex));
    reserve(paint, &paint->indices, WGPUBufferUsage_Index, indices * sizeof(uint16_t));
    vertices = indices = 0;
    for (uint32_t i = 0; i < ui_layer_count(); i++) {
        ui_layer layer = ui_get_layer(i);
        if (layer.vertex_count)
            wgpuQueueWriteBuffer(paint->queue, paint->vertices, vertices * sizeof(ui_vertex),
                                 layer.vertices, layer.vertex_count * sizeof(ui_vertex));
        upload_indices(paint, indices, layer);
        vertices += layer.vertex_count;
        indices += padded(layer.index_count);
    }
}

static bool set_scissor(WGPURenderPassEncoder pass, const float clip[4], const float size[2]) {
    float left = floorf(fmaxf(clip[0], 0)), right = floorf(fminf(clip[2], size[0]));
    float top = floorf(fmaxf(clip[1], 0)), bottom = floorf(fminf(clip[3], size[1]));
    if (right <= left || bottom <= top)
        return false;
    wgpuRenderPassEncoderSetScissorRect(pass, (uint32_t)left, (uint32_t)top,
                                        (uint32_t)(right - left), (uint32_t)(bottom - top));
    return true;
}

static void draw_layers(const painter *paint, WGPURenderPassEncoder pass, const float size[2]) {
    wgpuRenderPassEncoderSetPipeline(pass, paint->pipeline);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, paint->vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderSetIndexBuffer(pass, paint->indices, WGPUIndexFormat_Uint16, 0,
                                        WGPU_WHOLE_SIZE);
    uint32_t vertices = 0, indices = 0;
    for (uint32_t i = 0; i < ui_layer_count(); i++) {
        ui_layer layer = ui_get_layer(i);
        for (uint32_t j = 0; j < layer.command_count; j++) {
            ui_command command = ui_get_command(i, j);
            if (!command.index_count || !set_scissor(pass, command.clip, size))
                continue;
            WGPUBindGroup texture = command.texture ? command.texture : paint->font;
            wgpuRenderPassEncoderSetBindGroup(pass, 0, texture, 0, NULL);
            wgpuRenderPassEncoderDrawIndexed(pass, command.index_count, 1,
                                             indices + command.first_index,
                                             (int32_t)(vertices + command.first_vertex), 0);
        }
        vertices += layer.vertex_count;
        indices += padded(layer.index_count);
    }
}

void painter_draw(painter *paint, WGPUTexture target) {
    float size[2] = {(float)wgpuTextureGetWidth(target), (float)wgpuTextureGetHeight(target)};
    wgpuQueueWriteBuffer(paint->queue, paint->target_size, 0, size, sizeof size);
    upload_layers(paint);

    WGPURenderPassColorAttachment color = {.view = wgpuTextureCreateView(target, NULL),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Clear,
                                           .storeOp = WGPUStoreOp_Store,
                                           .clearValue = {12 / 255.0, 13 / 255.0, 16 / 255.0, 1}};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(paint->device, NULL);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder,
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &color});
    draw_layers(paint, pass, size);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(paint->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuTextureViewRelease(color.view);
}
