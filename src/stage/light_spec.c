#include "light_spec.h"

#include <cglm/vec3.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(field) PARAM_FIELD(light_spec, desc.field)

static const param rows[] = {
    {"type", PARAM_CHOICE, FIELD(type), .choices = PARAM_CHOICES("point", "spot", "directional"),
     .group = "Keys of a light", .help = "The kind of light"},
    {"position", PARAM_FLOAT, FIELD(position),
     .help = "Where it is; without it, above and in front of the scene"},
    {"target", PARAM_FLOAT, PARAM_FIELD(light_spec, target),
     .help = "The point that it shines at; without it, the middle of the scene"},
    {"direction", PARAM_FLOAT, FIELD(direction),
     .help = "The way its light travels, in place of a target"},
    {"color", PARAM_COLOR, FIELD(color), .max = 1e30, .step = 0.01, .initial = "1,1,1",
     .help = "Linear colour"},
    {"intensity", PARAM_FLOAT, FIELD(intensity), .max = 1e30,
     .help = "Candela, or lux for a directional light; without it, 30 cd or 3 lx"},
    {"range", PARAM_FLOAT, FIELD(range), PARAM_WORD(light_spec, range_unlimited, "none"),
     .max = FLT_MAX, .initial = "none", .placeholder = "UNITS", .help = "Nothing beyond it is lit"},
    {"radius", PARAM_FLOAT, FIELD(radius), .max = 1e30, .initial = "0", .placeholder = "UNITS",
     .help = "Of the source, for soft shadows; in degrees for a directional light"},
    {"angular-size", PARAM_FLOAT, PARAM_FIELD(light_spec, angular_size), .flags = PARAM_DEGREES,
     .max = 180, .step = 0.1, .help = "A directional light's diameter; the sun's is 0.53"},
    {"inner", PARAM_FLOAT, FIELD(inner_angle), .flags = PARAM_DEGREES, .max = 180, .step = 0.5,
     .initial = "0", .help = "A spot is at full strength within this angle of its axis"},
    {"outer", PARAM_FLOAT, FIELD(outer_angle), .flags = PARAM_DEGREES, .max = 180, .step = 0.5,
     .initial = "45", .help = "A spot is dark beyond this angle from its axis"},
    {"cone", PARAM_CHOICE, FIELD(cone), .choices = PARAM_CHOICES("gltf", "smoothstep"),
     .initial = "gltf", .help = "How a spot fades between the two"},
    {"falloff", PARAM_CHOICE, FIELD(falloff), .initial = "gltf",
     .choices = PARAM_CHOICES("gltf", "three", "polynomial"),
     .help = "How the light dims with distance"},
    {"decay", PARAM_FLOAT, FIELD(decay), .max = 1e30, .step = 0.1, .initial = "2",
     .help = "The power of distance; chooses the falloff three"},
    {"attenuation", PARAM_FLOAT, FIELD(attenuation), .max = 1e30, .step = 0.01, .initial = "0,0,1",
     .placeholder = "C,L,Q", .help = "Divides by C + L d + Q d^2; chooses the falloff polynomial"},
    {"shadows", PARAM_SWITCH, FIELD(flags), .bit = PEN_LIGHT_CAST_SHADOWS, .initial = "on",
     .help = "Whether it casts shadows"},
    {"hidden", PARAM_SWITCH, FIELD(flags), .bit = PEN_LIGHT_HIDDEN, .initial = "off",
     .help = "Switches it off"},
};

const param_table light_params = PARAM_TABLE("light key", rows);

static const float DEFAULT_LUX = 3, DEFAULT_CANDELA = 30;

static param_set bit(const char *name) {
    return params_bit(&light_params, name);
}

static bool gives(const light_spec *spec, const char *name) {
    return spec->given & bit(name);
}

/* Drops the blanks around '=' and ',', so that the rest separate the words. */
static void join_values(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        bool joined = *in == '=' || *in == ',';
        while (joined && out > text && isspace((unsigned char)out[-1]))
            out--;
        *out++ = *in;
        while (joined && isspace((unsigned char)in[1]))
            in++;
    }
    *out = 0;
}

bool light_spec_parse(const char *text, light_spec *spec, app_error *error) {
    static const char blanks[] = " \t\r\n";
    char words[PARAM_TEXT_MAX], *rest;
    if (snprintf(words, sizeof words, "%s", text) >= (int)sizeof words)
        return app_fail(error, "longer than the limit of %zu bytes", sizeof words - 1);
    join_values(words);
    *spec = (light_spec){0};
    char *word = strtok_r(words, blanks, &rest);
    if (word && !strchr(word, '=')) {
        if (!params_set(&light_params, spec, &spec->given, "type", word, error))
            return false;
        word = strtok_r(NULL, blanks, &rest);
    }
    for (; word; word = strtok_r(NULL, blanks, &rest))
        if (!params_assign(&light_params, spec, &spec->given, word, error))
            return false;
    return light_spec_check(spec, error);
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool light_spec_check(const light_spec *spec, app_error *error) {
    static const float zero[3];
    const pen_light_desc *desc = &spec->desc;
    bool aimed = desc->type != PEN_LIGHT_POINT;
    if (!gives(spec, "type"))
        return app_fail(error, "a light needs a type: point, spot or directional");
    if (gives(spec, "target") && gives(spec, "direction"))
        return app_fail(error, "give a light a target or a direction, not both");
    if (aimed && gives(spec, "direction") && same_point(desc->direction, zero))
        return app_fail(error, "direction: 0,0,0 points nowhere");
    if (aimed && gives(spec, "target") && gives(spec, "position") &&
        same_point(spec->target, desc->position))
        return app_fail(error, "target: it is the light's own position");
    if (gives(spec, "attenuation") && same_point(desc->attenuation, zero) &&
        (!gives(spec, "falloff") || desc->falloff == PEN_FALLOFF_POLYNOMIAL))
        return app_fail(error, "attenuation: not all three may be 0");
    if (gives(spec, "angular-size") && desc->type != PEN_LIGHT_DIRECTIONAL)
        return app_fail(error, "angular-size: only a directional light has one; use radius");
    return true;
}

static light_spec wrap(const pen_light_desc *desc) {
    return (light_spec){.desc = *desc,
                        .range_unlimited = desc->range == PEN_RANGE_UNLIMITED,
                        .angular_size = 2 * desc->radius};
}

void light_spec_apply(const light_spec *spec, pen_light_desc *desc) {
    light_spec merged = wrap(desc);
    params_copy(&light_params, &merged, spec, spec->given);
    *desc = merged.desc;
    if (merged.range_unlimited)
        desc->range = PEN_RANGE_UNLIMITED;
    if (gives(spec, "target"))
        glm_vec3_sub(merged.target, desc->position, desc->direction);
    if (gives(spec, "angular-size"))
        desc->radius = merged.angular_size / 2;
    else if (gives(spec, "radius") && desc->type == PEN_LIGHT_DIRECTIONAL)
        desc->radius = glm_rad(desc->radius);
    if (!gives(spec, "falloff") && (gives(spec, "decay") || gives(spec, "attenuation")))
        desc->falloff = gives(spec, "decay") ? PEN_FALLOFF_THREE : PEN_FALLOFF_POLYNOMIAL;
}

pen_light_desc light_spec_create(const light_spec *spec, const pen_scene_info *bounds) {
    vec3 low, high, middle, towards_light = {-0.35f, 0.75f, 0.56f};
    memcpy(low, bounds->bounds_min, sizeof low);
    memcpy(high, bounds->bounds_max, sizeof high);
    glm_vec3_center(low, high, middle);
    float across = glm_vec3_distance(low, high);

    pen_light_desc desc = PEN_LIGHT_DESC_INIT;
    desc.intensity = spec->desc.type == PEN_LIGHT_DIRECTIONAL ? DEFAULT_LUX : DEFAULT_CANDELA;
    if (spec->desc.type != PEN_LIGHT_DIRECTIONAL) {
        glm_vec3_copy(middle, desc.position);
        glm_vec3_muladds(towards_light, across > 0 ? across : 1, desc.position);
    }
    light_spec_apply(spec, &desc);
    if (desc.type == PEN_LIGHT_POINT || gives(spec, "direction"))
        return desc;
    if (desc.type == PEN_LIGHT_DIRECTIONAL && !gives(spec, "position") && !gives(spec, "target"))
        glm_vec3_negate_to(towards_light, desc.direction);
    else if (!gives(spec, "target") && !same_point(middle, desc.position))
        glm_vec3_sub(middle, desc.position, desc.direction);
    return desc;
}

light_spec light_spec_difference(const pen_light_desc *desc, const pen_light_desc *base,
                                 param_set also) {
    light_spec spec = wrap(desc), before = wrap(base);
    param_set given = also | params_compare(&light_params, &spec, &before);
    if (given & bit("target"))
        given = (given & ~bit("target")) | bit("direction");
    param_set sizes = bit("radius") | bit("angular-size");
    if (given & sizes)
        given =
            (given & ~sizes) | bit(desc->type == PEN_LIGHT_DIRECTIONAL ? "angular-size" : "radius");
    if (given & (bit("decay") | bit("attenuation")))
        given |= bit("falloff");
    spec.given = given;
    return spec;
}

light_spec light_spec_describe(const pen_light_desc *desc) {
    pen_light_desc usual = PEN_LIGHT_DESC_INIT;
    return light_spec_difference(desc, &usual,
                                 bit("type") | bit("intensity") |
                                     (desc->type != PEN_LIGHT_DIRECTIONAL ? bit("position") : 0) |
                                     (desc->type != PEN_LIGHT_POINT ? bit("direction") : 0));
}
