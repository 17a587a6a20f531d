#include "render/content/graph.h"

#include <vela/edge.h>

static vela_content_item *item_of(vela_content_graph *content, vela_vertex vertex)
{
    return vela_component_edit(content->graph, vertex, content->item);
}

/* The kind of a vertex, and its record. */
static vela_upload identify(const vela_content_graph *content, vela_vertex vertex)
{
    vela_component kind = vela_vertex_kind(content->graph, vertex);
    const uint32_t *record = vela_component_get(content->graph, vertex, kind);
    vela_upload upload = {vertex, .record = *record};
    while (content->kinds[upload.kind].id != kind.id)
        upload.kind++;
    return upload;
}

static uint64_t revision_of(const vela_content_graph *content, vela_vertex vertex)
{
    vela_upload it = identify(content, vertex);
    return content->classes[it.kind].newest(content->owner, it.record).revision;
}

bool vela_content_graph_start(vela_content_graph *content, vela_error *error)
{
    vela_graph_desc desc = {.traits = VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .in_edges = true,
                            .acyclic = true,
                            .allocator = content->allocator};
    vela_component_desc item = {"item", sizeof(vela_content_item), VELA_STORAGE_DENSE};
    if (!(content->graph = vela_graph_create(&desc, error)) ||
        !(content->item = vela_component_register(content->graph, &item, error)).id)
        return false;
    for (int kind = 0; kind < VELA_CONTENT_KIND_COUNT; kind++) {
        vela_component_desc pool = {content->classes[kind].name, sizeof(uint32_t),
                                    VELA_STORAGE_KIND};
        if (!(content->kinds[kind] = vela_component_register(content->graph, &pool, error)).id)
            return false;
    }
    return true;
}

void vela_content_graph_free(vela_content_graph *content)
{
    vela_graph_destroy(content->graph);
    vela_array_free(&content->allocator, &content->waiting);
    vela_array_free(&content->allocator, &content->uploads);
}

bool vela_content_graph_link(vela_content_graph *content, vela_vertex from, vela_vertex needed,
                             vela_error *error)
{
    return vela_edge_exists(content->graph, from, needed, 0) ||
           vela_edge_add(content->graph, from, needed, 0, NULL, error);
}

static void start_waiting(vela_content_graph *content, vela_vertex vertex)
{
    vela_content_item *item = item_of(content, vertex);
    if (!item->waiting)
        content->waiting.items[content->waiting.count++] = vertex;
    item->waiting = true;
    item->sent = 0;
}

static bool adopt(vela_content_graph *content, vela_vertex vertex, vela_error *error)
{
    vela_upload it = identify(content, vertex);
    const vela_content_class *class = &content->classes[it.kind];
    if (!class->adopt)
        return true;
    for (vela_edge edge = vela_edges(content->graph, vertex, VELA_OUT); vela_edge_next(&edge);)
        vela_edge_remove_current(content->graph, &edge, NULL);
    content->shifted |= it.kind == VELA_CONTENT_MESH;
    return class->adopt(content->owner, it.record, error);
}

/* What has no version on the device adopts the new one at once, and is hidden until it arrives. */
static bool read_newest(vela_content_graph *content, vela_vertex vertex, vela_error *error)
{
    vela_upload it = identify(content, vertex);
    uint64_t size = 0;
    item_of(content, vertex)->stale = true;
    if (!content->classes[it.kind].read(content->owner, it.record, &size, error))
        return false;
    vela_content_item *item = item_of(content, vertex);
    if (item->resident && !item->size && size) {
        item->resident = false;
        content->shifted = true;
    }
    if (!item->resident && !adopt(content, vertex, error))
        return false;

    item = item_of(content, vertex);
    if (!item->size != !size) /* It has come or gone, which changes those that need it. */
        for (vela_edge edge = vela_edges(content->graph, vertex, VELA_IN); vela_edge_next(&edge);)
            item_of(content, edge.from)->stale = true;
    item->restless = item->size && (item->waiting || item->read_in + 1 == content->frame);
    item->read_in = content->frame;
    item->revision = revision_of(content, vertex);
    item->stale = false;
    item->size = size;
    content->untidy |= !item->revision;
    start_waiting(content, vertex);
    return true;
}

bool vela_content_graph_add(vela_content_graph *content, vela_content_kind kind, uint32_t record,
                            vela_asset asset, vela_vertex *vertex, vela_error *error)
{
    /* Room for all to wait, so that starting to cannot fail. */
    if (!vela_array_reserve(&content->allocator, &content->waiting,
                            vela_graph_vertex_count(content->graph) + 1))
        return vela_fail_memory(error);
    vela_vertex_desc desc = {.kind = content->kinds[kind], .value = &record};
    vela_vertex added = *vertex = vela_vertex_add(content->graph, &desc, error);
    if (!added.id)
        return false;
    item_of(content, added)->asset = asset;
    if (read_newest(content, added, error))
        return true;
    vela_vertex_remove(content->graph, added, NULL);
    return false;
}

static void take_back_uploads(vela_content_graph *content)
{
    for (uint32_t i = 0; i < content->uploads.count; i++) {
        vela_upload upload = content->uploads.items[i];
        item_of(content, upload.vertex)->resident &= !upload.last;
        start_waiting(content, upload.vertex);
        content->shifted = true;
    }
    content->uploads.count = 0;
}

static void drop_what_is_gone(vela_content_graph *content)
{
    content->untidy = false;
    for (uint32_t index = 1; index < vela_graph_index_limit(content->graph); index++) {
        vela_vertex vertex = vela_graph_vertex_at(content->graph, index);
        const vela_content_item *item = vela_content_graph_item(content, vertex);
        if (!item || item->revision || item->waiting ||
            vela_vertex_in_degree(content->graph, vertex))
            continue;
        vela_upload it = identify(content, vertex);
        if (content->classes[it.kind].drop(content->owner, it.record))
            vela_vertex_remove(content->graph, vertex, NULL);
    }
}

/* One that comes or goes makes others stale, so it goes round until there are none. */
static bool read_what_changed(vela_content_graph *content, vela_error *error)
{
    for (bool again = true; again;) {
        again = false;
        for (uint32_t index = 1; index < vela_graph_index_limit(content->graph); index++) {
            vela_vertex vertex = vela_graph_vertex_at(content->graph, index);
            const vela_content_item *item = vela_content_graph_item(content, vertex);
            if (!item || (!item->stale && item->revision == revision_of(content, vertex)))
                continue;
            bool had_bytes = item->size;
            if (!read_newest(content, vertex, error))
                return false;
            again |= had_bytes != (vela_content_graph_item(content, vertex)->size != 0);
        }
    }
    return true;
}

bool vela_content_graph_refresh(vela_content_graph *content, uint64_t budget, vela_error *error)
{
    uint64_t revision = content->assets ? vela_assets_revision(content->assets) : 0;
    bool changed = revision != content->assets_revision;
    content->frame++;
    content->budget = budget & ~UINT64_C(3); /* A mesh goes in whole words. */
    content->spent = 0;
    take_back_uploads(content);
    if (changed || content->untidy)
        drop_what_is_gone(content);
    if (changed && !read_what_changed(content, error))
        return false;
    content->assets_revision = revision;
    return true;
}

static bool is_held_up(const vela_content_graph *content, vela_vertex vertex)
{
    for (vela_edge edge = vela_edges(content->graph, vertex, VELA_OUT); vela_edge_next(&edge);)
        if (vela_content_graph_item(content, edge.to)->waiting)
            return true;
    return false;
}

static bool advance(vela_content_graph *content, vela_vertex vertex, vela_error *error)
{
    vela_content_item item = *item_of(content, vertex);
    uint64_t room = content->budget - VELA_MIN(content->spent, content->budget);
    uint64_t bytes = item.restless ? item.size - item.sent : VELA_MIN(item.size - item.sent, room);
    if ((!bytes && item.size) || is_held_up(content, vertex))
        return true;

    vela_upload upload = identify(content, vertex);
    upload.first = item.sent;
    upload.end = item.sent + bytes;
    upload.last = upload.end == item.size;
    if (!vela_array_reserve(&content->allocator, &content->uploads, content->uploads.count + 1))
        return vela_fail_memory(error);
    if (upload.last && item.resident && !adopt(content, vertex, error))
        return false;
    content->uploads.items[content->uploads.count++] = upload;
    content->spent += bytes;
    content->shifted |= upload.last && !item.resident;
    item.sent = upload.end;
    item.waiting = !upload.last;
    item.resident |= upload.last;
    *item_of(content, vertex) = item;
    return true;
}

bool vela_content_graph_plan(vela_content_graph *content, vela_error *error)
{
    bool ok = true;
    for (uint32_t before = 0; ok && before != content->waiting.count;) {
        uint32_t kept = 0;
        before = content->waiting.count;
        for (uint32_t i = 0; i < content->waiting.count; i++) {
            vela_vertex vertex = content->waiting.items[i];
            ok = ok && advance(content, vertex, error);
            if (item_of(content, vertex)->waiting)
                content->waiting.items[kept++] = vertex;
        }
        content->waiting.count = kept;
    }
    return ok;
}
