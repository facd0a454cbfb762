#include "import/gltf/animations.h"

#include "import/gltf/accessors.h"
#include "import/gltf/lights_cameras.h"
#include "import/gltf/materials.h"
#include "import/gltf/nodes.h"

#include <string.h>

/* ---- What a channel aims at */

typedef struct pointer {
    pen_json source;
    pen_gltf_name text;
    pen_gltf_kind kind; /* GLTF_KIND_COUNT if it leads to no object that can be animated */
    uint32_t index;
    size_t rest; /* where, in the text, the path within that object begins */
} pointer;

static void split_pointer(const pen_gltf *gltf, pointer *aimed) {
    static const struct {
        const char *prefix;
        pen_gltf_kind kind;
    } roots[] = {{"/nodes/", GLTF_NODES},
                 {"/materials/", GLTF_MATERIALS},
                 {"/cameras/", GLTF_CAMERAS},
                 {"/extensions/KHR_lights_punctual/lights/", GLTF_LIGHTS}};
    const char *text = aimed->text.text;
    for (size_t i = 0; i < PEN_COUNT_OF(roots); i++) {
        size_t length = strlen(roots[i].prefix);
        if (strncmp(text, roots[i].prefix, length) != 0)
            continue;
        char *end;
        unsigned long index = strtoul(text + length, &end, 10);
        if (end == text + length || *end != '/' || index >= gltf->counts[roots[i].kind])
            return;
        aimed->kind = roots[i].kind;
        aimed->index = (uint32_t)index;
        aimed->rest = (size_t)(end + 1 - text);
    }
}

/* Returns false on failure, and for a channel with no target, which is to be ignored. */
static bool read_pointer(pen_gltf *gltf, pen_json channel, pointer *aimed) {
    if (!pen_gltf_expect(gltf, channel, PEN_JSON_OBJECT))
        return false;
    pen_json target = pen_gltf_need(gltf, channel, "target", PEN_JSON_OBJECT);
    aimed->source =
        pen_gltf_get(gltf, target, "extensions/KHR_animation_pointer/pointer", PEN_JSON_STRING);
    aimed->rest = 0;
    if (pen_json_exists(aimed->source)) {
        aimed->kind = GLTF_KIND_COUNT;
        aimed->text = pen_gltf_text(gltf, aimed->source);
        split_pointer(gltf, aimed);
        return !gltf->result;
    }
    aimed->kind = GLTF_NODES;
    aimed->index = pen_gltf_get_index(gltf, target, "node", GLTF_NODES);
    aimed->source = pen_gltf_need(gltf, target, "path", PEN_JSON_STRING);
    aimed->text = pen_gltf_text(gltf, aimed->source);
    return !gltf->result && aimed->index != PEN_INDEX_NONE;
}

static pen_json channels_of(pen_gltf *gltf, uint32_t animation) {
    return pen_gltf_get(gltf, gltf->objects[GLTF_ANIMATIONS][animation], "channels",
                        PEN_JSON_ARRAY);
}

bool pen_gltf_mark_animated_nodes(pen_gltf *gltf) {
    pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    for (uint32_t i = 0; nodes && i < gltf->counts[GLTF_ANIMATIONS]; i++) {
        PEN_JSON_EACH (channel, channels_of(gltf, i)) {
            pointer aimed;
            bool read = read_pointer(gltf, channel, &aimed);
            if (!pen_gltf_recover(gltf, NULL) || !read || aimed.kind != GLTF_NODES)
                continue;
            const char *path = aimed.text.text + aimed.rest;
            if (!strncmp(path, "weights", strlen("weights")))
                nodes[aimed.index].morphs = true;
            else if (!strchr(path, '/'))
                nodes[aimed.index].moves = true;
        }
        pen_gltf_recover(gltf, NULL);
    }
    return !gltf->result;
}

static pen_gltf_aim resolve(pen_gltf *gltf, const pointer *aimed) {
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    const char *path = aimed->text.text + aimed->rest;
    pen_gltf_aim aim = {0};
    bool known = false;
    if (nodes && aimed->kind == GLTF_NODES)
        known = pen_gltf_aim_at_node(&nodes[aimed->index], path, &aim);
    else if (aimed->kind == GLTF_MATERIALS)
        known = pen_gltf_aim_at_material(gltf, aimed->index, path, &aim);
    else if (aimed->kind == GLTF_LIGHTS || aimed->kind == GLTF_CAMERAS)
        known = pen_gltf_aim_at_light_or_camera(gltf, aimed->kind, aimed->index, path, &aim);
    if (!known)
        pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, aimed->source,
                      "\"%s\" cannot be animated, and stays still", aimed->text.text);
    return aim;
}

/* ---- Keyframes */

/* An accessor with its keys read; NULL on failure. */
static const pen_gltf_accessor *find_keys(pen_gltf *gltf, pen_json reference, uint32_t widest) {
    pen_gltf_accessor *accessor = pen_gltf_find_accessor(gltf, reference, 1, widest);
    if (!accessor || accessor->keys)
        return accessor;
    float *keys = pen_gltf_copy_floats(gltf, reference, accessor);
    if (!keys || !pen_gltf_check(gltf, pen_model_adopt_keys(gltf->model, keys)))
        return NULL;
    accessor->keys = keys;
    accessor->keys_rise = true;
    for (uint32_t i = 1; i < accessor->count && accessor->keys_rise; i++)
        accessor->keys_rise = keys[i] >= keys[i - 1];
    return accessor;
}

typedef struct sampler {
    pen_json object;
    pen_curve curve; /* without values; with no keys it cannot be played */
} sampler;

static bool read_times(pen_gltf *gltf, sampler *each) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    static const pen_interpolation kinds[] = {PEN_INTERPOLATION_LINEAR, PEN_INTERPOLATION_STEP,
                                              PEN_INTERPOLATION_CUBIC};
    pen_json name = pen_gltf_get(gltf, each->object, "interpolation", PEN_JSON_STRING);
    each->curve.interpolation = kinds[pen_gltf_choose(gltf, name, names)];
    pen_json input = pen_gltf_need(gltf, each->object, "input", PEN_JSON_NUMBER);
    const pen_gltf_accessor *times = find_keys(gltf, input, 1);
    if (!times || gltf->result)
        return false;
    if (!times->keys_rise)
        return pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, input,
                             "the times run backwards, so this sampler is not played");
    each->curve.times = times->keys;
    each->curve.key_count = times->count;
    return true;
}

static bool add_channel(pen_gltf *gltf, const sampler *source, const pen_gltf_aim *aim) {
    pen_json output = pen_gltf_need(gltf, source->object, "output", PEN_JSON_NUMBER);
    const pen_gltf_accessor *values = find_keys(gltf, output, 4);
    if (!values)
        return false;
    pen_curve curve = source->curve;
    uint32_t width = aim->target.width;
    bool are_weights = aim->target.kind == PEN_TARGET_WEIGHTS;
    if (values->width != (are_weights ? 1 : width))
        return pen_gltf_bad(gltf, output, "has %u components, but its target takes %u",
                            values->width, are_weights ? 1 : width);
    uint64_t needed = (uint64_t)curve.key_count * (are_weights ? width : 1) *
                      (curve.interpolation == PEN_INTERPOLATION_CUBIC ? 3 : 1);
    if (values->count < needed)
        return pen_gltf_bad(gltf, output, "has %u elements, but %u keyframes need %llu",
                            values->count, curve.key_count, (unsigned long long)needed);
    curve.values = values->keys;
    pen_gltf_conversion_factors(aim->conversion, &curve.scale, &curve.bias);
    return pen_gltf_check(gltf, pen_model_add_channel(gltf->model, &aim->target, &curve));
}

static bool load_channel(pen_gltf *gltf, pen_json channel, const sampler *samplers,
                         uint32_t count) {
    pointer aimed;
    if (!read_pointer(gltf, channel, &aimed))
        return !gltf->result;
    pen_json reference = pen_gltf_need(gltf, channel, "sampler", PEN_JSON_NUMBER);
    uint32_t index = pen_gltf_whole(gltf, reference, PEN_INDEX_NONE);
    if (index >= count)
        return pen_gltf_bad(gltf, reference, "there is no sampler %u: the animation has %u", index,
                            count);
    pen_gltf_aim aim = resolve(gltf, &aimed);
    if (!aim.target.width || !samplers[index].curve.key_count)
        return !gltf->result;
    return add_channel(gltf, &samplers[index], &aim);
}

static bool load_animation(pen_gltf *gltf, uint32_t index) {
    pen_json object = gltf->objects[GLTF_ANIMATIONS][index];
    pen_json list = pen_gltf_get(gltf, object, "samplers", PEN_JSON_ARRAY);
    pen_gltf_recover(gltf, "this animation is not played");
    sampler *samplers = pen_gltf_temporary(gltf, object, pen_json_count(list), sizeof *samplers);
    uint32_t count = 0;
    float seconds = 0;
    PEN_JSON_EACH (item, list) {
        if (!samplers)
            return false;
        sampler *each = &samplers[count++];
        each->object = item;
        if (pen_gltf_expect(gltf, item, PEN_JSON_OBJECT) && read_times(gltf, each) &&
            each->curve.key_count)
            seconds = PEN_MAX(seconds, each->curve.times[each->curve.key_count - 1]);
        pen_gltf_recover(gltf, "this sampler is not played");
    }
    pen_gltf_name name = pen_gltf_name_of(gltf, object);
    if (gltf->result ||
        !pen_gltf_check(gltf, pen_model_add_animation(gltf->model, name.text, seconds)))
        return false;
    PEN_JSON_EACH (channel, channels_of(gltf, index)) {
        if (!load_channel(gltf, channel, samplers, count) &&
            !pen_gltf_recover(gltf, "this channel is left out"))
            return false;
    }
    return pen_gltf_recover(gltf, "this animation is not played");
}

bool pen_gltf_load_animations(pen_gltf *gltf) {
    for (uint32_t i = 0; i < gltf->counts[GLTF_ANIMATIONS]; i++)
        if (!load_animation(gltf, i))
            return false;
    return pen_gltf_check(gltf, pen_model_finish_animations(gltf->model));
}
