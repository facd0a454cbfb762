#include "export/encode.h"

#include <stdlib.h>
#include <turbojpeg.h>

enum { QUALITY = 92, LONGEST_SIDE = 65500 };

pen_result pen_encode_jpeg(const pen_image_desc *image, pen_encoded *file) {
    if (image->width > LONGEST_SIDE || image->height > LONGEST_SIDE)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a JPEG has at most %d pixels a side", LONGEST_SIDE);
    int width = (int)image->width, height = (int)image->height;
    /* Full-resolution chroma keeps the edges of coloured lights clean. */
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    uint8_t *data = malloc(size);
    tjhandle encoder = tjInitCompress();
    pen_result result = data && encoder ? PEN_OK : pen_out_of_memory();
    if (!result && tjCompress2(encoder, image->pixels, width, 0, height, TJPF_RGBX, &data, &size,
                               TJSAMP_444, QUALITY, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT))
        result = pen_fail(PEN_ERROR_UNSUPPORTED, "%s", tjGetErrorStr2(encoder));
    if (encoder)
        tjDestroy(encoder);
    if (result)
        free(data);
    else
        *file = (pen_encoded){data, size};
    return result;
}
