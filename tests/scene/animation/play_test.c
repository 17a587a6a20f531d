/* Sampling, playing and blending, on rigs made by hand. */
#include "tests/scene/fixture.h"

#include <math.h>
#include <vela/animation.h>

#define assert_near(value, expected) assert_float_equal(value, expected, 1e-4f)

static float noise(uint64_t *seed)
{
    return random_between(seed, -1, 1);
}

static void normalise(double *q)
{
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        q[i] /= length;
}

/* The formulas of glTF's appendix on interpolation, with a linear search. */
static void model_sample(const vela_track *track, float time, double *value)
{
    uint32_t k = 0, width = track->width;
    while (k + 1 < track->key_count && track->times[k + 1] <= time)
        k++;
    uint32_t next = k + 1 < track->key_count && time >= track->times[0] ? k + 1 : k;
    double span = track->times[next] - track->times[k];
    double t = next == k ? 0 : (time - track->times[k]) / span, from = 1 - t, to = t;
    const float *a = track->values + k * width, *b = track->values + next * width;
    if (track->interpolation == VELA_INTERPOLATION_STEP) {
        from = 1;
        to = 0;
    } else if (track->target == VELA_TRACK_ROTATION && next != k) {
        double dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
        double angle = acos(fmin(fabs(dot), 1 - 1e-12));
        from = sin(angle * (1 - t)) / sin(angle);
        to = copysign(sin(angle * t) / sin(angle), dot);
    }
    for (uint32_t i = 0; i < width; i++) {
        value[i] = from * a[i] + to * b[i];
        const float *c = track->values + 3 * k * width + i,
                    *d = track->values + 3 * next * width + i;
        if (track->interpolation == VELA_INTERPOLATION_CUBIC)
            value[i] = (2 * t * t * t - 3 * t * t + 1) * c[width] +
                       span * (t * t * t - 2 * t * t + t) * c[2 * width] +
                       (3 * t * t - 2 * t * t * t) * d[width] + span * (t * t * t - t * t) * d[0];
    }
    if (track->target == VELA_TRACK_ROTATION)
        normalise(value);
}

static void tracks_follow_the_specification(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 3000; round++) {
        float times[9], values[9 * 3 * 7], value[7];
        const uint32_t widths[] = {3, 4, 3, 7};
        vela_track track = {0,     round % 4, round / 4 % 3, 1 + round / 12 % 9, widths[round % 4],
                            times, values};
        for (uint32_t i = 0; i < 9; i++) /* Some keys share a time. */
            times[i] = (i ? times[i - 1] : 0.2f) + fmaxf(noise(&seed) + 0.7f, 0);
        for (uint32_t i = 0; i < VELA_COUNT_OF(values); i++)
            values[i] = noise(&seed);
        float step = round % 5 ? 0.15f : 5, sign = 1;
        for (float *q = values; track.width == 4 && q < values + 9 * 3 * 4; q += 4) {
            double unit[4];
            for (int i = 0; i < 4; i++)
                unit[i] = q == values ? q[i] : q[i - 4] + step * q[i];
            normalise(unit);
            sign = noise(&seed) < 0 ? -1 : 1;
            for (int i = 0; i < 4; i++)
                q[i] = sign * (float)unit[i];
        }
        for (int i = 0; i < 12; i++) {
            float time = i < 2 ? times[(round + i) % 9] : 3 + 4 * noise(&seed);
            double expected[7] = {0};
            model_sample(&track, time, expected);
            vela_track_sample(&track, time, value);
            for (uint32_t at = 0; at < track.width; at++)
                assert_near(value[at], (float)expected[at]);
        }
    }
}

/* Two seconds long. It takes X of a node's position or scale from `from` to `to`. */
static vela_asset slide(vela_scene *scene, uint32_t node, vela_track_target target, float from,
                        float to)
{
    vela_track track = {node, target,          .key_count = 2,
                        3,    (float[]){0, 2}, (float[]){from, 1, 1, to, 1, 1}};
    vela_asset clip = vela_clip_create(vela_scene_assets(scene), &(vela_clip){0, 1, &track}, NULL);
    assert_true(clip.id);
    return clip;
}

/* Its one bone rests at X = 100. */
static vela_node make_rig(vela_scene *scene, vela_node *bone)
{
    vela_node rig = create(scene, (vela_node_desc){"rig"});
    *bone = create(scene, (vela_node_desc){"bone", rig, {100}});
    assert_true(vela_node_set_rig(scene, rig, bone, 1, NULL));
    return rig;
}

#define play(rig, ...)                                                                             \
    assert_true(vela_animation_play(scene, rig, &(vela_play_desc){__VA_ARGS__}, NULL))

static float x_after(vela_scene *scene, vela_node node, float dt)
{
    assert_true(vela_scene_step(scene, NULL, dt, NULL));
    return stored_world(scene, node).m[0][3];
}

static void clips_loop_end_seek_and_reverse(void **state)
{
    vela_scene *scene = *state;
    vela_node bone, rig = make_rig(scene, &bone);
    vela_asset clip = slide(scene, 0, VELA_TRACK_POSITION, 0, 20);
    play(rig, .clip = clip, .time = 0.5f, .loop = true);
    assert_near(x_after(scene, bone, 1), 5);
    assert_near(x_after(scene, bone, 1), 15);
    play(rig, .clip = clip, .loop = true, .speed = 3);
    assert_near(x_after(scene, bone, 1), 5);
    assert_true(vela_animation_set_speed(scene, rig, NULL, -1));
    assert_near(x_after(scene, bone, 1), 15);
    assert_true(vela_animation_set_paused(scene, rig, NULL, true));
    assert_near(x_after(scene, bone, 1), 15);
    assert_true(vela_animation_seek(scene, rig, NULL, 6.2f));
    assert_near(x_after(scene, bone, 1), 2);

    play(rig, .clip = clip, .speed = -1, .restart = true);
    assert_near(x_after(scene, bone, 1), 20);
    assert_false(vela_animation_state(scene, rig, NULL).finished);
    assert_near(x_after(scene, bone, 5), 0);
    assert_true(vela_animation_state(scene, rig, NULL).finished);
    vela_node_set_position(scene, bone, (vela_vec3){7}); /* A clip at its end writes no more. */
    assert_near(x_after(scene, bone, 1), 7);

    play(rig, .clip = clip);
    assert_true(vela_node_set_enabled(scene, rig, false, NULL));
    x_after(scene, bone, 1);
    assert_true(vela_node_set_enabled(scene, rig, true, NULL));
    assert_near(x_after(scene, bone, 0.5f), 5);
    assert_true(vela_animation_stop(scene, rig, 0));
    assert_near(x_after(scene, bone, 1), 100);
    assert_false(vela_animation_state(scene, rig, NULL).clip.id);
}

static void fades_are_even_and_end_at_rest(void **state)
{
    vela_scene *scene = *state;
    vela_node bone, rig = make_rig(scene, &bone);
    vela_asset ten = slide(scene, 0, VELA_TRACK_POSITION, 10, 10);
    vela_asset thirty = slide(scene, 0, VELA_TRACK_POSITION, 30, 30);
    vela_asset wide = slide(scene, 0, VELA_TRACK_SCALE, 3, 3);
    play(rig, .clip = ten, .loop = true);
    for (int i = 1; i <= 4; i++) { /* Asking each frame changes nothing. */
        play(rig, .clip = thirty, .loop = true, .fade = 1);
        assert_near(x_after(scene, bone, 0.25f), 10 + 5 * (float)i);
    }
    play(rig, .clip = wide, .loop = true, .fade = 1);
    assert_near(x_after(scene, bone, 0.5f), 65);
    assert_near(vela_node_transform(scene, bone).scale.x, 2);
    assert_near(x_after(scene, bone, 0.5f), 100);

    play(rig, .clip = ten, .mix = true, .weight = 0.25f);
    play(rig, .clip = thirty, .mix = true, .weight = 0.5f);
    assert_near(x_after(scene, bone, 0), 2.5f + 15 + 25);
    assert_near(vela_node_transform(scene, bone).scale.x, 3);
    assert_true(vela_animation_set_weight(scene, rig, NULL, 1.75f, 0));
    assert_near(x_after(scene, bone, 0), (2.5f + 52.5f) / 2);
    assert_true(vela_animation_stop(scene, rig, 0.5f));
    assert_near(x_after(scene, bone, 1), 100);
    assert_near(vela_node_transform(scene, bone).scale.x, 1);
}

static void rotations_and_weights_fade_too(void **state)
{
    vela_scene *scene = *state;
    vela_node bone, rig = make_rig(scene, &bone);
    vela_quat turn = vela_quat_axis_angle((vela_vec3){0, 0, 1}, 2);
    vela_track tracks[] = {
        {0, VELA_TRACK_ROTATION, .key_count = 1, 4, (float[]){0}, &turn.x},
        {0, VELA_TRACK_WEIGHTS, .key_count = 1, 2, (float[]){0}, (float[]){1, -1}},
        {9, VELA_TRACK_ROTATION, .key_count = 1, 4, (float[]){0}, &turn.x}};
    assert_true(vela_node_set_weights(scene, bone, (float[]){0.2f}, 1, NULL));
    play(rig, .fade = 1, .loop = true,
         .clip = vela_clip_create(vela_scene_assets(scene), &(vela_clip){0, 3, tracks}, NULL));
    x_after(scene, bone, 0.25f);
    assert_near(vela_node_transform(scene, bone).rotation.z, sinf(0.25f));
    uint32_t count;
    const float *weights = vela_node_weights(scene, bone, &count);
    assert_int_equal(count, 2);
    assert_near(weights[0], 0.4f);
    assert_near(weights[1], -0.25f);
}

/* Scenario 16: a prop on a joint, and a system that reads the joint, are never a frame behind. */
static void note_position(const vela_run *run, float dt, void *user)
{
    (void)dt;
    const vela_transform *locals = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++)
        if (locals[i].position.y == 1)
            *(float *)user = locals[i].position.x;
}

static void children_follow_in_the_same_frame(void **state)
{
    vela_scene *scene = *state;
    vela_node bone, rig = make_rig(scene, &bone);
    vela_node sword = create(scene, (vela_node_desc){"sword", bone, {0.5f}});
    float seen = -1;
    vela_system_desc reader = {
        .terms = {{vela_scene_builtins(scene)->transform}}, .run = note_position, .user = &seen};
    assert_non_null(vela_system_add(scene, &reader, NULL));
    play(rig, .clip = slide(scene, 0, VELA_TRACK_POSITION, 0, 20));
    for (int i = 0; i < 4; i++) {
        assert_near(x_after(scene, sword, 0.5f), 5 * (float)i + 0.5f);
        assert_near(seen, 5 * (float)i);
    }
}

static void a_crowd_is_the_same_for_any_workers(void **state)
{
    enum {
        CROWD = 200
    };
    vela_scene *scene = *state;
    vela_asset clips[] = {slide(scene, 0, VELA_TRACK_POSITION, 0, 20),
                          slide(scene, 0, VELA_TRACK_POSITION, 5, -3)};
    float first[CROWD];
    for (size_t pool = 0; pool < VELA_COUNT_OF(WORKER_COUNTS); pool++) {
        vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){WORKER_COUNTS[pool]}, NULL);
        vela_node bone, model = make_rig(scene, &bone), bones[CROWD];
        play(model, .clip = clips[0], .loop = true);
        for (int i = 0; i < CROWD; i++) {
            vela_node rig = vela_vertex_clone(vela_scene_graph(scene), model, (vela_node){0}, NULL);
            bones[i] = vela_vertex_first_child(vela_scene_graph(scene), rig);
            play(rig, .clip = clips[i % 2], .loop = true, .speed = 1 + (float)i / 50, .fade = 2);
        }
        for (int frame = 0; frame < 5; frame++)
            vela_scene_animate(scene, jobs, 0.1f);
        assert_near(vela_node_world_position(scene, bone).x, 4);
        assert_near(vela_node_world_position(scene, bones[50]).x, 8);
        for (int i = 0; i < CROWD; i++) {
            float x = vela_node_world_position(scene, bones[i]).x;
            first[i] = pool ? first[i] : x;
            assert_true(x == first[i]);
        }
        vela_jobs_destroy(jobs);
    }
}

static void misuse_is_refused(void **state)
{
    vela_scene *scene = *state;
    vela_assets *assets = vela_scene_assets(scene);
    vela_node bone, rig = make_rig(scene, &bone);
    vela_error error = {0};
#define refuses(node, code, words, ...)                                                            \
    assert_false(vela_animation_play(scene, node, &(vela_play_desc){__VA_ARGS__}, &error));        \
    assert_error(error, code, words)
    refuses(bone, VELA_ERROR_ARGUMENT, "no rig", 0);
    refuses(rig, VELA_ERROR_NOT_FOUND, "no clip named 'Run'", "Run");
    refuses(rig, VELA_ERROR_HANDLE, "not a loaded clip", .clip = create_triangle(scene));
    refuses(rig, VELA_ERROR_ARGUMENT, "finite", .speed = NAN);
    for (int i = 0; i < VELA_MAX_PLAYING; i++)
        play(rig, .clip = slide(scene, 0, VELA_TRACK_SCALE, 2, 2), .mix = true);
    vela_asset another = slide(scene, 0, VELA_TRACK_POSITION, 1, 1);
    refuses(rig, VELA_ERROR_LIMIT, "up to 16", .clip = another, .mix = true);
    play(rig, .clip = another);
    assert_near(x_after(scene, bone, 0), 1);
    assert_near(vela_node_transform(scene, bone).scale.x, 1);
    assert_false(vela_animation_seek(scene, rig, NULL, INFINITY));
    assert_false(vela_animation_seek(scene, rig, "Run", 0));

    vela_affine identity = vela_affine_identity();
    vela_asset skin = vela_skin_create(assets, &(vela_skin){1, (uint32_t[]){1}, &identity}, NULL);
    assert_false(vela_node_set_skin(scene, rig, skin, &bone, 1, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "there are 1 nodes");
    assert_false(vela_clip_create(assets, &(vela_clip){0, 1, &(vela_track){0}}, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "no keys");
    assert_true(vela_node_destroy(scene, bone, NULL));
    assert_true(vela_scene_step(scene, NULL, 0.1f, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracks_follow_the_specification),
        scene_test(clips_loop_end_seek_and_reverse),
        scene_test(fades_are_even_and_end_at_rest),
        scene_test(rotations_and_weights_fade_too),
        scene_test(children_follow_in_the_same_frame),
        scene_test(a_crowd_is_the_same_for_any_workers),
        scene_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
