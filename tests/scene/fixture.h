/* Short ways to build a scene in a test. Each asserts that it worked. */
#ifndef VELA_TESTS_SCENE_FIXTURE_H
#define VELA_TESTS_SCENE_FIXTURE_H

#include "tests/graph/fixture.h"
#include "tests/support/transforms.h"

#include <vela/system.h>

static const int WORKER_COUNTS[] = {VELA_NO_WORKERS, 1, 2, 8};

static inline int open_scene(void **state)
{
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){0}, NULL);
    *state = vela_scene_create(&(vela_scene_desc){assets}, NULL);
    return !assets || !*state;
}

static inline int close_scene(void **state)
{
    vela_assets *assets = vela_scene_assets(*state);
    vela_scene_destroy(*state);
    vela_assets_destroy(assets);
    return 0;
}

/* A test whose state is a scene with assets. */
#define scene_test(name) cmocka_unit_test_setup_teardown(name, open_scene, close_scene)

static inline vela_node create(vela_scene *scene, vela_node_desc desc)
{
    vela_node node = vela_node_create(scene, &desc, NULL);
    assert_true(node.id);
    return node;
}

static inline void update(vela_scene *scene)
{
    assert_true(vela_scene_update(scene, NULL, NULL));
}

/* The `world` component, as the last update left it. */
static inline vela_affine stored_world(const vela_scene *scene, vela_node node)
{
    const vela_affine *world =
        vela_component_get(vela_scene_graph(scene), node, vela_scene_builtins(scene)->world);
    assert_non_null(world);
    return *world;
}

/* A right triangle with sides of one metre along X and Y. */
static inline vela_asset create_triangle(vela_scene *scene)
{
    const vela_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    vela_mesh mesh = {&(vela_primitive){.vertex_count = 3, .positions = corners}, 1};
    vela_asset asset = vela_mesh_create(vela_scene_assets(scene), &mesh, NULL);
    assert_true(asset.id);
    return asset;
}

#endif
