#include "nearest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 63 };

static int same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t pen_edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    unsigned char edits[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
                if (edits[i - 1][j] < best)
                    best = edits[i - 1][j] + 1u;
                if (edits[i][j - 1] < best)
                    best = edits[i][j - 1] + 1u;
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]) && edits[i - 2][j - 2] < best)
                best = edits[i - 2][j - 2] + 1u;
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[rows][columns];
}
