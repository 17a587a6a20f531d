#include "bench/core/inputs.h"

#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FAN_OUT = 8,
    CHAIN_DEPTH = 100,
    EDGES_PER_VERTEX = 4
};

static vela_vec3 random_point(uint64_t *random, float reach)
{
    float v[3];
    for (int i = 0; i < 3; i++)
        v[i] = random_between(random, -reach, reach);
    return (vela_vec3){v[0], v[1], v[2]};
}

static uint32_t *random_order(uint64_t *random, uint32_t count)
{
    uint32_t *order = bench_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* Levels hold 1, 8, 64... nodes. A parent is any node of the level above. */
static uint32_t random_parent(uint64_t *random, uint32_t node)
{
    uint32_t first = 1, size = 1;
    while (first + size + (uint64_t)size * FAN_OUT <= node) {
        first += size;
        size *= FAN_OUT;
    }
    return node == 1 ? 0 : first + random_below(random, size);
}

tree_input tree_create(uint32_t count, bool chains)
{
    uint64_t random = 1;
    tree_input tree = {
        .count = count,
        .parents = bench_allocate(count + 1, sizeof *tree.parents),
        .names = bench_allocate(count + 1, sizeof *tree.names),
        .transforms = bench_allocate(count + 1, sizeof *tree.transforms),
    };
    for (uint32_t node = 1; node <= count; node++) {
        tree.parents[node] =
            chains ? (node % CHAIN_DEPTH == 1 ? 0 : node - 1) : random_parent(&random, node);
        snprintf(tree.names[node], sizeof *tree.names, "node%u", node);
        vela_transform *transform = &tree.transforms[node];
        transform->position = random_point(&random, 1);
        transform->rotation = vela_quat_axis_angle(random_point(&random, 1), 0.3f);
        transform->scale = vela_vec3_add((vela_vec3){1, 1, 1}, random_point(&random, 0.02f));
    }
    return tree;
}

void tree_free(tree_input *tree)
{
    free(tree->parents);
    free(tree->names);
    free(tree->transforms);
}

/* The tree as a script changes it. New parents come from the level above, so it keeps its depth. */
typedef struct changing_tree {
    uint32_t count;
    uint32_t *parents, *child_counts;
    uint64_t random;
} changing_tree;

static node_pair attach_anew(changing_tree *tree, uint32_t node)
{
    tree->child_counts[tree->parents[node]]--;
    tree->parents[node] = random_parent(&tree->random, node);
    tree->child_counts[tree->parents[node]]++;
    return (node_pair){node, tree->parents[node]};
}

static uint32_t any_but_root(changing_tree *tree)
{
    return 2 + random_below(&tree->random, tree->count - 1);
}

static void replace_leaves(changing_tree *tree, frame_input *frame)
{
    uint32_t count = frame->destroyed_count;
    for (uint32_t i = 0; i < count; i++) {
        do {
            frame->destroyed[i] = any_but_root(tree);
        } while (tree->child_counts[frame->destroyed[i]]);
        tree->child_counts[frame->destroyed[i]] = UINT32_MAX / 2; /* Marks it as gone. */
    }
    for (uint32_t i = 0; i < count; i++) {
        do {
            frame->created[i] = attach_anew(tree, frame->destroyed[i]);
        } while (tree->child_counts[frame->created[i].parent] >= UINT32_MAX / 2);
        tree->child_counts[frame->destroyed[i]] = 0;
    }
}

static frame_input frame_create(changing_tree *tree, script_shape shape)
{
    frame_input frame = {
        .destroyed_count = (uint32_t)(tree->count * shape.replaced),
        .created_count = (uint32_t)(tree->count * shape.replaced),
        .reparented_count = (uint32_t)(tree->count * shape.reparented),
        .moved_count = shape.moves_root ? 1 : (uint32_t)(tree->count * shape.moved),
        .position = random_point(&tree->random, 1),
    };
    frame.destroyed = bench_allocate(frame.destroyed_count, sizeof *frame.destroyed);
    frame.created = bench_allocate(frame.created_count, sizeof *frame.created);
    frame.reparented = bench_allocate(frame.reparented_count, sizeof *frame.reparented);
    frame.moved = bench_allocate(frame.moved_count, sizeof *frame.moved);
    replace_leaves(tree, &frame);
    for (uint32_t i = 0; i < frame.reparented_count; i++)
        frame.reparented[i] = attach_anew(tree, any_but_root(tree));
    for (uint32_t i = 0; i < frame.moved_count; i++)
        frame.moved[i] = shape.moves_root ? 1 : any_but_root(tree);
    return frame;
}

script_input script_create(const tree_input *tree, script_shape shape, uint32_t frame_count)
{
    changing_tree changing = {
        .count = tree->count,
        .parents = bench_allocate(tree->count + 1, sizeof(uint32_t)),
        .child_counts = bench_allocate(tree->count + 1, sizeof(uint32_t)),
        .random = 2,
    };
    for (uint32_t node = 1; node <= tree->count; node++)
        changing.child_counts[changing.parents[node] = tree->parents[node]]++;
    script_input script = {tree, bench_allocate(frame_count, sizeof(frame_input)), frame_count};
    for (uint32_t i = 0; i < frame_count; i++)
        script.frames[i] = frame_create(&changing, shape);
    free(changing.parents);
    free(changing.child_counts);
    return script;
}

void script_free(script_input *script)
{
    for (uint32_t i = 0; i < script->frame_count; i++) {
        free(script->frames[i].destroyed);
        free(script->frames[i].created);
        free(script->frames[i].reparented);
        free(script->frames[i].moved);
    }
    free(script->frames);
}

static int write_path(const tree_input *tree, uint32_t node, char *path, size_t size)
{
    int length = tree->parents[node] ? write_path(tree, tree->parents[node], path, size) : 0;
    return length + snprintf(path + length, size - (size_t)length, "/%s", tree->names[node]);
}

paths_input paths_create(const tree_input *tree, uint32_t count)
{
    uint64_t random = 3;
    paths_input input = {tree, count, bench_allocate(count, sizeof *input.paths)};
    for (uint32_t i = 0; i < count; i++) /* The last nine tenths are the two deepest levels. */
        write_path(tree, tree->count - random_below(&random, tree->count / 10 * 9), input.paths[i],
                   sizeof *input.paths);
    return input;
}

items_input items_create(uint32_t count)
{
    uint64_t random = 4;
    items_input items = {
        .count = count,
        .repeats = 1 + 2000000 / count,
        .ids = bench_allocate(count, sizeof *items.ids),
        .wanted_ids = bench_allocate(count, sizeof *items.ids),
        .holds = bench_allocate(count, sizeof *items.holds),
    };
    for (int i = 0; i < 2; i++)
        items.shuffled[i] = random_order(&random, count);
    for (uint32_t i = 0; i < count; i++) {
        items.ids[i].high = random_bits(&random);
        items.ids[i].low = random_bits(&random);
        for (int bit = 0; bit < 3; bit++)
            items.holds[i] |= (random_below(&random, 10) < 3) << bit;
    }
    for (uint32_t i = 0; i < count; i++)
        items.wanted_ids[i] = items.ids[items.shuffled[0][i]];
    return items;
}

void items_free(items_input *items)
{
    free(items->shuffled[0]);
    free(items->shuffled[1]);
    free(items->ids);
    free(items->wanted_ids);
    free(items->holds);
}

dag_input dag_create(uint32_t vertex_count)
{
    uint64_t random = 5;
    uint32_t *order = random_order(&random, vertex_count);
    dag_input dag = {vertex_count, (vertex_count - 1) * EDGES_PER_VERTEX, order[0]};
    dag.edges = bench_allocate(dag.edge_count, sizeof *dag.edges);
    for (uint32_t i = 0; i < dag.edge_count; i++) {
        uint32_t place = 1 + i / EDGES_PER_VERTEX;
        dag.edges[i] = (node_pair){order[place], order[random_below(&random, place)]};
    }
    free(order);
    return dag;
}

double dag_forward_edges(const dag_input *dag, const uint32_t *places)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < dag->edge_count; i++)
        count += places[dag->edges[i].parent] < places[dag->edges[i].node];
    return count;
}

boxes_input boxes_create(uint32_t count)
{
    uint64_t random = 6;
    boxes_input input = {count, bench_allocate(count, sizeof *input.boxes)};
    for (uint32_t i = 0; i < count; i++) {
        vela_vec3 corner = random_point(&random, 500);
        vela_vec3 size = vela_vec3_add((vela_vec3){2, 2, 2}, random_point(&random, 1));
        input.boxes[i] = (vela_box){corner, vela_vec3_add(corner, size)};
    }
    mat4 projection, view;
    glm_perspective(glm_rad(50), 16.0f / 9, 0.1f, 2000, projection);
    glm_lookat((vec3){0, 100, 400}, (vec3){0, 0, 0}, (vec3){0, 1, 0}, view);
    glm_mat4_mul(projection, view, view);
    memcpy(&input.view_projection, view, sizeof view);
    return input;
}

void *sorting_create(const void *count)
{
    sorting *state = bench_allocate(1, sizeof *state);
    state->count = *(const uint32_t *)count;
    state->items = bench_allocate(state->count, sizeof *state->items);
    state->scratch = bench_allocate(state->count, sizeof *state->items);
    return state;
}

void sorting_refill(void *state)
{
    sorting *s = state;
    for (uint32_t i = 0; i < s->count; i++)
        s->items[i] = (vela_sort_item){random_bits(&s->random), i};
}

double sorting_checksum(void *state)
{
    const sorting *s = state;
    uint32_t digest = 0;
    for (uint32_t i = 0; i < s->count; i++)
        digest = digest * 31 + (uint32_t)s->items[i].payload;
    return digest;
}

void sorting_destroy(void *state)
{
    sorting *s = state;
    free(s->items);
    free(s->scratch);
    free(s);
}
