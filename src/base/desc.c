#include "base/desc.h"

#include <string.h>

enum { LARGEST_STRUCT = 1 << 16 };

static pen_result size_of(const void *given, const char *type, uint32_t *size) {
    if (!given)
        return pen_invalid("a %s is NULL", type);
    memcpy(size, given, sizeof *size);
    if (*size <= sizeof *size || *size % 4 || *size > LARGEST_STRUCT)
        return pen_invalid("%s.struct_size is %u: set it to sizeof(%s)", type, *size, type);
    return PEN_OK;
}

pen_result pen_desc_read(void *current, size_t size, const void *given, const char *type) {
    uint32_t given_size = 0;
    PEN_TRY(size_of(given, type, &given_size));
    for (size_t i = size; i < given_size; i++)
        if (((const unsigned char *)given)[i])
            return pen_fail(PEN_ERROR_UNSUPPORTED, "%s has a field set that Penumbra %s lacks",
                            type, pen_version());
    memset(current, 0, size);
    memcpy(current, given, given_size < size ? given_size : size);
    *(uint32_t *)current = (uint32_t)size;
    return PEN_OK;
}

pen_result pen_desc_write(void *given, const void *current, size_t size, const char *type) {
    uint32_t given_size = 0;
    PEN_TRY(size_of(given, type, &given_size));
    memset(given, 0, given_size);
    memcpy(given, current, given_size < size ? given_size : size);
    memcpy(given, &given_size, sizeof given_size);
    return PEN_OK;
}

bool pen_all_finite(const float *values, size_t count) {
    /* On the bits and without a branch, so that the loop vectorises. */
    uint32_t overflow = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        overflow |= (bits & 0x7f800000u) + 0x00800000u;
    }
    return !(overflow >> 31);
}
