#include "import/ply/rows.h"

#include <math.h>

void pen_ply_locate(const pen_ply *ply) {
    pen_set_error("%s %zu: %s", ply->element->name.text, ply->row, pen_last_error());
    if (ply->is_binary)
        pen_set_error("%s: %s", ply->lines.import->name, pen_last_error());
    else
        pen_lines_locate(&ply->lines, PEN_OK);
}

pen_ply_place pen_ply_tell(const pen_ply *ply) {
    return (pen_ply_place){ply->lines.next, ply->lines.lines_read};
}

void pen_ply_seek(pen_ply *ply, pen_ply_place place) {
    ply->lines.next = ply->lines.line_feed = place.at;
    ply->lines.lines_read = place.line;
}

static pen_result cut_short(const pen_ply *ply) {
    return pen_ply_fail(ply, PEN_ERROR_BAD_FILE, "the file ends here, so it was cut short");
}

#define TAKE_AS(type, bits)                                                                        \
    do {                                                                                           \
        union {                                                                                    \
            uint##bits##_t word;                                                                   \
            type number;                                                                           \
        } both;                                                                                    \
        if ((size_t)(lines->text.end - lines->next) < sizeof both)                                 \
            return cut_short(ply);                                                                 \
        memcpy(&both, lines->next, sizeof both);                                                   \
        lines->next += sizeof both;                                                                \
        if (ply->is_big_endian)                                                                    \
            both.word = (uint##bits##_t)(__builtin_bswap64(both.word) >> (64 - (bits)));           \
        *value = (double)both.number;                                                              \
        return PEN_OK;                                                                             \
    } while (0)

static inline __attribute__((always_inline)) pen_result take_binary(pen_ply *ply, pen_ply_type type,
                                                                    double *value) {
    pen_lines *lines = &ply->lines;
    switch (type) {
    case PEN_PLY_INT8:
        TAKE_AS(int8_t, 8);
    case PEN_PLY_UINT8:
        TAKE_AS(uint8_t, 8);
    case PEN_PLY_INT16:
        TAKE_AS(int16_t, 16);
    case PEN_PLY_UINT16:
        TAKE_AS(uint16_t, 16);
    case PEN_PLY_INT32:
        TAKE_AS(int32_t, 32);
    case PEN_PLY_UINT32:
        TAKE_AS(uint32_t, 32);
    case PEN_PLY_INT64:
        TAKE_AS(int64_t, 64);
    case PEN_PLY_UINT64:
        TAKE_AS(uint64_t, 64);
    case PEN_PLY_FLOAT32:
        TAKE_AS(float, 32);
    default:
        TAKE_AS(double, 64);
    }
}

static pen_result too_few_values(const pen_ply *ply) {
    return pen_ply_fail(ply, PEN_ERROR_BAD_FILE, "it has fewer values than the header names");
}

static bool is_at_line_end(const pen_lines *lines) {
    const char *at = lines->rest.start;
    while (at < lines->rest.end && pen_is_blank(*at))
        at++;
    return at == lines->rest.end || *at == '#';
}

static pen_result start_line(pen_ply *ply) {
    PEN_TRY(pen_lines_next(&ply->lines));
    if (!ply->lines.keyword.start)
        return cut_short(ply);
    ply->lines.rest.start = ply->lines.keyword.start;
    return PEN_OK;
}

static pen_result take_text(pen_ply *ply, double *value) {
    pen_word word = pen_lines_word(&ply->lines);
    if (word.start == word.end)
        return too_few_values(ply);
    return pen_lines_number(&ply->lines, word, value);
}

static inline __attribute__((always_inline)) pen_result take(pen_ply *ply, pen_ply_type type,
                                                             double *value) {
    return ply->is_binary ? take_binary(ply, type, value) : take_text(ply, value);
}

static pen_result take_list(pen_ply *ply, const pen_ply_property *property) {
    double length = 0;
    PEN_TRY(take(ply, property->count_type, &length));
    if (!(length >= 0 && length <= UINT32_MAX) || length != (uint32_t)length)
        return pen_ply_fail(ply, PEN_ERROR_BAD_FILE, "a list's length is %g", length);
    size_t count = (size_t)length;
    bool is_kept = property->role != PEN_PLY_UNUSED;
    pen_ply_list *list = property->role == PEN_PLY_CORNERS ? &ply->corners : &ply->corner_uvs;
    if (is_kept)
        list->count = 0;
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        if (!ply->is_binary && is_at_line_end(&ply->lines)) /* a long list may be wrapped */
            PEN_TRY(start_line(ply));
        PEN_TRY(take(ply, property->type, &value));
        if (is_kept)
            PEN_TRY(PEN_PUSH(*list, value));
    }
    return PEN_OK;
}

static inline __attribute__((always_inline)) pen_result
take_property(pen_ply *ply, const pen_ply_property *property) {
    return property->count_type ? take_list(ply, property)
                                : take(ply, property->type, &ply->values[property->role]);
}

/* Headers get copied from other files, with properties that the rows then lack. */
static bool are_unused_from(const pen_ply_element *element, size_t from) {
    for (size_t i = from; i < element->properties.count; i++)
        if (element->properties.items[i].role != PEN_PLY_UNUSED)
            return false;
    return true;
}

static pen_result read_text_row(pen_ply *ply) {
    const pen_ply_element *element = ply->element;
    pen_lines *lines = &ply->lines;
    PEN_TRY(start_line(ply));
    const uint32_t first_line = lines->number;
    for (size_t i = 0; i < element->properties.count; i++) {
        if (is_at_line_end(lines) && are_unused_from(element, i))
            return pen_lines_warn(lines, PEN_ERROR_BAD_FILE,
                                  "a %s has fewer values than the header names",
                                  element->name.text);
        PEN_TRY(take_property(ply, &element->properties.items[i]));
    }
    if (is_at_line_end(lines))
        return PEN_OK;
    if (lines->number != first_line) { /* a short list took the start of the next row */
        lines->number = first_line;
        return too_few_values(ply);
    }
    return pen_lines_warn(lines, PEN_ERROR_BAD_FILE,
                          "a %s has more values than the header names; the rest are left out",
                          element->name.text);
}

pen_result pen_ply_read_row(pen_ply *ply, const pen_ply_element *element, size_t row) {
    enum { ROWS_BETWEEN_REPORTS = 4096 };
    pen_lines *lines = &ply->lines;
    ply->element = element;
    ply->row = row;
    if (row % ROWS_BETWEEN_REPORTS == 0)
        PEN_TRY(pen_lines_progress(lines, 0, 0.5f));
    if (!ply->is_binary)
        return read_text_row(ply);
    for (size_t i = 0; i < element->properties.count; i++)
        PEN_TRY(take_property(ply, &element->properties.items[i]));
    return PEN_OK;
}
