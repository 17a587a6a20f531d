/* Vela as a contender, with the plain shading that the peers have. */
#include <stdlib.h>
#include <string.h>
#include <vela/vela.h>

#include "bench/frame/player.h"
#include "bench/frame/report/profile.h"
#include "bench/frame/trees.h"
#include "bench/harness/harness.h"

typedef struct vela_player {
    frame_player player;
    vela_app *app;
    frame_trees *trees;
    float angle;
    bool spun;
} vela_player;

static void spin(const vela_frame *frame, void *user)
{
    const vela_player *self = user;
    frame_trees_spin(self->trees, frame->scene, self->angle);
}

static void wait(frame_player *player)
{
    vela_renderer_finish(vela_app_renderer(((vela_player *)player)->app));
}

static void draw(frame_player *player, const frame_order *order)
{
    vela_player *self = (vela_player *)player;
    vela_error error;
    self->angle = order->angle;
    self->spun |= order->spin;
    bench_require(vela_app_step(self->app, order->spin ? spin : NULL, self, &error), &error);
    if (order->finish)
        wait(player);
    player->triangles = vela_renderer_statistics(vela_app_renderer(self->app)).triangles;
    if (order->rgba) {
        const vela_texture *picture = vela_app_read_pixels(self->app, &error);
        bench_require(picture, &error);
        memcpy(order->rgba, picture->pixels, (size_t)FRAME_WIDTH * FRAME_HEIGHT * 4);
    }
}

static void destroy(frame_player *player)
{
    vela_player *self = (vela_player *)player;
    frame_profile(self->app, self->spun ? "moving trees" : "still trees", self->spun ? spin : NULL,
                  self);
    vela_app_destroy(self->app);
    free(self->trees);
    free(self);
}

frame_player *frame_vela_create(const frame_workload *workload)
{
    vela_error error;
    vela_player *self = bench_allocate(1, sizeof *self);
    self->player = (frame_player){draw, wait, destroy};
    vela_app_desc desc = {.width = FRAME_WIDTH, .height = FRAME_HEIGHT, .headless = true};
    self->app = vela_app_create_bare(&desc, &error);
    bench_require(self->app, &error);
    self->trees = frame_trees_create(self->app, workload);
    frame_use_plain_view(self->app, workload->ambient);
    vela_app_view(self->app)->full_detail = !workload->levels;
    return &self->player;
}
