/* UASTC blocks to RGBA, after the Khronos Data Format Specification's chapter on them. */
#include "import/ktx2/blocks.h"

/* Each texel's subset, row by row. */
typedef char pattern[PEN_BLOCK_TEXELS + 1];

static const pattern one_subset[] = {"0000000000000000"};
static const pattern two_subsets[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
    "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
    "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
    "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
    "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
    "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
    "1111000011110000", "1001001101101100"};
static const pattern mode_7_subsets[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
    "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
    "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
    "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
    "1111111110001000", "0011011011001000", "1111011100000000"};
static const pattern three_subsets[] = {"0000000011221122", "1111111100002222", "1111000000002222",
                                        "1111222200000000", "1120112011201120", "0112011201120112",
                                        "0211021102110211", "2000200021112111", "2012201220122012",
                                        "1111000022221111", "0022001100110022"};

typedef struct partitions {
    const pattern *patterns;
    uint8_t count, index_bits, subsets;
} partitions;

static const partitions WHOLE = {one_subset, 1, 0, 1};
static const partitions HALVES = {two_subsets, PEN_COUNT_OF(two_subsets), 5, 2};
static const partitions MODE_7_HALVES = {mode_7_subsets, PEN_COUNT_OF(mode_7_subsets), 5, 2};
static const partitions THIRDS = {three_subsets, PEN_COUNT_OF(three_subsets), 4, 3};

enum { LUMA_ALPHA = 2, RGB = 3, RGBA = 4 };
enum { BITS_ALONE = 1, TRITS = 3, QUINTS = 5 };
enum { SOLID_CODE = 0x17, SOLID_CODE_BITS = 5, MOST_ENDPOINTS = 18, ALPHA = 3 };

typedef struct mode {
    uint8_t code, code_bits;
    uint8_t hint_bits; /* for transcoders to other block formats */
    uint8_t channels, planes;
    uint8_t radix, endpoint_bits; /* an endpoint is a digit of this radix, and so many bits */
    uint8_t weight_bits;
    const partitions *partitions;
} mode;

/* Modes 0 to 18, but for 8, which is one colour. */
static const mode modes[] = {
    {0x01, 4, 15, RGB, 1, TRITS, 6, 4, &WHOLE},
    {0x35, 6, 15, RGB, 1, BITS_ALONE, 8, 2, &WHOLE},
    {0x1d, 5, 15, RGB, 1, BITS_ALONE, 4, 3, &HALVES},
    {0x03, 5, 15, RGB, 1, TRITS, 2, 2, &THIRDS},
    {0x13, 5, 15, RGB, 1, QUINTS, 3, 2, &HALVES},
    {0x0b, 5, 15, RGB, 1, BITS_ALONE, 8, 3, &WHOLE},
    {0x1b, 5, 15, RGB, 2, QUINTS, 5, 2, &WHOLE},
    {0x07, 5, 15, RGB, 1, QUINTS, 3, 2, &MODE_7_HALVES},
    {0x0f, 5, 23, RGBA, 1, BITS_ALONE, 4, 2, &HALVES},
    {0x02, 3, 17, RGBA, 1, TRITS, 4, 4, &WHOLE},
    {0x00, 2, 17, RGBA, 2, TRITS, 4, 2, &WHOLE},
    {0x06, 3, 17, RGBA, 1, TRITS, 6, 3, &WHOLE},
    {0x1f, 5, 23, RGBA, 2, BITS_ALONE, 8, 1, &WHOLE},
    {0x0d, 5, 23, RGBA, 1, BITS_ALONE, 8, 2, &WHOLE},
    {0x05, 7, 23, LUMA_ALPHA, 1, BITS_ALONE, 8, 4, &WHOLE},
    {0x15, 6, 23, LUMA_ALPHA, 1, BITS_ALONE, 8, 2, &HALVES},
    {0x25, 6, 23, LUMA_ALPHA, 2, BITS_ALONE, 8, 2, &WHOLE},
    {0x09, 4, 15, RGB, 1, BITS_ALONE, 5, 5, &WHOLE},
};

/* Widens a value by repeating its bits. */
static unsigned replicate(unsigned value, unsigned from, unsigned to) {
    value <<= to - from;
    for (; from < to; from *= 2)
        value |= value >> from;
    return value;
}

/* ASTC's rule: the lowest bit mirrors the range, the others spread over nine bits, and the digit
 * steps between them. Here the count of bits is enough to tell the range. */
static unsigned unquantize(const mode *form, unsigned digit, unsigned bits) {
    if (form->radix == BITS_ALONE)
        return replicate(bits, form->endpoint_bits, 8);
    unsigned mirror = bits & 1 ? 0x1ff : 0, high = bits >> 1, value;
    switch (form->endpoint_bits) {
    case 2:
        value = digit * 93 + high * 0x116;
        break;
    case 3:
        value = digit * 26 + (high << 7 | high << 1 | high >> 1);
        break;
    case 4:
        value = digit * 22 + (high << 6 | high);
        break;
    case 5:
        value = digit * 6 + (high << 5 | high >> 3);
        break;
    default:
        value = digit * 5 + (high << 4 | high >> 4);
    }
    return (mirror & 0x80) | (value ^ mirror) >> 2;
}

/* Five trits or three quints make one number; the last group may be short. */
static void read_digits(pen_bits *in, unsigned radix, unsigned count, uint8_t *digits) {
    static const uint8_t trit_bits[] = {0, 2, 4, 5, 7, 8}, quint_bits[] = {0, 3, 5, 7};
    for (unsigned done = 0; done < count;) {
        unsigned group = PEN_MIN(count - done, radix == TRITS ? 5u : 3u);
        unsigned packed = pen_bits_take(in, (radix == TRITS ? trit_bits : quint_bits)[group]);
        for (; group--; packed /= radix)
            digits[done++] = (uint8_t)(packed % radix);
    }
}

/* For each subset and each of RGBA, the low and the high end. */
typedef struct endpoints {
    uint8_t of[3][4][2];
} endpoints;

static endpoints read_endpoints(pen_bits *in, const mode *form) {
    uint8_t digits[MOST_ENDPOINTS] = {0};
    const uint8_t *digit = digits;
    if (form->radix != BITS_ALONE)
        read_digits(in, form->radix, 2u * form->channels * form->partitions->subsets, digits);
    endpoints ends;
    memset(&ends, 255, sizeof ends);
    for (unsigned subset = 0; subset < form->partitions->subsets; subset++) {
        uint8_t(*pairs)[2] = ends.of[subset];
        for (unsigned i = 0; i < 2u * form->channels; i++)
            pairs[i / 2][i % 2] =
                (uint8_t)unquantize(form, *digit++, pen_bits_take(in, form->endpoint_bits));
        if (form->channels == LUMA_ALPHA) {
            memcpy(pairs[ALPHA], pairs[1], 2);
            memcpy(pairs[1], pairs[0], 2);
            memcpy(pairs[2], pairs[0], 2);
        }
    }
    return ends;
}

/* From 0 to 64. The first texel of a subset leaves out its highest bit, which is 0. */
static unsigned read_weight(pen_bits *in, const mode *form, bool is_anchor) {
    unsigned weight =
        replicate(pen_bits_take(in, form->weight_bits - is_anchor), form->weight_bits, 6);
    return weight + (weight > 32);
}

static bool decode_interpolated(pen_bits *in, const mode *form, uint8_t texels[][4]) {
    in->position = form->code_bits + form->hint_bits;
    unsigned index = pen_bits_take(in, form->partitions->index_bits);
    if (index >= form->partitions->count)
        return false;
    const char *subsets = form->partitions->patterns[index];
    unsigned second_plane =
        form->planes == 2 && form->channels != LUMA_ALPHA ? pen_bits_take(in, 2) : ALPHA;
    endpoints ends = read_endpoints(in, form);
    for (unsigned texel = 0, seen = 0; texel < PEN_BLOCK_TEXELS; texel++) {
        unsigned subset = (unsigned)(subsets[texel] - '0');
        bool is_anchor = !(seen >> subset & 1);
        seen |= 1u << subset;
        unsigned first = read_weight(in, form, is_anchor);
        unsigned second = form->planes == 2 ? read_weight(in, form, is_anchor) : first;
        for (unsigned c = 0; c < 4; c++) {
            const uint8_t *pair = ends.of[subset][c];
            unsigned weight = c == second_plane ? second : first;
            texels[texel][c] =
                (uint8_t)((257 * (pair[0] * (64 - weight) + pair[1] * weight) + 32) >> 14);
        }
    }
    return true;
}

static bool decode_block(const uint8_t *block, uint8_t texels[][4]) {
    pen_bits in = {{block, PEN_UASTC_BLOCK_BYTES}, 0};
    if (pen_bits_peek(&in, SOLID_CODE_BITS) == SOLID_CODE) {
        in.position = SOLID_CODE_BITS;
        for (int c = 0; c < 4; c++)
            texels[0][c] = (uint8_t)pen_bits_take(&in, 8);
        for (int texel = 1; texel < PEN_BLOCK_TEXELS; texel++)
            memcpy(texels[texel], texels[0], 4);
        return true;
    }
    for (const mode *form = modes; form < modes + PEN_COUNT_OF(modes); form++)
        if ((block[0] & ((1u << form->code_bits) - 1)) == form->code)
            return decode_interpolated(&in, form, texels);
    return false;
}

pen_result pen_uastc_decode(const uint8_t *blocks, pen_pixels *pixels) {
    size_t columns = pen_blocks_along(pixels->width), rows = pen_blocks_along(pixels->height);
    for (size_t row = 0; row < rows && !pen_is_cancelled(); row++)
        for (size_t column = 0; column < columns; column++, blocks += PEN_UASTC_BLOCK_BYTES) {
            uint8_t texels[PEN_BLOCK_TEXELS][4];
            if (!decode_block(blocks, texels))
                return pen_bad_image("block %zu of row %zu is not UASTC", column, row);
            pen_block_window out = pen_block_at(pixels, column, row);
            for (size_t y = 0; y < out.height; y++)
                memcpy(out.first + y * out.row_bytes, texels[PEN_BLOCK_SIDE * y], 4 * out.width);
        }
    return PEN_OK;
}
