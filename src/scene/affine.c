#include "scene/affine.h"

#include <float.h>
#include <math.h>
#include <string.h>

pen_affine pen_affine_compose(const float translation[3], const float rotation[4],
                              const float scale[3]) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    pen_affine affine = {{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                          {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                          {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
                          {translation[0], translation[1], translation[2]}}};
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            affine.columns[column][row] *= scale[column];
    return affine;
}

pen_affine pen_affine_from_matrix(const float matrix[16]) {
    pen_affine affine;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            affine.columns[column][row] = matrix[4 * column + row];
    return affine;
}

bool pen_affine_to_matrix(const pen_affine *affine, float matrix[16]) {
    bool fits = true;
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++) {
            fits = fits && fabs(affine->columns[column][row]) <= FLT_MAX;
            matrix[4 * column + row] = fits ? (float)affine->columns[column][row] : 0;
        }
        matrix[4 * column + 3] = 0;
    }
    if (!fits)
        memset(matrix, 0, 16 * sizeof *matrix);
    matrix[15] = 1;
    return fits;
}

pen_affine pen_affine_multiply(const pen_affine *a_from_b, const pen_affine *b_from_c) {
    const double(*a)[3] = a_from_b->columns;
    pen_affine product;
    for (int column = 0; column < 4; column++) {
        const double *b = b_from_c->columns[column];
        for (int row = 0; row < 3; row++)
            product.columns[column][row] = a[0][row] * b[0] + a[1][row] * b[1] + a[2][row] * b[2] +
                                           (column == 3 ? a[3][row] : 0);
    }
    return product;
}

bool pen_affine_mirrors(const pen_affine *affine) {
    const double *x = affine->columns[0], *y = affine->columns[1], *z = affine->columns[2];
    double determinant = x[0] * (y[1] * z[2] - y[2] * z[1]) + x[1] * (y[2] * z[0] - y[0] * z[2]) +
                         x[2] * (y[0] * z[1] - y[1] * z[0]);
    return determinant < 0;
}

bool pen_affine_invert(const pen_affine *affine, pen_affine *inverse) {
    const double(*m)[3] = affine->columns;
    double cofactors[3][3], determinant = 0;
    for (int c = 0; c < 3; c++)
        for (int r = 0; r < 3; r++)
            cofactors[c][r] = m[(c + 1) % 3][(r + 1) % 3] * m[(c + 2) % 3][(r + 2) % 3] -
                              m[(c + 1) % 3][(r + 2) % 3] * m[(c + 2) % 3][(r + 1) % 3];
    for (int r = 0; r < 3; r++)
        determinant += m[0][r] * cofactors[0][r];
    if (!isnormal(determinant))
        return false;
    for (int r = 0; r < 3; r++) {
        inverse->columns[3][r] = 0;
        for (int c = 0; c < 3; c++) {
            inverse->columns[c][r] = cofactors[r][c] / determinant;
            inverse->columns[3][r] -= inverse->columns[c][r] * m[3][c];
        }
    }
    return true;
}
