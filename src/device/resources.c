/* The named buffers and textures: their sizes, limits and accounts. */
#include "device/backend.h"

#include <stdio.h>
#include <string.h>

/* Larger than any one struct that a shader binds. */
enum { SMALLEST_BUFFER = 1024 };

pen_resource *pen_device_find(const pen_device *device, const char *name) {
    for (size_t i = 0; i < device->resources.count; i++)
        if (!strcmp(device->resources.items[i]->name, name))
            return device->resources.items[i];
    return NULL;
}

static void drop_at(pen_device *device, size_t index) {
    pen_resource *resource = device->resources.items[index];
    device->backend->release(device, resource);
    device->allocated_bytes -= resource->bytes;
    device->resources.items[index] = device->resources.items[--device->resources.count];
    free(resource);
}

void pen_device_drop(pen_device *device, const char *name) {
    for (size_t i = device->resources.count; i--;)
        if (!strcmp(device->resources.items[i]->name, name))
            drop_at(device, i);
}

void pen_device_drop_all(pen_device *device) {
    while (device->resources.count)
        drop_at(device, 0);
}

static pen_resource *replace(pen_device *device, const char *name, uint64_t bytes) {
    if (!pen_device_usable(device))
        return NULL;
    pen_device_drop(device, name);
    pen_resource *resource = calloc(1, sizeof *resource);
    if (!resource || PEN_PUSH(device->resources, resource)) {
        free(resource);
        pen_device_fail(device, PEN_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    snprintf(resource->name, sizeof resource->name, "%s", name);
    resource->bytes = bytes;
    device->allocated_bytes += bytes;
    device->allocations++;
    return resource;
}

bool pen_device_buffer_for(pen_device *device, const char *name, uint64_t bytes,
                           pen_buffer_use use) {
    const pen_resource *old = pen_device_find(device, name);
    if (old && old->bytes >= bytes)
        return false;
    const uint64_t most = device->limits.buffer_bytes & ~(uint64_t)255;
    if (bytes > most) {
        pen_device_fail(device, PEN_ERROR_LIMIT, "the %s buffer needs %llu MiB; %s allows %llu",
                        name, (unsigned long long)(bytes >> 20), device->info.name,
                        (unsigned long long)(most >> 20));
        return false;
    }
    /* The spare room must not push a buffer past one binding, or past the limit. */
    uint64_t ceiling =
        bytes <= pen_device_page_bytes(device) ? pen_device_page_bytes(device) : most;
    uint64_t wanted = PEN_MAX(old ? bytes + bytes / 8 : bytes, SMALLEST_BUFFER);
    wanted = PEN_MIN((wanted + 255) & ~(uint64_t)255, ceiling);
    pen_resource *resource = replace(device, name, wanted);
    if (!resource)
        return false;
    device->backend->make_buffer(device, resource, use);
    return !device->failure;
}

bool pen_device_buffer(pen_device *device, const char *name, uint64_t bytes) {
    return pen_device_buffer_for(device, name, bytes, PEN_BUFFER_STORAGE);
}

uint32_t pen_texel_bytes(pen_texel_format format) {
    if (format == PEN_TEXEL_RGBA32_FLOAT || format == PEN_TEXEL_RGBA32_UINT)
        return 16;
    return format == PEN_TEXEL_RG32_UINT ? 8 : 4;
}

static bool same_shape(pen_texture_shape a, pen_texture_shape b) {
    return a.format == b.format && a.width == b.width && a.height == b.height &&
           a.layers == b.layers && a.levels == b.levels && a.stored_to == b.stored_to &&
           a.drawn_to == b.drawn_to && a.srgb_view == b.srgb_view;
}

bool pen_device_texture(pen_device *device, const char *name, pen_texture_shape shape) {
    const pen_resource *old = pen_device_find(device, name);
    if (old && same_shape(old->shape, shape))
        return false;
    uint32_t layers = PEN_MAX(shape.layers, 1);
    if (PEN_MAX(shape.width, shape.height) > device->limits.texture_size ||
        layers > device->limits.texture_layers) {
        pen_device_fail(
            device, PEN_ERROR_LIMIT, "the %s texture needs %ux%ux%u texels; %s allows %ux%ux%u",
            name, shape.width, shape.height, layers, device->info.name, device->limits.texture_size,
            device->limits.texture_size, device->limits.texture_layers);
        return false;
    }
    uint64_t bytes = (uint64_t)shape.width * shape.height * layers * pen_texel_bytes(shape.format);
    pen_resource *resource = replace(device, name, shape.levels > 1 ? bytes * 4 / 3 : bytes);
    if (!resource)
        return false;
    resource->shape = shape;
    device->backend->make_texture(device, resource);
    return !device->failure;
}

const pen_resource *pen_device_require(pen_device *device, const char *name) {
    const pen_resource *resource = pen_device_find(device, name);
    if (!resource)
        pen_device_fail(device, PEN_ERROR_GPU, "there is no resource \"%s\"", name);
    return pen_device_usable(device) ? resource : NULL;
}

void pen_device_write(pen_device *device, const char *name, uint64_t offset, const void *data,
                      size_t bytes) {
    const pen_resource *resource = bytes ? pen_device_require(device, name) : NULL;
    if (!resource)
        return;
    device->backend->write(device, resource, offset, data, bytes);
    device->uploaded_bytes += bytes;
}

void pen_device_write_uniform(pen_device *device, const char *name, const void *data,
                              size_t bytes) {
    pen_device_buffer_for(device, name, bytes, PEN_BUFFER_UNIFORM);
    const pen_resource *resource = pen_device_require(device, name);
    if (resource)
        device->backend->write(device, resource, 0, data, bytes);
}

void pen_device_write_texture(pen_device *device, const char *name, uint32_t level,
                              pen_texel_place origin, uint32_t width, uint32_t height,
                              const void *texels) {
    const pen_resource *resource = pen_device_require(device, name);
    if (!resource)
        return;
    device->backend->write_texture(device, resource, level, origin, width, height, texels);
    device->uploaded_bytes += (uint64_t)width * height * pen_texel_bytes(resource->shape.format);
}

uint64_t pen_device_page_bytes(const pen_device *device) {
    uint64_t bytes = 1u << 31;
    while (bytes > device->limits.binding_bytes)
        bytes /= 2;
    return bytes;
}

uint32_t pen_device_page_count(const pen_device *device, const char *name) {
    const pen_resource *resource = pen_device_find(device, name);
    return resource ? (uint32_t)((resource->bytes - 1) / pen_device_page_bytes(device) + 1) : 1;
}
