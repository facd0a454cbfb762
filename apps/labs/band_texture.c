#include "band_texture.h"

#include <math.h>
#include <penumbra_webgpu.h>
#include <string.h>

/* Emscripten's webgpu.h is older than wgpu-native's. */
#ifdef __EMSCRIPTEN__
#define WGPUShaderSourceWGSL WGPUShaderModuleWGSLDescriptor
#define WGPUSType_ShaderSourceWGSL WGPUSType_ShaderModuleWGSLDescriptor
#define GPU_TEXT(text) text
#else
#define GPU_TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})
#endif

enum { SIDE = 256, WORKGROUP_SIDE = 8 };

static const char shader[] =
    "@group(0) @binding(0) var bands: texture_storage_2d<rgba8unorm, write>;\n"
    "const PI = 3.14159265358979;\n"
    /* GPUs promise an accurate sine only between -pi and pi. */
    "fn sine(turns: f32) -> f32 { return sin(2.0 * PI * (turns - round(turns))); }\n"
    "@compute @workgroup_size(8, 8)\n"
    "fn paint(@builtin(global_invocation_id) texel: vec3u) {\n"
    "    let uv = (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(bands));\n"
    "    let wobble = 0.4 * sine(uv.x + 0.25) * sine(0.5 * uv.y);\n"
    "    let band = smoothstep(-0.25, 0.25, sine(4.0 * uv.y + wobble / (2.0 * PI)));\n"
    "    let albedo = mix(vec3f(0.42, 0.16, 0.065), vec3f(0.58, 0.27, 0.11), band);\n"
    "    textureStore(bands, texel.xy, vec4f(round(albedo * 255.0) / 255.0, 1.0));\n"
    "}\n";

static WGPUComputePipeline create_pipeline(WGPUDevice device) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = GPU_TEXT(shader)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUComputePipelineDescriptor desc = {
        .compute = {.module = module, .entryPoint = GPU_TEXT("paint")}};
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(device, &desc);
    wgpuShaderModuleRelease(module);
    return pipeline;
}

static WGPUBindGroup bind_texture(WGPUDevice device, WGPUComputePipeline pipeline,
                                  WGPUTexture texture) {
    WGPUBindGroupEntry entry = {.textureView = wgpuTextureCreateView(texture, NULL)};
    WGPUBindGroupDescriptor desc = {.layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
                                    .entryCount = 1,
                                    .entries = &entry};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(device, &desc);
    wgpuBindGroupLayoutRelease(desc.layout);
    wgpuTextureViewRelease(entry.textureView);
    return group;
}

static void paint(WGPUDevice device, WGPUTexture texture) {
    WGPUComputePipeline pipeline = create_pipeline(device);
    WGPUBindGroup group = bind_texture(device, pipeline, texture);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, SIDE / WORKGROUP_SIDE, SIDE / WORKGROUP_SIDE, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);

    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuQueueRelease(queue);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuBindGroupRelease(group);
    wgpuComputePipelineRelease(pipeline);
}

static pen_result add_from_device(pen_scene *scene, pen_renderer *renderer, pen_texture_id *id) {
    WGPUDevice device = NULL;
    pen_result err = pen_renderer_get_device(renderer, NULL, NULL, &device);
    if (err)
        return err;
    WGPUTextureDescriptor desc = {.usage =
                                      WGPUTextureUsage_StorageBinding | WGPUTextureUsage_CopySrc,
                                  .dimension = WGPUTextureDimension_2D,
                                  .size = {SIDE, SIDE, 1},
                                  .format = WGPUTextureFormat_RGBA8Unorm,
                                  .mipLevelCount = 1,
                                  .sampleCount = 1};
    WGPUTexture texture = wgpuDeviceCreateTexture(device, &desc);
    paint(device, texture);
    err = pen_scene_add_device_texture(scene, device, texture, id);
    wgpuTextureRelease(texture);
    return err;
}

/* The shader's formula, for a machine that may have no driver to run it. */
static pen_result add_from_memory(pen_scene *scene, pen_texture_id *id) {
    static const double plain[4] = {0.42, 0.16, 0.065, 1}, banded[4] = {0.58, 0.27, 0.11, 1};
    static uint8_t pixels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            double u = (x + 0.5) / SIDE, v = (y + 0.5) / SIDE;
            double wave = sin(8 * M_PI * v + 0.4 * cos(2 * M_PI * u) * sin(M_PI * v));
            double s = fmin(fmax(2 * wave + 0.5, 0), 1), band = s * s * (3 - 2 * s);
            for (int c = 0; c < 4; c++)
                pixels[y][x][c] = (uint8_t)lround(255 * (plain[c] + band * (banded[c] - plain[c])));
        }
    pen_texture_desc desc = {
        .struct_size = sizeof desc, .width = SIDE, .height = SIDE, .pixels = pixels};
    return pen_scene_add_texture(scene, &desc, id);
}

pen_result band_texture_add(pen_scene *scene, pen_renderer *renderer, pen_texture_id *id) {
    pen_adapter_info adapter = PEN_ADAPTER_INFO_INIT;
    pen_result err = pen_renderer_get_adapter(renderer, &adapter);
    if (err)
        return err;
    return strcmp(adapter.backend, "CPU") == 0 ? add_from_memory(scene, id)
                                               : add_from_device(scene, renderer, id);
}
