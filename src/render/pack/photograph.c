#include "render/pack/photograph.h"

#include "render/layout/frame.h"
#include "render/pack/mipmaps.h"

static const char TEXELS[] = "photograph_texels";

pen_result pen_photograph_check(const pen_scene *scene, const pen_render_desc *desc) {
    if (desc->background != PEN_BACKGROUND_IMAGE)
        return PEN_OK;
    const pen_texture *texture = pen_pool_find(&scene->textures, desc->background_image.value);
    if (!texture)
        return pen_fail(PEN_ERROR_STALE_ID,
                        "pen_render_desc.background_image is no texture of this scene");
    if (texture->format != PEN_FORMAT_RGBA8 || !texture->pixels)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "%s: a background must be an 8-bit picture in memory; a panorama of light "
                        "is an environment",
                        texture->name ? texture->name : "pen_render_desc.background_image");
    return PEN_OK;
}

static uint32_t halved(uint32_t side, uint32_t times) {
    return PEN_MAX(side >> times, 1);
}

static pen_result upload(pen_device *gpu, const pen_texture *texture, uint32_t halvings) {
    pen_srgb_tables srgb;
    if (halvings)
        pen_srgb_tables_fill(&srgb);
    pen_level level = {texture->pixels, texture->width, texture->height};
    uint8_t *owned = NULL;
    for (uint32_t i = 1; i <= halvings; i++) {
        pen_level next = {NULL, halved(texture->width, i), halved(texture->height, i)};
        if ((next.texels = malloc(4 * next.width * next.height)))
            pen_level_halve(&level, &next, &srgb);
        free(owned);
        if (!(owned = next.texels))
            return pen_out_of_memory();
        level = next;
    }
    const pen_texture_shape shape = {.format = PEN_TEXEL_RGBA8_UNORM,
                                     .width = (uint32_t)level.width,
                                     .height = (uint32_t)level.height};
    pen_device_texture(gpu, TEXELS, shape);
    pen_device_write_texture(gpu, TEXELS, 0, (pen_texel_place){0}, shape.width, shape.height,
                             level.texels);
    free(owned);
    return pen_device_check(gpu);
}

pen_result pen_photograph_sync(pen_photograph *photograph, pen_device *gpu, const pen_scene *scene,
                               const pen_render_desc *desc) {
    const bool is_there = pen_device_find(gpu, TEXELS) != NULL;
    if (desc->background != PEN_BACKGROUND_IMAGE) {
        if (is_there)
            return PEN_OK;
        pen_device_texture(
            gpu, TEXELS,
            (pen_texture_shape){.format = PEN_TEXEL_RGBA8_UNORM, .width = 1, .height = 1});
        pen_device_write_uniform(gpu, "photograph", &(pen_photograph_uniform){.size = {1, 1}},
                                 sizeof(pen_photograph_uniform));
        return pen_device_check(gpu);
    }
    const pen_texture *texture = pen_pool_find(&scene->textures, desc->background_image.value);
    const uint32_t sides[] = {texture->width, texture->height};
    const double step = PEN_MIN((double)sides[0] / desc->width, (double)sides[1] / desc->height);
    uint32_t halvings = 0;
    while (step >= 2u << halvings ||
           halved(PEN_MAX(sides[0], sides[1]), halvings) > gpu->limits.texture_size)
        halvings++;
    if (!is_there || photograph->texture != desc->background_image.value ||
        photograph->halvings != halvings ||
        pen_changed_since(photograph->synced, scene, texture->revision)) {
        PEN_TRY(upload(gpu, texture, halvings));
        *photograph =
            (pen_photograph){pen_scene_version_of(scene), desc->background_image.value, halvings};
    }
    pen_photograph_uniform uniform;
    for (int axis = 0; axis < 2; axis++) {
        uniform.size[axis] = (float)halved(sides[axis], halvings);
        uniform.step[axis] = (float)(step * uniform.size[axis] / sides[axis]);
    }
    pen_device_write_uniform(gpu, "photograph", &uniform, sizeof uniform);
    return pen_device_check(gpu);
}
