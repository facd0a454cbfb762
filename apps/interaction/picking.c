#include "picking.h"
#include "camera_basis.h"

#include <stdlib.h>

/* A camera that sees one unit of the view, around the point. */
static pen_camera_desc narrow(const pen_camera_desc *camera, const float point[2],
                              const float size[2]) {
    camera_basis basis = camera_get_basis(camera);
    float centre[2];
    camera_principal_point(camera, size, centre);
    vec3s step =
        camera_drag_step(camera, basis.target, point[0] - centre[0], point[1] - centre[1], size[1]);
    pen_camera_desc narrowed = {.struct_size = sizeof narrowed,
                                .projection = camera->projection,
                                .z_near = camera->z_near,
                                .z_far = camera->z_far};
    vec3s eye = basis.eye, target = glms_vec3_add(basis.target, step);
    if (camera->projection == PEN_PROJECTION_ORTHOGRAPHIC) {
        eye = glms_vec3_add(eye, step);
        narrowed.height = camera->height / size[1];
    } else {
        narrowed.fov_y = camera_extent_at(camera, 1) / size[1];
        /* The planes lie across the view's axis, and so farther along this ray. */
        float stretch = glms_vec3_distance(eye, target) / basis.distance;
        narrowed.z_near *= stretch;
        narrowed.z_far *= stretch;
    }
    vec3_store(eye, narrowed.eye);
    vec3_store(target, narrowed.target);
    vec3_store(basis.up, narrowed.up);
    return narrowed;
}

bool pick_begin(pick *probe, pen_renderer *renderer, const pen_scene *scene,
                const pen_camera_desc *camera, const float point[2], const float size[2],
                app_error *error) {
    *probe = (pick){.camera = narrow(camera, point, size)};
    pen_render_desc desc = {
        .struct_size = sizeof desc, .width = 1, .height = 1, .samples = 1, .view = PEN_VIEW_ID};
    pen_image_desc images[] = {{sizeof *images, PEN_CONTENT_ID, PEN_FORMAT_R32U, 1, 1, 0,
                                &probe->id, .pixels_size = sizeof probe->id},
                               {sizeof *images, PEN_CONTENT_DEPTH, PEN_FORMAT_R32F, 1, 1, 0,
                                &probe->depth, .pixels_size = sizeof probe->depth}};
    return app_check(
        pen_render_begin(renderer, scene, &probe->camera, &desc, images, APP_COUNT_OF(images)),
        error);
}

pen_instance_id pick_result(const pick *probe, const pen_scene *scene, float position[3]) {
    camera_basis basis = camera_get_basis(&probe->camera);
    vec3_store(vec3_step(basis.eye, basis.forward, probe->depth), position);
    pen_instance_id hit = {0}, *ids = probe->id ? calloc(probe->id, sizeof *ids) : NULL;
    if (ids && pen_scene_list_instances(scene, ids, probe->id) == PEN_OK)
        hit = ids[probe->id - 1];
    free(ids);
    return hit;
}
