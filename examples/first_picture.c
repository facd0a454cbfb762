/* Draws a model or a scene file as the command does: first_picture MODEL OUT.png */
#include <penumbra/penumbra.h>
#include <stdio.h>

/* clang-format off */
int main(int argc, char **argv) {
    if (argc != 3) return 2;
    pen_stage *stage = NULL;
    pen_image_desc image = PEN_IMAGE_DESC_INIT;
    pen_result failed = pen_stage_create(NULL, &stage);
    if (!failed) failed = pen_stage_add(stage, argv[1]);
    if (!failed) failed = pen_stage_set(stage, "size", "320x240");
    if (!failed) failed = pen_stage_render(stage, NULL, 0, &image, 1);
    if (!failed) failed = pen_image_save(&image, argv[2]);
    if (failed) fprintf(stderr, "%s\n", pen_last_error());
    pen_stage_destroy(stage);
    return failed ? 1 : 0;
}
