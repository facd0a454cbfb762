/* Affine transforms in double precision, so that long chains and far origins lose nothing. */
#ifndef PEN_SCENE_AFFINE_H
#define PEN_SCENE_AFFINE_H

#include <stdbool.h>

/* Three axes, then the origin. */
typedef struct pen_affine {
    double columns[4][3];
} pen_affine;

#define PEN_AFFINE_IDENTITY ((pen_affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})

/* Scales, rotates, then translates. The quaternion, xyzw, may have any length; zero is no turn. */
pen_affine pen_affine_compose(const float translation[3], const float rotation[4],
                              const float scale[3]);
/* The matrix's last row is ignored. */
pen_affine pen_affine_from_matrix(const float matrix[16]);
/* Returns false, with a matrix that shrinks everything to a point, if floats cannot hold it. */
bool pen_affine_to_matrix(const pen_affine *affine, float matrix[16]);
pen_affine pen_affine_multiply(const pen_affine *a_from_b, const pen_affine *b_from_c);
/* False if there is no inverse. */
bool pen_affine_invert(const pen_affine *affine, pen_affine *inverse);
bool pen_affine_mirrors(const pen_affine *affine);

#endif
