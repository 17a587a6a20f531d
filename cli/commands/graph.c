#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <vela/graphviz.h>
#include <vela/project.h>
#include <vela/trigger_graph.h>

#include "cli/model.h"
#include "cli/studio.h"

static bool write_scene(const cli_model *model, vela_error *error)
{
    vela_graph_legend desc = {.title = "scene"};
    return vela_graph_show(vela_scene_graph(model->scene), &desc, vela_graphviz_viewer(stdout),
                           error);
}

static bool write_assets(const cli_model *model, vela_error *error)
{
    return vela_assets_show_graph(model->assets, vela_graphviz_viewer(stdout), error);
}

/* These graphs exist once the model is loaded, and need no OpenGL. */
static bool load_and_write(bool (*write)(const cli_model *, vela_error *), const char *file,
                           vela_error *error)
{
    cli_model model;
    bool done = cli_model_open(&model, file, error) && write(&model, error);
    cli_model_close(&model);
    return done;
}

/* Nobody sees the picture, and on software OpenGL its pixels are most of the work. */
static const char *size_for(const char *kind)
{
    static const char *const indifferent[] = {"content", "executor", "shader", "root-signature"};
    for (size_t i = 0; i < sizeof indifferent / sizeof *indifferent; i++)
        if (strcmp(kind, indifferent[i]) == 0)
            return "128x72";
    return NULL;
}

static bool draw_and_write(const char *kind, const cli_studio_options *options, vela_error *error)
{
    cli_studio studio;
    vela_graph_viewer viewer = vela_graphviz_viewer(stdout);
    bool done =
        cli_studio_open(&studio, &cli_graph, options, true, error) &&
        vela_app_step(studio.app, NULL, NULL, error) &&
        (strcmp(kind, "task") == 0
             ? vela_task_graph_show(vela_app_tasks(studio.app), viewer, error)
             : vela_renderer_show_graph(vela_app_renderer(studio.app), kind, viewer, error));
    vela_app_destroy(studio.app);
    return done;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool scan_and_write(const char *folder, vela_error *error)
{
    vela_assets *assets = vela_assets_create(&(vela_assets_desc){.folder = folder}, error);
    bool done = assets && cli_register_importers(assets, error) &&
                vela_assets_scan(assets, &(vela_scan_desc){.links = true}, error) &&
                vela_assets_show_graph(assets, vela_graphviz_viewer(stdout), error);
    vela_assets_destroy(assets);
    return done;
}

static bool write_trigger(const char *file, vela_error *error)
{
    vela_trigger_graph *graph = vela_trigger_graph_create(&(vela_trigger_graph_desc){file}, error);
    bool done = graph && vela_trigger_graph_show(graph, vela_graphviz_viewer(stdout), error);
    vela_trigger_graph_destroy(graph);
    return done;
}

static const char **role_of(const char *file, cli_studio_options *options)
{
    const char *extension = strrchr(file, '.');
    if (extension && strcasecmp(extension, ".executors") == 0)
        return &options->executors;
    return extension && strcasecmp(extension, ".pipeline") == 0 ? &options->pipeline
                                                                : &options->file;
}

static bool run(int argc, char **argv, vela_error *error)
{
    cli_studio_options options = {0};
    cli_syntax syntax = {&cli_graph, 1, 2, {CLI_PIPELINE_OPTION(options)}};
    char **operands = cli_parse(&syntax, argc, argv);
    if (operands[1])
        *role_of(operands[1], &options) = operands[1];
    if (strcmp(operands[0], "asset") == 0 && is_folder(operands[1]))
        return scan_and_write(operands[1], error);
    if (strcmp(operands[0], "trigger") == 0)
        return write_trigger(operands[1], error);
    if (strcmp(operands[0], "scene") == 0)
        return load_and_write(write_scene, operands[1], error);
    if (strcmp(operands[0], "asset") == 0)
        return load_and_write(write_assets, operands[1], error);
    options.size = size_for(operands[0]);
    for (uint32_t i = 0; vela_renderer_graph_kind(i); i++)
        if (strcmp(operands[0], vela_renderer_graph_kind(i)) == 0 ||
            strcmp(operands[0], "task") == 0)
            return draw_and_write(operands[0], &options, error);
    cli_misuse(&cli_graph, "unknown kind of graph '%s'", operands[0]);
}

const cli_command cli_graph = {
    .name = "graph",
    .synopsis = "KIND [FILE|DIR]",
    .summary = "print one of the engine's graphs for Graphviz",
    .details =
        "Prints a graph as Graphviz text, for a model or else for an empty scene. From\n"
        "task on, they are as they stand after one frame, and need OpenGL.\n\n"
        "  scene               nodes and their components\n"
        "  asset               files, their parts, and what uses what; or DIR's files\n"
        "  trigger             the nodes and wires of FILE, which is a .trigger\n"
        "  task                a frame's work\n"
        "  executor            lanes, devices and their queues; FILE may be an .executors file\n"
        "  content             meshes, materials and textures, and where each is\n"
        "  render-queue        what is drawn, in order\n"
        "  shader              the modules of the richest shader\n"
        "  root-signature      programs, with the offsets and bindings that they share\n"
        "  value               shader globals, and where each goes\n"
        "  render-dependency   passes, and what they read and write; FILE may be a .pipeline\n"
        "  resource            textures and buffers, and their state\n"
        "  render              the passes that run, bound to cameras, queues and resources",
    .run = run,
};
