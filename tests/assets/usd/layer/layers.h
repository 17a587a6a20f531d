/* Reading, printing and comparing layers, through the public API alone. */
#ifndef VELA_TESTS_ASSETS_USD_LAYER_LAYERS_H
#define VELA_TESTS_ASSETS_USD_LAYER_LAYERS_H

#include "tests/assets/fixture.h"

#include <vela/usd_layer.h>

/* Every form that the syntax has, with comments in every place. */
extern const char layers_sample[];

/* Fails the test, with the message, if it is refused. */
vela_usd_layer *layers_parse(const char *text);
/* The caller frees it. */
char *layers_print(const vela_usd_layer *layer);
vela_usd_value layers_get(const vela_usd_layer *layer, const char *path, const char *key);
/* A new layer with the same content, and nothing of its text. NULL if it refuses some field. */
vela_usd_layer *layers_copy(const vela_usd_layer *layer);
/* Has every spec be written anew. */
void layers_touch(vela_usd_layer *layer, vela_usd_spec spec);

/* Its text reads back as the same specs, in the same order, with the same fields. */
void layers_assert_round_trip(const vela_usd_layer *layer);
void layers_assert_text(const vela_usd_layer *layer, const char *expected);

#define STRING(text) vela_usd_single(VELA_USD_STRING, &(const char *){text})
#define DOUBLE(number) vela_usd_single(VELA_USD_DOUBLE, &(double){number})
#define NO_VALUE ((vela_usd_value){0})

#endif
