#include "scene/scene.h"
#include "scenes.h"
#include "showcase.h"

static void the_light_count_is_exactly_as_asked(void **state) {
    showcase *show;
    add_light(*state, sun_light(all(-1), 1));
    assert_ok(showcase_create(*state, 0, &show));
    uint32_t bare_instances = info_of(*state).instance_count;
    const uint32_t counts[] = {1, SHOWCASE_DEFAULT_LIGHTS, 30, 50000, 0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_ok(showcase_set_light_count(show, counts[i]));
        assert_ok(showcase_set_time(show, (float)i));
        assert_int_equal(info_of(*state).light_count, counts[i] + 1);
    }
    assert_int_equal(info_of(*state).instance_count, bare_instances);
    showcase_destroy(show);
}

static void time_alone_decides_where_the_lights_are(void **state) {
    enum { LIGHTS = 500 };
    static float at_start[LIGHTS][3];
    pen_scene *scene = *state;
    showcase *show;
    assert_ok(showcase_create(scene, LIGHTS, &show));
    memcpy(at_start, scene->light_positions.items, sizeof at_start);
    assert_ok(showcase_set_time(show, 7));
    assert_memory_not_equal(at_start, scene->light_positions.items, sizeof at_start);
    assert_ok(showcase_set_time(show, 0));
    assert_memory_equal(at_start, scene->light_positions.items, sizeof at_start);

    uint64_t revision = scene->revision;
    assert_ok(showcase_set_time(show, 0));
    assert_int_equal(scene->revision, revision);
    assert_ok(pen_scene_remove_lights(scene, &(pen_light_id){scene->lights.ids.items[300]}, 1));
    assert_ok(showcase_set_time(show, 1));
    assert_int_equal(info_of(scene).light_count, LIGHTS - 1);
    showcase_destroy(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(the_light_count_is_exactly_as_asked),
                                       scene_test(time_alone_decides_where_the_lights_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
