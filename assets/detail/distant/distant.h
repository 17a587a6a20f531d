/* Makes drafts for when a whole primitive is some tens of pixels wide. */
#ifndef VELA_ASSETS_DETAIL_DISTANT_DISTANT_H
#define VELA_ASSETS_DETAIL_DISTANT_DISTANT_H

#include "assets/detail/judging/gallery.h"
#include "assets/detail/seams.h"

typedef struct vela_distant vela_distant;

/* It lies in `arena`, and borrows the rest. `base` has a few thousand triangles at most, over the
 * primitive's vertices. NULL if memory is short. */
vela_distant *vela_distant_create(vela_arena *arena, const vela_draft *base,
                                  const vela_seams *seams, vela_gallery *gallery);

/* Makes and judges a draft of at most `most` indices, or of none if it cannot. That is quickest if
 * it is smaller than the last. False if memory is short. */
bool vela_distant_draft(vela_distant *distant, uint32_t most, vela_draft *draft);

#endif
