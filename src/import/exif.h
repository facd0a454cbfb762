/* A camera stores its sensor's rows, and a note of how it was held. */
#ifndef PEN_IMPORT_EXIF_H
#define PEN_IMPORT_EXIF_H

#include "import/image.h"

/* Applies a JPEG file's Orientation tag to its decoded pixels. Other files are left as they are. */
pen_result pen_exif_turn_upright(const uint8_t *file, size_t size, pen_pixels *pixels);

#endif
