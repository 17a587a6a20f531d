#include "assets/import/gltf/draco.h"

#include <cstring>
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct vela_draco {
    draco::Mesh mesh;
};

namespace
{

bool damaged(vela_error *error)
{
    return vela_error_set(error, VELA_ERROR_FORMAT, "the Draco data is damaged");
}

/* Runs a step of decoding on the bytes, and turns what it throws into an error. */
template <typename Step> bool guard(const uint8_t *bytes, size_t size, vela_error *error, Step step)
{
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        return step(buffer);
    } catch (const std::bad_alloc &) {
        return vela_error_set(error, VELA_ERROR_MEMORY, "out of memory in the Draco decoder");
    } catch (const std::exception &) {
        return damaged(error);
    }
}

bool read_counts(draco::DecoderBuffer &buffer, const draco::DracoHeader &header,
                 vela_draco_size *claimed)
{
    draco::GeometryMetadata metadata;
    if (header.flags & METADATA_FLAG_MASK &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(&claimed->triangles, &buffer) &&
               draco::DecodeVarint(&claimed->vertices, &buffer);
    uint8_t traversal = 0;
    return buffer.Decode(&traversal) && draco::DecodeVarint(&claimed->vertices, &buffer) &&
           draco::DecodeVarint(&claimed->triangles, &buffer);
}

} // namespace

bool vela_draco_measure(const uint8_t *bytes, size_t size, vela_draco_size *claimed,
                        vela_error *error)
{
    return guard(bytes, size, error, [&](draco::DecoderBuffer &buffer) {
        draco::DracoHeader header;
        if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok())
            return damaged(error);
        if (header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
            header.version_minor != 2)
            return vela_error_set(error, VELA_ERROR_UNSUPPORTED,
                                  "the Draco data is not a mesh of version 2.2, as glTF requires");
        return read_counts(buffer, header, claimed) || damaged(error);
    });
}

vela_draco *vela_draco_decode(const uint8_t *bytes, size_t size, vela_draco_size *decoded,
                              vela_error *error)
{
    std::unique_ptr<vela_draco> result;
    bool ok = guard(bytes, size, error, [&](draco::DecoderBuffer &buffer) {
        result = std::make_unique<vela_draco>();
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &result->mesh).ok())
            return damaged(error);
        *decoded = {result->mesh.num_points(), result->mesh.num_faces()};
        return true;
    });
    return ok ? result.release() : nullptr;
}

void vela_draco_free(vela_draco *mesh)
{
    delete mesh;
}

void vela_draco_copy_indices(const vela_draco *mesh, uint32_t *indices)
{
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->mesh.face(face))
            *indices++ = corner.value();
}

bool vela_draco_describe(const vela_draco *mesh, uint32_t id, vela_draco_layout *layout)
{
    static const std::pair<draco::DataType, uint32_t> types[] = {
        {draco::DT_INT8, 5120},   {draco::DT_UINT8, 5121},  {draco::DT_INT16, 5122},
        {draco::DT_UINT16, 5123}, {draco::DT_UINT32, 5125}, {draco::DT_FLOAT32, 5126}};
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    for (auto [type, code] : types) {
        if (attribute && attribute->data_type() == type && attribute->num_components() <= 4) {
            *layout = {code, static_cast<uint32_t>(attribute->num_components())};
            return true;
        }
    }
    return false;
}

bool vela_draco_copy_attribute(const vela_draco *mesh, uint32_t id, uint8_t *out)
{
    const draco::PointAttribute &attribute = *mesh->mesh.GetAttributeByUniqueId(id);
    size_t size = attribute.num_components() * draco::DataTypeLength(attribute.data_type());
    uint32_t count = mesh->mesh.num_points();
    if (!attribute.buffer() ||
        (!attribute.is_mapping_identity() && attribute.indices_map_size() < count))
        return false;
    for (draco::PointIndex point(0); point < count; ++point, out += size) {
        size_t offset = attribute.GetBytePos(attribute.mapped_index(point));
        if (offset + size > attribute.buffer()->data_size())
            return false;
        std::memcpy(out, attribute.buffer()->data() + offset, size);
    }
    return true;
}
