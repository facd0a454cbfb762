/* A strict JSON reader (RFC 8259), linear in time and memory. A UTF-8 byte order mark is skipped.
 * Strings are passed on as bytes, whether or not they are UTF-8. */
#ifndef PEN_SUPPORT_JSON_H
#define PEN_SUPPORT_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PEN_JSON_MAX_DEPTH = 128, PEN_JSON_MAX_SIZE = INT32_MAX - 1 };

typedef enum pen_json_type {
    PEN_JSON_MISSING, /* no such member or element */
    PEN_JSON_NULL,
    PEN_JSON_BOOLEAN,
    PEN_JSON_NUMBER,
    PEN_JSON_STRING,
    PEN_JSON_ARRAY,
    PEN_JSON_OBJECT
} pen_json_type;

typedef struct pen_json_document pen_json_document;

/* A value in a document; zeroed, it is a missing one. Every function takes a value of any type. */
typedef struct pen_json {
    const pen_json_document *document;
    int token;
} pen_json;

/* Both count from 1; the column is in characters. */
typedef struct pen_json_position {
    size_t line, column;
} pen_json_position;

typedef enum pen_json_fault {
    PEN_JSON_SYNTAX,
    PEN_JSON_LIMIT,
    PEN_JSON_OUT_OF_MEMORY
} pen_json_fault;

typedef struct pen_json_error {
    pen_json_fault fault;
    pen_json_position position;
    const char *message; /* static, such as "expected ',' or '}'" */
} pen_json_error;

/* Returns NULL on failure. The text needs no terminator, and must outlast the document. */
pen_json_document *pen_json_parse(const char *text, size_t size, pen_json_error *error);
/* The same, but Python's NaN and Infinity count as null, which JavaScript writes for them. Zero
 * *first, and it becomes the first of them. */
pen_json_document *pen_json_parse_non_finite(const char *text, size_t size, pen_json *first,
                                             pen_json_error *error);
/* Accepts NULL. */
void pen_json_free(pen_json_document *document);
pen_json pen_json_root(const pen_json_document *document);

pen_json_type pen_json_type_of(pen_json value);
/* With its article: "a number", "an array". */
const char *pen_json_type_name(pen_json_type type);
static inline bool pen_json_exists(pen_json value) {
    return value.document != NULL;
}

/* Of an array's elements or an object's members; otherwise 0. */
uint32_t pen_json_count(pen_json container);
/* An object's member; of several with one key, the last. Takes time in proportion to the count. */
pen_json pen_json_get(pen_json object, const char *key);
/* These step through an array's elements or the values of an object's members, in constant time. */
pen_json pen_json_first(pen_json container);
pen_json pen_json_next(pen_json value);
#define PEN_JSON_EACH(item, container)                                                             \
    for (pen_json item = pen_json_first(container); pen_json_exists(item);                         \
         item = pen_json_next(item))
/* The key, as a string value, of an object's member. */
pen_json pen_json_key(pen_json member);

bool pen_json_is_true(pen_json value);
/* NaN for anything but a number, and infinite for one that is too large. */
double pen_json_double(pen_json value);
float pen_json_float(pen_json value);

/* Whether the value is this string. */
bool pen_json_equals(pen_json value, const char *string);
/* Unescapes a string as snprintf would write it, and returns its whole length. Anything else is "".
 * \u0000 and unpaired surrogates become U+FFFD. */
size_t pen_json_copy_string(pen_json value, char *out, size_t capacity);
/* The same in memory to be freed; NULL if there is none. */
char *pen_json_string(pen_json value);
/* The value as it is spelled, a string without its quotes. It is not terminated. */
const char *pen_json_source(pen_json value, size_t *length);

/* For messages: these two take time in proportion to the text, and to the depth. */
pen_json_position pen_json_position_of(pen_json value);
/* Writes where the value is, such as meshes[2].primitives[0].indices; "" for the root. */
void pen_json_path(pen_json value, char *out, size_t capacity);

#endif
