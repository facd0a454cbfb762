#include "render/pack/device_texture.h"

#include "device/webgpu/backend.h"

/* Part of a level along one axis, and where it goes within the level's border. */
typedef struct stretch {
    uint32_t from, to, length;
} stretch;

static void release_handles(void *texture, void *device) {
    wgpuTextureRelease(texture);
    wgpuDeviceRelease(device);
}

pen_result pen_scene_add_device_texture(pen_scene *scene, WGPUDevice device, WGPUTexture texture,
                                        pen_texture_id *id) {
    if (!scene || !device || !texture)
        return pen_invalid("scene, device and texture must not be NULL");
    WGPUTextureFormat format = wgpuTextureGetFormat(texture);
    if (format != WGPUTextureFormat_RGBA8Unorm && format != WGPUTextureFormat_RGBA8UnormSrgb)
        return pen_invalid("a device texture must be RGBA8Unorm or RGBA8UnormSrgb");
    if (wgpuTextureGetDimension(texture) != WGPUTextureDimension_2D ||
        wgpuTextureGetSampleCount(texture) != 1)
        return pen_invalid("a device texture must be 2D, with one sample");
    if (!(wgpuTextureGetUsage(texture) & WGPUTextureUsage_CopySrc))
        return pen_invalid("a device texture must have CopySrc usage");
    pen_texture_desc desc = {.struct_size = sizeof desc,
                             .format = PEN_FORMAT_RGBA8,
                             .width = wgpuTextureGetWidth(texture),
                             .height = wgpuTextureGetHeight(texture),
                             .flags =
                                 format == WGPUTextureFormat_RGBA8UnormSrgb ? PEN_TEXTURE_SRGB : 0};
    PEN_TRY(pen_scene_adopt_device_texture(
        scene, &desc, (pen_host_texture){texture, device, release_handles}, id));
    wgpuTextureAddRef(texture);
    wgpuDeviceAddRef(device);
    return PEN_OK;
}

uint32_t pen_device_texture_levels(const pen_texture *texture) {
    return wgpuTextureGetMipLevelCount(texture->on_device.texture);
}

/* Parts 0 and 2 are the borders, and 1 is the level itself. */
static stretch stretch_of(uint32_t part, uint32_t size) {
    const stretch parts[3] = {{size - 1, 0, 1}, {0, 1, size}, {0, size + 1, 1}};
    return parts[part];
}

static void copy_part(pen_device *gpu, WGPUTexelCopyTextureInfo from, stretch x, stretch y,
                      pen_texel_place place) {
    const WGPUTexelCopyTextureInfo to = {.texture = pen_device_find(gpu, "atlas")->handle,
                                         .origin = {place.x, place.y, place.layer},
                                         .aspect = WGPUTextureAspect_All};
    wgpuCommandEncoderCopyTextureToTexture(pen_webgpu_encoder(gpu), &from, &to,
                                           &(WGPUExtent3D){x.length, y.length, 1});
}

/* The same, from the CPU back end's companion. */
static pen_result download_part(pen_device *cpu, WGPUTexelCopyTextureInfo from, stretch x,
                                stretch y, pen_texel_place place) {
    enum { ROW_ALIGNMENT = 256 };
    const size_t stride = pen_divide_up(x.length * sizeof(uint32_t), ROW_ALIGNMENT) * ROW_ALIGNMENT;
    pen_device *gpu = cpu->companion;
    pen_device_buffer(gpu, "download", stride * y.length);
    const pen_resource *buffer = pen_device_require(gpu, "download");
    PEN_TRY(pen_device_check(gpu));
    const WGPUTexelCopyBufferInfo to = {
        .layout = {.bytesPerRow = (uint32_t)stride, .rowsPerImage = y.length},
        .buffer = buffer->handle};
    wgpuCommandEncoderCopyTextureToBuffer(pen_webgpu_encoder(gpu), &from, &to,
                                          &(WGPUExtent3D){x.length, y.length, 1});
    unsigned char *rows = malloc(stride * y.length);
    const pen_result result =
        rows ? pen_device_read(gpu, "download", rows, stride * y.length) : pen_out_of_memory();
    for (size_t row = 0; row < y.length && !result; row++, place.y++)
        pen_device_write_texture(cpu, "atlas", 0, place, x.length, 1, rows + row * stride);
    free(rows);
    return result;
}

pen_result pen_device_texture_copy(pen_device *gpu, const pen_texture *texture,
                                   const pen_atlas_entry *entry) {
    pen_device *shared = gpu->companion ? gpu->companion : gpu;
    if (texture->on_device.device != pen_webgpu_handles_of(shared).device)
        return pen_invalid("the scene has a texture that lives on another renderer's device");
    if (!pen_webgpu_encoder(shared))
        return pen_device_check(shared);
    PEN_TRY(pen_device_check(gpu));
    WGPUTexelCopyTextureInfo from = {.texture = texture->on_device.texture,
                                     .aspect = WGPUTextureAspect_All};
    for (uint32_t level = entry->first_level; level < entry->level_count; level++) {
        pen_atlas_place place = entry->places[level - entry->first_level];
        from.mipLevel = level;
        for (uint32_t part = 0; part < 9; part++) {
            stretch x = stretch_of(part % 3, pen_level_size(entry->width, level));
            stretch y = stretch_of(part / 3, pen_level_size(entry->height, level));
            const pen_texel_place to = {place.x + x.to, place.y + y.to, place.layer};
            from.origin = (WGPUOrigin3D){x.from, y.from, 0};
            if (gpu->companion)
                PEN_TRY(download_part(gpu, from, x, y, to));
            else
                copy_part(gpu, from, x, y, to);
        }
    }
    return pen_device_check(gpu);
}
