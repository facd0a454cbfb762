#include "comparing.h"

#include "base/array.h"

#include <stdio.h>

static pen_renderer *renderer;
static PEN_ARRAY(void *) allocations;

int open_renderer(void **state) {
    (void)state;
    pen_adapter_info adapter = {.struct_size = sizeof adapter};
    assert_ok(pen_renderer_create(NULL, &renderer));
    assert_ok(pen_renderer_get_adapter(renderer, &adapter));
    print_message("drawing on %s, %s\n", adapter.name, adapter.driver);
    return 0;
}

int close_renderer(void **state) {
    (void)state;
    pen_renderer_destroy(renderer);
    while (allocations.count)
        free(allocations.items[--allocations.count]);
    free(allocations.items);
    return 0;
}

pen_renderer *shared_renderer(void) {
    return renderer;
}

pen_frame_stats last_stats(void) {
    pen_frame_stats stats = {.struct_size = sizeof stats};
    assert_ok(pen_renderer_get_stats(renderer, &stats));
    return stats;
}

picture blank_picture(uint32_t width, uint32_t height) {
    picture made = {width, height, (size_t)width * height, NULL};
    made.pixels = calloc(made.count, sizeof *made.pixels);
    require(made.pixels && PEN_PUSH(allocations, made.pixels) == PEN_OK, "out of memory");
    return made;
}

pen_image_desc image_of(picture target) {
    return (pen_image_desc){.struct_size = sizeof(pen_image_desc),
                            .format = PEN_FORMAT_RGBA32F,
                            .width = target.width,
                            .height = target.height,
                            .pixels = target.pixels,
                            .pixels_size = target.count * sizeof *target.pixels};
}

vector color_at(picture drawn, uint32_t x, uint32_t y) {
    return from_floats(drawn.pixels[(size_t)y * drawn.width + x]);
}

double mean_of(picture drawn) {
    double sum = 0;
    for (size_t i = 0; i < drawn.count; i++)
        for (int channel = 0; channel < 3; channel++)
            sum += fabsf(drawn.pixels[i][channel]);
    return sum / (3 * (double)drawn.count);
}

pen_render_desc shadowed(uint32_t width, uint32_t height) {
    return (pen_render_desc){
        .struct_size = sizeof(pen_render_desc), .width = width, .height = height, .samples = 1};
}

pen_render_desc shadowless(uint32_t width, uint32_t height) {
    pen_render_desc desc = shadowed(width, height);
    desc.shadows = PEN_SHADOWS_OFF;
    return desc;
}

picture draw(const pen_scene *scene, pen_camera_desc camera, pen_render_desc desc) {
    picture drawn = blank_picture(desc.width, desc.height);
    pen_image_desc image = image_of(drawn);
    assert_ok(pen_render(renderer, scene, &camera, &desc, &image, 1));
    for (size_t i = 0; i < 4 * drawn.count; i++)
        require(isfinite(drawn.pixels[i / 4][i % 4]), "pixel %zu, %zu is not finite",
                i / 4 % drawn.width, i / 4 / drawn.width);
    return drawn;
}

static vector viewed(const reference_pixel *pixel, uint32_t view) {
    switch (view) {
    case PEN_VIEW_ALBEDO:
        return pixel->albedo;
    case PEN_VIEW_NORMAL:
        return pixel->normal;
    case PEN_VIEW_DEPTH:
        return all(pixel->depth);
    case PEN_VIEW_ID:
        return all(pixel->id);
    case PEN_VIEW_LIGHT_COUNT:
        return all(pixel->light_count);
    default:
        return pixel->color;
    }
}

picture draw_reference(const pen_scene *scene, pen_camera_desc camera, pen_render_desc desc) {
    picture drawn = blank_picture(desc.width, desc.height);
    reference_pixel *pixels = reference_render(scene, &camera, &desc);
    for (size_t i = 0; i < drawn.count; i++) {
        to_floats(viewed(&pixels[i], desc.view), drawn.pixels[i]);
        drawn.pixels[i][3] =
            (float)(desc.view < PEN_VIEW_ALBEDO ? pixels[i].alpha : pixels[i].id > 0);
    }
    free(pixels);
    return drawn;
}

static void save_evidence(const char *name, const char *role, picture drawn, double grey) {
    pen_image_desc image = image_of(blank_picture(drawn.width, drawn.height));
    image.format = PEN_FORMAT_RGBA8;
    for (size_t i = 0; i < 4 * drawn.count; i++) {
        double value = fabsf(drawn.pixels[i / 4][i % 4]);
        ((uint8_t *)image.pixels)[i] = i % 4 < 3 ? (uint8_t)(255 * value / (value + grey)) : 255;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/failed_%s_%s.png", TEST_BINARY_DIR, name, role);
    assert_ok(pen_image_save(&image, path));
}

void require_alike(const char *name, picture got, picture wanted, double tolerance, double share) {
    double mean = mean_of(wanted);
    require(mean > 0, "the wanted picture is black");
    size_t wrong = 0, example = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        bool agrees = true;
        for (int channel = 0; channel < 4; channel++) {
            double value = wanted.pixels[i][channel];
            double scale = channel < 3 ? fabs(value) + mean / 10 : 1;
            agrees &= fabs(got.pixels[i][channel] - value) <= tolerance * scale;
        }
        /* The last of these is a typical one, and not just the first edge. */
        if (!agrees && (wrong++, !(wrong & (wrong - 1))))
            example = i;
    }
    if ((double)wrong <= (1 - share) * (double)wanted.count)
        return;
    save_evidence(name, "got", got, mean);
    save_evidence(name, "wanted", wanted, mean);
    const float *a = got.pixels[example], *b = wanted.pixels[example];
    fail_msg("%zu of %zu pixels differ; %zu, %zu is (%g, %g, %g, %g), not (%g, %g, %g, %g)", wrong,
             wanted.count, example % wanted.width, example / wanted.width, a[0], a[1], a[2], a[3],
             b[0], b[1], b[2], b[3]);
}
