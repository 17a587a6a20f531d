/* T changes the tone curve, B turns bloom off and on, F swaps MSAA for FXAA, and Up and Down change
 * the exposure. */
#include "examples/view/yard.h"

static void set_up(vela_app *app, void *user, vela_error *error)
{
    (void)user;
    const vela_vec3 lights[] = {{120, 20, 4}, {60, 60, 60}, {6, 40, 140}};
    vela_asset tube = vela_mesh_capsule(vela_app_assets(app), 0.04f, 1.2f, error);
    vela_material neon = vela_material_default();
    for (int i = 0; i < 3; i++) {
        neon.emissive = lights[i];
        put(app, tube, neon, (vela_vec3){1.8f * (float)(i - 1), 1.9f, -1}, error);
    }
    vela_view *view = vela_app_view(app);
    view->exposure = -2.5f;
    view->bloom = 0.3f;
}

static void update(const vela_frame *frame, void *user)
{
    (void)user;
    vela_view *view = vela_app_view(frame->app);
    view->exposure += 2 * frame->dt * vela_key_axis(frame->input, VELA_KEY_DOWN, VELA_KEY_UP);
    if (vela_key_pressed(frame->input, VELA_KEY_T))
        view->tone_mapping = (view->tone_mapping + 1) % (VELA_TONE_MAPPING_REINHARD + 1);
    if (vela_key_pressed(frame->input, VELA_KEY_B))
        view->bloom = view->bloom > 0 ? 0 : 0.3f;
    if (vela_key_pressed(frame->input, VELA_KEY_F)) {
        view->fxaa = !view->fxaa;
        view->samples = view->fxaa;
    }
}

int main(int argc, char **argv)
{
    return show_yard(set_up, update, NULL, argc > 1 ? argv[1] : NULL);
}
