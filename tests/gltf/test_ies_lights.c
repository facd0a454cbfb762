#include "document.h"

#define USES                                                                                       \
    "'extensionsRequired':['EXT_lights_ies'],'extensions':{'EXT_lights_ies':{'lights':[{'"         \
    "bufferView':%d}]}},"
#define NODES                                                                                      \
    "'nodes':[{'name':'lamp','rotation':[0,0,0.7071068,0.7071068],'scale':[3,3,3],'extensions':{'" \
    "EXT_lights_ies':{'light':0,'multiplier':2,'color':[1,0.5,0]}}}]"

static void a_node_places_and_scales_a_profile(void **state) {
    (void)state;
    static const char file[] = "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 9 0 180 0 100 50\n";
    assert_loads(USES NODES, add_view(file, sizeof file - 1, ""));
    const pen_light_desc light = model_light(0);
    assert_floats(light.direction, 0, 0, -1);
    assert_floats(light.up, -1, 0, 0);
    assert_floats(light.color, 1, 0.5f, 0);
    float peak;
    assert_ok(pen_scene_convert_light_intensity(doc.scene, &light, PEN_UNIT_CANDELAS, &peak));
    assert_near(peak, 200, 1e-3);
    assert_ok(pen_scene_remove_model(doc.scene, doc.model));
    assert_int_equal(doc.scene->profiles.count, 0);
}

static void a_broken_profile_costs_its_lights(void **state) {
    (void)state;
    const int view = add_view("TILT=NONE\n1 x", 13, "");
    assert_warns("line 2", USES NODES, view);
    assert_int_equal(scene_info().light_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {document_test(a_node_places_and_scales_a_profile),
                                       document_test(a_broken_profile_costs_its_lights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
