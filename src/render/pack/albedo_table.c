#include "render/pack/albedo_table.h"

#include <math.h>

enum { SIZE = ALBEDO_TABLE_SIZE, SAMPLES = 233 /* a Fibonacci number, for an even lattice */ };

static const float pi = 3.14159265f;

/* A lattice over half a turn, since both lobes are symmetric about the plane of incidence. */
typedef struct lattice {
    float height[SAMPLES], cosine[SAMPLES], sine[SAMPLES];
} lattice;

static lattice make_lattice(void) {
    lattice points;
    for (int i = 0; i < SAMPLES; i++) {
        float angle = pi * ((float)(i * 144 % SAMPLES) + 0.5f) / SAMPLES;
        points.height[i] = ((float)i + 0.5f) / SAMPLES;
        points.cosine[i] = cosf(angle);
        points.sine[i] = sinf(angle);
    }
    return points;
}

static float axis_squared(int index, float least) {
    float value = (float)index / (SIZE - 1);
    return fmaxf(value * value, least);
}

/* Samples the visible normals as a spherical cap (Dupuy and Benyoub 2023). */
static void integrate_ggx(const lattice *points, float alpha, float nv, pen_albedos *albedos) {
    const float a2 = alpha * alpha, vx = sqrtf(1 - nv * nv);
    const float view_root = sqrtf(a2 + (1 - a2) * nv * nv);
    const float stretched_x = alpha * vx / view_root, stretched_z = nv / view_root;
    float whole = 0, grazing = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float hz = points->height[i] * (1 + stretched_z), z = hz - stretched_z;
        float radius = sqrtf(1 - z * z);
        float hx = alpha * (radius * points->cosine[i] + stretched_x);
        float hy = alpha * radius * points->sine[i];
        float scale = 1 / sqrtf(hx * hx + hy * hy + hz * hz);
        float vh = (vx * hx + nv * hz) * scale, nl = 2 * vh * hz * scale - nv;
        if (nl <= 0)
            continue;
        float unshadowed =
            nl * (view_root + nv) / (nl * view_root + nv * sqrtf(a2 + (1 - a2) * nl * nl));
        float c = 1 - vh;
        whole += unshadowed;
        grazing += unshadowed * c * c * c * c * c;
    }
    albedos->ggx = whole / SAMPLES;
    albedos->ggx_grazing = grazing / SAMPLES;
}

void pen_albedo_table_fill_ggx(pen_albedo_table *table) {
    const lattice points = make_lattice();
    for (int row = 0; row < SIZE; row++) {
        float sum = 0, weights = 0;
        for (int column = 0; column < SIZE; column++) {
            pen_albedos *albedos = &table->at[row][column];
            float nv = axis_squared(column, 1e-4f);
            integrate_ggx(&points, axis_squared(row, LEAST_ALPHA), nv, albedos);
            float weight = nv * sqrtf(nv) * (column == SIZE - 1 ? 0.5f : 1);
            sum += albedos->ggx * weight;
            weights += weight;
        }
        for (int column = 0; column < SIZE; column++)
            table->at[row][column].ggx_mean = sum / weights;
    }
}

/* As sheen_lambda() in sheen.wgsl. */
static float sheen_exponent(float x, float alpha) {
    const float t = (1 - alpha) * (1 - alpha);
    return (21.5473f + 3.7772f * t) /
               (1 + (3.82987f - 0.50552f * t) * powf(x, 0.19823f - 0.03022f * t)) +
           (-1.97760f + 0.70367f * t) * x + (-4.32054f - 0.53913f * t);
}

static float sheen_lambda(float cosine, float alpha) {
    return expf(cosine < 0.5f
                    ? sheen_exponent(cosine, alpha)
                    : 2 * sheen_exponent(0.5f, alpha) - sheen_exponent(1 - cosine, alpha));
}

/* The lobe lies near the horizon, so N.L is the square of the lattice's height. */
static float integrate_sheen(const lattice *points, const float *light_lambdas, float alpha,
                             float nv) {
    const float vx = sqrtf(1 - nv * nv), view_lambda = sheen_lambda(nv, alpha);
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float nl = points->height[i] * points->height[i];
        float lv = sqrtf(1 - nl * nl) * points->cosine[i] * vx + nl * nv;
        float sine_squared = fmaxf(1 - (nl + nv) * (nl + nv) / (2 + 2 * lv), 0);
        sum += powf(sine_squared, 0.5f / alpha) * 2 * points->height[i] /
               (1 + view_lambda + light_lambdas[i]);
    }
    return sum * (2 + 1 / alpha) / (4 * nv * SAMPLES);
}

void pen_albedo_table_fill_sheen(pen_albedo_table *table) {
    const lattice points = make_lattice();
    for (int row = 0; row < SIZE; row++) {
        float alpha = axis_squared(row, LEAST_SHEEN_ALPHA), lambdas[SAMPLES];
        for (int i = 0; i < SAMPLES; i++)
            lambdas[i] = sheen_lambda(points.height[i] * points.height[i], alpha);
        for (int column = 0; column < SIZE; column++)
            table->at[row][column].sheen =
                integrate_sheen(&points, lambdas, alpha, axis_squared(column, 1e-4f));
    }
    table->has_sheen = true;
}
