/* Parameters in JSON. */
#ifndef APP_PARAMS_JSON_H
#define APP_PARAMS_JSON_H

#include "params.h"

#include <json.h>

/* Writes any bytes as a quoted JSON string; those that are not UTF-8 become U+FFFD. */
void json_write_string(const char *text, FILE *out);
/* The shortest number that reads back as this float, or null if it is not finite. */
void json_write_float(float value, FILE *out);
void json_write_floats(const float *values, size_t count, FILE *out);

/* A boolean, a number, an array of numbers or a string. */
void param_write_json(const param *row, const void *values, FILE *out);
/* Writes `"name": value` for the rows in `which`, with `separator` between them and no braces. */
void params_write_json(const param_table *table, const void *values, param_set which,
                       const char *separator, FILE *out);
/* An array that describes the table, from which a page builds its controls. Each entry has name,
 * type, group, help and initial, and where they apply count, min, max, step and choices. */
void params_write_schema(const param_table *table, FILE *out);

/* Where a document comes from. */
typedef struct json_source {
    const char *path; /* for messages, and for relative paths; may be NULL */
    size_t first_line;
} json_source;

/* Both put the file, the line and the column before the message. */
pen_json_document *json_parse(json_source source, const char *text, size_t size, app_error *error);
void json_set_error(json_source source, pen_json value, app_error *error, const char *format, ...)
    APP_PRINTF(4);
#define json_fail(...) (json_set_error(__VA_ARGS__), false)

enum { JSON_KEY_MAX = 96 };
/* A member's key, cut short if it is longer than any that we know. Returns `key`. */
const char *json_key_text(pen_json member, char key[JSON_KEY_MAX]);
/* Fails, naming the nearest of the tables' rows and the other keys. Both lists end with NULL. */
bool json_refuse_key(json_source source, pen_json member, const param_table *const *tables,
                     const char *const *other_keys, app_error *error);

/* Takes a string as a flag would, or a number, a boolean or an array of numbers. */
bool param_read_json(json_source source, const param *row, void *values, pen_json value,
                     app_error *error);

#endif
