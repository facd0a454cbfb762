#include "render/pack/textures.h"

#include "base/cancel.h"
#include "render/pack/device_texture.h"
#include "render/pack/material_traits.h"
#include "render/pack/mipmaps.h"

#include <string.h>

enum {
    BAND_BYTES = 1 << 20, /* small enough to stay in the processor's cache */
    /* Submitting this often lets the device copy while the host prepares more. */
    SUBMIT_BYTES = 8 << 20
};

/* Scratch memory, kept from one texture to the next. */
typedef struct uploader {
    pen_srgb_tables srgb;
    uint8_t band[BAND_BYTES];
    PEN_ARRAY(uint8_t) levels[2]; /* the odd and the even ones */
    uint64_t next_submission;     /* at once at first, which has the device clear a new atlas */
} uploader;

/* Each row, and the level as a whole, is written between copies of its opposite ends. */
static void write_level(uploader *work, pen_device *gpu, const pen_level *level,
                        pen_atlas_place place) {
    size_t inside = 4 * level->width, row_bytes = 4 * (level->width + PEN_ATLAS_BORDERS);
    size_t rows = level->height + PEN_ATLAS_BORDERS, band_rows = BAND_BYTES / row_bytes;
    for (size_t top = 0; top < rows && !pen_is_cancelled(); top += band_rows) {
        size_t count = PEN_MIN(band_rows, rows - top);
        for (size_t y = 0; y < count; y++) {
            const uint8_t *from =
                level->texels + (top + y + level->height - 1) % level->height * inside;
            uint8_t *to = work->band + y * row_bytes;
            memcpy(to, from + inside - 4, 4);
            memcpy(to + 4, from, inside);
            memcpy(to + 4 + inside, from, 4);
        }
        pen_device_write_texture(gpu, "atlas", 0,
                                 (pen_texel_place){place.x, place.y + (uint32_t)top, place.layer},
                                 (uint32_t)(row_bytes / 4), (uint32_t)count, work->band);
        if (gpu->uploaded_bytes >= work->next_submission) {
            work->next_submission = gpu->uploaded_bytes + SUBMIT_BYTES;
            pen_device_submit(gpu);
        }
    }
}

static pen_result write_levels(uploader *work, pen_device *gpu, const pen_texture *texture,
                               const pen_atlas_entry *entry) {
    pen_level level = {texture->pixels, texture->width, texture->height};
    for (uint32_t i = 0; i < entry->level_count; i++) {
        if (i) {
            pen_level next = {NULL, pen_level_size(entry->width, i),
                              pen_level_size(entry->height, i)};
            PEN_TRY(PEN_RESERVE(work->levels[i % 2], 4 * next.width * next.height));
            next.texels = work->levels[i % 2].items;
            pen_level_halve(&level, &next, texture->flags & PEN_TEXTURE_SRGB ? &work->srgb : NULL);
            level = next;
        }
        if (i >= entry->first_level)
            write_level(work, gpu, &level, entry->places[i - entry->first_level]);
        PEN_TRY(pen_check_cancelled());
    }
    return pen_device_check(gpu);
}

/* Makes the uploader on first use. */
static pen_result upload(uploader **work, pen_device *gpu, const pen_texture *texture,
                         const pen_atlas_entry *entry) {
    if (entry->first_level)
        pen_log(&gpu->logger, PEN_LOG_WARNING,
                "texture \"%s\" is reduced from %ux%u to %ux%u, to fit the adapter",
                texture->name ? texture->name : "", entry->width, entry->height,
                pen_level_size(entry->width, entry->first_level),
                pen_level_size(entry->height, entry->first_level));
    if (!texture->pixels)
        return pen_device_texture_copy(gpu, texture, entry);
    if (!*work) {
        *work = calloc(1, sizeof **work);
        if (!*work)
            return pen_out_of_memory();
        pen_srgb_tables_fill(&(*work)->srgb);
    }
    return write_levels(*work, gpu, texture, entry);
}

static void free_uploader(uploader *work) {
    for (size_t i = 0; work && i < PEN_COUNT_OF(work->levels); i++)
        free(work->levels[i].items);
    free(work);
}

static pen_result write_table(const pen_atlas *atlas, pen_device *gpu,
                              const pen_texture *textures) {
    size_t texels = PEN_MAX(atlas->count, 1) * PEN_ATLAS_LEVELS;
    size_t rows = pen_divide_up(texels, ATLAS_TABLE_WIDTH);
    const uint32_t width = ATLAS_TABLE_WIDTH;
    uint32_t(*table)[4] = calloc(rows * width, sizeof *table);
    if (!table)
        return pen_out_of_memory();
    for (size_t i = 0; i < atlas->count; i++) {
        const pen_atlas_entry *entry = &atlas->entries[i];
        uint32_t count = entry->level_count - entry->first_level;
        for (uint32_t kept = 0; kept < count; kept++) {
            uint32_t *words = table[i * PEN_ATLAS_LEVELS + kept], level = entry->first_level + kept;
            pen_atlas_place place = entry->places[kept];
            words[0] = (place.x + 1u) | (place.y + 1u) << 16;
            words[1] = pen_level_size(entry->width, level) | pen_level_size(entry->height, level)
                                                                 << 16;
            words[2] = place.layer;
            words[3] = (count - 1) << 1 | (textures[i].flags & PEN_TEXTURE_SRGB ? 1u : 0u);
        }
    }
    pen_device_texture(gpu, "atlas_levels",
                       (pen_texture_shape){.format = PEN_TEXEL_RGBA32_UINT,
                                           .width = width,
                                           .height = (uint32_t)rows});
    pen_device_write_texture(gpu, "atlas_levels", 0, (pen_texel_place){0, 0, 0}, width,
                             (uint32_t)rows, table);
    free(table);
    return pen_device_check(gpu);
}

static uint32_t level_count_of(const pen_texture *texture) {
    if (!texture->pixels)
        return pen_device_texture_levels(texture);
    return 32 - (uint32_t)__builtin_clz(texture->width | texture->height);
}

static void list_used(pen_atlas *atlas, const pen_scene *scene) {
    const pen_material *materials = scene->materials.items;
    const pen_texture *textures = scene->textures.items;
    for (size_t i = 0; i < scene->materials.count; i++) {
        for (uint32_t slots = pen_material_traits_of(&materials[i]).map_slots; slots;
             slots &= slots - 1) {
            uint64_t id = materials[i].maps[__builtin_ctz(slots)].texture.value;
            uint32_t index = pen_pool_index(&scene->textures, id);
            if (index == PEN_INDEX_NONE || textures[index].format != PEN_FORMAT_RGBA8)
                continue;
            atlas->entries[index] =
                (pen_atlas_entry){.id = id,
                                  .width = textures[index].width,
                                  .height = textures[index].height,
                                  .level_count = level_count_of(&textures[index])};
        }
    }
}

/* WebGPU does not tell how large a texture may be in all. Lavapipe's end at 2 GiB. */
static pen_atlas_limits limits_of(const pen_device *gpu) {
    uint64_t mebibytes = gpu->info.kind == PEN_ADAPTER_DISCRETE ? 4000 : 2000;
    return (pen_atlas_limits){gpu->limits.texture_size, gpu->limits.texture_layers,
                              (mebibytes << 20) / 4};
}

static pen_result update(const pen_textures *before, pen_atlas *atlas, pen_device *gpu,
                         const pen_scene *scene) {
    list_used(atlas, scene);
    PEN_TRY(pen_atlas_lay_out(atlas, limits_of(gpu)));
    bool is_new = pen_device_texture(gpu, "atlas",
                                     (pen_texture_shape){.format = PEN_TEXEL_RGBA8_UNORM,
                                                         .width = atlas->width,
                                                         .height = atlas->height,
                                                         .layers = atlas->layers,
                                                         .srgb_view = true});
    const pen_texture *textures = scene->textures.items;
    bool changed = is_new || !pen_device_find(gpu, "atlas_levels");
    uploader *work = NULL;
    pen_result result = PEN_OK;
    for (size_t i = 0; i < atlas->count && !result; i++) {
        const pen_atlas_entry *entry = &atlas->entries[i];
        bool kept = !is_new && i < before->atlas.count &&
                    !memcmp(entry, &before->atlas.entries[i], sizeof *entry) &&
                    !pen_changed_since(before->synced, scene, textures[i].revision);
        if (kept || !entry->level_count)
            continue;
        changed = true;
        result = upload(&work, gpu, &textures[i], entry);
    }
    free_uploader(work);
    return changed && !result ? write_table(atlas, gpu, textures) : result;
}

pen_result pen_textures_sync(pen_textures *textures, pen_device *gpu, const pen_scene *scene) {
    uint64_t stamp = PEN_MAX(scene->textures_revision, scene->materials_revision);
    if (!pen_changed_since(textures->synced, scene, stamp) && pen_device_find(gpu, "atlas"))
        return PEN_OK;
    pen_atlas atlas = {.entries = calloc(scene->textures.count + 1, sizeof *atlas.entries),
                       .count = scene->textures.count};
    if (!atlas.entries)
        return pen_out_of_memory();
    pen_result result = update(textures, &atlas, gpu, scene);
    free(textures->atlas.entries);
    *textures =
        (pen_textures){result ? (pen_scene_version){0} : pen_scene_version_of(scene), atlas};
    return result;
}

void pen_textures_release(pen_textures *textures) {
    free(textures->atlas.entries);
    *textures = (pen_textures){0};
}
