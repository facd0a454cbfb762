#include "workshop.h"

#include <stdbool.h>
#include <stdlib.h>

static void *grown(workshop *shop, void *block, size_t size) {
    void *larger = realloc(block, size);
    if (!larger)
        shop->result = PEN_ERROR_OUT_OF_MEMORY;
    return larger ? larger : block;
}

static bool make_room(workshop *shop, size_t vertices, size_t indices) {
    vertices += shop->vertex_count;
    shop->positions = grown(shop, shop->positions, vertices * sizeof(xyz));
    shop->normals = grown(shop, shop->normals, vertices * sizeof(xyz));
    shop->uvs = grown(shop, shop->uvs, vertices * sizeof *shop->uvs);
    shop->indices = grown(shop, shop->indices, (shop->index_count + indices) * sizeof(uint32_t));
    return !shop->result;
}

static xyz normal_at(surface_fn surface, const float *parameters, float u, float v) {
    const float step = 1e-3f;
    v = fminf(fmaxf(v, 2 * step), 1 - 2 * step); /* a pole has no width to measure */
    xyz right = xyz_add(surface(parameters, u + step, v), surface(parameters, u - step, v), -1);
    xyz up = xyz_add(surface(parameters, u, v + step), surface(parameters, u, v - step), -1);
    return xyz_unit(xyz_cross(right, up));
}

void workshop_add_surface(workshop *shop, surface_fn surface, const float *parameters,
                          uint32_t columns, uint32_t rows) {
    if (!make_room(shop, (size_t)(columns + 1) * (rows + 1), (size_t)columns * rows * 6))
        return;
    for (uint32_t j = 0; j <= rows; j++) {
        for (uint32_t i = 0; i <= columns; i++) {
            float u = (float)i / (float)columns, v = (float)j / (float)rows;
            uint32_t here = shop->vertex_count++, above = here + columns + 1;
            shop->positions[here] = surface(parameters, u, v);
            shop->normals[here] = normal_at(surface, parameters, u, v);
            shop->uvs[here][0] = u;
            shop->uvs[here][1] = v;
            uint32_t cell[] = {here, here + 1, above, here + 1, above + 1, above};
            for (size_t k = 0; k < COUNT_OF(cell) && i < columns && j < rows; k++)
                shop->indices[shop->index_count++] = cell[k];
        }
    }
}

/* The parameters are two points of a profile. */
static xyz cone_surface(const float *ends, float u, float v) {
    return around_y(ends[0] + (ends[2] - ends[0]) * v, u * TURN, ends[1] + (ends[3] - ends[1]) * v);
}

void workshop_add_lathe(workshop *shop, const float (*profile)[2], size_t count, uint32_t sides) {
    for (size_t i = 0; i + 1 < count; i++) {
        float ends[] = {profile[i][0], profile[i][1], profile[i + 1][0], profile[i + 1][1]};
        workshop_add_surface(shop, cone_surface, ends, sides, 1);
    }
}

pen_mesh_id workshop_finish_mesh(workshop *shop, const char *name) {
    pen_mesh_desc desc = {.struct_size = sizeof desc,
                          .vertex_count = shop->vertex_count,
                          .index_count = shop->index_count,
                          .positions = (const float *)shop->positions,
                          .normals = (const float *)shop->normals,
                          .uvs = {(const float *)shop->uvs},
                          .indices = shop->indices,
                          .name = name};
    pen_mesh_id id = {0};
    if (!shop->result)
        shop->result = pen_scene_add_mesh(shop->scene, &desc, &id);
    free(shop->positions);
    free(shop->normals);
    free(shop->uvs);
    free(shop->indices);
    *shop = (workshop){.scene = shop->scene, .result = shop->result};
    return id;
}

pen_mesh_id workshop_shape(workshop *shop, pen_shape_desc desc) {
    pen_mesh_id id = {0};
    desc.struct_size = sizeof desc;
    if (!shop->result)
        shop->result = pen_scene_add_shape(shop->scene, &desc, &id);
    return id;
}

pen_material_id workshop_material(workshop *shop, const pen_material_desc *desc, const char *name) {
    pen_material_id id = {0};
    if (!shop->result)
        shop->result = pen_scene_add_material(shop->scene, desc, name, &id);
    return id;
}

pen_material_id workshop_ggx(workshop *shop, const char *name, xyz color, float metallic,
                             float roughness) {
    pen_material_desc desc = {.struct_size = sizeof desc,
                              .flags = PEN_MATERIAL_CONSERVE_ENERGY | PEN_MATERIAL_DOUBLE_SIDED,
                              .base_color = {color.x, color.y, color.z},
                              .opacity = 1,
                              .metallic = metallic,
                              .roughness = roughness};
    return workshop_material(shop, &desc, name);
}

pen_texture_id workshop_texture(workshop *shop, const pen_texture_desc *desc) {
    pen_texture_id id = {0};
    if (!shop->result)
        shop->result = pen_scene_add_texture(shop->scene, desc, &id);
    return id;
}

pen_instance_id workshop_instance(workshop *shop, const pen_instance_desc *desc) {
    pen_instance_id id = {0};
    if (!shop->result)
        shop->result = pen_scene_add_instances(shop->scene, desc, 1, &id);
    return id;
}

pen_instance_desc workshop_placed(pen_mesh_id mesh, pen_material_id material, xyz at, float angle,
                                  float scale) {
    float c = scale * cosf(angle), s = scale * sinf(angle);
    return (pen_instance_desc){
        .struct_size = sizeof(pen_instance_desc),
        .mesh = mesh,
        .material = material,
        .transform = {c, 0, -s, 0, 0, scale, 0, 0, s, 0, c, 0, at.x, at.y, at.z, 1}};
}

pen_instance_id workshop_place(workshop *shop, pen_mesh_id mesh, pen_material_id material, xyz at,
                               float angle, float scale) {
    pen_instance_desc desc = workshop_placed(mesh, material, at, angle, scale);
    return workshop_instance(shop, &desc);
}

float workshop_random(uint32_t index, uint32_t stream) {
    uint32_t bits = index * 0x9e3779b1u + stream * 0x85ebca77u + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (float)(bits >> 8) / (1 << 24);
}
