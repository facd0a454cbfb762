#include "import/gltf/textures.h"

#include "import/gltf/buffers.h"
#include "import/image.h"

#include <stdio.h>
#include <string.h>

enum { NEAREST = 9728, LINEAR };
enum { NEAREST_MIPMAP_NEAREST = 9984, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR };
enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

/* ---- Maps */

static void read_sampler(pen_gltf *gltf, pen_json sampler, pen_map_desc *map) {
    static const char *const wrap_keys[] = {"wrapS", "wrapT"};
    for (int i = 0; i < 2; i++) {
        uint32_t wrap = pen_gltf_get_whole(gltf, sampler, wrap_keys[i], 0);
        map->wrap[i] = wrap == CLAMP_TO_EDGE     ? PEN_WRAP_CLAMP
                       : wrap == MIRRORED_REPEAT ? PEN_WRAP_MIRROR
                                                 : PEN_WRAP_REPEAT;
    }
    uint32_t minify = pen_gltf_get_whole(gltf, sampler, "minFilter", 0);
    if (minify == NEAREST || minify == LINEAR)
        map->filter |= PEN_FILTER_NO_MIPMAPS;
    if (minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_LINEAR)
        map->filter |= PEN_FILTER_MINIFY_NEAREST;
    if (minify == NEAREST_MIPMAP_NEAREST || minify == LINEAR_MIPMAP_NEAREST)
        map->filter |= PEN_FILTER_NEAREST_MIPMAP;
    if (pen_gltf_get_whole(gltf, sampler, "magFilter", 0) == NEAREST)
        map->filter |= PEN_FILTER_NEAREST;
}

/* Blender writes -1 for a UV map that it cannot find. */
static uint32_t read_uv_set(pen_gltf *gltf, pen_json info, const char *path, uint32_t fallback) {
    pen_json number = pen_gltf_get(gltf, info, path, PEN_JSON_NUMBER);
    if (pen_json_exists(number) && pen_json_float(number) == -1)
        return fallback;
    return pen_gltf_whole(gltf, number, fallback);
}

bool pen_gltf_queue_map(pen_gltf *gltf, pen_json info, pen_gltf_map map) {
    uint32_t index = pen_gltf_need_index(gltf, info, "index", GLTF_TEXTURES);
    if (index == PEN_INDEX_NONE)
        return false;
    pen_json texture = gltf->objects[GLTF_TEXTURES][index];
    uint32_t sampler = pen_gltf_get_index(gltf, texture, "sampler", GLTF_SAMPLERS);
    if (sampler != PEN_INDEX_NONE)
        read_sampler(gltf, gltf->objects[GLTF_SAMPLERS][sampler], &map.desc);
    map.image =
        pen_gltf_get_index(gltf, texture, "extensions/EXT_texture_webp/source", GLTF_IMAGES);
    if (map.image == PEN_INDEX_NONE)
        map.image =
            pen_gltf_get_index(gltf, texture, "extensions/KHR_texture_basisu/source", GLTF_IMAGES);
    map.fallback = pen_gltf_get_index(gltf, texture, "source", GLTF_IMAGES);
    if (map.image == PEN_INDEX_NONE) {
        map.image = map.fallback;
        map.fallback = PEN_INDEX_NONE;
    }
    if (map.image == PEN_INDEX_NONE)
        return pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, texture,
                             "has no image in a supported format, and is left out");
    map.desc.uv_set = read_uv_set(gltf, info, "extensions/KHR_texture_transform/texCoord",
                                  read_uv_set(gltf, info, "texCoord", 0));
    if (map.desc.uv_set >= PEN_UV_SET_COUNT)
        return pen_gltf_warn(gltf, PEN_ERROR_UNSUPPORTED, info,
                             "uses TEXCOORD_%u, past the %d sets that are read, and is left out",
                             map.desc.uv_set, PEN_UV_SET_COUNT);
    return !gltf->result && pen_gltf_check(gltf, PEN_PUSH(gltf->maps, map));
}

/* ---- Images */

typedef struct image {
    pen_json object, uri;
    uint32_t view;
    struct image *original; /* of all that have this source, the one that is decoded */
    bool wanted[GLTF_EITHER + 1];
    pen_texture_id textures[GLTF_EITHER];
} image;

static int compare_sources(const image *a, const image *b) {
    size_t a_length, b_length;
    const char *a_uri = pen_json_source(a->uri, &a_length);
    const char *b_uri = pen_json_source(b->uri, &b_length);
    if (a->view != b->view)
        return a->view < b->view ? -1 : 1;
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    return memcmp(a_uri, b_uri, a_length);
}

static int by_source_then_order(const void *first, const void *second) {
    const image *a = *(image *const *)first, *b = *(image *const *)second;
    int order = compare_sources(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Many exporters list an image once for each material that has it. */
static bool find_originals(pen_gltf *gltf, image *images) {
    image **used = pen_gltf_temporary(gltf, gltf->root, gltf->counts[GLTF_IMAGES], sizeof *used);
    size_t count = 0;
    for (size_t i = 0; used && i < gltf->maps.count; i++) {
        uint32_t index = gltf->maps.items[i].image;
        image *each = &images[index];
        if (each->original)
            continue;
        each->object = gltf->objects[GLTF_IMAGES][index];
        each->uri = pen_gltf_get(gltf, each->object, "uri", PEN_JSON_STRING);
        each->view = pen_gltf_get_index(gltf, each->object, "bufferView", GLTF_BUFFER_VIEWS);
        if (!pen_gltf_recover(gltf, "this image is left out"))
            return false;
        each->original = used[count++] = each;
    }
    if (!used || gltf->result)
        return false;
    qsort(used, count, sizeof *used, by_source_then_order);
    for (size_t i = 1; i < count; i++)
        if (!compare_sources(used[i - 1], used[i]))
            used[i]->original = used[i - 1]->original;

    return true;
}

static pen_gltf_name name_image(pen_gltf *gltf, const image *source) {
    return pen_json_exists(source->uri) && !pen_gltf_is_data_uri(source->uri)
               ? pen_gltf_text(gltf, source->uri)
               : pen_gltf_name_of(gltf, source->object);
}

static bool fetch(pen_gltf *gltf, const image *source, uint32_t index, pen_image_job *job) {
    pen_gltf_span bytes = {0};
    if (source->view != PEN_INDEX_NONE) {
        const pen_gltf_view *view = pen_gltf_need_view(gltf, source->object);
        if (view)
            bytes = view->bytes;
    } else if (pen_json_exists(source->uri)) {
        pen_gltf_read_uri(gltf, source->uri, GLTF_IMAGE_FILE, &bytes);
    } else {
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, source->object, "has no \"uri\" or \"bufferView\"");
    }
    pen_gltf_recover(gltf, "this image is left out");
    pen_gltf_name name = name_image(gltf, source);
    size_t size = strlen(name.text) + sizeof "images[4294967295] ()";
    char *place = pen_gltf_temporary(gltf, source->object, size, 1);
    if (!place)
        return false;
    snprintf(place, size, "images[%u]%s%s%s", index, *name.text ? " (" : "", name.text,
             *name.text ? ")" : "");
    pen_gltf_make_printable(place);
    *job = (pen_image_job){.bytes = bytes.data, .size = bytes.size, .place = place};
    return true;
}

static void adopt(pen_gltf *gltf, image *source, pen_gltf_encoding encoding, pen_pixels pixels) {
    pen_gltf_name name = name_image(gltf, source);
    pen_texture_desc desc =
        pen_pixels_desc(&pixels, encoding == GLTF_SRGB ? PEN_TEXTURE_SRGB : 0, name.text);
    if (gltf->result)
        free(pixels.data);
    else
        pen_gltf_check(gltf,
                       pen_model_adopt_texture(gltf->model, &desc, &source->textures[encoding]));
}

/* Takes over the pixels. An image that serves both as colour and as data becomes two textures. */
static void add_textures(pen_gltf *gltf, image *source, pen_pixels pixels) {
    if (source->wanted[GLTF_SRGB] && source->wanted[GLTF_LINEAR]) {
        size_t size = (size_t)pixels.width * pixels.height * 4;
        pen_pixels copy = pixels;
        copy.data = pen_gltf_allocate(gltf, source->object, size, 1);
        if (copy.data)
            memcpy(copy.data, pixels.data, size);
        adopt(gltf, source, GLTF_LINEAR, copy);
    }
    adopt(gltf, source, source->wanted[GLTF_SRGB] ? GLTF_SRGB : GLTF_LINEAR, pixels);
}

static void set_map(pen_gltf *gltf, pen_gltf_map *map, const image *source) {
    if (map->encoding == GLTF_EITHER)
        map->encoding = source->wanted[GLTF_SRGB] ? GLTF_SRGB : GLTF_LINEAR;
    map->desc.texture = source->textures[map->encoding];
    if (map->desc.texture.value)
        pen_gltf_check(gltf, pen_scene_set_material_map(gltf->model->scene, map->material,
                                                        map->slot, &map->desc));
}

static bool load_queued_maps(pen_gltf *gltf) {
    uint32_t count = gltf->counts[GLTF_IMAGES];
    image *images = pen_gltf_temporary(gltf, gltf->root, count, sizeof *images);
    pen_image_job *jobs = pen_gltf_temporary(gltf, gltf->root, count, sizeof *jobs);
    if (!images || !jobs || !find_originals(gltf, images))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (images[i].original == &images[i] && !fetch(gltf, &images[i], i, &jobs[i]))
            return false;
    if (!pen_gltf_check(gltf, pen_import_decode_images(gltf->import, jobs, count)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (images[i].original)
            images[i].original = &images[jobs[images[i].original - images].original];
    for (size_t i = 0; i < gltf->maps.count; i++)
        images[gltf->maps.items[i].image].original->wanted[gltf->maps.items[i].encoding] = true;
    for (uint32_t i = 0; i < count; i++)
        if (jobs[i].pixels.data)
            add_textures(gltf, &images[i], jobs[i].pixels);
    for (size_t i = 0; i < gltf->maps.count && !gltf->result; i++)
        set_map(gltf, &gltf->maps.items[i], images[gltf->maps.items[i].image].original);
    return !gltf->result;
}

/* Leaves in the queue the maps that got no texture and have another image to try. */
static bool queue_fallbacks(pen_gltf *gltf) {
    size_t count = 0;
    for (size_t i = 0; i < gltf->maps.count; i++) {
        pen_gltf_map map = gltf->maps.items[i];
        if (map.desc.texture.value || map.fallback == PEN_INDEX_NONE || map.fallback == map.image)
            continue;
        map.image = map.fallback;
        gltf->maps.items[count++] = map;
    }
    gltf->maps.count = count;
    return count > 0;
}

bool pen_gltf_load_textures(pen_gltf *gltf) {
    return load_queued_maps(gltf) && (!queue_fallbacks(gltf) || load_queued_maps(gltf));
}
