/* Daylight's sky as a panorama, over a matt ground that the sun and the sky light. */
#include "render/pack/panorama.h"
#include "scene/daylight.h"

#include <math.h>

enum { WIDTH = 256, HEIGHT = WIDTH / 2 };

static const float GROUND_ALBEDO = 0.2f;

pen_result pen_panorama_daylight(const pen_environment_desc *desc, pen_panorama *panorama) {
    PEN_TRY(pen_panorama_create(WIDTH, HEIGHT, panorama));
    const pen_daylight day = pen_daylight_prepare(desc);
    const float *sun = day.sun_irradiance;
    pen_rgba irradiance = (pen_rgba){sun[0], sun[1], sun[2]} * (float)day.to_sun[1];
    for (int y = 0; y < HEIGHT / 2; y++) {
        const double polar = M_PI * (y + 0.5) / HEIGHT, height = cos(polar), radius = sin(polar);
        const double solid_angle = radius * (M_PI / HEIGHT) * (2 * M_PI / WIDTH);
        for (int x = 0; x < WIDTH; x++) {
            const double longitude = 2 * M_PI * ((x + 0.5) / WIDTH - 0.5);
            float rgb[3];
            pen_daylight_sky(
                &day, (double[]){radius * cos(longitude), height, radius * sin(longitude)}, rgb);
            const pen_rgba radiance = {rgb[0], rgb[1], rgb[2]};
            panorama->texels[y * WIDTH + x] = radiance;
            irradiance += radiance * (float)(height * solid_angle);
        }
    }
    for (int i = WIDTH * HEIGHT / 2; i < WIDTH * HEIGHT; i++)
        panorama->texels[i] = irradiance * (GROUND_ALBEDO / (float)M_PI);
    return PEN_OK;
}
