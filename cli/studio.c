#include "cli/studio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vela/executor.h>
#include <vela/path.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>

#include "cli/model.h"
#include "cli/motion.h"

static void read_size(const cli_command *command, const char *text, vela_app_desc *desc)
{
    int length = 0;
    sscanf(text, "%9u%*1[xX]%9u%n", &desc->width, &desc->height, &length);
    if (length == 0 || text[length] || desc->width - 1 >= VELA_MAX_PICTURE_SIDE ||
        desc->height - 1 >= VELA_MAX_PICTURE_SIDE)
        cli_misuse(command, "--size takes WxH, each from 1 to %u, not '%s'", VELA_MAX_PICTURE_SIDE,
                   text);
}

static float read_time(const cli_command *command, const char *text)
{
    char *end;
    float time = strtof(text, &end);
    if (end == text || *end || !isfinite(time) || time < 0)
        cli_misuse(command, "--time takes seconds, from zero up, not '%s'", text);
    return time;
}

bool cli_studio_play(cli_studio *studio, vela_error *error)
{
    vela_scene *scene = vela_app_scene(studio->app);
    studio->played = vela_assets_revision(vela_app_assets(studio->app));
    if (!cli_play(scene, studio->model, studio->clip, error))
        return false;
    if (studio->holds)
        cli_hold(scene, studio->model, studio->time);
    return true;
}

bool cli_studio_find_camera(cli_studio *studio)
{
    vela_scene *scene = vela_app_scene(studio->app);
    const vela_graph *graph = vela_scene_graph(scene);
    vela_node node =
        vela_graph_find(graph, studio->model, studio->camera + (studio->camera[0] == '/'));
    bool found = vela_component_get(graph, node, vela_scene_builtins(scene)->camera);
    vela_app_view(studio->app)->camera = found ? node : (vela_node){0};
    return found;
}

static bool use_model_camera(cli_studio *studio, const cli_studio_options *options,
                             vela_error *error)
{
    return cli_studio_find_camera(studio) ||
           vela_error_set(error, VELA_ERROR_NOT_FOUND,
                          "%s: there is no camera at '%s'; 'vela inspect' lists them",
                          options->file, options->camera);
}

void cli_studio_frame(cli_studio *studio)
{
    vela_scene *scene = vela_app_scene(studio->app);
    const vela_view *view = vela_app_view(studio->app);
    float aspect = (float)view->width / (float)view->height;
    /* Floats are finest near zero: a survey a thousand kilometres out would shake and break up. */
    vela_node_set_position(scene, studio->model, (vela_vec3){0});
    vela_box placed = cli_bounds_in_motion(scene, studio->model);
    vela_vec3 centre = vela_orbit_frame(placed, aspect).target;
    vela_node_set_position(scene, studio->model, vela_vec3_scale(centre, -1));
    studio->orbit = vela_orbit_frame(cli_bounds_in_motion(scene, studio->model), aspect);
    if (studio->holds)
        cli_hold(scene, studio->model, studio->time);
}

/* A material or an effect is shown on a ball. */
static bool describe_model(vela_assets *assets, const char *file, vela_node_desc *desc,
                           vela_error *error)
{
    vela_asset asset = cli_load(assets, file, error);
    vela_asset_type type = vela_asset_type_of(assets, asset);
    if (type != VELA_ASSET_MATERIAL && type != VELA_ASSET_EFFECT)
        return asset.id && (desc->prefab = cli_model_load(assets, file, error)).id;
    vela_material material = vela_material_default();
    material.effect = asset;
    desc->material =
        type == VELA_ASSET_EFFECT ? vela_material_create(assets, &material, error) : asset;
    return desc->material.id && (desc->mesh = vela_mesh_sphere(assets, 1, error)).id;
}

static bool add_model(cli_studio *studio, const char *file, vela_error *error)
{
    vela_node_desc desc = {"Model"};
    if (describe_model(vela_app_assets(studio->app), file, &desc, error))
        studio->model = vela_node_create(vela_app_scene(studio->app), &desc, error);
    return studio->model.id;
}

static bool use_orbit_camera(cli_studio *studio, vela_error *error)
{
    vela_scene *scene = vela_app_scene(studio->app);
    vela_view *view = vela_app_view(studio->app);
    cli_studio_frame(studio);
    studio->orbit_camera = vela_node_create(scene, &(vela_node_desc){.name = "Orbit"}, error);
    view->camera = studio->orbit_camera;
    return view->camera.id && vela_orbit_apply(&studio->orbit, scene, view->camera, error);
}

static bool use_executor_file(vela_app *app, const char *path, vela_error *error)
{
    vela_asset file = vela_asset_load_file(vela_app_assets(app), path, error);
    return file.id && (vela_renderer_use_executor_file(vela_app_renderer(app), file, error) ||
                       vela_error_prefix(error, "%s", path));
}

static bool use_pipeline(vela_app *app, const char *name, vela_error *error)
{
    if (!strpbrk(name, "./"))
        return vela_renderer_use_builtin_pipeline(vela_app_renderer(app), name, error);
    vela_asset file = vela_asset_load_file(vela_app_assets(app), name, error);
    return file.id && vela_renderer_use_pipeline(vela_app_renderer(app), file, error);
}

/* An image brings its own sun, or is meant to have none. */
static bool use_sky(vela_app *app, const char *name, vela_error *error)
{
    vela_view *view = vela_app_view(app);
    if ((view->no_sky = !strcmp(name, "none")))
        return true;
    view->no_default_sun = true;
    view->sky = vela_asset_load_file(vela_app_assets(app), name, error);
    vela_asset_type type = vela_asset_type_of(vela_app_assets(app), view->sky);
    return view->sky.id &&
           (type == VELA_ASSET_SKY || type == VELA_ASSET_TEXTURE ||
            vela_error_set(error, VELA_ERROR_ARGUMENT,
                           "%s: --sky takes a .sky file, a panoramic image or 'none'", name));
}

bool cli_studio_open(cli_studio *studio, const cli_command *command,
                     const cli_studio_options *options, bool headless, vela_error *error)
{
    vela_app_desc desc = {.title = options->file, .headless = headless, .hot_reload = !headless};
    if (options->size)
        read_size(command, options->size, &desc);
    float time = options->time ? read_time(command, options->time) : 0;

    *studio = (cli_studio){.app = vela_app_create(&desc, error),
                           .camera = options->camera,
                           .clip = options->clip,
                           .holds = options->time || headless,
                           .time = time};
    if (!studio->app)
        return false;
    if (options->sky && !use_sky(studio->app, options->sky, error))
        return false;
    if (options->executors && !use_executor_file(studio->app, options->executors, error))
        return false;
    if (options->pipeline && !use_pipeline(studio->app, options->pipeline, error))
        return false;
    if (options->file && !add_model(studio, options->file, error))
        return false;
    vela_app_view(studio->app)->time = time;
    if ((options->time || options->clip || !headless) && !cli_studio_play(studio, error))
        return vela_error_prefix(error, "%s", options->file);
    return options->camera ? use_model_camera(studio, options, error)
                           : use_orbit_camera(studio, error);
}
