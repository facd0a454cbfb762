/* Draws the interface's triangles on the CPU. */
#ifndef UI_RASTERIZER_H
#define UI_RASTERIZER_H

#include <stdint.h>

/* What ui_picture() takes: RGBA8, top row first. */
typedef struct ui_bitmap {
    const uint8_t *rgba;
    int width, height;
} ui_bitmap;

/* Each pixel is 0x00RRGGBB. */
typedef struct ui_canvas {
    uint32_t *pixels;
    int width, height;
} ui_canvas;

/* Fills the canvas with the last frame of the interface. */
void rasterize_interface(const ui_canvas *canvas);

#endif
