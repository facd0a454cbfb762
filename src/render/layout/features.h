/* What shaders are specialised for; `#if NAME` tests FEATURE_NAME. None depends on the number of
 * lights, and only the first light of a new sort compiles anything. */
#ifndef PEN_RENDER_LAYOUT_FEATURES_H
#define PEN_RENDER_LAYOUT_FEATURES_H

#include "device/features.h"

/* clang-format off */

/* What the scene holds. */
#define FEATURE_GGX CONTENT_FEATURE(0)
#define FEATURE_BLINN_PHONG CONTENT_FEATURE(1)
#define FEATURE_GGX_TEXTBOOK CONTENT_FEATURE(2)
#define FEATURE_UNLIT CONTENT_FEATURE(3) /* the film has PLANE_UNLIT */
#define FEATURE_CONSERVE_ENERGY CONTENT_FEATURE(4)
#define FEATURE_CLEARCOAT CONTENT_FEATURE(5)
#define FEATURE_SHEEN CONTENT_FEATURE(6)
#define FEATURE_TRANSMISSION CONTENT_FEATURE(7)
#define FEATURE_IRIDESCENCE CONTENT_FEATURE(8)
#define FEATURE_ANISOTROPY CONTENT_FEATURE(9)
#define FEATURE_DIFFUSE_TRANSMISSION CONTENT_FEATURE(10)
#define FEATURE_TEXTURES CONTENT_FEATURE(11) /* some material has a map */
#define FEATURE_NORMAL_MAPS CONTENT_FEATURE(12)
#define FEATURE_MASKS CONTENT_FEATURE(13)  /* some material has an alpha mask */
#define FEATURE_LAYERS CONTENT_FEATURE(14) /* some material is blended or transmits */
#define FEATURE_COLORS CONTENT_FEATURE(15) /* some mesh has vertex colours */
#define FEATURE_LINES_OR_POINTS CONTENT_FEATURE(16)
#define FEATURE_ENVIRONMENT CONTENT_FEATURE(17)
#define FEATURE_AREA_LIGHTS CONTENT_FEATURE(24)  /* some light has a size */
#define FEATURE_LIGHT_TABLES CONTENT_FEATURE(25) /* some light has a profile or an image */
#define FEATURE_VISIBLE_LIGHTS CONTENT_FEATURE(26)
#define FEATURE_EMITTERS CONTENT_FEATURE(27) /* emissive triangles are sampled as lights */

/* How the picture is drawn. */
#define FEATURE_RASTER METHOD_FEATURE(0)      /* first hits come from the rasteriser */
#define FEATURE_SHADOWS METHOD_FEATURE(1)     /* lights are shadowed */
#define FEATURE_BRUTE_FORCE METHOD_FEATURE(2) /* no light is culled */
#define FEATURE_GROUND METHOD_FEATURE(3)
#define FEATURE_BUDGET METHOD_FEATURE(4) /* direct light gets only a few rays a pixel */
#define FEATURE_SAMPLED_ENVIRONMENT METHOD_FEATURE(5) /* rays, not prefiltering, bring its light */
#define FEATURE_BOUNCES METHOD_FEATURE(6)
#define FEATURE_NOISY METHOD_FEATURE(7)      /* the film has PLANE_NOISY and its two guides */
#define FEATURE_NOISELESS METHOD_FEATURE(8)  /* the film has PLANE_NOISELESS */
#define FEATURE_SUMMED METHOD_FEATURE(9)     /* the picture comes from the sums of several samples */
#define FEATURE_DENOISED METHOD_FEATURE(10)  /* the denoiser stands in for PLANE_NOISY */
#define FEATURE_RASTER_LINES METHOD_FEATURE(11) /* what one draw of the rasteriser holds */
#define FEATURE_RASTER_POINTS METHOD_FEATURE(12)
#define FEATURE_ADAPTIVE METHOD_FEATURE(13) /* tiles stop at different numbers of samples */
#define FEATURE_RADIANCE_CACHE METHOD_FEATURE(14) /* paths may end in it */
#define FEATURE_STACKED METHOD_FEATURE(15)  /* see lib/frame/stack.wgsl */
#define FEATURE_ILLUMINANCE METHOD_FEATURE(26)    /* the first surface is a lux meter */
#define FEATURE_SAMPLED_LIGHTS METHOD_FEATURE(27) /* paths sample lights with no range; no tile lists them */

/* The back end's own ways and faults. */
#define FEATURE_LOOP_GUARD DRIVER_FEATURE(0) /* it may cut long loops short */
#define FEATURE_PACKETS DRIVER_FEATURE(1)    /* the CPU's: lanes do best when they move together */

/* clang-format on */

#endif
