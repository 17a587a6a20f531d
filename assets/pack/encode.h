/* Writing records (assets/pack/record.h) at the end of a vela_text. */
#ifndef VELA_ASSETS_PACK_ENCODE_H
#define VELA_ASSETS_PACK_ENCODE_H

#include "assets/pack/schema.h"
#include "base/containers/text.h"

/* A field holds what is appended between these two. The first returns what the second needs. */
size_t vela_field_begin(vela_text *out, uint16_t tag, vela_encoding encoding);
void vela_field_end(vela_text *out, size_t begun);

void vela_field_put(vela_text *out, uint16_t tag, const void *bytes, size_t size);
void vela_field_put_text(vela_text *out, uint16_t tag, const char *text);
/* Makes the bytes of the next field start at a multiple of 16. */
void vela_field_align(vela_text *out);

/* Appends the fields of a struct that has passed its checks. With `quantize`, arrays go on their
 * grids where that loses nothing visible. */
void vela_encode(vela_text *out, const vela_schema *schema, const void *value, bool quantize);

#endif
