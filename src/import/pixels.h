/* A decoded image. */
#ifndef PEN_IMPORT_PIXELS_H
#define PEN_IMPORT_PIXELS_H

#include "import/import.h"

enum { PEN_LONGEST_IMAGE_SIDE = 65536, PEN_MOST_IMAGE_PIXELS = 1 << 28 };

/* Rows are tightly packed, top first, with straight alpha; release with free(data). */
typedef struct pen_pixels {
    uint32_t width, height;
    uint32_t format; /* PEN_FORMAT_RGBA8 or PEN_FORMAT_RGBA32F */
    void *data;
} pen_pixels;

#endif
