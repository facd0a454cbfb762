/* The headers of this folder declare constants and structs once, for C and for WGSL.
 *
 * The shader joiner reads them line by line, so they hold only includes of each other, one-line
 * defines, and structs of the form `typedef struct WgslName { ... } pen_c_name;`. A member is a
 * float, uint32_t, int32_t, one of the types below or `struct WgslName`, or an array of one. These
 * types have the sizes and alignments that WGSL gives them, so both sides agree on every offset. */
#ifndef PEN_RENDER_LAYOUT_TYPES_H
#define PEN_RENDER_LAYOUT_TYPES_H

#include <stdint.h>

typedef float wgsl_vec2f[2] __attribute__((aligned(8)));
typedef float wgsl_vec3f[3] __attribute__((aligned(16)));
typedef float wgsl_vec4f[4] __attribute__((aligned(16)));
typedef uint32_t wgsl_vec2u[2] __attribute__((aligned(8)));
typedef uint32_t wgsl_vec3u[3] __attribute__((aligned(16)));
typedef uint32_t wgsl_vec4u[4] __attribute__((aligned(16)));
typedef float wgsl_mat3x4f[3][4] __attribute__((aligned(16)));
typedef uint32_t wgsl_atomic_u32;

/* Room for any struct of arguments.h. In WGSL it is the one that the kernel's #arguments names. */
typedef struct pen_arguments {
    wgsl_vec4u rows[2];
} pen_arguments;

#endif
