/* A ray caster in double precision that shares no code with the renderer. */
#ifndef TESTING_CASTER_H
#define TESTING_CASTER_H

#include "scene/scene.h"
#include "vector.h"

typedef struct world_triangle {
    vector corners[3];
    const pen_mesh *mesh;
    const uint32_t *indices;
    const pen_instance_desc *instance;
    uint32_t instance_index;
    bool mirrored;
} world_triangle;

typedef struct ray {
    vector origin, direction;
} ray;

typedef struct crossing {
    const world_triangle *triangle;
    double t, weights[3];
} crossing;

typedef struct caster caster;

/* Of the scene's visible triangles. The scene must not change while it lives. */
caster *caster_create(const pen_scene *scene);
void caster_destroy(caster *world);

/* Where a ray meets a triangle's plane. */
crossing cross_plane(const world_triangle *triangle, ray line);

enum { MOST_CROSSINGS = 256 };

/* Every crossing with t strictly between the two bounds, nearest first. Returns their number. */
size_t cast(const caster *world, ray line, double from, double to, crossing found[MOST_CROSSINGS]);

#endif
