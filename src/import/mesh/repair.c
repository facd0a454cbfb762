#include "import/mesh/repair.h"

#include "import/mesh/adjacency.h"

#include <math.h>
#include <string.h>

/* Slivers and sharp creases disagree with the rest in any mesh. */
enum { OPPOSED_FOR_EACH_AGREEING = 19 };

bool pen_normals_oppose_winding(const float *positions, const float *normals,
                                const uint32_t *indices, size_t index_count) {
    size_t triangles = index_count / 3, agreeing = 0, opposed = 0;
    for (size_t t = 0; t < triangles && agreeing * OPPOSED_FOR_EACH_AGREEING <= triangles; t++) {
        const uint32_t *triangle = indices + 3 * t;
        double face[3], sum[3] = {0}, along = 0, face_squared = 0, sum_squared = 0;
        pen_triangle_normal(positions, triangle, face);
        for (size_t i = 0; i < 3; i++) {
            for (int corner = 0; corner < 3; corner++)
                sum[i] += normals[3 * (size_t)triangle[corner] + i];
            along += face[i] * sum[i];
            face_squared += face[i] * face[i];
            sum_squared += sum[i] * sum[i];
        }
        /* Foliage has normals that lie along its faces on purpose. */
        if (along < -0.25 * sqrt(face_squared * sum_squared))
            opposed++;
        else
            agreeing += face_squared * sum_squared > 0;
    }
    return opposed && opposed >= agreeing * OPPOSED_FOR_EACH_AGREEING;
}

void pen_negate(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = -values[i];
}

static bool is_sound(const float color[4]) {
    return isfinite(color[0]) && isfinite(color[1]) && isfinite(color[2]) && isfinite(color[3]);
}

void pen_mend_colors(float *colors, size_t vertex_count, const uint32_t *indices,
                     size_t index_count, size_t corners) {
    for (size_t i = 0; i < index_count; i++) {
        float *own = colors + 4 * (size_t)indices[i];
        for (size_t k = 0; k < corners && !is_sound(own); k++)
            memmove(own, colors + 4 * (size_t)indices[i - i % corners + k], sizeof(float[4]));
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        if (!is_sound(colors + 4 * vertex))
            memcpy(colors + 4 * vertex, (float[]){1, 1, 1, 1}, sizeof(float[4]));
}

bool pen_colors_are_black(const float *colors, size_t vertex_count) {
    for (const float *color = colors; color < colors + 4 * vertex_count; color += 4)
        if (color[0] != 0 || color[1] != 0 || color[2] != 0)
            return false;
    return true;
}
