#include "import/names.h"

#include "base/parallel.h"

#include <string.h>

static uint32_t *slot_for(const pen_names *names, const char *text) {
    uint64_t hash = names->seed;
    for (const char *c = text; *c; c++) {
        hash = (hash ^ (uint8_t)*c) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (!*slot || !strcmp(names->texts.items[*slot - 1], text))
            return slot;
    }
}

uint32_t pen_names_find(const pen_names *names, const char *text) {
    return names->slots ? *slot_for(names, text) - 1 : PEN_INDEX_NONE;
}

static pen_result grow(pen_names *names) {
    size_t slot_count = PEN_MAX(16, 2 * names->slot_count);
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return pen_out_of_memory();
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    names->seed = (uint64_t)(pen_now_ms() * 1e6); /* so that no file can be made to collide */
    for (size_t i = 0; i < names->texts.count; i++)
        *slot_for(names, names->texts.items[i]) = (uint32_t)i + 1;
    return PEN_OK;
}

pen_result pen_names_add(pen_names *names, const char *text, uint32_t *index) {
    if (2 * names->texts.count >= names->slot_count)
        PEN_TRY(grow(names));
    uint32_t *slot = slot_for(names, text);
    if (!*slot) {
        char *copy = strdup(text);
        if (!copy || PEN_PUSH(names->texts, copy)) {
            free(copy);
            return pen_out_of_memory();
        }
        *slot = (uint32_t)names->texts.count;
    }
    *index = *slot - 1;
    return PEN_OK;
}

void pen_names_release(pen_names *names) {
    for (size_t i = 0; i < names->texts.count; i++)
        free(names->texts.items[i]);
    free(names->texts.items);
    free(names->slots);
    *names = (pen_names){0};
}
