/* A scene's storage, as importers fill it and the renderer reads it.
 *
 * A renderer never writes to a scene. Every change takes the next value of `revision` and stamps
 * what it touched, so each renderer uploads whatever is stamped later than its last upload. */
#ifndef PEN_SCENE_SCENE_H
#define PEN_SCENE_SCENE_H

#include "base/pool.h"

#include <stdbool.h>

enum { PEN_MAP_SLOT_COUNT = PEN_MAP_DIFFUSE_TRANSMISSION_COLOR + 1 };

/* Arrays are owned and laid out as in pen_mesh_desc. Every float is finite, every index in range.
 */
typedef struct pen_mesh {
    uint32_t topology, vertex_count;
    uint32_t index_count; /* a whole number of primitives; indices are always present */
    uint32_t users;       /* instances and models */
    float *positions, *normals, *tangents, *colors, *uvs[PEN_UV_SET_COUNT];
    uint32_t *indices;
    float bounds_min[3], bounds_max[3];
    uint64_t revision; /* of the vertices; indices never change */
    char *name;
} pen_mesh;

/* Pixels that live on a host's device. The scene only keeps the handles alive. */
typedef struct pen_host_texture {
    void *texture, *device;
    void (*release)(void *texture, void *device);
} pen_host_texture;

typedef struct pen_texture {
    uint32_t width, height, format, flags;
    uint32_t users; /* material maps, lights, models and the environment */
    void *pixels;   /* tightly packed, finite; NULL for a device texture */
    pen_host_texture on_device;
    uint64_t revision;
    char *name;
} pen_texture;

typedef struct pen_material {
    pen_material_desc desc;
    pen_map_desc *maps; /* PEN_MAP_SLOT_COUNT of them, or NULL while none is set */
    uint32_t users;     /* instances and models */
    char *name;
} pen_material;

typedef struct pen_instance {
    pen_instance_desc desc; /* a transform of zeros has become the identity; it may be singular */
    char *name;
} pen_instance;

typedef struct pen_light {
    pen_light_desc desc; /* but for the position, which is in pen_scene.light_positions */
    char *name;
} pen_light;

/* Lights are stamped in blocks, so that changing one uploads little and changing all is cheap. */
enum { PEN_LIGHT_BLOCK = 4096 };

typedef struct pen_light_stamps {
    uint64_t positions, properties; /* adding and removing stamp both */
} pen_light_stamps;

struct pen_scene {
    uint64_t identity; /* tells this scene from an earlier one at the same address */
    uint64_t revision;
    /* The latest addition, change or removal in each pool. */
    uint64_t meshes_revision, textures_revision, materials_revision, instances_revision,
        lights_revision, environment_revision;

    pen_pool meshes, textures, materials, instances, lights; /* of the structs above */
    pen_pool profiles;                        /* of pen_profile, which never change */
    pen_pool models;                          /* of pen_model pointers */
    PEN_ARRAY(float) light_positions;         /* xyz, in the order of lights.items */
    PEN_ARRAY(pen_light_stamps) light_stamps; /* one for each PEN_LIGHT_BLOCK of them */
    pen_environment_desc environment;
};

/* These two work as their public forms do, but take over the malloc'ed arrays or pixels in place of
 * a copy, and free them on failure too. Names are copied. */
pen_result pen_scene_adopt_mesh(pen_scene *scene, const pen_mesh_desc *desc, pen_mesh_id *id);
pen_result pen_scene_adopt_texture(pen_scene *scene, const pen_texture_desc *desc,
                                   pen_texture_id *id);
/* desc->pixels is NULL. On success the scene calls `release` when the texture goes. */
pen_result pen_scene_adopt_device_texture(pen_scene *scene, const pen_texture_desc *desc,
                                          pen_host_texture on_device, pen_texture_id *id);

/* Names a mesh, texture, material, instance or light; `name` is copied. */
pen_result pen_scene_set_name(pen_scene *scene, uint64_t id_value, const char *name);

#endif
