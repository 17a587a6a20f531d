/* Gives a draft vertices of its own, fitted by least squares to the surface that it stands for. On
 * the primitive's vertices, a coarse level lies inside a round shape, and takes its normals and UVs
 * from whatever bevels and trim happen to meet at its corners. */
#ifndef VELA_ASSETS_DETAIL_DISTANT_REFIT_H
#define VELA_ASSETS_DETAIL_DISTANT_REFIT_H

#include "assets/detail/judging/gallery.h"

typedef struct vela_fitter vela_fitter;

/* It lies in `arena`, and borrows the primitive.
 * NULL if memory is short. */
vela_fitter *vela_fitter_create(vela_arena *arena, const vela_primitive *primitive);

/* Rewrites a draft as one over new vertices, which lie within the primitive's bounds and in the
 * fitter's arena. One that has vertices of its own already keeps its shape. False if memory is
 * short. */
bool vela_fitter_refit(vela_fitter *fitter, vela_gallery *gallery, vela_draft *draft);

#endif
