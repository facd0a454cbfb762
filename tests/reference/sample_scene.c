#include "sample_scene.h"

static vector in_sample_scene(const sample_scene *place, vector at) {
    return plus(place->origin, scaled(at, place->scale));
}

static pen_material_desc material_for(size_t index) {
    pen_material_desc kinds[] = {ggx(vec(0.8, 0.3, 0.2), 0, 0.4), ggx(vec(0.9, 0.7, 0.4), 1, 0.5),
                                 matt(vec(0.1, 0.2, 0.3)), ggx(vec(0.3, 0.7, 0.4), 0.5, 0.6),
                                 ggx(vec(0.5, 0.4, 0.9), 0.5, 0.45)};
    to_floats(all(0.3), kinds[2].specular_color);
    kinds[3].shading = PEN_SHADING_GGX_TEXTBOOK;
    return kinds[index % COUNT_OF(kinds)];
}

sample_scene make_sample_scene_at(pen_scene *scene, sample_scene_things things, double scale,
                                  vector origin) {
    sample_scene place = {.scene = scene, .scale = scale, .origin = origin};
    place.camera = camera_at(in_sample_scene(&place, vec(3.1, 6.3, 8.2)),
                             in_sample_scene(&place, vec(0.2, 0, 0.6)));
    add_level_square(scene, add_material(scene, ggx(all(0.6), 0, 0.7)), origin, 12 * scale);
    pen_mesh_id box = add_shape(scene, PEN_SHAPE_BOX, vec(1, 1.4, 0.8), 0, 0);
    pen_mesh_id curved[] = {
        add_shape(scene, PEN_SHAPE_SPHERE, all(0.8 * scale), 24, 12),
        add_shape(scene, PEN_SHAPE_TORUS, scaled(vec(0.6, 0.3, 0), scale), 24, 12)};
    for (int i = 0; i < 9; i++) {
        /* The mesh carries the scale of the curved things, and the transform that of the boxes. */
        vector stretch = scaled(vec(i % 4 == 1 ? -1 : 1, 1 + 0.3 * (i % 3), 1), things ? 1 : scale);
        int row = i / 3;
        vector at = in_sample_scene(&place, vec(2.9 * (i % 3 - 1), 0.65, 2.7 * (row - 1)));
        add_instance(scene,
                     placed(things ? curved[i % 2] : box, add_material(scene, material_for(i)), at,
                            i % 2 * 0.4, i * 0.7, stretch));
    }
    return place;
}

sample_scene make_sample_scene(pen_scene *scene, sample_scene_things things) {
    return make_sample_scene_at(scene, things, 1, all(0));
}

static vector random_within(uint64_t *seed, vector low, vector high) {
    double x = random_between(seed, low.x, high.x), y = random_between(seed, low.y, high.y);
    return vec(x, y, random_between(seed, low.z, high.z));
}

void scatter_lights(const sample_scene *place, uint64_t seed, size_t count, double range) {
    double scale = place->scale, highest = fmin(range / 2, 4);
    for (size_t i = 0; i < count; i++) {
        vector at = random_within(&seed, vec(-6, 0.2, -6), vec(6, 0.2 + highest, 6));
        pen_light_desc light = point_light(in_sample_scene(place, at), scale * scale);
        to_floats(random_within(&seed, all(0), all(1)), light.color);
        if (range < PEN_RANGE_UNLIMITED)
            light.range = (float)(scale * range * random_between(&seed, 0.5, 1));
        light.type = i % 3 ? PEN_LIGHT_POINT : PEN_LIGHT_SPOT;
        light.cone = (uint32_t)(i % 2);
        to_floats(random_within(&seed, all(-1), vec(1, 0.2, 1)), light.direction);
        light.outer_angle = (float)random_between(&seed, 0.2, 2);
        light.inner_angle = light.outer_angle * (float)random_between(&seed, 0, 0.9);
        light.falloff = i % 7 < 3 ? (uint32_t)(i % 7) : PEN_FALLOFF_GLTF;
        to_floats(vec(0.5 * scale * scale, 0.2 * scale, 0.7), light.attenuation);
        add_light(place->scene, light);
    }
}
