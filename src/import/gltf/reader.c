#include "import/gltf/reader.h"

#include "import/budget.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* An object can be read once for each reference to it, so reading one must take bounded time. */
enum { MOST_MEMBERS = 256, LONGEST_NUMBER = 1100 };

static const struct {
    const char *path, *name;
} kinds[GLTF_KIND_COUNT] = {
    [GLTF_ACCESSORS] = {"accessors", "accessor"},
    [GLTF_ANIMATIONS] = {"animations", "animation"},
    [GLTF_BUFFERS] = {"buffers", "buffer"},
    [GLTF_BUFFER_VIEWS] = {"bufferViews", "buffer view"},
    [GLTF_CAMERAS] = {"cameras", "camera"},
    [GLTF_IES_PROFILES] = {"extensions/EXT_lights_ies/lights", "IES profile"},
    [GLTF_IMAGES] = {"images", "image"},
    [GLTF_LIGHTS] = {"extensions/KHR_lights_punctual/lights", "light"},
    [GLTF_MATERIALS] = {"materials", "material"},
    [GLTF_MESHES] = {"meshes", "mesh"},
    [GLTF_NODES] = {"nodes", "node"},
    [GLTF_SAMPLERS] = {"samplers", "sampler"},
    [GLTF_SCENES] = {"scenes", "scene"},
    [GLTF_SKINS] = {"skins", "skin"},
    [GLTF_TEXTURES] = {"textures", "texture"},
    [GLTF_VARIANTS] = {"extensions/KHR_materials_variants/variants", "variant"}};

/* ---- Failures and warnings */

enum { MESSAGE_SIZE = 1024 };

void pen_gltf_make_printable(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            *text = '?';
}

static void describe(char message[MESSAGE_SIZE], pen_json place, const char *format,
                     va_list arguments) __attribute__((format(printf, 3, 0)));

static void describe(char message[MESSAGE_SIZE], pen_json place, const char *format,
                     va_list arguments) {
    pen_json_path(place, message, MESSAGE_SIZE / 4);
    size_t length = strlen(message);
    if (length)
        length += (size_t)snprintf(message + length, MESSAGE_SIZE - length, ": ");
    vsnprintf(message + length, MESSAGE_SIZE - length, format, arguments);
    pen_gltf_make_printable(message);
}

bool pen_gltf_fail(pen_gltf *gltf, pen_result code, pen_json place, const char *format, ...) {
    if (gltf->result)
        return false;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(message, place, format, arguments);
    va_end(arguments);
    gltf->result = pen_fail(code, "%s", message);
    gltf->message_is_bare = true;
    return false;
}

bool pen_gltf_blame(pen_gltf *gltf, pen_json place) {
    if (gltf->message_is_bare) {
        char path[MESSAGE_SIZE / 4];
        pen_json_path(place, path, sizeof path);
        pen_set_error("%s: %s", path, pen_last_error());
    }
    return false;
}

bool pen_gltf_warn(pen_gltf *gltf, pen_result strict_code, pen_json place, const char *format,
                   ...) {
    if (gltf->result)
        return false;
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(message, place, format, arguments);
    va_end(arguments);
    return pen_gltf_check(gltf, pen_import_warn(gltf->import, strict_code, "%s", message));
}

bool pen_gltf_recover(pen_gltf *gltf, const char *outcome) {
    if (gltf->result != PEN_ERROR_BAD_FILE || !gltf->message_is_bare)
        return !gltf->result;
    gltf->result = PEN_OK;
    gltf->message_is_bare = false;
    return !outcome || pen_gltf_check(gltf, pen_import_warn(gltf->import, PEN_ERROR_BAD_FILE,
                                                            "%s; %s", pen_last_error(), outcome));
}

bool pen_gltf_check(pen_gltf *gltf, pen_result result) {
    if (!gltf->result)
        gltf->result = result;
    return !gltf->result;
}

/* ---- Memory */

uint64_t pen_gltf_allowance(const pen_gltf *gltf) {
    return pen_import_allowance(gltf->import);
}

bool pen_gltf_spend(pen_gltf *gltf, pen_json place, uint64_t bytes) {
    if (gltf->result)
        return false;
    if (pen_import_spend(gltf->import, bytes))
        return pen_gltf_fail(gltf, PEN_ERROR_LIMIT, place, "%s", pen_last_error());
    return pen_gltf_check(gltf, pen_import_poll(gltf->import));
}

void *pen_gltf_allocate(pen_gltf *gltf, pen_json place, uint64_t count, size_t size) {
    if (!pen_gltf_spend(gltf, place, count * size))
        return NULL;
    void *memory = count < SIZE_MAX / size ? calloc((size_t)PEN_MAX(count, 1), size) : NULL;
    if (!memory)
        pen_gltf_fail(gltf, PEN_ERROR_OUT_OF_MEMORY, place, "out of memory");
    return memory;
}

bool pen_gltf_keep(pen_gltf *gltf, void *memory) {
    if (!gltf->result && pen_gltf_check(gltf, PEN_PUSH(gltf->temporaries, memory)))
        return true;
    free(memory);
    return false;
}

void *pen_gltf_temporary(pen_gltf *gltf, pen_json place, uint64_t count, size_t size) {
    void *memory = pen_gltf_allocate(gltf, place, count, size);
    return pen_gltf_keep(gltf, memory) ? memory : NULL;
}

void *pen_gltf_states(pen_gltf *gltf, pen_gltf_kind kind, size_t size) {
    if (!gltf->states[kind])
        gltf->states[kind] = pen_gltf_temporary(gltf, gltf->root, gltf->counts[kind] + 1, size);
    return gltf->result ? NULL : gltf->states[kind];
}

/* ---- JSON */

bool pen_gltf_list_objects(pen_gltf *gltf) {
    for (int kind = 0; kind < GLTF_KIND_COUNT; kind++) {
        pen_json array = pen_gltf_get(gltf, gltf->root, kinds[kind].path, PEN_JSON_ARRAY);
        gltf->objects[kind] =
            pen_gltf_temporary(gltf, array, pen_json_count(array), sizeof(pen_json));
        PEN_JSON_EACH (object, array) {
            if (!pen_gltf_expect(gltf, object, PEN_JSON_OBJECT))
                return false;
            gltf->objects[kind][gltf->counts[kind]++] = object;
        }
    }
    return !gltf->result;
}

bool pen_gltf_expect(pen_gltf *gltf, pen_json value, pen_json_type type) {
    size_t length;
    pen_json_source(value, &length);
    if (pen_json_type_of(value) != type)
        return pen_gltf_bad(gltf, value, "expected %s, not %s", pen_json_type_name(type),
                            pen_json_type_name(pen_json_type_of(value)));
    if (type == PEN_JSON_OBJECT && pen_json_count(value) > MOST_MEMBERS)
        return pen_gltf_fail(gltf, PEN_ERROR_LIMIT, value, "has more than %d members",
                             MOST_MEMBERS);
    if (type == PEN_JSON_NUMBER && length > LONGEST_NUMBER)
        return pen_gltf_fail(gltf, PEN_ERROR_LIMIT, value, "is longer than %d characters",
                             LONGEST_NUMBER);
    return !gltf->result;
}

static pen_json member(pen_gltf *gltf, pen_json object, const char *key, pen_json_type type) {
    pen_json value = pen_json_get(object, key);
    pen_json_type found = pen_json_type_of(value);
    /* Some languages cannot tell an empty object from an empty array. */
    bool hollow = found != type && found >= PEN_JSON_ARRAY && type >= PEN_JSON_ARRAY &&
                  !pen_json_count(value);
    if (found <= PEN_JSON_NULL || hollow || !pen_gltf_expect(gltf, value, type))
        return (pen_json){0};
    return value;
}

pen_json pen_gltf_get(pen_gltf *gltf, pen_json object, const char *path, pen_json_type type) {
    for (const char *slash; pen_json_exists(object) && (slash = strchr(path, '/'));
         path = slash + 1) {
        char key[64] = {0};
        memcpy(key, path, PEN_MIN((size_t)(slash - path), sizeof key - 1));
        object = member(gltf, object, key, PEN_JSON_OBJECT);
    }
    return member(gltf, object, path, type);
}

pen_json pen_gltf_need(pen_gltf *gltf, pen_json object, const char *path, pen_json_type type) {
    pen_json value = pen_gltf_get(gltf, object, path, type);
    if (!pen_json_exists(value))
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, object, "\"%s\" is missing", path);
    return value;
}

uint32_t pen_gltf_whole(pen_gltf *gltf, pen_json number, uint32_t fallback) {
    if (!pen_json_exists(number) || !pen_gltf_expect(gltf, number, PEN_JSON_NUMBER))
        return fallback;
    double value = pen_json_double(number);
    if (value >= 0 && value <= UINT32_MAX && value == floor(value))
        return (uint32_t)value;
    size_t length;
    const char *source = pen_json_source(number, &length);
    pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, number, "%.*s is not a whole number from 0 to %u",
                  (int)PEN_MIN(length, 40), source, UINT32_MAX);
    return fallback;
}

uint32_t pen_gltf_get_whole(pen_gltf *gltf, pen_json object, const char *path, uint32_t fallback) {
    return pen_gltf_whole(gltf, pen_gltf_get(gltf, object, path, PEN_JSON_NUMBER), fallback);
}

uint32_t pen_gltf_need_whole(pen_gltf *gltf, pen_json object, const char *path) {
    return pen_gltf_whole(gltf, pen_gltf_need(gltf, object, path, PEN_JSON_NUMBER), 0);
}

uint32_t pen_gltf_index(pen_gltf *gltf, pen_json number, pen_gltf_kind kind) {
    uint32_t index = pen_gltf_whole(gltf, number, PEN_INDEX_NONE);
    if (pen_json_exists(number) && index >= gltf->counts[kind])
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, number, "there is no %s %u: the file has %u",
                      kinds[kind].name, index, gltf->counts[kind]);
    return gltf->result ? PEN_INDEX_NONE : index;
}

uint32_t pen_gltf_get_index(pen_gltf *gltf, pen_json object, const char *path, pen_gltf_kind kind) {
    return pen_gltf_index(gltf, pen_gltf_get(gltf, object, path, PEN_JSON_NUMBER), kind);
}

uint32_t pen_gltf_need_index(pen_gltf *gltf, pen_json object, const char *path,
                             pen_gltf_kind kind) {
    return pen_gltf_index(gltf, pen_gltf_need(gltf, object, path, PEN_JSON_NUMBER), kind);
}

float pen_gltf_float(pen_gltf *gltf, pen_json number) {
    float value = pen_gltf_expect(gltf, number, PEN_JSON_NUMBER) ? pen_json_float(number) : 0;
    if (!isfinite(value))
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, number, "the number is not finite as a float");
    return gltf->result ? 0 : value;
}

bool pen_gltf_skip_null(pen_gltf *gltf, pen_json element) {
    if (pen_json_type_of(element) != PEN_JSON_NULL)
        return false;
    pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, element,
                  "it is not a number, and the default is taken");
    return true;
}

bool pen_gltf_get_floats(pen_gltf *gltf, pen_json object, const char *path, uint32_t count,
                         float *values) {
    pen_json array = pen_gltf_get(gltf, object, path, PEN_JSON_ARRAY);
    if (!pen_json_count(array))
        return false;
    if (pen_json_count(array) != count)
        return pen_gltf_bad(gltf, array, "expected %u numbers, not %u", count,
                            pen_json_count(array));
    PEN_JSON_EACH (number, array) {
        if (!pen_gltf_skip_null(gltf, number))
            *values = pen_gltf_float(gltf, number);
        values++;
    }
    return !gltf->result;
}

uint32_t pen_gltf_choose(pen_gltf *gltf, pen_json string, const char *const *words) {
    if (!pen_json_exists(string))
        return 0;
    for (uint32_t i = 0; words[i]; i++)
        if (pen_json_equals(string, words[i]))
            return i;
    char known[128] = "";
    for (size_t i = 0, length = 0; words[i] && length < sizeof known; i++)
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "",
                                   words[i]);
    pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, string, "\"%s\" is none of %s",
                  pen_gltf_text(gltf, string).text, known);
    return 0;
}

pen_gltf_name pen_gltf_text(pen_gltf *gltf, pen_json string) {
    pen_gltf_name name;
    size_t length = pen_json_copy_string(string, name.text, sizeof name.text);
    if (length >= sizeof name.text) {
        pen_gltf_spend(gltf, string, length); /* for the time that it takes */
        size_t end = sizeof name.text - 2;
        while (end && (name.text[end] & 0xC0) == 0x80)
            end--;
        if (name.text[end] & 0x80)
            name.text[end] = 0; /* a character that the cut may have split */
    }
    return name;
}

pen_gltf_name pen_gltf_name_of(pen_gltf *gltf, pen_json object) {
    return pen_gltf_text(gltf, pen_json_get(object, "name"));
}
