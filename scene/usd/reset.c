/* Taking a live stage back to its layers. Reading a prim costs many times what comparing its node
 * does, and a game leaves most of a level alone, so those nodes stay. */
#include "scene/usd/live.h"

#include <vela/collision.h>

static bool is_derived(const vela_scene *scene, const vela_store *store)
{
    return store == scene->worlds || store == scene->layers ||
           store->id.id == scene->builtins.disabled.id;
}

/* Whether its bytes are all there is to it. Others may own memory, or have a system that remembers
 * their node: a script has started, and a trigger has been entered. */
static bool is_plain(const vela_scene *scene, const vela_store *store, const void *value)
{
    const vela_scene_components *builtins = &scene->builtins;
    if (store->id.id == builtins->collider.id)
        return !((const vela_collider *)value)->trigger;
    return !store->desc.size || store == scene->transforms || store == scene->forms ||
           store == scene->shears || store == scene->visibilities ||
           store->id.id == builtins->mesh.id || store->id.id == builtins->light.id;
}

/* NULL if the node is no prim's. */
static vela_live_prim *entry_of(const vela_live_stage *live, vela_node node)
{
    vela_prim prim = vela_live_stage_prim(live, node);
    return prim.id ? &live->prims.items[vela_prim_index(prim)] : NULL;
}

static void add_values(vela_live_stage *live, const vela_store *store)
{
    const vela_graph *graph = live->scene->graph;
    bool is_dense = vela_store_is_dense(store);
    for (uint32_t at = 1; at < (is_dense ? graph->row_count : store->end); at++) {
        const void *value = vela_store_value(store, at);
        if (is_dense && memcmp(value, store->desc.initial, store->desc.size) == 0)
            continue;
        vela_live_prim *entry = entry_of(live, is_dense ? graph->vertices[at] : store->owners[at]);
        if (entry && entry->digest)
            entry->digest =
                is_plain(live->scene, store, value)
                    ? vela_hash_bytes_128(value, store->desc.size, entry->digest + store->id.id).low
                    : 0;
    }
}

static void digest_nodes(vela_live_stage *live)
{
    const vela_graph *graph = live->scene->graph;
    for (uint32_t i = 0; i < live->prims.count; i++) {
        vela_live_prim *entry = &live->prims.items[i];
        vela_node node = vela_live_stage_node(live, entry->prim);
        entry->digest = 0;
        if (!node.id || entry->is_instancer)
            continue;
        const char *name = vela_vertex_name(graph, node);
        vela_uuid id = vela_vertex_uuid(graph, node);
        const uint64_t facts[] = {vela_vertex_parent(graph, node).id, id.high, id.low,
                                  vela_hash_bytes(name, strlen(name))};
        entry->digest = vela_hash_bytes(facts, sizeof facts);
    }
    for (uint32_t i = 0; i < graph->components.all.count; i++)
        if (!is_derived(live->scene, graph->components.all.items[i]))
            add_values(live, graph->components.all.items[i]);
}

void vela_live_stage_mark(vela_live_stage *live)
{
    digest_nodes(live);
    for (uint32_t i = 0; i < live->prims.count; i++)
        live->prims.items[i].mark = live->prims.items[i].digest;
}

static bool stays(const vela_live_prim *entry)
{
    return entry->mark && entry->mark == entry->digest;
}

/* It waits at the top until the sync puts its new parent's children in order. */
static void rescue(vela_live_stage *live, vela_live_prim *entry, vela_node node)
{
    vela_graph *graph = live->scene->graph;
    const vela_live_prim *above = entry_of(live, vela_vertex_parent(graph, node));
    entry->is_rescued = above && !stays(above);
    if (entry->is_rescued && !vela_vertex_move(graph, node, (vela_node){0}, (vela_node){0}, NULL))
        entry->mark = 0;
}

static void destroy_changed(vela_live_stage *live)
{
    vela_scene *scene = live->scene;
    vela_graph *graph = scene->graph;
    for (uint32_t i = 0; i < live->prims.count; i++)
        if (stays(&live->prims.items[i]))
            rescue(live, &live->prims.items[i], live->nodes.items[i]);
    for (uint32_t index = 1; index < vela_graph_index_limit(graph); index++) {
        vela_node node = vela_graph_vertex_at(graph, index);
        const vela_live_prim *entry = entry_of(live, node);
        if (entry ? !stays(entry) : entry_of(live, vela_vertex_parent(graph, node)) != NULL)
            vela_node_destroy(scene, node, NULL);
    }
    /* How a mesh is drawn may depend on what the nodes above it hold. */
    for (uint32_t i = 0; i < live->prims.count; i++) {
        vela_node top = live->nodes.items[i];
        if (stays(&live->prims.items[i]) && live->prims.items[i].is_rescued)
            for (vela_node node = top; node.id; node = vela_vertex_next_within(graph, top, node))
                vela_component_edit(graph, node, scene->builtins.mesh);
    }
}

bool vela_live_stage_reset(vela_live_stage *live, vela_error *error)
{
    /* Nothing may be left on its way between two fixed steps. */
    if (live->scene->smoothing && !vela_smoothing_begin_step(live->scene, NULL, error))
        return false;
    vela_live_stage_sync(live, NULL); /* What this leaves undone, the second does or reports. */
    digest_nodes(live);
    destroy_changed(live);
    live->has_gaps = true;
    return vela_live_stage_sync(live, error);
}
