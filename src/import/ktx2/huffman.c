#include "import/ktx2/huffman.h"

static void add_quick_code(pen_huffman *table, unsigned code, unsigned length, uint16_t symbol) {
    unsigned reversed = 0; /* the stream has a code's highest bit first */
    for (unsigned bit = 0; bit < length; bit++)
        reversed = reversed << 1 | (code >> bit & 1);
    for (unsigned i = reversed; i < PEN_COUNT_OF(table->quick); i += 1u << length) {
        table->quick[i].symbol = symbol;
        table->quick[i].length = (uint16_t)length;
    }
}

/* As in RFC 1951, 3.2.2: shorter codes come first, and those of one length in their symbols' order.
 */
static bool build(pen_huffman *table, const uint8_t *lengths, unsigned count) {
    memset(table->counts, 0, sizeof table->counts);
    memset(table->quick, 0, sizeof table->quick);
    for (unsigned length = 1, code = 0, placed = 0; length <= PEN_HUFFMAN_LONGEST;
         length++, code *= 2)
        for (unsigned symbol = 0; symbol < count; symbol++) {
            if (lengths[symbol] != length)
                continue;
            if (code >> length)
                return false;
            if (length <= PEN_HUFFMAN_QUICK_BITS)
                add_quick_code(table, code, length, (uint16_t)symbol);
            table->symbols[placed++] = (uint16_t)symbol;
            table->counts[length]++;
            code++;
        }
    return true;
}

uint32_t pen_huffman_decode(const pen_huffman *table, pen_bits *in) {
    uint32_t ahead = pen_bits_peek(in, PEN_HUFFMAN_QUICK_BITS);
    if (table->quick[ahead].length) {
        in->position += table->quick[ahead].length;
        return table->quick[ahead].symbol;
    }
    /* `rank` is the code so far, less the first code of its length. */
    for (uint32_t length = 1, rank = 0, shorter = 0; length <= PEN_HUFFMAN_LONGEST; length++) {
        rank = 2 * rank + pen_bits_take(in, 1);
        if (rank < table->counts[length])
            return table->symbols[shorter + rank];
        rank -= table->counts[length];
        shorter += table->counts[length];
    }
    return PEN_NO_SYMBOL;
}

/* The lengths of a table's codes are themselves coded, with four more symbols for runs. */
static bool read_length_code(pen_huffman *table, pen_bits *in) {
    static const uint8_t order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                    11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t lengths[sizeof order] = {0};
    unsigned given = pen_bits_take(in, 5);
    if (!given || given > sizeof order)
        return false;
    for (unsigned i = 0; i < given; i++)
        lengths[order[i]] = (uint8_t)pen_bits_take(in, 3);
    return build(table, lengths, sizeof order);
}

bool pen_huffman_read(pen_huffman *table, pen_bits *in) {
    static const struct {
        uint8_t bits, shortest;
        bool repeats; /* the length before it; otherwise it is of zeros */
    } runs[] = {{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}};
    uint8_t lengths[PEN_COUNT_OF(table->symbols)];
    unsigned count = pen_bits_take(in, PEN_HUFFMAN_SYMBOL_BITS);
    if (count && !read_length_code(table, in))
        return false;
    for (unsigned done = 0; done < count;) {
        uint32_t symbol = pen_huffman_decode(table, in);
        if (symbol == PEN_NO_SYMBOL)
            return false;
        if (symbol <= PEN_HUFFMAN_LONGEST) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        unsigned kind = symbol - PEN_HUFFMAN_LONGEST - 1;
        unsigned run = runs[kind].shortest + pen_bits_take(in, runs[kind].bits);
        if (run > count - done || (runs[kind].repeats && (!done || !lengths[done - 1])))
            return false;
        memset(lengths + done, runs[kind].repeats ? lengths[done - 1] : 0, run);
        done += run;
    }
    return build(table, lengths, count);
}
