/* One microfacet sphere under one directional light. */
#include "band_texture.h"
#include "lab_methods.h"

#include <math.h>
#include <string.h>

typedef struct ggx_values {
    uint32_t texture;
    float roughness, metallic, azimuth, elevation;
    uint32_t view; /* PEN_VIEW_COMBINED, _DIFFUSE or _SPECULAR */
} ggx_values;

typedef struct ggx_parts {
    pen_texture_id bands;
    pen_material_id material;
    pen_light_id light;
} ggx_parts;

#define FIELD(name) PARAM_FIELD(ggx_values, name)

static const param rows[] = {
    {"texture", PARAM_SWITCH, FIELD(texture), .initial = "on", .group = "Material",
     .help = "Whether the albedo has bands"},
    {"roughness", PARAM_FLOAT, FIELD(roughness), .min = 0.05, .max = 1, .step = 0.01,
     .initial = "0.35", .help = "How widely the microfacets are tilted"},
    {"metallic", PARAM_FLOAT, FIELD(metallic), .max = 1, .step = 0.01, .initial = "0",
     .help = "From a dielectric at 0 to a metal at 1"},
    {"azimuth", PARAM_FLOAT, FIELD(azimuth), .flags = PARAM_DEGREES, .min = -180, .max = 180,
     .step = 1, .initial = "-35", .group = "Light",
     .help = "The light's angle from the camera, to the right"},
    {"elevation", PARAM_FLOAT, FIELD(elevation), .flags = PARAM_DEGREES, .min = -90, .max = 90,
     .step = 1, .initial = "35", .help = "The light's angle above the horizon"},
    {"view", PARAM_CHOICE, FIELD(view), .choices = PARAM_CHOICES("combined", "diffuse", "specular"),
     .initial = "combined", .group = "View", .help = "Which terms are shown"},
};

static const lab_experiment experiments[] = {
    {"A polished surface", PARAM_CHOICES("roughness=0.1"),
     "The same light is reflected into fewer directions: the highlight is small and sharp."},
    {"A metal", PARAM_CHOICES("roughness=0.2", "metallic=1"),
     "The diffuse term is gone, and the highlight takes the base colour."},
    {"A metal's diffuse term", PARAM_CHOICES("metallic=1", "view=diffuse"),
     "A black disc: no light enters a metal and comes out again."},
    {"Light at a grazing angle", PARAM_CHOICES("azimuth=150", "elevation=10", "view=specular"),
     "Fresnel reflection grows towards the rim, however dull the surface is from the front."},
    {"Light from behind", PARAM_CHOICES("azimuth=180", "elevation=0"),
     "All is black, because this lab has no ambient light."},
};

static void readout(const void *any, char text[LAB_TEXT_MAX]) {
    static const char *const lines[] = {
        "The diffuse and the specular term are summed.",
        "The diffuse term alone: (1 - F)(1 - metallic) B / π.",
        "The specular term alone: D G F / (4 N·L N·V).",
    };
    const ggx_values *values = any;
    snprintf(text, LAB_TEXT_MAX, "%s", lines[values->view]);
}

static bool build(void *any, pen_scene *scene, pen_renderer *renderer, app_error *error) {
    ggx_parts *parts = any;
    pen_shape_desc shape = {
        .struct_size = sizeof shape, .shape = PEN_SHAPE_SPHERE, .size = {1}, .cells = {128, 64}};
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    pen_instance_desc sphere = {.struct_size = sizeof sphere};
    pen_result err = band_texture_add(scene, renderer, &parts->bands);
    if (!err)
        err = pen_scene_add_shape(scene, &shape, &sphere.mesh);
    if (!err)
        err = pen_scene_add_material(scene, &material, "sphere", &sphere.material);
    if (!err)
        err = pen_scene_add_instances(scene, &sphere, 1, NULL);
    if (!err)
        err = pen_scene_add_lights(scene, &light, 1, &parts->light);
    parts->material = sphere.material;
    return app_check(err, error);
}

static pen_result update_material(const ggx_values *values, const ggx_parts *parts,
                                  pen_scene *scene) {
    static const float plain[3] = {0.42f, 0.16f, 0.065f}, white[3] = {1, 1, 1};
    pen_material_desc material = PEN_MATERIAL_DESC_INIT;
    material.shading = PEN_SHADING_GGX_TEXTBOOK;
    material.roughness = values->roughness;
    material.metallic = values->metallic;
    memcpy(material.base_color, values->texture ? white : plain, sizeof plain);

    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = values->texture ? parts->bands : (pen_texture_id){0};
    map.wrap[1] = PEN_WRAP_CLAMP;
    map.filter = PEN_FILTER_NO_MIPMAPS | PEN_FILTER_ISOTROPIC;

    pen_result err = pen_scene_set_material(scene, parts->material, &material);
    return err ? err : pen_scene_set_material_map(scene, parts->material, PEN_MAP_BASE_COLOR, &map);
}

static pen_result update_light(const ggx_values *values, const ggx_parts *parts, pen_scene *scene) {
    pen_light_desc light = PEN_LIGHT_DESC_INIT;
    light.type = PEN_LIGHT_DIRECTIONAL;
    light.intensity = 4;
    light.direction[0] = -cosf(values->elevation) * sinf(values->azimuth);
    light.direction[1] = -sinf(values->elevation);
    light.direction[2] = -cosf(values->elevation) * cosf(values->azimuth);
    return pen_scene_set_light(scene, parts->light, &light);
}

static bool update(const void *any, const void *parts, pen_scene *scene, lab_frame *frame,
                   app_error *error) {
    static const float background[3] = {0.025f, 0.035f, 0.045f};
    const ggx_values *values = any;
    frame->camera.eye[2] = 3;
    frame->camera.fov_y = (float)(M_PI / 3);
    frame->camera.z_near = 0.1f;
    frame->desc.view = values->view;
    frame->desc.tonemap = PEN_TONEMAP_REINHARD;
    memcpy(frame->desc.background_color, background, sizeof background);
    return app_check(update_material(values, parts, scene), error) &&
           app_check(update_light(values, parts, scene), error);
}

static const struct lab_methods methods = {
    .values_size = sizeof(ggx_values),
    .parts_size = sizeof(ggx_parts),
    .build = build,
    .update = update,
    .readout = readout,
};

const lab_kind ggx_lab = {
    .name = "ggx",
    .title = "GGX lab",
    .summary = "One microfacet sphere under one directional light.",
    .params = PARAM_TABLE("parameter", rows),
    .experiments = experiments,
    .experiment_count = APP_COUNT_OF(experiments),
    .methods = &methods,
};
