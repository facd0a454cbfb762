/* What a format that holds bare geometry, as STL and PLY do, is read into, and how that becomes a
 * part of a model. */
#ifndef PEN_IMPORT_MESH_SURFACE_H
#define PEN_IMPORT_MESH_SURFACE_H

#include "import/import.h"
#include "scene/model.h"

typedef PEN_ARRAY(float) pen_floats;
typedef PEN_ARRAY(uint32_t) pen_indices;

enum { PEN_POSITIONS, PEN_NORMALS, PEN_COLORS, PEN_UVS, PEN_ATTRIBUTE_COUNT };

static inline size_t pen_attribute_width(int attribute) {
    return attribute == PEN_COLORS ? 4 : attribute == PEN_UVS ? 2 : 3;
}

/* Every float is finite, and every index in range. Empty when zeroed. */
typedef struct pen_surface {
    uint32_t topology;
    size_t vertex_count;
    float *attributes[PEN_ATTRIBUTE_COUNT]; /* as in pen_mesh_desc; all but positions may be NULL */
    pen_indices indices;
    /* Each is empty, or has values for every triangle, which replace those of the vertices. */
    pen_floats face_colors; /* linear RGBA */
    pen_floats corner_uvs;
} pen_surface;

void pen_surface_release(pen_surface *surface);

/* Gives triangles normals that are smooth but for creases, where it adds vertices. */
pen_result pen_surface_smooth(pen_import *import, pen_surface *surface);

/* So many discs are about a pixel each in a large picture, and take a gigabyte to trace. */
enum { PEN_MOST_SPLATS = 1 << 21 };

/* Keeps `count` of a cloud's points, from all over it. */
void pen_surface_thin(pen_surface *cloud, size_t count);

/* Turns points into discs that lie in the surface that they sample, and just cover it. Too many are
 * thinned, with a warning. Those that are too few to tell of a surface stay as they are. */
pen_result pen_surface_splat(pen_import *import, pen_surface *surface);

/* Copies some of a surface's triangles, or its first `count` if `triangles` is NULL, with face
 * colours and corner UVs moved to the vertices. `scratch` has a number for each vertex, which may
 * be any. Release `part` even if this fails. */
pen_result pen_surface_extract(const pen_surface *whole, const uint32_t *triangles, size_t count,
                               uint32_t *scratch, pen_surface *part);

/* Adds it at the model's first node, and leaves it empty. */
pen_result pen_surface_add_part(pen_import *import, pen_surface *surface, pen_model *model,
                                pen_material_id material, const char *name);

/* For a file that names none: satin, in a colour of its own unless the surface has colours. */
pen_material_desc pen_surface_material(bool is_colored);

/* A survey's coordinates are too large for floats, so a model that lies far out, and is small by
 * comparison, is stored relative to its first vertex. This subtracts `origin`, which starts as
 * zeros, from the next position, and moves the earlier ones back if that proves a bad choice. */
void pen_make_relative(float origin[3], float *earlier, size_t earlier_count, double position[3]);

#endif
