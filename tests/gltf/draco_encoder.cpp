#include "draco_encoder.h"

#include <cstring>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

size_t encode_draco_triangle(const float positions[9], const uint8_t colors[12], bool sequential,
                             uint8_t *out, size_t capacity) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    draco::FaceIndex face(0);
    builder.SetAttributeValuesForFace(position, face, positions, positions + 3, positions + 6);
    builder.SetAttributeValuesForFace(color, face, colors, colors + 4, colors + 8);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(sequential ? draco::MESH_SEQUENTIAL_ENCODING
                                         : draco::MESH_EDGEBREAKER_ENCODING);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > capacity)
        return 0;
    std::memcpy(out, buffer.data(), buffer.size());
    return buffer.size();
}
