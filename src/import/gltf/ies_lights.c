#include "import/gltf/ies_lights.h"

#include "import/gltf/buffers.h"
#include "import/gltf/nodes.h"
#include "import/gltf/properties.h"
#include "import/ies.h"

typedef struct profile_state {
    bool tried;
    pen_profile_id id; /* null if it could not be read */
} profile_state;

static const pen_gltf_property properties[] = {
    {"color", offsetof(pen_light_desc, color), 3, 0, 1, GLTF_AS_IS},
    {"multiplier", offsetof(pen_light_desc, intensity), 1, 0, FLT_MAX, GLTF_AS_IS},
    {0}};

static bool find_bytes(pen_gltf *gltf, pen_json object, pen_gltf_span *bytes) {
    pen_json uri = pen_gltf_get(gltf, object, "uri", PEN_JSON_STRING);
    if (pen_json_exists(uri))
        return pen_gltf_read_uri(gltf, uri, GLTF_PROFILE_FILE, bytes) && bytes->data;
    const pen_gltf_view *view = pen_gltf_need_view(gltf, object);
    if (view)
        *bytes = view->bytes;
    return view;
}

static void load_profile(pen_gltf *gltf, pen_json object, pen_profile_id *id) {
    pen_gltf_span bytes = {0};
    if (!find_bytes(gltf, object, &bytes) || !pen_gltf_spend(gltf, object, bytes.size))
        return;
    pen_profile profile;
    const char *warning;
    const pen_result result = pen_ies_read(bytes.data, bytes.size, &profile, &warning);
    if (result) {
        pen_gltf_warn(gltf, result, object, "%s; its lights are left out", pen_last_error());
        return;
    }
    const uint64_t size = (uint64_t)profile.rows * profile.columns * sizeof(float);
    if (pen_gltf_check(gltf, pen_model_adopt_profile(gltf->model, &profile,
                                                     pen_gltf_name_of(gltf, object).text, id)) &&
        pen_gltf_spend(gltf, object, size) && warning)
        pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, object, "%s", warning);
}

bool pen_gltf_load_ies_lights(pen_gltf *gltf) {
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    profile_state *profiles = pen_gltf_states(gltf, GLTF_IES_PROFILES, sizeof *profiles);
    for (uint32_t i = 0; nodes && profiles && i < gltf->counts[GLTF_NODES] && !gltf->result; i++) {
        pen_json node = gltf->objects[GLTF_NODES][i];
        pen_json use = pen_gltf_get(gltf, node, "extensions/EXT_lights_ies", PEN_JSON_OBJECT);
        if (!pen_json_exists(use) || !nodes[i].in_scene)
            continue;
        const uint32_t index = pen_gltf_need_index(gltf, use, "light", GLTF_IES_PROFILES);
        if (index == PEN_INDEX_NONE)
            continue;
        if (!profiles[index].tried)
            load_profile(gltf, gltf->objects[GLTF_IES_PROFILES][index], &profiles[index].id);
        profiles[index].tried = true;
        pen_light_desc light = PEN_LIGHT_DESC_INIT;
        light.profile = profiles[index].id;
        if (light.profile.value && pen_gltf_read_properties(gltf, use, properties, &light))
            pen_gltf_check(gltf, pen_model_add_light(gltf->model, nodes[i].in_model, &light,
                                                     pen_gltf_name_of(gltf, node).text));
    }
    return !gltf->result;
}
