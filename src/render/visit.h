/* How each part of the scene's GPU copy tells what changed since it last looked. */
#ifndef PEN_RENDER_VISIT_H
#define PEN_RENDER_VISIT_H

#include "scene/scene.h"

typedef struct pen_visit {
    uint64_t identity, revision;
} pen_visit;

static inline bool pen_changed_since(pen_visit visit, const pen_scene *scene, uint64_t stamp) {
    return visit.identity != scene->identity || stamp > visit.revision;
}

static inline pen_visit pen_visit_now(const pen_scene *scene) {
    return (pen_visit){scene->identity, scene->revision};
}

#endif
