/* The GPU draws what the CPU does, as a scene is edited at random. */
#include "tests/render/cull/support.h"

enum {
    NODES = 1500,
    MESHES = 4,
    MATERIALS = 6,
};

typedef struct crowd {
    vela_asset meshes[MESHES], materials[MATERIALS];
    vela_node top, nodes[NODES];
} crowd;

static void spawn(pair *p, crowd *c, uint32_t number)
{
    vela_node_desc desc = {.parent = c->top, .mesh = c->meshes[random_below(&p->random, MESHES)]};
    desc.material = c->materials[random_below(&p->random, MATERIALS)];
    c->nodes[number] = add_node(p->s, desc);
    scatter(p, c->nodes[number], 14);
}

static void fill(pair *p, crowd *c, uint32_t count)
{
    stage *s = p->s;
    vela_primitive lines = square();
    lines.topology = VELA_LINES;
    vela_material glass = matte(0.9f), masked = matte(0.6f), both_sides = matte(0.3f);
    glass.base_color = (vela_vec4){1, 0.2f, 0.1f, 0.5f};
    glass.alpha_mode = VELA_ALPHA_BLEND;
    masked.alpha_mode = VELA_ALPHA_MASK;
    both_sides.double_sided = true;
    *c = (crowd){{vela_mesh_box(s->assets, 1, 0.5f, 0.8f, NULL), make_mesh(s, square()),
                  vela_mesh_cone(s->assets, 0.5f, 1, NULL), make_mesh(s, lines)},
                 {make_material(s, matte(0.8f)), make_material(s, matte(0.4f)),
                  make_material(s, matte(0.1f)), make_material(s, glass), make_material(s, masked),
                  make_material(s, both_sides)},
                 add_node(s, (vela_node_desc){0})};
    for (uint32_t i = 0; i < count; i++)
        spawn(p, c, i);
}

static void edit(pair *p, crowd *c, uint32_t count, uint32_t edits)
{
    vela_scene *scene = p->s->scene;
    while (edits--) {
        uint32_t number = random_below(&p->random, count), what = random_below(&p->random, 5);
        vela_node node = c->nodes[number];
        if (what == 0) {
            vela_node_destroy(scene, node, NULL);
            spawn(p, c, number);
        } else if (what == 1) {
            vela_node_set_enabled(scene, node, random_below(&p->random, 3), NULL);
        } else if (what == 2) {
            vela_node_set_scale(scene, node,
                                (vela_vec3){random_below(&p->random, 2) ? 0 : NAN, 0, 1});
        } else {
            scatter(p, node, 14);
        }
    }
}

static void assert_same_work(pair *p)
{
    assert_same_picture(p);
    assert_int_equal(p->on_gpu.triangles, p->on_cpu.triangles);
    assert_int_equal(p->on_gpu.shadow_maps, p->on_cpu.shadow_maps);
    assert_int_equal(p->on_gpu.shadow_casters > 0, p->on_cpu.shadow_casters > 0);
}

static void edits_and_cuts(void **state)
{
    pair *p = *state;
    crowd c;
    fill(p, &c, NODES);
    for (uint32_t frame = 0; frame < 14; frame++) {
        /* Each path remembers its own levels, so only the finest and the coarsest must agree. */
        p->s->view.detail_error = frame % 4 ? 1e6f : 1e-6f;
        /* Going to the CPU and back must lose none of what changed meanwhile. */
        p->s->view.culling = frame == 5 || frame == 6 ? VELA_CULLING_CPU : VELA_CULLING_GPU;
        p->s->view.no_culling = frame == 9;
        assert_same_work(p);
        assert_in_range(p->on_gpu.visible_objects, 20, frame == 9 ? NODES : NODES - 100);
        edit(p, &c, NODES, frame % 3 ? 200 : 3);
        look_from(p, random_point(p, 12), random_point(p, 2));
    }
}

static void a_scene_that_grows_and_empties(void **state)
{
    pair *p = *state;
    crowd c;
    fill(p, &c, 0);
    assert_same_work(p);
    for (int round = 0; round < 2; round++) {
        uint32_t count = 0;
        for (uint32_t wanted = 1; wanted < NODES; wanted *= 3) {
            while (count < wanted)
                spawn(p, &c, count++);
            assert_same_work(p);
        }
        assert_true(p->on_gpu.visible_objects > 20);
        while (count) {
            vela_node_destroy(p->s->scene, c.nodes[--count], NULL);
            if (count % 250 == 0)
                assert_same_work(p);
        }
        assert_int_equal(p->on_gpu.visible_objects, 0);
    }
}

static void static_chunks_with_holes(void **state)
{
    pair *p = *state;
    crowd c;
    fill(p, &c, NODES);
    assert_same_work(p);
    assert_true(vela_node_set_static(p->s->scene, c.top, true, NULL));
    for (int frame = 0; frame < 6; frame++) {
        assert_same_work(p);
        edit(p, &c, NODES, 60);
        look_from(p, random_point(p, 20), random_point(p, 2));
    }
}

static void layers_and_a_queue_that_changes_its_order(void **state)
{
    pair *p = *state;
    crowd c;
    fill(p, &c, 400);
    for (uint32_t i = 0; i < 400; i++)
        vela_node_set_layers(p->s->scene, c.nodes[i], 1u << i % 3, NULL);
    for (uint32_t frame = 0; frame < 6; frame++) {
        vela_camera camera = {.layers = frame == 4 ? 8 : 1 + frame};
        p->s->view.camera =
            add_node(p->s, (vela_node_desc){.position = {0, 0, 20}, .camera = &camera});
        vela_queue_desc queue = {"/solid/opaque",
                                 frame % 2 ? VELA_ORDER_FRONT_TO_BACK : VELA_ORDER_BY_STATE};
        on_both(p, add_queue, &queue);
        assert_same_work(p);
        assert_int_equal(p->on_gpu.visible_objects > 0, frame != 4);
    }
}

static void shadows_of_the_sun_and_of_lamps(void **state)
{
    pair *p = *state;
    crowd c;
    fill(p, &c, 500);
    for (int i = 0; i < 2; i++)
        add_light(p->s,
                  (vela_light){VELA_LIGHT_POINT,
                               {1, 1, 1},
                               .intensity = 60,
                               .range = 12,
                               .shadow = VELA_SHADOW_ON},
                  random_point(p, 3));
    assert_same_work(p);
    uint8_t unshadowed[HEIGHT][WIDTH][4];
    memcpy(unshadowed, p->found, sizeof unshadowed);
    p->s->view.no_shadows = false;
    assert_same_work(p);
    assert_memory_not_equal(unshadowed, p->found, sizeof unshadowed);
    assert_true(p->on_gpu.shadow_maps > 12);
    for (int frame = 0; frame < 3; frame++) {
        edit(p, &c, 500, 100);
        look_from(p, random_point(p, 12), random_point(p, 2));
        assert_same_work(p);
        assert_int_equal(p->on_gpu.shadow_casters, p->on_cpu.shadow_casters);
    }
}

static void casters_that_differ_only_in_their_textures_share_a_call(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_asset box = vela_mesh_box(s->assets, 2, 2, 2, NULL);
    for (uint8_t i = 0; i < 40; i++) {
        vela_material painted = matte(1);
        painted.alpha_mode = i < 2 ? VELA_ALPHA_MASK : VELA_ALPHA_OPAQUE;
        painted.slots[VELA_SLOT_BASE_COLOR].texture =
            make_texture(s, 2, 1, (uint8_t[]){6 * i, 99, 99, i ? 255 : 0, 9, 9, 9, i ? 0 : 255});
        vela_node_desc desc = {.mesh = box, .material = make_material(s, painted)};
        scatter(p, add_node(s, desc), 3);
    }
    s->view.no_shadows = false;
    assert_same_work(p);
    assert_true(p->on_gpu.draw_calls >= 40);
    /* Both windings of each mask, and of all the rest together. */
    assert_in_range(p->on_gpu.shadow_draw_calls, 1, 6 * p->on_gpu.shadow_maps);
}

static void a_steady_frame_allocates_nothing_and_a_failed_one_loses_nothing(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    crowd c;
    fill(p, &c, 200);
    s->view.culling = VELA_CULLING_CPU;
    assert_same_work(p);
    s->view.culling = VELA_CULLING_GPU;
    uint32_t failures = 0;
    for (vela_error error;; failures++) {
        s->memory.fail_at = s->memory.allocations + 1 + failures;
        if (try_one(s, s->renderer, s->view, p->found, &error))
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
    }
    s->memory.fail_at = 0;
    assert_true(failures > 5);
    assert_same_work(p);
    long before = s->memory.allocations;
    look_from(p, random_point(p, 12), random_point(p, 2));
    vela_node_translate(s->scene, c.top, (vela_vec3){1, 0, 0});
    assert_true(try_one(s, s->renderer, s->view, p->found, NULL));
    assert_int_equal(s->memory.allocations, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(edits_and_cuts),
        pair_test(a_scene_that_grows_and_empties),
        pair_test(static_chunks_with_holes),
        pair_test(layers_and_a_queue_that_changes_its_order),
        pair_test(shadows_of_the_sun_and_of_lamps),
        pair_test(casters_that_differ_only_in_their_textures_share_a_call),
        pair_test(a_steady_frame_allocates_nothing_and_a_failed_one_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
