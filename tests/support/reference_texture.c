#include "reference_texture.h"

static texel weighted_sum(texel sum, texel more, double weight) {
    return (texel){plus(sum.rgb, scaled(more.rgb, weight)), sum.alpha + more.alpha * weight};
}

static double decode(const pen_texture *texture, uint8_t byte) {
    double value = byte / 255.0;
    if (!(texture->flags & PEN_TEXTURE_SRGB))
        return value;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static int wrap(int index, int size, uint32_t mode) {
    if (mode == PEN_WRAP_CLAMP)
        return index < 0 ? 0 : index < size ? index : size - 1;
    int period = mode == PEN_WRAP_MIRROR ? 2 * size : size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static int side_at(uint32_t side, int level) {
    return side >> level ? (int)(side >> level) : 1;
}

/* A texel of a mip level is the mean of the linear texels under it. */
static texel fetch(const pen_texture *texture, const pen_map_desc *map, int level, int x, int y) {
    int width = side_at(texture->width, level), height = side_at(texture->height, level);
    size_t across = texture->width / width, down = texture->height / height;
    size_t left = wrap(x, width, map->wrap[0]) * across, top = wrap(y, height, map->wrap[1]) * down;
    texel mean = {0};
    for (size_t i = 0; i < across * down; i++) {
        const uint8_t *bytes = (const uint8_t *)texture->pixels +
                               4 * ((top + i / across) * texture->width + left + i % across);
        vector rgb =
            vec(decode(texture, bytes[0]), decode(texture, bytes[1]), decode(texture, bytes[2]));
        mean = weighted_sum(mean, (texel){rgb, bytes[3] / 255.0}, 1 / (double)(across * down));
    }
    return mean;
}

static texel bilinear(const pen_texture *texture, const pen_map_desc *map, int level, vector uv) {
    double x = uv.x * side_at(texture->width, level) - 0.5;
    double y = uv.y * side_at(texture->height, level) - 0.5;
    texel sum = {0};
    for (int j = (int)floor(y); j < floor(y) + 2; j++)
        for (int i = (int)floor(x); i < floor(x) + 2; i++)
            sum = weighted_sum(sum, fetch(texture, map, level, i, j),
                               (1 - fabs(x - i)) * (1 - fabs(y - j)));
    return sum;
}

/* KHR_texture_transform turns counter-clockwise in an image whose v runs down. */
static vector scaled_and_turned(const pen_map_desc *map, vector uv) {
    double u = uv.x * map->scale[0], v = uv.y * map->scale[1], angle = map->rotation;
    return vec(cos(angle) * u + sin(angle) * v, cos(angle) * v - sin(angle) * u, 0);
}

texel reference_texture(const pen_texture *texture, const pen_map_desc *map, vector uv,
                        const vector steps[2]) {
    vector size = vec(texture->width, texture->height, 0);
    uv = plus(scaled_and_turned(map, uv), vec(map->offset[0], map->offset[1], 0));
    double level = log2(fmax(length(product(scaled_and_turned(map, steps[0]), size)),
                             length(product(scaled_and_turned(map, steps[1]), size))));
    if (level <= 0 && map->filter & PEN_FILTER_NEAREST)
        return fetch(texture, map, 0, (int)floor(uv.x * size.x), (int)floor(uv.y * size.y));
    if (level <= 0 || map->filter & PEN_FILTER_NO_MIPMAPS)
        return bilinear(texture, map, 0, uv);
    level = fmin(level, log2(fmax(size.x, size.y)));
    double above = level - floor(level);
    texel finer = weighted_sum((texel){0}, bilinear(texture, map, (int)level, uv), 1 - above);
    return weighted_sum(finer, bilinear(texture, map, (int)level + 1, uv), above);
}
