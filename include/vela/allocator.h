/* Where Vela's memory comes from. */
#ifndef VELA_ALLOCATOR_H
#define VELA_ALLOCATOR_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* A zeroed allocator means the C library's.
 *
 * `reallocate` works like realloc, and frees `block` when `size` is zero. Blocks are aligned to 16
 * bytes. Returning NULL makes the call that needed the memory fail with VELA_ERROR_MEMORY. It is
 * called from any thread that uses the object it was given to, workers included. */
typedef struct vela_allocator {
    void *(*reallocate)(void *user, void *block, size_t size);
    void *user;
} vela_allocator;

VELA_END_DECLARATIONS

#endif
