#include "scene/light.h"

#include "scene/color.h"
#include "scene/light_profile.h"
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
                                         PEN_FIELD(pen_light_desc, outer_angle, 0, (float)M_PI),
                                         PEN_FIELD(pen_light_desc, up, -FLT_MAX, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, size, 0, FLT_MAX),
                                         PEN_FIELD(pen_light_desc, length, 0, FLT_MAX)};

static pen_result check_size(const pen_light_desc *desc) {
    static const char *const needs[] = {[PEN_LIGHT_RECT] = "a rect light needs a size",
                                        [PEN_LIGHT_DISC] = "a disc light needs a radius",
                                        [PEN_LIGHT_TUBE] =
                                            "a tube light needs a length and a radius"};
    const bool has_area = pen_light_projected_area(desc) > 0;
    if (desc->type >= PEN_LIGHT_RECT && !has_area)
        return pen_invalid("%s above 0", needs[desc->type]);
    if (desc->type == PEN_LIGHT_DIRECTIONAL && desc->unit != PEN_UNIT_DEFAULT)
        return pen_invalid("a directional light's intensity is in lux, and in no other unit");
    if (desc->unit == PEN_UNIT_NITS && !has_area)
        return pen_invalid("a light whose luminance is given needs a radius above 0");
    return PEN_OK;
}

static pen_result check_profile(const pen_scene *scene, const pen_light_desc *desc) {
    if (desc->type == PEN_LIGHT_DIRECTIONAL || desc->type == PEN_LIGHT_TUBE)
        return pen_invalid("only a point, spot, rect or disc light takes an IES profile");
    uint32_t index;
    return pen_find_object(&scene->profiles, desc->profile.value, "profile", &index);
}

static pen_result check_image(const pen_scene *scene, const pen_light_desc *desc) {
    if (desc->type != PEN_LIGHT_SPOT && desc->type != PEN_LIGHT_RECT)
        return pen_invalid("only a spot or rect light takes an image");
    if (desc->type == PEN_LIGHT_SPOT && desc->outer_angle >= (float)M_PI_2)
        return pen_invalid("a spot that projects an image needs an outer angle below 90 degrees");
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->textures, desc->image.value, "texture", &index));
    if (!((const pen_texture *)scene->textures.items)[index].pixels)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "a texture that lives on the device cannot be a light's image");
    return PEN_OK;
}

pen_result pen_light_read(const pen_scene *scene, const void *given, pen_light_desc *desc) {
    PEN_TRY(PEN_DESC_READ(pen_light_desc, desc, given));
    PEN_TRY(pen_check_enum("pen_light_desc.type", desc->type, PEN_LIGHT_TUBE));
    PEN_TRY(pen_check_enum("pen_light_desc.unit", desc->unit, PEN_UNIT_NITS));
    PEN_TRY(pen_check_enum("pen_light_desc.reserved", desc->reserved, 0));
    PEN_TRY(pen_check_enum("pen_light_desc.falloff", desc->falloff, PEN_FALLOFF_POLYNOMIAL));
    PEN_TRY(pen_check_enum("pen_light_desc.cone", desc->cone, PEN_CONE_SMOOTHSTEP));
    PEN_TRY(pen_check_flags("pen_light_desc.flags", desc->flags,
                            PEN_LIGHT_CAST_SHADOWS | PEN_LIGHT_HIDDEN | PEN_LIGHT_VISIBLE));
    PEN_TRY(pen_check_fields(desc, light_fields, PEN_COUNT_OF(light_fields)));
    PEN_TRY(pen_check_kelvin("pen_light_desc.kelvin", desc->kelvin));
    PEN_TRY(check_size(desc));
    if (desc->profile.value)
        PEN_TRY(check_profile(scene, desc));
    if (desc->image.value)
        PEN_TRY(check_image(scene, desc));
    if (pen_light_has_direction(desc) && pen_is_zero_vector(desc->direction))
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

static void move_uses(pen_scene *scene, const pen_light_desc *from, const pen_light_desc *to) {
    pen_scene_move_texture_use(scene, from->image, to->image);
    pen_profile *before = pen_pool_find(&scene->profiles, from->profile.value);
    pen_profile *after = pen_pool_find(&scene->profiles, to->profile.value);
    if (before)
        before->users--;
    if (after)
        after->users++;
}

static void store(pen_scene *scene, size_t index, const pen_light_desc *desc) {
    move_uses(scene, &((pen_light *)scene->lights.items)[index].desc, desc);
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
        pen_result result = pen_light_read(scene, pen_desc_at(descs, i), &added[i].desc);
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
    PEN_TRY(pen_light_read(scene, desc, &current));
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
        pen_light *light = (pen_light *)scene->lights.items + index;
        move_uses(scene, &light->desc, &(pen_light_desc){0});
        free(light->name);
        memmove(position_of(scene, index), position_of(scene, last), 3 * sizeof(float));
        stamp(scene, index);
        stamp(scene, last);
        pen_pool_remove_at(&scene->lights, index);
    }
    match_counts(scene);
    return PEN_OK;
}
