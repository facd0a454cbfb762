#include "import/ply/rows.h"

#include <math.h>
#include <strings.h>

static const struct {
    const char *name, *other_name;
    size_t size;
} types[] = {
    [PEN_PLY_INT8] = {"char", "int8", 1},        [PEN_PLY_UINT8] = {"uchar", "uint8", 1},
    [PEN_PLY_INT16] = {"short", "int16", 2},     [PEN_PLY_UINT16] = {"ushort", "uint16", 2},
    [PEN_PLY_INT32] = {"int", "int32", 4},       [PEN_PLY_UINT32] = {"uint", "uint32", 4},
    [PEN_PLY_INT64] = {"int64", "int64", 8},     [PEN_PLY_UINT64] = {"uint64", "uint64", 8},
    [PEN_PLY_FLOAT32] = {"float", "float32", 4}, [PEN_PLY_FLOAT64] = {"double", "float64", 8}};

static const char *const role_names[PEN_PLY_ROLE_COUNT][4] = {
    [PEN_PLY_X] = {"x"},
    {"y"},
    {"z"},
    [PEN_PLY_NX] = {"nx", "normal_x"},
    {"ny", "normal_y"},
    {"nz", "normal_z"},
    [PEN_PLY_RED] = {"red", "diffuse_red", "r"},
    {"green", "diffuse_green", "g"},
    {"blue", "diffuse_blue", "b"},
    [PEN_PLY_ALPHA] = {"alpha", "diffuse_alpha", "a"},
    [PEN_PLY_U] = {"s", "u", "texture_u", "texture_s"},
    [PEN_PLY_V] = {"t", "v", "texture_v", "texture_t"},
    [PEN_PLY_HARMONIC] = {"f_dc_0"},
    {"f_dc_1"},
    {"f_dc_2"},
    [PEN_PLY_TEXTURE] = {"texnumber"},
    [PEN_PLY_FROM] = {"vertex1"},
    [PEN_PLY_TO] = {"vertex2"},
    [PEN_PLY_CORNERS] = {"vertex_indices", "vertex_index", "vertex_indexes", "indices"},
    [PEN_PLY_CORNER_UVS] = {"texcoord"}};

static pen_result read_type(pen_lines *lines, pen_word word, pen_ply_type *type) {
    for (*type = PEN_PLY_INT8; *type <= PEN_PLY_FLOAT64; ++*type)
        if (pen_word_is(word, types[*type].name) || pen_word_is(word, types[*type].other_name))
            return PEN_OK;
    return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "\"%s\" is not a type of PLY",
                          pen_word_excerpt(word).text);
}

static pen_ply_role role_of(pen_word name, bool is_list) {
    for (pen_ply_role role = 0; role < PEN_PLY_ROLE_COUNT; role++)
        for (size_t i = 0; i < PEN_COUNT_OF(*role_names) && role_names[role][i]; i++)
            if (pen_word_is(name, role_names[role][i]) && is_list == (role > PEN_PLY_UNUSED))
                return role;
    return PEN_PLY_UNUSED;
}

static pen_result read_property(pen_ply *ply) {
    pen_lines *lines = &ply->lines;
    if (!ply->elements.count)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "a property comes before any element");
    pen_ply_element *element = &ply->elements.items[ply->elements.count - 1];
    if (element->properties.count == PEN_PLY_MOST_PROPERTIES)
        return pen_lines_fail(lines, PEN_ERROR_LIMIT, "an element has more than %d properties",
                              PEN_PLY_MOST_PROPERTIES);
    pen_ply_property property = {0};
    pen_word word = pen_lines_word(lines);
    if (pen_word_is(word, "list")) {
        PEN_TRY(read_type(lines, pen_lines_word(lines), &property.count_type));
        word = pen_lines_word(lines);
    }
    PEN_TRY(read_type(lines, word, &property.type));
    property.role = role_of(pen_lines_word(lines), property.count_type != PEN_PLY_NO_TYPE);
    /* The first of a meaning counts, and a vertex has no use for a list. */
    if (element->types[property.role] ||
        (property.count_type && !strcasecmp(element->name.text, "vertex")))
        property.role = PEN_PLY_UNUSED;
    element->types[property.role] = property.type;
    return PEN_PUSH(element->properties, property);
}

static pen_result read_element(pen_ply *ply) {
    pen_lines *lines = &ply->lines;
    if (ply->elements.count == PEN_PLY_MOST_ELEMENTS)
        return pen_lines_fail(lines, PEN_ERROR_LIMIT, "it has more than %d elements",
                              PEN_PLY_MOST_ELEMENTS);
    pen_ply_element element = {.name = pen_word_excerpt(pen_lines_word(lines))};
    pen_word word = pen_lines_word(lines);
    double count;
    if (!pen_word_to_number(word, &count) || count < 0 || count != floor(count))
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "\"%s\" is not a count",
                              pen_word_excerpt(word).text);
    if (count > UINT32_MAX)
        return pen_lines_fail(lines, PEN_ERROR_LIMIT, "an element has more than 2^32 rows");
    element.count = (size_t)count;
    return PEN_PUSH(ply->elements, element);
}

static pen_result read_format(pen_ply *ply) {
    pen_word word = pen_lines_word(&ply->lines);
    ply->is_big_endian = pen_word_is(word, "binary_big_endian");
    ply->is_binary = ply->is_big_endian || pen_word_is(word, "binary_little_endian");
    if (ply->is_binary || pen_word_is(word, "ascii"))
        return PEN_OK;
    return pen_lines_fail(&ply->lines, PEN_ERROR_BAD_FILE, "\"%s\" is not a format of PLY",
                          pen_word_excerpt(word).text);
}

/* MeshLab's way to name a texture, which others have taken up. */
static pen_result read_comment(pen_ply *ply) {
    if (!pen_word_is(pen_lines_word(&ply->lines), "texturefile"))
        return PEN_OK;
    if (ply->textures.count == PEN_PLY_MOST_TEXTURES)
        return pen_lines_fail(&ply->lines, PEN_ERROR_LIMIT, "it names more than %d textures",
                              PEN_PLY_MOST_TEXTURES);
    pen_name name;
    PEN_TRY(pen_lines_name(&ply->lines, &name));
    PEN_TRY(PEN_RESERVE(ply->textures, ply->textures.count + 1));
    char *copy = ply->textures.items[ply->textures.count++] = strdup(name.text);
    return copy ? PEN_OK : pen_out_of_memory();
}

/* So that no count is trusted with memory or time before the file has the bytes for it. */
static pen_result check_counts(pen_ply *ply) {
    uint64_t left = (uint64_t)(ply->lines.text.end - ply->lines.next) + !ply->is_binary;
    for (size_t e = 0; e < ply->elements.count; e++) {
        pen_ply_element *element = &ply->elements.items[e];
        uint64_t shortest = 0;
        for (size_t i = 0; i < element->properties.count; i++) {
            const pen_ply_property *property = &element->properties.items[i];
            pen_ply_type first = property->count_type ? property->count_type : property->type;
            if (ply->is_binary || !i || property->role != PEN_PLY_UNUSED)
                shortest += ply->is_binary ? types[first].size : sizeof "0";
        }
        if (!shortest)
            element->count = 0;
        if (shortest * element->count > left)
            return pen_import_fail(ply->lines.import, PEN_ERROR_BAD_FILE,
                                   "it ends too soon for %zu of \"%s\", so it was cut short",
                                   element->count, element->name.text);
        left -= shortest * element->count;
    }
    return PEN_OK;
}

pen_result pen_ply_open(pen_ply *ply, pen_import *import, const uint8_t *bytes, size_t size) {
    *ply = (pen_ply){0};
    pen_lines *lines = &ply->lines;
    PEN_TRY(pen_lines_open(lines, import, NULL, bytes, size));
    PEN_TRY(pen_lines_next(lines));
    if (!pen_word_is(lines->keyword, "ply"))
        return pen_import_fail(import, PEN_ERROR_BAD_FILE, "it does not begin with \"ply\"");
    for (;;) {
        PEN_TRY(pen_lines_next(lines));
        pen_word keyword = lines->keyword;
        if (!keyword.start)
            return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "the header has no \"end_header\"");
        if (pen_word_is(keyword, "end_header"))
            return check_counts(ply);
        /* Any other line is taken as a comment, which some programs write with no keyword. */
        PEN_TRY(pen_word_is(keyword, "property")  ? read_property(ply)
                : pen_word_is(keyword, "element") ? read_element(ply)
                : pen_word_is(keyword, "format")  ? read_format(ply)
                : pen_word_is(keyword, "comment") ? read_comment(ply)
                                                  : PEN_OK);
    }
}

void pen_ply_close(pen_ply *ply) {
    pen_lines_close(&ply->lines);
    for (size_t i = 0; i < ply->elements.count; i++)
        free(ply->elements.items[i].properties.items);
    for (size_t i = 0; i < ply->textures.count; i++)
        free(ply->textures.items[i]);
    free(ply->elements.items);
    free(ply->textures.items);
    free(ply->corners.items);
    free(ply->corner_uvs.items);
}
