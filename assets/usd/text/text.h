/* The .usda format. */
#ifndef VELA_ASSETS_USD_TEXT_TEXT_H
#define VELA_ASSETS_USD_TEXT_TEXT_H

#include "assets/usd/layer/layer.h"
#include "base/containers/text.h"

#define VELA_USD_SIZE_LIMIT (UINT64_C(2) << 30)

/* Fills a new layer from its `source`, which ends with a zero. */
bool vela_usd_read(vela_usd_layer *layer, vela_error *error);
void vela_usd_write(const vela_usd_layer *layer, vela_text *out);
/* With their quotes and @ signs. */
void vela_usd_write_string(vela_text *out, const char *text);
void vela_usd_write_asset(vela_text *out, const char *path);

/* Whether the text is a value that would be read back whole, without being understood. */
bool vela_usd_is_one_value(const char *text);

bool vela_usd_is_binary(const void *bytes, size_t size);
/* Has usdcat turn a .usdc or a .usdz into text. */
bool vela_usd_convert(const void *bytes, size_t size, vela_text *out, vela_error *error);

#endif
