/* Edits to a layer that are kept or undone together. Unlike a mark, a batch leaves no history
 * behind. Batches nest, and no value is freed until the outermost ends. */
#ifndef VELA_ASSETS_USD_LAYER_BATCH_H
#define VELA_ASSETS_USD_LAYER_BATCH_H

#include <vela/usd_layer.h>

vela_usd_mark vela_usd_batch_begin(vela_usd_layer *layer);
/* Returns `keeps`. */
bool vela_usd_batch_end(vela_usd_layer *layer, vela_usd_mark begun, bool keeps);

#endif
