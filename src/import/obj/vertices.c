/* The first pass over an OBJ file: v, vt and vn. */
#include "import/obj/geometry.h"

#include "import/mesh/surface.h"

#include <math.h>
#include <string.h>

static pen_result append(pen_obj_floats *array, const double *values, size_t count) {
    PEN_TRY(PEN_RESERVE(*array, array->count + count));
    for (size_t i = 0; i < count; i++)
        array->items[array->count++] = (float)values[i];
    return PEN_OK;
}

static bool has_nan(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return true;
    return false;
}

/* It keeps its number, so that the later ones keep theirs. */
static pen_result add_unplaced(pen_obj *obj, pen_lines *lines) {
    while (obj->unplaced.count < obj->positions.count / 3)
        PEN_TRY(PEN_PUSH(obj->unplaced, false));
    PEN_TRY(PEN_PUSH(obj->unplaced, true));
    PEN_TRY(append(&obj->positions, (double[3]){0}, 3));
    return pen_lines_warn(lines, PEN_ERROR_BAD_FILE,
                          "a vertex is not finite, and what uses it is left out");
}

static pen_result read_position(pen_obj *obj, pen_lines *lines) {
    double values[6]; /* a fourth alone is a weight, which only curves use */
    size_t count;
    PEN_TRY(pen_lines_numbers(lines, values, 6, &count));
    if (count < 3)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE,
                              "a vertex needs three coordinates, and this has %zu", count);
    if (has_nan(values, 3))
        return add_unplaced(obj, lines);
    if (count == 6) {
        bool sound = !has_nan(values + 3, 3);
        if (!sound)
            PEN_TRY(pen_lines_warn(lines, PEN_ERROR_BAD_FILE,
                                   "a colour is not finite, and is taken from a neighbour"));
        while (obj->colors.count < obj->positions.count)
            PEN_TRY(PEN_PUSH(obj->colors, -1));
        for (size_t c = 3; c < 6; c++)
            values[c] = sound ? fmax(values[c], 0) : NAN;
        PEN_TRY(append(&obj->colors, values + 3, 3));
    }
    pen_make_relative(obj->origin, obj->positions.items, obj->positions.count / 3, values);
    return append(&obj->positions, values, 3);
}

/* Exporters divide by zero at degenerate faces, which is no reason to refuse a model. */
static pen_result read_attribute(pen_lines *lines, const char *what, double values[3], size_t least,
                                 size_t most) {
    size_t count;
    PEN_TRY(pen_lines_numbers(lines, values, most, &count));
    if (count < least)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "a %s has too few numbers", what);
    if (!has_nan(values, count))
        return PEN_OK;
    values[0] = values[1] = values[2] = 0;
    return pen_lines_warn(lines, PEN_ERROR_BAD_FILE, "a %s is not finite, and counts as zero",
                          what);
}

static pen_result read_statement(pen_obj *obj, pen_lines *lines) {
    double values[3] = {0};
    if (pen_word_is(lines->keyword, "v"))
        return read_position(obj, lines);
    if (pen_word_is(lines->keyword, "vn")) {
        PEN_TRY(read_attribute(lines, "normal", values, 3, 3));
        return append(&obj->normals, values, 3);
    }
    if (pen_word_is(lines->keyword, "vt")) {
        PEN_TRY(read_attribute(lines, "texture coordinate", values, 1, 2));
        values[1] = 1 - values[1];
        return append(&obj->uvs, values, 2);
    }
    return PEN_OK;
}

static pen_result append_polypaint(pen_obj *obj, const char *at, const char *end) {
    enum { DIGITS = 8 };
    for (char digits[DIGITS + 1] = ""; end - at >= DIGITS; at += DIGITS) {
        if (strspn(memcpy(digits, at, DIGITS), "0123456789abcdefABCDEF") < DIGITS)
            break;
        unsigned long word = strtoul(digits, NULL, 16);
        for (int shift = 16; shift >= 0; shift -= 8)
            PEN_TRY(PEN_PUSH(obj->colors, (float)(word >> shift & 255) / 255));
    }
    return PEN_OK;
}

/* ZBrush puts its vertex colours in comments, as MMRRGGBB, and white where there is no paint. */
static pen_result read_polypaint(pen_obj *obj, const pen_lines *lines) {
    static const char mark[] = "\n#MRGB ";
    const char *at = lines->text.start, *end = lines->text.end;
    while ((at = memmem(at, (size_t)(end - at), mark, strlen(mark))))
        PEN_TRY(append_polypaint(obj, at += strlen(mark), end));
    size_t count = obj->colors.count, white = 0;
    while (white < count && obj->colors.items[white] == 1)
        white++;
    if (white < count && count == obj->positions.count)
        return PEN_OK;
    obj->colors.count = 0;
    return white == count
               ? PEN_OK
               : pen_import_warn(lines->import, PEN_ERROR_BAD_FILE,
                                 "#MRGB has %zu colours for %zu vertices, and is left out",
                                 count / 3, obj->positions.count / 3);
}

pen_result pen_obj_read_vertices(pen_obj *obj, pen_lines *lines) {
    for (;;) {
        PEN_TRY(pen_lines_next(lines));
        if (!lines->keyword.start)
            break;
        PEN_TRY(read_statement(obj, lines));
        PEN_TRY(pen_lines_progress(lines, 0, 0.3f));
    }
    if (!obj->positions.count)
        return pen_import_fail(lines->import, PEN_ERROR_BAD_FILE,
                               "it has no vertices, so it is no OBJ model, or it was cut short");
    /* With UVs, a texture shows the same paint. */
    return obj->colors.count || obj->uvs.count ? PEN_OK : read_polypaint(obj, lines);
}
