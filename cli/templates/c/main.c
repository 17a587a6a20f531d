/* Collect the coins. W, A, S and D or the left stick move, P pauses, and F11 fills the screen. */
#include <vela/vela.h>

typedef struct game {
    vela_node player, coins;
    int collected;
} game;

/* The rules, 60 times a second at any frame rate. What they move is drawn smoothly. */
static void fixed_update(const vela_frame *frame, void *user)
{
    game *state = user;
    vela_vec2 move = vela_action_vector(frame->input, "move");
    float distance = 6 * frame->dt;
    vela_node_translate(frame->scene, state->player,
                        (vela_vec3){move.x * distance, 0, move.y * distance});

    vela_graph *graph = vela_scene_graph(frame->scene);
    vela_vec3 player = vela_node_world_position(frame->scene, state->player);
    for (vela_node coin = vela_vertex_first_child(graph, state->coins), next; coin.id;
         coin = next) {
        next = vela_vertex_next_sibling(graph, coin);
        vela_node_rotate(frame->scene, coin, (vela_vec3){0, 1, 0}, 3 * frame->dt);
        vela_vec3 gap = vela_vec3_subtract(vela_node_world_position(frame->scene, coin), player);
        if (vela_vec3_length(gap) > 1)
            continue;
        vela_node_destroy(frame->scene, coin, frame->error);
        state->collected++;
        if (!vela_vertex_first_child(graph, state->coins).id)
            printf("Won in %.2f seconds\n", frame->time);
    }
}

/* Once a frame, even while paused: menus, the camera and the HUD. */
static void update(const vela_frame *frame, void *user)
{
    const game *state = user;
    vela_app *app = frame->app;
    bool paused = vela_app_time_scale(app) == 0;
    if (vela_action_pressed(frame->input, "pause"))
        vela_app_set_time_scale(app, paused ? 1 : 0, frame->error);
    if (vela_key_pressed(frame->input, VELA_KEY_F11))
        vela_app_set_fullscreen(app, !vela_app_is_fullscreen(app), frame->error);

    vela_canvas *canvas = vela_renderer_canvas(vela_app_renderer(app), frame->error);
    vela_draw_textf(canvas, (vela_vec2){20, 20}, NULL, "Coins: %d%s", state->collected,
                    paused ? " (paused)" : "");
}

static bool set_up(vela_app *app, game *state, vela_error *error)
{
    vela_scene *scene = vela_app_scene(app);
    vela_node_desc level = {.name = "Game"};
    level.prefab = vela_asset_load(vela_app_assets(app), "/level.usda", error);
    if (error->code || !vela_node_create(scene, &level, error).id)
        return false;
    state->player = vela_scene_find(scene, "/Game/Level/Player");
    state->coins = vela_scene_find(scene, "/Game/Level/Coins");
    if (!state->player.id || !state->coins.id)
        return vela_error_set(error, VELA_ERROR_NOT_FOUND, "level.usda needs a Player and Coins");

    vela_input *input = vela_app_input(app);
    return vela_action_add(input, "move", "W/A/S/D, Up/Left/Down/Right, Left Stick", error) &&
           vela_action_add(input, "pause", "P, Gamepad Start", error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app_desc desc = {.title = "NEW_GAME", .fixed_update = fixed_update};
    vela_app *app = vela_game_create(&desc, argc, argv, &error);
    game state = {0};
    bool ok = app && set_up(app, &state, &error) && vela_app_run(app, update, &state, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
