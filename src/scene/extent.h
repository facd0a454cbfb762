/* How far a scene's visible instances reach. */
#ifndef PEN_SCENE_EXTENT_H
#define PEN_SCENE_EXTENT_H

#include "scene/scene.h"

enum { PEN_EXTENT_DIRECTIONS = 6 };

/* Some of a scene's instances. Those that have been removed are passed over. */
typedef struct pen_instance_list {
    const pen_instance_id *ids;
    size_t count;
} pen_instance_list;

/* For each direction, the point of the scene that lies farthest along it. */
typedef struct pen_extent {
    const pen_instance_list *only; /* NULL: all instances */
    double directions[PEN_EXTENT_DIRECTIONS][3];
    double reach[PEN_EXTENT_DIRECTIONS]; /* the point's dot product with the direction */
    double points[PEN_EXTENT_DIRECTIONS][3];
} pen_extent;

/* Fills in reach and points, or returns false if nothing is visible. It is exact but for scenes of
 * many millions of vertices, in which some instances count as their boxes. */
bool pen_scene_extent(const pen_scene *scene, pen_extent *extent);

/* The box around the visible instances; zeros if there are none. */
void pen_scene_bounds(const pen_scene *scene, float low[3], float high[3]);
void pen_scene_bounds_of(const pen_scene *scene, const pen_instance_list *only, float low[3],
                         float high[3]);

/* 1 for Y, 2 for Z. */
static inline int pen_scene_vertical(const pen_scene *scene) {
    return scene->environment.up_axis == PEN_UP_Z ? 2 : 1;
}

/* The least height of the visible instances; 0 if there are none. */
double pen_scene_lowest(const pen_scene *scene);

#endif
