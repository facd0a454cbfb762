/* Lights with a size give what photometry's closed forms say, and show their shape. */
#include "lamps.h"

static const vector DOWN = {0, 0, -1};

static bench *lit_by(void **state, pen_material_desc floor, pen_light_desc light) {
    bench *b = start_with_floor(state, floor);
    add_light(b->scene, light);
    return b;
}

/* With one sample, so there is no noise to average away. */
static void assert_each(void **state, const pen_light_desc *lights, size_t count,
                        double (*expected)(const pen_light_desc *light, vector at)) {
    for (size_t i = 0; i < count; i++) {
        bench *b = lit_by(state, lambertian(1), lights[i]);
        draw(b);
        assert_lux(b, 1, 0.01, expected, &lights[i]);
    }
}

static void a_rect_follows_lamberts_formula(void **state) {
    const pen_light_desc rects[] = {
        lamp(PEN_LIGHT_RECT, vec(0.1, 0, 0.5), DOWN, 0.8, 0.3),
        lamp(PEN_LIGHT_RECT, vec(0, 0.1, 0.02), DOWN, 0.3, 0.5),
        lamp(PEN_LIGHT_RECT, vec(-0.2, 0.1, 0.3), vec(1, 0.3, -0.5), 0.4, 0.2),
        lamp(PEN_LIGHT_RECT, vec(-0.3, 0, 0.05), vec(1, 0.2, -0.2), 0.5, 0.6), /* half sunk */
        lamp(PEN_LIGHT_RECT, vec(30, 0, 900), DOWN, 0.01, 0.02),
        lamp(PEN_LIGHT_RECT, vec(0, 0, 1), DOWN, 500, 500)};
    assert_each(state, rects, COUNT_OF(rects), rect_lux);
}

/* Of one that is parallel to the floor. */
static double disc_lux(const pen_light_desc *disc, vector at) {
    const vector offset = minus(from_floats(disc->position), at);
    const double far = dot(offset, offset), aside = far - offset.z * offset.z;
    const double size = (double)disc->radius * disc->radius;
    return M_PI / 2 * (1 - (far - size) / sqrt(pow(far + size, 2) - 4 * aside * size));
}

static void a_disc_follows_its_closed_form(void **state) {
    const pen_light_desc discs[] = {lamp(PEN_LIGHT_DISC, vec(0.1, 0, 0.5), DOWN, 0.3, 0),
                                    lamp(PEN_LIGHT_DISC, vec(0, 0, 0.1), DOWN, 0.3, 0),
                                    lamp(PEN_LIGHT_DISC, vec(0, 0, 0.02), DOWN, 0.3, 0),
                                    lamp(PEN_LIGHT_DISC, vec(3, 0, 20), DOWN, 0.01, 0)};
    assert_each(state, discs, COUNT_OF(discs), disc_lux);
}

/* Its outline is a circle. */
static double sphere_lux(const pen_light_desc *sphere, vector at) {
    const vector offset = minus(from_floats(sphere->position), at), axis = unit(offset);
    const double sine = sphere->radius / length(offset), cosine = sqrt(1 - sine * sine);
    if (offset.z >= sphere->radius)
        return M_PI * sine * sine * axis.z;
    /* Rings around the axis, each cut by the horizon. */
    double sum = 0;
    for (int ring = 0; ring < 200; ring++) {
        const double along = 1 - (1 - cosine) * (ring + 0.5) / 200;
        const double level = along * axis.z,
                     swing = sqrt((1 - along * along) * (1 - axis.z * axis.z));
        const double arc = acos(fmax(fmin(-level / swing, 1), -1));
        sum += 2 * (level * arc + swing * sin(arc)) * (1 - cosine) / 200;
    }
    return sum;
}

static void a_sphere_follows_its_closed_form(void **state) {
    const pen_light_desc spheres[] = {lamp(PEN_LIGHT_POINT, vec(0.1, 0, 0.5), DOWN, 0.3, 0),
                                      lamp(PEN_LIGHT_POINT, vec(1, 0, 0.1), DOWN, 0.4, 0),
                                      lamp(PEN_LIGHT_POINT, vec(1, 0, -0.1), DOWN, 0.4, 0),
                                      lamp(PEN_LIGHT_POINT, vec(0.7, 0, 0.01), DOWN, 0.03, 0)};
    assert_each(state, spheres, COUNT_OF(spheres), sphere_lux);
}

/* The sum over the faces of a prism of 128 sides. */
static double tube_lux(const pen_light_desc *tube, vector at) {
    const vector axis = unit(from_floats(tube->direction)), half = scaled(axis, tube->length / 2);
    const vector first = unit(cross(axis, vec(0.3, 1, 0))), second = cross(axis, first);
    double sum = 0;
    for (int side = 0; side < 128; side++) {
        vector out[2], corners[4];
        for (int i = 0; i < 2; i++) {
            const double turn = (side + i) * M_PI / 64;
            out[i] =
                scaled(plus(scaled(first, cos(turn)), scaled(second, sin(turn))), tube->radius);
            corners[i] = plus(plus(from_floats(tube->position), out[i]), half);
            corners[3 - i] = minus(corners[i], scaled(half, 2));
        }
        if (dot(plus(out[0], out[1]), minus(at, corners[0])) > 0)
            sum += polygon_lux(corners, 4, at);
    }
    return sum;
}

static void a_tube_gives_what_its_faces_sum_to(void **state) {
    const pen_light_desc tubes[] = {
        lamp(PEN_LIGHT_TUBE, vec(0, 0, 0.4), vec(1, 0.4, 0), 0.015, 1.2),
        lamp(PEN_LIGHT_TUBE, vec(0, 0, 0.2), vec(1, 0, 0), 0.1, 0.4),
        lamp(PEN_LIGHT_TUBE, vec(0.7, 0, 0.1), vec(0.1, 0, 1), 0.05, 1)};
    assert_each(state, tubes, COUNT_OF(tubes), tube_lux);
}

/* What a screen over x > 0, half way up, leaves of a rect that faces down. */
static double screened_lux(const pen_light_desc *rect, vector at) {
    vector corners[4];
    rect_corners(rect, corners);
    for (int i = 0; i < 4; i++)
        corners[i].x = fmin(corners[i].x, -at.x);
    return polygon_lux(corners, 4, at);
}

static void a_penumbra_holds_the_light_of_the_part_in_view(void **state) {
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(0, 0, 1), DOWN, 1.4, 0.6);
    bench *b = lit_by(state, lambertian(1), rect);
    add(b, lambertian(0), (placing){.shape = PEN_SHAPE_PLANE, .size = {4, 4}, .at = {2, 0, 0.5f}});
    b->desc.samples = 2048;
    draw(b);
    assert_lux(b, 8, 0.01, screened_lux, &rect);
}

static pen_material_desc metal(float roughness) {
    pen_material_desc desc = ggx(all(1), 1, roughness);
    desc.flags |= PEN_MATERIAL_CONSERVE_ENERGY;
    return desc;
}

/* How far outside the outline of a lamp over the origin a point lies. */
static double past_outline(const pen_light_desc *light, vector at) {
    if (light->type == PEN_LIGHT_RECT)
        return fmax(fabs(at.x) - light->size[0] / 2, fabs(at.y) - light->size[1] / 2);
    if (light->type == PEN_LIGHT_TUBE)
        return fmax(fabs(at.x) - light->length / 2, fabs(at.y) - light->radius);
    return length(at) - light->radius;
}

static void assert_shows_outline(const bench *b, const pen_light_desc *light) {
    for (int i = 0; i < SIDE * SIDE; i++) {
        const double past = past_outline(light, floor_at(b, i % SIDE, i / SIDE));
        if (fabs(past) > 0.04)
            assert_near(b->pixels[i / SIDE][i % SIDE][1], past < 0, 0.03);
    }
}

static void mirrors_show_each_shape_and_so_does_the_camera_if_asked(void **state) {
    const vector above = {0, 0, 0.5};
    pen_light_desc lights[] = {lamp(PEN_LIGHT_RECT, above, DOWN, 0.7, 0.3),
                               lamp(PEN_LIGHT_DISC, above, DOWN, 0.35, 0),
                               lamp(PEN_LIGHT_POINT, above, DOWN, 0.3, 0),
                               lamp(PEN_LIGHT_TUBE, above, vec(1, 0, 0), 0.1, 0.8)};
    for (pen_light_desc *light = lights; light < lights + COUNT_OF(lights); light++) {
        bench *b = lit_by(state, metal(0), *light);
        b->desc.samples = 32;
        draw(b);
        assert_shows_outline(b, light);

        for (int visible = 0; visible < 2; visible++) {
            b = start(state);
            b->camera.eye[2] = -5;
            light->flags |= visible ? PEN_LIGHT_VISIBLE : 0;
            add_light(b->scene, *light);
            draw(b);
            if (visible)
                assert_shows_outline(b, light);
            else
                assert_near(mean(b, 1), 0, 0);
        }
    }
}

static void showing_a_lamp_leaves_the_exposure_alone(void **state) {
    float stops[2];
    for (int visible = 0; visible < 2; visible++) {
        pen_light_desc bulb = lamp(PEN_LIGHT_POINT, vec(0, 0, 2), DOWN, 0.3, 0);
        bulb.flags |= visible ? PEN_LIGHT_VISIBLE : 0;
        bench *b = lit_by(state, lambertian(0.5f), bulb);
        b->camera.eye[2] = 5;
        b->desc.flags |= PEN_RENDER_AUTO_EXPOSURE;
        draw(b);
        assert_int_equal(b->pixels[MIDDLE][MIDDLE][1] > 0.5, visible);
        pen_frame_stats stats = {.struct_size = sizeof stats};
        assert_ok(pen_renderer_get_stats(b->renderer, &stats));
        stops[visible] = stats.exposure_ev;
    }
    assert_near(stops[1], stops[0], 0.1);
}

/* The quad is found by other code: the tree of triangles, and scattered rays. */
static void a_rect_equals_a_glowing_quad_at_every_roughness(void **state) {
    const pen_light_desc rect = lamp(PEN_LIGHT_RECT, vec(0.2, 0, 0.6), vec(-0.3, 0, -1), 0.7, 0.4);
    const pen_material_desc floors[] = {lambertian(1), metal(0.1f), metal(0.3f), metal(0.7f),
                                        ggx(all(0.1), 0, 0.2)};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        bench *b = lit_by(state, floors[i], rect);
        b->desc.samples = 64;
        draw(b);
        const bench by_rect = *b;
        b = start_with_floor(state, floors[i]);
        add_glowing_twin(b, &rect);
        b->desc.samples = 64;
        b->desc.bounces = 1;
        draw(b);
        assert_near(mean(b, 1) / mean(&by_rect, 1), 1, 0.01);
        double misplaced = 0;
        for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
            misplaced += fabsf(b->pixels[pixel / SIDE][pixel % SIDE][1] -
                               by_rect.pixels[pixel / SIDE][pixel % SIDE][1]);
        assert_near(misplaced / (SIDE * SIDE) / mean(b, 1), 0, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rect_follows_lamberts_formula),
        cmocka_unit_test(a_disc_follows_its_closed_form),
        cmocka_unit_test(a_sphere_follows_its_closed_form),
        cmocka_unit_test(a_tube_gives_what_its_faces_sum_to),
        cmocka_unit_test(a_penumbra_holds_the_light_of_the_part_in_view),
        cmocka_unit_test(mirrors_show_each_shape_and_so_does_the_camera_if_asked),
        cmocka_unit_test(showing_a_lamp_leaves_the_exposure_alone),
        cmocka_unit_test(a_rect_equals_a_glowing_quad_at_every_roughness),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
