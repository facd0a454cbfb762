/* Short ways to fill a scene. Each fails the running test if Penumbra refuses. */
#ifndef TESTING_SCENES_H
#define TESTING_SCENES_H

#include "testing.h"
#include "vector.h"

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

/* cmocka's setup and teardown of a test whose state is an empty scene. */
int open_scene(void **state);
int close_scene(void **state);
#define scene_test(test) cmocka_unit_test_setup_teardown(test, open_scene, close_scene)

pen_mesh_id add_shape(pen_scene *scene, uint32_t shape, vector size, uint32_t columns,
                      uint32_t rows);
pen_material_id add_material(pen_scene *scene, pen_material_desc desc);
pen_light_id add_light(pen_scene *scene, pen_light_desc desc);
pen_texture_id add_texture(pen_scene *scene, uint32_t width, uint32_t height, uint32_t flags,
                           const void *rgba8);

/* Scaled, turned about X and then about Y, and moved. */
pen_instance_desc placed(pen_mesh_id mesh, pen_material_id material, vector at, double about_x,
                         double about_y, vector scale);
pen_instance_id add_instance(pen_scene *scene, pen_instance_desc desc);
/* Moved only. */
pen_instance_id add_at(pen_scene *scene, pen_mesh_id mesh, pen_material_id material, vector at);
/* A square that faces up. */
pen_instance_id add_level_square(pen_scene *scene, pen_material_id material, vector at,
                                 double side);

pen_material_desc ggx(vector color, double metallic, double roughness);
/* Reflects its colour times the irradiance, and nothing else. */
pen_material_desc matt(vector color);

/* These three are white, cast shadows and have no range. */
pen_light_desc point_light(vector at, double candela);
pen_light_desc spot_light(vector at, vector target, double candela, double inner, double outer);
pen_light_desc sun_light(vector direction, double lux);

pen_camera_desc camera_at(vector eye, vector target);
pen_scene_info info_of(const pen_scene *scene);

#endif
