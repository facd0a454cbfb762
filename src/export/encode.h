/* Pixels become the bytes of an image file. The same pixels always give the same bytes. */
#ifndef PEN_EXPORT_ENCODE_H
#define PEN_EXPORT_ENCODE_H

#include "base/error.h"

/* Release with free(data). */
typedef struct pen_encoded {
    uint8_t *data;
    size_t size;
} pen_encoded;

/* The image has been checked, and its format is one that the encoder takes. */
pen_result pen_encode_png(const pen_image_desc *image, pen_encoded *file);
pen_result pen_encode_jpeg(const pen_image_desc *image, pen_encoded *file);
pen_result pen_encode_webp(const pen_image_desc *image, pen_encoded *file);
pen_result pen_encode_exr(const pen_image_desc *image, pen_encoded *file);
/* The header alone: the pixels follow it as they are. */
pen_result pen_encode_npy_header(const pen_image_desc *image, pen_encoded *file);

#endif
