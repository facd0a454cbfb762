#include "import/obj/textures.h"

#include "import/budget.h"
#include "import/obj/pixels.h"
#include "scene/model.h"

#include <stdio.h>
#include <string.h>

/* MTL gives heights no unit: from black to white is this part of the texture's width. */
static const float BUMP_RELIEF = 0.01f;

/* Takes over the bytes. */
static pen_result add_image(pen_obj_textures *textures, const char *path, pen_bytes file,
                            uint32_t *image) {
    uint32_t index = 0;
    const uint8_t *bytes = pen_import_keep_file(textures->import, file);
    pen_result result =
        bytes ? PEN_RESERVE(textures->images, textures->images.count + 1) : pen_out_of_memory();
    if (!result)
        result = PEN_RESERVE(textures->uses, textures->uses.count + 1);
    if (!result)
        result = pen_names_add(&textures->paths, path, &index);
    *image = index + 1;
    if (result || index < textures->images.count)
        return result;
    textures->uses.items[textures->uses.count++] = 0;
    textures->images.items[textures->images.count++] = (pen_image_job){
        .bytes = bytes, .size = file.size, .place = textures->paths.texts.items[index]};
    return PEN_OK;
}

static pen_result read_image(pen_obj_textures *textures, const char *library, pen_mtl_map *map) {
    char key[sizeof(pen_name) + 32], *path;
    uint32_t index;
    snprintf(key, sizeof key, "%p %s", (const void *)library, map->file);
    PEN_TRY(pen_names_add(&textures->references, key, &index));
    if (index < textures->reference_images.count) {
        map->image = textures->reference_images.items[index];
        return PEN_OK;
    }
    pen_bytes file;
    pen_result result = pen_import_read_image(textures->import, map->file, library, &file, &path);
    if (!result) {
        result = add_image(textures, path, file, &map->image);
        free(path);
    } else if (result == PEN_ERROR_IO) {
        result = pen_import_warn(textures->import, result, "%s, line %u: %s", library, map->line,
                                 pen_last_error());
    } else {
        result = pen_import_fail(textures->import, result, "%s, line %u: %s", library, map->line,
                                 pen_last_error());
    }
    return result ? result : PEN_PUSH(textures->reference_images, map->image);
}

pen_result pen_obj_textures_read(pen_obj_textures *textures, pen_mtl_set *set) {
    for (pen_mtl *material = set->materials; material < set->materials + set->count; material++)
        for (pen_mtl_map *map = material->maps; map < material->maps + PEN_MTL_MAP_COUNT; map++)
            if (map->file) {
                PEN_TRY(pen_import_poll(textures->import));
                PEN_TRY(read_image(textures, material->library, map));
            }
    PEN_TRY(
        pen_import_decode_images(textures->import, textures->images.items, textures->images.count));
    for (pen_mtl *material = set->materials; material < set->materials + set->count; material++)
        for (pen_mtl_map *map = material->maps; map < material->maps + PEN_MTL_MAP_COUNT; map++)
            if (map->image) {
                map->image = 1 + (uint32_t)textures->images.items[map->image - 1].original;
                textures->uses.items[map->image - 1]++;
            }
    return PEN_OK;
}

static pen_pixels *image_of(const pen_obj_textures *textures, const pen_mtl_map *map) {
    return map && map->image ? &textures->images.items[map->image - 1].pixels : NULL;
}

const pen_mtl_map *pen_obj_usable_map(const pen_obj_textures *textures, const pen_mtl *material,
                                      pen_mtl_slot slot) {
    const pen_pixels *image = image_of(textures, &material->maps[slot]);
    return image && image->width ? &material->maps[slot] : NULL;
}

static int channel_of(const pen_mtl_map *map, int otherwise) {
    static const char names[] = "rgbml"; /* m is the matte */
    const char *name = map->channel ? strchr(names, map->channel) : NULL;
    return name ? (int)(name - names) : otherwise;
}

static pen_result create_covering(pen_obj_textures *textures, pen_pixels *out, const pen_pixels *a,
                                  const pen_pixels *b) {
    const pen_pixels *larger =
        !b || (a && (size_t)a->width * a->height >= (size_t)b->width * b->height) ? a : b;
    if (pen_import_spend(textures->import, UINT64_C(4) * larger->width * larger->height))
        return pen_import_fail(textures->import, PEN_ERROR_LIMIT, "its textures: %s",
                               pen_last_error());
    PEN_TRY(pen_import_poll(textures->import));
    return pen_pixels_create(out, larger->width, larger->height);
}

/* The last map to use an image takes it without a copy. */
static pen_result take_whole(pen_obj_textures *textures, const pen_mtl_map *map, pen_pixels *out) {
    pen_pixels *image = image_of(textures, map);
    if (textures->uses.items[map->image - 1] == 1) {
        *out = *image;
        image->data = NULL;
        return PEN_OK;
    }
    PEN_TRY(create_covering(textures, out, image, NULL));
    memcpy(out->data, image->data, (size_t)image->width * image->height * 4);
    return PEN_OK;
}

static pen_result mix_opacity(pen_obj_textures *textures, const pen_mtl_map *color_map,
                              const pen_mtl_map *opacity_map, pen_pixels *out) {
    const pen_pixels *color = image_of(textures, color_map),
                     *opacity = image_of(textures, opacity_map);
    PEN_TRY(create_covering(textures, out, color, opacity));
    for (int channel = 0; color && channel < 3; channel++)
        pen_pixels_copy_channel(out, channel, color, channel);
    /* Exporters name the colour's own image to mean its alpha, even where that is opaque. */
    bool in_alpha = opacity == color || pen_pixels_alpha_mode(opacity) != PEN_ALPHA_OPAQUE;
    pen_pixels_copy_channel(
        out, PEN_CHANNEL_ALPHA, opacity,
        channel_of(opacity_map, in_alpha ? PEN_CHANNEL_ALPHA : PEN_CHANNEL_LUMINANCE));
    return PEN_OK;
}

static pen_result mix_roughness_metallic(pen_obj_textures *textures,
                                         const pen_mtl_map *const maps[2], pen_pixels *out) {
    const pen_pixels *images[] = {image_of(textures, maps[0]), image_of(textures, maps[1])};
    PEN_TRY(create_covering(textures, out, images[0], images[1]));
    /* One image for both is packed as glTF packs them, in green and blue. */
    for (int i = 0; i < 2; i++)
        if (images[i])
            pen_pixels_copy_channel(
                out, 1 + i, images[i],
                channel_of(maps[i], images[0] == images[1] ? 1 + i : PEN_CHANNEL_LUMINANCE));
    return PEN_OK;
}

static pen_result mix(pen_obj_textures *textures, pen_obj_recipe recipe,
                      const pen_mtl_map *const maps[2], pen_pixels *out) {
    const pen_pixels *first = image_of(textures, maps[0]);
    if (recipe == PEN_OBJ_ROUGHNESS_METALLIC)
        return mix_roughness_metallic(textures, maps, out);
    if (maps[1])
        return mix_opacity(textures, maps[0], maps[1], out);
    if (recipe != PEN_OBJ_BUMP || pen_pixels_are_normals(first))
        return take_whole(textures, maps[0], out);
    PEN_TRY(create_covering(textures, out, first, NULL));
    pen_pixels_derive_normals(out, first, channel_of(maps[0], PEN_CHANNEL_LUMINANCE), BUMP_RELIEF);
    return PEN_OK;
}

static pen_result make(pen_obj_textures *textures, pen_obj_recipe recipe,
                       const pen_mtl_map *const maps[2], const char *name) {
    pen_pixels pixels;
    PEN_TRY(mix(textures, recipe, maps, &pixels));

    pen_obj_texture texture = {.alpha_mode =
                                   maps[1] ? pen_pixels_alpha_mode(&pixels) : PEN_ALPHA_OPAQUE};
    pen_texture_desc desc =
        pen_pixels_desc(&pixels, recipe == PEN_OBJ_COLOR ? PEN_TEXTURE_SRGB : 0, name);
    PEN_TRY(pen_model_adopt_texture(textures->model, &desc, &texture.id));
    return PEN_PUSH(textures->made, texture);
}

pen_result pen_obj_textures_get(pen_obj_textures *textures, pen_obj_recipe recipe,
                                const pen_mtl_map *first, const pen_mtl_map *second,
                                pen_obj_texture *texture) {
    const pen_mtl_map none = {0}, *a = first ? first : &none, *b = second ? second : &none;
    char key[64];
    uint32_t index;
    snprintf(key, sizeof key, "%d %u %d %u %d", (int)recipe, a->image, a->channel, b->image,
             b->channel);
    PEN_TRY(pen_names_add(&textures->recipes, key, &index));
    const pen_mtl_map *const maps[] = {first, second};
    if (index == textures->made.count)
        PEN_TRY(make(textures, recipe, maps, first ? a->file : b->file));
    for (int i = 0; i < 2; i++)
        if (maps[i])
            textures->uses.items[maps[i]->image - 1]--;
    *texture = textures->made.items[index];
    return PEN_OK;
}

void pen_obj_textures_release(pen_obj_textures *textures) {
    for (size_t i = 0; i < textures->images.count; i++)
        free(textures->images.items[i].pixels.data);
    free(textures->images.items);
    free(textures->reference_images.items);
    free(textures->uses.items);
    free(textures->made.items);
    pen_names_release(&textures->references);
    pen_names_release(&textures->paths);
    pen_names_release(&textures->recipes);
}
