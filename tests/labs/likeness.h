/* How closely two 8-bit pictures agree, and the labs' thresholds for it. */
#ifndef LIKENESS_H
#define LIKENESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rgba_picture {
    int width, height;
    uint8_t *pixels; /* release with free() */
} rgba_picture;

/* Fails the running test if it cannot. */
rgba_picture picture_read(const char *path);
/* One of the nine, such as "lights-all". */
rgba_picture picture_read_reference(const char *name);

static inline uint8_t *picture_at(rgba_picture picture, int x, int y) {
    return picture.pixels + 4 * (y * picture.width + x);
}

/* Zero it, and add each pair of pixels. */
typedef struct likeness {
    double squared_error;
    long count, by_difference[256]; /* of the channel that differs most */
} likeness;

void likeness_add(likeness *sum, const uint8_t a[3], const uint8_t b[3]);
/* The pictures must have one size. */
likeness likeness_of(rgba_picture a, rgba_picture b);
double likeness_within(const likeness *sum, int levels);
double likeness_psnr(const likeness *sum);

bool likeness_meets_lights(const likeness *sum);
bool likeness_meets_ggx(const likeness *sum);

#endif
