/* Short ways to build obstacles and to walk a character among them. */
#ifndef VELA_TESTS_SCENE_COLLISION_COURSE_H
#define VELA_TESTS_SCENE_COLLISION_COURSE_H

#include "tests/scene/fixture.h"

#include <vela/collision.h>
#include <vela/shapes.h>
#include <vela/terrain.h>

#define DT (1 / 60.0f)
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        if (!(fabsf((actual) - (expected)) <= (tolerance)))                                        \
            fail_msg("%s is %g, not %g", #actual, (double)(actual), (double)(expected));           \
    } while (0)

static inline vela_node add_collider(vela_scene *scene, vela_node_desc desc, vela_collider collider)
{
    vela_node node = create(scene, desc);
    assert_true(vela_node_set_collider(scene, node, &collider, NULL));
    return node;
}

/* As a box collider, or as the triangles of one. */
static inline vela_node add_block(vela_scene *scene, vela_vec3 center, vela_vec3 size, bool as_mesh)
{
    vela_node_desc desc = {.position = center};
    if (!as_mesh)
        return add_collider(scene, desc, (vela_collider){VELA_COLLIDER_BOX, size});
    desc.mesh = vela_mesh_box(vela_scene_assets(scene), size.x, size.y, size.z, NULL);
    return add_collider(scene, desc, (vela_collider){0});
}

static inline vela_node add_floor(vela_scene *scene)
{
    return add_block(scene, (vela_vec3){0, -0.5f, 0}, (vela_vec3){1000, 1, 1000}, false);
}

static inline vela_node add_triangles(vela_scene *scene, const vela_vec3 *corners, uint32_t count)
{
    vela_mesh mesh = {&(vela_primitive){.vertex_count = count, .positions = corners}, 1};
    return add_collider(
        scene, (vela_node_desc){0},
        (vela_collider){.mesh = vela_mesh_create(vela_scene_assets(scene), &mesh, NULL)});
}

/* Square, with heights at random. */
static inline vela_node add_terrain(vela_scene *scene, vela_vec3 at, vela_vec3 size, uint64_t seed)
{
    enum {
        SIDE = 23
    };
    uint16_t map[SIDE * SIDE][4] = {0};
    for (int i = 0; i < SIDE * SIDE; i++)
        map[i][0] = (uint16_t)random_bits(&seed);
    vela_texture texture = {SIDE, SIDE, VELA_PIXELS_RGBA16, map};
    vela_terrain terrain = {vela_texture_create(vela_scene_assets(scene), &texture, NULL), size};
    vela_node node = add_collider(scene, (vela_node_desc){.position = at}, (vela_collider){0});
    assert_true(vela_node_set_terrain(scene, node, &terrain, NULL));
    return node;
}

static inline vela_node add_character(vela_scene *scene, vela_vec3 feet, vela_character character)
{
    vela_node node = create(scene, (vela_node_desc){.position = feet});
    assert_true(vela_node_set_character(scene, node, &character, NULL));
    return node;
}

static inline const vela_collision *step(vela_scene *scene, int count)
{
    const vela_collision *collision = NULL;
    while (count--)
        assert_non_null(collision = vela_collision_step(scene, NULL, DT, NULL));
    return collision;
}

#endif
