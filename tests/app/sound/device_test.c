/* What SDL2_mixer hands to a device: here SDL's dummy one. */
#include "tests/app/sound/game.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <vela/loading.h>

enum {
    SKIPPED = 4096, /* While volumes glide, and decoders start. */
    FRAMES = 2048,
};

typedef struct recording {
    float samples[SKIPPED + FRAMES][2];
    atomic_size_t size;
} recording;

static recording heard;

static void record(void *user, Uint8 *bytes, int size)
{
    (void)user;
    size_t taken = VELA_MIN((size_t)size, sizeof heard.samples - heard.size);
    memcpy((char *)heard.samples + heard.size, bytes, taken);
    heard.size += taken;
}

static void listen_after_a_frame(vela_app *app)
{
    run_frames(app, 1);
    heard.size = 0;
    Mix_SetPostMix(record, NULL);
    while (heard.size < sizeof heard.samples)
        SDL_Delay(5);
    Mix_SetPostMix(NULL, NULL);
}

#define assert_volume(hertz, volume)                                                               \
    assert_within(level_at(heard.samples[SKIPPED], FRAMES, 2, (double)(hertz) / VELA_MIXER_RATE) / \
                      TONE_LEVEL,                                                                  \
                  volume, 0.04)

static vela_app *open_loud_game(fixture *test, const char *pack)
{
    vela_app *app = open_game(test, pack);
    assert_true(vela_sound_open_device(app, NULL));
    return app;
}

static vela_asset add_stream(fixture *test, vela_app *app, const char *path, int hertz)
{
    write_sidecar(test, path + 1, (unsigned)hertz, "stream: true");
    vela_asset asset = add_tone(test, app, path, (tone){hertz, 4, .rate = 24000});
    assert_non_null(vela_asset_sound(app->assets, asset)->stream);
    return asset;
}

static void the_device_opens_for_the_first_sound_or_the_game_is_silent(void **state)
{
    fixture *test = *state;
    for (int has_device = 0; has_device < 2; has_device++) {
        SDL_setenv("SDL_AUDIODRIVER", has_device ? "dummy" : "absent", true);
        test->warning[0] = 0;
        vela_app *app = open_game(test, NULL);
        app->sound.wants_device = true; /* As with a window. */
        vela_asset sound = add_tone(test, app, "/a.wav", (tone){500, 10, .rate = 8000});
        run_frames(app, 1);
        assert_false(SDL_WasInit(SDL_INIT_AUDIO));
        vela_voice voice = vela_sound_play(app, sound, NULL, NULL);
        run_frames(app, 1);
        assert_int_equal(!strstr(test->warning, "the game is silent: cannot open"), has_device);
        test->warning[0] = 0;
        if (has_device) {
            listen_after_a_frame(app);
            assert_volume(500, 1);
        }
        run_frames(app, 1);
        assert_true(vela_voice_is_playing(app, voice) && !test->warning[0]);
        vela_app_destroy(app);
        assert_false(SDL_WasInit(SDL_INIT_AUDIO));
    }
}

static void every_format_streams_from_a_folder_and_from_a_pack(void **state)
{
    fixture *test = *state;
    const char *paths[] = {"/a.ogg", "/a.opus", "/a.flac", "/a.mp3"};
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        vela_app *app = open_loud_game(test, is_packed ? PACK : NULL);
        for (int i = 0; i < 4; i++) {
            vela_asset music = is_packed ? must_load(app->assets, paths[i])
                                         : add_stream(test, app, paths[i], 500 + 200 * i);
            assert_true(vela_music_play(app, music, NULL, NULL).id);
            listen_after_a_frame(app);
            assert_volume(500 + 200 * i, 1);
        }
        vela_app_destroy(app);
        cook_into(test, PACK);
    }
}

static void a_stream_fades_pauses_reloads_and_gives_way(void **state)
{
    fixture *test = *state;
    vela_app *app = open_loud_game(test, NULL);
    vela_asset calm = add_stream(test, app, "/a.flac", 500);
    vela_asset battle = add_stream(test, app, "/b.flac", 900);
    vela_music_play(app, calm, NULL, NULL);
    run_frames(app, 1);
    vela_voice next = vela_music_play(app, battle, &(vela_music_desc){.fade = 4 * DT}, NULL);
    listen_after_a_frame(app);
    assert_volume(500, 0.75);
    assert_volume(900, 0);
    run_frames(app, 4);
    listen_after_a_frame(app);
    assert_volume(500, 0);
    assert_volume(900, 0.5);

    vela_voice_set_paused(app, next, true);
    listen_after_a_frame(app);
    assert_volume(900, 0);
    vela_voice_set_paused(app, next, false);
    run_frames(app, 1);
    listen_after_a_frame(app);
    assert_volume(900, 1);

    write_tone(test, "b.flac", (tone){1300, 4});
    assert_true(vela_asset_reload(app->assets, battle, NULL) &&
                vela_asset_wait(app->assets, battle, NULL));
    listen_after_a_frame(app);
    assert_volume(1300, 1);
    vela_music_stop(app, 0);
    listen_after_a_frame(app);
    assert_volume(1300, 0);
    vela_app_destroy(app);
}

static void two_apps_share_the_device_and_take_turns_at_the_stream(void **state)
{
    fixture *test = *state;
    vela_app *first = open_loud_game(test, NULL), *second = open_loud_game(test, NULL);
    vela_sound_desc looping = {.loop = true, .volume = 0.5f};
    vela_sound_play(first, add_tone(test, first, "/a.wav", (tone){500}), &looping, NULL);
    vela_sound_play(second, add_tone(test, second, "/b.wav", (tone){800}), &looping, NULL);
    vela_music_play(first, add_stream(test, first, "/a.flac", 1100), NULL, NULL);
    vela_music_play(second, add_stream(test, second, "/b.flac", 1400), NULL, NULL);
    vela_sound_set_volume(second, VELA_SOUND_MASTER, 0.5f);
    run_frames(first, 1);
    run_frames(second, 1);
    listen_after_a_frame(first);
    assert_volume(500, 0.5);
    assert_volume(800, 0.25);
    assert_volume(1100, 0);
    assert_volume(1400, 0.5);
    vela_app_destroy(second);
    listen_after_a_frame(first);
    assert_volume(500, 0.5);
    assert_volume(800, 0);
    assert_volume(1100, 1);
    vela_app_destroy(first);
}

int main(void)
{
    SDL_setenv("SDL_AUDIODRIVER", "dummy", true);
    const struct CMUnitTest tests[] = {
        fixture_test(the_device_opens_for_the_first_sound_or_the_game_is_silent),
        fixture_test(every_format_streams_from_a_folder_and_from_a_pack),
        fixture_test(a_stream_fades_pauses_reloads_and_gives_way),
        fixture_test(two_apps_share_the_device_and_take_turns_at_the_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
