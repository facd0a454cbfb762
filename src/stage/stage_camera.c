/* The camera that the options ask for. */
#include "framing.h"
#include "stage_private.h"

#include <math.h>
#include <string.h>

/* A longer lens flatters a model that is seen whole. */
static const float FRAMING_FOV = (float)(30 * M_PI / 180), PLACED_FOV = (float)(45 * M_PI / 180);

static float aspect_of(const render_options *options) {
    return (float)options->size[0] / (float)options->size[1];
}

static bool fit(const stage *shown, const render_options *options, pen_camera_desc *camera,
                app_error *error) {
    return app_check(pen_scene_frame_camera(shown->scene, aspect_of(options), camera), error);
}

static bool fit_height(const stage *shown, const render_options *options, pen_camera_desc *camera,
                       app_error *error) {
    if (camera->projection == PEN_PROJECTION_PERSPECTIVE || !options->ortho_height_auto)
        return true;
    pen_camera_desc fitted = *camera;
    if (!fit(shown, options, &fitted, error))
        return false;
    camera->height = framing_reach_from(&fitted, camera->target, aspect_of(options)).height;
    return true;
}

static bool find_in_file(const stage *shown, const char *name, pen_camera_desc *camera,
                         app_error *error) {
    for (size_t i = 0; i < shown->models.count; i++) {
        const staged_model *model = &shown->models.items[i];
        uint32_t index = parts_find(shown, model, PART_CAMERA, name);
        if (index != PEN_INDEX_NONE)
            return app_check(
                pen_scene_get_model_camera(shown->scene, model->id, index, NULL, camera), error);
    }
    return parts_refuse(shown, PART_CAMERA, name, error);
}

static bool take_from_file(const stage *shown, const render_options *options,
                           pen_camera_desc *camera, app_error *error) {
    const bool flattened = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    if (!find_in_file(shown, options->camera, camera, error))
        return false;
    if (!options->target_auto)
        memcpy(camera->target, options->target, sizeof camera->target);
    if (!flattened || camera->projection == PEN_PROJECTION_ORTHOGRAPHIC)
        return true;
    camera->projection = PEN_PROJECTION_ORTHOGRAPHIC;
    return fit_height(shown, options, camera, error);
}

static bool place_at_eye(const stage *shown, const render_options *options, pen_camera_desc *camera,
                         app_error *error) {
    memcpy(camera->eye, options->eye, sizeof camera->eye);
    memcpy(camera->target, options->target, sizeof camera->target);
    if (options->target_auto)
        stage_get_middle(shown, camera->target);
    const float *eye = camera->eye, *target = camera->target;
    if (eye[0] == target[0] && eye[1] == target[1] && eye[2] == target[2]) {
        if (!options->target_auto)
            return app_fail(error, "the eye and the target are the same point");
        camera->target[2] -= fmaxf(1, fabsf(eye[2]));
    }
    return fit_height(shown, options, camera, error);
}

/* A generated model may reach to the horizon, so it is seen from its own camera's distance. */
static void view_generated(const stage *shown, const render_options *options,
                           pen_camera_desc *camera) {
    pen_camera_desc own = shown->generator->camera();
    framing_reach reach = framing_reach_from(&own, own.target, 1);
    reach.height = 2 * reach.distance * tanf(own.fov_y / 2);
    camera->fov_y = own.fov_y;
    camera->z_near = own.z_near;
    camera->height = reach.height;
    memcpy(camera->eye, own.eye, sizeof own.eye);
    memcpy(camera->target, own.target, sizeof own.target);
    if (!options->orbit_auto)
        framing_set_orbit(camera, options->orbit);
    if (!options->orbit_auto || !options->target_auto)
        framing_place(camera, options->target_auto ? own.target : options->target, reach);
}

void stage_get_middle(const stage *shown, float middle[3]) {
    if (shown->generated) {
        pen_camera_desc own = shown->generator->camera();
        memcpy(middle, own.target, sizeof own.target);
    } else {
        pen_scene_info bounds = stage_scene_info(shown->scene);
        framing_middle(&bounds, middle);
    }
}

bool stage_frames_scene(const stage *shown, const render_options *options) {
    return options->eye_auto && !*options->camera && !shown->generated;
}

static bool frame_scene(const stage *shown, const render_options *options, pen_camera_desc *camera,
                        app_error *error) {
    if (shown->generated) {
        view_generated(shown, options, camera);
        return true;
    }
    float orbit[2] = {options->orbit[0], options->orbit[1]};
    if (options->orbit_auto) {
        pen_scene_info bounds = stage_scene_info(shown->scene);
        framing_choose_orbit(&bounds, options->up, orbit);
    }
    framing_set_orbit(camera, orbit);
    if (!fit(shown, options, camera, error))
        return false;
    if (!options->target_auto)
        framing_place(camera, options->target,
                      framing_reach_from(camera, options->target, aspect_of(options)));
    return true;
}

bool stage_get_camera(const stage *shown, const render_options *options, pen_camera_desc *camera,
                      app_error *error) {
    *camera = (pen_camera_desc){
        .struct_size = sizeof *camera,
        .projection =
            options->ortho_height_auto ? options->projection : PEN_PROJECTION_ORTHOGRAPHIC,
        .up = {options->up[0], options->up[1], options->up[2]},
        .fov_y = !options->fov_auto  ? options->fov
                 : options->eye_auto ? FRAMING_FOV
                                     : PLACED_FOV,
        .height = 1,
    };
    bool ok = *options->camera    ? take_from_file(shown, options, camera, error)
              : options->eye_auto ? frame_scene(shown, options, camera, error)
                                  : place_at_eye(shown, options, camera, error);
    if (!options->fov_auto)
        camera->fov_y = options->fov;
    if (!options->ortho_height_auto)
        camera->height = options->ortho_height;
    if (!options->z_near_auto)
        camera->z_near = options->z_near;
    if (!options->z_far_auto)
        camera->z_far = options->z_far;
    return ok;
}
