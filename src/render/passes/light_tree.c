/* The tree is rebuilt on the GPU whenever a light changes, so it never goes stale, and a picture
 * never depends on where the lights were before. */
#include "render/pack/lights.h"

#include <string.h>

enum { SURVEYED = 128, MOST_SORT_GROUPS = 256 };

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

/* Fits the sort's grid to most of a sample, so that a stray light far away does not make it coarse.
 * Lights outside fall in its outermost cells: that can cost time, but never light. */
static void survey(const pen_scene *scene, pen_light_tree_uniform *tree) {
    const size_t count = PEN_MIN(scene->lights.count, SURVEYED);
    float columns[4][SURVEYED] = {{0}};
    for (size_t i = 0; i < count; i++) {
        /* An uneven stride, since lights are often laid out in rows. */
        size_t stride = scene->lights.count / count;
        size_t light = i * scene->lights.count / count + (i * 2654435761u >> 7) % stride;
        for (int axis = 0; axis < 3; axis++)
            columns[axis][i] = scene->light_positions.items[3 * light + axis];
        columns[3][i] = PEN_MIN(((const pen_light *)scene->lights.items)[light].desc.range, 1e16f);
    }
    for (int column = 0; column < 4; column++)
        qsort(columns[column], count, sizeof(float), compare_floats);
    for (int axis = 0; axis < 3; axis++) {
        double low = columns[axis][count / 32];
        double size = columns[axis][PEN_MAX(count - count / 32, 1) - 1] - low;
        size = PEN_MAX(PEN_MIN(size, 1e30), 1e-30);
        tree->grid_min[axis] = (float)(low - size / 8);
        tree->grid_size[axis] = (float)(size * 1.25);
    }
    float large_range = 3 * columns[3][count / 2];
    tree->large_range_squared = large_range * large_range;
}

static size_t nodes_in(const pen_light_tree_uniform *tree, uint32_t level) {
    return pen_divide_up(tree->shining_count, (size_t)8 << 3 * level);
}

/* Returns the buffer's length in rows. */
static size_t lay_out(pen_light_tree_uniform *tree) {
    size_t rows = (size_t)tree->count * LIGHT_ROWS;
    for (;; tree->top_level++) {
        tree->level_starts[tree->top_level / 4][tree->top_level % 4] = (uint32_t)rows;
        rows += nodes_in(tree, tree->top_level) * LIGHT_NODE_ROWS;
        if (nodes_in(tree, tree->top_level) <= 1)
            return rows;
    }
}

/* Returns where in "light_order" the sorted pairs start. */
static uint32_t sort(pen_device *gpu, const pen_light_tree_uniform *tree) {
    size_t batches = pen_divide_up(tree->count, SORT_GROUP_SIZE);
    /* Every group reads every group's histogram, which a few cores take long over. */
    size_t most_groups = gpu->info.kind == PEN_ADAPTER_SOFTWARE ? 16 : MOST_SORT_GROUPS;
    uint32_t rounds = (uint32_t)PEN_MAX(pen_divide_up(batches, most_groups), 1);
    uint32_t groups = (uint32_t)pen_divide_up(batches, rounds);
    uint32_t from = 0, to = tree->count;
    pen_device_buffer(gpu, "light_order", 2 * sizeof(uint32_t[2]) * tree->count);
    pen_device_buffer(gpu, "light_histograms", most_groups * sizeof(uint32_t[SORT_GROUP_SIZE]));
    for (uint32_t shift = 0; shift < tree->key_bits; shift += 8) {
        const pen_light_sort_args args = {
            .shift = shift, .source = from, .destination = to, .rounds = rounds};
        const pen_step *step = PEN_WITH_ARGS((pen_step){0}, args);
        pen_device_dispatch(gpu, "passes/light_sort.wgsl:count", 0, step, groups, 1);
        pen_device_dispatch(gpu, "passes/light_sort.wgsl:scatter", 0, step, groups, 1);
        to = from;
        from = args.destination;
    }
    return from;
}

static void write_tables(const pen_light_tables *tables, pen_device *gpu, uint64_t start) {
    const size_t rows = tables->entries.count * LIGHT_TABLE_ROWS;
    for (size_t i = 0; i < tables->entries.count; i++) {
        pen_light_table entry = tables->entries.items[i];
        entry.start += (uint32_t)rows;
        pen_device_write(gpu, "lights", 16 * start + i * sizeof entry, &entry, sizeof entry);
    }
    pen_device_write(gpu, "lights", 16 * (start + rows), tables->texels.items,
                     tables->texels.count * sizeof *tables->texels.items);
}

/* Sizes the buffer, and writes the parts that the host makes. True if the buffer is new. */
static bool write_host_parts(pen_lights *lights, pen_device *gpu, pen_light_tree_uniform *tree) {
    const pen_emitters *emitters = &lights->emitters;
    /* Eight children are read at once, whether or not all exist. */
    tree->tables_start = (uint32_t)lay_out(tree) + 8 * LIGHT_ROWS;
    /* After the root, each pair of children fills one cache line of four rows. */
    const size_t taken = tree->tables_start + pen_light_tables_rows(&lights->tables);
    const uint32_t start =
        (uint32_t)(4 * pen_divide_up(taken + EMITTER_NODE_ROWS, 4) - EMITTER_NODE_ROWS);
    tree->emitter_count = emitters->count;
    tree->emitter_nodes_start = start;
    tree->emitter_leaves_start = start + (uint32_t)emitters->leaves;
    tree->emitter_map_start = start + (uint32_t)emitters->map;
    const bool fresh =
        pen_device_buffer(gpu, "lights", 16 * ((uint64_t)start + emitters->row_count));
    const bool moved = fresh || lights->written.tables_start != tree->tables_start ||
                       lights->written.tables_version != lights->tables.version;
    if (moved)
        write_tables(&lights->tables, gpu, tree->tables_start);
    if (moved || lights->written.emitters_version != emitters->version)
        pen_device_write(gpu, "lights", 16 * (uint64_t)start, emitters->rows,
                         16 * emitters->row_count);
    lights->written.tables_start = tree->tables_start;
    lights->written.tables_version = lights->tables.version;
    lights->written.emitters_version = emitters->version;
    return fresh;
}

void pen_light_tree_build(pen_lights *lights, pen_device *gpu, const pen_scene *scene) {
    if (!lights->tree_is_stale && lights->written.emitters_version == lights->emitters.version)
        return;
    const uint32_t count = lights->count;
    pen_light_tree_uniform tree = {
        .count = count,
        .shining_count = lights->counts.shining,
        .spot_count = lights->counts.spots,
        .key_bits = count <= 32         ? 8
                    : count <= 2048     ? 16
                    : count <= 1u << 20 ? 24
                                        : 32,
    };
    memcpy(tree.anchor, lights->anchor, sizeof tree.anchor);
    survey(scene, &tree);
    const bool fresh = write_host_parts(lights, gpu, &tree);
    pen_device_write_uniform(gpu, "light_tree", &tree, sizeof tree);
    if (!fresh && !lights->tree_is_stale)
        return;
    lights->tree_is_stale = false;

    pen_device_pass(gpu, "sort lights");
    uint32_t sorted = sort(gpu, &tree);
    pen_device_pass(gpu, "light tree");
    for (uint32_t level = 0; level <= tree.top_level; level++)
        pen_device_dispatch(
            gpu, "passes/light_build.wgsl", 0,
            PEN_WITH_ARGS((pen_step){0}, (pen_light_build_args){.level = level, .sorted = sorted}),
            (uint32_t)pen_divide_up(nodes_in(&tree, level), 64), 1);
    /* The device can copy and sort so many while the host records the rest of the frame. */
    if (count >= 1u << 17)
        pen_device_submit(gpu);
}

void pen_lights_assign(pen_device *gpu, pen_features features, const pen_frame_uniform *frame,
                       const pen_step *step, uint32_t count) {
    size_t columns = pen_divide_up(frame->size[0], TILE_SIZE);
    size_t rows = pen_divide_up(frame->size[1], TILE_SIZE);
    const uint32_t height = PEN_MAX(step->stack_height, 1);
    pen_device_buffer(gpu, "light_lists",
                      columns * rows * height * LIGHT_LIST_WORDS * sizeof(uint32_t));
    pen_device_pass(gpu, "assign lights");
    pen_device_dispatch_3d(gpu, "passes/light_assign.wgsl", features,
                           PEN_WITH_ARGS(*step, (pen_light_assign_args){.count = count}),
                           (uint32_t[]){(uint32_t)pen_divide_up(columns, 8),
                                        (uint32_t)pen_divide_up(rows, 4), height});
}
