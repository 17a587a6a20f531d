/* Both trees are treaps, whose priorities are hashes of the slots. */
#include "graph/graph.h"

enum {
    LONG_WALK = 64,
    STEPS_PER_VERTEX = 16, /* That long walks must have cost before the first lineup is made. */
};

typedef enum order {
    BY_POSITION,
    BY_NAME, /* And then by position. */
    ORDERS
} order;

enum {
    LEFT,
    RIGHT
};

typedef struct knot {
    uint32_t below[2], above;
    uint32_t count; /* Of itself and all below. Zero if the vertex is in no lineup. */
} knot;

typedef struct vela_lineup_place {
    knot knots[ORDERS];
    uint32_t parent_slot;
    uint32_t roots[ORDERS]; /* Of the lineup of its own children. */
} place;

typedef struct treap {
    place *places;
    order by;
    uint32_t *root;
} treap;

static treap treap_of(const vela_graph *graph, uint32_t parent_slot, order by)
{
    place *places = graph->namesakes.lineups.places;
    return (treap){places, by, &places[parent_slot].roots[by]};
}

static knot *knot_of(treap tree, uint32_t slot)
{
    return &tree.places[slot].knots[tree.by];
}

static uint32_t count_below(treap tree, uint32_t slot, int side)
{
    return knot_of(tree, knot_of(tree, slot)->below[side])->count;
}

static uint32_t *link_to(treap tree, uint32_t slot)
{
    uint32_t above = knot_of(tree, slot)->above;
    uint32_t *below = knot_of(tree, above)->below;
    return above ? &below[below[RIGHT] == slot] : tree.root;
}

static uint32_t rightmost(treap tree, uint32_t slot)
{
    while (knot_of(tree, slot)->below[RIGHT])
        slot = knot_of(tree, slot)->below[RIGHT];
    return slot;
}

static void rotate_up(treap tree, uint32_t slot)
{
    knot *rising = knot_of(tree, slot);
    uint32_t above = rising->above;
    knot *sinking = knot_of(tree, above);
    int side = sinking->below[RIGHT] == slot;
    uint32_t between = rising->below[!side];
    *link_to(tree, above) = slot;
    rising->above = sinking->above;
    rising->below[!side] = above;
    rising->count = sinking->count;
    sinking->above = slot;
    sinking->below[side] = between;
    sinking->count = 1 + count_below(tree, above, LEFT) + count_below(tree, above, RIGHT);
    if (between)
        knot_of(tree, between)->above = above;
}

static bool outranks(uint32_t slot, uint32_t other)
{
    return vela_hash_integer(slot) > vela_hash_integer(other);
}

/* At a free side of `above`, which is zero in an empty tree. */
static void hang(treap tree, uint32_t slot, uint32_t above, int side)
{
    knot *added = knot_of(tree, slot);
    *added = (knot){.above = above, .count = 1};
    *(above ? &knot_of(tree, above)->below[side] : tree.root) = slot;
    for (; above; above = knot_of(tree, above)->above)
        knot_of(tree, above)->count++;
    while (added->above && outranks(slot, added->above))
        rotate_up(tree, slot);
}

static void unhang(treap tree, uint32_t slot)
{
    knot *gone = knot_of(tree, slot);
    while (gone->below[LEFT] && gone->below[RIGHT])
        rotate_up(tree, gone->below[outranks(gone->below[RIGHT], gone->below[LEFT])]);
    uint32_t heir = gone->below[LEFT] | gone->below[RIGHT];
    *link_to(tree, slot) = heir;
    if (heir)
        knot_of(tree, heir)->above = gone->above;
    for (uint32_t above = gone->above; above; above = knot_of(tree, above)->above)
        knot_of(tree, above)->count--;
    *gone = (knot){0};
}

static uint32_t count_before(treap tree, uint32_t slot)
{
    uint32_t count = count_below(tree, slot, LEFT);
    for (uint32_t above; (above = knot_of(tree, slot)->above); slot = above)
        if (knot_of(tree, above)->below[RIGHT] == slot)
            count += knot_of(tree, above)->count - knot_of(tree, slot)->count;
    return count;
}

/* The one that has `count` before it, or zero. */
static uint32_t select_after(treap tree, uint64_t count)
{
    uint32_t slot = *tree.root;
    for (uint32_t left; slot && count != (left = count_below(tree, slot, LEFT));) {
        slot = knot_of(tree, slot)->below[count > left];
        count -= count > left ? left + 1 : 0;
    }
    return slot;
}

/* No name comes first. */
static int compare_names(const vela_names *names, uint32_t slot, uint32_t other)
{
    vela_name_ref a = names->of_slot[slot], b = names->of_slot[other];
    if (a.hash != b.hash)
        return a.hash < b.hash ? -1 : 1;
    if (!a.id || !b.id || a.id == b.id)
        return (a.id > b.id) - (a.id < b.id);
    return strcmp(vela_name_at(names, a.id)->text, vela_name_at(names, b.id)->text);
}

/* `next` is the sibling after it, or zero to put it at the lineup's end. */
static void enrol(const vela_graph *graph, uint32_t parent_slot, uint32_t slot, uint32_t next)
{
    treap positions = treap_of(graph, parent_slot, BY_POSITION);
    treap names = treap_of(graph, parent_slot, BY_NAME);
    positions.places[slot].parent_slot = parent_slot;
    uint32_t earlier = next ? knot_of(positions, next)->below[LEFT] : *positions.root;
    hang(positions, slot, earlier ? rightmost(positions, earlier) : next, earlier ? RIGHT : LEFT);

    uint32_t position = count_before(positions, slot), above = 0;
    int side = LEFT;
    for (uint32_t at = *names.root; at; above = at, at = knot_of(names, at)->below[side]) {
        int compared = compare_names(&graph->names, slot, at);
        side = compared ? compared > 0 : !next || position > count_before(positions, at);
    }
    hang(names, slot, above, side);
}

/* Readers change these too: under the lock, or atomically. */
static vela_lineups *lineups_of(const vela_graph *graph)
{
    return &((vela_graph *)graph)->namesakes.lineups;
}

static bool make_room(const vela_graph *graph)
{
    vela_lineups *lineups = lineups_of(graph);
    if (lineups->capacity >= graph->slot_count)
        return true;
    place *places = vela_allocate_zeroed(&graph->allocator, graph->capacity, sizeof *places);
    if (!places)
        return false;
    if (lineups->places)
        memcpy(places, lineups->places, lineups->capacity * sizeof *places);
    vela_free(&graph->allocator, lineups->places);
    lineups->places = places;
    lineups->capacity = graph->capacity;
    return true;
}

static bool is_enrolled(const vela_lineups *lineups, uint32_t slot)
{
    return slot < lineups->capacity && lineups->places[slot].knots[BY_POSITION].count;
}

void vela_lineup_enter(vela_graph *graph, uint32_t slot)
{
    const vela_lineups *lineups = &graph->namesakes.lineups;
    uint32_t next = vela_slot_at(graph, graph->tree.links[graph->slots[slot].row].next);
    if (!is_enrolled(lineups, next))
        return;
    if (make_room(graph))
        enrol(graph, lineups->places[next].parent_slot, slot, next);
    else
        vela_lineups_free(graph);
}

void vela_lineup_leave(vela_graph *graph, uint32_t slot)
{
    const vela_lineups *lineups = &graph->namesakes.lineups;
    if (is_enrolled(lineups, slot))
        for (order by = 0; by < ORDERS; by++)
            unhang(treap_of(graph, lineups->places[slot].parent_slot, by), slot);
}

void vela_lineups_free(vela_graph *graph)
{
    vela_free(&graph->allocator, graph->namesakes.lineups.places);
    graph->namesakes.lineups = (vela_lineups){0};
}

static void close_lineup(const vela_graph *graph)
{
    __atomic_store_n(&lineups_of(graph)->busy, false, __ATOMIC_RELEASE);
}

/* Takes the lock, and brings a parent's lineup up to date. */
static bool open_lineup(const vela_graph *graph, uint32_t parent_slot, bool may_make)
{
    vela_lineups *lineups = lineups_of(graph);
    if (!__atomic_load_n(&lineups->earned, __ATOMIC_RELAXED) ||
        __atomic_exchange_n(&lineups->busy, true, __ATOMIC_ACQUIRE))
        return false;
    bool exists = parent_slot < lineups->capacity && lineups->places[parent_slot].roots[BY_NAME];
    if (!(exists || may_make) || !make_room(graph)) {
        close_lineup(graph);
        return false;
    }
    const vela_tree_links *links = graph->tree.links;
    treap positions = treap_of(graph, parent_slot, BY_POSITION);
    uint32_t row = exists ? links[graph->slots[rightmost(positions, *positions.root)].row].next
                          : links[graph->slots[parent_slot].row].first_child;
    for (; row; row = links[row].next)
        enrol(graph, parent_slot, vela_slot_at(graph, row), 0);
    return true;
}

void vela_lineup_charge(const vela_graph *graph, uint32_t parent_slot, uint32_t steps)
{
    if (steps < LONG_WALK)
        return;
    vela_lineups *lineups = lineups_of(graph);
    if (__atomic_add_fetch(&lineups->steps_walked, steps, __ATOMIC_RELAXED) >
        (uint64_t)graph->row_count * STEPS_PER_VERTEX)
        __atomic_store_n(&lineups->earned, true, __ATOMIC_RELAXED);
    if (open_lineup(graph, parent_slot, true))
        close_lineup(graph);
}

bool vela_lineup_ordinal(const vela_graph *graph, uint32_t parent_slot, uint32_t slot,
                         uint32_t *ordinal)
{
    if (!open_lineup(graph, parent_slot, false))
        return false;
    treap names = treap_of(graph, parent_slot, BY_NAME);
    *ordinal = count_before(names, slot);
    for (uint32_t at = *names.root; at;) { /* Less those with an earlier name. */
        bool earlier = compare_names(&graph->names, at, slot) < 0;
        *ordinal -= earlier ? count_below(names, at, LEFT) + 1 : 0;
        at = knot_of(names, at)->below[earlier];
    }
    close_lineup(graph);
    return true;
}

bool vela_lineup_namesake(const vela_graph *graph, uint32_t parent_slot, uint32_t slot,
                          uint32_t distance, uint32_t *namesake)
{
    if (!open_lineup(graph, parent_slot, false))
        return false;
    treap names = treap_of(graph, parent_slot, BY_NAME);
    uint32_t found = select_after(names, (uint64_t)count_before(names, slot) + distance);
    *namesake = compare_names(&graph->names, found, slot) ? 0 : found;
    close_lineup(graph);
    return true;
}
