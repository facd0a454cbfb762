#include "import/mesh/surface.h"

#include <math.h>
#include <string.h>

void pen_surface_release(pen_surface *surface) {
    for (int a = 0; a < PEN_ATTRIBUTE_COUNT; a++)
        free(surface->attributes[a]);
    free(surface->indices.items);
    free(surface->face_colors.items);
    free(surface->corner_uvs.items);
    *surface = (pen_surface){0};
}

void pen_make_relative(float origin[3], float *earlier, size_t earlier_count, double position[3]) {
    static const double FAR_OUT = 1e4, SMALL_BY_COMPARISON = 1.0 / 16;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!earlier_count && fabs(position[axis]) >= FAR_OUT)
            origin[axis] = (float)position[axis];
        if (origin[axis] != 0 &&
            fabs(position[axis] - origin[axis]) > fabsf(origin[axis]) * SMALL_BY_COMPARISON) {
            for (size_t i = axis; i < 3 * earlier_count; i += 3)
                earlier[i] =
                    (float)fmax(fmin((double)earlier[i] + origin[axis], FLT_MAX), -FLT_MAX);
            origin[axis] = 0;
        }
        position[axis] -= origin[axis];
    }
}

pen_material_desc pen_surface_material(bool is_colored) {
    static const float SLATE[3] = {0.30f, 0.38f, 0.48f}; /* stands out on both white and black */
    pen_material_desc desc = PEN_MATERIAL_DESC_INIT;
    /* These formats are often wound at random, and programs show both sides. */
    desc.flags = PEN_MATERIAL_DOUBLE_SIDED | PEN_MATERIAL_CONSERVE_ENERGY;
    desc.roughness = is_colored ? 0.8f : 0.45f; /* a scan's colours have its highlights in them */
    for (int c = 0; c < 3; c++)
        desc.base_color[c] = is_colored ? 1 : SLATE[c];
    return desc;
}

/* ---- Extracting */

/* A vertex of the part. */
typedef struct copy {
    uint32_t corner;  /* of the whole, which has its values */
    uint32_t earlier; /* a copy of the same vertex, or PEN_INDEX_NONE */
} copy;

typedef PEN_ARRAY(copy) copies;

static const float *value_at(const pen_surface *whole, int attribute, size_t corner) {
    if (attribute == PEN_COLORS && whole->face_colors.count)
        return whole->face_colors.items + 4 * (corner / 3);
    if (attribute == PEN_UVS && whole->corner_uvs.count)
        return whole->corner_uvs.items + 2 * corner;
    const float *values = whole->attributes[attribute];
    return values ? values + pen_attribute_width(attribute) * whole->indices.items[corner] : NULL;
}

static bool corners_agree(const pen_surface *whole, size_t first, size_t second) {
    for (int a = PEN_COLORS; a <= PEN_UVS; a++) {
        const float *x = value_at(whole, a, first), *y = value_at(whole, a, second);
        for (size_t i = 0; x != y && i < pen_attribute_width(a); i++)
            if (x[i] != y[i])
                return false;
    }
    return true;
}

static pen_result find_or_copy(const pen_surface *whole, uint32_t corner, uint32_t *latest_copies,
                               copies *made, uint32_t *index) {
    enum { LONGEST_SEARCH = 16 }; /* a duplicate costs little, and a full search is quadratic */
    uint32_t vertex = whole->indices.items[corner], *latest = &latest_copies[vertex];
    bool is_known =
        *latest < made->count && whole->indices.items[made->items[*latest].corner] == vertex;
    copy wanted = {corner, is_known ? *latest : PEN_INDEX_NONE};
    *index = wanted.earlier;
    for (int i = 0; i < LONGEST_SEARCH && *index != PEN_INDEX_NONE; i++) {
        if (corners_agree(whole, made->items[*index].corner, corner))
            return PEN_OK;
        *index = made->items[*index].earlier;
    }
    *index = *latest = (uint32_t)made->count;
    return PEN_PUSH(*made, wanted);
}

static pen_result gather(const pen_surface *whole, const copies *made, pen_surface *part) {
    part->vertex_count = made->count;
    for (int a = 0; a < PEN_ATTRIBUTE_COUNT && made->count; a++) {
        size_t width = pen_attribute_width(a);
        if (!value_at(whole, a, 0))
            continue;
        if (!(part->attributes[a] = pen_calloc_dense(made->count, width * sizeof(float))))
            return pen_out_of_memory();
        for (size_t v = 0; v < made->count; v++)
            memcpy(part->attributes[a] + v * width, value_at(whole, a, made->items[v].corner),
                   width * sizeof(float));
    }
    return PEN_OK;
}

pen_result pen_surface_extract(const pen_surface *whole, const uint32_t *triangles, size_t count,
                               uint32_t *scratch, pen_surface *part) {
    *part = (pen_surface){0};
    PEN_TRY(PEN_RESERVE(part->indices, 3 * count));
    copies made = {0};
    pen_result result = PEN_OK;
    for (size_t i = 0; i < 3 * count && !result; i++) {
        size_t corner = triangles ? 3 * (size_t)triangles[i / 3] + i % 3 : i;
        result = find_or_copy(whole, (uint32_t)corner, scratch, &made,
                              &part->indices.items[part->indices.count++]);
    }
    if (!result)
        result = gather(whole, &made, part);
    free(made.items);
    return result;
}

static pen_result move_values_to_vertices(pen_surface *surface) {
    uint32_t *scratch = calloc(surface->vertex_count, sizeof *scratch);
    if (!scratch)
        return pen_out_of_memory();
    pen_surface part;
    pen_result result =
        pen_surface_extract(surface, NULL, surface->indices.count / 3, scratch, &part);
    free(scratch);
    pen_surface_release(surface);
    *surface = part;
    return result;
}

pen_result pen_surface_add_part(pen_import *import, pen_surface *surface, pen_model *model,
                                pen_material_id material, const char *name) {
    if (surface->face_colors.count || surface->corner_uvs.count)
        PEN_TRY(move_values_to_vertices(surface));
    pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .topology = surface->topology,
                          .vertex_count = (uint32_t)surface->vertex_count,
                          .index_count = (uint32_t)surface->indices.count,
                          .positions = surface->attributes[PEN_POSITIONS],
                          .normals = surface->attributes[PEN_NORMALS],
                          .colors = surface->attributes[PEN_COLORS],
                          .uvs = {surface->attributes[PEN_UVS]},
                          .indices = surface->indices.items,
                          .name = name};
    free(surface->face_colors.items);
    free(surface->corner_uvs.items);
    *surface = (pen_surface){0};
    pen_part_desc part = {.material = material, .name = name};
    pen_result result = pen_model_adopt_mesh(model, &mesh, &part.mesh);
    if (result)
        return pen_import_fail(import, result, "%s", pen_last_error());
    return pen_model_add_part(model, &part);
}
