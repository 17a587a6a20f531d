#include "tests/trigger/world.h"

#include <stdio.h>
#include <vela/shapes.h>

#include "tests/support/test.h"

static void record(void *user, vela_log_level level, const char *message)
{
    world *place = user;
    vela_text_printf(level == VELA_LOG_INFO ? &place->log : &place->faults, "%s\n", message);
}

void world_open(world *place, const char *source)
{
    vela_error error = {0};
    *place = (world){0};
    vela_text_append(&place->log, "");
    vela_text_append(&place->faults, "");
    vela_logger logger = {record, place};
    place->assets =
        vela_assets_create(&(vela_assets_desc){.folder = source, .logger = logger}, &error);
    vela_scene *scene = place->scene = vela_scene_create(&(vela_scene_desc){place->assets}, &error);
    place->owner = vela_node_create(scene, &(vela_node_desc){"Owner"}, &error);
    vela_node_create(scene, &(vela_node_desc){"A", place->owner}, &error);
    vela_node_create(scene, &(vela_node_desc){"B", place->owner, {1, 0, 0}}, &error);
    vela_node_create(
        scene, &(vela_node_desc){"Wall", .mesh = vela_mesh_box(place->assets, 4, 4, 1, &error)},
        &error);
    const int32_t points = 10;
    vela_component_desc health = {"health", sizeof points,
                                  .fields = &(vela_field){"points", VELA_FIELD_INT32},
                                  .field_count = 1};
    vela_graph *graph = vela_scene_graph(scene);
    vela_component_set(graph, place->owner, vela_component_register(graph, &health, &error),
                       &points, &error);
    assert_string_equal(error.message, "");
    place->desc = (vela_triggers_desc){scene, .seed = 5, .logger = logger};
}

void world_close(world *place)
{
    vela_scene_destroy(place->scene);
    vela_assets_destroy(place->assets);
    vela_text_free(&place->log);
    vela_text_free(&place->faults);
}

bool trigger_shout(const vela_trigger_context *context, const vela_trigger_value *arguments,
                   vela_trigger_value *result, vela_error *error)
{
    (void)context, (void)error;
    static char loud[300];
    snprintf(loud, sizeof loud, "%s%.*s", arguments[0].text, (int)arguments[1].number, "!!!!");
    result->text = loud;
    return true;
}
