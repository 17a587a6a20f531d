/* One of the app's graphs, copied into a diagram a few times a second. Of a large graph only the
 * part round one vertex is copied, so that the cost does not grow with it. A card's key is its
 * vertex's index, which also holds in graphs that are made anew each frame. */
#ifndef VELA_EDITOR_NODES_LIVE_H
#define VELA_EDITOR_NODES_LIVE_H

#include <vela/graphviz.h>

#include "editor_stub/nodes/view.h"

#define VELA_MOST_WHOLE 200 /* Vertices of a graph that is shown whole. */
#define VELA_MOST_MATCHES 100

/* Set `text`, and zero the rest, to start one. */
typedef struct vela_search {
    char text[128];
    uint32_t next; /* The index to look at next, or VELA_NO_ITEM once it is over. */
    uint32_t total;
    struct {
        uint64_t key;
        char title[96];
    } matches[VELA_MOST_MATCHES];
} vela_search;

/* Counts the card as a match if either text holds what is sought, in any case of A to Z. */
void vela_search_try(vela_search *search, uint64_t key, const char *title, const char *caption);

typedef struct vela_live_graph {
    const char *kind;
    uint32_t focus; /* The index of the vertex to start from; zero for the top. */
    float age;      /* Seconds since it was copied. */
    bool is_current, is_tracing, is_paused;
    uint32_t vertex_count, edge_count;
    vela_error failure;
} vela_live_graph;

/* NULL from the last on. */
const char *vela_live_graph_kind(uint32_t position);
/* Between frames: copies the graph if that is due, and searches on for a moment. */
void vela_live_graph_update(vela_live_graph *live, vela_app *app, vela_diagram_view *view,
                            vela_search *search);
/* For when it is no longer shown. */
void vela_live_graph_rest(vela_live_graph *live, vela_app *app);

/* What the above does with a graph. `tasks` gives the times of a task graph, and may be NULL. */
void vela_diagram_copy_graph(vela_diagram *diagram, const vela_graph *graph,
                             const vela_graph_legend *legend, uint32_t focus,
                             const vela_task_graph *tasks);

#endif
