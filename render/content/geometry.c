#include "render/content/geometry.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

uint32_t vela_channel_words(vela_channel channel)
{
    static const uint8_t words[VELA_CHANNEL_COUNT] = {3, 1, 1, 4, 2, 2, 2, 2, 4, 2};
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
    if (channel >= VELA_CHANNEL_WEIGHTS)
        return primitive->influence_count ? primitive->weights : NULL;
    return channel < VELA_CHANNEL_UV0 ? fixed[channel] : primitive->uvs[channel - VELA_CHANNEL_UV0];
}

static uint32_t channels_of(const vela_primitive *primitive)
{
    uint32_t channels = 0;
    for (vela_channel channel = 0; channel < VELA_CHANNEL_COUNT; channel++)
        channels |= (channel_values(primitive, channel) != NULL) << channel;
    return channels;
}

static uint32_t index_count(const vela_primitive *primitive)
{
    return primitive->indices ? primitive->index_count : primitive->vertex_count;
}

static uint32_t offset_words(const vela_primitive *primitive, uint32_t target_count)
{
    uint32_t words = 3;
    for (uint32_t i = 0; i < target_count; i++) {
        const vela_morph_target *target = &primitive->targets[i];
        words = target->tangents ? 9 : target->normals ? VELA_MAX(words, 6) : words;
    }
    return words;
}

uint64_t vela_mesh_words(const vela_mesh *mesh)
{
    uint64_t words = 0;
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++) {
        const vela_primitive *primitive = &mesh->primitives[i];
        vela_part part = vela_primitive_place(primitive, mesh->target_count, 0);
        uint64_t looked_up = (uint64_t)part.more_influences * VELA_INFLUENCE_WORDS +
                             (uint64_t)part.target_count * part.offset_words;
        words += vela_vertex_words(part.channels) * (part.vertex_count + UINT64_C(1)) +
                 part.index_count + looked_up * part.vertex_count;
    }
    return words;
}

void vela_part_place(vela_part *part, uint32_t first)
{
    uint32_t vertex_words = vela_vertex_words(part->channels);
    part->first_vertex = (first + vertex_words - 1) / vertex_words;
    part->first_index = (part->first_vertex + part->vertex_count) * vertex_words;
}

vela_part vela_primitive_place(const vela_primitive *primitive, uint32_t target_count,
                               uint32_t first)
{
    vela_part part = {.index_count = index_count(primitive),
                      .channels = channels_of(primitive),
                      .vertex_count = primitive->vertex_count,
                      .more_influences = VELA_MAX(primitive->influence_count, 4) - 4,
                      .target_count = target_count,
                      .offset_words = offset_words(primitive, target_count)};
    vela_part_place(&part, first);
    return part;
}

uint64_t vela_detail_words(const vela_detail *detail)
{
    const vela_primitive *distant = detail->distant;
    return detail->index_count + (distant ? vela_vertex_words(channels_of(distant)) *
                                                (distant->vertex_count + UINT64_C(1))
                                          : 0);
}

vela_part vela_distant_place(const vela_detail *detail, uint32_t first)
{
    return vela_primitive_place(detail->distant, 0, first + detail->index_count);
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

static void pack_channel(const vela_primitive *primitive, vela_channel channel, size_t first,
                         size_t end, uint32_t *to, size_t stride)
{
    const float *values = channel_values(primitive, channel);
    size_t words = vela_channel_words(channel);
    for (size_t i = first; i < end; i++, to += stride) {
        if (channel == VELA_CHANNEL_NORMAL) {
            *to = pack_direction(primitive->normals[i], 1);
        } else if (channel == VELA_CHANNEL_TANGENT) {
            vela_vec4 tangent = primitive->tangents[i];
            *to = pack_direction((vela_vec3){tangent.x, tangent.y, tangent.z}, tangent.w);
        } else if (channel == VELA_CHANNEL_JOINTS) {
            memcpy(to, primitive->joints + i * primitive->influence_count, words * sizeof *to);
        } else if (channel == VELA_CHANNEL_WEIGHTS) {
            memcpy(to, values + i * primitive->influence_count, words * sizeof *to);
        } else {
            memcpy(to, values + i * words, words * sizeof *to);
        }
    }
}

static void pack_influences(const vela_primitive *primitive, const vela_part *part, uint32_t first,
                            uint32_t end, uint32_t *words)
{
    uint32_t start = vela_part_influences(part);
    for (uint32_t word = VELA_MAX(first, start); word < VELA_MIN(end, vela_part_offsets(part));
         word++) {
        size_t extra = (word - start) / VELA_INFLUENCE_WORDS;
        size_t at = extra + 4 * (extra / part->more_influences + 1);
        if ((word - start) % VELA_INFLUENCE_WORDS)
            words[word - first] = primitive->joints[at];
        else
            memcpy(&words[word - first], &primitive->weights[at], sizeof *words);
    }
}

static void pack_offsets(const vela_primitive *primitive, const vela_part *part, uint32_t first,
                         uint32_t end, uint32_t *words)
{
    uint32_t start = vela_part_offsets(part), stride = part->offset_words;
    end = VELA_MIN(end, vela_part_end(part));
    for (uint32_t at = (VELA_MAX(first, start) - start) / stride; start + at * stride < end; at++) {
        const vela_morph_target *target = &primitive->targets[at / part->vertex_count];
        const vela_vec3 *arrays[] = {target->positions, target->normals, target->tangents};
        vela_vec3 offsets[VELA_COUNT_OF(arrays)] = {0};
        for (size_t i = 0; i < VELA_COUNT_OF(arrays); i++)
            if (arrays[i])
                offsets[i] = arrays[i][at % part->vertex_count];
        memcpy(words + ((ptrdiff_t)(start + at * stride) - first), offsets, stride * sizeof *words);
    }
}

void vela_primitive_pack(const vela_primitive *primitive, vela_part part, uint32_t first,
                         uint32_t end, uint32_t *words)
{
    uint32_t stride = vela_vertex_words(part.channels);
    uint32_t first_vertex = VELA_MAX(first / stride, part.first_vertex);
    uint32_t end_vertex = (VELA_MIN(end, part.first_index) + stride - 1) / stride;
    ptrdiff_t offset = (ptrdiff_t)first_vertex * stride - first;
    for (vela_channel channel = 0; first_vertex < end_vertex && channel < VELA_CHANNEL_COUNT;
         channel++) {
        if (part.channels >> channel & 1) {
            pack_channel(primitive, channel, first_vertex - part.first_vertex,
                         end_vertex - part.first_vertex, words + offset, stride);
            offset += vela_channel_words(channel);
        }
    }
    pack_influences(primitive, &part, first, end, words);
    pack_offsets(primitive, &part, first, end, words);
    end = VELA_MIN(end, part.first_index + part.index_count);
    for (uint32_t word = VELA_MAX(first, part.first_index); word < end; word++) {
        uint32_t at = word - part.first_index;
        words[word - first] = primitive->indices ? primitive->indices[at] : at;
    }
}

/* As worlds.glsl turns normals: by the cofactors, which are there even if an axis is flattened. */
static vela_vec3 turn_normal(const vela_vec3 cofactors[3], vela_vec3 normal)
{
    return vela_vec3_add(vela_vec3_add(vela_vec3_scale(cofactors[0], normal.x),
                                       vela_vec3_scale(cofactors[1], normal.y)),
                         vela_vec3_scale(cofactors[2], normal.z));
}

void vela_primitive_pack_moved(const vela_primitive *primitive, const vela_affine *world,
                               bool mirrored, uint32_t base, uint32_t *vertices, uint32_t *indices)
{
    uint32_t channels = channels_of(primitive), stride = vela_vertex_words(channels);
    float sign = mirrored ? -1 : 1;
    vela_vec3 cofactors[3];
    for (int axis = 0; axis < 3; axis++)
        cofactors[axis] =
            vela_vec3_scale(vela_vec3_cross(vela_affine_column(world, (axis + 1) % 3),
                                            vela_affine_column(world, (axis + 2) % 3)),
                            sign);
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        vela_vec3 position = vela_affine_point(world, primitive->positions[i]);
        uint32_t *to = memcpy(vertices + i * stride, &position, sizeof position);
        to += vela_channel_words(VELA_CHANNEL_POSITION);
        if (primitive->normals)
            *to++ = pack_direction(turn_normal(cofactors, primitive->normals[i]), 1);
        if (primitive->tangents) {
            vela_vec4 tangent = primitive->tangents[i];
            *to = pack_direction(
                vela_affine_direction(world, (vela_vec3){tangent.x, tangent.y, tangent.z}),
                tangent.w * sign);
        }
    }
    for (vela_channel channel = VELA_CHANNEL_COLOR; channel < VELA_CHANNEL_COUNT; channel++)
        if (channels >> channel & 1)
            pack_channel(primitive, channel, 0, primitive->vertex_count,
                         vertices + vela_vertex_words(channels & ((1u << channel) - 1)), stride);
    bool turned = mirrored && primitive->topology == VELA_TRIANGLES;
    for (uint32_t i = 0; i < index_count(primitive); i++) {
        uint32_t from = turned ? i + 2 - i % 3 * 2 : i;
        indices[i] = base + (primitive->indices ? primitive->indices[from] : from);
    }
}
