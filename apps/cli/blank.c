#include "blank.h"

#include <stdlib.h>
#include <string.h>

static bool is_uniform(const pen_image_desc *image) {
    size_t pixel_size = image->pixels_size / image->width / image->height;
    const char *pixels = image->pixels;
    return !memcmp(pixels, pixels + pixel_size, image->pixels_size - pixel_size);
}

bool blank_check(pen_renderer *renderer, const sequence *frames, const pen_camera_desc *camera,
                 const shot *frame) {
    if (!frame->image_count || !is_uniform(&frame->images[0]))
        return false;
    pen_render_desc quick = frames->desc;
    quick.samples = 1;
    pen_image_desc ids = {.struct_size = sizeof ids,
                          .content = PEN_CONTENT_ID,
                          .format = PEN_FORMAT_R32U,
                          .width = quick.width,
                          .height = quick.height,
                          .pixels_size = sizeof(uint32_t) * quick.width * quick.height};
    uint32_t *pixels = ids.pixels = malloc(ids.pixels_size);
    bool blank = pixels &&
                 !pen_render(renderer, stage_scene(frames->shown), camera, &quick, &ids, 1) &&
                 !pixels[0] && is_uniform(&ids);
    free(pixels);
    return blank;
}
