/* How primitives lie in the one geometry buffer, which is measured in 32-bit words: interleaved
 * vertices at a multiple of their size, then indices, and then what a shader looks up: each
 * vertex's influences after its fourth, and each morph target's offsets. */
#ifndef VELA_RENDER_GEOMETRY_H
#define VELA_RENDER_GEOMETRY_H

#include <vela/content.h>

/* In their order within a vertex. Each is also the location of its attribute. */
typedef enum vela_channel {
    VELA_CHANNEL_POSITION,
    VELA_CHANNEL_NORMAL,
    VELA_CHANNEL_TANGENT,
    VELA_CHANNEL_COLOR,
    VELA_CHANNEL_UV0,
    VELA_CHANNEL_WEIGHTS = VELA_CHANNEL_UV0 + VELA_UV_SETS, /* The first four of a vertex. */
    VELA_CHANNEL_JOINTS,
    VELA_CHANNEL_COUNT,
} vela_channel;

typedef struct vela_part {
    uint32_t first_vertex, first_index, index_count;
    uint32_t channels; /* A bit for each vela_channel. */
    uint32_t vertex_count, more_influences, target_count;
    uint32_t
        offset_words; /* For each vertex and target: a position, then a normal and a tangent. */
} vela_part;

enum {
    VELA_INFLUENCE_WORDS = 2 /* A weight and a joint. */
};

static inline uint32_t vela_part_influences(const vela_part *part)
{
    return part->first_index + part->index_count;
}

static inline uint32_t vela_part_offsets(const vela_part *part)
{
    return vela_part_influences(part) +
           part->vertex_count * part->more_influences * VELA_INFLUENCE_WORDS;
}

static inline uint32_t vela_part_end(const vela_part *part)
{
    return vela_part_offsets(part) + part->target_count * part->vertex_count * part->offset_words;
}

/* A channel of one word is a direction, in 10:10:10:2 bits. Joints have 16 bits each, and the
 * others are floats. */
uint32_t vela_channel_words(vela_channel channel);
uint32_t vela_vertex_words(uint32_t channels);

/* Enough for all of a mesh, wherever it starts. */
uint64_t vela_mesh_words(const vela_mesh *mesh);
/* Sets where its vertices and indices start, at word `first` or soon after. */
void vela_part_place(vela_part *part, uint32_t first);
/* Where a primitive lies if it may start at word `first`. */
vela_part vela_primitive_place(const vela_primitive *primitive, uint32_t target_count,
                               uint32_t first);
/* The words of a vela_detail are its indices, and then its distant vertices. */
uint64_t vela_detail_words(const vela_detail *detail);
vela_part vela_distant_place(const vela_detail *detail, uint32_t first);
/* Writes those of a primitive's words that are in [first, end) of the buffer. `words` stands for
 * word `first`, and has room for one more vertex at each end. */
void vela_primitive_pack(const vela_primitive *primitive, vela_part part, uint32_t first,
                         uint32_t end, uint32_t *words);
/* Writes all of a primitive's vertices as `world` moves them, and its indices plus `base`. If that
 * is `mirrored`, its triangles are turned back. */
void vela_primitive_pack_moved(const vela_primitive *primitive, const vela_affine *world,
                               bool mirrored, uint32_t base, uint32_t *vertices, uint32_t *indices);

#endif
