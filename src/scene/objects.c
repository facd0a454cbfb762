#include "scene/objects.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

pen_result pen_find_object(const pen_pool *pool, uint64_t id, const char *kind, uint32_t *index) {
    *index = pen_pool_index(pool, id);
    if (*index != PEN_INDEX_NONE)
        return PEN_OK;
    if (!id)
        return pen_fail(PEN_ERROR_STALE_ID, "the %s id is null", kind);
    return pen_fail(PEN_ERROR_STALE_ID,
                    "the %s id is stale: it was removed, or is of another scene or kind", kind);
}

pen_result pen_fail_at(pen_result result, const char *array, size_t index) {
    return pen_fail(result, "%s[%zu]: %s", array, index, pen_last_error());
}

pen_result pen_check_ids(const pen_pool *pool, const void *ids, size_t count, const char *kind) {
    if (count)
        PEN_REQUIRE(ids);
    for (size_t i = 0; i < count; i++) {
        uint32_t index;
        pen_result result = pen_find_object(pool, pen_id_at(ids, i), kind, &index);
        if (result)
            return pen_fail_at(result, "ids", i);
    }
    return PEN_OK;
}

pen_result pen_check_removal(const pen_pool *pool, const void *ids, size_t count,
                             const char *kind) {
    PEN_TRY(pen_check_ids(pool, ids, count, kind));
    if (count < 2)
        return PEN_OK;
    uint8_t *listed = calloc(pool->count / 8 + 1, 1);
    if (!listed)
        return pen_out_of_memory();
    pen_result result = PEN_OK;
    for (size_t i = 0; i < count && !result; i++) {
        uint32_t index = pen_pool_index(pool, pen_id_at(ids, i));
        if (listed[index / 8] >> index % 8 & 1)
            result = pen_invalid("ids[%zu]: the %s is listed twice", i, kind);
        listed[index / 8] |= 1u << index % 8;
    }
    free(listed);
    return result;
}

pen_result pen_check_unused(uint32_t users, const char *kind, const char *name) {
    if (!users)
        return PEN_OK;
    return pen_fail(PEN_ERROR_IN_USE, "the %s%s%s%s is still in use, in %u place%s", kind,
                    name ? " \"" : "", name ? name : "", name ? "\"" : "", users,
                    users == 1 ? "" : "s");
}

pen_result pen_resolve_stride(size_t *stride, size_t width) {
    size_t packed = width * sizeof(float);
    if (!*stride)
        *stride = packed;
    if (*stride < packed || *stride % sizeof(float))
        return pen_invalid("stride is %zu: it must be 0, or a multiple of 4 bytes from %zu up",
                           *stride, packed);
    return PEN_OK;
}

pen_result pen_copy_name(const char *name, char **copy) {
    *copy = NULL;
    if (name && *name && !(*copy = strdup(name)))
        return pen_out_of_memory();
    return PEN_OK;
}

static pen_result fail_range(const char *name, const float *values, size_t count, size_t index,
                             float low, float high) {
    char place[24] = "";
    if (count > 1)
        snprintf(place, sizeof place, "[%zu]", index);
    float value = values[index];
    if (!isfinite(value))
        return pen_invalid("%s%s is %s: it must be finite", name, place,
                           isnan(value) ? "NaN" : "infinite");
    if (high == FLT_MAX)
        return pen_invalid("%s%s is %g: it must be at least %g", name, place, value, low);
    return pen_invalid("%s%s is %.8g: it must be from %g to %g", name, place, value, low, high);
}

pen_result pen_check_floats(const char *name, const float *values, size_t count, float low,
                            float high) {
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= low && values[i] <= high))
            return fail_range(name, values, count, i, low, high);
    return PEN_OK;
}

pen_result pen_check_finite(const char *name, const float *values, size_t count) {
    if (!values || pen_all_finite(values, count))
        return PEN_OK;
    return pen_check_floats(name, values, count, -FLT_MAX, FLT_MAX);
}

pen_result pen_check_fields(const void *desc, const pen_field *fields, size_t count) {
    for (const pen_field *field = fields; field < fields + count; field++) {
        const float *values = (const float *)desc + field->offset / sizeof(float);
        PEN_TRY(pen_check_floats(field->name, values, field->count, field->low, field->high));
    }
    return PEN_OK;
}

pen_result pen_check_enum(const char *name, uint32_t value, uint32_t last) {
    if (value <= last)
        return PEN_OK;
    if (!last)
        return pen_invalid("%s is %u: it must be 0", name, value);
    return pen_invalid("%s is %u: it must be from 0 to %u", name, value, last);
}

pen_result pen_check_flags(const char *name, uint32_t value, uint32_t known) {
    if (value & ~known)
        return pen_invalid("%s has the unknown bits 0x%x", name, value & ~known);
    return PEN_OK;
}
