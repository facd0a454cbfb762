#include "render/materials.h"

#include "render/albedo_table.h"

#include <math.h>
#include <string.h>

/* Both as in material_record.wgsl. */
typedef struct gpu_material {
    uint32_t shading, flags, map_slots, first_map;
    float base_color[3], opacity;
    float emissive[3], alpha_cutoff;
    float specular[3], specular_weight;
    float metallic, roughness, ior, thickness;
    float sheen_color[3], sheen_roughness;
    float clearcoat, clearcoat_roughness, anisotropy, anisotropy_rotation;
    float absorption[3], transmission;
    float iridescence, iridescence_ior, iridescence_thickness[2];
    float diffuse_transmission_color[3], diffuse_transmission;
} gpu_material;

typedef struct gpu_map {
    float u_from_uv[3];
    uint32_t source; /* from the lowest: 7 bits of sampling, 2 of UV set, then the texture */
    float v_from_uv[3], strength;
} gpu_map;

_Static_assert(sizeof(gpu_material) == MATERIAL_ROWS * 16, "as the shaders step");
_Static_assert(sizeof(gpu_map) == MAP_ROWS * 16, "as the shaders step");

#define SLOT(name) (1u << PEN_MAP_##name)

static const pen_material default_material = {.desc = PEN_MATERIAL_DESC_INIT};

static const pen_material *material_at(const pen_scene *scene, size_t index) {
    return index ? (const pen_material *)scene->materials.items + index - 1 : &default_material;
}

static uint32_t extension_features(const pen_material_desc *desc) {
    const float *sheen = desc->sheen_color;
    const bool rough = desc->roughness * desc->roughness > SMOOTH_ALPHA || desc->anisotropy != 0;
    return (desc->clearcoat > 0 ? FEATURE_CLEARCOAT : 0) |
           (sheen[0] + sheen[1] + sheen[2] > 0 ? FEATURE_SHEEN : 0) |
           (desc->transmission > 0 ? FEATURE_TRANSMISSION | FEATURE_LAYERS : 0) |
           (desc->transmission > 0 && rough ? FEATURE_NOISY : 0) |
           (desc->iridescence > 0 ? FEATURE_IRIDESCENCE : 0) |
           (desc->anisotropy != 0 ? FEATURE_ANISOTROPY : 0) |
           (desc->diffuse_transmission > 0 ? FEATURE_DIFFUSE_TRANSMISSION : 0);
}

static uint32_t model_features(const pen_material_desc *desc) {
    uint32_t conserve = desc->flags & PEN_MATERIAL_CONSERVE_ENERGY ? FEATURE_CONSERVE_ENERGY : 0;
    switch (desc->shading) {
    case PEN_SHADING_BLINN_PHONG:
        return FEATURE_BLINN_PHONG | conserve;
    case PEN_SHADING_UNLIT:
        return FEATURE_UNLIT;
    case PEN_SHADING_GGX_TEXTBOOK:
        return FEATURE_GGX_TEXTBOOK;
    case PEN_SHADING_SPECULAR_GLOSSINESS:
        return FEATURE_GGX | conserve;
    default:
        return FEATURE_GGX | conserve | extension_features(desc);
    }
}

/* The maps that can change the material's look. Rays measure a volume, so thickness is not one. */
static uint32_t effective_slots(const pen_material *material) {
    static const struct {
        uint32_t features, slots;
    } uses[] = {
        {~0u, SLOT(BASE_COLOR)},
        {~FEATURE_UNLIT, SLOT(NORMAL) | SLOT(OCCLUSION) | SLOT(EMISSIVE)},
        {FEATURE_GGX | FEATURE_GGX_TEXTBOOK, SLOT(METALLIC_ROUGHNESS)},
        {FEATURE_GGX | FEATURE_BLINN_PHONG, SLOT(SPECULAR_WEIGHT) | SLOT(SPECULAR_COLOR)},
        {FEATURE_CLEARCOAT, SLOT(CLEARCOAT) | SLOT(CLEARCOAT_ROUGHNESS) | SLOT(CLEARCOAT_NORMAL)},
        {FEATURE_SHEEN, SLOT(SHEEN_COLOR) | SLOT(SHEEN_ROUGHNESS)},
        {FEATURE_TRANSMISSION, SLOT(TRANSMISSION)},
        {FEATURE_IRIDESCENCE, SLOT(IRIDESCENCE) | SLOT(IRIDESCENCE_THICKNESS)},
        {FEATURE_ANISOTROPY, SLOT(ANISOTROPY)},
        {FEATURE_DIFFUSE_TRANSMISSION,
         SLOT(DIFFUSE_TRANSMISSION) | SLOT(DIFFUSE_TRANSMISSION_COLOR)},
    };
    uint32_t features = model_features(&material->desc), useful = 0, present = 0;
    for (size_t i = 0; i < PEN_COUNT_OF(uses); i++)
        useful |= features & uses[i].features ? uses[i].slots : 0;
    for (uint32_t slot = 0; material->maps && slot < PEN_MAP_SLOT_COUNT; slot++)
        present |= material->maps[slot].texture.value ? 1u << slot : 0;
    return useful & present;
}

static uint32_t material_features(const pen_material *material) {
    uint32_t slots = effective_slots(material), alpha_mode = material->desc.alpha_mode;
    return model_features(&material->desc) | (slots ? FEATURE_TEXTURES : 0) |
           (slots & (SLOT(NORMAL) | SLOT(CLEARCOAT_NORMAL)) ? FEATURE_NORMAL_MAPS : 0) |
           (alpha_mode == PEN_ALPHA_MASK ? FEATURE_MASKS : 0) |
           (alpha_mode == PEN_ALPHA_BLEND ? FEATURE_LAYERS : 0);
}

/* Brings every model's highlight to one form: a reflectance at normal incidence, and a weight. */
static void pack_specular(const pen_material_desc *desc, gpu_material *out) {
    const bool gltf = desc->shading == PEN_SHADING_GGX;
    const bool custom = gltf && desc->flags & PEN_MATERIAL_CUSTOM_SPECULAR;
    const bool given = desc->shading == PEN_SHADING_BLINN_PHONG ||
                       desc->shading == PEN_SHADING_SPECULAR_GLOSSINESS;
    out->ior = gltf && desc->ior > 0 ? desc->ior : 1.5f;
    const float amplitude = (out->ior - 1) / (out->ior + 1);
    for (int c = 0; c < 3; c++)
        out->specular[c] =
            (given ? 1 : amplitude * amplitude) * (given || custom ? desc->specular_color[c] : 1);
    out->specular_weight = custom ? desc->specular_weight : 1;
    out->metallic = given ? 0 : desc->metallic;
    out->roughness = desc->shading == PEN_SHADING_BLINN_PHONG ? desc->shininess : desc->roughness;
}

static void pack_extensions(const pen_material_desc *desc, gpu_material *out) {
    for (int c = 0; c < 3; c++) {
        out->sheen_color[c] = desc->sheen_color[c];
        out->diffuse_transmission_color[c] = desc->diffuse_transmission_color[c];
        if (desc->attenuation_distance > 0)
            out->absorption[c] = -logf(fminf(fmaxf(desc->attenuation_color[c], 1e-20f), 1)) /
                                 fmaxf(desc->attenuation_distance, 1e-12f);
    }
    out->sheen_roughness = desc->sheen_roughness;
    out->clearcoat = desc->clearcoat;
    out->clearcoat_roughness = desc->clearcoat_roughness;
    out->anisotropy = desc->anisotropy;
    out->anisotropy_rotation = desc->anisotropy_rotation;
    out->transmission = desc->transmission;
    out->thickness = desc->thickness;
    out->iridescence = desc->iridescence;
    out->iridescence_ior = desc->iridescence_ior > 0 ? desc->iridescence_ior : 1.3f;
    memcpy(out->iridescence_thickness, desc->iridescence_thickness, 2 * sizeof(float));
    out->diffuse_transmission = desc->diffuse_transmission;
}

static gpu_material pack_material(const pen_material *material, uint32_t first_map) {
    const pen_material_desc *desc = &material->desc;
    const bool conserves = model_features(desc) & FEATURE_CONSERVE_ENERGY;
    gpu_material out = {
        .shading = desc->shading,
        .flags = desc->alpha_mode << 16 | (conserves ? PEN_MATERIAL_CONSERVE_ENERGY : 0),
        .map_slots = effective_slots(material),
        .first_map = first_map,
        .opacity = desc->opacity,
        .alpha_cutoff = desc->alpha_cutoff,
    };
    memcpy(out.base_color, desc->base_color, sizeof out.base_color);
    if (desc->shading != PEN_SHADING_UNLIT)
        memcpy(out.emissive, desc->emissive, sizeof out.emissive);
    pack_specular(desc, &out);
    if (desc->shading == PEN_SHADING_GGX)
        pack_extensions(desc, &out);
    return out;
}

static gpu_map pack_map(const pen_scene *scene, const pen_map_desc *map) {
    const float cosine = cosf(map->rotation), sine = sinf(map->rotation);
    const uint32_t texture = pen_pool_index(&scene->textures, map->texture.value);
    return (gpu_map){
        .u_from_uv = {cosine * map->scale[0], sine * map->scale[1], map->offset[0]},
        .v_from_uv = {-sine * map->scale[0], cosine * map->scale[1], map->offset[1]},
        .source =
            map->wrap[0] | map->wrap[1] << 2 | map->filter << 4 | map->uv_set << 7 | texture << 9,
        .strength = map->strength,
    };
}

/* Sets *is_new if the buffer had to be made again. */
static pen_result upload(pen_materials *materials, pen_device *gpu, const pen_scene *scene,
                         bool *is_new) {
    const size_t count = scene->materials.count + 1, start = sizeof materials->albedos->at;
    size_t map_count = 0;
    for (size_t i = 0; i < count; i++)
        map_count += (size_t)__builtin_popcount(effective_slots(material_at(scene, i)));
    const size_t bytes = count * sizeof(gpu_material) + map_count * sizeof(gpu_map);
    if (start + bytes > gpu->limits.binding_bytes)
        return pen_fail(PEN_ERROR_LIMIT, "%zu materials need %zu MiB; %s allows %llu", count - 1,
                        bytes >> 20, gpu->info.name,
                        (unsigned long long)(gpu->limits.binding_bytes >> 20));
    PEN_TRY(PEN_RESERVE(materials->features_of, count));
    gpu_material *records = malloc(bytes); /* NOLINT: the default material is always there */
    if (!records)
        return pen_out_of_memory();

    gpu_map *next_map = (gpu_map *)(records + count);
    for (size_t i = 0; i < count; i++) {
        const pen_material *material = material_at(scene, i);
        records[i] = pack_material(material, (uint32_t)(((char *)next_map - (char *)records) / 16));
        materials->features_of.items[i] = material_features(material);
        for (uint32_t slots = records[i].map_slots; slots; slots &= slots - 1)
            *next_map++ = pack_map(scene, &material->maps[__builtin_ctz(slots)]);
    }
    *is_new = pen_device_buffer(gpu, "materials", start + bytes);
    pen_device_write(gpu, "materials", start, records, bytes);
    free(records);
    return PEN_OK;
}

/* Hidden instances count too, so that showing one compiles nothing. */
static uint32_t features_in_use(const pen_materials *materials, const pen_scene *scene) {
    const pen_instance *instances = scene->instances.items;
    uint32_t features = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        uint32_t index = pen_pool_index(&scene->materials, instances[i].desc.material.value);
        features |= materials->features_of.items[index == PEN_INDEX_NONE ? 0 : index + 1];
    }
    return features;
}

pen_result pen_materials_sync(pen_materials *materials, pen_device *gpu, const pen_scene *scene) {
    if (!materials->albedos) {
        materials->albedos = calloc(1, sizeof *materials->albedos);
        if (!materials->albedos)
            return pen_out_of_memory();
        pen_albedo_table_fill_ggx(materials->albedos);
    }
    /* Removing a texture renumbers another. */
    const uint64_t stamp = PEN_MAX(scene->materials_revision, scene->textures_revision);
    const bool changed =
        pen_changed_since(materials->visit, scene, stamp) || !pen_device_find(gpu, "materials");
    bool send_table = false;
    if (changed)
        PEN_TRY(upload(materials, gpu, scene, &send_table));
    if (changed || pen_changed_since(materials->visit, scene, scene->instances_revision))
        materials->features = features_in_use(materials, scene);
    if (materials->features & FEATURE_SHEEN && !materials->albedos->has_sheen) {
        pen_albedo_table_fill_sheen(materials->albedos);
        send_table = true;
    }
    if (send_table)
        pen_device_write(gpu, "materials", 0, materials->albedos->at,
                         sizeof materials->albedos->at);
    materials->visit = pen_visit_now(scene);
    return pen_device_check(gpu);
}

void pen_materials_release(pen_materials *materials) {
    free(materials->albedos);
    free(materials->features_of.items);
    *materials = (pen_materials){0};
}
