/* A bee circles its hive, and Space rings a bell there. Give the path of a file for music. */
#include <math.h>
#include <vela/vela.h>

enum {
    RATE = 48000,
};

typedef struct garden {
    vela_node bee;
    vela_asset bell;
} garden;

/* A second of a tone and its overtones. With a whole number of waves it loops without a seam. */
static vela_asset make_tone(vela_assets *assets, float hertz, int overtones, float decay,
                            vela_error *error)
{
    static int16_t samples[RATE];
    for (int i = 0; i < RATE; i++) {
        float time = (float)i / RATE, sum = 0;
        for (int n = 1; n <= overtones; n++)
            sum += sinf(vela_radians(360) * hertz * (float)n * time) / (float)n;
        samples[i] = (int16_t)(5000 * sum * expf(-decay * time));
    }
    return vela_sound_create(assets, &(vela_sound){samples, RATE}, error);
}

static void update(const vela_frame *frame, void *user)
{
    garden *game = user;
    float angle = (float)frame->time;
    vela_node_set_position(frame->scene, game->bee,
                           (vela_vec3){6 * sinf(angle), 1, 6 * cosf(angle)});
    vela_node_sound(frame->scene, game->bee)->pitch = 1 + 0.05f * sinf(5 * angle);
    if (vela_key_pressed(frame->input, VELA_KEY_SPACE))
        vela_sound_play_at(frame->app, game->bell, (vela_vec3){0, 1, 0}, NULL, frame->error);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){.title = "Beehive"}, &error);
    if (!app)
        return vela_error_print(&error);

    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_node_desc eye = {.position = {0, 1.5f, 9}, .camera = &(vela_camera){0}};
    vela_node_desc hive = {.mesh = vela_mesh_capsule(assets, 0.8f, 2.2f, &error)};
    vela_node_desc bee = {.mesh = vela_mesh_sphere(assets, 0.15f, &error)};
    vela_node_create(scene, &eye, &error);
    vela_node_create(scene, &hive, &error);
    garden game = {vela_node_create(scene, &bee, &error), make_tone(assets, 880, 3, 7, &error)};

    vela_sound_source buzz = {make_tone(assets, 170, 12, 0, &error), .loop = true,
                              .near_distance = 3};
    vela_node_set_sound(scene, game.bee, &buzz, &error);
    vela_asset music = argc > 1 ? vela_asset_load_file(assets, argv[1], &error) : (vela_asset){0};
    if (music.id)
        vela_music_play(app, music, &(vela_music_desc){.volume = 0.5f, .fade = 2}, &error);

    bool ok = !error.code && vela_app_run(app, update, &game, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
