/* The GPU chooses the levels that the CPU does, and leaves out only clusters that cannot show. */
#include "tests/render/cull/support.h"
#include "tests/render/detail/models.h"

#include <vela/animation.h>

static vela_asset make_model(pair *p, model_kind kind, uint32_t cells)
{
    vela_mesh *model = model_create(kind, cells);
    vela_asset mesh = vela_mesh_create(p->s->assets, model, NULL);
    free(model);
    p->s->view.complete = true;
    return mesh;
}

/* The camera sways as it goes, so that levels depend on what they were. */
static void levels_are_the_same_all_the_way(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_asset ball = make_model(p, MODEL_PLAIN, 24), sheet = make_model(p, MODEL_MORPHED, 16);
    vela_node sheets[20];
    for (int i = 0; i < 120; i++) {
        vela_node node = add_node(s, (vela_node_desc){.mesh = i < 20 ? sheet : ball});
        scatter(p, node, 4);
        if (i < 20)
            sheets[i] = node;
    }
    s->view.no_shadows = false;
    uint64_t most = 0;
    for (int frame = 0; frame < 24; frame++) {
        float away = 8 * powf(1.12f, (float)frame) * (frame % 2 ? 0.84f : 1);
        look_from(p, (vela_vec3){0, 1, away}, (vela_vec3){0});
        assert_true(vela_node_set_weights(s->scene, sheets[frame % 20], &(float){3}, 1, NULL));
        assert_same_picture(p);
        assert_int_equal(p->on_gpu.triangles, p->on_cpu.triangles);
        most = most > p->on_gpu.triangles ? most : p->on_gpu.triangles;
    }
    assert_in_range(p->on_gpu.triangles, 1, most * 2 / 3);
    s->view.full_detail = true;
    assert_same_picture(p);
    assert_int_equal(p->on_gpu.triangles, 100 * 24 * 24 * 2 + 20 * 16 * 16 * 2);
}

/* Only the GPU's shadows are drawn from welded vertices. */
static void hard_edges_cast_the_same_shadows(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_asset ball = make_model(p, MODEL_FACETED, 16);
    for (int i = 0; i < 60; i++)
        scatter(p, add_node(s, (vela_node_desc){.mesh = ball}), 3);
    s->view.no_shadows = false;
    uint64_t last = UINT64_MAX;
    for (int frame = 0; frame < 3; frame++) {
        s->view.detail_error = powf(6, (float)frame) / 6;
        assert_same_picture(p);
        assert_int_equal(p->on_gpu.shadow_triangles, p->on_cpu.shadow_triangles);
        assert_in_range(p->on_gpu.shadow_triangles, 1, last - 1);
        last = p->on_gpu.shadow_triangles;
    }
}

/* Returns the share of the CPU's triangles that the GPU drew. */
static double share_drawn(pair *p)
{
    assert_same_picture(p);
    return (double)p->on_gpu.triangles / (double)p->on_cpu.triangles;
}

static vela_node add_large_ball(pair *p, vela_material material)
{
    p->s->view.detail_error = 1e-6f;
    return add_node(p->s, (vela_node_desc){.mesh = make_model(p, MODEL_PLAIN, 96),
                                           .material = make_material(p->s, material)});
}

static void clusters_that_face_away_or_are_out_of_view(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_node ball = add_large_ball(p, matte(0.8f));
    s->view.no_shadows = false;
    for (int lens = 0; lens < 2; lens++) {
        double sum = 0;
        for (int i = 0; i < 8; i++) {
            scatter(p, ball, 0.1f);
            look_from(p, vela_vec3_scale(vela_vec3_normalize(random_point(p, 1)), 1.5f),
                      random_point(p, 0.3f));
            sum += share_drawn(p);
        }
        assert_true(sum / 8 < 0.9);
        s->view.camera = add_node(s, (vela_node_desc){.camera = &(vela_camera){0, 2}});
    }
    s->view.no_culling = true;
    assert_true(share_drawn(p) == 1);
}

static void clusters_with_two_sides_are_hidden_singly(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_material both_sides = matte(0.8f);
    both_sides.double_sided = true;
    vela_node_set_scale(s->scene, add_large_ball(p, both_sides), (vela_vec3){7, 7, 7});
    assert_true(share_drawn(p) == 1);
    vela_node wall = show(s, square(), matte(0.3f));
    vela_node_set_scale(s->scene, wall, (vela_vec3){10, 20, 1});
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    for (int i = 0; i < 4; i++) {
        vela_node_set_position(s->scene, wall, (vela_vec3){i % 2 ? -4.5f : 4.5f, 0, 5});
        assert_same_picture(p);
        assert_true(share_drawn(p) < 0.75);
    }
}

/* Only so many instances are split into clusters. */
static void a_crowd_of_large_meshes_loses_none(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    s->view.detail_error = 1e-6f;
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    vela_asset ball = make_model(p, MODEL_PLAIN, 66);
    for (int i = 0; i < 70; i++)
        add_node(s, (vela_node_desc){.position = random_point(p, 3), .mesh = ball});
    for (int i = 0; i < 3; i++) {
        look_from(p, (vela_vec3){i == 2 ? 9 : 0, 0, 11}, (vela_vec3){0});
        assert_true(share_drawn(p) < 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(levels_are_the_same_all_the_way),
        pair_test(hard_edges_cast_the_same_shadows),
        pair_test(clusters_that_face_away_or_are_out_of_view),
        pair_test(clusters_with_two_sides_are_hidden_singly),
        pair_test(a_crowd_of_large_meshes_loses_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
