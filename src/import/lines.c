#include "import/lines.h"

#include "import/text.h"
#include "number.h"

#include <iconv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DISTINCT_WARNINGS = 200 };

static size_t length_of(pen_word word) {
    return (size_t)(word.end - word.start);
}

static pen_result convert_utf16(pen_lines *lines, const char *encoding) {
    size_t size = length_of(lines->text), room = size / 2 * 3;
    char *in = (char *)lines->text.start, *out = lines->converted = malloc(room);
    if (!out)
        return pen_out_of_memory();
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return pen_lines_fail(lines, PEN_ERROR_UNSUPPORTED, "it is UTF-16: save it as UTF-8");
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    lines->text = (pen_word){lines->converted, out};
    return size ? pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "its UTF-16 text is damaged") : PEN_OK;
}

static bool starts_with(pen_word word, const char *prefix) {
    return length_of(word) >= strlen(prefix) && !memcmp(word.start, prefix, strlen(prefix));
}

pen_result pen_lines_open(pen_lines *lines, pen_import *import, const char *file,
                          const uint8_t *bytes, size_t size) {
    const char *text = (const char *)bytes;
    *lines = (pen_lines){.import = import, .file = file, .text = {text, text + size}, .number = 1};
    if (starts_with(lines->text, "\xff\xfe") || starts_with(lines->text, "\xfe\xff"))
        PEN_TRY(convert_utf16(lines, bytes[0] == 0xff ? "UTF-16LE" : "UTF-16BE"));
    pen_lines_rewind(lines);
    return PEN_OK;
}

void pen_lines_close(pen_lines *lines) {
    free(lines->converted);
    free(lines->joined.items);
    pen_names_release(&lines->warned);
}

void pen_lines_rewind(pen_lines *lines) {
    lines->next = lines->line_feed = lines->text.start;
    lines->lines_read = 0;
}

static pen_word trim(pen_word word) {
    while (word.start < word.end && pen_is_blank(*word.start))
        word.start++;
    while (word.end > word.start && pen_is_blank(word.end[-1]))
        word.end--;
    return word;
}

static const char *find(const char *start, const char *end, char wanted) {
    const char *found = memchr(start, wanted, (size_t)(end - start));
    return found ? found : end;
}

static pen_word take_line(pen_lines *lines) {
    if (lines->line_feed <= lines->next)
        lines->line_feed = find(lines->next, lines->text.end, '\n');
    pen_word line = {lines->next, find(lines->next, lines->line_feed, '\r')};
    size_t ending = starts_with((pen_word){line.end, lines->text.end}, "\r\n") ? 2 : 1;
    lines->next = line.end + (line.end < lines->text.end ? ending : 0);
    lines->lines_read++;
    if (starts_with(line, "\xef\xbb\xbf")) /* on any line, as files get concatenated */
        line.start += 3;
    return trim(line);
}

/* A backslash may also end the name of a Windows folder. */
static bool is_continued(pen_word line) {
    if (line.start == line.end || line.end[-1] != '\\')
        return false;
    for (const char *c = line.end - 1; c > line.start && !pen_is_blank(c[-1]); c--)
        if (c[-1] == '\\' || c[-1] == ':')
            return false;
    return true;
}

static pen_result join_lines(pen_lines *lines, pen_word line) {
    for (lines->joined.count = 0;; line = take_line(lines)) {
        bool continued = is_continued(line);
        size_t length = length_of(line) - continued, used = lines->joined.count;
        PEN_TRY(PEN_RESERVE(lines->joined, used + length + 1));
        memcpy(lines->joined.items + used, line.start, length);
        lines->joined.items[used + length] = ' ';
        lines->joined.count += length + 1;
        if (!continued)
            break;
    }
    lines->rest = (pen_word){lines->joined.items, lines->joined.items + lines->joined.count};
    return PEN_OK;
}

pen_result pen_lines_next(pen_lines *lines) {
    while (lines->next < lines->text.end) {
        lines->rest = take_line(lines);
        lines->number = lines->lines_read;
        if (is_continued(lines->rest) && !memchr(lines->rest.start, '#', length_of(lines->rest)))
            PEN_TRY(join_lines(lines, lines->rest));
        lines->keyword = pen_lines_word(lines);
        if (length_of(lines->keyword))
            return PEN_OK;
    }
    lines->keyword = (pen_word){0};
    return PEN_OK;
}

pen_result pen_lines_progress(const pen_lines *lines, float from, float to) {
    if (!lines->import->desc.progress)
        return PEN_OK;
    float read = (float)(lines->next - lines->text.start) / (float)length_of(lines->text);
    return pen_import_progress(lines->import, from + read * (to - from));
}

pen_result pen_lines_locate(const pen_lines *lines, pen_result code) {
    return pen_import_fail(lines->import, code, "%s%sline %u: %s", lines->file ? lines->file : "",
                           lines->file ? ", " : "", lines->number, pen_last_error());
}

pen_result pen_lines_warn(pen_lines *lines, pen_result strict_code, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    size_t known = lines->warned.texts.count;
    uint32_t index = 0;
    if (known < MOST_DISTINCT_WARNINGS)
        PEN_TRY(pen_names_add(&lines->warned, message, &index));
    if (index < known)
        return PEN_OK;
    return pen_import_warn(lines->import, strict_code, "%s%sline %u: %s",
                           lines->file ? lines->file : "", lines->file ? ", " : "", lines->number,
                           message);
}

pen_result pen_lines_skip(pen_lines *lines) {
    return pen_lines_warn(lines, PEN_ERROR_UNSUPPORTED, "\"%s\" is not supported, and is left out",
                          pen_word_excerpt(lines->keyword).text);
}

pen_word pen_lines_word(pen_lines *lines) {
    const char *at = lines->rest.start, *end = lines->rest.end;
    while (at < end && pen_is_blank(*at))
        at++;
    pen_word word = {at, at};
    while (word.end < end && !pen_is_blank(*word.end) && *word.end != '#')
        word.end++;
    lines->rest.start = word.end;
    return word;
}

/* A hash within a name is part of it, and so is one before a digit, as in "Material #25". */
static pen_word drop_comment(pen_word word) {
    for (const char *c = word.start; c < word.end; c++)
        if (*c == '#' && c > word.start && pen_is_blank(c[-1]) &&
            (c + 1 == word.end || c[1] < '0' || c[1] > '9'))
            return trim((pen_word){word.start, c});
    return word;
}

pen_result pen_lines_name(pen_lines *lines, pen_name *name) {
    pen_word word = drop_comment(trim(lines->rest));
    lines->rest.start = lines->rest.end;
    if (length_of(word) >= 2 && *word.start == '"' &&
        memchr(word.start + 1, '"', length_of(word) - 1) == word.end - 1)
        word = (pen_word){word.start + 1, word.end - 1};
    if (length_of(word) > PEN_LONGEST_NAME)
        return pen_lines_fail(lines, PEN_ERROR_LIMIT, "a name is longer than %d bytes",
                              PEN_LONGEST_NAME);
    char spelt[PEN_LONGEST_NAME + 1];
    size_t length = 0;
    for (const char *c = word.start; c < word.end; c++)
        spelt[length++] = (char)(pen_is_blank(*c) ? ' ' : *c);
    spelt[length] = '\0';
    pen_text_to_utf8(name->text, spelt);
    return PEN_OK;
}

static bool parse_whole(pen_word word, double *value) {
    return pen_parse_double(word.start, word.end, value) == word.end;
}

bool pen_word_to_number(pen_word word, double *value) {
    if (parse_whole(word, value))
        return true;
    /* An exporter that ran in such a locale writes decimal commas. */
    char copy[64];
    const char *comma = memchr(word.start, ',', length_of(word));
    if (!comma || length_of(word) > sizeof copy)
        return false;
    memcpy(copy, word.start, length_of(word));
    copy[comma - word.start] = '.';
    return parse_whole((pen_word){copy, copy + length_of(word)}, value);
}

static bool names_no_number(pen_word word) {
    word.start += *word.start == '-' || *word.start == '+';
    word.end = word.start + PEN_MIN(length_of(word), 3);
    return pen_word_is(word, "nan") || pen_word_is(word, "inf");
}

pen_result pen_lines_number(pen_lines *lines, pen_word word, double *value) {
    if (word.end[-1] == '.' && starts_with(lines->rest, "#")) { /* 1.#QNAN and its like */
        lines->rest.start++;
        pen_lines_word(lines);
    } else if (pen_word_to_number(word, value)) {
        if (fabs(*value) <= FLT_MAX)
            return PEN_OK;
    } else if (!names_no_number(word)) {
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "\"%s\" is not a number",
                              pen_word_excerpt(word).text);
    }
    *value = NAN;
    return PEN_OK;
}

pen_result pen_lines_numbers(pen_lines *lines, double *values, size_t room, size_t *count) {
    *count = 0;
    for (pen_word word; length_of(word = pen_lines_word(lines));) {
        double value;
        PEN_TRY(pen_lines_number(lines, word, &value));
        if (*count < room)
            values[(*count)++] = value;
    }
    return PEN_OK;
}

bool pen_word_is(pen_word word, const char *text) {
    for (; word.start < word.end; word.start++, text++) {
        char c = *word.start;
        if (!*text || (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != *text)
            return false;
    }
    return !*text;
}

pen_excerpt pen_word_excerpt(pen_word word) {
    pen_excerpt excerpt = {""};
    size_t length = PEN_MIN(length_of(word), sizeof excerpt.text - sizeof "...");
    for (size_t i = 0; i < length; i++)
        excerpt.text[i] =
            (char)(word.start[i] >= ' ' && word.start[i] <= '~' ? word.start[i] : '?');
    if (length < length_of(word))
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}
