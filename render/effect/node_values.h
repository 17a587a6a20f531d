/* The values that a node has in place of its materials', and its own bounds. */
#ifndef VELA_RENDER_NODE_VALUES_H
#define VELA_RENDER_NODE_VALUES_H

#include <vela/effect.h>

#include "render/signature/layout.h"

typedef struct vela_node_value {
    vela_word name;
    uint32_t count;
    float numbers[4];
} vela_node_value;

typedef struct vela_node_values {
    uint32_t count;
    vela_node_value items[VELA_MAX_NODE_VALUES];
    bool has_bounds;
    vela_box bounds;
} vela_node_values;

/* Registers the component if need be. A change of it counts as one of the node's mesh. */
vela_component vela_node_values_component(vela_scene *scene, vela_error *error);

#endif
