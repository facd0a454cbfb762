#include "json.h"

#include "number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Values lie in the order of the text, a member's key just before it. */
typedef struct json_token {
    int start, end;   /* in the text; a string's are inside its quotes */
    int parent;       /* its container or, for a member, its key */
    int next;         /* the following value in the same container, or 0 */
    uint32_t ordinal; /* in that container */
    uint32_t count;   /* of its own elements or members */
    pen_json_type type;
} json_token;

struct pen_json_document {
    const char *text;
    int size, token_count, capacity;
    json_token *tokens;
};

/* ---- Parsing */

typedef struct parser {
    pen_json_document *document;
    int at, depth;
    const char *problem;
    pen_json_fault fault;
    pen_json *first_non_finite; /* NULL refuses them */
} parser;

static pen_json_position position_at(const char *text, int offset) {
    pen_json_position position = {1, 1};
    for (int i = 0; i < offset; i++) {
        if (text[i] == '\n')
            position = (pen_json_position){position.line + 1, 1};
        else if ((text[i] & 0xC0) != 0x80)
            position.column++;
    }
    return position;
}

/* The next byte that is not blank, or EOF. */
static int peek(parser *in) {
    for (; in->at < in->document->size; in->at++) {
        char byte = in->document->text[in->at];
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return (unsigned char)byte;
    }
    return EOF;
}

static bool refuse(parser *in, const char *problem) {
    int next = peek(in);
    in->problem = next == EOF    ? "the text ends too soon"
                  : next == '/'  ? "JSON has no comments"
                  : next == '\'' ? "strings need double quotes"
                                 : problem;
    return false;
}

static bool accept(parser *in, char byte) {
    bool found = peek(in) == byte;
    in->at += found;
    return found;
}

static bool give_up(parser *in, pen_json_fault fault, const char *problem) {
    in->fault = fault;
    in->problem = problem;
    return false;
}

static bool add_token(parser *in, json_token token) {
    pen_json_document *document = in->document;
    if (document->token_count == document->capacity) {
        /* No token is shorter than a byte, so this is always enough. */
        int64_t wanted = 2 * (int64_t)document->capacity + 64;
        int capacity = wanted < document->size ? (int)wanted : document->size;
        json_token *grown = reallocarray(document->tokens, (size_t)capacity, sizeof *grown);
        if (!grown)
            return give_up(in, PEN_JSON_OUT_OF_MEMORY, "out of memory");
        document->tokens = grown;
        document->capacity = capacity;
    }
    document->tokens[document->token_count++] = token;
    return true;
}

/* Of the escape that starts at this backslash, or 0 if JSON has no such escape. */
static int escape_length(const char *at, const char *end) {
    if (end - at < 2 || !at[1])
        return 0;
    if (at[1] != 'u')
        return strchr("\"\\/bfnrt", at[1]) ? 2 : 0;
    for (int i = 2; i < 6; i++)
        if (i >= end - at || !isxdigit((unsigned char)at[i]))
            return 0;
    return 6;
}

/* The closing quote, or NULL. With memchr, since a string may be megabytes of base64. */
static const char *end_of_string(const char *at, const char *end) {
    for (const char *quote = NULL;;) {
        if ((!quote || quote < at) && !(quote = memchr(at, '"', (size_t)(end - at))))
            return NULL;
        const char *escape = memchr(at, '\\', (size_t)(quote - at));
        if (!escape)
            return quote;
        int length = escape_length(escape, end);
        if (!length)
            return NULL;
        at = escape + length;
    }
}

static bool parse_string(parser *in, int parent) {
    const char *text = in->document->text;
    const char *quote = end_of_string(text + in->at + 1, text + in->document->size);
    if (!quote)
        return refuse(in, "this string has no end, or a backslash that should be doubled");
    json_token token = {in->at + 1, (int)(quote - text), parent, .type = PEN_JSON_STRING};
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned char lowest = ' '; /* sought with no early exit, so that the loop vectorises */
    for (int at = token.start; at < token.end; at++)
        lowest = bytes[at] < lowest ? bytes[at] : lowest;
    if (lowest == ' ') {
        in->at = token.end + 1;
        return add_token(in, token);
    }
    while (bytes[in->at] >= ' ')
        in->at++;
    return give_up(in, PEN_JSON_SYNTAX, "a string holds a line break or another control character");
}

static bool skip_digits(const char **at, const char *end) {
    const char *first = *at;
    while (*at < end && **at >= '0' && **at <= '9')
        ++*at;
    return *at > first;
}

static bool skip_either(const char **at, const char *end, char one, char other) {
    bool found = *at < end && (**at == one || **at == other);
    *at += found;
    return found;
}

static bool is_number(const char *at, const char *end) {
    skip_either(&at, end, '-', '-');
    if (!skip_either(&at, end, '0', '0') && !skip_digits(&at, end))
        return false;
    if (skip_either(&at, end, '.', '.') && !skip_digits(&at, end))
        return false;
    if (skip_either(&at, end, 'e', 'E')) {
        skip_either(&at, end, '+', '-');
        if (!skip_digits(&at, end))
            return false;
    }
    return at == end;
}

static bool is_word(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) == strlen(word) && !memcmp(at, word, strlen(word));
}

static bool ends_word(char byte) {
    return byte == ',' || byte == ']' || byte == '}' || byte == ':' || (unsigned char)byte <= ' ';
}

static bool parse_word(parser *in, int parent) {
    const char *text = in->document->text;
    json_token token = {.start = in->at, .end = in->at, .parent = parent};
    while (token.end < in->document->size && !ends_word(text[token.end]))
        token.end++;
    const char *at = text + token.start, *end = text + token.end;
    token.type = is_number(at, end)                                      ? PEN_JSON_NUMBER
                 : is_word(at, end, "true") || is_word(at, end, "false") ? PEN_JSON_BOOLEAN
                 : is_word(at, end, "null")                              ? PEN_JSON_NULL
                                                                         : PEN_JSON_MISSING;
    if (token.type == PEN_JSON_MISSING) {
        bool non_finite = is_word(at, end, "NaN") || is_word(at, end, "Infinity") ||
                          is_word(at, end, "-Infinity");
        if (!non_finite || !in->first_non_finite)
            return refuse(in, non_finite ? "JSON has no NaN or Infinity" : "expected a value");
        token.type = PEN_JSON_NULL;
        if (!pen_json_exists(*in->first_non_finite))
            *in->first_non_finite = (pen_json){in->document, in->document->token_count};
    }
    in->at = token.end;
    return add_token(in, token);
}

static bool parse_value(parser *in, int parent);

static bool parse_key(parser *in, int object) {
    if (peek(in) != '"')
        return refuse(in, "expected a key in double quotes");
    return parse_string(in, object) && (accept(in, ':') || refuse(in, "expected ':'"));
}

static bool parse_items(parser *in, int container, char closer) {
    pen_json_document *document = in->document;
    for (int previous = 0;;) {
        if (closer == '}' && !parse_key(in, container))
            return false;
        int value = document->token_count;
        if (!parse_value(in, closer == '}' ? value - 1 : container))
            return false;
        document->tokens[value].ordinal = document->tokens[container].count++;
        if (previous)
            document->tokens[previous].next = value;
        previous = value;
        if (accept(in, closer))
            return true;
        if (!accept(in, ','))
            return refuse(in, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        if (peek(in) == closer)
            return refuse(in, "JSON allows no comma after the last item");
    }
}

static bool parse_container(parser *in, int parent, pen_json_type type, char closer) {
    if (++in->depth > PEN_JSON_MAX_DEPTH)
        return give_up(in, PEN_JSON_LIMIT, "the nesting is deeper than 128 levels");
    int container = in->document->token_count;
    if (!add_token(in, (json_token){.start = in->at++, .parent = parent, .type = type}) ||
        (!accept(in, closer) && !parse_items(in, container, closer)))
        return false;
    in->document->tokens[container].end = in->at;
    in->depth--;
    return true;
}

static bool parse_value(parser *in, int parent) {
    switch (peek(in)) {
    case '{':
        return parse_container(in, parent, PEN_JSON_OBJECT, '}');
    case '[':
        return parse_container(in, parent, PEN_JSON_ARRAY, ']');
    case '"':
        return parse_string(in, parent);
    default:
        return parse_word(in, parent);
    }
}

static pen_json_document *fail(pen_json_error *error, pen_json_fault fault, const char *text,
                               int offset, const char *message) {
    *error = (pen_json_error){fault, position_at(text, offset), message};
    return NULL;
}

pen_json_document *pen_json_parse(const char *text, size_t size, pen_json_error *error) {
    return pen_json_parse_non_finite(text, size, NULL, error);
}

pen_json_document *pen_json_parse_non_finite(const char *text, size_t size, pen_json *first,
                                             pen_json_error *error) {
    if (size > PEN_JSON_MAX_SIZE)
        return fail(error, PEN_JSON_LIMIT, text, 0, "the text is larger than 2 GiB");
    if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        return fail(error, PEN_JSON_SYNTAX, text, 0, "the text is UTF-16: save it as UTF-8");
    if (size >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3)) {
        text += 3;
        size -= 3;
    }
    pen_json_document *document = malloc(sizeof *document);
    if (!document)
        return fail(error, PEN_JSON_OUT_OF_MEMORY, text, 0, "out of memory");
    *document = (pen_json_document){.text = text, .size = (int)size};
    parser in = {.document = document, .fault = PEN_JSON_SYNTAX, .first_non_finite = first};
    if (parse_value(&in, 0) && (peek(&in) == EOF || refuse(&in, "text follows the value")))
        return document;
    pen_json_free(document);
    return fail(error, in.fault, text, in.at, in.problem);
}

void pen_json_free(pen_json_document *document) {
    if (!document)
        return;
    free(document->tokens);
    free(document);
}

/* ---- Structure */

static const json_token *token_of(pen_json value) {
    return &value.document->tokens[value.token];
}

pen_json pen_json_root(const pen_json_document *document) {
    return (pen_json){document, 0};
}

pen_json_type pen_json_type_of(pen_json value) {
    return value.document ? token_of(value)->type : PEN_JSON_MISSING;
}

const char *pen_json_type_name(pen_json_type type) {
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a number",
                                        "a string", "an array", "an object"};
    return names[type];
}

uint32_t pen_json_count(pen_json container) {
    return container.document ? token_of(container)->count : 0;
}

pen_json pen_json_first(pen_json container) {
    if (!pen_json_count(container))
        return (pen_json){0};
    container.token += token_of(container)->type == PEN_JSON_OBJECT ? 2 : 1;
    return container;
}

pen_json pen_json_next(pen_json value) {
    int next = value.document ? value.document->tokens[value.token].next : 0;
    return next ? (pen_json){value.document, next} : (pen_json){0};
}

static pen_json parent_of(pen_json value) {
    return value.token ? (pen_json){value.document, token_of(value)->parent} : (pen_json){0};
}

pen_json pen_json_key(pen_json member) {
    pen_json parent = parent_of(member);
    return pen_json_type_of(parent) == PEN_JSON_STRING ? parent : (pen_json){0};
}

pen_json pen_json_get(pen_json object, const char *key) {
    pen_json found = {0};
    if (pen_json_type_of(object) != PEN_JSON_OBJECT)
        return found;
    PEN_JSON_EACH (member, object) {
        pen_json name = {object.document, member.token - 1};
        char initial = object.document->text[token_of(name)->start];
        if ((initial == *key || initial == '\\' || !*key) && pen_json_equals(name, key))
            found = member;
    }
    return found;
}

/* ---- Values */

const char *pen_json_source(pen_json value, size_t *length) {
    *length = value.document ? (size_t)(token_of(value)->end - token_of(value)->start) : 0;
    return value.document ? value.document->text + token_of(value)->start : "";
}

/* The value's source if it has this type, and else an empty text. */
static const char *source_if(pen_json value, pen_json_type type, const char **end) {
    size_t length;
    const char *text = pen_json_source(value, &length);
    *end = pen_json_type_of(value) == type ? text + length : text;
    return text;
}

bool pen_json_is_true(pen_json value) {
    const char *end, *text = source_if(value, PEN_JSON_BOOLEAN, &end);
    return text < end && *text == 't';
}

double pen_json_double(pen_json value) {
    const char *end, *text = source_if(value, PEN_JSON_NUMBER, &end);
    double number;
    return pen_parse_double(text, end, &number) ? number : NAN;
}

float pen_json_float(pen_json value) {
    const char *end, *text = source_if(value, PEN_JSON_NUMBER, &end);
    float number;
    return pen_parse_float(text, end, &number) ? number : NAN;
}

static uint32_t read_code_unit(const char *escape) {
    char digits[5] = {escape[2], escape[3], escape[4], escape[5]};
    return (uint32_t)strtoul(digits, NULL, 16);
}

static uint32_t read_code_point(const char **at, const char *end) {
    uint32_t code = read_code_unit(*at);
    *at += 6;
    if (code >> 10 == 0xD800 >> 10 && end - *at >= 6 && !memcmp(*at, "\\u", 2) &&
        read_code_unit(*at) >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (read_code_unit(*at) & 0x3FF);
        *at += 6;
    }
    return !code || code >> 11 == 0xD800 >> 11 ? 0xFFFD : code;
}

/* Takes one byte or escape from a checked string, and returns how many bytes it stands for. */
static inline size_t unescape(const char **at, const char *end, char out[4]) {
    if (**at != '\\') {
        out[0] = *(*at)++;
        return 1;
    }
    if ((*at)[1] != 'u') {
        static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
        out[0] = meanings[strchr(letters, (*at)[1]) - letters];
        *at += 2;
        return 1;
    }
    uint32_t code = read_code_point(at, end);
    size_t length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(length == 1 ? code : 0xF00 >> length | code);
    return length;
}

bool pen_json_equals(pen_json value, const char *string) {
    if (pen_json_type_of(value) != PEN_JSON_STRING)
        return false;
    const char *end, *at = source_if(value, PEN_JSON_STRING, &end);
    while (at < end) {
        char bytes[4];
        size_t length = unescape(&at, end, bytes);
        for (size_t i = 0; i < length; i++)
            if (*string++ != bytes[i])
                return false;
    }
    return !*string;
}

size_t pen_json_copy_string(pen_json value, char *out, size_t capacity) {
    const char *end, *at = source_if(value, PEN_JSON_STRING, &end);
    size_t total = 0;
    while (at < end) {
        char bytes[4];
        const char *piece = at, *escape = memchr(at, '\\', (size_t)(end - at));
        at = escape ? escape : end;
        size_t length = (size_t)(at - piece);
        if (!length) {
            length = unescape(&at, end, bytes);
            piece = bytes;
        }
        if (total < capacity)
            memcpy(out + total, piece, length < capacity - total ? length : capacity - total);
        total += length;
    }
    if (capacity)
        out[total < capacity ? total : capacity - 1] = 0;
    return total;
}

char *pen_json_string(pen_json value) {
    const char *end, *text = source_if(value, PEN_JSON_STRING, &end);
    size_t capacity = (size_t)(end - text) + 1; /* no escape is shorter than its meaning */
    char *string = malloc(capacity);
    if (string)
        pen_json_copy_string(value, string, capacity);
    return string;
}

/* ---- Places */

pen_json_position pen_json_position_of(pen_json value) {
    if (!value.document)
        return (pen_json_position){1, 1};
    bool quoted = token_of(value)->type == PEN_JSON_STRING;
    return position_at(value.document->text, token_of(value)->start - quoted);
}

void pen_json_path(pen_json value, char *out, size_t capacity) {
    pen_json steps[PEN_JSON_MAX_DEPTH];
    size_t count = 0;
    while (value.token) {
        steps[count++] = value;
        value = parent_of(pen_json_exists(pen_json_key(value)) ? parent_of(value) : value);
    }
    out[0] = 0;
    for (size_t length = 0; count-- && length + 1 < capacity; length += strlen(out + length)) {
        pen_json step = steps[count], key = pen_json_key(step);
        if (pen_json_exists(key)) {
            if (length)
                out[length++] = '.';
            pen_json_copy_string(key, out + length, capacity - length);
        } else {
            snprintf(out + length, capacity - length, "[%u]",
                     step.document->tokens[step.token].ordinal);
        }
    }
}
