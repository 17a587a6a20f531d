/* Runs each graph as JavaScript and as compiled C. The logs, faults and scenes must be the same. */
#include <dlfcn.h>
#include <vela/script_trigger.h>

#include "tests/script/game.h"
#include "tests/trigger/random_graph.h"
#include "tests/trigger/world.h"

enum {
    RANDOM_GRAPHS = 12
};

static const vela_trigger_native shout = {"action shout(text, number): text", trigger_shout};

/* Logs every transform to the last bit. */
static void log_scene(world *place)
{
    const vela_graph *graph = vela_scene_graph(place->scene);
    for (vela_node node = {0}; (node = vela_vertex_next_within(graph, (vela_node){0}, node)).id;) {
        vela_affine matrix = vela_node_world(place->scene, node);
        vela_text_printf(&place->log, "%s %d:", vela_vertex_name(graph, node),
                         vela_node_is_enabled(place->scene, node));
        for (int i = 0; i < 4; i++) {
            vela_vec3 column = vela_affine_column(&matrix, i);
            vela_text_printf(&place->log, " %a %a %a", column.x, column.y, column.z);
        }
    }
}

static void run(world *place, vela_triggers *triggers, vela_scripts *scripts)
{
    for (int frame = 0; frame < WORLD_FRAMES; frame++) {
        vela_triggers_step(triggers, NULL, WORLD_DT);
        assert_true(!scripts || vela_scripts_step(scripts, WORLD_DT, NULL));
        assert_true(vela_scene_update(place->scene, NULL, NULL));
    }
    log_scene(place);
}

static void run_as_c(world *place, test_game *game, vela_trigger_graph *graph)
{
    static int count; /* dlopen would give an earlier library of the same name. */
    char command[1024], library[128];
    game_write(game, "graph.c", vela_trigger_export(graph, VELA_TRIGGER_C, "graph", NULL));
    snprintf(library, sizeof library, "%s/graph%d.so", game->folder, count++);
    /* The strict standard has trigraphs. */
    snprintf(command, sizeof command,
             "'" COMPILER
             "' -std=c11 -pedantic -O1 -ffp-contract=off -Wall -Wextra -Wshadow -Werror "
             "-shared -fPIC '-I" INCLUDE "' '%s/graph.c' -o '%s' -lm",
             game->folder, library);
    assert_int_equal(system(command), 0);
    void *loaded = dlopen(library, RTLD_NOW);
    assert_non_null(loaded);
    world_open(place, game->folder);
    vela_triggers *triggers = vela_triggers_create(&place->desc, NULL);
    assert_true(vela_triggers_attach(triggers, place->owner, dlsym(loaded, "graph_trigger"), NULL));
    run(place, triggers, NULL);
    vela_triggers_destroy(triggers);
    dlclose(loaded);
}

static void run_as_script(world *place, vela_jobs *jobs, const char *folder, const char *path)
{
    vela_error error = {0};
    world_open(place, folder);
    vela_scripts_desc desc = {
        .scene = place->scene, .jobs = jobs, .time_limit = 60, .logger = place->desc.logger};
    vela_scripts *scripts = vela_scripts_create_bare(&desc, &error);
    assert_string_equal(error.message, "");
    vela_triggers *triggers = vela_scripts_add_triggers(scripts, &place->desc, &shout, 1, &error);
    vela_trigger_importer_register(place->assets, &error);
    vela_asset script = vela_asset_load(place->assets, path, &error);
    assert_string_equal(error.message, "");
    assert_true(vela_scripts_attach(scripts, place->owner, script, NULL));
    run(place, triggers, scripts);
    vela_scripts_destroy(scripts);
}

/* Returns the lines logged, or zero if the graph stopped. */
static int compare(test_game *game, vela_trigger_graph *graph, const char *folder, const char *path,
                   const char *log)
{
    world c, script;
    assert_non_null(graph);
    run_as_c(&c, game, graph);
    run_as_script(&script, game->jobs, folder, path);
    char *fault = strstr(c.faults.bytes, ": node '");
    if (fault)
        assert_holds(script.faults.bytes, fault);
    else
        assert_string_equal(script.faults.bytes, c.faults.bytes);
    assert_string_equal(script.log.bytes, c.log.bytes);
    assert_memory_equal(script.log.bytes, log, strlen(log));
    int lines = 0;
    for (const char *at = c.log.bytes; !fault && *at; at++)
        lines += *at == '\n';
    world_close(&c);
    world_close(&script);
    vela_trigger_graph_destroy(graph);
    return lines;
}

static void written_graphs_agree(void **state)
{
    static const char *const cases[][2] = {{GRAPHS "/flow.trigger", FLOW_LOG},
                                           {GRAPHS "/scene.trigger", SCENE_LOG},
                                           {GRAPHS "/endless.trigger", "before\n"}};
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++)
        compare(*state, vela_trigger_graph_create(&(vela_trigger_graph_desc){cases[i][0]}, NULL),
                GRAPHS, strrchr(cases[i][0], '/'), cases[i][1]);
}

static int compare_made(test_game *game, vela_trigger_graph *graph, const char *log)
{
    game_write(game, "made.trigger", vela_trigger_graph_text(graph, NULL, NULL));
    return compare(game, graph, game->folder, "/made.trigger", log);
}

static void text_stays_text(void **state)
{
    vela_trigger_graph *graph = vela_trigger_graph_create(NULL, NULL);
    vela_vertex last = vela_trigger_node_add(graph, "on_start", NULL, NULL);
    vela_text log = {0};
    for (uint32_t i = 0; i < awkward_text_count; i++) {
        vela_vertex node = vela_trigger_node_add(graph, "log", NULL, NULL);
        assert_true(vela_trigger_node_set(graph, node, "text",
                                          (vela_trigger_value){.text = awkward_texts[i]}, NULL));
        assert_true(vela_trigger_node_set_note(graph, node, awkward_texts[i], NULL));
        assert_true(vela_trigger_connect(graph, last, "next", node, "in", NULL));
        vela_text_printf(&log, "%s\n", awkward_texts[i]);
        last = node;
    }
    assert_true(compare_made(*state, graph, log.bytes));
    vela_text_free(&log);
}

/* No loop, but each sequence doubles the work. */
static void a_flood_without_a_loop_is_stopped(void **state)
{
    vela_trigger_graph *graph = vela_trigger_graph_create(NULL, NULL);
    vela_vertex last = vela_trigger_node_add(graph, "on_start", NULL, NULL);
    for (int i = 0; i < 60; i++) {
        vela_vertex node = vela_trigger_node_add(graph, "sequence", NULL, NULL);
        assert_true(vela_trigger_connect(graph, last, i ? "first" : "next", node, "in", NULL));
        assert_true(!i || vela_trigger_connect(graph, last, "second", node, "in", NULL));
        last = node;
    }
    compare_made(*state, graph, "");
}

static void random_graphs_agree(void **state)
{
    const char *more = getenv("VELA_RANDOM_GRAPHS");
    int count = more ? atoi(more) : RANDOM_GRAPHS, busy = 0;
    for (int seed = 0; seed < count; seed++)
        busy += compare_made(*state, random_graph(seed, 70), "") > 100;
    assert_in_range(busy, count / 2, count);
}

static int set_up(void **state)
{
    *state = game_create((test_game_desc){0});
    return 0;
}

static int tear_down(void **state)
{
    game_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_graphs_agree),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(a_flood_without_a_loop_is_stopped),
        cmocka_unit_test(random_graphs_agree),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
