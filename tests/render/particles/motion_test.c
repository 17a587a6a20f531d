/* Where particles are drawn, and in what order. */
#include "tests/render/particles/support.h"

static vela_vec2 middle_of_light(const stage *s)
{
    vela_vec3 sum = {0};
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            vela_vec3 at = {((float)column + 0.5f) * 4 / SIDE - 2,
                            ((float)row + 0.5f) * 4 / SIDE - 2, 1};
            sum = vela_vec3_add(sum, vela_vec3_scale(at, color_at(s, at.x, at.y).x));
        }
    }
    assert_true(sum.z > 0.1f);
    return (vela_vec2){sum.x / sum.z, sum.y / sum.z};
}

static vela_vec3 random_offset(uint64_t *random, float most)
{
    float x = random_between(random, -most, most), y = random_between(random, -most, most);
    return (vela_vec3){x, y, random_between(random, -most, most)};
}

static void a_particle_is_where_small_steps_would_take_it(void **state)
{
    stage *s = *state;
    uint64_t random = 3;
    for (int round = 0; round < 30; round++) {
        vela_vec3 place = random_offset(&random, 0.3f), thrown = random_offset(&random, 0.4f);
        vela_vec3 carried = random_offset(&random, 0.5f);
        vela_emitter emitter = {.burst = 1,
                                .lifetime = 2,
                                .direction = thrown,
                                .speed = vela_vec3_length(thrown),
                                .inherit = 0.5f,
                                .gravity = random_offset(&random, 0.8f),
                                .drag = round % 3 ? powf(10, random_between(&random, -3, 1)) : 0,
                                .size = 0.5f};
        vela_node node = emit(s, place, emitter);
        vela_quat turn = vela_quat_axis_angle(random_offset(&random, 1), 2);
        vela_node_set_rotation(s->scene, node, turn);
        vela_node_set_scale(s->scene, node, (vela_vec3){1.5f, 1.5f, 1.5f});
        vela_node_emitter(s->scene, node)->burst = 0;
        vela_node_emitter(s->scene, node)->burst_interval = 0.25f;
        run(s, 0.25f);
        vela_node_emitter(s->scene, node)->burst = 1;
        vela_node_translate(s->scene, node, vela_vec3_scale(carried, 0.125f));
        run(s, 0.125f);
        assert_true(vela_node_destroy(s->scene, node, NULL));
        show_after(s, 0.875f);

        vela_vec3 velocity = vela_vec3_add(vela_vec3_scale(vela_quat_rotate(turn, thrown), 1.5f),
                                           vela_vec3_scale(carried, 0.5f));
        for (int i = 0; i < 2000; i++) {
            vela_vec3 force =
                vela_vec3_subtract(emitter.gravity, vela_vec3_scale(velocity, emitter.drag));
            velocity = vela_vec3_add(velocity, vela_vec3_scale(force, 1 / 2000.0f));
            place = vela_vec3_add(place, vela_vec3_scale(velocity, 1 / 2000.0f));
        }
        vela_vec2 found = middle_of_light(s);
        assert_true(hypotf(found.x - place.x, found.y - place.y) < 0.015f);
        vela_particles_clear(s->scene);
    }
}

static void local_particles_go_with_their_node(void **state)
{
    stage *s = *state;
    for (int local = 0; local < 2; local++) {
        vela_node node =
            emit(s, (vela_vec3){-1}, (vela_emitter){.burst = 1, .local = local, .size = 0.6f});
        run(s, 0.1f);
        vela_node_set_position(s->scene, node, (vela_vec3){1});
        show_after(s, 0.1f);
        assert_float_equal(middle_of_light(s).x, local ? 1 : -1, 0.02);
        assert_true(vela_node_set_enabled(s->scene, node, false, NULL));
        show_after(s, 0);
        assert_int_equal(vela_renderer_statistics(s->renderer).particles, 0);
    }
}

static void shapes_hold_their_particles(void **state)
{
    stage *s = *state;
    vela_emitter emitter = tile(s, 0.2f, (vela_vec4){1, 1, 1, 1});
    emitter.burst = 3000;
    vela_node node = emit(s, (vela_vec3){0}, emitter);
    vela_node_set_rotation(s->scene, node, vela_quat_axis_angle((vela_vec3){1}, VELA_PI / 2));
    for (vela_emitter_shape shape = 0; shape <= VELA_EMITTER_BOX; shape++) {
        emitter.shape = shape;
        emitter.radius = 1.5f;
        emitter.box = shape == VELA_EMITTER_BOX ? (vela_vec3){3, 1, 3} : (vela_vec3){0};
        assert_true(vela_node_set_emitter(s->scene, node, &emitter, NULL));
        vela_particles_clear(s->scene);
        show_after(s, 0.1f);
        assert_grey(s, 0, 0, shape != VELA_EMITTER_RING);
        assert_grey(s, 1.4f, 0.05f, 1);
        assert_grey(s, -1.4f, 1.4f, shape == VELA_EMITTER_BOX);
        assert_grey(s, 0, -1.8f, 0);
    }
}

static void the_frame_rate_changes_nothing(void **state)
{
    stage *s = *state;
    vela_node node = emit(s, (vela_vec3){0},
                          (vela_emitter){.rate = 83,
                                         .burst = 7,
                                         .burst_interval = 0.37f,
                                         .radius = 0.2f,
                                         .lifetime = 1.3f,
                                         .lifetime_variation = 0.5f,
                                         .speed = 1,
                                         .inherit = 0.3f,
                                         .gravity.y = -1,
                                         .drag = 1,
                                         .turbulence = 0.2f,
                                         .spin = 3,
                                         .size = 0.5f,
                                         .color = {1, 0.5f, 0, 0.6f},
                                         .end_color = {0, 0.3f, 1, 1},
                                         .billow = 1,
                                         .seed = 5});
    uint8_t first[sizeof s->pixels];
    const int rates[] = {1, 7, 60, 1000};
    for (size_t i = 0; i < VELA_COUNT_OF(rates); i++) {
        vela_particles_clear(s->scene);
        for (int frame = 0; frame <= 2 * rates[i]; frame++) {
            vela_node_set_position(s->scene, node,
                                   (vela_vec3){(float)frame / (float)rates[i] - 1.5f});
            run(s, frame ? 1 / (float)rates[i] : 0);
        }
        draw(s);
        if (!i)
            memcpy(first, s->pixels, sizeof first);
        assert_picture_near(s, first, 3);
    }
    assert_true(middle_of_light(s).y < 0);
}

/* Meshes write depth, so the depth buffer is the model. */
static void sorting_agrees_with_a_depth_buffer(void **state)
{
    stage *s = *state;
    vela_emitter emitter = tile(s, 0.5f, (vela_vec4){1, 0, 0.5f, 1});
    emitter.end_color = (vela_vec4){0, 1, 0, 1};
    emitter.shape = VELA_EMITTER_BOX;
    emitter.box = (vela_vec3){4, 4, 6};
    vela_node nodes[] = {emit(s, (vela_vec3){0}, emitter),
                         emit(s, (vela_vec3){0, 0, 0.01f}, emitter)};
    vela_asset mesh = make_mesh(s, square());
    const float rates[] = {3, 55, 111, 700};
    for (size_t i = 0; i < VELA_COUNT_OF(rates); i++) {
        uint8_t sorted[sizeof s->pixels];
        for (int meshes = 0; meshes < 2; meshes++) {
            for (uint32_t n = 0; n < 2; n++) {
                vela_emitter *edited = vela_node_emitter(s->scene, nodes[n]);
                edited->rate = rates[i];
                edited->seed = n + 1;
                edited->mesh = meshes ? mesh : (vela_asset){0};
            }
            vela_particles_clear(s->scene);
            show_after(s, 9.5f);
            assert_int_equal(vela_renderer_statistics(s->renderer).draw_calls, 1);
            if (!meshes)
                memcpy(sorted, s->pixels, sizeof sorted);
        }
        int differing = 0; /* An edge may round either way. */
        for (size_t at = 0; at < sizeof sorted; at += 4)
            differing += abs(sorted[at] - (&s->pixels[0][0][0])[at]) > 2;
        assert_in_range(differing, 0, 4);
        middle_of_light(s);
    }
}

static void culling_drops_only_what_cannot_be_seen(void **state)
{
    stage *s = *state;
    uint64_t random = 11;
    int culled = 0, kept = 0;
    for (int round = 0; round < 150; round++) {
        vela_emitter emitter = tile(s, random_between(&random, 0.2f, 1), (vela_vec4){1, 1, 1, 1});
        emitter.rate = 200;
        emitter.lifetime = 1;
        emitter.local = round % 5 == 0;
        emitter.direction = random_offset(&random, round % 4 ? 1 : 0);
        emitter.spread = random_between(&random, 0, 1.5f);
        emitter.speed = random_between(&random, -3, 3);
        emitter.inherit = random_between(&random, -1, 1);
        emitter.gravity = random_offset(&random, 3);
        emitter.drag = random_between(&random, 0, 3);
        emitter.turbulence = random_between(&random, 0, 0.5f);
        emitter.stretch = round % 3 ? 0 : 0.5f;
        emitter.spin = 1;
        vela_node node =
            emit(s, vela_vec3_add(random_offset(&random, 1.5f), (vela_vec3){4.5f}), emitter);
        for (int frame = 0; frame < 4; frame++) {
            vela_node_translate(s->scene, node, random_offset(&random, 0.4f));
            vela_node_rotate(s->scene, node, random_offset(&random, 1), (float)(round % 2));
            run(s, 0.3f);
        }
        s->view.no_culling = false;
        draw(s);
        bool dropped = !vela_renderer_statistics(s->renderer).particles;
        culled += dropped;
        kept += !dropped;
        uint8_t before[sizeof s->pixels];
        memcpy(before, s->pixels, sizeof before);
        s->view.no_culling = true;
        draw(s);
        assert_picture_near(s, before, 0);
        assert_true(vela_node_destroy(s->scene, node, NULL));
        vela_particles_clear(s->scene);
    }
    assert_true(culled > 20 && kept > 20);
}

static void too_many_in_view_fail_the_frame(void **state)
{
    stage *s = *state;
    vela_error error;
    for (int i = 0; i < 2; i++)
        assert_true(vela_particles_burst(s->scene, &(vela_emitter){0}, (vela_vec3){0},
                                         VELA_MAX_PARTICLES, NULL));
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_LIMIT, "4194304 particles");
    show_after(s, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {picture_test(a_particle_is_where_small_steps_would_take_it),
                                       picture_test(local_particles_go_with_their_node),
                                       picture_test(shapes_hold_their_particles),
                                       picture_test(the_frame_rate_changes_nothing),
                                       picture_test(sorting_agrees_with_a_depth_buffer),
                                       picture_test(culling_drops_only_what_cannot_be_seen),
                                       picture_test(too_many_in_view_fail_the_frame)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
