#include "base/memory.h"

#include <stdlib.h>

void *vela_reallocate(const vela_allocator *allocator, void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = VELA_MAX(bytes, 1);
    return allocator->reallocate ? allocator->reallocate(allocator->user, block, bytes)
                                 : realloc(block, bytes);
}

void *vela_allocate(const vela_allocator *allocator, size_t count, size_t size)
{
    return vela_reallocate(allocator, NULL, count, size);
}

void *vela_allocate_zeroed(const vela_allocator *allocator, size_t count, size_t size)
{
    /* The system's fresh pages are zero, and take no memory until they are written. */
    if (!allocator->reallocate && count && size && count <= SIZE_MAX / 4 / size)
        return calloc(count, size);
    void *block = vela_allocate(allocator, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void vela_free(const vela_allocator *allocator, void *block)
{
    if (!allocator->reallocate)
        free(block);
    else if (block)
        allocator->reallocate(allocator->user, block, 0);
}

char *vela_copy_string(const vela_allocator *allocator, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = vela_allocate(allocator, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool vela_resize(const vela_allocator *allocator, void *pointer, size_t count, size_t size)
{
    void *block = vela_reallocate(allocator, vela_pointer_at(pointer), count, size);
    if (block)
        memcpy(pointer, &block, sizeof block);
    return block != NULL;
}
