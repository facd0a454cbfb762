#include "import/text.h"

#include <stdbool.h>
#include <stdint.h>

/* A byte that starts no UTF-8 sequence stands for itself. */
static uint32_t take_character(const char **text) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    int extra = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return bytes[0];
    uint32_t character = bytes[0] & (0x3fu >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return bytes[0];
        character = character << 6 | (bytes[i] & 0x3f);
    }
    if (character < 0x80 || character > 0x10ffff || (character >= 0xd800 && character < 0xe000))
        return bytes[0];
    *text += extra;
    return character;
}

static char *put_character(char *out, uint32_t character) {
    int extra = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(character >> 6 * extra | (extra ? 0xff80u >> extra : 0));
    while (extra--)
        *out++ = (char)(0x80 | (character >> 6 * extra & 0x3f));
    return out;
}

void pen_text_to_utf8(char *out, const char *name) {
    while (*name)
        out = put_character(out, take_character(&name));
    *out = '\0';
}

/* towlower() would depend on the host's locale. */
static uint32_t lower_case(uint32_t c) {
    bool latin = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7);
    bool greek_or_cyrillic = (c >= 0x391 && c <= 0x3ab) || (c >= 0x410 && c <= 0x42f);
    return latin || greek_or_cyrillic ? c + 0x20 : c;
}

void pen_text_fold(char *out, const char *name) {
    /* U+00E0 to U+00FF, each as a letter and a combining accent counted from U+0300. */
    static const char letters[] = "aaaaaa ceeeeiiii nooooo  uuuuy y";
    static const uint8_t accents[] = {0, 1, 2, 3, 8, 10, 0, 39, 0, 1, 2, 8, 0, 1, 2, 8,
                                      0, 3, 0, 1, 2, 3,  8, 0,  0, 0, 1, 2, 8, 1, 0, 8};
    while (*name) {
        uint32_t character = lower_case(take_character(&name));
        if (character >= 0xe0 && character <= 0xff && letters[character - 0xe0] != ' ') {
            *out++ = letters[character - 0xe0];
            character = 0x300 + accents[character - 0xe0];
        }
        out = put_character(out, character);
    }
    *out = '\0';
}
