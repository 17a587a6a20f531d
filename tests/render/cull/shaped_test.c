/* Surfaces that a vertex stage moves: terrains, and skinned and morphed meshes. */
#include "tests/render/cull/support.h"
#include "tests/render/detail/models.h"

#include <vela/animation.h>
#include <vela/terrain.h>

enum {
    SAMPLES = 150,
    ACTORS = 40,
};

static vela_node add_hills(pair *p)
{
    static float map[SAMPLES][SAMPLES][4];
    for (int z = 0; z < SAMPLES; z++)
        for (int x = 0; x < SAMPLES; x++)
            map[z][x][0] = 0.5f + 0.5f * sinf((float)x / 9) * cosf((float)z / 7);
    stage *s = p->s;
    vela_texture heights = {SAMPLES, SAMPLES, VELA_PIXELS_RGBA32F, map};
    vela_terrain terrain = {
        vela_texture_create(s->assets, &heights, NULL),
        {200, 25, 200},
        .layers = {{make_material(s, matte(0.4f))}, {make_material(s, matte(0.9f)), .lowest = 15}}};
    vela_node land = add_node(s, (vela_node_desc){0});
    assert_true(vela_node_set_terrain(s->scene, land, &terrain, NULL));
    return land;
}

static vela_vec3 over_ground(pair *p, vela_node land, float height)
{
    vela_vec3 point = random_point(p, 90);
    point.y = vela_terrain_height(p->s->scene, land, point.x, point.z) + height;
    return point;
}

static void walk(pair *p, vela_node land, int views)
{
    uint32_t hidden = 0;
    for (int i = 0; i < views; i++) {
        look_from(p, over_ground(p, land, 2), (vela_vec3){0, 8, 0});
        assert_same_picture(p);
        assert_same_picture(p);
        hidden += p->on_gpu.hidden_objects;
        assert_true(p->on_gpu.triangles > 2000 && p->on_gpu.shadow_casters);
    }
    assert_true(hidden > 10u * views);
}

static void hills_hide_what_is_behind_them(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    s->view.no_shadows = false;
    s->view.complete = true;
    vela_node land = add_hills(p);
    vela_node_desc post = {.parent = land, .mesh = vela_mesh_box(s->assets, 1, 6, 1, NULL)};
    for (int i = 0; i < 300; i++) {
        post.position = over_ground(p, land, 2);
        add_node(s, post);
    }
    walk(p, land, 3);
    on_both(p, use_builtin_pipeline, "deferred");
    walk(p, land, 2);

    uint8_t unmerged[sizeof p->found];
    memcpy(unmerged, p->found, sizeof unmerged);
    assert_true(vela_node_set_static(s->scene, land, true, NULL));
    assert_same_picture(p);
    assert_same_picture(p);
    int different = 0;
    for (size_t i = 0; i < sizeof unmerged; i++)
        different += abs(unmerged[i] - ((const uint8_t *)p->found)[i]) > 2;
    assert_in_range(different, 0, sizeof unmerged / 200);
    walk(p, land, 2);
}

typedef struct actor {
    vela_node node, joints[2];
} actor;

static actor add_actor(pair *p, vela_asset mesh, vela_asset skin, vela_asset material)
{
    stage *s = p->s;
    actor a = {add_node(s, (vela_node_desc){.mesh = mesh, .material = material})};
    scatter(p, a.node, 7);
    for (int i = 0; i < 2; i++)
        a.joints[i] = add_node(s, (vela_node_desc){.parent = a.node});
    assert_true(!skin.id || vela_node_set_skin(s->scene, a.node, skin, a.joints, 2, NULL));
    return a;
}

/* Poses reach far beyond the resting shapes: into view, and out from behind the wall. */
static void poses_are_culled_where_they_are(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    s->view.no_shadows = false;
    s->view.complete = true;
    vela_node_set_scale(s->scene, show(s, square(), matte(0.5f)), (vela_vec3){9, 9, 1});
    vela_asset meshes[2];
    for (int i = 0; i < 2; i++) {
        vela_mesh *mesh = model_create(i ? MODEL_MORPHED : MODEL_SKINNED, 6);
        meshes[i] = vela_mesh_create(s->assets, mesh, NULL);
        free(mesh);
    }
    const vela_affine binds[] = {vela_affine_identity(), vela_affine_identity()};
    vela_asset skin = vela_skin_create(s->assets, &(vela_skin){2, (uint32_t[]){0, 1}, binds}, NULL);
    vela_material red = unlit(1, 0, 0, 1);
    red.double_sided = true;
    vela_asset material = make_material(s, red);
    actor actors[ACTORS];
    for (int i = 0; i < ACTORS; i++)
        actors[i] = add_actor(p, meshes[i % 2], i % 2 ? (vela_asset){0} : skin, material);

    uint32_t hidden = 0;
    for (int round = 0; round < 8; round++) {
        for (int i = round % 3; i < ACTORS; i += 3) {
            float weight = random_between(&p->random, -40, 40);
            if (i % 2)
                assert_true(vela_node_set_weights(s->scene, actors[i].node, &weight, 1, NULL));
            else
                vela_node_set_position(s->scene, actors[i].joints[round / 3 % 2],
                                       random_point(p, 4));
        }
        assert_same_picture(p);
        hidden += p->on_gpu.hidden_objects;
        assert_in_range(p->on_gpu.visible_objects, 2, ACTORS);
    }
    assert_true(hidden > 8);

    s->view.no_culling = true;
    uint8_t culled[sizeof p->found];
    memcpy(culled, p->found, sizeof culled);
    assert_same_picture(p);
    assert_memory_equal(culled, p->found, sizeof culled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(hills_hide_what_is_behind_them),
        pair_test(poses_are_culled_where_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
