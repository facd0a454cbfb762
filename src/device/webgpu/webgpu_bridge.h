/* webgpu.h under its current names, also on Emscripten 4.0.9, whose copy is older. */
#ifndef PEN_DEVICE_WEBGPU_BRIDGE_H
#define PEN_DEVICE_WEBGPU_BRIDGE_H

#include <penumbra_webgpu.h>

#ifdef __EMSCRIPTEN__
typedef WGPUImageCopyBuffer WGPUTexelCopyBufferInfo;
typedef WGPUImageCopyTexture WGPUTexelCopyTextureInfo;
typedef WGPUTextureDataLayout WGPUTexelCopyBufferLayout;
typedef WGPUShaderModuleWGSLDescriptor WGPUShaderSourceWGSL;
#define WGPUSType_ShaderSourceWGSL WGPUSType_ShaderModuleWGSLDescriptor
#define WGPUOptionalBool_True 1
#define wgpuAdapterAddRef wgpuAdapterReference
#define wgpuDeviceAddRef wgpuDeviceReference
#define wgpuTextureAddRef wgpuTextureReference
#define PEN_WGPU_TEXT(text) (text)
#else
#define PEN_WGPU_TEXT(text) ((WGPUStringView){(text), WGPU_STRLEN})
#endif

#endif
