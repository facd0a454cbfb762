#include "render/pack/enclosure.h"

#include "render/pack/geometry_state.h"
#include "scene/extent.h"

#include <math.h>

/* A room fills at least this share of the box around its walls, less its furniture. */
static const double LEAST_ROOM_SHARE = 0.1;

pen_enclosure pen_enclosure_of(const pen_mesh *mesh, const float origin[3]) {
    double flux[3][3] = {{0}}, area[3] = {0}, total_area = 0, radius_squared = 0;
    for (size_t i = 0; mesh->topology == PEN_TOPOLOGY_TRIANGLES && i < mesh->index_count; i += 3) {
        double p[3][3];
        for (size_t corner = 0; corner < 3; corner++) {
            double *at = p[corner];
            for (size_t axis = 0; axis < 3; axis++)
                at[axis] = (double)mesh->positions[3 * (size_t)mesh->indices[i + corner] + axis] -
                           origin[axis];
            radius_squared = PEN_MAX(radius_squared, at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
        }
        for (int x = 0; x < 3; x++) {
            const int y = (x + 1) % 3, z = (x + 2) % 3;
            const double normal = ((p[1][y] - p[0][y]) * (p[2][z] - p[0][z]) -
                                   (p[1][z] - p[0][z]) * (p[2][y] - p[0][y])) /
                                  2;
            area[x] += normal;
            total_area += fabs(normal);
            for (int axis = 0; axis < 3; axis++)
                flux[axis][x] += normal * (p[0][axis] + p[1][axis] + p[2][axis]) * (1.0 / 3);
        }
    }
    const double radius = sqrt(radius_squared), slack = 1e-3 * total_area * radius;
    const double bulge = flux[0][0] + flux[1][1] + flux[2][2];
    const bool closed = fabs(area[0]) + fabs(area[1]) + fabs(area[2]) < 1e-4 * total_area;
    pen_enclosure enclosure = {.inside_out_radius =
                                   closed && bulge < -slack ? pen_within_reach(radius) : 0,
                               .is_hollow = bulge < slack};
    for (int i = 0; i < 3; i++) {
        enclosure.area[i] = pen_within_reach(area[i]);
        for (int j = 0; j < 3; j++)
            enclosure.flux[i][j] = pen_within_reach(flux[i][j]);
    }
    return enclosure;
}

static bool is_opaque_surface(uint32_t flags) {
    return !(flags & (INSTANCE_HIDDEN | INSTANCE_SEE_THROUGH | INSTANCE_LINES | INSTANCE_POINTS));
}

/* Around the upright, hollow, one-sided instances. False if there are none. */
static bool bound_walls(const pen_geometry *geometry, int vertical, pen_box *walls) {
    *walls = (pen_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < geometry->instances.count; i++) {
        const uint32_t flags = geometry->instances.items[i].flags;
        if ((flags & (INSTANCE_HOLLOW | INSTANCE_DOUBLE_SIDED)) != INSTANCE_HOLLOW ||
            !is_opaque_surface(flags))
            continue;
        const pen_box *box = &geometry->instance_bounds.items[i];
        float longest = 0;
        for (int axis = 0; axis < 3; axis++)
            longest = PEN_MAX(longest, box->max[axis] - box->min[axis]);
        if (box->max[vertical] - box->min[vertical] <= 0.01f * longest)
            continue;
        for (int axis = 0; axis < 3; axis++) {
            walls->min[axis] = PEN_MIN(walls->min[axis], box->min[axis]);
            walls->max[axis] = PEN_MAX(walls->max[axis], box->max[axis]);
        }
    }
    return walls->min[0] <= walls->max[0];
}

/* The volume that an instance holds, as measured along one axis of the world from `middle`. */
static double volume_along(const pen_device_instance *instance, const pen_enclosure *mesh, int axis,
                           double middle) {
    const float(*m)[4] = instance->world_from_mesh;
    double determinant = 0, sum = 0;
    for (int j = 0; j < 3; j++) {
        const int k = (j + 1) % 3, l = (j + 2) % 3;
        determinant += m[0][j] * ((double)m[1][k] * m[2][l] - (double)m[1][l] * m[2][k]);
        double moment = (m[axis][3] - middle) * mesh->area[j];
        for (int i = 0; i < 3; i++)
            moment += (double)m[axis][i] * mesh->flux[i][j];
        sum += moment * instance->mesh_from_world[j][axis];
    }
    return sum * fabs(determinant);
}

/* Floors and ceilings count for nothing, since both axes are level. */
static bool walls_face_inwards(const pen_geometry *geometry, int vertical, const pen_box *walls) {
    const pen_geometry_state *state = geometry->state;
    double box_volume = 1;
    for (int axis = 0; axis < 3; axis++)
        box_volume *= (double)walls->max[axis] - walls->min[axis];
    for (int turn = 1; turn <= 2; turn++) {
        const int axis = (vertical + turn) % 3;
        double volume = 0;
        for (size_t i = 0; i < geometry->instances.count; i++) {
            const pen_device_instance *instance = &geometry->instances.items[i];
            if (!is_opaque_surface(instance->flags))
                continue;
            const double own =
                volume_along(instance, &state->meshes.items[state->uses.items[i].slot].enclosure,
                             axis, ((double)walls->min[axis] + walls->max[axis]) / 2);
            volume += instance->flags & INSTANCE_DOUBLE_SIDED ? PEN_MAX(own, 0) : own;
        }
        if (!(volume < -LEAST_ROOM_SHARE * box_volume))
            return false;
    }
    return box_volume > 0;
}

bool pen_looks_into_room(pen_geometry *geometry, const pen_scene *scene, const float eye[3]) {
    const int vertical = pen_scene_vertical(scene);
    pen_room *room = &geometry->state->room;
    if (room->instances_version != geometry->instances_version || room->vertical != vertical) {
        *room = (pen_room){.instances_version = geometry->instances_version, .vertical = vertical};
        room->exists = bound_walls(geometry, vertical, &room->walls) &&
                       walls_face_inwards(geometry, vertical, &room->walls);
    }
    bool outside = false;
    for (int axis = 0; axis < 3; axis++) {
        const float at = eye[axis] - geometry->anchor[axis];
        outside |= at < room->walls.min[axis] || at > room->walls.max[axis];
    }
    return room->exists && outside;
}
