#include "scene/space/placement.h"

#include "base/containers/bitset.h"

#include <math.h>

enum {
    FEW = 64
};

bool vela_placement_cover(const vela_allocator *allocator, vela_placement *placement,
                          uint32_t limit)
{
    uint32_t old = placement->limit;
    if (limit <= old)
        return true;
    if (!vela_bits_grow(allocator, &placement->unplaced, old, limit) ||
        !vela_resize(allocator, &placement->tree.places, limit, sizeof(uint32_t)))
        return false;
    memset(placement->tree.places + old, 0, (limit - old) * sizeof(uint32_t));
    placement->limit = limit;
    return true;
}

void vela_placement_free(const vela_allocator *allocator, vela_placement *placement)
{
    vela_bounds_free(allocator, &placement->tree);
    vela_free(allocator, placement->tree.places);
    vela_free(allocator, placement->unplaced);
}

static bool is_findable(vela_box box)
{
    vela_vec3 size = vela_vec3_subtract(box.max, box.min);
    return isfinite(size.x + size.y + size.z);
}

void vela_placement_move(vela_placement *placement, uint32_t number, vela_box box)
{
    bool findable = is_findable(box), placed = placement->tree.places[number];
    if (findable && placed)
        vela_bounds_move(&placement->tree, number, box);
    else if (findable || placed)
        vela_bits_set_shared(placement->unplaced, number);
}

static bool rebuild(const vela_allocator *allocator, vela_placement *placement,
                    vela_describe_function *describe, const void *user)
{
    vela_bounds_item *items = vela_allocate(allocator, placement->limit, sizeof *items);
    if (!items)
        return false;
    memset(placement->unplaced, 0, vela_bits_words(placement->limit) * sizeof(uint64_t));
    uint32_t count = 0;
    for (uint32_t number = 1; number < placement->limit; number++) {
        placement->tree.places[number] = 0;
        items[count] = describe(user, number);
        count += is_findable(items[count].box);
    }
    bool built = vela_bounds_build(allocator, &placement->tree, items, count);
    vela_free(allocator, items);
    return built;
}

static uint32_t next_unplaced(const vela_placement *placement, uint32_t after)
{
    uint32_t number = vela_bits_find(placement->unplaced, true, after + 1, placement->limit);
    return number < placement->limit ? number : 0;
}

bool vela_placement_settle(const vela_allocator *allocator, vela_placement *placement,
                           vela_describe_function *describe, const void *user)
{
    vela_bounds_tree *tree = &placement->tree;
    for (uint32_t number = 0; (number = next_unplaced(placement, number));)
        vela_bounds_remove(tree, number);
    vela_bounds_refit(tree, placement->unplaced);
    uint32_t count = 0, nodes = tree->nodes.count - tree->free_count;
    for (uint32_t number = 0; (number = next_unplaced(placement, number));)
        count++;
    /* Inserting one costs as much as building several. A tree that has lost most of its items is
     * built again too. */
    if (count > FEW + tree->item_count / 4 || nodes > FEW + (tree->item_count + count) / 2)
        return rebuild(allocator, placement, describe, user);
    for (uint32_t number = 0; count--;) {
        number = next_unplaced(placement, number);
        vela_bits_clear(placement->unplaced, number);
        if (tree->height == VELA_BOUNDS_HEIGHT)
            return rebuild(allocator, placement, describe, user);
        vela_bounds_item item = describe(user, number);
        if (is_findable(item.box) && !vela_bounds_insert(allocator, tree, &item))
            return false;
    }
    return true;
}
