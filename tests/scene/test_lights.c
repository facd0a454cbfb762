#include "scene/scene.h"
#include "scenes.h"

enum { MANY = 300000, SOME = 3 * PEN_LIGHT_BLOCK };

static pen_light_id ids[MANY];
static float values[MANY][3];

static void add_row_of_lights(pen_scene *scene, size_t count) {
    for (size_t i = 0; i < count; i++)
        ids[i] = add_light(scene, spot_light(vec((double)i, 1, 0), all(0), 1, 0, 1));
}

static pen_light_desc light_of(const pen_scene *scene, pen_light_id id) {
    pen_light_desc desc = {.struct_size = sizeof desc};
    assert_ok(pen_scene_get_light(scene, id, &desc));
    return desc;
}

static void bad_lights_are_refused_by_field_and_index(void **state) {
    pen_light_desc good = PEN_LIGHT_DESC_INIT, descs[] = {good, good};
    const float nan = NAN;
    for (size_t offset = 4; offset < sizeof good; offset += 4) {
        if (offset >= offsetof(pen_light_desc, profile) && offset < offsetof(pen_light_desc, up))
            continue; /* ids, which are stale and not invalid */
        descs[1] = good;
        memcpy((char *)&descs[1] + offset, &nan, sizeof nan);
        assert_fails(pen_scene_add_lights(*state, descs, 2, NULL), PEN_ERROR_INVALID_ARGUMENT,
                     "descs[1]: pen_light_desc.");
    }
    descs[1] = sun_light(all(0), 1);
    assert_fails(pen_scene_add_lights(*state, descs, 2, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "direction has no length");
    descs[0].falloff = PEN_FALLOFF_POLYNOMIAL;
    descs[0].attenuation[2] = 0;
    assert_fails(pen_scene_add_lights(*state, descs, 2, NULL), PEN_ERROR_INVALID_ARGUMENT,
                 "descs[0]: pen_light_desc.attenuation");
    assert_int_equal(info_of(*state).light_count, 0);
}

static void descs_of_older_and_newer_programs_work(void **state) {
    struct {
        pen_light_desc known;
        double later; /* as wide as the alignment, since padding could hold anything */
    } newer[] = {{point_light(all(1), 1), 0}, {point_light(all(2), 1), 0}};
    newer[0].known.struct_size = newer[1].known.struct_size = sizeof *newer;
    assert_ok(pen_scene_add_lights(*state, &newer->known, 2, ids));
    assert_near(light_of(*state, ids[1]).position[0], 2, 0);
    newer[1].later = 1;
    assert_fails(pen_scene_add_lights(*state, &newer->known, 2, ids), PEN_ERROR_UNSUPPORTED,
                 "descs[1]");

    pen_light_desc older = point_light(all(1), 1);
    older.struct_size = offsetof(pen_light_desc, decay);
    assert_near(light_of(*state, add_light(*state, older)).decay, 0, 0);
}

static void a_long_run_is_set_whole_or_not_at_all(void **state) {
    add_row_of_lights(*state, MANY);
    for (size_t i = 0; i < MANY; i++)
        to_floats(vec(0, 0, (double)i), values[i]);
    values[MANY - 1][1] = INFINITY;
    assert_fails(pen_scene_set_light_positions(*state, ids, MANY, *values, 0),
                 PEN_ERROR_INVALID_ARGUMENT, "xyz[299999]: pen_light_desc.position[1] is infinite");
    assert_near(light_of(*state, ids[1]).position[0], 1, 0);

    assert_ok(pen_scene_set_light_positions(*state, ids + 1, MANY - 2, *values, 0));
    for (size_t i = 1; i < MANY - 1; i++)
        assert_near(light_of(*state, ids[i]).position[2], i - 1, 0);
    assert_near(light_of(*state, ids[0]).position[1], 1, 0);
    assert_near(light_of(*state, ids[MANY - 1]).position[1], 1, 0);
}

static void setters_read_from_the_callers_structs(void **state) {
    add_row_of_lights(*state, 3);
    const struct {
        float xyz[3], intensity;
    } own[] = {{{1, 2, 3}, 4}, {{5, 6, 7}, 8}, {{0, 0, 0}, -1}};
    const pen_light_id orders[][3] = {{ids[0], ids[1], ids[2]}, {ids[2], ids[0], ids[1]}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const pen_light_id *order = orders[i];
        assert_ok(pen_scene_set_light_positions(*state, order, 2, own->xyz, sizeof *own));
        assert_ok(pen_scene_set_light_directions(*state, order, 2, own->xyz, sizeof *own));
        assert_ok(pen_scene_set_light_colors(*state, order, 2, own->xyz, sizeof *own));
        assert_ok(pen_scene_set_light_intensities(*state, order, 2, &own->intensity, sizeof *own));
        pen_light_desc got = light_of(*state, order[1]);
        assert_memory_equal(got.position, own[1].xyz, sizeof got.position);
        assert_memory_equal(got.direction, own[1].xyz, sizeof got.direction);
        assert_memory_equal(got.color, own[1].xyz, sizeof got.color);
        assert_near(got.intensity, 8, 0);
        assert_fails(pen_scene_set_light_directions(*state, order, 3, own->xyz, sizeof *own),
                     PEN_ERROR_INVALID_ARGUMENT, "xyz[2]");
        assert_fails(
            pen_scene_set_light_intensities(*state, order, 3, &own->intensity, sizeof *own),
            PEN_ERROR_INVALID_ARGUMENT, "values[2]");
    }
    assert_fails(pen_scene_set_light_colors(*state, ids, 2, own->xyz, 3),
                 PEN_ERROR_INVALID_ARGUMENT, "stride is 3");
    assert_ok(pen_scene_remove_lights(*state, &ids[1], 1));
    assert_fails(pen_scene_set_light_colors(*state, ids, 2, own->xyz, 0), PEN_ERROR_STALE_ID,
                 "ids[1]");
}

static void moving_one_light_stamps_one_block(void **state) {
    pen_scene *scene = *state;
    add_row_of_lights(scene, SOME);
    uint64_t before = scene->revision;
    assert_ok(pen_scene_set_light_positions(scene, &ids[PEN_LIGHT_BLOCK], 1, *values, 0));
    assert_int_equal(scene->light_stamps.count, 3);
    for (size_t block = 0; block < 3; block++) {
        assert_int_equal(scene->light_stamps.items[block].positions > before, block == 1);
        assert_true(scene->light_stamps.items[block].properties <= before);
    }
}

/* As a renderer does, copies only the blocks that are stamped after its last visit. */
static void follow_stamps(const pen_scene *scene, uint64_t *visited, float (*copy)[3]) {
    for (size_t i = 0; i < scene->lights.count; i++) {
        pen_light_stamps stamps = scene->light_stamps.items[i / PEN_LIGHT_BLOCK];
        float x = scene->light_positions.items[3 * i];
        float intensity = ((const pen_light *)scene->lights.items)[i].desc.intensity;
        if (stamps.positions > *visited)
            copy[i][0] = x;
        if (stamps.properties > *visited)
            copy[i][1] = intensity;
        assert_true(copy[i][0] == x && copy[i][1] == intensity);
    }
    *visited = scene->revision;
}

static void random_edits_keep_ids_and_stamps_right(void **state) {
    pen_scene *scene = *state;
    static float copy[SOME + 1000][3];
    size_t count = SOME;
    uint64_t seed = 1, visited = 0;
    add_row_of_lights(scene, count);
    for (size_t i = 0; i < count; i++)
        to_floats(vec((double)i, 1, 0), values[i]); /* the expected x and intensity */
    for (int step = 0; step < 600; step++) {
        size_t i = (size_t)random_between(&seed, 0, (double)count);
        float value = (float)random_between(&seed, 0, 1);
        switch ((int)random_between(&seed, 0, 4)) {
        case 0:
            assert_ok(pen_scene_remove_lights(scene, &ids[i], 1));
            ids[i] = ids[--count];
            memmove(values[i], values[count], sizeof *values);
            break;
        case 1:
            ids[count] = add_light(scene, point_light(all(value), value));
            to_floats(all(value), values[count++]);
            break;
        case 2:
            values[i][0] = value;
            assert_ok(pen_scene_set_light_positions(scene, &ids[i], 1, values[i], 0));
            break;
        default:
            values[i][1] = value;
            assert_ok(pen_scene_set_light_intensities(scene, &ids[i], 1, &value, 0));
        }
        follow_stamps(scene, &visited, copy);
    }
    assert_int_equal(info_of(scene).light_count, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(light_of(scene, ids[i]).position[0], values[i][0], 0);
        assert_near(light_of(scene, ids[i]).intensity, values[i][1], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(bad_lights_are_refused_by_field_and_index),
                                       scene_test(descs_of_older_and_newer_programs_work),
                                       scene_test(a_long_run_is_set_whole_or_not_at_all),
                                       scene_test(setters_read_from_the_callers_structs),
                                       scene_test(moving_one_light_stamps_one_block),
                                       scene_test(random_edits_keep_ids_and_stamps_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
