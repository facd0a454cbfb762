#include "base/array.h"
#include "base/desc.h"
#include "export/encode.h"
#include "whole_file.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_SIDE = 65536 };
enum { TAKES_BYTES = 1 << 0, TAKES_WORDS = 1 << 1, PIXELS_FOLLOW = 1 << 2 };

typedef struct file_format {
    const char *extension;
    unsigned traits;
    pen_result (*encode)(const pen_image_desc *image, pen_encoded *file);
} file_format;

static const file_format formats[] = {
    {".png", TAKES_BYTES, pen_encode_png},
    {".jpg", TAKES_BYTES, pen_encode_jpeg},
    {".jpeg", TAKES_BYTES, pen_encode_jpeg},
    {".exr", TAKES_WORDS, pen_encode_exr},
    {".npy", TAKES_BYTES | TAKES_WORDS | PIXELS_FOLLOW, pen_encode_npy_header},
};

static uint64_t bytes_in(const pen_image_desc *image) {
    return (uint64_t)image->width * image->height * (image->format == PEN_FORMAT_RGBA32F ? 16 : 4);
}

static pen_result check_image(const pen_image_desc *image) {
    if (image->format > PEN_FORMAT_R32U)
        return pen_invalid("pen_image_desc.format is %u, which is no PEN_FORMAT_*", image->format);
    if (image->reserved)
        return pen_invalid("pen_image_desc.reserved must be 0");
    if (!image->width || !image->height || PEN_MAX(image->width, image->height) > LONGEST_SIDE)
        return pen_invalid("pen_image_desc is %ux%u, but a side has 1 to %d pixels", image->width,
                           image->height, LONGEST_SIDE);
    if (!image->pixels)
        return pen_invalid("pen_image_desc.pixels is NULL");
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
        return pen_fail(PEN_ERROR_UNSUPPORTED, "the name must end with .png, .jpg, .exr or .npy");
    bool bytes = image->format == PEN_FORMAT_RGBA8;
    if (!(format->traits & (bytes ? TAKES_BYTES : TAKES_WORDS)))
        return pen_fail(PEN_ERROR_UNSUPPORTED, "%s does not hold %s pixels: use %s or .npy",
                        format->extension, bytes ? "8-bit" : "32-bit", bytes ? ".png" : ".exr");
    pen_encoded file = {0};
    PEN_TRY(format->encode(image, &file));
    pen_file_part parts[] = {{file.data, file.size}, {image->pixels, (size_t)bytes_in(image)}};
    int error = pen_write_whole_file(path, parts, format->traits & PIXELS_FOLLOW ? 2 : 1);
    free(file.data);
    return error ? pen_fail(PEN_ERROR_IO, "%s", strerror(error)) : PEN_OK;
}

pen_result pen_image_save(const pen_image_desc *image, const char *path) {
    pen_image_desc checked;
    PEN_TRY(PEN_DESC_READ(pen_image_desc, &checked, image));
    PEN_TRY(check_image(&checked));
    if (!path)
        return pen_invalid("path is NULL");
    pen_result result = save(&checked, path);
    return result ? pen_fail(result, "cannot write %s: %s", path, pen_last_error()) : PEN_OK;
}
