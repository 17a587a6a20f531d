/* Packs: the cooked assets of a folder (cook.h) in one file, which a vela_assets mounts in place of
 * the folder or over it. */
#ifndef VELA_PACK_H
#define VELA_PACK_H

#include <vela/allocator.h>
#include <vela/error.h>

VELA_BEGIN_DECLARATIONS

/* Checks a whole pack against its checksums, as an installer might. A game need not: mounting
 * checks the header, and loading checks what it loads. `allocator` may be NULL. Any thread. Fails
 * with VELA_ERROR_FORMAT on damage, and VELA_ERROR_UNSUPPORTED on a pack from a later release. */
bool vela_pack_verify(const char *file, const vela_allocator *allocator, vela_error *error);

VELA_END_DECLARATIONS

#endif
