/* The benchmarks' scenes. bench/field.js defines the field in the same way for the peers. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_PER_ORBIT = 240, LIGHTS_PER_CALL = 1024, SPHERES_PER_SIDE = 20 };
static const double FLOOR_SIZE = 100;
/* Ranges are chosen so that about this many lights are within reach of a point. */
static const double OVERLAP = 32;

static const pen_camera_desc OVER_THE_FLOOR = {
    .struct_size = sizeof(pen_camera_desc), .eye = {0, 30, 60}, .z_near = 0.1f, .z_far = 200};

/* Evenly spread over [0, 1) for an irrational step. */
static double spread(size_t index, double step) {
    double value = 0.5 + (double)index * step;
    return value - floor(value);
}

/* ---- Lights ---- */

/* Gives a light its place, its range and anything else but its colour and its strength. */
typedef void place_light_fn(const void *context, size_t index, size_t count, pen_light_desc *light);

static void color_light(size_t index, pen_light_desc *light) {
    double hue = spread(index, 0.6180339887498949);
    for (int channel = 0; channel < 3; channel++) {
        double turn = fmod(hue + (3 - channel) / 3.0, 1);
        light->color[channel] = (float)fmin(fmax(fabs(6 * turn - 3) - 1, 0), 1);
    }
    light->intensity = 0.1f * light->range * light->range;
}

static bool add_orbiting_lights(bench_scene *bench, size_t count, bool rangeless,
                                place_light_fn *place, const void *context, app_error *error) {
    bench_orbits *orbits = &bench->orbits;
    *orbits = (bench_orbits){
        count, calloc(count + 1, sizeof *orbits->ids), calloc(count + 1, sizeof *orbits->centers),
        calloc(count + 1, sizeof *orbits->arms), calloc(count + 1, sizeof *orbits->positions)};
    if (!orbits->ids || !orbits->centers || !orbits->arms || !orbits->positions)
        return app_fail(error, "out of memory");
    pen_light_desc lights[LIGHTS_PER_CALL];
    for (size_t i = 0; i < count; i++) {
        size_t waiting = i % LIGHTS_PER_CALL;
        pen_light_desc *light = &lights[waiting];
        *light = (pen_light_desc)PEN_LIGHT_DESC_INIT;
        place(context, i, count, light);
        color_light(i, light);
        double phase = 2 * M_PI * spread(i, 0.7320508075688772);
        memcpy(orbits->centers[i], light->position, sizeof light->position);
        orbits->arms[i][0] = (float)(0.25 * light->range * cos(phase));
        orbits->arms[i][1] = (float)(0.25 * light->range * sin(phase));
        if (rangeless) {
            light->range = PEN_RANGE_UNLIMITED;
            light->intensity /= 2;
        }
        if ((waiting + 1 == LIGHTS_PER_CALL || i + 1 == count) &&
            !app_check(
                pen_scene_add_lights(bench->scene, lights, waiting + 1, orbits->ids + i - waiting),
                error))
            return false;
    }
    return true;
}

static bool add_sun(pen_scene *scene, app_error *error) {
    pen_light_desc sun = PEN_LIGHT_DESC_INIT;
    sun.type = PEN_LIGHT_DIRECTIONAL;
    memcpy(sun.direction, (float[3]){0.8f, -0.5f, -0.3f}, sizeof sun.direction);
    sun.intensity = 4;
    return app_check(pen_scene_add_lights(scene, &sun, 1, NULL), error);
}

/* ---- The field ---- */

static bool add_shape(pen_scene *scene, pen_shape_desc shape, pen_mesh_id *mesh, app_error *error) {
    shape.struct_size = sizeof shape;
    return app_check(pen_scene_add_shape(scene, &shape, mesh), error);
}

/* Also sets `like` to an instance of the floor's material, at the origin. */
static bool add_floor(pen_scene *scene, pen_instance_desc *like, app_error *error) {
    pen_material_desc grey = PEN_MATERIAL_DESC_INIT;
    grey.base_color[0] = grey.base_color[1] = grey.base_color[2] = 0.7f;
    grey.roughness = 0.4f;
    *like = (pen_instance_desc){.struct_size = sizeof *like,
                                .transform = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    if (!app_check(pen_scene_add_material(scene, &grey, NULL, &like->material), error))
        return false;
    pen_instance_desc ground = {.struct_size = sizeof ground,
                                .material = like->material,
                                .transform = {[0] = 1, [6] = -1, [9] = 1, [15] = 1}};
    pen_shape_desc plane = {.shape = PEN_SHAPE_PLANE,
                            .size = {(float)FLOOR_SIZE, (float)FLOOR_SIZE}};
    return add_shape(scene, plane, &ground.mesh, error) &&
           app_check(pen_scene_add_instances(scene, &ground, 1, NULL), error);
}

/* Puts the instance in the middle of one of the floor's side x side cells. */
static void place_in_cell(pen_instance_desc *instance, size_t index, size_t side, float height) {
    size_t column = index % side, row = index / side;
    instance->transform[12] = (float)(FLOOR_SIZE * (((double)column + 0.5) / (double)side - 0.5));
    instance->transform[13] = height;
    instance->transform[14] = (float)(FLOOR_SIZE * (((double)row + 0.5) / (double)side - 0.5));
}

static void place_over_field(const void *context, size_t index, size_t count,
                             pen_light_desc *light) {
    (void)context;
    double range = FLOOR_SIZE * sqrt(OVERLAP / (M_PI * (double)count));
    light->position[0] = (float)(FLOOR_SIZE * (spread(index, 0.7548776662466927) - 0.5));
    light->position[1] = (float)(range * (0.25 + 0.5 * spread(index, 0.4142135623730951)));
    light->position[2] = (float)(FLOOR_SIZE * (spread(index, 0.5698402909980532) - 0.5));
    light->range = (float)range;
    light->falloff = PEN_FALLOFF_THREE;
}

bool bench_field(bench_scene *bench, const bench_options *options, app_error *error) {
    bench->name = "field";
    bench->camera = OVER_THE_FLOOR;
    bench->shadows = PEN_SHADOWS_OFF;
    pen_instance_desc sphere;
    if (!add_floor(bench->scene, &sphere, error) ||
        !add_shape(bench->scene,
                   (pen_shape_desc){.shape = PEN_SHAPE_SPHERE, .size = {1}, .cells = {32, 16}},
                   &sphere.mesh, error))
        return false;
    for (size_t i = 0; i < (size_t)SPHERES_PER_SIDE * SPHERES_PER_SIDE; i++) {
        place_in_cell(&sphere, i, SPHERES_PER_SIDE, 1);
        if (!app_check(pen_scene_add_instances(bench->scene, &sphere, 1, NULL), error))
            return false;
    }
    return add_orbiting_lights(bench, options->lights_auto ? 4096 : options->lights,
                               options->rangeless, place_over_field, NULL, error);
}

/* ---- A model, from inside ---- */

static float share_of(const pen_scene_info *info, int axis, double share) {
    return info->bounds_min[axis] +
           (float)share * (info->bounds_max[axis] - info->bounds_min[axis]);
}

static void place_indoors(const void *context, size_t index, size_t count, pen_light_desc *light) {
    const pen_scene_info *info = context;
    const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        light->position[axis] = share_of(info, axis, spread(index, steps[axis]));
        volume *= info->bounds_max[axis] - info->bounds_min[axis];
    }
    light->range = (float)cbrt(OVERLAP * volume / (4.0 / 3 * M_PI * (double)count));
    if (index % 2) {
        light->type = PEN_LIGHT_SPOT;
        light->direction[0] = (float)(2 * spread(index, 0.4142135623730951) - 1);
        light->direction[2] = (float)(2 * spread(index, 0.2360679774997898) - 1);
        light->inner_angle = 0.5f;
    }
}

bool bench_interior(bench_scene *bench, const bench_options *options, const char *path,
                    app_error *error) {
    bench->name = "interior";
    bench->shadows = PEN_SHADOWS_LIGHTS;
    bench->check = true;
    pen_scene_info info = {.struct_size = sizeof info};
    if (!app_check(pen_scene_load_file(bench->scene, path, NULL, NULL), error) ||
        !app_check(pen_scene_get_info(bench->scene, &info), error))
        return false;
    bench->camera = (pen_camera_desc){.struct_size = sizeof bench->camera, .fov_y = 1.05f};
    for (int axis = 0; axis < 3; axis++) {
        if (info.bounds_min[axis] == info.bounds_max[axis])
            return app_fail(error, "%s: it is flat or empty, and so has no inside", path);
        bench->camera.eye[axis] = share_of(&info, axis, options->eye[axis]);
        bench->camera.target[axis] = share_of(&info, axis, options->target[axis]);
    }
    return add_orbiting_lights(bench, options->lights_auto ? 1000 : options->lights,
                               options->rangeless, place_indoors, &info, error);
}

/* ---- Much geometry ---- */

bool bench_instances(bench_scene *bench, uint32_t count, app_error *error) {
    bench->name = "instances";
    bench->camera = OVER_THE_FLOOR;
    size_t side = (size_t)ceil(sqrt(count));
    float cell = (float)(FLOOR_SIZE / (double)side);
    bench_floats *floats = &bench->floats;
    *floats = (bench_floats){count, calloc(count, sizeof *floats->ids),
                             calloc(count, sizeof *floats->transforms), cell};
    if (!floats->ids || !floats->transforms)
        return app_fail(error, "out of memory");
    pen_instance_desc ring;
    pen_shape_desc torus = {
        .shape = PEN_SHAPE_TORUS, .size = {0.3f * cell, 0.1f * cell}, .cells = {10, 5}};
    if (!add_floor(bench->scene, &ring, error) ||
        !add_shape(bench->scene, torus, &ring.mesh, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        double turn = 2 * M_PI * spread(i, 0.6180339887498949);
        ring.transform[0] = ring.transform[10] = (float)cos(turn);
        ring.transform[8] = (float)sin(turn);
        ring.transform[2] = -ring.transform[8];
        place_in_cell(&ring, i, side, cell);
        memcpy(floats->transforms[i], ring.transform, sizeof ring.transform);
        if (!app_check(pen_scene_add_instances(bench->scene, &ring, 1, &floats->ids[i]), error))
            return false;
    }
    return add_sun(bench->scene, error);
}

static void fill_terrain(uint32_t side, float (*positions)[3], uint32_t (*quads)[6]) {
    for (uint32_t row = 0; row <= side; row++) {
        for (uint32_t column = 0; column <= side; column++) {
            uint32_t at = row * (side + 1) + column, below = at + side + 1;
            float x = (float)(FLOOR_SIZE * ((double)column / side - 0.5));
            float z = (float)(FLOOR_SIZE * ((double)row / side - 0.5));
            float y = 3 * sinf(0.2f * x) * cosf(0.17f * z) + 0.4f * sinf(1.3f * x + cosf(1.1f * z));
            memcpy(positions[at], (float[3]){x, y, z}, sizeof *positions);
            if (row < side && column < side)
                memcpy(quads[row * side + column],
                       (uint32_t[6]){at, below, below + 1, at, below + 1, at + 1}, sizeof *quads);
        }
    }
}

bool bench_terrain(bench_scene *bench, uint32_t triangles, app_error *error) {
    bench->name = "terrain";
    bench->camera = OVER_THE_FLOOR;
    uint32_t side = (uint32_t)ceil(sqrt(triangles / 2.0));
    pen_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .vertex_count = (side + 1) * (side + 1),
                          .index_count = 6 * side * side};
    float(*positions)[3] = calloc(mesh.vertex_count, sizeof *positions);
    uint32_t(*quads)[6] = calloc(mesh.vertex_count, sizeof *quads);
    pen_instance_desc terrain = {.struct_size = sizeof terrain};
    bool ok = (positions && quads) || app_fail(error, "out of memory");
    if (ok) {
        fill_terrain(side, positions, quads);
        mesh.positions = (float *)positions;
        mesh.indices = (uint32_t *)quads;
        ok = app_check(pen_scene_add_mesh(bench->scene, &mesh, &terrain.mesh), error);
    }
    free(positions);
    free(quads);
    return ok && app_check(pen_scene_add_instances(bench->scene, &terrain, 1, NULL), error) &&
           add_sun(bench->scene, error);
}

/* ---- Motion ---- */

/* One thread's share of all that moves. */
typedef struct slice {
    const bench_scene *bench;
    float cosine, sine;
    size_t index, count;
    pen_task *task;
} slice;

static void move_slice(void *user) {
    const slice part = *(const slice *)user;
    const bench_orbits *orbits = &part.bench->orbits;
    const bench_floats *floats = &part.bench->floats;
    size_t end = orbits->count * (part.index + 1) / part.count;
    for (size_t i = orbits->count * part.index / part.count; i < end; i++) {
        const float *center = orbits->centers[i], *arm = orbits->arms[i];
        orbits->positions[i][0] = center[0] + arm[0] * part.cosine - arm[1] * part.sine;
        orbits->positions[i][1] = center[1];
        orbits->positions[i][2] = center[2] + arm[0] * part.sine + arm[1] * part.cosine;
    }
    /* A ring's turn about the vertical is its phase too. */
    end = floats->count * (part.index + 1) / part.count;
    for (size_t i = floats->count * part.index / part.count; i < end; i++) {
        float *transform = floats->transforms[i];
        transform[13] =
            floats->height * (1 + 0.5f * (transform[0] * part.sine + transform[8] * part.cosine));
    }
}

/* Up to the counts at which the peers are timed, it takes one thread, as they do. */
static void move_all(const bench_scene *bench, double angle) {
    enum { MOST_SLICES = 16, LIGHTS_A_SLICE = 65536, INSTANCES_A_SLICE = 16384 };
    size_t count = bench->orbits.count / LIGHTS_A_SLICE + bench->floats.count / INSTANCES_A_SLICE;
    count = count > MOST_SLICES ? MOST_SLICES : count + !count;
    slice slices[MOST_SLICES];
    for (size_t i = count; i--;) {
        slices[i] = (slice){bench, (float)cos(angle), (float)sin(angle), i, count, NULL};
        if (!i || pen_task_start(move_slice, &slices[i], &slices[i].task))
            move_slice(&slices[i]);
    }
    for (size_t i = 0; i < count; i++)
        pen_task_finish(slices[i].task);
}

bool bench_move(bench_scene *bench, uint32_t frame, app_error *error) {
    const bench_orbits *orbits = &bench->orbits;
    const bench_floats *floats = &bench->floats;
    if (bench->walk.stage)
        bench_walk_move(bench, 2 * M_PI * ((double)frame - BENCH_CHECKED_FRAME) / FRAMES_PER_ORBIT);
    move_all(bench, 2 * M_PI * frame / FRAMES_PER_ORBIT);
    return (!orbits->count ||
            app_check(pen_scene_set_light_positions(bench->scene, orbits->ids, orbits->count,
                                                    orbits->positions[0], 0),
                      error)) &&
           (!floats->count ||
            app_check(pen_scene_set_instance_transforms(bench->scene, floats->ids, floats->count,
                                                        floats->transforms[0], 0),
                      error));
}

void bench_scene_free(bench_scene *bench) {
    if (bench->walk.stage)
        pen_stage_destroy(bench->walk.stage);
    else
        pen_scene_destroy(bench->scene);
    free(bench->orbits.ids);
    free(bench->orbits.centers);
    free(bench->orbits.arms);
    free(bench->orbits.positions);
    free(bench->floats.ids);
    free(bench->floats.transforms);
}
