/* Moves 100,000 lights in every frame, and saves the last: many_lights OUT.png [FRAMES] */
#include <math.h>
#include <penumbra.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIGHTS = 100000, WIDTH = 640, HEIGHT = 360 };

/* Your own struct: Penumbra reads the positions straight out of it. */
typedef struct spark {
    float radius, angle;
    float position[3];
} spark;

static spark sparks[LIGHTS];
static pen_light_desc lights[LIGHTS];
static pen_light_id ids[LIGHTS];
static unsigned char rgba[HEIGHT][WIDTH][4];

static void check(pen_result result) {
    if (result) {
        fprintf(stderr, "%s: %s\n", pen_result_name(result), pen_last_error());
        exit(1);
    }
}

static void add_floor(pen_scene *scene) {
    pen_shape_desc slab = {
        .struct_size = sizeof slab, .shape = PEN_SHAPE_BOX, .size = {400, 1, 400}};
    pen_instance_desc instance = {.struct_size = sizeof instance};
    check(pen_scene_add_shape(scene, &slab, &instance.mesh));
    check(pen_scene_add_instances(scene, &instance, 1, NULL));
}

/* A disc of radius 100, in three arms: red, green and blue. */
static void add_sparks(pen_scene *scene) {
    for (int i = 0; i < LIGHTS; i++) {
        float turn = (float)fmod(i * 0.381966011250105, 1);
        sparks[i] = (spark){.radius = 100 * sqrtf((float)i / LIGHTS), .angle = 6.2831853f * turn};
        lights[i] = (pen_light_desc)PEN_LIGHT_DESC_INIT;
        lights[i].intensity = 0.15f;
        lights[i].range = 0.8f; /* a pixel pays only for the lights that reach it */
        for (int channel = 0; channel < 3; channel++)
            lights[i].color[channel] = channel == (int)(3 * turn) ? 1 : 0.1f;
    }
    check(pen_scene_add_lights(scene, lights, LIGHTS, ids));
}

static void move_sparks(pen_scene *scene) {
    for (spark *s = sparks; s < sparks + LIGHTS; s++) {
        s->angle += 20 / (s->radius + 20);
        s->position[0] = s->radius * cosf(s->angle);
        s->position[1] = 0.8f;
        s->position[2] = s->radius * sinf(s->angle);
    }
    check(pen_scene_set_light_positions(scene, ids, LIGHTS, sparks->position, sizeof *sparks));
}

int main(int argc, char **argv) {
    long frames = argc > 2 ? strtol(argv[2], NULL, 10) : 10;
    pen_camera_desc camera = {
        .struct_size = sizeof camera, .eye = {0, 110, 150}, .target = {0, 0, 20}};
    pen_render_desc look = {
        .struct_size = sizeof look, .width = WIDTH, .height = HEIGHT, .samples = 1};
    pen_image_desc image = {.struct_size = sizeof image,
                            .width = WIDTH,
                            .height = HEIGHT,
                            .pixels = rgba,
                            .pixels_size = sizeof rgba};
    pen_frame_stats stats = {.struct_size = sizeof stats};
    pen_scene *scene;
    pen_renderer *renderer;
    check(pen_scene_create(&scene));
    check(pen_renderer_create(NULL, &renderer));
    add_floor(scene);
    add_sparks(scene);
    for (long frame = 0; frame < frames; frame++) {
        move_sparks(scene);
        check(pen_render(renderer, scene, &camera, &look, &image, 1));
        check(pen_renderer_get_stats(renderer, &stats));
        printf("frame %ld: uploaded %.1f MB\n", frame, (double)stats.uploaded_bytes / 1e6);
    }
    check(pen_image_save(&image, argc > 1 ? argv[1] : "many_lights.png"));
    pen_renderer_destroy(renderer);
    pen_scene_destroy(scene);
    return 0;
}
