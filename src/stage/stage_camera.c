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

bool stage_get_subject(const stage *shown, const render_options *options, subject *framed,
                       app_error *error) {
    subject_cache *cache = shown->subjects;
    if (options->framing == OPTION_FRAMING_ALL || shown->generated) {
        *framed = subject_of_all(shown->scene);
        return true;
    }
    if (cache->state == SUBJECT_STALE) {
        subject_free(&cache->found);
        if (!subject_find(shown->scene, &cache->found, error))
            return false;
        cache->state = SUBJECT_FOUND;
    }
    *framed = cache->state == SUBJECT_AT_REST ? cache->at_rest : cache->found;
    return true;
}

/* From world space to the subject's own. */
static void localise(const subject *framed, const float point[3], float local[3]) {
    for (int axis = 0; axis < 3; axis++)
        local[axis] = (float)(point[axis] - framed->origin[axis]);
}

static bool fit_height(const stage *shown, const render_options *options, pen_camera_desc *camera,
                       app_error *error) {
    if (camera->projection == PEN_PROJECTION_PERSPECTIVE || !options->ortho_height_auto)
        return true;
    pen_camera_desc fitted = *camera;
    subject framed;
    float target[3];
    if (!stage_get_subject(shown, options, &framed, error) ||
        !subject_fit(&framed, aspect_of(options), options_margins(options).each, &fitted, error))
        return false;
    localise(&framed, camera->target, target);
    camera->height = framing_reach_from(&fitted, target, aspect_of(options)).height;
    return true;
}

/* The first of the models' cameras that stands in a room, if nothing else says where to look from.
 */
static bool find_room_camera(const stage *shown, const render_options *options,
                             pen_camera_desc *camera) {
    enum { MOST_TRIED = 8 };
    if (options_place_eye(options, NULL) || !options->orbit_auto || !options->target_auto ||
        *options->camera || options->turntable || options->framing == OPTION_FRAMING_ALL ||
        options->projection != PEN_PROJECTION_PERSPECTIVE || !options->ortho_height_auto)
        return false;
    for (size_t m = 0, tried = 0; m < shown->models.count; m++) {
        const staged_model *model = &shown->models.items[m];
        for (uint32_t i = 0; !model->hidden && !model->removed && i < model->info.camera_count &&
                             tried++ < MOST_TRIED;
             i++) {
            pen_camera_desc own = PEN_CAMERA_DESC_INIT;
            if (!pen_scene_fit_model_camera(shown->scene, model->id, i, aspect_of(options), &own) &&
                own.projection == PEN_PROJECTION_PERSPECTIVE &&
                subject_encloses(&shown->subjects->at_rest, own.eye)) {
                *camera = own;
                return true;
            }
        }
    }
    return false;
}

static bool find_in_file(const stage *shown, const render_options *options, pen_camera_desc *camera,
                         app_error *error) {
    for (size_t i = 0; i < shown->models.count; i++) {
        const staged_model *model = &shown->models.items[i];
        uint32_t index = parts_find(shown, model, PART_CAMERA, options->camera);
        if (index != PEN_INDEX_NONE)
            return app_check(pen_scene_fit_model_camera(shown->scene, model->id, index,
                                                        aspect_of(options), camera),
                             error);
    }
    return parts_refuse(shown, PART_CAMERA, options->camera, error);
}

static bool take_from_file(const stage *shown, const render_options *options,
                           pen_camera_desc *camera, app_error *error) {
    const bool flattened = camera->projection == PEN_PROJECTION_ORTHOGRAPHIC;
    if (!find_in_file(shown, options, camera, error))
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
        stage_get_middle(shown, options, camera->target);
    const float *eye = camera->eye, *target = camera->target;
    if (eye[0] == target[0] && eye[1] == target[1] && eye[2] == target[2]) {
        if (!options->target_auto)
            return app_fail(error, "the eye and the target are the same point");
        camera->target[2] -= fmaxf(1, fabsf(eye[2]));
    }
    return fit_height(shown, options, camera, error);
}

/* The target lies as far off as the scene does, which sets the near and far planes. */
static bool place_at_pose(const stage *shown, const render_options *options,
                          pen_camera_desc *camera, app_error *error) {
    options_place_eye(options, camera->eye);
    stage_get_middle(shown, options, camera->target);
    return options_apply_pose(options, camera, error) && fit_height(shown, options, camera, error);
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

void stage_get_middle(const stage *shown, const render_options *options, float middle[3]) {
    subject framed;
    app_error unused;
    if (shown->generated) {
        pen_camera_desc own = shown->generator->camera();
        memcpy(middle, own.target, sizeof own.target);
    } else {
        pen_scene_info bounds = stage_get_subject(shown, options, &framed, &unused)
                                    ? subject_world_bounds(&framed)
                                    : stage_scene_info(shown->scene);
        framing_middle(&bounds, middle);
    }
}

bool stage_uses_model_camera(const stage *shown, const render_options *options) {
    pen_camera_desc unused;
    return *options->camera || find_room_camera(shown, options, &unused);
}

bool stage_frames_scene(const stage *shown, const render_options *options) {
    return !options_place_eye(options, NULL) && !shown->generated &&
           !stage_uses_model_camera(shown, options);
}

bool camera_is_indoors(const stage *shown, const render_options *options) {
    const subject *at_rest = &shown->subjects->at_rest;
    pen_camera_desc own = PEN_CAMERA_DESC_INIT;
    app_error unused;
    if (*options->camera)
        return find_in_file(shown, options, &own, &unused) && subject_encloses(at_rest, own.eye);
    if (options_place_eye(options, own.eye))
        return subject_encloses(at_rest, own.eye);
    return find_room_camera(shown, options, &own) ||
           (options->framing == OPTION_FRAMING_SUBJECT && at_rest->dome_radius > 0);
}

void stage_choose_orbit(const subject *framed, const render_options *options, float orbit[2]) {
    framing_choose_orbit(&framed->bounds, options->up, orbit);
    subject_face_opening(framed, options->up, orbit);
}

static pen_camera_desc start_camera(const render_options *options) {
    return (pen_camera_desc){
        .struct_size = sizeof(pen_camera_desc),
        .projection =
            options->ortho_height_auto ? options->projection : PEN_PROJECTION_ORTHOGRAPHIC,
        .up = {options->up[0], options->up[1], options->up[2]},
        .fov_y = !options->fov_auto                 ? options->fov
                 : options_place_eye(options, NULL) ? PLACED_FOV
                                                    : FRAMING_FOV,
        .height = 1,
        .shift = {options->shift[0], options->shift[1]},
        .pixel_aspect = options->pixel_aspect,
    };
}

static void override_lens(const render_options *options, pen_camera_desc *camera) {
    memcpy(camera->shift, options->shift, sizeof camera->shift);
    camera->pixel_aspect = options->pixel_aspect;
    if (!options->fov_auto)
        camera->fov_y = options->fov;
    if (!options->ortho_height_auto)
        camera->height = options->ortho_height;
    if (!options->z_near_auto)
        camera->z_near = options->z_near;
    if (!options->z_far_auto)
        camera->z_far = options->z_far;
}

/* From outside a dome, its near side is cut away. */
static void see_through_dome(const subject *framed, pen_camera_desc *camera) {
    double distance = 0, size = 0;
    for (int axis = 0; axis < 3; axis++) {
        distance = hypot(distance, camera->eye[axis] - camera->target[axis]);
        size = hypot(size, framed->bounds.bounds_max[axis] - framed->bounds.bounds_min[axis]);
    }
    if (framed->dome_radius > 0 && distance > 0.8 * framed->dome_radius)
        camera->z_near = (float)fmax(distance - 0.55 * size, 0);
}

bool stage_frame_subject(const subject *framed, const render_options *options,
                         pen_camera_desc *camera, app_error *error) {
    float orbit[2] = {options->orbit[0], options->orbit[1]}, target[3];
    if (options->orbit_auto)
        stage_choose_orbit(framed, options, orbit);
    *camera = start_camera(options);
    framing_set_orbit(camera, orbit);
    if (!subject_fit(framed, aspect_of(options), options_margins(options).each, camera, error))
        return false;
    localise(framed, options->target, target);
    if (!options->target_auto)
        framing_place(camera, target, framing_reach_from(camera, target, aspect_of(options)));
    framing_lift(camera, options->up, options_margins(options).lift);
    see_through_dome(framed, camera);
    override_lens(options, camera);
    return true;
}

bool stage_get_camera(const stage *shown, const render_options *options, pen_camera_desc *camera,
                      app_error *error) {
    bool ok = true;
    *camera = start_camera(options);
    if (*options->camera) {
        ok = take_from_file(shown, options, camera, error);
    } else if (!options->eye_auto) {
        ok = place_at_eye(shown, options, camera, error);
    } else if (!options->pose_auto) {
        ok = place_at_pose(shown, options, camera, error);
    } else if (shown->generated) {
        view_generated(shown, options, camera);
    } else if (!find_room_camera(shown, options, camera)) {
        subject framed;
        if (!stage_get_subject(shown, options, &framed, error) ||
            !stage_frame_subject(&framed, options, camera, error))
            return false;
        framing_to_world(camera, framed.origin);
        return true;
    }
    override_lens(options, camera);
    return ok;
}
