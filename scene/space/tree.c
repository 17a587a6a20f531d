/* Edits to a bounds tree. Like a B-tree it splits a full node and grows at the root. */
#include "scene/space/tree.h"

#include "base/containers/bitset.h"

#include <math.h>

enum {
    WIDTH = VELA_BOUNDS_WIDTH,
    NODES_AHEAD = 4,
    LEAST_HALF = 4, /* Of a node that is split. */
};

static const vela_bounds_item VACANT = {
    {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};

static vela_bounds_item read_lane(const vela_bounds_node *node, uint32_t lane)
{
    const float(*low)[WIDTH] = node->sides[0], (*high)[WIDTH] = node->sides[1];
    vela_box box = {{low[0][lane], low[1][lane], low[2][lane]},
                    {high[0][lane], high[1][lane], high[2][lane]}};
    return (vela_bounds_item){box, node->layers[lane], node->children[lane]};
}

static void write_place(vela_bounds_tree *tree, uint32_t place, const vela_bounds_item *child)
{
    vela_bounds_node *node = &tree->nodes.items[place / WIDTH];
    vela_bounds_write_box(node, place % WIDTH, child->box);
    node->layers[place % WIDTH] = child->layers;
    node->children[place % WIDTH] = child->number;
}

/* Writes a child that is new to a place, and tells it where it is. */
static void adopt(vela_bounds_tree *tree, uint32_t place, const vela_bounds_item *child)
{
    write_place(tree, place, child);
    if (tree->links[place / WIDTH].level)
        tree->links[child->number].place = place;
    else if (tree->places)
        tree->places[child->number] = place;
}

vela_bounds_item vela_bounds_summary(const vela_bounds_tree *tree, uint32_t number)
{
    const vela_bounds_node *node = &tree->nodes.items[number];
    float sides[2][3];
    memcpy(sides, &VACANT.box, sizeof sides);
    vela_bounds_item summary = {.number = number};
    for (int lane = 0; lane < WIDTH; lane++) {
        summary.layers |= node->layers[lane];
        for (int axis = 0; axis < 3; axis++) {
            sides[0][axis] = VELA_MIN(sides[0][axis], node->sides[0][axis][lane]);
            sides[1][axis] = VELA_MAX(sides[1][axis], node->sides[1][axis][lane]);
        }
    }
    memcpy(&summary.box, sides, sizeof sides);
    return summary;
}

static void fill(vela_bounds_tree *tree, uint32_t node, const vela_bounds_item *children,
                 uint32_t count)
{
    for (uint32_t lane = 0; lane < count; lane++)
        adopt(tree, node * WIDTH + lane, &children[lane]);
    for (uint32_t lane = count; lane < WIDTH; lane++)
        write_place(tree, node * WIDTH + lane, &VACANT);
    tree->links[node].home = vela_bounds_summary(tree, node).box;
}

bool vela_bounds_reserve(const vela_allocator *allocator, vela_bounds_tree *tree, uint32_t more)
{
    uint32_t old = tree->nodes.capacity;
    tree->nodes.count = VELA_MAX(tree->nodes.count, 1);
    size_t total = (size_t)tree->nodes.count + more;
    if (total <= old)
        return true;
    size_t capacity = VELA_MAX(total, old + old / 4);
    if (!vela_resize(allocator, &tree->nodes.items, capacity, sizeof *tree->nodes.items) ||
        !vela_resize(allocator, &tree->links, capacity, sizeof *tree->links) ||
        !vela_bits_grow(allocator, &tree->stale, old, capacity))
        return false;
    tree->nodes.capacity = (uint32_t)capacity;
    return true;
}

uint32_t vela_bounds_add_node(vela_bounds_tree *tree, uint32_t level,
                              const vela_bounds_item *children, uint32_t count)
{
    uint32_t node = tree->first_free ? tree->first_free : tree->nodes.count++;
    if (tree->first_free) {
        tree->first_free = tree->links[node].place;
        tree->free_count--;
    }
    tree->links[node] = (vela_bounds_link){.level = level};
    fill(tree, node, children, count);
    return node;
}

void vela_bounds_free(const vela_allocator *allocator, vela_bounds_tree *tree)
{
    vela_array_free(allocator, &tree->nodes);
    vela_free(allocator, tree->links);
    vela_free(allocator, tree->stale);
    *tree = (vela_bounds_tree){.places = tree->places};
}

void vela_bounds_remove(vela_bounds_tree *tree, uint32_t item)
{
    uint32_t place = tree->places[item];
    if (!place)
        return;
    write_place(tree, place, &VACANT);
    vela_bits_set(tree->stale, place / WIDTH);
    tree->places[item] = 0;
    tree->item_count--;
}

void vela_bounds_prefetch(const vela_bounds_tree *tree, uint32_t item)
{
    uint32_t place = tree->places[item];
    for (int side = 0; place && side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            __builtin_prefetch(&tree->nodes.items[place / WIDTH].sides[side][axis][place % WIDTH]);
}

void vela_bounds_move(vela_bounds_tree *tree, uint32_t item, vela_box box)
{
    uint32_t place = tree->places[item];
    vela_bounds_write_box(&tree->nodes.items[place / WIDTH], place % WIDTH, box);
    vela_bits_set_shared(tree->stale, place / WIDTH);
}

/* An item may wander half the leaf's size from its home, so one that sways or circles stays. */
static void evict_strays(vela_bounds_tree *tree, uint32_t leaf, uint64_t *strays)
{
    const vela_bounds_node *node = &tree->nodes.items[leaf];
    float home[2][3], size = 0;
    memcpy(home, &tree->links[leaf].home, sizeof home);
    for (int axis = 0; axis < 3; axis++)
        size = VELA_MAX(size, home[1][axis] - home[0][axis]);
    int32_t strayed[WIDTH] = {0};
    for (int axis = 0; axis < 3; axis++)
#pragma GCC unroll 1 /* Unrolled, it is not vectorized. */
        for (int lane = 0; lane < WIDTH; lane++) {
            float twice_center = node->sides[0][axis][lane] + node->sides[1][axis][lane];
            strayed[lane] |= (twice_center < 2 * home[0][axis] - size) |
                             (twice_center > 2 * home[1][axis] + size);
        }
    for (int lane = 0; lane < WIDTH; lane++)
        if (strayed[lane] && node->layers[lane]) {
            vela_bits_set(strays, node->children[lane]);
            vela_bounds_remove(tree, node->children[lane]);
        }
}

static void refit_node(vela_bounds_tree *tree, uint32_t node)
{
    vela_bounds_item summary = vela_bounds_summary(tree, node);
    uint32_t place = tree->links[node].place;
    if (place) {
        write_place(tree, place, &summary);
        vela_bits_set(tree->stale, place / WIDTH);
    }
    if (summary.layers)
        return;
    tree->links[node].place = tree->first_free;
    tree->first_free = node;
    tree->free_count++;
    if (node == tree->root)
        tree->root = tree->height = 0;
}

static void refit_level(vela_bounds_tree *tree, uint32_t level, uint64_t *strays)
{
    uint32_t end = tree->nodes.count, node = 0, ahead = 0, lead = 0;
    for (; (node = vela_bits_find(tree->stale, true, node + 1, end)) < end; lead--) {
        for (; lead < NODES_AHEAD; lead++) {
            ahead = vela_bits_find(tree->stale, true, ahead + 1, end);
            vela_bounds_prefetch_node(&tree->nodes.items[ahead < end ? ahead : node]);
        }
        if (tree->links[node].level != level)
            continue;
        if (level == 0)
            evict_strays(tree, node, strays);
        vela_bits_clear(tree->stale, node);
        refit_node(tree, node);
    }
}

void vela_bounds_refit(vela_bounds_tree *tree, uint64_t *strays)
{
    for (uint32_t level = 0; level < tree->height; level++)
        refit_level(tree, level, strays);
}

/* In proportion to the chance that a ray meets the box. */
static float half_area(float x, float y, float z)
{
    return x * y + y * z + z * x;
}

static float box_area(vela_box box)
{
    vela_vec3 size = vela_vec3_subtract(box.max, box.min);
    return half_area(size.x, size.y, size.z);
}

/* The child that would grow least, or of those that would not grow, the smallest. */
static uint32_t cheapest_lane(const vela_bounds_node *node, vela_box box)
{
    float added[2][3], costs[WIDTH];
    memcpy(added, &box, sizeof added);
    for (int lane = 0; lane < WIDTH; lane++) {
        float before[3], after[3];
        for (int axis = 0; axis < 3; axis++) {
            float low = node->sides[0][axis][lane], high = node->sides[1][axis][lane];
            before[axis] = high - low;
            after[axis] = VELA_MAX(high, added[1][axis]) - VELA_MIN(low, added[0][axis]);
        }
        costs[lane] = half_area(after[0], after[1], after[2]) -
                      0.999f * half_area(before[0], before[1], before[2]);
    }
    uint32_t best = WIDTH;
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        if (node->layers[lane] && (best == WIDTH || costs[lane] < costs[best]))
            best = lane;
    return best;
}

static float twice_center(const vela_bounds_item *item, int axis)
{
    float sides[2][3];
    memcpy(sides, &item->box, sizeof sides);
    return sides[0][axis] + sides[1][axis];
}

static void sort_along(vela_bounds_item items[WIDTH + 1], int axis)
{
    for (int i = 1; i <= WIDTH; i++) {
        vela_bounds_item moving = items[i];
        int at = i;
        for (; at && twice_center(&items[at - 1], axis) > twice_center(&moving, axis); at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

/* Orders the items, and returns how many make the first of the two cheapest halves. */
static uint32_t choose_halves(vela_bounds_item items[WIDTH + 1])
{
    float least = INFINITY;
    int best_axis = 0, best_count = WIDTH / 2;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(items, axis);
        float rest[WIDTH + 1];
        vela_box box = VACANT.box;
        for (int i = WIDTH; i > 0; i--)
            rest[i] = box_area(box = vela_box_union(box, items[i].box)) * (float)(WIDTH + 1 - i);
        box = VACANT.box;
        for (int count = 1; count <= WIDTH + 1 - LEAST_HALF; count++) {
            box = vela_box_union(box, items[count - 1].box);
            float cost = box_area(box) * (float)count + rest[count];
            if (count >= LEAST_HALF && cost < least)
                least = cost, best_axis = axis, best_count = count;
        }
    }
    sort_along(items, best_axis);
    return (uint32_t)best_count;
}

/* Gives a node one more child. Returns the sibling that took half of them if it was full, or zero.
 */
static uint32_t add_child(vela_bounds_tree *tree, uint32_t node, const vela_bounds_item *child)
{
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        if (!tree->nodes.items[node].layers[lane]) {
            adopt(tree, node * WIDTH + lane, child);
            tree->links[node].home = vela_bounds_summary(tree, node).box;
            return 0;
        }
    vela_bounds_item children[WIDTH + 1];
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        children[lane] = read_lane(&tree->nodes.items[node], lane);
    children[WIDTH] = *child;
    uint32_t kept = choose_halves(children);
    fill(tree, node, children, kept);
    return vela_bounds_add_node(tree, tree->links[node].level, children + kept, WIDTH + 1 - kept);
}

bool vela_bounds_insert(const vela_allocator *allocator, vela_bounds_tree *tree,
                        const vela_bounds_item *item)
{
    if (!vela_bounds_reserve(allocator, tree, tree->height + 1))
        return false;
    tree->item_count++;
    if (!tree->root) {
        tree->root = vela_bounds_add_node(tree, 0, item, 1);
        tree->height = 1;
        return true;
    }

    uint32_t node = tree->root;
    for (uint32_t level = tree->height - 1; level; level--) {
        vela_bounds_node *inner = &tree->nodes.items[node];
        uint32_t lane = cheapest_lane(inner, item->box);
        vela_bounds_write_box(inner, lane, vela_box_union(read_lane(inner, lane).box, item->box));
        inner->layers[lane] |= item->layers;
        node = inner->children[lane];
    }
    for (uint32_t sibling = add_child(tree, node, item); sibling;) {
        vela_bounds_item halves[] = {vela_bounds_summary(tree, node),
                                     vela_bounds_summary(tree, sibling)};
        uint32_t place = tree->links[node].place;
        if (!place) {
            tree->root = vela_bounds_add_node(tree, tree->height++, halves, 2);
            break;
        }
        write_place(tree, place, &halves[0]);
        node = place / WIDTH;
        sibling = add_child(tree, node, &halves[1]);
    }
    return true;
}
