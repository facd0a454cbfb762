/* OBJ indexes positions, UVs and normals apart: each combination in use becomes one vertex. */
#include "import/obj/convert.h"

#include <math.h>
#include <string.h>

typedef struct pen_obj_vertex {
    uint32_t position, uv, normal;
    uint32_t earlier; /* with the same position, or PEN_INDEX_NONE */
} vertex;

/* A duplicate vertex costs little, and an unbounded search would be quadratic. */
enum { LONGEST_SEARCH = 16 };

static pen_result find_or_add(pen_obj_mesher *mesher, size_t corner, uint32_t *index) {
    const pen_obj *obj = mesher->obj;
    const vertex *known = mesher->vertices.items;
    vertex wanted = {.position = obj->corner_positions.items[corner],
                     .uv = pen_obj_index_at(&obj->corner_uvs, corner),
                     .normal = pen_obj_index_at(&obj->corner_normals, corner)};
    uint32_t *latest = &mesher->latest[wanted.position];
    bool of_this_mesh =
        *latest < mesher->vertices.count && known[*latest].position == wanted.position;
    *index = wanted.earlier = of_this_mesh ? *latest : PEN_INDEX_NONE;
    for (int i = 0; i < LONGEST_SEARCH && *index != PEN_INDEX_NONE; i++) {
        if (known[*index].uv == wanted.uv && known[*index].normal == wanted.normal)
            return PEN_OK;
        *index = known[*index].earlier;
    }
    *index = *latest = (uint32_t)mesher->vertices.count;
    return PEN_PUSH(mesher->vertices, wanted);
}

static pen_result index_corners(pen_obj_mesher *mesher, const pen_obj_part *part,
                                pen_mesh_desc *desc) {
    const pen_obj_run *runs = mesher->obj->runs.items;
    for (uint32_t r = part->first_run; r != PEN_INDEX_NONE; r = runs[r].next)
        desc->index_count += runs[r].end - runs[r].start;
    uint32_t *index = calloc(PEN_MAX(desc->index_count, 1), sizeof *index);
    if (!(desc->indices = index))
        return pen_out_of_memory();
    mesher->vertices.count = 0;
    for (uint32_t r = part->first_run; r != PEN_INDEX_NONE; r = runs[r].next)
        for (uint32_t corner = runs[r].start; corner < runs[r].end; corner++)
            PEN_TRY(find_or_add(mesher, corner, index++));
    desc->vertex_count = (uint32_t)mesher->vertices.count;
    return PEN_OK;
}

/* Leaves *out NULL if no vertex has the index that lies at `member` within it. */
static pen_result gather(const pen_obj_mesher *mesher, size_t member, const pen_obj_floats *from,
                         size_t width, const float **out) {
    float *to = NULL;
    for (size_t v = 0; v < mesher->vertices.count; v++) {
        uint32_t index;
        memcpy(&index, (const char *)&mesher->vertices.items[v] + member, sizeof index);
        if (index == PEN_INDEX_NONE)
            continue;
        if (!to && !(*out = to = calloc(mesher->vertices.count, width * sizeof *to)))
            return pen_out_of_memory();
        for (size_t i = 0; i < width; i++)
            to[v * width + i] = from->items[index * width + i];
    }
    return PEN_OK;
}

static float linear_from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static pen_result gather_colors(const pen_obj_mesher *mesher, const float **out) {
    const pen_obj_floats *colors = &mesher->obj->colors;
    if (!colors->count)
        return PEN_OK;
    float *rgba = calloc(mesher->vertices.count, 4 * sizeof *rgba);
    if (!(*out = rgba))
        return pen_out_of_memory();
    for (size_t v = 0; v < mesher->vertices.count; v++, rgba += 4) {
        size_t at = 3 * (size_t)mesher->vertices.items[v].position;
        bool given = at < colors->count && colors->items[at] >= 0;
        for (size_t i = 0; i < 4; i++)
            rgba[i] = given && i < 3
                          ? linear_from_srgb(fminf(colors->items[at + i] * mesher->color_scale, 1))
                          : 1;
    }
    return PEN_OK;
}

static pen_result prepare(pen_obj_mesher *mesher) {
    const pen_obj *obj = mesher->obj;
    mesher->color_scale = 1;
    for (size_t i = 0; i < obj->colors.count; i++)
        if (obj->colors.items[i] >= 2) /* so they run to 255 */
            mesher->color_scale = 1.0f / 255;
    mesher->latest = calloc(obj->positions.count / 3, sizeof *mesher->latest);
    return mesher->latest ? PEN_OK : pen_out_of_memory();
}

static pen_result fill(pen_obj_mesher *mesher, const pen_obj_part *part, pen_mesh_desc *desc) {
    const pen_obj *obj = mesher->obj;
    if (!mesher->latest)
        PEN_TRY(prepare(mesher));
    PEN_TRY(index_corners(mesher, part, desc));
    PEN_TRY(gather(mesher, offsetof(vertex, position), &obj->positions, 3, &desc->positions));
    PEN_TRY(gather(mesher, offsetof(vertex, uv), &obj->uvs, 2, &desc->uvs[0]));
    PEN_TRY(gather(mesher, offsetof(vertex, normal), &obj->normals, 3, &desc->normals));
    return gather_colors(mesher, &desc->colors);
}

pen_result pen_obj_make_mesh(pen_obj_mesher *mesher, const pen_obj_part *part,
                             pen_mesh_desc *desc) {
    *desc = (pen_mesh_desc){.struct_size = sizeof *desc,
                            .topology = part->topology,
                            .name = mesher->obj->names.texts.items[part->name]};
    pen_result result = fill(mesher, part, desc);
    const void *arrays[] = {desc->indices, desc->positions, desc->uvs[0], desc->normals,
                            desc->colors};
    for (size_t i = 0; result && i < PEN_COUNT_OF(arrays); i++)
        free((void *)arrays[i]);
    return result;
}

void pen_obj_mesher_release(pen_obj_mesher *mesher) {
    free(mesher->latest);
    free(mesher->vertices.items);
}
