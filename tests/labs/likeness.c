#include "likeness.h"
#include "testing.h"

#include <stb/stb_image.h>
#include <stdio.h>

rgba_picture picture_read(const char *path) {
    rgba_picture picture = {0};
    picture.pixels = stbi_load(path, &picture.width, &picture.height, NULL, 4);
    require(picture.pixels, "cannot read %s", path);
    return picture;
}

rgba_picture picture_read_reference(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/tests/labs/reference/%s.png", TEST_SOURCE_DIR, name);
    return picture_read(path);
}

void likeness_add(likeness *sum, const uint8_t a[3], const uint8_t b[3]) {
    int largest = 0;
    for (int c = 0; c < 3; c++) {
        int difference = abs(a[c] - b[c]);
        sum->squared_error += difference * difference;
        largest = difference > largest ? difference : largest;
    }
    sum->by_difference[largest]++;
    sum->count++;
}

likeness likeness_of(rgba_picture a, rgba_picture b) {
    require(a.width == b.width && a.height == b.height, "%dx%d is not %dx%d", a.width, a.height,
            b.width, b.height);
    likeness sum = {0};
    for (int i = 0; i < a.width * a.height; i++)
        likeness_add(&sum, a.pixels + 4 * i, b.pixels + 4 * i);
    return sum;
}

double likeness_within(const likeness *sum, int levels) {
    long close = 0;
    for (int i = 0; i <= levels; i++)
        close += sum->by_difference[i];
    return (double)close / (double)sum->count;
}

double likeness_psnr(const likeness *sum) {
    return 10 * log10(255.0 * 255 * 3 * (double)sum->count / sum->squared_error);
}

bool likeness_meets_lights(const likeness *sum) {
    return likeness_psnr(sum) >= 45 && likeness_within(sum, 2) >= 0.995 &&
           likeness_within(sum, 4) >= 0.999 && likeness_within(sum, 8) >= 0.9997;
}

bool likeness_meets_ggx(const likeness *sum) {
    return likeness_psnr(sum) >= 45 && likeness_within(sum, 1) >= 0.998 &&
           likeness_within(sum, 4) >= 0.9995;
}
