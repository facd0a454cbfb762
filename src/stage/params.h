/* Parameters described as data. One table drives flags, help, JSON and on-screen controls.
 *
 *   static const param rows[] = {
 *       {"mode", PARAM_CHOICE, PARAM_FIELD(lab, mode), .choices = PARAM_CHOICES("point", "spot"),
 *        .initial = "spot", .help = "Which light is on"},
 *       {"roughness", PARAM_FLOAT, PARAM_FIELD(lab, roughness), .min = 0.05, .max = 1,
 *        .step = 0.01, .initial = "0.35", .help = "How blurred reflections are"}};
 *   const param_table lab_params = PARAM_TABLE("parameter", rows);
 *
 * Numbers have a decimal point, whatever the locale. */
#ifndef APP_PARAMS_H
#define APP_PARAMS_H

#include "app.h"

#include <stdint.h>
#include <stdio.h>

typedef enum param_type {
    PARAM_SWITCH,  /* uint32_t, 0 or 1 (or its `bit`): "on", "off" */
    PARAM_CHOICE,  /* uint32_t: an index into `choices` */
    PARAM_INTEGER, /* uint32_t */
    PARAM_FLOAT,   /* float, or an array of up to 16: "1,2,3" */
    PARAM_COLOR,   /* float[3]: "R,G,B", one number for a grey, "#RRGGBB" or a name */
    PARAM_SIZE,    /* uint32_t[2]: "WxH" */
    PARAM_TEXT,    /* char[N] */
    PARAM_PATH,    /* char[N]; in a file, relative to that file unless it is one of `choices` */
    PARAM_REPEATED /* no field: each use goes to param_binding.repeated */
} param_type;

enum {
    PARAM_DEGREES = 1 << 0,  /* the field is in radians; text, min, max and step are in degrees */
    PARAM_POSITIVE = 1 << 1, /* must be above 0, whatever min is */
    PARAM_LIST = 1 << 2,     /* PARAM_TEXT: each use adds a line, and "" empties it */
    PARAM_ENCODED = 1 << 3,  /* PARAM_COLOR: not linear, so #RRGGBB is taken as it stands */
    PARAM_UNNAMED = 1 << 4,  /* PARAM_COLOR: three numbers, or one for all, that are no colour */
    PARAM_LOCAL = 1 << 5, /* belongs to a machine or a run, so a scene file is saved without it */
    PARAM_ROWS = 1 << 6, /* PARAM_FLOAT: a 4x4 matrix by rows; brackets and the last are optional */
};

typedef struct param {
    const char *name;
    param_type type;
    char letter;         /* a short flag, such as 'o' */
    size_t offset, size; /* PARAM_FIELD */
    /* Ends with NULL. On a number, colour or size, these are words that may stand in its place,
     * such as "auto": the uint32_t at word_offset is then 1 + the word's index, and else 0. */
    const char *const *choices;
    size_t word_offset; /* PARAM_WORD */
    /* If not 0, an image's path may stand in its place too. It goes to the char[PARAM_TEXT_MAX]
     * here, and counts as the word after the last. */
    size_t image_offset;
    uint32_t flags;          /* PARAM_DEGREES and the like */
    uint32_t bit;            /* PARAM_SWITCH: if set, only this bit of the field is meant */
    double min, max;         /* both 0: any finite number */
    double step;             /* a hint for sliders */
    const char *initial;     /* the default, as text; NULL leaves the field as it is */
    const char *placeholder; /* for the value in help, such as "X,Y,Z"; NULL derives one */
    const char *group;       /* a heading in help and panels; NULL continues the row above's */
    const char *help;        /* one sentence, without a full stop */
} param;

#define PARAM_FIELD(type, field) .offset = offsetof(type, field), .size = sizeof(((type *)0)->field)
#define PARAM_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PARAM_WORD(type, field, ...)                                                               \
    .word_offset = offsetof(type, field), .choices = PARAM_CHOICES(__VA_ARGS__)

typedef struct param_table {
    const char *noun; /* what messages call a row: "option", "parameter" */
    const param *rows;
    size_t count; /* at most 64 */
} param_table;

#define PARAM_TABLE(noun, rows)                                                                    \
    { noun, rows, APP_COUNT_OF(rows) + 0 * sizeof(char[APP_COUNT_OF(rows) <= 64 ? 1 : -1]) }

/* Bit i stands for a table's row i. */
typedef uint64_t param_set;
#define PARAM_SET_ALL (~(param_set)0)

enum { PARAM_TEXT_MAX = 1024 }; /* holds any value as text */

/* ---- One parameter ---- */

/* Changes nothing if it fails. The message tells what was expected, but not the name. */
bool param_parse(const param *row, void *values, const char *text, app_error *error);
/* The shortest text that param_parse() reads back to the very same value. Returns `text`. */
const char *param_format(const param *row, const void *values, char text[PARAM_TEXT_MAX]);
/* What the value may be, for help: "WxH", "auto|EV", "off|lights|all". Returns `text`. */
const char *param_describe_value(const param *row, char text[PARAM_TEXT_MAX]);

/* The word that stands in place of a number, a name or a path now, or NULL. */
const char *param_word(const param *row, const void *values);
/* The path that the row holds now, or NULL. */
const char *param_path(const param *row, const void *values);
/* The id that "texture:ID" gives in place of an image's path, or 0. Accepts NULL. */
uint64_t param_texture(const char *path);
/* 1 for "on", "true" or "yes", 0 for their opposites, and -1 for other text. */
int param_switch_value(const char *text);
/* Whether the names are the same, taking an underscore and a hyphen as one. */
bool param_is_named(const char *name, const char *typed);

static inline void *param_field(const param *row, void *values) {
    return (char *)values + row->offset;
}

/* ---- A table ---- */

static inline param_set param_bit(const param_table *table, const param *row) {
    return (param_set)1 << (row - table->rows);
}

/* NULL if there is none. */
const param *params_find(const param_table *table, const char *name);
/* The same, with a message that names the nearest right name. */
const param *params_require(const param_table *table, const char *name, app_error *error);
/* The set that holds only this row. */
param_set params_bit(const param_table *table, const char *name);
/* The rows that have this flag. */
param_set params_flagged(const param_table *table, uint32_t flag);
/* The heading that a row stands under, and the rows under one. */
const char *param_group(const param_table *table, const param *row);
param_set params_group(const param_table *table, const char *group);
/* Gives each row its `initial` value. */
void params_reset(const param_table *table, void *values);
/* Sets a row by name, and adds it to `given`, which may be NULL. Messages name the parameter, or
 * the nearest right name. */
bool params_set(const param_table *table, void *values, param_set *given, const char *name,
                const char *text, app_error *error);
/* The same from "NAME=VALUE". */
bool params_assign(const param_table *table, void *values, param_set *given, const char *assignment,
                   app_error *error);
void params_copy(const param_table *table, void *to, const void *from, param_set which);
/* The rows whose values differ. */
param_set params_compare(const param_table *table, const void *a, const void *b);

/* ---- Suggestions ---- */

/* Zero all but `typed`, offer every right name, and read `best`: NULL if none is near. */
typedef struct nearest_name {
    const char *typed, *best;
    size_t distance;
} nearest_name;

void nearest_offer(nearest_name *nearest, const char *name);
void nearest_offer_table(nearest_name *nearest, const param_table *table);

/* ---- Command lines ---- */

typedef struct param_binding {
    const param_table *table;
    void *values;
    param_set *given; /* may be NULL */
    /* Takes each use of a PARAM_REPEATED row. */
    bool (*repeated)(void *user, const param *row, const char *text, app_error *error);
    void *user;
} param_binding;

/* Reads `--name value`, `--name=value`, `-o value`, and for a switch also `--name` and `--no-name`.
 * Leaves the other arguments, and all after `--`, at the start of argv, and their number in *argc.
 * Where two tables share a name, the first has it. */
bool params_parse_args(const param_binding *bindings, size_t binding_count, int *argc, char **argv,
                       app_error *error);
/* Whether -h or --help is among the arguments. */
bool params_wants_help(int argc, char **argv);
/* One entry a row, under the groups' headings. `prefix` is "--" for flags, or "" for NAME=VALUE. */
void params_print_help(const param_table *table, const char *prefix, FILE *out);

#endif
