/* From the named values of a prefab to the components of nodes. */
#ifndef VELA_SCENE_PREFAB_VALUES_H
#define VELA_SCENE_PREFAB_VALUES_H

#include "assets/prefab/properties.h"
#include "base/containers/text.h"
#include "scene/scene.h"

/* Values that are no component's fields. Only a spawn gives them. */
#define VELA_VALUE_UUID "vela.uuid"
#define VELA_VALUE_EDGE "vela.edge.kind" /* And then the number. */
#define VELA_VALUE_RIG_PREFAB "vela.rigging.prefab"
#define VELA_VALUE_RIG_SIZE "vela.rigging.size"
#define VELA_VALUE_RIG_NODES "vela.rigging.nodes"
#define VELA_VALUE_SKIN "vela.rigging.skin"
#define VELA_VALUE_SKIN_JOINTS "vela.rigging.joints"
#define VELA_VALUE_WEIGHTS "vela.rigging.weights"

static inline bool vela_value_is_for_graph(const vela_prefab_value *value)
{
    return (value->type == VELA_FIELD_TEXT && strcmp(value->name, VELA_VALUE_UUID) == 0) ||
           (value->type == VELA_FIELD_VERTEX &&
            strncmp(value->name, VELA_VALUE_EDGE, strlen(VELA_VALUE_EDGE)) == 0);
}

static inline bool vela_value_is_rigging(const vela_prefab_value *value)
{
    return strncmp(value->name, "vela.rigging.", strlen("vela.rigging.")) == 0;
}

/* destination.c */

/* Whether a component is saved and given by its fields. */
bool vela_scene_stores_component(const vela_scene *scene, const vela_store *store);

typedef struct vela_destination {
    vela_store *store;       /* NULL if no component takes the value. */
    const vela_field *field; /* NULL if it only says whether the node has the component. */
    const char *problem;     /* Why the component that it names does not take it. */
} vela_destination;

/* It depends on all of the value but its items. */
vela_destination vela_destination_of(const vela_scene *scene, const vela_prefab_value *value);
/* Writes a value to its field of `component`, or else says why its items do not fit. `nodes` gives
 * the node at each position. */
const char *vela_value_put(const vela_prefab_value *value, const vela_field *field, void *component,
                           const vela_node *nodes);
void vela_value_warn(const vela_scene *scene, vela_node node, const char *name,
                     const char *problem);

static inline bool vela_value_is_false(const vela_prefab_value *value)
{
    return !*(const bool *)value->value;
}

/* extras.c. The component's value is a vela_text of records. */

vela_store *vela_extras_register(vela_graph *graph, vela_error *error);
/* Leaves out links, which nothing would keep current. A lack of memory is noted in `extras`. */
void vela_extras_append(vela_text *extras, const vela_prefab_value *value);
/* Takes the record at `*offset`, which starts as zero. `extras` may be NULL. */
bool vela_extras_next(const vela_text *extras, size_t *offset, vela_prefab_value *value);

/* columns.c: gives a prefab's values to its nodes, which are new. */
bool vela_scene_give_columns(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                             vela_error *error);

/* rigs.c. `had` says that the nodes are not new. */

bool vela_scene_furnish_model(vela_scene *scene, vela_node top, vela_asset asset,
                              const vela_node *nodes, uint32_t count, bool had, vela_error *error);
bool vela_scene_furnish_models(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                               bool had, vela_error *error);
bool vela_scene_restore_rigs(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                             vela_error *error);

/* state.c: the components that a prefab gives one node, apart from any node. */

typedef struct vela_given {
    struct vela_given *next;
    vela_store *store;
    void *value;
    bool withheld;
} vela_given;

typedef struct vela_node_state {
    vela_given *components;
    vela_text extras;
} vela_node_state;

typedef struct vela_state_source {
    const vela_prefab_node *node;
    const vela_prefab_value *values;
    size_t value_count;
    const vela_node *nodes; /* By position. */
    vela_node blamed;       /* If not null, what does not fit is logged under its path. */
} vela_state_source;

/* In the arena's memory. False if that is short. */
bool vela_state_make(const vela_scene *scene, vela_arena *arena, const vela_state_source *source,
                     vela_node_state *state);
/* NULL unless the state has the component. */
const void *vela_state_get(const vela_node_state *state, const vela_store *store);
/* Changes a node from `old` to `next`, field by field, but for what the game has changed since. */
bool vela_state_merge(vela_scene *scene, vela_node node, const vela_node_state *old,
                      const vela_node_state *next, vela_error *error);
/* Gives a node all of a state, whatever the game has changed. */
bool vela_state_impose(vela_scene *scene, vela_node node, const vela_node_state *state,
                       vela_error *error);

#endif
