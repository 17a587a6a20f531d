#ifndef VELA_TESTS_PARTICLES_SUPPORT_H
#define VELA_TESTS_PARTICLES_SUPPORT_H

#include <math.h>
#include <vela/particles.h>
#include <vela/pipeline.h>
#include <vela/system.h>

#include "tests/render/stage.h"

static inline vela_node emit(stage *s, vela_vec3 position, vela_emitter emitter)
{
    vela_error error;
    vela_node node = add_node(s, (vela_node_desc){.position = position});
    if (!vela_node_set_emitter(s->scene, node, &emitter, &error))
        fail_msg("%s", error.message);
    return node;
}

static inline void run(stage *s, float dt)
{
    assert_true(vela_scene_step(s->scene, s->jobs, dt, NULL));
}

/* One square with hard edges that stays as it is for ten seconds. */
static inline vela_emitter tile(stage *s, float size, vela_vec4 color)
{
    return (vela_emitter){.burst = 1,
                          .lifetime = 10,
                          .size = size,
                          .color = color,
                          .fade_out = -1,
                          .softness = -1,
                          .texture = make_texture(s, 1, 1, (const uint8_t[]){255, 255, 255, 255})};
}

static inline void show_after(stage *s, float seconds)
{
    run(s, seconds);
    draw(s);
}

#endif
