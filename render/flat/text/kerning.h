/* Kerning from OpenType's GPOS table, which is all that many fonts have, and FreeType leaves
 * unread.
 */
#ifndef VELA_RENDER_FLAT_KERNING_H
#define VELA_RENDER_FLAT_KERNING_H

#include "base/containers/array.h"

typedef struct vela_pair_subtable {
    uint32_t lookup, offset;
} vela_pair_subtable;

typedef struct vela_kerning {
    uint8_t *table;
    size_t size;
    VELA_ARRAY(vela_pair_subtable) subtables; /* Of the 'kern' features, in order. */
} vela_kerning;

/* Takes over `table`, which may be damaged, even if this fails because memory is short. */
bool vela_kerning_start(const vela_allocator *allocator, vela_kerning *kerning, uint8_t *table,
                        size_t size);
void vela_kerning_free(const vela_allocator *allocator, vela_kerning *kerning);
/* What to add to the advance of the left glyph, in the font's units. */
int vela_kerning_between(const vela_kerning *kerning, uint32_t left, uint32_t right);

#endif
