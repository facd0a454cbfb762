/* ETC1S under BasisLZ to RGBA, after the KTX specification's appendices. A block is two indices,
 * into codebooks of endpoints and of selectors that all of a file's images share. */
#include "import/ktx2/huffman.h"

typedef struct global_header {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_size, selectors_size, tables_size, extended_size;
} global_header;

typedef struct image_header {
    uint32_t flags;
    struct {
        uint32_t offset, size;
    } slices[2]; /* colour, and alpha if it has a size */
} image_header;

enum { IS_P_FRAME = 2, HISTORY_SIZE_BITS = 13, MOST_ENTRIES = 1 << 16, MOST_COLUMNS = 1 << 14 };
enum { PREDICTIONS, ENDPOINT_DELTAS, SELECTORS, SELECTOR_RUNS, TABLE_COUNT };
enum { FROM_LEFT, FROM_ABOVE, FROM_ABOVE_LEFT, FROM_DELTA };
enum { REPEAT_PREDICTION = 256, LONG_RUN = 63, SHORTEST_RUN = 3 };

typedef struct codebooks {
    uint32_t endpoint_count, selector_count, history_size;
    pen_huffman tables[TABLE_COUNT];
    uint8_t palettes[MOST_ENTRIES][4][4]; /* for each endpoint, the RGBA that each selector gives */
    uint8_t selectors[MOST_ENTRIES][4];   /* a byte a row, two bits a texel */
} codebooks;

static bool read_tables(codebooks *books, pen_bits *in) {
    for (int i = 0; i < TABLE_COUNT; i++)
        if (!pen_huffman_read(&books->tables[i], in))
            return false;
    return true;
}

static void make_palette(const uint32_t color[3], uint32_t intensity, uint8_t palette[4][4]) {
    static const int steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                    {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int *step = steps[intensity];
    const int modifiers[] = {-step[1], -step[0], step[0], step[1]};
    for (int selector = 0; selector < 4; selector++) {
        for (int c = 0; c < 3; c++) {
            int value = (int)(color[c] << 3 | color[c] >> 2) + modifiers[selector];
            palette[selector][c] = (uint8_t)PEN_MIN(PEN_MAX(value, 0), 255);
        }
        palette[selector][3] = 255;
    }
}

static bool read_endpoints(codebooks *books, pen_bits in) {
    enum { INTENSITY_DELTAS = 3 }; /* the tables before it are for dark, middle and light values */
    if (!read_tables(books, &in))
        return false;
    bool is_grey = pen_bits_take(&in, 1);
    uint32_t color[3] = {16, 16, 16}, intensity = 0, all_deltas = 0;
    for (uint32_t i = 0; i < books->endpoint_count; i++) {
        uint32_t delta = pen_huffman_decode(&books->tables[INTENSITY_DELTAS], &in);
        intensity = (intensity + delta) & 7;
        all_deltas |= delta;
        for (int c = 0; c < (is_grey ? 1 : 3); c++) {
            delta = pen_huffman_decode(&books->tables[(color[c] > 9) + (color[c] > 21)], &in);
            color[c] = (color[c] + delta) & 31;
            all_deltas |= delta;
        }
        if (is_grey)
            color[1] = color[2] = color[0];
        make_palette(color, intensity, books->palettes[i]);
    }
    return all_deltas < PEN_NO_SYMBOL && !pen_bits_overran(&in);
}

static bool read_selectors(codebooks *books, pen_bits in) {
    if (pen_bits_take(&in, 2))
        return false;
    bool is_raw = pen_bits_take(&in, 1);
    pen_huffman *changes = books->tables;
    if (!is_raw && !pen_huffman_read(changes, &in))
        return false;
    for (uint32_t i = 0; i < books->selector_count; i++)
        for (int y = 0; y < 4; y++) {
            uint32_t row = is_raw || !i
                               ? pen_bits_take(&in, 8)
                               : pen_huffman_decode(changes, &in) ^ books->selectors[i - 1][y];
            if (row > UINT8_MAX)
                return false;
            books->selectors[i][y] = (uint8_t)row;
        }
    return !pen_bits_overran(&in);
}

static bool read_slice_tables(codebooks *books, pen_bits in) {
    if (!read_tables(books, &in))
        return false;
    books->history_size = pen_bits_take(&in, HISTORY_SIZE_BITS);
    return !pen_bits_overran(&in);
}

/* ---- Slices */

typedef struct slice {
    const codebooks *books;
    pen_bits in;
    uint32_t predictions;                  /* the latest: two bits for each of 2x2 blocks */
    uint64_t prediction_run, selector_run; /* how many repeats are still to come */
    uint32_t endpoint;                     /* the latest */
    uint32_t history_next;
    uint16_t history[1 << HISTORY_SIZE_BITS]; /* of selectors, roughly by how much they are used */
    uint8_t group_predictions[MOST_COLUMNS / 2];
    uint16_t endpoints[2][MOST_COLUMNS]; /* of an even row and an odd one */
} slice;

/* A number in chunks, each followed by a bit that tells whether there is another. */
static uint64_t read_run_length(pen_bits *in, unsigned chunk_bits) {
    uint64_t length = 0;
    for (unsigned shift = 0; shift < 32; shift += chunk_bits) {
        length |= (uint64_t)pen_bits_take(in, chunk_bits) << shift;
        if (!pen_bits_take(in, 1))
            break;
    }
    return length + SHORTEST_RUN;
}

static bool read_predictions(slice *s) {
    if (!s->prediction_run) {
        uint32_t symbol = pen_huffman_decode(&s->books->tables[PREDICTIONS], &s->in);
        if (symbol != REPEAT_PREDICTION) {
            s->predictions = symbol;
            return symbol < REPEAT_PREDICTION;
        }
        s->prediction_run = read_run_length(&s->in, 4);
    }
    s->prediction_run--;
    return true;
}

static uint32_t read_endpoint(slice *s, size_t column, size_t row) {
    if (column % 2 == 0 && row % 2 == 0) {
        if (!read_predictions(s))
            return PEN_NO_SYMBOL;
        s->group_predictions[column / 2] = (uint8_t)s->predictions;
    }
    const uint16_t *above = s->endpoints[!(row % 2)];
    switch (s->group_predictions[column / 2] >> (4 * (row % 2) + 2 * (column % 2)) & 3) {
    case FROM_LEFT:
        return column ? s->endpoint : PEN_NO_SYMBOL;
    case FROM_ABOVE:
        return row ? above[column] : PEN_NO_SYMBOL;
    case FROM_ABOVE_LEFT:
        return row && column ? above[column - 1] : PEN_NO_SYMBOL;
    default: {
        uint32_t sum = s->endpoint + pen_huffman_decode(&s->books->tables[ENDPOINT_DELTAS], &s->in);
        return sum < s->books->endpoint_count ? sum : sum - s->books->endpoint_count;
    }
    }
}

/* Using an entry moves it halfway to the front. */
static uint32_t recall_selector(slice *s, uint32_t place) {
    if (place >= s->books->history_size)
        return PEN_NO_SYMBOL;
    uint16_t selector = s->history[place];
    s->history[place] = s->history[place / 2];
    return s->history[place / 2] = selector;
}

/* New entries take turns in the back half. */
static uint32_t remember_selector(slice *s, uint32_t selector) {
    s->history[s->history_next++] = (uint16_t)selector;
    if (s->history_next >= s->books->history_size)
        s->history_next = s->books->history_size / 2;
    return selector;
}

/* The symbols are the selectors, then the places in the history, then a run of its first place. */
static uint32_t read_selector(slice *s) {
    const codebooks *books = s->books;
    if (!s->selector_run) {
        uint32_t symbol = pen_huffman_decode(&books->tables[SELECTORS], &s->in);
        if (symbol < books->selector_count)
            return remember_selector(s, symbol);
        if (symbol != books->selector_count + books->history_size)
            return recall_selector(s, symbol - books->selector_count);
        uint32_t run = pen_huffman_decode(&books->tables[SELECTOR_RUNS], &s->in);
        if (run > LONG_RUN)
            return PEN_NO_SYMBOL;
        s->selector_run = run == LONG_RUN ? read_run_length(&s->in, 7) : run + SHORTEST_RUN;
    }
    s->selector_run--;
    return recall_selector(s, 0);
}

/* An alpha slice is a grey image. */
static void write_block(pen_block_window out, const uint8_t palette[4][4], const uint8_t rows[4],
                        bool is_alpha) {
    for (size_t y = 0; y < out.height; y++)
        for (size_t x = 0; x < out.width; x++) {
            uint8_t *texel = out.first + y * out.row_bytes + 4 * x;
            const uint8_t *color = palette[rows[y] >> 2 * x & 3];
            if (is_alpha)
                texel[3] = color[1];
            else
                memcpy(texel, color, 4);
        }
}

static bool decode_blocks(slice *s, bool is_alpha, pen_pixels *pixels) {
    const codebooks *books = s->books;
    size_t columns = pen_blocks_along(pixels->width), rows = pen_blocks_along(pixels->height);
    for (size_t row = 0; row < rows && !pen_is_cancelled(); row++)
        for (size_t column = 0; column < columns; column++) {
            s->endpoint = read_endpoint(s, column, row);
            uint32_t selector = read_selector(s);
            if (s->endpoint >= books->endpoint_count || selector >= books->selector_count ||
                pen_bits_overran(&s->in))
                return false;
            s->endpoints[row % 2][column] = (uint16_t)s->endpoint;
            write_block(pen_block_at(pixels, column, row), books->palettes[s->endpoint],
                        books->selectors[selector], is_alpha);
        }
    return true;
}

static pen_result decode_slice(const codebooks *books, const image_header *image, bool is_alpha,
                               pen_span level, pen_pixels *pixels) {
    uint32_t offset = image->slices[is_alpha].offset, size = image->slices[is_alpha].size;
    if (offset > level.size || size > level.size - offset)
        return pen_bad_image("a slice lies outside its level");
    slice *s = calloc(1, sizeof *s);
    if (!s)
        return pen_out_of_memory();
    s->books = books;
    s->in.data = (pen_span){level.bytes + offset, size};
    s->history_next = books->history_size / 2;
    bool whole = decode_blocks(s, is_alpha, pixels);
    free(s);
    return whole ? PEN_OK : pen_bad_image("its ETC1S blocks are damaged");
}

/* The three sections follow one another from `bytes` on. */
static pen_result read_codebooks(codebooks *books, const global_header *header,
                                 const uint8_t *bytes) {
    pen_span endpoints = {bytes, header->endpoints_size};
    pen_span selectors = {endpoints.bytes + endpoints.size, header->selectors_size};
    pen_span tables = {selectors.bytes + selectors.size, header->tables_size};
    books->endpoint_count = header->endpoint_count;
    books->selector_count = header->selector_count;
    bool whole = read_endpoints(books, (pen_bits){endpoints, 0}) &&
                 read_selectors(books, (pen_bits){selectors, 0}) &&
                 read_slice_tables(books, (pen_bits){tables, 0});
    return whole ? PEN_OK : pen_bad_image("its ETC1S codebooks are damaged");
}

pen_result pen_etc1s_decode(pen_span global, uint64_t image_count, pen_span level,
                            pen_pixels *pixels) {
    _Static_assert(MOST_COLUMNS * PEN_BLOCK_SIDE >= PEN_LONGEST_IMAGE_SIDE, "a row must fit");
    global_header header;
    image_header image;
    uint64_t sections_at = sizeof header + image_count * sizeof image;
    if (global.size < sections_at)
        return pen_bad_image("its global data is too short");
    memcpy(&header, global.bytes, sizeof header);
    memcpy(&image, global.bytes + sizeof header, sizeof image);
    if (global.size - sections_at <
        (uint64_t)header.endpoints_size + header.selectors_size + header.tables_size)
        return pen_bad_image("its global data is too short");
    if (image.flags & IS_P_FRAME)
        return pen_bad_image("its first frame depends on an earlier one");
    codebooks *books = malloc(sizeof *books);
    if (!books)
        return pen_out_of_memory();
    pen_result result = read_codebooks(books, &header, global.bytes + sections_at);
    if (!result)
        result = decode_slice(books, &image, false, level, pixels);
    if (!result && image.slices[1].size)
        result = decode_slice(books, &image, true, level, pixels);
    free(books);
    return result;
}
