#include "import/gltf/materials.h"

#include "import/gltf/textures.h"

#include <math.h>
#include <string.h>

#define PBR "pbrMetallicRoughness/"
#define KHR(name) "extensions/KHR_materials_" name "/"
#define FIELD(name, width) offsetof(pen_material_desc, name), width
#define FRACTION 0, 1, GLTF_AS_IS
#define AMOUNT 0, FLT_MAX, GLTF_AS_IS
#define ANY -FLT_MAX, FLT_MAX, GLTF_AS_IS

/* An index of 0 stands for an infinite one, which this equals to within a Fresnel term's needs. */
#define HIGHEST_IOR 1e4f

_Static_assert(offsetof(pen_material_desc, opacity) ==
                   offsetof(pen_material_desc, base_color) + 3 * sizeof(float),
               "a colour factor is written as four floats");

static const pen_gltf_property metallic_properties[] = {
    {"alphaCutoff", FIELD(alpha_cutoff, 1), AMOUNT},
    {PBR "baseColorFactor", FIELD(base_color, 4), FRACTION},
    {PBR "metallicFactor", FIELD(metallic, 1), FRACTION},
    {PBR "roughnessFactor", FIELD(roughness, 1), FRACTION},
    {KHR("anisotropy") "anisotropyStrength", FIELD(anisotropy, 1), FRACTION},
    {KHR("anisotropy") "anisotropyRotation", FIELD(anisotropy_rotation, 1), ANY},
    {KHR("clearcoat") "clearcoatFactor", FIELD(clearcoat, 1), FRACTION},
    {KHR("clearcoat") "clearcoatRoughnessFactor", FIELD(clearcoat_roughness, 1), FRACTION},
    {KHR("diffuse_transmission") "diffuseTransmissionFactor", FIELD(diffuse_transmission, 1),
     FRACTION},
    {KHR("diffuse_transmission") "diffuseTransmissionColorFactor",
     FIELD(diffuse_transmission_color, 3), FRACTION},
    {KHR("ior") "ior", FIELD(ior, 1), 1, HIGHEST_IOR, GLTF_UNBOUNDED},
    {KHR("iridescence") "iridescenceFactor", FIELD(iridescence, 1), FRACTION},
    {KHR("iridescence") "iridescenceIor", FIELD(iridescence_ior, 1), 1, HIGHEST_IOR, GLTF_AS_IS},
    {KHR("iridescence") "iridescenceThicknessMinimum", FIELD(iridescence_thickness[0], 1), AMOUNT},
    {KHR("iridescence") "iridescenceThicknessMaximum", FIELD(iridescence_thickness[1], 1), AMOUNT},
    {KHR("sheen") "sheenColorFactor", FIELD(sheen_color, 3), FRACTION},
    {KHR("sheen") "sheenRoughnessFactor", FIELD(sheen_roughness, 1), FRACTION},
    {KHR("specular") "specularFactor", FIELD(specular_weight, 1), FRACTION},
    {KHR("specular") "specularColorFactor", FIELD(specular_color, 3), AMOUNT},
    {KHR("transmission") "transmissionFactor", FIELD(transmission, 1), FRACTION},
    {KHR("volume") "thicknessFactor", FIELD(thickness, 1), AMOUNT},
    {KHR("volume") "attenuationColor", FIELD(attenuation_color, 3), FRACTION},
    {KHR("volume") "attenuationDistance", FIELD(attenuation_distance, 1), 0, FLT_MAX,
     GLTF_UNBOUNDED},
    {0}};

static const pen_gltf_property glossy_properties[] = {
    {"alphaCutoff", FIELD(alpha_cutoff, 1), AMOUNT},
    {KHR("pbrSpecularGlossiness") "diffuseFactor", FIELD(base_color, 4), FRACTION},
    {KHR("pbrSpecularGlossiness") "specularFactor", FIELD(specular_color, 3), FRACTION},
    {KHR("pbrSpecularGlossiness") "glossinessFactor", FIELD(roughness, 1), 0, 1, GLTF_COMPLEMENT},
    {0}};

static const pen_gltf_property emission_properties[] = {
    {"emissiveFactor", offsetof(pen_emission, color), 3, AMOUNT},
    {KHR("emissive_strength") "emissiveStrength", offsetof(pen_emission, strength), 1, AMOUNT},
    {0}};

static const pen_gltf_property map_properties[] = {
    {"extensions/KHR_texture_transform/offset", offsetof(pen_map_desc, offset), 2, ANY},
    {"extensions/KHR_texture_transform/scale", offsetof(pen_map_desc, scale), 2, ANY},
    {"extensions/KHR_texture_transform/rotation", offsetof(pen_map_desc, rotation), 1, ANY},
    {"scale", offsetof(pen_map_desc, strength), 1, ANY},
    {"strength", offsetof(pen_map_desc, strength), 1, FRACTION},
    {0}};

enum {
    METALLIC = 1 << PEN_SHADING_GGX,
    GLOSSY = 1 << PEN_SHADING_SPECULAR_GLOSSINESS,
    UNLIT = 1 << PEN_SHADING_UNLIT
};

static const struct {
    const char *path;
    uint32_t slot;
    pen_gltf_encoding encoding;
    uint32_t shadings; /* that read it */
} maps[] = {
    {PBR "baseColorTexture", PEN_MAP_BASE_COLOR, GLTF_SRGB, METALLIC | UNLIT},
    {PBR "metallicRoughnessTexture", PEN_MAP_METALLIC_ROUGHNESS, GLTF_LINEAR, METALLIC},
    {"normalTexture", PEN_MAP_NORMAL, GLTF_LINEAR, METALLIC | GLOSSY},
    {"occlusionTexture", PEN_MAP_OCCLUSION, GLTF_LINEAR, METALLIC | GLOSSY},
    {"emissiveTexture", PEN_MAP_EMISSIVE, GLTF_SRGB, METALLIC | GLOSSY},
    {KHR("anisotropy") "anisotropyTexture", PEN_MAP_ANISOTROPY, GLTF_LINEAR, METALLIC},
    {KHR("clearcoat") "clearcoatTexture", PEN_MAP_CLEARCOAT, GLTF_LINEAR, METALLIC},
    {KHR("clearcoat") "clearcoatRoughnessTexture", PEN_MAP_CLEARCOAT_ROUGHNESS, GLTF_LINEAR,
     METALLIC},
    {KHR("clearcoat") "clearcoatNormalTexture", PEN_MAP_CLEARCOAT_NORMAL, GLTF_LINEAR, METALLIC},
    {KHR("diffuse_transmission") "diffuseTransmissionTexture", PEN_MAP_DIFFUSE_TRANSMISSION,
     GLTF_EITHER, METALLIC},
    {KHR("diffuse_transmission") "diffuseTransmissionColorTexture",
     PEN_MAP_DIFFUSE_TRANSMISSION_COLOR, GLTF_SRGB, METALLIC},
    {KHR("iridescence") "iridescenceTexture", PEN_MAP_IRIDESCENCE, GLTF_LINEAR, METALLIC},
    {KHR("iridescence") "iridescenceThicknessTexture", PEN_MAP_IRIDESCENCE_THICKNESS, GLTF_LINEAR,
     METALLIC},
    {KHR("pbrSpecularGlossiness") "diffuseTexture", PEN_MAP_BASE_COLOR, GLTF_SRGB, GLOSSY},
    {KHR("pbrSpecularGlossiness") "specularGlossinessTexture", PEN_MAP_SPECULAR_COLOR, GLTF_SRGB,
     GLOSSY},
    {KHR("sheen") "sheenColorTexture", PEN_MAP_SHEEN_COLOR, GLTF_SRGB, METALLIC},
    {KHR("sheen") "sheenRoughnessTexture", PEN_MAP_SHEEN_ROUGHNESS, GLTF_EITHER, METALLIC},
    {KHR("specular") "specularTexture", PEN_MAP_SPECULAR_WEIGHT, GLTF_EITHER, METALLIC},
    {KHR("specular") "specularColorTexture", PEN_MAP_SPECULAR_COLOR, GLTF_SRGB, METALLIC},
    {KHR("transmission") "transmissionTexture", PEN_MAP_TRANSMISSION, GLTF_LINEAR, METALLIC},
    {KHR("volume") "thicknessTexture", PEN_MAP_THICKNESS, GLTF_LINEAR, METALLIC}};

static const pen_material_desc defaults = {.struct_size = sizeof(pen_material_desc),
                                           .flags = PEN_MATERIAL_CONSERVE_ENERGY,
                                           .base_color = {1, 1, 1},
                                           .opacity = 1,
                                           .alpha_cutoff = 0.5f,
                                           .metallic = 1,
                                           .roughness = 1,
                                           .specular_color = {1, 1, 1},
                                           .specular_weight = 1,
                                           .ior = 1.5f,
                                           .attenuation_color = {1, 1, 1},
                                           .iridescence_ior = 1.3f,
                                           .iridescence_thickness = {100, 400},
                                           .diffuse_transmission_color = {1, 1, 1}};

typedef struct material {
    pen_material_id id;
    uint32_t in_model, shading, tangent_uv_set;
    pen_emission emission;
    bool infinite_ior;
} material;

static const pen_gltf_property *properties_of(uint32_t shading) {
    return shading == PEN_SHADING_SPECULAR_GLOSSINESS ? glossy_properties : metallic_properties;
}

static pen_material_desc read_kind(pen_gltf *gltf, pen_json object) {
    static const char *const alpha_modes[] = {[PEN_ALPHA_OPAQUE] = "OPAQUE",
                                              [PEN_ALPHA_MASK] = "MASK",
                                              [PEN_ALPHA_BLEND] = "BLEND",
                                              NULL};
    pen_material_desc desc = defaults;
    bool was_well = !gltf->result;
    desc.alpha_mode = pen_gltf_choose(
        gltf, pen_gltf_get(gltf, object, "alphaMode", PEN_JSON_STRING), alpha_modes);
    if (was_well)
        pen_gltf_recover(gltf, "it is opaque");
    if (pen_json_is_true(pen_gltf_get(gltf, object, "doubleSided", PEN_JSON_BOOLEAN)))
        desc.flags |= PEN_MATERIAL_DOUBLE_SIDED;
    pen_json extensions = pen_gltf_get(gltf, object, "extensions", PEN_JSON_OBJECT);
    if (pen_json_exists(pen_json_get(extensions, "KHR_materials_unlit"))) {
        desc.shading = PEN_SHADING_UNLIT;
    } else if (pen_json_exists(pen_json_get(extensions, "KHR_materials_pbrSpecularGlossiness"))) {
        desc.shading = PEN_SHADING_SPECULAR_GLOSSINESS;
        desc.metallic = desc.roughness = 0;
    } else if (pen_json_exists(pen_json_get(extensions, "KHR_materials_specular"))) {
        desc.flags |= PEN_MATERIAL_CUSTOM_SPECULAR;
    }
    return desc;
}

static void queue_maps(pen_gltf *gltf, pen_json object, material *made) {
    size_t first = gltf->maps.count;
    for (size_t i = 0; i < PEN_COUNT_OF(maps); i++) {
        pen_json info = pen_gltf_get(gltf, object, maps[i].path, PEN_JSON_OBJECT);
        pen_gltf_map map = {.material = made->id,
                            .slot = maps[i].slot,
                            .encoding = maps[i].encoding,
                            .desc = PEN_MAP_DESC_INIT};
        if (pen_json_count(info) && maps[i].shadings >> made->shading & 1 &&
            pen_gltf_read_properties(gltf, info, map_properties, &map.desc))
            pen_gltf_queue_map(gltf, info, map);
        pen_gltf_recover(gltf, "this texture is left out");
    }
    for (size_t i = gltf->maps.count; i-- > first;) { /* the normal map comes first, and decides */
        const pen_gltf_map *map = &gltf->maps.items[i];
        if (map->slot == PEN_MAP_NORMAL || map->slot == PEN_MAP_ANISOTROPY ||
            map->slot == PEN_MAP_CLEARCOAT_NORMAL)
            made->tangent_uv_set = map->desc.rotation == 0 ? map->desc.uv_set : PEN_INDEX_ALL;
    }
}

static void add_material(pen_gltf *gltf, pen_json object, material *made) {
    pen_material_desc desc = read_kind(gltf, object);
    *made = (material){.in_model = (uint32_t)gltf->model->materials.count,
                       .shading = desc.shading,
                       .tangent_uv_set = PEN_INDEX_NONE,
                       .emission.strength = 1};
    pen_gltf_read_properties(gltf, object, properties_of(desc.shading), &desc);
    pen_json ior = pen_gltf_get(gltf, object, KHR("ior") "ior", PEN_JSON_NUMBER);
    made->infinite_ior = pen_json_exists(ior) && pen_json_float(ior) == 0;
    if (desc.attenuation_distance == FLT_MAX)
        desc.attenuation_distance = 0;
    if (desc.shading != PEN_SHADING_UNLIT)
        pen_gltf_read_properties(gltf, object, emission_properties, &made->emission);
    for (int i = 0; i < 3; i++)
        desc.emissive[i] = fminf(made->emission.color[i] * made->emission.strength, FLT_MAX);
    pen_gltf_name name = pen_gltf_name_of(gltf, object);
    if (pen_gltf_spend(gltf, object, sizeof(pen_material)) &&
        pen_gltf_check(gltf, pen_model_add_material(gltf->model, &desc, name.text, &made->id)))
        queue_maps(gltf, object, made);
}

pen_material_id pen_gltf_material(pen_gltf *gltf, uint32_t index) {
    material *materials = pen_gltf_states(gltf, GLTF_MATERIALS, sizeof *materials);
    if (!materials)
        return (pen_material_id){0};
    bool is_default = index == PEN_INDEX_NONE;
    material *wanted = &materials[is_default ? gltf->counts[GLTF_MATERIALS] : index];
    if (!wanted->id.value)
        add_material(gltf, is_default ? (pen_json){0} : gltf->objects[GLTF_MATERIALS][index],
                     wanted);
    return wanted->id;
}

uint32_t pen_gltf_tangent_uv_set(pen_gltf *gltf, uint32_t index) {
    const material *materials = pen_gltf_states(gltf, GLTF_MATERIALS, sizeof *materials);
    return materials && index != PEN_INDEX_NONE ? materials[index].tangent_uv_set : PEN_INDEX_NONE;
}

static bool aim_at_map(const material *owner, const char *path, pen_gltf_aim *aim) {
    for (size_t i = 0; i < PEN_COUNT_OF(maps); i++) {
        size_t length = strlen(maps[i].path);
        if (strncmp(path, maps[i].path, length) != 0 || path[length] != '/' ||
            !pen_gltf_aim_at(map_properties, path + length + 1, PEN_TARGET_MAP, owner->in_model,
                             aim))
            continue;
        aim->target.slot = maps[i].slot;
        if (!(maps[i].shadings >> owner->shading & 1))
            aim->target.width = 0;
        return true;
    }
    return false;
}

bool pen_gltf_aim_at_material(pen_gltf *gltf, uint32_t index, const char *path, pen_gltf_aim *aim) {
    const material *materials = pen_gltf_states(gltf, GLTF_MATERIALS, sizeof *materials);
    if (!materials)
        return false;
    const material *owner = &materials[index];
    if (!owner->id.value) /* the scene does not use it */
        return true;
    /* An index of 0 is a mode of the material, which the extension lets no animation change. */
    if (owner->infinite_ior && !strcmp(path, KHR("ior") "ior"))
        return true;
    if (pen_gltf_aim_at(emission_properties, path, PEN_TARGET_EMISSION, owner->in_model, aim))
        return pen_gltf_check(
            gltf, pen_model_set_emission(gltf->model, owner->in_model, owner->emission));
    return pen_gltf_aim_at(properties_of(owner->shading), path, PEN_TARGET_MATERIAL,
                           owner->in_model, aim) ||
           aim_at_map(owner, path, aim);
}
