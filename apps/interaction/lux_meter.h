/* Keeps the illuminance of the picture on show, to be read out under the pointer. */
#ifndef LUX_METER_H
#define LUX_METER_H

#include "app.h"

typedef struct lux_plane {
    uint32_t width, height;
    APP_LIST(float) values; /* empty unless the frame's view is illuminance */
} lux_plane;

/* Empty when zeroed. */
typedef struct lux_meter {
    lux_plane next, shown;
} lux_meter;

enum { LUX_READING_MAX = 48 };

/* Call as a frame begins. If its view is illuminance, this appends the image to ask for. */
bool lux_meter_begin_frame(lux_meter *meter, const pen_render_desc *desc, pen_image_desc *images,
                           size_t *count, app_error *error);
/* Call as that frame is shown. */
void lux_meter_end_frame(lux_meter *meter);
/* Such as "312 lx", at these shares of the picture's width and height; "" where there is none. */
const char *lux_meter_read(const lux_meter *meter, double u, double v, char text[LUX_READING_MAX]);
void lux_meter_free(lux_meter *meter);

#endif
