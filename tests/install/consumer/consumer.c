/* Uses both headers, wgpu-native, an importer and an encoder. Draws a glowing triangle or, if a
 * model is named, its default picture. */
#include <penumbra_webgpu.h>
#include <stdio.h>
#include <string.h>

static const char model[] = "mtllib a.mtl\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nusemtl red\nf 1 2 3\n";

static int read_library(void *user, const char *path, const void **bytes, size_t *size) {
    (void)user, (void)path;
    *bytes = "newmtl red\nKe 1 0 0\n";
    *size = strlen(*bytes);
    return 0;
}

static int draw_model(const char *path) {
    pen_stage *stage = NULL;
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    int failed = pen_stage_create(NULL, &stage) || pen_stage_add(stage, path) ||
                 pen_stage_set(stage, "size", "32x32") ||
                 pen_stage_render(stage, NULL, 0, &image, 1) ||
                 pen_image_save(&image, "picture.png");
    if (failed)
        fprintf(stderr, "%s\n", pen_last_error());
    pen_stage_destroy(stage);
    return failed;
}

static int draw_triangle(void) {
    static unsigned char rgba[8][8][4];
    pen_load_desc load = {.struct_size = sizeof load, .read = read_library};
    pen_camera_desc camera = {.struct_size = sizeof camera, .eye = {0, 0, 1}};
    pen_render_desc frame = {.struct_size = sizeof frame,
                             .width = 8,
                             .height = 8,
                             .samples = 1,
                             .tonemap = PEN_TONEMAP_NONE};
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = 8,
                            .height = 8,
                            .pixels = rgba,
                            .pixels_size = sizeof rgba};
    pen_scene *scene = NULL;
    pen_renderer *renderer = NULL;
    WGPUDevice device = NULL;
    int failed = pen_scene_create(&scene) ||
                 pen_scene_load_memory(scene, model, strlen(model), "a.obj", &load, NULL) ||
                 pen_renderer_create(NULL, &renderer) ||
                 pen_renderer_get_device(renderer, NULL, NULL, &device) ||
                 pen_render(renderer, scene, &camera, &frame, &image, 1) ||
                 pen_image_save(&image, "consumer.png");
    if (failed)
        fprintf(stderr, "%s\n", pen_last_error());
    else
        wgpuQueueRelease(wgpuDeviceGetQueue(device));
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
    printf("%d %d %d\n", rgba[4][4][0], rgba[4][4][1], rgba[4][4][2]);
    return failed;
}

int main(int argc, char **argv) {
    return argc > 1 ? draw_model(argv[1]) : draw_triangle();
}
