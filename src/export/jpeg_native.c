#include "export/encode.h"

#include <stdlib.h>
#include <turbojpeg.h>

enum { QUALITY = 92, LONGEST_SIDE = 65500 };

/* On the encoded values, as a browser lays a picture on a white page. */
static uint8_t *blend_over_white(const pen_image_desc *image) {
    size_t count = (size_t)image->width * image->height;
    const uint8_t *rgba = image->pixels;
    uint8_t *rgb = malloc(3 * count);
    for (size_t i = 0; rgb && i < count; i++, rgba += 4)
        for (size_t c = 0; c < 3; c++)
            rgb[3 * i + c] = (uint8_t)(255 - ((255 - rgba[c]) * rgba[3] + 127) / 255);
    return rgb;
}

pen_result pen_encode_jpeg(const pen_image_desc *image, pen_encoded *file) {
    if (image->width > LONGEST_SIDE || image->height > LONGEST_SIDE)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a JPEG has at most %d pixels a side", LONGEST_SIDE);
    int width = (int)image->width, height = (int)image->height;
    /* Full-resolution chroma keeps the edges of coloured lights clean. */
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    uint8_t *data = malloc(size), *rgb = blend_over_white(image);
    tjhandle encoder = tjInitCompress();
    pen_result result = data && rgb && encoder ? PEN_OK : pen_out_of_memory();
    if (!result && tjCompress2(encoder, rgb, width, 0, height, TJPF_RGB, &data, &size, TJSAMP_444,
                               QUALITY, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT))
        result = pen_fail(PEN_ERROR_UNSUPPORTED, "%s", tjGetErrorStr2(encoder));
    if (encoder)
        tjDestroy(encoder);
    free(rgb);
    if (result)
        free(data);
    else
        *file = (pen_encoded){data, size};
    return result;
}
