#include "render/pack/atlas.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef struct rectangle {
    uint32_t width, height;
    pen_atlas_place *place;
} rectangle;

static int tallest_first(const void *first, const void *second) {
    const rectangle *a = first, *b = second;
    if (a->height != b->height)
        return a->height > b->height ? -1 : 1;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* Lists the levels that are at most `longest` a side; 0 if a texture has none. */
static size_t list_rectangles(pen_atlas *atlas, uint32_t longest, rectangle *rectangles) {
    size_t count = 0;
    for (pen_atlas_entry *entry = atlas->entries; entry < atlas->entries + atlas->count; entry++) {
        if (!entry->level_count)
            continue;
        entry->first_level = 0;
        while (pen_level_size(PEN_MAX(entry->width, entry->height), entry->first_level) > longest)
            entry->first_level++;
        if (entry->first_level >= entry->level_count)
            return 0;
        memset(entry->places, 0, sizeof entry->places);
        for (uint32_t level = entry->first_level; level < entry->level_count; level++)
            rectangles[count++] =
                (rectangle){pen_level_size(entry->width, level) + PEN_ATLAS_BORDERS,
                            pen_level_size(entry->height, level) + PEN_ATLAS_BORDERS,
                            &entry->places[level - entry->first_level]};
    }
    qsort(rectangles, count, sizeof *rectangles, tallest_first);
    return count;
}

/* About square, and a multiple of the widest rectangle, of which there are often many. */
static uint32_t choose_width(const rectangle *rectangles, size_t count, uint32_t most) {
    double area = 0;
    uint32_t widest = 1;
    for (size_t i = 0; i < count; i++) {
        area += (double)rectangles[i].width * rectangles[i].height;
        widest = PEN_MAX(widest, rectangles[i].width);
    }
    /* The spare texels let a shelf of half-size levels, with their borders, fill the same width. */
    uint32_t column = PEN_MIN(widest + 3 * PEN_ATLAS_BORDERS, most);
    uint32_t columns = (uint32_t)fmin(sqrt(area), most) / column;
    return PEN_MAX(columns, 1u) * column;
}

/* Fills shelves from the top of each layer down. Returns the height of them all. */
static uint64_t shelve(pen_atlas *atlas, const rectangle *rectangles, size_t count,
                       uint32_t layer_height) {
    uint32_t x = atlas->width, y = 0, shelf_height = 0;
    uint64_t total = 0;
    atlas->height = atlas->layers = 1;
    for (const rectangle *next = rectangles; next < rectangles + count; next++) {
        if (x + next->width > atlas->width) {
            x = 0;
            y += shelf_height;
            shelf_height = next->height;
            total += shelf_height;
            if (y + shelf_height > layer_height) {
                y = 0;
                atlas->layers++;
            }
            atlas->height = PEN_MAX(atlas->height, y + shelf_height);
        }
        *next->place = (pen_atlas_place){(uint16_t)x, (uint16_t)y, (uint16_t)(atlas->layers - 1)};
        x += next->width;
    }
    return total;
}

static bool pack(pen_atlas *atlas, const rectangle *rectangles, size_t count,
                 pen_atlas_limits limits) {
    atlas->width = choose_width(rectangles, count, limits.size);
    uint64_t total = shelve(atlas, rectangles, count, limits.size);
    /* Layers have one height, so an almost empty last one would waste most of it. */
    uint64_t even_height = total / atlas->layers + rectangles[0].height;
    if (atlas->layers > 1 && even_height < limits.size)
        shelve(atlas, rectangles, count, (uint32_t)even_height);
    return atlas->layers <= limits.layers &&
           (uint64_t)atlas->width * atlas->height * atlas->layers <= limits.texels;
}

/* Two sizes to an octave, with room for the borders of textures that are powers of two. */
static uint32_t stock_size(uint32_t size, uint32_t most) {
    enum { SMALLEST = 512, SPARE = 32 };
    uint32_t stock = SMALLEST;
    while (stock + SPARE < size)
        stock += stock & (stock - 1) ? stock / 3 : stock / 2;
    return PEN_MIN(stock + SPARE, most);
}

/* The next scene can then often reuse the texture. Lavapipe also compiles code for each size that
 * it meets, and never frees it. */
static void round_up(pen_atlas *atlas, pen_atlas_limits limits) {
    enum { MOST_ROUNDED_TEXELS = 1 << 24 };
    const uint32_t width = stock_size(atlas->width, limits.size);
    const uint32_t height = stock_size(atlas->height, limits.size);
    if ((uint64_t)width * height * atlas->layers <= PEN_MIN(limits.texels, MOST_ROUNDED_TEXELS))
        atlas->width = width, atlas->height = height;
}

pen_result pen_atlas_lay_out(pen_atlas *atlas, pen_atlas_limits limits) {
    limits.size = PEN_MIN(limits.size, 1u << (PEN_ATLAS_LEVELS - 1));
    atlas->width = atlas->height = atlas->layers = 1;
    size_t level_count = 0;
    for (size_t i = 0; i < atlas->count; i++)
        level_count += atlas->entries[i].level_count;
    if (!level_count)
        return PEN_OK;
    rectangle *rectangles = calloc(level_count, sizeof *rectangles);
    if (!rectangles)
        return pen_out_of_memory();
    bool fits = false;
    for (uint32_t longest = limits.size - PEN_ATLAS_BORDERS; longest && !fits; longest /= 2) {
        size_t count = list_rectangles(atlas, longest, rectangles);
        fits = count && pack(atlas, rectangles, count, limits);
    }
    free(rectangles);
    if (fits)
        round_up(atlas, limits);
    return fits ? PEN_OK
                : pen_fail(PEN_ERROR_LIMIT,
                           "the scene's textures do not fit the adapter, even at their smallest "
                           "mip levels; it allows %u texels a side",
                           limits.size - PEN_ATLAS_BORDERS);
}
