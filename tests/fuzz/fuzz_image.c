/* The image decoders, but for EXR, which no model can make Penumbra read. */
#include "import/image.h"
#include "import/signature.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pen_pixels pixels;
    if (pen_identify(data, size).kind != PEN_FILE_EXR && !pen_image_decode(data, size, &pixels))
        free(pixels.data);
    return 0;
}
