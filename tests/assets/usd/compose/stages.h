/* Stages whose layers are texts in memory, named 0.usda, 1.usda and so on. */
#ifndef VELA_TESTS_ASSETS_USD_COMPOSE_STAGES_H
#define VELA_TESTS_ASSETS_USD_COMPOSE_STAGES_H

#include <math.h>
#include <stdio.h>
#include <vela/stage.h>

#include "base/containers/text.h"
#include "tests/support/test.h"

#define MOST_TEXTS 48

/* A text may leave out its first line. NULL is a missing file. */
typedef struct layer_texts {
    const char *texts[MOST_TEXTS];
} layer_texts;

#define TEXTS(...) (&(layer_texts){{__VA_ARGS__}})

/* `files` must outlive the stage. */
vela_stage *try_stage(layer_texts *files, vela_stage_desc desc, vela_error *error);
vela_stage *open_stage(layer_texts *files);
/* Fails the test if there is none. */
vela_prim prim_at(const vela_stage *stage, const char *path);
double number_at(vela_stage *stage, const char *path, const char *name, double time);
vela_usd_layer *layer_numbered(const vela_stage *stage, int number);

/* The caller frees these texts. */
vela_text print_layer(const vela_usd_layer *layer);
/* "PATH: LAYER<SPEC> ... NAME->TARGET ...; " */
void describe_prim(vela_stage *stage, vela_prim prim, vela_text *text);
/* That, for each present prim. */
vela_text describe_stage(vela_stage *stage);
void assert_stage(vela_stage *stage, const char *expected);

#endif
