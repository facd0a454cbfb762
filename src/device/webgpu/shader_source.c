#include "device/webgpu/shader_source.h"

#include <string.h>

static uint32_t page_count(const void *gpu, const char *name) {
    return pen_device_page_count(gpu, name);
}

static WGPUBindGroupLayoutEntry layout_of(const pen_shader_binding *binding, uint32_t number) {
    WGPUBindGroupLayoutEntry layout = {.binding = number};
    const WGPUTextureViewDimension dimension =
        binding->is_array ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D;
    switch (binding->kind) {
    case PEN_BINDING_UNIFORM:
    case PEN_BINDING_READ:
    case PEN_BINDING_READ_WRITE:
        layout.buffer.type = binding->kind == PEN_BINDING_UNIFORM ? WGPUBufferBindingType_Uniform
                             : binding->kind == PEN_BINDING_READ
                                 ? WGPUBufferBindingType_ReadOnlyStorage
                                 : WGPUBufferBindingType_Storage;
        layout.buffer.hasDynamicOffset = !strcmp(binding->resource, "current");
        break;
    case PEN_BINDING_SAMPLER:
        layout.sampler.type = WGPUSamplerBindingType_Filtering;
        break;
    case PEN_BINDING_RGBA8_STORAGE_TEXTURE:
    case PEN_BINDING_R32F_STORAGE_TEXTURE:
        layout.storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        layout.storageTexture.format = binding->kind == PEN_BINDING_R32F_STORAGE_TEXTURE
                                           ? WGPUTextureFormat_R32Float
                                           : WGPUTextureFormat_RGBA8Unorm;
        layout.storageTexture.viewDimension = dimension;
        break;
    default:
        layout.texture.sampleType =
            binding->kind == PEN_BINDING_UINT_TEXTURE ? WGPUTextureSampleType_Uint
            : binding->kind == PEN_BINDING_TEXTURE    ? WGPUTextureSampleType_Float
                                                      : WGPUTextureSampleType_UnfilterableFloat;
        layout.texture.viewDimension = dimension;
    }
    return layout;
}

pen_result pen_shader_assemble(const pen_device *gpu, const char *file, pen_features features,
                               pen_shader_source *source) {
    const pen_shader_request request = {.file = file,
                                        .features = features,
                                        .uniforms_as_storage = pen_device_is_old_lavapipe(gpu),
                                        .page_count = page_count,
                                        .context = gpu,
                                        .page_bytes = pen_device_page_bytes(gpu)};
    pen_joined_shader joined;
    const pen_result result = pen_shader_join(&request, &joined);
    free(joined.places.items);
    *source = (pen_shader_source){.text.items = joined.text.items,
                                  .tested_features = joined.tested_features,
                                  .binding_count = joined.binding_count};
    for (uint32_t i = 0; i < joined.binding_count; i++) {
        const pen_shader_binding *binding = &joined.bindings[i];
        source->bindings[i] = (pen_binding){.layout = layout_of(binding, i),
                                            .is_srgb = binding->is_srgb,
                                            .page = binding->page,
                                            .pages = binding->pages};
        memcpy(source->bindings[i].resource, binding->resource, sizeof binding->resource);
    }
    return result;
}
