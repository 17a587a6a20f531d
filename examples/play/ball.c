/* Fixed steps and actions. The ball moves only ten times a second, and is still drawn smoothly.
 * Click to look with the mouse, and press Escape to stop. R rebinds the jump, which is saved. */
#include <math.h>
#include <vela/vela.h>

typedef struct game {
    vela_node ball, camera;
    float rise, yaw;
    const char *bindings;
    bool was_listening;
} game;

static void fixed_update(const vela_frame *frame, void *user)
{
    game *state = user;
    vela_vec3 at = vela_node_transform(frame->scene, state->ball).position;
    vela_vec2 move = vela_action_vector(frame->input, "move");
    state->rise -= 15 * frame->dt;
    if (vela_action_pressed(frame->input, "jump") && at.y <= 0)
        state->rise = 7;
    vela_vec3 velocity = vela_quat_rotate(vela_quat_axis_angle((vela_vec3){0, 1, 0}, state->yaw),
                                          (vela_vec3){5 * move.x, state->rise, 5 * move.y});
    at = vela_vec3_add(at, vela_vec3_scale(velocity, frame->dt));
    at.y = fmaxf(at.y, 0);
    if (fmaxf(fabsf(at.x), fabsf(at.z)) > 10)
        vela_node_teleport(frame->scene, state->ball, (vela_vec3){0});
    else
        vela_node_set_position(frame->scene, state->ball, at);
}

static void update(const vela_frame *frame, void *user)
{
    game *state = user;
    vela_input *input = vela_app_input(frame->app);
    if (vela_action_pressed(input, "capture") || vela_action_pressed(input, "release"))
        vela_app_set_mouse_captured(frame->app, vela_action_pressed(input, "capture"),
                                    frame->error);
    if (vela_app_is_mouse_captured(frame->app))
        state->yaw -= 3 * vela_action_axis(input, "look") * frame->dt;
    vela_vec3 ball = vela_node_world_position(frame->scene, state->ball);
    vela_vec3 behind = {7 * sinf(state->yaw), 3, 7 * cosf(state->yaw)};
    vela_node_set_position(frame->scene, state->camera, vela_vec3_add(ball, behind));
    vela_node_look_at(frame->scene, state->camera, ball);

    if (vela_action_pressed(input, "rebind"))
        vela_action_listen(input, "jump", 0, frame->error);
    bool listening = vela_actions_are_listening(input);
    if (state->was_listening && !listening)
        vela_actions_save(input, state->bindings, frame->error);
    state->was_listening = listening;
    vela_canvas *canvas = vela_renderer_canvas(vela_app_renderer(frame->app), frame->error);
    vela_draw_textf(canvas, (vela_vec2){20, 20}, NULL, "Jump: %s",
                    listening ? "press anything" : vela_action_prompt(input, "jump").text);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app_desc desc = {.title = "Vela play", .fixed_update = fixed_update, .step_rate = 10};
    vela_app *app =
        vela_app_read_arguments(&desc, argc, argv, &error) ? vela_app_create(&desc, &error) : NULL;
    if (!app)
        return vela_error_print(&error);

    vela_input *input = vela_app_input(app);
    vela_action_add(input, "move", "W/A/S/D, Left Stick", &error);
    vela_action_add(input, "look", "Mouse, Right Stick", &error);
    vela_action_add(input, "jump", "Space, Gamepad South", &error);
    vela_action_add(input, "capture", "Mouse Left, Gamepad Start", &error);
    vela_action_add(input, "release", "Escape", &error);
    vela_action_add(input, "rebind", "R", &error);
    game state = {.bindings = vela_app_save_path(app, "bindings.yaml", &error)};
    if (state.bindings)
        vela_actions_load(input, state.bindings, &error);

    vela_scene *scene = vela_app_scene(app);
    vela_assets *assets = vela_app_assets(app);
    vela_asset ball = vela_mesh_sphere(assets, 0.5f, &error);
    vela_asset ground = vela_mesh_box(assets, 20, 1, 20, &error);
    vela_node_create(scene, &(vela_node_desc){.mesh = ground, .position.y = -1}, &error);
    state.ball = vela_node_create(scene, &(vela_node_desc){.mesh = ball}, &error);
    state.camera = vela_node_create(scene, &(vela_node_desc){.camera = &(vela_camera){0}}, &error);

    bool ok = !error.code && vela_app_run(app, update, &state, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
