/* A clear sky and its sun, in nits and lux: Preetham, Shirley and Smits, "A Practical Analytic
 * Model for Daylight" (1999). Directions are in the environment's own frame, with +Y up. */
#ifndef PEN_SCENE_DAYLIGHT_H
#define PEN_SCENE_DAYLIGHT_H

#include <penumbra.h>

typedef struct pen_daylight {
    double to_sun[3];
    double perez[3][5];      /* A to E, for Y, x and y */
    double scale[3];         /* the zenith's Y, x and y, each over Perez's function there */
    float sun_irradiance[3]; /* on a surface that faces it */
} pen_daylight;

pen_daylight pen_daylight_prepare(const pen_environment_desc *desc);
/* The sun as a directional light in the world, with the environment's rotation and intensity. */
pen_light_desc pen_daylight_sun(const pen_environment_desc *desc);
/* Without the sun's disc. `direction` is a unit vector that does not point below the horizon. */
void pen_daylight_sky(const pen_daylight *daylight, const double direction[3], float rgb[3]);

#endif
