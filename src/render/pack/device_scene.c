#include "render/pack/device_scene.h"

#include "base/cancel.h"

#include "render/pack/enclosure.h"
#include "render/pack/eye_medium.h"

#include <string.h>

static pen_scene_summary summarise(const pen_device_scene *copy, const pen_scene *scene) {
    const pen_geometry *geometry = &copy->geometry;
    const pen_light_counts *counts = &copy->lights.counts;
    pen_scene_summary summary = {
        .features = geometry->features | copy->materials.features | copy->lights.features |
                    (scene->environment.source != PEN_ENVIRONMENT_NONE ? FEATURE_ENVIRONMENT : 0),
        .z_up = scene->environment.up_axis == PEN_UP_Z,
        .has_scenery = scene->environment.source != PEN_ENVIRONMENT_NONE &&
                       scene->environment.source != PEN_ENVIRONMENT_STUDIO,
        .drawn_primitives = geometry->drawn_primitives,
        .stored_primitives = geometry->stored_primitives,
        .lights = counts->shining,
        .unlimited_lights = counts->unlimited,
        .culled_lights = PEN_MIN((uint32_t)counts->culled, counts->unlimited),
        .shadowed_lights = counts->shadowed,
        .soft_lights = counts->soft,
    };
    memcpy(summary.anchor, geometry->anchor, sizeof summary.anchor);
    memcpy(summary.bounds_min, geometry->bounds.min, sizeof summary.bounds_min);
    memcpy(summary.bounds_max, geometry->bounds.max, sizeof summary.bounds_max);
    memcpy(summary.ambient, scene->environment.ambient, sizeof summary.ambient);
    return summary;
}

pen_result pen_device_scene_sync(pen_device_scene *copy, pen_device *device, const pen_scene *scene,
                                 const pen_request *request, pen_scene_summary *summary) {
    const pen_render_desc *desc = &request->desc;
    PEN_TRY(pen_geometry_sync(&copy->geometry, device, scene));
    PEN_TRY(pen_materials_sync(&copy->materials, device, scene));
    PEN_TRY(
        pen_lights_sync(&copy->lights, device, scene, copy->geometry.anchor, pen_is_traced(desc)));
    PEN_TRY(pen_photograph_sync(&copy->photograph, device, scene, desc));
    PEN_TRY(pen_check_cancelled());
    *summary = summarise(copy, scene);
    if (summary->features & FEATURE_TRANSMISSION)
        summary->eye_medium = pen_find_eye_medium(scene, request->camera.eye);
    if (summary->features & FEATURE_ENVIRONMENT && pen_is_traced(desc))
        summary->is_dolls_house = pen_looks_into_room(&copy->geometry, scene, request->camera.eye);
    if ((desc->flags & (PEN_RENDER_GROUND | PEN_RENDER_FIXED_GROUND)) == PEN_RENDER_GROUND)
        summary->lowest = pen_geometry_lowest(&copy->geometry, scene);
    return PEN_OK;
}

pen_result pen_device_scene_sync_images(pen_device_scene *copy, pen_device *device,
                                        const pen_scene *scene, const pen_plan *plan) {
    PEN_TRY(pen_textures_sync(&copy->textures, device, scene));
    return pen_environment_sync(&copy->environment, device, scene,
                                plan->features & FEATURE_SAMPLED_ENVIRONMENT);
}

void pen_device_scene_release(pen_device_scene *copy) {
    pen_geometry_release(&copy->geometry);
    pen_textures_release(&copy->textures);
    pen_materials_release(&copy->materials);
    pen_environment_release(&copy->environment);
    pen_lights_release(&copy->lights);
    copy->photograph = (pen_photograph){0};
}
