// A shim over OpenEXR.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <penumbra.h>

#include <cstdlib>
#include <cstring>
#include <vector>

extern "C" {
#include "export/encode.h"
}

namespace {

// The format's readers take colour as premultiplied.
void premultiply(std::vector<float> &rgba) {
    for (size_t i = 0; i < rgba.size(); i += 4)
        for (size_t c = 0; c < 3; c++)
            rgba[i + c] *= rgba[i + 3];
}

void write(const pen_image_desc *image, Imf::OStream &stream) {
    bool color = image->format == PEN_FORMAT_RGBA32F;
    std::string names = color ? "RGBA" : "Y";
    Imf::PixelType type = image->format == PEN_FORMAT_R32U ? Imf::UINT : Imf::FLOAT;
    Imf::Header header(static_cast<int>(image->width), static_cast<int>(image->height));
    header.compression() = Imf::ZIP_COMPRESSION;
    std::vector<float> row(names.size() * image->width);
    Imf::FrameBuffer frame;
    for (size_t c = 0; c < names.size(); c++) {
        header.channels().insert(names.substr(c, 1), Imf::Channel(type));
        frame.insert(names.substr(c, 1), Imf::Slice(type, reinterpret_cast<char *>(&row[c]),
                                                    names.size() * sizeof(float), 0));
    }
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(frame);
    size_t row_bytes = row.size() * sizeof(float);
    for (size_t y = 0; y < image->height; y++) {
        std::memcpy(row.data(), static_cast<const char *>(image->pixels) + y * row_bytes,
                    row_bytes);
        if (color)
            premultiply(row);
        file.writePixels();
    }
}

} // namespace

pen_result pen_encode_exr(const pen_image_desc *image, pen_encoded *file) try {
    Imf::StdOSStream stream;
    write(image, stream);
    std::string bytes = stream.str();
    *file = {static_cast<uint8_t *>(std::malloc(bytes.size())), bytes.size()};
    if (!file->data)
        return pen_out_of_memory();
    std::memcpy(file->data, bytes.data(), bytes.size());
    return PEN_OK;
} catch (const std::bad_alloc &) {
    return pen_out_of_memory();
} catch (const std::exception &error) {
    return pen_fail(PEN_ERROR_UNSUPPORTED, "%s", error.what());
}
