#include "base/array.h"
#include "base/desc.h"
#include "export/encode.h"
#include "whole_file.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_SIDE = 65536 };
enum { TAKES_BYTES = 1 << 0, TAKES_FLOATS = 1 << 1, TAKES_GREY = 1 << 2, PIXELS_FOLLOW = 1 << 3 };

typedef struct file_format {
    const char *extension;
    unsigned traits;
    pen_result (*encode)(const pen_image_desc *image, pen_encoded *file);
} file_format;

static const file_format formats[] = {
    {".png", TAKES_BYTES | TAKES_GREY, pen_encode_png},
    {".jpg", TAKES_BYTES, pen_encode_jpeg},
    {".jpeg", TAKES_BYTES, pen_encode_jpeg},
    {".webp", TAKES_BYTES, pen_encode_webp},
    {".exr", TAKES_FLOATS | TAKES_GREY, pen_encode_exr},
    {".npy", TAKES_BYTES | TAKES_FLOATS | TAKES_GREY | PIXELS_FOLLOW, pen_encode_npy_header},
};

static size_t row_bytes(const pen_image_desc *image) {
    return (size_t)image->width * (image->format == PEN_FORMAT_RGBA32F ? 16 : 4);
}

static size_t row_stride(const pen_image_desc *image) {
    return image->row_stride ? image->row_stride : row_bytes(image);
}

static uint64_t bytes_in(const pen_image_desc *image) {
    return (uint64_t)row_stride(image) * (image->height - 1) + row_bytes(image);
}

static pen_result check_image(const pen_image_desc *image) {
    if (image->format > PEN_FORMAT_R32U)
        return pen_invalid("pen_image_desc.format is %u, which is no PEN_FORMAT_*", image->format);
    if (image->encoding > PEN_ENCODING_LINEAR)
        return pen_invalid("pen_image_desc.encoding is %u, which is no PEN_ENCODING_*",
                           image->encoding);
    if (image->reserved || image->reserved_2)
        return pen_invalid("pen_image_desc.reserved must be 0");
    if (!image->width || !image->height || PEN_MAX(image->width, image->height) > LONGEST_SIDE)
        return pen_invalid("pen_image_desc is %ux%u, but a side has 1 to %d pixels", image->width,
                           image->height, LONGEST_SIDE);
    if (!image->pixels)
        return pen_invalid("pen_image_desc.pixels is NULL");
    if (row_stride(image) < row_bytes(image) || row_stride(image) > UINT32_MAX)
        return pen_invalid("pen_image_desc.row_stride is %zu, but a row takes %zu bytes",
                           image->row_stride, row_bytes(image));
    if (image->pixels_size < bytes_in(image))
        return pen_invalid("pen_image_desc.pixels_size is %zu, but the image takes %llu bytes",
                           image->pixels_size, (unsigned long long)bytes_in(image));
    return PEN_OK;
}

static const file_format *format_of(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < PEN_COUNT_OF(formats); i++)
        if (!strcasecmp(extension, formats[i].extension))
            return &formats[i];
    return NULL;
}

static pen_result save(const pen_image_desc *image, const char *path) {
    const file_format *format = format_of(path);
    if (!format)
        return pen_fail(PEN_ERROR_UNSUPPORTED,
                        "the name must end with .png, .jpg, .webp, .exr or .npy");
    bool bytes = image->format == PEN_FORMAT_RGBA8, floats = image->format == PEN_FORMAT_RGBA32F;
    if (!(format->traits & (bytes ? TAKES_BYTES : floats ? TAKES_FLOATS : TAKES_GREY)))
        return pen_fail(PEN_ERROR_UNSUPPORTED, "%s does not hold %s pixels: use %s or .npy",
                        format->extension, bytes ? "8-bit" : "32-bit", bytes ? ".png" : ".exr");
    pen_encoded file = {0};
    PEN_TRY(format->encode(image, &file));
    pen_file_part parts[] = {{file.data, file.size}, {image->pixels, (size_t)bytes_in(image)}};
    int error = pen_write_whole_file(path, parts, format->traits & PIXELS_FOLLOW ? 2 : 1);
    free(file.data);
    return error ? pen_fail(PEN_ERROR_IO, "%s", strerror(error)) : PEN_OK;
}

/* The encoders take tightly packed rows. */
static pen_result pack_and_save(const pen_image_desc *image, const char *path) {
    size_t size = row_bytes(image);
    if (row_stride(image) == size)
        return save(image, path);
    pen_image_desc packed = *image;
    packed.row_stride = 0;
    if (!(packed.pixels = calloc(image->height, size)))
        return pen_out_of_memory();
    for (size_t y = 0; y < image->height; y++)
        memcpy((char *)packed.pixels + y * size, (char *)image->pixels + y * image->row_stride,
               size);
    pen_result result = save(&packed, path);
    free(packed.pixels);
    return result;
}

pen_result pen_image_save(const pen_image_desc *image, const char *path) {
    pen_image_desc checked;
    PEN_TRY(PEN_DESC_READ(pen_image_desc, &checked, image));
    PEN_TRY(check_image(&checked));
    if (!path)
        return pen_invalid("path is NULL");
    pen_result result = pack_and_save(&checked, path);
    return result ? pen_fail(result, "cannot write %s: %s", path, pen_last_error()) : PEN_OK;
}
