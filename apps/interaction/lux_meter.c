#include "lux_meter.h"

#include <stdio.h>
#include <stdlib.h>

bool lux_meter_begin_frame(lux_meter *meter, const pen_render_desc *desc, pen_image_desc *images,
                           size_t *count, app_error *error) {
    lux_plane *next = &meter->next;
    size_t pixels = (size_t)desc->width * desc->height;
    next->values.count = 0;
    if (desc->view != PEN_VIEW_ILLUMINANCE)
        return true;
    if (!app_reserve(&next->values.items, &next->values.capacity, pixels, sizeof(float), error))
        return false;
    next->values.count = pixels;
    next->width = desc->width;
    next->height = desc->height;
    images[(*count)++] = (pen_image_desc){.struct_size = sizeof *images,
                                          .content = PEN_CONTENT_ILLUMINANCE,
                                          .format = PEN_FORMAT_R32F,
                                          .width = desc->width,
                                          .height = desc->height,
                                          .pixels = next->values.items,
                                          .pixels_size = pixels * sizeof(float)};
    return true;
}

void lux_meter_end_frame(lux_meter *meter) {
    *meter = (lux_meter){.next = meter->shown, .shown = meter->next};
}

const char *lux_meter_read(const lux_meter *meter, double u, double v, char text[LUX_READING_MAX]) {
    const lux_plane *shown = &meter->shown;
    text[0] = 0;
    if (!shown->values.count || !(u >= 0 && u < 1 && v >= 0 && v < 1))
        return text;
    size_t x = (size_t)(u * shown->width), y = (size_t)(v * shown->height);
    float lux = shown->values.items[y * shown->width + x];
    snprintf(text, LUX_READING_MAX, lux < 100 ? "%.3g lx" : "%.0f lx", lux);
    return text;
}

void lux_meter_free(lux_meter *meter) {
    free(meter->next.values.items);
    free(meter->shown.values.items);
}
