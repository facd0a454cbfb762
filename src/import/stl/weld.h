/* STL gives each triangle its own three corners. Those in one place become one vertex. */
#ifndef PEN_IMPORT_STL_WELD_H
#define PEN_IMPORT_STL_WELD_H

#include "import/mesh/surface.h"

/* Each triangle is nine floats, which need not be aligned. */
typedef struct pen_soup {
    const uint8_t *first;
    size_t count, stride;
} pen_soup;

/* Copies a triangle, and tells whether it is finite. */
bool pen_soup_read(const pen_soup *soup, size_t index, float corners[9]);

/* Gives an empty surface the finite triangles, in their order. Release it even if this fails. */
pen_result pen_soup_weld(pen_import *import, const pen_soup *soup, pen_surface *surface);

#endif
