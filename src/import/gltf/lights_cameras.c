#include "import/gltf/lights_cameras.h"

#include "import/gltf/nodes.h"

#include <math.h>
#include <string.h>

#define LIGHT(name, width) offsetof(pen_light_desc, name), width
#define CAMERA(name) offsetof(pen_camera_desc, name), 1

static const pen_gltf_property light_properties[] = {
    {"color", LIGHT(color, 3), 0, FLT_MAX, GLTF_AS_IS},
    {"intensity", LIGHT(intensity, 1), 0, FLT_MAX, GLTF_AS_IS},
    {"range", LIGHT(range, 1), 0, PEN_RANGE_UNLIMITED, GLTF_UNBOUNDED},
    {"spot/innerConeAngle", LIGHT(inner_angle, 1), 0, (float)M_PI, GLTF_AS_IS},
    {"spot/outerConeAngle", LIGHT(outer_angle, 1), 0, (float)M_PI, GLTF_AS_IS},
    {0}};

static const pen_gltf_property camera_properties[][4] = {
    [PEN_PROJECTION_PERSPECTIVE] = {{"perspective/yfov", CAMERA(fov_y), 0, 3.14f, GLTF_AS_IS},
                                    {"perspective/znear", CAMERA(z_near), 0, FLT_MAX, GLTF_AS_IS},
                                    {"perspective/zfar", CAMERA(z_far), 0, FLT_MAX,
                                     GLTF_UNBOUNDED}},
    [PEN_PROJECTION_ORTHOGRAPHIC] = {
        {"orthographic/ymag", CAMERA(height), FLT_MIN, FLT_MAX, GLTF_DOUBLED},
        {"orthographic/znear", CAMERA(z_near), 0, FLT_MAX, GLTF_AS_IS},
        {"orthographic/zfar", CAMERA(z_far), 0, FLT_MAX, GLTF_UNBOUNDED}}};

typedef struct definition {
    uint32_t first_node; /* of a list that `next_node` continues */
    uint32_t copies, in_model;
} definition;

static bool read_light(pen_gltf *gltf, pen_json object, pen_light_desc *light) {
    static const char *const types[] = {[PEN_LIGHT_POINT] = "point",
                                        [PEN_LIGHT_SPOT] = "spot",
                                        [PEN_LIGHT_DIRECTIONAL] = "directional",
                                        NULL};
    *light = (pen_light_desc)PEN_LIGHT_DESC_INIT;
    light->type =
        pen_gltf_choose(gltf, pen_gltf_need(gltf, object, "type", PEN_JSON_STRING), types);
    return pen_gltf_read_properties(gltf, object, light_properties, light);
}

static bool read_camera(pen_gltf *gltf, pen_json object, pen_camera_desc *camera) {
    static const char *const types[] = {[PEN_PROJECTION_PERSPECTIVE] = "perspective",
                                        [PEN_PROJECTION_ORTHOGRAPHIC] = "orthographic",
                                        NULL};
    *camera = (pen_camera_desc){.struct_size = sizeof *camera};
    camera->projection =
        pen_gltf_choose(gltf, pen_gltf_need(gltf, object, "type", PEN_JSON_STRING), types);
    if (camera->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        pen_gltf_need(gltf, object, "orthographic/ymag", PEN_JSON_NUMBER);
    pen_gltf_read_properties(gltf, object, camera_properties[camera->projection], camera);
    if (camera->z_far > 0 && camera->z_far <= camera->z_near)
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, object, "zfar is not past znear, and is ignored");
    if (camera->z_far == FLT_MAX || camera->z_far <= camera->z_near)
        camera->z_far = 0;
    return !gltf->result;
}

/* Width over height, or 0 if the camera leaves it to the picture. */
static float read_aspect(pen_gltf *gltf, pen_json object, const pen_camera_desc *camera) {
    bool is_parallel = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    pen_json number =
        pen_gltf_get(gltf, object, is_parallel ? "orthographic/xmag" : "perspective/aspectRatio",
                     PEN_JSON_NUMBER);
    float width = pen_json_exists(number) ? fabsf(pen_gltf_float(gltf, number)) : 0;
    pen_gltf_recover(gltf, "the picture's is taken");
    return is_parallel ? width / (camera->height / 2) : width;
}

/* A light goes by its node's name, and a camera by its own; each falls back on the other. */
static void place_copies(pen_gltf *gltf, pen_gltf_kind kind, pen_json object, definition *placed,
                         const uint32_t *next_node) {
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    pen_gltf_name own_name = pen_gltf_name_of(gltf, object);
    pen_light_desc light;
    pen_camera_desc camera;
    bool is_light = kind == GLTF_LIGHTS;
    if (is_light ? !read_light(gltf, object, &light) : !read_camera(gltf, object, &camera)) {
        placed->copies = 0;
        pen_gltf_recover(gltf, is_light ? "this light is left out" : "this camera is left out");
        return;
    }
    bool keeps_name = !is_light && *own_name.text;
    for (uint32_t i = 0, node = placed->first_node; i < placed->copies && !gltf->result; i++) {
        pen_gltf_name node_name = pen_gltf_name_of(gltf, gltf->objects[GLTF_NODES][node]);
        const char *name = keeps_name || !*node_name.text ? own_name.text : node_name.text;
        uint32_t at = nodes[node].in_model;
        pen_gltf_check(
            gltf, is_light ? pen_model_add_light(gltf->model, at, &light, name)
                           : pen_model_add_camera(gltf->model, at, &camera, name, node_name.text));
        if (!is_light && !gltf->result)
            gltf->model->cameras.items[placed->in_model + i].aspect =
                read_aspect(gltf, object, &camera);
        node = next_node[node];
    }
}

bool pen_gltf_load_lights_or_cameras(pen_gltf *gltf, pen_gltf_kind kind) {
    const char *path = kind == GLTF_LIGHTS ? "extensions/KHR_lights_punctual/light" : "camera";
    uint32_t node_count = gltf->counts[GLTF_NODES];
    const pen_gltf_node *nodes = pen_gltf_nodes(gltf);
    definition *definitions = pen_gltf_states(gltf, kind, sizeof *definitions);
    uint32_t *next_node = pen_gltf_temporary(gltf, gltf->root, node_count, sizeof *next_node);
    if (!nodes || !definitions || !next_node)
        return false;
    for (uint32_t node = node_count; node--;) {
        uint32_t index = pen_gltf_get_index(gltf, gltf->objects[GLTF_NODES][node], path, kind);
        if (index == PEN_INDEX_NONE || !nodes[node].in_scene)
            continue;
        next_node[node] = definitions[index].first_node;
        definitions[index].first_node = node;
        definitions[index].copies++;
    }
    for (uint32_t i = 0, placed = 0; i < gltf->counts[kind] && !gltf->result; i++) {
        definitions[i].in_model = placed;
        if (definitions[i].copies)
            place_copies(gltf, kind, gltf->objects[kind][i], &definitions[i], next_node);
        placed += definitions[i].copies;
    }
    return !gltf->result;
}

bool pen_gltf_aim_at_light_or_camera(pen_gltf *gltf, pen_gltf_kind kind, uint32_t index,
                                     const char *path, pen_gltf_aim *aim) {
    const definition *definitions = pen_gltf_states(gltf, kind, sizeof *definitions);
    /* A frame keeps the shape that it has at rest. */
    if (!definitions || !definitions[index].copies || !strcmp(path, "perspective/aspectRatio") ||
        !strcmp(path, "orthographic/xmag"))
        return true;
    uint32_t first = definitions[index].in_model;
    bool found =
        kind == GLTF_LIGHTS
            ? pen_gltf_aim_at(light_properties, path, PEN_TARGET_LIGHT, first, aim)
            : pen_gltf_aim_at(camera_properties[gltf->model->cameras.items[first].desc.projection],
                              path, PEN_TARGET_CAMERA, first, aim);
    aim->target.copies = definitions[index].copies;
    return found;
}
