#include "cli/studio.h"

static void update(const vela_frame *frame, void *user)
{
    cli_studio *studio = user;
    if (vela_key_pressed(frame->input, VELA_KEY_ESCAPE))
        vela_app_quit(frame->app);
    if (studio->played != vela_assets_revision(frame->assets))
        cli_studio_play(studio, NULL); /* A reload may take the clip away, and bring it back. */
    if (studio->camera) {
        cli_studio_find_camera(studio); /* A reload may take it away, and bring it back. */
        return;
    }
    if (vela_key_pressed(frame->input, VELA_KEY_F))
        cli_studio_frame(studio);
    vela_orbit_control(&studio->orbit, frame);
    vela_orbit_apply(&studio->orbit, frame->scene, studio->orbit_camera, frame->error);
}

static bool run(int argc, char **argv, vela_error *error)
{
    cli_studio_options options = {0};
    cli_syntax syntax = {&cli_view, 1, 1, {CLI_STUDIO_OPTIONS(options)}};
    options.file = cli_parse(&syntax, argc, argv)[0];

    cli_studio studio;
    bool done = cli_studio_open(&studio, &cli_view, &options, false, error) &&
                vela_app_run(studio.app, update, &studio, error);
    vela_app_destroy(studio.app);
    return done;
}

const cli_command cli_view = {
    .name = "view",
    .synopsis = "FILE [OPTION...]",
    .summary = "show a model in a window",
    .details =
        "Shows a model in a window, and plays its animation. Drag with the left button to\n"
        "orbit, and with the right or middle one to pan. The wheel zooms, F frames the model\n"
        "again, and Escape quits.\n"
        "Saving the model, or a file that it uses, shows the change at once.",
    .run = run,
};
