#include "assets/loading/loader.h"
#include "graph/graph.h"

bool vela_assets_attach(vela_assets *assets, vela_asset_client client, vela_error *error)
{
    return vela_array_push(&assets->allocator, &assets->loader->clients, client) ||
           vela_fail_memory(error);
}

void vela_assets_detach(vela_assets *assets, const vela_graph *graph)
{
    vela_loader *loader = assets->loader;
    for (uint32_t i = loader->clients.count; i--;)
        if (loader->clients.items[i].graph == graph)
            vela_array_remove(&loader->clients, i);
    for (uint32_t i = 0; i < loader->held.count; i++)
        if (loader->held.items[i].graph == graph)
            loader->held.items[i].graph = NULL;
    if (!loader->clients.count)
        vela_collect(assets, UINT64_MAX);
}

static vela_asset asset_at(const void *value, size_t offset)
{
    vela_asset asset;
    memcpy(&asset, (const char *)value + offset, sizeof asset);
    return asset;
}

bool vela_witness_holds(const vela_witness *witness)
{
    const void *value =
        witness->graph ? vela_component_get(witness->graph, witness->vertex, witness->component)
                       : NULL;
    return value && asset_at(value, witness->offset).id == witness->asset.id;
}

typedef struct listing {
    vela_assets *assets;
    vela_witness_function *see;
    void *user;
    uint64_t recent[1024]; /* Spares `see` most repeats: many nodes share few meshes. */
} listing;

/* From the newest value back, which is the likeliest to stay a witness. */
static void list_field(listing *list, const vela_graph *graph, const vela_store *store,
                       size_t offset)
{
    bool dense = vela_store_is_dense(store);
    const vela_vertex *owners = dense ? graph->vertices : store->owners;
    for (uint32_t at = dense ? graph->row_count : store->end; at-- > 1;) {
        vela_asset asset = asset_at(vela_store_value(store, at), offset);
        uint64_t *recent = &list->recent[asset.id % VELA_COUNT_OF(list->recent)];
        if (!asset.id || *recent == asset.id)
            continue;
        *recent = asset.id;
        list->see(list->assets, &(vela_witness){asset, graph, store->id, owners[at], offset},
                  list->user);
    }
}

static void list_store(listing *list, const vela_graph *graph, const vela_store *store)
{
    for (uint32_t i = 0; i < store->desc.field_count; i++) {
        const vela_field *field = &store->desc.fields[i];
        uint32_t count = field->type == VELA_FIELD_ASSET ? VELA_MAX(field->count, 1) : 0;
        for (uint32_t item = 0; item < count; item++)
            list_field(list, graph, store, field->offset + item * sizeof(vela_asset));
    }
}

void vela_clients_list(vela_assets *assets, vela_witness_function *see, void *user)
{
    listing list = {assets, see, user};
    for (uint32_t i = 0; i < assets->loader->clients.count; i++) {
        const vela_graph *graph = assets->loader->clients.items[i].graph;
        for (uint32_t place = 0; place < graph->components.all.count; place++)
            list_store(&list, graph, graph->components.all.items[place]);
    }
}

bool vela_clients_retire(vela_assets *assets, vela_vertex file, vela_error *error)
{
    vela_loader *loader = assets->loader;
    vela_graph *graph = assets->graph;
    uint32_t first = loader->retired.count;
    for (vela_vertex at = file; at.id && loader->clients.count;
         at = vela_vertex_next_within(graph, file, at)) {
        const vela_record *record = vela_component_get(graph, at, assets->kinds[VELA_ASSET_PREFAB]);
        if (record && !vela_array_push(&assets->allocator, &loader->retired,
                                       (vela_retired){record->revision, record->content})) {
            loader->retired.count = first;
            return vela_fail_memory(error);
        }
    }
    if (loader->retired.count > first) {
        vela_record *record = vela_component_edit(graph, file, vela_vertex_kind(graph, file));
        loader->retired.items[first].memory = record->memory;
        record->memory = (vela_content_memory){0};
    }
    return true;
}

const vela_prefab *vela_assets_retired_prefab(const vela_assets *assets, uint64_t revision)
{
    for (uint32_t i = 0; i < assets->loader->retired.count; i++)
        if (assets->loader->retired.items[i].revision == revision)
            return assets->loader->retired.items[i].prefab;
    return NULL;
}

void vela_clients_free_retired(vela_assets *assets)
{
    vela_loader *loader = assets->loader;
    while (loader->retired.count)
        vela_content_memory_free(&loader->retired.items[--loader->retired.count].memory);
}

bool vela_clients_follow(vela_assets *assets, vela_error *error)
{
    vela_loader *loader = assets->loader;
    if (!loader->has_news)
        return true;
    for (uint32_t i = 0; i < loader->clients.count; i++)
        if (!loader->clients.items[i].follow(loader->clients.items[i].user, error))
            return false;
    loader->has_news = false;
    vela_clients_free_retired(assets);
    return true;
}
