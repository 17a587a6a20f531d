/* A mesh with hard edges or many islands of UVs is nearly all seams, which the simplifier will not
 * cross. These close them for it, and then give each triangle back vertices that suit it. */
#ifndef VELA_ASSETS_DETAIL_SEAMS_H
#define VELA_ASSETS_DETAIL_SEAMS_H

#include "base/containers/arena.h"

#include <vela/content.h>

/* A place is a position, which several vertices may share. */
typedef struct vela_seams {
    uint32_t count;
    vela_vec3 *positions;
    uint32_t *places;         /* By vertex. */
    uint32_t *firsts, *nexts; /* By place and by vertex: a list of the vertices in each place. */
} vela_seams;

/* Its arrays are in `arena`. `indices` stand for the primitive's. False if memory is short. */
bool vela_seams_find(vela_arena *arena, const vela_primitive *primitive, const uint32_t *indices,
                     vela_seams *seams);
/* How unlike two vertices may look, going by their UVs and colours. */
float vela_vertices_discord(const vela_primitive *primitive, uint32_t a, uint32_t b);
/* Turns indices of places into indices of vertices. */
void vela_seams_reopen(const vela_seams *seams, const vela_primitive *primitive, uint32_t *indices,
                       uint32_t count);

#endif
