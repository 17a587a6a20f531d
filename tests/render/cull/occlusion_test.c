/* Leaving out what is hidden never changes a pixel, whatever the last frame was like. */
#include "tests/render/cull/support.h"

#include <vela/effect.h>

enum {
    PROPS = 500,
    WALLS = 6,
};

typedef struct town {
    vela_asset box, grey;
    vela_node top, props[PROPS], walls[WALLS];
} town;

static void build(pair *p, town *t)
{
    stage *s = p->s;
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    vela_primitive lines = square(), points = square();
    lines.topology = VELA_LINES;
    points.topology = VELA_POINTS;
    vela_material glass = matte(0.9f), lattice = matte(0.6f);
    glass.base_color.w = 0.5f;
    glass.alpha_mode = VELA_ALPHA_BLEND;
    lattice.alpha_mode = VELA_ALPHA_MASK;
    lattice.slots[VELA_SLOT_BASE_COLOR].texture =
        make_texture(s, 2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 0});
    *t = (town){vela_mesh_box(s->assets, 1, 1, 1, NULL), make_material(s, matte(0.5f)),
                add_node(s, (vela_node_desc){0})};
    vela_asset meshes[] = {t->box, make_mesh(s, square()), make_mesh(s, lines),
                           make_mesh(s, points)};
    vela_asset red = make_material(s, unlit(1, 0, 0, 1));
    for (int i = 0; i < PROPS; i++) {
        vela_node_desc desc = {.parent = t->top, .mesh = meshes[i % 4], .material = red};
        scatter(p, t->props[i] = add_node(s, desc), 12);
    }
    vela_asset slab = vela_mesh_box(s->assets, 12, 12, 0.2f, NULL);
    for (int i = 0; i < WALLS; i++) {
        vela_asset material = i > 1 ? t->grey : make_material(s, i ? glass : lattice);
        scatter(p, t->walls[i] = add_node(s, (vela_node_desc){.mesh = slab, .material = material}),
                6);
    }
}

/* Each view is drawn twice: first with another's past, and then with its own. */
static void wander(pair *p, town *t, int views)
{
    uint32_t hidden = 0, in_view = 0;
    for (int i = 0; i < views; i++) {
        if (i % 3 == 2)
            for (int wall = 0; wall < WALLS; wall++)
                scatter(p, t->walls[wall], 6);
        else
            look_from(p, random_point(p, 14), random_point(p, 2));
        assert_same_picture(p);
        assert_same_picture(p);
        hidden += p->on_gpu.hidden_objects;
        in_view += p->on_cpu.visible_objects;
        assert_true(p->on_gpu.triangles <= p->on_cpu.triangles + 12 * p->borderline);
    }
    assert_in_range(hidden, in_view / 20, in_view - 1);
}

static void cuts_and_moving_walls(void **state)
{
    pair *p = *state;
    town t;
    build(p, &t);
    wander(p, &t, 18);
    assert_true(vela_node_set_static(p->s->scene, t.top, true, NULL));
    wander(p, &t, 6);
}

static void many_samples_and_a_prepass(void **state)
{
    pair *p = *state;
    town t;
    build(p, &t);
    p->s->view.samples = 4;
    wander(p, &t, 6);
    on_both(p, set_switch, "prepass", true);
    wander(p, &t, 6);
}

static void deferred_with_shadows(void **state)
{
    pair *p = *state;
    town t;
    build(p, &t);
    p->s->view.no_shadows = false;
    on_both(p, use_builtin_pipeline, "deferred");
    wander(p, &t, 6);
}

static void an_orthographic_camera_far_from_the_origin(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    town t;
    build(p, &t);
    p->borderline = 2;
    vela_node far_out = add_node(s, (vela_node_desc){.position = {20000, -9000, 30000}});
    s->view.camera =
        add_node(s, (vela_node_desc){.parent = far_out, .camera = &(vela_camera){0, 16}});
    for (int i = 0; i <= WALLS; i++)
        assert_true(vela_node_set_parent(s->scene, i < WALLS ? t.walls[i] : t.top, far_out,
                                         VELA_KEEP_LOCAL, NULL));
    wander(p, &t, 9);
}

/* A wall that fills the view, with one box behind it. Returns the box. */
static vela_node hide_a_box(pair *p, vela_material material)
{
    stage *s = p->s;
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    vela_node_set_scale(s->scene, show(s, square(), matte(0.5f)), (vela_vec3){40, 40, 1});
    return add_node(s, (vela_node_desc){.position = {0, 0, -5},
                                        .mesh = vela_mesh_box(s->assets, 1, 1, 1, NULL),
                                        .material = make_material(s, material)});
}

static uint32_t hidden_once_settled(pair *p)
{
    assert_same_picture(p);
    assert_same_picture(p);
    return p->on_gpu.hidden_objects;
}

static bool shows_red(const pair *p)
{
    return p->found[HEIGHT / 2][WIDTH / 2][0] > 200 && p->found[HEIGHT / 2][WIDTH / 2][1] < 50;
}

static void a_pass_that_looks_through_walls_turns_it_off(void **state)
{
    pair *p = *state;
    hide_a_box(p, unlit(1, 0, 0, 1));
    assert_int_equal(hidden_once_settled(p), 1);
    assert_int_equal(p->on_gpu.triangles, 2);
    assert_false(shows_red(p));
    vela_pass_desc x_ray = {"x_ray", .queue = "/solid", .depth_test = VELA_DEPTH_TEST_FARTHER,
                            .depth_write = VELA_DEPTH_WRITE_NEVER};
    on_both(p, add_pass, &x_ray, (vela_place){.after = "solid"});
    assert_int_equal(hidden_once_settled(p), 0);
    assert_true(shows_red(p));
    on_both(p, remove_pass, "x_ray");
    assert_int_equal(hidden_once_settled(p), 1);
}

static void an_effect_is_hidden_only_within_bounds_of_its_own(void **state)
{
    pair *p = *state;
    vela_effect_desc desc = {
        "leap", "void main() { gl_Position = vela_mvp * vec4(vela_position + vec3(0, 0, 7), 1); }",
        "out vec4 result;\nvoid main() { result = vec4(1, 0, 0, 1); }"};
    vela_material material = matte(1);
    material.effect = vela_effect_create(p->s->assets, &desc, NULL);
    vela_node box = hide_a_box(p, material);
    assert_int_equal(hidden_once_settled(p), 0);
    assert_true(shows_red(p));
    assert_true(vela_node_set_bounds(p->s->scene, box, &(vela_box){{-1, -1, 6}, {1, 1, 8}}, NULL));
    assert_int_equal(hidden_once_settled(p), 0);
    vela_node_set_position(p->s->scene, box, (vela_vec3){0, 0, -12});
    assert_int_equal(hidden_once_settled(p), 1);
}

static void what_barely_shows_is_drawn(void **state)
{
    pair *p = *state;
    vela_node box = hide_a_box(p, unlit(1, 0, 0, 1));
    assert_int_equal(hidden_once_settled(p), 1);
    vela_node_set_position(p->s->scene, box, (vela_vec3){0, 0, -0.4999f});
    assert_same_picture(p);
    assert_true(shows_red(p));
    assert_int_equal(hidden_once_settled(p), 0);
}

static void it_is_kept_on_only_while_it_pays(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_node box = hide_a_box(p, matte(1));
    s->view.occlusion = VELA_OCCLUSION_AUTOMATIC;
    s->view.full_detail = s->view.time_passes = true;
    assert_int_equal(hidden_once_settled(p), 0);

    vela_asset ball = vela_mesh_sphere(s->assets, 0.01f, NULL);
    uint32_t balls = 300000 / (vela_asset_mesh(s->assets, ball)->primitives->index_count / 3);
    for (uint32_t i = 0; i < balls; i++)
        add_node(s, (vela_node_desc){.parent = box, .position = random_point(p, 2), .mesh = ball});
    assert_same_picture(p);
    assert_same_picture(p);
    assert_same_picture(p);
    assert_int_equal(p->on_gpu.hidden_objects, balls + 1);

    vela_pass_time times[32];
    uint32_t with = vela_renderer_pass_times(s->renderer, times, 32);
    assert_string_equal(times[with - 1].pass, "depth pyramid");
    assert_true(times[with - 1].seconds >= 0);
    vela_node_set_position(s->scene, box, (vela_vec3){0, 0, 3});
    assert_int_equal(hidden_once_settled(p), 0);
    assert_int_equal(vela_renderer_pass_times(s->renderer, times, 32), with - 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(cuts_and_moving_walls),
        pair_test(many_samples_and_a_prepass),
        pair_test(deferred_with_shadows),
        pair_test(an_orthographic_camera_far_from_the_origin),
        pair_test(a_pass_that_looks_through_walls_turns_it_off),
        pair_test(an_effect_is_hidden_only_within_bounds_of_its_own),
        pair_test(what_barely_shows_is_drawn),
        pair_test(it_is_kept_on_only_while_it_pays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
