/* Models that a simplifier would spoil, if nothing but their positions were looked at. */
#ifndef VELA_TESTS_RENDER_DETAIL_MODELS_H
#define VELA_TESTS_RENDER_DETAIL_MODELS_H

#include "tests/render/stage.h"

typedef enum model_kind {
    MODEL_PLAIN,    /* A lumpy ball, a metre across. The others are flat square metres. */
    MODEL_TEXTURED, /* With UVs that swirl. */
    MODEL_COLORED,  /* With spots. */
    MODEL_DENTED,   /* With normals that ripple. */
    MODEL_SKINNED,  /* With a band down its middle on a second joint. */
    MODEL_MORPHED,  /* With a target that makes waves. */
    MODEL_FACETED,  /* The ball with hard edges, and two colours from a palette. */
    MODEL_KIND_COUNT,
} model_kind;

/* A grid of `cells` by `cells`. The caller frees it. */
vela_mesh *model_create(model_kind kind, uint32_t cells);

/* A thin tube, tied in a trefoil a metre across. The caller frees it. */
vela_mesh *model_create_knot(void);

/* Draws a picture of the view's size, whatever that is. The caller frees it. */
uint8_t *draw_large(stage *s);

static inline uint64_t triangles_drawn(const stage *s)
{
    return vela_renderer_statistics(s->renderer).triangles;
}

#endif
