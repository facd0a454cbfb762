#include "scene/objects.h"

#include <math.h>
#include <string.h>

static const pen_field light_fields[] = {PEN_FIELD(pen_light_desc, position, -FLT_MAX, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, direction, -FLT_MAX, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, color, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, intensity, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, range, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, radius, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, decay, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, attenuation, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, inner_angle, 0, (float)M_PI),
                                         PEN_FIELD(pen_light_desc, outer_angle, 0, (float)M_PI)};

static pen_result read_light(const void *given, pen_light_desc *desc) {
    PEN_TRY(PEN_DESC_READ(pen_light_desc, desc, given));
    PEN_TRY(pen_check_enum("pen_light_desc.type", desc->type, PEN_LIGHT_DIRECTIONAL));
    PEN_TRY(pen_check_enum("pen_light_desc.falloff", desc->falloff, PEN_FALLOFF_POLYNOMIAL));
    PEN_TRY(pen_check_enum("pen_light_desc.cone", desc->cone, PEN_CONE_SMOOTHSTEP));
    PEN_TRY(pen_check_flags("pen_light_desc.flags", desc->flags,
                            PEN_LIGHT_CAST_SHADOWS | PEN_LIGHT_HIDDEN));
    PEN_TRY(pen_check_fields(desc, light_fields, PEN_COUNT_OF(light_fields)));
    if (desc->type != PEN_LIGHT_POINT && pen_is_zero_vector(desc->direction))
        return pen_invalid("pen_light_desc.direction has no length");
    if (desc->type == PEN_LIGHT_DIRECTIONAL)
        return pen_check_floats("pen_light_desc.radius", &desc->radius, 1, 0, (float)M_PI_2);
    if (desc->falloff == PEN_FALLOFF_POLYNOMIAL && pen_is_zero_vector(desc->attenuation))
        return pen_invalid("pen_light_desc.attenuation is all zeros");
    return PEN_OK;
}

static float *position_of(const pen_scene *scene, size_t index) {
    return scene->light_positions.items + 3 * index;
}

static void stamp(pen_scene *scene, size_t index) {
    scene->light_stamps.items[index / PEN_LIGHT_BLOCK] =
        (pen_light_stamps){scene->lights_revision, scene->lights_revision};
}

static void store(pen_scene *scene, size_t index, const pen_light_desc *desc) {
    ((pen_light *)scene->lights.items)[index].desc = *desc;
    memcpy(position_of(scene, index), desc->position, sizeof desc->position);
    stamp(scene, index);
}

static void match_counts(pen_scene *scene) {
    scene->light_positions.count = 3 * scene->lights.count;
    scene->light_stamps.count = pen_divide_up(scene->lights.count, PEN_LIGHT_BLOCK);
}

pen_result pen_scene_add_lights(pen_scene *scene, const pen_light_desc *descs, size_t count,
                                pen_light_id *ids) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_REQUIRE(descs);
    size_t first = scene->lights.count;
    PEN_TRY(pen_pool_reserve(&scene->lights, count));
    PEN_TRY(PEN_RESERVE(scene->light_positions, 3 * (first + count)));
    PEN_TRY(PEN_RESERVE(scene->light_stamps, pen_divide_up(first + count, PEN_LIGHT_BLOCK)));
    /* Read into the pool's spare room, where a failure leaves no trace. */
    pen_light *added = (pen_light *)scene->lights.items + first;
    for (size_t i = 0; i < count; i++) {
        pen_result result = read_light(pen_desc_at(descs, i), &added[i].desc);
        if (result)
            return pen_fail_at(result, "descs", i);
    }
    pen_scene_touch(scene, &scene->lights_revision);
    for (size_t i = 0; i < count; i++) {
        pen_light_desc desc = added[i].desc;
        uint64_t id;
        pen_pool_add(&scene->lights, &id);
        store(scene, first + i, &desc);
        if (ids)
            ids[i].value = id;
    }
    match_counts(scene);
    return PEN_OK;
}

pen_result pen_scene_set_light(pen_scene *scene, pen_light_id id, const pen_light_desc *desc) {
    PEN_REQUIRE(scene);
    uint32_t index;
    pen_light_desc current;
    PEN_TRY(pen_find_object(&scene->lights, id.value, "light", &index));
    PEN_TRY(read_light(desc, &current));
    pen_scene_touch(scene, &scene->lights_revision);
    store(scene, index, &current);
    return PEN_OK;
}

pen_result pen_scene_get_light(const pen_scene *scene, pen_light_id id, pen_light_desc *desc) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->lights, id.value, "light", &index));
    pen_light_desc current = ((const pen_light *)scene->lights.items)[index].desc;
    memcpy(current.position, position_of(scene, index), sizeof current.position);
    return PEN_DESC_WRITE(pen_light_desc, desc, &current);
}

pen_result pen_scene_remove_lights(pen_scene *scene, const pen_light_id *ids, size_t count) {
    PEN_REQUIRE(scene);
    if (!count)
        return PEN_OK;
    PEN_TRY(pen_check_removal(&scene->lights, ids, count, "light"));
    pen_scene_touch(scene, &scene->lights_revision);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = pen_pool_index(&scene->lights, ids[i].value);
        size_t last = scene->lights.count - 1;
        free(((pen_light *)scene->lights.items)[index].name);
        memmove(position_of(scene, index), position_of(scene, last), 3 * sizeof(float));
        stamp(scene, index);
        stamp(scene, last);
        pen_pool_remove_at(&scene->lights, index);
    }
    match_counts(scene);
    return PEN_OK;
}
