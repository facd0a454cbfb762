/* Each shape is one grid of cells over (u, v), or six for the box. Seam vertices are doubled. */
#include "scene/objects.h"

#include <math.h>

typedef struct vertex {
    double position[3], normal[3];
} vertex;

typedef struct grids {
    pen_shape_desc desc;
    float *positions, *normals, *uvs;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} grids;

/* Exact at each quarter, so that seams and poles close with no crack. */
static void sin_cos_of_turns(double turns, double *sine, double *cosine) {
    bool quarter = 4 * turns == floor(4 * turns);
    *sine = sin(2 * M_PI * turns);
    *cosine = cos(2 * M_PI * turns);
    if (quarter) {
        *sine = round(*sine) + 0.0;
        *cosine = round(*cosine) + 0.0;
    }
}

static vertex plane_vertex(const float size[3], int face, double u, double v) {
    (void)face;
    return (vertex){{size[0] * (u - 0.5), size[1] * (v - 0.5), 0}, {0, 0, 1}};
}

static vertex sphere_vertex(const float size[3], int face, double u, double v) {
    (void)face;
    double sin_u, cos_u, sin_v, cos_v;
    sin_cos_of_turns(u, &sin_u, &cos_u);
    sin_cos_of_turns(v / 2, &sin_v, &cos_v);
    vertex out = {.normal = {sin_v * cos_u, cos_v, sin_v * sin_u}};
    for (int i = 0; i < 3; i++)
        out.position[i] = size[0] * out.normal[i];
    return out;
}

static vertex torus_vertex(const float size[3], int face, double u, double v) {
    (void)face;
    double sin_u, cos_u, sin_v, cos_v;
    sin_cos_of_turns(u, &sin_u, &cos_u);
    sin_cos_of_turns(v, &sin_v, &cos_v);
    double from_axis = size[0] + size[1] * cos_v;
    return (vertex){{from_axis * cos_u, from_axis * sin_u, size[1] * sin_v},
                    {cos_v * cos_u, cos_v * sin_u, sin_v}};
}

/* A face seen from outside shows its texture upright: u runs right, and v down. */
static vertex box_vertex(const float size[3], int face, double u, double v) {
    static const struct {
        double normal[3], right[3], down[3];
    } faces[] = {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                 {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                 {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};
    vertex out;
    for (int i = 0; i < 3; i++) {
        out.normal[i] = faces[face].normal[i];
        out.position[i] = size[i] * (0.5 * out.normal[i] + (u - 0.5) * faces[face].right[i] +
                                     (v - 0.5) * faces[face].down[i]);
    }
    return out;
}

static const struct {
    vertex (*at)(const float size[3], int face, double u, double v);
    int faces, sizes;
    uint32_t cells[2], least_cells[2];
    bool mirrored; /* u x v points inwards */
} shapes[] = {[PEN_SHAPE_PLANE] = {plane_vertex, 1, 2, {1, 1}, {1, 1}, false},
              [PEN_SHAPE_SPHERE] = {sphere_vertex, 1, 1, {48, 24}, {3, 2}, false},
              [PEN_SHAPE_TORUS] = {torus_vertex, 1, 2, {64, 32}, {3, 3}, false},
              [PEN_SHAPE_BOX] = {box_vertex, 6, 3, {1, 1}, {1, 1}, true}};

static void add_triangle(grids *out, uint32_t a, uint32_t b, uint32_t c) {
    bool mirrored = shapes[out->desc.shape].mirrored;
    out->indices[out->index_count++] = a;
    out->indices[out->index_count++] = mirrored ? c : b;
    out->indices[out->index_count++] = mirrored ? b : c;
}

static void add_grid(grids *out, int face) {
    uint32_t columns = out->desc.cells[0], rows = out->desc.cells[1];
    bool poles = out->desc.shape == PEN_SHAPE_SPHERE;
    for (uint32_t j = 0; j < rows; j++) {
        for (uint32_t i = 0; i < columns; i++) {
            uint32_t here = out->vertex_count + j * (columns + 1) + i, next = here + columns + 1;
            if (!poles || j > 0)
                add_triangle(out, here, here + 1, next);
            if (!poles || j < rows - 1)
                add_triangle(out, here + 1, next + 1, next);
        }
    }
    for (uint32_t j = 0; j <= rows; j++) {
        for (uint32_t i = 0; i <= columns; i++) {
            double u = (double)i / columns, v = (double)j / rows;
            vertex made = shapes[out->desc.shape].at(out->desc.size, face, u, v);
            size_t index = out->vertex_count++;
            for (size_t axis = 0; axis < 3; axis++) {
                out->positions[3 * index + axis] = (float)made.position[axis];
                out->normals[3 * index + axis] = (float)made.normal[axis];
            }
            out->uvs[2 * index] = (float)u;
            out->uvs[2 * index + 1] = (float)v;
        }
    }
}

static pen_result read_shape(const pen_shape_desc *given, pen_shape_desc *desc) {
    PEN_TRY(PEN_DESC_READ(pen_shape_desc, desc, given));
    PEN_TRY(pen_check_enum("pen_shape_desc.shape", desc->shape, PEN_SHAPE_BOX));
    PEN_TRY(pen_check_floats("pen_shape_desc.size", desc->size, 3, 0, FLT_MAX / 2));
    for (int i = 0; i < shapes[desc->shape].sizes; i++)
        if (desc->size[i] == 0)
            return pen_invalid("pen_shape_desc.size[%d] is 0: this shape needs it above 0", i);
    for (int i = 0; i < 2; i++) {
        uint32_t least = shapes[desc->shape].least_cells[i];
        if (!desc->cells[i])
            desc->cells[i] = shapes[desc->shape].cells[i];
        if (desc->cells[i] < least)
            return pen_invalid("pen_shape_desc.cells[%d] is %u: this shape needs at least %u", i,
                               desc->cells[i], least);
    }
    return PEN_OK;
}

pen_result pen_scene_add_shape(pen_scene *scene, const pen_shape_desc *desc, pen_mesh_id *id) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(id);
    grids out = {0};
    PEN_TRY(read_shape(desc, &out.desc));
    int faces = shapes[out.desc.shape].faces;
    double columns = out.desc.cells[0], rows = out.desc.cells[1];
    double vertices = faces * (columns + 1) * (rows + 1), indices = faces * columns * rows * 6;
    if (vertices > PEN_MOST_VERTICES || indices > PEN_MOST_INDICES)
        return pen_fail(PEN_ERROR_LIMIT,
                        "pen_shape_desc.cells of %.0f x %.0f pass 2^28 vertices or 2^30 indices",
                        columns, rows);
    out.positions = calloc((size_t)vertices, 3 * sizeof(float));
    out.normals = calloc((size_t)vertices, 3 * sizeof(float));
    out.uvs = calloc((size_t)vertices, 2 * sizeof(float));
    out.indices = calloc((size_t)indices, sizeof(uint32_t));
    if (!out.positions || !out.normals || !out.uvs || !out.indices) {
        free(out.positions);
        free(out.normals);
        free(out.uvs);
        free(out.indices);
        return pen_out_of_memory();
    }
    for (int face = 0; face < faces; face++)
        add_grid(&out, face);
    pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .vertex_count = out.vertex_count,
                          .index_count = out.index_count,
                          .positions = out.positions,
                          .normals = out.normals,
                          .uvs = {out.uvs},
                          .indices = out.indices};
    return pen_scene_adopt_mesh(scene, &mesh, id);
}
