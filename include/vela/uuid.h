/* 128-bit ids. Any thread. */
#ifndef VELA_UUID_H
#define VELA_UUID_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* All zero is null. `high` holds the first 16 hex digits. */
typedef struct vela_uuid {
    uint64_t high, low;
} vela_uuid;

/* 32 hex digits, and a final zero. */
typedef struct vela_uuid_text {
    char digits[33];
} vela_uuid_text;

/* Whether all 128 bits agree. */
static inline bool vela_uuid_equal(vela_uuid a, vela_uuid b)
{
    return ((a.high ^ b.high) | (a.low ^ b.low)) == 0;
}

/* Whether it is all zero, which is no id. */
static inline bool vela_uuid_is_null(vela_uuid id)
{
    return (id.high | id.low) == 0;
}

/* Reads 32 hex digits in either case, plain or dashed as 8-4-4-4-12. False for anything else. */
bool vela_uuid_parse(const char *text, vela_uuid *id);

/* 32 lower-case hex digits. */
vela_uuid_text vela_uuid_format(vela_uuid id);

/* The id of the thing called `name` inside `parent`. It is the same on every machine and in every
 * release, and never null. */
vela_uuid vela_uuid_derive(vela_uuid parent, const char *name);

VELA_END_DECLARATIONS

#endif
