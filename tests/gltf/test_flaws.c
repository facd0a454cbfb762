/* glTF files as exporters flaw them, and corners of the specification. */
#include "document.h"

#include <stdio.h>

#define WITH(attributes, more)                                                                     \
    "'meshes':[{'primitives':[{'attributes':{" attributes "}" more "}]}]," ONE_NODE
#define MAPPED(map)                                                                                \
    ",'textures':[{'source':0}],'images':[{'bufferView':%d}],'materials':[{" map "}]"
#define BASE_MAP "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"

static void a_bad_position_costs_its_triangles(void **state) {
    (void)state;
    int positions = add_floats("VEC3", 9, 9, 9, 0, NAN, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    int indices = add_indices(1, 2, 3, 2, 3, 4);
    assert_warns("so 1 of 2 triangles are left out", WITH("'POSITION':%d", ",'indices':%d"),
                 positions, indices);
    assert_is_triangle();
}

/* Python writes NaN into the JSON, and JavaScript null. */
static void a_number_that_json_lacks_takes_its_default(void **state) {
    (void)state;
    assert_warns("extras.min[0]: JSON has no NaN", TRIANGLE ",'extras':{'min':[NaN,-Infinity]}");
    assert_is_triangle();
    assert_warns("nodes[0].scale[0]: it is not a number",
                 MESH("") ",'nodes':[{'mesh':0,'scale':[null,3,1]}]");
    assert_corner(0, 1, 1, 0, 0);
    assert_corner(0, 2, 0, 3, 0);
    assert_warns("emissiveFactor[1]: it is not a number",
                 MESH(",'material':0") "," ONE_NODE ",'materials':[{'emissiveFactor':[1,null,1]}]");
    assert_floats(material_of(0)->desc.emissive, 1, 0, 1);
}

static void a_bad_camera_costs_only_itself(void **state) {
    (void)state;
    assert_warns(
        "this camera is left out",
        MESH("") ",'nodes':[{'mesh':0},{'camera':0},{'camera':1}],'cameras':[{'type':'panoramic'},{"
                 "'type':'perspective','perspective':{'yfov':1,'aspectRatio':2}}]");
    assert_int_equal(model_info().camera_count, 1);
    assert_near(model_camera(0).fov_y, 1, 0);
}

static void a_bad_bind_matrix_is_the_identity(void **state) {
    (void)state;
    int matrix = add_floats("MAT4", NAN, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 9, 9, 9, 1);
    int joints = add_floats("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    int weights = add_floats("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    assert_warns(
        "matrix 0 is not finite",
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':%d,'WEIGHTS_0':%d}}]}],"
        "'nodes':[{'mesh':0,'skin':0},{'translation':[0,0,2]}],'skins':[{'joints':[1],'"
        "inverseBindMatrices':%d}]",
        joints, weights, matrix);
    assert_corner(0, 1, 1, 0, 2);
}

static void a_bad_colour_is_its_neighbours(void **state) {
    (void)state;
    int colors = add_floats("VEC3", NAN, 0, 0, 0, 1, 0, 0, 1, 0);
    assert_warns("COLOR_0: holds numbers that are not finite",
                 WITH("'POSITION':0,'COLOR_0':%d", ""), colors);
    assert_floats(mesh_of(0)->colors, 0, 1, 0, 1);
}

static void a_bad_instance_is_left_out(void **state) {
    (void)state;
    int places = add_floats("VEC3", NAN, 0, 0, 0, 0, 0);
    assert_warns("1 of 2 instances",
                 MESH("") ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'"
                          "attributes':{'TRANSLATION':%d}}}}]",
                 places);
    assert_is_triangle();
}

static void the_other_channels_play_beside_a_bad_one(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0), bad = add_floats("VEC4", NAN, 0, 0, 1),
        good = add_floats("VEC3", 5, 0, 0);
    assert_warns("this channel is left out",
                 TRIANGLE
                 ",'animations':[{'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}},"
                 "{'sampler':1,'target':{'node':0,'path':'translation'}}],"
                 "'samplers':[{'input':%d,'output':%d},{'input':%d,'output':%d}]}]",
                 times, bad, times, good);
    assert_ok(pen_scene_set_model_pose(doc.scene, doc.model, 0, 0));
    assert_corner(0, 1, 6, 0, 0);
}

static void inward_normals_are_turned_round(void **state) {
    (void)state;
    int down = add_floats("VEC3", 0, 0, -1, 0, 0, -1, 0, 0, -1);
    assert_warns("NORMAL: the normals oppose the winding", WITH("'POSITION':0,'NORMAL':%d", ""),
                 down);
    assert_floats(mesh_of(0)->normals, 0, 0, 1);
}

static void cesium_rtc_moves_the_model(void **state) {
    (void)state;
    assert_loads(MESH("") ",'nodes':[{'mesh':0},{'children':[0],'scale':[2,2,2]}],"
                          "'extensionsRequired':['CESIUM_RTC'],'extensions':{'CESIUM_RTC':{'center'"
                          ":[100,200,300]}}");
    assert_corner(0, 1, 102, 200, 300);
}

static void an_empty_default_scene_gives_way(void **state) {
    (void)state;
#define SCENES                                                                                     \
    MESH("")                                                                                       \
    ",'nodes':[{'mesh':0},{},{'children':[0]}],'scene':0,'scenes':[{'nodes':[1]},{},{'nodes':[2]," \
    "'name':'Product'}]"
    assert_warns("so scene 2 \"Product\" is shown", SCENES);
    assert_is_triangle();
    doc.desc.scene = "0";
    assert_warns("shows none", SCENES);
}

static void black_colours_stay_with_a_warning(void **state) {
    (void)state;
    int black = add_floats("VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 0);
    assert_warns("vertex colours are all black", WITH("'POSITION':0,'COLOR_0':%d", ""), black);
    assert_floats(mesh_of(0)->colors, 0, 0, 0, 1);
}

static void an_infinite_index_is_not_animated(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0), values = add_floats("SCALAR", 2);
    for (int ior = 0; ior < 2; ior++) {
        assert_loads(
            MESH(",'material':0") "," ONE_NODE
                                  ",'materials':[{'extensions':{'KHR_materials_ior':{'ior':%d}}}],"
                                  "'animations':[{'channels':[{'sampler':0,'target':{'path':'"
                                  "pointer','extensions':{'KHR_animation_pointer':"
                                  "{'pointer':'/materials/0/extensions/KHR_materials_ior/"
                                  "ior'}}}}],'samplers':[{'input':%d,'output':%d}]}]",
            ior, times, values);
        assert_ok(pen_scene_set_model_pose(doc.scene, doc.model, 0, 0));
        assert_near(material_of(0)->desc.ior, ior ? 2 : 1e4, 0);
    }
}

static void an_unreadable_webp_falls_back(void **state) {
    (void)state;
    int png = add_png(10, 20, 30);
    assert_warns("images[1]",
                 MAPPED_MESH(",'material':0") "," ONE_NODE ",'materials':[{" BASE_MAP "}],"
                                              "'images':[{'bufferView':%d},{'bufferView':0}],"
                                              "'textures':[{'source':0,'extensions':{'EXT_texture_"
                                              "webp':{'source':1}}}]",
                 png);
    const pen_texture *texture =
        pen_pool_find(&doc.scene->textures, material_of(0)->maps[PEN_MAP_BASE_COLOR].texture.value);
    assert_memory_equal(texture->pixels, "\x0a\x14\x1e", 3);
}

static void each_min_filter_is_as_written(void **state) {
    (void)state;
    const uint32_t filters[][2] = {{9728, PEN_FILTER_NO_MIPMAPS | PEN_FILTER_MINIFY_NEAREST},
                                   {9729, PEN_FILTER_NO_MIPMAPS},
                                   {9984, PEN_FILTER_MINIFY_NEAREST | PEN_FILTER_NEAREST_MIPMAP},
                                   {9985, PEN_FILTER_NEAREST_MIPMAP},
                                   {9986, PEN_FILTER_MINIFY_NEAREST},
                                   {9987, 0}};
    int png = add_png(10, 20, 30);
    for (size_t i = 0; i < PEN_COUNT_OF(filters); i++) {
        assert_loads(MAPPED_MESH(",'material':0") "," ONE_NODE ",'materials':[{" BASE_MAP "}],"
                                                  "'images':[{'bufferView':%d}],'textures':[{'"
                                                  "source':0,'sampler':0}],"
                                                  "'samplers':[{'minFilter':%u,'magFilter':9729}]",
                     png, filters[i][0]);
        assert_int_equal(material_of(0)->maps[PEN_MAP_BASE_COLOR].filter, filters[i][1]);
    }
}

/* The frames are twice as wide as they are high. */
static void a_narrow_picture_holds_the_cameras_frame(void **state) {
    (void)state;
    assert_loads(MESH("") ",'nodes':[{'mesh':0},{'camera':0},{'camera':1},{'camera':2}],'cameras':["
                          "{'type':'perspective','perspective':{'yfov':1,'aspectRatio':2}},"
                          "{'type':'orthographic','orthographic':{'xmag':-2,'ymag':1}},"
                          "{'type':'perspective','perspective':{'yfov':1}}]");
    for (int wide = 0; wide < 2; wide++) {
        pen_camera_desc fitted[3];
        for (uint32_t i = 0; i < 3; i++) {
            fitted[i] = (pen_camera_desc)PEN_CAMERA_DESC_INIT;
            assert_ok(
                pen_scene_fit_model_camera(doc.scene, doc.model, i, wide ? 3 : 1, &fitted[i]));
        }
        assert_near(tan(fitted[0].fov_y / 2.0), tan(0.5) * (wide ? 1 : 2), 1e-6);
        assert_near(fitted[1].height, wide ? 2 : 4, 0);
        assert_near(fitted[2].fov_y, 1, 0);
    }
}

/* Two triangles meet at the origin, with angles of 90 and 45 degrees. In the first u runs along x,
 * and in the second along (1, 1) or, where it is mirrored, against x. */
static void missing_tangents_are_mikktspace(void **state) {
    (void)state;
    int positions = add_floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 1, 0);
    int normals = add_floats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    int indices = add_indices(0, 1, 2, 0, 2, 3), png = add_png(128, 128, 255);
#define FAN                                                                                        \
    WITH("'POSITION':%d,'NORMAL':%d,'TEXCOORD_0':%d", ",'indices':%d,'material':0")                \
    MAPPED("'normalTexture':{'index':0}")

    int sheared = add_floats("VEC2", 0, 0, 1, 0, 0, -1, -1, -2);
    assert_loads(FAN, positions, normals, sheared, indices, png);
    double x = 2 + M_SQRT1_2, y = M_SQRT1_2;
    assert_int_equal(mesh_of(0)->vertex_count, 4);
    assert_floats(mesh_of(0)->tangents, (float)(x / hypot(x, y)), (float)(y / hypot(x, y)), 0, 1);

    int mirrored = add_floats("VEC2", 0, 0, 1, 0, 0, -1, 1, -1);
    assert_loads(FAN, positions, normals, mirrored, indices, png);
    const pen_mesh *mesh = mesh_of(0);
    assert_int_equal(mesh->vertex_count, 6);
    assert_floats(mesh->tangents + 4 * (size_t)mesh->indices[0], 1, 0, 0, 1);
    assert_floats(mesh->tangents + 4 * (size_t)mesh->indices[3], -1, 0, 0, -1);
    assert_corner(0, 4, 0, 1, 0);

    assert_loads(
        WITH("'POSITION':%d,'NORMAL':%d,'TEXCOORD_0':%d", ",'indices':%d,'material':0") MAPPED(
            "'normalTexture':{'index':0,'extensions':{'KHR_texture_transform':{'rotation':3}}}"),
        positions, normals, sheared, indices, png);
    assert_null(mesh_of(0)->tangents);
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(a_bad_position_costs_its_triangles),
                                       document_test(a_number_that_json_lacks_takes_its_default),
                                       document_test(a_bad_camera_costs_only_itself),
                                       document_test(a_bad_bind_matrix_is_the_identity),
                                       document_test(a_bad_colour_is_its_neighbours),
                                       document_test(a_bad_instance_is_left_out),
                                       document_test(the_other_channels_play_beside_a_bad_one),
                                       document_test(inward_normals_are_turned_round),
                                       document_test(cesium_rtc_moves_the_model),
                                       document_test(an_empty_default_scene_gives_way),
                                       document_test(black_colours_stay_with_a_warning),
                                       document_test(an_infinite_index_is_not_animated),
                                       mapped_test(an_unreadable_webp_falls_back),
                                       mapped_test(each_min_filter_is_as_written),
                                       document_test(a_narrow_picture_holds_the_cameras_frame),
                                       document_test(missing_tangents_are_mikktspace)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
