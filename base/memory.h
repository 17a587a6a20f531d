/* Allocation through a vela_allocator. Failure gives NULL; nothing here aborts. */
#ifndef VELA_BASE_MEMORY_H
#define VELA_BASE_MEMORY_H

#include <vela/allocator.h>
#include <vela/error.h>

#define VELA_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define VELA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VELA_MAX(a, b) ((a) > (b) ? (a) : (b))
#define VELA_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define VELA_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define VELA_ALWAYS_INLINE static inline __attribute__((always_inline))
#define VELA_CACHE_LINE 64

/* Room for `count` items of `size` bytes; NULL if that overflows. An empty block is not NULL. */
void *vela_allocate(const vela_allocator *allocator, size_t count, size_t size);
void *vela_allocate_zeroed(const vela_allocator *allocator, size_t count, size_t size);
/* On failure `block` is untouched. */
void *vela_reallocate(const vela_allocator *allocator, void *block, size_t count, size_t size);
void vela_free(const vela_allocator *allocator, void *block);
char *vela_copy_string(const vela_allocator *allocator, const char *text);

/* Resizes the block that `*pointer` (a pointer of any type) holds. False leaves it as it was. */
bool vela_resize(const vela_allocator *allocator, void *pointer, size_t count, size_t size);

/* vela_error_set as an expression that analysers can see is false. */
#define vela_fail(error, ...) (vela_error_set(error, __VA_ARGS__), false)

static inline bool vela_fail_memory(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_MEMORY, "out of memory");
}

#endif
