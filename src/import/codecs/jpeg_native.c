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

pen_result pen_decode_jpeg(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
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
