/* Interpolation between keyframes. */
#include "scene/animation.h"

#include <math.h>
#include <string.h>

/* The last key that is not after the time, or else the first. */
static uint32_t key_before(const pen_curve *curve, float seconds) {
    uint32_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (curve->times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static float narrow(double value) {
    return (float)fmin(fmax(value, -FLT_MAX), FLT_MAX);
}

static double dot4(const float *a, const float *b) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

/* Turns the weights of a straight blend into those of the shorter arc between two quaternions. */
static void follow_arc(const float *from, const float *to, double weights[2]) {
    double lengths[2] = {sqrt(dot4(from, from)), sqrt(dot4(to, to))};
    if (lengths[0] == 0 || lengths[1] == 0)
        return;
    double cosine = dot4(from, to) / (lengths[0] * lengths[1]);
    double angle = acos(fmin(fabs(cosine), 1));
    for (int i = 0; i < 2; i++)
        weights[i] =
            (angle > 1e-6 ? sin(weights[i] * angle) / sin(angle) : weights[i]) / lengths[i];
    if (cosine < 0)
        weights[1] = -weights[1];
}

/* `from` is a key's value; its out-tangent and the next key's in-tangent and value follow it. */
static void hermite(const float *from, size_t width, double t, double duration, float *out) {
    double s = 1 - t;
    double weights[4] = {s * s * (1 + 2 * t), duration * t * s * s, -duration * t * t * s,
                         t * t * (1 + 2 * s)};
    for (size_t i = 0; i < width; i++) {
        double sum = 0;
        for (size_t term = 0; term < 4; term++)
            sum += weights[term] * from[term * width + i];
        out[i] = narrow(sum);
    }
}

void pen_curve_sample(const pen_curve *curve, uint32_t width, bool is_rotation, float seconds,
                      float *out) {
    bool cubic = curve->interpolation == PEN_INTERPOLATION_CUBIC;
    size_t key = key_before(curve, seconds);
    const float *from = curve->values + (cubic ? 3 * key + 1 : key) * width;
    if (curve->interpolation == PEN_INTERPOLATION_STEP || key + 1 == curve->key_count ||
        seconds <= curve->times[key]) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    double duration = (double)curve->times[key + 1] - curve->times[key];
    double t = ((double)seconds - curve->times[key]) / duration;
    if (cubic) {
        hermite(from, width, t, duration, out);
        return;
    }
    double weights[2] = {1 - t, t};
    if (is_rotation)
        follow_arc(from, from + width, weights);
    for (size_t i = 0; i < width; i++)
        out[i] = narrow(weights[0] * from[i] + weights[1] * from[width + i]);
}
