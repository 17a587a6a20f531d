/* A script's loop over a query, which sees each run as typed arrays.
 *
 * A long run is viewed where it lies. Making and detaching views costs microseconds, so short runs
 * are gathered into one, and what the script changed in the copy is put back. */
#include "script/bindings/bindings.h"

#define SHORT_RUN 256
#define GATHERED_BYTES 131072 /* About what stays in the cache. */

typedef struct script_query {
    vela_query *query;
    uint32_t term_count, row_size;
    uint32_t sizes[VELA_MAX_TERMS]; /* Zero for a term that has no column. */
    bool writes[VELA_MAX_TERMS];
} script_query;

/* A short run, and where it came from. */
typedef struct piece {
    uint32_t count;
    char *columns[VELA_MAX_TERMS];
} piece;

typedef struct script_loop {
    vela_scripts *scripts;
    script_buffer queries, pieces, memory;
    script_query current;
    vela_run run;
    bool has_run; /* `run` has been read from the query, and not yet given to the script. */
    const vela_vertex *vertices;
    uint32_t count, capacity;
    char *copies[VELA_MAX_TERMS], *originals[VELA_MAX_TERMS];
} script_loop;

/* A view shows every byte, so there must be no room for a pointer, nor a text to leave unended. */
static bool is_plain(const vela_component_desc *desc)
{
    size_t described = 0;
    for (uint32_t i = 0; i < desc->field_count; i++) {
        const vela_field *field = &desc->fields[i];
        if (field->type == VELA_FIELD_TEXT)
            return false;
        described += vela_field_type_size(field->type) * (field->count ? field->count : 1);
    }
    return !desc->destroy && described + sizeof(void *) > desc->size;
}

static bool add_term(vela_script_call *call, const uint32_t words[3], vela_query_desc *desc,
                     script_query *query, vela_error *error)
{
    vela_term *term = &desc->terms[query->term_count];
    const vela_component_desc *component =
        vela_binding_component(call, words[0], &term->component, error);
    if (!component)
        return false;
    term->access = words[1] == VELA_WRITE || words[1] == VELA_WITHOUT ? words[1] : VELA_READ;
    term->changed = words[2];
    if (term->access == VELA_WRITE && !vela_binding_may_write(call, term->component, error))
        return false;
    bool has_column =
        term->access != VELA_WITHOUT &&
        (is_plain(component) || term->component.id == vela_scene_builtins(SCENE)->world.id);
    query->sizes[query->term_count] = has_column ? (uint32_t)component->size : 0;
    query->writes[query->term_count] = term->access == VELA_WRITE;
    query->row_size += query->sizes[query->term_count++];
    return true;
}

/* Takes the component, the access and `changed` for each term. */
BINDING(create)
{
    script_loop *loop = call->user;
    uint32_t words[VELA_MAX_TERMS][3];
    size_t size = ARGUMENT(0, bytes).size;
    if (size > sizeof words)
        return script_fail(error, VELA_ERROR_LIMIT, "a query may have %d terms", VELA_MAX_TERMS);
    memcpy(words, ARGUMENT(0, bytes).data, size);
    vela_query_desc desc = {0};
    script_query query = {0};
    for (size_t i = 0; i < size / sizeof words[0]; i++)
        if (!add_term(call, words[i], &desc, &query, error))
            return false;
    query.query = vela_query_create(GRAPH, &desc, error);
    script_query *kept =
        query.query ? vela_scripts_extend(call->scripts, &loop->queries, sizeof query, error)
                    : NULL;
    if (!kept) {
        vela_query_destroy(query.query);
        return false;
    }
    *kept = query;
    call->result.number = (double)(kept - (script_query *)loop->queries.bytes);
    return true;
}

/* Room to gather into: the vertices, then each column and its original. */
static bool make_room(script_loop *loop, vela_error *error)
{
    const script_query *query = &loop->current;
    size_t row_size = sizeof(vela_vertex) + 2 * (size_t)query->row_size;
    loop->capacity = (uint32_t)(GATHERED_BYTES / row_size + SHORT_RUN) & ~15u;
    loop->memory.size = loop->pieces.size = 0;
    char *next =
        vela_scripts_extend(loop->scripts, &loop->memory, loop->capacity * row_size, error);
    if (!next ||
        !vela_scripts_extend(loop->scripts, &loop->pieces, loop->capacity * sizeof(piece), error))
        return false;
    loop->pieces.size = 0;
    next += loop->capacity * sizeof(vela_vertex);
    for (uint32_t term = 0; term < query->term_count; term++) {
        size_t size = (size_t)loop->capacity * query->sizes[term];
        loop->copies[term] = next;
        loop->originals[term] = next + size;
        next += 2 * size;
    }
    return true;
}

/* It is not IN_PLACE, so one loop cannot begin within another. */
BINDING(begin)
{
    script_loop *loop = call->user;
    uint32_t number = script_whole(ARGUMENT(0, number));
    if (number >= loop->queries.size / sizeof(script_query))
        return script_fail(error, VELA_ERROR_NOT_FOUND, "there is no such query");
    loop->current = ((script_query *)loop->queries.bytes)[number];
    if (!make_room(loop, error))
        return false;
    loop->run = vela_query_begin(loop->current.query);
    loop->has_run = false;
    loop->count = 0;
    call->scripts->is_looping = true;
    return true;
}

static void gather(script_loop *loop)
{
    const script_query *query = &loop->current;
    const vela_run *run = &loop->run;
    piece *from = (piece *)((char *)loop->pieces.bytes + loop->pieces.size);
    loop->pieces.size += sizeof *from;
    from->count = run->count;
    memcpy((vela_vertex *)loop->memory.bytes + loop->count, run->vertices,
           run->count * sizeof(vela_vertex));
    for (uint32_t term = 0; term < query->term_count; term++) {
        size_t size = query->sizes[term];
        from->columns[term] = run->columns[term];
        if (size)
            memcpy(loop->copies[term] + loop->count * size, run->columns[term], run->count * size);
    }
    loop->count += run->count;
}

/* A value that the script left alone may have been set through its node meanwhile. */
static void scatter(script_loop *loop)
{
    const piece *pieces = loop->pieces.bytes;
    size_t piece_count = loop->pieces.size / sizeof *pieces;
    for (uint32_t term = 0; term < loop->current.term_count; term++) {
        size_t size = loop->current.writes[term] ? loop->current.sizes[term] : 0, at = 0;
        for (size_t i = 0; size && i < piece_count; i++)
            for (uint32_t row = 0; row < pieces[i].count; row++, at += size)
                if (memcmp(loop->copies[term] + at, loop->originals[term] + at, size) != 0)
                    memcpy(pieces[i].columns[term] + row * size, loop->copies[term] + at, size);
    }
    loop->pieces.size = 0;
}

static bool finish_run(script_loop *loop)
{
    if (!vela_views_detach(loop->scripts))
        return false;
    scatter(loop);
    loop->count = 0;
    return true;
}

/* Returns the columns of the next `loop->count` rows. */
static char *const *advance(script_loop *loop)
{
    for (;; loop->has_run = false) {
        loop->has_run = loop->has_run || vela_run_next(&loop->run);
        if (!loop->has_run || loop->run.count >= SHORT_RUN ||
            loop->count + loop->run.count > loop->capacity)
            break;
        gather(loop);
    }
    if (loop->count || !loop->has_run) {
        for (uint32_t term = 0; term < loop->current.term_count; term++)
            if (loop->current.writes[term])
                memcpy(loop->originals[term], loop->copies[term],
                       (size_t)loop->count * loop->current.sizes[term]);
        loop->vertices = loop->memory.bytes;
        return loop->copies;
    }
    loop->has_run = false;
    loop->count = loop->run.count;
    loop->vertices = loop->run.vertices;
    return (char *const *)loop->run.columns;
}

JSValueRef vela_loop_next(vela_scripts *scripts, vela_error *error)
{
    script_loop *loop = scripts->loop;
    JSContextRef context = scripts->context;
    if (!scripts->is_looping || !finish_run(loop)) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the loop cannot go on");
        return NULL;
    }
    char *const *columns = advance(loop);
    if (!loop->count)
        return JSValueMakeUndefined(context);
    JSValueRef items[VELA_MAX_TERMS + 1] = {JSValueMakeNumber(context, loop->count)};
    for (uint32_t term = 0; term < loop->current.term_count; term++) {
        size_t size = (size_t)loop->count * loop->current.sizes[term];
        items[term + 1] =
            size ? vela_view_make(scripts, columns[term], size) : JSValueMakeNull(context);
    }
    return JSObjectMakeArray(context, loop->current.term_count + 1, items, NULL);
}

bool vela_loop_end(vela_scripts *scripts)
{
    scripts->is_looping = !finish_run(scripts->loop);
    return !scripts->is_looping;
}

BINDING(end)
{
    return vela_loop_end(call->scripts) || script_fail(error, VELA_ERROR_TIMEOUT, "out of time");
}

BINDING(node_at)
{
    const script_loop *loop = call->user;
    uint32_t row = script_whole(ARGUMENT(0, number));
    if (row >= loop->count)
        return script_fail(error, VELA_ERROR_ARGUMENT, "the run has %u rows", loop->count);
    call->result.node = loop->vertices[row];
    return true;
}

static void destroy(void *user)
{
    script_loop *loop = user;
    const script_query *queries = loop->queries.bytes;
    for (size_t i = 0; i < loop->queries.size / sizeof *queries; i++)
        vela_query_destroy(queries[i].query);
    vela_scripts_free(loop->scripts, loop->queries.bytes);
    vela_scripts_free(loop->scripts, loop->pieces.bytes);
    vela_scripts_free(loop->scripts, loop->memory.bytes);
    vela_scripts_free(loop->scripts, loop);
}

bool vela_query_bindings_add(vela_scripts *scripts, vela_error *error)
{
    static const vela_script_function functions[] = {
        {"query(bytes): number", create},
        {"each(number)", begin},
        {"end()", end, VELA_CALL_IN_PLACE},
        {"node(number): node", node_at, VELA_CALL_IN_PLACE},
    };
    vela_script_module module = MODULE("vela/queries", functions);
    module.user = scripts->loop = vela_scripts_allocate(scripts, sizeof(script_loop), error);
    module.destroy = destroy;
    if (!scripts->loop)
        return false;
    *scripts->loop = (script_loop){scripts};
    if (vela_scripts_add_module(scripts, &module, error))
        return true;
    destroy(scripts->loop);
    return false;
}
