#include "base/containers/arena.h"

#include <string.h>

enum {
    ALIGNMENT = 16,
    FIRST_CHUNK = 1024,
    LARGEST_SHARED_CHUNK = 1 << 20
};

struct vela_arena_chunk {
    struct vela_arena_chunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

static void *allocate_in_new_chunk(vela_arena *arena, size_t bytes)
{
    struct vela_arena_chunk *current = arena->chunks;
    size_t usual = current ? VELA_MIN(current->size * 2, LARGEST_SHARED_CHUNK) : FIRST_CHUNK;
    size_t size = VELA_MAX(VELA_MAX(usual, bytes), current ? 0 : arena->last_total);
    struct vela_arena_chunk *chunk = vela_allocate(&arena->allocator, 1, sizeof *chunk + size);
    if (!chunk)
        return NULL;
    chunk->size = size;
    if (current && bytes > LARGEST_SHARED_CHUNK / 2) { /* Go on filling the current chunk. */
        chunk->next = current->next;
        current->next = chunk;
    } else {
        chunk->next = current;
        arena->chunks = chunk;
        arena->used = bytes;
    }
    return chunk->bytes;
}

void *vela_arena_allocate(vela_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->chunks || bytes > arena->chunks->size - arena->used)
        return allocate_in_new_chunk(arena, bytes);
    void *block = arena->chunks->bytes + arena->used;
    arena->used += bytes;
    return block;
}

void *vela_arena_allocate_zeroed(vela_arena *arena, size_t count, size_t size)
{
    void *block = vela_arena_allocate(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *vela_arena_copy(vela_arena *arena, const void *items, size_t count, size_t size)
{
    void *block = vela_arena_allocate(arena, count, size);
    return block && count ? memcpy(block, items, count * size) : block;
}

char *vela_arena_copy_text(vela_arena *arena, const char *text, size_t length)
{
    char *copy = vela_arena_allocate(arena, length + 1, 1);
    if (!copy)
        return NULL;
    copy[length] = 0;
    return memcpy(copy, text, length);
}

void vela_arena_reset(vela_arena *arena)
{
    arena->used = 0;
    if (!arena->chunks || !arena->chunks->next)
        return;
    size_t total = 0;
    for (const struct vela_arena_chunk *chunk = arena->chunks; chunk; chunk = chunk->next)
        total += chunk->size;
    vela_arena_free(arena);
    arena->last_total = total;
}

void vela_arena_free(vela_arena *arena)
{
    for (struct vela_arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        vela_free(&arena->allocator, chunk);
    }
    *arena = (vela_arena){.allocator = arena->allocator};
}
