/* Builds meshes, materials and instances. After the first failure every call does nothing. */
#ifndef SHOWCASE_BUILDER_H
#define SHOWCASE_BUILDER_H

#include <math.h>
#include <penumbra.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))
#define TURN 6.28318531f

typedef struct xyz {
    float x, y, z;
} xyz;

typedef struct scene_builder {
    pen_scene *scene;
    pen_result result;
    /* The mesh in the making. */
    xyz *positions, *normals;
    float (*uvs)[2];
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} scene_builder;

/* For u and v from 0 to 1; seen from outside, u runs to the right and v up. */
typedef xyz (*surface_fn)(const float *parameters, float u, float v);

void builder_add_surface(scene_builder *builder, surface_fn surface, const float *parameters,
                         uint32_t columns, uint32_t rows);
/* Turns a profile of (radius, height) points, listed from the bottom up, about the Y axis. */
void builder_add_lathe(scene_builder *builder, const float (*profile)[2], size_t count,
                       uint32_t sides);
/* Makes a mesh of all that was added since the last one. */
pen_mesh_id builder_finish_mesh(scene_builder *builder, const char *name);

pen_mesh_id builder_shape(scene_builder *builder, pen_shape_desc desc);
pen_material_id builder_material(scene_builder *builder, const pen_material_desc *desc,
                                 const char *name);
pen_material_id builder_ggx(scene_builder *builder, const char *name, xyz color, float metallic,
                            float roughness);
pen_texture_id builder_texture(scene_builder *builder, const pen_texture_desc *desc);
pen_instance_id builder_instance(scene_builder *builder, const pen_instance_desc *desc);

/* Scaled, turned about Y, then moved. */
pen_instance_desc builder_placed(pen_mesh_id mesh, pen_material_id material, xyz at, float angle,
                                 float scale);
pen_instance_id builder_place(scene_builder *builder, pen_mesh_id mesh, pen_material_id material,
                              xyz at, float angle, float scale);

/* From 0 up to 1, and the same for the same arguments. */
float builder_random(uint32_t index, uint32_t stream);

/* An angle of 0 is +Z, and a quarter turn +X. */
static inline xyz around_y(float radius, float angle, float height) {
    return (xyz){radius * sinf(angle), height, radius * cosf(angle)};
}

static inline xyz xyz_add(xyz a, xyz b, float times_b) {
    return (xyz){a.x + b.x * times_b, a.y + b.y * times_b, a.z + b.z * times_b};
}

static inline xyz xyz_scale(xyz a, float factor) {
    return (xyz){a.x * factor, a.y * factor, a.z * factor};
}

static inline xyz xyz_mix(xyz a, xyz b, float share_of_b) {
    return xyz_add(xyz_scale(a, 1 - share_of_b), b, share_of_b);
}

static inline xyz xyz_cross(xyz a, xyz b) {
    return (xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
static inline xyz xyz_unit(xyz a) {
    float length = sqrtf(a.x * a.x + a.y * a.y + a.z * a.z);
    return length > 0 ? xyz_scale(a, 1 / length) : a;
}

#endif
