/* Draws one scene twice, with a renderer for each way of culling, so that each keeps its own past.
 */
#ifndef VELA_TESTS_CULL_SUPPORT_H
#define VELA_TESTS_CULL_SUPPORT_H

#include "tests/render/stage.h"

#include <math.h>
#include <vela/batching.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>

enum {
    WIDTH = 101, /* Odd, as the pyramid must cope with that. */
    HEIGHT = 67,
};

typedef struct pair {
    stage *s;
    uint64_t random;
    uint32_t borderline; /* Objects that rounding may put on either side of the view's edge. */
    vela_renderer *cpu;  /* The stage's own culls on the GPU. */
    vela_render_statistics on_cpu, on_gpu;
    uint8_t expected[HEIGHT][WIDTH][4], found[HEIGHT][WIDTH][4];
} pair;

static inline int start_pair(void **state)
{
    void *inner;
    pair *p = *state = calloc(1, sizeof *p);
    if (!p || start_stage(&inner))
        return 1;
    stage *s = p->s = inner;
    p->random = 8;
    p->cpu = make_renderer(s, NULL);
    s->view.width = WIDTH;
    s->view.height = HEIGHT;
    s->view.ambient.color = (vela_vec3){0.2f, 0.2f, 0.2f};
    s->view.camera =
        add_node(s, (vela_node_desc){.position = {0, 0, 10}, .camera = &(vela_camera){0}});
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, .intensity = 2},
              (vela_vec3){1, 2, 3});
    s->view.no_shadows = true;
    s->view.culling = VELA_CULLING_GPU;
    s->view.occlusion = VELA_OCCLUSION_NEVER;
    return !p->cpu;
}

static inline int end_pair(void **state)
{
    pair *p = *state;
    void *inner = p->s;
    vela_renderer_destroy(p->cpu);
    free(p);
    return end_stage(&inner);
}

#define pair_test(function) cmocka_unit_test_setup_teardown(function, start_pair, end_pair)

#define on_both(p, function, ...)                                                                  \
    (assert_true(vela_renderer_##function((p)->cpu, __VA_ARGS__, NULL)),                           \
     assert_true(vela_renderer_##function((p)->s->renderer, __VA_ARGS__, NULL)))

static inline bool try_one(stage *s, vela_renderer *renderer, vela_view view, void *pixels,
                           vela_error *error)
{
    vela_task_graph_clear(s->tasks);
    return vela_scene_update(s->scene, s->jobs, error) &&
           vela_renderer_schedule(renderer, s->tasks, (vela_task){0}, &view, error).id &&
           vela_task_graph_run(s->tasks, error) &&
           vela_renderer_read_pixels(renderer, pixels, (size_t)WIDTH * HEIGHT * 4, error);
}

/* The same triangles leave the very same pixels. */
static inline void assert_same_picture(pair *p)
{
    vela_error error;
    vela_view plain = p->s->view;
    plain.culling = VELA_CULLING_CPU;
    if (!try_one(p->s, p->cpu, plain, p->expected, &error) ||
        !try_one(p->s, p->s->renderer, p->s->view, p->found, &error))
        fail_msg("%s", error.message);
    p->on_cpu = vela_renderer_statistics(p->cpu);
    p->on_gpu = vela_renderer_statistics(p->s->renderer);
    assert_false(p->on_cpu.culled_on_gpu);
    assert_int_equal(p->on_gpu.culled_on_gpu, p->s->view.culling == VELA_CULLING_GPU);
    int different = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            different += memcmp(p->expected[y][x], p->found[y][x], 4) != 0;
    assert_int_equal(different, 0);
    int surplus = (int)(p->on_gpu.visible_objects + p->on_gpu.hidden_objects) -
                  (int)p->on_cpu.visible_objects;
    assert_in_range(abs(surplus), 0, p->borderline);
}

static inline vela_vec3 random_point(pair *p, float reach)
{
    float x = random_between(&p->random, -reach, reach),
          y = random_between(&p->random, -reach, reach);
    return (vela_vec3){x, y, random_between(&p->random, -reach, reach)};
}

/* Stretched, and mirrored one time in four. */
static inline void scatter(pair *p, vela_node node, float reach)
{
    vela_transform place = {random_point(p, reach)};
    place.rotation = vela_quat_axis_angle(random_point(p, 1), 2);
    place.scale = vela_vec3_add(random_point(p, 0.4f), (vela_vec3){1, 1, 1});
    place.scale.x *= random_below(&p->random, 4) ? 1 : -1;
    vela_node_set_transform(p->s->scene, node, &place);
}

static inline void look_from(pair *p, vela_vec3 eye, vela_vec3 at)
{
    vela_quat turn = vela_quat_look(vela_vec3_subtract(at, eye), (vela_vec3){0, 1, 0});
    vela_node_set_transform(p->s->scene, p->s->view.camera,
                            &(vela_transform){eye, turn, {1, 1, 1}});
}

#endif
