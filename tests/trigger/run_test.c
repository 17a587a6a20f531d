/* Graphs that the build has exported to C, against results worked out from the manual. */
#include <vela/app.h>

#include "tests/support/test.h"
#include "tests/trigger/world.h"

extern const vela_trigger_program flow_trigger, scene_trigger, endless_trigger, vault_trigger;

static void expect(const vela_trigger_program *program, const char *log, const char *faults)
{
    world place;
    world_open(&place, NULL);
    vela_triggers *triggers = vela_triggers_create(&place.desc, NULL);
    assert_true(vela_triggers_attach(triggers, place.owner, program, NULL));
    uint32_t stopped = 0;
    for (int i = 0; i < WORLD_FRAMES; i++)
        stopped += vela_triggers_step(triggers, NULL, WORLD_DT);
    assert_string_equal(place.log.bytes, log);
    assert_string_equal(place.faults.bytes, faults);
    assert_int_equal(stopped, faults[0] != 0);
    vela_triggers_destroy(triggers);
    world_close(&place);
}

static void graphs_do_what_they_say(void **state)
{
    (void)state;
    expect(&flow_trigger, FLOW_LOG, "");
    expect(&scene_trigger, SCENE_LOG, "trigger graph scene on /Owner: " SCENE_FAULT "\n");
    expect(&endless_trigger, "before\n", "trigger graph endless on /Owner: " ENDLESS_FAULT "\n");
}

/* Each node's `total` starts as its own number, and is tripled to 20 or more in its first frame. */
static void programs_follow_their_nodes(void **state)
{
    (void)state;
    world place;
    world_open(&place, NULL);
    test_memory memory = {0};
    place.desc.allocator = test_allocator(&memory);
    vela_triggers *triggers = vela_triggers_create(&place.desc, NULL);
    vela_node nodes[40];
    vela_error error = {0};
    for (int i = 0; i < 40; i++) {
        nodes[i] =
            vela_vertex_clone(vela_scene_graph(place.scene), place.owner, (vela_node){0}, NULL);
        assert_true(vela_triggers_attach(triggers, nodes[i], &flow_trigger, NULL));
        *(double *)vela_triggers_variable(triggers, nodes[i], &flow_trigger, "total",
                                          VELA_TRIGGER_NUMBER) = 7 + i / 4.0;
    }
    assert_false(vela_triggers_attach(triggers, nodes[0], &flow_trigger, &error));
    assert_error(error, VELA_ERROR_EXISTS, "flow");
    assert_null(
        vela_triggers_variable(triggers, nodes[0], &flow_trigger, "total", VELA_TRIGGER_TEXT));
    for (int i = 0; i < 40; i += 4) {
        assert_true(vela_node_destroy(place.scene, nodes[i], NULL));
        assert_true(vela_triggers_detach(triggers, nodes[i + 1], &flow_trigger));
        assert_true(vela_node_set_enabled(place.scene, nodes[i + 2], false, NULL));
    }
    for (int i = 0; i < 10; i++)
        assert_int_equal(vela_triggers_step(triggers, NULL, WORLD_DT), 0);
    for (int i = 0; i < 40; i++) {
        double *total =
            vela_triggers_variable(triggers, nodes[i], &flow_trigger, "total", VELA_TRIGGER_NUMBER);
        assert_true(i % 4 < 2 ? !total : total && *total == (7 + i / 4.0) * (i % 4 == 3 ? 3 : 1));
    }
    long allocations = memory.allocations;
    for (int i = 0; i < 10; i++)
        vela_triggers_step(triggers, NULL, WORLD_DT);
    assert_int_equal(memory.allocations, allocations);

    vela_trigger_message message = {"flood"};
    for (int i = 0; i < VELA_MAX_TRIGGER_MESSAGES; i++)
        assert_true(vela_triggers_send(triggers, &message, NULL));
    assert_false(vela_triggers_send(triggers, &message, &error));
    assert_int_equal(error.code, VELA_ERROR_LIMIT);
    vela_triggers_destroy(triggers);
    assert_int_equal(memory.live_blocks, 0);
    world_close(&place);
}

static void update(const vela_frame *frame, void *triggers)
{
    assert_int_equal(vela_triggers_step(triggers, frame->input, frame->dt), 0);
}

static void count_visits(void *visits, const vela_trigger_message *message)
{
    assert_string_equal(message->name, "opened");
    *(double *)visits = message->value;
}

static void play(vela_app *app, vela_triggers *triggers, vela_key key, int frames)
{
    vela_input_inject_key(vela_app_input(app), key, true);
    for (int i = 0; i < frames; i++)
        assert_true(vela_app_step(app, update, triggers, NULL));
    vela_input_inject_key(vela_app_input(app), key, false);
}

static void the_example_is_played(void **state)
{
    (void)state;
    vela_app *app = vela_app_create_bare(
        &(vela_app_desc){.width = 16, .height = 16, .headless = true, .frame_dt = 0.2f}, NULL);
    assert_non_null(app);
    vela_scene *scene = vela_app_scene(app);
    vela_node vault = vela_node_create(scene, NULL, NULL);
    vela_node door = vela_node_create(scene, &(vela_node_desc){"Door", vault, {0, 0.5f, -3}}, NULL);
    vela_node_create(scene, &(vela_node_desc){"Plate", vault}, NULL);
    vela_node_create(scene, &(vela_node_desc){"Ball", vault, {3, 0, 0}}, NULL);
    double visits = 0;
    vela_triggers *triggers = vela_triggers_create(
        &(vela_triggers_desc){scene, .listener = {count_visits, &visits}}, NULL);
    assert_true(vela_triggers_attach(triggers, vault, &vault_trigger, NULL));
    play(app, triggers, VELA_KEY_A, 3);
    play(app, triggers, VELA_KEY_D, 12);
    assert_true(visits == 1);
    assert_float_equal(vela_node_world_position(scene, door).y, 3, 1e-5);
    play(app, triggers, VELA_KEY_Q, 12);
    assert_float_equal(vela_node_world_position(scene, door).y, 0.5, 1e-5);
    vela_triggers_destroy(triggers);
    vela_app_destroy(app);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_do_what_they_say),
        cmocka_unit_test(programs_follow_their_nodes),
        cmocka_unit_test(the_example_is_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
