/* What the shader joiner takes and gives: see shader_join.h. */
#ifndef PEN_DEVICE_SHADER_TYPES_H
#define PEN_DEVICE_SHADER_TYPES_H

#include "base/array.h"
#include "device/features.h"

#include <stdbool.h>

typedef struct pen_shader_file {
    const char *name, *text;
} pen_shader_file;

/* Made by the build; ends with a NULL name. */
extern const pen_shader_file pen_shader_files[];

typedef struct pen_shader_request {
    /* One that holds a line break is taken as the text itself, which is how tests bring theirs. */
    const char *file;
    const char *entry; /* NULL keeps every entry point */
    pen_features features;
    /* Keeps all branches, as `if` statements over `@id(BIT) override FEATURE_A: bool`. */
    bool features_as_overrides;
    bool uniforms_as_storage;
    /* How many bindings of `page_bytes` a #paged buffer takes; NULL means one. */
    uint32_t (*page_count)(const void *context, const char *resource);
    const void *context;
    uint64_t page_bytes;
} pen_shader_request;

typedef enum pen_binding_kind {
    PEN_BINDING_UNIFORM,
    PEN_BINDING_READ,
    PEN_BINDING_READ_WRITE,
    PEN_BINDING_SAMPLER,
    PEN_BINDING_TEXTURE,
    PEN_BINDING_UNFILTERED_TEXTURE,
    PEN_BINDING_UINT_TEXTURE,
    PEN_BINDING_RGBA8_STORAGE_TEXTURE,
    PEN_BINDING_R32F_STORAGE_TEXTURE
} pen_binding_kind;

enum { PEN_MOST_BINDINGS = 48, PEN_SHADER_NAME_SIZE = 32 };

typedef struct pen_shader_binding {
    char resource[PEN_SHADER_NAME_SIZE];
    pen_binding_kind kind;
    bool is_array, is_srgb; /* of a texture */
    uint32_t page, pages;   /* which one this is, of how many; 0 unless the buffer is paged */
} pen_shader_binding;

typedef struct pen_shader_place {
    const char *file;
    uint32_t line;
} pen_shader_place;

typedef struct pen_joined_shader {
    /* Ends with a NUL. A comment on each line gives its place, so a compiler's errors show it. */
    PEN_ARRAY(char) text;
    PEN_ARRAY(pen_shader_place) places; /* of each line */
    pen_features tested_features;
    pen_shader_binding bindings[PEN_MOST_BINDINGS]; /* by their numbers, in group 0 */
    uint32_t binding_count;
} pen_joined_shader;

#endif
