#include "device/cpu/memory.h"

#include "device/backend.h"

enum { CACHE_LINE = 64 };

pen_cpu_memory *pen_cpu_new_buffer(uint64_t bytes) {
    /* The last of a run of rows may start at the margin's end. */
    const uint64_t margins = 2 * sizeof(uint32_t[PEN_CPU_MARGIN_WORDS]) + CACHE_LINE;
    const uint64_t size = sizeof(pen_cpu_memory) + CACHE_LINE + bytes + margins;
    /* Kernels count words in 32 bits. */
    pen_cpu_memory *memory =
        size / 4 < INT32_MAX && size < SIZE_MAX ? pen_calloc_dense(1, size) : NULL;
    if (!memory)
        return NULL;
    char *start = (char *)(memory + 1);
    memory->level_starts[0] = PEN_CPU_MARGIN_WORDS;
    memory->view = (pen_cpu_resource){.words = (uint32_t *)(start + -(uintptr_t)start % CACHE_LINE),
                                      .end = PEN_CPU_MARGIN_WORDS + (uint32_t)(bytes / 4),
                                      .width = 1,
                                      .height = 1,
                                      .layers = 1,
                                      .levels = 1,
                                      .texel_words = 1,
                                      .level_starts = memory->level_starts};
    return memory;
}

static uint32_t size_at(uint32_t size, uint32_t level) {
    return PEN_MAX(size >> level, 1);
}

pen_cpu_memory *pen_cpu_new_texture(const pen_texture_shape *shape) {
    const uint32_t layers = PEN_MAX(shape->layers, 1),
                   texel_words = pen_texel_bytes(shape->format) / 4;
    const uint32_t levels = PEN_MIN(PEN_MAX(shape->levels, 1), PEN_CPU_MOST_LEVELS);
    uint32_t starts[PEN_CPU_MOST_LEVELS] = {0};
    uint64_t words = 0;
    for (uint32_t level = 0; level < levels; level++) {
        starts[level] = (uint32_t)(PEN_CPU_MARGIN_WORDS + words);
        words += (uint64_t)size_at(shape->width, level) * size_at(shape->height, level) * layers *
                 texel_words;
    }
    pen_cpu_memory *memory = pen_cpu_new_buffer(4 * words);
    if (!memory)
        return NULL;
    memcpy(memory->level_starts, starts, sizeof starts);
    pen_cpu_resource *view = &memory->view;
    view->width = size_at(shape->width, 0);
    view->height = size_at(shape->height, 0);
    view->layers = layers;
    view->levels = levels;
    view->texel_words = texel_words;
    view->texel = shape->format == PEN_TEXEL_RGBA8_UNORM ? PEN_CPU_UNORM_BYTES
                  : shape->format == PEN_TEXEL_RGB9E5    ? PEN_CPU_RGB9E5
                                                         : PEN_CPU_WORDS;
    return memory;
}

bool pen_cpu_write_texels(const pen_cpu_memory *texture, uint32_t level, pen_texel_place origin,
                          uint32_t width, uint32_t height, const void *texels) {
    const pen_cpu_resource *view = &texture->view;
    if (level >= view->levels || origin.layer >= view->layers)
        return false;
    const size_t across = size_at(view->width, level), down = size_at(view->height, level);
    if ((size_t)origin.x + width > across || (size_t)origin.y + height > down)
        return false;
    const size_t row_bytes = sizeof(uint32_t) * width * view->texel_words;
    for (size_t y = 0; y < height; y++) {
        const size_t texel = (origin.layer * down + origin.y + y) * across + origin.x;
        memcpy(view->words + view->level_starts[level] + texel * view->texel_words,
               (const char *)texels + y * row_bytes, row_bytes);
    }
    return true;
}
