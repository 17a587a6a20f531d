/* Many lights, against a sum over every one of them. */
#include <vela/pipeline.h>

#include "tests/render/stage.h"

#include <math.h>

enum {
    LIGHTS = 2000
};

typedef struct lamp {
    vela_light light;
    vela_vec3 position, back;
} lamp;

/* The floor leans away from the eye, so that it passes through many slices. */
static const vela_vec3 floor_normal = {0, 0.8f, 0.6f};

static lamp add_lamp(stage *s, uint64_t *random)
{
    float y = random_between(random, -5, 3), height = random_between(random, 0.1f, 0.6f);
    lamp made = {
        {VELA_LIGHT_POINT, .intensity = 0.01f, .range = random_between(random, 0.2f, 1.2f)},
        {random_between(random, -4, 4), y + 0.8f * height, -y * 4 / 3 + 0.6f * height}};
    made.light.color =
        (vela_vec3){random_between(random, 0, 1), random_between(random, 0, 1), 0.5f};
    made.back = vela_vec3_normalize(
        (vela_vec3){random_between(random, -1, 1), 1, random_between(random, 0, 1)});
    if (!random_below(random, 3)) {
        made.light.type = VELA_LIGHT_SPOT;
        made.light.outer_cone = random_between(random, 0.2f, 1.55f);
        made.light.inner_cone = made.light.outer_cone / 2;
    }
    if (!random_below(random, 10))
        made.light.range = 0;
    vela_quat rotation = vela_quat_look(vela_vec3_scale(made.back, -1), (vela_vec3){1, 0, 0});
    add_node(s, (vela_node_desc){.position = made.position, rotation, .light = &made.light});
    return made;
}

static void add_floor(stage *s)
{
    vela_primitive primitive = square();
    primitive.material = make_material(s, matte(1));
    vela_quat leaning = vela_quat_look(vela_vec3_scale(floor_normal, -1), (vela_vec3){0, 1, 0});
    add_node(s, (vela_node_desc){
                    .rotation = leaning, .scale = {60, 60, 60}, .mesh = make_mesh(s, primitive)});
}

static vela_vec3 shine(const lamp *from, vela_vec3 point)
{
    const vela_light *light = &from->light;
    vela_vec3 offset = vela_vec3_subtract(from->position, point), way = vela_vec3_normalize(offset);
    float distance = vela_vec3_length(offset), cone = 1;
    float range = light->range > 0 ? light->range : INFINITY;
    if (light->type == VELA_LIGHT_SPOT)
        cone = (vela_vec3_dot(way, from->back) - cosf(light->outer_cone)) /
               (cosf(light->inner_cone) - cosf(light->outer_cone));
    cone = fminf(fmaxf(cone, 0), 1);
    float lux = light->intensity * fmaxf(1 - powf(distance / range, 4), 0) * cone * cone /
                (distance * distance);
    return vela_vec3_scale(light->color, lux * vela_vec3_dot(way, floor_normal) / VELA_PI);
}

static void check_floor(const stage *s, const lamp *lamps, bool perspective)
{
    float total = 0;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int column = pixel % SIDE, row = pixel / SIDE;
        float x = ((float)column + 0.5f) * 4 / SIDE - 2, y = ((float)row + 0.5f) * 4 / SIDE - 2;
        float along = 6 / (6 - 0.8f * y);
        vela_vec3 point = perspective ? (vela_vec3){x * along, y * along, 10 - 10 * along}
                                      : (vela_vec3){x, y, -y * 4 / 3};
        vela_vec3 sum = {0};
        for (int i = 0; i < LIGHTS; i++)
            sum = vela_vec3_add(sum, shine(&lamps[i], point));
        assert_color(s, x, y, fminf(sum.x, 1), fminf(sum.y, 1), fminf(sum.z, 1));
        total += sum.z;
    }
    assert_in_range(total * 100 / (SIDE * SIDE), 5, 60); /* Neither black nor burnt out. */
}

static void each_pixel_gets_every_light_that_reaches_it(void **state)
{
    stage *s = *state;
    static lamp lamps[LIGHTS];
    uint64_t random = 7;
    add_floor(s);
    for (int i = 0; i < LIGHTS; i++)
        lamps[i] = add_lamp(s, &random);
    for (int perspective = 0; perspective < 2; perspective++) {
        if (perspective)
            s->view.camera =
                add_node(s, (vela_node_desc){.position = {0, 0, 10},
                                             .camera = &(vela_camera){2 * atanf(0.2f)}});
        must(use_builtin_pipeline, "deferred");
        draw(s);
        check_floor(s, lamps, perspective);
        must(use_builtin_pipeline, "forward");
        draw(s);
        check_floor(s, lamps, perspective);
    }

    /* A stage that knows nothing of clusters visits them all. */
    must(remove_pass, "solid");
    must(add_pass, &(vela_pass_desc){"simple", .queue = "/solid"}, (vela_place){.before = "sky"});
    draw(s);
    check_floor(s, lamps, true);
}

static bool runs(stage *s, const char *name)
{
    vela_pass_time times[32];
    uint32_t count = vela_renderer_pass_times(s->renderer, times, VELA_COUNT_OF(times));
    while (count && strcmp(times[count - 1].pass, name) != 0)
        count--;
    return count;
}

static void clusters_are_built_only_while_there_are_local_lights(void **state)
{
    stage *s = *state;
    show(s, square(), matte(1));
    draw(s);
    assert_false(runs(s, "clusters"));
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 2 * VELA_PI}, (vela_vec3){0, 0, 2});
    draw(s);
    assert_true(runs(s, "clusters"));
    assert_grey(s, 0, 0, 0.5f);
}

static void lights_that_come_into_view_allocate_nothing(void **state)
{
    stage *s = *state;
    uint64_t random = 3;
    add_floor(s);
    for (int i = 0; i < 200; i++)
        add_lamp(s, &random);
    vela_node_set_position(s->scene, s->view.camera, (vela_vec3){20, 0, 10});
    draw(s);
    draw(s);
    long allocations = s->memory.allocations;
    vela_node_set_position(s->scene, s->view.camera, (vela_vec3){0, 0, 10});
    draw(s);
    assert_int_equal(s->memory.allocations, allocations);
}

static void the_last_light_that_fits_shines_and_one_more_is_refused(void **state)
{
    stage *s = *state;
    show(s, square(), matte(1));
    vela_light speck = {VELA_LIGHT_POINT, {1, 1, 1}, 1, .range = 0.01f};
    for (int i = 1; i < 32768; i++)
        add_node(s, (vela_node_desc){.position = {1.9f, 1.9f, 5}, .light = &speck});
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 2 * VELA_PI}, (vela_vec3){0, 0, 2});
    draw(s);
    assert_grey(s, 0, 0, 0.5f);

    add_node(s, (vela_node_desc){.light = &speck});
    vela_error error = {0};
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_LIMIT, "32769 point and spot lights are in view");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(each_pixel_gets_every_light_that_reaches_it),
        picture_test(clusters_are_built_only_while_there_are_local_lights),
        picture_test(lights_that_come_into_view_allocate_nothing),
        picture_test(the_last_light_that_fits_shines_and_one_more_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
