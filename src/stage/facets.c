#include "facets.h"

#include <math.h>
#include <stdlib.h>

void box_add(box *bounds, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->low[axis] = point[axis] < bounds->low[axis] ? point[axis] : bounds->low[axis];
        bounds->high[axis] = point[axis] > bounds->high[axis] ? point[axis] : bounds->high[axis];
    }
}

void box_join(box *bounds, const box *other) {
    if (other->low[0] > other->high[0])
        return;
    box_add(bounds, other->low);
    box_add(bounds, other->high);
}

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

double box_diagonal(const box *bounds) {
    const double *low = bounds->low, *high = bounds->high;
    return low[0] > high[0]
               ? 0
               : length_of((double[]){high[0] - low[0], high[1] - low[1], high[2] - low[2]});
}

double box_distance(const box *bounds, const double point[3]) {
    double gap[3];
    for (int axis = 0; axis < 3; axis++) {
        double below = bounds->low[axis] - point[axis], above = point[axis] - bounds->high[axis];
        gap[axis] = below > 0 ? below : above > 0 ? above : 0;
    }
    return length_of(gap);
}

box facet_bounds(const facet *one) {
    box bounds = BOX_EMPTY;
    for (int corner = 0; corner < 3; corner++)
        box_add(&bounds, one->corners[corner]);
    return bounds;
}

static bool read_instance(const pen_scene *scene, pen_instance_id id, pen_instance_desc *instance,
                          pen_mesh_desc *mesh) {
    *instance = (pen_instance_desc)PEN_INSTANCE_DESC_INIT;
    *mesh = (pen_mesh_desc)PEN_MESH_DESC_INIT;
    return !pen_scene_get_instance(scene, id, instance) &&
           !pen_scene_get_mesh(scene, instance->mesh, mesh);
}

static bool is_unseen(const pen_material_desc *material) {
    return material->alpha_mode == PEN_ALPHA_BLEND ? material->opacity < 1 / 255.0f
                                                   : material->alpha_mode == PEN_ALPHA_MASK &&
                                                         material->opacity < material->alpha_cutoff;
}

static bool add_piece(facet_source *source, pen_instance_id id, app_error *error) {
    pen_instance_desc instance;
    pen_mesh_desc mesh;
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    if (!read_instance(source->scene, id, &instance, &mesh) || instance.flags & PEN_INSTANCE_HIDDEN)
        return true;
    if (instance.material.value)
        pen_scene_get_material(source->scene, instance.material, &material);
    if (is_unseen(&material)) {
        source->has_unseen = true;
        return true;
    }
    source->count += mesh.index_count / (3 - mesh.topology);
    piece found = {
        .id = id,
        .glow = fmaxf(fmaxf(material.emissive[0], material.emissive[1]), material.emissive[2]),
        .is_unlit = material.shading == PEN_SHADING_UNLIT,
        .is_opaque = material.transmission < 0.5f &&
                     (material.alpha_mode != PEN_ALPHA_BLEND || material.opacity > 0.9f),
        .is_double_sided = material.flags & PEN_MATERIAL_DOUBLE_SIDED};
    return APP_PUSH(source->pieces, error, found);
}

bool facets_open(const pen_scene *scene, facet_source *source, app_error *error) {
    *source = (facet_source){.scene = scene};
    /* The list is taken until an id stays null, since asking for the count measures the scene. */
    for (size_t done = 0, capacity = 64;; capacity *= 4) {
        pen_instance_id *ids = calloc(capacity, sizeof *ids);
        bool ok = ids ? app_check(pen_scene_list_instances(scene, ids, capacity), error)
                      : app_out_of_memory(error);
        for (; ok && done < capacity && ids[done].value; done++)
            ok = add_piece(source, ids[done], error);
        free(ids);
        if (!ok || done < capacity)
            return ok;
    }
}

static double determinant(const float m[16]) {
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
           m[4] * ((double)m[1] * m[10] - (double)m[2] * m[9]) +
           m[8] * ((double)m[1] * m[6] - (double)m[2] * m[5]);
}

/* False for a triangle that is too thin to show. */
static bool read_facet(const pen_mesh_desc *mesh, const float m[16], size_t index, double winding,
                       facet *one) {
    size_t corners = 3 - mesh->topology;
    for (size_t corner = 0; corner < 3; corner++) {
        const float *p =
            mesh->positions +
            3 * (size_t)mesh->indices[index * corners + (corner < corners ? corner : corners - 1)];
        for (int i = 0; i < 3; i++)
            one->corners[corner][i] =
                (double)m[i] * p[0] + (double)m[4 + i] * p[1] + (double)m[8 + i] * p[2] + m[12 + i];
    }
    double a[3], b[3], squared = 0;
    for (int i = 0; i < 3; i++) {
        a[i] = one->corners[1][i] - one->corners[0][i];
        b[i] = one->corners[2][i] - one->corners[0][i];
        squared += a[i] * a[i] + b[i] * b[i];
    }
    for (int i = 0; i < 3; i++)
        one->normal[i] =
            winding / 2 * (a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
    one->area = length_of(one->normal);
    return corners < 3 || one->area > 1e-7 * squared;
}

void facets_visit(const facet_source *source, size_t budget,
                  void (*visit)(void *user, const facet *one), void *user) {
    const size_t skip = source->pieces.count / budget + 1;
    for (size_t p = 0; p < source->pieces.count; p += skip) {
        pen_instance_desc instance;
        pen_mesh_desc mesh;
        if (source->pieces.items[p].left_out ||
            !read_instance(source->scene, source->pieces.items[p].id, &instance, &mesh))
            continue;
        /* Each has its share of the budget by size, and an equal one, so that small meshes are
         * taken whole. */
        const size_t count = mesh.index_count / (3 - mesh.topology);
        const size_t share =
            (size_t)((uint64_t)budget * count / source->count) + budget / source->pieces.count + 1;
        const size_t stride = (count + share - 1) / share;
        const double winding = determinant(instance.transform) < 0 ? -1 : 1;
        facet one = {.piece = (uint32_t)p, .weight = (uint32_t)(stride * skip)};
        for (size_t first = 0; first < count; first += stride) {
            /* Not every stride-th, which on a grid would be one line of it. */
            size_t index = first + (size_t)((uint32_t)((first + p) * 2654435761u) >> 8) % stride;
            if (index < count && read_facet(&mesh, instance.transform, index, winding, &one))
                visit(user, &one);
        }
    }
}
