/* The lights lab's scene, as a function of its parameters. */
#ifndef LIGHTS_SCENE_H
#define LIGHTS_SCENE_H

#include "lab.h"

enum { LAMP_DIRECTIONAL, LAMP_POINT, LAMP_SPOT, LAMP_COUNT, MODE_ALL = LAMP_COUNT };
enum { OBJECT_FLOOR, OBJECT_SPHERE, OBJECT_TORUS, OBJECT_COUNT };
enum { DIFFUSE_MAP_ON, DIFFUSE_MAP_OFF, DIFFUSE_MAP_UV_TEST, DIFFUSE_MAP_COUNT };

typedef struct lights_values {
    uint32_t mode; /* a LAMP_*, or MODE_ALL */
    uint32_t animate, shadows;
    float time;
    double time_remainder; /* what `time` cannot hold, so that it keeps pace for days */
    float theta, phi, radius;
    float point_falloff[3], spot_falloff[3];
    float point_position[3];
    uint32_t point_circles;
    float spot_inner, spot_outer;
    uint32_t list_room;
    float shininess[OBJECT_COUNT];
    uint32_t diffuse_map; /* DIFFUSE_MAP_* */
    float floor_uv_scale[2];
} lights_values;

typedef struct lights_parts {
    pen_texture_id maps[DIFFUSE_MAP_COUNT];
    pen_material_id materials[OBJECT_COUNT];
    pen_instance_id objects[OBJECT_COUNT], markers[LAMP_COUNT];
    pen_light_id lamps[LAMP_COUNT];
} lights_parts;

bool lights_scene_build(lights_parts *parts, pen_scene *scene, app_error *error);
bool lights_scene_update(const lights_values *values, const lights_parts *parts, pen_scene *scene,
                         lab_frame *frame, app_error *error);

#endif
