#include "render/content/geometry.h"

#include <math.h>
#include <string.h>

uint32_t vela_channel_words(vela_channel channel)
{
    static const uint8_t words[VELA_CHANNEL_COUNT] = {3, 1, 1, 4, 2, 2, 2, 2};
    return words[channel];
}

uint32_t vela_vertex_words(uint32_t channels)
{
    uint32_t words = vela_channel_words(VELA_CHANNEL_POSITION);
    for (vela_channel channel = VELA_CHANNEL_NORMAL; channel < VELA_CHANNEL_COUNT; channel++)
        words += channels >> channel & 1 ? vela_channel_words(channel) : 0;
    return words;
}

static const void *channel_values(const vela_primitive *primitive, vela_channel channel)
{
    const void *fixed[] = {primitive->positions, primitive->normals, primitive->tangents,
                           primitive->colors};
    return channel < VELA_CHANNEL_UV0 ? fixed[channel] : primitive->uvs[channel - VELA_CHANNEL_UV0];
}

static uint8_t channels_of(const vela_primitive *primitive)
{
    uint8_t channels = 0;
    for (vela_channel channel = 0; channel < VELA_CHANNEL_COUNT; channel++)
        channels |= (channel_values(primitive, channel) != NULL) << channel;
    return channels;
}

static uint32_t index_count(const vela_primitive *primitive)
{
    return primitive->indices ? primitive->index_count : primitive->vertex_count;
}

uint64_t vela_mesh_words(const vela_mesh *mesh)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const vela_primitive *primitive = &mesh->primitives[i];
        uint64_t vertex_words = vela_vertex_words(channels_of(primitive));
        words += vertex_words * (primitive->vertex_count + UINT64_C(1)) + index_count(primitive);
    }
    return words;
}

void vela_mesh_place(const vela_mesh *mesh, uint32_t first, vela_part *parts)
{
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const vela_primitive *primitive = &mesh->primitives[i];
        vela_part *part = &parts[i];
        part->channels = channels_of(primitive);
        uint32_t vertex_words = vela_vertex_words(part->channels);
        part->first_vertex = (first + vertex_words - 1) / vertex_words;
        part->first_index = (part->first_vertex + primitive->vertex_count) * vertex_words;
        part->index_count = index_count(primitive);
        first = part->first_index + part->index_count;
    }
}

static uint32_t ten_bits(float value)
{
    return isfinite(value) ? (uint32_t)(int32_t)(value * 511 + copysignf(0.5f, value)) & 1023 : 0;
}

static uint32_t pack_direction(vela_vec3 direction, float sign)
{
    vela_vec3 unit = vela_vec3_normalize(direction);
    return ten_bits(unit.x) | ten_bits(unit.y) << 10 | ten_bits(unit.z) << 20 |
           (sign < 0 ? 3u : 1u) << 30;
}

static void pack_channel(const vela_primitive *primitive, vela_channel channel, uint32_t *to,
                         size_t stride)
{
    const float *values = channel_values(primitive, channel);
    size_t words = vela_channel_words(channel);
    for (size_t i = 0; i < primitive->vertex_count; i++, to += stride) {
        if (channel == VELA_CHANNEL_NORMAL) {
            *to = pack_direction(primitive->normals[i], 1);
        } else if (channel == VELA_CHANNEL_TANGENT) {
            vela_vec4 tangent = primitive->tangents[i];
            *to = pack_direction((vela_vec3){tangent.x, tangent.y, tangent.z}, tangent.w);
        } else {
            memcpy(to, values + i * words, words * sizeof *to);
        }
    }
}

void vela_mesh_pack(const vela_mesh *mesh, uint32_t first, const vela_part *parts, uint32_t *words)
{
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const vela_primitive *primitive = &mesh->primitives[i];
        uint32_t stride = vela_vertex_words(parts[i].channels);
        uint32_t *to = words + (parts[i].first_vertex * stride - first);
        for (vela_channel channel = 0; channel < VELA_CHANNEL_COUNT; channel++) {
            if (parts[i].channels >> channel & 1) {
                pack_channel(primitive, channel, to, stride);
                to += vela_channel_words(channel);
            }
        }
        uint32_t *indices = words + (parts[i].first_index - first);
        for (uint32_t at = 0; at < parts[i].index_count; at++)
            indices[at] = primitive->indices ? primitive->indices[at] : at;
    }
}
