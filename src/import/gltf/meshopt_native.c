#include "import/gltf/meshopt.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

/* ---- What KHR_meshopt_compression adds to the EXT form, which the packaged library predates */

enum { VERSION_1 = 0xA1, GROUP = 16, LARGEST_BLOCK = 256, SHORTEST_TAIL = 24 };

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

static const uint8_t *take(cursor *in, size_t size) {
    if (size > (size_t)(in->end - in->at))
        return NULL;
    in->at += size;
    return in->at - size;
}

/* A delta with all its bits set stands for a whole byte, which follows the group. */
static bool unpack_group(cursor *in, unsigned bits, uint8_t deltas[GROUP]) {
    const uint8_t *packed = take(in, GROUP * bits / 8);
    unsigned mask = (1u << bits) - 1;
    for (unsigned i = 0; packed && i < GROUP; i++) {
        unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)(bits ? packed[i * bits / 8] >> shift & mask : 0);
        if (bits && bits < 8 && deltas[i] == mask) {
            const uint8_t *whole = take(in, 1);
            if (!whole)
                return false;
            deltas[i] = *whole;
        }
    }
    return packed != NULL;
}

static bool unpack_deltas(cursor *in, unsigned control, size_t count, uint8_t *deltas) {
    static const unsigned widths[] = {0, 1, 2, 4, 8};
    if (control == 2) {
        memset(deltas, 0, count);
        return true;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *head = take(in, control == 3 ? count : (groups + 3) / 4);
    if (head && control == 3)
        memcpy(deltas, head, count);
    for (size_t i = 0; head && control < 2 && i < groups; i++)
        if (!unpack_group(in, widths[control + (head[i / 4] >> 2 * (i % 4) & 3)],
                          deltas + GROUP * i))
            return false;
    return head != NULL;
}

/* A channel is four bytes: of 8-bit or 16-bit zigzag differences, or one rotated exclusive or. */
static uint32_t apply_delta(uint32_t previous, uint32_t delta, unsigned mode) {
    if ((mode & 15) == 2)
        return previous ^ (delta >> (mode >> 4) | delta << ((32 - (mode >> 4)) & 31));
    unsigned bits = mode ? 16 : 8;
    uint32_t mask = (1u << bits) - 1, sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        sum |= (((previous >> shift) + (zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1)) & mask)
               << shift;
    }
    return sum;
}

static bool decode_block(cursor *in, size_t count, size_t stride, const uint8_t *modes,
                         const uint8_t *previous, uint8_t *out) {
    const uint8_t *controls = take(in, stride / 4);
    for (size_t channel = 0; controls && channel < stride / 4; channel++) {
        uint8_t deltas[4][LARGEST_BLOCK];
        if (modes[channel] > 1 && (modes[channel] & 15) != 2)
            return false;
        for (unsigned byte = 0; byte < 4; byte++)
            if (!unpack_deltas(in, controls[channel] >> 2 * byte & 3, count, deltas[byte]))
                return false;
        uint32_t value;
        memcpy(&value, previous + 4 * channel, sizeof value);
        for (size_t i = 0; i < count; i++) {
            uint32_t delta = 0;
            for (unsigned byte = 0; byte < 4; byte++)
                delta |= (uint32_t)deltas[byte][i] << 8 * byte;
            value = apply_delta(value, delta, modes[channel]);
            memcpy(out + i * stride + 4 * channel, &value, sizeof value);
        }
    }
    return controls != NULL;
}

static bool decode_version_1(const pen_meshopt_stream *stream, uint8_t *out) {
    size_t stride = stream->stride, tail = stride + stride / 4;
    size_t padded_tail = tail < SHORTEST_TAIL ? SHORTEST_TAIL : tail;
    if (stream->size <= padded_tail)
        return false;
    const uint8_t *end = stream->bytes + stream->size, *baseline = end - tail;
    cursor in = {stream->bytes + 1, end - padded_tail};
    size_t block = stride <= 32 ? LARGEST_BLOCK : 8192 / stride / GROUP * GROUP;
    for (size_t first = 0; first < stream->count; first += block) {
        size_t left = stream->count - first;
        const uint8_t *previous = first ? out + (first - 1) * stride : baseline;
        if (!decode_block(&in, left < block ? left : block, stride, baseline + stride, previous,
                          out + first * stride))
            return false;
    }
    return in.at == in.end;
}

/* YCoCg, whose precision the highest set bit of alpha tells. */
static void decode_color(uint8_t *color, size_t component_size) {
    int32_t in[4], largest = component_size == 1 ? 0xFF : 0xFFFF, one = 1;
    for (size_t i = 0; i < 4; i++) {
        in[i] = component_size == 1 ? color[i] : color[2 * i] | color[2 * i + 1] << 8;
        if ((i == 1 || i == 2) && in[i] > largest / 2)
            in[i] -= largest + 1;
    }
    while (one < in[3])
        one = 2 * one + 1;
    int32_t rgba[4] = {in[0] + in[1] - in[2], in[0] + in[2], in[0] - in[1] - in[2],
                       (in[3] << 1 & one) | (in[3] & 1)};
    for (size_t i = 0; i < 4; i++) {
        uint32_t scaled = (uint32_t)llround((double)rgba[i] * largest / one);
        memcpy(color + i * component_size, &scaled, component_size);
    }
}

/* ---- The library's part */

static bool decode_attributes(const pen_meshopt_stream *stream, uint8_t *out) {
    size_t count = stream->count, stride = stream->stride;
    if (stream->size && stream->bytes[0] == VERSION_1
            ? !decode_version_1(stream, out)
            : meshopt_decodeVertexBuffer(out, count, stride, stream->bytes, stream->size))
        return false;
    if (stream->filter == PEN_MESHOPT_OCTAHEDRAL)
        meshopt_decodeFilterOct(out, count, stride);
    else if (stream->filter == PEN_MESHOPT_QUATERNION)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (stream->filter == PEN_MESHOPT_EXPONENTIAL)
        meshopt_decodeFilterExp(out, count, stride);
    for (size_t i = 0; stream->filter == PEN_MESHOPT_COLOR && i < count; i++)
        decode_color(out + i * stride, stride / 4);
    return true;
}

bool pen_meshopt_decode(const pen_meshopt_stream *stream, uint8_t *out) {
    if (stream->mode == PEN_MESHOPT_ATTRIBUTES)
        return decode_attributes(stream, out);
    if (stream->mode == PEN_MESHOPT_TRIANGLES)
        return !meshopt_decodeIndexBuffer(out, stream->count, stream->stride, stream->bytes,
                                          stream->size);
    return !meshopt_decodeIndexSequence(out, stream->count, stream->stride, stream->bytes,
                                        stream->size);
}
