/* Materials, their textures and their variants. */
#include "document.h"

#define MATERIAL(members) MAPPED_MESH(",'material':0") "," ONE_NODE ",'materials':[{" members "}]"
#define ONE_TEXTURE ",'textures':[{'source':0}],'images':[{'bufferView':%d}]"
#define BASE_MAP "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"

static const pen_texture *texture_in(uint32_t slot) {
    const pen_map_desc *maps = material_of(0)->maps;
    return maps ? pen_pool_find(&doc.scene->textures, maps[slot].texture.value) : NULL;
}

static void assert_texture(uint32_t slot, uint8_t red, uint32_t flags) {
    const pen_texture *texture = texture_in(slot);
    require(texture, "slot %u is empty", slot);
    assert_int_equal(*(const uint8_t *)texture->pixels, red);
    assert_int_equal(texture->flags, flags);
}

static void the_default_is_a_rough_white_metal(void **state) {
    (void)state;
    assert_loads(MATERIAL(""));
    pen_material_desc empty = material_of(0)->desc;
    assert_loads(TRIANGLE);
    const pen_material_desc *made = &material_of(0)->desc;
    assert_memory_equal(made, &empty, sizeof empty);
    assert_true(made->shading == PEN_SHADING_GGX && made->alpha_mode == PEN_ALPHA_OPAQUE);
    assert_int_equal(made->flags, PEN_MATERIAL_CONSERVE_ENERGY);
    assert_floats(made->base_color, 1, 1, 1);
    assert_floats(&made->opacity, 1, 0.5f, 1, 1);
    assert_floats(made->emissive, 0, 0, 0);
    assert_floats(&made->iridescence, 0, 1.3f, 100, 400);
    assert_true(made->ior == 1.5f && made->attenuation_distance == 0);
}

static void every_factor_lands_in_its_field(void **state) {
    (void)state;
    assert_loads(MATERIAL(
        "'name':'all','doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.05,"
        "'emissiveFactor':[0.1,0.2,0.3],'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.01,0.02,0.03,0.04],'metallicFactor':0.06,'roughnessFactor':0.07},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':10},"
        "'KHR_materials_specular':{'specularColorFactor':[4,5,6],'specularFactor':0.08},"
        "'KHR_materials_ior':{'ior':1.09},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':0.10,'clearcoatRoughnessFactor':0.11},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0.12,0.13,0.14],'sheenRoughnessFactor':0.15},"
        "'KHR_materials_transmission':{'transmissionFactor':0.16},"
        "'KHR_materials_volume':{'thicknessFactor':17,'attenuationColor':[0.18,0.19,0.2],"
        "'attenuationDistance':21},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.22,'iridescenceIor':1.23,"
        "'iridescenceThicknessMinimum':24,'iridescenceThicknessMaximum':25},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.26,'anisotropyRotation':-27},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.28,"
        "'diffuseTransmissionColorFactor':[0.29,0.3,0.31]}}"));
    const pen_material_desc want = {.struct_size = sizeof want,
                                    .flags = PEN_MATERIAL_DOUBLE_SIDED |
                                             PEN_MATERIAL_CONSERVE_ENERGY |
                                             PEN_MATERIAL_CUSTOM_SPECULAR,
                                    .alpha_mode = PEN_ALPHA_MASK,
                                    .base_color = {0.01f, 0.02f, 0.03f},
                                    .opacity = 0.04f,
                                    .alpha_cutoff = 0.05f,
                                    .metallic = 0.06f,
                                    .roughness = 0.07f,
                                    .emissive = {1, 2, 3},
                                    .specular_color = {4, 5, 6},
                                    .specular_weight = 0.08f,
                                    .ior = 1.09f,
                                    .clearcoat = 0.1f,
                                    .clearcoat_roughness = 0.11f,
                                    .sheen_color = {0.12f, 0.13f, 0.14f},
                                    .sheen_roughness = 0.15f,
                                    .transmission = 0.16f,
                                    .thickness = 17,
                                    .attenuation_color = {0.18f, 0.19f, 0.2f},
                                    .attenuation_distance = 21,
                                    .iridescence = 0.22f,
                                    .iridescence_ior = 1.23f,
                                    .iridescence_thickness = {24, 25},
                                    .anisotropy = 0.26f,
                                    .anisotropy_rotation = -27,
                                    .diffuse_transmission = 0.28f,
                                    .diffuse_transmission_color = {0.29f, 0.3f, 0.31f}};
    assert_memory_equal(&material_of(0)->desc, &want, sizeof want);
    assert_string_equal(material_of(0)->name, "all");
}

static void every_texture_lands_in_its_slot(void **state) {
    (void)state;
    static const struct {
        const char *extension, *key;
        uint32_t slot, flags;
    } rows[] = {
        {"specular", "specularTexture", PEN_MAP_SPECULAR_WEIGHT, 0},
        {"specular", "specularColorTexture", PEN_MAP_SPECULAR_COLOR, PEN_TEXTURE_SRGB},
        {"clearcoat", "clearcoatTexture", PEN_MAP_CLEARCOAT, 0},
        {"clearcoat", "clearcoatRoughnessTexture", PEN_MAP_CLEARCOAT_ROUGHNESS, 0},
        {"clearcoat", "clearcoatNormalTexture", PEN_MAP_CLEARCOAT_NORMAL, 0},
        {"sheen", "sheenColorTexture", PEN_MAP_SHEEN_COLOR, PEN_TEXTURE_SRGB},
        {"sheen", "sheenRoughnessTexture", PEN_MAP_SHEEN_ROUGHNESS, 0},
        {"transmission", "transmissionTexture", PEN_MAP_TRANSMISSION, 0},
        {"volume", "thicknessTexture", PEN_MAP_THICKNESS, 0},
        {"iridescence", "iridescenceTexture", PEN_MAP_IRIDESCENCE, 0},
        {"iridescence", "iridescenceThicknessTexture", PEN_MAP_IRIDESCENCE_THICKNESS, 0},
        {"anisotropy", "anisotropyTexture", PEN_MAP_ANISOTROPY, 0},
        {"diffuse_transmission", "diffuseTransmissionTexture", PEN_MAP_DIFFUSE_TRANSMISSION, 0},
        {"diffuse_transmission", "diffuseTransmissionColorTexture",
         PEN_MAP_DIFFUSE_TRANSMISSION_COLOR, PEN_TEXTURE_SRGB},
        {"pbrSpecularGlossiness", "diffuseTexture", PEN_MAP_BASE_COLOR, PEN_TEXTURE_SRGB},
        {"pbrSpecularGlossiness", "specularGlossinessTexture", PEN_MAP_SPECULAR_COLOR,
         PEN_TEXTURE_SRGB}};
    int png = add_png(10, 0, 0);
    for (size_t i = 0; i < PEN_COUNT_OF(rows); i++) {
        assert_loads(MATERIAL("'extensions':{'KHR_materials_%s':{'%s':{'index':0}}}") ONE_TEXTURE,
                     rows[i].extension, rows[i].key, png);
        assert_texture(rows[i].slot, 10, rows[i].flags);
    }
    assert_loads(MATERIAL("'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
                          "'metallicRoughnessTexture':{'index':0}},'emissiveTexture':{'index':0},"
                          "'normalTexture':{'index':0,'scale':-2},"
                          "'occlusionTexture':{'index':0,'strength':0.5}") ONE_TEXTURE,
                 png);
    assert_texture(PEN_MAP_BASE_COLOR, 10, PEN_TEXTURE_SRGB);
    assert_texture(PEN_MAP_EMISSIVE, 10, PEN_TEXTURE_SRGB);
    assert_texture(PEN_MAP_METALLIC_ROUGHNESS, 10, 0);
    assert_texture(PEN_MAP_NORMAL, 10, 0);
    assert_texture(PEN_MAP_OCCLUSION, 10, 0);
    assert_true(material_of(0)->maps[PEN_MAP_NORMAL].strength == -2);
    assert_true(material_of(0)->maps[PEN_MAP_OCCLUSION].strength == 0.5f);
    assert_int_equal(scene_info().texture_count, 2);
}

static void other_shadings_replace_the_fallback(void **state) {
    (void)state;
    int png = add_png(10, 0, 0);
    assert_loads(MATERIAL(BASE_MAP ",'extensions':{'KHR_materials_pbrSpecularGlossiness':{"
                                   "'diffuseFactor':[0.1,0.2,0.3,0.4],'glossinessFactor':0.3}}")
                     ONE_TEXTURE,
                 png);
    const pen_material_desc *made = &material_of(0)->desc;
    assert_int_equal(made->shading, PEN_SHADING_SPECULAR_GLOSSINESS);
    assert_floats(&made->opacity, 0.4f, 0.5f, 0, 0.7f);
    assert_floats(made->specular_color, 1, 1, 1);
    assert_int_equal(scene_info().texture_count, 0);

    assert_loads(MATERIAL(BASE_MAP ",'normalTexture':{'index':0},'alphaMode':'BLEND',"
                                   "'extensions':{'KHR_materials_unlit':{}}") ONE_TEXTURE,
                 png);
    made = &material_of(0)->desc;
    assert_true(made->shading == PEN_SHADING_UNLIT && made->alpha_mode == PEN_ALPHA_BLEND);
    assert_texture(PEN_MAP_BASE_COLOR, 10, PEN_TEXTURE_SRGB);
    assert_null(texture_in(PEN_MAP_NORMAL));
}

static void samplers_transforms_and_webp_sources(void **state) {
    (void)state;
    int fallback = add_png(10, 0, 0), preferred = add_png(20, 0, 0);
    assert_loads(
        MATERIAL(
            "'emissiveTexture':{'index':0,'texCoord':1,'extensions':{"
            "'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'rotation':5,"
            "'texCoord':2}}},'normalTexture':{'index':1,'texCoord':1}") ",'textures':[{'source':0,'"
                                                                        "sampler':0,'extensions':{'"
                                                                        "EXT_texture_webp':{'"
                                                                        "source':1}}},"
                                                                        "{'source':0}],'images':[{'"
                                                                        "bufferView':%d},{'"
                                                                        "bufferView':%d}],"
                                                                        "'samplers':[{'wrapS':"
                                                                        "33071,'wrapT':33648,'"
                                                                        "magFilter':9728,'"
                                                                        "minFilter':9729}]",
        fallback, preferred);
    const pen_map_desc *map = &material_of(0)->maps[PEN_MAP_EMISSIVE];
    assert_texture(PEN_MAP_EMISSIVE, 20, PEN_TEXTURE_SRGB);
    assert_true(map->uv_set == 2 && map->wrap[0] == PEN_WRAP_CLAMP &&
                map->wrap[1] == PEN_WRAP_MIRROR);
    assert_int_equal(map->filter, PEN_FILTER_NEAREST | PEN_FILTER_NO_MIPMAPS);
    assert_floats(map->offset, 1, 2);
    assert_floats(map->scale, 3, 4);
    assert_true(map->rotation == 5);
    map = &material_of(0)->maps[PEN_MAP_NORMAL];
    assert_true(map->uv_set == 1 && map->wrap[0] == PEN_WRAP_REPEAT && map->filter == 0);
}

static void only_images_in_use_are_read_and_each_once(void **state) {
    (void)state;
    int png = add_png(10, 0, 0);
    assert_loads(
        MATERIAL(
            BASE_MAP
            ",'emissiveTexture':{'index':1}},{'normalTexture':{'index':2}") ",'textures':[{'source'"
                                                                            ":0},{'source':1},{'"
                                                                            "source':2}],"
                                                                            "'images':[{'"
                                                                            "bufferView':%d},{'"
                                                                            "bufferView':%d},{'uri'"
                                                                            ":'gone.png'}]",
        png, png);
    assert_int_equal(scene_info().texture_count, 1);
    assert_int_equal(scene_info().material_count, 1);
    assert_int_equal(doc.files_read, 1);
}

static void a_texture_that_cannot_be_had_is_a_warning(void **state) {
    (void)state;
    assert_warns("images[0].uri: cannot read \"gone.png\"",
                 MATERIAL(BASE_MAP) ",'textures':[{'source':0}],'images':[{'uri':'gone.png'}]");
    assert_is_triangle();
    assert_null(texture_in(PEN_MAP_BASE_COLOR));
    assert_warns("images[0]: it is not a PNG", MATERIAL(BASE_MAP) ONE_TEXTURE, 0);
    assert_warns("textures[0]: has no image in a supported format",
                 MATERIAL(BASE_MAP) ",'textures':[{}]");
    assert_warns("normalTexture: uses TEXCOORD_4",
                 MATERIAL("'normalTexture':{'index':0,'texCoord':4}") ONE_TEXTURE, 0);
    assert_warns("lacks the coordinates of its texture (set 3)",
                 MATERIAL("'normalTexture':{'index':0,'texCoord':3}") ONE_TEXTURE,
                 add_png(0, 0, 0));
    assert_warns("baseColorTexture.index: there is no texture 0", MATERIAL(BASE_MAP));
}

static void a_uv_set_of_minus_one_counts_as_absent(void **state) {
    (void)state;
    int png = add_png(10, 0, 0);
    assert_loads(MATERIAL("'normalTexture':{'index':0,'texCoord':-1}") ONE_TEXTURE, png);
    assert_int_equal(material_of(0)->maps[PEN_MAP_NORMAL].uv_set, 0);
    png = add_png(10, 0, 0);
    assert_loads(MATERIAL("'normalTexture':{'index':0,'texCoord':1,'extensions':{"
                          "'KHR_texture_transform':{'texCoord':-1}}}") ONE_TEXTURE,
                 png);
    assert_int_equal(material_of(0)->maps[PEN_MAP_NORMAL].uv_set, 1);
}

static void factors_out_of_range(void **state) {
    (void)state;
    assert_loads(
        MATERIAL("'pbrMetallicRoughness':{'baseColorFactor':[1.0000001,-1e-9,0]},"
                 "'extensions':{'KHR_materials_ior':{'ior':0},"
                 "'KHR_materials_volume':{'attenuationDistance':1.7976931348623157e308}}"));
    const pen_material_desc *made = &material_of(0)->desc;
    assert_true(made->base_color[0] == 1 && made->base_color[1] == 0 && made->opacity == 1);
    assert_near(pow((made->ior - 1) / (made->ior + 1), 2), 1, 1e-3);
    assert_true(made->attenuation_distance == 0);
    assert_warns("roughnessFactor: 2.5 is out of range",
                 MATERIAL("'pbrMetallicRoughness':{'roughnessFactor':2.5}"));
    assert_true(material_of(0)->desc.roughness == 1);
    assert_warns("materials[0].alphaMode: \"CLIP\" is none of OPAQUE, MASK, BLEND",
                 MATERIAL("'alphaMode':'CLIP'"));
    assert_bad("emissiveFactor: expected 3 numbers, not 2", MATERIAL("'emissiveFactor':[1,1]"));
}

static void variants_switch_materials(void **state) {
    (void)state;
    assert_loads(
        MESH(",'material':0,'extensions':{'KHR_materials_variants':{'mappings':["
             "{'material':1,'variants':[0,2]}]}}") "," ONE_NODE ",'materials':[{'name':'plain'},{'"
                                                   "name':'fancy'}],'extensions':{"
                                                   "'KHR_materials_variants':{'variants':[{'name':'"
                                                   "a'},{'name':'b'},{'name':'c'}]}}");
    const char *name;
    assert_int_equal(model_info().variant_count, 3);
    assert_ok(pen_scene_get_model_variant(doc.scene, doc.model, 1, &name));
    assert_string_equal(name, "b");
    assert_string_equal(material_of(0)->name, "plain");
    const uint32_t order[] = {0, 1, 2, PEN_INDEX_NONE};
    for (size_t i = 0; i < PEN_COUNT_OF(order); i++) {
        assert_ok(pen_scene_set_model_variant(doc.scene, doc.model, order[i]));
        assert_string_equal(material_of(0)->name, i % 2 ? "plain" : "fancy");
    }
    assert_fails(pen_scene_set_model_variant(doc.scene, doc.model, 3), PEN_ERROR_INVALID_ARGUMENT,
                 "no variant 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {mapped_test(the_default_is_a_rough_white_metal),
                                       mapped_test(every_factor_lands_in_its_field),
                                       mapped_test(every_texture_lands_in_its_slot),
                                       mapped_test(other_shadings_replace_the_fallback),
                                       mapped_test(samplers_transforms_and_webp_sources),
                                       mapped_test(only_images_in_use_are_read_and_each_once),
                                       mapped_test(a_texture_that_cannot_be_had_is_a_warning),
                                       mapped_test(a_uv_set_of_minus_one_counts_as_absent),
                                       mapped_test(factors_out_of_range),
                                       mapped_test(variants_switch_materials)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
