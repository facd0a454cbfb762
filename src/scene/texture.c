#include "scene/objects.h"

#include <string.h>

enum { LONGEST_SIDE = 1 << 16, MOST_PIXELS = 1 << 28 };

static size_t packed_row_bytes(const pen_texture_desc *desc) {
    return (size_t)desc->width * (desc->format == PEN_FORMAT_RGBA32F ? 16 : 4);
}

static pen_result check_layout(const pen_texture_desc *desc) {
    PEN_TRY(pen_check_enum("pen_texture_desc.format", desc->format, PEN_FORMAT_RGBA32F));
    PEN_TRY(pen_check_flags("pen_texture_desc.flags", desc->flags, PEN_TEXTURE_SRGB));
    if (desc->flags & PEN_TEXTURE_SRGB && desc->format != PEN_FORMAT_RGBA8)
        return pen_invalid("pen_texture_desc.flags: PEN_TEXTURE_SRGB is for RGBA8 textures only");
    if (!desc->width || !desc->height)
        return pen_invalid("pen_texture_desc.%s is 0", desc->width ? "height" : "width");
    if (desc->width > LONGEST_SIDE || desc->height > LONGEST_SIDE ||
        (uint64_t)desc->width * desc->height > MOST_PIXELS)
        return pen_fail(PEN_ERROR_LIMIT,
                        "the texture is %u x %u; the limits are 65,536 a side and 2^28 in all",
                        desc->width, desc->height);
    if (desc->row_bytes && desc->row_bytes < packed_row_bytes(desc))
        return pen_invalid("pen_texture_desc.row_bytes is %u, but a row takes %zu", desc->row_bytes,
                           packed_row_bytes(desc));
    return PEN_OK;
}

/* `packed` may be the desc's own pixels. */
static pen_result pack_pixels(const pen_texture_desc *desc, void *packed) {
    size_t row_bytes = packed_row_bytes(desc), step = desc->row_bytes ? desc->row_bytes : row_bytes;
    for (size_t y = 0; y < desc->height; y++) {
        void *row = (char *)packed + y * row_bytes;
        const void *source = (const char *)desc->pixels + y * step;
        if (row != source)
            memmove(row, source, row_bytes);
        if (desc->format == PEN_FORMAT_RGBA32F && !pen_all_finite(row, 4 * (size_t)desc->width))
            return pen_invalid("pen_texture_desc.pixels: row %zu has a value that is not finite",
                               y);
    }
    return PEN_OK;
}

static pen_result copy_pixels(const pen_texture_desc *desc, void **pixels) {
    PEN_TRY(check_layout(desc));
    if (!desc->pixels)
        return pen_invalid("pen_texture_desc.pixels is NULL");
    *pixels = calloc(desc->height, packed_row_bytes(desc));
    if (!*pixels)
        return pen_out_of_memory();
    pen_result result = pack_pixels(desc, *pixels);
    if (result)
        free(*pixels);
    return result;
}

static void release_pixels(pen_texture *texture) {
    free(texture->pixels);
    if (texture->on_device.release)
        texture->on_device.release(texture->on_device.texture, texture->on_device.device);
}

void pen_texture_release(pen_texture *texture) {
    release_pixels(texture);
    free(texture->name);
}

static pen_texture stamped_texture(pen_scene *scene, const pen_texture_desc *desc, void *pixels) {
    return (pen_texture){.width = desc->width,
                         .height = desc->height,
                         .format = desc->format,
                         .flags = desc->flags,
                         .pixels = pixels,
                         .revision = pen_scene_touch(scene, &scene->textures_revision)};
}

/* Takes over `pixels`, and frees them on failure. */
static pen_result store(pen_scene *scene, const pen_texture_desc *desc, void *pixels,
                        pen_host_texture on_device, pen_texture_id *id) {
    char *name = NULL;
    pen_result result = pen_pool_reserve(&scene->textures, 1);
    if (!result)
        result = pen_copy_name(desc->name, &name);
    if (result) {
        free(pixels);
        return result;
    }
    pen_texture *texture = pen_pool_add(&scene->textures, &id->value);
    *texture = stamped_texture(scene, desc, pixels);
    texture->on_device = on_device;
    texture->name = name;
    return PEN_OK;
}

pen_result pen_scene_adopt_texture(pen_scene *scene, const pen_texture_desc *desc,
                                   pen_texture_id *id) {
    void *pixels = (void *)desc->pixels;
    pen_result result = check_layout(desc);
    if (!result)
        result = pack_pixels(desc, pixels);
    if (!result)
        return store(scene, desc, pixels, (pen_host_texture){0}, id);
    free(pixels);
    return result;
}

pen_result pen_scene_adopt_device_texture(pen_scene *scene, const pen_texture_desc *desc,
                                          pen_host_texture on_device, pen_texture_id *id) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(id);
    PEN_TRY(check_layout(desc));
    return store(scene, desc, NULL, on_device, id);
}

pen_result pen_scene_add_texture(pen_scene *scene, const pen_texture_desc *desc,
                                 pen_texture_id *id) {
    PEN_REQUIRE(scene);
    PEN_REQUIRE(id);
    pen_texture_desc current;
    void *pixels = NULL;
    PEN_TRY(PEN_DESC_READ(pen_texture_desc, &current, desc));
    PEN_TRY(copy_pixels(&current, &pixels));
    return store(scene, &current, pixels, (pen_host_texture){0}, id);
}

pen_result pen_scene_set_texture(pen_scene *scene, pen_texture_id id,
                                 const pen_texture_desc *desc) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->textures, id.value, "texture", &index));
    pen_texture *texture = (pen_texture *)scene->textures.items + index;
    pen_texture_desc current;
    void *pixels = NULL;
    PEN_TRY(PEN_DESC_READ(pen_texture_desc, &current, desc));
    if (current.format != texture->format)
        return pen_invalid("pen_texture_desc.format is %u, but the texture was made with %u",
                           current.format, texture->format);
    PEN_TRY(copy_pixels(&current, &pixels));
    pen_texture old = *texture;
    *texture = stamped_texture(scene, &current, pixels);
    texture->users = old.users;
    texture->name = old.name;
    release_pixels(&old);
    return PEN_OK;
}

pen_result pen_scene_get_texture(const pen_scene *scene, pen_texture_id id,
                                 pen_texture_desc *desc) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->textures, id.value, "texture", &index));
    const pen_texture *texture = (const pen_texture *)scene->textures.items + index;
    const pen_texture_desc current = {.struct_size = sizeof current,
                                      .format = texture->format,
                                      .width = texture->width,
                                      .height = texture->height,
                                      .flags = texture->flags,
                                      .pixels = texture->pixels,
                                      .name = texture->name ? texture->name : ""};
    return PEN_DESC_WRITE(pen_texture_desc, desc, &current);
}

pen_result pen_scene_remove_texture(pen_scene *scene, pen_texture_id id) {
    PEN_REQUIRE(scene);
    uint32_t index;
    PEN_TRY(pen_find_object(&scene->textures, id.value, "texture", &index));
    pen_texture *texture = (pen_texture *)scene->textures.items + index;
    PEN_TRY(pen_check_unused(texture->users, "texture", texture->name));
    pen_texture_release(texture);
    pen_pool_remove_at(&scene->textures, index);
    pen_scene_touch(scene, &scene->textures_revision);
    return PEN_OK;
}

void pen_scene_move_texture_use(pen_scene *scene, pen_texture_id from, pen_texture_id to) {
    pen_texture *before = pen_pool_find(&scene->textures, from.value);
    pen_texture *after = pen_pool_find(&scene->textures, to.value);
    if (before)
        before->users--;
    if (after)
        after->users++;
}
