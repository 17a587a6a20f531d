/* Many allocations that are freed together. Blocks never move. One thread at a time. */
#ifndef VELA_BASE_CONTAINERS_ARENA_H
#define VELA_BASE_CONTAINERS_ARENA_H

#include "base/memory.h"

/* Start one as (vela_arena){.allocator = ...}. */
typedef struct vela_arena {
    vela_allocator allocator;
    struct vela_arena_chunk *chunks; /* The one being filled comes first. */
    size_t used;                     /* Bytes of that chunk. */
    size_t last_total; /* The size of all chunks before a reset: that of the next first one. */
} vela_arena;

/* Aligned to 16 bytes. NULL if memory is short or the size overflows. */
void *vela_arena_allocate(vela_arena *arena, size_t count, size_t size);
void *vela_arena_allocate_zeroed(vela_arena *arena, size_t count, size_t size);
void *vela_arena_copy(vela_arena *arena, const void *items, size_t count, size_t size);
/* Copies `length` bytes and ends them with a zero. */
char *vela_arena_copy_text(vela_arena *arena, const char *text, size_t length);

/* Ends every block. The next use gets one chunk as large as all of these, so steady use stops
 * allocating. */
void vela_arena_reset(vela_arena *arena);
void vela_arena_free(vela_arena *arena);

#endif
