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

/* Returns the buffer's length in vec4s. */
static size_t lay_out(pen_light_tree_uniform *tree) {
    size_t words = (size_t)tree->count * LIGHT_WORDS;
    for (;; tree->top_level++) {
        tree->level_starts[tree->top_level / 4][tree->top_level % 4] = (uint32_t)words;
        words += nodes_in(tree, tree->top_level) * LIGHT_NODE_WORDS;
        if (nodes_in(tree, tree->top_level) <= 1)
            return words;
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

void pen_light_tree_build(pen_lights *lights, pen_device *gpu, const pen_scene *scene) {
    if (!lights->tree_is_stale)
        return;
    lights->tree_is_stale = false;
    const uint32_t count = (uint32_t)scene->lights.count;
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
    /* Eight children are read at once, whether or not all exist. */
    pen_device_buffer(gpu, "lights", (lay_out(&tree) + 8 * LIGHT_WORDS) * sizeof(float[4]));
    pen_device_write_uniform(gpu, "light_tree", &tree, sizeof tree);

    pen_device_pass(gpu, "sort lights");
    uint32_t sorted = sort(gpu, &tree);
    pen_device_pass(gpu, "light tree");
    for (uint32_t level = 0; level <= tree.top_level; level++)
        pen_device_dispatch(
            gpu, "passes/light_build.wgsl", 0,
            PEN_WITH_ARGS((pen_step){0}, (pen_light_build_args){.level = level, .sorted = sorted}),
            (uint32_t)pen_divide_up(nodes_in(&tree, level), 64), 1);
}
