/* Joins the embedded shader files into one module of plain WGSL, and lists what it binds.
 *
 * WGSL has no preprocessor, so these lines, which may be indented, are ours:
 *   #include "file"    a file under src/shaders, or a header "render/layout/NAME.h", once. The
 *                      enums of penumbra.h are always there.
 *   #arguments TYPE    comes before a kernel's includes, and gives `current.args` that type.
 *   #if A || !B && C   tests FEATURE_A and so on; && binds tighter; no brackets. It stands for an
 *   #else, #endif      `if` statement: only inside a function, and a scope of its own.
 *   @bind var...       binds the resource that has the variable's name. @bind(NAME) names another,
 *                      @bind(NAME:srgb) takes a texture's sRGB view, and a texture of 32-bit floats
 *                      needs @bind(NAME:unfiltered). Any `sampler` is linear and clamped.
 *   #noinline          comes before a long function that takes plain data: the CPU back end
 *                      compiles it once, for all kernels, where others are inlined.
 *   #paged NAME        declares `fn NAME_at(index: u32) -> vec4u` over a buffer that may be larger
 *                      than one binding.
 *   #load TYPE F ROWS  declares `fn F(row: u32) -> TYPE`, which reads a layout struct of scalars
 *                      and vectors from the array<vec4u> ROWS.
 *
 * Declarations that no entry point reaches are left out, so a resource need exist only if the
 * features in force use it. Reach goes by name: do not name a local after a binding. */
#ifndef PEN_DEVICE_SHADER_JOIN_H
#define PEN_DEVICE_SHADER_JOIN_H

#include "device/shader_types.h"

/* Release `joined` whether or not this succeeds. An error names the file and the line. */
pen_result pen_shader_join(const pen_shader_request *request, pen_joined_shader *joined);
void pen_joined_shader_release(pen_joined_shader *joined);

#endif
