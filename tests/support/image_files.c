#include "image_files.h"

const pen_texture *last_image;

pen_result load_image_file(const char *path) {
    pen_load_desc desc = begin_load();
    pen_texture_id id = {0};
    pen_result result = pen_scene_load_texture(last_load.scene, path, PEN_TEXTURE_SRGB, &desc, &id);
    last_image = pen_pool_find(&last_load.scene->textures, id.value);
    return result;
}

pen_result load_image(const void *bytes, size_t size) {
    return load_image_file(put_bytes("image.gif", bytes, size));
}

void assert_truncations_fail(const void *bytes, size_t size) {
    for (size_t cut = 0; cut < size; cut += 1 + size / 100)
        require(load_image(bytes, cut) == PEN_ERROR_BAD_FILE, "%zu of %zu bytes: %s", cut, size,
                pen_last_error());
}
