#include "bench/core/contenders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vela/system.h>

typedef struct world {
    const tree_input *tree;
    const void *input;
    vela_scene *scene;
    vela_node *nodes;
    vela_edits *edits;
    vela_node *moved;
    vela_vec3 *positions;
    uint32_t frame;
    double found;
    vela_error error;
} world;

static void *create_empty(const void *tree)
{
    world *w = bench_allocate(1, sizeof *w);
    w->tree = tree;
    w->nodes = bench_allocate(w->tree->count + 1, sizeof *w->nodes);
    return w;
}

static void create_node(world *w, uint32_t node, uint32_t parent)
{
    const vela_transform *local = &w->tree->transforms[node];
    vela_node_desc desc = {w->tree->names[node], w->nodes[parent], local->position, local->rotation,
                           local->scale};
    w->nodes[node] = vela_node_create(w->scene, &desc, &w->error);
}

static void build(void *state)
{
    world *w = state;
    w->scene = vela_scene_create(NULL, &w->error);
    bench_require(w->scene, &w->error);
    for (uint32_t node = 1; node <= w->tree->count; node++)
        create_node(w, node, w->tree->parents[node]);
}

static void build_in_bulk(void *state)
{
    world *w = state;
    const tree_input *tree = w->tree;
    int32_t *parents = bench_allocate(tree->count, sizeof *parents);
    const char **names = bench_allocate(tree->count, sizeof *names);
    for (uint32_t i = 0; i < tree->count; i++) {
        parents[i] = (int32_t)tree->parents[i + 1] - 1;
        names[i] = tree->names[i + 1];
    }
    w->scene = vela_scene_create(NULL, &w->error);
    bench_require(w->scene, &w->error);
    vela_graph *graph = vela_scene_graph(w->scene);
    const vela_node *nodes = vela_vertices_add(
        graph, &(vela_vertices_desc){tree->count, .parents = parents, .names = names}, &w->error);
    bench_require(nodes, &w->error);
    memcpy(w->nodes + 1, nodes, tree->count * sizeof *nodes);
    vela_component_set_many(graph, nodes, tree->count, vela_scene_builtins(w->scene)->transform,
                            tree->transforms + 1, &w->error);
    free(parents);
    free(names);
}

static void demolish(void *state)
{
    world *w = state;
    vela_edits_destroy(w->edits);
    vela_scene_destroy(w->scene);
    w->scene = NULL;
}

static void destroy(void *state)
{
    demolish(state);
    free(((world *)state)->nodes);
    free(((world *)state)->moved);
    free(((world *)state)->positions);
    free(state);
}

static double sum_positions(void *state)
{
    world *w = state;
    bench_require(w->error.code == VELA_OK, &w->error);
    double sum = 0;
    for (uint32_t node = 1; node <= w->tree->count; node++) {
        const vela_affine *matrix = vela_component_get(vela_scene_graph(w->scene), w->nodes[node],
                                                       vela_scene_builtins(w->scene)->world);
        sum += fabsf(matrix->m[0][3]) + fabsf(matrix->m[1][3]) + fabsf(matrix->m[2][3]);
    }
    return sum;
}

static double update_and_sum(void *state)
{
    world *w = state;
    vela_scene_update(w->scene, NULL, &w->error);
    return sum_positions(w);
}

/* Both kinds of input start with their tree. */
static void *create_built(const void *input)
{
    world *w = create_empty(*(const tree_input *const *)input);
    w->input = input;
    build(w);
    update_and_sum(w);
    return w;
}

static bool edit_frame(void *state, vela_error *error)
{
    (void)error;
    world *w = state;
    const script_input *script = w->input;
    const frame_input *frame = &script->frames[w->frame++];
    vela_scene *scene = w->scene;
    const vela_node *nodes = w->nodes;
    for (uint32_t i = 0; i < frame->destroyed_count; i++)
        vela_node_destroy(scene, nodes[frame->destroyed[i]], &w->error);
    for (uint32_t i = 0; i < frame->created_count; i++)
        create_node(w, frame->created[i].node, frame->created[i].parent);
    for (uint32_t i = 0; i < frame->reparented_count; i++)
        vela_node_set_parent(scene, nodes[frame->reparented[i].node],
                             nodes[frame->reparented[i].parent], VELA_KEEP_LOCAL, &w->error);
    for (uint32_t i = 0; i < frame->moved_count; i++)
        vela_node_set_position(scene, nodes[frame->moved[i]], frame->position);
    return true;
}

static void play_frame(void *state)
{
    world *w = state;
    edit_frame(w, &w->error);
    vela_scene_update(w->scene, NULL, &w->error);
}

/* The same edits in a fixed step, and then a frame that shows half of it. */
static void play_stepped_frame(void *state)
{
    world *w = state;
    vela_scene_step_fixed(w->scene, NULL, 1.0f / 60, edit_frame, w, &w->error);
    vela_scene_interpolate(w->scene, NULL, 0.5f);
    vela_scene_update(w->scene, NULL, &w->error);
}

static double sum_stepped_positions(void *state)
{
    world *w = state;
    vela_scene_interpolate(w->scene, NULL, 1);
    vela_scene_update(w->scene, NULL, &w->error);
    return sum_positions(w);
}

static void *create_for_batches(const void *input)
{
    world *w = create_built(input);
    w->edits = vela_edits_create(vela_scene_graph(w->scene), &w->error);
    bench_require(w->edits, &w->error);
    w->moved = bench_allocate(w->tree->count, sizeof *w->moved);
    w->positions = bench_allocate(w->tree->count, sizeof *w->positions);
    return w;
}

/* The same frame with its edits queued, as a system's are, and its positions set in one call. */
static void play_batched_frame(void *state)
{
    world *w = state;
    const script_input *script = w->input;
    const frame_input *frame = &script->frames[w->frame++];
    const vela_node *nodes = w->nodes;
    for (uint32_t i = 0; i < frame->destroyed_count; i++)
        vela_edits_remove_vertex(w->edits, nodes[frame->destroyed[i]]);
    vela_edits_apply(w->edits, &w->error);
    for (uint32_t i = 0; i < frame->created_count; i++)
        create_node(w, frame->created[i].node, frame->created[i].parent);
    for (uint32_t i = 0; i < frame->reparented_count; i++)
        vela_edits_move(w->edits, nodes[frame->reparented[i].node],
                        nodes[frame->reparented[i].parent], nodes[0]);
    vela_edits_apply(w->edits, &w->error);
    for (uint32_t i = 0; i < frame->moved_count; i++) {
        w->moved[i] = nodes[frame->moved[i]];
        w->positions[i] = frame->position;
    }
    vela_nodes_set_positions(w->scene, w->moved, w->positions, frame->moved_count);
    vela_scene_update(w->scene, NULL, &w->error);
}

static void find_paths(void *state)
{
    world *w = state;
    const paths_input *input = w->input;
    uint64_t sum = 0; /* No node was destroyed, so a node's index is its number. */
    for (uint32_t i = 0; i < input->count; i++)
        sum += vela_vertex_index(vela_scene_find(w->scene, input->paths[i]));
    w->found = (double)sum;
}

static double sum_found(void *state)
{
    return ((world *)state)->found;
}

const bench_contender with_vela_build = {"vela", create_empty,   demolish,
                                         build,  update_and_sum, destroy};
const bench_contender with_vela_bulk_build = {"vela",        create_empty,   demolish,
                                              build_in_bulk, update_and_sum, destroy};
const bench_contender with_vela_frames = {"vela",     create_built,  NULL,
                                          play_frame, sum_positions, destroy};
const bench_contender with_vela_batched_frames = {
    "vela", create_for_batches, NULL, play_batched_frame, sum_positions, destroy};
const bench_contender with_vela_stepped_frames = {
    "vela", create_built, NULL, play_stepped_frame, sum_stepped_positions, destroy};
const bench_contender with_vela_paths = {"vela",     create_built, NULL,
                                         find_paths, sum_found,    destroy};
