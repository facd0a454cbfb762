/* MTL's materials become Blinn-Phong ones, or GGX where they use the PBR extension. */
#include "import/obj/convert.h"
#include "scene/model.h"

#include <math.h>
#include <string.h>

/* Below this exponent a highlight is so broad that at full strength it would wash out the colour.
 */
static const float FULL_HIGHLIGHT_SHININESS = 32;
static const float PLAIN_GREY = 0.8f;

typedef struct conversion {
    pen_obj_textures *textures;
    const pen_mtl *source;
    const char *name;
    const pen_mtl_map *maps[PEN_MTL_MAP_COUNT]; /* the usable ones */
    pen_material_desc desc;
    pen_material_id id;
} conversion;

static pen_result warn(const conversion *c, pen_result strict_code, const char *what) {
    return pen_import_warn(c->textures->import, strict_code, "%s, line %u: material \"%s\" %s",
                           c->source->library, c->source->line, c->name, what);
}

static bool is_stated(const conversion *c, pen_mtl_number number) {
    return !isnan(c->source->numbers[number]);
}

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static float number_or(const conversion *c, pen_mtl_number number, float otherwise) {
    return is_stated(c, number) ? c->source->numbers[number] : otherwise;
}

/* A map multiplies the value, but exporters write 0 for a value that a map replaces. */
static float fraction_or(const conversion *c, pen_mtl_number number, pen_mtl_slot map,
                         float otherwise) {
    if (c->maps[map] && !(c->source->numbers[number] > 0))
        return 1;
    return clamp(number_or(c, number, otherwise), 0, 1);
}

static void get_color(const conversion *c, pen_mtl_color color, pen_mtl_slot map, float otherwise,
                      float highest, float out[3]) {
    const float *stated = c->source->colors[color];
    bool replaced = c->source->maps[map].file && !(stated[0] > 0 || stated[1] > 0 || stated[2] > 0);
    for (int i = 0; i < 3; i++) {
        if (replaced || isnan(stated[i]))
            out[i] = c->maps[map] ? 1 : otherwise;
        else
            out[i] = clamp(stated[i], 0, highest);
    }
}

/* Blender, which always writes Pcr and never Tr, gives its transmission as Tf. Others write
 * "Tf 1 1 1" for what is opaque. */
static bool tf_is_transmission(const conversion *c) {
    return is_stated(c, PEN_MTL_PCR) && !is_stated(c, PEN_MTL_TR) && is_stated(c, PEN_MTL_D);
}

static pen_result set_opacity(conversion *c) {
    /* Tr is 1 - d, but some programs write it in place of d, so 1 alone is taken as opaque. */
    float transparency = number_or(c, PEN_MTL_TR, 0);
    float by_tr = transparency >= 1 ? 1 : 1 - transparency;
    c->desc.opacity =
        is_stated(c, PEN_MTL_D) ? fraction_or(c, PEN_MTL_D, PEN_MTL_MAP_D, 1) : fminf(by_tr, 1);
    if (c->desc.opacity == 0)
        return warn(c, PEN_ERROR_BAD_FILE, "has d 0, which makes it invisible");
    const float *filter = c->source->colors[PEN_MTL_TF];
    float sum = filter[0] + filter[1] + filter[2];
    if (sum > 0 && sum < 3 && !is_stated(c, PEN_MTL_D) && !is_stated(c, PEN_MTL_TR))
        return warn(c, PEN_ERROR_UNSUPPORTED,
                    "has Tf, which is not supported: give its opacity as d");
    return PEN_OK;
}

static void set_blinn_phong(conversion *c) {
    pen_material_desc *desc = &c->desc;
    desc->shading = PEN_SHADING_BLINN_PHONG;
    desc->flags |= PEN_MATERIAL_CONSERVE_ENERGY; /* which makes it as bright as glTF's */
    float shininess = clamp(number_or(c, PEN_MTL_NS, FULL_HIGHLIGHT_SHININESS), 0, 1e5f);
    float highlight =
        number_or(c, PEN_MTL_ILLUM, 2) < 2 ? 0 : fminf(shininess / FULL_HIGHLIGHT_SHININESS, 1);
    desc->shininess = fmaxf(shininess, 1);
    get_color(c, PEN_MTL_KS, PEN_MTL_MAP_KS, 0, 1, desc->specular_color);
    for (int i = 0; i < 3; i++)
        desc->specular_color[i] *= highlight;
}

static void set_ggx(conversion *c) {
    pen_material_desc *desc = &c->desc;
    desc->flags |= PEN_MATERIAL_CONSERVE_ENERGY;
    /* Lobes of the same width have alpha^2 = 2 / (n + 2); 30 gives a roughness of 0.5. */
    float by_shininess = powf(2 / (fmaxf(number_or(c, PEN_MTL_NS, 30), 0) + 2), 0.25f);
    desc->roughness = fraction_or(c, PEN_MTL_PR, PEN_MTL_MAP_PR, by_shininess);
    desc->metallic = fraction_or(c, PEN_MTL_PM, PEN_MTL_MAP_PM, 0);
    /* Exporters write an index of 1 for whatever is opaque. */
    desc->ior = number_or(c, PEN_MTL_NI, 0) > 1 ? fminf(c->source->numbers[PEN_MTL_NI], 10) : 0;
    get_color(c, PEN_MTL_PS, PEN_MTL_MAP_PS, 0, 1, desc->sheen_color);
    desc->sheen_roughness = 0.5f;
    const float *filter = c->source->colors[PEN_MTL_TF];
    if (tf_is_transmission(c) && !isnan(filter[0]))
        desc->transmission = clamp((filter[0] + filter[1] + filter[2]) / 3, 0, 1);
    desc->clearcoat = clamp(number_or(c, PEN_MTL_PC, 0), 0, 1);
    desc->clearcoat_roughness = clamp(number_or(c, PEN_MTL_PCR, 0), 0, 1);
    desc->anisotropy = clamp(number_or(c, PEN_MTL_ANISO, 0), 0, 1);
    desc->anisotropy_rotation = fmodf(number_or(c, PEN_MTL_ANISOR, 0), 1) * 2 * (float)M_PI;
}

static bool are_placed_alike(const pen_mtl_map *a, const pen_mtl_map *b) {
    return a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] &&
           a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1];
}

static pen_result set_map(conversion *c, uint32_t slot, pen_obj_recipe recipe,
                          const pen_mtl_map *first, const pen_mtl_map *second) {
    const pen_mtl_map *placed = first ? first : second;
    if (!placed)
        return PEN_OK;
    if (first && second && !are_placed_alike(first, second))
        PEN_TRY(warn(c, PEN_ERROR_UNSUPPORTED,
                     recipe == PEN_OBJ_COLOR ? "has its map_d placed as its map_Kd is"
                                             : "has its map_Pm placed as its map_Pr is"));
    pen_obj_texture texture;
    PEN_TRY(pen_obj_textures_get(c->textures, recipe, first, second, &texture));
    c->desc.alpha_mode = PEN_MAX(c->desc.alpha_mode, texture.alpha_mode);
    uint32_t wrap = placed->clamp ? PEN_WRAP_CLAMP : PEN_WRAP_REPEAT;
    pen_map_desc map = {.struct_size = sizeof map,
                        .texture = texture.id,
                        .wrap = {wrap, wrap},
                        /* The file's v runs up the image, and the mesh's now runs down. */
                        .offset = {placed->offset[0], 1 - placed->scale[1] - placed->offset[1]},
                        .scale = {placed->scale[0], placed->scale[1]},
                        .strength = slot == PEN_MAP_NORMAL ? placed->bump_scale : 1};
    return pen_scene_set_material_map(c->textures->import->scene, c->id, slot, &map);
}

static pen_result set_maps(conversion *c) {
    const pen_mtl_map *const *maps = c->maps;
    PEN_TRY(
        set_map(c, PEN_MAP_BASE_COLOR, PEN_OBJ_COLOR, maps[PEN_MTL_MAP_KD], maps[PEN_MTL_MAP_D]));
    PEN_TRY(set_map(c, PEN_MAP_EMISSIVE, PEN_OBJ_COLOR, maps[PEN_MTL_MAP_KE], NULL));
    PEN_TRY(maps[PEN_MTL_MAP_NORM]
                ? set_map(c, PEN_MAP_NORMAL, PEN_OBJ_NORMALS, maps[PEN_MTL_MAP_NORM], NULL)
                : set_map(c, PEN_MAP_NORMAL, PEN_OBJ_BUMP, maps[PEN_MTL_MAP_BUMP], NULL));
    if (c->desc.shading == PEN_SHADING_BLINN_PHONG)
        return set_map(c, PEN_MAP_SPECULAR_COLOR, PEN_OBJ_COLOR, maps[PEN_MTL_MAP_KS], NULL);
    PEN_TRY(set_map(c, PEN_MAP_SHEEN_COLOR, PEN_OBJ_COLOR, maps[PEN_MTL_MAP_PS], NULL));
    return set_map(c, PEN_MAP_METALLIC_ROUGHNESS, PEN_OBJ_ROUGHNESS_METALLIC, maps[PEN_MTL_MAP_PR],
                   maps[PEN_MTL_MAP_PM]);
}

pen_result pen_obj_add_material(pen_obj_textures *textures, const pen_mtl *source, const char *name,
                                bool vertex_colored, pen_material_id *id) {
    conversion c = {
        .textures = textures, .source = source, .name = name, .desc = PEN_MATERIAL_DESC_INIT};
    for (int slot = 0; slot < PEN_MTL_MAP_COUNT; slot++)
        c.maps[slot] = pen_obj_usable_map(textures, source, (pen_mtl_slot)slot);
    /* The format promises no winding, and programs show both sides. */
    c.desc.flags = PEN_MATERIAL_DOUBLE_SIDED;
    get_color(&c, PEN_MTL_KD, PEN_MTL_MAP_KD, vertex_colored ? 1 : PLAIN_GREY, 1,
              c.desc.base_color);
    get_color(&c, PEN_MTL_KE, PEN_MTL_MAP_KE, 0, FLT_MAX, c.desc.emissive);
    PEN_TRY(set_opacity(&c));
    if (is_stated(&c, PEN_MTL_PR) || is_stated(&c, PEN_MTL_PM) || c.maps[PEN_MTL_MAP_PR] ||
        c.maps[PEN_MTL_MAP_PM])
        set_ggx(&c);
    else
        set_blinn_phong(&c);
    c.desc.alpha_mode = c.desc.opacity < 1 ? PEN_ALPHA_BLEND : PEN_ALPHA_OPAQUE;
    PEN_TRY(pen_model_add_material(textures->model, &c.desc, name, &c.id));
    PEN_TRY(set_maps(&c));
    *id = c.id;
    return pen_scene_set_material(textures->import->scene, c.id, &c.desc); /* its alpha mode */
}

pen_result pen_obj_add_unlit_twin(pen_model *model, pen_material_id lit, pen_material_id *id) {
    pen_material_desc desc = {.struct_size = sizeof desc};
    pen_map_desc map = {.struct_size = sizeof map};
    PEN_TRY(pen_scene_get_material(model->scene, lit, &desc));
    PEN_TRY(pen_scene_get_material_map(model->scene, lit, PEN_MAP_BASE_COLOR, &map));
    *id = lit;
    if (desc.shading != PEN_SHADING_BLINN_PHONG)
        return PEN_OK;
    desc.shading = PEN_SHADING_UNLIT;
    for (int i = 0; i < 3; i++)
        desc.base_color[i] = fminf(desc.base_color[i] + desc.emissive[i], 1);
    memset(desc.emissive, 0, sizeof desc.emissive);
    PEN_TRY(pen_model_add_material(model, &desc, pen_scene_get_name(model->scene, lit.value), id));
    return pen_scene_set_material_map(model->scene, *id, PEN_MAP_BASE_COLOR, &map);
}

pen_result pen_obj_add_one_sided_twin(pen_model *model, pen_material_id both, pen_material_id *id) {
    pen_material_desc desc = {.struct_size = sizeof desc};
    PEN_TRY(pen_scene_get_material(model->scene, both, &desc));
    desc.flags &= ~(uint32_t)PEN_MATERIAL_DOUBLE_SIDED;
    PEN_TRY(pen_model_add_material(model, &desc, pen_scene_get_name(model->scene, both.value), id));
    for (uint32_t slot = 0; slot < PEN_MAP_SLOT_COUNT; slot++) {
        pen_map_desc map = {.struct_size = sizeof map};
        PEN_TRY(pen_scene_get_material_map(model->scene, both, slot, &map));
        if (map.texture.value)
            PEN_TRY(pen_scene_set_material_map(model->scene, *id, slot, &map));
    }
    return PEN_OK;
}
