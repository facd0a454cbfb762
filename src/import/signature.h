/* Tells what a file is from its first bytes. */
#ifndef PEN_IMPORT_SIGNATURE_H
#define PEN_IMPORT_SIGNATURE_H

#include <stddef.h>
#include <stdint.h>

typedef enum pen_file_kind {
    PEN_FILE_UNKNOWN,
    PEN_FILE_OBJ,
    PEN_FILE_GLTF,
    PEN_FILE_PNG,
    PEN_FILE_JPEG,
    PEN_FILE_WEBP,
    PEN_FILE_BMP,
    PEN_FILE_TGA,
    PEN_FILE_RADIANCE,
    PEN_FILE_EXR,
    PEN_FILE_FOREIGN, /* a format that Penumbra does not read */
    PEN_FILE_HOLLOW   /* what is left when a download or a copy went wrong */
} pen_file_kind;

typedef struct pen_file_type {
    pen_file_kind kind;
    const char *what; /* completes "it is ...", with advice where there is any */
} pen_file_type;

pen_file_type pen_identify(const uint8_t *bytes, size_t size);

#endif
