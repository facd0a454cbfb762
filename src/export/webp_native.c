#include "export/encode.h"

#include <stdlib.h>
#include <string.h>
#include <webp/encode.h>

enum { EFFORT = 1 }; /* of 9; more takes several times as long, for a few percent */

pen_result pen_encode_webp(const pen_image_desc *image, pen_encoded *file) {
    if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "a WebP has at most %d pixels a side",
                        WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, EFFORT) ||
        !WebPPictureInit(&picture))
        return pen_fail(PEN_ERROR_UNSUPPORTED, "libwebp is not the version that was built against");
    config.exact = 1; /* keeps the colour of transparent pixels */
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    picture.use_argb = 1;
    picture.width = (int)image->width;
    picture.height = (int)image->height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &written;
    *file = (pen_encoded){0};
    if (WebPPictureImportRGBA(&picture, image->pixels, 4 * picture.width) &&
        WebPEncode(&config, &picture) && (file->data = malloc(written.size)))
        memcpy(file->data, written.mem, file->size = written.size);
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&written);
    return file->data ? PEN_OK : pen_out_of_memory();
}
