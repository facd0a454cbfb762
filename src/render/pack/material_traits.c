#include "render/pack/material_traits.h"

#include "render/layout/geometry.h"
#include "render/layout/materials.h"

#define SLOT(name) (1u << PEN_MAP_##name)

static pen_features extension_features(const pen_material_desc *desc) {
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

static pen_features model_features(const pen_material_desc *desc) {
    pen_features conserve =
        desc->flags & PEN_MATERIAL_CONSERVE_ENERGY ? FEATURE_CONSERVE_ENERGY : 0;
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
static uint32_t effective_slots(const pen_material *material, pen_features features) {
    static const struct {
        pen_features features;
        uint32_t slots;
    } uses[] = {
        {~(pen_features)0, SLOT(BASE_COLOR)},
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
    uint32_t useful = 0, present = 0;
    for (size_t i = 0; i < PEN_COUNT_OF(uses); i++)
        useful |= features & uses[i].features ? uses[i].slots : 0;
    for (uint32_t slot = 0; material->maps && slot < PEN_MAP_SLOT_COUNT; slot++)
        present |= material->maps[slot].texture.value ? 1u << slot : 0;
    return useful & present;
}

pen_material_traits pen_material_traits_of(const pen_material *material) {
    const pen_material_desc *desc = &material->desc;
    pen_features features = model_features(desc);
    const uint32_t slots = effective_slots(material, features);
    features |= (slots ? FEATURE_TEXTURES : 0) |
                (slots & (SLOT(NORMAL) | SLOT(CLEARCOAT_NORMAL)) ? FEATURE_NORMAL_MAPS : 0) |
                (desc->alpha_mode == PEN_ALPHA_MASK ? FEATURE_MASKS : 0) |
                (desc->alpha_mode == PEN_ALPHA_BLEND ? FEATURE_LAYERS : 0);
    const uint32_t flags =
        (desc->flags & PEN_MATERIAL_DOUBLE_SIDED ? INSTANCE_DOUBLE_SIDED : 0) |
        (features & FEATURE_MASKS ? INSTANCE_MASKED : 0) |
        (features & FEATURE_LAYERS ? INSTANCE_SEE_THROUGH : 0) |
        (features & FEATURE_TRANSMISSION && desc->thickness > 0 ? INSTANCE_SOLID : 0);
    return (pen_material_traits){features, flags, slots};
}
