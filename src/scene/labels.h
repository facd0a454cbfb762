/* Objects, as data sets count them: each model, and then each instance that belongs to none. */
#ifndef PEN_SCENE_LABELS_H
#define PEN_SCENE_LABELS_H

#include "scene/scene.h"

/* Fills in the object's id for each PEN_CONTENT_ID, from 0 to the number of instances. Returns how
 * many objects there are. */
uint32_t pen_scene_number_objects(const pen_scene *scene, uint32_t *object_ids);

#endif
