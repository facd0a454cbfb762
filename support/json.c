#include "json.h"

#include "number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

typedef struct token_link {
    int next;         /* the following value in the same container, or 0 */
    uint32_t ordinal; /* in that container */
} token_link;

struct pen_json_document {
    const char *text;
    int size, token_count;
    jsmntok_t *tokens;
    token_link *links;
};

/* ---- Parsing: jsmn finds the tokens but accepts any punctuation, so the grammar is checked here
 */

typedef struct checker {
    pen_json_document *document;
    int at, token; /* the next byte and the next token */
    const char *problem;
} checker;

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
static int peek(checker *check) {
    for (; check->at < check->document->size; check->at++) {
        char byte = check->document->text[check->at];
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return (unsigned char)byte;
    }
    return EOF;
}

static bool refuse(checker *check, const char *problem) {
    int next = peek(check);
    check->problem = next == EOF    ? "the text ends too soon"
                     : next == '/'  ? "JSON has no comments"
                     : next == '\'' ? "strings need double quotes"
                                    : problem;
    return false;
}

static bool accept(checker *check, char byte) {
    bool found = peek(check) == byte;
    check->at += found;
    return found;
}

/* The next token, if it starts at this offset. */
static const jsmntok_t *take_token(checker *check, int start) {
    const jsmntok_t *token = &check->document->tokens[check->token];
    if (check->token == check->document->token_count || token->start != start)
        return NULL;
    check->token++;
    return token;
}

static bool check_string(checker *check) {
    const jsmntok_t *token = take_token(check, check->at + 1);
    if (!token)
        return refuse(check, "this string has no end, or a backslash that should be doubled");
    const unsigned char *text = (const unsigned char *)check->document->text;
    unsigned char lowest = ' '; /* sought with no early exit, so that the loop vectorises */
    for (int at = token->start; at < token->end; at++)
        lowest = text[at] < lowest ? text[at] : lowest;
    if (lowest == ' ') {
        check->at = token->end + 1;
        return true;
    }
    while (text[check->at] >= ' ')
        check->at++;
    check->problem = "a string holds a line break or another control character";
    return false;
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

static bool check_primitive(checker *check) {
    const jsmntok_t *token = take_token(check, check->at);
    if (!token)
        return refuse(check, "expected a value");
    const char *at = check->document->text + token->start;
    const char *end = check->document->text + token->end;
    if (!is_number(at, end) && !is_word(at, end, "true") && !is_word(at, end, "false") &&
        !is_word(at, end, "null")) {
        bool non_finite = is_word(at, end, "NaN") || is_word(at + (*at == '-'), end, "Infinity");
        return refuse(check, non_finite ? "JSON has no NaN or Infinity" : "expected a value");
    }
    check->at = token->end;
    return true;
}

static bool check_value(checker *check);

static bool check_key(checker *check) {
    if (peek(check) != '"')
        return refuse(check, "expected a key in double quotes");
    return check_string(check) && (accept(check, ':') || refuse(check, "expected ':'"));
}

static bool check_container(checker *check, char closer) {
    if (!take_token(check, check->at))
        return refuse(check, "expected a value");
    check->at++;
    if (accept(check, closer))
        return true;
    token_link *links = check->document->links;
    int previous = 0;
    for (uint32_t ordinal = 0;; ordinal++) {
        if (closer == '}' && !check_key(check))
            return false;
        int value = check->token;
        if (!check_value(check))
            return false;
        links[value].ordinal = ordinal;
        if (previous)
            links[previous].next = value;
        previous = value;
        if (accept(check, closer))
            return true;
        if (!accept(check, ','))
            return refuse(check, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        if (peek(check) == closer)
            return refuse(check, "JSON allows no comma after the last item");
    }
}

/* The recursion is bounded, since survey() has checked the depth. */
static bool check_value(checker *check) {
    switch (peek(check)) {
    case '{':
        return check_container(check, '}');
    case '[':
        return check_container(check, ']');
    case '"':
        return check_string(check);
    default:
        return check_primitive(check);
    }
}

/* The offset of the quote that closes the string that opens at `at`, or else the last offset. */
static int end_of_string(const char *text, int at, int size) {
    for (const char *quote; (quote = memchr(text + at + 1, '"', (size_t)(size - at - 1)));) {
        at = (int)(quote - text);
        int backslashes = 0;
        while (quote[-1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at;
    }
    return size - 1;
}

/* Counts the tokens that the text has at most if it is valid. Returns the offset at which it nests
 * too deeply, which would take jsmn quadratic time, or else its size. */
static int survey(const char *text, int size, size_t *token_count) {
    int depth = 0;
    *token_count = 1;
    for (int at = 0; at < size && depth >= 0; at++) {
        char byte = text[at];
        if (byte == '"') {
            at = end_of_string(text, at, size);
        } else if (byte == '{' || byte == '[') {
            ++*token_count;
            if (++depth > PEN_JSON_MAX_DEPTH)
                return at;
        } else {
            depth -= byte == '}' || byte == ']';
            *token_count += byte == ',' || byte == ':';
        }
    }
    return size;
}

static pen_json_document *fail(pen_json_error *error, pen_json_fault fault, const char *text,
                               int offset, const char *message) {
    *error = (pen_json_error){fault, position_at(text, offset), message};
    return NULL;
}

static pen_json_document *allocate(const char *text, int size, size_t token_count) {
    pen_json_document *document = malloc(sizeof *document);
    if (!document)
        return NULL;
    *document = (pen_json_document){text, size, 0, calloc(token_count + 1, sizeof(jsmntok_t)),
                                    calloc(token_count + 1, sizeof(token_link))};
    if (document->tokens && document->links)
        return document;
    pen_json_free(document);
    return NULL;
}

pen_json_document *pen_json_parse(const char *text, size_t size, pen_json_error *error) {
    if (size > PEN_JSON_MAX_SIZE)
        return fail(error, PEN_JSON_LIMIT, text, 0, "the text is larger than 2 GiB");
    if (size >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        return fail(error, PEN_JSON_SYNTAX, text, 0, "the text is UTF-16: save it as UTF-8");
    if (size >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3)) {
        text += 3;
        size -= 3;
    }
    size_t capacity;
    int too_deep = survey(text, (int)size, &capacity);
    if (too_deep < (int)size)
        return fail(error, PEN_JSON_LIMIT, text, too_deep, "the nesting is deeper than 128 levels");
    pen_json_document *document = allocate(text, (int)size, capacity);
    if (!document)
        return fail(error, PEN_JSON_OUT_OF_MEMORY, text, 0, "out of memory");

    /* Where jsmn gives up, the check fails too, at that place or an earlier and better one. */
    jsmn_parser parser;
    jsmn_init(&parser);
    jsmn_parse(&parser, text, size, document->tokens, (unsigned)capacity);
    document->token_count = (int)parser.toknext;
    checker check = {.document = document};
    if (check_value(&check) && (peek(&check) == EOF || refuse(&check, "text follows the value")))
        return document;
    pen_json_free(document);
    return fail(error, PEN_JSON_SYNTAX, text, check.at, check.problem);
}

void pen_json_free(pen_json_document *document) {
    if (!document)
        return;
    free(document->tokens);
    free(document->links);
    free(document);
}

/* ---- Structure */

static const jsmntok_t *token_of(pen_json value) {
    return &value.document->tokens[value.token];
}

pen_json pen_json_root(const pen_json_document *document) {
    return (pen_json){document, 0};
}

pen_json_type pen_json_type_of(pen_json value) {
    if (!value.document)
        return PEN_JSON_MISSING;
    if (token_of(value)->type == JSMN_STRING)
        return PEN_JSON_STRING;
    switch (value.document->text[token_of(value)->start]) {
    case '{':
        return PEN_JSON_OBJECT;
    case '[':
        return PEN_JSON_ARRAY;
    case 'n':
        return PEN_JSON_NULL;
    case 't':
    case 'f':
        return PEN_JSON_BOOLEAN;
    default:
        return PEN_JSON_NUMBER;
    }
}

const char *pen_json_type_name(pen_json_type type) {
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a number",
                                        "a string", "an array", "an object"};
    return names[type];
}

uint32_t pen_json_count(pen_json container) {
    return pen_json_type_of(container) >= PEN_JSON_ARRAY ? (uint32_t)token_of(container)->size : 0;
}

pen_json pen_json_first(pen_json container) {
    if (!pen_json_count(container))
        return (pen_json){0};
    container.token += token_of(container)->type == JSMN_OBJECT ? 2 : 1;
    return container;
}

pen_json pen_json_next(pen_json value) {
    int next = value.document ? value.document->links[value.token].next : 0;
    return next ? (pen_json){value.document, next} : (pen_json){0};
}

/* To jsmn, a member's parent is its key. */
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
    bool quoted = token_of(value)->type == JSMN_STRING;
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
                     step.document->links[step.token].ordinal);
        }
    }
}
