#include "import/obj/mtl.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum statement_kind { COLOR, NUMBER, MAP, NO_EFFECT } statement_kind;

static const struct statement {
    const char *keyword;
    statement_kind kind;
    int slot;
} statements[] = {
    {"kd", COLOR, PEN_MTL_KD},
    {"ks", COLOR, PEN_MTL_KS},
    {"ke", COLOR, PEN_MTL_KE},
    {"ps", COLOR, PEN_MTL_PS},
    {"tf", COLOR, PEN_MTL_TF},
    {"ns", NUMBER, PEN_MTL_NS},
    {"ni", NUMBER, PEN_MTL_NI},
    {"d", NUMBER, PEN_MTL_D},
    {"tr", NUMBER, PEN_MTL_TR},
    {"illum", NUMBER, PEN_MTL_ILLUM},
    {"pr", NUMBER, PEN_MTL_PR},
    {"pm", NUMBER, PEN_MTL_PM},
    {"pc", NUMBER, PEN_MTL_PC},
    {"pcr", NUMBER, PEN_MTL_PCR},
    {"aniso", NUMBER, PEN_MTL_ANISO},
    {"anisor", NUMBER, PEN_MTL_ANISOR},
    {"map_kd", MAP, PEN_MTL_MAP_KD},
    {"map_ks", MAP, PEN_MTL_MAP_KS},
    {"map_ke", MAP, PEN_MTL_MAP_KE},
    {"map_ps", MAP, PEN_MTL_MAP_PS},
    {"map_d", MAP, PEN_MTL_MAP_D},
    {"map_opacity", MAP, PEN_MTL_MAP_D},
    {"map_pr", MAP, PEN_MTL_MAP_PR},
    {"map_pm", MAP, PEN_MTL_MAP_PM},
    {"bump", MAP, PEN_MTL_MAP_BUMP},
    {"map_bump", MAP, PEN_MTL_MAP_BUMP},
    {"norm", MAP, PEN_MTL_MAP_NORM},
    {"map_kn", MAP, PEN_MTL_MAP_NORM},
    /* Light from all around is reflected by Kd, and the others are hints to a renderer. */
    {"ka", NO_EFFECT, 0},
    {"map_ka", NO_EFFECT, 0},
    {"map_aat", NO_EFFECT, 0},
    {"sharpness", NO_EFFECT, 0},
};

typedef enum option_kind {
    OFFSET,
    SCALE,
    BUMP_SCALE,
    CLAMP,
    CHANNEL,
    RANGE,
    TURBULENCE,
    HINT
} option_kind;

static const struct option {
    const char *name;
    option_kind kind;
    size_t numbers; /* the most that it takes; 0 if it takes a word */
} options[] = {
    {"-o", OFFSET, 3},        {"-s", SCALE, 3},    {"-bm", BUMP_SCALE, 1}, {"-clamp", CLAMP, 0},
    {"-imfchan", CHANNEL, 0}, {"-mm", RANGE, 2},   {"-t", TURBULENCE, 3},  {"-blendu", HINT, 0},
    {"-blendv", HINT, 0},     {"-boost", HINT, 0}, {"-cc", HINT, 0},       {"-colorspace", HINT, 0},
    {"-texres", HINT, 0},     {"-type", HINT, 0},
};

static const struct option *option_named(pen_word word) {
    for (size_t i = 0; i < PEN_COUNT_OF(options); i++)
        if (pen_word_is(word, options[i].name))
            return &options[i];
    return NULL;
}

/* Takes the next word if it is a number. */
static bool take_number(pen_lines *lines, float *number) {
    pen_word before = lines->rest;
    double value;
    if (pen_word_to_number(pen_lines_word(lines), &value) && fabs(value) < 1e30) {
        *number = (float)value;
        return true;
    }
    lines->rest = before;
    return false;
}

static pen_result read_option(pen_lines *lines, const struct option *option, pen_mtl_map *map) {
    float unit = option->kind == SCALE ? 1 : 0;
    float second = option->kind == RANGE ? 1 : unit, values[3] = {unit, second, unit};
    size_t count = 0;
    while (count < option->numbers && take_number(lines, &values[count]))
        count++;
    pen_word word = option->numbers ? (pen_word){0} : pen_lines_word(lines);
    if (!count && word.start == word.end)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "%s lacks its value", option->name);

    if (option->kind == OFFSET || option->kind == SCALE)
        memcpy(option->kind == OFFSET ? map->offset : map->scale, values, sizeof map->scale);
    else if (option->kind == BUMP_SCALE)
        map->bump_scale = values[0];
    else if (option->kind == CLAMP)
        map->clamp = pen_word_is(word, "on");
    else if (option->kind == CHANNEL && word.start)
        map->channel = (char)(*word.start | 0x20 /* lower case */);
    else if (option->kind != HINT && (values[0] != 0 || values[1] != second))
        return pen_lines_warn(lines, PEN_ERROR_UNSUPPORTED,
                              "the map option %s is not supported, and is left out", option->name);
    return PEN_OK;
}

static pen_result read_options(pen_lines *lines, pen_mtl_map *map) {
    for (;;) {
        pen_word before = lines->rest;
        const struct option *option = option_named(pen_lines_word(lines));
        if (!option) {
            lines->rest = before;
            return PEN_OK;
        }
        PEN_TRY(read_option(lines, option, map));
    }
}

/* Options belong before the file's name, but Maya writes them after it. */
static pen_result read_map(pen_lines *lines, pen_mtl_map *stored) {
    pen_mtl_map map = {.line = lines->number, .scale = {1, 1}, .bump_scale = 1};
    PEN_TRY(read_options(lines, &map));
    pen_word file = lines->rest;
    for (pen_word word = pen_lines_word(lines); word.start < word.end; word = pen_lines_word(lines))
        if (option_named(word)) {
            file.end = lines->rest.start = word.start;
            PEN_TRY(read_options(lines, &map));
            break;
        }
    lines->rest = file;
    pen_name name;
    PEN_TRY(pen_lines_name(lines, &name));
    if (!name.text[0] || !strcmp(name.text, ".")) /* how exporters write that there is none */
        return PEN_OK;
    if (!(map.file = strdup(name.text)))
        return pen_out_of_memory();
    free(stored->file);
    *stored = map;
    return PEN_OK;
}

/* One number stands for all three of a colour. */
static pen_result read_values(pen_lines *lines, float *stored, size_t wanted) {
    pen_word before = lines->rest, form = pen_lines_word(lines);
    if (pen_word_is(form, "spectral") || pen_word_is(form, "xyz") || pen_word_is(form, "-halo"))
        return pen_lines_warn(lines, PEN_ERROR_UNSUPPORTED,
                              "\"%s %s\" is not supported, and is left out",
                              pen_word_excerpt(lines->keyword).text, pen_word_excerpt(form).text);
    lines->rest = before;
    double values[3];
    size_t count;
    PEN_TRY(pen_lines_numbers(lines, values, wanted, &count));
    if (count == 2)
        return pen_lines_fail(lines, PEN_ERROR_BAD_FILE, "a colour needs one number or three");
    for (size_t i = 0; i < count; i++)
        if (isnan(values[i]))
            return pen_lines_warn(lines, PEN_ERROR_BAD_FILE, "%s is not finite, and is left out",
                                  pen_word_excerpt(lines->keyword).text);
    for (size_t i = 0; i < wanted && count; i++)
        stored[i] = (float)values[i % count];
    return PEN_OK;
}

static pen_result read_property(pen_lines *lines, pen_mtl *material) {
    for (const struct statement *s = statements; s < statements + PEN_COUNT_OF(statements); s++) {
        if (!pen_word_is(lines->keyword, s->keyword))
            continue;
        if (s->kind == COLOR)
            return read_values(lines, material->colors[s->slot], 3);
        if (s->kind == NUMBER)
            return read_values(lines, &material->numbers[s->slot], 1);
        return s->kind == MAP ? read_map(lines, &material->maps[s->slot]) : PEN_OK;
    }
    return pen_lines_skip(lines);
}

/* Only what the model uses is read, and a name's first definition counts. */
static pen_result read_statements(pen_lines *lines, const pen_names *used, pen_mtl_set *set) {
    pen_mtl *material = NULL;
    for (;;) {
        PEN_TRY(pen_import_poll(lines->import));
        PEN_TRY(pen_lines_next(lines));
        if (!lines->keyword.start)
            return PEN_OK;
        if (pen_word_is(lines->keyword, "newmtl")) {
            pen_name name;
            PEN_TRY(pen_lines_name(lines, &name));
            uint32_t index = pen_names_find(used, name.text);
            material = index < set->count && !set->materials[index].library ? &set->materials[index]
                                                                            : NULL;
            if (material) {
                material->library = lines->file;
                material->line = lines->number;
            }
        } else if (material) {
            PEN_TRY(read_property(lines, material));
        }
    }
}

/* Takes over the bytes and the path. */
static pen_result read_library(pen_import *import, const pen_obj *obj, pen_mtl_set *set,
                               pen_bytes file, char *path) {
    size_t known = set->paths.texts.count;
    uint32_t index = 0;
    pen_result result = pen_names_add(&set->paths, path, &index);
    if (!result && index == known) {
        pen_lines lines;
        result =
            pen_lines_open(&lines, import, set->paths.texts.items[index], file.data, file.size);
        if (!result)
            result = read_statements(&lines, &obj->materials, set);
        pen_lines_close(&lines);
    }
    free(file.data);
    free(path);
    return result;
}

static const char *first_undefined(const pen_obj *obj, const pen_mtl_set *set) {
    for (size_t part = 0; part < obj->parts.count; part++) {
        uint32_t index = obj->parts.items[part].material;
        const char *name = obj->materials.texts.items[index];
        bool means_none = !*name || !strcmp(name, "(null)") || !strcmp(name, "None");
        if (!set->materials[index].library && !means_none)
            return name;
    }
    return NULL;
}

/* A model and its library often get renamed together. */
static pen_result try_namesake(pen_import *import, const pen_obj *obj, pen_mtl_set *set) {
    const char *slash = strrchr(import->name, '/'), *name = slash ? slash + 1 : import->name;
    const char *dot = strrchr(name, '.');
    char reference[PEN_LONGEST_NAME], *path;
    snprintf(reference, sizeof reference, "%.*s.mtl", dot ? (int)(dot - name) : (int)strlen(name),
             name);
    pen_bytes file;
    if (pen_import_read(import, reference, NULL, &file, &path))
        return PEN_OK;
    return read_library(import, obj, set, file, path);
}

static pen_result allocate(pen_mtl_set *set, size_t count) {
    if (!(set->materials = calloc(count, sizeof *set->materials)))
        return pen_out_of_memory();
    set->count = count;
    for (pen_mtl *material = set->materials; material < set->materials + count; material++) {
        for (size_t i = 0; i < PEN_MTL_COLOR_COUNT; i++)
            material->colors[i][0] = material->colors[i][1] = material->colors[i][2] = NAN;
        for (size_t i = 0; i < PEN_MTL_NUMBER_COUNT; i++)
            material->numbers[i] = NAN;
    }
    return PEN_OK;
}

/* Some exporters write d for transparency, and nobody means a whole model to be invisible. */
static pen_result mend_opacity(pen_import *import, pen_mtl_set *set) {
    const pen_mtl *first = NULL;
    for (const pen_mtl *each = set->materials; each < set->materials + set->count; each++) {
        if (each->library && !(each->numbers[PEN_MTL_D] <= 0))
            return PEN_OK;
        if (each->library && !first && !each->maps[PEN_MTL_MAP_D].file)
            first = each;
    }
    if (!first)
        return PEN_OK;
    for (size_t i = 0; i < set->count; i++)
        set->materials[i].numbers[PEN_MTL_D] = 1;
    return pen_import_warn(import, PEN_ERROR_BAD_FILE,
                           "%s, line %u: every material has d 0, which is taken as opaque",
                           first->library, first->line);
}

pen_result pen_mtl_read_libraries(pen_import *import, const pen_obj *obj, pen_mtl_set *set) {
    PEN_TRY(allocate(set, obj->materials.texts.count));
    bool warned = false;
    for (size_t i = 0; i < obj->libraries.texts.count; i++) {
        pen_bytes file;
        char *path;
        pen_result result =
            pen_import_read(import, obj->libraries.texts.items[i], NULL, &file, &path);
        if (result && result != PEN_ERROR_IO)
            return pen_import_fail(import, result, "mtllib: %s", pen_last_error());
        warned |= result != PEN_OK;
        PEN_TRY(result ? pen_import_warn(import, result, "mtllib: %s", pen_last_error())
                       : read_library(import, obj, set, file, path));
    }
    if (first_undefined(obj, set) && !set->paths.texts.count)
        PEN_TRY(try_namesake(import, obj, set));
    PEN_TRY(mend_opacity(import, set));
    const char *name = first_undefined(obj, set);
    if (name && !warned)
        return pen_import_warn(
            import, PEN_ERROR_BAD_FILE,
            "usemtl: no library defines \"%s\"; undefined materials are plain grey", name);
    return PEN_OK;
}

void pen_mtl_release(pen_mtl_set *set) {
    for (size_t i = 0; i < set->count; i++)
        for (size_t slot = 0; slot < PEN_MTL_MAP_COUNT; slot++)
            free(set->materials[i].maps[slot].file);
    free(set->materials);
    pen_names_release(&set->paths);
}
