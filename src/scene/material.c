#include "scene/objects.h"

#define FRACTION(field) PEN_FIELD(pen_material_desc, field, 0, 1)
#define AMOUNT(field) PEN_FIELD(pen_material_desc, field, 0, FLT_MAX)

static const pen_field material_fields[] = {
    AMOUNT(base_color),
    FRACTION(opacity),
    AMOUNT(alpha_cutoff),
    FRACTION(metallic),
    FRACTION(roughness),
    AMOUNT(shininess),
    AMOUNT(emissive),
    AMOUNT(specular_color),
    FRACTION(specular_weight),
    AMOUNT(ior),
    FRACTION(clearcoat),
    FRACTION(clearcoat_roughness),
    AMOUNT(sheen_color),
    FRACTION(sheen_roughness),
    FRACTION(transmission),
    AMOUNT(thickness),
    AMOUNT(attenuation_color),
    AMOUNT(attenuation_distance),
    FRACTION(iridescence),
    AMOUNT(iridescence_ior),
    AMOUNT(iridescence_thickness),
    FRACTION(anisotropy),
    PEN_FIELD(pen_material_desc, anisotropy_rotation, -FLT_MAX, FLT_MAX),
    FRACTION(diffuse_transmission),
    AMOUNT(diffuse_transmission_color)};

static const pen_field map_fields[] = {PEN_FIELD(pen_map_desc, offset, -FLT_MAX, FLT_MAX),
                                       PEN_FIELD(pen_map_desc, scale, -FLT_MAX, FLT_MAX),
                                       PEN_FIELD(pen_map_desc, rotation, -FLT_MAX, FLT_MAX),
                                       PEN_FIELD(pen_map_desc, strength, -FLT_MAX, FLT_MAX)};

static const pen_map_desc no_map = PEN_MAP_DESC_INIT;

static pen_result check_ior(const char *field, float ior) {
    if (ior > 0 && ior < 1)
        return pen_invalid("pen_material_desc.%s is %g: it must be 0, or at least 1", field, ior);
    return PEN_OK;
}

static pen_result read_material(const pen_material_desc *given, pen_material_desc *desc) {
    PEN_TRY(PEN_DESC_READ(pen_material_desc, desc, given));
    PEN_TRY(pen_check_enum("pen_material_desc.shading", desc->shading,
                           PEN_SHADING_SPECULAR_GLOSSINESS));
    PEN_TRY(pen_check_enum("pen_material_desc.alpha_mode", desc->alpha_mode, PEN_ALPHA_BLEND));
    PEN_TRY(pen_check_flags("pen_material_desc.flags", desc->flags,
                            PEN_MATERIAL_DOUBLE_SIDED | PEN_MATERIAL_CONSERVE_ENERGY |
                                PEN_MATERIAL_CUSTOM_SPECULAR));
    PEN_TRY(pen_check_fields(desc, material_fields, PEN_COUNT_OF(material_fields)));
    PEN_TRY(check_ior("ior", desc->ior));
    return check_ior("iridescence_ior", desc->iridescence_ior);
}

static pen_result find_material(const pen_scene *scene, pen_material_id id,
                                pen_material **material) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->materials, id.value, "material", &index));
    *material = (pen_material *)scene->materials.items + index;
    return PEN_OK;
}

pen_result pen_scene_add_material(pen_scene *scene, const pen_material_desc *desc, const char *name,
                                  pen_material_id *id) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(id);
    pen_material material = {0};
    PEN_TRY(read_material(desc, &material.desc));
    PEN_TRY(pen_pool_reserve(&scene->materials, 1));
    PEN_TRY(pen_copy_name(name, &material.name));
    *(pen_material *)pen_pool_add(&scene->materials, &id->value) = material;
    pen_scene_touch(scene, &scene->materials_revision);
    return PEN_OK;
}

pen_result pen_scene_set_material(pen_scene *scene, pen_material_id id,
                                  const pen_material_desc *desc) {
    pen_material *material;
    pen_material_desc current;
    PEN_TRY(find_material(scene, id, &material));
    PEN_TRY(read_material(desc, &current));
    material->desc = current;
    pen_scene_touch(scene, &scene->materials_revision);
    return PEN_OK;
}

pen_result pen_scene_get_material(const pen_scene *scene, pen_material_id id,
                                  pen_material_desc *desc) {
    pen_material *material;
    PEN_TRY(find_material(scene, id, &material));
    return PEN_DESC_WRITE(pen_material_desc, desc, &material->desc);
}

static pen_result check_map(const pen_scene *scene, const pen_map_desc *map) {
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->textures, map->texture.value, "texture", &index));
    if (((const pen_texture *)scene->textures.items)[index].format != PEN_FORMAT_RGBA8)
        return pen_invalid("pen_map_desc.texture is not RGBA8, which materials need");
    PEN_TRY(pen_check_enum("pen_map_desc.uv_set", map->uv_set, PEN_UV_SET_COUNT - 1));
    PEN_TRY(pen_check_enum("pen_map_desc.wrap[0]", map->wrap[0], PEN_WRAP_MIRROR));
    PEN_TRY(pen_check_enum("pen_map_desc.wrap[1]", map->wrap[1], PEN_WRAP_MIRROR));
    PEN_TRY(pen_check_flags("pen_map_desc.filter", map->filter,
                            PEN_FILTER_NEAREST | PEN_FILTER_NO_MIPMAPS | PEN_FILTER_ISOTROPIC |
                                PEN_FILTER_MINIFY_NEAREST | PEN_FILTER_NEAREST_MIPMAP));
    PEN_TRY(pen_check_enum("pen_map_desc.reserved", map->reserved, 0));
    return pen_check_fields(map, map_fields, PEN_COUNT_OF(map_fields));
}

static pen_result make_room_for_maps(pen_material *material) {
    if (material->maps)
        return PEN_OK;
    material->maps = malloc(PEN_MAP_SLOT_COUNT * sizeof *material->maps);
    if (!material->maps)
        return pen_out_of_memory();
    for (int slot = 0; slot < PEN_MAP_SLOT_COUNT; slot++)
        material->maps[slot] = no_map;
    return PEN_OK;
}

static void drop_maps_if_empty(pen_material *material) {
    for (int slot = 0; slot < PEN_MAP_SLOT_COUNT; slot++)
        if (material->maps[slot].texture.value)
            return;
    free(material->maps);
    material->maps = NULL;
}

pen_result pen_scene_set_material_map(pen_scene *scene, pen_material_id id, uint32_t slot,
                                      const pen_map_desc *desc) {
    pen_material *material;
    pen_map_desc map = no_map;
    PEN_TRY(find_material(scene, id, &material));
    PEN_TRY(pen_check_enum("slot", slot, PEN_MAP_SLOT_COUNT - 1));
    if (desc)
        PEN_TRY(PEN_DESC_READ(pen_map_desc, &map, desc));
    if (map.texture.value)
        PEN_TRY(check_map(scene, &map));
    PEN_TRY(make_room_for_maps(material));
    pen_scene_move_texture_use(scene, material->maps[slot].texture, map.texture);
    material->maps[slot] = map.texture.value ? map : no_map;
    drop_maps_if_empty(material);
    pen_scene_touch(scene, &scene->materials_revision);
    return PEN_OK;
}

pen_result pen_scene_get_material_map(const pen_scene *scene, pen_material_id id, uint32_t slot,
                                      pen_map_desc *desc) {
    pen_material *material;
    PEN_TRY(find_material(scene, id, &material));
    PEN_TRY(pen_check_enum("slot", slot, PEN_MAP_SLOT_COUNT - 1));
    return PEN_DESC_WRITE(pen_map_desc, desc, material->maps ? &material->maps[slot] : &no_map);
}

pen_result pen_scene_remove_material(pen_scene *scene, pen_material_id id) {
    pen_material *material;
    PEN_TRY(find_material(scene, id, &material));
    PEN_TRY(pen_check_unused(material->users, "material", material->name));
    for (int slot = 0; material->maps && slot < PEN_MAP_SLOT_COUNT; slot++)
        pen_scene_move_texture_use(scene, material->maps[slot].texture, (pen_texture_id){0});
    free(material->maps);
    free(material->name);
    pen_pool_remove_at(&scene->materials, pen_pool_index(&scene->materials, id.value));
    pen_scene_touch(scene, &scene->materials_revision);
    return PEN_OK;
}
