#include "render/denoiser/unet_weights.h"

#include "render/layout/unet.h"

#include <stdbool.h>
#include <stdio.h>

enum { TAPS = 9, MATRIX = 16, BLOCK = UNET_CHANNELS_A_THREAD, INPUT_CHANNELS = 9 };

/* The first four are kept for the way back up. Other layers write the last two in turn. */
typedef enum tensor { INPUT, HALF, QUARTER, EIGHTH, EVEN, ODD, NONE } tensor;

/* Each reads the result of the one before. One with a skip enlarges that, and reads both. */
static const struct {
    const char *name;
    tensor destination, skip;
    bool pools;
} layers[PEN_UNET_LAYERS] = {
    {"enc_conv0", EVEN, NONE, false},   {"enc_conv1", HALF, NONE, true},
    {"enc_conv2", QUARTER, NONE, true}, {"enc_conv3", EIGHTH, NONE, true},
    {"enc_conv4", EVEN, NONE, true},    {"enc_conv5a", ODD, NONE, false},
    {"enc_conv5b", EVEN, NONE, false},  {"dec_conv4a", ODD, EIGHTH, false},
    {"dec_conv4b", EVEN, NONE, false},  {"dec_conv3a", ODD, QUARTER, false},
    {"dec_conv3b", EVEN, NONE, false},  {"dec_conv2a", ODD, HALF, false},
    {"dec_conv2b", EVEN, NONE, false},  {"dec_conv1a", ODD, INPUT, false},
    {"dec_conv1b", EVEN, NONE, false},  {"dec_conv0", ODD, NONE, false},
};

/* ---- The archive ---- */

typedef struct entry {
    uint32_t shape[4];
    const unsigned char *halves; /* NULL if there is none that fits */
} entry;

static uint64_t take(const unsigned char **at, size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value |= (uint64_t) * (*at)++ << 8 * i;
    return value;
}

/* `type` is a letter for each axis, and one for the numbers. */
static entry find(const unsigned char *archive, const char *layer, const char *part,
                  const char *type) {
    enum { MAGIC = 0x41d7, VERSION = 2 };
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s.%s", layer, part);
    const unsigned char *at = archive;
    if (take(&at, 2) != MAGIC || (take(&at, 2) & 0xff) != VERSION)
        return (entry){0};
    const uint64_t table = take(&at, 8);
    at = archive + table;
    for (uint64_t left = take(&at, 4); left; left--) {
        const size_t length = (size_t)take(&at, 2);
        const bool is_named = length == strlen(wanted) && !memcmp(at, wanted, length);
        at += length;
        entry found = {0};
        const size_t axes = (size_t)take(&at, 1);
        for (size_t axis = 0; axis < axes; axis++)
            found.shape[axis % 4] = (uint32_t)take(&at, 4);
        const bool fits = axes + 1 == strlen(type) && !memcmp(at, type, axes + 1);
        at += axes + 1;
        found.halves = archive + take(&at, 8);
        if (is_named && fits)
            return found;
    }
    return (entry){0};
}

/* Weights are finite, so moving the exponent's bias is all there is to do. */
static float value_at(entry from, size_t index) {
    const unsigned char *at = from.halves + 2 * index;
    const uint32_t half = (uint32_t)take(&at, 2);
    const uint32_t bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112f;
}

/* ---- The layers ---- */

static uint32_t planes_for(uint32_t channels) {
    return (uint32_t)pen_divide_up(channels, 4);
}

static pen_result append_weights(pen_unet_model *model, entry weights, entry biases) {
    const size_t outputs = weights.shape[0], inputs = weights.shape[1];
    const size_t block_size = BLOCK + (size_t)planes_for(weights.shape[1]) * TAPS * 4 * BLOCK;
    const size_t size = pen_divide_up(outputs, BLOCK) * block_size;
    PEN_TRY(PEN_RESERVE(model->weights, model->weights.count + size));
    float *all = memset(model->weights.items + model->weights.count, 0, size * sizeof *all);
    model->weights.count += size;
    for (size_t out = 0; out < outputs; out++) {
        float *block = all + out / BLOCK * block_size;
        block[out % BLOCK] = value_at(biases, out);
        for (size_t in = 0; in < inputs; in++)
            for (size_t tap = 0; tap < TAPS; tap++) {
                const size_t matrix = 1 + (in / 4 * TAPS + tap) * (BLOCK / 4) + out % BLOCK / 4;
                block[matrix * MATRIX + in % 4 * 4 + out % 4] =
                    value_at(weights, (out * inputs + in) * TAPS + tap);
            }
    }
    return PEN_OK;
}

/* `rows` has each tensor's size, for a tile of one cell. */
static void place_tensors(pen_unet_model *model, const uint32_t rows[NONE]) {
    uint32_t starts[NONE + 1] = {0};
    for (size_t i = 0; i < NONE; i++)
        starts[i + 1] = starts[i] + rows[i];
    model->cell_rows = starts[NONE];
    for (size_t i = 0; i < PEN_UNET_LAYERS; i++) {
        model->layers[i].source = starts[i ? layers[i - 1].destination : INPUT];
        model->layers[i].skip = starts[layers[i].skip];
        model->layers[i].destination = starts[layers[i].destination];
    }
}

pen_result pen_unet_model_read(pen_unet_model *model, const unsigned char *archive) {
    uint32_t channels[NONE + 1] = {[INPUT] = INPUT_CHANNELS}, level = 0;
    uint32_t rows[NONE] = {[INPUT] = planes_for(INPUT_CHANNELS) * UNET_CELL * UNET_CELL};
    for (size_t i = 0; i < PEN_UNET_LAYERS; i++) {
        const entry weights = find(archive, layers[i].name, "weight", "oihwh");
        const entry biases = find(archive, layers[i].name, "bias", "xh");
        const uint32_t source = channels[i ? layers[i - 1].destination : INPUT];
        const uint32_t skip = channels[layers[i].skip];
        if (!weights.halves || !biases.halves || weights.shape[0] != biases.shape[0] ||
            weights.shape[1] != source + skip || weights.shape[2] != 3 || weights.shape[3] != 3 ||
            (skip && source % 4))
            return pen_fail(PEN_ERROR_UNSUPPORTED, "the layer %s is not as expected",
                            layers[i].name);
        level -= skip > 0;
        model->layers[i] =
            (pen_unet_layer_args){.source_planes = planes_for(source),
                                  .skip_planes = planes_for(skip),
                                  .weights = (uint32_t)(model->weights.count / MATRIX),
                                  .level = level,
                                  .pools = layers[i].pools};
        PEN_TRY(append_weights(model, weights, biases));
        level += layers[i].pools;
        const tensor to = layers[i].destination;
        const uint32_t side = UNET_CELL >> level;
        channels[to] = weights.shape[0];
        model->blocks[i] = (uint32_t)pen_divide_up(channels[to], BLOCK);
        rows[to] = PEN_MAX(rows[to], model->blocks[i] * (BLOCK / 4) * side * side);
    }
    place_tensors(model, rows);
    return PEN_OK;
}
