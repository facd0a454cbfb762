/* Turns the C of a layout header into WGSL. render/layout/types.h says what one may hold. */
#include "device/shader_draft.h"

#include <stdio.h>

enum { WORD_SIZE = 2 * PEN_SHADER_NAME_SIZE };

static const char *wgsl_type(const char *c_type) {
    static const char *const names[][2] = {{"float", "f32"},
                                           {"uint32_t", "u32"},
                                           {"int32_t", "i32"},
                                           {"wgsl_atomic_u32", "atomic<u32>"}};
    for (size_t i = 0; i < PEN_COUNT_OF(names); i++)
        if (!strcmp(c_type, names[i][0]))
            return names[i][1];
    return pen_after(c_type, "wgsl_");
}

/* `TYPE name, name[COUNT];` or the same after `struct`. */
static pen_result add_members(pen_draft *draft, const char *line) {
    const char *nested = pen_after(line, "struct "), *at = nested ? nested : line;
    char given[WORD_SIZE];
    snprintf(given, sizeof given, "%.*s", (int)strcspn(at, " "), at);
    at += strlen(given);
    const char *type = nested ? given : wgsl_type(given);
    if (!strcmp(given, "pen_arguments")) {
        if (!*draft->arguments)
            return PEN_OK;
        type = draft->arguments;
    }
    if (!type || !strchr(at, ';'))
        return pen_draft_fail(draft, "WGSL has no member like \"%s\"", line);
    while (*at != ';') {
        at += strspn(at, ", ");
        const int length = (int)strcspn(at, "[,;"), whole = (int)strcspn(at, ",;");
        PEN_TRY(length == whole ? pen_draft_emit(draft, "%.*s: %s,", length, at, type)
                                : pen_draft_emit(draft, "%.*s: array<%s, %.*s>,", length, at, type,
                                                 whole - length - 2, at + length + 1));
        at += whole;
    }
    return PEN_OK;
}

pen_result pen_draft_add_layout(pen_draft *draft, const char *line) {
    const char *rest;
    if (pen_after(line, "#ifndef ") || pen_after(line, "#endif"))
        return PEN_OK;
    if ((rest = pen_after(line, "#define "))) {
        const int length = (int)strcspn(rest, " ");
        return rest[length] ? pen_draft_emit(draft, "const %.*s =%s;", length, rest, rest + length)
                            : PEN_OK;
    }
    if ((rest = pen_after(line, "typedef ")))
        return pen_draft_emit(draft, "%s", rest);
    if (!draft->is_open)
        return pen_draft_fail(draft, "\"%s\" is neither a constant nor a struct", line);
    return *line == '}' ? pen_draft_emit(draft, "}") : add_members(draft, line);
}

/* Emits the expression for a member, which lies at the first place from *word on that suits it. */
static pen_result load_member(pen_draft *draft, const char *member, const char *rows,
                              uint32_t *word) {
    char type[WORD_SIZE];
    const char *given = strchr(member, ' ') + 1;
    snprintf(type, sizeof type, "%.*s", (int)strcspn(given, ","), given);
    const bool is_vector = pen_after(type, "vec");
    if (!is_vector && strlen(type) != strlen("f32"))
        return pen_draft_fail(draft, "#load cannot read a member of type %s", type);
    const uint32_t words = is_vector ? (uint32_t)(type[3] - '0') : 1;
    const uint32_t alignment = words == 3 ? 4 : words;
    const uint32_t first = (uint32_t)pen_divide_up(*word, alignment) * alignment;
    *word = first + words;
    return pen_draft_emit(draft, "bitcast<%s>(%s[row + %uu].%.*s),", type, rows, first / 4,
                          (int)words, &"xyzw"[first % 4]);
}

pen_result pen_draft_add_loader(pen_draft *draft, const char *line) {
    char type[WORD_SIZE], function[WORD_SIZE], rows[WORD_SIZE];
    if (sscanf(line, "%63s %63s %63s", type, function, rows) != 3)
        return pen_draft_fail(draft, "%s", "#load takes a type, a function's name and an array");
    for (size_t i = 0; i < draft->declarations.count; i++) {
        const pen_declaration found = draft->declarations.items[i];
        if (strcmp(found.name, type) != 0)
            continue;
        PEN_TRY(pen_draft_emit(draft, "fn %s(row: u32) -> %s { return %s(", function, type, type));
        uint32_t word = 0;
        for (size_t member = found.first_line + 1; member + 1 < found.end_line; member++)
            PEN_TRY(load_member(draft, pen_draft_text(draft, member), rows, &word));
        return pen_draft_emit(draft, "); }");
    }
    return pen_draft_fail(draft, "there is no struct %s before this line", type);
}
