/* Edits to a stage, their markers, their history, and the scene file that holds them. */
#include "model_files.h"

#include "dragging.h"
#include "light_editing.h"
#include "lux_meter.h"
#include "object_editing.h"
#include "picking.h"

enum { WIDTH = 400, HEIGHT = 200 }; /* at the origin, a unit is 20 pixels */

static editor edit;
static app_error error;

#define DO(call) require(call, "%s: %s", #call, error.text)

/* Two triangles in boxes of side 2, around (-2, 0, 0) and (2, 0, 0). */
static const char *put_model(const char *name) {
    return put_text(name, "o left\nv -3 -1 0\nv -1 -1 0\nv -1 1 0\nf 1 2 3\n"
                          "o right\nv 1 -1 0\nv 3 -1 0\nv 3 1 0\nf 4 5 6\n");
}

static void open_file(const char *path) {
    editor_free(&edit);
    setup wanted;
    setup_init(&wanted);
    render_options options;
    stage *shown = stage_create(NULL, &error);
    DO(setup_add_input(&wanted, path, &error) && stage_load(shown, &wanted, &options, &error));
    setup_free(&wanted);
    DO(editor_init(&edit, shown, &options, &error) && editor_apply(&edit, &error));
}

static int open_model(void **state) {
    (void)state;
    open_file(put_model("pair.obj"));
    pen_camera_desc front = {.struct_size = sizeof front, .eye = {0, 0, 5}, .fov_y = (float)M_PI_2};
    edit.options.exposure_auto = edit.options.env_intensity_auto = 0;
    DO(editor_move_camera(&edit, &front, &error));
    return 0;
}

static int close_model(void **state) {
    (void)state;
    editor_free(&edit);
    edit = (editor){0};
    return 0;
}

static void assert_point(const float got[3], double x, double y, double z) {
    assert_near(got[0], x, 1e-4);
    assert_near(got[1], y, 1e-4);
    assert_near(got[2], z, 1e-4);
}

static pen_light_desc chosen_light(void) {
    pen_light_desc light;
    assert_true(editor_get_light(&edit, &light));
    return light;
}

static void set_key(const char *name, const char *text) {
    DO(editor_set_light_key(&edit, name, text, &error));
    history_end_step(&edit.past);
}

/* Takes hold of the marker at that point, which must be of this kind, and drags it in two parts. */
static void drag(gizmo_kind kind, float x, float y, double dx, double dy) {
    gizmos shapes = {0};
    DO(gizmos_build(&shapes, &edit, &(gizmo_view){&edit.camera, WIDTH, HEIGHT}, &error));
    const gizmo_marker *marker = gizmos_pick(&shapes, x, y, 3);
    require(marker && marker->kind == kind, "there is no marker of kind %d at %g, %g", kind, x, y);
    drag_begin(&edit, marker);
    for (int half = 0; half < 2; half++)
        DO(drag_marker(&edit, kind, dx / 2, dy / 2, HEIGHT, false, &error));
    gizmos_free(&shapes);
}

static pen_scene_info measure(void) {
    pen_scene_info info = {.struct_size = sizeof info};
    assert_ok(pen_scene_get_info(editor_scene(&edit), &info));
    return info;
}

static void a_light_and_its_target_follow_the_pointer(void **state) {
    (void)state;
    DO(editor_add_light(&edit, PEN_LIGHT_SPOT, 0, &error));
    set_key("position", "-2,0,3");
    assert_point(chosen_light().direction, 2, 0, -3); /* it still shines at the origin */
    drag(GIZMO_LIGHT, 100, 100, 0, -50);
    assert_point(chosen_light().position, -2, 1, 3);
    drag(GIZMO_TARGET, 200, 100, 40, 0);
    assert_point(chosen_light().direction, 4, -1, -3);
    drag(GIZMO_X, 132, 50, 50, 37); /* only what runs along the axis counts */
    assert_point(chosen_light().position, -1, 1, 3);

    DO(editor_undo(&edit, &error) && editor_undo(&edit, &error)); /* a whole drag each */
    assert_point(chosen_light().position, -2, 1, 3);
    assert_point(chosen_light().direction, 2, -1, -3);
}

static void a_cone_has_its_angle_and_nothing_behind_the_eye_is_marked(void **state) {
    (void)state;
    DO(editor_add_light(&edit, PEN_LIGHT_SPOT, 0, &error));
    set_key("position", "0,0,3");
    set_key("outer", "45");
    edit.chosen = (selection){0};
    gizmos shapes = {0};
    gizmo_view view = {&edit.camera, WIDTH, HEIGHT};
    DO(gizmos_build(&shapes, &edit, &view, &error));
    double reach = 3 * sqrt(0.5); /* of the cone's sides, along the axis and across it */
    const float *rim = shapes.lines.items[0].to;
    assert_near(hypot(rim[0] - 200.0, rim[1] - 100.0), 100 * reach / (2 + reach), 1e-3);
    edit.camera.eye[2] = 2;
    DO(gizmos_build(&shapes, &edit, &view, &error));
    assert_int_equal(shapes.markers.count, 0);
    gizmos_free(&shapes);
}

static void units_and_types_change_the_number_but_not_the_light(void **state) {
    (void)state;
    DO(editor_add_light(&edit, PEN_LIGHT_POINT, 0, &error));
    set_key("position", "0,0,2");
    set_key("intensity", "12");
    DO(editor_set_light_unit(&edit, LIGHT_UNIT_LUMENS, &error));
    assert_near(chosen_light().intensity, 12 * 4 * M_PI, 1e-2);
    set_key("type", "rect"); /* a Lambertian face gives pi lumens for each candela */
    assert_near(chosen_light().intensity, 12 * M_PI, 1e-2);
    set_key("size", "2,3");
    DO(editor_set_light_unit(&edit, LIGHT_UNIT_NITS, &error));
    assert_near(chosen_light().intensity, 12.0 / 6, 1e-3);
    set_key("type", "directional");
    assert_near(chosen_light().intensity, 12.0 / 4, 1e-3);
    assert_point(chosen_light().direction, 0, 0, -2);

    const char *const *types = params_find(&light_params, "type")->choices;
    for (const char *const *from = types; *from; from++)
        for (const char *const *to = types; *to; to++) {
            set_key("type", *from);
            DO(editor_set_light_unit(&edit, LIGHT_UNIT_NITS, &error));
            set_key("type", *to);
        }
    set_key("type", "directional");
    assert_near(chosen_light().intensity, 12.0 / 4, 0.03);
}

static void an_object_moves_and_turns_about_its_middle(void **state) {
    (void)state;
    editor_click_object(&edit, edit.instances.items[1]);
    assert_point(edit.chosen.place.position, 2, 0, 0);
    drag(GIZMO_MOVE, 240, 100, 20, -40);
    assert_point(measure().bounds_max, 4, 3, 0);
    DO(editor_turn(&edit, 2 * (float)M_PI / 3, &error));
    assert_point(edit.chosen.place.rotation, 0, 2 * M_PI / 3, 0);
    assert_point(measure().bounds_max, 3.5, 3, sqrt(0.75));

    placement place = edit.chosen.place;
    memcpy(place.rotation, (float[]){(float)M_PI_2, 0, (float)M_PI_2}, sizeof place.rotation);
    place.scale = 2;
    DO(editor_place(&edit, &place, &error));
    assert_point(measure().bounds_max, 3, 4, 2); /* its X went to Y, and its Y to Z */

    editor_click_object(&edit, edit.instances.items[1]);
    assert_int_equal(edit.chosen.kind, SELECTED_MODEL);
}

/* The scene file is the whole state, so it shows whether a step was taken exactly. */
static char *saved_text(void) {
    const char *path = scratch_file("state.json");
    size_t size;
    DO(stage_save(edit.shown, &edit.options, path, &error));
    uint8_t *bytes = get_bytes(path, &size);
    char *text = strndup((char *)bytes, size);
    free(bytes);
    return text;
}

/* Makes an edit of each kind in turn; false once there are no more. */
static bool make_edit(int step) {
    editor_follow_pose(&edit);
    placement place = edit.chosen.place;
    pen_material_desc material = {.struct_size = sizeof material};
    switch (step) {
    case 0:
        return editor_add_light(&edit, PEN_LIGHT_RECT, 0, &error);
    case 1:
        return editor_set_light_unit(&edit, LIGHT_UNIT_LUMENS, &error);
    case 2:
        return editor_duplicate_light(&edit, &error);
    case 3:
        editor_choose_light(&edit, edit.lights.items[0]);
        return editor_remove_light(&edit, &error);
    case 4:
        edit.options.tonemap = PEN_TONEMAP_AGX;
        return editor_commit_options(&edit, &error);
    case 5:
        editor_choose_object(&edit, edit.instances.items[0]);
        place = edit.chosen.place;
        place.hidden = true;
        return editor_place(&edit, &place, &error);
    case 6:
        return editor_add_model(&edit, put_model("second.obj"), &error);
    case 7:
        place.position[1] += 8;
        return editor_place(&edit, &place, &error);
    case 8:
        assert_ok(pen_scene_get_material(editor_scene(&edit), edit.materials.items[0], &material));
        material.roughness = 0.125f;
        return editor_set_material(&edit, edit.materials.items[0], &material, &error);
    default:
        return editor_remove_model(&edit, 0, &error);
    }
}

enum { EDITS = 10 };

static void every_edit_is_undone_and_redone_exactly(void **state) {
    (void)state;
    char *texts[EDITS + 1] = {saved_text()};
    for (int step = 0; step < EDITS; step++) {
        DO(make_edit(step));
        history_end_step(&edit.past);
        texts[step + 1] = saved_text();
        assert_string_not_equal(texts[step], texts[step + 1]);
    }
    for (int turn = 1; turn <= 2 * EDITS; turn++) {
        DO((turn <= EDITS ? editor_undo : editor_redo)(&edit, &error));
        char *text = saved_text();
        assert_string_equal(text, texts[abs(EDITS - turn)]);
        assert_int_equal(history_is_saved(&edit.past), turn == EDITS);
        free(text);
    }
    assert_false(history_can_redo(&edit.past));
    for (int i = 0; i <= EDITS; i++)
        free(texts[i]);
}

static void a_scene_file_holds_the_edits(void **state) {
    (void)state;
    for (int step = 0; step < EDITS - 1; step++)
        DO(make_edit(step));
    const char *path = scratch_file("scene.json");
    DO(editor_save(&edit, path, &error));
    assert_true(history_is_saved(&edit.past));
    pen_light_desc light = {.struct_size = sizeof light};
    assert_ok(pen_scene_get_light(editor_scene(&edit), edit.lights.items[0], &light));

    open_file(path);
    assert_int_equal(measure().triangle_count, 3);
    assert_point(measure().bounds_max, 3, 9, 0);
    assert_int_equal(edit.lights.count, 1);
    editor_choose_light(&edit, edit.lights.items[0]);
    pen_light_desc opened = chosen_light();
    assert_memory_equal(&opened, &light, sizeof light);
}

static void looking_around_is_no_edit_and_a_new_edit_ends_redo(void **state) {
    (void)state;
    assert_true(history_is_saved(&edit.past) && !history_can_undo(&edit.past));
    DO(make_edit(0) && editor_save(&edit, scratch_file("scene.json"), &error));
    DO(editor_undo(&edit, &error) && make_edit(4));
    assert_false(history_can_redo(&edit.past) || history_is_saved(&edit.past));
    assert_int_equal(edit.lights.count, 0);
    assert_false(editor_add_model(&edit, scratch_file("missing.obj"), &error));
    assert_int_equal(edit.models.count, 1);
}

static void picks_markers_and_lux_agree_through_a_shifted_lens(void **state) {
    (void)state;
    pen_camera_desc camera = edit.camera;
    camera.shift[0] = -0.25f;
    camera.shift[1] = 0.1f;
    camera.pixel_aspect = 2;
    DO(editor_move_camera(&edit, &camera, &error) &&
       editor_add_light(&edit, PEN_LIGHT_POINT, 0, &error));
    set_key("position", "2.5,-0.5,0");
    const float at[2] = {300 + 25, 120 + 10};
    drag(GIZMO_LIGHT, at[0], at[1], 10, 0);
    assert_point(chosen_light().position, 3.5, -0.5, 0);
    set_key("position", "2.5,-0.5,2");
    set_key("intensity", "1000");

    pen_renderer *renderer;
    assert_ok(pen_renderer_create(
        &(pen_renderer_desc){sizeof(pen_renderer_desc), .adapter = "software"}, &renderer));
    pick probe;
    DO(pick_begin(&probe, renderer, editor_scene(&edit), &edit.camera, at, (float[]){WIDTH, HEIGHT},
                  &error));
    for (int done = 0; !done;)
        assert_ok(pen_render_poll(renderer, &done));
    float point[3];
    pen_instance_id hit = pick_result(&probe, editor_scene(&edit), point);
    assert_string_equal(pen_scene_get_name(editor_scene(&edit), hit.value), "right");
    assert_point(point, 2.5, -0.5, 0);

    lux_meter meter = {0};
    pen_render_desc desc = {sizeof desc, .width = WIDTH, .height = HEIGHT, .samples = 1,
                            .view = PEN_VIEW_ILLUMINANCE};
    pen_image_desc image;
    size_t count = 0;
    char text[LUX_READING_MAX];
    DO(params_set(&option_params, &edit.options, NULL, "env", "none", &error) &&
       editor_apply(&edit, &error) && lux_meter_begin_frame(&meter, &desc, &image, &count, &error));
    assert_ok(pen_render(renderer, editor_scene(&edit), &edit.camera, &desc, &image, count));
    lux_meter_end_frame(&meter);
    assert_string_equal(lux_meter_read(&meter, at[0] / WIDTH, at[1] / HEIGHT, text), "250 lx");
    assert_string_equal(lux_meter_read(&meter, 1, 0.5, text), "");
    lux_meter_free(&meter);
    pen_renderer_destroy(renderer);
}

static void what_is_chosen_can_be_framed(void **state) {
    (void)state;
    edit.options.size[0] = edit.options.size[1] = HEIGHT;
    editor_choose_object(&edit, edit.instances.items[1]);
    assert_true(editor_sees_chosen(&edit));
    placement place = edit.chosen.place;
    place.position[0] = 6;
    place.scale = 2;
    DO(editor_place(&edit, &place, &error));
    assert_false(editor_sees_chosen(&edit));

    DO(editor_frame_chosen(&edit, &error));
    assert_point(edit.camera.eye, 6, 0, 4); /* a radius of 2 sqrt(2), at 45 degrees */
    assert_point(edit.camera.target, 6, 0, 0);
    assert_true(editor_sees_chosen(&edit));
    place.scale = 4;
    DO(editor_place(&edit, &place, &error));
    assert_false(editor_sees_chosen(&edit));
}

#define EDITING(test) cmocka_unit_test_setup_teardown(test, open_model, close_model)

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITING(a_light_and_its_target_follow_the_pointer),
        EDITING(a_cone_has_its_angle_and_nothing_behind_the_eye_is_marked),
        EDITING(units_and_types_change_the_number_but_not_the_light),
        EDITING(an_object_moves_and_turns_about_its_middle),
        EDITING(every_edit_is_undone_and_redone_exactly),
        EDITING(a_scene_file_holds_the_edits),
        EDITING(looking_around_is_no_edit_and_a_new_edit_ends_redo),
        EDITING(picks_markers_and_lux_agree_through_a_shifted_lens),
        EDITING(what_is_chosen_can_be_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
