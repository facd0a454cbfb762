#include "render/pack/environment.h"

#include "render/pack/panorama.h"
#include "scene/daylight.h"

#include <math.h>
#include <string.h>

enum { WIDEST = 8192, MOST_IMPORTANCE_LEVELS = 10, STUDIO_CONTENT = 2 };

static const double pi = 3.14159265358979;

/* Levels 1 and up of the atlas. */
static const struct {
    uint32_t width, taps;
} blurs[ENVIRONMENT_LEVELS - 1] = {
    {256, 8}, {128, 32}, {128, 40}, {64, 96}, {64, 96}, {32, 192}, {PEN_DIFFUSE_WIDTH, 0}};

static uint64_t mix_in(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}

/* Odd, so never 0 or STUDIO_CONTENT. */
static uint64_t content_hash(const pen_texture *texture) {
    const size_t texel = texture->format == PEN_FORMAT_RGBA32F ? 16 : 4;
    const size_t bytes = (size_t)texture->width * texture->height * texel;
    uint64_t lanes[2] = {(uint64_t)texture->width << 32 | texture->height,
                         (uint64_t)texture->format << 32 | texture->flags};
    for (size_t at = 0; at < bytes; at += 16) {
        uint64_t words[2] = {0};
        if (bytes - at >= 16)
            memcpy(words, (const char *)texture->pixels + at, 16);
        else
            memcpy(words, (const char *)texture->pixels + at, bytes - at);
        lanes[0] = mix_in(lanes[0], words[0]);
        lanes[1] = mix_in(lanes[1], words[1]);
    }
    return mix_in(mix_in(0, lanes[0]), lanes[1]) | 1;
}

/* Writes a level at row `top` of the atlas, inside a border of what lies across each edge. */
static pen_result upload_level(pen_environment *environment, pen_device *gpu, uint32_t level,
                               uint32_t top, const pen_panorama *picture) {
    const size_t width = picture->width, height = picture->height, stride = width + 2;
    uint32_t *packed = malloc(stride * (height + 2) * sizeof *packed);
    if (!packed)
        return pen_out_of_memory();
    for (size_t y = 0; y < height + 2; y++) {
        const bool past_pole = y == 0 || y > height;
        const pen_rgba *in = picture->texels + (PEN_MIN(PEN_MAX(y, 1), height) - 1) * width;
        size_t from = past_pole ? (width - 1 + width / 2) % width : width - 1;
        for (size_t x = 0; x < stride; x++, from = from + 1 < width ? from + 1 : 0)
            packed[y * stride + x] = pen_pack_rgb9e5(in[from] / environment->unit);
    }
    pen_device_write_texture(gpu, "environment_atlas", 0, (pen_texel_place){0, top, 0},
                             (uint32_t)stride, picture->height + 2, packed);
    free(packed);

    const pen_resource *atlas = pen_device_require(gpu, "environment_atlas");
    PEN_TRY(pen_device_check(gpu));
    const float across = (float)atlas->shape.width, down = (float)atlas->shape.height;
    const float rectangle[4] = {1 / across, (float)(top + 1) / down, (float)width / across,
                                (float)height / down};
    memcpy(environment->uniform.levels[level], rectangle, sizeof rectangle);
    return PEN_OK;
}

static float luminance(pen_rgba color) {
    return 0.2126f * color[0] + 0.7152f * color[1] + 0.0722f * color[2];
}

static float row_solid_angle(const pen_panorama *picture, size_t y) {
    const double step = pi / picture->height;
    return (float)(2 * pi / picture->width * (cos(step * (double)y) - cos(step * (double)(y + 1))));
}

static float mean_luminance(const pen_panorama *picture) {
    double sum = 0;
    for (size_t y = 0; y < picture->height; y++) {
        const double solid_angle = row_solid_angle(picture, y);
        for (size_t x = 0; x < picture->width; x++)
            sum += luminance(picture->texels[y * picture->width + x]) * solid_angle;
    }
    return (float)(sum / (4 * pi));
}

/* The power of two that brings the brightest texel to the top of the atlas's range. */
static float atlas_unit(const pen_panorama *picture) {
    float brightest = 1e-20f;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        brightest = PEN_MAX(brightest, pen_brightest_channel(picture->texels[i]));
    return ldexpf(1, ilogbf(brightest) - 14);
}

static pen_result upload_blurs(pen_environment *environment, pen_device *gpu,
                               const pen_panorama *picture) {
    const pen_texture source = pen_panorama_as_texture(picture);
    pen_pyramid pyramid;
    pen_result result = pen_pyramid_build(&source, &pyramid);
    uint32_t top = picture->height + 2;
    for (uint32_t i = 0; !result && i < PEN_COUNT_OF(blurs); i++) {
        const float alpha = ldexpf(1, (int)i + 1 - (int)PEN_COUNT_OF(blurs));
        pen_panorama blurred;
        result = alpha < 1
                     ? pen_pyramid_blur(&pyramid, alpha, blurs[i].width, blurs[i].taps, &blurred)
                     : pen_pyramid_diffuse(&pyramid, &blurred);
        if (!result)
            result = upload_level(environment, gpu, i + 1, top, &blurred);
        top += blurred.height + 2;
        free(blurred.texels);
    }
    pen_pyramid_release(&pyramid);
    return result;
}

static pen_result upload_atlas(pen_environment *environment, pen_device *gpu,
                               const pen_panorama *picture) {
    pen_texture_shape shape = {.format = PEN_TEXEL_RGB9E5,
                               .width = PEN_MAX(picture->width, blurs[0].width) + 2,
                               .height = picture->height + 2};
    for (size_t i = 0; i < PEN_COUNT_OF(blurs); i++)
        shape.height += blurs[i].width / 2 + 2;
    pen_device_texture(gpu, "environment_atlas", shape);
    environment->unit = atlas_unit(picture);
    PEN_TRY(upload_level(environment, gpu, 0, 0, picture));
    return upload_blurs(environment, gpu, picture);
}

/* Leaves each cell's chance in its first channel. False if no cell stands out from the mean. */
static bool weigh_cells(pen_panorama *cells) {
    const float mean = mean_luminance(cells);
    double total = 0;
    for (size_t y = 0; y < cells->height; y++) {
        const float solid_angle = row_solid_angle(cells, y);
        for (pen_rgba *cell = cells->texels + y * cells->width, *end = cell + cells->width;
             cell < end; cell++) {
            (*cell)[0] = PEN_MAX(luminance(*cell) - 1.001f * mean, 0) * solid_angle;
            total += (*cell)[0];
        }
    }
    for (size_t i = 0; total > 0 && i < (size_t)cells->width * cells->height; i++)
        cells->texels[i][0] = (float)(cells->texels[i][0] / total);
    return total > 0;
}

static float sum_of_chances(pen_rgba node, bool is_cell) {
    return is_cell ? node[0] : node[0] + node[1] + node[2] + node[3];
}

static pen_result upload_importance(pen_environment *environment, pen_device *gpu,
                                    const pen_panorama *picture) {
    uint32_t levels = 6;
    while (levels < MOST_IMPORTANCE_LEVELS && 2u << levels <= picture->height)
        levels++;
    const pen_texture source = pen_panorama_as_texture(picture);
    pen_panorama cells;
    PEN_TRY(pen_panorama_resample(&source, 1u << levels, 1u << levels, &cells));
    environment->uniform.importance_levels = weigh_cells(&cells) ? levels : 0;
    pen_device_texture(gpu, "environment_importance",
                       (pen_texture_shape){.format = PEN_TEXEL_RGBA32_FLOAT,
                                           .width = cells.width / 2,
                                           .height = cells.width / 2,
                                           .levels = levels});
    /* Each level of the quadtree overwrites the start of the finer one. */
    for (uint32_t level = 0, side = cells.width / 2; side; level++, side /= 2) {
        for (size_t i = 0; i < (size_t)side * side; i++) {
            const pen_rgba *upper = cells.texels + 4 * (i - i % side) + 2 * (i % side);
            const pen_rgba *lower = upper + 2 * (size_t)side;
            cells.texels[i] =
                (pen_rgba){sum_of_chances(upper[0], !level), sum_of_chances(upper[1], !level),
                           sum_of_chances(lower[0], !level), sum_of_chances(lower[1], !level)};
        }
        pen_device_write_texture(gpu, "environment_importance", level, (pen_texel_place){0}, side,
                                 side, cells.texels);
    }
    free(cells.texels);
    return pen_device_check(gpu);
}

static bool is_too_large(const pen_texture *texture) {
    return texture->width > WIDEST || texture->height > WIDEST / 2;
}

/* Odd, as content_hash() is. */
static uint64_t daylight_hash(const pen_environment_desc *desc) {
    uint64_t words[2] = {0};
    memcpy(words, (float[]){desc->sun_azimuth, desc->sun_elevation, desc->turbidity},
           sizeof(float[3]));
    return mix_in(mix_in(1, words[0]), words[1]) | 1;
}

/* `texture` is NULL for the studio and for daylight. */
static pen_result load_picture(const pen_device *gpu, const pen_environment_desc *desc,
                               const pen_texture *texture, pen_panorama *picture) {
    if (desc->source == PEN_ENVIRONMENT_DAYLIGHT)
        return pen_panorama_daylight(desc, picture);
    if (!texture)
        return pen_panorama_studio(picture);
    const uint32_t widest = PEN_MIN(WIDEST, gpu->limits.texture_size - 2);
    const uint32_t width = PEN_MIN(texture->width, widest);
    const uint32_t height = PEN_MIN(texture->height, WIDEST / 2);
    if (is_too_large(texture))
        pen_log(&gpu->logger, PEN_LOG_WARNING, "the environment is reduced from %ux%u to %ux%u",
                texture->width, texture->height, width, height);
    return pen_panorama_resample(texture, width, height, picture);
}

static pen_result upload_content(pen_environment *environment, pen_device *gpu,
                                 const pen_environment_desc *desc, const pen_texture *texture,
                                 bool sampled) {
    const uint64_t content = texture ? environment->texture_content
                             : desc->source == PEN_ENVIRONMENT_DAYLIGHT ? daylight_hash(desc)
                                                                        : STUDIO_CONTENT;
    const bool needs_atlas =
        environment->atlas_content != content || !pen_device_find(gpu, "environment_atlas");
    const bool needs_importance = sampled && (environment->importance_content != content ||
                                              !pen_device_find(gpu, "environment_importance"));
    if (!needs_atlas && !needs_importance)
        return PEN_OK;
    pen_panorama picture;
    PEN_TRY(load_picture(gpu, desc, texture, &picture));
    pen_result result = PEN_OK;
    if (needs_atlas) {
        result = upload_atlas(environment, gpu, &picture);
        environment->atlas_content = result ? 0 : content;
    }
    if (needs_importance && !result) {
        result = upload_importance(environment, gpu, &picture);
        environment->importance_content = result ? 0 : content;
    }
    free(picture.texels);
    return result;
}

static void pack_sun(const pen_environment_desc *desc, pen_environment_uniform *uniform) {
    const pen_light_desc sun =
        desc->source == PEN_ENVIRONMENT_DAYLIGHT ? pen_daylight_sun(desc) : (pen_light_desc){0};
    uniform->sun_radius = sun.radius;
    for (int i = 0; i < 3; i++) {
        uniform->sun_direction[i] = sun.direction[i];
        uniform->sun_irradiance[i] = PEN_MIN(sun.color[i] * sun.intensity, 1e25f);
    }
}

pen_result pen_environment_sync(pen_environment *environment, pen_device *gpu,
                                const pen_scene *scene, bool sampled) {
    const pen_environment_desc *desc = &scene->environment;
    environment->reduced = false;
    if (desc->source == PEN_ENVIRONMENT_NONE)
        return PEN_OK;
    const pen_texture *texture = desc->source == PEN_ENVIRONMENT_TEXTURE
                                     ? pen_pool_find(&scene->textures, desc->texture.value)
                                     : NULL;
    if (texture && !texture->pixels)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "a texture that lives on the device cannot be the environment");
    if (texture && (environment->texture != desc->texture.value ||
                    pen_changed_since(environment->synced, scene, texture->revision))) {
        environment->texture = desc->texture.value;
        environment->texture_content = content_hash(texture);
        environment->synced = pen_scene_version_of(scene);
    }
    environment->reduced = texture && is_too_large(texture);
    PEN_TRY(upload_content(environment, gpu, desc, texture, sampled));

    const double turns = desc->rotation / (2 * pi);
    environment->uniform.z_up = desc->up_axis == PEN_UP_Z;
    environment->uniform.turn = (float)(turns - floor(turns));
    environment->uniform.intensity = PEN_MIN(desc->intensity * environment->unit, 1e25f);
    pack_sun(desc, &environment->uniform);
    pen_device_write_uniform(gpu, "environment", &environment->uniform,
                             sizeof environment->uniform);
    return pen_device_check(gpu);
}

void pen_environment_release(pen_environment *environment) {
    *environment = (pen_environment){0};
}
