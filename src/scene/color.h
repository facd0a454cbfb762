/* Colour science: spectra and black bodies as linear Rec. 709 RGB, and white balance. */
#ifndef PEN_SCENE_COLOR_H
#define PEN_SCENE_COLOR_H

#include "base/error.h"

/* Power at a wavelength, in any unit. */
typedef double (*pen_spectrum_fn)(double nanometres, const void *context);

/* Planck's law, up to a constant. `kelvin` points to a double. */
double pen_black_body(double nanometres, const void *kelvin);
/* By the CIE 1931 observer. */
void pen_spectrum_to_xyz(pen_spectrum_fn spectrum, const void *context, double xyz[3]);
/* A colour outside the gamut loses its negative channels and keeps its luminance. */
void pen_xyz_to_rgb(const double xyz[3], float rgb[3]);

static inline float pen_luminance(const float rgb[3]) {
    return 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
}

float pen_linear_from_srgb(float value);

/* The CIE x and y of red, green, blue and white. */
typedef struct pen_primaries {
    float xy[4][2];
} pen_primaries;

/* Converts linear RGBA with these primaries to Rec. 709, with their white adapted to D65 unless
 * they are XYZ itself, and clips negative channels. Primaries that span no colours change nothing.
 */
void pen_convert_primaries(const pen_primaries *from, float *rgba, size_t count);

/* Accepts 0, which means none. */
pen_result pen_check_kelvin(const char *name, float kelvin);
/* At luminance 1; white for 0. */
void pen_kelvin_color(float kelvin, float rgb[3]);
/* The rows of the matrix that turns pen_kelvin_color() white; the identity for 0. */
void pen_white_balance(float kelvin, float rows[3][4]);

#endif
