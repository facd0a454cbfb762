#include "render/pack/light_record.h"

#include "scene/color.h"
#include "scene/light.h"

#include <math.h>
#include <string.h>

/* Lengths whose squares are still floats. */
static const float ENDLESS = 1e18f, LEAST_SIZE = 1e-12f;

static float one_minus_cosine(float angle) {
    float sine = sinf(angle / 2);
    return 2 * sine * sine;
}

static uint32_t snorm16(double value) {
    return (uint16_t)(int16_t)lround(value * 32767);
}

static void pack_axes(const pen_light_desc *light, pen_light_record *record) {
    double forward[3], right[3];
    pen_light_frame(light, forward, right);
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        record->direction[axis] = (float)forward[axis];
        if (fabsf(record->direction[axis]) > fabsf(record->direction[longest]))
            longest = axis;
    }
    record->right = snorm16(right[(longest + 1) % 3]) | snorm16(right[(longest + 2) % 3]) << 16;
}

static void pack_cone(const pen_light_desc *light, pen_light_record *record) {
    record->flags |= LIGHT_SPOT | (light->cone == PEN_CONE_SMOOTHSTEP ? LIGHT_SMOOTHSTEP : 0);
    record->shape[0] = one_minus_cosine(light->outer_angle);
    float ramp = record->shape[0] - one_minus_cosine(light->inner_angle);
    record->shape[1] = 1 / PEN_MAX(ramp, 1e-30f);
}

static void pack_range(const pen_light_desc *light, pen_light_record *record) {
    if (light->range < ENDLESS) {
        record->range_squared = light->range * light->range;
        record->inverse_range_squared = 1 / PEN_MAX(record->range_squared, FLT_MIN);
    } else {
        record->flags |= LIGHT_UNLIMITED;
    }
}

static void pack_point(const pen_light_desc *light, pen_light_record *record) {
    if (light->radius >= LEAST_SIZE) {
        record->flags |= LIGHT_SPHERE;
        record->radius = PEN_MIN(light->radius, ENDLESS);
    }
    if (light->falloff == PEN_FALLOFF_THREE) {
        record->flags |= LIGHT_SQUARED_WINDOW | (light->decay == 2 ? 0 : LIGHT_ODD_FALLOFF);
        record->falloff[0] = light->decay;
    } else if (light->falloff == PEN_FALLOFF_POLYNOMIAL) {
        record->flags |= LIGHT_ODD_FALLOFF | LIGHT_POLYNOMIAL;
        memcpy(record->falloff, light->attenuation, sizeof light->attenuation);
    }
}

static void pack_shape(uint32_t kind, float x, float y, pen_light_record *record) {
    record->flags |= kind;
    record->shape[0] = fminf(fmaxf(x, LEAST_SIZE), ENDLESS);
    record->shape[1] = fminf(fmaxf(y, LEAST_SIZE), ENDLESS);
    record->radius =
        kind == LIGHT_DISC ? record->shape[0] : hypotf(record->shape[0], record->shape[1]);
}

/* False if it gives no light. */
static bool pack_color(const pen_scene *scene, const pen_light_desc *light, float color[3]) {
    const bool is_plain = light->unit == PEN_UNIT_DEFAULT && !light->profile.value;
    const double candelas = is_plain ? light->intensity : pen_light_candelas(scene, light);
    float glow[3] = {1, 1, 1};
    if (light->kelvin != 0)
        pen_kelvin_color(light->kelvin, glow);
    for (int i = 0; i < 3; i++)
        color[i] = (float)PEN_MIN(candelas * light->color[i] * glow[i], 1e30);
    return color[0] > 0 || color[1] > 0 || color[2] > 0;
}

pen_light_record pen_light_record_of(const pen_scene *scene, const pen_light_desc *light) {
    /* A light with no direction of its own still has axes. */
    pen_light_record record = {
        .range_squared = ENDLESS * ENDLESS, .direction = {0, 0, 1}, .right = 32767};
    if (light->flags & PEN_LIGHT_HIDDEN || !pack_color(scene, light, record.color))
        return (pen_light_record){.range_squared = -1, .flags = LIGHT_OFF};
    record.flags = (light->flags & PEN_LIGHT_CAST_SHADOWS ? LIGHT_SHADOWS : 0) |
                   (light->profile.value || light->image.value ? LIGHT_FILTERED : 0);
    if (pen_light_has_direction(light))
        pack_axes(light, &record);
    switch (light->type) {
    case PEN_LIGHT_DIRECTIONAL:
        record.flags |= LIGHT_DIRECTIONAL;
        record.radius = light->radius;
        return record;
    case PEN_LIGHT_SPOT:
        pack_cone(light, &record);
        pack_point(light, &record);
        break;
    case PEN_LIGHT_RECT:
        pack_shape(LIGHT_RECT, light->size[0] / 2, light->size[1] / 2, &record);
        break;
    case PEN_LIGHT_DISC:
        pack_shape(LIGHT_DISC, light->radius, light->radius, &record);
        break;
    case PEN_LIGHT_TUBE:
        pack_shape(LIGHT_TUBE, light->radius, light->length / 2, &record);
        break;
    default:
        pack_point(light, &record);
    }
    pack_range(light, &record);
    if (light->flags & PEN_LIGHT_VISIBLE && record.flags & LIGHT_AREA)
        record.flags |= LIGHT_VISIBLE;
    return record;
}
