/* One decoder for each image format. Failures leave a message with the cause alone. */
#ifndef PEN_IMPORT_CODECS_H
#define PEN_IMPORT_CODECS_H

#include "import/pixels.h"

/* A pen_measure_* sets pixels->width and height from the header, and allocates nothing in
 * proportion to them. Once they have passed the limits, the pen_decode_* of that format fills
 * pixels->data, which the caller has allocated. */
typedef pen_result pen_codec_step(const uint8_t *bytes, size_t size, pen_pixels *pixels);

/* To RGBA8, with no colour conversion. Each platform has its own. */
pen_codec_step pen_measure_png, pen_decode_png;
pen_codec_step pen_measure_jpeg, pen_decode_jpeg;
pen_codec_step pen_measure_webp, pen_decode_webp;
/* To RGBA32F. Each platform has its own. */
pen_codec_step pen_measure_exr, pen_decode_exr;
/* Natively: whether each chunk of an image of that size holds all of its pixels. */
pen_result pen_check_exr_chunks(const uint8_t *bytes, size_t size, const pen_pixels *pixels);

/* TGA and BMP, to RGBA8. */
pen_codec_step pen_measure_bitmap, pen_decode_bitmap;
/* To RGBA8. */
pen_codec_step pen_measure_ktx2, pen_decode_ktx2;
/* To RGBA32F. */
pen_codec_step pen_measure_radiance, pen_decode_radiance;

#define pen_bad_image(...) pen_fail(PEN_ERROR_BAD_FILE, __VA_ARGS__)
#define pen_truncated_image() pen_bad_image("the file ends too soon")

#endif
