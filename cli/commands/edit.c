/* vela edit: the editor. */
#include <vela/editor.h>
#include <vela/vela.h>

#include "cli/command.h"
#include "cli/model.h"

typedef struct session {
    vela_editor *editor;
    vela_scripts *scripts; /* While it plays. */
} session;

#ifdef CLI_HAS_SCRIPTS
/* Scripts leave their component behind, which layers then can set, although nothing runs. */
static bool prepare(void *user, vela_app *app, vela_error *error)
{
    (void)user;
    vela_scripts *scripts = vela_scripts_create_bare(&(vela_scripts_desc){app}, error);
    vela_scripts_destroy(scripts);
    return scripts;
}

/* A main script builds its own world, so beside a scene's nodes it would make them twice. */
static bool start_main(const session *self, vela_scene *scene, vela_error *error)
{
    static const char *const usual[] = {"/main.ts", "/main.tsx", "/main.js", "/main.jsx"};
    const vela_graph *graph = vela_scene_graph(scene);
    vela_assets *assets = vela_scene_assets(scene);
    vela_asset main = {0};
    if (vela_graph_vertex_count(graph) >
        vela_component_count(graph, vela_scene_builtins(scene)->generated))
        return true;
    for (size_t i = 0; !main.id && i < sizeof usual / sizeof *usual; i++)
        main = vela_asset_request(assets, usual[i], 0, NULL);
    if (!main.id)
        return true;
    vela_node node = vela_node_create(scene, &(vela_node_desc){"Main"}, error);
    bool ok = node.id && vela_scripts_attach(self->scripts, node, main, error);
    vela_asset_release(assets, main, NULL);
    return ok;
}

/* Each play has scripts of its own, so that no timer or variable outlasts it. */
static bool play(void *user, vela_app *app, bool playing, vela_error *error)
{
    session *self = user;
    vela_logger logger = vela_editor_logger(self->editor);
    vela_triggers_desc triggers = {.scene = vela_app_scene(app), .logger = logger};
    if (playing &&
        (self->scripts = vela_scripts_create_bare(
             &(vela_scripts_desc){app, .hide_errors = true, .logger = logger}, error)) &&
        vela_scripts_add_ui(self->scripts, app, NULL, error) &&
        vela_scripts_add_triggers(self->scripts, &triggers, NULL, 0, error) &&
        start_main(self, triggers.scene, error))
        return true;
    vela_scripts_destroy(self->scripts);
    self->scripts = NULL;
    return !playing;
}
#endif

static bool run(int argc, char **argv, vela_error *error)
{
    session self = {0};
    vela_editor_desc desc = {.register_importers = cli_register_importers, .user = &self};
#ifdef CLI_HAS_SCRIPTS
    desc.prepare = prepare;
    desc.play = play;
#endif
    cli_syntax syntax = {
        .command = &cli_edit,
        .least_operands = 1,
        .most_operands = 1,
        .options = {{"scene", "PATH", "the layer to open or create, within DIR", &desc.scene}},
    };
    desc.app.assets = cli_parse(&syntax, argc, argv)[0];
    vela_editor *editor = self.editor = vela_editor_create(&desc, error);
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
