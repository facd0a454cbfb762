/* BasisLZ's canonical Huffman codes. */
#ifndef PEN_IMPORT_KTX2_HUFFMAN_H
#define PEN_IMPORT_KTX2_HUFFMAN_H

#include "import/ktx2/blocks.h"

enum { PEN_HUFFMAN_LONGEST = 16, PEN_HUFFMAN_QUICK_BITS = 10, PEN_HUFFMAN_SYMBOL_BITS = 14 };
/* What bits that are no code decode to: more than any symbol or index. */
enum { PEN_NO_SYMBOL = 1 << 20 };

typedef struct pen_huffman {
    uint16_t counts[PEN_HUFFMAN_LONGEST + 1];       /* of the codes of each length */
    uint16_t symbols[1 << PEN_HUFFMAN_SYMBOL_BITS]; /* in the order of their codes */
    struct {
        uint16_t symbol, length; /* 0 for a longer code */
    } quick[1 << PEN_HUFFMAN_QUICK_BITS];
} pen_huffman;

/* Reads a table, or gives false if it is damaged. */
bool pen_huffman_read(pen_huffman *table, pen_bits *in);
uint32_t pen_huffman_decode(const pen_huffman *table, pen_bits *in);

#endif
