/* Textures, normal maps, vertex colours, alpha masks and blending. */
#include "comparing.h"
#include "sample_scene.h"

#define SMALL shadowless(64, 48)

/* Samplers blend with 8 bits of weight, and mip levels are rounded to bytes. */
#define assert_textures_match(scene, camera, desc)                                                 \
    assert_alike(draw(scene, camera, desc), draw_reference(scene, camera, desc), 0.03,             \
                 ALL_BUT_EDGES)

/* Squares of `block` texels, in random values from `low` to `high`. */
static pen_map_desc random_map(pen_scene *scene, uint32_t width, uint32_t height, uint32_t block,
                               uint32_t flags, const uint8_t low[4], const uint8_t high[4]) {
    static uint8_t bytes[128 * 128 * 4];
    for (uint32_t i = 0; i < 4 * width * height; i++) {
        uint64_t seed = (i / 4 % width / block * 1000 + i / 4 / width / block) * 4 + i % 4;
        bytes[i] = (uint8_t)random_between(&seed, low[i % 4], high[i % 4] + 1);
    }
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = add_texture(scene, width, height, flags, bytes);
    map.filter = PEN_FILTER_ISOTROPIC;
    return map;
}

static pen_map_desc color_map(pen_scene *scene, uint32_t width, uint32_t height, uint32_t block,
                              uint32_t flags) {
    return random_map(scene, width, height, block, flags, (uint8_t[]){90, 90, 90, 0},
                      (uint8_t[]){255, 255, 255, 255});
}

static pen_material_id lit_square(pen_scene *scene, pen_material_desc desc) {
    pen_material_id material = add_material(scene, desc);
    add_level_square(scene, material, all(0), 4);
    add_light(scene, point_light(vec(-1, 2, -1), 10));
    return material;
}

static pen_camera_desc above(void) {
    return camera_at(vec(0.7, 3.5, 2.1), all(0));
}

static void textures_wrap_transform_and_magnify(void **state) {
    pen_material_id material = lit_square(*state, ggx(all(1), 0, 0.6));
    const uint32_t sizes[][2] = {{4, 4}, {5, 3}, {1, 7}, {8, 2}};
    for (uint32_t i = 0; i < 12; i++) {
        pen_map_desc map =
            color_map(*state, sizes[i % 4][0], sizes[i % 4][1], 1, i < 6 ? PEN_TEXTURE_SRGB : 0);
        map.wrap[0] = i % 3;
        map.wrap[1] = i / 3 % 3;
        map.filter |= i % 5 == 1 ? PEN_FILTER_NEAREST : 0;
        map.scale[0] = i % 2 ? -2 : 2.5f;
        map.scale[1] = 1.7f;
        map.offset[0] = -0.6f;
        map.offset[1] = -0.2f;
        map.rotation = i < 4 ? 0 : 0.4f;
        assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
        assert_textures_match(*state, above(), SMALL);
    }
}

static void mip_levels_follow_the_footprint(void **state) {
    pen_material_id material = lit_square(*state, ggx(all(1), 0, 0.6));
    pen_camera_desc low = camera_at(vec(0.5, 0.8, 2.2), vec(0, 0, 0.5));
    for (uint32_t i = 0; i < 3; i++) {
        pen_map_desc map = color_map(*state, 64, i == 1 ? 32 : 64, 4, i ? PEN_TEXTURE_SRGB : 0);
        map.scale[0] = map.scale[1] = 2;
        map.filter |= i == 2 ? PEN_FILTER_NO_MIPMAPS : 0;
        assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
        assert_textures_match(*state, low, SMALL);
    }
}

static void a_distant_checkerboard_is_half_as_bright_in_linear_light(void **state) {
    pen_material_id material = lit_square(*state, ggx(all(1), 0, 0.6));
    const uint32_t white = 0xffffffff, black = 0xff000000;
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture =
        add_texture(*state, 2, 2, PEN_TEXTURE_SRGB, (uint32_t[]){white, black, black, white});
    map.scale[0] = map.scale[1] = 500;
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
    picture drawn = draw(*state, above(), SMALL);
    pen_material_desc grey = ggx(all(0.5), 0, 0.6);
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, NULL));
    assert_ok(pen_scene_set_material(*state, material, &grey));
    assert_alike(drawn, draw_reference(*state, above(), SMALL), 0.01, ALL_BUT_EDGES);
}

/* A square that faces up, whose first UV set shows an image upright from +Z. */
static pen_mesh_id add_quad(pen_scene *scene, bool with_tangents) {
    const float tangents[] = {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
    pen_mesh_desc desc = {
        .struct_size = sizeof desc,
        .vertex_count = 4,
        .index_count = 6,
        .positions = (float[]){-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1},
        .normals = (float[]){0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0},
        .tangents = with_tangents ? tangents : NULL,
        .colors = (float[]){1, 0.5f, 0.5f, 1, 0.5f, 1, 0.5f, 0.8f, 0.5f, 0.5f, 1, 0.6f, 1, 1, 1, 1},
        .uvs = {(float[]){0, 0, 1, 0, 0, 1, 1, 1}, NULL, NULL, (float[]){0, 1, 0, 0, 2, 1, 2, 0}},
        .indices = (uint32_t[]){0, 2, 1, 1, 2, 3}};
    pen_mesh_id id;
    assert_ok(pen_scene_add_mesh(scene, &desc, &id));
    return id;
}

static void every_core_map_on_plain_mirrored_and_back_faces(void **state) {
    pen_material_desc desc = ggx(all(0.9), 0.8, 0.9);
    desc.flags = PEN_MATERIAL_DOUBLE_SIDED;
    to_floats(vec(0.1, 0, 0.05), desc.emissive);
    pen_material_id material = add_material(*state, desc);
    pen_map_desc colors = color_map(*state, 4, 4, 1, PEN_TEXTURE_SRGB);
    pen_map_desc factors = color_map(*state, 2, 2, 1, 0);
    pen_map_desc bumps = random_map(*state, 4, 4, 1, 0, (uint8_t[]){80, 80, 230, 255},
                                    (uint8_t[]){175, 175, 255, 255});
    factors.uv_set = 3;
    bumps.strength = 0.8f;
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &colors));
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_EMISSIVE, &colors));
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_METALLIC_ROUGHNESS, &factors));
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_NORMAL, &bumps));
    for (int i = 0; i < 6; i++) {
        vector at = vec(1.3 * (i % 3 - 1), 0, i < 3 ? -0.65 : 0.65);
        add_instance(*state, placed(add_quad(*state, i < 3), material, at, i % 3 == 2 ? M_PI : 0, 0,
                                    vec(i % 3 == 1 ? -0.6 : 0.6, 0.6, 0.6)));
    }
    add_light(*state, point_light(vec(-1, 3, 1), 10));
    assert_textures_match(*state, above(), shadowless(96, 72));
}

static void green_in_a_normal_map_leans_up_the_image(void **state) {
    pen_material_id material = add_material(*state, ggx(all(1), 0, 1));
    pen_map_desc map = PEN_MAP_DESC_INIT;
    map.texture = add_texture(*state, 1, 1, 0, (uint8_t[]){128, 204, 230, 255});
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_NORMAL, &map));
    add_at(*state, add_quad(*state, false), material, all(0));
    pen_render_desc desc = SMALL;
    desc.view = PEN_VIEW_NORMAL;
    assert_near(length(minus(color_at(draw(*state, above(), desc), 32, 24), vec(0, 0.8, -0.6))), 0,
                0.01);
}

static pen_material_id add_cutout(pen_scene *scene, uint32_t alpha_mode, double opacity) {
    pen_material_desc desc = ggx(vec(0.4, 0.9, 0.5), 0, 0.6);
    desc.alpha_mode = alpha_mode;
    desc.opacity = (float)opacity;
    desc.alpha_cutoff = 0.4f;
    desc.flags = PEN_MATERIAL_DOUBLE_SIDED;
    pen_material_id material = add_material(scene, desc);
    pen_map_desc map = color_map(scene, 4, 4, 1, 0);
    assert_ok(pen_scene_set_material_map(scene, material, PEN_MAP_BASE_COLOR, &map));
    return material;
}

static void masks_and_blends_cast_their_own_shadows(void **state) {
    lit_square(*state, ggx(all(0.8), 0, 0.6));
    add_light(*state, sun_light(vec(0.5, -1, 0.6), 2));
    pen_mesh_id quad = add_quad(*state, false);
    add_at(*state, quad, add_cutout(*state, PEN_ALPHA_MASK, 0.9), vec(-0.8, 0.7, 0));
    add_at(*state, quad, add_cutout(*state, PEN_ALPHA_BLEND, 0.7), vec(0.6, 1, -0.5));
    add_instance(*state, placed(quad, add_cutout(*state, PEN_ALPHA_OPAQUE, 0.1), vec(0.5, 0.4, 1),
                                0, 0.4, all(0.5)));
    pen_render_desc desc = shadowed(96, 72);
    for (desc.visibility = PEN_VISIBILITY_RASTER; desc.visibility <= PEN_VISIBILITY_RAYS;
         desc.visibility++)
        assert_textures_match(*state, above(), desc);
}

static void blended_layers_are_ordered_and_lit_by_every_light(void **state) {
    sample_scene place = make_sample_scene(*state, BOXES);
    scatter_lights(&place, 1, 300, 5);
    pen_mesh_id pane = add_shape(*state, PEN_SHAPE_PLANE, all(5), 0, 0);
    for (int i = 0; i < 12; i++) {
        pen_material_desc glass = ggx(vec(i % 2, i % 3 == 0, 0.5), 0, 0.5);
        glass.alpha_mode = PEN_ALPHA_BLEND;
        glass.opacity = 0.1f + 0.05f * (float)(i % 5);
        glass.flags = i % 4 ? PEN_MATERIAL_DOUBLE_SIDED : 0;
        /* Out of order, and cutting through each other. */
        add_instance(*state,
                     placed(pane, add_material(*state, glass),
                            vec(0.2 * i, 2, 0.4 * (i * 5 % 12) - 2), -0.5, 0.3 * (i % 3), all(1)));
    }
    pen_render_desc desc = shadowed(40, 30);
    assert_matches_reference(*state, place.camera, desc);
    desc.background = PEN_BACKGROUND_TRANSPARENT;
    assert_matches_reference(*state, camera_at(vec(1, 3, 9), vec(1, 2, 0)), desc);
}

static void changed_pixels_and_materials_show_in_the_next_picture(void **state) {
    pen_material_id material = lit_square(*state, ggx(all(1), 0, 0.6));
    pen_map_desc spare = color_map(*state, 4, 4, 2, 0), map = color_map(*state, 4, 4, 1, 0);
    assert_ok(pen_scene_set_material_map(*state, material, PEN_MAP_BASE_COLOR, &map));
    assert_textures_match(*state, above(), SMALL);
    assert_ok(pen_scene_remove_texture(*state, spare.texture));
    assert_textures_match(*state, above(), SMALL);
    pen_texture_desc pixels = {.struct_size = sizeof pixels,
                               .width = 2,
                               .height = 1,
                               .pixels = (uint8_t[]){250, 90, 90, 255, 90, 90, 250, 255}};
    assert_ok(pen_scene_set_texture(*state, map.texture, &pixels));
    assert_textures_match(*state, above(), SMALL);
    pen_material_desc metal = ggx(vec(1, 0.8, 0.5), 1, 0.7);
    assert_ok(pen_scene_set_material(*state, material, &metal));
    assert_textures_match(*state, above(), SMALL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(textures_wrap_transform_and_magnify),
        scene_test(mip_levels_follow_the_footprint),
        scene_test(a_distant_checkerboard_is_half_as_bright_in_linear_light),
        scene_test(every_core_map_on_plain_mirrored_and_back_faces),
        scene_test(green_in_a_normal_map_leans_up_the_image),
        scene_test(masks_and_blends_cast_their_own_shadows),
        scene_test(blended_layers_are_ordered_and_lit_by_every_light),
        scene_test(changed_pixels_and_materials_show_in_the_next_picture)};
    return run_with_renderer(tests);
}
