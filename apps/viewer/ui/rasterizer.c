#include "rasterizer.h"
#include "ui.h"

#include <math.h>
#include <string.h>

enum { BACKDROP = 0x0c0d10 };
enum { U, V, RED, GREEN, BLUE, ALPHA, ATTRIBUTE_COUNT };

/* Left, top, right and bottom; the last two lie outside. */
typedef struct pixel_box {
    int x0, y0, x1, y1;
} pixel_box;

/* The first pixel whose centre is not before the edge, within low and high. */
static int pixel_at(float edge, int low, int high) {
    return (int)fminf(fmaxf(ceilf(edge - 0.5f), (float)low), (float)high);
}

/* Mixes four bytes at once, two to a word. `weight` is b's, out of 256. */
static uint32_t mix(uint32_t a, uint32_t b, uint32_t weight) {
    uint32_t even = (a & 0xff00ff) * (256 - weight) + (b & 0xff00ff) * weight;
    uint32_t odd = (a >> 8 & 0xff00ff) * (256 - weight) + (b >> 8 & 0xff00ff) * weight;
    return ((even + 0x800080) >> 8 & 0xff00ff) | ((odd + 0x800080) & 0xff00ff00);
}

static void blend(uint32_t *pixel, uint32_t rgba) {
    uint32_t rgb = (rgba & 0xff) << 16 | (rgba & 0xff00) | (rgba >> 16 & 0xff), alpha = rgba >> 24;
    *pixel = alpha == 255 ? rgb : mix(*pixel, rgb, alpha + alpha / 128);
}

/* ---- Bilinear look-ups, clamped to the edge ---- */

typedef struct texel_pair {
    int first, second;
    uint32_t weight;
} texel_pair;

static texel_pair texels_around(float coordinate, int size) {
    int last = 256 * (size - 1), at = (int)(256 * coordinate * (float)size - 127.5f);
    at = at < 0 ? 0 : at > last ? last : at;
    return (texel_pair){at / 256, (at + 255) / 256, (uint32_t)at % 256};
}

static uint32_t texel(const ui_bitmap *image, int x, int y) {
    uint32_t rgba;
    memcpy(&rgba, image->rgba + 4 * ((size_t)y * image->width + x), sizeof rgba);
    return rgba;
}

static uint32_t sample(const ui_bitmap *image, texel_pair x, texel_pair y) {
    if (!x.weight && !y.weight)
        return texel(image, x.first, y.first);
    return mix(mix(texel(image, x.first, y.first), texel(image, x.second, y.first), x.weight),
               mix(texel(image, x.first, y.second), texel(image, x.second, y.second), x.weight),
               y.weight);
}

/* ---- Shapes ---- */

static void draw_picture(const ui_canvas *canvas, pixel_box clip, const ui_bitmap *image,
                         const float from[2], const float to[2]) {
    int x0 = pixel_at(from[0], clip.x0, clip.x1), x1 = pixel_at(to[0], clip.x0, clip.x1);
    int y1 = pixel_at(to[1], clip.y0, clip.y1);
    float per_column = 1 / (to[0] - from[0]);
    for (int y = pixel_at(from[1], clip.y0, clip.y1); y < y1; y++) {
        uint32_t *row = canvas->pixels + (size_t)y * canvas->width;
        texel_pair rows =
            texels_around(((float)y + 0.5f - from[1]) / (to[1] - from[1]), image->height);
        for (int x = x0; x < x1; x++) {
            float u = ((float)x + 0.5f - from[0]) * per_column;
            blend(row + x, sample(image, texels_around(u, image->width), rows));
        }
    }
}

/* Each attribute is value + dx (x - origin's x) + dy (y - origin's y). */
typedef struct gradients {
    const float *origin;
    float value[ATTRIBUTE_COUNT], dx[ATTRIBUTE_COUNT], dy[ATTRIBUTE_COUNT];
    bool flat;
} gradients;

static float attribute(const ui_vertex *vertex, int which) {
    return which < RED ? vertex->uv[which] : (float)(vertex->rgba >> 8 * (which - RED) & 255);
}

/* False for a triangle of no area. */
static bool find_gradients(const ui_vertex *const corner[3], gradients *out) {
    const float *a = corner[0]->position, *b = corner[1]->position, *c = corner[2]->position;
    float ab[2] = {b[0] - a[0], b[1] - a[1]}, ac[2] = {c[0] - a[0], c[1] - a[1]};
    float area = ab[0] * ac[1] - ab[1] * ac[0];
    if (!isnormal(area))
        return false;
    *out = (gradients){.origin = a, .flat = true};
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        out->value[i] = attribute(corner[0], i);
        float to_b = attribute(corner[1], i) - out->value[i];
        float to_c = attribute(corner[2], i) - out->value[i];
        out->dx[i] = (to_b * ac[1] - to_c * ab[1]) / area;
        out->dy[i] = (to_c * ab[0] - to_b * ac[0]) / area;
        out->flat &= to_b == 0 && to_c == 0;
    }
    return true;
}

/* The font is white, so only its alpha counts. */
static uint32_t shade(const gradients *shape, const ui_bitmap *font, int x, int y) {
    float dx = (float)x + 0.5f - shape->origin[0], dy = (float)y + 0.5f - shape->origin[1];
    float at[ATTRIBUTE_COUNT];
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        float value = shape->value[i] + shape->dx[i] * dx + shape->dy[i] * dy;
        float most = i < RED ? 1 : 255;
        at[i] = value > 0 ? value < most ? value : most : 0;
    }
    uint32_t cover =
        sample(font, texels_around(at[U], font->width), texels_around(at[V], font->height)) >> 24;
    at[ALPHA] *= (float)cover / 255;
    uint32_t rgba = 0;
    for (int i = RED; i <= ALPHA; i++)
        rgba |= (uint32_t)(at[i] + 0.5f) << 8 * (i - RED);
    return rgba;
}

static float edge_x(const float from[2], const float to[2], float y) {
    return from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
}

static void draw_triangle(const ui_canvas *canvas, pixel_box clip, const ui_bitmap *font,
                          const ui_vertex *corner[3]) {
    for (int step = 0; step < 3; step++) { /* sorts them from the top down */
        const ui_vertex **pair = corner + step % 2, *upper = pair[1];
        if (upper->position[1] < pair[0]->position[1])
            pair[1] = pair[0], pair[0] = upper;
    }
    gradients shape;
    if (!find_gradients(corner, &shape))
        return;
    const float *top = corner[0]->position, *middle = corner[1]->position;
    const float *bottom = corner[2]->position;
    uint32_t flat_color = shape.flat ? shade(&shape, font, 0, 0) : 0;
    int y1 = pixel_at(bottom[1], clip.y0, clip.y1);
    for (int y = pixel_at(top[1], clip.y0, clip.y1); y < y1; y++) {
        float centre = (float)y + 0.5f, a = edge_x(top, bottom, centre);
        float b = centre < middle[1] ? edge_x(top, middle, centre) : edge_x(middle, bottom, centre);
        uint32_t *row = canvas->pixels + (size_t)y * canvas->width;
        int x1 = pixel_at(fmaxf(a, b), clip.x0, clip.x1);
        for (int x = pixel_at(fminf(a, b), clip.x0, clip.x1); x < x1; x++)
            blend(row + x, shape.flat ? flat_color : shade(&shape, font, x, y));
    }
}

static void draw_command(const ui_canvas *canvas, const ui_bitmap *font, const ui_layer *layer,
                         const ui_command *command) {
    pixel_box clip = {pixel_at(floorf(command->clip[0]), 0, canvas->width),
                      pixel_at(floorf(command->clip[1]), 0, canvas->height),
                      pixel_at(floorf(command->clip[2]), 0, canvas->width),
                      pixel_at(floorf(command->clip[3]), 0, canvas->height)};
    const ui_vertex *vertices = layer->vertices + command->first_vertex;
    const uint16_t *index = layer->indices + command->first_index;
    /* A picture is two triangles, of which the first starts and ends at opposite corners. */
    for (uint32_t i = 0; i < command->index_count; i += command->texture ? 6 : 3) {
        const ui_vertex *corner[3] = {vertices + index[i], vertices + index[i + 1],
                                      vertices + index[i + 2]};
        if (command->texture)
            draw_picture(canvas, clip, command->texture, corner[0]->position, corner[2]->position);
        else
            draw_triangle(canvas, clip, font, corner);
    }
}

void rasterize_interface(const ui_canvas *canvas) {
    ui_bitmap font;
    font.rgba = ui_font_rgba(&font.width, &font.height);
    for (size_t i = 0; i < (size_t)canvas->width * canvas->height; i++)
        canvas->pixels[i] = BACKDROP;
    for (uint32_t i = 0; i < ui_layer_count(); i++) {
        ui_layer layer = ui_get_layer(i);
        for (uint32_t j = 0; j < layer.command_count; j++) {
            ui_command command = ui_get_command(i, j);
            draw_command(canvas, &font, &layer, &command);
        }
    }
}
