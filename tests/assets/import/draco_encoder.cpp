#include "tests/assets/import/draco_encoder.h"

#include <cstring>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

size_t draco_encode(const vela_vec3 *corners, uint32_t triangles, bool sequential, uint8_t *out,
                    size_t room)
{
    const uint8_t orange[] = {255, 51, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(triangles));
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    for (draco::FaceIndex face(0); face < triangles; ++face, corners += 3) {
        builder.SetAttributeValuesForFace(0, face, corners, corners + 1, corners + 2);
        builder.SetAttributeValuesForFace(1, face, orange, orange, orange);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(sequential ? draco::MESH_SEQUENTIAL_ENCODING
                                         : draco::MESH_EDGEBREAKER_ENCODING);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok() || buffer.size() > room)
        return 0;
    std::memcpy(out, buffer.data(), buffer.size());
    return buffer.size();
}
