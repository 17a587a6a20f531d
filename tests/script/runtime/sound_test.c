#include "tests/script/game.h"

static void scripts_play_and_steer_sounds(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.with_app = true});
    char path[128];
    snprintf(path, sizeof path, "%s/a.wav", game->folder);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    /* A second of 8-bit mono at 100 Hz. */
    const char wave[144] =
        "RIFF\x88\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x64\0\0\0\x64\0\0\0\1\0\x08\0data\x64\0\0\0";
    assert_int_equal(fwrite(wave, sizeof wave, 1, file), 1);
    fclose(file);

    assert_evaluates(game,
                     "var a = vela.assets.loadNow('/a.wav'), sound = vela.sound;"
                     "var fast = sound.play(a, {pitch: 4, position: vela.vec3(1, 2, 3)});"
                     "var held = sound.play('/a.wav', {group: 'speech'}); sound.pause('speech');"
                     "var music = sound.playMusic(a); sound.setVolume('music', 0.5); fast.playing",
                     "true");
    game_step(game, 4);
    assert_evaluates(game, "[fast.playing, held.playing, held.time, music.time.toFixed(2)].join()",
                     "false,true,0,0.30");
    assert_true(vela_sound_volume(game->app, VELA_SOUND_MUSIC) == 0.5f);
    assert_evaluates(game, "sound.stopMusic(); held.stop(); music.playing || held.playing",
                     "false");
    assert_throws(game, "sound.play(a, {pitch: -1})", "pitch");
    assert_throws(game, "sound.setVolume('noise', 1)", "no sound group 'noise'");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scripts_play_and_steer_sounds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
