#include "render/pack/light_tables.h"

#include "render/pack/panorama.h"
#include "scene/light_profile.h"

#include <math.h>
#include <string.h>

enum { MOST_TABLES = 0xffff, LONGEST_SIDE = 2048 };

/* What a texel of 1 is scaled to, near the top of RGB9E5's range. */
static const float FULL = 0x1p14f;

/* A profile never changes. */
static bool find_revision(const pen_scene *scene, uint64_t id, uint64_t *revision) {
    const pen_texture *texture = pen_pool_find(&scene->textures, id);
    *revision = texture ? texture->revision : 0;
    return texture || pen_pool_find(&scene->profiles, id);
}

bool pen_light_tables_expire(pen_light_tables *tables, const pen_scene *scene) {
    for (size_t i = 0; i < tables->sources.count; i++) {
        uint64_t revision;
        if (!find_revision(scene, tables->sources.items[i].id, &revision) ||
            revision != tables->sources.items[i].revision) {
            pen_light_tables_release(tables);
            return true;
        }
    }
    return false;
}

/* Makes room for the entry's texels, and gives it its start. */
static pen_result reserve(pen_light_tables *tables, pen_light_table *entry, uint32_t **texels) {
    const size_t count = 4 * pen_divide_up((size_t)entry->width * entry->height, 4);
    PEN_TRY(PEN_RESERVE(tables->texels, tables->texels.count + count));
    entry->start = (uint32_t)(tables->texels.count / 4);
    *texels = memset(tables->texels.items + tables->texels.count, 0, count * sizeof **texels);
    tables->texels.count += count;
    return PEN_OK;
}

static void find_moments(const pen_profile *profile, float moments[2]) {
    double flux = 0, forward = 0;
    for (uint32_t row = 0; row < profile->rows; row++) {
        flux += profile->row_flux[row];
        forward += profile->row_flux[row] * cos(pen_profile_row_angle(profile, row));
    }
    moments[0] = flux > 0 ? (float)(flux / (4 * M_PI * profile->peak)) : 0;
    moments[1] = flux > 0 ? (float)(forward / flux) : 0;
}

static pen_result add_profile(pen_light_tables *tables, const pen_profile *profile,
                              pen_light_table *entry) {
    *entry =
        (pen_light_table){.width = profile->columns, .height = profile->rows, .scale = 1 / FULL};
    find_moments(profile, entry->moments);
    uint32_t *texels;
    PEN_TRY(reserve(tables, entry, &texels));
    for (size_t i = 0; profile->peak > 0 && i < (size_t)profile->rows * profile->columns; i++)
        texels[i] =
            pen_pack_rgb9e5((pen_rgba){1, 1, 1} * (profile->candelas[i] / profile->peak * FULL));
    return PEN_OK;
}

static pen_result add_image(pen_light_tables *tables, const pen_texture *texture,
                            pen_light_table *entry) {
    const size_t step = pen_divide_up(PEN_MAX(texture->width, texture->height), LONGEST_SIDE);
    pen_panorama picture;
    PEN_TRY(pen_panorama_resample(texture, (uint32_t)pen_divide_up(texture->width, step),
                                  (uint32_t)pen_divide_up(texture->height, step), &picture));
    const size_t count = (size_t)picture.width * picture.height;
    float brightest = 1;
    for (size_t i = 0; i < count; i++)
        brightest = PEN_MAX(brightest, pen_brightest_channel(picture.texels[i]));
    *entry = (pen_light_table){
        .width = picture.width, .height = picture.height, .scale = brightest / FULL};
    uint32_t *texels;
    const pen_result result = reserve(tables, entry, &texels);
    for (size_t i = 0; !result && i < count; i++)
        texels[i] = pen_pack_rgb9e5(picture.texels[i] / entry->scale);
    free(picture.texels);
    return result;
}

static pen_result add(pen_light_tables *tables, const pen_scene *scene, uint64_t id) {
    const size_t count = tables->sources.count;
    if (count == MOST_TABLES)
        return pen_fail(PEN_ERROR_LIMIT, "lights have more than %d profiles and images",
                        MOST_TABLES);
    PEN_TRY(PEN_RESERVE(tables->sources, count + 1));
    PEN_TRY(PEN_RESERVE(tables->entries, count + 1));
    const pen_texture *texture = pen_pool_find(&scene->textures, id);
    pen_light_table *entry = &tables->entries.items[count];
    PEN_TRY(texture ? add_image(tables, texture, entry)
                    : add_profile(tables, pen_pool_find(&scene->profiles, id), entry));
    tables->sources.items[count] = (pen_table_source){id, texture ? texture->revision : 0};
    tables->sources.count = tables->entries.count = count + 1;
    tables->version++;
    return PEN_OK;
}

pen_result pen_light_tables_find(pen_light_tables *tables, const pen_scene *scene, uint64_t id,
                                 uint32_t *number) {
    *number = 0;
    if (!id)
        return PEN_OK;
    if (!tables->latest || tables->sources.items[tables->latest - 1].id != id) {
        uint32_t index = 0;
        while (index < tables->sources.count && tables->sources.items[index].id != id)
            index++;
        if (index == tables->sources.count)
            PEN_TRY(add(tables, scene, id));
        tables->latest = index + 1;
    }
    *number = tables->latest;
    return PEN_OK;
}

void pen_light_tables_release(pen_light_tables *tables) {
    free(tables->sources.items);
    free(tables->entries.items);
    free(tables->texels.items);
    *tables = (pen_light_tables){.version = tables->version + 1};
}
