/* The geometry of adding and moving lights by hand. */
#ifndef LIGHT_HANDLING_H
#define LIGHT_HANDLING_H

#include <penumbra.h>
#include <stdbool.h>

/* A new light of this PEN_LIGHT_* type, inside the picture and aimed at the camera's target. It is
 * as bright there, at this exposure, whatever the scene's scale. Where the eye is within the
 * scene's bounds, as in a room, so is the light. */
pen_light_desc light_place_new(uint32_t type, const pen_camera_desc *camera, float aspect,
                               const pen_scene_info *scene, float exposure_ev);
/* Gives a light in candelas or lux another type, a size to suit the view, and as much light at the
 * camera's target. */
void light_set_type(pen_light_desc *light, uint32_t type, const pen_camera_desc *camera);

/* Where the light's marker is. A directional light has no place, so its marker stands off the
 * camera's target, towards the light. */
void light_marker_position(const pen_light_desc *light, const pen_camera_desc *camera,
                           float position[3]);
/* The point that a light shines at; false if it has none. It lies at the end of the direction, so a
 * scene file keeps it; for a unit direction, near the camera's target. */
bool light_target(const pen_light_desc *light, const pen_camera_desc *camera, float target[3]);

/* Moves the marker with the pointer, parallel to the picture. A directional light turns. */
void light_drag(pen_light_desc *light, const pen_camera_desc *camera, double dx, double dy,
                double view_height);
/* Turns a light towards a point, from its marker. */
void light_aim(pen_light_desc *light, const pen_camera_desc *camera, const float point[3]);

#endif
