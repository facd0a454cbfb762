/* The hierarchy and what hangs on it: instances, lights and cameras. */
#include "document.h"

#define QUARTER_ABOUT_X "'rotation':[0.70710678,0,0,0.70710678]"
#define QUARTER_ABOUT_Z "'rotation':[0,0,0.70710678,0.70710678]"
#define LIGHTS(list) "'extensions':{'KHR_lights_punctual':{'lights':[" list "]}}"
#define LIGHT(index) "'extensions':{'KHR_lights_punctual':{'light':" #index "}}"

static void transforms_compose_whatever_the_order_of_nodes(void **state) {
    (void)state;
    assert_loads(MESH("") ",'nodes':[{'mesh':0,'name':'leaf','translation':[1,0,0],"
                          "'scale':[2,3,4]," QUARTER_ABOUT_Z "},"
                          "{'children':[2],'translation':[0,0,5]},"
                          "{'children':[0],'matrix':[-1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]}]");
    assert_corner(0, 0, 9, 0, 5);
    assert_corner(0, 1, 9, 2, 5);
    assert_corner(0, 2, 12, 0, 5);
    assert_string_equal(instance_at(0)->name, "leaf");
    assert_loads(MESH("") ",'nodes':[{'mesh':0,'rotation':[0,0,3,3]}]");
    assert_corner(0, 1, 0, 1, 0);
    assert_loads(MESH("") ",'nodes':[{'mesh':0,'rotation':[0,0,0,0]}]");
    assert_is_triangle();
}

static void one_scene_is_loaded(void **state) {
    (void)state;
#define SCENES                                                                                     \
    MESH("")                                                                                       \
    ",'nodes':[{'mesh':0},{'mesh':0},{'mesh':0}],'scene':1,"                                       \
    "'scenes':[{'nodes':[0],'name':'Caf\\u00e9'},{'nodes':[1,2]}]"
    assert_loads(SCENES);
    assert_int_equal(scene_info().instance_count, 2);
    assert_int_equal(model_info().scene_count, 2);
    const char *const names[] = {"0", "Café"};
    for (int i = 0; i < 2; i++) {
        doc.desc.scene = names[i];
        assert_loads(SCENES);
        assert_is_triangle();
    }
    doc.desc.scene = "2";
    assert_refused(PEN_ERROR_INVALID_ARGUMENT, "no scene \"2\"; the file has 2: 0 \"Café\"",
                   SCENES);
}

static void broken_hierarchies_are_refused(void **state) {
    (void)state;
    assert_bad("nodes[0].children: the node is its own descendant", "'nodes':[{'children':[0]}]");
    assert_bad("cycle", "'nodes':[{},{'children':[2,0]},{'children':[1]}]");
    assert_bad("nodes[2].children[0]: nodes[1] is already a child of nodes[0]",
               "'nodes':[{'children':[1]},{'children':[2]},{'children':[1]}]");
    assert_bad("nodes[0].children[1]: there is no node 2", "'nodes':[{'children':[1,2]},{}]");
    assert_bad("scenes[0].nodes[0]: there is no node 0", "'scenes':[{'nodes':[0]}]");
    assert_bad("scene: there is no scene 1", "'scene':1,'scenes':[{}]");
    assert_bad("nodes[0].mesh: there is no mesh 0", ONE_NODE);
    assert_bad("nodes[0].scale[1]: the number is not finite", "'nodes':[{'scale':[1,1e39,1]}]");
    assert_bad("nodes[0].matrix: expected 16 numbers, not 3", "'nodes':[{'matrix':[1,2,3]}]");
    assert_bad(
        "nodes[0]: the transform overflows",
        MESH("") ",'nodes':[{'mesh':0,'scale':[1e30,1,1]},{'children':[0],'scale':[1e30,1,1]}]");
}

static void lights_have_the_defaults_of_their_extension(void **state) {
    (void)state;
    assert_loads(
        LIGHTS("{'type':'spot','spot':{}},{'type':'point','range':0},"
               "{'type':'directional','color':[1,0.5,0],'intensity':3},"
               "{'type':'spot','range':7,'spot':{'innerConeAngle':0.1,'outerConeAngle':0."
               "2}}") ",'nodes':[{" LIGHT(0) "},{" LIGHT(1) "},{" LIGHT(2) "},{" LIGHT(3) "}]");
    pen_light_desc spot = model_light(0), sun = model_light(2), narrow = model_light(3);
    assert_int_equal(spot.type, PEN_LIGHT_SPOT);
    assert_int_equal(spot.flags, PEN_LIGHT_CAST_SHADOWS);
    assert_true(spot.falloff == PEN_FALLOFF_GLTF && spot.cone == PEN_CONE_GLTF);
    assert_true(spot.range == PEN_RANGE_UNLIMITED && model_light(1).range == PEN_RANGE_UNLIMITED);
    assert_floats(spot.direction, 0, 0, -1);
    assert_floats(&spot.inner_angle, 0, (float)M_PI_4);
    assert_int_equal(sun.type, PEN_LIGHT_DIRECTIONAL);
    assert_floats(sun.color, 1, 0.5f, 0);
    assert_true(spot.intensity == 1 && sun.intensity == 3 && narrow.range == 7);
    assert_floats(&narrow.inner_angle, 0.1f, 0.2f);
    assert_warns("lights[0].type: \"area\" is none of point, spot, directional",
                 LIGHTS("{'type':'area'}") ",'nodes':[{" LIGHT(0) "}]");
    assert_bad("nodes[0].extensions.KHR_lights_punctual.light: there is no light 0",
               "'nodes':[{" LIGHT(0) "}]");
}

static void scale_moves_and_aims_a_light_and_no_more(void **state) {
    (void)state;
    assert_loads(LIGHTS(
        "{'type':'spot','range':7,'intensity':5}") ",'nodes':["
                                                   "{'scale':[100,-100,100],'children':[1]},"
                                                   "{'name':'lamp','translation':[1,2,3]"
                                                   "," QUARTER_ABOUT_X "," LIGHT(
                                                       0) "},"
                                                          "{'scale':[0,0,0]," QUARTER_ABOUT_X
                                                          "," LIGHT(0) "},"
                                                                       "{'scale':[1e-30,1e-30,1e-"
                                                                       "30]," QUARTER_ABOUT_X
                                                                       "," LIGHT(0) "}]");
    pen_light_desc mirrored = model_light(0), collapsed = model_light(1), tiny = model_light(2);
    assert_floats(mirrored.position, 100, -200, 300);
    assert_floats(mirrored.direction, 0, -1, 0);
    assert_true(mirrored.range == 7 && mirrored.intensity == 5);
    assert_floats(collapsed.direction, 0, 1, 0);
    assert_floats(tiny.direction, 0, 1, 0);
    assert_string_equal(pen_scene_get_name(doc.scene, doc.scene->lights.ids.items[0]), "lamp");
}

static void cameras_keep_the_order_of_their_definitions(void **state) {
    (void)state;
    assert_loads(
        "'cameras':[{'type':'perspective','name':'wide','perspective':{'yfov':1,'znear':0.5}},"
        "{'type':'orthographic','orthographic':{'xmag':9,'ymag':2,'znear':0,'zfar':8}}],"
        "'nodes':[{'camera':1,'name':'plan'},"
        "{'camera':0,'name':'hero','translation':[0,-4,0],'scale':[9,9,9]," QUARTER_ABOUT_X "}]");
    pen_camera_desc wide = model_camera(0), plan = model_camera(1);
    assert_true(wide.fov_y == 1 && wide.z_near == 0.5f && wide.z_far == 0);
    assert_true(plan.projection == PEN_PROJECTION_ORTHOGRAPHIC && plan.height == 4 &&
                plan.z_far == 8);
    float view[16];
    assert_ok(pen_camera_get_matrices(&wide, 1, view, NULL));
    assert_floats(view, 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, -4, 1);
    assert_ok(pen_camera_get_matrices(&plan, 1, view, NULL));
    assert_floats(view, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    const char *const names[] = {"wide", "plan"}, *name;
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(pen_scene_get_model_camera(doc.scene, doc.model, i, &name, NULL));
        assert_string_equal(name, names[i]);
    }
    const char *const sought[] = {"wide", "hero", "plan", "none"};
    const uint32_t found[] = {0, 0, 1, PEN_INDEX_NONE};
    for (size_t i = 0; i < PEN_COUNT_OF(sought); i++) {
        uint32_t index;
        assert_ok(pen_scene_find_model_camera(doc.scene, doc.model, sought[i], &index));
        assert_int_equal(index, found[i]);
    }
    assert_loads("'cameras':[{'type':'orthographic','orthographic':{'ymag':-2}}],"
                 "'nodes':[{'camera':0}]");
    assert_true(model_camera(0).height == 4);
}

static void a_hidden_node_hides_all_below_it(void **state) {
    (void)state;
    assert_loads(
        MESH("") "," LIGHTS("{'type':'point'}") ",'nodes':[{'mesh':0},"
                                                "{'children':[2,3],'extensions':{'KHR_node_"
                                                "visibility':{'visible':false}}},"
                                                "{'mesh':0,'extensions':{'KHR_node_visibility':{'"
                                                "visible':true}}},{" LIGHT(0) "}]");
    assert_is_triangle();
    assert_int_equal(instance_at(1)->desc.flags, PEN_INSTANCE_HIDDEN);
    assert_true(model_light(0).flags & PEN_LIGHT_HIDDEN);
}

static void instances_are_placed_within_their_node(void **state) {
    (void)state;
#define INSTANCED(attributes)                                                                      \
    MESH("")                                                                                       \
    ",'nodes':[{'mesh':0,'scale':[10,10,10],"                                                      \
    "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes "}}}}]"
    int moves = add_floats("VEC3", 0, 0, 1, 0, 0, 2), sizes = add_floats("VEC3", 1, 1, 1, 2, 1, 1);
    int turns = add_accessor("VEC4", 5120, true, ARRAY(int8_t, 0, 0, 0, 127, 0, 0, 90, 90));
    assert_loads(INSTANCED("'TRANSLATION':%d,'ROTATION':%d,'SCALE':%d"), moves, turns, sizes);
    assert_int_equal(scene_info().instance_count, 2);
    assert_int_equal(scene_info().mesh_count, 1);
    assert_corner(0, 1, 10, 0, 10);
    assert_corner(1, 1, 0, 20, 20);
    assert_bad("attributes.SCALE: has 3 elements for 2 instances",
               INSTANCED("'TRANSLATION':%d,'SCALE':0"), moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        document_test(transforms_compose_whatever_the_order_of_nodes),
        document_test(one_scene_is_loaded),
        document_test(broken_hierarchies_are_refused),
        document_test(lights_have_the_defaults_of_their_extension),
        document_test(scale_moves_and_aims_a_light_and_no_more),
        document_test(cameras_keep_the_order_of_their_definitions),
        document_test(a_hidden_node_hides_all_below_it),
        document_test(instances_are_placed_within_their_node)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
