/* What the joiner's files share: a shader's lines, before those that it does not need are cut. */
#ifndef PEN_DEVICE_SHADER_DRAFT_H
#define PEN_DEVICE_SHADER_DRAFT_H

#include "device/shader_types.h"

#include <string.h>

enum { PEN_LONGEST_SHADER_LINE = 512 };

typedef struct pen_draft_line {
    size_t start; /* in the draft's text, where a NUL ends it */
    pen_shader_place place;
} pen_draft_line;

/* A function, a struct, a constant or a variable, at the top level. */
typedef struct pen_declaration {
    size_t first_line, end_line;
    char name[2 * PEN_SHADER_NAME_SIZE];
    bool is_function, is_entry, is_bound, is_reached;
    pen_shader_binding binding;
    pen_features tested_features;
} pen_declaration;

typedef struct pen_draft {
    const pen_shader_request *request;
    PEN_ARRAY(char) text;
    PEN_ARRAY(pen_draft_line) lines;
    PEN_ARRAY(pen_declaration) declarations;
    PEN_ARRAY(const char *) included;
    pen_shader_place place; /* being read */
    int depth;              /* of braces */
    bool is_open;           /* the last declaration goes on */
    char arguments[2 * PEN_SHADER_NAME_SIZE];
} pen_draft;

static inline const char *pen_after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static inline const char *pen_draft_text(const pen_draft *draft, size_t line) {
    return draft->text.items + draft->lines.items[line].start;
}

#define pen_draft_fail(draft, format, ...)                                                         \
    pen_fail(PEN_ERROR_GPU, "%s:%u: " format, (draft)->place.file, (draft)->place.line, __VA_ARGS__)

/* shader_draft.c */
pen_result pen_draft_emit(pen_draft *draft, const char *format, ...) PEN_PRINTF(2);
/* Writes out the declarations that the entry points reach. */
pen_result pen_draft_finish(pen_draft *draft, pen_joined_shader *joined);
void pen_draft_release(pen_draft *draft);

/* shader_layout.c: takes a line of a layout header, without its comments. */
pen_result pen_draft_add_layout(pen_draft *draft, const char *line);
/* Takes what follows #load. */
pen_result pen_draft_add_loader(pen_draft *draft, const char *line);

#endif
