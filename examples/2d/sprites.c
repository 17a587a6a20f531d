/* A wall and coins from an atlas, lit by a torch that moves and by a beam. */
#include <math.h>

#include "examples/2d/run.h"

enum {
    COINS = 7
};

static vela_node coins[COINS], torch;

static vela_node add_sprite(vela_scene *scene, vela_asset image, vela_vec3 at, vela_error *error)
{
    vela_sprite sprite = {{image, .pixelated = true}, .pixels_per_metre = 16, .lit = true};
    vela_node node = vela_node_create(scene, &(vela_node_desc){.position = at}, error);
    return node.id && vela_node_set_sprite(scene, node, &sprite, error) ? node : (vela_node){0};
}

static bool set_up(vela_app *app, vela_error *error)
{
    vela_scene *scene = vela_app_scene(app);
    vela_asset wall = vela_asset_load(vela_app_assets(app), "/dungeon.atlas#image/wall", error);
    vela_asset coin = vela_asset_load(vela_app_assets(app), "/dungeon.atlas#image/coin", error);
    vela_camera camera = {.design_size = {12.5f, 7}, .clear = VELA_CLEAR_COLOR, .no_post = true};
    bool ok = wall.id && coin.id &&
              vela_node_create(scene, &(vela_node_desc){.camera = &camera}, error).id;
    for (int y = -4; y <= 4; y++)
        for (int x = -7; ok && x <= 7; x++)
            ok = add_sprite(scene, wall, (vela_vec3){(float)x, (float)y, -1}, error).id;
    for (int i = 0; ok && i < COINS; i++) {
        vela_vec3 at = {1.4f * (float)(i - 3), 1.6f * sinf((float)i * 0.55f) - 1.4f};
        ok = (coins[i] = add_sprite(scene, coin, at, error)).id;
    }

    vela_node_desc corner = {.position = {6, 3.4f},
                             .rotation = vela_quat_axis_angle((vela_vec3){0, 0, 1}, 4)};
    vela_light_2d flame = {{2.4f, 1.2f, 0.45f}, 5.5f},
                  beam = {{0.5f, 1.1f, 2.6f}, 10, 2, 0.2f, 0.4f};
    return ok && (torch = vela_node_create(scene, NULL, error)).id &&
           vela_node_set_light_2d(scene, torch, &flame, error) &&
           vela_node_set_light_2d(scene, vela_node_create(scene, &corner, error), &beam, error) &&
           vela_renderer_set_value(vela_app_renderer(app), "/sprites/ambient",
                                   (float[]){0.03f, 0.03f, 0.05f}, 3, error);
}

static void update(const vela_frame *frame, void *user)
{
    (void)user;
    float time = (float)frame->time;
    vela_node_set_position(frame->scene, torch, (vela_vec3){-3 * cosf(time / 2), sinf(time)});
    for (uint32_t i = 0; i < COINS; i++)
        vela_node_sprite(frame->scene, coins[i])->image.frame = i + (uint32_t)(8 * time);
}

int main(int count, char **arguments)
{
    return run(set_up, update, count > 1 ? arguments[1] : NULL);
}
