/* Open Sans (Apache License 2.0), as TrueType files that are linked into the program. */
#ifndef UI_FONTS_H
#define UI_FONTS_H

extern const unsigned char ui_regular_font[], ui_bold_font[];
extern const int ui_regular_font_size, ui_bold_font_size;

#endif
