/* Which of the faces around a vertex join smoothly, where a file does not say. */
#ifndef PEN_IMPORT_MESH_WEDGE_H
#define PEN_IMPORT_MESH_WEDGE_H

#include "base/array.h"

#include <math.h>
#include <stdbool.h>

/* Faces that meet at less than 40 degrees are joined. */
#define PEN_SMOOTH_COSINE 0.766f
/* Comparing every pair is quadratic, and so many faces meet only at a cone's tip or a disc's
 * centre, which need no normal of their own. */
enum { PEN_MOST_WEDGES = 256 };

/* A face's corner at the vertex in hand. */
typedef struct pen_wedge {
    uint32_t corner, tag; /* the caller's */
    float normal[3], angle;
    double area; /* twice the face's */
} pen_wedge;

static inline float pen_cosine_between(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Within 0.004 radians of atan2(), which would take most of the time here. */
static inline double pen_rough_angle(double sine, double cosine) {
    double ratio = PEN_MIN(sine, fabs(cosine)) / PEN_MAX(sine, fabs(cosine));
    double angle = ratio * (M_PI_4 + 0.273 * (1 - ratio));
    angle = sine > fabs(cosine) ? M_PI_2 - angle : angle;
    return cosine < 0 ? M_PI - angle : angle;
}

/* Sets the normal, angle and area. False for a triangle with no area. */
static inline bool pen_wedge_measure(const float tip[3], const float next[3], const float last[3],
                                     pen_wedge *wedge) {
    double a[3], b[3];
    for (int k = 0; k < 3; k++) {
        a[k] = (double)next[k] - tip[k];
        b[k] = (double)last[k] - tip[k];
    }
    double cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                       a[0] * b[1] - a[1] * b[0]};
    wedge->area = sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    if (wedge->area == 0)
        return false;
    double scale = 1 / wedge->area;
    for (int k = 0; k < 3; k++)
        wedge->normal[k] = (float)(cross[k] * scale);
    wedge->angle = (float)pen_rough_angle(wedge->area, a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    return true;
}

/* Moves to the front all that the first wedge reaches by small angles, and returns how many. */
static inline size_t pen_wedges_gather(pen_wedge *wedges, size_t count) {
    size_t gathered = 1;
    for (size_t from = 0; from < gathered && gathered < count; from++)
        for (size_t i = gathered; i < count; i++)
            if (pen_cosine_between(wedges[from].normal, wedges[i].normal) > PEN_SMOOTH_COSINE) {
                if (i > gathered) {
                    pen_wedge moved = wedges[i];
                    wedges[i] = wedges[gathered];
                    wedges[gathered] = moved;
                }
                gathered++;
            }
    return gathered;
}

#endif
