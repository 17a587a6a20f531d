/* A level that three people make at once: its layout, animation and lighting are layers of their
 * own, over shared prefabs. Save any of the files while this runs. */
#include <stddef.h>
#include <vela/vela.h>

typedef struct spin {
    float speed; /* Radians a second. The layers set it, as userProperties:spin:speed. */
} spin;

static void turn(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    const spin *spins = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++)
        transforms[i].rotation = vela_quat_normalize(
            vela_quat_multiply(transforms[i].rotation,
                               vela_quat_axis_angle((vela_vec3){0, 0, 1}, spins[i].speed * dt)));
}

static bool start(vela_app *app, vela_error *error)
{
    vela_scene *scene = vela_app_scene(app);
    const vela_field field = {"speed", VELA_FIELD_FLOAT, offsetof(spin, speed)};
    vela_component spins = vela_component_register(
        vela_scene_graph(scene),
        &(vela_component_desc){"spin", sizeof(spin), .fields = &field, .field_count = 1}, error);
    vela_system_desc system = {
        .name = "spin",
        .terms = {{vela_scene_builtins(scene)->transform, VELA_WRITE}, {spins, VELA_READ}},
        .run = turn};
    if (!spins.id || !vela_system_add(scene, &system, error))
        return false;
    vela_node_desc desc = {.prefab = vela_asset_load(vela_app_assets(app), "/farm.usda", error)};
    vela_node farm = desc.prefab.id ? vela_node_create(scene, &desc, error) : (vela_node){0};
    return farm.id &&
           vela_animation_play(scene, farm, &(vela_play_desc){"timeline", .loop = true}, error);
}

int main(void)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(
        &(vela_app_desc){.title = "Layers", .assets = FOLDER, .hot_reload = true}, &error);
    bool ok = app && start(app, &error) && vela_app_run(app, NULL, NULL, &error);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
