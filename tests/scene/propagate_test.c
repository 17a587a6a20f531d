/* World transforms against a naive model, in scenes of several pages, under random edits. */
#include "tests/scene/fixture.h"

#include "base/containers/hash.h"
#include "scene/scene.h"

enum {
    MOST_NODES = 30000
};

/* The model trusts the graph's tree, which has a model of its own, and nothing else. */
typedef struct model_node {
    vela_affine local, world;
    bool ignores_parent;
    bool touched; /* It, or after a check an ancestor, was edited since the last update. */
} model_node;

typedef struct world {
    vela_scene *scene;
    vela_graph *graph;
    vela_query *changes;
    model_node *nodes; /* By index. */
    vela_node *living; /* In the order made, so the same whatever the order of rows. */
    uint32_t living_count;
    uint64_t random;
} world;

static model_node *model_of(const world *w, vela_node node)
{
    return &w->nodes[vela_vertex_index(node)];
}

static vela_node pick(world *w)
{
    while (w->living_count) {
        uint32_t at = random_below(&w->random, w->living_count);
        if (vela_vertex_exists(w->graph, w->living[at]))
            return w->living[at];
        w->living[at] = w->living[--w->living_count];
    }
    return TOP;
}

static void adopt(world *w, vela_node node, model_node model)
{
    model.touched = true;
    *model_of(w, node) = model;
    w->living[w->living_count++] = node;
}

static void set_random_transform(world *w, vela_node node)
{
    vela_transform transform = random_transform(&w->random);
    vela_affine local = vela_affine_from_transform(&transform);
    if (random_below(&w->random, 200) == 0)
        local.m[0][1] += 0.2f;
    assert_true(vela_node_set_matrix(w->scene, node, &local, NULL));
    model_of(w, node)->local = local;
    model_of(w, node)->touched = true;
}

static void create_node(world *w)
{
    vela_node parent = random_below(&w->random, 100) ? pick(w) : TOP;
    vela_node node = create(w->scene, (vela_node_desc){.parent = parent});
    adopt(w, node, (model_node){0});
    set_random_transform(w, node);
}

static uint32_t subtree_size(const world *w, vela_node top)
{
    uint32_t size = 0;
    for (vela_node node = top; node.id; node = vela_vertex_next_within(w->graph, top, node))
        size++;
    return size;
}

static void clone_node(world *w, vela_node top)
{
    vela_node parent = pick(w);
    if (w->living_count + subtree_size(w, top) > MOST_NODES * 3 / 4 || parent.id == top.id ||
        vela_vertex_owns(w->graph, top, parent))
        return;
    vela_node clone = vela_vertex_clone(w->graph, top, parent, NULL), copy = clone;
    for (vela_node node = top; node.id; node = vela_vertex_next_within(w->graph, top, node)) {
        adopt(w, copy, *model_of(w, node));
        copy = vela_vertex_next_within(w->graph, clone, copy);
    }
}

static void edit_at_random(world *w)
{
    vela_node node = pick(w);
    uint32_t choice = random_below(&w->random, 100);
    if (!node.id || choice < 25) {
        if (w->living_count < MOST_NODES)
            create_node(w);
    } else if (choice < 65) {
        set_random_transform(w, node);
    } else if (choice < 85) {
        model_of(w, node)->touched |=
            vela_node_set_parent(w->scene, node, pick(w), VELA_KEEP_LOCAL, NULL);
    } else if (choice < 93) {
        assert_true(subtree_size(w, node) > 500 || vela_node_destroy(w->scene, node, NULL));
    } else if (choice < 99) {
        clone_node(w, node);
    } else {
        model_node *model = model_of(w, node);
        model->ignores_parent = !model->ignores_parent;
        model->touched = vela_node_ignore_parent(w->scene, node, model->ignores_parent, NULL);
    }
}

static void solve_model(world *w)
{
    for (vela_node node = TOP; (node = vela_vertex_next_within(w->graph, TOP, node)).id;) {
        model_node *model = model_of(w, node),
                   *above = model_of(w, vela_vertex_parent(w->graph, node));
        model->world = model->ignores_parent ? model->local
                                             : vela_affine_multiply(&above->world, &model->local);
        model->touched |= above->touched;
    }
}

/* Returns a digest of the rows, their order included. */
static uint64_t update_and_check(world *w, vela_jobs *jobs)
{
    solve_model(w);
    for (int i = 0; i < 20; i++) {
        vela_node node = pick(w);
        assert_affine_near(vela_node_world(w->scene, node), model_of(w, node)->world, 1e-3f);
    }
    assert_true(vela_scene_update(w->scene, jobs, NULL));

    /* Exactly the nodes that the edits could have moved are reported. */
    for (vela_run run = vela_query_begin(w->changes); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            assert_true(model_of(w, run.vertices[i])->touched);
            model_of(w, run.vertices[i])->touched = false;
        }
    }
    uint32_t count = vela_graph_vertex_count(w->graph);
    for (uint32_t i = 0; i < count; i++) {
        vela_node node = vela_graph_vertices(w->graph)[i];
        assert_false(model_of(w, node)->touched);
        assert_affine_near(stored_world(w->scene, node), model_of(w, node)->world, 1e-3f);
    }
    return vela_hash_bytes(vela_scene_world_at(w->scene, 1), count * sizeof(vela_affine));
}

static uint64_t play(uint64_t seed, uint32_t size, int frames, int workers)
{
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){workers}, NULL);
    world w = {.scene = vela_scene_create(NULL, NULL), .random = seed};
    w.graph = vela_scene_graph(w.scene);
    w.changes = vela_query_create(
        w.graph, &(vela_query_desc){{{vela_scene_builtins(w.scene)->world, .changed = true}}},
        NULL);
    w.nodes = calloc(MOST_NODES + 1, sizeof *w.nodes);
    w.living = calloc(MOST_NODES, sizeof *w.living);
    w.nodes[0].world = vela_affine_identity();
    for (uint32_t i = 0; i < size; i++)
        create_node(&w);

    uint64_t digest = 0;
    for (int frame = 0; frame < frames; frame++) {
        for (uint32_t i = random_below(&w.random, size / 12 + 3); i > 0; i--)
            edit_at_random(&w);
        digest = digest * 31 + update_and_check(&w, jobs);
    }
    free(w.living);
    free(w.nodes);
    vela_scene_destroy(w.scene);
    vela_jobs_destroy(jobs);
    return digest;
}

static void small_scenes_agree_with_the_model(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++)
        play(seed, 30 + 30 * (uint32_t)seed, 60, VELA_NO_WORKERS);
}

static void large_scenes_agree_with_it_and_are_identical_for_any_worker_count(void **state)
{
    (void)state;
    uint64_t expected = play(1, 18000, 24, WORKER_COUNTS[0]);
    for (size_t i = 1; i < VELA_COUNT_OF(WORKER_COUNTS); i++)
        assert_int_equal(play(1, 18000, 24, WORKER_COUNTS[i]), expected);
}

static uint32_t count_strays(const vela_scene *scene)
{
    uint32_t count = 0;
    for (uint32_t row = 1; row < scene->graph->row_count; row++)
        count += vela_bits_test(scene->graph->tree.strays, row);
    return count;
}

static void order_is_restored_a_little_at_a_time(void **state)
{
    enum {
        COUNT = 60000,
        MOVED = 6000
    };
    vela_scene *scene = *state;
    vela_node *nodes = calloc(COUNT, sizeof *nodes);
    uint64_t random = 1;
    for (uint32_t i = 0; i < COUNT; i++)
        nodes[i] =
            create(scene, (vela_node_desc){.parent = nodes[random_below(&random, i / 4 + 1)]});
    update(scene);
    uint32_t when_sorted = count_strays(scene), updates = 0;
    for (uint32_t i = 0; i < MOVED; i++)
        assert_true(vela_node_set_parent(scene, nodes[COUNT - 1 - i],
                                         nodes[random_below(&random, COUNT / 4)], VELA_KEEP_LOCAL,
                                         NULL));
    for (; count_strays(scene) > 2 * when_sorted && updates < 100; updates++) {
        assert_true(vela_node_translate(scene, nodes[0], (vela_vec3){1, 0, 0}));
        update(scene);
    }
    assert_in_range(updates, 5, 50);
    assert_float_equal(stored_world(scene, nodes[COUNT - 1]).m[0][3], updates, 0);
    free(nodes);
}

static void a_chain_with_every_child_before_its_parent_is_not_quadratic(void **state)
{
    enum {
        BYSTANDERS = 100000,
        LINKS = 20000
    };
    vela_scene *scene = *state;
    vela_node first = TOP, last = TOP;
    for (int i = 0; i < BYSTANDERS; i++)
        create(scene, (vela_node_desc){.position.x = 1});
    update(scene);
    for (int i = 0; i < LINKS; i++) {
        vela_node node = vela_graph_vertices(vela_scene_graph(scene))[i];
        assert_true(!i || vela_node_set_parent(scene, last, node, VELA_KEEP_LOCAL, NULL));
        first = i ? first : node;
        last = node;
    }
    update(scene);
    assert_true(scene->spread.strays_met < 100 * LINKS);
    assert_float_equal(stored_world(scene, first).m[0][3], LINKS, 0);
}

static void a_chain_one_million_deep_works(void **state)
{
    enum {
        DEPTH = 1000000
    };
    vela_scene *scene = *state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){2}, NULL);
    vela_node top = create(scene, (vela_node_desc){0}), bottom = top;
    for (int i = 1; i < DEPTH; i++)
        bottom = create(scene, (vela_node_desc){.parent = bottom, .position.y = 1});
    assert_true(vela_scene_update(scene, jobs, NULL));
    assert_float_equal(stored_world(scene, bottom).m[1][3], DEPTH - 1, 0);
    assert_true(vela_node_set_position(scene, top, (vela_vec3){0, 1, 0}));
    assert_float_equal(vela_node_world_position(scene, bottom).y, DEPTH, 0);
    assert_true(vela_node_destroy(scene, top, NULL));
    assert_false(vela_vertex_exists(vela_scene_graph(scene), bottom));
    vela_jobs_destroy(jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_scenes_agree_with_the_model),
        cmocka_unit_test(large_scenes_agree_with_it_and_are_identical_for_any_worker_count),
        scene_test(order_is_restored_a_little_at_a_time),
        scene_test(a_chain_with_every_child_before_its_parent_is_not_quadratic),
        scene_test(a_chain_one_million_deep_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
