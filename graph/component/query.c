/* A query walks one sequence, its lead: the changed rows, the shortest of its sparse stores, or all
 * rows. Terms kept in the lead's order come for free. The others are looked up, and a run goes on
 * for as long as their values happen to be neighbours too. */
#include "graph/graph.h"

enum {
    MOST_PARTS = 128,
    SMALLEST_PART = 64
};

typedef struct query_term {
    vela_store *store;
    vela_access access;
    vela_watch *watch;
    bool follows_lead;
} query_term;

struct vela_query {
    vela_graph *graph;
    query_term terms[VELA_MAX_TERMS];
    uint32_t term_count;
    vela_group *group;
    bool mixed; /* It has dense and sparse columns, and has counted itself on the sparse ones. */
    uint64_t *changed; /* Bits by row, if any term has a watch. */

    /* Chosen at each beginning. */
    const vela_store *lead; /* NULL for rows. */
    uint32_t end, part_size;
    uint8_t lookups[VELA_MAX_TERMS]; /* The terms that need a test for each vertex. */
    uint32_t lookup_count;
};

static bool add_term(vela_query *query, const vela_term *term, vela_error *error)
{
    vela_graph *graph = query->graph;
    vela_store *store = vela_require_store(&graph->components, term->component, error);
    if (!store)
        return false;
    for (uint32_t i = 0; i < query->term_count; i++)
        if (query->terms[i].store == store)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "the query names '%s' twice",
                             store->desc.name);
    if (term->access == VELA_WITHOUT && (term->changed || vela_store_is_dense(store)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "nothing can match 'without %s', as it is %s",
                         store->desc.name, term->changed ? "also to be changed" : "dense");

    query_term *added = &query->terms[query->term_count++];
    *added = (query_term){.store = store, .access = term->access};
    if (!term->changed)
        return true;
    added->watch = vela_watch_create(graph, store, false);
    return (added->watch &&
            (query->changed || vela_graph_attach(graph, VELA_BITS_TABLE(query->changed)))) ||
           vela_fail_memory(error);
}

static bool is_sparse_column(const query_term *term)
{
    return term->access != VELA_WITHOUT && !vela_store_is_dense(term->store);
}

static bool form_group(vela_query *query)
{
    vela_store *stores[VELA_MAX_TERMS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < query->term_count; i++)
        if (is_sparse_column(&query->terms[i]))
            stores[count++] = query->terms[i].store;
    return count < 2 || query->changed ||
           vela_group_acquire(query->graph, stores, count, &query->group);
}

/* So that a change is not lost on a vertex that did not match at the time, one that comes to match
 * counts as changed. */
static bool open_gates(vela_query *query)
{
    vela_watch *watch = NULL;
    for (uint32_t i = 0; i < query->term_count; i++)
        watch = watch ? watch : query->terms[i].watch;
    for (query_term *term = query->terms; watch && term < query->terms + query->term_count; term++)
        if (!term->watch && !vela_store_is_dense(term->store) &&
            !vela_array_push(&query->graph->allocator, &term->store->gates,
                             (vela_gate){watch, term->access == VELA_WITHOUT}))
            return false;
    return true;
}

static void close_gates(const vela_query *query, const vela_watch *watch)
{
    for (const query_term *term = query->terms; term < query->terms + query->term_count; term++)
        for (uint32_t i = term->store->gates.count; i-- > 0;)
            if (term->store->gates.items[i].watch == watch)
                vela_array_remove(&term->store->gates, i);
}

static void count_as_mixed(const vela_query *query, uint32_t change)
{
    for (uint32_t i = 0; i < query->term_count; i++) {
        if (is_sparse_column(&query->terms[i])) {
            query->terms[i].store->mixed_queries += change;
            query->graph->components.mixed_terms += change;
        }
    }
}

/* Runs over both storages are long only where their orders agree. Changed rows lead anyway. */
static void ask_for_row_order(vela_query *query)
{
    for (uint32_t i = 0; i < query->term_count; i++)
        query->mixed |= vela_store_is_dense(query->terms[i].store) && !query->changed;
    if (!query->mixed)
        return;
    count_as_mixed(query, 1);
    for (uint32_t i = 0; i < query->term_count; i++)
        if (is_sparse_column(&query->terms[i]))
            vela_store_follow_rows(query->graph, query->terms[i].store, 1, query->graph->row_count);
}

vela_query *vela_query_create(vela_graph *graph, const vela_query_desc *desc, vela_error *error)
{
    const vela_query_desc everything = {0};
    desc = desc ? desc : &everything;
    vela_query *query = vela_allocate_zeroed(&graph->allocator, 1, sizeof *query);
    if (!query) {
        vela_fail_memory(error);
        return NULL;
    }
    query->graph = graph;
    bool ok = true;
    for (uint32_t i = 0; ok && i < VELA_MAX_TERMS && desc->terms[i].component.id; i++)
        ok = add_term(query, &desc->terms[i], error);
    /* A null component in the middle is a failed lookup, not the end of the list. */
    for (uint32_t i = query->term_count; ok && i < VELA_MAX_TERMS; i++)
        if (desc->terms[i].component.id || desc->terms[i].access || desc->terms[i].changed)
            ok = vela_fail(error, VELA_ERROR_HANDLE, "the component of term %u is null",
                           query->term_count);
    ok = ok && ((vela_array_push(&graph->allocator, &graph->components.queries, query) &&
                 open_gates(query) && (desc->ungrouped || form_group(query))) ||
                vela_fail_memory(error));
    if (ok && !desc->ungrouped)
        ask_for_row_order(query);
    if (ok)
        return query;
    vela_query_destroy(query);
    return NULL;
}

void vela_query_destroy(vela_query *query)
{
    if (!query)
        return;
    vela_graph *graph = query->graph;
    vela_array_remove_value(&graph->components.queries, query);
    vela_group_release(graph, query->group);
    if (query->mixed)
        count_as_mixed(query, UINT32_MAX);
    for (uint32_t i = 0; i < query->term_count; i++) {
        close_gates(query, query->terms[i].watch);
        vela_watch_destroy(graph, query->terms[i].watch);
    }
    vela_graph_detach(graph, &query->changed);
    vela_free(&graph->allocator, query);
}

/* The store's group, if the query asks for all of it. */
static const vela_group *usable_group(const vela_query *query, const vela_store *store)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; store->group && i < query->term_count; i++)
        shared +=
            is_sparse_column(&query->terms[i]) && query->terms[i].store->group == store->group;
    return store->group && shared == store->group->store_count ? store->group : NULL;
}

static void collect_changes(vela_query *query)
{
    bool any = false;
    for (uint32_t i = 0; i < query->term_count; i++)
        any |= query->terms[i].watch && query->terms[i].watch->any;
    if (!any) {
        query->end = 1;
        return;
    }
    memset(query->changed, 0, vela_bits_words(query->end) * sizeof *query->changed);
    for (uint32_t i = 0; i < query->term_count; i++)
        if (query->terms[i].watch)
            vela_watch_collect(query->graph, query->terms[i].watch, query->changed);
}

static void choose_lead(vela_query *query)
{
    const vela_group *group = NULL;
    query->lead = NULL;
    query->end = query->graph->row_count;
    if (query->changed)
        collect_changes(query);
    for (uint32_t i = 0; !query->changed && i < query->term_count; i++) {
        const vela_store *store = query->terms[i].store;
        if (!is_sparse_column(&query->terms[i]))
            continue;
        const vela_group *usable = usable_group(query, store);
        uint32_t end = usable ? usable->end : store->end;
        if (!query->lead || end < query->end) {
            query->lead = store;
            query->end = end;
            group = usable;
        }
    }

    query->lookup_count = 0;
    for (uint32_t i = 0; i < query->term_count; i++) {
        query_term *term = &query->terms[i];
        const vela_store *store = term->store;
        term->follows_lead = query->lead ? store == query->lead || (group && store->group == group)
                                         : vela_store_is_dense(store);
        if (term->access == VELA_WITHOUT ? store->end > 1 : !term->follows_lead)
            query->lookups[query->lookup_count++] = (uint8_t)i;
    }
}

vela_run vela_query_begin(vela_query *query)
{
    choose_lead(query);
    return (vela_run){.cursor = {query, 1, query->end}};
}

uint32_t vela_query_begin_parts(vela_query *query)
{
    choose_lead(query);
    query->part_size = (query->end / MOST_PARTS / SMALLEST_PART + 1) * SMALLEST_PART;
    return query->end > 1 ? (query->end + query->part_size - 1) / query->part_size : 0;
}

vela_run vela_query_part(vela_query *query, uint32_t part)
{
    uint64_t first = (uint64_t)part * query->part_size, end = first + query->part_size;
    return (vela_run){.cursor = {query, (uint32_t)VELA_MIN(VELA_MAX(first, 1), query->end),
                                 (uint32_t)VELA_MIN(end, query->end)}};
}

/* Where a term keeps the value of a vertex, or zero. */
VELA_ALWAYS_INLINE uint32_t look_up(const vela_query *query, const query_term *term,
                                    vela_vertex vertex)
{
    uint32_t slot = vela_vertex_index(vertex);
    return vela_store_is_dense(term->store) ? query->graph->slots[slot].row
                                            : vela_store_position(term->store, slot);
}

/* Whether a vertex matches; if so, `places` says where its values are. */
VELA_ALWAYS_INLINE bool starts_run(const vela_query *query, vela_vertex vertex, uint32_t *places)
{
    for (uint32_t i = 0; i < query->lookup_count; i++) {
        const query_term *term = &query->terms[query->lookups[i]];
        uint32_t place = places[query->lookups[i]] = look_up(query, term, vertex);
        if ((place != 0) == (term->access == VELA_WITHOUT))
            return false;
    }
    return true;
}

VELA_ALWAYS_INLINE bool extends_run(const vela_query *query, vela_vertex vertex,
                                    const uint32_t *places, uint32_t count)
{
    for (uint32_t i = 0; i < query->lookup_count; i++) {
        uint32_t first = places[query->lookups[i]];
        if (look_up(query, &query->terms[query->lookups[i]], vertex) != (first ? first + count : 0))
            return false;
    }
    return true;
}

static void mark_written(const vela_query *query, const query_term *term, const vela_run *run,
                         uint32_t place)
{
    for (uint32_t i = 0; i < term->store->watches.count; i++) {
        vela_watch *watch = term->store->watches.items[i];
        if (watch == term->watch)
            continue;
        if (vela_store_is_dense(term->store) && run->count > 8) {
            vela_watch_mark_range(watch, place, place + run->count);
            continue;
        }
        for (uint32_t item = 0; item < run->count; item++)
            vela_watch_mark(watch, query->graph->slots[vela_vertex_index(run->vertices[item])].row);
    }
}

bool vela_run_next(vela_run *run)
{
    const vela_query *query = run->cursor.query;
    const vela_vertex *vertices = query->lead ? query->lead->owners : query->graph->vertices;
    uint32_t first = run->cursor.position, end = run->cursor.end, places[VELA_MAX_TERMS] = {0};
    for (;; first++) {
        if (query->changed)
            first = vela_bits_find(query->changed, true, first, end);
        if (first >= end) {
            run->cursor.position = end;
            run->count = 0;
            return false;
        }
        if (!query->lookup_count || starts_run(query, vertices[first], places))
            break;
    }

    uint32_t after = first + 1;
    if (!query->lookup_count)
        after = query->changed ? vela_bits_find(query->changed, false, first, end) : end;
    else
        while (after < end && (!query->changed || vela_bits_test(query->changed, after)) &&
               extends_run(query, vertices[after], places, after - first))
            after++;

    run->cursor.position = after;
    run->count = after - first;
    run->vertices = vertices + first;
    for (uint32_t i = 0; i < query->term_count; i++) {
        const query_term *term = &query->terms[i];
        if (term->access == VELA_WITHOUT)
            continue;
        uint32_t place = term->follows_lead ? first : places[i];
        run->columns[i] = vela_store_value(term->store, place);
        if (term->access == VELA_WRITE)
            mark_written(query, term, run, place);
    }
    return true;
}
