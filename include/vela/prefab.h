/* What prefabs give nodes beyond their components. docs/prefabs.md has the rules.
 *
 * A value that no registered component takes, from a glTF node's `extras` or a USD prim's
 * `userProperties`, stays on the node as an extra. Threads and stale handles are as in scene.h.
 * What these calls give lasts until the node is destroyed, or its prefab or stage changes. */
#ifndef VELA_PREFAB_H
#define VELA_PREFAB_H

#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

/* The `name` is NULL from the last on. */
vela_prefab_value vela_node_extra_at(const vela_scene *scene, vela_node node, uint32_t index);
/* Number `index` of an extra such as "door.speed", or `otherwise`. True is one, and false zero. */
double vela_node_extra_number(const vela_scene *scene, vela_node node, const char *name,
                              uint32_t index, double otherwise);
const char *vela_node_extra_text(const vela_scene *scene, vela_node node, const char *name,
                                 const char *otherwise);

VELA_END_DECLARATIONS

#endif
