/* vela edit: the editor. */
#include <vela/editor.h>

#include "cli/command.h"
#include "cli/model.h"

static bool run(int argc, char **argv, vela_error *error)
{
    vela_editor_desc desc = {.app.hot_reload = true, .register_importers = cli_register_importers};
    cli_syntax syntax = {
        .command = &cli_edit,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"scene", "PATH", "the layer to open or create, within DIR", &desc.scene}},
    };
    desc.app.assets = cli_parse(&syntax, argc, argv)[0];
    vela_editor *editor = vela_editor_create(&desc, error);
    while (editor && vela_editor_step(editor, error))
        continue;
    vela_editor_destroy(editor);
    return !error->code;
}

const cli_command cli_edit = {
    .name = "edit",
    .synopsis = "DIR [OPTION...]",
    .summary = "edit a project's scenes",
    .details = "Opens main.usda, or else the first layer in DIR, or else a new scene.",
    .run = run,
};
