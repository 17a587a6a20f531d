/* Change tracking. Each reader of changes has a watch of its own, so none hides them from another.
 *
 * A mark is a byte rather than a bit: threads can then mark different rows with plain stores, where
 * a locked instruction would make every write wait for the cache misses before it. */
#ifndef VELA_GRAPH_WATCH_H
#define VELA_GRAPH_WATCH_H

#include "graph/rows.h"

typedef struct vela_watch {
    uint8_t *marks;   /* By row: 0x80 where there was a change. */
    uint8_t *summary; /* For each 64 rows: whether any may be marked. */
    bool any;
    bool sees_moves, sees_new_vertices;
    struct vela_store *store;
} vela_watch;

/* Watches writes to `store`, if it is not NULL, and with `moves` also changes of parent. Every row
 * starts marked. The graph owns it. NULL if memory is short. */
vela_watch *vela_watch_create(vela_graph *graph, struct vela_store *store, bool moves);
void vela_watch_destroy(vela_graph *graph, vela_watch *watch);

static inline bool vela_watch_any(const vela_watch *watch)
{
    return __atomic_load_n(&watch->any, __ATOMIC_RELAXED);
}

static inline void vela_watch_summarise(vela_watch *watch, uint32_t word)
{
    __atomic_store_n(&watch->summary[word], 1, __ATOMIC_RELAXED);
    if (!vela_watch_any(watch)) /* Tested first, so that threads can share its cache line. */
        __atomic_store_n(&watch->any, true, __ATOMIC_RELAXED);
}

static inline void vela_watch_mark(vela_watch *watch, uint32_t row)
{
    watch->marks[row] = 0x80;
    vela_watch_summarise(watch, row / 64);
}

void vela_watch_mark_range(vela_watch *watch, uint32_t first, uint32_t end);
/* Marks the rows of one word of a bit set. Only one thread may be marking those 64 rows. */
void vela_watch_mark_word(vela_watch *watch, uint32_t word, uint64_t rows);

/* Adds the marked rows to a bit set, and forgets them. Returns whether there may have been any. */
bool vela_watch_collect(const vela_graph *graph, vela_watch *watch, uint64_t *rows);

/* What the graph tells all of its watches. */
void vela_watches_moved(vela_graph *graph, uint32_t row);
void vela_watches_settle(vela_graph *graph, const vela_row_move *moves, uint32_t count);
void vela_watches_forget(vela_graph *graph, uint32_t first, uint32_t end);

#endif
