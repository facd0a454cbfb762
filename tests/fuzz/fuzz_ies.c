#include "import/ies.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    pen_profile profile;
    const char *warning;
    if (pen_ies_read(bytes, size, &profile, &warning))
        return 0;
    for (size_t i = 0; i < (size_t)profile.rows * profile.columns; i++)
        if (!isfinite(profile.candelas[i]) || profile.candelas[i] < 0)
            abort();
    pen_profile_release(&profile);
    return 0;
}
