/* The state of one glTF import, and checked access to its JSON.
 *
 * The first failure sticks in `result`. After it every getter gives its fallback, so a run of them
 * needs one check, before what they gave is relied on. Objects are read when they are first needed,
 * and so only if the loaded scene uses them. */
#ifndef PEN_IMPORT_GLTF_READER_H
#define PEN_IMPORT_GLTF_READER_H

#include "import/import.h"
#include "json.h"
#include "scene/model.h"

/* The arrays that indices point into. */
typedef enum pen_gltf_kind {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_CAMERAS,
    GLTF_IES_PROFILES,
    GLTF_IMAGES,
    GLTF_LIGHTS,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_VARIANTS,
    GLTF_KIND_COUNT
} pen_gltf_kind;

typedef struct pen_gltf_span {
    const uint8_t *data;
    size_t size;
} pen_gltf_span;

typedef struct pen_gltf {
    pen_import *import;
    pen_model *model;
    pen_result result;
    bool message_is_bare; /* it still lacks the file's name */
    pen_json root;
    pen_gltf_span binary_chunk;

    pen_json *objects[GLTF_KIND_COUNT];
    uint32_t counts[GLTF_KIND_COUNT];
    void *states[GLTF_KIND_COUNT]; /* see pen_gltf_states() */

    PEN_ARRAY(void *) temporaries;
    PEN_ARRAY(struct pen_gltf_map) maps; /* that wait for their images */
    PEN_ARRAY(uint32_t) renumbering;     /* of vertices; all zeros between uses */
} pen_gltf;

/* ---- Failures and warnings. Messages begin with the path of `place`. */

/* The file's own text must not steer a terminal, or forge a line of a log. */
void pen_gltf_make_printable(char *text);

/* These return false, which is what a step that failed returns. */
bool pen_gltf_fail(pen_gltf *gltf, pen_result code, pen_json place, const char *format, ...)
    PEN_PRINTF(4);
#define pen_gltf_bad(gltf, ...) (pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, __VA_ARGS__), false)
/* Puts before the message of a failure the place that led to it. */
bool pen_gltf_blame(pen_gltf *gltf, pen_json place);

/* These return whether all is still well. */
bool pen_gltf_warn(pen_gltf *gltf, pen_result strict_code, pen_json place, const char *format, ...)
    PEN_PRINTF(4);
/* Turns the failure of a part that the model can do without into a warning, which ends with what
 * becomes of that part. With no `outcome` it is dropped, for a later step to report. */
bool pen_gltf_recover(pen_gltf *gltf, const char *outcome);
/* Takes the result of a call whose message needs nothing added. */
bool pen_gltf_check(pen_gltf *gltf, pen_result result);

/* ---- Memory. What a file may expand to depends on its size, and is checked before allocating.
 * Spending is also where a load can be cancelled. */

uint64_t pen_gltf_allowance(const pen_gltf *gltf);
bool pen_gltf_spend(pen_gltf *gltf, pen_json place, uint64_t bytes);
/* Zeroed memory, spent for; NULL on failure. The first is the caller's to free, and the second
 * lasts as long as the import. */
void *pen_gltf_allocate(pen_gltf *gltf, pen_json place, uint64_t count, size_t size);
void *pen_gltf_temporary(pen_gltf *gltf, pen_json place, uint64_t count, size_t size);
/* Frees this memory when the import ends, or at once on failure. */
bool pen_gltf_keep(pen_gltf *gltf, void *memory);
/* A zeroed struct for each object of a kind, and one for its default; NULL on failure. */
void *pen_gltf_states(pen_gltf *gltf, pen_gltf_kind kind, size_t size);

/* ---- JSON */

bool pen_gltf_list_objects(pen_gltf *gltf);
bool pen_gltf_expect(pen_gltf *gltf, pen_json value, pen_json_type type);
/* `path` is keys joined by slashes. Null counts as missing, which fails only the second. */
pen_json pen_gltf_get(pen_gltf *gltf, pen_json object, const char *path, pen_json_type type);
pen_json pen_gltf_need(pen_gltf *gltf, pen_json object, const char *path, pen_json_type type);

uint32_t pen_gltf_whole(pen_gltf *gltf, pen_json number, uint32_t fallback);
uint32_t pen_gltf_get_whole(pen_gltf *gltf, pen_json object, const char *path, uint32_t fallback);
uint32_t pen_gltf_need_whole(pen_gltf *gltf, pen_json object, const char *path);
/* A checked index, or PEN_INDEX_NONE. */
uint32_t pen_gltf_index(pen_gltf *gltf, pen_json number, pen_gltf_kind kind);
uint32_t pen_gltf_get_index(pen_gltf *gltf, pen_json object, const char *path, pen_gltf_kind kind);
uint32_t pen_gltf_need_index(pen_gltf *gltf, pen_json object, const char *path, pen_gltf_kind kind);
/* A finite number. */
float pen_gltf_float(pen_gltf *gltf, pen_json number);
/* Whether an array has null, as exporters write NaN, in place of a number. It warns if so. */
bool pen_gltf_skip_null(pen_gltf *gltf, pen_json element);
/* Leaves `values` as they are, and returns false, if the array is missing. */
bool pen_gltf_get_floats(pen_gltf *gltf, pen_json object, const char *path, uint32_t count,
                         float *values);
/* Which of the words, in a list that ends with NULL, a string is; 0 if it is missing. */
uint32_t pen_gltf_choose(pen_gltf *gltf, pen_json string, const char *const *words);

typedef struct pen_gltf_name {
    char text[256];
} pen_gltf_name;

/* A string cut to fit, or "" for any other value. */
pen_gltf_name pen_gltf_text(pen_gltf *gltf, pen_json string);
pen_gltf_name pen_gltf_name_of(pen_gltf *gltf, pen_json object);

#endif
