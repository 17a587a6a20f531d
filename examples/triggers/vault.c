/* A game whose logic is assets/vault.trigger, exported to C by the build. W, A, S and D steer. */
#include <stdio.h>
#include <vela/vela.h>

extern const vela_trigger_program vault_trigger;

static void update(const vela_frame *frame, void *triggers)
{
    vela_triggers_step(triggers, frame->input, frame->dt);
}

static void hear(void *user, const vela_trigger_message *message)
{
    (void)user;
    printf("%s: %g\n", message->name, message->value);
}

static vela_node build_vault(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_material red = vela_material_default();
    red.base_color = (vela_vec4){0.8f, 0.05f, 0.03f, 1};
    vela_asset paint = vela_material_create(assets, &red, error);
    vela_node vault = vela_node_create(vela_app_scene(app), &(vela_node_desc){"Vault"}, error);
    vela_node_desc things[] = {
        {"Ball",
         vault,
         {3, 0, 3},
         .mesh = vela_mesh_sphere(assets, 0.5f, error),
         .material = paint},
        {"Plate",
         vault,
         {0, -0.45f, 0},
         .mesh = vela_mesh_box(assets, 1.6f, 0.1f, 1.6f, error),
         .material = paint},
        {"Door",
         vault,
         {0, 0.5f, -3},
         .mesh = vela_mesh_box(assets, 3, 2, 0.3f, error),
         .material = paint},
        {"Floor", vault, {0, -0.6f, 0}, .mesh = vela_mesh_box(assets, 10, 0.2f, 10, error)}};
    for (size_t i = 0; i < sizeof things / sizeof *things; i++)
        vela_node_create(vela_app_scene(app), &things[i], error);
    return vault;
}

int main(void)
{
    vela_error error = {0};
    vela_app *app = vela_app_create(&(vela_app_desc){.title = "Vault"}, &error);
    if (!app)
        return vela_error_print(&error);

    vela_node vault = build_vault(app, &error);
    vela_triggers *triggers = vela_triggers_create(
        &(vela_triggers_desc){.scene = vela_app_scene(app), .listener = {hear}}, &error);
    bool ok = !error.code && vela_triggers_attach(triggers, vault, &vault_trigger, &error) &&
              vela_app_run(app, update, triggers, &error);
    vela_triggers_destroy(triggers);
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
