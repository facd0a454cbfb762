/* UDIM: a map's name stands for one image in each unit square of UV space. */
#include "import/obj/regroup.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_TILE = 1001, COLUMNS = 10, ROWS = 100 };

typedef struct tile {
    int column, row;
} tile;

/* How painting programs mark the tile in a name. */
static const struct token {
    const char *text;
    bool numbered; /* as 1001, and not as u1_v1 */
} tokens[] = {{"<udim>", true}, {"%(udim)d", true}, {"<uvtile>", false}, {"u<u>_v<v>", false}};

static const struct token *find_token(const char *file, const char **at) {
    for (size_t i = 0; file && i < PEN_COUNT_OF(tokens); i++)
        if ((*at = strcasestr(file, tokens[i].text)))
            return &tokens[i];
    return NULL;
}

static bool is_tiled(const pen_mtl *material) {
    const char *at;
    for (size_t slot = 0; slot < PEN_MTL_MAP_COUNT; slot++)
        if (find_token(material->maps[slot].file, &at))
            return true;
    return false;
}

static int number_of(tile place) {
    return FIRST_TILE + place.column + COLUMNS * place.row;
}

/* Replaces the map's file, which is another map's, with a string of its own. */
static pen_result aim_at_tile(pen_mtl_map *map, tile place) {
    const char *at, *file = map->file;
    const struct token *token = find_token(file, &at);
    char label[32], name[sizeof(pen_name) + sizeof label];
    if (token) {
        if (token->numbered)
            snprintf(label, sizeof label, "%d", number_of(place));
        else
            snprintf(label, sizeof label, "u%d_v%d", place.column + 1, place.row + 1);
        snprintf(name, sizeof name, "%.*s%s%s", (int)(at - file), file, label,
                 at + strlen(token->text));
        map->offset[0] -= (float)place.column;
        map->offset[1] -= (float)place.row;
        map->clamp = true;
    }
    map->file = strdup(token ? name : file);
    return map->file ? PEN_OK : pen_out_of_memory();
}

typedef struct splitter {
    pen_obj *obj;
    pen_mtl_set *set;
    bool *tiled; /* for each of the file's own materials */
    size_t capacity;
} splitter;

static tile tile_at(const pen_obj *obj, uint32_t first, uint32_t corners) {
    double u = 0, v = 0;
    for (uint32_t corner = first; corner < first + corners; corner++) {
        size_t index = pen_obj_index_at(&obj->corner_uvs, corner);
        if (index == PEN_INDEX_NONE)
            return (tile){0, 0};
        u += obj->uvs.items[2 * index];
        v += 1.0 - obj->uvs.items[2 * index + 1];
    }
    /* A face with no area in UV space may lie on the far border of its tile. */
    return (tile){(int)fmin(fmax(ceil(u / corners) - 1, 0), COLUMNS - 1),
                  (int)fmin(fmax(ceil(v / corners) - 1, 0), ROWS - 1)};
}

static pen_result add_material(splitter *s, uint32_t source, tile place) {
    pen_mtl_set *set = s->set;
    if (set->count == s->capacity)
        PEN_TRY(pen_array_grow(&set->materials, &s->capacity, set->count + 1, sizeof(pen_mtl)));
    pen_mtl *made = &set->materials[set->count++];
    *made = set->materials[source];
    pen_result result = PEN_OK;
    for (pen_mtl_map *map = made->maps; map < made->maps + PEN_MTL_MAP_COUNT; map++)
        if (result)
            map->file = NULL;
        else if (map->file)
            result = aim_at_tile(map, place);
    return result;
}

static pen_result sort_by_tile(void *context, uint32_t corner, pen_obj_part *part) {
    splitter *s = context;
    uint32_t source = part->material;
    if (!s->tiled[source])
        return PEN_OK;
    tile place = tile_at(s->obj, corner, 3 - part->topology);
    char name[sizeof(pen_name) + 32];
    snprintf(name, sizeof name, "%s (tile %d)", s->obj->materials.texts.items[source],
             number_of(place));
    PEN_TRY(pen_names_add(&s->obj->materials, name, &part->material));
    return part->material == s->set->count ? add_material(s, source, place) : PEN_OK;
}

/* ---- Maps that are named for their first tile, as older exporters have it */

/* The "1001" of a name such as skin.1001.png, or NULL. */
static const char *find_first_tile(const char *file) {
    const char *dot = file ? strrchr(file, '.') : NULL;
    return dot && dot - file > 4 && !strncmp(dot - 4, "1001", 4) && !isdigit((uint8_t)dot[-5])
               ? dot - 4
               : NULL;
}

typedef struct layout {
    int last_tile; /* that a face lies in */
    bool repeats;  /* a face crosses the border of a tile */
} layout;

static void survey_face(const pen_obj *obj, uint32_t first, layout *found) {
    static const double SLACK = 1e-3;
    tile place = tile_at(obj, first, 3);
    found->last_tile = PEN_MAX(found->last_tile, number_of(place));
    for (uint32_t corner = first; corner < first + 3; corner++) {
        size_t index = pen_obj_index_at(&obj->corner_uvs, corner);
        found->repeats |= index != PEN_INDEX_NONE &&
                          fmax(fabs(obj->uvs.items[2 * index] - 0.5 - place.column),
                               fabs(0.5 - obj->uvs.items[2 * index + 1] - place.row)) > 0.5 + SLACK;
    }
}

/* Puts a token in the name if there is an image for `other_tile`. */
static pen_result generalize(pen_import *import, const pen_mtl *material, pen_mtl_map *map,
                             int other_tile) {
    const char *at = find_first_tile(map->file);
    if (!at)
        return PEN_OK;
    char name[sizeof(pen_name) + 16];
    int length = (int)(at - map->file);
    pen_bytes image;
    snprintf(name, sizeof name, "%.*s%d%s", length, map->file, other_tile, at + 4);
    if (pen_import_read_image(import, name, material->library, &image, NULL))
        return pen_import_poll(import);
    free(image.data);
    snprintf(name, sizeof name, "%.*s%s%s", length, map->file, tokens[0].text, at + 4);
    free(map->file);
    return (map->file = strdup(name)) ? PEN_OK : pen_out_of_memory();
}

static pen_result find_unmarked_tiles(pen_import *import, const pen_obj *obj, pen_mtl_set *set) {
    layout *layouts = calloc(set->count, sizeof *layouts);
    if (!layouts)
        return pen_out_of_memory();
    for (const pen_obj_run *run = obj->runs.items; run < obj->runs.items + obj->runs.count; run++) {
        const pen_obj_part *part = &obj->parts.items[run->part];
        if (part->topology == PEN_TOPOLOGY_TRIANGLES &&
            find_first_tile(set->materials[part->material].maps[PEN_MTL_MAP_KD].file))
            for (uint32_t corner = run->start; corner < run->end; corner += 3)
                survey_face(obj, corner, &layouts[part->material]);
    }
    pen_result result = PEN_OK;
    for (size_t i = 0; i < set->count; i++) {
        pen_mtl *material = &set->materials[i];
        bool has_tiles = layouts[i].last_tile > FIRST_TILE && !layouts[i].repeats;
        for (size_t slot = 0; has_tiles && slot < PEN_MTL_MAP_COUNT && !result; slot++)
            result = generalize(import, material, &material->maps[slot], layouts[i].last_tile);
    }
    free(layouts);
    return result;
}

pen_result pen_obj_split_tiles(pen_import *import, pen_obj *obj, pen_mtl_set *set) {
    PEN_TRY(find_unmarked_tiles(import, obj, set));
    size_t count = set->count;
    splitter s = {obj, set, calloc(count, sizeof *s.tiled), count};
    if (!s.tiled)
        return pen_out_of_memory();
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= s.tiled[i] = is_tiled(&set->materials[i]);
    pen_result result = any ? pen_obj_regroup(obj, sort_by_tile, &s) : PEN_OK;
    for (size_t i = 0; i < count; i++)
        for (size_t slot = 0; s.tiled[i] && slot < PEN_MTL_MAP_COUNT; slot++) {
            free(set->materials[i].maps[slot].file); /* no face has this material any more */
            set->materials[i].maps[slot].file = NULL;
        }
    free(s.tiled);
    return result;
}
