#include "render/darkness.h"

#include "scene/objects.h"

/* Whether something needs light, and nothing glows. */
static bool surfaces_are_dark(const pen_scene *scene) {
    bool needs_light = false;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const pen_instance_desc *desc = &((const pen_instance *)scene->instances.items)[i].desc;
        const pen_material *material = pen_pool_find(&scene->materials, desc->material.value);
        const pen_mesh *mesh = pen_pool_find(&scene->meshes, desc->mesh.value);
        if (desc->flags & PEN_INSTANCE_HIDDEN ||
            (material && material->desc.shading == PEN_SHADING_UNLIT) ||
            (mesh->topology != PEN_TOPOLOGY_TRIANGLES && !mesh->normals))
            continue;
        if (material && !pen_is_zero_vector(material->desc.emissive))
            return false;
        needs_light = true;
    }
    return needs_light;
}

void pen_warn_of_darkness(const pen_logger *logger, const pen_scene *scene, const pen_plan *plan,
                          const pen_scene_summary *summary, pen_scene_version *warned) {
    const pen_environment_desc *environment = &scene->environment;
    if (!plan->is_lit || summary->lights || !pen_is_zero_vector(environment->ambient) ||
        (environment->source != PEN_ENVIRONMENT_NONE && environment->intensity > 0))
        return;
    /* A window's user sees the lights go out, and needs no word of it at each frame. */
    const uint64_t stamp =
        plan->interactive ? 0 : PEN_MAX(scene->lights_revision, scene->environment_revision);
    if (!pen_changed_since(*warned, scene, stamp) || !surfaces_are_dark(scene))
        return;
    *warned = pen_scene_version_of(scene);
    pen_log(logger, PEN_LOG_WARNING,
            "the scene has no light, so its surfaces are black: add a light or an environment");
}
