/* Packs rectangles in rows, each as tall as the first that it took. */
#ifndef VELA_RENDER_FLAT_SHELVES_H
#define VELA_RENDER_FLAT_SHELVES_H

#include "base/containers/array.h"

typedef struct vela_shelf {
    uint32_t top, height, used;
} vela_shelf;

/* Start one with its width. */
typedef struct vela_shelves {
    uint32_t width, height; /* The height is that in use. */
    VELA_ARRAY(vela_shelf) rows;
} vela_shelves;

/* Finds a corner for a rectangle that is no wider than the shelves. False if memory is short. */
bool vela_shelves_place(const vela_allocator *allocator, vela_shelves *shelves, uint32_t width,
                        uint32_t height, uint32_t *x, uint32_t *y);

#endif
