/* Static batching: scenery that is merged, so that many small meshes take few draw commands. */
#ifndef VELA_BATCHING_H
#define VELA_BATCHING_H

#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

/* Says that a node, and all that is or will be below it, is not expected to move. The picture is
 * the same either way, even if one does. It needs the scene to itself, and fails on a stale handle.
 */
bool vela_node_set_static(vela_scene *scene, vela_node node, bool is_static, vela_error *error);
/* Whether the node or an ancestor is marked. */
bool vela_node_is_static(const vela_scene *scene, vela_node node);

VELA_END_DECLARATIONS

#endif
