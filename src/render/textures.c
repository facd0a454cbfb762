#include "render/textures.h"

#include "base/parallel.h"
#include "render/device_texture.h"
#include "render/mipmaps.h"

#include <string.h>

enum {
    TABLE_WIDTH = 1024, /* as in texture.wgsl */
    BATCH_TEXTURES = 64,
    BATCH_BYTES = 192 << 20
};

/* One texture's levels with their borders, one after another. */
typedef struct chain {
    const pen_texture *texture;
    const pen_atlas_entry *entry;
    uint8_t *bytes;
} chain;

/* Textures whose levels are made side by side. */
typedef struct batch {
    pen_srgb_tables srgb;
    chain chains[BATCH_TEXTURES];
    size_t count, bytes;
} batch;

static size_t level_bytes(const pen_atlas_entry *entry, uint32_t level) {
    return (size_t)4 * (pen_level_size(entry->width, level) + PEN_ATLAS_BORDERS) *
           (pen_level_size(entry->height, level) + PEN_ATLAS_BORDERS);
}

static size_t chain_bytes(const pen_atlas_entry *entry, uint32_t level_count) {
    size_t bytes = 0;
    for (uint32_t level = 0; level < level_count; level++)
        bytes += level_bytes(entry, level);
    return bytes;
}

static pen_level level_of(const chain *levels, uint32_t level) {
    pen_level out = {.width = pen_level_size(levels->entry->width, level),
                     .height = pen_level_size(levels->entry->height, level)};
    out.row_bytes = 4 * (out.width + PEN_ATLAS_BORDERS);
    out.texels = levels->bytes + chain_bytes(levels->entry, level) + out.row_bytes + 4;
    return out;
}

static void make_levels(void *context, size_t index) {
    const batch *work = context;
    const chain *levels = &work->chains[index];
    const pen_texture *texture = levels->texture;
    pen_level from = {texture->pixels, texture->width, texture->height, (size_t)4 * texture->width};
    if (levels->entry->first_level == 0) {
        pen_level to = level_of(levels, 0);
        for (size_t y = 0; y < from.height; y++)
            memcpy(to.texels + y * to.row_bytes, from.texels + y * from.row_bytes, from.row_bytes);
        pen_level_add_border(&to);
    }
    for (uint32_t level = 1; level < levels->entry->level_count; level++) {
        pen_level to = level_of(levels, level);
        pen_level_halve(&from, &to, texture->flags & PEN_TEXTURE_SRGB ? &work->srgb : NULL);
        pen_level_add_border(&to);
        from = to;
    }
}

static void write_levels(pen_gpu *gpu, const chain *levels) {
    const pen_atlas_entry *entry = levels->entry;
    for (uint32_t level = entry->first_level; level < entry->level_count; level++) {
        pen_atlas_place place = entry->places[level - entry->first_level];
        pen_gpu_write_texture(gpu, "atlas", 0, (WGPUOrigin3D){place.x, place.y, place.layer},
                              pen_level_size(entry->width, level) + PEN_ATLAS_BORDERS,
                              pen_level_size(entry->height, level) + PEN_ATLAS_BORDERS,
                              levels->bytes + chain_bytes(entry, level));
    }
}

static pen_result finish_batch(batch *work, pen_gpu *gpu) {
    if (!work->count)
        return PEN_OK;
    uint8_t *bytes = malloc(work->bytes), *next = bytes;
    if (!bytes)
        return pen_out_of_memory();
    for (chain *levels = work->chains; levels < work->chains + work->count; levels++) {
        levels->bytes = next;
        next += chain_bytes(levels->entry, levels->entry->level_count);
    }
    pen_srgb_tables_fill(&work->srgb);
    pen_parallel_for(work->count, make_levels, work);
    for (size_t i = 0; i < work->count; i++)
        write_levels(gpu, &work->chains[i]);
    free(bytes);
    work->count = work->bytes = 0;
    return pen_gpu_check(gpu);
}

static pen_result upload(batch *work, pen_gpu *gpu, const pen_texture *texture,
                         const pen_atlas_entry *entry) {
    if (entry->first_level)
        pen_log(&gpu->logger, PEN_LOG_WARNING,
                "texture \"%s\" is reduced from %ux%u to %ux%u, to fit the adapter",
                texture->name ? texture->name : "", entry->width, entry->height,
                pen_level_size(entry->width, entry->first_level),
                pen_level_size(entry->height, entry->first_level));
    if (!texture->pixels)
        return pen_device_texture_copy(gpu, texture, entry);
    work->chains[work->count++] = (chain){texture, entry, NULL};
    work->bytes += chain_bytes(entry, entry->level_count);
    return work->count == BATCH_TEXTURES || work->bytes > BATCH_BYTES ? finish_batch(work, gpu)
                                                                      : PEN_OK;
}

static pen_result write_table(const pen_atlas *atlas, pen_gpu *gpu, const pen_texture *textures) {
    size_t texels = PEN_MAX(atlas->count, 1) * PEN_ATLAS_LEVELS;
    size_t rows = pen_divide_up(texels, TABLE_WIDTH);
    uint32_t width = (uint32_t)PEN_MIN(texels, TABLE_WIDTH);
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
    pen_gpu_texture(gpu, "atlas_levels",
                    (pen_texture_shape){.format = WGPUTextureFormat_RGBA32Uint,
                                        .width = width,
                                        .height = (uint32_t)rows});
    pen_gpu_write_texture(gpu, "atlas_levels", 0, (WGPUOrigin3D){0, 0, 0}, width, (uint32_t)rows,
                          table);
    free(table);
    return pen_gpu_check(gpu);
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
        for (size_t slot = 0; materials[i].maps && slot < PEN_MAP_SLOT_COUNT; slot++) {
            uint64_t id = materials[i].maps[slot].texture.value;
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
static pen_atlas_limits limits_of(const pen_gpu *gpu) {
    uint64_t mebibytes = gpu->info.kind == PEN_ADAPTER_DISCRETE ? 4000 : 2000;
    return (pen_atlas_limits){gpu->limits.texture_size, gpu->limits.texture_layers,
                              (mebibytes << 20) / 4};
}

static pen_result update(const pen_textures *before, pen_atlas *atlas, pen_gpu *gpu,
                         const pen_scene *scene) {
    list_used(atlas, scene);
    PEN_TRY(pen_atlas_lay_out(atlas, limits_of(gpu)));
    bool is_new = pen_gpu_texture(gpu, "atlas",
                                  (pen_texture_shape){.format = WGPUTextureFormat_RGBA8Unorm,
                                                      .width = atlas->width,
                                                      .height = atlas->height,
                                                      .layers = atlas->layers,
                                                      .srgb_view = true});
    const pen_texture *textures = scene->textures.items;
    bool changed = is_new || !pen_gpu_find(gpu, "atlas_levels");
    batch work;
    work.count = work.bytes = 0;
    for (size_t i = 0; i < atlas->count; i++) {
        const pen_atlas_entry *entry = &atlas->entries[i];
        bool kept = !is_new && i < before->atlas.count &&
                    !memcmp(entry, &before->atlas.entries[i], sizeof *entry) &&
                    !pen_changed_since(before->visit, scene, textures[i].revision);
        if (kept || !entry->level_count)
            continue;
        changed = true;
        PEN_TRY(upload(&work, gpu, &textures[i], entry));
    }
    PEN_TRY(finish_batch(&work, gpu));
    return changed ? write_table(atlas, gpu, textures) : PEN_OK;
}

pen_result pen_textures_sync(pen_textures *textures, pen_gpu *gpu, const pen_scene *scene) {
    uint64_t stamp = PEN_MAX(scene->textures_revision, scene->materials_revision);
    if (!pen_changed_since(textures->visit, scene, stamp) && pen_gpu_find(gpu, "atlas"))
        return PEN_OK;
    pen_atlas atlas = {.entries = calloc(scene->textures.count + 1, sizeof *atlas.entries),
                       .count = scene->textures.count};
    if (!atlas.entries)
        return pen_out_of_memory();
    pen_result result = update(textures, &atlas, gpu, scene);
    free(textures->atlas.entries);
    *textures = (pen_textures){result ? (pen_visit){0} : pen_visit_now(scene), atlas};
    return result;
}

void pen_textures_release(pen_textures *textures) {
    free(textures->atlas.entries);
    *textures = (pen_textures){0};
}
