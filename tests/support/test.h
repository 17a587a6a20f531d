/* What every test includes: cmocka, seeded random numbers, and an allocator that can fail. */
#ifndef VELA_TESTS_TEST_H
#define VELA_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <vela/allocator.h>
#include <vela/error.h>

#include "base/memory.h"
#include "tests/support/random.h"

#ifdef __clang_analyzer__ /* It cannot see that a failed assertion does not return. */
#undef assert_true
#undef assert_false
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_false(condition) assert_true(!(condition))
#define assert_non_null(pointer) assert_true(pointer)
#endif

/* Checks an error's code, and that its message holds `words`. */
#define assert_error(error, expected_code, words)                                                  \
    do {                                                                                           \
        if ((error).code != (expected_code) || !strstr((error).message, words))                    \
            fail_msg("expected error %d with \"%s\", got %d: %s", expected_code, words,            \
                     (error).code, (error).message);                                               \
    } while (0)

/* Counts allocations and, if `fail_at` is not zero, refuses the one with that number. */
typedef struct test_memory {
    atomic_long allocations, live_blocks;
    long fail_at;
} test_memory;

vela_allocator test_allocator(test_memory *memory);

static inline bool test_memory_failed(const test_memory *memory)
{
    return memory->fail_at && memory->allocations >= memory->fail_at;
}

#endif
