#include "render/pack/materials.h"

#include "render/pack/albedo_table.h"
#include "render/pack/material_traits.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(pen_material_record) == MATERIAL_ROWS * 16, "as the shaders step");
_Static_assert(sizeof(pen_map_record) == MAP_ROWS * 16, "as the shaders step");

static const pen_material default_material = {.desc = PEN_MATERIAL_DESC_INIT};

static const pen_material *material_at(const pen_scene *scene, size_t index) {
    return index ? (const pen_material *)scene->materials.items + index - 1 : &default_material;
}

/* Brings every model's highlight to one form: a reflectance at normal incidence, and a weight. */
static void pack_specular(const pen_material_desc *desc, pen_material_record *out) {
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
    out->shininess = desc->shininess;
    /* For Blinn-Phong, that of the most similar GGX lobe. */
    out->roughness = desc->shading == PEN_SHADING_BLINN_PHONG
                         ? sqrtf(sqrtf(2 / (desc->shininess + 2)))
                         : desc->roughness;
}

static void pack_extensions(const pen_material_desc *desc, pen_material_record *out) {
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
    out->solid = desc->thickness > 0;
    out->iridescence = desc->iridescence;
    out->film_ior = desc->iridescence_ior > 0 ? desc->iridescence_ior : 1.3f;
    memcpy(out->film_thickness, desc->iridescence_thickness, 2 * sizeof(float));
    out->diffuse_transmission = desc->diffuse_transmission;
}

static pen_material_record pack_material(const pen_material *material, uint32_t first_map) {
    const pen_material_desc *desc = &material->desc;
    const pen_material_traits traits = pen_material_traits_of(material);
    pen_material_record out = {
        .shading = desc->shading,
        .alpha_mode = desc->alpha_mode,
        .conserves_energy = !!(traits.features & FEATURE_CONSERVE_ENERGY),
        .map_slots = traits.map_slots,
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

static pen_map_record pack_map(const pen_scene *scene, const pen_map_desc *map) {
    const float cosine = cosf(map->rotation), sine = sinf(map->rotation);
    const uint32_t texture = pen_pool_index(&scene->textures, map->texture.value);
    return (pen_map_record){
        .u_from_uv = {cosine * map->scale[0], sine * map->scale[1], map->offset[0]},
        .v_from_uv = {-sine * map->scale[0], cosine * map->scale[1], map->offset[1]},
        .source =
            map->wrap[0] | map->wrap[1] << 2 | map->filter << 4 | map->uv_set << 9 | texture << 11,
        .strength = map->strength,
    };
}

/* Sets *is_new if the buffer had to be made again. */
static pen_result upload(pen_materials *materials, pen_device *gpu, const pen_scene *scene,
                         bool *is_new) {
    const size_t count = scene->materials.count + 1, start = sizeof materials->albedos->at;
    size_t map_count = 0;
    for (size_t i = 0; i < count; i++)
        map_count +=
            (size_t)__builtin_popcount(pen_material_traits_of(material_at(scene, i)).map_slots);
    const size_t bytes = count * sizeof(pen_material_record) + map_count * sizeof(pen_map_record);
    if (start + bytes > gpu->limits.binding_bytes)
        return pen_fail(PEN_ERROR_LIMIT, "%zu materials need %zu MiB; %s allows %llu", count - 1,
                        bytes >> 20, gpu->info.name,
                        (unsigned long long)(gpu->limits.binding_bytes >> 20));
    PEN_TRY(PEN_RESERVE(materials->features_of, count));
    pen_material_record *records = malloc(bytes); /* NOLINT: the default material is always there */
    if (!records)
        return pen_out_of_memory();

    pen_map_record *next_map = (pen_map_record *)(records + count);
    for (size_t i = 0; i < count; i++) {
        const pen_material *material = material_at(scene, i);
        records[i] = pack_material(material, (uint32_t)(((char *)next_map - (char *)records) / 16));
        materials->features_of.items[i] = pen_material_traits_of(material).features;
        for (uint32_t slots = records[i].map_slots; slots; slots &= slots - 1)
            *next_map++ = pack_map(scene, &material->maps[__builtin_ctz(slots)]);
    }
    *is_new = pen_device_buffer(gpu, "materials", start + bytes);
    pen_device_write(gpu, "materials", start, records, bytes);
    free(records);
    return PEN_OK;
}

typedef struct census {
    const pen_scene *scene;
    const pen_features *features_of;
    _Atomic pen_features found;
} census;

enum { INSTANCES_PER_JOB = 1 << 12 };

static void note_features(void *context, size_t job) {
    census *all = context;
    const pen_scene *scene = all->scene;
    const pen_instance *instances = scene->instances.items;
    const size_t end = PEN_MIN((job + 1) * INSTANCES_PER_JOB, scene->instances.count);
    pen_features features = 0;
    for (size_t i = job * INSTANCES_PER_JOB; i < end; i++) {
        uint32_t index = pen_pool_index(&scene->materials, instances[i].desc.material.value);
        features |= all->features_of[index == PEN_INDEX_NONE ? 0 : index + 1];
    }
    all->found |= features;
}

/* Hidden instances count too, so that showing one compiles nothing. */
static pen_features features_in_use(const pen_materials *materials, const pen_scene *scene) {
    census all = {scene, materials->features_of.items, 0};
    pen_parallel_for(pen_divide_up(scene->instances.count, INSTANCES_PER_JOB), note_features, &all);
    return all.found;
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
        pen_changed_since(materials->synced, scene, stamp) || !pen_device_find(gpu, "materials");
    bool send_table = false;
    if (changed)
        PEN_TRY(upload(materials, gpu, scene, &send_table));
    if (changed || pen_changed_since(materials->synced, scene, scene->instances_revision))
        materials->features = features_in_use(materials, scene);
    if (materials->features & FEATURE_SHEEN && !materials->albedos->has_sheen) {
        pen_albedo_table_fill_sheen(materials->albedos);
        send_table = true;
    }
    if (send_table)
        pen_device_write(gpu, "materials", 0, materials->albedos->at,
                         sizeof materials->albedos->at);
    materials->synced = pen_scene_version_of(scene);
    return pen_device_check(gpu);
}

void pen_materials_release(pen_materials *materials) {
    free(materials->albedos);
    free(materials->features_of.items);
    *materials = (pen_materials){0};
}
