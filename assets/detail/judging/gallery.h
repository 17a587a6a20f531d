/* Sketches of a primitive from all round, against which levels for small objects are judged. Unlike
 * a survey of the surface (damage.h), pictures show that a part is hidden, that a fault is thin, or
 * that two faults cancel. But they show nothing finer than their pixels. */
#ifndef VELA_ASSETS_DETAIL_GALLERY_H
#define VELA_ASSETS_DETAIL_GALLERY_H

#include "assets/detail/judging/damage.h"
#include "assets/detail/judging/sketch.h"

/* Triangles that may become a level. */
typedef struct vela_draft {
    const vela_primitive *vertices;
    const uint32_t *sources; /* By vertex, the primitive's that it moves with. NULL for itself. */
    uint32_t *indices, index_count;
    float errors[VELA_FINISH_COUNT];
    /* Over one, a crowd of it looks different at any distance, with one sample to a pixel. */
    float grain[VELA_FINISH_COUNT];
    bool surveyed;
} vela_draft;

/* clang-format off */
#define VELA_ALL_FINISHES(value) {value, value, value, value, value, value}
#define VELA_UNJUDGED .errors = VELA_ALL_FINISHES(INFINITY), .grain = VELA_ALL_FINISHES(INFINITY)
/* clang-format on */

static inline uint32_t vela_draft_source(const vela_draft *draft, uint32_t vertex)
{
    return draft->sources ? draft->sources[vertex] : vertex;
}

/* A point of the full surface, and the triangle of a draft that is seen in its place. */
typedef struct vela_match {
    vela_spot spot;
    uint32_t triangle;
} vela_match;

typedef struct vela_gallery vela_gallery;

/* It lies in `arena`, and borrows the rest. `indices` stand for the primitive's, and no draft has
 * more than `most_vertices` of its own. NULL if memory is short. */
vela_gallery *vela_gallery_create(vela_arena *arena, const vela_primitive *primitive,
                                  uint32_t target_count, const uint32_t *indices,
                                  uint32_t most_vertices);

/* The least error that it can vouch for. Infinite if the primitive shows nothing. */
float vela_gallery_finest(const vela_gallery *gallery);

/* Lowers a draft's errors to what its pictures bear out, and sets its grain. All are infinite if a
 * crowd of it would look wrong at any distance. */
void vela_gallery_judge(vela_gallery *gallery, vela_draft *draft);

/* They last until the next call. */
const vela_match *vela_gallery_match(vela_gallery *gallery, const vela_draft *draft,
                                     uint32_t *count);

#endif
