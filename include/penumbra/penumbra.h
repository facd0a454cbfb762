/* Penumbra: a lighting renderer for the CPU and WebGPU. This header is the API's reference.
 *
 * Space    Right-handed, +Y up. Matrices are 16 floats, column-major. Angles are radians.
 * Light    Colours are linear, and scene-linear values are nits. Unless a light names another
 *          unit it is in candela, or in lux if it is directional.
 *          A white Lambertian surface that receives E lux has the scene-linear value E / pi.
 * Structs  Start each from its PEN_*_INIT, or set struct_size to its size and zero the rest.
 *          Zero is taken literally unless the field says otherwise. Arrays of structs are stepped
 *          by the first one's struct_size. Structs that Penumbra fills need struct_size too.
 * Memory   Inputs are copied before a call returns, and outputs go to your memory. A string that
 *          Penumbra hands out lasts until the object that it describes changes or goes.
 * Errors   A call that fails returns a nonzero pen_result, changes nothing and leaves a message
 *          for pen_last_error(). Any call can give PEN_ERROR_INVALID_ARGUMENT (NULL, NaN, a value
 *          out of range) or PEN_ERROR_OUT_OF_MEMORY, and any that takes an id PEN_ERROR_STALE_ID;
 *          the others are named where they apply. Treat a code you don't know as a failure.
 * Threads  One thread at a time may use a renderer, and one a scene. Different renderers and
 *          scenes share nothing, so one thread can load while another draws.
 *          After fork(), the child can draw on the CPU. It gets an error from a GPU if the parent
 *          had already opened or listed one.
 */
#ifndef PENUMBRA_H
#define PENUMBRA_H

#include <float.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PEN_API __attribute__((visibility("default")))
#else
#define PEN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define PEN_VERSION_MAJOR 0
#define PEN_VERSION_MINOR 2
#define PEN_VERSION_PATCH 0

/* ---- Results and callbacks ------------------------------------------------------------------ */

typedef uint32_t pen_result;
enum {
    PEN_OK = 0,
    PEN_ERROR_INVALID_ARGUMENT = 1,
    PEN_ERROR_STALE_ID = 2, /* removed, or of another scene or kind */
    PEN_ERROR_OUT_OF_MEMORY = 3,
    PEN_ERROR_IO = 4,          /* a file could not be read or written */
    PEN_ERROR_BAD_FILE = 5,    /* a file's content is wrong */
    PEN_ERROR_UNSUPPORTED = 6, /* valid, but not something this version does */
    PEN_ERROR_LIMIT = 7,       /* past a stated limit of Penumbra or the adapter */
    PEN_ERROR_IN_USE = 8,      /* something else still refers to it, or a frame is under way */
    PEN_ERROR_CANCELLED = 9,
    PEN_ERROR_NO_ADAPTER = 10,
    PEN_ERROR_DEVICE_LOST = 11, /* make a new renderer; scenes are unharmed */
    PEN_ERROR_GPU = 12
};

/* The version of the library that is running, such as "0.2.0". */
PEN_API const char *pen_version(void);
/* The constant's name, such as "PEN_ERROR_IO". Never NULL. */
PEN_API const char *pen_result_name(pen_result result);
/* Why this thread's latest failed call failed. Never NULL; lasts until its next failure. */
PEN_API const char *pen_last_error(void);

enum { PEN_LOG_INFO = 0, PEN_LOG_WARNING = 1 };

/* Callbacks run on the calling thread, during a call, and must not call back into Penumbra. */
typedef void (*pen_log_fn)(void *user, uint32_t level, const char *message);
/* `fraction` runs from 0 to 1. Return nonzero to stop the work with PEN_ERROR_CANCELLED. */
typedef int (*pen_progress_fn)(void *user, float fraction);

/* ---- Threads -------------------------------------------------------------------------------- */

/* All of Penumbra's work in a process shares one pool of threads. They start when there is work,
 * take none of your signals, and end with a renderer or after an idle second. */
#define PEN_MAX_THREADS 256
/* The count includes the calling thread. 0, the default, means the cores that the process may use,
 * within its affinity and CPU quota. Pictures do not depend on it. */
PEN_API pen_result pen_set_thread_count(uint32_t count);
PEN_API uint32_t pen_get_thread_count(void);

/* A function of yours that runs on the pool, to load or save while the caller draws. It may call
 * Penumbra. Tasks start in order; with a thread count of 1, within pen_task_start(). */
typedef struct pen_task pen_task;
typedef void (*pen_task_fn)(void *user);
PEN_API pen_result pen_task_start(pen_task_fn function, void *user, pen_task **task);
/* NULL counts as done. */
PEN_API int pen_task_is_done(const pen_task *task);
/* Waits for the task, and frees it. Accepts NULL. */
PEN_API void pen_task_finish(pen_task *task);

/* ---- Scenes --------------------------------------------------------------------------------- */

/* Holds meshes, textures, materials, instances, lights and models. Needs no GPU. */
typedef struct pen_scene pen_scene;

/* An id with value 0 means "none". */
/* clang-format off */
typedef struct pen_mesh_id { uint64_t value; } pen_mesh_id;
typedef struct pen_texture_id { uint64_t value; } pen_texture_id;
typedef struct pen_material_id { uint64_t value; } pen_material_id;
typedef struct pen_instance_id { uint64_t value; } pen_instance_id;
typedef struct pen_light_id { uint64_t value; } pen_light_id;
typedef struct pen_profile_id { uint64_t value; } pen_profile_id;
typedef struct pen_model_id { uint64_t value; } pen_model_id;
/* clang-format on */

PEN_API pen_result pen_scene_create(pen_scene **scene);
/* Frees the scene and all that it holds. Accepts NULL. */
PEN_API void pen_scene_destroy(pen_scene *scene);

typedef struct pen_scene_info {
    uint32_t struct_size;
    uint32_t mesh_count, texture_count, material_count, instance_count, light_count;
    uint64_t triangle_count;            /* over all visible instances */
    float bounds_min[3], bounds_max[3]; /* around the visible instances; zeros if there are none */
} pen_scene_info;

#define PEN_SCENE_INFO_INIT                                                                        \
    { .struct_size = sizeof(pen_scene_info) }

PEN_API pen_result pen_scene_get_info(const pen_scene *scene, pen_scene_info *info);

/* Each writes the first `capacity` ids; pen_scene_get_info() tells how many there are. The order
 * is that of creation until something is removed. */
PEN_API pen_result pen_scene_list_materials(const pen_scene *scene, pen_material_id *ids,
                                            size_t capacity);
PEN_API pen_result pen_scene_list_instances(const pen_scene *scene, pen_instance_id *ids,
                                            size_t capacity);
PEN_API pen_result pen_scene_list_lights(const pen_scene *scene, pen_light_id *ids,
                                         size_t capacity);

/* ---- Meshes --------------------------------------------------------------------------------- */

enum { PEN_TOPOLOGY_TRIANGLES = 0, PEN_TOPOLOGY_LINES = 1, PEN_TOPOLOGY_POINTS = 2 };
#define PEN_UV_SET_COUNT 4

/* Front faces are counter-clockwise. Lines and points are one pixel wide and cast no shadow;
 * without normals they are unlit. All arrays but positions may be NULL. */
typedef struct pen_mesh_desc {
    uint32_t struct_size;
    uint32_t topology; /* PEN_TOPOLOGY_* */
    uint32_t vertex_count;
    uint32_t index_count;               /* 0 takes the vertices in order */
    const float *positions;             /* xyz */
    const float *normals;               /* xyz of any length; NULL or zero shades flat */
    const float *tangents;              /* xyz and handedness; NULL derives them from the UVs */
    const float *colors;                /* linear RGBA, which multiplies the base colour */
    const float *uvs[PEN_UV_SET_COUNT]; /* uv, with (0, 0) at a texture's top left */
    const uint32_t *indices;
    const char *name;
    /* Bytes from one vertex's value to the next, for interleaved arrays; 0 means tightly packed. */
    uint32_t position_stride, normal_stride, tangent_stride, color_stride;
    uint32_t uv_strides[PEN_UV_SET_COUNT];
} pen_mesh_desc;

#define PEN_MESH_DESC_INIT                                                                         \
    { .struct_size = sizeof(pen_mesh_desc) }

enum {
    PEN_SHAPE_PLANE = 0,  /* size[0] by size[1], in XY, facing +Z; 1 x 1 cells */
    PEN_SHAPE_SPHERE = 1, /* radius size[0], poles on Y; 48 x 24 cells */
    PEN_SHAPE_TORUS = 2,  /* ring radius size[0] around Z, tube radius size[1]; 64 x 32 cells */
    PEN_SHAPE_BOX = 3     /* size[0] by size[1] by size[2] */
};

/* A mesh centred on the origin, with normals and one UV set. */
typedef struct pen_shape_desc {
    uint32_t struct_size;
    uint32_t shape; /* PEN_SHAPE_* */
    float size[3];
    uint32_t cells[2]; /* along u and v; 0 takes the number given with the shape */
} pen_shape_desc;

/* A square of side 1. */
#define PEN_SHAPE_DESC_INIT                                                                        \
    {                                                                                              \
        .struct_size = sizeof(pen_shape_desc), .size = { 1, 1, 1 }                                 \
    }

/* PEN_ERROR_LIMIT above 2^28 vertices or 2^30 indices. */
PEN_API pen_result pen_scene_add_mesh(pen_scene *scene, const pen_mesh_desc *desc, pen_mesh_id *id);
PEN_API pen_result pen_scene_add_shape(pen_scene *scene, const pen_shape_desc *desc,
                                       pen_mesh_id *id);
/* Deforms a mesh: each array has its vertex_count entries, and NULL keeps what is there. Only
 * attributes that the mesh was made with can be given. */
PEN_API pen_result pen_scene_set_mesh_vertices(pen_scene *scene, pen_mesh_id id,
                                               const float *positions, const float *normals,
                                               const float *tangents);
/* The same with strides: it reads the desc's positions, normals and tangents, and their strides. */
PEN_API pen_result pen_scene_deform_mesh(pen_scene *scene, pen_mesh_id id,
                                         const pen_mesh_desc *desc);
/* The arrays are the scene's own, tightly packed, and last until the mesh changes or goes. It
 * always has indices. */
PEN_API pen_result pen_scene_get_mesh(const pen_scene *scene, pen_mesh_id id, pen_mesh_desc *desc);
/* PEN_ERROR_IN_USE while an instance or a model has it. */
PEN_API pen_result pen_scene_remove_mesh(pen_scene *scene, pen_mesh_id id);

/* ---- Textures ------------------------------------------------------------------------------- */

enum {
    PEN_FORMAT_RGBA8 = 0,   /* four bytes, straight alpha */
    PEN_FORMAT_RGBA32F = 1, /* four floats */
    PEN_FORMAT_R32F = 2,    /* one float */
    PEN_FORMAT_R32U = 3     /* one uint32_t */
};

enum { PEN_TEXTURE_SRGB = 1 << 0 /* RGBA8 only: RGB is sRGB-encoded, not linear */ };

/* Materials take RGBA8 textures, and the environment either kind. Mipmaps are made for you. */
typedef struct pen_texture_desc {
    uint32_t struct_size;
    uint32_t format; /* PEN_FORMAT_RGBA8 or PEN_FORMAT_RGBA32F */
    uint32_t width, height;
    uint32_t flags;     /* PEN_TEXTURE_* */
    uint32_t row_bytes; /* 0: rows are tightly packed */
    const void *pixels; /* top row first */
    const char *name;
} pen_texture_desc;

#define PEN_TEXTURE_DESC_INIT                                                                      \
    { .struct_size = sizeof(pen_texture_desc) }

/* PEN_ERROR_LIMIT above 65,536 pixels a side or 2^28 in all. One that is larger than the adapter
 * allows is reduced when it is drawn, with a warning. */
PEN_API pen_result pen_scene_add_texture(pen_scene *scene, const pen_texture_desc *desc,
                                         pen_texture_id *id);
/* Replaces the pixels; the size may change, the format may not. */
PEN_API pen_result pen_scene_set_texture(pen_scene *scene, pen_texture_id id,
                                         const pen_texture_desc *desc);
/* The pixels are the scene's own, tightly packed, and last until the texture changes or goes. They
 * are NULL for a texture that lives on a device. */
PEN_API pen_result pen_scene_get_texture(const pen_scene *scene, pen_texture_id id,
                                         pen_texture_desc *desc);
/* PEN_ERROR_IN_USE while a material, a light, a model or the environment has it. */
PEN_API pen_result pen_scene_remove_texture(pen_scene *scene, pen_texture_id id);

/* ---- Materials ------------------------------------------------------------------------------ */

enum {
    /* glTF's metallic-roughness model, with its extensions. */
    PEN_SHADING_GGX = 0,
    /* E (base_color max(N.L, 0) + specular_color max(N.H, 0)^shininess), with no 1 / pi. */
    PEN_SHADING_BLINN_PHONG = 1,
    /* The base colour as it is: no light, exposure or tone map. */
    PEN_SHADING_UNLIT = 2,
    /* The textbook form: uncorrelated Smith, and one Fresnel term with F0 mixed by metallic. */
    PEN_SHADING_GGX_TEXTBOOK = 3,
    /* GGX with base_color as the diffuse colour and specular_color as F0. The alpha of its
     * PEN_MAP_SPECULAR_COLOR multiplies the glossiness, 1 - roughness. */
    PEN_SHADING_SPECULAR_GLOSSINESS = 4
};

enum { PEN_ALPHA_OPAQUE = 0, PEN_ALPHA_MASK = 1, PEN_ALPHA_BLEND = 2 };

enum {
    PEN_MATERIAL_DOUBLE_SIDED = 1 << 0,
    /* GGX: compensate for multiple scattering and scale the diffuse term by the specular albedo,
     * so that the material neither gains nor loses energy. Blinn-Phong: divide both terms by pi,
     * so that base_color is an albedo. Loaded files have it. */
    PEN_MATERIAL_CONSERVE_ENERGY = 1 << 1,
    /* GGX: apply specular_weight and specular_color, which otherwise count as 1. */
    PEN_MATERIAL_CUSTOM_SPECULAR = 1 << 2
};

/* The fields from specular_weight on mean what they do in glTF's KHR_materials_* extensions. */
typedef struct pen_material_desc {
    uint32_t struct_size;
    uint32_t shading;    /* PEN_SHADING_* */
    uint32_t flags;      /* PEN_MATERIAL_* */
    uint32_t alpha_mode; /* PEN_ALPHA_* */
    float base_color[3];
    float opacity;      /* 0 to 1; unused by PEN_ALPHA_OPAQUE */
    float alpha_cutoff; /* PEN_ALPHA_MASK keeps what is at least this opaque */
    float metallic;     /* 0 to 1 */
    float roughness;    /* 0 to 1; GGX's alpha is its square */
    float shininess;    /* Blinn-Phong's exponent */
    float emissive[3];  /* scene-linear radiance */
    float specular_color[3];
    float specular_weight;
    float ior; /* at least 1; 0 means 1.5 */
    float clearcoat, clearcoat_roughness;
    float sheen_color[3], sheen_roughness;
    float transmission;
    float thickness; /* 0: a thin wall; above 0: the mesh encloses a volume */
    float attenuation_color[3];
    float attenuation_distance;         /* in world units; 0 means no absorption */
    float iridescence, iridescence_ior; /* an index of 0 means 1.3 */
    float iridescence_thickness[2];     /* least and greatest, in nanometres */
    float anisotropy, anisotropy_rotation;
    float diffuse_transmission, diffuse_transmission_color[3];
} pen_material_desc;

/* A matt light grey to start from. */
#define PEN_MATERIAL_DESC_INIT                                                                     \
    {                                                                                              \
        .struct_size = sizeof(pen_material_desc), .base_color = {0.8f, 0.8f, 0.8f}, .opacity = 1,  \
        .alpha_cutoff = 0.5f, .roughness = 0.5f, .shininess = 32                                   \
    }

/* What a texture drives, and from which channels. Each multiplies the material's own value. */
enum {
    PEN_MAP_BASE_COLOR = 0,                 /* RGB; A is opacity */
    PEN_MAP_METALLIC_ROUGHNESS = 1,         /* G roughness, B metallic */
    PEN_MAP_NORMAL = 2,                     /* RGB, in tangent space, +Y up the image */
    PEN_MAP_OCCLUSION = 3,                  /* R dims ambient and unshadowed environment light */
    PEN_MAP_EMISSIVE = 4,                   /* RGB */
    PEN_MAP_SPECULAR_WEIGHT = 5,            /* A */
    PEN_MAP_SPECULAR_COLOR = 6,             /* RGB */
    PEN_MAP_CLEARCOAT = 7,                  /* R */
    PEN_MAP_CLEARCOAT_ROUGHNESS = 8,        /* G */
    PEN_MAP_CLEARCOAT_NORMAL = 9,           /* RGB */
    PEN_MAP_SHEEN_COLOR = 10,               /* RGB */
    PEN_MAP_SHEEN_ROUGHNESS = 11,           /* A */
    PEN_MAP_TRANSMISSION = 12,              /* R */
    PEN_MAP_THICKNESS = 13,                 /* G */
    PEN_MAP_IRIDESCENCE = 14,               /* R */
    PEN_MAP_IRIDESCENCE_THICKNESS = 15,     /* G runs from the least to the greatest */
    PEN_MAP_ANISOTROPY = 16,                /* RG direction, B strength */
    PEN_MAP_DIFFUSE_TRANSMISSION = 17,      /* A */
    PEN_MAP_DIFFUSE_TRANSMISSION_COLOR = 18 /* RGB */
};

enum { PEN_WRAP_REPEAT = 0, PEN_WRAP_CLAMP = 1, PEN_WRAP_MIRROR = 2 };

/* With none of these, filtering is trilinear and anisotropic. */
enum {
    PEN_FILTER_NEAREST = 1 << 0, /* magnify without blending */
    PEN_FILTER_NO_MIPMAPS = 1 << 1,
    PEN_FILTER_ISOTROPIC = 1 << 2,
    PEN_FILTER_MINIFY_NEAREST = 1 << 3, /* minify without blending a level's texels */
    PEN_FILTER_NEAREST_MIPMAP = 1 << 4  /* take the nearest level, and do not blend two */
};

/* The texture is read at offset + rotate(scale * uv), as in KHR_texture_transform. */
typedef struct pen_map_desc {
    uint32_t struct_size;
    uint32_t uv_set;
    pen_texture_id texture;
    uint32_t wrap[2]; /* PEN_WRAP_* for u and v */
    uint32_t filter;  /* PEN_FILTER_* */
    float offset[2], scale[2], rotation;
    float strength;    /* of a normal or occlusion map */
    uint32_t reserved; /* 0 */
} pen_map_desc;

#define PEN_MAP_DESC_INIT                                                                          \
    { .struct_size = sizeof(pen_map_desc), .scale = {1, 1}, .strength = 1 }

/* `name` may be NULL. */
PEN_API pen_result pen_scene_add_material(pen_scene *scene, const pen_material_desc *desc,
                                          const char *name, pen_material_id *id);
/* Keeps the material's name and maps. */
PEN_API pen_result pen_scene_set_material(pen_scene *scene, pen_material_id id,
                                          const pen_material_desc *desc);
PEN_API pen_result pen_scene_get_material(const pen_scene *scene, pen_material_id id,
                                          pen_material_desc *desc);
/* `slot` is a PEN_MAP_*. A NULL desc or a null texture clears it. */
PEN_API pen_result pen_scene_set_material_map(pen_scene *scene, pen_material_id id, uint32_t slot,
                                              const pen_map_desc *desc);
PEN_API pen_result pen_scene_get_material_map(const pen_scene *scene, pen_material_id id,
                                              uint32_t slot, pen_map_desc *desc);
/* PEN_ERROR_IN_USE while an instance or a model has it. */
PEN_API pen_result pen_scene_remove_material(pen_scene *scene, pen_material_id id);

/* ---- Instances ------------------------------------------------------------------------------ */

enum {
    PEN_INSTANCE_HIDDEN = 1 << 0,
    PEN_INSTANCE_NO_SHADOW = 1 << 1, /* casts none */
    /* It glows but lights nothing, as a bulb that holds a light of its own should. */
    PEN_INSTANCE_NO_LIGHT = 1 << 2
};

/* A mesh with a material, placed in the world. */
typedef struct pen_instance_desc {
    uint32_t struct_size;
    uint32_t flags; /* PEN_INSTANCE_* */
    pen_mesh_id mesh;
    pen_material_id material; /* null: as PEN_MATERIAL_DESC_INIT */
    float transform[16];      /* world from mesh, affine; all zeros means the identity */
} pen_instance_desc;

#define PEN_INSTANCE_DESC_INIT                                                                     \
    { .struct_size = sizeof(pen_instance_desc) }

/* `ids` takes `count` ids, or is NULL. */
PEN_API pen_result pen_scene_add_instances(pen_scene *scene, const pen_instance_desc *descs,
                                           size_t count, pen_instance_id *ids);
PEN_API pen_result pen_scene_set_instance(pen_scene *scene, pen_instance_id id,
                                          const pen_instance_desc *desc);
PEN_API pen_result pen_scene_get_instance(const pen_scene *scene, pen_instance_id id,
                                          pen_instance_desc *desc);
/* In the bulk setters, `stride` is the bytes from one value to the next; 0 means tightly packed. */
PEN_API pen_result pen_scene_set_instance_transforms(pen_scene *scene, const pen_instance_id *ids,
                                                     size_t count, const float *matrices,
                                                     size_t stride);
PEN_API pen_result pen_scene_remove_instances(pen_scene *scene, const pen_instance_id *ids,
                                              size_t count);

/* ---- Lights --------------------------------------------------------------------------------- */

enum {
    PEN_LIGHT_POINT = 0, /* with a radius, a sphere */
    PEN_LIGHT_SPOT = 1,  /* the same behind a cone */
    PEN_LIGHT_DIRECTIONAL = 2,
    PEN_LIGHT_RECT =
        3, /* size[0] wide and size[1] high; it shines from the side that faces its direction */
    PEN_LIGHT_DISC = 4, /* the same, with a radius */
    PEN_LIGHT_TUBE = 5 /* lies along its direction, with a length and a radius; its ends are dark */
};

enum {
    PEN_LIGHT_CAST_SHADOWS = 1 << 0,
    PEN_LIGHT_HIDDEN = 1 << 1, /* switched off */
    PEN_LIGHT_VISIBLE = 1 << 2 /* the camera sees a source that has a size; reflections always do */
};

/* What a light's intensity measures. Its colour and its image filter that. */
enum {
    /* Candelas; a directional light's lux; with a profile, a factor on the profile's candelas. */
    PEN_UNIT_DEFAULT = 0,
    PEN_UNIT_CANDELAS = 1, /* where it is greatest: for an area light, along its normal */
    PEN_UNIT_LUMENS = 2,   /* all that leaves the light, so a narrower spot is brighter */
    PEN_UNIT_NITS = 3      /* the luminance of a source that has a size */
};

enum { PEN_KELVIN_LEAST = 1000, PEN_KELVIN_MOST = 40000 };

/* At distance d, with w = max(1 - (d / range)^4, 0): */
enum {
    PEN_FALLOFF_GLTF = 0,      /* w / d^2 */
    PEN_FALLOFF_THREE = 1,     /* w^2 / d^decay, as in three.js */
    PEN_FALLOFF_POLYNOMIAL = 2 /* w / (attenuation[0] + attenuation[1] d + attenuation[2] d^2) */
};

/* With s running from 0 at the outer angle's cosine to 1 at the inner one's: */
enum { PEN_CONE_GLTF = 0 /* s^2 */, PEN_CONE_SMOOTHSTEP = 1 /* s^2 (3 - 2 s) */ };

#define PEN_RANGE_UNLIMITED FLT_MAX

typedef struct pen_light_desc {
    uint32_t struct_size;
    uint32_t type;  /* PEN_LIGHT_POINT to _TUBE */
    uint32_t flags; /* PEN_LIGHT_CAST_SHADOWS, _HIDDEN, _VISIBLE */
    float position[3];
    float direction[3]; /* the way it shines, of any length but 0; unused by plain points */
    float color[3];
    float intensity;
    float range;  /* nothing beyond it is lit; or PEN_RANGE_UNLIMITED; unused by directional ones */
    float radius; /* of a sphere, disc or tube; the angular radius of a directional light */
    uint32_t falloff;     /* PEN_FALLOFF_* */
    float decay;          /* PEN_FALLOFF_THREE; 2 is physical */
    float attenuation[3]; /* PEN_FALLOFF_POLYNOMIAL; none negative, not all 0 */
    uint32_t cone;        /* PEN_CONE_* */
    /* From the axis, up to pi. With inner >= outer the cone has a hard edge at outer. */
    float inner_angle, outer_angle;
    uint32_t unit; /* PEN_UNIT_* of the intensity */
    /* Shapes the intensity of a point, spot, rect or disc. Its nadir lies along the direction, its
     * plane C90 towards `up`, and C0 towards direction x up. */
    pen_profile_id profile;
    /* A rect shows it. A spot of less than a right angle projects it, its longer side across the
     * cone. Either kind of texture will do, but not one that lives on a device. */
    pen_texture_id image;
    /* Turns a rect, profile or image about the direction. Zeros, or a vector along the direction:
     * +Y, or -Z for a light that points straight down, or +Z for one that points straight up. */
    float up[3];
    float size[2];     /* of a rect */
    float length;      /* of a tube */
    float kelvin;      /* multiplies the colour by pen_kelvin_to_rgb(); 0 for none */
    uint32_t reserved; /* 0 */
} pen_light_desc;

/* A white point light of 1 cd that reaches everything and casts shadows. */
#define PEN_LIGHT_DESC_INIT                                                                        \
    {                                                                                              \
        .struct_size = sizeof(pen_light_desc), .flags = PEN_LIGHT_CAST_SHADOWS,                    \
        .direction = {0, -1, 0}, .color = {1, 1, 1}, .intensity = 1, .range = PEN_RANGE_UNLIMITED, \
        .decay = 2, .attenuation = {0, 0, 1}, .outer_angle = 0.78539816f                           \
    }

/* `ids` takes `count` ids, or is NULL. */
PEN_API pen_result pen_scene_add_lights(pen_scene *scene, const pen_light_desc *descs, size_t count,
                                        pen_light_id *ids);
PEN_API pen_result pen_scene_set_light(pen_scene *scene, pen_light_id id,
                                       const pen_light_desc *desc);
PEN_API pen_result pen_scene_get_light(const pen_scene *scene, pen_light_id id,
                                       pen_light_desc *desc);
PEN_API pen_result pen_scene_set_light_positions(pen_scene *scene, const pen_light_id *ids,
                                                 size_t count, const float *xyz, size_t stride);
PEN_API pen_result pen_scene_set_light_directions(pen_scene *scene, const pen_light_id *ids,
                                                  size_t count, const float *xyz, size_t stride);
PEN_API pen_result pen_scene_set_light_colors(pen_scene *scene, const pen_light_id *ids,
                                              size_t count, const float *rgb, size_t stride);
PEN_API pen_result pen_scene_set_light_intensities(pen_scene *scene, const pen_light_id *ids,
                                                   size_t count, const float *values,
                                                   size_t stride);
PEN_API pen_result pen_scene_remove_lights(pen_scene *scene, const pen_light_id *ids, size_t count);

/* The intensity, in another PEN_UNIT_*, that gives the same light as `desc`. */
PEN_API pen_result pen_scene_convert_light_intensity(const pen_scene *scene,
                                                     const pen_light_desc *desc, uint32_t unit,
                                                     float *intensity);
/* The colour of a black body, at luminance 1, from PEN_KELVIN_LEAST to _MOST. 0 gives white. */
PEN_API pen_result pen_kelvin_to_rgb(float kelvin, float rgb[3]);

/* The name of whatever has an id of this value: a loaded instance or light has its node's, and
 * a model its file's. It is "" if there is no name, and NULL if the id is stale. */
PEN_API const char *pen_scene_get_name(const pen_scene *scene, uint64_t id_value);

/* ---- Light from all around ------------------------------------------------------------------ */

enum {
    PEN_ENVIRONMENT_NONE = 0,
    PEN_ENVIRONMENT_STUDIO = 1, /* soft boxes in a grey room; lights a model well at exposure 0 */
    /* Equirectangular: u = 0.5 + atan2(z, x) / 2 pi, v = acos(y) / pi. */
    PEN_ENVIRONMENT_TEXTURE = 2,
    /* A clear sky and a sun that casts shadows, in nits and lux: up to 100,000 lux. */
    PEN_ENVIRONMENT_DAYLIGHT = 3
};

enum { PEN_UP_Y = 0, PEN_UP_Z = 1 };

typedef struct pen_environment_desc {
    uint32_t struct_size;
    uint32_t source; /* PEN_ENVIRONMENT_* */
    pen_texture_id texture;
    float intensity;   /* multiplies the source */
    float rotation;    /* about +Y, turning +Z towards +X */
    float ambient[3];  /* every lit surface gains its base colour times this, whatever the source */
    uint32_t reserved; /* 0 */
    /* For daylight. The azimuth runs from +Z towards +X; below the horizon, dusk falls. */
    float sun_azimuth, sun_elevation;
    float turbidity; /* from 2, very clear, to 10, hazy; 0 means 2.5 */
    /* PEN_UP_*: the vertical of all this, and of the ground. With Z, the directions above are those
     * of a world that is turned about X, so that +Y becomes +Z and +Z becomes -Y. */
    uint32_t up_axis;
} pen_environment_desc;

/* The studio. */
#define PEN_ENVIRONMENT_DESC_INIT                                                                  \
    {                                                                                              \
        .struct_size = sizeof(pen_environment_desc), .source = PEN_ENVIRONMENT_STUDIO,             \
        .intensity = 1                                                                             \
    }

/* A new scene has no environment and no ambient term. */
PEN_API pen_result pen_scene_set_environment(pen_scene *scene, const pen_environment_desc *desc);
PEN_API pen_result pen_scene_get_environment(const pen_scene *scene, pen_environment_desc *desc);

/* ---- Cameras -------------------------------------------------------------------------------- */

enum { PEN_PROJECTION_PERSPECTIVE = 0, PEN_PROJECTION_ORTHOGRAPHIC = 1 };

/* The picture's shape sets the horizontal extent. */
typedef struct pen_camera_desc {
    uint32_t struct_size;
    uint32_t projection; /* PEN_PROJECTION_* */
    float eye[3], target[3];
    float up[3];  /* zeros: +Y. If it lies along the view, another axis is taken */
    float fov_y;  /* perspective: the full vertical angle; 0 means 45 degrees */
    float height; /* orthographic: the full vertical extent, in world units */
    float z_near; /* along the view axis; 0 means a ten-thousandth of the way to the target */
    float z_far;  /* 0 means no limit */
    /* Lens shift: moves the view right and up, in shares of the picture's width and height. */
    float shift[2];
    float pixel_aspect; /* a pixel's width over its height, which is fy / fx; 0 means 1 */
} pen_camera_desc;

/* Looks at the origin from +Z. */
#define PEN_CAMERA_DESC_INIT                                                                       \
    {                                                                                              \
        .struct_size = sizeof(pen_camera_desc), .eye = { 0, 0, 1 }                                 \
    }

/* Moves eye and target so that the visible instances fill a picture of that aspect (width over
 * height), seen from the same direction as before. Sets an orthographic camera's height. */
PEN_API pen_result pen_scene_frame_camera(const pen_scene *scene, float aspect,
                                          pen_camera_desc *camera);
/* The camera looks down its -Z. Clip depth is reversed: 1 at z_near, 0 at z_far; an orthographic
 * camera with no z_far reaches 0 at 1,000 times the target's distance. Either may be NULL. */
PEN_API pen_result pen_camera_get_matrices(const pen_camera_desc *camera, float aspect,
                                           float view_from_world[16], float clip_from_view[16]);
/* Intrinsics are fx, fy, cx and cy, in pixels from the top left corner of a picture of this size:
 * pixel (x, y) has its centre at (x + 0.5, y + 0.5), so add 0.5 to OpenCV's cx and cy. For an
 * orthographic camera, fx and fy are pixels to a unit. They stand for fov_y or height, shift and
 * pixel_aspect. */
PEN_API pen_result pen_camera_set_intrinsics(pen_camera_desc *camera, uint32_t width,
                                             uint32_t height, const float intrinsics[4]);
PEN_API pen_result pen_camera_get_intrinsics(const pen_camera_desc *camera, uint32_t width,
                                             uint32_t height, float intrinsics[4]);
/* Sets eye, target and up from a matrix that only turns and moves. The camera looks down its -Z
 * with +Y up. The target keeps its distance, unless floats could then not hold the direction. */
PEN_API pen_result pen_camera_set_pose(pen_camera_desc *camera, const float world_from_camera[16]);

/* ---- Files ---------------------------------------------------------------------------------- */

/* Supplies a file that a model names. Set *bytes and *size and return 0, or return nonzero if there
 * is no such file. Penumbra copies the bytes before it calls again or returns. */
typedef int (*pen_read_fn)(void *user, const char *path, const void **bytes, size_t *size);
/* Tells of a file that the result depends on: one that was read, or with `bytes` NULL, one that was
 * looked for and could not be. For watching files, or knowing when a picture is out of date. */
typedef void (*pen_dependency_fn)(void *user, const char *path, const void *bytes, size_t size);

enum {
    PEN_LOAD_STRICT = 1 << 0, /* whatever would be a warning is an error */
    PEN_LOAD_UPRIGHT =
        1 << 1 /* a JPEG that is loaded as a texture is turned as its Exif data says */
};

typedef struct pen_load_desc {
    uint32_t struct_size;
    uint32_t flags; /* PEN_LOAD_* */
    /* No file outside this folder is read, links included; "/" allows all. With NULL, a model
     * reads only in and below its own folder, and images in a "textures" folder beside that. */
    const char *asset_root;
    const char *scene; /* a glTF scene's name or index; NULL takes the file's default */
    pen_read_fn read;  /* if set, it replaces the file system */
    pen_log_fn log;    /* NULL prints warnings on standard error */
    pen_progress_fn progress;
    void *user; /* for all the callbacks */
    pen_dependency_fn dependency;
} pen_load_desc;

#define PEN_LOAD_DESC_INIT                                                                         \
    { .struct_size = sizeof(pen_load_desc) }

enum { PEN_FILES_MODEL = 1 << 0, PEN_FILES_TEXTURE = 1 << 1, PEN_FILES_ENVIRONMENT = 1 << 2 };

/* For file choosers: the usual extensions, such as ".glb", of the formats that are read for these
 * PEN_FILES_* uses, and NULL past the last. Loading itself goes by a file's content. */
PEN_API const char *pen_file_extension(uint32_t uses, uint32_t index);

/* Adds a glTF, GLB, OBJ, STL or PLY file's content as one model, in its rest pose. `desc` and `id`
 * may be NULL. Gives PEN_ERROR_IO, _BAD_FILE, _UNSUPPORTED, _LIMIT or _CANCELLED, with the file and
 * the place in the message. */
PEN_API pen_result pen_scene_load_file(pen_scene *scene, const char *path,
                                       const pen_load_desc *desc, pen_model_id *id);
/* The same from memory. `name` appears in messages, and the files that the model names are looked
 * for relative to it, through desc->read alone: without that, none is read. */
PEN_API pen_result pen_scene_load_memory(pen_scene *scene, const void *bytes, size_t size,
                                         const char *name, const pen_load_desc *desc,
                                         pen_model_id *id);
/* Adds a PNG, JPEG, WebP, KTX2, TGA or BMP file as an RGBA8 texture with these PEN_TEXTURE_* flags,
 * or a Radiance or EXR file as an RGBA32F one. Errors as for pen_scene_load_file(). */
PEN_API pen_result pen_scene_load_texture(pen_scene *scene, const char *path, uint32_t flags,
                                          const pen_load_desc *desc, pen_texture_id *id);
/* The same from a file's bytes. `name` appears in messages, and may be NULL. */
PEN_API pen_result pen_scene_load_texture_memory(pen_scene *scene, const void *bytes, size_t size,
                                                 const char *name, uint32_t flags,
                                                 const pen_load_desc *desc, pen_texture_id *id);

/* Adds an IES file (LM-63, Type A, B or C) as a profile for lights. Errors as for
 * pen_scene_load_file(); PEN_ERROR_LIMIT above 10,000 angles either way. */
PEN_API pen_result pen_scene_load_profile(pen_scene *scene, const char *path,
                                          const pen_load_desc *desc, pen_profile_id *id);
PEN_API pen_result pen_scene_load_profile_memory(pen_scene *scene, const void *bytes, size_t size,
                                                 const char *name, const pen_load_desc *desc,
                                                 pen_profile_id *id);
/* PEN_ERROR_IN_USE while a light or a model has it. */
PEN_API pen_result pen_scene_remove_profile(pen_scene *scene, pen_profile_id id);

/* ---- Models: what one file added ------------------------------------------------------------ */

typedef struct pen_model_info {
    uint32_t struct_size;
    uint32_t node_count, camera_count, animation_count, variant_count;
    uint32_t scene_count;                                 /* in the file; one of them is loaded */
    uint32_t instance_count, light_count, material_count; /* those that are still in the scene */
    uint32_t up_axis; /* PEN_UP_*, by its format's custom: Z for STL. Loading turns nothing */
} pen_model_info;

#define PEN_MODEL_INFO_INIT                                                                        \
    { .struct_size = sizeof(pen_model_info) }

#define PEN_INDEX_NONE UINT32_MAX
#define PEN_INDEX_ALL (UINT32_MAX - 1)

PEN_API pen_result pen_scene_get_model_info(const pen_scene *scene, pen_model_id id,
                                            pen_model_info *info);
/* Each writes the first `capacity` ids of the model's own, in the file's order. */
PEN_API pen_result pen_scene_list_model_instances(const pen_scene *scene, pen_model_id id,
                                                  pen_instance_id *ids, size_t capacity);
PEN_API pen_result pen_scene_list_model_lights(const pen_scene *scene, pen_model_id id,
                                               pen_light_id *ids, size_t capacity);
PEN_API pen_result pen_scene_list_model_materials(const pen_scene *scene, pen_model_id id,
                                                  pen_material_id *ids, size_t capacity);
/* The same for the instances that have this name, or lie under a node that has it. *count tells how
 * many there are. */
PEN_API pen_result pen_scene_find_model_instances(const pen_scene *scene, pen_model_id id,
                                                  const char *name, pen_instance_id *ids,
                                                  size_t capacity, size_t *count);
/* The box around its visible instances, in world space and the current pose; zeros if it has none.
 */
PEN_API pen_result pen_scene_get_model_bounds(const pen_scene *scene, pen_model_id id,
                                              float bounds_min[3], float bounds_max[3]);
/* In these three, any output may be NULL. The camera is in world space, in the current pose. */
PEN_API pen_result pen_scene_get_model_camera(const pen_scene *scene, pen_model_id id,
                                              uint32_t index, const char **name,
                                              pen_camera_desc *camera);
PEN_API pen_result pen_scene_get_model_animation(const pen_scene *scene, pen_model_id id,
                                                 uint32_t index, const char **name, float *seconds);
PEN_API pen_result pen_scene_get_model_variant(const pen_scene *scene, pen_model_id id,
                                               uint32_t index, const char **name);
/* The same camera for a picture of this aspect (width over height). If that is narrower than the
 * frame that the file gives, the view is made taller, so that all of the frame is in it. */
PEN_API pen_result pen_scene_fit_model_camera(const pen_scene *scene, pen_model_id id,
                                              uint32_t index, float aspect,
                                              pen_camera_desc *camera);
/* The first camera with this name or, failing that, on a node with it; else PEN_INDEX_NONE. */
PEN_API pen_result pen_scene_find_model_camera(const pen_scene *scene, pen_model_id id,
                                               const char *name, uint32_t *index);
/* Places the whole model, its lights and cameras too. */
PEN_API pen_result pen_scene_set_model_transform(pen_scene *scene, pen_model_id id,
                                                 const float world_from_model[16]);
PEN_API pen_result pen_scene_get_model_transform(const pen_scene *scene, pen_model_id id,
                                                 float world_from_model[16]);
/* Poses the model at a time, which is clamped to each animation's length. PEN_INDEX_NONE gives the
 * rest pose; PEN_INDEX_ALL plays every animation that moves nothing that an earlier one moves. */
PEN_API pen_result pen_scene_set_model_pose(pen_scene *scene, pen_model_id id, uint32_t animation,
                                            float seconds);
/* PEN_INDEX_NONE gives the default materials. */
PEN_API pen_result pen_scene_set_model_variant(pen_scene *scene, pen_model_id id, uint32_t variant);
/* Adds a second model, as this one now is, which can be placed, posed and edited apart from it. It
 * has its own instances, lights and materials, and shares the textures and the meshes that do not
 * deform. */
PEN_API pen_result pen_scene_copy_model(pen_scene *scene, pen_model_id id, pen_model_id *copy);
/* Removes all that the file added, but for meshes, materials and textures that others now use. */
PEN_API pen_result pen_scene_remove_model(pen_scene *scene, pen_model_id id);

/* ---- Renderers ------------------------------------------------------------------------------ */

/* Owns a device and its pipelines, and a copy of the scene that it drew last: it uploads only what
 * changed since, and everything when given another scene. */
typedef struct pen_renderer pen_renderer;

enum { PEN_ADAPTER_DISCRETE = 0, PEN_ADAPTER_INTEGRATED = 1, PEN_ADAPTER_SOFTWARE = 2 };

typedef struct pen_adapter_info {
    uint32_t struct_size;
    uint32_t kind; /* PEN_ADAPTER_* */
    char name[128];
    char driver[128];
    char backend[16]; /* "CPU", "Vulkan", "Metal", "D3D12" or "WebGPU" */
} pen_adapter_info;

#define PEN_ADAPTER_INFO_INIT                                                                      \
    { .struct_size = sizeof(pen_adapter_info) }

/* Fills up to `capacity` entries, best first, and sets *count to how many adapters there are. */
PEN_API pen_result pen_list_adapters(pen_adapter_info *infos, size_t capacity, size_t *count);

enum { PEN_RENDERER_TIME_PASSES = 1 << 0 /* where the adapter has timestamps */ };

typedef struct pen_renderer_desc {
    uint32_t struct_size;
    uint32_t flags; /* PEN_RENDERER_* */
    /* NULL or "auto": a GPU if there is one, else the CPU back end, which "cpu" and "software"
     * name. Or an index into pen_list_adapters(), or part of an adapter's name or driver. */
    const char *adapter;
    pen_log_fn log;           /* NULL prints warnings on standard error */
    pen_progress_fn progress; /* called while a picture takes more than one step */
    void *user;
} pen_renderer_desc;

#define PEN_RENDERER_DESC_INIT                                                                     \
    { .struct_size = sizeof(pen_renderer_desc) }

/* `desc` may be NULL. Gives PEN_ERROR_NO_ADAPTER or _GPU. A browser cannot block, so there this
 * call and pen_render() give PEN_ERROR_UNSUPPORTED: use the begin and poll forms. */
PEN_API pen_result pen_renderer_create(const pen_renderer_desc *desc, pen_renderer **renderer);
/* Poll until *ready is 1 or there is an error; destroy the renderer in either case. */
PEN_API pen_result pen_renderer_create_begin(const pen_renderer_desc *desc,
                                             pen_renderer **renderer);
PEN_API pen_result pen_renderer_create_poll(pen_renderer *renderer, int *ready);
/* Abandons a frame that is under way. Accepts NULL. */
PEN_API void pen_renderer_destroy(pen_renderer *renderer);
PEN_API pen_result pen_renderer_get_adapter(const pen_renderer *renderer, pen_adapter_info *info);

/* ---- Drawing -------------------------------------------------------------------------------- */

enum {
    PEN_SHADOWS_LIGHTS = 0, /* from each light that has PEN_LIGHT_CAST_SHADOWS */
    PEN_SHADOWS_OFF = 1,
    PEN_SHADOWS_ALL = 2 /* the environment is sampled and shadowed too */
};

enum {
    PEN_TONEMAP_NEUTRAL = 0, /* Khronos PBR Neutral */
    PEN_TONEMAP_AGX = 1,
    PEN_TONEMAP_ACES = 2, /* three.js's fit, with its division by 0.6 */
    PEN_TONEMAP_REINHARD = 3,
    PEN_TONEMAP_NONE = 4
};

enum { PEN_TRANSFER_SRGB = 0, PEN_TRANSFER_GAMMA_22 = 1, PEN_TRANSFER_LINEAR = 2 };

enum {
    PEN_BACKGROUND_COLOR = 0,
    PEN_BACKGROUND_TRANSPARENT = 1,
    PEN_BACKGROUND_ENVIRONMENT = 2,
    PEN_BACKGROUND_IMAGE = 3
};

/* From PEN_VIEW_ALBEDO on, a view shows data at pixel centres, with no exposure or tone map. A
 * float image holds the values themselves, and a byte image a picture of them. */
enum {
    PEN_VIEW_COMBINED = 0,
    PEN_VIEW_DIFFUSE = 1,
    PEN_VIEW_SPECULAR = 2,
    PEN_VIEW_ALBEDO = 3,
    PEN_VIEW_NORMAL = 4,      /* the unit shading normal, in world space */
    PEN_VIEW_DEPTH = 5,       /* world units along the view axis; 0 where there is nothing */
    PEN_VIEW_ID = 6,          /* 1 + the index in pen_scene_list_instances(); 0 for nothing */
    PEN_VIEW_LIGHT_COUNT = 7, /* lights whose range and cone hold the surface point */
    /* The lux that fall on the surface, with the desc's samples, shadows and bounces. In bytes,
     * false colours over a scale. */
    PEN_VIEW_ILLUMINANCE = 8
};

enum {
    /* Meter the picture, then add exposure_ev. For a steady sequence, meter one frame and pass
     * its pen_frame_stats.exposure_ev to the others. */
    PEN_RENDER_AUTO_EXPOSURE = 1 << 0,
    /* Draw one quick sample of the still's light a call, with few rays, reused over space and time.
     * While scene, camera and desc stay the same, calls refine the picture towards the exact one,
     * until pen_frame_stats.converged; a discrete GPU may then draw several samples a call. A
     * picture that needs tiles is drawn as a still. */
    PEN_RENDER_INTERACTIVE = 1 << 1,
    PEN_RENDER_GROUND = 1 << 2, /* an unseen floor under the scene catches shadows */
    PEN_RENDER_NO_DENOISE = 1 << 3,
    PEN_RENDER_DITHER = 1 << 4, /* break up banding in byte images, by less than one level */
    /* For tests and comparisons: loop over every light at every pixel, with no culling. */
    PEN_RENDER_BRUTE_FORCE = 1 << 5,
    PEN_RENDER_FIXED_GROUND =
        1 << 6 /* the floor lies at ground_y, not at the scene's lowest point */
};

/* How the first surface at each pixel is found. The pictures differ only along edges. */
enum { PEN_VISIBILITY_AUTO = 0, PEN_VISIBILITY_RASTER = 1, PEN_VISIBILITY_RAYS = 2 };

typedef struct pen_render_desc {
    uint32_t struct_size;
    uint32_t width, height;    /* up to 65,536; a large still is drawn in tiles */
    uint32_t flags;            /* PEN_RENDER_* */
    uint32_t samples;          /* a pixel; 1 is one, at its centre; 0 spends them as needed */
    uint32_t shadows;          /* PEN_SHADOWS_* */
    uint32_t bounces;          /* of indirect light, up to 32; any also shadows the environment */
    uint32_t ray_budget;       /* shadow rays and bounces of a moving frame, up to 4; 0 means 2 */
    float exposure_ev;         /* stops: 0 multiplies by 1 */
    uint32_t tonemap;          /* PEN_TONEMAP_* */
    uint32_t transfer;         /* PEN_TRANSFER_* */
    uint32_t view;             /* PEN_VIEW_* */
    uint32_t background;       /* PEN_BACKGROUND_* */
    float background_color[3]; /* the output's own value: no exposure, tone map or encoding */
    uint32_t visibility;       /* PEN_VISIBILITY_* */
    float ground_y;            /* for PEN_RENDER_FIXED_GROUND, along the environment's up_axis */
    uint32_t seed;             /* another gives the same picture with other noise */
    float white_balance; /* the kelvin of the light that byte images show as white; 0 for none */
    /* For PEN_BACKGROUND_IMAGE: an RGBA8 photograph in sRGB, scaled to cover the picture and
     * cropped about its middle. It takes no exposure or tone map, lights nothing, and its alpha is
     * unused. */
    pen_texture_id background_image;
    /* The ends of PEN_VIEW_ILLUMINANCE's scale. Zeros: three decades that suit the exposure. */
    float lux_range[2];
    /* Of what stands on the ground at the camera's target, which sets the size of its contact
     * shadow. 0 means the whole scene's. */
    float subject_radius;
    uint32_t reserved; /* 0 */
} pen_render_desc;

/* The command's picture: traced, denoised and metered. A zeroed desc has direct light alone. */
#define PEN_RENDER_DESC_INIT                                                                       \
    {                                                                                              \
        .struct_size = sizeof(pen_render_desc), .width = 1280, .height = 720,                      \
        .flags = PEN_RENDER_AUTO_EXPOSURE | PEN_RENDER_DITHER, .shadows = PEN_SHADOWS_ALL,         \
        .bounces = 32, .background_color = {0.6f, 0.6f, 0.6f},                                     \
    }

/* What an image receives. All but the picture are taken at pixel centres, and never blended. */
enum {
    /* RGBA8: finished. RGBA32F: scene-linear, before exposure and tone map. Straight alpha. */
    PEN_CONTENT_PICTURE = 0,
    /* These hold what the PEN_VIEW_* of that name does; alpha is 1 on a surface, else 0. */
    PEN_CONTENT_ALBEDO = 1, /* RGBA32F or RGBA8 */
    PEN_CONTENT_NORMAL = 2, /* RGBA32F or RGBA8 */
    PEN_CONTENT_DEPTH = 3,  /* R32F */
    PEN_CONTENT_ID = 4,     /* R32U */
    PEN_CONTENT_OBJECT = 5, /* R32U: pen_label.id, or 0 for nothing */
    /* R32F. pen_render() needs that view for it; pen_stage_render() draws it beside any. */
    PEN_CONTENT_ILLUMINANCE = 6
};

/* What an RGBA8 image's values mean, for its file to say. Data is unstated. */
enum {
    PEN_ENCODING_UNSTATED = 0,
    PEN_ENCODING_SRGB = 1,
    PEN_ENCODING_GAMMA_22 = 2,
    PEN_ENCODING_LINEAR = 3
};

/* Your memory for a picture: top row first. */
typedef struct pen_image_desc {
    uint32_t struct_size;
    uint32_t content; /* PEN_CONTENT_* */
    uint32_t format;  /* PEN_FORMAT_* */
    uint32_t width, height;
    uint32_t reserved; /* 0 */
    void *pixels;
    size_t pixels_size;  /* bytes available at `pixels` */
    size_t row_stride;   /* bytes from one row to the next; 0 if they are tightly packed */
    uint32_t encoding;   /* PEN_ENCODING_*, for pen_image_save(); pen_stage_render() sets it */
    uint32_t reserved_2; /* 0 */
} pen_image_desc;

/* A finished picture in RGBA8. */
#define PEN_IMAGE_DESC_INIT                                                                        \
    { .struct_size = sizeof(pen_image_desc) }

/* Draws the scene, waits, and fills up to 8 images, each of the desc's size. With none, the picture
 * stays on the device for pen_present(). Gives PEN_ERROR_LIMIT, _CANCELLED, _DEVICE_LOST or _GPU;
 * the images' content is then unspecified. A scene with nothing to light it gets a warning. */
PEN_API pen_result pen_render(pen_renderer *renderer, const pen_scene *scene,
                              const pen_camera_desc *camera, const pen_render_desc *desc,
                              const pen_image_desc *images, size_t image_count);
/* The same without waiting: poll until *done is 1 or there is an error. The scene may change or go
 * once this returns; the images' pixels must stay. PEN_ERROR_IN_USE while a frame is under way. */
PEN_API pen_result pen_render_begin(pen_renderer *renderer, const pen_scene *scene,
                                    const pen_camera_desc *camera, const pen_render_desc *desc,
                                    const pen_image_desc *images, size_t image_count);
PEN_API pen_result pen_render_poll(pen_renderer *renderer, int *done);

#define PEN_MAX_TIMED_PASSES 16

/* Of the frame that finished last. */
typedef struct pen_frame_stats {
    uint32_t struct_size;
    uint32_t samples;        /* in the picture so far */
    uint32_t converged;      /* 1 once another identical call would not change the picture */
    float exposure_ev;       /* as applied, metering included */
    float cpu_ms;            /* spent uploading, encoding and submitting */
    float bvh_build_ms;      /* the part of cpu_ms that went into ray-tracing hierarchies */
    uint64_t uploaded_bytes; /* scene data sent for this frame */
    uint64_t gpu_bytes;      /* in all of the renderer's buffers and textures */
    uint64_t bvh_bytes;      /* the part of gpu_bytes that is ray-tracing hierarchies */
    uint32_t pipelines_compiled, gpu_allocations; /* since the renderer was made */
    uint32_t draw_calls;
    uint32_t pass_count; /* 0 without PEN_RENDERER_TIME_PASSES */
    float pass_ms[PEN_MAX_TIMED_PASSES];
    char pass_names[PEN_MAX_TIMED_PASSES][16];
    uint32_t reduced_textures; /* drawn smaller than they are, to fit; the environment counts */
    uint32_t reserved;
} pen_frame_stats;

#define PEN_FRAME_STATS_INIT                                                                       \
    { .struct_size = sizeof(pen_frame_stats) }

PEN_API pen_result pen_renderer_get_stats(const pen_renderer *renderer, pen_frame_stats *stats);

/* Writes an image in the format that the path ends with: .png, .webp or .jpg (laid over white) from
 * RGBA8, .exr from any other format, .npy from any. R32U and R32F go to .png as 16-bit grey: ids as
 * they are, and depth times 1,000, with 0 for more than 65,535. The file appears whole or not at
 * all, and a failure leaves an earlier one as it was. Gives PEN_ERROR_IO, _UNSUPPORTED or _LIMIT.
 */
PEN_API pen_result pen_image_save(const pen_image_desc *image, const char *path);

/* ---- Labels, for data sets ------------------------------------------------------------------ */

/* An object is a model, or an instance that belongs to none. The models come first. */
typedef struct pen_label {
    uint32_t struct_size;
    uint32_t id;        /* 1 + its place in the list */
    pen_model_id model; /* one of these two is null */
    pen_instance_id instance;
    const char *name;   /* as pen_scene_get_name() gives it */
    size_t pixel_count; /* of its pixels in the image */
    float world_from_object[16];
    /* Around what is not hidden of it, in its own space and in the world's; zeros if all is. */
    float box_min[3], box_max[3];
    float bounds_min[3], bounds_max[3];
    uint32_t rect[4]; /* around its pixels: x, y, width and height; zeros if there are none */
} pen_label;

#define PEN_LABEL_INIT                                                                             \
    { .struct_size = sizeof(pen_label) }

/* Fills up to `capacity` entries, and sets *count to how many objects there are. `objects` is NULL,
 * or a PEN_CONTENT_OBJECT image of the scene as it is now. */
PEN_API pen_result pen_scene_get_labels(const pen_scene *scene, const pen_image_desc *objects,
                                        pen_label *labels, size_t capacity, size_t *count);

/* ---- Stages: the command's picture, in a few calls ------------------------------------------ */

/* Files and options, from which it makes a scene, a camera, light and exposure as `penumbra render`
 * does, and so gives the same bytes. One thread at a time may use a stage.
 *
 *   pen_stage *stage;
 *   pen_image_desc image = PEN_IMAGE_DESC_INIT;
 *   pen_stage_create(NULL, &stage);
 *   pen_stage_add(stage, "chair.glb");
 *   pen_stage_set(stage, "background", "white");
 *   pen_stage_render(stage, NULL, 0, &image, 1);
 *   pen_image_save(&image, "chair.png");
 *   pen_stage_destroy(stage);
 */
typedef struct pen_stage pen_stage;

typedef struct pen_stage_desc {
    uint32_t struct_size;
    uint32_t flags;           /* 0 */
    pen_read_fn read;         /* if set, models and environments are read through it */
    pen_log_fn log;           /* NULL prints warnings on standard error */
    pen_progress_fn progress; /* of loading, and of drawing on the stage's own renderer */
    void *user;               /* for the three callbacks */
} pen_stage_desc;

#define PEN_STAGE_DESC_INIT                                                                        \
    { .struct_size = sizeof(pen_stage_desc) }

/* `desc` may be NULL. A new stage is empty, and needs no device until it draws. */
PEN_API pen_result pen_stage_create(const pen_stage_desc *desc, pen_stage **stage);
/* Frees its scene, renderer and pixels too. Accepts NULL. */
PEN_API void pen_stage_destroy(pen_stage *stage);

/* Loads a model, or a scene file (.json), beside what the stage has. Errors as for
 * pen_scene_load_file(). */
PEN_API pen_result pen_stage_add(pen_stage *stage, const char *path);

/* Sets an option as its flag does, over any scene file's key: ("size", "512x512"). An underscore
 * in the name stands for a hyphen. A repeated option, such as "light", adds to its list. Of "eye",
 * "pose", "orbit" and "camera", the latest holds. A NULL value takes back what was set, or empties
 * a list. Whether the options suit each other and the models is checked at the next call that needs
 * them. Set "scene", "strict" and "asset-root" before adding files, which are otherwise loaded
 * again, with new ids. */
PEN_API pen_result pen_stage_set(pen_stage *stage, const char *name, const char *value);
/* The value that holds, as pen_stage_set() takes it. It lasts until the next call on the stage. */
PEN_API pen_result pen_stage_get(pen_stage *stage, const char *name, const char **value);

/* Draws a frame, which is 0 but in a turntable or an animation, and fills up to 8 images. For an
 * image with NULL pixels, or with the pixels that the last call gave it, the stage sets the size
 * and lends the memory, until it next draws. With a NULL renderer it makes and keeps its own, on
 * the option "adapter". Errors as for pen_stage_add(), pen_renderer_create() and pen_render(). */
PEN_API pen_result pen_stage_render(pen_stage *stage, pen_renderer *renderer, uint32_t frame,
                                    pen_image_desc *images, size_t image_count);
/* The camera and the statistics of the frame that was drawn last. Either may be NULL. */
PEN_API pen_result pen_stage_get_drawn(const pen_stage *stage, pen_camera_desc *camera,
                                       pen_frame_stats *stats);

/* What --camera-json writes for that frame: the camera, and each object's pose, boxes and pixel
 * count. It finds the pixels with a quick picture of its own, on a renderer as for
 * pen_stage_render(). Call it before changing the stage; the text lasts until it is called again.
 */
PEN_API pen_result pen_stage_get_camera_json(pen_stage *stage, pen_renderer *renderer,
                                             const char **json);

typedef struct pen_stage_info {
    uint32_t struct_size;
    uint32_t width, height;
    uint32_t frame_count; /* 1 for a still */
    uint32_t model_count;
} pen_stage_info;

#define PEN_STAGE_INFO_INIT                                                                        \
    { .struct_size = sizeof(pen_stage_info) }

PEN_API pen_result pen_stage_get_info(pen_stage *stage, pen_stage_info *info);
/* The stage's scene, which lasts as long as it does. What you add is framed, lit and drawn with the
 * rest, and what you change stays until an option changes it. Move and remove its models with the
 * two calls below. */
PEN_API pen_result pen_stage_get_scene(pen_stage *stage, pen_scene **scene);
/* Models count from 0, in the order in which they were added. */
PEN_API pen_result pen_stage_get_model(pen_stage *stage, uint32_t index, pen_model_id *id);
/* For any model of its scene. The stage's own are then turned by a turntable, and saved, from
 * there. */
PEN_API pen_result pen_stage_place_model(pen_stage *stage, pen_model_id id,
                                         const float world_from_model[16]);
PEN_API pen_result pen_stage_remove_model(pen_stage *stage, pen_model_id id);
/* Adds a light to its scene, from text as for the option "light". `id` may be NULL. */
PEN_API pen_result pen_stage_add_light(pen_stage *stage, const char *text, pen_light_id *id);
/* Edit and read the light or material whose id has this value, by the keys of PEN_OPTIONS_LIGHT or
 * _MATERIAL. Each assignment is "KEY=VALUE". The value lasts until the next call on the stage. */
PEN_API pen_result pen_stage_set_keys(pen_stage *stage, uint64_t id_value,
                                      const char *const *assignments, size_t count);
PEN_API pen_result pen_stage_get_key(pen_stage *stage, uint64_t id_value, const char *key,
                                     const char **value);
/* For calling pen_render() yourself, as a browser or a window must: poses the scene for a frame,
 * and gives the camera and the desc that the options ask for. Either may be NULL. */
PEN_API pen_result pen_stage_prepare(pen_stage *stage, uint32_t frame, pen_camera_desc *camera,
                                     pen_render_desc *desc);
/* Writes a scene file: the models, the options, the lights, and the edits to the models' lights and
 * materials. Meshes that you made are not in it. Gives PEN_ERROR_IO. */
PEN_API pen_result pen_stage_save(pen_stage *stage, const char *path);

enum {
    PEN_OPTION_SWITCH = 0, /* "on" or "off" */
    PEN_OPTION_CHOICE = 1, /* one of `words` */
    PEN_OPTION_INTEGER = 2,
    PEN_OPTION_NUMBERS = 3, /* `count` of them, with commas between */
    PEN_OPTION_COLOR = 4,   /* "R,G,B", one number for a grey, "#RRGGBB" or a name */
    PEN_OPTION_SIZE = 5,    /* "WxH" */
    PEN_OPTION_TEXT = 6,
    PEN_OPTION_PATH = 7,
    PEN_OPTION_REPEATED = 8 /* text; each use adds to a list */
};

/* Its strings last for ever, and none is NULL. */
typedef struct pen_option_info {
    uint32_t struct_size;
    uint32_t kind;  /* PEN_OPTION_* */
    uint32_t count; /* of the numbers in a value; 0 if it has none */
    uint32_t reserved;
    const char *name;
    const char *initial;      /* the default, as text; "" if there is none */
    const char *group, *help; /* a heading, and one sentence */
    const char *const *words; /* that may stand as the value, such as "auto"; ends with NULL */
} pen_option_info;

#define PEN_OPTION_INFO_INIT                                                                       \
    { .struct_size = sizeof(pen_option_info) }

/* What pen_stage_set() takes; the keys of the option "light"; those of a scene file's materials. */
enum { PEN_OPTIONS_STAGE = 0, PEN_OPTIONS_LIGHT = 1, PEN_OPTIONS_MATERIAL = 2 };

/* Fills up to `capacity` entries from a PEN_OPTIONS_* table, and sets *count to how many it has. */
PEN_API pen_result pen_list_options(uint32_t table, pen_option_info *infos, size_t capacity,
                                    size_t *count);

#ifdef __cplusplus
}
#endif

#endif
