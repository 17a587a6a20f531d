/* Small stages, and the specs and targets that OpenUSD 25.11 gives each of their prims. */
#include "tests/assets/usd/compose/stages.h"

static struct {
    layer_texts files;
    const char *expected;
} cases[] = {
