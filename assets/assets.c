/* The store: which vertex holds what content, and the edges that follow from it. */
#include "assets/identity/disk.h"
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"
#include "assets/twins.h"

#include <string.h>
#include <vela/edge.h>
#include <vela/graphviz.h>

void vela_content_memory_free(vela_content_memory *memory)
{
    for (vela_source_list *item = memory->sources; item; item = item->next)
        vela_free(&memory->arena.allocator, (void *)item->source.bytes);
    memory->sources = NULL;
    vela_arena_free(&memory->arena);
}

static bool create_graph(vela_assets *assets, vela_error *error)
{
    vela_graph_desc desc = {
        .traits =
            VELA_TRAITS_TREE | VELA_TRAIT_UUID | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
        .in_edges = true,
        .allocator = assets->allocator,
    };
    assets->graph = vela_graph_create(&desc, error);
    return assets->graph && vela_types_add_builtins(assets, error) &&
           vela_loader_create(assets, error);
}

vela_assets *vela_assets_create(const vela_assets_desc *desc, vela_error *error)
{
    vela_assets_desc settings = desc ? *desc : (vela_assets_desc){0};
    vela_assets *assets = vela_allocate(&settings.allocator, 1, sizeof *assets);
    if (!assets) {
        vela_fail_memory(error);
        return NULL;
    }
    *assets = (vela_assets){
        .allocator = settings.allocator, .logger = settings.logger, .jobs = settings.jobs};
    if (create_graph(assets, error) &&
        (!settings.folder || vela_assets_mount(assets, settings.folder, error)))
        return assets;
    vela_assets_destroy(assets);
    return NULL;
}

vela_assets *vela_assets_create_sibling(const vela_assets *original, vela_error *error)
{
    vela_assets_desc desc = {.allocator = original->allocator, .logger = original->logger};
    vela_assets *assets = vela_assets_create(&desc, error);
    if (!assets)
        return NULL;
    assets->mounts = assets->borrowed_mounts = original->mounts;
    bool ok = true;
    for (uint32_t type = assets->types.count; ok && type < original->types.count; type++)
        ok = vela_asset_type_register(assets, &original->types.items[type], error);
    for (uint32_t i = 0; ok && i < original->importers.count; i++)
        ok = vela_importer_register(assets, &original->importers.items[i], error);
    if (ok)
        return assets;
    vela_assets_destroy(assets);
    return NULL;
}

void vela_assets_destroy(vela_assets *assets)
{
    if (!assets)
        return;
    vela_allocator allocator = assets->allocator;
    vela_loader_destroy(assets);
    vela_graph_destroy(assets->graph);
    vela_array_free(&allocator, &assets->importers);
    vela_array_free(&allocator, &assets->marks);
    vela_text_free(&assets->drafts);
    vela_hash_index_free(&allocator, &assets->part_hashes);
    vela_hash_index_free(&allocator, &assets->by_key);
    vela_mounts_free(assets->mounts, assets->borrowed_mounts);
    vela_free(&allocator, assets);
}

bool vela_assets_require(const vela_assets *assets, vela_asset asset, vela_error *error)
{
    return vela_vertex_exists(assets->graph, vela_vertex_of(asset)) ||
           vela_fail(error, VELA_ERROR_HANDLE, "the asset's handle is null or stale");
}

vela_asset_type vela_asset_type_of(const vela_assets *assets, vela_asset asset)
{
    vela_component kind = vela_vertex_kind(assets->graph, vela_vertex_of(asset));
    vela_asset_type type = assets->types.count - 1;
    while (type != VELA_ASSET_NONE && assets->kinds[type].id != kind.id)
        type--;
    return type;
}

static void *content_of(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    const vela_record *record =
        vela_component_get(assets->graph, vela_vertex_of(asset), assets->kinds[type]);
    return record ? record->content : NULL;
}

const void *vela_asset_content(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    return vela_type_has_content(&assets->types, type) ? content_of(assets, asset, type) : NULL;
}

const vela_mesh *vela_asset_mesh(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_MESH);
}

const vela_material *vela_asset_material(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_MATERIAL);
}

const vela_texture *vela_asset_texture(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_TEXTURE);
}

const vela_prefab *vela_asset_prefab(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_PREFAB);
}

const vela_skin *vela_asset_skin(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_SKIN);
}

const vela_clip *vela_asset_clip(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_CLIP);
}

const vela_sky *vela_asset_sky(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_SKY);
}

const vela_raw *vela_asset_raw(const vela_assets *assets, vela_asset asset)
{
    return content_of(assets, asset, VELA_ASSET_RAW);
}

vela_asset vela_asset_original(const vela_assets *assets, vela_asset asset, vela_asset_type type)
{
    const vela_record *record =
        assets ? vela_component_get(assets->graph, vela_vertex_of(asset), assets->kinds[type])
               : NULL;
    return record && record->original.id ? record->original : asset;
}

uint64_t vela_asset_revision(const vela_assets *assets, vela_asset asset)
{
    vela_asset_type type = vela_asset_type_of(assets, asset);
    if (type <= VELA_ASSET_FOLDER)
        return 0;
    const vela_record *record =
        vela_component_get(assets->graph, vela_vertex_of(asset), assets->kinds[type]);
    return record->revision;
}

uint64_t vela_assets_revision(const vela_assets *assets)
{
    return assets->revision;
}

const vela_graph *vela_assets_graph(const vela_assets *assets)
{
    return assets->graph;
}

static bool reserve_marks(vela_assets *assets, vela_error *error)
{
    uint32_t limit = vela_graph_index_limit(assets->graph);
    if (!vela_array_reserve(&assets->allocator, &assets->marks, limit))
        return vela_fail_memory(error);
    while (assets->marks.count < limit)
        assets->marks.items[assets->marks.count++] = 0;
    return true;
}

/* Marks a vertex, and says whether it was marked already. */
static bool mark(vela_assets *assets, vela_vertex vertex)
{
    uint64_t *held = &assets->marks.items[vela_vertex_index(vertex)];
    bool marked = *held == assets->mark;
    *held = assets->mark;
    return marked;
}

typedef struct linking {
    vela_assets *assets;
    vela_vertex from;
    vela_error *error;
} linking;

static bool add_edge(void *user, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    linking *link = user;
    vela_vertex to = vela_vertex_of(*reference);
    return mark(link->assets, to) ||
           vela_edge_add(link->assets->graph, link->from, to, VELA_ASSET_USES, NULL, link->error);
}

static bool add_missing_edges(vela_assets *assets, vela_vertex vertex, vela_asset_type type,
                              void *content, vela_error *error)
{
    assets->mark++;
    for (vela_edge edge = vela_edges(assets->graph, vertex, VELA_OUT); vela_edge_next(&edge);)
        if (edge.kind == VELA_ASSET_USES)
            mark(assets, edge.to);
    return vela_type_visit(&assets->types, type, content, add_edge,
                           &(linking){assets, vertex, error});
}

static bool mark_reference(void *assets, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    mark(assets, vela_vertex_of(*reference));
    return true;
}

static void remove_edge(vela_assets *assets, vela_edge *edge)
{
    if (edge->kind == VELA_ASSET_USES)
        vela_suspect(assets, edge->to);
    vela_edge_remove_current(assets->graph, edge, NULL);
}

static void remove_unused_edges(vela_assets *assets, vela_vertex vertex, vela_asset_type type)
{
    void *content = content_of(assets, vela_asset_of(vertex), type);
    assets->mark++;
    if (content)
        vela_type_visit(&assets->types, type, content, mark_reference, assets);
    for (vela_edge edge = vela_edges(assets->graph, vertex, VELA_OUT); vela_edge_next(&edge);)
        if (edge.kind == VELA_ASSET_USES && !mark(assets, edge.to))
            remove_edge(assets, &edge);
}

bool vela_assets_store(vela_assets *assets, vela_vertex vertex, vela_asset_type type, void *content,
                       vela_content_memory *memory, vela_error *error)
{
    if (!reserve_marks(assets, error))
        return false;
    vela_record record = {content, assets->revision + 1};
    if (memory)
        record.memory = *memory;
    /* Edges are added first and removed last, so that undoing a failure needs no memory. */
    bool ok = add_missing_edges(assets, vertex, type, content, error) &&
              vela_component_set(assets->graph, vertex, assets->kinds[type], &record, error);
    remove_unused_edges(assets, vertex, type);
    if (!ok)
        return false;
    assets->revision++;
    if (memory)
        *memory = (vela_content_memory){0};
    return true;
}

void vela_assets_unload(vela_assets *assets, vela_vertex file)
{
    vela_graph *graph = assets->graph;
    for (vela_vertex at = file; at.id; at = vela_vertex_next_within(graph, file, at)) {
        for (vela_edge edge = vela_edges(graph, at, VELA_OUT); vela_edge_next(&edge);)
            if (edge.kind == VELA_ASSET_USES || edge.kind == VELA_ASSET_READS)
                remove_edge(assets, &edge);
        vela_component kind = vela_vertex_kind(graph, at);
        if (kind.id) {
            vela_component_remove(graph, at, kind, NULL);
            assets->revision++;
        }
    }
}

static void describe(void *assets, vela_vertex vertex, char *text, size_t size)
{
    vela_uuid uuid = vela_asset_uuid(assets, vela_asset_of(vertex));
    snprintf(text, size, "%s", vela_uuid_is_null(uuid) ? "" : vela_uuid_format(uuid).digits);
}

bool vela_assets_show_graph(const vela_assets *assets, vela_graph_viewer viewer, vela_error *error)
{
    static const char *const edges[] = {[VELA_ASSET_USES] = "uses",
                                        [VELA_ASSET_READS] = "reads",
                                        [VELA_ASSET_HARD_LINK] = "hard link",
                                        [VELA_ASSET_SOFT_LINK] = "soft link"};
    vela_graph_legend legend = {"asset", describe, (void *)assets, edges, VELA_COUNT_OF(edges)};
    return vela_graph_show(assets->graph, &legend, viewer, error);
}
