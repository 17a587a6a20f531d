/* The colours that particles give. */
#include "tests/render/particles/support.h"

static const vela_vec4 WHITE = {1, 1, 1, 1};

static vela_node add_pane(stage *s, vela_material material, vela_vec3 position)
{
    vela_node pane = show(s, square(), material);
    vela_node_set_position(s->scene, pane, position);
    return pane;
}

static void colour_and_size_change_over_a_life(void **state)
{
    stage *s = *state;
    vela_emitter emitter = tile(s, 1, (vela_vec4){1, 0, 0, 1});
    emitter.middle_color = (vela_vec4){0, 1, 0, 1};
    emitter.end_color = (vela_vec4){0, 0, 1, 1};
    emitter.end_size = 3;
    emitter.fade_out = 0.2f;
    emit(s, (vela_vec3){0}, emitter);
    show_after(s, 2.5f);
    assert_color(s, 0.7f, 0.7f, 0.5f, 0.5f, 0);
    assert_grey(s, 0.8f, 0, 0);
    show_after(s, 6.5f);
    assert_color(s, 1.3f, 0, 0, 0.1f, 0.4f);
    show_after(s, 1.1f);
    assert_grey(s, 0, 0, 0);
}

static void they_take_their_turn_among_blended_surfaces(void **state)
{
    stage *s = *state;
    emit(s, (vela_vec3){0, 0, -1}, tile(s, 3, (vela_vec4){1, 0, 0, 0.5f}));
    add_pane(s, unlit(0, 1, 0, 0.5f), (vela_vec3){0});
    emit(s, (vela_vec3){0, 0, 1}, tile(s, 3, (vela_vec4){0, 0, 1, 0.5f}));
    add_pane(s, unlit(0, 1, 0, 0.5f), (vela_vec3){1, 0, 2});
    add_pane(s, unlit(0, 0, 0, 1), (vela_vec3){0, 1.5f, 3});
    vela_emitter glow = tile(s, 1, (vela_vec4){0.25f, 0.25f, 0.25f, 1});
    glow.additive = true;
    emit(s, (vela_vec3){-1, -1, 4}, glow);
    for (int variant = 0; variant < 3; variant++) {
        must(use_builtin_pipeline, variant == 1 ? "deferred" : "forward");
        s->view.samples = variant == 1 ? 4 : 1;
        s->view.culling = variant == 2 ? VELA_CULLING_GPU : 0;
        show_after(s, 0.1f);
        assert_color(s, -0.3f, 0, 0.125f, 0.25f, 0.5f);
        assert_color(s, 0.5f, 0, 0.0625f, 0.625f, 0.25f);
        assert_color(s, -0.8f, -0.8f, 0.375f, 0.5f, 0.75f);
        assert_grey(s, 0, 0.8f, 0);
    }
}

static void they_fade_before_a_surface(void **state)
{
    stage *s = *state;
    vela_emitter emitter = tile(s, 3.5f, WHITE);
    emitter.softness = 2;
    emit(s, (vela_vec3){0}, emitter);
    add_pane(s, unlit(0, 0, 0, 1), (vela_vec3){-1, 0, -0.5f});
    vela_camera cameras[] = {
        {0, 4}, {.field_of_view = 0.4f}, {.field_of_view = 0.4f, .far_distance = 30}};
    for (uint32_t i = 0; i < VELA_COUNT_OF(cameras); i++) {
        s->view.camera = add_node(s, (vela_node_desc){.position.z = 10, .camera = &cameras[i]});
        s->view.samples = i == 1 ? 4 : 1;
        show_after(s, 0.1f);
        assert_grey(s, -1, 0, 0.25f);
        assert_grey(s, 1, 0, 1);
    }
}

static void a_flip_book_turns_its_pages(void **state)
{
    stage *s = *state;
    vela_emitter book = tile(s, 1, WHITE);
    book.texture = make_texture(
        s, 2, 2,
        (const uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0});
    emit(s, (vela_vec3){1}, book);
    book.columns = book.rows = 2;
    emit(s, (vela_vec3){-1}, book);
    show_after(s, 1);
    assert_color(s, 0.55f, 0.45f, 1, 0, 0);
    assert_color(s, 0.55f, -0.45f, 0, 0, 1);
    assert_color(s, -1, 0, 1, 0, 0);
    show_after(s, 4);
    assert_color(s, -1, 0, 0, 0.5f, 0.5f);
    show_after(s, 4);
    assert_grey(s, -1, 0, 0);
}

static void eight_textures_share_a_call(void **state)
{
    stage *s = *state;
    vela_emitter emitter = tile(s, 0.375f, WHITE);
    for (int i = 0; i < 10; i++) {
        emitter.texture = make_texture(
            s, 1, 1, (const uint8_t[]){i & 1 ? 255 : 0, i & 2 ? 255 : 0, i % 3 ? 255 : 0, 255});
        emit(s, (vela_vec3){0.375f * (float)i - 1.6875f}, emitter);
    }
    show_after(s, 0.1f);
    assert_int_equal(vela_renderer_statistics(s->renderer).draw_calls, 2);
    for (int i = 0; i < 10; i++)
        assert_color(s, 0.375f * (float)i - 1.6875f, 0, !!(i & 1), !!(i & 2), !!(i % 3));
}

static void they_stretch_behind_and_lie_flat(void **state)
{
    stage *s = *state;
    vela_emitter spark = tile(s, 0.25f, WHITE), ripple = tile(s, 1, WHITE);
    spark.direction.x = spark.speed = 1;
    spark.stretch = 2;
    emit(s, (vela_vec3){-2, 1}, spark);
    ripple.flat = true;
    vela_node tilted = emit(s, (vela_vec3){0, -1}, ripple);
    vela_node_rotate(s->scene, tilted, (vela_vec3){1}, vela_radians(30));
    show_after(s, 3);
    assert_grey(s, 1.05f, 1.05f, 1);
    assert_grey(s, -1.05f, 0.95f, 1);
    assert_grey(s, 1.2f, 1, 0);
    assert_grey(s, -1.2f, 1, 0);
    assert_grey(s, 0, 1.2f, 0);
    assert_grey(s, 0.45f, -0.8f, 1);
    assert_grey(s, 0, -0.7f, 0);
}

static void light_shadow_and_fog_reach_them(void **state)
{
    stage *s = *state;
    vela_emitter smoke = tile(s, 1, (vela_vec4){0.5f, 0.5f, 0.5f, 1});
    smoke.lit = true;
    emit(s, (vela_vec3){-1, -1}, smoke);
    emit(s, (vela_vec3){1, -1}, smoke);
    s->view.ambient.color = (vela_vec3){0.4f, 0.2f, 0};
    show_after(s, 0.1f);
    assert_color(s, 1, -1, 0.2f, 0.1f, 0);

    vela_node roof = add_pane(s, matte(0), (vela_vec3){-1, 1});
    vela_node_rotate(s->scene, roof, (vela_vec3){1}, -VELA_PI / 2);
    vela_node floor = add_pane(s, matte(0), (vela_vec3){0, -1.9f});
    vela_node_rotate(s->scene, floor, (vela_vec3){1}, -VELA_PI / 2);
    vela_node_set_scale(s->scene, floor, (vela_vec3){6, 6, 6});
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {0, 0, 1}, VELA_PI, .shadow = VELA_SHADOW_ON},
              (vela_vec3){0, 1, 0.01f});
    draw(s);
    assert_color(s, -1, -1, 0.2f, 0.1f, 0);
    assert_true(color_at(s, 1, -0.6f).z > 0.35f && color_at(s, 1, -1.4f).z < 0.15f);
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 0, 0}, VELA_PI, 1.9f}, (vela_vec3){-1, -1, 1});
    draw(s);
    assert_true(color_at(s, -1, -1).x > 0.45f && color_at(s, 1, -1).x < 0.21f);

    vela_emitter glow = tile(s, 1, (vela_vec4){1, 0, 0, 1});
    emit(s, (vela_vec3){1, 1}, glow);
    glow.additive = true;
    emit(s, (vela_vec3){-1, 0.25f}, glow);
    s->view.fog = (vela_fog){.density = logf(2) / 10, .color = {true, {0, 1, 0}}};
    show_after(s, 0.1f);
    assert_color(s, 1, 1, 0.5f, 0.5f, 0);
    assert_color(s, -1, 0.25f, 0.5f, 0, 0);
}

static void a_mesh_particle_looks_like_its_mesh(void **state)
{
    stage *s = *state;
    vela_material material = matte(0.5f);
    material.slots[VELA_SLOT_BASE_COLOR].texture =
        make_texture(s, 1, 1, (const uint8_t[]){255, 188, 0, 255});
    vela_primitive primitive = square();
    primitive.material = make_material(s, material);
    vela_emitter debris = tile(s, 1, WHITE);
    debris.mesh = make_mesh(s, primitive);
    debris.lit = true;
    emit(s, (vela_vec3){1}, debris);
    add_pane(s, unlit(0, 0, 1, 0.5f), (vela_vec3){0, 1.9f, 1});
    s->view.ambient.color = (vela_vec3){0.2f, 0.2f, 0.2f};
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI},
              (vela_vec3){0, 0.8f, 0.6f});
    show_after(s, 0.1f);
    assert_color(s, 1, 0, 0.4f, 0.2f, 0);
    assert_color(s, 0, 1.5f, 0, 0, 0.5f);
}

static void each_camera_sees_its_own(void **state)
{
    stage *s = *state;
    vela_emitter red = tile(s, 9, (vela_vec4){1, 0, 0, 1}),
                 green = tile(s, 9, (vela_vec4){0, 1, 0, 1});
    green.layers = 2;
    assert_true(vela_particles_burst(s->scene, &green, (vela_vec3){0}, 1, NULL));
    assert_true(vela_node_set_layers(s->scene, emit(s, (vela_vec3){0}, red), 4, NULL));
    assert_true(vela_node_destroy(s->scene, s->view.camera, NULL));
    s->view.camera = (vela_node){0};
    add_node(s, (vela_node_desc){
                    .position.z = 10,
                    .camera = &(vela_camera){0, 4, .layers = 2, .viewport = {0, 0, 0.5f, 1}}});
    vela_node side =
        add_node(s, (vela_node_desc){.position.x = 10,
                                     .camera = &(vela_camera){0, 4, .layers = 4,
                                                              .viewport = {0.5f, 0, 0.5f, 1}}});
    vela_node_look_at(s->scene, side, (vela_vec3){0});
    show_after(s, 0.1f);
    assert_color(s, -1, 0, 0, 1, 0);
    assert_color(s, 1, 0, 1, 0, 0);
}

static void memory_may_run_out_and_a_steady_frame_takes_none(void **state)
{
    stage *s = *state;
    draw(s);
    emit(s, (vela_vec3){0}, tile(s, 1, WHITE));
    run(s, 0.1f);
    vela_error error;
    for (long refused = 1;; refused++) {
        s->memory.fail_at = s->memory.allocations + refused;
        if (try_to_draw(s, &error))
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
    }
    s->memory.fail_at = 0;
    draw(s);
    long before = s->memory.allocations;
    show_after(s, 0.1f);
    assert_grey(s, 0, 0, 1);
    assert_int_equal(s->memory.allocations, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(colour_and_size_change_over_a_life),
        picture_test(they_take_their_turn_among_blended_surfaces),
        picture_test(they_fade_before_a_surface),
        picture_test(a_flip_book_turns_its_pages),
        picture_test(eight_textures_share_a_call),
        picture_test(they_stretch_behind_and_lie_flat),
        picture_test(light_shadow_and_fog_reach_them),
        picture_test(a_mesh_particle_looks_like_its_mesh),
        picture_test(each_camera_sees_its_own),
        picture_test(memory_may_run_out_and_a_steady_frame_takes_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
