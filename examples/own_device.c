/* A program with its own window and WebGPU device. Penumbra draws a lit ball into the window, and
 * the program adds a green triangle that passes through it, tested against Penumbra's depth. */
#define GLFW_INCLUDE_NONE
#define GLFW_EXPOSE_NATIVE_X11
#include <GLFW/glfw3.h>
#include <GLFW/glfw3native.h>
#include <math.h>
#include <penumbra_webgpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 240 };
#define TEXT(text) ((WGPUStringView){text, WGPU_STRLEN})

static const char shader[] =
    "struct Camera { view_from_world: mat4x4f, clip_from_view: mat4x4f }\n"
    "@group(0) @binding(0) var<uniform> camera: Camera;\n"
    "@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {\n"
    "    let angle = f32(index) * radians(120.0);\n"
    "    let corner = vec4f(2.6 * sin(angle), 0.0, -2.6 * cos(angle), 1.0);\n"
    "    return camera.clip_from_view * camera.view_from_world * corner;\n"
    "}\n"
    "@fragment fn fragment() -> @location(0) vec4f { return vec4f(0.0, 0.6, 0.2, 1.0); }\n";

typedef struct host {
    WGPUSurface surface;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUTexture depth;
    WGPURenderPipeline pipeline;
    WGPUBindGroup camera;
} host;

static void require(int condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "own_device: %s\n", message);
        exit(1);
    }
}

static void check(pen_result result) {
    require(result == PEN_OK, pen_last_error());
}

/* ---- The program's own WebGPU --------------------------------------------------------------- */

static void keep_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter,
                         WGPUStringView message, void *own, void *unused) {
    (void)message, (void)unused;
    require(status == WGPURequestAdapterStatus_Success, "no Vulkan driver can draw in the window");
    ((host *)own)->adapter = adapter;
}

static void keep_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                        void *own, void *unused) {
    (void)message, (void)unused;
    require(status == WGPURequestDeviceStatus_Success, "the adapter gave no device");
    ((host *)own)->device = device;
    ((host *)own)->queue = wgpuDeviceGetQueue(device);
}

/* wgpu-native answers both requests before it returns. */
static void open_device(host *own, WGPUInstance instance, GLFWwindow *window) {
    WGPUSurfaceSourceXlibWindow source = {.chain.sType = WGPUSType_SurfaceSourceXlibWindow,
                                          .display = glfwGetX11Display(),
                                          .window = glfwGetX11Window(window)};
    own->surface =
        wgpuInstanceCreateSurface(instance, &(WGPUSurfaceDescriptor){.nextInChain = &source.chain});
    wgpuInstanceRequestAdapter(
        instance, &(WGPURequestAdapterOptions){.compatibleSurface = own->surface},
        (WGPURequestAdapterCallbackInfo){
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = keep_adapter, .userdata1 = own});
    WGPULimits limits = {0};
    wgpuAdapterGetLimits(own->adapter, &limits);
    wgpuAdapterRequestDevice(
        own->adapter, &(WGPUDeviceDescriptor){.requiredLimits = &limits},
        (WGPURequestDeviceCallbackInfo){
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = keep_device, .userdata1 = own});
    wgpuSurfaceConfigure(own->surface,
                         &(WGPUSurfaceConfiguration){.device = own->device,
                                                     .format = WGPUTextureFormat_BGRA8Unorm,
                                                     .usage = WGPUTextureUsage_RenderAttachment,
                                                     .width = WIDTH,
                                                     .height = HEIGHT,
                                                     .presentMode = WGPUPresentMode_Fifo});
    own->depth = wgpuDeviceCreateTexture(
        own->device, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = {WIDTH, HEIGHT, 1},
                                              .format = WGPUTextureFormat_Depth32Float,
                                              .mipLevelCount = 1,
                                              .sampleCount = 1});
}

static void make_pipeline(host *own) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = TEXT(shader)};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        own->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUColorTargetState target = {.format = WGPUTextureFormat_BGRA8Unorm,
                                   .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = TEXT("fragment"), .targetCount = 1, .targets = &target};
    /* Penumbra's depth is reversed: greater is nearer. */
    WGPUDepthStencilState depth = {.format = WGPUTextureFormat_Depth32Float,
                                   .depthWriteEnabled = WGPUOptionalBool_True,
                                   .depthCompare = WGPUCompareFunction_Greater};
    WGPURenderPipelineDescriptor desc = {.vertex = {.module = module, .entryPoint = TEXT("vertex")},
                                         .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                         .depthStencil = &depth,
                                         .multisample = {.count = 1, .mask = ~0u},
                                         .fragment = &fragment};
    own->pipeline = wgpuDeviceCreateRenderPipeline(own->device, &desc);
    wgpuShaderModuleRelease(module);
}

static void bind_camera(host *own, const pen_camera_desc *camera) {
    float matrices[2][16];
    check(pen_camera_get_matrices(camera, (float)WIDTH / HEIGHT, matrices[0], matrices[1]));
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        own->device,
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                .size = sizeof matrices});
    wgpuQueueWriteBuffer(own->queue, buffer, 0, matrices, sizeof matrices);
    WGPUBindGroupEntry entry = {.buffer = buffer, .size = sizeof matrices};
    WGPUBindGroupDescriptor desc = {.layout =
                                        wgpuRenderPipelineGetBindGroupLayout(own->pipeline, 0),
                                    .entryCount = 1,
                                    .entries = &entry};
    own->camera = wgpuDeviceCreateBindGroup(own->device, &desc);
    wgpuBindGroupLayoutRelease(desc.layout);
    wgpuBufferRelease(buffer);
}

/* Both attachments are loaded, so that they keep what Penumbra put there. */
static void draw_triangle(const host *own, WGPUTexture target) {
    WGPURenderPassColorAttachment color = {.view = wgpuTextureCreateView(target, NULL),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Load,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {.view = wgpuTextureCreateView(own->depth, NULL),
                                                  .depthLoadOp = WGPULoadOp_Load,
                                                  .depthStoreOp = WGPUStoreOp_Store};
    WGPURenderPassDescriptor desc = {
        .colorAttachmentCount = 1, .colorAttachments = &color, .depthStencilAttachment = &depth};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(own->device, NULL);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &desc);
    wgpuRenderPassEncoderSetPipeline(pass, own->pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, own->camera, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(own->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuTextureViewRelease(depth.view);
    wgpuTextureViewRelease(color.view);
}

static void close_device(const host *own) {
    wgpuBindGroupRelease(own->camera);
    wgpuRenderPipelineRelease(own->pipeline);
    wgpuTextureRelease(own->depth);
    wgpuSurfaceRelease(own->surface);
    wgpuQueueRelease(own->queue);
    wgpuDeviceRelease(own->device);
    wgpuAdapterRelease(own->adapter);
}

/* ---- Penumbra ------------------------------------------------------------------------------- */

static pen_scene *make_scene(pen_light_id *lamp) {
    pen_shape_desc ball = {.struct_size = sizeof ball, .shape = PEN_SHAPE_SPHERE, .size = {1}};
    pen_instance_desc instance = {.struct_size = sizeof instance};
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.color[1] = light.color[2] = 0.3f;
    light.intensity = 60;
    pen_scene *scene;
    check(pen_scene_create(&scene));
    check(pen_scene_add_shape(scene, &ball, &instance.mesh));
    check(pen_scene_add_instances(scene, &instance, 1, NULL));
    check(pen_scene_add_lights(scene, &light, 1, lamp));
    return scene;
}

static void show_frame(const host *own, pen_renderer *renderer) {
    WGPUSurfaceTexture target = {0};
    wgpuSurfaceGetCurrentTexture(own->surface, &target);
    require(target.texture != NULL, "the window has gone");
    check(pen_present(renderer, target.texture, own->depth));
    draw_triangle(own, target.texture);
    wgpuSurfacePresent(own->surface);
    wgpuTextureRelease(target.texture);
}

int main(void) {
#ifdef GLFW_PLATFORM /* from 3.4 on, GLFW would choose Wayland where there is one */
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    require(glfwInit(), "there is no display");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    GLFWwindow *window = glfwCreateWindow(WIDTH, HEIGHT, "Penumbra on our device", NULL, NULL);
    require(window != NULL, "no window could be made");
    pen_camera_desc camera = {.struct_size = sizeof camera, .eye = {0, 2, 5}};
    pen_render_desc look = {
        .struct_size = sizeof look, .width = WIDTH, .height = HEIGHT, .samples = 1};
    WGPUInstance instance = wgpuCreateInstance(NULL);
    host own = {0};
    open_device(&own, instance, window);
    make_pipeline(&own);
    bind_camera(&own, &camera);

    pen_light_id lamp;
    pen_scene *scene = make_scene(&lamp);
    pen_renderer *renderer;
    check(pen_renderer_create_on_device(own.adapter, own.device, NULL, &renderer));
    for (; !glfwWindowShouldClose(window); glfwPollEvents()) {
        float position[] = {3 * sinf((float)glfwGetTime()), 1, 4};
        check(pen_scene_set_light_positions(scene, &lamp, 1, position, 0));
        check(pen_render(renderer, scene, &camera, &look, NULL, 0));
        show_frame(&own, renderer);
    }
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
    close_device(&own);
    wgpuInstanceRelease(instance);
    glfwTerminate();
    return 0;
}
