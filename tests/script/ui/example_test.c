/* Plays examples/scripted as a user would. */
#include "tests/script/ui/ui_game.h"

#include <math.h>

#define FOLDER SOURCE_FOLDER "/examples/scripted"
#define STATE "vela.keep('vela/ui/store/starfall').state"

static void tap(test_game *game, vela_key key)
{
    vela_input_inject_key(vela_app_input(game->app), key, true);
    vela_input_inject_key(vela_app_input(game->app), key, false);
    game_step(game, 1);
}

static void press(test_game *game, vela_gamepad_button button)
{
    vela_input_inject_gamepad_button(vela_app_input(game->app), 0, button, true);
    vela_input_inject_gamepad_button(vela_app_input(game->app), 0, button, false);
    game_step(game, 1);
}

/* Pixels near a colour in the top eighth of the picture. */
static int count_in_hud(test_game *game, int red, int green, int blue)
{
    const vela_texture *picture = vela_app_read_pixels(game->app, NULL);
    assert_non_null(picture);
    const uint8_t *pixel = picture->pixels;
    int count = 0;
    for (uint32_t i = 0; i < picture->width * (picture->height / 8); i++, pixel += 4)
        count += abs(pixel[0] - red) + abs(pixel[1] - green) + abs(pixel[2] - blue) < 24;
    return count;
}

static int count_hearts(test_game *game)
{
    return count_in_hud(game, 0xff, 0x4d, 0x6d);
}

/* Steers the ship under the lowest thing of a kind, until the code gives true. */
static void chase(test_game *game, const char *kind, const char *goal)
{
    char code[256];
    snprintf(code, sizeof code,
             "(vela.scene.findAll('/Sky/%s*').map(n => n.position).sort((a, b) => a.y - b.y)[0]?.x"
             " ?? 0) - vela.scene.find('/Ship').position.x",
             kind);
    for (int frame = 0; frame < 300 && strcmp(game_evaluate(game, goal), "true") != 0; frame++) {
        float away = strtof(game_evaluate(game, code), NULL);
        vela_vec2 tilt = {copysignf(0.2f + 0.6f * fabsf(away), away)};
        vela_input_inject_stick(vela_app_input(game->app), 0, VELA_SIDE_LEFT, tilt);
        game_step(game, 1);
    }
    vela_input_inject_stick(vela_app_input(game->app), 0, VELA_SIDE_LEFT, (vela_vec2){0});
    assert_evaluates(game, goal, "true");
}

static void start(test_game *game)
{
    game_attach(game, "Main", "/main.tsx");
    assert_true(vela_asset_load(game->assets, "/heart.png", &game->error).id);
    game_step(game, 3);
    assert_evaluates(game, STATE ".screen", "menu");
}

static void play_and_reload(test_game *game)
{
    start(game);
    tap(game, VELA_KEY_UP);
    tap(game, VELA_KEY_UP);
    vela_input_inject_text(vela_app_input(game->app), " Zoë");
    tap(game, VELA_KEY_ENTER);
    assert_evaluates(game, STATE ".name + ' ' + " STATE ".screen", "Pilot Zoë playing");
    game_step(game, 1);
    int three_hearts = count_hearts(game);
    assert_true(three_hearts > 60);
    chase(game, "Star", STATE ".score > 0");

    /* The reload keeps the game, and the focus on the second button. */
    tap(game, VELA_KEY_ESCAPE);
    tap(game, VELA_KEY_DOWN);
    char before[256];
    snprintf(before, sizeof before, "%s", game_evaluate(game, "JSON.stringify(" STATE ")"));
    assert_int_equal(count_in_hud(game, 0, 0xff, 0), 0);
    size_t size;
    char *source = ui_game_read(game->folder, "hud.tsx", &size), *color = strstr(source, "#0b1020");
    assert_non_null(color);
    memset(color + 1, '0', 6);
    color[3] = color[4] = 'f';
    game_edit(game, "hud.tsx", source, "/main.tsx");
    game_step(game, 1);
    assert_evaluates(game, "JSON.stringify(" STATE ")", before);
    assert_evaluates(game, "vela.keep('vela/ui').focused.children[0].text", "Give up");
    assert_evaluates(game, "vela.keep('vela/ui').surfaces.length", "1");
    press(game, VELA_GAMEPAD_EAST);
    assert_evaluates(game, STATE ".screen", "playing");
    assert_true(count_in_hud(game, 0, 0xff, 0) > 100);

    chase(game, "Rock", STATE ".lives < 3");
    assert_in_range(count_hearts(game), 1, three_hearts * 3 / 4);
    chase(game, "Rock", STATE ".screen === 'over'");
    assert_evaluates(game, STATE ".scores[0].name", "Pilot Zoë");

    /* A menu at rest sends the GPU nothing. */
    game_step(game, 2);
    assert_int_equal(vela_renderer_2d_statistics(vela_app_renderer(game->app)).uploaded_bytes, 0);
    assert_logged(game, "");
}

static void the_example_is_played_reloaded_and_run_from_a_pack(void **state)
{
    (void)state;
    test_memory memory = {0};
    test_game *game = ui_game_create(FOLDER, NULL, &memory);
    play_and_reload(game);

    char pack[128];
    snprintf(pack, sizeof pack, "%s/game.pack", game->top);
    if (!vela_cook(game->assets, &(vela_cook_desc){pack}, NULL, &game->error))
        fail_msg("%s\n%s", game->error.message, game->log);
    test_game *shipped = ui_game_create(NULL, pack, &memory);
    game_destroy(game);

    start(shipped);
    press(shipped, VELA_GAMEPAD_SOUTH);
    chase(shipped, "Star", STATE ".score > 0");
    assert_true(count_hearts(shipped) > 0);
    press(shipped, VELA_GAMEPAD_START);
    press(shipped, VELA_GAMEPAD_DOWN);
    press(shipped, VELA_GAMEPAD_SOUTH);
    assert_evaluates(shipped, STATE ".screen", "over");
    assert_logged(shipped, "");
    game_destroy(shipped);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_is_played_reloaded_and_run_from_a_pack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
