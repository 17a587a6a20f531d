#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>

enum {
    SMALL_PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    MALLOC_HEADER = 32
};

/* Columns of a million rows are read at random, so address translation is much of their cost. The
 * size is rounded so that malloc maps whole huge pages, which the kernel aligns and can later move
 * without splitting. The advice is a hint: nothing depends on it being taken. */
static void *system_reallocate(void *block, size_t size)
{
    if (size < HUGE_PAGE)
        return realloc(block, size);
    size = (size + MALLOC_HEADER + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - MALLOC_HEADER;
    char *grown = realloc(block, size);
    if (grown) {
        size_t into_page = (uintptr_t)grown % SMALL_PAGE;
        madvise(grown - into_page, size + into_page, MADV_HUGEPAGE);
    }
    return grown;
}
#else
#define system_reallocate realloc
#endif

void *vela_reallocate(const vela_allocator *allocator, void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = VELA_MAX(bytes, 1);
    return allocator->reallocate ? allocator->reallocate(allocator->user, block, bytes)
                                 : system_reallocate(block, bytes);
}

void *vela_allocate(const vela_allocator *allocator, size_t count, size_t size)
{
    return vela_reallocate(allocator, NULL, count, size);
}

void *vela_allocate_zeroed(const vela_allocator *allocator, size_t count, size_t size)
{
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
