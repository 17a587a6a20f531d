/* Allocation through a vela_allocator. Failure gives NULL; nothing here aborts. */
#ifndef VELA_BASE_MEMORY_H
#define VELA_BASE_MEMORY_H

#include <vela/allocator.h>
#include <vela/error.h>

#include <string.h>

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

/* Reads the pointer, of any type, that is stored at `address`. */
static inline char *vela_pointer_at(const void *address)
{
    char *pointer;
    memcpy(&pointer, address, sizeof pointer);
    return pointer;
}

/* memcpy for one small value whose size is known only at run time: a call would cost more than the
 * copy. The last piece may overlap the one before. */
VELA_ALWAYS_INLINE void vela_copy_value(void *to, const void *from, size_t size)
{
    char *target = to;
    const char *source = from;
    if (size > 64 || size < 4) {
        if (size == 1)
            *target = *source;
        else if (size)
            memcpy(target, source, size);
    } else if (size >= 16) {
        if (size > 32) {
            memcpy(target + 16, source + 16, 16);
            memcpy(target + size - 32, source + size - 32, 16);
        }
        memcpy(target, source, 16);
        memcpy(target + size - 16, source + size - 16, 16);
    } else if (size >= 8) {
        memcpy(target, source, 8);
        memcpy(target + size - 8, source + size - 8, 8);
    } else {
        memcpy(target, source, 4);
        memcpy(target + size - 4, source + size - 4, 4);
    }
}

/* Resizes the block that `*pointer` (a pointer of any type) holds. False leaves it as it was. */
bool vela_resize(const vela_allocator *allocator, void *pointer, size_t count, size_t size);

/* vela_error_set as an expression that analysers can see is false. */
#define vela_fail(error, ...) (vela_error_set(error, __VA_ARGS__), false)

static inline bool vela_fail_memory(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_MEMORY, "out of memory");
}

#endif
