#include "graph/graph.h"

enum {
    FIRST_PAGE = 512,
    LARGEST_PAGE = VELA_NAME_UNIT << VELA_NAME_OFFSET_BITS,
    MOST_PAGES = 1 << (32 - VELA_NAME_OFFSET_BITS),
    FIRST_CACHE = 64,
    LARGEST_CACHE = 4096,
    EXACT_CLASSES = 32, /* Sizes up to this many units; larger ones round up to powers of two. */
};

static uint32_t size_class(size_t length, size_t *size)
{
    size_t units = (sizeof(vela_name) + length + VELA_NAME_UNIT) / VELA_NAME_UNIT;
    if (units < EXACT_CLASSES) {
        *size = units * VELA_NAME_UNIT;
        return (uint32_t)units;
    }
    uint32_t power = 64 - (uint32_t)__builtin_clzll(units - 1);
    *size = (size_t)VELA_NAME_UNIT << power;
    return EXACT_CLASSES + power;
}

static bool grow_cache(vela_graph *graph)
{
    vela_names *names = &graph->names;
    uint32_t size = names->cache_size;
    if (size == LARGEST_CACHE)
        return true;
    if (!vela_resize(&graph->allocator, &names->cache, size ? size * 2 : FIRST_CACHE,
                     sizeof *names->cache))
        return false;
    names->cache_size = size ? size * 2 : FIRST_CACHE;
    memset(names->cache, 0, names->cache_size * sizeof *names->cache);
    return true;
}

static bool add_page(vela_graph *graph, size_t least)
{
    vela_names *names = &graph->names;
    if (!grow_cache(graph))
        return false;
    size_t skipped = names->pages.count ? 0 : VELA_NAME_UNIT; /* No name gets id 0. */
    size_t size = VELA_MIN(VELA_MAX(names->page_size * 2, FIRST_PAGE), LARGEST_PAGE);
    size = VELA_MAX(size, least + skipped);
    char *page = names->pages.count < MOST_PAGES ? vela_allocate(&graph->allocator, size, 1) : NULL;
    if (!page || !vela_array_push(&graph->allocator, &names->pages, page)) {
        vela_free(&graph->allocator, page);
        return false;
    }
    names->page_size = size;
    names->page_used = skipped;
    return true;
}

static uint32_t allocate_name(vela_graph *graph, size_t length)
{
    vela_names *names = &graph->names;
    size_t size;
    uint32_t *free_id = &names->free_ids[size_class(length, &size)], id = *free_id;
    if (id) {
        *free_id = vela_name_at(names, id)->references;
        return id;
    }
    if (size > names->page_size - names->page_used && !add_page(graph, size))
        return 0;
    id = (names->pages.count - 1) << VELA_NAME_OFFSET_BITS |
         (uint32_t)(names->page_used / VELA_NAME_UNIT);
    names->page_used += size;
    return id;
}

static vela_hash_entry *cached(const vela_names *names, uint32_t hash)
{
    return &names->cache[hash & (names->cache_size - 1)];
}

uint32_t vela_names_intern(vela_graph *graph, const char *text, size_t length, uint32_t hash)
{
    vela_names *names = &graph->names;
    vela_hash_entry known = names->cache ? *cached(names, hash) : (vela_hash_entry){0};
    if (known.hash == hash && known.value && vela_name_is(names, known.value, text, length)) {
        vela_name_at(names, known.value)->references++;
        return known.value;
    }
    uint32_t id = length <= INT32_MAX ? allocate_name(graph, length) : 0;
    if (!id)
        return 0;
    vela_name *name = vela_name_at(names, id);
    name->references = 1;
    name->length = (uint32_t)length;
    vela_copy_value(name->text, text, length + 1);
    *cached(names, hash) = (vela_hash_entry){hash, id};
    return id;
}

void vela_names_release(vela_graph *graph, uint32_t slot)
{
    vela_name_ref held = graph->names.of_slot[slot];
    graph->names.of_slot[slot] = (vela_name_ref){0};
    vela_names_drop(graph, held);
}

void vela_names_drop(vela_graph *graph, vela_name_ref held)
{
    vela_names *names = &graph->names;
    vela_name *name = held.id ? vela_name_at(names, held.id) : NULL;
    if (!name || --name->references > 0)
        return;
    if (cached(names, held.hash)->value == held.id)
        cached(names, held.hash)->value = 0;
    size_t size;
    uint32_t *free_id = &names->free_ids[size_class(name->length, &size)];
    name->references = *free_id;
    *free_id = held.id;
}

bool vela_names_attach(vela_graph *graph)
{
    return vela_graph_attach(graph, VELA_TABLE(graph->names.of_slot, VELA_TABLE_SPARSE));
}

void vela_names_clear(vela_graph *graph)
{
    for (uint32_t row = 1; row < graph->row_count; row++)
        vela_names_release(graph, vela_slot_at(graph, row));
}

void vela_names_free(vela_graph *graph)
{
    for (uint32_t i = 0; i < graph->names.pages.count; i++)
        vela_free(&graph->allocator, graph->names.pages.items[i]);
    vela_array_free(&graph->allocator, &graph->names.pages);
    vela_free(&graph->allocator, graph->names.cache);
}

const char *vela_vertex_name(const vela_graph *graph, vela_vertex vertex)
{
    if (!vela_row_of(graph, vertex))
        return NULL;
    uint32_t id = graph->names.of_slot ? graph->names.of_slot[vela_vertex_index(vertex)].id : 0;
    return id ? vela_name_at(&graph->names, id)->text : "";
}

bool vela_vertex_rename(vela_graph *graph, vela_vertex vertex, const char *name, vela_error *error)
{
    uint32_t row = vela_require_row(graph, vertex, error), slot = vela_vertex_index(vertex);
    if (!row || !vela_require_trait(graph, VELA_TRAIT_NAMED, error))
        return false;
    size_t length = name ? strlen(name) : 0;
    vela_name_ref held = {.hash = length ? vela_name_hash(name, length) : 0};
    if (!vela_address_reserve(graph, 1) ||
        (length && !(held.id = vela_names_intern(graph, name, length, held.hash))))
        return vela_fail_memory(error);

    vela_address_erase(graph, slot);
    vela_names_release(graph, slot);
    graph->names.of_slot[slot] = held;
    vela_address_insert(graph, vela_parent_slot(graph, row), slot, false);
    return true;
}
