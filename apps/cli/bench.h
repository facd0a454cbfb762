/* What the scenes of `penumbra bench` share. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "options.h"

enum { BENCH_CHECKED_FRAME = 60 };

typedef struct bench_options {
    uint32_t lights, lights_auto;
    uint32_t rangeless, still;
    uint32_t instances, triangles;
    float eye[3], target[3]; /* as shares of the model's box */
    uint32_t size[2], samples;
    uint32_t shadows; /* OPTION_SHADOWS_*; auto leaves it to the scene */
    uint32_t interactive, ray_budget;
    uint32_t visibility; /* PEN_VISIBILITY_* */
    uint32_t frames, json, converged_samples;
    char output[OPTION_PATH_MAX];
    char adapter[OPTION_NAME_MAX];
} bench_options;

/* Lights that each circle a point, level, once in 240 frames. */
typedef struct bench_orbits {
    size_t count;
    pen_light_id *ids;
    float (*centers)[3], (*arms)[2], (*positions)[3];
} bench_orbits;

/* Instances that bob up and down. */
typedef struct bench_floats {
    size_t count;
    pen_instance_id *ids;
    float (*transforms)[16];
    float height;
} bench_floats;

/* A file's scene, and the camera that the walk passes through at the checked frame. */
typedef struct bench_walker {
    pen_stage *stage; /* owns the scene; NULL in the other benchmarks */
    pen_render_desc desc;
    pen_camera_desc home;
    float diagonal;
} bench_walker;

typedef struct bench_scene {
    const char *name;
    pen_scene *scene;
    pen_camera_desc camera;
    uint32_t shadows; /* PEN_SHADOWS_*, unless the options say */
    bool check;       /* its picture against that of brute force */
    bench_orbits orbits;
    bench_floats floats;
    bench_walker walk;
} bench_scene;

/* ---- Scenes. Each fills a bench_scene that has only an empty `scene`. ---- */

bool bench_field(bench_scene *bench, const bench_options *options, app_error *error);
bool bench_interior(bench_scene *bench, const bench_options *options, const char *path,
                    app_error *error);
bool bench_instances(bench_scene *bench, uint32_t count, app_error *error);
bool bench_terrain(bench_scene *bench, uint32_t triangles, app_error *error);

/* This one starts from `walk.stage` instead, with its options set. */
bool bench_walk(bench_scene *bench, const char *path, app_error *error);
/* Along a loop, which is at home at an angle of 0. */
void bench_walk_move(bench_scene *bench, double angle);

/* Moves what moves to where it is in this frame. */
bool bench_move(bench_scene *bench, uint32_t frame, app_error *error);
void bench_scene_free(bench_scene *bench);

/* Times the scene on a renderer of its own, and prints the figures. */
bool bench_measure(bench_scene *bench, const bench_options *options, app_error *error);

#endif
