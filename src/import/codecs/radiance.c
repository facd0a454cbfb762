/* Radiance RGBE. stb_image 2.27 reads it too, but never returns from a truncated file. */
#include "import/codecs/codecs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct reader {
    const uint8_t *at, *end;
    bool bottom_first;
} reader;

/* A longer line is cut short. */
static bool read_line(reader *in, char *line, size_t room) {
    const uint8_t *end = memchr(in->at, '\n', (size_t)(in->end - in->at));
    if (!end)
        return false;
    snprintf(line, room, "%.*s", (int)PEN_MIN((size_t)(end - in->at), room), in->at);
    line[strcspn(line, "\r")] = '\0';
    in->at = end + 1;
    return true;
}

static uint32_t read_side(char **text) {
    unsigned long side = strtoul(*text, text, 10);
    return (uint32_t)PEN_MIN(side, UINT32_MAX);
}

static pen_result read_header(reader *in, pen_pixels *pixels) {
    char line[64];
    do {
        if (!read_line(in, line, sizeof line))
            return pen_truncated_image();
        if (!strncmp(line, "FORMAT=", 7) && !strstr(line, "rgbe"))
            return pen_fail(PEN_ERROR_UNSUPPORTED, "its colours are not RGBE");
    } while (line[0]);
    if (!read_line(in, line, sizeof line))
        return pen_truncated_image();
    in->bottom_first = !strncmp(line, "+Y ", 3);
    if (in->bottom_first || !strncmp(line, "-Y ", 3)) {
        char *rest = line + 3;
        pixels->height = read_side(&rest);
        if (!strncmp(rest, " +X ", 4)) {
            rest += 4;
            pixels->width = read_side(&rest);
            return PEN_OK;
        }
    }
    return pen_bad_image("its size is not given as -Y HEIGHT +X WIDTH");
}

pen_result pen_measure_radiance(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return read_header(&(reader){.at = bytes, .end = bytes + size}, pixels);
}

/* Fills every fourth byte of `out`. */
static pen_result read_runs(reader *in, uint8_t *out, size_t width) {
    for (size_t x = 0; x < width;) {
        if (in->at == in->end)
            return pen_truncated_image();
        size_t count = *in->at++;
        bool repeated = count > 128;
        count -= repeated ? 128 : 0;
        if (!count || count > width - x)
            return pen_bad_image("a run does not fit its row");
        size_t stored = repeated ? 1 : count;
        if (stored > (size_t)(in->end - in->at))
            return pen_truncated_image();
        for (size_t i = 0; i < count; i++)
            out[4 * x++] = in->at[repeated ? 0 : i];
        in->at += stored;
    }
    return PEN_OK;
}

static pen_result read_row(reader *in, uint8_t *rgbe, size_t width) {
    size_t left = (size_t)(in->end - in->at);
    const uint8_t runs_follow[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    if (width >= 8 && width < 32768 && left >= 4 && !memcmp(in->at, runs_follow, 4)) {
        in->at += 4;
        for (int channel = 0; channel < 4; channel++)
            PEN_TRY(read_runs(in, rgbe + channel, width));
        return PEN_OK;
    }
    if (left < 4 * width)
        return pen_truncated_image();
    memcpy(rgbe, in->at, 4 * width);
    in->at += 4 * width;
    return PEN_OK;
}

pen_result pen_decode_radiance(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    reader in = {.at = bytes, .end = bytes + size};
    PEN_TRY(read_header(&in, pixels));
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 136);
    size_t width = pixels->width;
    uint8_t *rgbe = calloc(width, 4);
    pen_result result = rgbe ? PEN_OK : pen_out_of_memory();
    for (size_t y = 0; y < pixels->height && !result; y++) {
        result = read_row(&in, rgbe, width);
        float *row =
            (float *)pixels->data + 4 * width * (in.bottom_first ? pixels->height - 1 - y : y);
        for (size_t i = 0; i < 4 * width; i += 4) {
            for (size_t c = 0; c < 3; c++)
                row[i + c] = (float)rgbe[i + c] * scales[rgbe[i + 3]];
            row[i + 3] = 1;
        }
    }
    free(rgbe);
    return result;
}
