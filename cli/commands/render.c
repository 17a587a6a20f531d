#include <string.h>
#include <strings.h>
#include <vela/png.h>

#include "cli/studio.h"

static bool draw(vela_app *app, const char *output, vela_error *error)
{
    if (!vela_app_step(app, NULL, NULL, error))
        return false;
    const vela_texture *picture = vela_app_read_pixels(app, error);
    return picture && vela_texture_write_png(picture, output, error);
}

static bool run(int argc, char **argv, vela_error *error)
{
    cli_studio_options options = {0};
    const char *output = NULL;
    cli_syntax syntax = {
        .command = &cli_render,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"output", "OUT.png", "the picture to write", &output, 'o'},
                    CLI_STUDIO_OPTIONS(options)},
    };
    options.file = cli_parse(&syntax, argc, argv)[0];
    if (!output)
        cli_misuse(&cli_render, "-o OUT.png is missing");
    /* This also keeps a slip of the hand from replacing the model. */
    const char *extension = strrchr(output, '.');
    if (!extension || strcasecmp(extension, ".png") != 0)
        cli_misuse(&cli_render, "the output is a PNG, but its name is '%s'", output);

    cli_studio studio;
    bool done = cli_studio_open(&studio, &cli_render, &options, true, error) &&
                draw(studio.app, output, error);
    vela_app_destroy(studio.app);
    return done;
}

const cli_command cli_render = {
    .name = "render",
    .synopsis = "FILE -o OUT.png [OPTION...]",
    .summary = "draw a model to a PNG, with no window",
    .details = "Draws a model to a PNG. It needs no display. The default camera frames the model\n"
               "from the front (+Z), a little above and to the right. With '--sky none' the\n"
               "background is transparent.",
    .run = run,
};
