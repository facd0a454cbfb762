/* Turns the scene's instances into the GPU's, in double precision and relative to the anchor. */
#include "base/parallel.h"
#include "render/pack/geometry_state.h"
#include "render/pack/material_traits.h"

#include <math.h>
#include <string.h>

/* A scene that lies this many times its size from the origin gets an anchor. */
static const double FAR_FROM_ORIGIN = 8;
/* The thickness that a flattened object is given, for its size. */
static const double THINNEST = 1e-5;
/* Of each block, the stretch from the first changed instance to the last is uploaded. */
enum { BLOCK = 128, BLOCKS_PER_JOB = 8 };

typedef struct matrix {
    double at[3][3]; /* row, column */
} matrix;

/* Returns the determinant. */
static double find_cofactors(const matrix *m, matrix *cofactors) {
    for (int row = 0; row < 3; row++) {
        const double *a = m->at[(row + 1) % 3], *b = m->at[(row + 2) % 3];
        cofactors->at[row][0] = a[1] * b[2] - a[2] * b[1];
        cofactors->at[row][1] = a[2] * b[0] - a[0] * b[2];
        cofactors->at[row][2] = a[0] * b[1] - a[1] * b[0];
    }
    const double *a = m->at[0], *b = cofactors->at[0];
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double column_squared(const matrix *m, int column) {
    return m->at[0][column] * m->at[0][column] + m->at[1][column] * m->at[1][column] +
           m->at[2][column] * m->at[2][column];
}

static double norm_squared(const matrix *m) {
    return column_squared(m, 0) + column_squared(m, 1) + column_squared(m, 2);
}

/* Returns the determinant of what `m` has become, or 0 if it leaves nothing with an area. */
static double regularise(matrix *m, matrix *cofactors) {
    double determinant = find_cofactors(m, cofactors);
    double size2 = norm_squared(m), area2 = norm_squared(cofactors);
    double upright2 = column_squared(m, 0) * column_squared(m, 1) * column_squared(m, 2);
    double volume2 = determinant * determinant;
    if (area2 <= 1e-24 * size2 * size2 || size2 < 1e-50)
        return 0;
    if (volume2 > 1e-12 * upright2 && volume2 > 1e-20 * area2 * size2)
        return determinant;
    /* The cofactors of a flattening take the axis that it loses to the flat result's normal. */
    double amount = THINNEST / sqrt(size2);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            m->at[row][column] += amount * cofactors->at[row][column];
    return find_cofactors(m, cofactors);
}

/* Sets the matrices and the flags that follow from them, and finds the box in the world. */
static void place(pen_device_instance *out, const float transform[16], const pen_stored_mesh *mesh,
                  const float anchor[3], pen_world_box *box) {
    matrix m, cofactors;
    double shift[3];
    for (int row = 0; row < 3; row++) {
        shift[row] = transform[12 + row];
        for (int column = 0; column < 3; column++) {
            m.at[row][column] = transform[4 * column + row];
            shift[row] += m.at[row][column] * mesh->origin[column];
        }
    }
    double determinant = regularise(&m, &cofactors);
    bool line_or_point = out->flags & (INSTANCE_LINES | INSTANCE_POINTS);
    if (determinant == 0 && !(line_or_point && norm_squared(&m) > 0))
        out->flags |= INSTANCE_HIDDEN;
    if (determinant < 0)
        out->flags |= INSTANCE_MIRRORED;

    for (int row = 0; row < 3; row++) {
        box->min[row] = box->max[row] = shift[row];
        for (int column = 0; column < 3; column++) {
            double a = m.at[row][column] * mesh->bounds.min[column];
            double b = m.at[row][column] * mesh->bounds.max[column];
            box->min[row] += PEN_MIN(a, b);
            box->max[row] += PEN_MAX(a, b);
            out->world_from_mesh[row][column] = pen_within_reach(m.at[row][column]);
        }
        out->world_from_mesh[row][3] = pen_within_reach(shift[row] - anchor[row]);
    }
    double reciprocal = determinant == 0 ? 0 : 1 / determinant;
    for (int row = 0; row < 3; row++) {
        double back = 0;
        for (int column = 0; column < 3; column++) {
            out->mesh_from_world[row][column] =
                pen_within_reach(cofactors.at[column][row] * reciprocal);
            back -= (double)out->mesh_from_world[row][column] * out->world_from_mesh[column][3];
        }
        out->mesh_from_world[row][3] = pen_within_reach(back);
    }
}

static pen_device_instance describe(const pen_geometry *geometry, const pen_scene *scene,
                                    const pen_instance_desc *desc, const pen_stored_mesh *mesh) {
    pen_device_instance out = {.primitives = mesh->span.first,
                               .vertices = mesh->span.first + mesh->primitive_count,
                               .vertex_count = mesh->vertex_count,
                               .primitive_count = mesh->primitive_count,
                               .inside_out_radius = mesh->enclosure.inside_out_radius,
                               .flags = mesh->flags};
    if (desc->flags & PEN_INSTANCE_HIDDEN || !mesh->primitive_count)
        out.flags |= INSTANCE_HIDDEN;
    if (mesh->enclosure.is_hollow)
        out.flags |= INSTANCE_HOLLOW;
    if (desc->flags & PEN_INSTANCE_NO_SHADOW)
        out.flags |= INSTANCE_NO_SHADOW;
    if (desc->flags & PEN_INSTANCE_NO_LIGHT)
        out.flags |= INSTANCE_NO_LIGHT;
    uint32_t index = pen_pool_index(&scene->materials, desc->material.value);
    if (index != PEN_INDEX_NONE) {
        out.material = index + 1;
        out.flags |= geometry->state->material_flags.items[index];
    }
    return out;
}

static pen_box anchored(const pen_world_box *box, const float anchor[3]) {
    pen_box out;
    for (int axis = 0; axis < 3; axis++) {
        out.min[axis] = pen_within_reach(box->min[axis] - anchor[axis]);
        out.max[axis] = pen_within_reach(box->max[axis] - anchor[axis]);
    }
    return out;
}

static const pen_world_box NOTHING = {{INFINITY, INFINITY, INFINITY},
                                      {-INFINITY, -INFINITY, -INFINITY}};

static void enclose(pen_world_box *all, const pen_world_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        all->min[axis] = PEN_MIN(all->min[axis], box->min[axis]);
        all->max[axis] = PEN_MAX(all->max[axis], box->max[axis]);
    }
}

static pen_instance_use use_of(uint32_t flags, pen_mesh_id mesh) {
    if (flags & INSTANCE_HIDDEN)
        return (pen_instance_use){PEN_INDEX_NONE, 0};
    const uint32_t rays = BVH_FOR_ALL | (flags & INSTANCE_NO_SHADOW ? 0 : BVH_FOR_SHADOWS) |
                          (flags & INSTANCE_SEE_THROUGH ? BVH_FOR_LAYERS : 0);
    return (pen_instance_use){pen_id_slot(mesh.value),
                              flags & (INSTANCE_LINES | INSTANCE_POINTS) ? 0 : rays};
}

typedef struct conversion {
    pen_geometry *geometry;
    const pen_scene *scene;
} conversion;

static pen_instance_block convert_block(pen_geometry *geometry, const pen_scene *scene,
                                        size_t first) {
    const pen_instance *instances = scene->instances.items;
    pen_instance_block block = {.visible = NOTHING};
    for (size_t i = first; i < PEN_MIN(first + BLOCK, scene->instances.count); i++) {
        const pen_instance_desc *desc = &instances[i].desc;
        const pen_stored_mesh *mesh = pen_stored_mesh_of(geometry->state, desc->mesh.value);
        pen_device_instance next = describe(geometry, scene, desc, mesh),
                            *kept = &geometry->instances.items[i];
        pen_world_box box;
        place(&next, desc->transform, mesh, geometry->anchor, &box);
        geometry->instance_bounds.items[i] = anchored(&box, geometry->anchor);
        const pen_instance_use use = use_of(next.flags, desc->mesh);
        pen_instance_use *used = &geometry->state->uses.items[i];
        if (i >= geometry->state->uses.count || used->slot != use.slot || used->rays != use.rays) {
            *used = use;
            block.uses_changed = true;
        }
        if (!(next.flags & INSTANCE_HIDDEN))
            enclose(&block.visible, &box);
        if (i < geometry->instances.count &&
            !memcmp((const char *)&next, (const char *)kept, sizeof next))
            continue;
        *kept = next;
        block.changed_first = block.changed_end ? block.changed_first : i;
        block.changed_end = i + 1;
    }
    return block;
}

static void convert_blocks(void *context, size_t job) {
    const conversion *work = context;
    pen_geometry_state *state = work->geometry->state;
    size_t end = PEN_MIN((job + 1) * BLOCKS_PER_JOB, state->blocks.count);
    for (size_t i = job * BLOCKS_PER_JOB; i < end; i++)
        state->blocks.items[i] = convert_block(work->geometry, work->scene, i * BLOCK);
}

static void upload(pen_geometry *geometry, pen_device *gpu, size_t first, size_t end) {
    if (first == end)
        return;
    pen_device_write(gpu, "instances", first * sizeof(pen_device_instance),
                     geometry->instances.items + first,
                     (end - first) * sizeof(pen_device_instance));
    geometry->instances_version++;
}

/* One pass with the present anchor. Returns the box around the visible instances. */
static pen_world_box convert_all(pen_geometry *geometry, pen_device *gpu, const pen_scene *scene,
                                 bool *uses_changed) {
    pen_geometry_state *state = geometry->state;
    pen_parallel_for(pen_divide_up(state->blocks.count, BLOCKS_PER_JOB), convert_blocks,
                     &(conversion){geometry, scene});
    pen_world_box all = NOTHING;
    size_t first = 0, end = 0;
    for (size_t i = 0; i < state->blocks.count; i++) {
        const pen_instance_block *block = &state->blocks.items[i];
        enclose(&all, &block->visible);
        *uses_changed |= block->uses_changed;
        if (!block->changed_end)
            continue;
        if (first == end || block->changed_first - end > BLOCK) {
            upload(geometry, gpu, first, end);
            first = block->changed_first;
        }
        end = block->changed_end;
    }
    upload(geometry, gpu, first, end);
    geometry->instances_version += geometry->instances.count != scene->instances.count;
    geometry->instances.count = geometry->instance_bounds.count = scene->instances.count;
    state->uses.count = scene->instances.count;
    return all.min[0] <= all.max[0] ? all : (pen_world_box){0};
}

static void count_drawn(pen_geometry *geometry) {
    pen_geometry_state *state = geometry->state;
    for (size_t i = 0; i < state->meshes.count; i++)
        state->meshes.items[i].drawn = false;
    geometry->drawn_primitives = geometry->stored_primitives = geometry->features = 0;
    for (size_t i = 0; i < geometry->instances.count; i++) {
        if (state->uses.items[i].slot == PEN_INDEX_NONE)
            continue;
        pen_stored_mesh *mesh = &state->meshes.items[state->uses.items[i].slot];
        geometry->drawn_primitives += mesh->primitive_count;
        if (mesh->drawn)
            continue;
        mesh->drawn = true;
        geometry->stored_primitives += mesh->primitive_count;
        geometry->features |=
            (mesh->flags & INSTANCE_HAS_COLORS ? FEATURE_COLORS : 0) |
            (mesh->flags & (INSTANCE_LINES | INSTANCE_POINTS) ? FEATURE_LINES_OR_POINTS : 0);
    }
}

/* On a grid as coarse as the scene is large, so that it seldom moves when instances do. Returns
 * whether it has. */
static bool choose_anchor(const pen_world_box *box, float anchor[3]) {
    double center[3], size = 0, distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = 0.5 * (box->min[axis] + box->max[axis]);
        size = fmax(size, box->max[axis] - box->min[axis]);
        distance = fmax(distance, fabs(center[axis]));
    }
    int exponent;
    frexp(size, &exponent);
    double grid = ldexp(1, exponent);
    bool moved = false;
    for (int axis = 0; axis < 3; axis++) {
        float next = distance > FAR_FROM_ORIGIN * size
                         ? pen_within_reach(round(center[axis] / grid) * grid)
                         : 0;
        moved |= next != anchor[axis];
        anchor[axis] = next;
    }
    return moved;
}

pen_result pen_geometry_write_instances(pen_geometry *geometry, pen_device *gpu,
                                        const pen_scene *scene) {
    PEN_TRY(PEN_RESERVE(geometry->instances, scene->instances.count));
    PEN_TRY(PEN_RESERVE(geometry->instance_bounds, scene->instances.count));
    pen_geometry_state *state = geometry->state;
    PEN_TRY(PEN_RESERVE(state->uses, scene->instances.count));
    PEN_TRY(PEN_RESERVE(state->blocks, pen_divide_up(scene->instances.count, BLOCK)));
    state->blocks.count = pen_divide_up(scene->instances.count, BLOCK);
    PEN_TRY(PEN_RESERVE(state->material_flags, scene->materials.count));
    const pen_material *materials = scene->materials.items;
    for (size_t i = 0; i < scene->materials.count; i++)
        state->material_flags.items[i] = pen_material_traits_of(&materials[i]).instance_flags;
    bool uses_changed = !state->uses.count || state->uses.count != scene->instances.count;
    pen_world_box all = convert_all(geometry, gpu, scene, &uses_changed);
    if (choose_anchor(&all, geometry->anchor))
        convert_all(geometry, gpu, scene, &uses_changed);
    geometry->bounds = anchored(&all, geometry->anchor);
    geometry->lowest_axis = 0;
    if (uses_changed) {
        count_drawn(geometry);
        state->traced_is_current = false;
    }
    return pen_device_check(gpu);
}
