/* Image files become pixels. The format is told by the content, never by the name. */
#ifndef PEN_IMPORT_IMAGE_H
#define PEN_IMPORT_IMAGE_H

#include "import/pixels.h"

/* Radiance and EXR give RGBA32F, and the other formats RGBA8. Any thread may call
 * it. Gives PEN_ERROR_BAD_FILE, _UNSUPPORTED, _LIMIT or _OUT_OF_MEMORY, with a message that has the
 * cause but no file's name. */
pen_result pen_image_decode(const uint8_t *bytes, size_t size, pen_pixels *pixels);

/* An image for materials. */
typedef struct pen_image_job {
    const uint8_t *bytes; /* NULL skips the job */
    size_t size;
    const char *place; /* for messages, such as "images[2] (wood.png)" */
    pen_pixels pixels; /* the result: RGBA8, or zeros if there is none */
    size_t original;   /* the first job with the same bytes, which alone gets pixels */
} pen_image_job;

/* Decodes on all cores. An image that cannot be decoded is a warning and gets no pixels; one past
 * the size limits or the import's budget is an error. After a failure no job has pixels, and the
 * message is complete. */
pen_result pen_import_decode_images(pen_import *import, pen_image_job *jobs, size_t count);

/* Describes pixels to the scene, with these PEN_TEXTURE_* flags. */
static inline pen_texture_desc pen_pixels_desc(const pen_pixels *pixels, uint32_t flags,
                                               const char *name) {
    return (pen_texture_desc){.struct_size = sizeof(pen_texture_desc),
                              .format = pixels->format,
                              .width = pixels->width,
                              .height = pixels->height,
                              .flags = flags,
                              .row_bytes = 0,
                              .pixels = pixels->data,
                              .name = name};
}

#endif
