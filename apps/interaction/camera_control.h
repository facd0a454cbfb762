/* Orbit, pan, zoom, walk and frame. A drag's arguments share one unit, with y downwards. */
#ifndef CAMERA_CONTROL_H
#define CAMERA_CONTROL_H

#include "app.h"

#include <penumbra.h>

/* A drag over the view's height makes one turn about the target. Stops just short of the poles. */
void camera_orbit(pen_camera_desc *camera, double dx, double dy, double view_height);
/* What lies at the target's depth follows the pointer. */
void camera_pan(pen_camera_desc *camera, double dx, double dy, double view_height);
/* Multiplies the distance to the target by exp(pixels / 1000): a wheel's notch is about 100, and
 * a pinch by a factor f is -1000 log(f). */
void camera_zoom(pen_camera_desc *camera, double pixels);
/* Turns the head: the target moves about the eye, by these angles to the right and upwards. */
void camera_look(pen_camera_desc *camera, double right, double up);
/* Goes forwards and to the right on level ground, wherever the camera looks, and straight up. */
void camera_walk(pen_camera_desc *camera, double forward, double right, double up);
/* Fills a picture of this aspect with the scene, seen from the same side. */
bool camera_frame(pen_camera_desc *camera, const pen_scene *scene, float aspect, app_error *error);
/* The same for a ball, which it then orbits. */
void camera_frame_ball(pen_camera_desc *camera, const float centre[3], float radius, float aspect);

#endif
