/* Radiance RGBE and XYZE. stb_image 2.27 reads it too, but never returns from a truncated file. */
#include "import/codecs/codecs.h"

#include "number.h"
#include "scene/color.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct reader {
    const uint8_t *at, *end;
    double gains[3]; /* that were applied to the radiance on its way into the file */
    bool is_xyz;
    pen_primaries primaries; /* zeros if there are none */
    struct {
        uint32_t size;
        bool is_x, is_reversed;
    } axes[2]; /* from one scanline to the next, and along one */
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

/* Whether the line is this variable, with so many numbers. */
static bool read_variable(const char *line, const char *name, double *values, size_t count) {
    if (strncmp(line, name, strlen(name)) != 0)
        return false;
    line += strlen(name);
    for (size_t i = 0; i < count; i++) {
        line += strspn(line, " \t");
        line = pen_parse_double(line, line + strlen(line), &values[i]);
        if (!line || fabs(values[i]) > FLT_MAX)
            return false;
    }
    return true;
}

/* Each program that scales a picture adds a line. Some write an exposure of 0 for none. */
static void read_variables(reader *in, const char *line) {
    double values[8];
    if (read_variable(line, "EXPOSURE=", values, 1))
        for (int c = 0; c < 3 && values[0] > 0; c++)
            in->gains[c] *= values[0];
    if (read_variable(line, "COLORCORR=", values, 3))
        for (int c = 0; c < 3; c++)
            in->gains[c] *= values[c] > 0 ? values[c] : 1;
    if (read_variable(line, "PRIMARIES=", values, 8))
        for (int i = 0; i < 8; i++)
            in->primaries.xy[i / 2][i % 2] = (float)values[i];
}

/* Y runs up the picture, so "-Y 512 +X 1024" is the usual order. */
static bool read_axes(reader *in, char *text) {
    for (int i = 0; i < 2; i++) {
        text += strspn(text, " ");
        if ((text[0] != '+' && text[0] != '-') || (text[1] != 'X' && text[1] != 'Y'))
            return false;
        in->axes[i].is_x = text[1] == 'X';
        in->axes[i].is_reversed = (text[0] == '-') == in->axes[i].is_x;
        unsigned long size = strtoul(text + 2, &text, 10);
        in->axes[i].size = (uint32_t)PEN_MIN(size, UINT32_MAX);
    }
    return in->axes[0].is_x != in->axes[1].is_x;
}

static pen_result read_header(reader *in, const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    *in = (reader){.at = bytes, .end = bytes + size, .gains = {1, 1, 1}};
    char line[256];
    do {
        if (!read_line(in, line, sizeof line))
            return pen_truncated_image();
        if (!strncmp(line, "FORMAT=", 7)) {
            in->is_xyz = strstr(line, "xyze");
            if (!in->is_xyz && !strstr(line, "rgbe"))
                return pen_fail(PEN_ERROR_UNSUPPORTED, "its colours are not RGBE or XYZE");
        }
        read_variables(in, line);
    } while (line[0]);
    if (!read_line(in, line, sizeof line))
        return pen_truncated_image();
    if (!read_axes(in, line))
        return pen_bad_image("its size is not given in the form -Y HEIGHT +X WIDTH");
    pixels->width = in->axes[in->axes[1].is_x].size;
    pixels->height = in->axes[in->axes[0].is_x].size;
    return PEN_OK;
}

pen_result pen_measure_radiance(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    reader in;
    return read_header(&in, bytes, size, pixels);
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

/* Where a step along an axis leads, in pixels from the top left. */
static size_t offset_along(const reader *in, int axis, size_t step, size_t width) {
    size_t place = in->axes[axis].is_reversed ? in->axes[axis].size - 1 - step : step;
    return in->axes[axis].is_x ? place : place * width;
}

static pen_result read_rows(reader *in, uint8_t *rgbe, pen_pixels *pixels) {
    double scales[256][3] = {{0}};
    for (int exponent = 1; exponent < 256; exponent++)
        for (int c = 0; c < 3; c++)
            scales[exponent][c] = fmin(ldexp(1, exponent - 136) / in->gains[c], FLT_MAX / 255.0);
    for (size_t line = 0; line < in->axes[0].size; line++) {
        PEN_TRY(pen_check_cancelled());
        PEN_TRY(read_row(in, rgbe, in->axes[1].size));
        float *first = (float *)pixels->data + 4 * offset_along(in, 0, line, pixels->width);
        for (size_t i = 0; i < in->axes[1].size; i++) {
            float *pixel = first + 4 * offset_along(in, 1, i, pixels->width);
            for (size_t c = 0; c < 3; c++)
                pixel[c] = (float)(rgbe[4 * i + c] * scales[rgbe[4 * i + 3]][c]);
            pixel[3] = 1;
        }
    }
    return PEN_OK;
}

pen_result pen_decode_radiance(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    static const pen_primaries XYZ = {{{1, 0}, {0, 1}, {0, 0}, {1 / 3.0f, 1 / 3.0f}}};
    reader in;
    PEN_TRY(read_header(&in, bytes, size, pixels));
    uint8_t *rgbe = calloc(in.axes[1].size, 4);
    pen_result result = rgbe ? read_rows(&in, rgbe, pixels) : pen_out_of_memory();
    free(rgbe);
    if (!result)
        pen_convert_primaries(in.is_xyz ? &XYZ : &in.primaries, pixels->data,
                              (size_t)pixels->width * pixels->height);
    return result;
}
