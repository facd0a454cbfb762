/* A model or a scene file, with its own options, under a camera that never rests. */
#include "bench.h"

#include <cglm/vec3.h>
#include <math.h>

/* At 60 frames a second in a room, the camera walks at about a metre a second and turns by up to
 * 27 degrees a second. The first two are shares of the scene's diagonal. */
static const float SWAY = 0.06f, ADVANCE = 0.08f, MOST_TURN = 0.3f;

bool bench_walk(bench_scene *bench, const char *path, app_error *error) {
    pen_scene_info info = PEN_SCENE_INFO_INIT;
    bench->name = "walk";
    bench->camera.struct_size = sizeof bench->camera;
    bench->walk.desc.struct_size = sizeof bench->walk.desc;
    if (!app_check(pen_stage_add(bench->walk.stage, path), error) ||
        !app_check(pen_stage_prepare(bench->walk.stage, 0, &bench->camera, &bench->walk.desc),
                   error) ||
        !app_check(pen_stage_get_scene(bench->walk.stage, &bench->scene), error) ||
        !app_check(pen_scene_get_info(bench->scene, &info), error))
        return false;
    bench->walk.home = bench->camera;
    bench->walk.diagonal = glm_vec3_distance(info.bounds_min, info.bounds_max);
    return true;
}

void bench_walk_move(bench_scene *bench, double angle) {
    pen_camera_desc *camera = &bench->camera;
    *camera = bench->walk.home;
    vec3 sight, forward, right, up = {0, 1, 0};
    if (glm_vec3_norm2(camera->up) > 0)
        glm_vec3_normalize_to(camera->up, up);
    glm_vec3_sub(camera->target, camera->eye, sight);
    glm_vec3_crossn(sight, up, right);
    glm_vec3_cross(up, right, forward);
    glm_vec3_muladds(right, -SWAY * bench->walk.diagonal * (float)sin(angle), camera->eye);
    glm_vec3_muladds(forward, ADVANCE * bench->walk.diagonal * (float)(1 - cos(angle)),
                     camera->eye);
    glm_vec3_rotate(sight, -MOST_TURN * (float)sin(angle), up);
    glm_vec3_add(camera->eye, sight, camera->target);
}
