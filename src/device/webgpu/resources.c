#include "device/webgpu/internal.h"

enum { UPLOAD_PIECE = 1 << 20 };

static const WGPUTextureFormat formats[] = {
    [PEN_TEXEL_RGBA8_UNORM] = WGPUTextureFormat_RGBA8Unorm,
    [PEN_TEXEL_RGB9E5] = WGPUTextureFormat_RGB9E5Ufloat,
    [PEN_TEXEL_R32_FLOAT] = WGPUTextureFormat_R32Float,
    [PEN_TEXEL_RGBA32_FLOAT] = WGPUTextureFormat_RGBA32Float,
    [PEN_TEXEL_RG32_UINT] = WGPUTextureFormat_RG32Uint,
    [PEN_TEXEL_RGBA32_UINT] = WGPUTextureFormat_RGBA32Uint,
    [PEN_TEXEL_DEPTH32] = WGPUTextureFormat_Depth32Float,
};

void pen_webgpu_make_buffer(pen_device *device, pen_resource *resource, pen_buffer_use use) {
    pen_webgpu *gpu = device->state;
    /* Old lavapipe reads uniforms as storage. */
    const uint32_t bound =
        WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst;
    const uint32_t usages[] = {
        [PEN_BUFFER_STORAGE] = bound | WGPUBufferUsage_Indirect | WGPUBufferUsage_CopySrc,
        [PEN_BUFFER_UNIFORM] = bound,
        [PEN_BUFFER_READBACK] = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
        [PEN_BUFFER_TIMESTAMPS] = WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
    };
    WGPUBufferDescriptor desc = {
        .label = PEN_WGPU_TEXT(resource->name), .usage = usages[use], .size = resource->bytes};
    resource->handle = wgpuDeviceCreateBuffer(gpu->device, &desc);
    pen_webgpu_collect(gpu);
}

void pen_webgpu_make_texture(pen_device *device, pen_resource *resource) {
    pen_webgpu *gpu = device->state;
    const pen_texture_shape *shape = &resource->shape;
    const WGPUTextureFormat srgb = WGPUTextureFormat_RGBA8UnormSrgb;
    WGPUTextureDescriptor desc = {
        .label = PEN_WGPU_TEXT(resource->name),
        .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc |
                 WGPUTextureUsage_CopyDst |
                 (shape->stored_to ? WGPUTextureUsage_StorageBinding : 0) |
                 (shape->drawn_to ? WGPUTextureUsage_RenderAttachment : 0),
        .dimension = WGPUTextureDimension_2D,
        .size = {shape->width, shape->height, PEN_MAX(shape->layers, 1)},
        .format = formats[shape->format],
        .mipLevelCount = PEN_MAX(shape->levels, 1),
        .sampleCount = 1,
        .viewFormatCount = shape->srgb_view,
        .viewFormats = &srgb,
    };
    resource->handle = wgpuDeviceCreateTexture(gpu->device, &desc);
    pen_webgpu_collect(gpu);
}

void pen_webgpu_release(pen_device *device, pen_resource *resource) {
    if (pen_webgpu_is_inherited(device->state))
        return;
    pen_pipelines_unbind(device->state);
    if (resource->handle && resource->shape.format)
        wgpuTextureRelease(resource->handle);
    else if (resource->handle)
        wgpuBufferRelease(resource->handle);
}

WGPUTextureView pen_webgpu_view(const pen_resource *resource, bool srgb) {
    const pen_texture_shape *shape = &resource->shape;
    WGPUTextureViewDescriptor desc = {
        .format = srgb ? WGPUTextureFormat_RGBA8UnormSrgb : formats[shape->format],
        .dimension = shape->layers ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
        .mipLevelCount = PEN_MAX(shape->levels, 1),
        .arrayLayerCount = PEN_MAX(shape->layers, 1),
        .aspect = WGPUTextureAspect_All,
    };
    return wgpuTextureCreateView(resource->handle, &desc);
}

typedef struct upload {
    WGPUQueue queue;
    WGPUBuffer buffer;
    uint64_t offset;
    const char *data;
    size_t bytes;
} upload;

/* The copy into staging memory is most of a large write's time, and threads can share it. */
static void upload_piece(void *context, size_t piece) {
    const upload *whole = context;
    size_t start = piece * UPLOAD_PIECE;
    wgpuQueueWriteBuffer(whole->queue, whole->buffer, whole->offset + start, whole->data + start,
                         PEN_MIN(whole->bytes - start, UPLOAD_PIECE));
}

void pen_webgpu_write(pen_device *device, const pen_resource *buffer, uint64_t offset,
                      const void *data, size_t bytes) {
    const pen_webgpu *gpu = device->state;
    pen_parallel_for(pen_divide_up(bytes, UPLOAD_PIECE), upload_piece,
                     &(upload){gpu->queue, buffer->handle, offset, data, bytes});
}

void pen_webgpu_write_texture(pen_device *device, const pen_resource *texture, uint32_t level,
                              pen_texel_place origin, uint32_t width, uint32_t height,
                              const void *texels) {
    const pen_webgpu *gpu = device->state;
    WGPUTexelCopyTextureInfo place = {.texture = texture->handle,
                                      .mipLevel = level,
                                      .origin = {origin.x, origin.y, origin.layer},
                                      .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferLayout layout = {
        .bytesPerRow = width * pen_texel_bytes(texture->shape.format), .rowsPerImage = height};
    wgpuQueueWriteTexture(gpu->queue, &place, texels, (size_t)layout.bytesPerRow * height, &layout,
                          &(WGPUExtent3D){width, height, 1});
}
