/* The kinds of PNG that nearly all textures are, several times faster than libspng and zlib. */
#ifndef PEN_IMPORT_CODECS_PNG_FAST_H
#define PEN_IMPORT_CODECS_PNG_FAST_H

#include "import/pixels.h"

/* As pen_decode_png(), for 8-bit RGB and RGBA that is not interlaced. It gives false, and no
 * message, for any other kind and for a damaged file. */
bool pen_try_common_png(const uint8_t *bytes, size_t size, pen_pixels *pixels);

#endif
