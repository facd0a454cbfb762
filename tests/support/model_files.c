#include "model_files.h"

#include <spng.h>
#include <stdio.h>
#include <sys/stat.h>

struct last_load last_load;

const char *put_bytes(const char *name, const void *bytes, size_t size) {
    char *path = (char *)scratch_file(name);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && !fclose(file), "cannot write %s", path);
    return path;
}

const char *put_text(const char *name, const char *text) {
    return put_bytes(name, text, strlen(text));
}

const char *put_png(const char *name, uint32_t width, uint32_t height, const uint32_t *pixels) {
    size_t size = (size_t)width * height * 4;
    uint8_t *rgba = malloc(size);
    for (size_t i = 0; i < size; i++)
        rgba[i] = (uint8_t)(pixels[i / 4] >> (24 - i % 4 * 8));
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &(struct spng_ihdr){.width = width,
                                               .height = height,
                                               .bit_depth = 8,
                                               .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA});
    int error = spng_encode_image(encoder, rgba, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(error, 0);
    void *png = spng_get_png_buffer(encoder, &size, &error);
    const char *path = put_bytes(name, png, size);
    spng_ctx_free(encoder);
    free(png);
    free(rgba);
    return path;
}

uint8_t *get_bytes(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    require(file && !stat(path, &status), "cannot read %s", path);
    uint8_t *bytes = calloc((size_t)status.st_size + 1, 1);
    *size = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return bytes;
}

static void keep_warning(void *user, uint32_t level, const char *message) {
    (void)user;
    size_t used = strlen(last_load.warnings);
    snprintf(last_load.warnings + used, sizeof last_load.warnings - used, "%s\n", message);
    last_load.warning_count += level == PEN_LOG_WARNING;
}

pen_load_desc begin_load(void) {
    pen_scene_destroy(last_load.scene);
    last_load = (struct last_load){0};
    assert_ok(pen_scene_create(&last_load.scene));
    return (pen_load_desc){.struct_size = sizeof(pen_load_desc), .log = keep_warning};
}

pen_result load_model(const char *path, uint32_t flags) {
    pen_load_desc desc = begin_load();
    desc.flags = flags;
    return pen_scene_load_file(last_load.scene, path, &desc, &last_load.model);
}

pen_result load_obj(const char *obj, const char *mtl, uint32_t flags) {
    char *text;
    assert_true(asprintf(&text, "%s%s", mtl ? "mtllib model.mtl\n" : "", obj) >= 0);
    const char *path = put_text("model.obj", text);
    free(text);
    if (mtl)
        put_text("model.mtl", mtl);
    else
        remove(scratch_file("model.mtl"));
    return load_model(path, flags);
}

const pen_instance *loaded_instance(size_t index) {
    require(index < last_load.scene->instances.count, "there is no instance %zu", index);
    return (const pen_instance *)last_load.scene->instances.items + index;
}

const pen_mesh *loaded_mesh(size_t instance) {
    return pen_pool_find(&last_load.scene->meshes, loaded_instance(instance)->desc.mesh.value);
}

const pen_material *loaded_material(size_t instance) {
    return pen_pool_find(&last_load.scene->materials,
                         loaded_instance(instance)->desc.material.value);
}

const pen_texture *loaded_texture(size_t instance, uint32_t slot) {
    const pen_map_desc *maps = loaded_material(instance)->maps;
    return maps ? pen_pool_find(&last_load.scene->textures, maps[slot].texture.value) : NULL;
}

uint32_t texel_at(const pen_texture *texture, size_t index) {
    require(texture && index < (size_t)texture->width * texture->height, "there is no such texel");
    const uint8_t *rgba = (const uint8_t *)texture->pixels + 4 * index;
    return (uint32_t)rgba[0] << 24 | (uint32_t)(rgba[1] << 16 | rgba[2] << 8 | rgba[3]);
}

static void digest(uint64_t *sum, const void *bytes, size_t size) {
    for (size_t i = 0; bytes && i < size; i++)
        *sum = (*sum ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

uint64_t loaded_digest(void) {
    uint64_t sum = 1;
    for (size_t i = 0; i < last_load.scene->instances.count; i++) {
        const pen_mesh *mesh = loaded_mesh(i);
        size_t column = mesh->vertex_count * sizeof(float);
        digest(&sum, loaded_instance(i)->desc.transform, 16 * sizeof(float));
        digest(&sum, mesh->positions, 3 * column);
        digest(&sum, mesh->normals, 3 * column);
        digest(&sum, mesh->colors, 4 * column);
        digest(&sum, mesh->uvs[0], 2 * column);
        digest(&sum, mesh->indices, mesh->index_count * sizeof(uint32_t));
        digest(&sum, &loaded_material(i)->desc, sizeof(pen_material_desc));
        for (uint32_t slot = 0; slot < PEN_MAP_SLOT_COUNT; slot++) {
            const pen_texture *texture = loaded_texture(i, slot);
            if (!texture)
                continue;
            pen_map_desc map = loaded_material(i)->maps[slot];
            map.texture.value = slot;
            digest(&sum, &map, sizeof map);
            digest(&sum, texture->pixels, (size_t)texture->width * texture->height * 4);
        }
    }
    return sum;
}
