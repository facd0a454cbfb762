/* What all kinds of scene object share: finding by id, names, and checking a caller's values. */
#ifndef PEN_SCENE_OBJECTS_H
#define PEN_SCENE_OBJECTS_H

#include "base/desc.h"
#include "scene/scene.h"

enum { PEN_MOST_VERTICES = 1 << 28, PEN_MOST_INDICES = 1 << 30 };

#define PEN_REQUIRE(pointer)                                                                       \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return pen_invalid("%s is NULL", #pointer);                                            \
    } while (0)

/* Takes the scene's next revision for one of its pools, and returns it. */
static inline uint64_t pen_scene_touch(pen_scene *scene, uint64_t *pool_revision) {
    return *pool_revision = ++scene->revision;
}

/* Finds an item's place in its pool; `kind` is a word for the message, such as "mesh". */
pen_result pen_find_object(const pen_pool *pool, uint64_t id, const char *kind, uint32_t *index);
/* `ids` is an array of any kind of id. */
static inline uint64_t pen_id_at(const void *ids, size_t index) {
    return ((const uint64_t *)ids)[index];
}
/* Every id must be live. */
pen_result pen_check_ids(const pen_pool *pool, const void *ids, size_t count, const char *kind);
/* Every id must be live, and listed once. */
pen_result pen_check_removal(const pen_pool *pool, const void *ids, size_t count, const char *kind);
/* Fails with PEN_ERROR_IN_USE unless `users` is 0. */
pen_result pen_check_unused(uint32_t users, const char *kind, const char *name);
/* Checks a bulk setter's stride for values of `width` floats, and replaces 0 with their size. */
pen_result pen_resolve_stride(size_t *stride, size_t width);
/* Puts "array[index]: " before the last error's message, and returns `result`. */
pen_result pen_fail_at(pen_result result, const char *array, size_t index);

/* *copy is NULL for a NULL or empty name. */
pen_result pen_copy_name(const char *name, char **copy);

/* A struct's float field, or array of them, and the closed range that it must lie in. */
typedef struct pen_field {
    const char *name;
    size_t offset, count;
    float low, high;
} pen_field;

#define PEN_FIELD(type, field, low, high)                                                          \
    {                                                                                              \
#type "." #field, offsetof(type, field), sizeof((type *)0)->field / (sizeof(float)), low,  \
            high                                                                                   \
    }

pen_result pen_check_fields(const void *desc, const pen_field *fields, size_t count);
pen_result pen_check_floats(const char *name, const float *values, size_t count, float low,
                            float high);
pen_result pen_check_finite(const char *name, const float *values, size_t count);
pen_result pen_check_enum(const char *name, uint32_t value, uint32_t last);
pen_result pen_check_flags(const char *name, uint32_t value, uint32_t known);

static inline bool pen_is_zero_vector(const float xyz[3]) {
    return xyz[0] == 0 && xyz[1] == 0 && xyz[2] == 0;
}

/* Each frees what the item owns, but not the item. */
void pen_mesh_release(pen_mesh *mesh);
void pen_texture_release(pen_texture *texture);

/* Counts one user less of `from` and one more of `to`; either may be null. */
void pen_scene_move_texture_use(pen_scene *scene, pen_texture_id from, pen_texture_id to);

#endif
