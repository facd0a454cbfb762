#include "import/codecs/codecs.h"

#include <string.h>
#include <turbojpeg.h>

pen_result pen_measure_jpeg(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return pen_out_of_memory();
    /* The call also fails for an unusual subsampling or a mere warning, yet such files decode. */
    int width = 0, height = 0, subsampling, colors;
    tjDecompressHeader3(decoder, bytes, size, &width, &height, &subsampling, &colors);
    pen_result result = width > 0 ? PEN_OK : pen_bad_image("%s", tjGetErrorStr2(decoder));
    tjDestroy(decoder);
    pixels->width = (uint32_t)width;
    pixels->height = (uint32_t)height;
    return result;
}

/* Programs write CMYK as Adobe's do: inverted, so that 255 is no ink. */
static void rgba_from_cmyk(uint8_t *pixel, size_t count) {
    for (; count--; pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

/* By its text, since a fatal error that follows a warning still has a warning's code. */
static pen_result judge_complaint(tjhandle decoder) {
    static const char *const harmless[] = {"extraneous bytes", "JFIF revision", "Adobe color",
                                           "SOS parameters"};
    const char *complaint = tjGetErrorStr2(decoder);
    for (size_t i = 0; i < PEN_COUNT_OF(harmless); i++)
        if (strstr(complaint, harmless[i]))
            return PEN_OK;
    return strcasestr(complaint, "premature end") ? pen_truncated_image()
                                                  : pen_bad_image("%s", complaint);
}

static pen_result decode(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return pen_out_of_memory();
    int width = 0, height = 0, subsampling, colors = TJCS_RGB;
    tjDecompressHeader3(decoder, bytes, size, &width, &height, &subsampling, &colors);
    bool cmyk = colors == TJCS_CMYK || colors == TJCS_YCCK;
    pen_result result = PEN_OK;
    if (tjDecompress2(decoder, bytes, size, pixels->data, width, 0, height,
                      cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS))
        result = judge_complaint(decoder);
    tjDestroy(decoder);
    if (!result && cmyk)
        rgba_from_cmyk(pixels->data, (size_t)pixels->width * pixels->height);
    return result;
}

/* Whether scans bring every coefficient to its last bit, and no marker follows the last of them. */
static bool lacks_end_marker(const uint8_t *bytes, size_t size, uint64_t *scans) {
    enum { FIRST_FRAME = 0xc0, PROGRESSIVE_FRAME = 0xc2, FIRST_RESTART = 0xd0, END = 0xd9, SCAN };
    int wanted = 0, finished = 0;
    for (const uint8_t *at = bytes + 2, *end = bytes + size;
         (at = memchr(at, 0xff, (size_t)(end - at))) && end - at > 1;) {
        int marker = *++at;
        if (marker == END)
            return false;
        if (!marker || marker == 0xff || (marker & ~7) == FIRST_RESTART)
            continue;
        ptrdiff_t length = end - at > 2 ? at[1] << 8 | at[2] : PTRDIFF_MAX;
        if (length >= end - at)
            return false;
        if (marker >= FIRST_FRAME && marker <= PROGRESSIVE_FRAME && length >= 8)
            wanted = 64 * at[8];
        *scans += marker == SCAN;
        if (marker == SCAN && length >= 8 && !(at[length] & 15) && finished < wanted)
            finished += at[3] * PEN_MAX(at[length - 1] - at[length - 2] + 1, 0);
        at += length + 1;
    }
    return wanted && finished >= wanted;
}

/* With the marker added, the decoder still notices a last scan that is cut short. */
pen_result pen_decode_jpeg(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    uint64_t scans = 0;
    const bool is_cut = lacks_end_marker(bytes, size, &scans);
    /* A few bytes of scan can pass over the whole picture. Encoders write about ten. */
    if (scans * pixels->width * pixels->height > UINT64_C(1) << 32)
        return pen_fail(PEN_ERROR_LIMIT, "its %llu scans are past the limit of 2^32 pixels in all",
                        (unsigned long long)scans);
    if (!is_cut)
        return decode(bytes, size, pixels);
    uint8_t *whole = malloc(size + 2);
    if (!whole)
        return pen_out_of_memory();
    memcpy(mempcpy(whole, bytes, size), (uint8_t[]){0xff, 0xd9}, 2);
    pen_result result = decode(whole, size + 2, pixels);
    free(whole);
    return result;
}
