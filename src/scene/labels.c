#include "scene/labels.h"

#include "scene/extent.h"
#include "scene/model.h"
#include "scene/objects.h"

#include <math.h>
#include <string.h>

static const pen_model *model_at(const pen_scene *scene, size_t index) {
    return ((pen_model *const *)scene->models.items)[index];
}

uint32_t pen_scene_number_objects(const pen_scene *scene, uint32_t *object_ids) {
    memset(object_ids, 0, (scene->instances.count + 1) * sizeof *object_ids);
    uint32_t count = 0;
    while (count < scene->models.count) {
        const pen_model *model = model_at(scene, count++);
        for (size_t i = 0; i < model->instances.count; i++) {
            uint32_t index = pen_pool_index(&scene->instances, model->instances.items[i].value);
            if (index != PEN_INDEX_NONE)
                object_ids[index + 1] = count;
        }
    }
    for (size_t i = 1; i <= scene->instances.count; i++)
        object_ids[i] = object_ids[i] ? object_ids[i] : ++count;
    return count;
}

/* A point's coordinate in the model is its reach along a row of the inverse transform. */
static void measure_model(const pen_scene *scene, const pen_model *model, pen_label *label) {
    const pen_instance_list own = {model->instances.items, model->instances.count};
    pen_affine_to_matrix(&model->world_from_model, label->world_from_object);
    pen_scene_bounds_of(scene, &own, label->bounds_min, label->bounds_max);
    pen_affine inverse;
    if (!pen_affine_invert(&model->world_from_model, &inverse))
        return;
    pen_extent extent = {.only = &own};
    for (int side = 0; side < PEN_EXTENT_DIRECTIONS; side++)
        for (int i = 0; i < 3; i++)
            extent.directions[side][i] = (side < 3 ? 1 : -1) * inverse.columns[i][side % 3];
    if (!pen_scene_extent(scene, &extent))
        return;
    for (int axis = 0; axis < 3; axis++) {
        label->box_max[axis] = (float)(inverse.columns[3][axis] + extent.reach[axis]);
        label->box_min[axis] = (float)(inverse.columns[3][axis] - extent.reach[axis + 3]);
    }
}

/* Its bounds go round its box and not its vertices, since a scene may hold very many. */
static void measure_instance(const pen_scene *scene, size_t index, pen_label *label) {
    const pen_instance_desc *desc = &((const pen_instance *)scene->instances.items)[index].desc;
    const pen_mesh *mesh = pen_pool_find(&scene->meshes, desc->mesh.value);
    const float *m = desc->transform;
    memcpy(label->world_from_object, m, sizeof label->world_from_object);
    for (int axis = 0; axis < 3 && !(desc->flags & PEN_INSTANCE_HIDDEN); axis++) {
        label->box_min[axis] = mesh->bounds_min[axis];
        label->box_max[axis] = mesh->bounds_max[axis];
        label->bounds_min[axis] = label->bounds_max[axis] = m[12 + axis];
        for (int i = 0; i < 3; i++) {
            const float low = m[4 * i + axis] * mesh->bounds_min[i],
                        high = m[4 * i + axis] * mesh->bounds_max[i];
            label->bounds_min[axis] += fminf(low, high);
            label->bounds_max[axis] += fmaxf(low, high);
        }
    }
}

static void add_pixel(pen_label *label, uint32_t x, uint32_t y) {
    uint32_t *rect = label->rect;
    if (!label->pixel_count++)
        rect[0] = x, rect[1] = y;
    const uint32_t right = PEN_MAX(rect[0] + rect[2], x + 1);
    rect[0] = PEN_MIN(rect[0], x);
    rect[2] = right - rect[0];
    rect[3] = y + 1 - rect[1];
}

static pen_result count_pixels(const pen_image_desc *given, uint32_t object_count,
                               pen_label *labels, size_t count) {
    pen_image_desc image;
    PEN_TRY(PEN_DESC_READ(pen_image_desc, &image, given));
    if (image.content != PEN_CONTENT_OBJECT || image.format != PEN_FORMAT_R32U)
        return pen_invalid("objects must have PEN_CONTENT_OBJECT and PEN_FORMAT_R32U");
    const size_t row_bytes = image.width * sizeof(uint32_t);
    const size_t stride = image.row_stride ? image.row_stride : row_bytes;
    if (!image.pixels || !row_bytes || stride < row_bytes || stride % sizeof(uint32_t) ||
        image.pixels_size < row_bytes ||
        (image.pixels_size - row_bytes) / stride + 1 < image.height)
        return pen_invalid("objects: pixels, pixels_size and row_stride do not hold its rows");
    for (uint32_t y = 0; y < image.height; y++) {
        const uint32_t *row = (const uint32_t *)image.pixels + y * (stride / sizeof *row);
        for (uint32_t x = 0; x < image.width; x++) {
            if (row[x] > object_count)
                return pen_invalid("the image holds the id %u, but the scene has %u objects",
                                   row[x], object_count);
            if (row[x] && row[x] <= count)
                add_pixel(&labels[row[x] - 1], x, y);
        }
    }
    return PEN_OK;
}

static void describe(const pen_scene *scene, const uint32_t *object_ids, pen_label *labels,
                     size_t count) {
    for (size_t i = 0; i < scene->models.count && i < count; i++) {
        labels[i].model.value = scene->models.ids.items[i];
        measure_model(scene, model_at(scene, i), &labels[i]);
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        const uint32_t id = object_ids[i + 1];
        if (id <= scene->models.count || id > count)
            continue;
        labels[id - 1].instance.value = scene->instances.ids.items[i];
        measure_instance(scene, i, &labels[id - 1]);
    }
    for (size_t i = 0; i < count; i++) {
        labels[i].id = (uint32_t)i + 1;
        labels[i].name =
            pen_scene_get_name(scene, labels[i].model.value | labels[i].instance.value);
    }
}

static pen_result hand_over(const pen_label *made, pen_label *labels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        pen_label *entry = (pen_label *)pen_desc_at(labels, i);
        entry->struct_size = labels->struct_size;
        PEN_TRY(PEN_DESC_WRITE(pen_label, entry, &made[i]));
    }
    return PEN_OK;
}

pen_result pen_scene_get_labels(const pen_scene *scene, const pen_image_desc *objects,
                                pen_label *labels, size_t capacity, size_t *count) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(count);
    if (capacity)
        PEN_REQUIRE(labels);
    uint32_t *object_ids = malloc((scene->instances.count + 1) * sizeof *object_ids);
    if (!object_ids)
        return pen_out_of_memory();
    const uint32_t object_count = pen_scene_number_objects(scene, object_ids);
    const size_t wanted = PEN_MIN(capacity, object_count);
    pen_label *made = calloc(wanted + 1, sizeof *made);
    pen_result result = !made     ? pen_out_of_memory()
                        : objects ? count_pixels(objects, object_count, made, wanted)
                                  : PEN_OK;
    if (made && !result) {
        describe(scene, object_ids, made, wanted);
        result = hand_over(made, labels, wanted);
    }
    if (!result)
        *count = object_count;
    free(made);
    free(object_ids);
    return result;
}
