/* Sets one property of many lights. Ids that are a run of the scene's own, as adding and listing
 * give them, need no look-up, and are checked and copied in chunks on all cores. */
#include "base/parallel.h"
#include "scene/light.h"
#include "scene/objects.h"

#include <stdatomic.h>
#include <string.h>

/* Enough work to be worth waking a thread for. */
enum { CHUNK = 1 << 14 };

typedef enum property { POSITION, DIRECTION, COLOR, INTENSITY } property;

static const struct {
    const char *argument;
    pen_field field;
} properties[] = {{"xyz", PEN_FIELD(pen_light_desc, position, -FLT_MAX, FLT_MAX)},
                  {"xyz", PEN_FIELD(pen_light_desc, direction, -FLT_MAX, FLT_MAX)},
                  {"rgb", PEN_FIELD(pen_light_desc, color, 0, FLT_MAX)},
                  {"values", PEN_FIELD(pen_light_desc, intensity, 0, FLT_MAX)}};

typedef struct change {
    pen_scene *scene;
    property what;
    const pen_light_id *ids;
    const float *values;
    size_t count, step; /* the step is in floats */
    size_t first;       /* the place of ids[0] in the pool */
    atomic_bool not_a_valid_run;
} change;

static pen_light_desc *desc_at(const change *c, size_t index) {
    return &((pen_light *)c->scene->lights.items)[index].desc;
}

static pen_result check_value(const change *c, size_t index, const float *value) {
    const pen_field *field = &properties[c->what].field;
    PEN_TRY(pen_check_floats(field->name, value, field->count, field->low, field->high));
    if (c->what == DIRECTION && pen_is_zero_vector(value) &&
        pen_light_has_direction(desc_at(c, index)))
        return pen_invalid("the direction has no length");
    return PEN_OK;
}

static void store_value(const change *c, size_t index, const float *value) {
    const size_t xyz = 3 * sizeof(float);
    if (c->what == POSITION)
        memcpy(c->scene->light_positions.items + 3 * index, value, xyz);
    else if (c->what == DIRECTION)
        memcpy(desc_at(c, index)->direction, value, xyz);
    else if (c->what == COLOR)
        memcpy(desc_at(c, index)->color, value, xyz);
    else
        desc_at(c, index)->intensity = *value;
}

static void stamp_block(const change *c, size_t block) {
    pen_light_stamps *stamps = &c->scene->light_stamps.items[block];
    *(c->what == POSITION ? &stamps->positions : &stamps->properties) = c->scene->lights_revision;
}

static bool are_packed_positions(const change *c) {
    return c->what == POSITION && c->step == 3;
}

static bool is_valid_run(const change *c, size_t begin, size_t end) {
    const uint64_t *own = c->scene->lights.ids.items + c->first;
    if (memcmp(c->ids + begin, own + begin, (end - begin) * sizeof *own) != 0)
        return false;
    if (are_packed_positions(c))
        return pen_all_finite(c->values + 3 * begin, 3 * (end - begin));
    for (size_t i = begin; i < end; i++)
        if (check_value(c, c->first + i, c->values + i * c->step))
            return false;
    return true;
}

static void check_chunk(void *context, size_t chunk) {
    change *c = context;
    if (!is_valid_run(c, chunk * CHUNK, PEN_MIN((chunk + 1) * CHUNK, c->count)))
        c->not_a_valid_run = true;
}

static void store_chunk(void *context, size_t chunk) {
    const change *c = context;
    size_t begin = chunk * CHUNK, end = PEN_MIN(begin + CHUNK, c->count);
    if (are_packed_positions(c))
        memcpy(c->scene->light_positions.items + 3 * (c->first + begin), c->values + 3 * begin,
               3 * sizeof(float) * (end - begin));
    else
        for (size_t i = begin; i < end; i++)
            store_value(c, c->first + i, c->values + i * c->step);
}

/* False, with nothing changed, if the ids are not a run or a value is wrong. */
static bool apply_to_run(change *c) {
    const pen_pool *lights = &c->scene->lights;
    c->first = pen_pool_index(lights, c->ids[0].value);
    if (c->first == PEN_INDEX_NONE || c->count > lights->count - c->first)
        return false;
    size_t chunks = pen_divide_up(c->count, CHUNK), last = c->first + c->count - 1;
    pen_parallel_for(chunks, check_chunk, c);
    if (c->not_a_valid_run)
        return false;
    pen_parallel_for(chunks, store_chunk, c);
    pen_scene_touch(c->scene, &c->scene->lights_revision);
    for (size_t block = c->first / PEN_LIGHT_BLOCK; block <= last / PEN_LIGHT_BLOCK; block++)
        stamp_block(c, block);
    return true;
}

static pen_result apply_one_by_one(const change *c) {
    const pen_pool *lights = &c->scene->lights;
    PEN_TRY(pen_check_ids(lights, c->ids, c->count, "light"));
    for (size_t i = 0; i < c->count; i++) {
        pen_result result =
            check_value(c, pen_pool_index(lights, c->ids[i].value), c->values + i * c->step);
        if (result)
            return pen_fail_at(result, properties[c->what].argument, i);
    }
    pen_scene_touch(c->scene, &c->scene->lights_revision);
    for (size_t i = 0; i < c->count; i++) {
        size_t index = pen_pool_index(lights, c->ids[i].value);
        store_value(c, index, c->values + i * c->step);
        stamp_block(c, index / PEN_LIGHT_BLOCK);
    }
    return PEN_OK;
}

static pen_result set_property(pen_scene *scene, property what, const pen_light_id *ids,
                               size_t count, const float *values, size_t stride) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_REQUIRE(ids);
    if (!values)
        return pen_invalid("%s is NULL", properties[what].argument);
    PEN_TRY(pen_resolve_stride(&stride, properties[what].field.count));
    change c = {.scene = scene,
                .what = what,
                .ids = ids,
                .values = values,
                .count = count,
                .step = stride / sizeof(float)};
    return apply_to_run(&c) ? PEN_OK : apply_one_by_one(&c);
}

pen_result pen_scene_set_light_positions(pen_scene *scene, const pen_light_id *ids, size_t count,
                                         const float *xyz, size_t stride) {
    return set_property(scene, POSITION, ids, count, xyz, stride);
}

pen_result pen_scene_set_light_directions(pen_scene *scene, const pen_light_id *ids, size_t count,
                                          const float *xyz, size_t stride) {
    return set_property(scene, DIRECTION, ids, count, xyz, stride);
}

pen_result pen_scene_set_light_colors(pen_scene *scene, const pen_light_id *ids, size_t count,
                                      const float *rgb, size_t stride) {
    return set_property(scene, COLOR, ids, count, rgb, stride);
}

pen_result pen_scene_set_light_intensities(pen_scene *scene, const pen_light_id *ids, size_t count,
                                           const float *values, size_t stride) {
    return set_property(scene, INTENSITY, ids, count, values, stride);
}
