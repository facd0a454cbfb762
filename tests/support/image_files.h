/* Image files in the scratch folder, and what loading them gives. */
#ifndef IMAGE_FILES_H
#define IMAGE_FILES_H

#include "model_files.h"

#define BYTES(text) text, sizeof(text) - 1

/* What the latest load_image() gave, or NULL. */
extern const pen_texture *last_image;

/* From a file whose extension always lies. */
pen_result load_image(const void *bytes, size_t size);
pen_result load_image_file(const char *path);
void assert_truncations_fail(const void *bytes, size_t size);

#endif
