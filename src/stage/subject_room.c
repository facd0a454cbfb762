/* Telling a room from a thing. */
#include "framing.h"
#include "subject.h"

#include <math.h>

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Van Oosterom and Strackee's formula. It is positive from the front. */
static double solid_angle(const facet *one, const float point[3]) {
    double to[3][3], lengths[3], below;
    for (int corner = 0; corner < 3; corner++) {
        for (int axis = 0; axis < 3; axis++)
            to[corner][axis] = one->corners[corner][axis] - point[axis];
        lengths[corner] = sqrt(dot(to[corner], to[corner]));
    }
    below = lengths[0] * lengths[1] * lengths[2];
    for (int corner = 0; corner < 3; corner++)
        below += dot(to[(corner + 1) % 3], to[(corner + 2) % 3]) * lengths[corner];
    return 2 * atan2(-2 * dot(one->normal, to[0]), below);
}

bool subject_encloses(const subject *found, const float point[3]) {
    const facet *first = found->facets.items;
    box all = BOX_EMPTY;
    for (size_t i = 0; i < found->facets.count; i++)
        for (int corner = 0; corner < 3; corner++)
            box_add(&all, first[i].corners[corner]);
    if (!found->facets.count || box_distance(&all, (double[]){point[0], point[1], point[2]}) > 0)
        return false;
    /* A solid shows as much front as back, and a lone wall may show either. */
    double fronts = 0, backs = 0;
    for (size_t i = 0; i < found->facets.count; i++) {
        double angle = first[i].area > 0 ? first[i].weight * solid_angle(&first[i], point) : 0;
        *(angle > 0 ? &fronts : &backs) += fabs(angle);
    }
    return fmax(fronts, backs) > 0.62 * 4 * M_PI;
}

/* In the order of azimuth, and then the two others. */
enum { FRONT, RIGHT, BACK, LEFT, TOP, BOTTOM, SIDES };

/* As shares of the side's area. */
typedef struct side {
    double wall;   /* what lies in it */
    double hiding; /* of that, what cannot be seen through from outside */
    double nearby; /* what lies in the third behind it */
} side;

static side measure_side(const subject *found, const double outward[3]) {
    double outer = 0, depth = 0, area = 1;
    for (int axis = 0; axis < 3; axis++) {
        double low = found->bounds.bounds_min[axis] + found->origin[axis],
               high = found->bounds.bounds_max[axis] + found->origin[axis];
        outer += outward[axis] * (outward[axis] > 0 ? high : low);
        depth += fabs(outward[axis]) * (high - low);
        area *= fabs(outward[axis]) > 0.5 ? 1 : high - low;
    }
    side measured = {0};
    for (size_t i = 0; area > 0 && depth > 0.15 * sqrt(area) && i < found->facets.count; i++) {
        const facet *one = &found->facets.items[i];
        const piece *made_of = &found->pieces.items[one->piece];
        double inset = (outer - (dot(one->corners[0], outward) + dot(one->corners[1], outward) +
                                 dot(one->corners[2], outward)) /
                                    3) /
                       depth;
        double facing = dot(one->normal, outward), share = one->weight * fabs(facing) / area;
        if (made_of->left_out || !made_of->is_opaque || inset < -0.05 || inset > 0.35)
            continue;
        bool hides = facing > 0 || made_of->is_double_sided;
        measured.nearby += hides ? share : 0;
        if (inset < 0.1 && fabs(facing) > 0.9 * one->area) {
            measured.wall += share;
            measured.hiding += hides ? share : 0;
        }
    }
    return measured;
}

bool subject_face_opening(const subject *found, const float up[3], float orbit[2]) {
    static const double CLOSED = 0.8, OPEN = 0.5;
    framing_axes axes = framing_axes_about(up);
    if (fmaxf(fmaxf(fabsf(axes.up[0]), fabsf(axes.up[1])), fabsf(axes.up[2])) < 0.999f)
        return false;
    side sides[SIDES];
    int walls = 0;
    for (int s = BOTTOM; s >= 0; s--) {
        const float *axis = s >= TOP ? axes.up : s % 2 ? axes.right : axes.front;
        double sign = s == BACK || s == LEFT || s == BOTTOM ? -1 : 1;
        sides[s] = measure_side(found, (double[]){sign * axis[0], sign * axis[1], sign * axis[2]});
        if (sides[BOTTOM].wall < CLOSED)
            return false;
        walls += s < TOP && sides[s].wall > CLOSED;
    }
    if (walls < 2 || (sides[FRONT].hiding < CLOSED && sides[RIGHT].hiding < CLOSED))
        return false;
    for (const int *s = (const int[]){FRONT, BACK, RIGHT, LEFT, SIDES}; *s < SIDES; s++) {
        if (sides[*s].nearby > OPEN || sides[(*s + 2) % 4].wall < CLOSED)
            continue;
        double aside = sides[(*s + 1) % 4].nearby < OPEN   ? 35
                       : sides[(*s + 3) % 4].nearby < OPEN ? -35
                                                           : 5; /* both side walls show */
        orbit[0] = (float)((90 * *s + aside) * M_PI / 180);
        orbit[1] = (float)((sides[TOP].nearby < OPEN ? 25 : 8) * M_PI / 180);
        return true;
    }
    if (walls < 4 || sides[TOP].nearby > OPEN)
        return false;
    orbit[1] = (float)(55 * M_PI / 180);
    return true;
}
