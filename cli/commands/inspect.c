#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <vela/algorithm.h>
#include <vela/path.h>

#include "cli/command.h"
#include "cli/model.h"

/* Deeper levels are numbered, or the output for a long chain would grow with its square. */
#define DEEPEST_INDENT 32

/* A name must not be able to break its line, or command the terminal. */
static void print_text(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            printf("\\x%02x", *at);
        else
            putchar(*at);
    }
}

static void print_mesh(const vela_mesh *mesh)
{
    uint64_t triangles = 0, vertices = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const vela_primitive *primitive = &mesh->primitives[i];
        uint32_t corners = primitive->indices ? primitive->index_count : primitive->vertex_count;
        triangles += primitive->topology == VELA_TRIANGLES ? corners / 3 : 0;
        vertices += primitive->vertex_count;
    }
    printf("  [mesh, triangles: %" PRIu64 ", vertices: %" PRIu64 "]", triangles, vertices);
}

static void print_camera(const vela_graph *graph, vela_node node)
{
    char path[4096];
    vela_vertex_path(graph, node, path, sizeof path);
    printf("  [camera: ");
    print_text(path);
    printf("]");
}

static vela_visit print_node(void *user, vela_node node, uint32_t depth)
{
    static const char *const light_types[] = {[VELA_LIGHT_DIRECTIONAL] = "directional",
                                              [VELA_LIGHT_POINT] = "point",
                                              [VELA_LIGHT_SPOT] = "spot"};
    const cli_model *model = user;
    const vela_graph *graph = vela_scene_graph(model->scene);
    const vela_scene_components *builtins = vela_scene_builtins(model->scene);
    if (depth <= DEEPEST_INDENT)
        printf("%*s", 2 * (int)depth, "");
    else
        printf("%*s(level %u) ", 2 * DEEPEST_INDENT, "", depth);
    const char *name = vela_vertex_name(graph, node);
    print_text(*name ? name : "(unnamed)");

    const vela_mesh_instance *instance = vela_component_get(graph, node, builtins->mesh);
    const vela_light *light = vela_component_get(graph, node, builtins->light);
    const vela_mesh *mesh = instance ? vela_asset_mesh(model->assets, instance->mesh) : NULL;
    if (mesh)
        print_mesh(mesh);
    else if (instance)
        printf("  [mesh: missing]");
    if (vela_component_get(graph, node, builtins->camera))
        print_camera(graph, node);
    if (light)
        printf("  [%s light]", light_types[light->type]);
    printf("\n");
    return VELA_VISIT_CONTINUE;
}

static bool print_tree(cli_model *model, vela_error *error)
{
    const vela_graph *graph = vela_scene_graph(model->scene);
    vela_visitor visitor = {.enter = print_node, .user = model};
    return vela_graph_depth_first(graph, (vela_node){0}, &(vela_follow){.ownership = true},
                                  &visitor, error);
}

/* Measuring leaves out a vertex that is NaN, as infinity times zero is. */
static bool has_overflowed(vela_scene_measure measure)
{
    vela_vec3 low = measure.bounds.min, high = measure.bounds.max;
    if (vela_box_is_empty(measure.bounds))
        return measure.triangles > 0;
    return !isfinite((double)low.x + low.y + low.z + high.x + high.y + high.z);
}

static bool report(cli_model *model, const char *file, bool json, vela_error *error)
{
    vela_scene_measure measure = vela_node_measure(model->scene, (vela_node){0});
    vela_box box = vela_box_is_empty(measure.bounds) ? (vela_box){0} : measure.bounds;
    uint32_t animations = vela_asset_prefab(model->assets, model->prefab)->clip_count;
    if (has_overflowed(measure))
        return vela_error_set(error, VELA_ERROR_LIMIT,
                              "%s: its positions in the world are too large for a float", file);
    if (json) {
        printf("{\"triangles\": %" PRIu64 ", \"bounds\": {\"min\": [%.9g, %.9g, %.9g], "
               "\"max\": [%.9g, %.9g, %.9g]}, \"animations\": %u}\n",
               measure.triangles, box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z,
               animations);
        return true;
    }
    if (!print_tree(model, error))
        return false;
    printf("\nnodes: %u\ntriangles: %" PRIu64 "\nanimations: %u\n"
           "bounds: (%g, %g, %g) to (%g, %g, %g)\n",
           vela_graph_vertex_count(vela_scene_graph(model->scene)), measure.triangles, animations,
           box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
    return true;
}

static bool run(int argc, char **argv, vela_error *error)
{
    const char *json = NULL;
    cli_syntax syntax = {&cli_inspect, 1, 1, {{"json", NULL, "only the totals, as JSON", &json}}};
    const char *file = cli_parse(&syntax, argc, argv)[0];

    cli_model model;
    bool done = cli_model_open(&model, file, error) && report(&model, file, json, error);
    cli_model_close(&model);
    return done;
}

const cli_command cli_inspect = {
    .name = "inspect",
    .synopsis = "FILE [--json]",
    .summary = "print a model's tree and totals",
    .details = "Loads a model into a scene, and prints its tree and totals. Triangles count every\n"
               "instance. Bounds are those of the vertices in world space, before skinning,\n"
               "morphing or animation. It needs no OpenGL.",
    .run = run,
};
