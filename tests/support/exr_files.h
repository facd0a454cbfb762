/* EXR files, written and read by OpenEXR itself. */
#ifndef EXR_FILES_H
#define EXR_FILES_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct exr_form {
    int width, height;
    int corner;      /* the x and y of the first pixel */
    int compression; /* OpenEXR's number */
    int tile_side;   /* or 0 for scan lines */
    bool bottom_first, as_floats, as_chroma;
    const char *channels[4];     /* those that take R, G, B and A, or NULL */
    const float *chromaticities; /* eight, or NULL */
} exr_form;

void write_exr(const char *path, const exr_form *form, const float *rgba);
/* Copies a 32-bit channel's bits to every `step`th word, and tells whether it holds integers. */
bool read_exr_channel(const char *path, const char *name, void *words, size_t step);

#ifdef __cplusplus
}
#endif

#endif
