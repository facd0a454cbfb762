/* Draws the interface's triangles with WebGPU. */
#ifndef UI_PAINTER_H
#define UI_PAINTER_H

#include <penumbra_webgpu.h>

typedef struct painter {
    WGPUDevice device;
    WGPUQueue queue;
    WGPURenderPipeline pipeline;
    WGPUSampler sampler;
    WGPUBuffer target_size, vertices, indices;
    WGPUBindGroup font;
} painter;

/* After ui_start(). The format must not be an sRGB one: colours are written as they are. */
void painter_init(painter *paint, WGPUDevice device, WGPUTextureFormat format);
void painter_free(painter *paint);

/* An RGBA8 texture that can be sampled, with this usage too. */
WGPUTexture painter_create_texture(const painter *paint, uint32_t width, uint32_t height,
                                   WGPUTextureUsage usage);
/* What ui_picture() takes. Release it when done. */
WGPUBindGroup painter_bind_texture(const painter *paint, WGPUTexture texture);

/* Submits the last frame of the interface. */
void painter_draw(painter *paint, WGPUTexture target);

#endif
