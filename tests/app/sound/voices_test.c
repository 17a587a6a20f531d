/* What a game hears, from a mixer that the test drives in place of a device. */
#include "tests/app/sound/game.h"

#include <vela/loading.h>
#include <vela/shapes.h>

enum {
    FRAMES = 3000, /* In DT. */
};

static float heard[FRAMES][2];

static vela_app *open_mixed_game(fixture *test)
{
    vela_app *app = open_game(test, NULL);
    app->sound.mixer = vela_mixer_create(&app->allocator, NULL);
    return app;
}

static void listen_for(vela_app *app, int frames)
{
    while (frames--) {
        run_frames(app, 1);
        vela_mixer_render(app->sound.mixer, heard[0], FRAMES);
    }
}

static double volume_at(int side, double hertz)
{
    return level_at(&heard[0][side], FRAMES, 2, hertz / VELA_MIXER_RATE) / TONE_LEVEL;
}

/* The first frame is for the volumes to glide. */
#define assert_hears(app, hertz, left, right)                                                      \
    do {                                                                                           \
        listen_for(app, 2);                                                                        \
        assert_within(volume_at(0, hertz), left, 0.005);                                           \
        assert_within(volume_at(1, hertz), right, 0.005);                                          \
    } while (0)

static const vela_sound_desc looping = {.loop = true};

static void volumes_pitch_and_pauses_are_heard(void **state)
{
    vela_app *app = open_mixed_game(*state);
    vela_asset low = add_tone(*state, app, "/a.wav", (tone){500, .rate = 22050, .channels = 2});
    vela_voice voice = vela_sound_play(app, low, &looping, NULL);
    assert_hears(app, 500, 1, 0);
    vela_voice_set_pitch(app, voice, 1.5f);
    vela_voice_set_volume(app, voice, 2);
    vela_voice_set_volume(app, voice, NAN);
    vela_sound_set_volume(app, VELA_SOUND_MASTER, 0.5f);
    vela_sound_set_volume(app, VELA_SOUND_EFFECTS, 0.25f);
    vela_sound_set_volume(app, VELA_SOUND_MUSIC, 0);
    assert_hears(app, 1500, 0, 0.25);

    vela_sound_set_paused(app, VELA_SOUND_EFFECTS, true);
    assert_true(vela_sound_is_paused(app, VELA_SOUND_EFFECTS));
    assert_false(vela_sound_is_paused(app, VELA_SOUND_MUSIC));
    vela_sound_play(app, low, &(vela_sound_desc){.group = VELA_SOUND_INTERFACE}, NULL);
    assert_hears(app, 750, 0, 0);
    double time = vela_voice_time(app, voice);
    assert_hears(app, 500, 0.5, 0);
    assert_within(vela_voice_time(app, voice), time, 0);
    vela_sound_set_paused(app, VELA_SOUND_EFFECTS, false);
    assert_hears(app, 750, 0.25, 0);
    vela_sound_stop(app, VELA_SOUND_MASTER, 0);
    assert_false(vela_voice_is_playing(app, voice));
    assert_hears(app, 750, 0, 0);
    vela_app_destroy(app);
}

static void voices_end_in_the_same_frame_heard_or_not(void **state)
{
    for (int is_mixed = 0; is_mixed < 2; is_mixed++) {
        vela_app *app = is_mixed ? open_mixed_game(*state) : open_game(*state, NULL);
        vela_asset sound = add_tone(*state, app, "/a.wav", (tone){500, 0.5});
        vela_voice voices[] = {vela_sound_play(app, sound, NULL, NULL),
                               vela_sound_play(app, sound, &(vela_sound_desc){.pitch = 2}, NULL),
                               vela_sound_play(app, sound, &looping, NULL)};
        vela_voice_stop(app, voices[2], 1);
        const int last_frames[] = {8, 4, 16};
        for (int frame = 1; frame < 19; frame++) {
            assert_true(vela_app_step(app, NULL, NULL, NULL));
            for (int i = 0; i < 3; i++)
                assert_int_equal(vela_voice_is_playing(app, voices[i]), frame <= last_frames[i]);
        }
        assert_null(app->sound.device);
        vela_app_destroy(app);
    }
}

static void a_sound_is_heard_once_and_whole_however_the_clocks_differ(void **state)
{
    vela_app *app = open_mixed_game(*state);
    vela_asset sound = add_tone(*state, app, "/a.wav", (tone){480, 4 * DT});
    vela_voice voice = vela_sound_play(app, sound, NULL, NULL);
    run_frames(app, 10);
    assert_false(vela_voice_is_playing(app, voice));
    listen_for(app, 2);
    assert_hears(app, 480, 1, 1);

    voice = vela_sound_play(app, sound, NULL, NULL);
    run_frames(app, 1);
    for (int i = 0; i < 5; i++)
        vela_mixer_render(app->sound.mixer, heard[0], FRAMES);
    assert_hears(app, 480, 0, 0);
    assert_true(vela_voice_is_playing(app, voice));
    vela_app_destroy(app);
}

static void a_place_is_heard_from_the_camera_or_the_listener(void **state)
{
    vela_app *app = open_mixed_game(*state);
    vela_scene *scene = app->scene;
    vela_asset sound = add_tone(*state, app, "/a.wav", (tone){500});
    vela_camera overlay = {.clear = VELA_CLEAR_DEPTH, .priority = -1};
    vela_node_create(scene, &(vela_node_desc){.camera = &overlay}, NULL);
    vela_node camera = vela_node_create(
        scene, &(vela_node_desc){.position = {100, 0, 0}, .camera = &(vela_camera){0}}, NULL);
    vela_node bell = vela_node_create(scene, &(vela_node_desc){.position = {100, 0, 0}}, NULL);
    vela_voice voice = vela_sound_play_at(app, sound, (vela_vec3){0, 0, -3},
                                          &(vela_sound_desc){.loop = true, .node = bell}, NULL);
    assert_hears(app, 500, 1, 1);
    vela_node_set_position(scene, bell, (vela_vec3){110, 0, 3});
    double left = 0.5 * (1 - 1 / 361.0), near_ear = left * sqrt(1.9), far_ear = left * sqrt(0.1);
    assert_hears(app, 500, far_ear, near_ear);
    vela_node_rotate(scene, camera, (vela_vec3){0, 1, 0}, vela_radians(180));
    assert_hears(app, 500, near_ear, far_ear);

    vela_node ear = vela_node_create(scene, NULL, NULL);
    vela_sound_set_listener(app, ear);
    assert_hears(app, 500, 0, 0);
    vela_node_destroy(scene, ear, NULL);
    assert_hears(app, 500, near_ear, far_ear);

    vela_sound_play(app, sound, &(vela_sound_desc){.pitch = 2, .node = camera}, NULL);
    vela_sound_set_listener(app, bell);
    vela_node_set_position(scene, bell, (vela_vec3){100, 0, 0});
    vela_node_destroy(scene, camera, NULL);
    assert_hears(app, 1000, 1, 1);
    vela_node_destroy(scene, bell, NULL);
    run_frames(app, 1);
    assert_false(vela_voice_is_playing(app, voice));
    vela_app_destroy(app);
}

static void the_highest_loudest_and_newest_are_heard_and_the_rest_come_back(void **state)
{
    vela_app *app = open_mixed_game(*state);
    vela_asset sound = add_tone(*state, app, "/a.wav", (tone){500});
    vela_sound_desc important = {0.01f, 3, true, .priority = 1}, old = {0.02f, 2, true};
    vela_sound_desc usual = {0.02f, 1, true}, faint = {0.01f, 4, true};
    vela_sound_play(app, sound, &important, NULL);
    vela_sound_play(app, sound, &old, NULL);
    vela_voice last = {0};
    for (uint32_t i = 1; i < VELA_HEARD_VOICES; i++)
        last = vela_sound_play(app, sound, &usual, NULL);
    vela_sound_play(app, sound, &faint, NULL);
    assert_hears(app, 1500, 0.01, 0.01);
    assert_hears(app, 1000, 0, 0);
    assert_hears(app, 500, 63 * 0.02, 63 * 0.02);
    vela_voice_stop(app, last, 0);
    assert_hears(app, 1000, 0.02, 0.02);
    assert_hears(app, 2000, 0, 0);

    test_memory *memory = &((fixture *)*state)->memory;
    long allocations = memory->allocations;
    listen_for(app, 3);
    assert_int_equal(memory->allocations, allocations);
    vela_app_destroy(app);
}

static void a_source_follows_its_component_and_its_node(void **state)
{
    fixture *test = *state;
    vela_app *app = open_mixed_game(test);
    vela_scene *scene = app->scene;
    vela_node node = vela_node_create(scene, &(vela_node_desc){"Fire"}, NULL);
    assert_null(vela_node_sound(scene, node));
    vela_sound_source source = {add_tone(test, app, "/a.wav", (tone){500}), .loop = true};
    assert_true(vela_node_set_sound(scene, node, &source, NULL));
    assert_hears(app, 500, 1, 1);
    vela_voice voice = vela_node_sound(scene, node)->voice;
    vela_node_sound(scene, node)->volume = 0.5f;
    assert_hears(app, 500, 0.5, 0.5);

    vela_node clone = vela_vertex_clone(vela_scene_graph(scene), node, (vela_node){0}, NULL);
    vela_node_sound(scene, clone)->pitch = 2;
    assert_hears(app, 1000, 0.5, 0.5);
    assert_true(vela_voice_is_playing(app, voice));
    assert_true(vela_node_set_sound(scene, clone, NULL, NULL));
    assert_hears(app, 1000, 0, 0);

    vela_node_set_enabled(scene, node, false, NULL);
    assert_hears(app, 500, 0, 0);
    vela_node_set_enabled(scene, node, true, NULL);
    assert_hears(app, 500, 0.5, 0.5);
    vela_node_sound(scene, node)->loop = false;
    listen_for(app, 20);
    assert_hears(app, 500, 0, 0);

    vela_node_sound(scene, node)->pitch = -1;
    assert_hears(app, 500, 0, 0);
    assert_non_null(strstr(test->warning, "/a.wav is not played: node 'Fire': a sound's pitch"));
    vela_app_destroy(app);
}

static void a_layer_gives_a_source_from_a_folder_and_from_a_pack(void **state)
{
    fixture *test = *state;
    const char layer[] = "#usda 1.0\ndef Xform \"Fall\" {\n asset vela:sound:sound = @./a.ogg@\n"
                         " bool vela:sound:loop = 1\n float vela:sound:volume = 0.5\n"
                         " token vela:sound:group = \"ambience\"\n}\n";
    fixture_write(test, "a.usda", layer, sizeof layer - 1);
    write_tone(test, "a.ogg", (tone){500});
    cook_into(test, PACK);
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        vela_app *app = open_game(test, is_packed ? PACK : NULL);
        app->sound.mixer = vela_mixer_create(&app->allocator, NULL);
        vela_node_desc desc = {.prefab = must_load(app->assets, "/a.usda")};
        assert_true(vela_node_create(app->scene, &desc, NULL).id);
        vela_sound_set_volume(app, VELA_SOUND_EFFECTS, 0);
        listen_for(app, 20);
        assert_within(volume_at(0, 500), 0.5, 0.02);
        vela_app_destroy(app);
    }
}

static void a_voice_waits_for_its_sound_follows_a_reload_and_ends_with_it(void **state)
{
    fixture *test = *state;
    vela_app *app = open_mixed_game(test);
    write_tone(test, "a.wav", (tone){500});
    vela_asset sound = vela_asset_request(app->assets, "/a.wav", 0, NULL);
    vela_voice voice = vela_sound_play(app, sound, &looping, NULL);
    assert_true(vela_app_sound_update(app, 1, NULL) && vela_voice_is_playing(app, voice));
    assert_true(vela_asset_wait(app->assets, sound, NULL));
    assert_hears(app, 500, 1, 1);
    write_tone(test, "a.wav", (tone){900, 0.01, .rate = 8000});
    assert_true(vela_asset_reload(app->assets, sound, NULL) &&
                vela_asset_wait(app->assets, sound, NULL));
    assert_hears(app, 900, 1, 1);
    assert_hears(app, 500, 0, 0);
    assert_true(vela_asset_unload(app->assets, sound, NULL));
    assert_hears(app, 900, 0, 0);
    assert_false(vela_voice_is_playing(app, voice));
    vela_app_destroy(app);
}

static void music_fades_across_and_is_not_begun_twice(void **state)
{
    vela_app *app = open_mixed_game(*state);
    vela_asset calm = add_tone(*state, app, "/a.wav", (tone){500});
    vela_asset battle = add_tone(*state, app, "/b.wav", (tone){900});
    vela_voice first = vela_music_play(app, calm, NULL, NULL);
    assert_hears(app, 500, 1, 1);
    assert_int_equal(vela_music_play(app, calm, NULL, NULL).id, first.id);
    vela_music_play(app, battle, &(vela_music_desc){.fade = 2}, NULL);
    listen_for(app, 9);
    assert_within(volume_at(0, 500), 0.72, 0.02);
    assert_within(volume_at(0, 900), 0.25, 0.02);
    listen_for(app, 24);
    assert_false(vela_voice_is_playing(app, first));
    assert_hears(app, 900, 1, 1);
    vela_app_destroy(app);
}

static void mistakes_are_refused(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    vela_app *app = open_mixed_game(test);
    vela_asset sound = add_tone(test, app, "/a.wav", (tone){500});
    write_sidecar(test, "b.flac", 1, "stream: true");
    vela_asset streamed = add_tone(test, app, "/b.flac", (tone){500});
    const struct {
        vela_sound_desc desc;
        const char *words;
    } bad[] = {{{.volume = NAN}, "volume"},
               {{.pitch = 9}, "pitch"},
               {{.fade_in = -1}, "fade"},
               {{.group = VELA_SOUND_MASTER}, "group"},
               {{.near_distance = 3, .far_distance = 2}, "far distance"}};
    for (size_t i = 0; i < VELA_COUNT_OF(bad); i++)
        assert_refused(test, vela_sound_play(app, sound, &bad[i].desc, error), VELA_ERROR_ARGUMENT,
                       bad[i].words);
    assert_refused(test, vela_sound_play(app, streamed, NULL, error), VELA_ERROR_ARGUMENT,
                   "stream: false");
    assert_refused(test, vela_music_play(app, (vela_asset){0}, NULL, error), VELA_ERROR_HANDLE,
                   "a load that fails");
    assert_refused(test, vela_sound_play(app, vela_mesh_sphere(app->assets, 1, NULL), NULL, error),
                   VELA_ERROR_HANDLE, "not a sound");
    assert_refused(test, vela_sound_play_at(app, sound, (vela_vec3){INFINITY}, NULL, error),
                   VELA_ERROR_ARGUMENT, "not finite");
    assert_refused(test, vela_sound_play(app, sound, &(vela_sound_desc){.node = {9}}, error),
                   VELA_ERROR_HANDLE, "node");
    test->memory.fail_at = test->memory.allocations + 1;
    assert_refused(test, vela_sound_play(app, sound, NULL, error), VELA_ERROR_MEMORY, "memory");
    test->memory.fail_at = 0;
    for (uint32_t i = 0; i < VELA_MAX_VOICES; i++)
        assert_true(vela_sound_play(app, sound, NULL, NULL).id);
    assert_refused(test, vela_sound_play(app, sound, NULL, error), VELA_ERROR_LIMIT, "65536");
    vela_app_destroy(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(volumes_pitch_and_pauses_are_heard),
        fixture_test(voices_end_in_the_same_frame_heard_or_not),
        fixture_test(a_sound_is_heard_once_and_whole_however_the_clocks_differ),
        fixture_test(a_place_is_heard_from_the_camera_or_the_listener),
        fixture_test(the_highest_loudest_and_newest_are_heard_and_the_rest_come_back),
        fixture_test(a_source_follows_its_component_and_its_node),
        fixture_test(a_layer_gives_a_source_from_a_folder_and_from_a_pack),
        fixture_test(a_voice_waits_for_its_sound_follows_a_reload_and_ends_with_it),
        fixture_test(music_fades_across_and_is_not_begun_twice),
        fixture_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
