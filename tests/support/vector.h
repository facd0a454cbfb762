/* Three doubles: a point, a direction or a colour. */
#ifndef TESTING_VECTOR_H
#define TESTING_VECTOR_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vec(double x, double y, double z) {
    return (vector){x, y, z};
}

static inline vector all(double value) {
    return vec(value, value, value);
}

static inline vector from_floats(const float xyz[3]) {
    return vec(xyz[0], xyz[1], xyz[2]);
}

static inline void to_floats(vector v, float xyz[3]) {
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline vector plus(vector a, vector b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline vector minus(vector a, vector b) {
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline vector product(vector a, vector b) {
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline vector scaled(vector a, double factor) {
    return product(a, all(factor));
}

static inline vector mixed(vector a, vector b, double share_of_b) {
    return plus(scaled(a, 1 - share_of_b), scaled(b, share_of_b));
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double length(vector a) {
    return sqrt(dot(a, a));
}

/* Zero stays zero. */
static inline vector unit(vector a) {
    return dot(a, a) > 0 ? scaled(a, 1 / length(a)) : a;
}

/* By a column-major affine matrix. */
static inline vector transformed_direction(const float m[16], vector v) {
    return plus(plus(scaled(from_floats(m), v.x), scaled(from_floats(m + 4), v.y)),
                scaled(from_floats(m + 8), v.z));
}

static inline vector transformed_point(const float m[16], vector p) {
    return plus(transformed_direction(m, p), from_floats(m + 12));
}

#endif
