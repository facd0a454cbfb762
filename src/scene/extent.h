/* How far a scene's visible instances reach. */
#ifndef PEN_SCENE_EXTENT_H
#define PEN_SCENE_EXTENT_H

#include "scene/scene.h"

enum { PEN_EXTENT_DIRECTIONS = 6 };

/* For each direction, the point of the scene that lies farthest along it. */
typedef struct pen_extent {
    double directions[PEN_EXTENT_DIRECTIONS][3];
    double reach[PEN_EXTENT_DIRECTIONS]; /* the point's dot product with the direction */
    double points[PEN_EXTENT_DIRECTIONS][3];
} pen_extent;

/* Fills in reach and points, or returns false if nothing is visible. It is exact but for scenes of
 * many millions of vertices, in which some instances count as their boxes. */
bool pen_scene_extent(const pen_scene *scene, pen_extent *extent);

/* The box around the visible instances; zeros if there are none. */
void pen_scene_bounds(const pen_scene *scene, float low[3], float high[3]);

/* The least y of the visible instances; 0 if there are none. */
double pen_scene_lowest(const pen_scene *scene);

#endif
