/* What casts and receives. A wall fills the picture, and a square a metre before it, at x = 1,
 * throws the sun's shadow on its middle. */
#include <math.h>
#include <vela/animation.h>
#include <vela/batching.h>
#include <vela/effect.h>
#include <vela/executor.h>
#include <vela/pipeline.h>

#include "tests/render/stage.h"

#define LIT 0.5f

typedef struct set {
    vela_node wall, caster, sun;
} set;

static const vela_light sunlight = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, LIT *VELA_PI * 1.41421f};

static vela_node add_wall(stage *s)
{
    return add_node(s, (vela_node_desc){.scale = {4, 4, 4},
                                        .mesh = make_mesh(s, square()),
                                        .material = make_material(s, matte(1))});
}

static set build(stage *s, vela_material material)
{
    vela_node_desc caster = {.parent = add_node(s, (vela_node_desc){0}),
                             .position = {1, 0, 1},
                             .mesh = make_mesh(s, square()),
                             .material = make_material(s, material)};
    set made = {add_wall(s), add_node(s, caster), add_light(s, sunlight, (vela_vec3){1, 0, 1})};
    draw(s);
    return made;
}

static void expect(stage *s, float middle)
{
    draw(s);
    assert_grey(s, 0, 0, middle);
    assert_grey(s, -1, 0, LIT);
}

static vela_light *light_of(stage *s, vela_node node)
{
    return vela_component_edit(vela_scene_graph(s->scene), node,
                               vela_scene_builtins(s->scene)->light);
}

static void shadows_can_be_turned_off_at_each_level(void **state)
{
    stage *s = *state;
    set made = build(s, matte(1));
    expect(s, 0);
    s->view.no_shadows = true;
    expect(s, LIT);
    assert_int_equal(vela_renderer_statistics(s->renderer).shadow_maps, 0);
    s->view.no_shadows = false;

    light_of(s, made.sun)->shadow = VELA_SHADOW_OFF;
    expect(s, LIT);
    light_of(s, made.sun)->shadow = VELA_SHADOW_AUTOMATIC;

    vela_node parent = vela_vertex_parent(vela_scene_graph(s->scene), made.caster);
    assert_true(
        vela_node_set_shadowing(s->scene, parent, (vela_shadowing){.receives = true}, NULL));
    assert_false(vela_node_shadowing(s->scene, made.caster).casts);
    expect(s, LIT);
    assert_true(vela_node_set_parent(s->scene, made.caster, (vela_node){0}, VELA_KEEP_LOCAL, NULL));
    expect(s, 0);

    assert_true(
        vela_node_set_shadowing(s->scene, made.wall, (vela_shadowing){.casts = true}, NULL));
    expect(s, LIT);
    assert_true(vela_node_set_shadowing(s->scene, made.wall, (vela_shadowing){true, true}, NULL));
    expect(s, 0);

    must(remove_pass, "sun_maps");
    expect(s, LIT);
}

static void deferred_heeds_the_same_settings(void **state)
{
    stage *s = *state;
    must(use_builtin_pipeline, "deferred");
    shadows_can_be_turned_off_at_each_level(state);
}

static void a_caster_out_of_view_still_casts(void **state)
{
    stage *s = *state;
    set made = build(s, matte(1));
    vela_node_set_position(s->scene, made.caster, (vela_vec3){500, 0, 500});
    expect(s, 0);
    assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, 1);
    vela_node_set_position(s->scene, made.caster, (vela_vec3){1, 50, 1});
    expect(s, LIT);
    vela_render_statistics statistics = vela_renderer_statistics(s->renderer);
    assert_int_equal(statistics.shadow_casters, statistics.shadow_maps); /* Only the wall. */
    s->view.no_culling = true;
    expect(s, LIT);
    assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, 2);
}

static void a_mask_cuts_holes_and_glass_casts_nothing(void **state)
{
    stage *s = *state;
    vela_material leaf = matte(1);
    leaf.alpha_mode = VELA_ALPHA_MASK;
    leaf.slots[VELA_SLOT_BASE_COLOR].texture =
        make_texture(s, 1, 2, (const uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0});
    set made = build(s, leaf);
    assert_grey(s, 0, 0.3f, 0);
    assert_grey(s, 0, -0.3f, LIT);
    vela_mesh_instance *instance = vela_component_edit(vela_scene_graph(s->scene), made.caster,
                                                       vela_scene_builtins(s->scene)->mesh);
    instance->material = make_material(s, unlit(1, 1, 1, 0.5f));
    expect(s, LIT);
}

static void plain_glsl_casts_what_it_draws(void **state)
{
    stage *s = *state;
    vela_effect_desc desc = {
        .vertex = "out float y;\nvoid main() { y = vela_position.y;"
                  "gl_Position = vela_projection * vela_model_view * vec4(vela_position, 1.0); }",
        .fragment = "in float y;\nout vec4 color;\nvoid main() { if (y < 0.0) discard; color = "
                    "vec4(1.0); }"};
    vela_material material = matte(1);
    material.effect = vela_effect_create(s->assets, &desc, NULL);
    build(s, material);
    assert_grey(s, 0, 0.3f, 0);
    assert_grey(s, 0, -0.3f, LIT);
}

/* Scenario 13: winding follows each instance's determinant, in shadows too. */
static void a_mirrored_copy_is_lit_and_casts(void **state)
{
    stage *s = *state;
    set made = build(s, matte(1));
    const vela_mesh_instance *instance = vela_component_get(vela_scene_graph(s->scene), made.caster,
                                                            vela_scene_builtins(s->scene)->mesh);
    vela_node parent = add_node(s, (vela_node_desc){.position = {1, 1.4f, 1}});
    add_node(s, (vela_node_desc){
                    .parent = parent, .mesh = instance->mesh, .material = instance->material});
    for (int frame = 0; frame < 3; frame++) {
        vela_node_set_scale(s->scene, parent, (vela_vec3){frame % 2 ? 1 : -1, 1, 1});
        expect(s, 0);
        assert_grey(s, 0, 1.4f, 0);
        assert_grey(s, 1, 1.4f, LIT);
    }
    vela_node_set_scale(s->scene, parent, (vela_vec3){1, 1, -1}); /* Now it faces away. */
    expect(s, 0);
    assert_grey(s, 0, 1.4f, LIT);
}

/* As it was modelled it lies far away, and even as posed it is out of view. */
static void a_shadow_follows_the_pose(void **state)
{
    stage *s = *state;
    vela_node_destroy(s->scene, build(s, matte(1)).caster, NULL);
    const vela_vec3 rise[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}};
    vela_primitive bent = square();
    bent.influence_count = 4;
    bent.joints = (const uint16_t[16]){0};
    bent.weights = (const float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 1};
    bent.targets = &(vela_morph_target){rise};
    vela_asset mesh = vela_mesh_create(s->assets, &(vela_mesh){&bent, 1, 1}, NULL);
    vela_affine bind = vela_affine_identity();
    vela_asset skin = vela_skin_create(s->assets, &(vela_skin){1, &(uint32_t){0}, &bind}, NULL);
    vela_node node = add_node(s, (vela_node_desc){.position = {0, 90, 0}, .mesh = mesh});
    vela_node bone = add_node(s, (vela_node_desc){.position = {0, 90, 0}});
    assert_true(vela_node_set_skin(s->scene, node, skin, &bone, 1, NULL));
    expect(s, LIT);
    vela_node_set_position(s->scene, bone, (vela_vec3){5, 0, 5});
    expect(s, 0);
    assert_true(vela_node_set_weights(s->scene, node, &(float){1}, 1, NULL));
    expect(s, LIT);
    assert_grey(s, 0, 1, 0);
}

static void static_batching_changes_no_shadow(void **state)
{
    stage *s = *state;
    build(s, matte(1));
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 5, 9, .shadow = VELA_SHADOW_ON},
              (vela_vec3){-1, 1, 4});
    vela_node root = add_node(s, (vela_node_desc){0}), last = {0};
    vela_asset grey = make_material(s, matte(0.5f));
    uint64_t seed = 1;
    for (int i = 0; i < 40; i++) {
        vela_node_desc desc = {.parent = root,
                               .scale = {i % 3 ? 0.5f : -0.5f, 0.5f, 1},
                               .mesh = make_mesh(s, square()),
                               .material = grey};
        desc.position.x = random_between(&seed, -4, 4);
        desc.position.y = random_between(&seed, -4, 4);
        desc.position.z = random_between(&seed, 0.5f, 2);
        last = add_node(s, desc);
    }
    assert_true(vela_node_set_shadowing(s->scene, last, (vela_shadowing){0}, NULL));
    vela_node_set_position(s->scene, last, (vela_vec3){0, -1, 0.6f});
    draw(s);
    uint8_t apart[SIDE * SIDE * 4];
    memcpy(apart, s->pixels, sizeof apart);
    assert_true(vela_node_set_static(s->scene, root, true, NULL));
    for (int frame = 0; frame < 3; frame++) {
        draw(s);
        for (size_t i = 0; i < sizeof apart; i++)
            assert_true(abs(apart[i] - ((uint8_t *)s->pixels)[i]) <= 7);
    }
}

static void two_suns_each_have_shadows(void **state)
{
    stage *s = *state;
    build(s, matte(1));
    add_light(s, sunlight, (vela_vec3){0, 1, 1});
    draw(s);
    assert_grey(s, 0, 0, LIT);
    assert_grey(s, 1, -1, LIT);
    assert_grey(s, -1, 1, 2 * LIT);
}

static void the_brightest_lights_get_the_maps(void **state)
{
    stage *s = *state;
    set made = build(s, matte(1));
    vela_node_destroy(s->scene, made.sun, NULL);
    vela_light lamp = {VELA_LIGHT_POINT, {1, 1, 1}, 0.002f, .shadow = VELA_SHADOW_ON};
    for (int i = 0; i < 150; i++)
        add_light(s, lamp, (vela_vec3){-3, (float)i / 100, 3});
    lamp.intensity = 100;
    vela_node bright = add_light(s, lamp, (vela_vec3){4, 0, 4});
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).shadow_maps, 96);
    assert_grey(s, 0, 0, 0);
    assert_true(color_at(s, -1.5f, 0).x > 0.3f);
    must(set_tier, VELA_TIER_LOW);
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).shadow_maps, 24);
    assert_grey(s, 0, 0, 0);
    light_of(s, bright)->shadow = VELA_SHADOW_AUTOMATIC;
    draw(s);
    assert_true(color_at(s, 0, 0).x > 0.3f);
}

static void faulty_nodes_and_settings_spoil_nothing(void **state)
{
    stage *s = *state;
    build(s, matte(1));
    vela_node_set_position(s->scene, add_wall(s), (vela_vec3){NAN, 0, 0});
    vela_node_set_scale(s->scene, add_wall(s), (vela_vec3){0, 0, 0});
    vela_node_set_position(s->scene, add_wall(s), (vela_vec3){0, 1e30f, 0});
    vela_light dark = {VELA_LIGHT_SPOT, .shadow = VELA_SHADOW_ON};
    add_light(s, dark, (vela_vec3){0, 0, 1});
    expect(s, 0);
    s->view.shadow_distance = NAN;
    vela_error error = {0};
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "shadow distance");
    s->view.shadow_distance = 1; /* The wall is ten metres away. */
    expect(s, LIT);
}

static void steady_shadows_allocate_nothing(void **state)
{
    stage *s = *state;
    set made = build(s, matte(1));
    long before = s->memory.allocations;
    vela_node_translate(s->scene, made.caster, (vela_vec3){0, 0.1f, 0});
    expect(s, 0);
    assert_int_equal(s->memory.allocations, before);
}

/* Programs and plans are there already, so what fails is the lists of casters as they grow. */
static void shadows_catch_up_after_memory_was_short(void **state)
{
    stage *s = *state;
    build(s, matte(1));
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 1e-4f, 9, .shadow = VELA_SHADOW_ON},
              (vela_vec3){0, 0, 3});
    expect(s, 0);
    vela_node_desc behind = {.position = {0, 0, -1}, .mesh = make_mesh(s, square())};
    for (int i = 0; i < 500; i++)
        add_node(s, behind);
    int failures = 0;
    for (vela_error error = {0};; failures++) {
        s->memory.fail_at = s->memory.allocations + 1 + failures / 2;
        if (try_to_draw(s, &error))
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
    }
    s->memory.fail_at = 0;
    assert_true(failures > 3);
    expect(s, 0);
}

/* Scenario 14: panes go back to front by the middle of their bounds, whatever meshes they share. */
static void glass_is_ordered_across_meshes(void **state)
{
    stage *s = *state;
    const vela_material tints[] = {unlit(1, 0, 0, 0.5f), unlit(0, 1, 0, 0.5f),
                                   unlit(0, 0, 1, 0.5f)};
    for (int in_vertices = 0; in_vertices < 2; in_vertices++) {
        vela_node root = add_node(s, (vela_node_desc){0});
        vela_asset shared[] = {make_mesh(s, square()), make_mesh(s, square())};
        for (int i = 0; i < 3; i++) {
            int pane = (i + 2) % 3;
            vela_primitive moved = square();
            vela_vec3 offset = {0, 0, (float)pane}, positions[4];
            for (int corner = 0; corner < 4; corner++)
                positions[corner] = vela_vec3_add(moved.positions[corner], offset);
            moved.positions = positions;
            add_node(s,
                     (vela_node_desc){.parent = root,
                                      .position = in_vertices ? (vela_vec3){0} : offset,
                                      .mesh = in_vertices ? make_mesh(s, moved) : shared[pane % 2],
                                      .material = make_material(s, tints[pane])});
        }
        draw(s);
        assert_color(s, 0, 0, 0.125f, 0.25f, 0.5f);
        vela_node_destroy(s->scene, root, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(shadows_can_be_turned_off_at_each_level),
        picture_test(a_caster_out_of_view_still_casts),
        picture_test(a_mask_cuts_holes_and_glass_casts_nothing),
        picture_test(plain_glsl_casts_what_it_draws),
        picture_test(a_mirrored_copy_is_lit_and_casts),
        picture_test(a_shadow_follows_the_pose),
        picture_test(static_batching_changes_no_shadow),
        picture_test(deferred_heeds_the_same_settings),
        picture_test(two_suns_each_have_shadows),
        picture_test(the_brightest_lights_get_the_maps),
        picture_test(faulty_nodes_and_settings_spoil_nothing),
        picture_test(steady_shadows_allocate_nothing),
        picture_test(shadows_catch_up_after_memory_was_short),
        picture_test(glass_is_ordered_across_meshes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
