#include "exr_files.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputFile.h>

#include <vector>

static Imf::Header header_of(const exr_form *form) {
    Imath::V2i corner(form->corner);
    Imath::Box2i window(corner, corner + Imath::V2i(form->width - 1, form->height - 1));
    Imf::Header header(window, window);
    header.compression() = static_cast<Imf::Compression>(form->compression);
    header.lineOrder() = form->bottom_first ? Imf::DECREASING_Y : Imf::INCREASING_Y;
    if (const float *c = form->chromaticities)
        Imf::addChromaticities(header, {{c[0], c[1]}, {c[2], c[3]}, {c[4], c[5]}, {c[6], c[7]}});
    return header;
}

void write_exr(const char *path, const exr_form *form, const float *rgba) {
    Imf::Header header = header_of(form);
    std::vector<Imf::Rgba> halves(static_cast<size_t>(form->width) * form->height);
    for (size_t i = 0; i < halves.size(); i++)
        halves[i] = {rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2], rgba[4 * i + 3]};
    if (form->as_chroma) {
        Imf::RgbaOutputFile file(path, header, Imf::WRITE_YC);
        file.setFrameBuffer(halves.data(), 1, form->width);
        return file.writePixels(form->height);
    }
    Imf::FrameBuffer frame;
    const Imf::Rgba &first = halves[0];
    const void *half_channels[] = {&first.r, &first.g, &first.b, &first.a};
    for (int c = 0; c < 4 && form->channels[c]; c++) {
        Imf::PixelType type = form->as_floats ? Imf::FLOAT : Imf::HALF;
        header.channels().insert(form->channels[c], Imf::Channel(type));
        frame.insert(form->channels[c],
                     Imf::Slice::Make(type, form->as_floats ? rgba + c : half_channels[c],
                                      header.dataWindow(), form->as_floats ? 16 : 8));
    }
    if (!form->tile_side) {
        Imf::OutputFile file(path, header);
        file.setFrameBuffer(frame);
        return file.writePixels(form->height);
    }
    header.setTileDescription(Imf::TileDescription(form->tile_side, form->tile_side));
    Imf::TiledOutputFile file(path, header);
    file.setFrameBuffer(frame);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
}

bool read_exr_channel(const char *path, const char *name, void *words, size_t step) {
    Imf::InputFile file(path);
    Imath::Box2i window = file.header().dataWindow();
    Imf::PixelType type = file.header().channels()[name].type;
    Imf::FrameBuffer frame;
    frame.insert(name, Imf::Slice::Make(type, words, window, 4 * step));
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);
    return type == Imf::UINT;
}
