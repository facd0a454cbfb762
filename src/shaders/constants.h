/* Constants that the host and the shaders share. Only comments and one-line defines. */

/* What a shader is compiled for. None depends on the lights, so changing them compiles nothing. */
/* clang-format off */
#define FEATURE_RASTER (1u << 0u)      /* first surfaces come from the rasteriser */
#define FEATURE_SHADOWS (1u << 1u)     /* lights are shadowed */
#define FEATURE_LAYERS (1u << 2u)      /* some material is blended or transmits */
#define FEATURE_MASKS (1u << 3u)       /* some material has an alpha mask */
#define FEATURE_TEXTURES (1u << 4u)    /* some material has a map */
#define FEATURE_COLORS (1u << 5u)      /* some mesh has vertex colours */
#define FEATURE_WIRES (1u << 6u)       /* some mesh is lines or points */
#define FEATURE_BRUTE_FORCE (1u << 7u) /* no light is culled */
#define FEATURE_GROUND (1u << 8u)
#define FEATURE_BUDGET (1u << 9u)       /* direct light gets only a few rays a pixel */
#define FEATURE_ENVIRONMENT (1u << 10u) /* the scene has one */
#define FEATURE_SAMPLED_ENVIRONMENT (1u << 11u) /* rays, not prefiltering, bring its light */
#define FEATURE_BOUNCES (1u << 12u)
#define FEATURE_NOISY (1u << 13u) /* the film has PLANE_NOISY and its two guides */
#define FEATURE_UNLIT (1u << 14u) /* the film has PLANE_UNLIT */
#define FEATURE_SUMMED (1u << 15u) /* the picture comes from the sums of several samples */

/* Material models and layers that the scene has. */
#define FEATURE_GGX (1u << 16u)
#define FEATURE_BLINN_PHONG (1u << 17u)
#define FEATURE_GGX_TEXTBOOK (1u << 18u)
#define FEATURE_CONSERVE_ENERGY (1u << 19u)
#define FEATURE_NORMAL_MAPS (1u << 20u)
#define FEATURE_CLEARCOAT (1u << 21u)
#define FEATURE_SHEEN (1u << 22u)
#define FEATURE_TRANSMISSION (1u << 23u)
#define FEATURE_IRIDESCENCE (1u << 24u)
#define FEATURE_ANISOTROPY (1u << 25u)
#define FEATURE_DIFFUSE_TRANSMISSION (1u << 26u)

#define FEATURE_DENOISED (1u << 27u) /* the denoiser stands in for PLANE_NOISY */
#define FEATURE_STEADY (1u << 28u)   /* the film has PLANE_STEADY */

/* The materials buffer, in rows of 16 bytes. */
#define ALBEDO_TABLE_SIZE 32u /* rows a side */
#define MATERIAL_ROWS 10u
#define MAP_ROWS 2u

/* Keeps the peak of a mirror's highlight finite. */
#define LEAST_ALPHA 0.001f
#define SMOOTH_ALPHA 0.003f /* up to this, glass does not blur */
#define LEAST_SHEEN_ALPHA 0.01f

#define ENVIRONMENT_LEVELS 8u /* the picture, then ever more blurred */

#define FEATURE_LOOP_GUARD (1u << 31u) /* the driver may cut long loops short */

/* Instance.flags */
#define INSTANCE_HAS_UV01 1u /* the four optional vertex planes, in their order */
#define INSTANCE_HAS_UV23 2u
#define INSTANCE_HAS_COLORS 4u
#define INSTANCE_HAS_TANGENTS 8u
#define INSTANCE_LINES 16u
#define INSTANCE_POINTS 32u
#define INSTANCE_MIRRORED 64u
#define INSTANCE_DOUBLE_SIDED 128u
#define INSTANCE_MASKED 256u
#define INSTANCE_SEE_THROUGH 512u /* blended or transmitting */
#define INSTANCE_NO_SHADOW 1024u
#define INSTANCE_HIDDEN 2048u /* also when it has no extent */
#define INSTANCE_SOLID 4096u /* transmitting, with a volume */

/* The last word of a BVH record. A BVH_FOR_* bit, shifted by a child's number, tells that rays of
 * that kind can hit something in the child. */
#define BVH_FOR_ALL 1u
#define BVH_FOR_SHADOWS 16u
#define BVH_FOR_LAYERS 256u
#define BVH_TRIANGLE 4096u
#define BVH_INSTANCE 8192u
#define BVH_RECORD_CELLS 3u

/* In place of a vertex's packed normal. */
#define NO_NORMAL 0x80008000u

/* In place of Hit.instance. */
#define NO_HIT 0xffffffffu

/* In place of Hit.primitive, with NO_HIT: the line of sight ends on the unseen ground. */
#define GROUND_HIT 0xfffffffeu

/* Path.state */
#define PATH_ALIVE 1u
#define PATH_BENT 2u /* no longer the camera's ray */
#define PATH_SCATTERED 4u /* bent at random, by rough glass */
#define PATH_PAST_WIRE 8u /* has met the see-through line or point that was rasterised */
#define PATH_ONE_BEND 256u /* the second byte counts bends; the upper half is path_blur()'s */

/* The film's planes, each a vec4f a pixel. Colours are premultiplied by coverage. */
#define PLANE_LIT 0u    /* radiance without noise; coverage of lit surfaces */
#define PLANE_UNLIT 1u  /* colour that bypasses exposure and tone map; its coverage */
#define PLANE_GROUND 2u /* lights' shadow on it; all its light; coverage; the sky's shadow */
#define PLANE_NOISY 3u  /* sampled radiance; its luminance squared, in the sums */
#define PLANE_ALBEDO 4u /* guide: albedo; roughness */
#define PLANE_NORMAL 5u /* guide: normal; distance; both times the albedo's luminance */
#define PLANE_METER 6u /* reflectance; emitted radiance; unused */
#define PLANE_BEYOND 7u /* the share of the background that shows through glass; its square, if noisy */
/* Luminance that is free of noise, and in the sums its contrast_moments(); in w, that of the
 * environment alone, unshadowed, as a guide. */
#define PLANE_STEADY 8u
#define PLANE_COUNT 9u

/* Where the denoiser leaves PLANE_NOISY and PLANE_BEYOND, among the planes of its buffer. */
#define DENOISED_LIGHT 1u
#define DENOISED_BEYOND 3u

/* The denoiser's stages. */
#define DENOISE_DIVIDE 0u
#define DENOISE_ESTIMATE 1u
#define DENOISE_BLUR 2u

/* Screen tiles are this many pixels a side, and so are the workgroups of per-pixel kernels. */
#define TILE_SIZE 8u

/* Light.flags */
#define LIGHT_SPOT 1u
#define LIGHT_DIRECTIONAL 2u
#define LIGHT_SHADOWS 4u
#define LIGHT_SQUARED_WINDOW 8u
#define LIGHT_ODD_FALLOFF 16u /* anything but the inverse square */
#define LIGHT_POLYNOMIAL 32u
#define LIGHT_SMOOTHSTEP 64u
#define LIGHT_OFF 128u
#define LIGHT_UNLIMITED 256u /* a point or spot light with no range */

#define LIGHT_WORDS 5u /* vec4s in a light, and in a node of their tree */
#define LIGHT_NODE_WORDS 3u
#define LIGHT_TREE_LEVELS 8u
#define LIGHT_LIST_WORDS 128u /* for each tile, with its header */
#define SORT_GROUP_SIZE 256u

/* Status.problems: why a sample has to be drawn again. */
#define PROBLEM_ROUNDS 1u
#define PROBLEM_LAYERS 2u
#define PROBLEM_LOOP_CUT 4u

/* The rasteriser's unit of work, in primitives. */
#define CLUSTER_SIZE 16u
#define RASTER_CULL_GROUP 32u /* clusters */

/* Beside the PEN_FORMAT_* of an image: the picture that stays on the device. */
#define OUTPUT_PICTURE 0xffu

/* These share bits with features that their shaders never test. */
#define FEATURE_RASTER_LINES (1u << 0u)
#define FEATURE_RASTER_POINTS (1u << 1u)
#define FEATURE_PRESENT_DEPTH (1u << 0u)

/* The ground's shadows fade out by this many of the scene's radii. */
#define GROUND_RADII 5.0
