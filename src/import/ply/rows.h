/* A PLY file as it describes itself: elements, each a table whose columns are its properties. */
#ifndef PEN_IMPORT_PLY_ROWS_H
#define PEN_IMPORT_PLY_ROWS_H

#include "import/lines.h"

#include <string.h>

enum { PEN_PLY_MOST_ELEMENTS = 64, PEN_PLY_MOST_PROPERTIES = 1024, PEN_PLY_MOST_TEXTURES = 1024 };

typedef enum pen_ply_type {
    PEN_PLY_NO_TYPE,
    PEN_PLY_INT8,
    PEN_PLY_UINT8,
    PEN_PLY_INT16,
    PEN_PLY_UINT16,
    PEN_PLY_INT32,
    PEN_PLY_UINT32,
    PEN_PLY_INT64,
    PEN_PLY_UINT64,
    PEN_PLY_FLOAT32,
    PEN_PLY_FLOAT64
} pen_ply_type;

/* What a property means, by its name. The last two are lists. */
typedef enum pen_ply_role {
    PEN_PLY_X, /* then y and z */
    PEN_PLY_NX = PEN_PLY_X + 3,
    PEN_PLY_RED = PEN_PLY_NX + 3, /* then green and blue */
    PEN_PLY_ALPHA = PEN_PLY_RED + 3,
    PEN_PLY_U,
    PEN_PLY_V,
    PEN_PLY_HARMONIC, /* three: a Gaussian splat's mean colour */
    PEN_PLY_TEXTURE = PEN_PLY_HARMONIC + 3,
    PEN_PLY_FROM, /* an edge's vertices */
    PEN_PLY_TO,
    PEN_PLY_UNUSED,
    PEN_PLY_CORNERS,
    PEN_PLY_CORNER_UVS,
    PEN_PLY_ROLE_COUNT
} pen_ply_role;

typedef struct pen_ply_property {
    pen_ply_type type, count_type; /* the second is a list's */
    pen_ply_role role;
} pen_ply_property;

typedef struct pen_ply_element {
    pen_excerpt name;
    size_t count; /* of rows, which the file is long enough to hold */
    PEN_ARRAY(pen_ply_property) properties;
    pen_ply_type types[PEN_PLY_ROLE_COUNT]; /* none for a role that it lacks */
} pen_ply_element;

typedef PEN_ARRAY(double) pen_ply_list;

typedef struct pen_ply_place {
    const char *at;
    uint32_t line;
} pen_ply_place;

typedef struct pen_ply {
    pen_lines lines; /* its `next` is where a binary file's next value lies, too */
    bool is_binary, is_big_endian;
    PEN_ARRAY(pen_ply_element) elements;
    PEN_ARRAY(char *) textures;

    /* The latest row. A role that its element lacks keeps the value that it had. */
    const pen_ply_element *element;
    size_t row;
    double values[PEN_PLY_UNUSED + 1];
    pen_ply_list corners, corner_uvs;
} pen_ply;

/* Reads the header. The bytes must outlast the reading; close it even if this fails. */
pen_result pen_ply_open(pen_ply *ply, pen_import *import, const uint8_t *bytes, size_t size);
void pen_ply_close(pen_ply *ply);

/* Reads the next row, which is this one of this element. */
pen_result pen_ply_read_row(pen_ply *ply, const pen_ply_element *element, size_t row);
pen_ply_place pen_ply_tell(const pen_ply *ply);
void pen_ply_seek(pen_ply *ply, pen_ply_place place);

/* Puts the file and the latest row before the latest error's message. */
void pen_ply_locate(const pen_ply *ply);
#define pen_ply_fail(ply, code, ...)                                                               \
    (pen_set_error(__VA_ARGS__), pen_ply_locate(ply), (pen_result)(code))

#endif
