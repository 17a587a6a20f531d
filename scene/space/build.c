/* Builds a whole bounds tree in linear time. Items are sorted along a Z-order curve, and each level
 * is cut into nodes where the curve jumps furthest. */
#include "scene/space/tree.h"

#include "base/math/morton.h"

#include <vela/sort.h>

enum {
    AXIS_BITS = 10,
    KEY_BITS = 3 * AXIS_BITS,
    /* A crowd within one cell is sorted again in a grid of its own, this many times at most. */
    REFINEMENTS = 7,
    /* From here up every node is filled, which bounds the height whatever the input. */
    LOOSE_LEVELS = 12,
};

typedef struct ordering {
    const vela_bounds_item *items;
    vela_sort_item *order, *scratch;
    uint8_t *jumps; /* For each place in the order: how far it is from the one before. */
} ordering;

static void find_center(const vela_bounds_item *item, double center[3])
{
    center[0] = (double)item->box.min.x + item->box.max.x;
    center[1] = (double)item->box.min.y + item->box.max.y;
    center[2] = (double)item->box.min.z + item->box.max.z;
}

/* The cells are cubes, so that a flat world is not cut into slices. False if all are at one point.
 */
static bool make_keys(const vela_bounds_item *items, vela_sort_item *order, uint32_t count)
{
    double low[3], high[3], center[3], size = 0;
    find_center(&items[order[0].payload], low);
    memcpy(high, low, sizeof high);
    for (uint32_t i = 1; i < count; i++) {
        find_center(&items[order[i].payload], center);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = VELA_MIN(low[axis], center[axis]);
            high[axis] = VELA_MAX(high[axis], center[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        size = VELA_MAX(size, high[axis] - low[axis]);
    if (size == 0)
        return false;
    double scale = ((1 << AXIS_BITS) - 0.5) / size;
    for (uint32_t i = 0; i < count; i++) {
        find_center(&items[order[i].payload], center);
        order[i].key = 0;
        for (int axis = 0; axis < 3; axis++)
            order[i].key |=
                (uint64_t)vela_morton_spread((uint32_t)((center[axis] - low[axis]) * scale))
                << axis;
    }
    return true;
}

static void sort_range(const ordering *self, uint32_t first, uint32_t end, int refinements)
{
    vela_sort_item *order = self->order;
    if (!make_keys(self->items, order + first, end - first))
        return;
    vela_sort(order + first, self->scratch, end - first);
    for (uint32_t start = first, next = first + 1; start < end; next++) {
        uint64_t differing = next < end ? order[next].key ^ order[start].key : 0;
        if (next < end && !differing)
            continue;
        if (next < end)
            self->jumps[next] = (uint8_t)(refinements * KEY_BITS + 64 - __builtin_clzll(differing));
        if (next - start > VELA_BOUNDS_WIDTH && refinements)
            sort_range(self, start, next, refinements - 1);
        start = next;
    }
}

static uint32_t group_end(const uint8_t *jumps, uint32_t first, uint32_t count, uint32_t level)
{
    uint32_t end = first + VELA_BOUNDS_WIDTH;
    if (end >= count)
        return count;
    for (uint32_t cut = end - 1; cut > first && level < LOOSE_LEVELS; cut--)
        end = jumps[cut] > jumps[end] ? cut : end;
    return end;
}

/* Makes a level's nodes, and leaves them and their jumps at the start of the order. Returns how
 * many there are, or zero if memory is short. */
static uint32_t add_level(const vela_allocator *allocator, vela_bounds_tree *tree,
                          const ordering *self, uint32_t count, uint32_t level)
{
    uint32_t groups = 0;
    for (uint32_t first = 0; first < count; groups++)
        first = group_end(self->jumps, first, count, level);
    /* The extra is for the levels above, which then seldom move these. */
    if (!vela_bounds_reserve(allocator, tree, groups + groups / 6))
        return 0;
    for (uint32_t first = 0, group = 0; first < count; group++) {
        uint32_t end = group_end(self->jumps, first, count, level);
        vela_bounds_item children[VELA_BOUNDS_WIDTH];
        for (uint32_t i = first; i < end; i++) {
            uint32_t number = (uint32_t)self->order[i].payload;
            children[i - first] = level ? vela_bounds_summary(tree, number) : self->items[number];
        }
        self->order[group].payload = vela_bounds_add_node(tree, level, children, end - first);
        self->jumps[group] = self->jumps[first];
        first = end;
    }
    return groups;
}

bool vela_bounds_build(const vela_allocator *allocator, vela_bounds_tree *tree,
                       const vela_bounds_item *items, uint32_t count)
{
    vela_bounds_free(allocator, tree);
    if (!count)
        return true;
    ordering self = {items, vela_allocate(allocator, count, sizeof *self.order),
                     vela_allocate(allocator, count, sizeof *self.scratch),
                     vela_allocate_zeroed(allocator, count, sizeof *self.jumps)};
    uint32_t remaining = self.order && self.scratch && self.jumps ? count : 0;
    for (uint32_t i = 0; i < remaining; i++)
        self.order[i].payload = i;
    if (remaining)
        sort_range(&self, 0, count, REFINEMENTS);
    vela_free(allocator, self.scratch);
    while (remaining > 1 || (remaining && !tree->height))
        remaining = add_level(allocator, tree, &self, remaining, tree->height++);

    if (remaining) {
        tree->root = (uint32_t)self.order[0].payload;
        tree->item_count = count;
    } else {
        for (uint32_t i = 0; i < count && tree->places; i++)
            tree->places[items[i].number] = 0;
        vela_bounds_free(allocator, tree);
    }
    vela_free(allocator, self.order);
    vela_free(allocator, self.jumps);
    return remaining;
}
