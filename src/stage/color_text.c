#include "color_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const names[][2] = {
    {"white", "#fff"},     {"black", "#000"},     {"grey", "#808080"},  {"gray", "#808080"},
    {"silver", "#c0c0c0"}, {"red", "#f00"},       {"green", "#008000"}, {"lime", "#0f0"},
    {"blue", "#00f"},      {"yellow", "#ff0"},    {"cyan", "#0ff"},     {"magenta", "#f0f"},
    {"orange", "#ffa500"}, {"purple", "#800080"}, {"navy", "#000080"}};

bool color_text_read(const char *text, double srgb[3]) {
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcasecmp(text, names[i][0]))
            text = names[i][1];
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[digits + 1])
        return false;
    unsigned long packed = strtoul(text + 1, NULL, 16), bits = digits / 3 * 4,
                  most = (1ul << bits) - 1;
    for (int channel = 2; channel >= 0; channel--, packed >>= bits)
        srgb[channel] = (double)(packed & most) / (double)most;
    return true;
}

double color_text_decode(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}
