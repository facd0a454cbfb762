#include "import/formats.h"
#include "import/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_PIXELS = 1 << 20 }; /* a few bytes may fill more, which only takes time */
    pen_pixels pixels = {0};
    if (!pen_measure_ktx2(data, size, &pixels) &&
        (uint64_t)pixels.width * pixels.height <= MOST_PIXELS &&
        !pen_image_decode(data, size, &pixels))
        free(pixels.data);
    return 0;
}
