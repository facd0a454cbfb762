/* Imports STL, binary and ASCII: one instance for each solid. The normals in a file are so often
 * zero or wrong that they are never read. */
#include "import/formats.h"
#include "import/lines.h"
#include "import/mesh/polygon.h"
#include "import/stl/weld.h"
#include "scene/color.h"

#include <math.h>
#include <string.h>

enum { COUNT_AT = 80, RECORDS_AT = 84, RECORD_SIZE = 50, CORNERS_AT = 12, COLOR_AT = 48 };
enum { MOST_SOLIDS = 1 << 20 };

typedef struct importer {
    pen_import *import;
    pen_model *model;
    pen_material_id material;
    float origin[3];
    size_t not_finite; /* triangles that were left out */
} importer;

/* Empties the surface, whatever the result. */
static pen_result add_solid(importer *state, pen_surface *surface, const char *name) {
    pen_result result = PEN_OK;
    if (!state->material.value) {
        pen_material_desc desc = pen_surface_material(surface->face_colors.count > 0);
        result = pen_model_add_material(state->model, &desc, NULL, &state->material);
    }
    if (!result && surface->indices.count)
        result = pen_surface_smooth(state->import, surface);
    if (!result && surface->indices.count)
        result = pen_surface_add_part(state->import, surface, state->model, state->material, name);
    pen_surface_release(surface);
    return result;
}

/* ---- Binary */

static uint32_t claimed_count(const uint8_t *bytes) {
    uint32_t count;
    memcpy(&count, bytes + COUNT_AT, sizeof count);
    return count;
}

bool pen_is_binary_stl(const uint8_t *bytes, size_t size) {
    return size > RECORDS_AT && size == RECORDS_AT + RECORD_SIZE * (uint64_t)claimed_count(bytes);
}

/* A binary file may begin with "solid" too, but its numbers have bytes that no text has. */
static bool is_text(const uint8_t *bytes, size_t size) {
    size_t head = PEN_MIN(size, 1024);
    if (pen_is_binary_stl(bytes, size))
        return false;
    if (size < RECORDS_AT || memmem(bytes, head, "outer loop", 10) ||
        !memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))
        return true;
    return !memchr(bytes + COUNT_AT, 0, head - COUNT_AT);
}

/* Programs that stream their triangles leave the count wrong, and others pad the file. */
static pen_result count_records(pen_import *import, const uint8_t *bytes, size_t size,
                                size_t *count) {
    uint32_t claimed = claimed_count(bytes);
    size_t present = (size - RECORDS_AT) / RECORD_SIZE;
    bool fits_exactly = (size - RECORDS_AT) % RECORD_SIZE == 0;
    if (claimed > present && (!fits_exactly || !present))
        return pen_import_fail(import, PEN_ERROR_BAD_FILE,
                               "it ends in triangle %zu of %u, so it was cut short or is no STL",
                               present + 1, claimed);
    *count = fits_exactly || !claimed ? present : claimed;
    if (claimed == present)
        return PEN_OK;
    return pen_import_warn(import, PEN_ERROR_BAD_FILE,
                           "its header counts %u triangles and there is room for %zu; %zu are read",
                           claimed, present, *count);
}

static unsigned color_word(const uint8_t *record) {
    return record[COLOR_AT] | (unsigned)record[COLOR_AT + 1] << 8;
}

/* A record's last two bytes may hold five bits each of three colours. Materialise Magics has red
 * lowest, clears the top bit where they count, and puts "COLOR=" and a default in the header.
 * VisCAM and SolidView have blue lowest, and set that bit. */
typedef struct coloring {
    bool is_used, is_magics;
    float levels[32], fallback[3];
} coloring;

static bool has_own_color(const coloring *colors, const uint8_t *record) {
    return color_word(record) >> 15 != colors->is_magics;
}

/* One value throughout is an exporter's default, or no colour at all. */
static coloring find_coloring(const uint8_t *bytes, size_t count) {
    const uint8_t *records = bytes + RECORDS_AT, *mark = memmem(bytes, COUNT_AT - 4, "COLOR=", 6);
    coloring colors = {.is_magics = mark != NULL};
    bool vary = false, any = false;
    for (const uint8_t *record = records; record < records + count * RECORD_SIZE;
         record += RECORD_SIZE) {
        vary |= color_word(record) != color_word(records);
        any |= has_own_color(&colors, record);
    }
    colors.is_used = vary && any;
    for (int level = 0; level < 32; level++)
        colors.levels[level] = pen_linear_from_srgb((float)level / 31);
    for (int c = 0; c < 3; c++)
        colors.fallback[c] = mark ? pen_linear_from_srgb((float)mark[6 + c] / 255)
                                  : pen_surface_material(false).base_color[c];
    return colors;
}

static pen_result add_color(const coloring *colors, const uint8_t *record, pen_floats *out) {
    for (int c = 0; c < 3; c++) {
        unsigned level = color_word(record) >> 5 * (colors->is_magics ? c : 2 - c) & 31;
        PEN_TRY(PEN_PUSH(*out, has_own_color(colors, record) ? colors->levels[level]
                                                             : colors->fallback[c]));
    }
    return PEN_PUSH(*out, 1);
}

static pen_result read_colors(const uint8_t *bytes, const pen_soup *soup, pen_floats *out) {
    coloring colors = find_coloring(bytes, soup->count);
    float corners[9];
    for (size_t i = 0; colors.is_used && i < soup->count; i++)
        if (pen_soup_read(soup, i, corners))
            PEN_TRY(add_color(&colors, bytes + RECORDS_AT + i * RECORD_SIZE, out));
    return PEN_OK;
}

static pen_result read_binary(importer *state, const uint8_t *bytes, size_t size) {
    size_t count = 0;
    PEN_TRY(count_records(state->import, bytes, size, &count));
    pen_soup soup = {bytes + (count ? RECORDS_AT + CORNERS_AT : 0), count, RECORD_SIZE};
    pen_surface surface = {0};
    pen_result result = pen_soup_weld(state->import, &soup, &surface);
    if (!result)
        result = read_colors(bytes, &soup, &surface.face_colors);
    state->not_finite = count - surface.indices.count / 3;
    pen_import_drop_file(state->import);
    if (!result)
        return add_solid(state, &surface, NULL);
    pen_surface_release(&surface);
    return result;
}

/* ---- ASCII */

typedef struct solid {
    size_t first_triangle;
    uint32_t name;
} solid;

typedef struct text_reader {
    importer *state;
    pen_lines lines;
    pen_floats corners; /* of the triangles so far, then of the open facet */
    size_t facet_start; /* in corners */
    bool facet_is_finite, in_facet, in_solid, has_other_words;
    PEN_ARRAY(solid) solids;
    pen_names names;
    pen_triangulator triangulator;
    pen_indices ring;
} text_reader;

static pen_result begin_solid(text_reader *in, const char *name) {
    if (in->solids.count == MOST_SOLIDS)
        return pen_lines_fail(&in->lines, PEN_ERROR_LIMIT, "it has more than %d solids",
                              MOST_SOLIDS);
    solid added = {.first_triangle = in->corners.count / 9};
    PEN_TRY(pen_names_add(&in->names, name, &added.name));
    in->in_solid = true;
    return PEN_PUSH(in->solids, added);
}

static pen_result read_vertex(text_reader *in) {
    double position[3];
    for (int k = 0; k < 3; k++) {
        pen_word word = pen_lines_word(&in->lines);
        if (word.start == word.end)
            return pen_lines_fail(&in->lines, PEN_ERROR_BAD_FILE,
                                  "a vertex needs three coordinates, and this has %d", k);
        PEN_TRY(pen_lines_number(&in->lines, word, &position[k]));
        in->facet_is_finite &= !isnan(position[k]);
    }
    if (!in->facet_is_finite)
        return PEN_OK;
    pen_make_relative(in->state->origin, in->corners.items, in->corners.count / 3, position);
    for (int k = 0; k < 3; k++)
        PEN_TRY(PEN_PUSH(in->corners, (float)position[k]));
    return PEN_OK;
}

/* The format has triangles alone, but some programs write any polygon. */
static pen_result cut_polygon(text_reader *in, size_t count) {
    for (in->ring.count = 0; in->ring.count < count;)
        PEN_TRY(PEN_PUSH(in->ring, 0));
    for (size_t i = 0; i < count; i++)
        in->ring.items[i] = (uint32_t)i;
    size_t size = 9 * (count - 2);
    PEN_TRY(PEN_RESERVE(in->corners, in->corners.count + size));
    float *polygon = in->corners.items + in->facet_start, *cut = polygon + 3 * count;
    pen_result result =
        pen_triangulate(&in->triangulator, polygon, in->ring.items, (uint32_t)count);
    if (result)
        return pen_lines_locate(&in->lines, result);
    for (size_t i = 0; i < size; i++)
        cut[i] = polygon[3 * (size_t)in->triangulator.triangles.items[i / 3] + i % 3];
    memmove(polygon, cut, size * sizeof *cut);
    in->corners.count = in->facet_start + size;
    return PEN_OK;
}

static pen_result end_facet(text_reader *in) {
    size_t count = (in->corners.count - in->facet_start) / 3;
    if (!in->in_facet)
        return PEN_OK;
    in->in_facet = false;
    if (in->facet_is_finite && count >= 3)
        return count > 3 ? cut_polygon(in, count) : PEN_OK;
    in->corners.count = in->facet_start;
    in->state->not_finite += !in->facet_is_finite;
    return in->facet_is_finite ? pen_lines_warn(&in->lines, PEN_ERROR_BAD_FILE,
                                                "a facet lacks a vertex, and is left out")
                               : PEN_OK;
}

static pen_result begin_facet(text_reader *in) {
    PEN_TRY(end_facet(in));
    in->in_facet = in->facet_is_finite = true;
    in->facet_start = in->corners.count;
    return in->in_solid ? PEN_OK : begin_solid(in, "");
}

/* The name runs to the end of the line, unless the whole file is on it. */
static pen_result read_solid(text_reader *in) {
    pen_word *rest = &in->lines.rest, whole = *rest;
    const char *facet =
        memmem(rest->start, PEN_MIN((size_t)(rest->end - rest->start), 2048), " facet normal ", 14);
    rest->end = facet ? facet : rest->end;
    pen_name name;
    PEN_TRY(pen_lines_name(&in->lines, &name));
    rest->end = whole.end;
    PEN_TRY(end_facet(in));
    return begin_solid(in, name.text);
}

static void skip_words(pen_lines *lines, int count) {
    for (; count--;) {
        pen_lines_word(lines);
        if (lines->rest.start < lines->rest.end && *lines->rest.start == '#') { /* 1.#QNAN */
            lines->rest.start++;
            pen_lines_word(lines);
        }
    }
}

/* Programs add colours, comments and trailers of their own. */
static pen_result skip_line(text_reader *in, pen_word word) {
    in->lines.rest.start = in->lines.rest.end;
    if (in->has_other_words)
        return PEN_OK;
    in->has_other_words = true;
    return pen_lines_warn(&in->lines, PEN_ERROR_BAD_FILE,
                          "\"%s\" is not a word of STL; lines are read only as far as such a word",
                          pen_word_excerpt(word).text);
}

static pen_result read_keyword(text_reader *in, pen_word word) {
    pen_lines *lines = &in->lines;
    if (pen_word_is(word, "vertex"))
        return in->in_facet ? read_vertex(in)
                            : pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "a vertex is in no facet");
    if (pen_word_is(word, "facet"))
        return begin_facet(in);
    if (pen_word_is(word, "endfacet") || pen_word_is(word, "endloop"))
        return end_facet(in);
    if (pen_word_is(word, "solid"))
        return read_solid(in);
    if (pen_word_is(word, "normal")) {
        skip_words(lines, 3);
    } else if (pen_word_is(word, "endsolid") || pen_word_is(word, "end")) {
        pen_word next = pen_lines_word(lines); /* "end solid", "end facet" and "end loop" occur */
        in->in_solid &= pen_word_is(word, "end") && !pen_word_is(next, "solid");
        lines->rest.start = lines->rest.end;
        return end_facet(in);
    } else if (!pen_word_is(word, "outer") && !pen_word_is(word, "loop") &&
               !pen_word_is(word, "outerloop")) {
        return skip_line(in, word);
    }
    return PEN_OK;
}

static pen_result read_statements(text_reader *in) {
    pen_lines *lines = &in->lines;
    for (;;) {
        PEN_TRY(pen_lines_next(lines));
        if (!lines->keyword.start)
            break;
        for (pen_word word = lines->keyword; word.start < word.end; word = pen_lines_word(lines))
            PEN_TRY(read_keyword(in, word));
        PEN_TRY(pen_lines_progress(lines, 0, 0.5f));
    }
    if (in->in_facet)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "it ends in a facet, so it was cut short");
    if (in->in_solid && in->corners.count)
        return pen_lines_warn(lines, PEN_ERROR_BAD_FILE,
                              "it has no \"endsolid\", so it may have been cut short");
    return PEN_OK;
}

static pen_result add_text_solid(text_reader *in, size_t index) {
    const solid *own = &in->solids.items[index];
    size_t end = index + 1 < in->solids.count ? own[1].first_triangle : in->corners.count / 9;
    size_t count = end - own->first_triangle;
    if (!count)
        return PEN_OK;
    pen_soup soup = {(const uint8_t *)(in->corners.items + 9 * own->first_triangle), count,
                     sizeof(float[9])};
    pen_surface surface = {0};
    pen_result result = pen_soup_weld(in->state->import, &soup, &surface);
    if (!result)
        return add_solid(in->state, &surface, in->names.texts.items[own->name]);
    pen_surface_release(&surface);
    return result;
}

static pen_result read_text(importer *state, const uint8_t *bytes, size_t size) {
    text_reader in = {.state = state};
    pen_result result = pen_lines_open(&in.lines, state->import, NULL, bytes, size);
    if (!result)
        result = read_statements(&in);
    pen_lines_close(&in.lines);
    pen_import_drop_file(state->import);
    for (size_t i = 0; i < in.solids.count && !result; i++)
        result = add_text_solid(&in, i);
    free(in.corners.items);
    free(in.solids.items);
    free(in.ring.items);
    pen_names_release(&in.names);
    pen_triangulator_release(&in.triangulator);
    return result;
}

static pen_result build(importer *state, const uint8_t *bytes, size_t size) {
    pen_import *import = state->import;
    pen_model *model = state->model;
    PEN_TRY(pen_model_add_node(model, PEN_INDEX_NONE, NULL, NULL));
    PEN_TRY(is_text(bytes, size) ? read_text(state, bytes, size) : read_binary(state, bytes, size));
    if (!model->parts.count)
        return pen_import_fail(import, PEN_ERROR_BAD_FILE, "it has no triangles%s",
                               state->not_finite ? " whose corners are finite" : "");
    if (state->not_finite)
        PEN_TRY(pen_import_warn(import, PEN_ERROR_BAD_FILE,
                                "triangles with a corner that is not finite are left out: %zu",
                                state->not_finite));
    memcpy(model->nodes.items[0].pose.translation, state->origin, sizeof state->origin);
    model->up_axis = PEN_UP_Z; /* as on a printer's bed */
    PEN_TRY(pen_model_finish(model, NULL));
    return pen_import_progress(import, 1);
}

pen_result pen_import_stl(pen_import *import, const uint8_t *bytes, size_t size, pen_model_id *id) {
    importer state = {.import = import};
    PEN_TRY(pen_model_create(import->scene, &state.model, id));
    return build(&state, bytes, size);
}
