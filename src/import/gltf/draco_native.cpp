#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "import/gltf/draco.h"

#include <cstring>
#include <exception>

struct pen_draco_mesh {
    draco::Mesh decoded;
};

namespace {

pen_result damaged(const char *cause) {
    return pen_fail(PEN_ERROR_BAD_FILE, "the Draco data is damaged (%s)", cause);
}

/* The decoder allocates for whatever counts the data claims, so they are read first. */
pen_result check_counts(draco::DecoderBuffer buffer, size_t most) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok())
        return damaged("it has no header");
    if (header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
        header.version_minor != 2)
        return pen_fail(PEN_ERROR_UNSUPPORTED, "the Draco data is not a mesh of version 2.2");
    draco::GeometryMetadata metadata;
    if (header.flags & METADATA_FLAG_MASK &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        return damaged("in its metadata");
    uint8_t traversal;
    uint32_t counts[2];
    if ((header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(&counts[0], &buffer) || !draco::DecodeVarint(&counts[1], &buffer))
        return damaged("it ends too soon");
    if (counts[0] > most || counts[1] > most)
        return pen_fail(PEN_ERROR_LIMIT,
                        "the Draco data claims %u vertices or triangles, too many for its file",
                        std::max(counts[0], counts[1]));
    return PEN_OK;
}

template <typename Component> float component_at(const uint8_t *value, uint32_t index) {
    Component component;
    std::memcpy(&component, value + index * sizeof component, sizeof component);
    return static_cast<float>(component);
}

auto reader_of(draco::DataType type) -> float (*)(const uint8_t *, uint32_t) {
    switch (type) {
    case draco::DT_INT8:
        return component_at<int8_t>;
    case draco::DT_UINT8:
        return component_at<uint8_t>;
    case draco::DT_INT16:
        return component_at<int16_t>;
    case draco::DT_UINT16:
        return component_at<uint16_t>;
    case draco::DT_INT32:
        return component_at<int32_t>;
    case draco::DT_UINT32:
        return component_at<uint32_t>;
    case draco::DT_FLOAT32:
        return component_at<float>;
    default:
        return nullptr;
    }
}

} // namespace

pen_result pen_draco_decode(const uint8_t *bytes, size_t size, size_t most, pen_draco_mesh **mesh,
                            uint32_t *vertex_count, uint32_t *triangle_count) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    PEN_TRY(check_counts(buffer, most));
    auto made = std::make_unique<pen_draco_mesh>();
    draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &made->decoded);
    if (!status.ok())
        return damaged(status.error_msg());
    *vertex_count = made->decoded.num_points();
    *triangle_count = made->decoded.num_faces();
    *mesh = made.release();
    return PEN_OK;
} catch (const std::bad_alloc &) {
    return pen_out_of_memory();
} catch (const std::exception &error) {
    return damaged(error.what());
}

void pen_draco_free(pen_draco_mesh *mesh) {
    delete mesh;
}

void pen_draco_read_indices(const pen_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded.face(face))
            *indices++ = corner.value();
}

pen_result pen_draco_read_attribute(const pen_draco_mesh *mesh, uint32_t id, uint32_t width,
                                    float *values) {
    const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
    auto read = attribute ? reader_of(attribute->data_type()) : nullptr;
    if (!read || static_cast<uint32_t>(attribute->num_components()) != width)
        return pen_fail(PEN_ERROR_BAD_FILE, "the Draco data has no attribute %u with %u components",
                        id, width);
    uint32_t vertex_count = mesh->decoded.num_points();
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < vertex_count)
        return damaged("an attribute is too short");
    for (draco::PointIndex vertex(0); vertex < vertex_count; ++vertex) {
        draco::AttributeValueIndex index = attribute->mapped_index(vertex);
        if (index.value() >= attribute->size())
            return damaged("an attribute is too short");
        for (uint32_t i = 0; i < width; i++)
            *values++ = read(attribute->GetAddress(index), i);
    }
    return PEN_OK;
}
