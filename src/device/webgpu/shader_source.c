#include "device/webgpu/shader_source.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FILES = 64, LONGEST_LINE = 512 };

typedef struct assembly {
    const pen_device *gpu;
    uint32_t features;
    pen_shader_source *source;
    const char *included[MOST_FILES];
    size_t included_count;
} assembly;

static const char *embedded_text(const char *name) {
    for (const pen_shader_file *file = pen_shader_files; file->name; file++)
        if (!strcmp(file->name, name))
            return file->text;
    return NULL;
}

static pen_result PEN_PRINTF(2) emit(assembly *out, const char *format, ...) {
    pen_shader_source *source = out->source;
    PEN_TRY(PEN_RESERVE(source->text, source->text.count + 2 * LONGEST_LINE));
    va_list arguments;
    va_start(arguments, format);
    source->text.count += (size_t)vsnprintf(source->text.items + source->text.count,
                                            2 * LONGEST_LINE, format, arguments);
    va_end(arguments);
    return PEN_OK;
}

static pen_result feature_is_on(assembly *out, const char *name, int length, bool *on) {
    char definition[LONGEST_LINE];
    int size =
        snprintf(definition, sizeof definition, "#define FEATURE_%.*s (1u << ", length, name);
    const char *found = strstr(embedded_text("constants.h"), definition);
    if (!found)
        return pen_fail(PEN_ERROR_GPU, "there is no FEATURE_%.*s", length, name);
    uint32_t bit = 1u << strtoul(found + size, NULL, 10);
    out->source->tested_features |= bit;
    *on = out->features & bit;
    return PEN_OK;
}

static pen_result evaluate(assembly *out, const char *condition, bool *result) {
    bool any = false, all = true, negated = false;
    for (const char *at = condition; *at && *at != '/'; at++) {
        if (*at == '!') {
            negated = true;
        } else if (*at == '|') {
            any = any || all;
            all = true;
            at++;
        } else if (isalpha((unsigned char)*at)) {
            int length = (int)strcspn(at, " &|");
            bool on = false;
            PEN_TRY(feature_is_on(out, at, length, &on));
            all = all && on != negated;
            negated = false;
            at += length - 1;
        }
    }
    *result = any || all;
    return PEN_OK;
}

static WGPUTextureFormat storage_format(const char *declaration) {
    static const struct {
        const char *name;
        WGPUTextureFormat format;
    } formats[] = {
        {"rgba8unorm", WGPUTextureFormat_RGBA8Unorm},
        {"rgba16float", WGPUTextureFormat_RGBA16Float},
        {"rgba32float", WGPUTextureFormat_RGBA32Float},
        {"rgba32uint", WGPUTextureFormat_RGBA32Uint},
        {"r32float", WGPUTextureFormat_R32Float},
        {"r32uint", WGPUTextureFormat_R32Uint},
    };
    for (size_t i = 0; i < PEN_COUNT_OF(formats); i++)
        if (strstr(declaration, formats[i].name))
            return formats[i].format;
    return WGPUTextureFormat_Undefined;
}

static WGPUTextureSampleType sample_type(const char *declaration, bool unfiltered) {
    if (strstr(declaration, "<u32>"))
        return WGPUTextureSampleType_Uint;
    return unfiltered ? WGPUTextureSampleType_UnfilterableFloat : WGPUTextureSampleType_Float;
}

static void describe_binding(const char *declaration, bool unfiltered, pen_binding *binding) {
    WGPUBindGroupLayoutEntry *layout = &binding->layout;
    WGPUTextureViewDimension dimension = strstr(declaration, "_2d_array")
                                             ? WGPUTextureViewDimension_2DArray
                                             : WGPUTextureViewDimension_2D;
    if (strstr(declaration, "<uniform>")) {
        layout->buffer.type = WGPUBufferBindingType_Uniform;
        layout->buffer.hasDynamicOffset = !strcmp(binding->resource, "current");
    } else if (strstr(declaration, "<storage")) {
        layout->buffer.type = strstr(declaration, "read_write")
                                  ? WGPUBufferBindingType_Storage
                                  : WGPUBufferBindingType_ReadOnlyStorage;
    } else if (strstr(declaration, ": sampler")) {
        layout->sampler.type = WGPUSamplerBindingType_Filtering;
    } else if (strstr(declaration, ": texture_storage")) {
        layout->storageTexture.access = WGPUStorageTextureAccess_WriteOnly;
        layout->storageTexture.format = storage_format(declaration);
        layout->storageTexture.viewDimension = dimension;
    } else {
        layout->texture.sampleType = sample_type(declaration, unfiltered);
        layout->texture.viewDimension = dimension;
    }
}

static const char *after(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) ? NULL : line + strlen(prefix);
}

/* `text` is what follows "@bind". */
static pen_result bind(assembly *out, const char *text) {
    pen_shader_source *source = out->source;
    const char *declaration = strstr(text, " var");
    const char *colon = declaration ? strchr(declaration, ':') : NULL;
    if (!colon || source->binding_count == PEN_MOST_BINDINGS)
        return pen_fail(PEN_ERROR_LIMIT, "too many bindings, or none to be read, at \"%s\"", text);

    const char *name = colon;
    while (name[-1] != ' ')
        name--;
    if (*text == '(')
        name = text + 1;
    size_t length = strcspn(name, ":)");
    pen_binding *binding = &source->bindings[source->binding_count];
    snprintf(binding->resource, sizeof binding->resource, "%.*s", (int)length, name);
    const char *form = *text == '(' && name[length] == ':' ? name + length + 1 : "";
    binding->view = *form == 's' ? PEN_VIEW_SRGB : PEN_VIEW_WHOLE;
    if (*form >= '0' && *form <= '9')
        binding->view = (int)strtol(form, NULL, 10);
    binding->layout.binding = source->binding_count++;
    describe_binding(declaration, *form == 'u', binding);
    const char *uniform = after(declaration, " var<uniform>");
    if (uniform && pen_device_is_old_lavapipe(out->gpu)) {
        binding->layout.buffer.type = WGPUBufferBindingType_ReadOnlyStorage;
        return emit(out, "@group(0) @binding(%u) var<storage, read>%s\n", binding->layout.binding,
                    uniform);
    }
    return emit(out, "@group(0) @binding(%u)%s\n", binding->layout.binding, declaration);
}

static pen_result bind_pages(assembly *out, const char *name) {
    uint32_t pages = pen_device_page_count(out->gpu, name);
    uint32_t page_size = (uint32_t)(pen_device_page_bytes(out->gpu) / 16);
    for (uint32_t page = 0; page < pages; page++) {
        char text[LONGEST_LINE];
        snprintf(text, sizeof text, "(%.31s) var<storage, read> %.31s_%u: array<vec4u>;", name,
                 name, page);
        PEN_TRY(bind(out, text));
        pen_binding *binding = &out->source->bindings[out->source->binding_count - 1];
        binding->page = page;
        binding->pages = pages;
    }
    PEN_TRY(emit(out, "fn %s_at(index: u32) -> vec4u {\n", name));
    for (uint32_t page = pages - 1; page > 0; page--)
        PEN_TRY(emit(out, "if index >= %uu { return %s_%u[index - %uu]; }\n", page * page_size,
                     name, page, page * page_size));
    return emit(out, "return %s_0[index];\n}\n", name);
}

static pen_result add_text(assembly *out, const char *text);

static pen_result add_file(assembly *out, const char *name) {
    const char *text = embedded_text(name);
    if (!text || out->included_count == MOST_FILES)
        return pen_fail(PEN_ERROR_GPU, "cannot include the shader file %s", name);
    for (size_t i = 0; i < out->included_count; i++)
        if (out->included[i] == text)
            return PEN_OK;
    out->included[out->included_count++] = text;
    return add_text(out, text);
}

static pen_result add_line(assembly *out, char *line) {
    const char *rest;
    if (after(line, "#include \"")) {
        char *name = strchr(line, '"') + 1;
        name[strcspn(name, "\"")] = 0;
        return add_file(out, name);
    }
    if ((rest = after(line, "#define "))) {
        int name_length = (int)strcspn(rest, " ");
        const char *value = rest + name_length;
        const char *comment = strstr(value, "/*");
        int value_length = (int)(comment ? (size_t)(comment - value) : strlen(value));
        return emit(out, "const %.*s =%.*s;%s\n", name_length, rest, value_length, value,
                    value + value_length);
    }
    if ((rest = after(line, "#paged ")))
        return bind_pages(out, rest);
    if ((rest = after(line, "@bind")))
        return bind(out, rest);
    return emit(out, "%s\n", line);
}

static pen_result add_text(assembly *out, const char *text) {
    uint32_t false_levels = 0; /* a bit for each open #if, the innermost lowest */
    while (*text) {
        char line[LONGEST_LINE];
        text += strspn(text, " ");
        size_t length = strcspn(text, "\n");
        if (length >= sizeof line)
            return pen_fail(PEN_ERROR_GPU, "a shader's line is too long: %.40s", text);
        memcpy(line, text, length);
        line[length] = 0;
        text += length + (text[length] == '\n');

        const char *condition = after(line, "#if ");
        if (condition) {
            bool holds = false;
            if (!false_levels)
                PEN_TRY(evaluate(out, condition, &holds));
            false_levels = false_levels << 1 | !holds;
        } else if (after(line, "#else")) {
            false_levels ^= 1;
        } else if (after(line, "#endif")) {
            false_levels >>= 1;
        } else if (!false_levels) {
            PEN_TRY(add_line(out, line));
        }
    }
    return PEN_OK;
}

pen_result pen_shader_assemble(const pen_device *gpu, const char *file, uint32_t features,
                               pen_shader_source *source) {
    *source = (pen_shader_source){0};
    assembly out = {.gpu = gpu, .features = features, .source = source};
    PEN_TRY(add_file(&out, "api.wgsl"));
    PEN_TRY(add_file(&out, "constants.h"));
    return strchr(file, '\n') ? add_text(&out, file) : add_file(&out, file);
}
