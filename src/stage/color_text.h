/* Colours as CSS writes them. */
#ifndef APP_COLOR_TEXT_H
#define APP_COLOR_TEXT_H

#include <stdbool.h>

/* Reads "#RRGGBB", "#RGB" or a name such as "white", as sRGB values from 0 to 1. */
bool color_text_read(const char *text, double srgb[3]);

double color_text_decode(double srgb);

#endif
