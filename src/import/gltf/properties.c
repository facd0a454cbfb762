#include "import/gltf/properties.h"

#include <math.h>
#include <string.h>

void pen_gltf_conversion_factors(pen_gltf_conversion conversion, float *scale, float *bias) {
    *scale = conversion == GLTF_COMPLEMENT ? -1.0f : conversion == GLTF_DOUBLED ? 2.0f : 1.0f;
    *bias = conversion == GLTF_COMPLEMENT ? 1.0f : 0.0f;
}

static float read_number(pen_gltf *gltf, pen_json number, const pen_gltf_property *property) {
    const float rounding = 1e-3f; /* by which exporters overshoot a range */
    if (property->conversion == GLTF_UNBOUNDED &&
        (pen_json_float(number) == 0 || pen_json_float(number) > property->most))
        return property->most;
    float scale, bias;
    pen_gltf_conversion_factors(property->conversion, &scale, &bias);
    float value = scale * pen_gltf_float(gltf, number) + bias;
    if (property->conversion == GLTF_DOUBLED)
        value = fabsf(value);
    float clamped = fminf(fmaxf(value, property->least), property->most);
    if (fabsf(clamped - value) > rounding) {
        size_t length;
        const char *source = pen_json_source(number, &length);
        pen_gltf_warn(gltf, PEN_ERROR_BAD_FILE, number,
                      "%.*s is out of range, and the nearest valid value is taken",
                      (int)PEN_MIN(length, 40), source);
    }
    return clamped;
}

static void read_property(pen_gltf *gltf, pen_json object, const pen_gltf_property *property,
                          float *values) {
    uint32_t width = property->width;
    pen_json value =
        pen_gltf_get(gltf, object, property->path, width == 1 ? PEN_JSON_NUMBER : PEN_JSON_ARRAY);
    if (width == 1 && pen_json_exists(value))
        *values = read_number(gltf, value, property);
    /* A colour with or without its alpha is not in doubt. */
    uint32_t count = pen_json_count(value);
    if (count && count != width && !(width >= 3 && (count == 3 || count == 4)))
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, value, "expected %u numbers, not %u", width, count);
    pen_json number = pen_json_first(value);
    for (uint32_t i = 0; i < PEN_MIN(count, width); i++, number = pen_json_next(number))
        if (!pen_gltf_skip_null(gltf, number))
            values[i] = read_number(gltf, number, property);
}

bool pen_gltf_read_properties(pen_gltf *gltf, pen_json object, const pen_gltf_property *table,
                              void *holder) {
    for (; table->path; table++)
        read_property(gltf, object, table, (float *)((char *)holder + table->offset));
    return !gltf->result;
}

bool pen_gltf_aim_at(const pen_gltf_property *table, const char *path, pen_target_kind kind,
                     uint32_t index, pen_gltf_aim *aim) {
    while (table->path && strcmp(table->path, path) != 0)
        table++;
    if (table->path)
        *aim = (pen_gltf_aim){{.kind = kind,
                               .index = index,
                               .offset = table->offset,
                               .width = table->width,
                               .least = table->least,
                               .most = table->most},
                              table->conversion};
    return table->path != NULL;
}
