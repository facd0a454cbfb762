/* Splits OBJ and MTL text into statements, words and numbers. */
#ifndef PEN_IMPORT_LINES_H
#define PEN_IMPORT_LINES_H

#include "import/import.h"
#include "import/names.h"

enum { PEN_LONGEST_NAME = 1024 }; /* in bytes, as the file spells it */

typedef struct pen_word {
    const char *start, *end;
} pen_word;

/* A name as UTF-8. */
typedef struct pen_name {
    char text[2 * PEN_LONGEST_NAME + 1];
} pen_name;

typedef struct pen_lines {
    pen_import *import;
    const char *file; /* for messages; NULL for the model's own */
    pen_word text;
    const char *next;
    const char *line_feed; /* the next one, kept since in a file of CR endings it is far off */
    uint32_t lines_read;

    uint32_t number; /* of the statement's first line */
    pen_word keyword, rest;

    char *converted;        /* the text, if the file is UTF-16 */
    PEN_ARRAY(char) joined; /* a statement that runs over several lines */
    pen_names warned;
} pen_lines;

/* The bytes must outlast the reader. Close it even if this fails. */
pen_result pen_lines_open(pen_lines *lines, pen_import *import, const char *file,
                          const uint8_t *bytes, size_t size);
void pen_lines_close(pen_lines *lines);
void pen_lines_rewind(pen_lines *lines);
/* Moves to the next statement; at the end, keyword.start is NULL. */
pen_result pen_lines_next(pen_lines *lines);
/* Reports how much has been read, as progress between two fractions. */
pen_result pen_lines_progress(const pen_lines *lines, float from, float to);

/* Puts the file and the line before the latest error's message. */
pen_result pen_lines_locate(const pen_lines *lines, pen_result code);
#define pen_lines_fail(lines, code, ...)                                                           \
    (pen_set_error(__VA_ARGS__), pen_lines_locate(lines, code), (pen_result)(code))
/* Warns of this line, unless the same has been said of an earlier one. */
pen_result pen_lines_warn(pen_lines *lines, pen_result strict_code, const char *format, ...)
    PEN_PRINTF(3);
/* Warns that the statement's keyword is not supported. */
pen_result pen_lines_skip(pen_lines *lines);

/* These take from lines->rest. A comment ends it, and an empty word tells that it has ended. */
pen_word pen_lines_word(pen_lines *lines);
/* Takes all that is left, blanks within it included; it may be in quotes. */
pen_result pen_lines_name(pen_lines *lines, pen_name *name);
/* Takes every word as a number, and keeps the first `room`. What programs print for a value that
 * is not finite, such as -nan(ind), becomes NaN, and so does one too large for a float. */
pen_result pen_lines_numbers(pen_lines *lines, double *values, size_t room, size_t *count);
/* The same for one word, which has just been taken and is not empty. */
pen_result pen_lines_number(pen_lines *lines, pen_word word, double *value);

bool pen_word_to_number(pen_word word, double *value);
/* Ignores the word's letter case; `text` is in lower case. */
bool pen_word_is(pen_word word, const char *text);

/* The start of a word, safe to print. */
typedef struct pen_excerpt {
    char text[44];
} pen_excerpt;

pen_excerpt pen_word_excerpt(pen_word word);

static inline bool pen_is_blank(char c) {
    return (uint8_t)c <= ' ';
}

#endif
