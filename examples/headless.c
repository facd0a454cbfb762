/* Draws a model, or else a ring, in the evening sun: headless OUT.png [MODEL] */
#include <penumbra.h>
#include <stdio.h>

/* clang-format off */
int main(int argc, char **argv) {
    static unsigned char rgba[360][640][4];
    pen_image_desc image = {.struct_size = sizeof image, .width = 640, .height = 360,
                            .pixels = rgba, .pixels_size = sizeof rgba};
    pen_render_desc look = {.struct_size = sizeof look, .width = 640, .height = 360, .samples = 4,
                            .flags = PEN_RENDER_AUTO_EXPOSURE | PEN_RENDER_GROUND,
                            .background_color = {1, 1, 1}};
    pen_camera_desc camera = {.struct_size = sizeof camera, .eye = {1, 1, 3}};
    pen_shape_desc ring = {.struct_size = sizeof ring, .shape = PEN_SHAPE_TORUS, .size = {1, 0.4f}};
    pen_instance_desc instance = {.struct_size = sizeof instance};
    pen_light_desc sun = {.struct_size = sizeof sun, .type = PEN_LIGHT_DIRECTIONAL,
                          .flags = PEN_LIGHT_CAST_SHADOWS, .direction = {1, -2, -2},
                          .color = {1, 0.7f, 0.4f}, .intensity = 3 /* lux */};
    pen_scene *scene = NULL;
    pen_renderer *renderer = NULL;
    pen_result failed = pen_scene_create(&scene);
    if (!failed && argc > 2) failed = pen_scene_load_file(scene, argv[2], NULL, NULL);
    if (!failed && argc <= 2) failed = pen_scene_add_shape(scene, &ring, &instance.mesh);
    if (!failed && argc <= 2) failed = pen_scene_add_instances(scene, &instance, 1, NULL);
    if (!failed) failed = pen_scene_add_lights(scene, &sun, 1, NULL);
    if (!failed) failed = pen_scene_frame_camera(scene, 640.0f / 360, &camera);
    if (!failed) failed = pen_renderer_create(NULL, &renderer);
    if (!failed) failed = pen_render(renderer, scene, &camera, &look, &image, 1);
    if (!failed) failed = pen_image_save(&image, argc > 1 ? argv[1] : "headless.png");
    if (failed) fprintf(stderr, "%s: %s\n", pen_result_name(failed), pen_last_error());
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
    return failed ? 1 : 0;
}
