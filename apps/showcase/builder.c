#include "builder.h"

#include <stdbool.h>
#include <stdlib.h>

static void *grown(scene_builder *builder, void *block, size_t size) {
    void *larger = realloc(block, size);
    if (!larger)
        builder->result = PEN_ERROR_OUT_OF_MEMORY;
    return larger ? larger : block;
}

static bool make_room(scene_builder *builder, size_t vertices, size_t indices) {
    vertices += builder->vertex_count;
    builder->positions = grown(builder, builder->positions, vertices * sizeof(xyz));
    builder->normals = grown(builder, builder->normals, vertices * sizeof(xyz));
    builder->uvs = grown(builder, builder->uvs, vertices * sizeof *builder->uvs);
    builder->indices =
        grown(builder, builder->indices, (builder->index_count + indices) * sizeof(uint32_t));
    return !builder->result;
}

static xyz normal_at(surface_fn surface, const float *parameters, float u, float v) {
    const float step = 1e-3f;
    v = fminf(fmaxf(v, 2 * step), 1 - 2 * step); /* a pole has no width to measure */
    xyz right = xyz_add(surface(parameters, u + step, v), surface(parameters, u - step, v), -1);
    xyz up = xyz_add(surface(parameters, u, v + step), surface(parameters, u, v - step), -1);
    return xyz_unit(xyz_cross(right, up));
}

void builder_add_surface(scene_builder *builder, surface_fn surface, const float *parameters,
                         uint32_t columns, uint32_t rows) {
    if (!make_room(builder, (size_t)(columns + 1) * (rows + 1), (size_t)columns * rows * 6))
        return;
    for (uint32_t j = 0; j <= rows; j++) {
        for (uint32_t i = 0; i <= columns; i++) {
            float u = (float)i / (float)columns, v = (float)j / (float)rows;
            uint32_t here = builder->vertex_count++, above = here + columns + 1;
            builder->positions[here] = surface(parameters, u, v);
            builder->normals[here] = normal_at(surface, parameters, u, v);
            builder->uvs[here][0] = u;
            builder->uvs[here][1] = v;
            uint32_t cell[] = {here, here + 1, above, here + 1, above + 1, above};
            for (size_t k = 0; k < COUNT_OF(cell) && i < columns && j < rows; k++)
                builder->indices[builder->index_count++] = cell[k];
        }
    }
}

/* The parameters are two points of a profile. */
static xyz cone_surface(const float *ends, float u, float v) {
    return around_y(ends[0] + (ends[2] - ends[0]) * v, u * TURN, ends[1] + (ends[3] - ends[1]) * v);
}

void builder_add_lathe(scene_builder *builder, const float (*profile)[2], size_t count,
                       uint32_t sides) {
    for (size_t i = 0; i + 1 < count; i++) {
        float ends[] = {profile[i][0], profile[i][1], profile[i + 1][0], profile[i + 1][1]};
        builder_add_surface(builder, cone_surface, ends, sides, 1);
    }
}

pen_mesh_id builder_finish_mesh(scene_builder *builder, const char *name) {
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .vertex_count = builder->vertex_count,
                          .index_count = builder->index_count,
                          .positions = (const float *)builder->positions,
                          .normals = (const float *)builder->normals,
                          .uvs = {(const float *)builder->uvs},
                          .indices = builder->indices,
                          .name = name};
    pen_mesh_id id = {0};
    if (!builder->result)
        builder->result = pen_scene_add_mesh(builder->scene, &desc, &id);
    free(builder->positions);
    free(builder->normals);
    free(builder->uvs);
    free(builder->indices);
    *builder = (scene_builder){.scene = builder->scene, .result = builder->result};
    return id;
}

pen_mesh_id builder_shape(scene_builder *builder, pen_shape_desc desc) {
    pen_mesh_id id = {0};
    desc.struct_size = sizeof desc;
    if (!builder->result)
        builder->result = pen_scene_add_shape(builder->scene, &desc, &id);
    return id;
}

pen_material_id builder_material(scene_builder *builder, const pen_material_desc *desc,
                                 const char *name) {
    pen_material_id id = {0};
    if (!builder->result)
        builder->result = pen_scene_add_material(builder->scene, desc, name, &id);
    return id;
}

pen_material_id builder_ggx(scene_builder *builder, const char *name, xyz color, float metallic,
                            float roughness) {
    pen_material_desc desc = {.struct_size = sizeof desc,
                              .flags = PEN_MATERIAL_CONSERVE_ENERGY | PEN_MATERIAL_DOUBLE_SIDED,
                              .base_color = {color.x, color.y, color.z},
                              .opacity = 1,
                              .metallic = metallic,
                              .roughness = roughness};
    return builder_material(builder, &desc, name);
}

pen_texture_id builder_texture(scene_builder *builder, const pen_texture_desc *desc) {
    pen_texture_id id = {0};
    if (!builder->result)
        builder->result = pen_scene_add_texture(builder->scene, desc, &id);
    return id;
}

pen_instance_id builder_instance(scene_builder *builder, const pen_instance_desc *desc) {
    pen_instance_id id = {0};
    if (!builder->result)
        builder->result = pen_scene_add_instances(builder->scene, desc, 1, &id);
    return id;
}

pen_instance_desc builder_placed(pen_mesh_id mesh, pen_material_id material, xyz at, float angle,
                                 float scale) {
    float c = scale * cosf(angle), s = scale * sinf(angle);
    return (pen_instance_desc){
        .struct_size = sizeof(pen_instance_desc),
        .mesh = mesh,
        .material = material,
        .transform = {c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, at.x, at.y, at.z, 1}};
}

pen_instance_id builder_place(scene_builder *builder, pen_mesh_id mesh, pen_material_id material,
                              xyz at, float angle, float scale) {
    pen_instance_desc desc = builder_placed(mesh, material, at, angle, scale);
    return builder_instance(builder, &desc);
}

float builder_random(uint32_t index, uint32_t stream) {
    uint32_t bits = index * 0x9e3779b1u + stream * 0x85ebca77u + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (float)(bits >> 8) / (1 << 24);
}
