#include "scene/daylight.h"

#include "scene/color.h"

#include <math.h>

static const double DEFAULT_TURBIDITY = 2.5;
static const float SUN_ANGULAR_RADIUS = 0.00465f;
static const double SUN_KELVIN = 5778, SUN_LUX_IN_SPACE = 128000;
/* The model is ten times too bright at sunset, and ends there. A logistic curve, of this middle and
 * slope in degrees, takes it to some hundred lux then, and to the few that end civil twilight. */
static const double DUSK_MIDDLE = 2.5, DUSK_FADE = 0.85;

/* Each coefficient is the first number times the turbidity, plus the second. */
static const double PEREZ[3][5][2] = {
    {{0.1787, -1.4630}, {-0.3554, 0.4275}, {-0.0227, 5.3251}, {0.1206, -2.5771}, {-0.0670, 0.3703}},
    {{-0.0193, -0.2592},
     {-0.0665, 0.0008},
     {-0.0004, 0.2125},
     {-0.0641, -0.8989},
     {-0.0033, 0.0452}},
    {{-0.0167, -0.2608},
     {-0.0950, 0.0092},
     {-0.0079, 0.2102},
     {-0.0441, -1.6537},
     {-0.0109, 0.0529}}};

/* The zenith's x and y: falling powers of the turbidity, by those of the sun's zenith angle. */
static const double ZENITH[2][3][4] = {{{0.00166, -0.00375, 0.00209, 0},
                                        {-0.02903, 0.06377, -0.03202, 0.00394},
                                        {0.11693, -0.21196, 0.06052, 0.25886}},
                                       {{0.00275, -0.00610, 0.00317, 0},
                                        {-0.04214, 0.08970, -0.04153, 0.00516},
                                        {0.15346, -0.26756, 0.06670, 0.26688}}};

static double perez(const double c[5], double cos_zenith, double from_sun) {
    return (1 + c[0] * exp(c[1] / fmax(cos_zenith, 1e-3))) *
           (1 + c[2] * exp(c[3] * from_sun) + c[4] * cos(from_sun) * cos(from_sun));
}

static double zenith_luminance(double turbidity, double sun_zenith) {
    const double chi = (4.0 / 9 - turbidity / 120) * (M_PI - 2 * sun_zenith);
    return 1000 * ((4.0453 * turbidity - 4.9710) * tan(chi) - 0.2155 * turbidity + 2.4192);
}

static double zenith_chromaticity(const double terms[3][4], double turbidity, double angle) {
    double sum = 0;
    for (int row = 0; row < 3; row++) {
        const double *t = terms[row];
        sum = sum * turbidity + ((t[0] * angle + t[1]) * angle + t[2]) * angle + t[3];
    }
    return sum;
}

/* The model's horizon and a black body both lie on the pink side of the CIE's daylight locus, which
 * measured daylight follows, and are brought up to it, or `above` it. */
static void daylight_color(double luminance, double x, double y, double above, float rgb[3]) {
    y = fmax(y, (2.87 - 3 * x) * x - 0.275 + above);
    pen_xyz_to_rgb((double[]){luminance * x / y, luminance, luminance * (1 - x - y) / y}, rgb);
}

typedef struct air {
    double mass, aerosols;
} air;

/* A black body behind Rayleigh and aerosol scattering. Absorption by gases is left out. */
static double sunlight(double nanometres, const void *context) {
    const air *through = context;
    const double microns = nanometres / 1000;
    const double depth = 0.008735 * pow(microns, -4.08) + through->aerosols * pow(microns, -1.3);
    return pen_black_body(nanometres, &SUN_KELVIN) * exp(-through->mass * depth);
}

static void sun_irradiance(double turbidity, double sun_zenith, float rgb[3]) {
    const air through = {
        .mass = 1 / (cos(sun_zenith) + 0.15 * pow(93.885 - sun_zenith * 180 / M_PI, -1.253)),
        .aerosols = 0.04608 * turbidity - 0.04586};
    double in_space[3], xyz[3];
    pen_spectrum_to_xyz(sunlight, &(air){0}, in_space);
    pen_spectrum_to_xyz(sunlight, &through, xyz);
    const double sum = xyz[0] + xyz[1] + xyz[2];
    /* The locus is curved: this much above it, the sun's sum with the sky lies on it. */
    const double above = 0.009;
    daylight_color(SUN_LUX_IN_SPACE * xyz[1] / in_space[1], xyz[0] / sum, xyz[1] / sum, above, rgb);
}

pen_daylight pen_daylight_prepare(const pen_environment_desc *desc) {
    const double turbidity = desc->turbidity > 0 ? desc->turbidity : DEFAULT_TURBIDITY;
    const double azimuth = desc->sun_azimuth, elevation = fmax(desc->sun_elevation, 0);
    const double sun_zenith = fmax(M_PI_2 - elevation, 0);
    pen_daylight day = {
        .to_sun = {sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)},
        .scale = {zenith_luminance(turbidity, sun_zenith),
                  zenith_chromaticity(ZENITH[0], turbidity, sun_zenith),
                  zenith_chromaticity(ZENITH[1], turbidity, sun_zenith)}};
    for (int channel = 0; channel < 3; channel++) {
        for (int i = 0; i < 5; i++)
            day.perez[channel][i] = PEREZ[channel][i][0] * turbidity + PEREZ[channel][i][1];
        day.scale[channel] /= perez(day.perez[channel], 1, sun_zenith);
    }
    if (desc->sun_elevation >= 0)
        sun_irradiance(turbidity, sun_zenith, day.sun_irradiance);
    day.scale[0] /= 1 + exp(DUSK_FADE * (DUSK_MIDDLE - desc->sun_elevation * 180 / M_PI));
    return day;
}

pen_light_desc pen_daylight_sun(const pen_environment_desc *desc) {
    pen_environment_desc turned = *desc;
    turned.sun_azimuth += desc->rotation;
    const pen_daylight day = pen_daylight_prepare(&turned);
    pen_light_desc sun = PEN_LIGHT_DESC_INIT;
    sun.type = PEN_LIGHT_DIRECTIONAL;
    sun.intensity = desc->intensity;
    sun.radius = SUN_ANGULAR_RADIUS;
    for (int i = 0; i < 3; i++) {
        sun.direction[i] = (float)-day.to_sun[i];
        sun.color[i] = day.sun_irradiance[i];
    }
    if (desc->up_axis == PEN_UP_Z)
        sun.direction[1] = (float)day.to_sun[2], sun.direction[2] = (float)-day.to_sun[1];
    return sun;
}

void pen_daylight_sky(const pen_daylight *daylight, const double direction[3], float rgb[3]) {
    const double *sun = daylight->to_sun;
    const double cosine = direction[0] * sun[0] + direction[1] * sun[1] + direction[2] * sun[2];
    const double from_sun = acos(fmax(fmin(cosine, 1), -1));
    double value[3];
    for (int channel = 0; channel < 3; channel++)
        value[channel] =
            daylight->scale[channel] * perez(daylight->perez[channel], direction[1], from_sun);
    daylight_color(value[0], value[1], value[2], 0, rgb);
}
