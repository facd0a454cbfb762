/* The second pass over an OBJ file: faces, lines and points, and the statements that group them. */
#include "import/mesh/polygon.h"
#include "import/obj/geometry.h"

#include <stdio.h>
#include <string.h>

enum { POSITION, UV, NORMAL, KINDS };
enum { MOST_CORNERS = 1 << 30, MOST_LIBRARIES = 1000 };

typedef struct parser {
    pen_obj *obj;
    pen_lines *lines;
    size_t seen[KINDS], total[KINDS]; /* negative indices count back from what has been seen */
    uint32_t object, name, material, smoothing;
    bool run_is_current, warned[KINDS];
    pen_names part_keys;
    pen_obj_indices element[KINDS]; /* the corners of the current statement */
    pen_triangulator triangulator;
} parser;

pen_result pen_obj_pad_indices(pen_obj_indices *indices, size_t count) {
    PEN_TRY(PEN_RESERVE(*indices, count));
    while (indices->count < count)
        indices->items[indices->count++] = PEN_INDEX_NONE;
    return PEN_OK;
}

/* Takes digits with an optional sign; a huge value saturates. */
static bool take_integer(pen_word *word, int64_t *value) {
    const char *at = word->start;
    bool negative = at < word->end && *at == '-';
    at += negative || (at < word->end && *at == '+');
    const char *digits = at;
    int64_t magnitude = 0;
    for (; at < word->end && *at >= '0' && *at <= '9'; at++)
        magnitude = PEN_MIN(magnitude * 10 + (*at - '0'), INT64_C(1) << 40);
    *value = negative ? -magnitude : magnitude;
    if (at > digits)
        word->start = at;
    return at > digits;
}

static const char *const nouns[KINDS] = {"vertex", "texture coordinate", "normal"};

static pen_result out_of_range(const parser *p, pen_word corner, int64_t index) {
    const pen_excerpt spelt = pen_word_excerpt(corner);
    if (!index)
        return pen_lines_fail(p->lines, PEN_ERROR_BAD_FILE,
                              "the vertex index in \"%s\" is 0, but indices start at 1",
                              spelt.text);
    return pen_lines_fail(p->lines, PEN_ERROR_BAD_FILE,
                          "the vertex index in \"%s\" is out of range: the file has %zu%s",
                          spelt.text, index < 0 ? p->seen[POSITION] : p->total[POSITION],
                          index < 0 ? " so far" : "");
}

/* Exporters keep the indices of attributes that they were told to leave out, or write 0. */
static pen_result forgo_attribute(parser *p, int kind) {
    if (p->warned[kind])
        return PEN_OK;
    p->warned[kind] = true;
    return pen_lines_warn(
        p->lines, PEN_ERROR_BAD_FILE,
        "a %s index is 0 or out of range (the file has %zu), and counts as absent", nouns[kind],
        p->total[kind]);
}

/* v, v/vt, v//vn or v/vt/vn. */
static pen_result read_corner(parser *p, pen_word corner) {
    pen_word rest = corner;
    for (int kind = 0; kind < KINDS; kind++) {
        int64_t written, index = PEN_INDEX_NONE;
        if (take_integer(&rest, &written)) {
            index = written < 0 ? (int64_t)p->seen[kind] + written : written - 1;
            if (index < 0 || index >= (int64_t)p->total[kind]) {
                PEN_TRY(kind == POSITION ? out_of_range(p, corner, written)
                                         : forgo_attribute(p, kind));
                index = PEN_INDEX_NONE;
            }
        } else if (kind == POSITION) {
            break;
        }
        PEN_TRY(PEN_PUSH(p->element[kind], (uint32_t)index));
        bool slash = rest.start < rest.end && *rest.start == '/';
        if (!slash && rest.start < rest.end)
            break;
        rest.start += slash;
    }
    if (rest.start < rest.end)
        return pen_lines_fail(p->lines, PEN_ERROR_BAD_FILE,
                              "\"%s\" is not an index, or indices such as 1/2/3",
                              pen_word_excerpt(corner).text);
    return PEN_OK;
}

static pen_result read_corners(parser *p) {
    for (int kind = 0; kind < KINDS; kind++)
        p->element[kind].count = 0;
    for (pen_word word = pen_lines_word(p->lines); word.start < word.end;
         word = pen_lines_word(p->lines))
        PEN_TRY(read_corner(p, word));
    /* Half a face's normals or UVs are of no use. */
    for (int kind = UV; kind < KINDS; kind++) {
        pen_obj_indices *indices = &p->element[kind];
        bool whole = true;
        for (size_t i = 0; p->warned[kind] && i < indices->count; i++)
            whole &= indices->items[i] != PEN_INDEX_NONE;
        for (size_t i = 0; !whole && i < indices->count; i++)
            indices->items[i] = PEN_INDEX_NONE;
    }
    return PEN_OK;
}

static bool is_unplaced(const pen_obj *obj, uint32_t position) {
    return position < obj->unplaced.count && obj->unplaced.items[position];
}

pen_result pen_obj_start_run(pen_obj *obj, pen_names *keys, const char *key, pen_obj_part part,
                             uint32_t start, uint32_t smoothing) {
    uint32_t index, run = (uint32_t)obj->runs.count;
    PEN_TRY(pen_names_add(keys, key, &index));
    PEN_TRY(PEN_PUSH(obj->runs, (pen_obj_run){start, start, index, smoothing, PEN_INDEX_NONE}));
    part.first_run = part.last_run = run;
    if (index == obj->parts.count)
        return PEN_PUSH(obj->parts, part);
    obj->runs.items[obj->parts.items[index].last_run].next = run;
    obj->parts.items[index].last_run = run;
    return PEN_OK;
}

static pen_result start_run(parser *p, uint32_t topology) {
    pen_obj *obj = p->obj;
    char key[48];
    snprintf(key, sizeof key, "%x %x %x %x", p->object, p->name, p->material, topology);
    p->run_is_current = true;
    pen_obj_part part = {.name = p->name, .material = p->material, .topology = topology};
    return pen_obj_start_run(obj, &p->part_keys, key, part, (uint32_t)obj->corner_positions.count,
                             p->smoothing);
}

/* Adds the statement's corner at each of `places` to the model. */
static pen_result emit(parser *p, uint32_t topology, const uint32_t *places, size_t count) {
    pen_obj *obj = p->obj;
    for (size_t i = 0; obj->unplaced.count && i < count; i++)
        if (is_unplaced(obj, p->element[POSITION].items[places[i]]))
            return PEN_OK;
    size_t start = obj->corner_positions.count;
    if (start + count > MOST_CORNERS)
        return pen_lines_fail(p->lines, PEN_ERROR_LIMIT, "there are more than %d corners",
                              MOST_CORNERS);
    if (!p->run_is_current ||
        obj->parts.items[obj->runs.items[obj->runs.count - 1].part].topology != topology)
        PEN_TRY(start_run(p, topology));
    pen_obj_indices *all[KINDS] = {&obj->corner_positions, &obj->corner_uvs, &obj->corner_normals};
    for (int kind = 0; kind < KINDS; kind++)
        for (size_t i = 0; i < count; i++) {
            uint32_t index = p->element[kind].items[places[i]];
            if (index == PEN_INDEX_NONE)
                continue;
            if (all[kind]->count < start + i)
                PEN_TRY(pen_obj_pad_indices(all[kind], start + i));
            PEN_TRY(PEN_PUSH(*all[kind], index));
        }
    obj->runs.items[obj->runs.count - 1].end = (uint32_t)(start + count);
    return PEN_OK;
}

static pen_result read_face(parser *p) {
    PEN_TRY(read_corners(p));
    size_t count = p->element[POSITION].count;
    if (count == 3)
        return emit(p, PEN_TOPOLOGY_TRIANGLES, (uint32_t[]){0, 1, 2}, 3);
    if (count < 3) {
        /* Some exporters write loose edges so, but as a file's last line it means truncation. */
        const char *fault = "a face has fewer than three corners";
        if (p->lines->next == p->lines->text.end)
            return pen_lines_fail(p->lines, PEN_ERROR_BAD_FILE, "%s: is the file cut short?",
                                  fault);
        return pen_lines_warn(p->lines, PEN_ERROR_BAD_FILE, "%s, and is left out", fault);
    }
    pen_triangulator *work = &p->triangulator;
    pen_result result =
        pen_triangulate(work, p->obj->positions.items, p->element[POSITION].items, (uint32_t)count);
    if (result)
        return pen_lines_locate(p->lines, result);
    return emit(p, PEN_TOPOLOGY_TRIANGLES, work->triangles.items, work->triangles.count);
}

static pen_result read_polyline(parser *p) {
    PEN_TRY(read_corners(p));
    if (p->element[POSITION].count < 2)
        return pen_lines_warn(p->lines, PEN_ERROR_BAD_FILE,
                              "a line has fewer than two points, and is left out");
    for (uint32_t i = 1; i < p->element[POSITION].count; i++)
        PEN_TRY(emit(p, PEN_TOPOLOGY_LINES, (uint32_t[]){i - 1, i}, 2));
    return PEN_OK;
}

static pen_result read_points(parser *p) {
    PEN_TRY(read_corners(p));
    for (uint32_t i = 0; i < p->element[POSITION].count; i++)
        PEN_TRY(emit(p, PEN_TOPOLOGY_POINTS, &i, 1));
    return PEN_OK;
}

static pen_result read_name(parser *p, pen_names *names, uint32_t *index) {
    pen_name name;
    PEN_TRY(pen_lines_name(p->lines, &name));
    p->run_is_current = false;
    return pen_names_add(names, name.text, index);
}

static pen_result read_object(parser *p) {
    PEN_TRY(read_name(p, &p->obj->names, &p->object));
    p->name = p->object;
    return PEN_OK;
}

static pen_result read_group(parser *p) {
    PEN_TRY(read_name(p, &p->obj->names, &p->name));
    if (!*p->obj->names.texts.items[p->name])
        p->name = p->object;
    return PEN_OK;
}

static pen_result read_material(parser *p) {
    return read_name(p, &p->obj->materials, &p->material);
}

static pen_result read_smoothing(parser *p) {
    pen_word word = pen_lines_word(p->lines);
    int64_t group;
    if (take_integer(&word, &group))
        p->smoothing = (uint32_t)(llabs(group) % PEN_SMOOTHING_BY_ANGLE);
    else
        p->smoothing = pen_word_is(word, "on") ? 1 : PEN_SMOOTHING_OFF;
    p->run_is_current = false;
    return PEN_OK;
}

/* Blanks part several libraries, but also occur within a name: each ends at ".mtl". */
static pen_result read_libraries(parser *p) {
    pen_name list;
    PEN_TRY(pen_lines_name(p->lines, &list));
    for (char *name = list.text, *next; *(name += strspn(name, " \"")); name = next) {
        char *end = strchr(name, '"');
        if (!end && (end = strcasestr(name, ".mtl ")))
            end += strlen(".mtl");
        next = end ? end + 1 : name + strlen(name);
        if (end)
            *end = '\0';
        uint32_t index;
        PEN_TRY(pen_names_add(&p->obj->libraries, name, &index));
        if (index >= MOST_LIBRARIES)
            return pen_lines_fail(p->lines, PEN_ERROR_LIMIT, "there are more than %d libraries",
                                  MOST_LIBRARIES);
    }
    return PEN_OK;
}

static pen_result read_statement(parser *p) {
    static const char *const vertex_keywords[KINDS] = {"v", "vt", "vn"};
    static const struct {
        const char *keyword;
        pen_result (*read)(parser *p);
    } statements[] = {{"f", read_face},          {"l", read_polyline},      {"p", read_points},
                      {"s", read_smoothing},     {"g", read_group},         {"o", read_object},
                      {"usemtl", read_material}, {"mtllib", read_libraries}};
    for (int kind = 0; kind < KINDS; kind++)
        if (pen_word_is(p->lines->keyword, vertex_keywords[kind])) {
            p->seen[kind]++;
            return PEN_OK;
        }
    for (size_t i = 0; i < PEN_COUNT_OF(statements); i++)
        if (pen_word_is(p->lines->keyword, statements[i].keyword))
            return statements[i].read(p);
    return pen_lines_skip(p->lines);
}

/* Scanners write point clouds as bare vertices. */
static pen_result add_vertices_as_points(parser *p) {
    PEN_TRY(pen_import_warn(p->lines->import, PEN_ERROR_BAD_FILE,
                            "it has no faces, lines or points: its vertices are shown as points"));
    pen_obj *obj = p->obj;
    PEN_TRY(start_run(p, PEN_TOPOLOGY_POINTS));
    for (uint32_t i = 0; i < p->total[POSITION]; i++)
        if (!is_unplaced(obj, i))
            PEN_TRY(PEN_PUSH(obj->corner_positions, i));
    obj->runs.items[0].end = (uint32_t)obj->corner_positions.count;
    if (!obj->corner_positions.count)
        return pen_import_fail(p->lines->import, PEN_ERROR_BAD_FILE,
                               "its vertices are all not finite");
    return PEN_OK;
}

static pen_result read_all(parser *p) {
    PEN_TRY(pen_names_add(&p->obj->names, "", &p->name));
    PEN_TRY(pen_names_add(&p->obj->materials, "", &p->material));
    for (;;) {
        PEN_TRY(pen_lines_next(p->lines));
        if (!p->lines->keyword.start)
            return p->obj->runs.count ? PEN_OK : add_vertices_as_points(p);
        PEN_TRY(read_statement(p));
        PEN_TRY(pen_lines_progress(p->lines, 0.3f, 0.7f));
    }
}

pen_result pen_obj_read_elements(pen_obj *obj, pen_lines *lines) {
    parser p = {.obj = obj,
                .lines = lines,
                .total = {obj->positions.count / 3, obj->uvs.count / 2, obj->normals.count / 3},
                .smoothing = PEN_SMOOTHING_BY_ANGLE};
    pen_lines_rewind(lines);
    pen_result result = read_all(&p);
    for (int kind = 0; kind < KINDS; kind++)
        free(p.element[kind].items);
    pen_names_release(&p.part_keys);
    pen_triangulator_release(&p.triangulator);
    return result;
}

void pen_obj_release(pen_obj *obj) {
    void *arrays[] = {obj->positions.items,  obj->colors.items,         obj->uvs.items,
                      obj->normals.items,    obj->unplaced.items,       obj->corner_positions.items,
                      obj->corner_uvs.items, obj->corner_normals.items, obj->runs.items,
                      obj->parts.items};
    for (size_t i = 0; i < PEN_COUNT_OF(arrays); i++)
        free(arrays[i]);
    pen_names_release(&obj->names);
    pen_names_release(&obj->materials);
    pen_names_release(&obj->libraries);
}
