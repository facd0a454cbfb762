/* Loads a model, and any MTL library, from memory, and checks what must hold for any input. */
#ifndef FUZZ_MODEL_HARNESS_H
#define FUZZ_MODEL_HARNESS_H

#include <penumbra.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct text {
    const void *bytes;
    size_t size;
} text;

#define TEXT(literal) ((text){literal, sizeof(literal) - 1})
#define TGA_OF(width, height) "\0\0\2\0\0\0\0\0\0\0\0\0" width "\0" height "\0\x20\0"

/* An image's name chooses among colours with alpha, heights, normals, rubbish and no file. */
static int supply(void *library, const char *path, const void **bytes, size_t *size) {
    text file = strstr(path, ".mtl") ? *(const text *)library
                : *path == 'c'       ? TEXT(TGA_OF("\2", "\1") "\1\2\3\0\4\5\6\x80")
                : *path == 'h'       ? TEXT(TGA_OF("\1", "\3") "\1\1\1\xff\7\7\7\xff@@@\xff")
                : *path == 'n'       ? TEXT(TGA_OF("\1", "\1") "\xff\x80\x80\xff")
                                     : TEXT("\x89PNG");
    *bytes = file.bytes;
    *size = file.size;
    return *path == 'x';
}

static void ignore(void *user, uint32_t level, const char *message) {
    (void)user, (void)level, (void)message;
}

static void must(int condition) {
    if (!condition)
        abort();
}

static void load_and_remove(const char *name, text file, text library) {
    pen_load_desc desc = {
        .struct_size = sizeof desc, .read = supply, .log = ignore, .user = &library};
    pen_scene *scene;
    pen_model_id model;
    must(!pen_scene_create(&scene));
    pen_result result = pen_scene_load_memory(scene, file.bytes, file.size, name, &desc, &model);
    if (result) /* an invalid argument would be a value that the importer let through */
        must(result != PEN_ERROR_INVALID_ARGUMENT &&
             !strncmp(pen_last_error(), name, strlen(name)));
    else
        must(!pen_scene_remove_model(scene, model));
    pen_scene_info left = {.struct_size = sizeof left};
    must(!pen_scene_get_info(scene, &left));
    must(!left.mesh_count && !left.texture_count && !left.material_count && !left.instance_count);
    pen_scene_destroy(scene);
}

#endif
