/* Animations, skins and morph targets. */
#include "document.h"

#define CLIP(target, more)                                                                         \
    "{'channels':[{'sampler':0,'target':{" target "}}],'samplers':[{'input':%d,'output':%d" more   \
    "}]}"
#define CLIPS(list) ",'animations':[" list "]"
#define NODE(index, path) "'node':" #index ",'path':'" path "'"
#define POINTER(path)                                                                              \
    "'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" path "'}}"
#define STEP ",'interpolation':'STEP'"
#define CUBIC ",'interpolation':'CUBICSPLINE'"
#define HALF_ROOT 0.70710678f

static void pose(uint32_t animation, float seconds) {
    assert_ok(pen_scene_set_model_pose(doc.scene, doc.model, animation, seconds));
}

static void assert_x_at(float seconds, float x) {
    pose(0, seconds);
    assert_corner(0, 0, x, 0, 0);
}

static void three_interpolations(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 1, 3, 4),
        moves = add_floats("VEC3", 2, 0, 0, 6, 0, 0, 0, 0, 0);
    assert_loads(TRIANGLE CLIPS(CLIP(NODE(0, "translation"), "")), times, moves);
    assert_is_triangle();
    float seconds;
    assert_ok(pen_scene_get_model_animation(doc.scene, doc.model, 0, NULL, &seconds));
    assert_true(seconds == 4);
    assert_x_at(-1, 2);
    assert_x_at(1.5f, 3);
    assert_x_at(3.5f, 3);
    assert_x_at(INFINITY, 0);

    assert_loads(TRIANGLE CLIPS(CLIP(NODE(0, "translation"), STEP)), times, moves);
    assert_x_at(2.99f, 2);
    assert_x_at(3, 6);

    /* A cubic spline reproduces t^3 from its values and its slopes, 3 t^2. */
    int cubes = add_floats("VEC3", 99, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 27, 0, 0, 48, 0,
                           0, 64, 0, 0, 99, 0, 0);
    assert_loads(TRIANGLE CLIPS(CLIP(NODE(0, "translation"), CUBIC)), times, cubes);
    assert_x_at(0, 1);
    assert_x_at(1.5f, 3.375f);
    assert_x_at(3.5f, 42.875f);
    assert_x_at(5, 64);
    pose(PEN_INDEX_NONE, 0);
    assert_is_triangle();
}

static void rotations_take_the_short_arc_at_even_speed(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0, 3);
    int turns[] = {add_floats("VEC4", 0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT),
                   add_floats("VEC4", 0, 0, 0, 1, 0, 0, -HALF_ROOT, -HALF_ROOT),
                   add_accessor("VEC4", 5120, true, ARRAY(int8_t, 0, 0, 0, 127, 0, 0, 90, 90))};
    for (size_t i = 0; i < PEN_COUNT_OF(turns); i++) {
        assert_loads(TRIANGLE CLIPS(CLIP(NODE(0, "rotation"), "")), times, turns[i]);
        pose(0, 1);
        assert_corner(0, 1, sqrtf(3) / 2, 0.5f, 0);
    }
}

static void an_animated_matrix_keeps_its_other_parts(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0), moves = add_floats("VEC3", 0, 0, 9);
    assert_loads(
        MESH("") ",'nodes':[{'mesh':0,'matrix':[0,2,0,0, 3,0,0,0, 0,0,1,0, 0,0,5,1]}]" CLIPS(
            CLIP(NODE(0, "translation"), "")),
        times, moves);
    assert_corner(0, 1, 0, 2, 5);
    pose(0, 0);
    assert_corner(0, 1, 0, 2, 9);
    assert_corner(0, 2, 3, 0, 9);
}

static void all_plays_the_clips_that_do_not_clash(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0), x = add_floats("VEC3", 2, 0, 0),
        y = add_floats("VEC3", 0, 3, 0);
    assert_loads(
        MESH("") ",'nodes':[{'mesh':0},{'mesh':0}]" CLIPS(CLIP(NODE(0, "translation"), "") "," CLIP(
            POINTER("/nodes/0/translation"), "") "," CLIP(NODE(1, "translation"), "")),
        times, x, times, y, times, y);
    pose(PEN_INDEX_ALL, 0);
    assert_corner(0, 0, 2, 0, 0);
    assert_corner(1, 0, 0, 3, 0);
    pose(1, 0);
    assert_corner(0, 0, 0, 3, 0);
    assert_corner(1, 0, 0, 0, 0);
}

static void morph_weights_come_from_the_mesh_the_node_or_a_clip(void **state) {
    (void)state;
    int up = add_floats("VEC3", 0, 0, 1, 0, 0, 0, 0, 0, 0),
        normals = add_floats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    int aside = add_floats("VEC3", 4, 0, 0, 0, 0, 0, 0, 0, 0), times = add_floats("SCALAR", 0, 2);
    int weights = add_floats("SCALAR", 0, 1, 1, 0), one = add_floats("SCALAR", 2, 2);
    assert_loads(
        "'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0,'NORMAL':%d},"
        "'targets':[{'POSITION':%d},{'POSITION':%d,'NORMAL':%d}]}]}],"
        "'nodes':[{'mesh':0},{'mesh':0},{'mesh':0,'weights':[0,1]},{'mesh':0}]" CLIPS(
            CLIP(NODE(3, "weights"), "") "," CLIP(POINTER("/nodes/3/weights/1"), "")),
        normals, up, aside, aside, times, weights, times, one);
    assert_ptr_equal(mesh_of(0), mesh_of(1));
    assert_corner(0, 0, 0, 0, 0.5f);
    assert_corner(2, 0, 4, 0, 0);
    assert_floats(mesh_of(2)->normals, 4, 0, 1, 0, 0, 1);
    assert_corner(3, 0, 0, 0, 0.5f);
    pose(0, 0.5f);
    assert_corner(3, 0, 3, 0, 0.25f);
    assert_corner(0, 0, 0, 0, 0.5f);
    pose(1, 0);
    assert_corner(3, 0, 8, 0, 0.5f);
}

#define SKINNED(more)                                                                              \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':%d,'WEIGHTS_0':%d" more       \
    "}}]}],"

static void skins_follow_their_joints_and_not_their_node(void **state) {
    (void)state;
    int joints =
        add_accessor("VEC4", 5121, false, ARRAY(uint8_t, 0, 99, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0));
    int weights = add_floats("VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0);
    int more_joints =
        add_accessor("VEC4", 5123, false, ARRAY(uint16_t, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1));
    int more_weights = add_floats("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    int binds = add_floats("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1,
                           0, 0, 0, 0, 1, 0, -1, 0, 0, 1);
    int times = add_floats("SCALAR", 0), moves = add_floats("VEC3", 1, 0, 8);
    assert_loads(
        SKINNED(
            ",'JOINTS_1':%d,'WEIGHTS_1':%d") "'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{"
                                             "'children':[2]},"
                                             "{'translation':[1,0,0]}],'scenes':[{'nodes':[0]}],"
                                             "'skins':[{'joints':[1,2],'inverseBindMatrices':%d}"
                                             "]" CLIPS(CLIP(NODE(2, "translation"), "")),
        joints, weights, more_joints, more_weights, binds, times, moves);
    assert_is_triangle();
    pose(0, 0);
    assert_corner(0, 0, 0, 0, 0);
    assert_corner(0, 1, 1, 0, 8);
    assert_corner(0, 2, 0, 1, 2);
    assert_bad("attributes: a vertex has joint 1, but the node's skin has 1 joints",
               SKINNED("") "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]", joints,
               weights);
    assert_bad("skins[0].inverseBindMatrices: has 2 matrices for 3 joints",
               SKINNED("") "'nodes':[{'mesh':0,'skin':0}],"
                           "'skins':[{'joints':[0,0,0],'inverseBindMatrices':%d}]",
               joints, weights, binds);
}

static void skinned_normals_stay_square_and_mirrored_faces_outward(void **state) {
    (void)state;
    int zeros = add_accessor_json("'type':'VEC4','componentType':5121,'count':3");
    int normals = add_floats("VEC3", 1, 1, 0, 1, 1, 0, 1, 1, 0);
#define SCALED                                                                                     \
    SKINNED(",'NORMAL':%d")                                                                        \
    "'nodes':[{'mesh':0,'skin':0},{'children':[0],'scale':[%d,4,1]}],'skins':[{'joints':[1]}]"
    assert_loads(SCALED, zeros, zeros, normals, 3);
    assert_floats(mesh_of(0)->normals, 0.8f, 0.6f, 0);
    assert_loads(SCALED, zeros, zeros, normals, -3);
    assert_corner(0, 1, -3, 0, 0);
    assert_floats(instance_at(0)->desc.transform, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    assert_floats(mesh_of(0)->normals, 0.8f, 0.6f, 0);
}

static void load_pointer(const char *pointer, int values) {
    assert_loads(
        MAPPED_MESH(
            ",'material':0") ",'materials':[{'emissiveFactor':[1,0.5,0],"
                             "'normalTexture':{'index':0},"
                             "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':"
                             "2}}},{}],"
                             "'textures':[{'source':0}],'images':[{'bufferView':%d}],"
                             "'cameras':[{'type':'orthographic','orthographic':{'ymag':1}}],"
                             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot'}]}},"
                             "'nodes':[{'mesh':0,'camera':0,'children':[1,2]},"
                             "{'extensions':{'KHR_lights_punctual':{'light':0}}},"
                             "{'extensions':{'KHR_lights_punctual':{'light':0}}}]" CLIPS(
                                 CLIP(POINTER("%s"), "")),
        add_png(0, 0, 0), pointer, add_floats("SCALAR", 0), values);
    pose(0, 0);
}

static void pointers_reach_materials_lights_cameras_and_visibility(void **state) {
    (void)state;
    int three = add_floats("SCALAR", 3);
    load_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor",
                 add_floats("VEC4", .1f, .2f, 7, .4f));
    assert_floats(material_of(0)->desc.base_color, 0.1f, 0.2f, 1);
    assert_true(material_of(0)->desc.opacity == 0.4f);
    load_pointer("/materials/0/emissiveFactor", add_floats("VEC3", 0, 1, 0.5f));
    assert_floats(material_of(0)->desc.emissive, 0, 2, 1);
    load_pointer("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", three);
    assert_floats(material_of(0)->desc.emissive, 3, 1.5f, 0);
    pose(PEN_INDEX_NONE, 0);
    assert_floats(material_of(0)->desc.emissive, 2, 1, 0);
    load_pointer("/materials/0/normalTexture/extensions/KHR_texture_transform/offset",
                 add_floats("VEC2", 5, 6));
    assert_floats(material_of(0)->maps[PEN_MAP_NORMAL].offset, 5, 6);
    load_pointer("/materials/1/alphaCutoff", three);
    assert_true(material_of(0)->desc.alpha_cutoff == 0.5f);
    load_pointer("/extensions/KHR_lights_punctual/lights/0/intensity", three);
    assert_true(model_light(0).intensity == 3 && model_light(1).intensity == 3);
    load_pointer("/cameras/0/orthographic/ymag", three);
    assert_true(model_camera(0).height == 6);
    load_pointer("/nodes/0/extensions/KHR_node_visibility/visible",
                 add_accessor("SCALAR", 5121, false, ARRAY(uint8_t, 0)));
    assert_true(instance_at(0)->desc.flags & PEN_INSTANCE_HIDDEN &&
                model_light(1).flags & PEN_LIGHT_HIDDEN);
    pose(PEN_INDEX_NONE, 0);
    assert_true(!instance_at(0)->desc.flags && model_light(1).flags == PEN_LIGHT_CAST_SHADOWS);
}

static void faulty_animations(void **state) {
    (void)state;
    int times = add_floats("SCALAR", 0, 1), backwards = add_floats("SCALAR", 1, 0);
    int not_finite = add_floats("SCALAR", 0, NAN);
    assert_warns("\"/nodes/0/extras/heat\" cannot be animated",
                 TRIANGLE CLIPS(CLIP(POINTER("/nodes/0/extras/heat"), "")), times, times);
    assert_warns("\"/nodes/7/scale\" cannot be animated",
                 TRIANGLE CLIPS(CLIP(POINTER("/nodes/7/scale"), "")), times, 0);
    assert_warns("samplers[0].input: the times run backwards",
                 TRIANGLE CLIPS(CLIP(NODE(0, "scale"), "")), backwards, 0);
    assert_loads(TRIANGLE CLIPS(CLIP(NODE(0, "weights"), "")), times, times);
    assert_loads(TRIANGLE CLIPS(CLIP("'path':'scale'", "")), times, 0);
    assert_warns("samplers[0].input: holds a number that is not finite",
                 TRIANGLE CLIPS(CLIP(NODE(0, "scale"), "")), not_finite, 0);
    assert_warns("samplers[0].output: has 3 elements, but 2 keyframes need 6",
                 TRIANGLE CLIPS(CLIP(NODE(0, "scale"), CUBIC)), times, 0);
    assert_warns("samplers[0].output: has 3 components, but its target takes 4",
                 TRIANGLE CLIPS(CLIP(NODE(0, "rotation"), "")), times, 0);
    assert_warns("channels[0].target.node: there is no node 1",
                 TRIANGLE CLIPS(CLIP(NODE(1, "scale"), "")), times, 0);
    assert_warns("channels[0].sampler: there is no sampler 0",
                 TRIANGLE CLIPS("{'channels':[{'sampler':0,'target':{" NODE(0, "scale") "}}]}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(three_interpolations),
        document_test(rotations_take_the_short_arc_at_even_speed),
        document_test(an_animated_matrix_keeps_its_other_parts),
        document_test(all_plays_the_clips_that_do_not_clash),
        document_test(morph_weights_come_from_the_mesh_the_node_or_a_clip),
        document_test(skins_follow_their_joints_and_not_their_node),
        document_test(skinned_normals_stay_square_and_mirrored_faces_outward),
        mapped_test(pointers_reach_materials_lights_cameras_and_visibility),
        document_test(faulty_animations)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
