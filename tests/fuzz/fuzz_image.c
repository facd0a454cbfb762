/* The image decoders, but for EXR, which no model can make Penumbra read. */
#include "import/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const pen_file_format *format = pen_identify(data, size, NULL);
    pen_pixels pixels;
    if (format && format->decode != pen_decode_exr && !pen_image_decode(data, size, &pixels))
        free(pixels.data);
    return 0;
}
