/* The scene's copy on the device. Each part uploads what was stamped since it last looked. */
#ifndef PEN_RENDER_DEVICE_SCENE_H
#define PEN_RENDER_DEVICE_SCENE_H

#include "render/pack/environment.h"
#include "render/pack/geometry.h"
#include "render/pack/lights.h"
#include "render/pack/materials.h"
#include "render/pack/photograph.h"
#include "render/pack/textures.h"
#include "render/plan.h"

/* Empty when zeroed. */
typedef struct pen_device_scene {
    pen_geometry geometry;
    pen_textures textures;
    pen_materials materials;
    pen_lights lights;
    pen_environment environment;
    pen_photograph photograph;
} pen_device_scene;

/* Uploads all that a plan depends on, and sums it up. */
pen_result pen_device_scene_sync(pen_device_scene *copy, pen_device *device, const pen_scene *scene,
                                 const pen_request *request, pen_scene_summary *summary);
/* Uploads the textures and the environment, which can go on while the plan's shaders compile. */
pen_result pen_device_scene_sync_images(pen_device_scene *copy, pen_device *device,
                                        const pen_scene *scene, const pen_plan *plan);
/* Frees the host's memory, and leaves it zeroed. */
void pen_device_scene_release(pen_device_scene *copy);

#endif
