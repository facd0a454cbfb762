/* Joins the embedded WGSL files into one shader, and lists the resources that it binds.
 *
 * WGSL has no preprocessor, so these lines, which may be indented, are ours:
 *   #include "file"    a file under src/shaders, once. constants.h is always included: its
 *                      `#define NAME VALUE` lines become constants, and so do penumbra.h's enums.
 *   #if A || !B && C   tests FEATURE_A and so on of constants.h; && binds tighter; no brackets.
 *   #else, #endif
 *   @bind var...       binds the resource that has the variable's name. @bind(NAME) names another;
 *                      @bind(NAME:srgb) and @bind(NAME:3) take a texture's sRGB view or one level,
 *                      and a texture of 32-bit floats needs @bind(NAME:unfiltered).
 *                      Any `sampler` is linear and clamped. Resources that are declared count
 *                      towards the device's limits, and must exist, even if they go unused.
 *   #paged NAME        declares `fn NAME_at(index: u32) -> vec4u` over a buffer that may be larger
 *                      than one binding. */
#ifndef PEN_DEVICE_SHADER_SOURCE_H
#define PEN_DEVICE_SHADER_SOURCE_H

#include "device/device.h"
#include "device/webgpu/webgpu_bridge.h"

typedef struct pen_shader_file {
    const char *name, *text;
} pen_shader_file;

/* Made by the build; ends with a NULL name. */
extern const pen_shader_file pen_shader_files[];

enum { PEN_MOST_BINDINGS = 48, PEN_VIEW_WHOLE = -1, PEN_VIEW_SRGB = -2 };

typedef struct pen_binding {
    char resource[PEN_DEVICE_NAME_SIZE];
    WGPUBindGroupLayoutEntry layout;
    int view;       /* PEN_VIEW_WHOLE, PEN_VIEW_SRGB or a level */
    uint32_t page;  /* which one this is */
    uint32_t pages; /* 0 unless the buffer is paged */
} pen_binding;

typedef struct pen_shader_source {
    PEN_ARRAY(char) text; /* ends with a NUL; the caller frees it */
    uint32_t tested_features;
    pen_binding bindings[PEN_MOST_BINDINGS];
    uint32_t binding_count;
} pen_shader_source;

/* A `file` that holds a line break is taken as the text itself, which is how tests bring theirs. */
pen_result pen_shader_assemble(const pen_device *gpu, const char *file, uint32_t features,
                               pen_shader_source *source);

#endif
