// A shim over OpenEXR.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <penumbra.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

extern "C" {
#include "base/parallel.h"
#include "import/codecs/codecs.h"
#include "scene/color.h"
}

namespace {

// Of all channels, in the image or in one tile: OpenEXR decodes those that are not used too.
constexpr uint64_t MOST_SAMPLES = uint64_t{1} << 30;
// A multiple of the rows that any compression packs together.
constexpr int BAND_ROWS = 256;

class memory_stream : public Imf::IStream {
  public:
    memory_stream(const uint8_t *bytes, size_t size) : IStream("-"), bytes_(bytes), size_(size) {}
    bool read(char *out, int count) override {
        if (count < 0 || at_ > size_ || static_cast<uint64_t>(count) > size_ - at_)
            throw std::runtime_error("the file ends too soon");
        std::memcpy(out, bytes_ + at_, static_cast<size_t>(count));
        at_ += static_cast<uint64_t>(count);
        return at_ < size_;
    }
    uint64_t tellg() override {
        return at_;
    }
    void seekg(uint64_t at) override {
        at_ = at;
    }

  private:
    const uint8_t *bytes_;
    uint64_t size_, at_ = 0;
};

// OpenEXR allocates whatever size an attribute claims, and does not check that it read as much.
// False at the end of a header.
bool check_attribute(memory_stream &stream, size_t size, int version) {
    char name[Imf::Name::SIZE + 1] = "", type[Imf::Name::SIZE + 1] = "";
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name);
    if (!*name)
        return false;
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, type);
    int claimed;
    Imf::Xdr::read<Imf::StreamIO>(stream, claimed);
    const uint64_t end = stream.tellg() + static_cast<uint32_t>(claimed);
    if (claimed < 0 || end > size)
        throw std::runtime_error("the file ends too soon");
    if (Imf::Attribute::knownType(type))
        std::unique_ptr<Imf::Attribute>(Imf::Attribute::newAttribute(type))
            ->readValueFrom(stream, claimed, version);
    else
        stream.seekg(end);
    if (stream.tellg() != end)
        throw std::runtime_error("its header is damaged");
    return true;
}

// Of the first part.
Imf::Header read_header(const uint8_t *bytes, size_t size, int *version) {
    memory_stream stream(bytes, size);
    stream.seekg(4);
    Imf::Xdr::read<Imf::StreamIO>(stream, *version);
    Imf::Header header; // which also makes the attributes' types known
    for (bool more = true; more && check_attribute(stream, size, *version);
         more = Imf::isMultiPart(*version))
        while (check_attribute(stream, size, *version))
            continue;
    stream.seekg(8);
    header.readFrom(stream, *version);
    return header;
}

// The names of the channels that give R, G, B and A; all are empty if there is no colour.
struct color_channels {
    std::string names[4];
    bool is_chroma = false; // luminance and subsampled chroma, which has a reader of its own
};

color_channels choose_channels(const Imf::ChannelList &list) {
    std::set<std::string> layers;
    list.layers(layers);
    std::vector<std::string> prefixes{""};
    for (const std::string &layer : layers) // Blender's name for the picture, among its passes
        prefixes.insert(layer.find("Combined") != std::string::npos ? prefixes.begin() + 1
                                                                    : prefixes.end(),
                        layer + ".");
    if (list.findChannel("Y") && list.findChannel("RY") && list.findChannel("BY"))
        return {{"Y"}, true};
    for (const std::string &layer : prefixes)
        if (list.findChannel(layer + "R") && list.findChannel(layer + "G") &&
            list.findChannel(layer + "B"))
            return {{layer + "R", layer + "G", layer + "B", layer + "A"}};
    auto first = list.begin(), second = first;
    if (list.findChannel("Y") || (first != list.end() && ++second == list.end()))
        return {{list.findChannel("Y") ? "Y" : first.name()}};
    return {};
}

uint32_t extent(int low, int high) {
    return static_cast<uint32_t>(std::clamp<int64_t>(int64_t{high} - low + 1, 0, INT32_MAX));
}

pen_result measure(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    int version;
    Imf::Header header = read_header(bytes, size, &version);
    if (Imf::isNonImage(version))
        return pen_fail(PEN_ERROR_UNSUPPORTED, "it is deep: flatten it");
    pixels->width = extent(header.dataWindow().min.x, header.dataWindow().max.x);
    pixels->height = extent(header.dataWindow().min.y, header.dataWindow().max.y);
    uint64_t channels = 0, area = uint64_t{pixels->width} * pixels->height;
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each)
        channels++;
    if (header.hasTileDescription()) { // each band of the image gets room for a whole tile
        const uint64_t tile =
            uint64_t{header.tileDescription().xSize} * header.tileDescription().ySize;
        if (tile > std::max(4 * area, uint64_t{1} << 20))
            return pen_fail(PEN_ERROR_LIMIT, "its tiles are far larger than the image");
        area = std::max(area, tile);
    }
    if (channels > 1024 || (channels && area > MOST_SAMPLES / channels))
        return pen_fail(PEN_ERROR_LIMIT, "it is past the limit of 1,024 channels and 2^30 samples");
    if (choose_channels(header.channels()).names[0].empty())
        return pen_fail(PEN_ERROR_UNSUPPORTED, "it has no channels R, G and B, and no Y");
    return PEN_OK;
}

// A sun that overflowed half floats is infinite, and becomes the largest of them.
float made_finite(float value) {
    return std::isfinite(value) ? value : value > 0 ? 65504.0f : 0.0f;
}

struct decoder {
    const uint8_t *bytes;
    size_t size;
    const pen_pixels *pixels;
    color_channels channels;
    Imath::Box2i window;
    struct outcome {
        pen_result result;
        char message[200];
    };
    std::vector<outcome> bands;
};

void read_chroma(memory_stream &stream, const Imath::Box2i &band, size_t width, float *rgba) {
    Imf::RgbaInputFile file(stream, 0);
    std::vector<Imf::Rgba> row(width);
    file.setFrameBuffer(row.data() - band.min.x, 1, 0);
    for (int y = band.min.y; y <= band.max.y; y++) {
        file.readPixels(y);
        for (const Imf::Rgba &pixel : row)
            for (float value : {pixel.r, pixel.g, pixel.b, pixel.a})
                *rgba++ = value;
    }
}

void read_channels(memory_stream &stream, const color_channels &channels, const Imath::Box2i &band,
                   float *rgba) {
    Imf::InputFile file(stream, 0);
    Imf::FrameBuffer frame;
    for (int c = 0; c < 4; c++)
        if (!channels.names[c].empty()) // a missing alpha is filled with 1
            frame.insert(channels.names[c], Imf::Slice::Make(Imf::FLOAT, rgba + c, band,
                                                             4 * sizeof *rgba, 0, 1, 1, 1.0));
    file.setFrameBuffer(frame);
    file.readPixels(band.min.y, band.max.y);
}

void read_band(const decoder &in, size_t index) {
    size_t width = in.pixels->width, first = index * BAND_ROWS;
    size_t rows = std::min<size_t>(BAND_ROWS, in.pixels->height - first);
    Imath::Box2i band = in.window;
    band.min.y += static_cast<int>(first);
    band.max.y = band.min.y + static_cast<int>(rows - 1);
    float *rgba = static_cast<float *>(in.pixels->data) + 4 * width * first;
    memory_stream stream(in.bytes, in.size);
    if (in.channels.is_chroma)
        read_chroma(stream, band, width, rgba);
    else
        read_channels(stream, in.channels, band, rgba);
    bool is_grey = !in.channels.is_chroma && in.channels.names[1].empty();
    for (float *pixel = rgba; pixel < rgba + 4 * width * rows; pixel += 4) {
        if (is_grey) {
            pixel[1] = pixel[2] = pixel[0];
            pixel[3] = 1;
        }
        std::transform(pixel, pixel + 4, pixel, made_finite);
    }
}

template <typename Step> pen_result catching(Step step) {
    try {
        return step();
    } catch (const std::bad_alloc &) {
        return pen_out_of_memory();
    } catch (const std::exception &error) {
        const char *cause = std::strstr(error.what(), "\"-\". "); // after the stream's name
        return pen_bad_image("%s", cause ? cause + 5 : error.what());
    }
}

// Each band opens the file for itself, which keeps the work on our threads and off OpenEXR's.
void run_band(void *context, size_t index) {
    decoder &in = *static_cast<decoder *>(context);
    decoder::outcome &out = in.bands[index];
    if (pen_is_cancelled())
        return;
    out.result = catching([&] { return read_band(in, index), pen_result{PEN_OK}; });
    if (out.result)
        snprintf(out.message, sizeof out.message, "%s", pen_last_error());
}

pen_result decode(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    PEN_TRY(pen_check_exr_chunks(bytes, size, pixels));
    int version;
    Imf::Header header = read_header(bytes, size, &version);
    decoder in{bytes, size, pixels, choose_channels(header.channels()), header.dataWindow(), {}};
    in.bands.resize(pen_divide_up(pixels->height, BAND_ROWS));
    pen_parallel_for(in.bands.size(), run_band, &in);
    for (const decoder::outcome &band : in.bands)
        if (band.result)
            return pen_fail(band.result, "%s", band.message);
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities &c = Imf::chromaticities(header);
        const pen_primaries primaries = {{{c.red.x, c.red.y},
                                          {c.green.x, c.green.y},
                                          {c.blue.x, c.blue.y},
                                          {c.white.x, c.white.y}}};
        pen_convert_primaries(&primaries, static_cast<float *>(pixels->data),
                              size_t{pixels->width} * pixels->height);
    }
    return PEN_OK;
}

} // namespace

pen_result pen_measure_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return catching([=] { return measure(bytes, size, pixels); });
}

pen_result pen_decode_exr(const uint8_t *bytes, size_t size, pen_pixels *pixels) {
    return catching([=] { return decode(bytes, size, pixels); });
}
