#include "device/shader_draft.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static void find_name(pen_declaration *declaration, const char *line) {
    static const char *const keywords[] = {"fn ", "struct ", "const ", "override ", "var ", "var<"};
    const char *first = NULL;
    for (size_t i = 0; i < PEN_COUNT_OF(keywords); i++) {
        const char *found = strstr(line, keywords[i]);
        first = found && (!first || found < first) ? found : first;
    }
    const char *name = first ? strchr(first, pen_after(first, "var<") ? '>' : ' ') : NULL;
    if (!name)
        return;
    name += strspn(name, "> ");
    declaration->is_function = pen_after(first, "fn ");
    snprintf(declaration->name, sizeof declaration->name, "%.*s", (int)word_length(name), name);
}

pen_result pen_draft_emit(pen_draft *draft, const char *format, ...) {
    enum { ROOM = 2 * PEN_LONGEST_SHADER_LINE };
    PEN_TRY(PEN_RESERVE(draft->text, draft->text.count + ROOM));
    char *line = draft->text.items + draft->text.count;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, ROOM, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    if (!length)
        return PEN_OK;
    if (!draft->is_open)
        PEN_TRY(PEN_PUSH(draft->declarations,
                         (pen_declaration){.first_line = draft->lines.count,
                                           .is_entry = pen_after(line, "@compute") ||
                                                       pen_after(line, "@vertex") ||
                                                       pen_after(line, "@fragment")}));
    PEN_TRY(PEN_PUSH(draft->lines, (pen_draft_line){draft->text.count, draft->place}));
    draft->text.count += length + 1;

    pen_declaration *declaration = &draft->declarations.items[draft->declarations.count - 1];
    declaration->end_line = draft->lines.count;
    if (!*declaration->name)
        find_name(declaration, line);
    for (const char *at = line; *at; at++)
        draft->depth += (*at == '{') - (*at == '}');
    draft->is_open = draft->depth > 0 || !strchr(";}", line[length - 1]);
    return PEN_OK;
}

/* The declarations by their names: an open hash table, with a power of two of slots. */
typedef struct name_table {
    pen_declaration **slots;
    size_t mask;
} name_table;

static size_t hash_of(const char *name, size_t length) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 16777619u;
    return hash;
}

static void reach(const pen_draft *draft, const name_table *names, pen_declaration *declaration);

static void reach_name(const pen_draft *draft, const name_table *names, const char *name,
                       size_t length) {
    for (size_t at = hash_of(name, length); names->slots[at & names->mask]; at++) {
        pen_declaration *found = names->slots[at & names->mask];
        if (!strncmp(found->name, name, length) && !found->name[length])
            reach(draft, names, found);
    }
}

static void reach(const pen_draft *draft, const name_table *names, pen_declaration *declaration) {
    if (declaration->is_reached)
        return;
    declaration->is_reached = true;
    for (size_t line = declaration->first_line; line < declaration->end_line; line++) {
        char before = ' ';
        for (const char *at = pen_draft_text(draft, line); *at;) {
            const size_t length = word_length(at);
            /* Members and parameters are not references; a `case` label is. */
            if (length && before != '.' && (at[length] != ':' || isupper((unsigned char)*at)))
                reach_name(draft, names, at, length);
            at += PEN_MAX(length, 1);
            before = at[-1];
        }
    }
}

static pen_result mark_reached(pen_draft *draft) {
    size_t size = 64;
    while (size < 4 * draft->declarations.count)
        size *= 2;
    name_table names = {calloc(size, sizeof(pen_declaration *)), size - 1};
    if (!names.slots)
        return pen_out_of_memory();
    pen_declaration *all = draft->declarations.items;
    for (size_t i = 0; i < draft->declarations.count; i++) {
        size_t at = hash_of(all[i].name, strlen(all[i].name));
        while (names.slots[at & names.mask])
            at++;
        names.slots[at & names.mask] = &all[i];
    }
    const char *entry = draft->request->entry;
    for (size_t i = 0; i < draft->declarations.count; i++)
        if (all[i].is_entry && (!entry || !strcmp(entry, all[i].name)))
            reach(draft, &names, &all[i]);
    free(names.slots);
    return PEN_OK;
}

static pen_result write_declaration(const pen_draft *draft, const pen_declaration *declaration,
                                    pen_joined_shader *joined) {
    enum { ROOM = 3 * PEN_LONGEST_SHADER_LINE };
    char prefix[40] = "";
    if (declaration->is_bound) {
        if (joined->binding_count == PEN_MOST_BINDINGS)
            return pen_fail(PEN_ERROR_LIMIT, "a shader has over %d bindings", PEN_MOST_BINDINGS);
        snprintf(prefix, sizeof prefix, "@group(0) @binding(%u) ", joined->binding_count);
        joined->bindings[joined->binding_count++] = declaration->binding;
    }
    joined->tested_features |= declaration->tested_features;
    for (size_t line = declaration->first_line; line < declaration->end_line; line++) {
        const pen_shader_place place = draft->lines.items[line].place;
        PEN_TRY(PEN_PUSH(joined->places, place));
        PEN_TRY(PEN_RESERVE(joined->text, joined->text.count + ROOM));
        joined->text.count +=
            (size_t)snprintf(joined->text.items + joined->text.count, ROOM, "%s%s // %.200s:%u\n",
                             prefix, pen_draft_text(draft, line), place.file, place.line);
        *prefix = 0;
    }
    return PEN_OK;
}

pen_result pen_draft_finish(pen_draft *draft, pen_joined_shader *joined) {
    PEN_TRY(mark_reached(draft));
    for (size_t i = 0; i < draft->declarations.count; i++)
        if (draft->declarations.items[i].is_reached)
            PEN_TRY(write_declaration(draft, &draft->declarations.items[i], joined));
    return joined->text.count ? PEN_OK
                              : pen_draft_fail(draft, "%s", "there is no such entry point");
}

void pen_draft_release(pen_draft *draft) {
    free(draft->text.items);
    free(draft->lines.items);
    free(draft->declarations.items);
    free(draft->included.items);
}
