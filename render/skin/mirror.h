/* The processor's copy of a buffer, which knows the pages that the GPU has yet to get. */
#ifndef VELA_RENDER_MIRROR_H
#define VELA_RENDER_MIRROR_H

#include "base/containers/array.h"

enum {
    VELA_MIRROR_PAGE = 4096
};

/* A zeroed one is empty. */
typedef struct vela_mirror {
    char *bytes;
    uint8_t *changed; /* For each page. */
    size_t page_count;
    bool any_changed;
} vela_mirror;

bool vela_mirror_reserve(const vela_allocator *allocator, vela_mirror *mirror, size_t size);
void vela_mirror_free(const vela_allocator *allocator, vela_mirror *mirror);
/* Threads may edit different bytes at once. */
void *vela_mirror_edit(vela_mirror *mirror, size_t first, size_t size);

#endif
