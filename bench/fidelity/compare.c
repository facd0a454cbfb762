#include "fidelity.h"

#include <math.h>
#include <penumbra.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct picture {
    size_t width, height;
    uint8_t (*pixels)[4];
} picture;

static picture read_png(const char *path) {
    FILE *file = fopen(path, "rb");
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    size_t bytes = 0;
    void *pixels = NULL;
    if (!file || !png || spng_set_png_file(png, file) || spng_get_ihdr(png, &header) ||
        spng_decoded_image_size(png, SPNG_FMT_RGBA8, &bytes) || !(pixels = malloc(bytes)) ||
        spng_decode_image(png, pixels, bytes, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS)) {
        fprintf(stderr, "fidelity: cannot read %s as a PNG file\n", path);
        free(pixels);
        pixels = NULL;
    }
    spng_ctx_free(png);
    if (file)
        fclose(file);
    return (picture){header.width, header.height, pixels};
}

static int on_white(const uint8_t pixel[4], int channel) {
    return (pixel[channel] * pixel[3] + 255 * (255 - pixel[3]) + 127) / 255;
}

/* Fills the three panels, and gives the mean squared error. */
static double compare_on_white(picture ours, picture golden, uint8_t (*panels)[4]) {
    double sum = 0;
    for (size_t i = 0; i < ours.width * ours.height; i++) {
        uint8_t(*left)[4] = panels + i / ours.width * 3 * ours.width + i % ours.width;
        uint8_t *middle = left[ours.width], *right = left[2 * ours.width];
        for (int c = 0; c < 3; c++) {
            const int seen = on_white(ours.pixels[i], c), wanted = on_white(golden.pixels[i], c);
            sum += (seen - wanted) * (seen - wanted);
            (*left)[c] = (uint8_t)seen;
            middle[c] = (uint8_t)wanted;
            right[c] = (uint8_t)fmin(fmax(128 + 4 * (seen - wanted), 0), 255);
        }
        (*left)[3] = middle[3] = right[3] = 255;
    }
    return sum / (3.0 * (double)(ours.width * ours.height));
}

static double compare_and_save(picture ours, picture golden, const char *path) {
    pen_image_desc panels = {.struct_size = sizeof panels,
                             .width = (uint32_t)(3 * ours.width),
                             .height = (uint32_t)ours.height,
                             .pixels_size = 3 * ours.width * ours.height * 4};
    panels.pixels = malloc(panels.pixels_size);
    if (!panels.pixels)
        return NAN;
    double db = 10 * log10(255.0 * 255.0 / compare_on_white(ours, golden, panels.pixels));
    if (pen_image_save(&panels, path)) {
        fprintf(stderr, "fidelity: %s\n", pen_last_error());
        db = NAN;
    }
    free(panels.pixels);
    return db;
}

double compare_pictures(const char *ours_path, const char *golden_path, const char *compared_path) {
    const picture ours = read_png(ours_path), golden = read_png(golden_path);
    double db = NAN;
    if (ours.pixels && golden.pixels) {
        if (ours.width == golden.width && ours.height == golden.height)
            db = compare_and_save(ours, golden, compared_path);
        else
            fprintf(stderr, "fidelity: %s and %s differ in size\n", ours_path, golden_path);
    }
    free(ours.pixels);
    free(golden.pixels);
    return db;
}
