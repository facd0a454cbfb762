#include "import/ply/geometry.h"

#include "import/mesh/polygon.h"
#include "scene/color.h"
#include "scene/objects.h"

#include <math.h>
#include <strings.h>

typedef struct reader {
    pen_ply *ply;
    pen_ply_geometry *out;
    bool *is_bad; /* for each vertex, or NULL while all are finite */
    size_t bad_vertices, bad_values, short_faces, unknown_textures;
    pen_ply_type vertex_color_type, face_color_type;
    pen_indices polygon;
    pen_triangulator triangulator;
} reader;

static bool has(const pen_ply_element *element, pen_ply_role first, int count) {
    for (int i = 0; i < count; i++)
        if (!element->types[first + i])
            return false;
    return true;
}

static bool is_float(double value) {
    return fabs(value) <= FLT_MAX;
}

static void store(reader *in, const double *values, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        in->bad_values += !is_float(values[i]);
        out[i] = is_float(values[i]) ? (float)values[i] : 0;
    }
}

/* The file's v runs up the image. */
static void store_uv(reader *in, const double uv[2], float *out) {
    store(in, (double[]){uv[0], 1 - uv[1]}, 2, out);
}

/* ---- Colours */

/* As written; no alpha counts as 0. */
static void store_color(reader *in, const pen_ply_element *element, float *out) {
    static const double HARMONIC_0 = 0.28209479177387814; /* 1 / sqrt(4 pi) */
    double *values = in->ply->values;
    for (int c = 0; c < 3 && !has(element, PEN_PLY_RED, 3); c++)
        values[PEN_PLY_RED + c] = fmin(0.5 + HARMONIC_0 * values[PEN_PLY_HARMONIC + c], 1);
    if (!element->types[PEN_PLY_ALPHA])
        values[PEN_PLY_ALPHA] = 0;
    store(in, values + PEN_PLY_RED, 4, out);
}

static pen_ply_type color_type(const pen_ply_element *element) {
    return has(element, PEN_PLY_RED, 3)        ? element->types[PEN_PLY_RED]
           : has(element, PEN_PLY_HARMONIC, 3) ? PEN_PLY_FLOAT32
                                               : PEN_PLY_NO_TYPE;
}

/* A type does not tell the range: floats may run to 255, and wide integers only that far. */
static float full_scale(pen_ply_type type, float largest) {
    return largest > 255 ? 65535.0f : largest >= 2 || type < PEN_PLY_FLOAT32 ? 255.0f : 1.0f;
}

/* Makes colours linear and from 0 to 1, and tells whether any is translucent. An alpha that is
 * nowhere above 0 is none, and one that is nowhere above 1 runs to 1. */
static bool convert_colors(float *rgba, size_t count, pen_ply_type type) {
    float largest[2] = {0}, of_byte[256];
    for (size_t i = 0; i < 4 * count; i++)
        largest[i % 4 == 3] = PEN_MAX(largest[i % 4 == 3], rgba[i]);
    float scale = full_scale(type, largest[0]);
    float alpha_scale = full_scale(PEN_PLY_FLOAT32, largest[1]);
    bool are_bytes = scale == 255 && type < PEN_PLY_FLOAT32, is_translucent = false;
    for (int byte = 0; byte < 256; byte++)
        of_byte[byte] = pen_linear_from_srgb((float)byte / 255);
    for (; count--; rgba += 4) {
        for (int c = 0; c < 3; c++) {
            float value = PEN_MIN(PEN_MAX(rgba[c], 0), scale);
            rgba[c] = are_bytes ? of_byte[(int)value] : pen_linear_from_srgb(value / scale);
        }
        rgba[3] = largest[1] > 0 ? PEN_MIN(PEN_MAX(rgba[3] / alpha_scale, 0), 1) : 1;
        is_translucent |= rgba[3] < 0.99f;
    }
    return is_translucent;
}

static bool are_all_alike(const float *rgba, size_t count) {
    for (size_t i = 4; i < 4 * count; i++)
        if (rgba[i] != rgba[i % 4])
            return false;
    return true;
}

/* A program that writes both kinds fills the one that was not painted with one colour. */
static void choose_colors(reader *in) {
    pen_surface *surface = &in->out->surface;
    float *of_vertices = surface->attributes[PEN_COLORS];
    if (of_vertices &&
        (!surface->face_colors.count || !are_all_alike(of_vertices, surface->vertex_count)))
        surface->face_colors.count = 0;
    if (of_vertices)
        in->out->is_translucent =
            convert_colors(of_vertices, surface->vertex_count, in->vertex_color_type);
    if (surface->face_colors.count)
        in->out->is_translucent = convert_colors(
            surface->face_colors.items, surface->face_colors.count / 4, in->face_color_type);
}

/* ---- Vertices */

static pen_result store_position(reader *in, size_t vertex) {
    pen_surface *surface = &in->out->surface;
    double *position = in->ply->values + PEN_PLY_X;
    float *positions = surface->attributes[PEN_POSITIONS];
    if (is_float(position[0]) && is_float(position[1]) && is_float(position[2])) {
        /* Vertices before the first finite one are never drawn, and need not be moved. */
        pen_make_relative(in->out->origin, positions, vertex > in->bad_vertices ? vertex : 0,
                          position);
        for (int k = 0; k < 3; k++)
            positions[3 * vertex + k] = (float)position[k];
        return PEN_OK;
    }
    if (!in->is_bad && !(in->is_bad = calloc(surface->vertex_count, sizeof *in->is_bad)))
        return pen_out_of_memory();
    in->is_bad[vertex] = true;
    in->bad_vertices++;
    return PEN_OK;
}

static pen_result read_vertices(reader *in, const pen_ply_element *element) {
    pen_ply *ply = in->ply;
    pen_surface *surface = &in->out->surface;
    float **attributes = surface->attributes;
    if (!has(element, PEN_PLY_X, 2))
        return pen_import_fail(ply->lines.import, PEN_ERROR_BAD_FILE,
                               "its vertices have no \"x\" and \"y\"");
    if (element->count > PEN_MOST_VERTICES)
        return pen_import_fail(ply->lines.import, PEN_ERROR_LIMIT,
                               "it has %zu vertices, and the limit is 2^28", element->count);
    if (has(element, PEN_PLY_HARMONIC, 3))
        PEN_TRY(pen_import_warn(ply->lines.import, PEN_ERROR_UNSUPPORTED,
                                "its Gaussian splats are drawn as points in their mean colours"));
    in->vertex_color_type = color_type(element);
    const bool present[PEN_ATTRIBUTE_COUNT] = {true, has(element, PEN_PLY_NX, 3),
                                               in->vertex_color_type != PEN_PLY_NO_TYPE,
                                               has(element, PEN_PLY_U, 2)};
    surface->vertex_count = element->count;
    for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++)
        if (present[a] && !(attributes[a] = pen_calloc_dense(
                                element->count, pen_attribute_width(a) * sizeof(float))))
            return pen_out_of_memory();
    for (size_t v = 0; v < element->count; v++) {
        ply->values[PEN_PLY_X + 2] = 0;
        PEN_TRY(pen_ply_read_row(ply, element, v));
        PEN_TRY(store_position(in, v));
        if (in->is_bad && in->is_bad[v])
            continue;
        if (present[PEN_NORMALS])
            store(in, ply->values + PEN_PLY_NX, 3, attributes[PEN_NORMALS] + 3 * v);
        if (present[PEN_COLORS])
            store_color(in, element, attributes[PEN_COLORS] + 4 * v);
        if (present[PEN_UVS])
            store_uv(in, ply->values + PEN_PLY_U, attributes[PEN_UVS] + 2 * v);
    }
    return PEN_OK;
}

static void drop_bad_points(reader *in) {
    pen_surface *surface = &in->out->surface;
    size_t kept = 0;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++) {
            float *values = surface->attributes[a];
            size_t width = pen_attribute_width(a);
            if (values)
                memmove(values + kept * width, values + v * width, width * sizeof *values);
        }
        kept += !in->is_bad[v];
    }
    surface->vertex_count = kept;
}

/* ---- Faces, strips and edges */

/* Fills in->polygon, or leaves it empty if one of the vertices is not finite. */
static inline pen_result take_vertices(reader *in, const double *numbers, size_t count) {
    size_t vertex_count = in->out->surface.vertex_count;
    PEN_TRY(PEN_RESERVE(in->polygon, count));
    in->polygon.count = count;
    for (size_t i = 0; i < count; i++) {
        if (!(numbers[i] >= 0 && numbers[i] < (double)vertex_count) ||
            numbers[i] != (uint32_t)numbers[i])
            return pen_ply_fail(in->ply, PEN_ERROR_BAD_FILE,
                                "it names vertex %.10g, but there are %zu", numbers[i],
                                vertex_count);
        in->polygon.items[i] = (uint32_t)numbers[i];
        if (in->is_bad && in->is_bad[in->polygon.items[i]])
            in->polygon.count = 0;
    }
    return PEN_OK;
}

static pen_result add_face_values(reader *in, const uint32_t places[3]) {
    const pen_ply *ply = in->ply;
    pen_surface *surface = &in->out->surface;
    if (in->face_color_type) {
        PEN_TRY(PEN_RESERVE(surface->face_colors, surface->face_colors.count + 4));
        store_color(in, ply->element, surface->face_colors.items + surface->face_colors.count);
        surface->face_colors.count += 4;
    }
    bool has_uvs = ply->corner_uvs.count >= 2 * ply->corners.count;
    for (int i = 0; i < 3 && ply->element->types[PEN_PLY_CORNER_UVS]; i++) {
        PEN_TRY(PEN_RESERVE(surface->corner_uvs, surface->corner_uvs.count + 2));
        store_uv(in, has_uvs ? ply->corner_uvs.items + 2 * (size_t)places[i] : (double[]){0, 0},
                 surface->corner_uvs.items + surface->corner_uvs.count);
        surface->corner_uvs.count += 2;
    }
    if (!ply->element->types[PEN_PLY_TEXTURE] || ply->textures.count < 2)
        return PEN_OK;
    double texture = ply->values[PEN_PLY_TEXTURE]; /* MeshLab writes -1 for none */
    bool is_known = texture >= 0 && texture < (double)ply->textures.count;
    in->unknown_textures += !is_known && texture != -1;
    return PEN_PUSH(in->out->face_textures,
                    is_known ? (uint32_t)texture : (uint32_t)ply->textures.count);
}

/* `places` are in in->polygon. */
static inline pen_result add_triangle(reader *in, const uint32_t places[3]) {
    pen_indices *indices = &in->out->surface.indices;
    if (indices->count + 3 > PEN_MOST_INDICES)
        return pen_ply_fail(in->ply, PEN_ERROR_LIMIT, "the triangles have more than 2^30 corners");
    PEN_TRY(PEN_RESERVE(*indices, indices->count + 3));
    for (int i = 0; i < 3; i++)
        indices->items[indices->count++] = in->polygon.items[places[i]];
    return in->ply->element->properties.count > 1 ? add_face_values(in, places) : PEN_OK;
}

static pen_result add_face(reader *in) {
    const pen_ply_list *corners = &in->ply->corners;
    in->short_faces += corners->count < 3;
    PEN_TRY(take_vertices(in, corners->items, corners->count));
    if (in->polygon.count <= 3)
        return in->polygon.count == 3 ? add_triangle(in, (uint32_t[]){0, 1, 2}) : PEN_OK;
    pen_result result =
        pen_triangulate(&in->triangulator, in->out->surface.attributes[PEN_POSITIONS],
                        in->polygon.items, (uint32_t)in->polygon.count);
    if (result)
        return pen_ply_fail(in->ply, result, "%s", pen_last_error());
    for (size_t i = 0; i < in->polygon.count - 2; i++)
        PEN_TRY(add_triangle(in, in->triangulator.triangles.items + 3 * i));
    return PEN_OK;
}

/* An index of -1 starts a new strip. */
static pen_result add_strips(reader *in) {
    const pen_ply_list *corners = &in->ply->corners;
    for (size_t i = 0, length = 0; i < corners->count; i++) {
        length = corners->items[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        PEN_TRY(take_vertices(in, corners->items + i - 2, 3));
        if (in->polygon.count)
            PEN_TRY(add_triangle(in, length % 2 ? (uint32_t[]){0, 1, 2} : (uint32_t[]){1, 0, 2}));
    }
    return PEN_OK;
}

static pen_result add_edge(reader *in) {
    PEN_TRY(take_vertices(in, in->ply->values + PEN_PLY_FROM, 2));
    for (size_t i = 0; i < in->polygon.count; i++)
        PEN_TRY(PEN_PUSH(in->out->edges, in->polygon.items[i]));
    return PEN_OK;
}

/* ---- The whole file */

/* `add` may be NULL, to pass over the rows. */
static pen_result read_rows(reader *in, const pen_ply_element *element,
                            pen_result (*add)(reader *in)) {
    for (size_t row = 0; row < element->count; row++) {
        PEN_TRY(pen_ply_read_row(in->ply, element, row));
        if (add)
            PEN_TRY(add(in));
    }
    return PEN_OK;
}

static bool is_named(const pen_ply_element *element, const char *name) {
    return !strcasecmp(element->name.text, name);
}

static pen_result read_element(reader *in, const pen_ply_element *element) {
    pen_indices *indices = &in->out->surface.indices;
    bool are_strips = is_named(element, "tristrips");
    /* Values for each triangle would not line up across two elements. */
    if ((are_strips || is_named(element, "face")) && element->types[PEN_PLY_CORNERS] &&
        !indices->count) {
        in->face_color_type = color_type(element);
        PEN_TRY(PEN_RESERVE(*indices, 3 * PEN_MIN(element->count, PEN_MOST_INDICES / 3)));
        return read_rows(in, element, are_strips ? add_strips : add_face);
    }
    if (is_named(element, "edge") && has(element, PEN_PLY_FROM, 2))
        return read_rows(in, element, add_edge);
    /* These two tell how a scan was taken. */
    if (element->count && !is_named(element, "camera") && !is_named(element, "range_grid"))
        PEN_TRY(pen_import_warn(in->ply->lines.import, PEN_ERROR_UNSUPPORTED,
                                "the element \"%s\" is not supported, and is left out",
                                element->name.text));
    return read_rows(in, element, NULL);
}

/* Faces need their vertices, so what comes before those is passed over, and read last. */
static pen_result read_elements(reader *in) {
    pen_ply *ply = in->ply;
    const pen_ply_element *elements = ply->elements.items;
    pen_ply_place start = pen_ply_tell(ply);
    size_t vertices = 0;
    for (; vertices < ply->elements.count && !is_named(&elements[vertices], "vertex"); vertices++)
        PEN_TRY(read_rows(in, &elements[vertices], NULL));
    if (vertices == ply->elements.count || !elements[vertices].count)
        return pen_import_fail(ply->lines.import, PEN_ERROR_BAD_FILE, "it has no vertices");
    PEN_TRY(read_vertices(in, &elements[vertices]));
    for (size_t e = vertices + 1; e < ply->elements.count; e++)
        PEN_TRY(read_element(in, &elements[e]));
    pen_ply_seek(ply, start);
    for (size_t e = 0; e < vertices; e++)
        PEN_TRY(read_element(in, &elements[e]));
    return PEN_OK;
}

static pen_result report_flaws(const reader *in) {
    const struct {
        size_t count;
        const char *what;
    } flaws[] = {
        {in->bad_vertices, "vertices that are not finite are left out, with their faces"},
        {in->bad_values, "normals, colours and UVs that are not finite count as zero"},
        {in->short_faces, "faces with fewer than three vertices are left out"},
        {in->unknown_textures, "faces whose \"texnumber\" names no texture have none"},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(flaws); i++)
        if (flaws[i].count)
            PEN_TRY(pen_import_warn(in->ply->lines.import, PEN_ERROR_BAD_FILE, "%s: %zu",
                                    flaws[i].what, flaws[i].count));
    return PEN_OK;
}

static pen_result read_all(reader *in) {
    pen_surface *surface = &in->out->surface;
    PEN_TRY(read_elements(in));
    if (in->bad_vertices == surface->vertex_count)
        return pen_import_fail(in->ply->lines.import, PEN_ERROR_BAD_FILE,
                               "none of its vertices is finite");
    if (!surface->indices.count && !in->out->edges.count) {
        surface->topology = PEN_TOPOLOGY_POINTS;
        if (in->is_bad)
            drop_bad_points(in);
    }
    choose_colors(in);
    return report_flaws(in);
}

pen_result pen_ply_read_geometry(pen_ply *ply, pen_ply_geometry *geometry) {
    reader in = {.ply = ply, .out = geometry};
    pen_result result = read_all(&in);
    free(in.is_bad);
    free(in.polygon.items);
    pen_triangulator_release(&in.triangulator);
    return result;
}

void pen_ply_geometry_release(pen_ply_geometry *geometry) {
    pen_surface_release(&geometry->surface);
    free(geometry->face_textures.items);
    free(geometry->edges.items);
}
