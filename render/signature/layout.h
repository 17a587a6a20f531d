/* What a shader declares with `uniform` or `buffer`, and where its numbers lie in a block. */
#ifndef VELA_RENDER_LAYOUT_H
#define VELA_RENDER_LAYOUT_H

#include <vela/content.h>

#include "base/memory.h"

typedef char vela_word[VELA_MAX_VALUE_NAME + 1];

/* How often something changes. */
typedef enum vela_rate {
    VELA_RATE_FRAME,
    VELA_RATE_PASS,
    VELA_RATE_MATERIAL,
    VELA_RATE_INSTANCE,
    VELA_RATE_COUNT,
} vela_rate;

typedef enum vela_uniform_kind {
    VELA_UNIFORM_TEXTURE,
    VELA_UNIFORM_IMAGE,
    VELA_UNIFORM_BLOCK,
    VELA_UNIFORM_STORAGE,
    VELA_UNIFORM_VALUE, /* It has an offset, where the others have a binding. */
} vela_uniform_kind;

/* It has no padding, and its words are filled up with zeroes, so it can be compared as bytes. */
typedef struct vela_uniform {
    vela_word name, type;
    vela_uniform_kind kind;
    vela_rate rate;
    /* Of a value. */
    uint32_t scalar; /* 'f', 'i', 'u' or 'b'. */
    uint32_t rows, columns;
    uint32_t items; /* Zero unless it is an array. */
    float initial[16];
} vela_uniform;

typedef enum vela_packing {
    VELA_STD140,
    VELA_STD430,
} vela_packing;

/* In bytes. */
typedef struct vela_placement {
    uint32_t offset, size, alignment, item_stride, column_stride;
} vela_placement;

const char *vela_rate_name(vela_rate rate);
const char *vela_uniform_kind_name(vela_uniform_kind kind);

/* Works out a value's scalar, rows and columns from its type. False if it is no such type. */
bool vela_uniform_read_type(vela_uniform *value);
/* Puts a value at the first offset from `end` on that the packing allows. */
vela_placement vela_uniform_place(const vela_uniform *value, vela_packing packing, uint32_t end);

/* A value takes all its numbers, the first items of an array, or a colour without its alpha. */
bool vela_uniform_takes(const vela_uniform *value, uint32_t count);
/* Matrices go column by column. */
void vela_uniform_write(const vela_uniform *value, vela_placement placement, const float *numbers,
                        uint32_t count, uint8_t *block);
/* Writes the value that the shader gave it. */
void vela_uniform_reset(const vela_uniform *value, vela_placement placement, uint8_t *block);

#endif
