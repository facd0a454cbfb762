/* NumPy's format, version 1.0. */
#include "export/encode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

pen_result pen_encode_npy_header(const pen_image_desc *image, pen_encoded *file) {
    enum { SIZE = 128, TEXT_START = 10 }; /* the array must start at a multiple of 64 */
    static const struct {
        const char *type, *channels;
    } layouts[] = {[PEN_FORMAT_RGBA8] = {"|u1", ", 4"},
                   [PEN_FORMAT_RGBA32F] = {"<f4", ", 4"},
                   [PEN_FORMAT_R32F] = {"<f4", ""},
                   [PEN_FORMAT_R32U] = {"<u4", ""}};
    static const uint8_t start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, SIZE - TEXT_START, 0};
    char *header = malloc(SIZE);
    if (!header)
        return pen_out_of_memory();
    memcpy(header, start, TEXT_START);
    int end =
        TEXT_START + snprintf(header + TEXT_START, SIZE - TEXT_START,
                              "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s), }",
                              layouts[image->format].type, image->height, image->width,
                              layouts[image->format].channels);
    memset(header + end, ' ', (size_t)(SIZE - end));
    header[SIZE - 1] = '\n';
    *file = (pen_encoded){(uint8_t *)header, SIZE};
    return PEN_OK;
}
