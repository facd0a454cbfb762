/* An OBJ file's content, in the file's own terms. */
#ifndef PEN_IMPORT_OBJ_GEOMETRY_H
#define PEN_IMPORT_OBJ_GEOMETRY_H

#include "import/lines.h"

typedef PEN_ARRAY(float) pen_obj_floats;
typedef PEN_ARRAY(uint32_t) pen_obj_indices;

/* Any other value is the number of a smoothing group. */
#define PEN_SMOOTHING_OFF 0u
#define PEN_SMOOTHING_BY_ANGLE UINT32_MAX /* before any `s` statement */

/* Consecutive corners of one part and one smoothing group. */
typedef struct pen_obj_run {
    uint32_t start, end;
    uint32_t part, smoothing;
    uint32_t next; /* of the same part, or PEN_INDEX_NONE */
} pen_obj_run;

/* All that shares a name, a material and a topology. It becomes one mesh. */
typedef struct pen_obj_part {
    uint32_t name;     /* in pen_obj.names */
    uint32_t material; /* in pen_obj.materials, where "" stands for none */
    uint32_t topology;
    uint32_t first_run, last_run;
    bool one_sided; /* its faces have others at their backs */
} pen_obj_part;

/* Every index is in range. Floats are finite, but for colours. Empty when zeroed. */
typedef struct pen_obj {
    float origin[3];          /* positions are relative to it */
    pen_obj_floats positions; /* xyz */
    pen_obj_floats colors;    /* RGB as written, or negative for none; may stop short */
    pen_obj_floats uvs;       /* with v running down */
    pen_obj_floats normals;
    PEN_ARRAY(bool) unplaced; /* the positions that were not finite; may stop short */

    /* For each corner of a triangle, line or point. The last two hold PEN_INDEX_NONE where there is
     * no such value, and stop short after the last corner that has one. */
    pen_obj_indices corner_positions, corner_uvs, corner_normals;

    PEN_ARRAY(pen_obj_run) runs;
    PEN_ARRAY(pen_obj_part) parts;
    pen_names names, materials, libraries;
} pen_obj;

static inline uint32_t pen_obj_index_at(const pen_obj_indices *indices, size_t corner) {
    return corner < indices->count ? indices->items[corner] : PEN_INDEX_NONE;
}

/* Lengthens the array to `count` with PEN_INDEX_NONE. */
pen_result pen_obj_pad_indices(pen_obj_indices *indices, size_t count);

/* Adds an empty run to the part that `key` stands for among `keys`; a new key adds `part`. */
pen_result pen_obj_start_run(pen_obj *obj, pen_names *keys, const char *key, pen_obj_part part,
                             uint32_t start, uint32_t smoothing);

/* The two passes over the text. Vertices come first, since a face may precede its own. */
pen_result pen_obj_read_vertices(pen_obj *obj, pen_lines *lines);
pen_result pen_obj_read_elements(pen_obj *obj, pen_lines *lines);

/* Gives normals to the corners that have none and are to be smooth. */
pen_result pen_obj_smooth(pen_import *import, pen_obj *obj);

void pen_obj_release(pen_obj *obj);

#endif
