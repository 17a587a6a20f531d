#include "tests/scene/collision/course.h"

static const vela_collider BUBBLE = {VELA_COLLIDER_SPHERE, .radius = 1, .trigger = true};

static void expect_touch(vela_scene *scene, vela_touch_phase phase, vela_node trigger,
                         vela_node other)
{
    vela_touches touches = vela_collision_touches(step(scene, 1));
    assert_int_equal(touches.count, 1);
    assert_true(touches.items->phase == phase && touches.items->trigger.id == trigger.id &&
                touches.items->other.id == other.id);
}

static void a_character_that_runs_right_through_enters_and_leaves(void **state)
{
    vela_scene *scene = *state;
    add_floor(scene);
    vela_node gate =
        add_collider(scene, (vela_node_desc){0},
                     (vela_collider){VELA_COLLIDER_BOX, {0.01f, 4, 4}, .trigger = true});
    vela_node hero = add_character(scene, (vela_vec3){-5, 0, 0}, (vela_character){.walk.x = 600});
    add_collider(scene, (vela_node_desc){.parent = hero}, BUBBLE);
    expect_touch(scene, VELA_TOUCH_ENTER, gate, hero);
    expect_touch(scene, VELA_TOUCH_LEAVE, gate, hero);
    vela_node_set_position(scene, hero, (vela_vec3){-50, 0, 0});
    assert_int_equal(vela_collision_touches(step(scene, 1)).count, 0);
}

static void a_trigger_reports_a_model_once(void **state)
{
    vela_scene *scene = *state;
    vela_node model = add_collider(scene, (vela_node_desc){0}, (vela_collider){.layers = 4});
    for (int i = 0; i < 3; i++)
        create(scene, (vela_node_desc){.parent = model, .mesh = create_triangle(scene)});
    vela_collider sensor = BUBBLE;
    sensor.senses = 4;
    vela_node trigger = add_collider(scene, (vela_node_desc){0}, sensor);
    expect_touch(scene, VELA_TOUCH_ENTER, trigger, model);
    expect_touch(scene, VELA_TOUCH_STAY, trigger, model);
    vela_node_destroy(scene, model, NULL);
    expect_touch(scene, VELA_TOUCH_LEAVE, trigger, model);
}

enum {
    BALLS = 30 /* Every third is a trigger, and the rest are characters and colliders. */
};

static vela_node add_ball(vela_scene *scene, int i)
{
    if (i % 3 == 1)
        return add_character(
            scene, (vela_vec3){0},
            (vela_character){1, 2, .gravity = -1, .layers = 1u << i % 2, .blocked_by = 8});
    return add_collider(scene, (vela_node_desc){0},
                        (vela_collider){VELA_COLLIDER_SPHERE, .radius = 1, .center.y = 1,
                                        .layers = 1u << i % 2, .trigger = i % 3 == 0,
                                        .senses = i % 4});
}

static bool should_touch(const vela_scene *scene, const vela_node *balls, int trigger, int other)
{
    vela_vec3 apart = vela_vec3_subtract(vela_node_world_position(scene, balls[trigger]),
                                         vela_node_world_position(scene, balls[other]));
    return trigger % 3 == 0 && other % 3 &&
           (trigger % 4 ? trigger % 4 & 1 << other % 2 : other % 3 == 1) &&
           vela_node_is_enabled(scene, balls[trigger]) &&
           vela_node_is_enabled(scene, balls[other]) && vela_vec3_length(apart) <= 2;
}

static uint32_t expect_among(vela_touches touches, vela_touch_phase phase, vela_node trigger,
                             vela_node other)
{
    for (const vela_touch *touch = touches.items; touch < touches.items + touches.count; touch++)
        if (touch->phase == phase && touch->trigger.id == trigger.id && touch->other.id == other.id)
            return 1;
    fail_msg("a touch of phase %d is missing", phase);
    return 0;
}

static void events_agree_with_a_table_of_all_pairs(void **state)
{
    vela_scene *scene = *state;
    uint64_t random = 1;
    vela_node balls[BALLS], old[BALLS];
    bool touched[BALLS][BALLS] = {0};
    uint32_t total = 0;
    for (int i = 0; i < BALLS; i++)
        balls[i] = add_ball(scene, i);
    for (int round = 0; round < 300; round++) {
        memcpy(old, balls, sizeof old);
        for (int i = 0; i < BALLS; i++) {
            uint32_t choice = random_below(&random, 40);
            if (choice == 0 && vela_node_destroy(scene, balls[i], NULL))
                balls[i] = add_ball(scene, i);
            else if (choice < 5)
                vela_node_set_enabled(scene, balls[i], choice > 1, NULL);
            else if (choice < 12)
                vela_node_set_position(scene, balls[i], random_vec3(&random, -2.5f, 2.5f));
        }
        vela_touches touches = vela_collision_touches(step(scene, 1));
        uint32_t count = 0;
        for (int i = 0; i < BALLS; i++)
            for (int j = 0; j < BALLS; j++) {
                bool now = should_touch(scene, balls, i, j);
                bool stays =
                    now && touched[i][j] && old[i].id == balls[i].id && old[j].id == balls[j].id;
                if (touched[i][j] && !stays)
                    count += expect_among(touches, VELA_TOUCH_LEAVE, old[i], old[j]);
                if (now)
                    count += expect_among(touches, stays ? VELA_TOUCH_STAY : VELA_TOUCH_ENTER,
                                          balls[i], balls[j]);
                touched[i][j] = now;
            }
        assert_int_equal(touches.count, count);
        total += count;
    }
    assert_true(total > 1000);
}

static void short_memory_loses_no_event_and_a_steady_step_needs_none(void **state)
{
    vela_assets *assets = vela_scene_assets(*state);
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {0};
        vela_scene *scene =
            vela_scene_create(&(vela_scene_desc){assets, test_allocator(&memory)}, NULL);
        vela_node floor = add_block(scene, (vela_vec3){0, -0.5f, 0}, (vela_vec3){9, 1, 9}, true);
        vela_node hero = add_character(scene, (vela_vec3){0}, (vela_character){0});
        vela_node trigger = add_collider(scene, (vela_node_desc){0}, BUBBLE);
        memory.fail_at = memory.allocations + fail_at;
        vela_error error;
        bool worked = vela_collision_step(scene, NULL, DT, &error);
        assert_true(worked || error.code == VELA_ERROR_MEMORY);
        bool failed = test_memory_failed(&memory);
        memory.fail_at = 0;
        expect_touch(scene, worked ? VELA_TOUCH_STAY : VELA_TOUCH_ENTER, trigger, hero);
        assert_int_equal(vela_node_character(scene, hero)->ground.id, floor.id);
        vela_node_character(scene, hero)->walk.x = 0.5f;
        step(scene, 3);
        long allocations = memory.allocations;
        step(scene, 20);
        assert_int_equal(memory.allocations, allocations);
        vela_scene_destroy(scene);
        assert_int_equal(memory.live_blocks, 0);
        if (!failed)
            break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_character_that_runs_right_through_enters_and_leaves),
        scene_test(a_trigger_reports_a_model_once),
        scene_test(events_agree_with_a_table_of_all_pairs),
        scene_test(short_memory_loses_no_event_and_a_steady_step_needs_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
