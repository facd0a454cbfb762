#include "light_spec.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(field) PARAM_FIELD(light_spec, desc.field)

static const param rows[] = {
    {"type", PARAM_CHOICE, FIELD(type),
     .choices = PARAM_CHOICES("point", "spot", "directional", "rect", "disc", "tube"),
     .group = "Keys of a light", .help = "The kind of light"},
    {"position", PARAM_FLOAT, FIELD(position),
     .help = "Where it is; without it, above and in front of the scene"},
    {"target", PARAM_FLOAT, PARAM_FIELD(light_spec, target),
     .help = "The point that it shines at; without it, the middle of the scene"},
    {"direction", PARAM_FLOAT, FIELD(direction),
     .help = "The way it shines, or that a tube lies, in place of a target"},
    {"up", PARAM_FLOAT, FIELD(up),
     .help = "Turns a rect, IES profile or image about that direction; without it, +Y"},
    {"color", PARAM_COLOR, FIELD(color), .max = 1e30, .step = 0.01, .initial = "1,1,1",
     .help = "Linear colour"},
    {"kelvin", PARAM_FLOAT, FIELD(kelvin), PARAM_WORD(light_spec, kelvin_off, "off"),
     .min = PEN_KELVIN_LEAST, .max = PEN_KELVIN_MOST, .step = 50, .initial = "off",
     .placeholder = "K", .help = "Multiplies the colour by that of a black body"},
    {"intensity", PARAM_FLOAT, FIELD(intensity), .max = 1e30,
     .help = "Candela, or lux for a directional light; without it, 30 cd or 3 lx"},
    {"lumens", PARAM_FLOAT, PARAM_FIELD(light_spec, lumens), .max = 1e30, .placeholder = "LM",
     .help = "All the light that it gives, in place of an intensity"},
    {"luminance", PARAM_FLOAT, PARAM_FIELD(light_spec, luminance), .max = 1e30,
     .placeholder = "NITS", .help = "Of a source that has a size, in place of an intensity"},
    {"multiplier", PARAM_FLOAT, PARAM_FIELD(light_spec, multiplier), .max = 1e30, .step = 0.01,
     .help = "Scales an IES file's own candelas, in place of an intensity"},
    {"ies", PARAM_PATH, PARAM_FIELD(light_spec, ies), .placeholder = "FILE.ies",
     .help = "A luminaire's measured light; without a direction or target, it points down"},
    {"image", PARAM_PATH, PARAM_FIELD(light_spec, image),
     .help = "A picture that a spot projects, or a rect shows"},
    {"size", PARAM_FLOAT, FIELD(size), .flags = PARAM_POSITIVE, .placeholder = "W,H",
     .help = "Of a rect; without it, 1,1"},
    {"length", PARAM_FLOAT, FIELD(length), .flags = PARAM_POSITIVE, .placeholder = "UNITS",
     .help = "Of a tube; without it, 1"},
    {"range", PARAM_FLOAT, FIELD(range), PARAM_WORD(light_spec, range_unlimited, "none"),
     .max = FLT_MAX, .initial = "none", .placeholder = "UNITS", .help = "Nothing beyond it is lit"},
    {"radius", PARAM_FLOAT, FIELD(radius), .max = 1e30, .initial = "0", .placeholder = "UNITS",
     .help =
         "Of a bulb, disc (without it, 0.5) or tube (0.02); in degrees for a directional light"},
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
    {"visible", PARAM_SWITCH, FIELD(flags), .bit = PEN_LIGHT_VISIBLE, .initial = "off",
     .help = "Whether the camera sees the source itself; reflections always do"},
    {"hidden", PARAM_SWITCH, FIELD(flags), .bit = PEN_LIGHT_HIDDEN, .initial = "off",
     .help = "Switches it off"},
};

const param_table light_params = PARAM_TABLE("light key", rows);

static const float DEFAULT_LUX = 3, DEFAULT_CANDELA = 30;

static param_set bit(const char *name) {
    return params_bit(&light_params, name);
}

bool light_spec_gives(const light_spec *spec, const char *key) {
    return spec->given & bit(key);
}

static param_set units(void) {
    return bit("intensity") | bit("lumens") | bit("luminance") | bit("multiplier");
}

static param_set unit_of(const pen_light_desc *desc) {
    return bit(desc->unit == PEN_UNIT_LUMENS                           ? "lumens"
               : desc->unit == PEN_UNIT_NITS                           ? "luminance"
               : desc->unit == PEN_UNIT_DEFAULT && desc->profile.value ? "multiplier"
                                                                       : "intensity");
}

/* The keys that a rect, disc or tube would make nothing of. */
static param_set point_keys(void) {
    return bit("inner") | bit("outer") | bit("cone") | bit("falloff") | bit("decay") |
           bit("attenuation");
}

static bool has_direction(const pen_light_desc *desc) {
    return desc->type != PEN_LIGHT_POINT || desc->profile.value;
}

param_set light_spec_rows(const pen_light_desc *desc) {
    static const char *const own[][9] = {
        [PEN_LIGHT_POINT] = {"ies", "radius", "falloff"},
        [PEN_LIGHT_SPOT] = {"ies", "image", "radius", "falloff", "inner", "outer", "cone"},
        [PEN_LIGHT_DIRECTIONAL] = {"angular-size"},
        [PEN_LIGHT_RECT] = {"ies", "image", "size", "up"},
        [PEN_LIGHT_DISC] = {"ies", "radius"},
        [PEN_LIGHT_TUBE] = {"length", "radius"}};
    param_set rows_in_use =
        bit("type") | bit("color") | bit("kelvin") | unit_of(desc) | bit("shadows") | bit("hidden");
    for (const char *const *key = own[desc->type]; *key; key++)
        rows_in_use |= bit(*key);
    if (desc->type != PEN_LIGHT_DIRECTIONAL)
        rows_in_use |= bit("position") | bit("range") | bit("visible");
    if (rows_in_use & bit("falloff") && desc->falloff != PEN_FALLOFF_GLTF)
        rows_in_use |= bit(desc->falloff == PEN_FALLOFF_THREE ? "decay" : "attenuation");
    return rows_in_use | (has_direction(desc) ? bit("direction") : 0) |
           (desc->profile.value || desc->image.value ? bit("up") : 0);
}

/* Cuts the next word out of the text, or returns NULL. Blanks part words, but not within double
 * quotes, nor around '=' and ','. */
static char *next_word(char **rest) {
    static const char blanks[] = " \t\r\n";
    char *word = *rest + strspn(*rest, blanks), *in = word, *out = word;
    if (!*word)
        return NULL;
    for (bool quoted = false; *in; in++) {
        if (*in == '"') {
            quoted = !quoted;
        } else if (quoted || !strchr(blanks, *in)) {
            *out++ = *in;
        } else {
            in += strspn(in, blanks) - 1;
            bool joined = (out > word && strchr("=,", out[-1])) || (in[1] && strchr("=,", in[1]));
            if (!joined)
                break;
        }
    }
    *rest = *in ? in + 1 : in;
    *out = 0;
    return word;
}

bool light_spec_parse(const char *text, light_spec *spec, app_error *error) {
    char words[PARAM_TEXT_MAX], *rest = words;
    if (snprintf(words, sizeof words, "%s", text) >= (int)sizeof words)
        return app_fail(error, "longer than the limit of %zu bytes", sizeof words - 1);
    *spec = (light_spec){0};
    char *word = next_word(&rest);
    if (word && !strchr(word, '=')) {
        if (!params_set(&light_params, spec, &spec->given, "type", word, error))
            return false;
        word = next_word(&rest);
    }
    for (; word; word = next_word(&rest))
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
    bool aimed = desc->type != PEN_LIGHT_POINT || *spec->ies;
    if (!light_spec_gives(spec, "type"))
        return app_fail(error,
                        "a light needs a type: point, spot, directional, rect, disc or tube");
    if (light_spec_gives(spec, "target") && light_spec_gives(spec, "direction"))
        return app_fail(error, "give a light a target or a direction, not both");
    if (aimed && light_spec_gives(spec, "direction") && same_point(desc->direction, zero))
        return app_fail(error, "direction: 0,0,0 points nowhere");
    if (aimed && light_spec_gives(spec, "target") && light_spec_gives(spec, "position") &&
        same_point(spec->target, desc->position))
        return app_fail(error, "target: it is the light's own position");
    if (light_spec_gives(spec, "attenuation") && same_point(desc->attenuation, zero) &&
        (!light_spec_gives(spec, "falloff") || desc->falloff == PEN_FALLOFF_POLYNOMIAL))
        return app_fail(error, "attenuation: not all three may be 0");
    if (light_spec_gives(spec, "angular-size") && desc->type != PEN_LIGHT_DIRECTIONAL)
        return app_fail(error, "angular-size: only a directional light has one; use radius");
    if (light_spec_gives(spec, "size") && desc->type != PEN_LIGHT_RECT)
        return app_fail(error, "size: only a rect has one; use radius");
    if (light_spec_gives(spec, "radius") && desc->type == PEN_LIGHT_RECT)
        return app_fail(error, "radius: a rect has none; use size");
    if (light_spec_gives(spec, "length") && desc->type != PEN_LIGHT_TUBE)
        return app_fail(error, "length: only a tube has one");
    if (spec->given & point_keys() && desc->type >= PEN_LIGHT_RECT)
        return app_fail(error, "a rect, disc or tube has no cone, and no falloff but the true one");
    if (light_spec_gives(spec, "multiplier") && !*spec->ies)
        return app_fail(error, "multiplier: it scales an IES file, and the light names none");
    return light_spec_check_units(spec, error);
}

bool light_spec_check_units(const light_spec *spec, app_error *error) {
    const param_set given = spec->given & units();
    if (given & (given - 1))
        return app_fail(error, "give at most one of intensity, lumens, luminance and multiplier");
    return true;
}

const char *light_spec_idle_key(const light_spec *spec) {
    const uint32_t type = spec->desc.type;
    const param_set given = spec->given, decay = bit("decay"), attenuation = bit("attenuation");
    const uint32_t falloff = light_spec_gives(spec, "falloff") ? spec->desc.falloff
                             : given & decay                   ? PEN_FALLOFF_THREE
                                                               : PEN_FALLOFF_POLYNOMIAL;
    if (type != PEN_LIGHT_SPOT && given & (bit("inner") | bit("outer") | bit("cone")))
        return "inner, outer and cone do nothing: only a spot has a cone";
    if (type == PEN_LIGHT_POINT && !*spec->ies && given & (bit("target") | bit("direction")))
        return "target and direction do nothing: a point shines all ways, and a spot is aimed";
    if (type == PEN_LIGHT_DIRECTIONAL &&
        given & (bit("range") | bit("falloff") | decay | attenuation))
        return "range and falloff do nothing: a directional light does not dim with distance";
    if (given & decay && falloff != PEN_FALLOFF_THREE)
        return "decay does nothing: it belongs to the falloff three";
    if (given & attenuation && falloff != PEN_FALLOFF_POLYNOMIAL)
        return "attenuation does nothing: it belongs to the falloff polynomial";
    return NULL;
}

static light_spec wrap(const pen_light_desc *desc) {
    return (light_spec){.desc = *desc,
                        .range_unlimited = desc->range == PEN_RANGE_UNLIMITED,
                        .angular_size = 2 * desc->radius,
                        .lumens = desc->intensity,
                        .luminance = desc->intensity,
                        .multiplier = desc->intensity,
                        .kelvin_off = desc->kelvin == 0};
}

static void apply_unit(const light_spec *spec, pen_light_desc *desc) {
    if (light_spec_gives(spec, "lumens")) {
        desc->unit = PEN_UNIT_LUMENS;
        desc->intensity = spec->lumens;
    } else if (light_spec_gives(spec, "luminance")) {
        desc->unit = PEN_UNIT_NITS;
        desc->intensity = spec->luminance;
    } else if (light_spec_gives(spec, "intensity")) {
        desc->unit = desc->profile.value ? PEN_UNIT_CANDELAS : PEN_UNIT_DEFAULT;
    } else if (light_spec_gives(spec, "multiplier")) {
        desc->unit = PEN_UNIT_DEFAULT;
        desc->intensity = spec->multiplier;
    } else if (light_spec_gives(spec, "ies") && desc->profile.value) {
        desc->unit = PEN_UNIT_DEFAULT;
        desc->intensity = 1;
    }
}

/* A light that gets a type takes the usual size where it has none, and drops another type's. */
static void apply_type(const light_spec *spec, pen_light_desc *desc) {
    if (desc->type != PEN_LIGHT_RECT)
        desc->size[0] = desc->size[1] = 0;
    else if (desc->size[0] == 0)
        desc->size[0] = desc->size[1] = 1;
    if (desc->type != PEN_LIGHT_TUBE || desc->length == 0)
        desc->length = (float)(desc->type == PEN_LIGHT_TUBE);
    if (desc->type >= PEN_LIGHT_DISC && desc->radius == 0 && !light_spec_gives(spec, "radius"))
        desc->radius = desc->type == PEN_LIGHT_DISC ? 0.5f : 0.02f;
}

void light_spec_apply(const light_spec *spec, pen_light_desc *desc) {
    light_spec merged = wrap(desc);
    params_copy(&light_params, &merged, spec, spec->given);
    *desc = merged.desc;
    if (light_spec_gives(spec, "ies"))
        desc->profile = spec->desc.profile;
    if (light_spec_gives(spec, "image"))
        desc->image = spec->desc.image;
    apply_unit(spec, desc);
    if (light_spec_gives(spec, "type"))
        apply_type(spec, desc);
    if (merged.kelvin_off)
        desc->kelvin = 0;
    if (merged.range_unlimited)
        desc->range = PEN_RANGE_UNLIMITED;
    if (light_spec_gives(spec, "target"))
        glm_vec3_sub(merged.target, desc->position, desc->direction);
    if (light_spec_gives(spec, "angular-size"))
        desc->radius = merged.angular_size / 2;
    else if (light_spec_gives(spec, "radius") && desc->type == PEN_LIGHT_DIRECTIONAL)
        desc->radius = glm_rad(desc->radius);
    if (!light_spec_gives(spec, "falloff") &&
        (light_spec_gives(spec, "decay") || light_spec_gives(spec, "attenuation")))
        desc->falloff =
            light_spec_gives(spec, "decay") ? PEN_FALLOFF_THREE : PEN_FALLOFF_POLYNOMIAL;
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
    if (desc.type == PEN_LIGHT_POINT || desc.profile.value ||
        spec->given & (bit("direction") | bit("target")))
        return desc;
    if (desc.type == PEN_LIGHT_TUBE)
        glm_vec3_copy((vec3){1, 0, 0}, desc.direction);
    else if (desc.type == PEN_LIGHT_DIRECTIONAL && !light_spec_gives(spec, "position"))
        glm_vec3_negate_to(towards_light, desc.direction);
    else if (!same_point(middle, desc.position))
        glm_vec3_sub(middle, desc.position, desc.direction);
    return desc;
}

light_spec light_spec_difference(const pen_light_desc *desc, const pen_light_desc *base,
                                 param_set also) {
    light_spec spec = wrap(desc), before = wrap(base);
    param_set given = also | params_compare(&light_params, &spec, &before);
    if (given & bit("target"))
        given = (given & ~bit("target")) | bit("direction");
    if (desc->profile.value != base->profile.value)
        given |= bit("ies");
    if (desc->image.value != base->image.value)
        given |= bit("image");
    if (given & (units() | bit("ies")) || desc->unit != base->unit)
        given = (given & ~units()) | unit_of(desc);
    if (desc->type != PEN_LIGHT_RECT)
        given &= ~bit("size");
    if (desc->type != PEN_LIGHT_TUBE)
        given &= ~bit("length");
    param_set sizes = bit("radius") | bit("angular-size");
    if (given & sizes)
        given =
            (given & ~sizes) | bit(desc->type == PEN_LIGHT_DIRECTIONAL ? "angular-size" : "radius");
    if (given & (bit("decay") | bit("attenuation")))
        given |= bit("falloff");
    spec.given = desc->type >= PEN_LIGHT_RECT ? given & ~point_keys() : given;
    return spec;
}

light_spec light_spec_describe(const pen_light_desc *desc) {
    pen_light_desc usual = PEN_LIGHT_DESC_INIT;
    return light_spec_difference(desc, &usual,
                                 bit("type") | bit("intensity") |
                                     (desc->type != PEN_LIGHT_DIRECTIONAL ? bit("position") : 0) |
                                     (has_direction(desc) ? bit("direction") : 0));
}
