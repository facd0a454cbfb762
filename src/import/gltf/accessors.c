#include "import/gltf/accessors.h"

#include "import/gltf/buffers.h"

#include <math.h>
#include <string.h>

static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                         "MAT4",   "MAT2", "MAT3", NULL};
static const uint32_t type_widths[] = {1, 2, 3, 4, 16, 4, 9};

static size_t component_size(uint32_t type) {
    return type <= GLTF_UNSIGNED_BYTE ? 1 : type <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

static uint32_t read_component_type(pen_gltf *gltf, pen_json object, uint32_t last) {
    pen_json number = pen_gltf_need(gltf, object, "componentType", PEN_JSON_NUMBER);
    uint32_t type = pen_gltf_whole(gltf, number, GLTF_BYTE);
    if (type < GLTF_BYTE || type > last)
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, number, "%u is not a component type%s", type,
                      last == GLTF_FLOAT ? "" : " for indices");
    return type;
}

static inline uint32_t unsigned_at(const uint8_t *at, size_t size) {
    uint16_t narrow;
    uint32_t wide;
    if (size == 1)
        return *at;
    if (size == 2) {
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/* Where `count` elements begin in the view that the object names. Their *stride is taken from the
 * view unless `stride` is NULL. */
static const uint8_t *find_elements(pen_gltf *gltf, pen_json object, uint32_t count, size_t size,
                                    size_t *stride) {
    uint64_t offset = pen_gltf_get_whole(gltf, object, "byteOffset", 0);
    const pen_gltf_view *view = pen_gltf_need_view(gltf, object);
    if (!view)
        return NULL;
    size_t step = stride && view->stride ? view->stride : size;
    uint64_t end = count ? offset + (uint64_t)(count - 1) * step + size : offset;
    if (step < size)
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, object,
                      "its elements have %zu bytes, but its buffer view's byteStride is %zu", size,
                      step);
    if (end > view->bytes.size)
        pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, object,
                      "a count of %u ends at byte %llu, but its buffer view has %zu", count,
                      (unsigned long long)end, view->bytes.size);
    if (stride)
        *stride = step;
    return gltf->result ? NULL : view->bytes.data + offset;
}

static bool apply_sparse(pen_gltf *gltf, pen_json sparse, size_t size,
                         pen_gltf_accessor *accessor) {
    uint32_t count = pen_gltf_need_whole(gltf, sparse, "count");
    if (!count)
        return !gltf->result;
    if (count > accessor->count)
        return pen_gltf_bad(gltf, sparse, "replaces %u elements of %u", count, accessor->count);
    pen_json indices_object = pen_gltf_need(gltf, sparse, "indices", PEN_JSON_OBJECT);
    pen_json values_object = pen_gltf_need(gltf, sparse, "values", PEN_JSON_OBJECT);
    size_t index_size =
        component_size(read_component_type(gltf, indices_object, GLTF_UNSIGNED_INT));
    const uint8_t *indices = find_elements(gltf, indices_object, count, index_size, NULL);
    const uint8_t *values = find_elements(gltf, values_object, count, size, NULL);
    uint8_t *dense = pen_gltf_temporary(gltf, sparse, accessor->count, size);
    if (!indices || !values || !dense)
        return false;
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = unsigned_at(indices + i * index_size, index_size);
        if (index >= accessor->count)
            return pen_gltf_bad(gltf, indices_object, "index %zu is %u, but there are %u elements",
                                i, index, accessor->count);
        memcpy(dense + index * size, values + i * size, size);
    }
    accessor->data = dense;
    accessor->stride = size;
    return true;
}

static bool read_accessor(pen_gltf *gltf, pen_json object, pen_gltf_accessor *accessor) {
    static const uint8_t zeros[16 * sizeof(float)];
    static const float largest[] = {127, 255, 32767, 65535, 2147483647.0f, 4294967295.0f, 1};
    uint32_t type = read_component_type(gltf, object, GLTF_FLOAT);
    pen_json shape = pen_gltf_need(gltf, object, "type", PEN_JSON_STRING);
    accessor->width = type_widths[pen_gltf_choose(gltf, shape, type_names)];
    accessor->count = pen_gltf_need_whole(gltf, object, "count");
    bool normalized = pen_json_is_true(pen_gltf_get(gltf, object, "normalized", PEN_JSON_BOOLEAN));
    if (gltf->result)
        return false;
    accessor->component_type = type;
    accessor->is_signed = type == GLTF_BYTE || type == GLTF_SHORT || type == GLTF_INT;
    accessor->divisor = normalized ? largest[type - GLTF_BYTE] : 1;
    size_t size = component_size(type) * accessor->width;
    accessor->data = zeros;
    if (pen_json_exists(pen_gltf_get(gltf, object, "bufferView", PEN_JSON_NUMBER)))
        accessor->data = find_elements(gltf, object, accessor->count, size, &accessor->stride);
    pen_json sparse = pen_gltf_get(gltf, object, "sparse", PEN_JSON_OBJECT);
    return !gltf->result &&
           (!pen_json_exists(sparse) || apply_sparse(gltf, sparse, size, accessor));
}

pen_gltf_accessor *pen_gltf_find_accessor(pen_gltf *gltf, pen_json reference, uint32_t narrowest,
                                          uint32_t widest) {
    uint32_t index = pen_gltf_index(gltf, reference, GLTF_ACCESSORS);
    pen_gltf_accessor *accessors = pen_gltf_states(gltf, GLTF_ACCESSORS, sizeof *accessors);
    if (!accessors || index == PEN_INDEX_NONE)
        return NULL;
    pen_json object = gltf->objects[GLTF_ACCESSORS][index];
    pen_gltf_accessor *accessor = &accessors[index];
    if (!accessor->data && !read_accessor(gltf, object, accessor)) {
        accessor->data = NULL;
        pen_gltf_blame(gltf, reference);
        return NULL;
    }
    if (accessor->width >= narrowest && accessor->width <= widest)
        return accessor;
    pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, reference, "accessors[%u] has the type %s, not %s",
                  index, pen_gltf_text(gltf, pen_json_get(object, "type")).text,
                  type_names[PEN_MIN(narrowest, 5) - 1]);
    return NULL;
}

static inline float component_at(const pen_gltf_accessor *accessor, const uint8_t *at,
                                 size_t size) {
    uint32_t bits = unsigned_at(at, size);
    float value;
    if (accessor->component_type == GLTF_FLOAT)
        memcpy(&value, &bits, sizeof value);
    else if (accessor->is_signed && bits >> (8 * size - 1))
        value = (float)((int64_t)bits - (INT64_C(1) << 8 * size));
    else
        value = (float)bits;
    return accessor->divisor == 1 ? value : PEN_MAX(value / accessor->divisor, -1);
}

bool pen_gltf_read_floats(const pen_gltf_accessor *accessor, const uint32_t *picks, size_t count,
                          uint32_t width, float *out) {
    const pen_gltf_accessor source = *accessor; /* which the writes cannot alias */
    size_t size = component_size(source.component_type);
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *element = source.data + (picks ? picks[i] : i) * source.stride;
        for (size_t k = 0; k < width; k++) {
            float value = k < source.width ? component_at(&source, element + k * size, size) : 1;
            finite &= isfinite(value);
            *out++ = value;
        }
    }
    return finite;
}

float *pen_gltf_copy_floats(pen_gltf *gltf, pen_json reference, const pen_gltf_accessor *accessor) {
    float *values =
        pen_gltf_allocate(gltf, reference, accessor->count, accessor->width * sizeof *values);
    if (!values || pen_gltf_read_floats(accessor, NULL, accessor->count, accessor->width, values))
        return values;
    free(values);
    pen_gltf_fail(gltf, PEN_ERROR_BAD_FILE, reference, "holds a number that is not finite");
    return NULL;
}

void pen_gltf_read_indices(const pen_gltf_accessor *accessor, uint32_t *out) {
    size_t size = component_size(accessor->component_type), stride = accessor->stride;
    const uint8_t *data = accessor->data;
    for (size_t i = 0, count = accessor->count; i < count; i++)
        out[i] = unsigned_at(data + i * stride, size);
}
