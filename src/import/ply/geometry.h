/* The elements of a PLY file that can be drawn. */
#ifndef PEN_IMPORT_PLY_GEOMETRY_H
#define PEN_IMPORT_PLY_GEOMETRY_H

#include "import/mesh/surface.h"
#include "import/ply/rows.h"

/* Empty when zeroed. */
typedef struct pen_ply_geometry {
    float origin[3];           /* positions are relative to it */
    pen_surface surface;       /* triangles if the file has faces or edges, and otherwise points */
    pen_indices face_textures; /* for each triangle; empty unless there are several textures */
    pen_indices edges;         /* pairs of the surface's vertices */
    bool is_translucent;
} pen_ply_geometry;

/* Reads all that follows the header. Release the geometry even if this fails. */
pen_result pen_ply_read_geometry(pen_ply *ply, pen_ply_geometry *geometry);
void pen_ply_geometry_release(pen_ply_geometry *geometry);

#endif
