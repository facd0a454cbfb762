/* How each part of the scene's GPU copy tells what changed since it last looked. */
#ifndef PEN_RENDER_SCENE_VERSION_H
#define PEN_RENDER_SCENE_VERSION_H

#include "scene/scene.h"

typedef struct pen_scene_version {
    uint64_t identity, revision;
} pen_scene_version;

static inline bool pen_changed_since(pen_scene_version synced, const pen_scene *scene,
                                     uint64_t stamp) {
    return synced.identity != scene->identity || stamp > synced.revision;
}

static inline pen_scene_version pen_scene_version_of(const pen_scene *scene) {
    return (pen_scene_version){scene->identity, scene->revision};
}

#endif
