// C++ only to catch what tinyexr throws.
#include <penumbra.h>
extern "C" {
#include "export/encode.h"
}

#include <cstring>
#include <exception>
#include <tinyexr.h>
#include <vector>

namespace {

// The format lists channels by name, so A, B, G, R. Its readers take colour as premultiplied.
std::vector<float> split_into_planes(const pen_image_desc *image, size_t count) {
    const float *rgba = static_cast<const float *>(image->pixels);
    std::vector<float> planes(4 * count);
    for (size_t i = 0; i < count; i++) {
        float alpha = planes[i] = rgba[4 * i + 3];
        for (size_t c = 0; c < 3; c++)
            planes[(3 - c) * count + i] = rgba[4 * i + c] * alpha;
    }
    return planes;
}

pen_result encode(const pen_image_desc *image, pen_encoded *file) {
    size_t count = size_t{image->width} * image->height;
    bool color = image->format == PEN_FORMAT_RGBA32F;
    std::vector<float> split = color ? split_into_planes(image, count) : std::vector<float>();
    const char *names = color ? "ABGR" : "Y";
    EXRChannelInfo channels[4] = {};
    unsigned char *planes[4] = {};
    int types[4] = {};
    for (size_t c = 0; names[c]; c++) {
        channels[c].name[0] = names[c];
        planes[c] = static_cast<unsigned char *>(color ? &split[c * count] : image->pixels);
        types[c] =
            image->format == PEN_FORMAT_R32U ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT;
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = static_cast<int>(strlen(names));
    header.channels = channels;
    header.pixel_types = header.requested_pixel_types = types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage picture;
    InitEXRImage(&picture);
    picture.num_channels = header.num_channels;
    picture.images = planes;
    picture.width = static_cast<int>(image->width);
    picture.height = static_cast<int>(image->height);

    const char *cause = nullptr;
    file->size = SaveEXRImageToMemory(&picture, &header, &file->data, &cause);
    if (file->size)
        return PEN_OK;
    pen_set_error("%s", cause ? cause : "the image cannot be encoded");
    FreeEXRErrorMessage(cause);
    return PEN_ERROR_UNSUPPORTED;
}

} // namespace

pen_result pen_encode_exr(const pen_image_desc *image, pen_encoded *file) {
    try {
        return encode(image, file);
    } catch (const std::exception &) {
        return pen_out_of_memory();
    }
}
