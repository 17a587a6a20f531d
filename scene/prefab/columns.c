/* Giving new nodes their values a column at a time, so that each name is looked up once. */
#include <vela/edge.h>

#include "scene/prefab/values.h"

#include <stdlib.h>

/* The value that a node has of a component, which it is given if need be. */
static void *claim(vela_scene *scene, vela_store *store, vela_node node, vela_error *error)
{
    uint32_t at = vela_store_place(store, node, vela_row_of(scene->graph, node));
    return at ? vela_store_value(store, at)
              : vela_component_set(scene->graph, node, store->id, NULL, error);
}

static bool keep_as_extra(vela_scene *scene, vela_node node, const vela_prefab_value *value,
                          vela_error *error)
{
    vela_text *extras = claim(scene, scene->extras, node, error);
    if (!extras)
        return false;
    vela_extras_append(extras, value);
    return !extras->failed || vela_fail_memory(error);
}

/* A UUID goes to the first copy that is spawned, as no two nodes can have it. */
static bool give_uuid(vela_graph *graph, vela_node node, const char *text, vela_error *error)
{
    vela_uuid id;
    return !vela_uuid_parse(text, &id) || vela_graph_find_uuid(graph, id).id ||
           vela_vertex_set_uuid(graph, node, id, error);
}

static bool give_edges(vela_graph *graph, vela_node node, const vela_prefab_value *value,
                       const vela_node *nodes, vela_error *error)
{
    uint32_t kind = (uint32_t)strtoul(value->name + strlen(VELA_VALUE_EDGE), NULL, 10);
    for (uint32_t i = 0; i < value->length; i++) {
        int32_t target = ((const int32_t *)value->value)[i];
        if (target >= 0 && !vela_edge_add(graph, node, nodes[target], kind, NULL, error))
            return false;
    }
    return true;
}

static bool give_to_graph(vela_graph *graph, const vela_prefab_column *column,
                          const vela_node *nodes, vela_error *error)
{
    for (uint32_t place = 0; place < column->count; place++) {
        vela_prefab_value value = vela_column_property(column, place);
        vela_node node = nodes[column->nodes[place]];
        if (!(value.type == VELA_FIELD_TEXT ? give_uuid(graph, node, value.value, error)
                                            : give_edges(graph, node, &value, nodes, error)))
            return false;
    }
    return true;
}

static bool give_column(vela_scene *scene, const vela_prefab_column *column, const vela_node *nodes,
                        bool *withholds, vela_error *error)
{
    vela_prefab_value shape = vela_column_property(column, 0);
    if (vela_value_is_for_graph(&shape))
        return give_to_graph(scene->graph, column, nodes, error);
    vela_destination to = vela_destination_of(scene, &shape);
    bool warned = false;
    for (uint32_t place = 0; place < column->count; place++) {
        vela_prefab_value value = vela_column_property(column, place);
        vela_node node = nodes[column->nodes[place]];
        const char *problem = to.problem;
        if (to.store && !to.field && vela_value_is_false(&value)) {
            *withholds = true;
            continue;
        }
        void *component = to.store ? claim(scene, to.store, node, error) : NULL;
        if (to.store && !component)
            return false;
        if (to.field)
            problem = vela_value_put(&value, to.field, component, nodes);
        if (problem && !warned)
            vela_value_warn(scene, node, value.name, problem);
        warned |= problem != NULL;
        if ((problem || !to.store) && !keep_as_extra(scene, node, &value, error))
            return false;
        if (to.store == scene->instances)
            vela_scene_adopt(scene, node);
    }
    return true;
}

/* A stronger layer can take a component away, but not the fields that weaker ones give it. */
static void withhold(vela_scene *scene, const vela_prefab_column *column, const vela_node *nodes)
{
    vela_prefab_value shape = vela_column_property(column, 0);
    vela_destination to = vela_destination_of(scene, &shape);
    for (uint32_t place = 0; to.store && !to.field && place < column->count; place++)
        if (!((const bool *)column->values)[place])
            vela_component_remove(scene->graph, nodes[column->nodes[place]], to.store->id, NULL);
}

bool vela_scene_give_columns(vela_scene *scene, const vela_prefab *prefab, const vela_node *nodes,
                             vela_error *error)
{
    bool withholds = false, has_rigging = false;
    for (uint32_t i = 0; i < prefab->column_count; i++) {
        if (vela_value_is_rigging(&(vela_prefab_value){prefab->columns[i].name}))
            has_rigging = true;
        else if (prefab->columns[i].count &&
                 !give_column(scene, &prefab->columns[i], nodes, &withholds, error))
            return false;
    }
    for (uint32_t i = 0; withholds && i < prefab->column_count; i++)
        if (prefab->columns[i].count)
            withhold(scene, &prefab->columns[i], nodes);
    return (!has_rigging || vela_scene_restore_rigs(scene, prefab, nodes, error)) &&
           vela_scene_watch_visibility(scene, error);
}
