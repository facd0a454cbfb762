/* OBJ indexes positions, UVs and normals apart: each combination in use becomes one vertex. */
#include "import/obj/convert.h"

#include "import/mesh/repair.h"
#include "import/mesh/tangents.h"
#include "scene/color.h"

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
        for (uint32_t corner = runs[r].start; corner < runs[r].end; corner++) {
            if (corner % 65536 == 0)
                PEN_TRY(pen_import_poll(mesher->import));
            PEN_TRY(find_or_add(mesher, corner, index++));
        }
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
            rgba[i] =
                given && i < 3
                    ? pen_linear_from_srgb(fminf(colors->items[at + i] * mesher->color_scale, 1))
                    : 1;
        if (at < colors->count && isnan(colors->items[at]))
            rgba[0] = NAN; /* for pen_mend_colors() */
    }
    return PEN_OK;
}

static pen_result prepare(pen_obj_mesher *mesher) {
    const pen_obj *obj = mesher->obj;
    mesher->color_scale = 1;
    mesher->all_black = true;
    for (size_t i = 0; i < obj->colors.count; i++) {
        mesher->all_black &= !(obj->colors.items[i] > 0);
        if (obj->colors.items[i] >= 2) /* so they run to 255 */
            mesher->color_scale = 1.0f / 255;
    }
    mesher->latest = calloc(obj->positions.count / 3, sizeof *mesher->latest);
    return mesher->latest ? PEN_OK : pen_out_of_memory();
}

static pen_result gather_all(const pen_obj_mesher *mesher, pen_mesh_desc *desc) {
    const pen_obj *obj = mesher->obj;
    PEN_TRY(gather(mesher, offsetof(vertex, position), &obj->positions, 3, &desc->positions));
    PEN_TRY(gather(mesher, offsetof(vertex, uv), &obj->uvs, 2, &desc->uvs[0]));
    return gather(mesher, offsetof(vertex, normal), &obj->normals, 3, &desc->normals);
}

static pen_result warn_once(pen_obj_mesher *mesher, bool *warned, const pen_mesh_desc *desc,
                            const char *text) {
    if (*warned)
        return PEN_OK;
    *warned = true;
    return pen_import_warn(mesher->import, PEN_ERROR_BAD_FILE, "%.100s%s%s", desc->name,
                           *desc->name ? ": " : "", text);
}

static pen_result mend_normals(pen_obj_mesher *mesher, pen_mesh_desc *desc) {
    if (!pen_normals_oppose_winding(desc->positions, desc->normals, desc->indices,
                                    desc->index_count))
        return PEN_OK;
    pen_negate((float *)desc->normals, 3 * (size_t)desc->vertex_count);
    return warn_once(mesher, &mesher->warned_of_normals, desc,
                     "the normals oppose the winding, and are turned round");
}

static pen_result append_copies(const float **values, size_t count, size_t width,
                                const pen_tangents *made) {
    float *all = realloc((void *)*values, (count + made->sources.count) * width * sizeof *all);
    if (!all)
        return pen_out_of_memory();
    for (size_t i = 0; i < made->sources.count; i++)
        memcpy(all + (count + i) * width, all + made->sources.items[i] * width,
               width * sizeof *all);
    *values = all;
    return PEN_OK;
}

/* Flat faces have no normals, and are right with the tangents that their own UVs give. */
static pen_result add_tangents(const pen_obj_mesher *mesher, pen_mesh_desc *desc) {
    for (size_t i = 0; i < mesher->vertices.count; i++)
        if (mesher->vertices.items[i].normal == PEN_INDEX_NONE)
            return PEN_OK;
    pen_tangent_input mesh = {mesher->import,
                              desc->positions,
                              desc->normals,
                              desc->uvs[0],
                              desc->vertex_count,
                              desc->index_count,
                              (uint32_t *)desc->indices};
    pen_tangents made;
    pen_result result = pen_tangents_generate(&mesh, &made);
    desc->tangents = made.values.items;
    const float **arrays[] = {&desc->positions, &desc->normals, &desc->uvs[0], &desc->colors};
    const size_t widths[] = {3, 3, 2, 4};
    for (size_t i = 0; i < PEN_COUNT_OF(arrays) && !result; i++)
        if (*arrays[i])
            result = append_copies(arrays[i], desc->vertex_count, widths[i], &made);
    desc->vertex_count += (uint32_t)made.sources.count;
    free(made.sources.items);
    return result;
}

/* Scanners write black where they mean no colour, and leave that to the material. */
static pen_result add_colors(pen_obj_mesher *mesher, const pen_mtl *material, pen_mesh_desc *desc) {
    PEN_TRY(gather_colors(mesher, &desc->colors));
    if (!desc->colors)
        return PEN_OK;
    pen_mend_colors((float *)desc->colors, desc->vertex_count, desc->indices, desc->index_count,
                    3 - desc->topology);
    bool replaced = material->maps[PEN_MTL_MAP_KD].file ||
                    (mesher->all_black && !isnan(material->colors[PEN_MTL_KD][0]));
    if (!replaced || !pen_colors_are_black(desc->colors, desc->vertex_count))
        return PEN_OK;
    free((void *)desc->colors);
    desc->colors = NULL;
    return warn_once(mesher, &mesher->warned_of_black, desc,
                     "the vertex colours are all black, and are left out");
}

static pen_result fill(pen_obj_mesher *mesher, const pen_obj_part *part, const pen_mtl *material,
                       pen_mesh_desc *desc) {
    if (!mesher->latest)
        PEN_TRY(prepare(mesher));
    PEN_TRY(index_corners(mesher, part, desc));
    PEN_TRY(gather_all(mesher, desc));
    PEN_TRY(add_colors(mesher, material, desc));
    if (desc->topology != PEN_TOPOLOGY_TRIANGLES || !desc->normals)
        return PEN_OK;
    PEN_TRY(mend_normals(mesher, desc));
    bool mapped = material->maps[PEN_MTL_MAP_NORM].image || material->maps[PEN_MTL_MAP_BUMP].image;
    return mapped && desc->uvs[0] ? add_tangents(mesher, desc) : PEN_OK;
}

pen_result pen_obj_make_mesh(pen_obj_mesher *mesher, const pen_obj_part *part,
                             const pen_mtl *material, pen_mesh_desc *desc) {
    *desc = (pen_mesh_desc){.struct_size = sizeof *desc,
                            .topology = part->topology,
                            .name = mesher->obj->names.texts.items[part->name]};
    pen_result result = fill(mesher, part, material, desc);
    const void *arrays[] = {desc->indices, desc->positions, desc->uvs[0],
                            desc->normals, desc->tangents,  desc->colors};
    for (size_t i = 0; result && i < PEN_COUNT_OF(arrays); i++)
        free((void *)arrays[i]);
    return result;
}

void pen_obj_mesher_release(pen_obj_mesher *mesher) {
    free(mesher->latest);
    free(mesher->vertices.items);
}
