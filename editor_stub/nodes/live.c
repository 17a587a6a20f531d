#include "editor_stub/nodes/live.h"

#include <math.h>
#include <string.h>
#include <vela/edge.h>
#include <vela/trace.h>

#define SECONDS_BETWEEN_COPIES 0.25f

enum {
    MOST_NEAR = 80,     /* Vertices round the focus of a large graph. */
    MOST_OF_FOCUS = 24, /* Children, and edges, that are followed from it; */
    MOST_OF_OTHERS = 4, /* and from each of the others. */
    SIBLINGS = 5,       /* On each side of it. */
    ANCESTORS = 8,
    MOST_EDGES = 200, /* That are looked at, of one vertex. */
    MOST_WIRES = 800,
    TABLE_SIZE = 1024,
    SEARCH_STEPS = 8000, /* In a frame: a name is one, and a caption is the next. */
    CAPTION_STEPS = 16,
};

typedef struct choice {
    const vela_graph *graph;
    vela_vertex vertices[VELA_MOST_WHOLE];
    uint32_t count, most;
    uint16_t table[TABLE_SIZE]; /* Positions plus one, by a hash of the index. */
} choice;

static uint16_t *entry_of(choice *self, vela_vertex vertex)
{
    uint32_t at = vela_vertex_index(vertex) * 2654435761u >> 22;
    while (self->table[at] && self->vertices[self->table[at] - 1].id != vertex.id)
        at = (at + 1) % TABLE_SIZE;
    return &self->table[at];
}

static void choose(choice *self, vela_vertex vertex)
{
    uint16_t *entry = entry_of(self, vertex);
    if (vertex.id && !*entry && self->count < self->most) {
        self->vertices[self->count++] = vertex;
        *entry = (uint16_t)self->count;
    }
}

static void choose_row(choice *self, vela_vertex first, uint32_t count)
{
    for (; first.id && count--; first = vela_vertex_next_sibling(self->graph, first))
        choose(self, first);
}

static void choose_neighbours(choice *self, vela_vertex vertex, vela_direction direction,
                              uint32_t most)
{
    for (vela_edge edge = vela_edges(self->graph, vertex, direction);
         most-- && vela_edge_next(&edge);)
        choose(self, edge.neighbour);
}

/* Edges are followed backwards only from the focus, as that may take a scan of the graph. */
static void choose_around(choice *self, vela_vertex focus)
{
    const vela_graph *graph = self->graph;
    vela_vertex above = vela_vertex_parent(graph, focus), first = focus;
    for (int i = 0; above.id && i < ANCESTORS; i++, above = vela_vertex_parent(graph, above))
        choose(self, above);
    for (int i = 0; i < SIBLINGS && vela_vertex_previous_sibling(graph, first).id; i++)
        first = vela_vertex_previous_sibling(graph, first);
    choose_row(self, first, 2 * SIBLINGS + 1);
    choose(self, focus);
    if (focus.id)
        choose_neighbours(self, focus, VELA_IN, MOST_OF_FOCUS / 2);
    uint32_t at = self->count;
    bool is_tree = vela_graph_traits(graph) & VELA_TRAIT_OWNERSHIP;
    choose_row(self, vela_vertex_first_child(graph, focus), MOST_OF_FOCUS);
    choose_neighbours(self, focus, VELA_OUT, MOST_OF_FOCUS);
    for (uint32_t i = 0; !is_tree && !focus.id && i < MOST_OF_FOCUS; i++)
        choose(self, vela_graph_vertices(graph)[i]);
    for (; at < self->count; at++) {
        choose_row(self, vela_vertex_first_child(graph, self->vertices[at]), MOST_OF_OTHERS);
        choose_neighbours(self, self->vertices[at], VELA_OUT, MOST_OF_OTHERS);
    }
}

/* One with no name goes by the first line of its caption, and the rest of that is returned. */
static const char *name_vertex(const vela_graph *graph, vela_vertex vertex, const char *caption,
                               char *title, size_t size)
{
    const char *name = vela_vertex_name(graph, vertex);
    size_t length = *name ? 0 : strcspn(caption, "\n");
    if (length)
        snprintf(title, size, "%.*s", (int)length, caption);
    else if (*name)
        snprintf(title, size, "%s", name);
    else
        snprintf(title, size, "#%u", vela_vertex_index(vertex));
    return caption + length + (length && caption[length]);
}

static void add_card(vela_diagram *diagram, const vela_graph *graph,
                     const vela_graph_legend *legend, vela_vertex vertex, float heat)
{
    char caption[VELA_GRAPH_CAPTION_SIZE], title[256];
    vela_vertex_caption(graph, legend, vertex, caption);
    const char *rest = name_vertex(graph, vertex, caption, title, sizeof title);
    const char *last = strrchr(caption, '(');
    vela_words named = vela_diagram_words(diagram, title);
    vela_diagram_add_card(
        diagram, (vela_card){vela_vertex_index(vertex), named, vela_diagram_words(diagram, rest),
                             .color = last ? vela_diagram_tint(last) : 0x485266ffu, heat});
}

static bool add_wire(vela_diagram *diagram, choice *self, uint32_t from, vela_vertex to,
                     vela_wire wire)
{
    uint32_t entry = *entry_of(self, to);
    wire.from = from;
    wire.to = entry - 1;
    wire.from_pin = wire.to_pin = VELA_NO_ITEM;
    if (!entry || diagram->wires.count == MOST_WIRES)
        return false;
    vela_diagram_add_wire(diagram, wire);
    return true;
}

static void add_tree(vela_diagram *diagram, choice *self, uint32_t position)
{
    const vela_graph *graph = self->graph;
    vela_card *cards = diagram->cards.items;
    vela_vertex vertex = self->vertices[position], parent = vela_vertex_parent(graph, vertex);
    const vela_vertex around[] = {vela_vertex_first_child(graph, vertex), parent,
                                  vela_vertex_previous_sibling(graph, vertex),
                                  vela_vertex_next_sibling(graph, vertex)};
    for (int i = 0; i < 4; i++)
        cards[position].has_more |= around[i].id && !*entry_of(self, around[i]);
    if (parent.id && *entry_of(self, parent))
        add_wire(diagram, self, *entry_of(self, parent) - 1u, vertex,
                 (vela_wire){.color = 0x596070ffu});
}

static void add_edges(vela_diagram *diagram, choice *self, const vela_graph_legend *legend,
                      uint32_t position)
{
    static const uint32_t colors[] = {0x7fa8d8ffu, 0x7cc49cffu, 0xc9a66bffu, 0xb796dcffu};
    uint32_t looked_at = 0, shown = 0;
    vela_edge edge = vela_edges(self->graph, self->vertices[position], VELA_OUT);
    for (; looked_at < MOST_EDGES && vela_edge_next(&edge); looked_at++) {
        bool is_named = edge.kind < legend->edge_kind_count && *entry_of(self, edge.to);
        vela_words label =
            vela_diagram_words(diagram, is_named ? legend->edge_kinds[edge.kind] : NULL);
        shown += add_wire(diagram, self, position, edge.to,
                          (vela_wire){.color = colors[edge.kind % 4], label, true});
    }
    diagram->cards.items[position].has_more |=
        shown < vela_vertex_out_degree(self->graph, self->vertices[position]);
}

void vela_diagram_copy_graph(vela_diagram *diagram, const vela_graph *graph,
                             const vela_graph_legend *legend, uint32_t focus,
                             const vela_task_graph *tasks)
{
    uint32_t count = vela_graph_vertex_count(graph);
    choice self = {graph, .most = count <= VELA_MOST_WHOLE ? VELA_MOST_WHOLE : MOST_NEAR};
    if (count > VELA_MOST_WHOLE)
        choose_around(&self, vela_graph_vertex_at(graph, focus));
    for (uint32_t i = 0; count <= VELA_MOST_WHOLE && i < count; i++)
        choose(&self, vela_graph_vertices(graph)[i]);
    double longest = 1e-9;
    for (uint32_t i = 0; tasks && i < self.count; i++)
        longest = fmax(longest, vela_task_seconds(tasks, self.vertices[i]));
    for (uint32_t i = 0; i < self.count; i++)
        add_card(diagram, graph, legend, self.vertices[i],
                 tasks ? (float)(vela_task_seconds(tasks, self.vertices[i]) / longest) : 0);
    for (uint32_t i = 0; !diagram->has_failed && i < self.count; i++)
        add_tree(diagram, &self, i);
    for (uint32_t i = 0; !diagram->has_failed && i < self.count; i++)
        add_edges(diagram, &self, legend, i);
    vela_diagram_measure(diagram);
    vela_diagram_arrange(diagram, true);
}

void vela_search_try(vela_search *search, uint64_t key, const char *title, const char *caption)
{
    if (!strcasestr(title, search->text) && !strcasestr(caption, search->text))
        return;
    if (search->total < VELA_MOST_MATCHES) {
        search->matches[search->total].key = key;
        snprintf(search->matches[search->total].title, sizeof search->matches->title, "%.*s",
                 (int)sizeof search->matches->title - 1, title);
    }
    search->total++;
}

/* In a large graph, a vertex that has a name is found only by that. */
static void search_on(vela_search *search, const vela_graph *graph, const vela_graph_legend *legend)
{
    bool is_small = vela_graph_vertex_count(graph) <= 10 * VELA_MOST_WHOLE;
    for (int steps = 0; steps < SEARCH_STEPS && search->next < vela_graph_index_limit(graph);
         steps++) {
        vela_vertex vertex = vela_graph_vertex_at(graph, search->next++);
        const char *name = vela_vertex_name(graph, vertex);
        if (name && *name && !is_small) {
            vela_search_try(search, vela_vertex_index(vertex), name, "");
        } else if (name) {
            char caption[VELA_GRAPH_CAPTION_SIZE], title[256];
            vela_vertex_caption(graph, legend, vertex, caption);
            name_vertex(graph, vertex, caption, title, sizeof title);
            vela_search_try(search, vela_vertex_index(vertex), title, caption);
            steps += CAPTION_STEPS;
        }
    }
    if (search->next >= vela_graph_index_limit(graph))
        search->next = VELA_NO_ITEM;
}

typedef struct visit {
    vela_live_graph *live;
    vela_diagram_view *view; /* NULL if no copy is due. */
    vela_search *search;
    const vela_task_graph *tasks;
} visit;

static bool view_graph(void *user, const vela_graph *graph, const vela_graph_legend *legend,
                       vela_error *error)
{
    (void)error;
    const visit *self = user;
    if (!self->view) {
        search_on(self->search, graph, legend);
        return true;
    }
    self->live->vertex_count = vela_graph_vertex_count(graph);
    self->live->edge_count = vela_graph_edge_count(graph);
    vela_diagram_copy_graph(vela_view_begin(self->view), graph, legend, self->live->focus,
                            self->tasks);
    vela_view_take(self->view);
    return true;
}

const char *vela_live_graph_kind(uint32_t position)
{
    static const char *const kinds[] = {"scene", "asset", "task"};
    return position < 3 ? kinds[position] : vela_renderer_graph_kind(position - 3);
}

static bool show_graph(vela_app *app, const char *kind, vela_graph_viewer viewer, vela_error *error)
{
    if (!strcmp(kind, "scene"))
        return vela_graph_show(vela_scene_graph(vela_app_scene(app)), NULL, viewer, error);
    if (!strcmp(kind, "asset"))
        return vela_assets_show_graph(vela_app_assets(app), viewer, error);
    if (!strcmp(kind, "task"))
        return vela_task_graph_show(vela_app_tasks(app), viewer, error);
    return vela_renderer_show_graph(vela_app_renderer(app), kind, viewer, error);
}

void vela_live_graph_update(vela_live_graph *live, vela_app *app, vela_diagram_view *view,
                            vela_search *search)
{
    bool is_tasks = !strcmp(live->kind, "task");
    bool is_due = !live->is_current || (!live->is_paused && live->age >= SECONDS_BETWEEN_COPIES);
    /* Tasks are timed only in a trace, so the frame before a copy is traced. */
    if (is_due && is_tasks && !live->is_tracing) {
        vela_trace_begin(vela_app_jobs(app));
        live->is_tracing = true;
        return;
    }
    vela_live_graph_rest(live, app);
    if (!is_due && (!*search->text || search->next == VELA_NO_ITEM))
        return;
    visit self = {live, is_due ? view : NULL, search, is_tasks ? vela_app_tasks(app) : NULL};
    live->failure.code = VELA_OK;
    if (!show_graph(app, live->kind, (vela_graph_viewer){view_graph, &self}, &live->failure)) {
        vela_view_reset(view, false);
        search->next = VELA_NO_ITEM;
    }
    live->age = is_due ? 0 : live->age;
    live->is_current = true;
}

void vela_live_graph_rest(vela_live_graph *live, vela_app *app)
{
    if (live->is_tracing)
        vela_trace_end(vela_app_jobs(app));
    live->is_tracing = false;
}
