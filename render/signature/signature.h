/* The root signature graph: all that programs use, in a tree by how often it changes.
 *
 *     frame - a pass - a layout of materials - instance - the programs that draw surfaces
 *                    - the programs that fill the screen, or compute
 *
 * Each inner vertex has a block, which gives out offsets and binding numbers to all below it. What
 * is given out never moves, so a new program makes no other compile again. */
#ifndef VELA_RENDER_SIGNATURE_H
#define VELA_RENDER_SIGNATURE_H

#include <stdio.h>
#include <vela/component.h>
#include <vela/graphviz.h>

#include "render/shader/program.h"

enum {
    VELA_FRAME_BLOCK,
    VELA_INSTANCE_BLOCK,
};

enum {
    VELA_MATERIAL_TEXTURES = 16,
    VELA_FIRST_MATERIAL_TEXTURE = 32,
    VELA_BLOCK_PIECE = 4096,    /* Bytes. */
    VELA_LARGEST_BLOCK = 16384, /* Bytes: the least that OpenGL promises for a uniform block. */
};

typedef struct vela_block_entry {
    vela_uniform uniform;
    uint32_t binding;         /* Unless it is a value. */
    vela_placement placement; /* If it is. */
    vela_vertex source;       /* In the value graph, for a value of a frame or a pass. */
} vela_block_entry;

typedef struct vela_block {
    vela_rate rate;     /* VELA_RATE_COUNT if it is vacant. */
    vela_vertex vertex; /* Of a frame or a pass. Other blocks may lie below many passes. */
    /* A block of materials also has the values of their instances, after its own. */
    VELA_ARRAY(vela_block_entry) entries;
    uint32_t binding, size; /* Of the values together. */

    /* The values themselves. Materials have a row of `size` bytes each. */
    VELA_ARRAY(uint8_t) bytes;
    VELA_ARRAY(uint64_t) unsent; /* A bit for each piece of them that the back end must upload. */
    uint64_t resolved, filled;   /* The value graph's shape and revision, when last looked at. */
} vela_block;

typedef struct vela_signature {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component rate_kinds[VELA_RATE_COUNT]; /* Each holds the number of a block. */
    vela_component program_kind;
    VELA_ARRAY(vela_block) blocks;
} vela_signature;

/* `signature` is freed even if this fails. */
bool vela_signature_start(vela_signature *signature, vela_allocator allocator, vela_error *error);
void vela_signature_free(vela_signature *signature);

/* Valid until the next block is added. */
static inline vela_block *vela_signature_block(const vela_signature *signature, uint32_t number)
{
    return &signature->blocks.items[number];
}

/* These find a block or else add it. They return its number, or zero on failure. */
uint32_t vela_signature_pass(vela_signature *signature, const char *name, vela_error *error);
uint32_t vela_signature_materials(vela_signature *signature, const vela_program *program,
                                  vela_error *error);

/* The binding number of a name in a block, which is given one if it is new. Fails when all that its
 * rate has are taken. */
bool vela_signature_bind(vela_signature *signature, uint32_t block, vela_uniform_kind kind,
                         const char *name, uint32_t *binding, vela_error *error);

/* Puts a program below a pass, adds what it declares to the blocks above, and returns its vertex.
 * The textures and buffers of a frame or an instance must have been bound before. */
vela_vertex vela_signature_add_program(vela_signature *signature, uint32_t pass,
                                       const vela_program *program, vela_error *error);
/* NULL if there is none of that rate. */
const vela_block *vela_signature_block_above(const vela_signature *signature, vela_vertex program,
                                             vela_rate rate);

/* Values match only if they also start out the same. */
bool vela_uniforms_match(const vela_uniform *a, const vela_uniform *b);
/* These let the next block of materials, or the next value of the same type, take its place. No
 * program may be using it. */
void vela_block_vacate(const vela_allocator *allocator, vela_block *block);
void vela_entry_vacate(vela_block_entry *entry);

/* NULL if the block lacks it. */
const vela_block_entry *vela_block_find(const vela_block *block, const vela_uniform *uniform);
/* Makes room for these bytes of its values, and notes that they change. NULL if memory is short. */
uint8_t *vela_block_edit(const vela_allocator *allocator, vela_block *block, size_t first,
                         size_t size);

bool vela_signature_show(const vela_signature *signature, vela_graph_viewer viewer,
                         vela_error *error);

#endif
