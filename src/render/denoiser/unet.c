#include "render/denoiser/unet.h"

#include "render/denoiser/denoiser.h"
#include "render/layout/unet.h"
#include "render/passes/dispatch.h"

#include <math.h>

/* A pixel depends on none that is farther away than the margin. The largest tile takes a small GPU
 * well under a second. */
enum { MARGIN = 6 * UNET_CELL, LEAST_SIDE = 3 * MARGIN, MOST_SIDE = 1024 };

pen_result pen_unet_load(pen_unet *unet) {
    if (unet->is_loaded)
        return PEN_OK;
    const unsigned char *archive;
    PEN_TRY(pen_denoiser_find_weights(&archive));
    unet->model.weights.count = 0;
    PEN_TRY(pen_unet_model_read(&unet->model, archive));
    unet->is_loaded = true;
    return PEN_OK;
}

void pen_unet_release(pen_unet *unet) {
    free(unet->model.weights.items);
    *unet = (pen_unet){0};
}

static uint32_t whole_cells(size_t pixels) {
    return (uint32_t)pen_divide_up(pixels, UNET_CELL) * UNET_CELL;
}

static uint32_t tile_count(const pen_unet *unet) {
    return unet->counts[0] * unet->counts[1];
}

void pen_unet_begin(pen_unet *unet, pen_device *device, const pen_noisy_picture *picture,
                    uint64_t bytes) {
    const uint64_t cell_bytes = unet->model.cell_rows * sizeof(float[4]);
    const uint32_t fitting = (uint32_t)sqrt((double)bytes / (double)cell_bytes) * UNET_CELL;
    const uint32_t side = PEN_MAX(PEN_MIN(fitting, MOST_SIDE), LEAST_SIDE);
    unet->survey = pen_survey_picture(picture);
    unet->picture_size[0] = picture->width, unet->picture_size[1] = picture->height;
    unet->next = 0;
    uint64_t cells = 1;
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t extent = unet->survey.end[axis] - unet->survey.start[axis];
        const uint32_t inner = extent > side ? extent - 2 * MARGIN : 0;
        unet->counts[axis] = inner ? (uint32_t)pen_divide_up(inner, side - 2 * MARGIN) : extent > 0;
        unet->strides[axis] = inner ? whole_cells(pen_divide_up(inner, unet->counts[axis])) : 0;
        /* Not by the crop, or the buffer would grow again and again during a turntable. */
        cells *= PEN_MIN(whole_cells(unet->picture_size[axis]), side) / UNET_CELL;
    }
    pen_device_buffer(device, "unet_tensors", cells * cell_bytes);
    pen_device_buffer(device, "unet_noisy", sizeof(float[4]) * picture->width * picture->height);
    const size_t weight_bytes = unet->model.weights.count * sizeof(float);
    const uint64_t uploaded = device->uploaded_bytes;
    if (pen_device_buffer(device, "unet_weights", weight_bytes))
        pen_device_write(device, "unet_weights", 0, unet->model.weights.items, weight_bytes);
    device->uploaded_bytes = uploaded; /* which counts scene data */
}

static pen_unet_tile tile_at(const pen_unet *unet, uint32_t index) {
    pen_unet_tile tile = {.picture_width = unet->picture_size[0],
                          .picture_height = unet->picture_size[1],
                          .scale = unet->survey.scale};
    const uint32_t place[2] = {index % unet->counts[0], index / unet->counts[0]};
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t stride = unet->strides[axis];
        const bool is_last = place[axis] + 1 == unet->counts[axis];
        tile.origin[axis] = unet->survey.start[axis] + place[axis] * stride;
        tile.end[axis] = is_last ? unet->survey.end[axis] : tile.origin[axis] + stride + 2 * MARGIN;
        tile.size[axis] = whole_cells(tile.end[axis] - tile.origin[axis]);
        tile.kept_start[axis] = tile.origin[axis] + (place[axis] ? MARGIN : 0);
        tile.kept_end[axis] = tile.end[axis] - (is_last ? 0 : MARGIN);
    }
    return tile;
}

static void record_end(pen_device *device, const char *kernel, uint32_t tensor,
                       const uint32_t size[2]) {
    pen_device_dispatch(
        device, kernel, 0, PEN_WITH_ARGS((pen_step){0}, (pen_unet_end_args){.tensor = tensor}),
        (uint32_t)pen_divide_up(size[0], TILE_SIZE), (uint32_t)pen_divide_up(size[1], TILE_SIZE));
}

bool pen_unet_record_tile(pen_unet *unet, pen_device *device) {
    if (!tile_count(unet))
        return false;
    const pen_unet_model *model = &unet->model;
    const pen_unet_tile tile = tile_at(unet, unet->next);
    pen_device_write_uniform(device, "unet_tile", &tile, sizeof tile);
    pen_device_pass(device, "denoise");
    if (!unet->next)
        record_end(device, "passes/unet_ends.wgsl:keep", 0, unet->picture_size);
    record_end(device, "passes/unet_ends.wgsl:enter", model->layers[0].source, tile.size);
    for (size_t i = 0; i < PEN_UNET_LAYERS; i++) {
        const pen_unet_layer_args *layer = &model->layers[i];
        const size_t groups = pen_divide_up(tile.size[0] >> layer->level, UNET_CELL) *
                              pen_divide_up(tile.size[1] >> layer->level, UNET_CELL);
        pen_device_dispatch(device, "passes/unet_layer.wgsl", 0,
                            PEN_WITH_ARGS((pen_step){0}, *layer), model->blocks[i],
                            (uint32_t)groups);
    }
    record_end(device, "passes/unet_ends.wgsl:leave",
               model->layers[PEN_UNET_LAYERS - 1].destination, tile.size);
    return ++unet->next < tile_count(unet);
}
