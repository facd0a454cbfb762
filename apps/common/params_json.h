/* Parameters in JSON. */
#ifndef APP_PARAMS_JSON_H
#define APP_PARAMS_JSON_H

#include "params.h"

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

/* Sets rows from the text of a JSON object. `given` may be NULL. */
bool params_read_json_text(const param_table *table, void *values, param_set *given,
                           const char *text, app_error *error);

#endif
