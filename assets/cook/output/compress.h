/* Makes the form in which a pack stores the bytes of a file (vela_pack_blob). Any thread. */
#ifndef VELA_ASSETS_COOK_OUTPUT_COMPRESS_H
#define VELA_ASSETS_COOK_OUTPUT_COMPRESS_H

#include "base/containers/text.h"

/* Appends the bytes compressed, if that pays, or else as they are. */
void vela_compress(vela_text *out, const void *bytes, size_t size);
/* Equal bytes are compressed alike for as long as this stays the same. */
uint32_t vela_compress_version(void);

#endif
