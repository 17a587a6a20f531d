/* Builds the render dependency graph, and finds in it which passes run and in what order. */
#include "render/plan/plan.h"

#include "render/flow_graph.h"

#include <vela/algorithm.h>

enum {
    EDGE_WRITES, /* From a pass to a version of a resource. */
    EDGE_READ,   /* From a version to a pass that needs it. */
    EDGE_BEFORE, /* From a pass to one that replaces what it uses. */
};

/* The value of each kind of pass, and of a subpass. */
typedef struct pass_value {
    const vela_pass_entry *entry;
    bool runs;
} pass_value;

/* A resource that a pass, or one of its subpasses, reads or writes. */
typedef struct touch {
    const vela_pass_entry *pass, *work;
    uint32_t resource, port;
    vela_vertex version; /* What a write leaves. */
} touch;

typedef struct builder {
    vela_plan *plan;
    const vela_pipeline *pipeline;
    const vela_allocator *allocator;
    VELA_ARRAY(touch) touches; /* In the order listed. */
    vela_vertex vertices[VELA_MOST_ENTRIES];
    bool ordered[VELA_MOST_ENTRIES];
    vela_error *error;
} builder;

vela_mention vela_pass_mention(const vela_pass_desc *pass, uint32_t port)
{
    if (port <= VELA_PORT_DEPTH) {
        const vela_attachment *at = port == VELA_PORT_DEPTH ? &pass->depth : &pass->colors[port];
        return (vela_mention){at->resource, NULL, at->level, at->layer, at->load, at->store};
    }
    const vela_pass_binding *at = vela_port_reads(port) ? &pass->reads[port - VELA_PORT_READS]
                                                        : &pass->writes[port - VELA_PORT_WRITES];
    return (vela_mention){at->resource, at->name ? at->name : at->resource, at->level,
                          .define = at->define};
}

bool vela_same_shape(const vela_resource_desc *a, const vela_resource_desc *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->scale == b->scale && a->square == b->square && a->layers == b->layers &&
           a->cube == b->cube && a->mipmaps == b->mipmaps && a->multisampled == b->multisampled &&
           a->bytes == b->bytes;
}

uint32_t vela_plan_resource(const vela_plan *plan, const char *name)
{
    const vela_pipeline *pipeline = plan->pipeline;
    return plan->stands_for[vela_pipeline_resource(pipeline, name) - pipeline->resources.items];
}

bool vela_pass_replaces(const vela_pipeline *pipeline, const vela_pass_desc *pass, uint32_t port)
{
    vela_mention use = vela_pass_mention(pass, port);
    const vela_resource_desc *desc = &vela_pipeline_resource(pipeline, use.resource)->desc;
    if (port > VELA_PORT_DEPTH)
        return pass->kind == VELA_PASS_COPY;
    bool covers = (pass->builtin_program || pass->program.id) && !pass->depth.resource &&
                  pass->blend == VELA_PASS_REPLACES;
    return !use.level && !desc->layers && !desc->cube &&
           (use.load ? use.load != VELA_LOAD_KEEP : covers);
}

static vela_vertex *vertex_of(builder *b, const vela_pass_entry *entry)
{
    return &b->vertices[entry - b->pipeline->entries.items];
}

static const vela_resource_desc *desc_of(const builder *b, uint32_t resource)
{
    return &b->pipeline->resources.items[resource].desc;
}

static pass_value *value_of(const vela_plan *plan, vela_vertex vertex)
{
    vela_component kind = vela_vertex_kind(plan->graph, vertex);
    return kind.id == plan->resource_kind.id ? NULL
                                             : vela_component_edit(plan->graph, vertex, kind);
}

static bool make_graph(vela_plan *plan, vela_allocator allocator, vela_error *error)
{
    static const char *const names[] = {"raster", "compute", "copy", "subpass", "resource"};
    vela_component *kinds[] = {&plan->pass_kinds[0], &plan->pass_kinds[1], &plan->pass_kinds[2],
                               &plan->subpass_kind, &plan->resource_kind};
    bool ok = (plan->graph = vela_flow_graph_create(0, allocator, error));
    for (size_t i = 0; ok && i < VELA_COUNT_OF(kinds); i++) {
        size_t size = kinds[i] == &plan->resource_kind ? sizeof(uint32_t) : sizeof(pass_value);
        vela_component_desc desc = {names[i], size, VELA_STORAGE_KIND};
        ok = (*kinds[i] = vela_component_register(plan->graph, &desc, error)).id;
    }
    return ok;
}

static bool add_entry(builder *b, const vela_pass_entry *entry)
{
    vela_plan *plan = b->plan;
    const vela_pass_entry *parent = vela_entry_parent(entry);
    bool within = entry->rank == VELA_RANK_SUBPASS;
    vela_vertex_desc desc = {entry->pass.name};
    pass_value value = {entry};
    if (entry->rank) {
        desc.parent = *vertex_of(b, parent);
        desc.kind = within ? plan->subpass_kind : plan->pass_kinds[entry->pass.kind];
        desc.value = &value;
    }
    if (!(*vertex_of(b, entry) = vela_vertex_add(plan->graph, &desc, b->error)).id)
        return false;
    for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
        const char *name = vela_pass_mention(&entry->pass, port).resource;
        if (name && !vela_array_push(b->allocator, &b->touches,
                                     (touch){within ? parent : entry, entry,
                                             vela_plan_resource(plan, name), port}))
            return vela_fail_memory(b->error);
    }
    return true;
}

static bool add_entries(builder *b)
{
    const vela_pass_entry *entry = b->pipeline->entries.items;
    for (uint32_t i = 0; i < b->pipeline->entries.count;) {
        if (!vela_test_holds(entry[i].when, b->plan->conditions))
            i = (uint32_t)(vela_entry_end(b->pipeline, &entry[i]) - entry);
        else if (!add_entry(b, &entry[i++]))
            return false;
    }
    return true;
}

static touch *touches_end(const builder *b)
{
    return b->touches.count ? b->touches.items + b->touches.count : b->touches.items;
}

static const vela_pass_entry *flow_of(const touch *t)
{
    return vela_entry_parent(t->pass);
}

/* Whether the passes that draw to `from` could draw to `to`, in place of the pass between. */
static bool can_skip(const builder *b, const vela_pass_entry *pass, uint32_t from, uint32_t to)
{
    vela_resource_desc shape = *desc_of(b, from);
    shape.format = desc_of(b, to)->format;
    shape.multisampled = false;
    bool can = from != to && !shape.lifetime && vela_same_shape(&shape, desc_of(b, to));
    bool written = false;
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        if (t->pass != pass && t->resource == from) {
            can &= t->pass < pass && t->port < VELA_PORT_DEPTH &&
                   flow_of(t)->cadence == vela_entry_parent(pass)->cadence;
            written = true;
        }
        can &= t->resource != to || t->pass >= pass;
    }
    return can && written;
}

static void drop_if_redundant(builder *b, const vela_pass_entry *pass)
{
    vela_plan *plan = b->plan;
    if (!pass->pass.redundant || !vertex_of(b, pass)->id ||
        !vela_test_holds(pass->redundant, plan->conditions))
        return;
    uint32_t from = vela_plan_resource(plan, pass->pass.reads->resource), kept = 0;
    uint32_t to = vela_plan_resource(plan, pass->pass.colors->resource);
    if (!can_skip(b, pass, from, to))
        return;
    for (uint32_t i = 0; i < b->pipeline->resources.count; i++)
        plan->stands_for[i] = plan->stands_for[i] == from ? (uint8_t)to : plan->stands_for[i];
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        t->resource = t->resource == from ? to : t->resource;
        if (t->pass != pass)
            b->touches.items[kept++] = *t;
    }
    b->touches.count = kept;
}

static bool join(builder *b, vela_vertex from, vela_vertex to, uint32_t kind, const touch *cause)
{
    vela_graph *graph = b->plan->graph;
    return vela_edge_exists(graph, from, to, kind) ||
           vela_edge_add(graph, from, to, kind, NULL, b->error) ||
           vela_entry_blame(cause->work, b->error);
}

static bool add_version(builder *b, touch *write)
{
    vela_vertex_desc desc = {desc_of(b, write->resource)->name, .kind = b->plan->resource_kind,
                             .value = &write->resource};
    write->version = vela_vertex_add(b->plan->graph, &desc, b->error);
    return write->version.id &&
           join(b, *vertex_of(b, write->pass), write->version, EDGE_WRITES, write);
}

/* The writes of the same resource by other passes. Each may be NULL. */
typedef struct writers {
    const touch *previous, *next, *last;
} writers;

static writers writers_around(const builder *b, const touch *of)
{
    writers found = {0};
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        if (t->resource != of->resource || t->pass == of->pass || vela_port_reads(t->port))
            continue;
        if (t < of)
            found.previous = t;
        else
            found = (writers){found.previous, found.next ? found.next : t, t};
    }
    return found;
}

static bool is_ever_written(const builder *b, uint32_t resource)
{
    const char *name = desc_of(b, resource)->name;
    for (uint32_t i = 0; i < b->pipeline->entries.count; i++)
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
            const char *used =
                vela_pass_mention(&b->pipeline->entries.items[i].pass, port).resource;
            if (used && !vela_port_reads(port) && !strcmp(used, name))
                return true;
        }
    return false;
}

/* A later subpass may read what its own pass has drawn so far. */
static bool follows_own_write(const builder *b, const touch *read)
{
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        if (t->pass == read->pass && t->work < read->work && t->resource == read->resource &&
            !vela_port_reads(t->port))
            return true;
    }
    return false;
}

static bool link_read(builder *b, const touch *read)
{
    const vela_resource_desc *desc = desc_of(b, read->resource);
    writers w = writers_around(b, read);
    vela_vertex reader = *vertex_of(b, read->pass);
    bool lasts =
        desc->lifetime == VELA_IMPORTED ||
        (desc->lifetime && read->resource != VELA_PICTURE && is_ever_written(b, read->resource));
    if (w.previous || lasts || follows_own_write(b, read))
        return (!w.previous || join(b, w.previous->version, reader, EDGE_READ, read)) &&
               (!w.next || join(b, reader, *vertex_of(b, w.next->pass), EDGE_BEFORE, read));
    if (w.last && flow_of(w.last) == flow_of(read))
        return join(b, w.last->version, reader, EDGE_READ, read);
    if (!w.last && vela_pass_mention(&read->work->pass, read->port).define)
        return true;
    if (w.last)
        vela_error_set(b->error, VELA_ERROR_CYCLE,
                       "it reads '%s', which the later flow '%s' writes", desc->name,
                       flow_of(w.last)->pass.name);
    else
        vela_error_set(b->error, VELA_ERROR_NOT_FOUND, "it reads '%s', which no other pass writes",
                       desc->name);
    return vela_entry_blame(read->work, b->error);
}

static bool link_write(builder *b, const touch *write)
{
    const touch *previous = writers_around(b, write).previous;
    vela_vertex writer = *vertex_of(b, write->pass);
    if (!previous)
        return true;
    if (vela_pass_replaces(b->pipeline, &write->work->pass, write->port))
        return join(b, *vertex_of(b, previous->pass), writer, EDGE_BEFORE, write);
    return join(b, previous->version, writer, EDGE_READ, write);
}

static bool link_passes(builder *b)
{
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        if (!vela_port_reads(t->port) && !(add_version(b, t) && link_write(b, t)))
            return false;
    }
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        if (vela_port_reads(t->port) && !link_read(b, t))
            return false;
    }
    return true;
}

static vela_visit mark_running(void *user, vela_vertex vertex, uint32_t depth)
{
    (void)depth;
    pass_value *value = value_of(user, vertex);
    if (!value)
        return VELA_VISIT_CONTINUE;
    bool known = value->runs;
    value->runs = true;
    return known ? VELA_VISIT_SKIP : VELA_VISIT_CONTINUE;
}

static bool keep(builder *b, const vela_pass_entry *pass)
{
    vela_follow needs = {.backwards = true, .kinds = 1 << EDGE_WRITES | 1 << EDGE_READ};
    return vela_graph_depth_first(b->plan->graph, *vertex_of(b, pass), &needs,
                                  &(vela_visitor){mark_running, .user = b->plan}, b->error);
}

/* Keeps what is asked for, and each flow's last write of each resource that lasts. */
static bool mark_needed(builder *b)
{
    for (touch *t = b->touches.items; t != touches_end(b); t++) {
        const touch *next = writers_around(b, t).next;
        bool result = !vela_port_reads(t->port) && desc_of(b, t->resource)->lifetime &&
                      (!next || flow_of(next) != flow_of(t));
        if (result && !keep(b, t->pass))
            return false;
    }
    for (uint32_t i = 0; i < b->pipeline->entries.count; i++) {
        const vela_pass_entry *entry = &b->pipeline->entries.items[i];
        if (entry->pass.always && b->vertices[i].id &&
            !keep(b, entry->rank == VELA_RANK_PASS ? entry : vela_entry_parent(entry)))
            return false;
    }
    return true;
}

/* Puts a pass after all that it waits for, so that the order listed holds wherever it can. */
static bool order_after_sources(builder *b, vela_vertex vertex)
{
    const pass_value *value = value_of(b->plan, vertex);
    bool *ordered = value ? &b->ordered[value->entry - b->pipeline->entries.items] : &(bool){false};
    if (*ordered)
        return true;
    *ordered = true;
    for (vela_edge edge = vela_edges(b->plan->graph, vertex, VELA_IN); vela_edge_next(&edge);)
        if (!order_after_sources(b, edge.neighbour))
            return false;
    return !value || !value->runs ||
           vela_array_push(b->allocator, &b->plan->passes, value->entry) ||
           vela_fail_memory(b->error);
}

static bool find_passes(builder *b)
{
    const vela_pass_entry *entries = b->pipeline->entries.items;
    if (!add_entries(b))
        return false;
    for (uint32_t i = 0; i < b->pipeline->entries.count; i++)
        drop_if_redundant(b, &entries[i]);
    bool ok = link_passes(b) && mark_needed(b);
    for (uint32_t i = 0; ok && i < b->pipeline->entries.count; i++)
        if (entries[i].rank == VELA_RANK_PASS && b->vertices[i].id)
            ok = order_after_sources(b, b->vertices[i]);
    return ok;
}

bool vela_plan_compile(vela_plan *plan, const vela_pipeline *pipeline, uint32_t conditions,
                       vela_allocator allocator, vela_error *error)
{
    *plan = (vela_plan){pipeline, conditions, allocator};
    for (uint32_t i = 0; i < pipeline->resources.count; i++)
        plan->stands_for[i] = (uint8_t)i;
    builder b = {plan, pipeline, &plan->allocator, .error = error};
    bool ok =
        make_graph(plan, allocator, error) && find_passes(&b) && vela_plan_make_steps(plan, error);
    vela_array_free(b.allocator, &b.touches);
    return ok;
}

void vela_plan_free(vela_plan *plan)
{
    if (!plan->pipeline)
        return;
    const vela_allocator *allocator = &plan->allocator;
    vela_graph_destroy(plan->graph);
    vela_array_free(allocator, &plan->passes);
    vela_array_free(allocator, &plan->targets);
    vela_array_free(allocator, &plan->steps);
    *plan = (vela_plan){0};
}

static void describe_pass(const vela_plan *plan, const vela_pass_entry *entry, char *text,
                          size_t size)
{
    uint32_t position = 0;
    while (position < plan->steps.count && plan->steps.items[position].pass != entry &&
           plan->steps.items[position].work != entry)
        position++;
    const char *queue = entry->pass.queue;
    if (position == plan->steps.count)
        snprintf(text, size, "dropped");
    else
        snprintf(text, size, "step %u%s%s%s", position + 1,
                 plan->steps.items[position].barriers ? ", after a barrier" : "",
                 queue ? "\ndraws " : "", queue ? queue : "");
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_plan *plan = user;
    const uint32_t *resource = vela_component_get(plan->graph, vertex, plan->resource_kind);
    const pass_value *pass = value_of(plan, vertex);
    if (resource) {
        const vela_resource_desc *desc = &plan->pipeline->resources.items[*resource].desc;
        snprintf(text, size, "%s %s", vela_lifetime_names[desc->lifetime],
                 vela_format_names[desc->format]);
    } else if (pass) {
        describe_pass(plan, pass->entry, text, size);
    } else {
        const char *name = vela_vertex_name(plan->graph, vertex);
        snprintf(text, size, "flow: %s",
                 vela_cadence_names[vela_pipeline_entry(plan->pipeline, name)->cadence]);
    }
}

bool vela_plan_show(const vela_plan *plan, vela_graph_viewer viewer, vela_error *error)
{
    static const char *const kinds[] = {"writes", "needed by", "before"};
    vela_graph_legend legend = {"render-dependency", describe, (void *)plan, kinds,
                                VELA_COUNT_OF(kinds)};
    return vela_graph_show(plan->graph, &legend, viewer, error);
}
