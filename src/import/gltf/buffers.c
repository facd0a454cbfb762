#include "import/gltf/buffers.h"

#include "import/budget.h"
#include "import/gltf/meshopt.h"

#include <string.h>
#include <strings.h>

/* ---- URIs */

enum { BASE64_SKIP = 64, BASE64_BAD = 128 };

static void make_base64_table(uint8_t table[256]) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(table, BASE64_BAD, 256);
    for (uint8_t i = 0; i < 64; i++)
        table[(uint8_t)digits[i]] = i;
    table['-'] = table['+'];
    table['_'] = table['/'];
    table['='] = table[' '] = table['\t'] = table['\r'] = table['\n'] = BASE64_SKIP;
}

/* Takes four digits at a time for as long as nothing else is among them. */
static const char *decode_groups(const uint8_t table[256], const char *text, uint8_t **decoded) {
    const uint8_t *at = (const uint8_t *)text;
    uint8_t *out = *decoded;
    for (size_t groups = strlen(text) / 4; groups--; at += 4, out += 3) {
        uint32_t a = table[at[0]], b = table[at[1]], c = table[at[2]], d = table[at[3]];
        if ((a | b | c | d) >= BASE64_SKIP)
            break;
        out[0] = (uint8_t)(a << 2 | b >> 4);
        out[1] = (uint8_t)(b << 4 | c >> 2);
        out[2] = (uint8_t)(c << 6 | d);
    }
    *decoded = out;
    return (const char *)at;
}

/* Decodes in place, since the bytes never overtake the text. */
static bool decode_data_uri(pen_gltf *gltf, pen_json uri, char *text, pen_gltf_span *bytes) {
    static const char marker[] = ";base64,";
    const char *comma = strchr(text, ',');
    size_t header = comma ? (size_t)(comma + 1 - text) : 0;
    if (header < strlen(marker) ||
        strncasecmp(text + header - strlen(marker), marker, strlen(marker)) != 0)
        return pen_gltf_bad(gltf, uri, "the data URI is not in base64");
    uint8_t table[256], *out = (uint8_t *)text;
    make_base64_table(table);
    uint32_t pending = 0, bits = 0;
    for (const char *at = decode_groups(table, text + header, &out); *at; at++) {
        uint8_t digit = table[(uint8_t)*at];
        if (digit == BASE64_BAD)
            return pen_gltf_bad(gltf, uri, "character %td of the data URI is not base64",
                                at - text + 1);
        if (digit == BASE64_SKIP)
            continue;
        pending = pending << 6 | digit;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            *out++ = (uint8_t)(pending >> bits);
        }
    }
    *bytes = (pen_gltf_span){(uint8_t *)text, (size_t)(out - (uint8_t *)text)};
    return true;
}

bool pen_gltf_is_data_uri(pen_json uri) {
    size_t length;
    const char *source = pen_json_source(uri, &length);
    return length >= 5 && !strncasecmp(source, "data:", 5);
}

bool pen_gltf_read_uri(pen_gltf *gltf, pen_json uri, pen_gltf_file kind, pen_gltf_span *bytes) {
    *bytes = (pen_gltf_span){0};
    char *text = pen_json_string(uri);
    if (!text)
        return pen_gltf_fail(gltf, PEN_ERROR_OUT_OF_MEMORY, uri, "out of memory");
    /* A damaged buffer is tried again by each part that needs it. */
    if (!pen_gltf_keep(gltf, text) || !pen_gltf_spend(gltf, uri, strlen(text)))
        return false;
    if (pen_gltf_is_data_uri(uri))
        return decode_data_uri(gltf, uri, text, bytes);

    pen_bytes file;
    pen_result result = kind != GLTF_IMAGE_FILE
                            ? pen_import_read(gltf->import, text, NULL, &file, NULL)
                            : pen_import_read_image(gltf->import, text, NULL, &file, NULL);
    if (result == PEN_ERROR_IO && kind != GLTF_BUFFER_FILE)
        return pen_gltf_warn(gltf, result, uri, "%s", pen_last_error());
    if (result)
        return pen_gltf_fail(gltf, result, uri, "%s", pen_last_error());
    const uint8_t *kept = pen_import_keep_file(gltf->import, file);
    if (!kept)
        return pen_gltf_fail(gltf, PEN_ERROR_OUT_OF_MEMORY, uri, "out of memory");
    *bytes = (pen_gltf_span){kept, file.size};
    return true;
}

/* ---- Buffers */

static bool read_buffer(pen_gltf *gltf, uint32_t index, pen_gltf_span *bytes) {
    enum { PADDING = 3 }; /* which some exporters count but do not write */
    pen_json buffer = gltf->objects[GLTF_BUFFERS][index];
    pen_json uri = pen_gltf_get(gltf, buffer, "uri", PEN_JSON_STRING);
    pen_json length = pen_gltf_get(gltf, buffer, "byteLength", PEN_JSON_NUMBER);
    uint32_t claimed = pen_gltf_whole(gltf, length, 0);
    if (pen_json_exists(uri) && !pen_json_equals(uri, "")) {
        if (!pen_gltf_read_uri(gltf, uri, GLTF_BUFFER_FILE, bytes))
            return false;
    } else if (gltf->binary_chunk.data && index == 0) {
        *bytes = gltf->binary_chunk;
    } else {
        return pen_gltf_bad(gltf, buffer, "has no \"uri\", and is not a GLB's binary chunk");
    }
    if (claimed > (uint64_t)bytes->size + PADDING)
        return pen_gltf_bad(gltf, length, "claims %u bytes, but the data has only %zu", claimed,
                            bytes->size);
    return !gltf->result;
}

/* The part of a buffer that the object's "buffer", "byteOffset" and "byteLength" give. */
static bool read_range(pen_gltf *gltf, pen_json object, pen_gltf_span *bytes) {
    uint32_t index = pen_gltf_need_index(gltf, object, "buffer", GLTF_BUFFERS);
    uint32_t offset = pen_gltf_get_whole(gltf, object, "byteOffset", 0);
    uint32_t length = pen_gltf_need_whole(gltf, object, "byteLength");
    pen_gltf_span *buffers = pen_gltf_states(gltf, GLTF_BUFFERS, sizeof *buffers);
    if (!buffers)
        return false;
    if (!buffers[index].data && !read_buffer(gltf, index, &buffers[index])) {
        buffers[index].data = NULL;
        return false;
    }
    uint64_t end = (uint64_t)offset + length;
    if (end > buffers[index].size)
        return pen_gltf_bad(gltf, object, "ends at byte %llu, but buffers[%u] has %zu",
                            (unsigned long long)end, index, buffers[index].size);
    *bytes = (pen_gltf_span){buffers[index].data + offset, length};
    return true;
}

/* ---- Views */

static bool stride_suits(const pen_meshopt_stream *stream) {
    size_t stride = stream->stride;
    if (stream->mode != PEN_MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && stream->filter == PEN_MESHOPT_NONE;
    if (stream->filter == PEN_MESHOPT_NONE || stream->filter == PEN_MESHOPT_EXPONENTIAL)
        return stride >= 4 && stride <= 256 && stride % 4 == 0;
    return stride == 8 || (stride == 4 && stream->filter != PEN_MESHOPT_QUATERNION);
}

static bool decompress(pen_gltf *gltf, pen_json extension, pen_gltf_span *bytes) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    pen_meshopt_stream stream = {0};
    stream.count = pen_gltf_need_whole(gltf, extension, "count");
    stream.stride = pen_gltf_need_whole(gltf, extension, "byteStride");
    stream.mode =
        pen_gltf_choose(gltf, pen_gltf_need(gltf, extension, "mode", PEN_JSON_STRING), modes);
    stream.filter =
        pen_gltf_choose(gltf, pen_gltf_get(gltf, extension, "filter", PEN_JSON_STRING), filters);
    if (!stride_suits(&stream))
        return pen_gltf_bad(gltf, extension, "a byteStride of %zu does not suit %s with filter %s",
                            stream.stride, modes[stream.mode], filters[stream.filter]);
    if (stream.mode == PEN_MESHOPT_TRIANGLES && stream.count % 3)
        return pen_gltf_bad(gltf, extension, "%zu indices are not whole triangles", stream.count);
    pen_gltf_span packed;
    if (!read_range(gltf, extension, &packed))
        return false;
    stream.bytes = packed.data;
    stream.size = packed.size;
    uint8_t *out = pen_gltf_temporary(gltf, extension, stream.count, stream.stride);
    if (!out || !pen_meshopt_decode(&stream, out))
        return pen_gltf_bad(gltf, extension, "the compressed data is damaged");
    *bytes = (pen_gltf_span){out, stream.count * stream.stride};
    return true;
}

static bool read_view(pen_gltf *gltf, pen_json object, pen_gltf_view *view) {
    view->stride = pen_gltf_get_whole(gltf, object, "byteStride", 0);
    pen_json meshopt =
        pen_gltf_get(gltf, object, "extensions/KHR_meshopt_compression", PEN_JSON_OBJECT);
    if (!pen_json_exists(meshopt))
        meshopt = pen_gltf_get(gltf, object, "extensions/EXT_meshopt_compression", PEN_JSON_OBJECT);
    return pen_json_exists(meshopt) ? decompress(gltf, meshopt, &view->bytes)
                                    : read_range(gltf, object, &view->bytes);
}

const pen_gltf_view *pen_gltf_need_view(pen_gltf *gltf, pen_json object) {
    uint32_t index = pen_gltf_need_index(gltf, object, "bufferView", GLTF_BUFFER_VIEWS);
    pen_gltf_view *views = pen_gltf_states(gltf, GLTF_BUFFER_VIEWS, sizeof *views);
    if (!views || (!views[index].bytes.data &&
                   !read_view(gltf, gltf->objects[GLTF_BUFFER_VIEWS][index], &views[index])))
        return NULL;
    return &views[index];
}
