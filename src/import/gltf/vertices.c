#include "import/gltf/vertices.h"

#include "base/desc.h"
#include "import/gltf/accessors.h"
#include "import/gltf/buffers.h"
#include "import/mesh/repair.h"
#include "import/mesh/tangents.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { DRACO_BYTES_PER_ELEMENT = 64 }; /* roughly what its decoder needs while it works */

/* ---- Indices */

static bool decode_draco(pen_gltf *gltf, pen_json extension, pen_gltf_vertices *vertices) {
    vertices->draco_attributes = pen_gltf_need(gltf, extension, "attributes", PEN_JSON_OBJECT);
    const pen_gltf_view *view = pen_gltf_need_view(gltf, extension);
    if (!view || !pen_gltf_spend(gltf, extension, view->bytes.size))
        return false;
    uint32_t triangle_count;
    size_t most = (size_t)(pen_gltf_allowance(gltf) / DRACO_BYTES_PER_ELEMENT);
    pen_result result = pen_draco_decode(view->bytes.data, view->bytes.size, most, &vertices->draco,
                                         &vertices->stored_count, &triangle_count);
    if (result)
        return pen_gltf_fail(gltf, result, extension, "%s", pen_last_error());
    vertices->indices = pen_gltf_allocate(gltf, extension, triangle_count, 3 * sizeof(uint32_t));
    if (!vertices->indices)
        return false;
    vertices->index_count = 3 * triangle_count;
    pen_draco_read_indices(vertices->draco, vertices->indices);
    return true;
}

static bool read_indices(pen_gltf *gltf, pen_json primitive, pen_json reference,
                         pen_gltf_vertices *vertices) {
    const pen_gltf_accessor *accessor = pen_gltf_find_accessor(gltf, reference, 1, 1);
    if (accessor && accessor->component_type == GLTF_FLOAT)
        return pen_gltf_bad(gltf, reference, "indices must be integers, not floats");
    vertices->index_count = accessor ? accessor->count : vertices->stored_count;
    vertices->indices = pen_gltf_allocate(gltf, accessor ? reference : primitive,
                                          vertices->index_count, sizeof(uint32_t));
    if (!vertices->indices)
        return false;
    if (accessor)
        pen_gltf_read_indices(accessor, vertices->indices);
    for (uint32_t i = 0; !accessor && i < vertices->index_count; i++)
        vertices->indices[i] = i;
    return true;
}

static bool check_indices(pen_gltf *gltf, pen_json place, const pen_gltf_vertices *vertices) {
    for (uint32_t i = 0; i < vertices->index_count; i++)
        if (vertices->indices[i] >= vertices->stored_count)
            return pen_gltf_bad(gltf, place, "index %u is %u, but there are %u vertices", i,
                                vertices->indices[i], vertices->stored_count);
    return true;
}

/* Which of a strip's, loop's or fan's `count` indices is this corner of this line or triangle. */
static uint32_t corner_of(uint32_t mode, uint32_t count, uint32_t element, uint32_t corner) {
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : element + corner + 1;
    if (mode == TRIANGLE_STRIP && element % 2 && corner)
        return element + 3 - corner;
    return (element + corner) % count;
}

static bool make_list(pen_gltf *gltf, pen_json place, uint32_t mode, pen_gltf_vertices *vertices) {
    uint32_t corners = mode == POINTS ? 1 : mode < TRIANGLES ? 2 : 3, count = vertices->index_count;
    vertices->topology = mode == POINTS     ? PEN_TOPOLOGY_POINTS
                         : mode < TRIANGLES ? PEN_TOPOLOGY_LINES
                                            : PEN_TOPOLOGY_TRIANGLES;
    if (mode == POINTS || mode == LINES || mode == TRIANGLES || count < corners) {
        vertices->index_count -= count % corners;
        return count % corners == 0 ||
               pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, place, "the last %s lacks a vertex",
                             corners == 2 ? "line" : "triangle");
    }
    uint32_t elements = mode == LINE_LOOP ? count : count - corners + 1;
    if (elements > UINT32_MAX / corners)
        return pen_gltf_fail(gltf, PEN_ERROR_LIMIT, place, "has more than 2^30 indices");
    uint32_t *list = pen_gltf_allocate(gltf, place, elements, corners * sizeof *list);
    if (!list)
        return false;
    for (uint32_t element = 0; element < elements; element++)
        for (uint32_t corner = 0; corner < corners; corner++)
            list[element * corners + corner] =
                vertices->indices[corner_of(mode, count, element, corner)];
    free(vertices->indices);
    vertices->indices = list;
    vertices->index_count = elements * corners;
    return true;
}

static bool widen_renumbering(pen_gltf *gltf, pen_json place, size_t count) {
    size_t old = gltf->renumbering.count;
    if (count <= old)
        return true;
    if (!pen_gltf_spend(gltf, place, (uint64_t)(count - old) * sizeof(uint32_t)) ||
        !pen_gltf_check(gltf, PEN_RESERVE(gltf->renumbering, count)))
        return false;
    memset(gltf->renumbering.items + old, 0, (count - old) * sizeof(uint32_t));
    gltf->renumbering.count = count;
    return true;
}

/* Takes time in proportion to the indices, however long the accessors are. */
static bool pick_used_vertices(pen_gltf *gltf, pen_json place, pen_gltf_vertices *vertices) {
    uint32_t most = PEN_MIN(vertices->index_count, vertices->stored_count), used = 0;
    if (!widen_renumbering(gltf, place, vertices->stored_count) ||
        !(vertices->picks = pen_gltf_allocate(gltf, place, most, sizeof(uint32_t))))
        return false;
    uint32_t *numbers = gltf->renumbering.items, *indices = vertices->indices;
    for (uint32_t i = 0; i < vertices->index_count; i++) {
        if (!numbers[indices[i]]) {
            vertices->picks[used++] = indices[i];
            numbers[indices[i]] = used;
        }
    }
    for (uint32_t i = 0; used < vertices->stored_count && i < vertices->index_count; i++)
        indices[i] = numbers[indices[i]] - 1;
    for (uint32_t i = 0; i < used; i++)
        numbers[vertices->picks[i]] = 0;
    if (used == vertices->stored_count) {
        free(vertices->picks);
        vertices->picks = NULL;
    }
    vertices->count = used;
    return true;
}

static bool open_indices(pen_gltf *gltf, pen_json primitive, pen_gltf_vertices *vertices) {
    *vertices = (pen_gltf_vertices){
        .attributes = pen_gltf_need(gltf, primitive, "attributes", PEN_JSON_OBJECT)};
    pen_json mode_number = pen_gltf_get(gltf, primitive, "mode", PEN_JSON_NUMBER);
    uint32_t mode = pen_gltf_whole(gltf, mode_number, TRIANGLES);
    if (mode > TRIANGLE_FAN)
        return pen_gltf_bad(gltf, mode_number, "%u is not a primitive mode", mode);
    const pen_gltf_accessor *positions = pen_gltf_find_accessor(
        gltf, pen_gltf_get(gltf, vertices->attributes, "POSITION", PEN_JSON_NUMBER), 3, 3);
    if (!positions) {
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, primitive, "has no POSITION, and is not drawn");
        return false;
    }
    vertices->stored_count = positions->count;
    pen_json indices = pen_gltf_get(gltf, primitive, "indices", PEN_JSON_NUMBER);
    pen_json draco =
        pen_gltf_get(gltf, primitive, "extensions/KHR_draco_mesh_compression", PEN_JSON_OBJECT);
    bool compressed = pen_json_exists(draco);
    pen_json place = compressed ? draco : pen_json_exists(indices) ? indices : primitive;
    if (compressed ? !decode_draco(gltf, draco, vertices)
                   : !read_indices(gltf, primitive, indices, vertices))
        return false;
    return check_indices(gltf, place, vertices) &&
           make_list(gltf, place, compressed ? TRIANGLES : mode, vertices) &&
           vertices->index_count && pick_used_vertices(gltf, place, vertices);
}

void pen_gltf_close_vertices(pen_gltf_vertices *vertices) {
    if (vertices->draco)
        pen_draco_free(vertices->draco);
    free(vertices->picks);
    free(vertices->indices);
    free(vertices->positions);
    free(vertices->normals);
    free(vertices->tangents);
}

/* ---- Attributes */

static uint32_t corners_of(const pen_gltf_vertices *vertices) {
    return 3 - vertices->topology;
}

static float *gather(pen_gltf *gltf, const pen_gltf_vertices *vertices, pen_json reference,
                     const pen_gltf_accessor *accessor, uint32_t width) {
    if (accessor->count < vertices->stored_count) {
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, reference, "has %u elements for %u vertices",
                      accessor->count, vertices->stored_count);
        return NULL;
    }
    float *values = pen_gltf_allocate(gltf, reference, vertices->count, width * sizeof *values);
    if (!values || pen_gltf_read_floats(accessor, vertices->picks, vertices->count, width, values))
        return values;
    /* Exporters divide by zero for the attributes of degenerate triangles. */
    if (pen_json_get(vertices->attributes, "POSITION").token == reference.token)
        return values; /* for drop_unplaced() */
    bool is_color = pen_json_equals(pen_json_key(reference), "COLOR_0");
    if (is_color)
        pen_mend_colors(values, vertices->count, vertices->indices, vertices->index_count,
                        corners_of(vertices));
    for (size_t i = 0; i < (size_t)vertices->count * width; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
    if (pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, reference,
                      "holds numbers that are not finite, which are taken %s",
                      is_color ? "from their neighbours" : "as 0"))
        return values;
    free(values);
    return NULL;
}

/* The accessor tells only the layout: the numbers are Draco's. */
static float *gather_draco(pen_gltf *gltf, const pen_gltf_vertices *vertices, pen_json reference,
                           pen_json id, pen_gltf_accessor accessor, uint32_t width) {
    uint32_t unique_id = pen_gltf_whole(gltf, id, 0);
    accessor.stride = accessor.width * sizeof(float);
    float *decoded = pen_gltf_allocate(gltf, id, vertices->stored_count, accessor.stride);
    if (!decoded)
        return NULL;
    accessor.data = (const uint8_t *)decoded;
    accessor.count = vertices->stored_count;
    accessor.component_type = GLTF_FLOAT;
    pen_result result =
        pen_draco_read_attribute(vertices->draco, unique_id, accessor.width, decoded);
    if (result)
        pen_gltf_fail(gltf, result, id, "%s", pen_last_error());
    float *values = result ? NULL : gather(gltf, vertices, reference, &accessor, width);
    free(decoded);
    return values;
}

static float *read_attribute(pen_gltf *gltf, const pen_gltf_vertices *vertices, const char *name,
                             uint32_t width) {
    pen_json reference = pen_gltf_get(gltf, vertices->attributes, name, PEN_JSON_NUMBER);
    pen_json id = pen_gltf_get(gltf, vertices->draco_attributes, name, PEN_JSON_NUMBER);
    bool is_color = !strcmp(name, "COLOR_0");
    uint32_t narrowest = is_color || !strcmp(name, "TANGENT") ? 3 : width;
    const pen_gltf_accessor *found = pen_gltf_find_accessor(gltf, reference, narrowest, 4);
    if (!found)
        return NULL;
    pen_gltf_accessor accessor = *found;
    if (is_color && accessor.component_type == GLTF_UNSIGNED_BYTE)
        accessor.divisor = UINT8_MAX; /* some exporters forget to say that it is normalised */
    if (is_color && accessor.component_type == GLTF_UNSIGNED_SHORT)
        accessor.divisor = UINT16_MAX;
    return pen_json_exists(id) ? gather_draco(gltf, vertices, reference, id, accessor, width)
                               : gather(gltf, vertices, reference, &accessor, width);
}

float *pen_gltf_read_attribute(pen_gltf *gltf, const pen_gltf_vertices *vertices, const char *name,
                               uint32_t width) {
    if (gltf->result)
        return NULL;
    float *values = read_attribute(gltf, vertices, name, width);
    pen_gltf_recover(gltf, "this attribute is left out");
    return values;
}

float *pen_gltf_read_offsets(pen_gltf *gltf, const pen_gltf_vertices *vertices, pen_json target,
                             const char *name) {
    if (gltf->result)
        return NULL;
    pen_json reference = pen_gltf_get(gltf, target, name, PEN_JSON_NUMBER);
    const pen_gltf_accessor *accessor = pen_gltf_find_accessor(gltf, reference, 3, 4);
    float *offsets =
        accessor && accessor->stride ? gather(gltf, vertices, reference, accessor, 3) : NULL;
    if (offsets && vertices->normals_turned && !strcmp(name, "NORMAL"))
        pen_negate(offsets, 3 * (size_t)vertices->count);
    pen_gltf_recover(gltf, "it is not morphed");
    return offsets;
}

/* ---- Positions, normals and tangents */

/* Leaves out what has a position that is not finite, and numbers the rest as the file does. */
static void drop_unplaced(pen_gltf_vertices *vertices) {
    uint32_t corners = corners_of(vertices), kept = 0, *indices = vertices->indices;
    for (uint32_t first = 0; first < vertices->index_count; first += corners) {
        bool finite = true;
        for (uint32_t i = first; i < first + corners; i++)
            finite &= pen_all_finite(vertices->positions + 3 * (size_t)indices[i], 3);
        for (uint32_t i = first; finite && i < first + corners; i++)
            indices[kept++] = vertices->picks ? vertices->picks[indices[i]] : indices[i];
    }
    vertices->index_count = kept;
    free(vertices->picks);
    free(vertices->positions);
    vertices->picks = NULL;
    vertices->positions = NULL;
}

static bool read_positions(pen_gltf *gltf, pen_gltf_vertices *vertices) {
    vertices->positions = read_attribute(gltf, vertices, "POSITION", 3);
    if (!vertices->positions || pen_all_finite(vertices->positions, 3 * (size_t)vertices->count))
        return vertices->positions != NULL;
    static const char *const nouns[] = {"triangles", "lines", "points"};
    pen_json place = pen_json_get(vertices->attributes, "POSITION");
    uint32_t before = vertices->index_count / corners_of(vertices);
    drop_unplaced(vertices);
    if (pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, place,
                      "holds numbers that are not finite, so %u of %u %s are left out",
                      before - vertices->index_count / corners_of(vertices), before,
                      nouns[vertices->topology]) &&
        vertices->index_count && pick_used_vertices(gltf, place, vertices))
        vertices->positions = read_attribute(gltf, vertices, "POSITION", 3);
    return vertices->positions != NULL;
}

/* Tangents mean nothing without the normals that they were made for. */
static void read_normals(pen_gltf *gltf, pen_gltf_vertices *vertices) {
    if (!(vertices->normals = pen_gltf_read_attribute(gltf, vertices, "NORMAL", 3)))
        return;
    vertices->tangents = pen_gltf_read_attribute(gltf, vertices, "TANGENT", 4);
    vertices->normals_turned = vertices->topology == PEN_TOPOLOGY_TRIANGLES &&
                               pen_normals_oppose_winding(vertices->positions, vertices->normals,
                                                          vertices->indices, vertices->index_count);
    if (!vertices->normals_turned)
        return;
    pen_negate(vertices->normals, 3 * (size_t)vertices->count);
    for (size_t i = 0; vertices->tangents && i < vertices->count; i++)
        vertices->tangents[4 * i + 3] *= -1; /* the bitangent stays */
    pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, pen_json_get(vertices->attributes, "NORMAL"),
                  "the normals oppose the winding, and are turned round");
}

/* Gives a longer array, in which the vertices are followed by their copies, and frees the old. */
static void *append_copies(pen_gltf *gltf, const pen_gltf_vertices *vertices,
                           const pen_tangents *made, void *old, size_t size) {
    size_t count = vertices->count;
    char *all = pen_gltf_allocate(gltf, vertices->attributes, count + made->sources.count, size);
    if (all && old)
        memcpy(all, old, count * size);
    for (size_t i = 0; all && i < made->sources.count; i++)
        memcpy(all + (count + i) * size, all + made->sources.items[i] * size, size);
    free(old);
    return all;
}

static void split_vertices(pen_gltf *gltf, pen_gltf_vertices *vertices, const pen_tangents *made) {
    if (!vertices->picks) {
        vertices->picks =
            pen_gltf_allocate(gltf, vertices->attributes, vertices->count, sizeof(uint32_t));
        for (uint32_t i = 0; vertices->picks && i < vertices->count; i++)
            vertices->picks[i] = i;
    }
    vertices->picks = append_copies(gltf, vertices, made, vertices->picks, sizeof(uint32_t));
    vertices->positions =
        append_copies(gltf, vertices, made, vertices->positions, sizeof(float[3]));
    vertices->normals = append_copies(gltf, vertices, made, vertices->normals, sizeof(float[3]));
    vertices->count += (uint32_t)made->sources.count;
}

static void generate_tangents(pen_gltf *gltf, pen_gltf_vertices *vertices, uint32_t uv_set) {
    char name[24];
    snprintf(name, sizeof name, "TEXCOORD_%u", uv_set);
    if (gltf->result)
        return;
    float *uvs = read_attribute(gltf, vertices, name, 2);
    pen_tangent_input mesh = {gltf->import,    vertices->positions,   vertices->normals, uvs,
                              vertices->count, vertices->index_count, vertices->indices};
    uint64_t work = (uint64_t)PEN_TANGENT_BYTES_PER_VERTEX * mesh.vertex_count +
                    (uint64_t)PEN_TANGENT_BYTES_PER_INDEX * mesh.index_count;
    pen_tangents made = {0};
    /* A fault in the UVs is reported when they are read for the mesh. */
    if (pen_gltf_recover(gltf, NULL) && uvs && pen_gltf_spend(gltf, vertices->attributes, work) &&
        pen_gltf_check(gltf, pen_tangents_generate(&mesh, &made)) && made.sources.count)
        split_vertices(gltf, vertices, &made);
    vertices->tangents = made.values.items;
    free(made.sources.items);
    free(uvs);
}

bool pen_gltf_open_vertices(pen_gltf *gltf, pen_json primitive, uint32_t tangent_uv_set,
                            pen_gltf_vertices *vertices) {
    if (!open_indices(gltf, primitive, vertices) || !read_positions(gltf, vertices))
        return false;
    read_normals(gltf, vertices);
    if (vertices->normals && !vertices->tangents && tangent_uv_set < PEN_INDEX_ALL &&
        vertices->topology == PEN_TOPOLOGY_TRIANGLES)
        generate_tangents(gltf, vertices, tangent_uv_set);
    return !gltf->result;
}
