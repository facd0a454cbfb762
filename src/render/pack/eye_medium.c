#include "render/pack/eye_medium.h"

#include "render/layout/geometry.h"
#include "render/pack/material_traits.h"
#include "scene/affine.h"

#include <math.h>

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double determinant(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* The share of all directions in which the point sees back faces, less that of front faces: 1
 * within a closed mesh, and about 1/2 behind an open sheet. Solid angles are Van Oosterom and
 * Strackee's. */
static double winding_number(const pen_mesh *mesh, const double point[3]) {
    double sum = 0;
    for (size_t first = 0; first < mesh->index_count; first += 3) {
        double to[3][3], lengths[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const float *position = mesh->positions + (size_t)3 * mesh->indices[first + corner];
            for (int axis = 0; axis < 3; axis++)
                to[corner][axis] = position[axis] - point[axis];
            lengths[corner] = sqrt(dot(to[corner], to[corner]));
        }
        double below = lengths[0] * lengths[1] * lengths[2];
        for (int i = 0; i < 3; i++)
            below += lengths[i] * dot(to[(i + 1) % 3], to[(i + 2) % 3]);
        sum += atan2(determinant(to[0], to[1], to[2]), below);
    }
    return sum / (2 * M_PI);
}

/* The volume of its box if it holds the eye, and else infinity. */
static double volume_around(const pen_mesh *mesh, const float transform[16], const float eye[3]) {
    pen_affine world_from_mesh = pen_affine_from_matrix(transform), inverse;
    if (mesh->topology != PEN_TOPOLOGY_TRIANGLES || !pen_affine_invert(&world_from_mesh, &inverse))
        return INFINITY;
    double(*axes)[3] = world_from_mesh.columns;
    double point[3], volume = fabs(determinant(axes[0], axes[1], axes[2]));
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = inverse.columns[3][axis];
        for (int i = 0; i < 3; i++)
            point[axis] += inverse.columns[i][axis] * eye[i];
        if (point[axis] <= mesh->bounds_min[axis] || point[axis] >= mesh->bounds_max[axis])
            return INFINITY;
        volume *= (double)mesh->bounds_max[axis] - mesh->bounds_min[axis];
    }
    return winding_number(mesh, point) > 0.75 ? volume : INFINITY;
}

uint32_t pen_find_eye_medium(const pen_scene *scene, const float eye[3]) {
    const pen_instance *instances = scene->instances.items;
    uint32_t found = 0;
    double smallest = INFINITY;
    for (size_t i = 0; i < scene->instances.count; i++) {
        const pen_instance_desc *desc = &instances[i].desc;
        const pen_material *material = pen_pool_find(&scene->materials, desc->material.value);
        if (!material || material->desc.thickness == 0 || desc->flags & PEN_INSTANCE_HIDDEN ||
            !(pen_material_traits_of(material).instance_flags & INSTANCE_SOLID))
            continue;
        double volume =
            volume_around(pen_pool_find(&scene->meshes, desc->mesh.value), desc->transform, eye);
        if (volume < smallest) {
            smallest = volume;
            found = pen_pool_index(&scene->materials, desc->material.value) + 1;
        }
    }
    return found;
}
