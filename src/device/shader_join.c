/* Reads a shader's files, and carries out their directives. */
#include "device/shader_join.h"

#include "device/shader_draft.h"

#include <ctype.h>
#include <stdio.h>

static const char FEATURES_FILE[] = "render/layout/features.h";

static const pen_shader_file *find_file(const char *name) {
    for (const pen_shader_file *file = pen_shader_files; file->name; file++)
        if (!strcmp(file->name, name))
            return file;
    return NULL;
}

static pen_declaration *last_declaration(const pen_draft *draft) {
    return &draft->declarations.items[draft->declarations.count - 1];
}

/* ---- Features ---- */

/* `definition` is what follows a feature's name in its #define. */
static pen_features feature_bit(const char *definition) {
    const unsigned long number = strtoul(strchr(definition, '(') + 1, NULL, 10);
    return pen_after(definition, " CONTENT")  ? CONTENT_FEATURE(number)
           : pen_after(definition, " METHOD") ? METHOD_FEATURE(number)
                                              : DRIVER_FEATURE(number);
}

static pen_result declare_overrides(pen_draft *draft) {
    const char *at = find_file(FEATURES_FILE)->text;
    draft->place = (pen_shader_place){FEATURES_FILE, 1};
    while ((at = strstr(at, "#define FEATURE_"))) {
        at += strlen("#define ");
        const int length = (int)strcspn(at, " ");
        PEN_TRY(pen_draft_emit(draft, "@id(%d) override %.*s: bool = false;",
                               __builtin_ctzll(feature_bit(at + length)), length, at));
    }
    return PEN_OK;
}

static pen_result test_feature(pen_draft *draft, const char *name, int length, bool *on) {
    char definition[PEN_LONGEST_SHADER_LINE];
    int size = snprintf(definition, sizeof definition, "#define FEATURE_%.*s ", length, name);
    const char *found = strstr(find_file(FEATURES_FILE)->text, definition);
    if (!found)
        return pen_draft_fail(draft, "there is no FEATURE_%.*s", length, name);
    const pen_features bit = feature_bit(found + size - 1);
    last_declaration(draft)->tested_features |= bit;
    *on = draft->request->features & bit;
    return PEN_OK;
}

/* Opens an #if, and tells whether its lines are kept. */
static pen_result open_condition(pen_draft *draft, const char *condition, bool *kept) {
    if (!draft->depth || !last_declaration(draft)->is_function)
        return pen_draft_fail(draft, "%s", "#if may stand only inside a function");
    char wgsl[PEN_LONGEST_SHADER_LINE] = "";
    bool any = false, all = true, negated = false;
    for (const char *at = condition; *at; at += strspn(at, " ")) {
        const int length = *at == '!' ? 1 : (int)strcspn(at, " ");
        const bool is_name = isalpha((unsigned char)*at);
        const size_t used = strlen(wgsl);
        snprintf(wgsl + used, sizeof wgsl - used, *at == '|' ? ") %s%.*s (" : "%s%.*s",
                 is_name ? "FEATURE_" : "", length, at);
        if (is_name) {
            bool on = false;
            PEN_TRY(test_feature(draft, at, length, &on));
            all = all && on != negated;
        } else if (*at == '|') {
            any = any || all;
            all = true;
        }
        negated = *at == '!';
        at += length;
    }
    *kept = any || all || draft->request->features_as_overrides;
    return draft->request->features_as_overrides ? pen_draft_emit(draft, "if (%s) {", wgsl)
                                                 : PEN_OK;
}

/* ---- Bindings ---- */

static pen_binding_kind kind_of(const char *variable, bool unfiltered) {
    static const struct {
        const char *text;
        pen_binding_kind kind;
    } kinds[] = {
        {"<uniform>", PEN_BINDING_UNIFORM},
        {"read_write>", PEN_BINDING_READ_WRITE},
        {"<storage", PEN_BINDING_READ},
        {": sampler", PEN_BINDING_SAMPLER},
        {"<rgba8unorm", PEN_BINDING_RGBA8_STORAGE_TEXTURE},
        {"<r32float", PEN_BINDING_R32F_STORAGE_TEXTURE},
        {"<u32>", PEN_BINDING_UINT_TEXTURE},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(kinds); i++)
        if (strstr(variable, kinds[i].text))
            return kinds[i].kind;
    return unfiltered ? PEN_BINDING_UNFILTERED_TEXTURE : PEN_BINDING_TEXTURE;
}

/* `text` is what follows "@bind". */
static pen_result bind(pen_draft *draft, const char *text) {
    const char *variable = strstr(text, " var");
    if (!variable || draft->is_open)
        return pen_draft_fail(draft, "%s", "@bind goes before a variable, at the top level");
    const char *uniform = pen_after(++variable, "var<uniform>");
    const bool as_storage = uniform && draft->request->uniforms_as_storage;
    PEN_TRY(as_storage ? pen_draft_emit(draft, "var<storage, read>%s", uniform)
                       : pen_draft_emit(draft, "%s", variable));
    pen_declaration *declaration = last_declaration(draft);
    const char *name = *text == '(' ? text + 1 : declaration->name;
    const size_t length = strcspn(name, ":)");
    declaration->is_bound = true;
    declaration->binding = (pen_shader_binding){
        .kind = as_storage ? PEN_BINDING_READ
                           : kind_of(variable, pen_after(name + length, ":unfiltered")),
        .is_array = strstr(variable, "_2d_array"),
        .is_srgb = pen_after(name + length, ":srgb"),
    };
    memcpy(declaration->binding.resource, name, PEN_MIN(length, PEN_SHADER_NAME_SIZE - 1));
    return PEN_OK;
}

static pen_result bind_pages(pen_draft *draft, const char *name) {
    const pen_shader_request *request = draft->request;
    const uint32_t pages = request->page_count ? request->page_count(request->context, name) : 1;
    const uint32_t page_size = (uint32_t)(request->page_bytes / 16);
    for (uint32_t page = 0; page < pages; page++) {
        char text[PEN_LONGEST_SHADER_LINE];
        snprintf(text, sizeof text, "(%.31s) var<storage, read> %.31s_%u: array<vec4u>;", name,
                 name, page);
        PEN_TRY(bind(draft, text));
        last_declaration(draft)->binding.page = page;
        last_declaration(draft)->binding.pages = pages;
    }
    PEN_TRY(pen_draft_emit(draft, "fn %s_at(index: u32) -> vec4u {", name));
    for (uint32_t page = pages - 1; page > 0; page--)
        PEN_TRY(pen_draft_emit(draft, "if index >= %uu { return %s_%u[index - %uu]; }",
                               page * page_size, name, page, page * page_size));
    return pen_draft_emit(draft, "return %s_0[index]; }", name);
}

/* ---- Files ---- */

static pen_result add_file(pen_draft *draft, const pen_shader_file *file);

static pen_result include(pen_draft *draft, const char *name) {
    if (!strcmp(name, "render/layout/types.h")) /* which WGSL has built in */
        return PEN_OK;
    const pen_shader_file *file = find_file(name);
    if (!file)
        return pen_draft_fail(draft, "there is no shader file %s", name);
    for (size_t i = 0; i < draft->included.count; i++)
        if (draft->included.items[i] == file->name)
            return PEN_OK;
    PEN_TRY(PEN_PUSH(draft->included, file->name));
    const pen_shader_place place = draft->place;
    PEN_TRY(add_file(draft, file));
    draft->place = place;
    return PEN_OK;
}

static pen_result add_line(pen_draft *draft, char *line, bool is_layout) {
    const char *rest;
    if (pen_after(line, "#include \"") && !draft->is_open) {
        char *name = strchr(line, '"') + 1;
        name[strcspn(name, "\"")] = 0;
        return include(draft, name);
    }
    if (is_layout)
        return pen_draft_add_layout(draft, line);
    if ((rest = pen_after(line, "#arguments "))) {
        snprintf(draft->arguments, sizeof draft->arguments, "%.63s", rest);
        return PEN_OK;
    }
    if (!strcmp(line, "#noinline"))
        return draft->request->features_as_overrides ? pen_draft_emit(draft, "@noinline") : PEN_OK;
    if ((rest = pen_after(line, "#load ")))
        return pen_draft_add_loader(draft, rest);
    if ((rest = pen_after(line, "#paged ")))
        return bind_pages(draft, rest);
    if ((rest = pen_after(line, "@bind")))
        return bind(draft, rest);
    if (*line == '#')
        return pen_draft_fail(draft, "\"%s\" cannot stand here", line);
    return pen_draft_emit(draft, "%s", line);
}

/* Copies the next line without its comments and outer spaces, and moves past it. */
static pen_result read_line(pen_draft *draft, const char **text, bool *in_comment, char *line) {
    const char *at = *text, *end = at + strcspn(at, "\n");
    *text = end + (*end == '\n');
    draft->place.line++;
    if (end - at >= PEN_LONGEST_SHADER_LINE)
        return pen_draft_fail(draft, "%s", "the line is too long");
    size_t length = 0;
    for (; at < end && (*in_comment || at[0] != '/' || at[1] != '/'); at++) {
        if (*in_comment ? at[0] == '*' && at[1] == '/' : at[0] == '/' && at[1] == '*') {
            *in_comment = !*in_comment;
            at++;
        } else if (!*in_comment && (length || *at != ' ')) {
            line[length++] = *at;
        }
    }
    while (length && line[length - 1] == ' ')
        length--;
    line[length] = 0;
    return PEN_OK;
}

/* `dropped` has a bit for each open #if whose lines are left out, the innermost lowest. */
static pen_result add_conditional_line(pen_draft *draft, char *line, uint32_t *dropped) {
    const bool keeps_all = draft->request->features_as_overrides;
    const char *condition = pen_after(line, "#if ");
    if (condition) {
        bool kept = false;
        if (!*dropped)
            PEN_TRY(open_condition(draft, condition, &kept));
        *dropped = *dropped << 1 | !kept;
        return PEN_OK;
    }
    if (pen_after(line, "#else")) {
        *dropped ^= !keeps_all;
        return keeps_all ? pen_draft_emit(draft, "} else {") : PEN_OK;
    }
    if (pen_after(line, "#endif")) {
        *dropped >>= 1;
        return keeps_all ? pen_draft_emit(draft, "}") : PEN_OK;
    }
    return *dropped ? PEN_OK : add_line(draft, line, false);
}

static pen_result add_file(pen_draft *draft, const pen_shader_file *file) {
    const bool is_layout = pen_after(file->name, "render/layout/");
    bool in_comment = false;
    uint32_t dropped = 0;
    draft->place = (pen_shader_place){file->name, 0};
    for (const char *text = file->text; *text;) {
        char line[PEN_LONGEST_SHADER_LINE];
        PEN_TRY(read_line(draft, &text, &in_comment, line));
        if (*line)
            PEN_TRY(is_layout ? add_line(draft, line, true)
                              : add_conditional_line(draft, line, &dropped));
    }
    return draft->is_open ? pen_draft_fail(draft, "%s", "the file ends inside a declaration")
                          : PEN_OK;
}

static pen_result join(pen_draft *draft, pen_joined_shader *joined) {
    const char *file = draft->request->file;
    PEN_TRY(include(draft, "penumbra.h"));
    if (draft->request->features_as_overrides)
        PEN_TRY(declare_overrides(draft));
    PEN_TRY(strchr(file, '\n') ? add_file(draft, &(pen_shader_file){"kernel", file})
                               : include(draft, file));
    return pen_draft_finish(draft, joined);
}

pen_result pen_shader_join(const pen_shader_request *request, pen_joined_shader *joined) {
    *joined = (pen_joined_shader){0};
    pen_draft draft = {.request = request,
                       .place = {strchr(request->file, '\n') ? "kernel" : request->file, 1}};
    pen_result result = join(&draft, joined);
    pen_draft_release(&draft);
    return result;
}

void pen_joined_shader_release(pen_joined_shader *joined) {
    free(joined->text.items);
    free(joined->places.items);
    *joined = (pen_joined_shader){0};
}
