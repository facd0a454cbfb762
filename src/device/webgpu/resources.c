#include "device/webgpu/internal.h"

#include "base/parallel.h"

#include <stdio.h>
#include <string.h>

/* Larger than any one struct that a shader binds. */
enum { SMALLEST_BUFFER = 1024 };
enum { UPLOAD_PIECE = 2 << 20 };

pen_resource *pen_device_find(const pen_device *gpu, const char *name) {
    for (size_t i = 0; i < gpu->resources.count; i++)
        if (!strcmp(gpu->resources.items[i]->name, name))
            return gpu->resources.items[i];
    return NULL;
}

static void drop_at(pen_device *gpu, size_t index) {
    pen_resource *resource = gpu->resources.items[index];
    pen_pipelines_unbind(gpu);
    if (resource->buffer)
        wgpuBufferRelease(resource->buffer);
    if (resource->view)
        wgpuTextureViewRelease(resource->view);
    if (resource->texture)
        wgpuTextureRelease(resource->texture);
    gpu->allocated_bytes -= resource->bytes;
    gpu->resources.items[index] = gpu->resources.items[--gpu->resources.count];
    free(resource);
}

void pen_device_drop(pen_device *gpu, const char *name) {
    for (size_t i = gpu->resources.count; i--;)
        if (!strcmp(gpu->resources.items[i]->name, name))
            drop_at(gpu, i);
}

void pen_device_drop_all(pen_device *gpu) {
    while (gpu->resources.count)
        drop_at(gpu, 0);
}

static pen_resource *replace(pen_device *gpu, const char *name, uint64_t bytes) {
    if (!pen_device_watch(gpu))
        return NULL;
    pen_device_drop(gpu, name);
    pen_resource *resource = calloc(1, sizeof *resource);
    if (!resource || PEN_PUSH(gpu->resources, resource)) {
        free(resource);
        pen_device_fail(gpu, PEN_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    snprintf(resource->name, sizeof resource->name, "%s", name);
    resource->bytes = bytes;
    gpu->allocated_bytes += bytes;
    gpu->allocations++;
    return resource;
}

bool pen_device_buffer_for(pen_device *gpu, const char *name, uint64_t bytes, uint32_t usage) {
    const pen_resource *old = pen_device_find(gpu, name);
    if (old && old->bytes >= bytes)
        return false;
    const uint64_t most = gpu->limits.buffer_bytes & ~(uint64_t)255;
    if (bytes > most) {
        pen_device_fail(gpu, PEN_ERROR_LIMIT, "the %s buffer needs %llu MiB; %s allows %llu", name,
                        (unsigned long long)(bytes >> 20), gpu->info.name,
                        (unsigned long long)(most >> 20));
        return false;
    }
    /* The spare room must not push a buffer past one binding, or past the limit. */
    uint64_t ceiling = bytes <= pen_device_page_bytes(gpu) ? pen_device_page_bytes(gpu) : most;
    uint64_t wanted = PEN_MAX(old ? bytes + bytes / 8 : bytes, SMALLEST_BUFFER);
    wanted = PEN_MIN((wanted + 255) & ~(uint64_t)255, ceiling);
    pen_resource *resource = replace(gpu, name, wanted);
    if (!resource)
        return false;
    WGPUBufferDescriptor desc = {.label = PEN_WGPU_TEXT(name), .usage = usage, .size = wanted};
    resource->buffer = wgpuDeviceCreateBuffer(gpu->device, &desc);
    return pen_device_collect(gpu);
}

bool pen_device_buffer(pen_device *gpu, const char *name, uint64_t bytes) {
    return pen_device_buffer_for(gpu, name, bytes,
                                 WGPUBufferUsage_Storage | WGPUBufferUsage_Uniform |
                                     WGPUBufferUsage_Indirect | WGPUBufferUsage_CopySrc |
                                     WGPUBufferUsage_CopyDst);
}

static uint32_t texel_bytes(WGPUTextureFormat format) {
    switch (format) {
    case WGPUTextureFormat_RGBA32Float:
    case WGPUTextureFormat_RGBA32Uint:
        return 16;
    case WGPUTextureFormat_RGBA16Float:
    case WGPUTextureFormat_RGBA16Uint:
    case WGPUTextureFormat_RG32Float:
    case WGPUTextureFormat_RG32Uint:
        return 8;
    case WGPUTextureFormat_R16Float:
        return 2;
    default:
        return 4;
    }
}

static bool same_shape(pen_texture_shape a, pen_texture_shape b) {
    return a.format == b.format && a.width == b.width && a.height == b.height &&
           a.layers == b.layers && a.levels == b.levels && a.usage == b.usage &&
           a.srgb_view == b.srgb_view;
}

WGPUTextureView pen_device_view(const pen_resource *resource, int which) {
    const pen_texture_shape *shape = &resource->shape;
    WGPUTextureViewDescriptor desc = {
        .format = which == PEN_VIEW_SRGB ? WGPUTextureFormat_RGBA8UnormSrgb : shape->format,
        .dimension = shape->layers ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
        .baseMipLevel = which < 0 ? 0 : (uint32_t)which,
        .mipLevelCount = which < 0 ? PEN_MAX(shape->levels, 1) : 1,
        .arrayLayerCount = PEN_MAX(shape->layers, 1),
        .aspect = WGPUTextureAspect_All,
    };
    return wgpuTextureCreateView(resource->texture, &desc);
}

bool pen_device_texture(pen_device *gpu, const char *name, pen_texture_shape shape) {
    const pen_resource *old = pen_device_find(gpu, name);
    if (old && same_shape(old->shape, shape))
        return false;
    uint32_t layers = PEN_MAX(shape.layers, 1);
    if (PEN_MAX(shape.width, shape.height) > gpu->limits.texture_size ||
        layers > gpu->limits.texture_layers) {
        pen_device_fail(gpu, PEN_ERROR_LIMIT,
                        "the %s texture needs %ux%ux%u texels; %s allows %ux%ux%u", name,
                        shape.width, shape.height, layers, gpu->info.name, gpu->limits.texture_size,
                        gpu->limits.texture_size, gpu->limits.texture_layers);
        return false;
    }
    uint64_t bytes = (uint64_t)shape.width * shape.height * layers * texel_bytes(shape.format);
    pen_resource *resource = replace(gpu, name, shape.levels > 1 ? bytes * 4 / 3 : bytes);
    if (!resource)
        return false;
    resource->shape = shape;
    const WGPUTextureFormat srgb = WGPUTextureFormat_RGBA8UnormSrgb;
    WGPUTextureDescriptor desc = {
        .label = PEN_WGPU_TEXT(name),
        .usage = shape.usage | WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc |
                 WGPUTextureUsage_CopyDst,
        .dimension = WGPUTextureDimension_2D,
        .size = {shape.width, shape.height, layers},
        .format = shape.format,
        .mipLevelCount = PEN_MAX(shape.levels, 1),
        .sampleCount = 1,
        .viewFormatCount = shape.srgb_view,
        .viewFormats = &srgb,
    };
    resource->texture = wgpuDeviceCreateTexture(gpu->device, &desc);
    resource->view = pen_device_view(resource, PEN_VIEW_WHOLE);
    return pen_device_collect(gpu);
}

const pen_resource *pen_device_require(pen_device *gpu, const char *name) {
    const pen_resource *resource = pen_device_find(gpu, name);
    if (!resource)
        pen_device_fail(gpu, PEN_ERROR_GPU, "there is no GPU resource \"%s\"", name);
    return pen_device_watch(gpu) ? resource : NULL;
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

void pen_device_write(pen_device *gpu, const char *name, uint64_t offset, const void *data,
                      size_t bytes) {
    const pen_resource *resource = bytes ? pen_device_require(gpu, name) : NULL;
    if (!resource)
        return;
    pen_parallel_for(pen_divide_up(bytes, UPLOAD_PIECE), upload_piece,
                     &(upload){gpu->queue, resource->buffer, offset, data, bytes});
    gpu->uploaded_bytes += bytes;
}

void pen_device_write_uniform(pen_device *gpu, const char *name, const void *data, size_t bytes) {
    pen_device_buffer_for(gpu, name, bytes, PEN_UNIFORM_USAGE);
    const pen_resource *resource = pen_device_require(gpu, name);
    if (resource)
        wgpuQueueWriteBuffer(gpu->queue, resource->buffer, 0, data, bytes);
}

void pen_device_write_texture(pen_device *gpu, const char *name, uint32_t level,
                              WGPUOrigin3D origin, uint32_t width, uint32_t height,
                              const void *texels) {
    const pen_resource *resource = pen_device_require(gpu, name);
    if (!resource)
        return;
    WGPUTexelCopyTextureInfo place = {.texture = resource->texture,
                                      .mipLevel = level,
                                      .origin = origin,
                                      .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferLayout layout = {.bytesPerRow = width * texel_bytes(resource->shape.format),
                                        .rowsPerImage = height};
    size_t bytes = (size_t)layout.bytesPerRow * height;
    wgpuQueueWriteTexture(gpu->queue, &place, texels, bytes, &layout,
                          &(WGPUExtent3D){width, height, 1});
    gpu->uploaded_bytes += bytes;
}
