#include "tests/support/test.h"

static void *reallocate(void *user, void *block, size_t size)
{
    test_memory *memory = user;
    if (size == 0) {
        memory->live_blocks--;
        free(block);
        return NULL;
    }
    if (++memory->allocations == memory->fail_at)
        return NULL;
    memory->live_blocks += block == NULL;
    return realloc(block, size);
}

vela_allocator test_allocator(test_memory *memory)
{
    return (vela_allocator){reallocate, memory};
}
