/* Decimal numbers in text, whatever the locale. */
#ifndef PEN_SUPPORT_NUMBER_H
#define PEN_SUPPORT_NUMBER_H

/* Each reads [+-]digits[.digits][e[+-]digits], where one side of the point may be empty, and never
 * looks at `end` or beyond. It returns where the number ends, or NULL if `text` starts with none.
 * The value is correctly rounded, and infinite if it is too large. */
const char *pen_parse_float(const char *text, const char *end, float *value);
const char *pen_parse_double(const char *text, const char *end, double *value);

#endif
