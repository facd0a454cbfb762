#include "import/gltf/container.h"

#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, MOST_EXTENSIONS = 256 };

static const char *const supported[] = {"CESIUM_RTC",
                                        "EXT_lights_ies",
                                        "EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "EXT_texture_webp",
                                        "KHR_animation_pointer",
                                        "KHR_draco_mesh_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_anisotropy",
                                        "KHR_materials_clearcoat",
                                        "KHR_materials_diffuse_transmission",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_ior",
                                        "KHR_materials_iridescence",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_sheen",
                                        "KHR_materials_specular",
                                        "KHR_materials_transmission",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_materials_volume",
                                        "KHR_mesh_quantization",
                                        "KHR_meshopt_compression",
                                        "KHR_node_visibility",
                                        "KHR_texture_basisu",
                                        "KHR_texture_transform",
                                        "KHR_xmp",
                                        "KHR_xmp_json_ld"};

static bool refuse_version(pen_gltf *gltf, pen_json place, const char *version) {
    return pen_gltf_fail(gltf, PEN_ERROR_UNSUPPORTED, place,
                         "this is glTF %s, and only 2.0 is read%s", version,
                         *version == '1' ? ": convert it with `gltf-pipeline -i OLD -o NEW`" : "");
}

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool take_chunk(pen_gltf *gltf, pen_gltf_span *rest, pen_gltf_span *chunk) {
    *chunk = (pen_gltf_span){rest->data + CHUNK_HEADER, word_at(rest->data)};
    size_t left = rest->size - CHUNK_HEADER;
    if (chunk->size > left)
        return pen_gltf_bad(gltf, gltf->root,
                            "the GLB's %.4s chunk claims %zu bytes, but %zu follow",
                            (const char *)rest->data + 4, chunk->size, left);
    *rest = (pen_gltf_span){chunk->data + chunk->size, left - chunk->size};
    return true;
}

static bool starts_chunk(pen_gltf_span rest, const char type[4]) {
    return rest.size >= CHUNK_HEADER && !memcmp(rest.data + 4, type, 4);
}

static bool split_glb(pen_gltf *gltf, pen_gltf_span file, pen_gltf_span *json) {
    if (file.size < GLB_HEADER + CHUNK_HEADER)
        return pen_gltf_bad(gltf, gltf->root, "the file is cut short, within the GLB header");
    uint32_t version = word_at(file.data + 4), length = word_at(file.data + 8);
    if (version != 2)
        return refuse_version(gltf, gltf->root, version == 1 ? "1.0" : "of an unknown version");
    if (length > file.size)
        return pen_gltf_bad(gltf, gltf->root,
                            "the file is cut short: it has %zu of the %u bytes that its GLB header "
                            "claims",
                            file.size, length);
    pen_gltf_span rest = {file.data + GLB_HEADER, file.size - GLB_HEADER};
    if (!starts_chunk(rest, "JSON"))
        return pen_gltf_bad(gltf, gltf->root, "the GLB's first chunk is not JSON");
    if (!take_chunk(gltf, &rest, json))
        return false;
    /* Some exporters leave the padding out of a chunk's length, and some pad with zeros. */
    size_t padding = PEN_MIN(-json->size % 4, rest.size);
    if (!starts_chunk(rest, "BIN"))
        rest = (pen_gltf_span){rest.data + padding, rest.size - padding};
    while (json->size && !json->data[json->size - 1])
        json->size--;
    return !starts_chunk(rest, "BIN") || take_chunk(gltf, &rest, &gltf->binary_chunk);
}

static bool check_version(pen_gltf *gltf) {
    pen_json asset = pen_gltf_get(gltf, gltf->root, "asset", PEN_JSON_OBJECT);
    if (!pen_json_exists(asset))
        return pen_gltf_bad(gltf, gltf->root, "\"asset\" is missing: this JSON is not glTF");
    pen_json version = pen_json_get(asset, "version");
    size_t length;
    const char *text = pen_json_source(version, &length);
    if (!length)
        return pen_gltf_bad(gltf, asset, "\"version\" is missing");
    if (text[0] != '2' || (length > 1 && text[1] != '.'))
        return refuse_version(gltf, version, *text == '1' ? "1.0" : "of an unknown version");
    pen_json least = pen_gltf_get(gltf, asset, "minVersion", PEN_JSON_STRING);
    if (pen_json_exists(least) && !pen_json_equals(least, "2.0"))
        return refuse_version(gltf, least, pen_gltf_text(gltf, least).text);
    return !gltf->result;
}

static bool is_supported(pen_json name) {
    for (size_t i = 0; i < PEN_COUNT_OF(supported); i++)
        if (pen_json_equals(name, supported[i]))
            return true;
    return false;
}

static bool is_repeated(pen_json list, pen_json entry, const char *name) {
    for (pen_json each = pen_json_first(list); each.token != entry.token;
         each = pen_json_next(each))
        if (pen_json_equals(each, name))
            return true;
    return false;
}

static bool check_extensions(pen_gltf *gltf, const char *key, bool required) {
    pen_json list = pen_gltf_get(gltf, gltf->root, key, PEN_JSON_ARRAY);
    if (pen_json_count(list) > MOST_EXTENSIONS)
        return pen_gltf_fail(gltf, PEN_ERROR_LIMIT, list, "has more than %d names",
                             MOST_EXTENSIONS);
    PEN_JSON_EACH (entry, list) {
        pen_gltf_name name = pen_gltf_text(gltf, entry);
        if (!pen_gltf_expect(gltf, entry, PEN_JSON_STRING) || is_supported(entry) ||
            is_repeated(list, entry, name.text))
            continue;
        if (required)
            return pen_gltf_fail(gltf, PEN_ERROR_UNSUPPORTED, list, "%s is not supported",
                                 name.text);
        pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, list, "%s is not supported, and is ignored",
                      name.text);
    }
    return !gltf->result;
}

bool pen_gltf_open(pen_gltf *gltf, pen_gltf_span file, pen_json_document **document) {
    static const pen_result codes[] = {[PEN_JSON_SYNTAX] = PEN_ERROR_BAD_FILE,
                                       [PEN_JSON_LIMIT] = PEN_ERROR_LIMIT,
                                       [PEN_JSON_OUT_OF_MEMORY] = PEN_ERROR_OUT_OF_MEMORY};
    pen_gltf_span json = file;
    bool is_glb = file.size >= 4 && !memcmp(file.data, "glTF", 4);
    if (is_glb && !split_glb(gltf, file, &json))
        return false;
    pen_json_error error;
    pen_json non_finite = {0};
    *document = pen_json_parse_non_finite((const char *)json.data, json.size, &non_finite, &error);
    if (!*document)
        return pen_gltf_fail(gltf, codes[error.fault], gltf->root, "line %zu, column %zu%s: %s",
                             error.position.line, error.position.column,
                             is_glb ? " of the JSON chunk" : "", error.message);
    gltf->root = pen_json_root(*document);
    if (pen_json_exists(non_finite))
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, non_finite,
                      "JSON has no NaN or Infinity, so each counts as absent");
    return pen_gltf_expect(gltf, gltf->root, PEN_JSON_OBJECT) && check_version(gltf) &&
           check_extensions(gltf, "extensionsRequired", true) &&
           check_extensions(gltf, "extensionsUsed", false);
}
