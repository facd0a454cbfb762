#include "scene/color.h"

#include <math.h>
#include <stdbool.h>

enum { SHORTEST_NM = 380, LONGEST_NM = 780, STEP_NM = 5 };

static const double RGB_FROM_XYZ[3][3] = {{3.2404542, -1.5371385, -0.4985314},
                                          {-0.9692660, 1.8760108, 0.0415560},
                                          {0.0556434, -0.2040259, 1.0572252}};

/* Bradford's cone responses. */
static const double CONES_FROM_XYZ[3][3] = {
    {0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}};

/* The observer as Gaussians with a slope for each side (Wyman, Sloan and Shirley 2013). */
static const struct {
    int channel;
    double height, center, below, above;
} observer[] = {{0, 0.362, 442.0, 0.0624, 0.0374},  {0, 1.056, 599.8, 0.0264, 0.0323},
                {0, -0.065, 501.1, 0.0490, 0.0382}, {1, 0.821, 568.8, 0.0213, 0.0247},
                {1, 0.286, 530.9, 0.0613, 0.0322},  {2, 1.217, 437.0, 0.0845, 0.0278},
                {2, 0.681, 459.0, 0.0385, 0.0725}};

double pen_black_body(double nanometres, const void *kelvin) {
    const double second_radiation_constant = 1.4388e7; /* nm K */
    return pow(nanometres / 560, -5) /
           expm1(second_radiation_constant / (nanometres * *(const double *)kelvin));
}

void pen_spectrum_to_xyz(pen_spectrum_fn spectrum, const void *context, double xyz[3]) {
    xyz[0] = xyz[1] = xyz[2] = 0;
    for (int nm = SHORTEST_NM; nm <= LONGEST_NM; nm += STEP_NM) {
        const double power = spectrum(nm, context);
        for (size_t i = 0; i < sizeof observer / sizeof *observer; i++) {
            const double offset = nm - observer[i].center;
            const double t = offset * (offset < 0 ? observer[i].below : observer[i].above);
            xyz[observer[i].channel] += power * observer[i].height * exp(-t * t / 2);
        }
    }
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void pen_xyz_to_rgb(const double xyz[3], float rgb[3]) {
    for (int i = 0; i < 3; i++)
        rgb[i] = xyz[1] > 0 ? (float)fmax(dot(RGB_FROM_XYZ[i], xyz) / xyz[1], 0) : 0;
    const double scale = xyz[1] > 0 ? xyz[1] / pen_luminance(rgb) : 0;
    for (int i = 0; i < 3; i++)
        rgb[i] = (float)(rgb[i] * scale);
}

pen_result pen_check_kelvin(const char *name, float kelvin) {
    if (kelvin == 0 || (kelvin >= PEN_KELVIN_LEAST && kelvin <= PEN_KELVIN_MOST))
        return PEN_OK;
    return pen_invalid("%s is %g: it must be 0, or from %d to %d", name, kelvin, PEN_KELVIN_LEAST,
                       PEN_KELVIN_MOST);
}

void pen_kelvin_color(float kelvin, float rgb[3]) {
    rgb[0] = rgb[1] = rgb[2] = 1;
    if (kelvin == 0)
        return;
    /* Krystek's fit (1985) to the Planckian locus, in the CIE's 1960 chromaticities. */
    const double t = kelvin;
    const double u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) /
                     (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
    const double v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) /
                     (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
    pen_xyz_to_rgb((double[]){1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)}, rgb);
}

pen_result pen_kelvin_to_rgb(float kelvin, float rgb[3]) {
    if (!rgb)
        return pen_invalid("rgb is NULL");
    PEN_TRY(pen_check_kelvin("kelvin", kelvin));
    pen_kelvin_color(kelvin, rgb);
    return PEN_OK;
}

static void invert(const double m[3][3], double inverse[3][3]) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse[j][i] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                            m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    const double determinant = dot(m[0], (double[]){inverse[0][0], inverse[1][0], inverse[2][0]});
    for (int i = 0; i < 9; i++)
        inverse[i / 3][i % 3] /= determinant;
}

void pen_white_balance(float kelvin, float rows[3][4]) {
    for (int i = 0; i < 12; i++)
        rows[i / 4][i % 4] = (float)(i / 4 == i % 4);
    if (kelvin == 0)
        return;
    double xyz_from_rgb[3][3], cones[3][3] = {{0}}, rgb_from_cones[3][3], gains[3];
    invert(RGB_FROM_XYZ, xyz_from_rgb);
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            cones[i / 3][i % 3] += CONES_FROM_XYZ[i / 3][k] * xyz_from_rgb[k][i % 3];
    invert((const double(*)[3])cones, rgb_from_cones);
    float white[3];
    pen_kelvin_color(kelvin, white);
    for (int k = 0; k < 3; k++)
        gains[k] = dot(cones[k], (double[]){1, 1, 1}) /
                   dot(cones[k], (double[]){white[0], white[1], white[2]});
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            rows[i][j] = (float)dot(
                rgb_from_cones[i],
                (double[]){gains[0] * cones[0][j], gains[1] * cones[1][j], gains[2] * cones[2][j]});
}

float pen_linear_from_srgb(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static void transform(const double m[3][3], const double in[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = dot(m[i], in);
}

static void adapt_to_d65(const double white[3], double xyz[3]) {
    double xyz_from_rgb[3][3], xyz_from_cones[3][3], d65[3], cones[3];
    invert(RGB_FROM_XYZ, xyz_from_rgb);
    invert(CONES_FROM_XYZ, xyz_from_cones);
    transform((const double(*)[3])xyz_from_rgb, (double[]){1, 1, 1}, d65);
    for (int k = 0; k < 3; k++)
        cones[k] = dot(CONES_FROM_XYZ[k], xyz) * dot(CONES_FROM_XYZ[k], d65) /
                   dot(CONES_FROM_XYZ[k], white);
    transform((const double(*)[3])xyz_from_cones, cones, xyz);
}

/* The Rec. 709 colour of each primary. */
static void find_primaries(const pen_primaries *from, double columns[3][3]) {
    const float(*xy)[2] = from->xy;
    double unscaled[3][3], inverse[3][3], amounts[3];
    const double white[] = {xy[3][0] / xy[3][1], 1, (1 - xy[3][0] - xy[3][1]) / xy[3][1]};
    for (int c = 0; c < 3; c++) {
        unscaled[0][c] = xy[c][0];
        unscaled[1][c] = xy[c][1];
        unscaled[2][c] = 1.0 - xy[c][0] - xy[c][1];
    }
    invert((const double(*)[3])unscaled, inverse);
    transform((const double(*)[3])inverse, white, amounts);
    const bool is_xyz = xy[0][0] == 1 && xy[1][1] == 1;
    for (int c = 0; c < 3; c++) {
        double xyz[3];
        for (int k = 0; k < 3; k++)
            xyz[k] = unscaled[k][c] * amounts[c];
        if (!is_xyz)
            adapt_to_d65(white, xyz);
        transform(RGB_FROM_XYZ, xyz, columns[c]);
    }
}

void pen_convert_primaries(const pen_primaries *from, float *rgba, size_t count) {
    double columns[3][3], change = 0;
    find_primaries(from, columns);
    for (int i = 0; i < 9; i++)
        change += fabs(columns[i / 3][i % 3] - (i / 3 == i % 3));
    if (!isfinite(change) || change < 0.005) /* Rec. 709, as closely as files write it */
        return;
    for (; count--; rgba += 4) {
        const double in[] = {rgba[0], rgba[1], rgba[2]};
        for (int k = 0; k < 3; k++) {
            double out = dot(in, (double[]){columns[0][k], columns[1][k], columns[2][k]});
            rgba[k] = (float)fmin(fmax(out, 0), FLT_MAX);
        }
    }
}
