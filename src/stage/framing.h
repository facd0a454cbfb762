/* Camera geometry for framing a scene, and for circling it. */
#ifndef APP_FRAMING_H
#define APP_FRAMING_H

#include <penumbra.h>

void framing_middle(const pen_scene_info *bounds, float middle[3]);

typedef struct framing_axes {
    float right[3], up[3], front[3];
} framing_axes;

/* The front is +Z, or where that is up, -Y. */
framing_axes framing_axes_about(const float up[3]);

/* Azimuth and elevation, in radians, of a three-quarter view that shows flat things broadly. */
void framing_choose_orbit(const pen_scene_info *bounds, const float up[3], float orbit[2]);

/* Aims a camera at the origin from that direction about its `up`, at distance 1. */
void framing_set_orbit(pen_camera_desc *camera, const float orbit[2]);

/* Turns the camera by an angle about the axis through `pivot`. */
void framing_turn(pen_camera_desc *camera, const float pivot[3], const float axis[3], float angle);

/* How far a camera must be from `target`, and how high an orthographic one, to see all that
 * `fitted` sees, looking the same way. */
typedef struct framing_reach {
    float distance, height;
} framing_reach;

framing_reach framing_reach_from(const pen_camera_desc *fitted, const float target[3],
                                 float aspect);

/* Keeps the direction of the view. */
void framing_place(pen_camera_desc *camera, const float target[3], framing_reach reach);

/* Lowers the camera, so that from the side, its target rises by this share of the picture. */
void framing_lift(pen_camera_desc *camera, const float up[3], float share);

/* Moves a camera that was measured from `origin` into the world. Floats are coarse far out, so eye
 * and target slide along the line of sight to where they lie on it, and the lens makes up for that.
 */
void framing_to_world(pen_camera_desc *camera, const double origin[3]);

#endif
