#include "ferries.h"

#include <math.h>

/* How far along its travel a ferry is. It slows at each end, for boarding. */
static float progress(const ferry *self)
{
    return 0.5f - 0.5f * cosf(2 * VELA_PI * self->phase);
}

/* How much further it sinks. Left alone, it bobs up again. */
static float sink(ferry *self, float dt)
{
    float further = self->laden ? self->sink * dt : -self->sunk * vela_smoothing(0.4f, dt);
    self->sunk += further;
    self->laden = false;
    return further;
}

static void sail(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    ferry *ferries = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++) {
        ferry *self = &ferries[i];
        float before = progress(self);
        if (self->period > 0)
            self->phase = fmodf(self->phase + dt / self->period, 1);
        vela_vec3 move = vela_vec3_scale(self->travel, progress(self) - before);
        move.y -= sink(self, dt);
        vela_quat turn = vela_quat_axis_angle((vela_vec3){0, 1, 0}, self->spin * dt);
        transforms[i].position = vela_vec3_add(transforms[i].position, move);
        transforms[i].rotation =
            vela_quat_normalize(vela_quat_multiply(turn, transforms[i].rotation));
    }
}

bool ferries_create(game *g, vela_error *error)
{
    vela_system_desc system = {
        .name = "ferries",
        .terms = {{vela_scene_builtins(g->scene)->transform, VELA_WRITE},
                  {g->types.ferry, VELA_WRITE}},
        .run = sail,
        .fixed = true,
    };
    return vela_system_add(g->scene, &system, error);
}
