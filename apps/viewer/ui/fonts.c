#include "fonts.h"

/* clang-format off */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n"                                                               \
            ".global " #name ", " #name "_size\n"                                                  \
            #name ": .incbin \"" path "\"\n"                                                       \
            "1: .balign 4\n"                                                                       \
            #name "_size: .int 1b - " #name "\n"                                                   \
            ".popsection")
/* clang-format on */

EMBED(ui_regular_font, REGULAR_FONT);
EMBED(ui_bold_font, BOLD_FONT);
