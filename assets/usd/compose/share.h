/* Composes a prim's descendants once for all prims that would get the same.
 *
 * The sites of a prim split in two. Those at the top of the tree whose specs have no children are
 * its setting: they say only where the prim was placed. The rest decide its descendants, and make
 * the key under which those are kept.
 *
 * A setting can still have an effect: a link below may lead back into it, which is a cycle, and
 * classes are implied through it. So composing notes each path that an arc touches, and what was
 * kept is used only where no touched path meets the setting. If any class was touched, the shape
 * of the setting is part of the key as well.
 *
 * A class that lies inside the prim itself, as a prefab's own does, is the exception. The setting
 * has no children, so it has nothing to say of that class, wherever the prim is placed. */
#ifndef VELA_ASSETS_USD_COMPOSE_SHARE_H
#define VELA_ASSETS_USD_COMPOSE_SHARE_H

#include "assets/usd/compose/composer.h"

/* `stack` is NULL for a path that is carried through the setting's mappings, as a class's is. */
void vela_share_touch(vela_composer *composer, const vela_layer_stack *stack, vela_usd_path path);

/* Notes a class that lies inside the prim at `levels[depth]`. */
void vela_share_touch_inside(vela_composer *composer, uint32_t depth);

/* The children of the prim whose sites are at `levels[depth]`. NULL if none, or on failure. */
struct vela_family *vela_share_children(vela_composer *composer, uint32_t depth);

#endif
