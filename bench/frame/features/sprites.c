/* Blended sprites of 16 by 16 pixels that all move in every frame: as nodes, and on a canvas. */
#include <math.h>
#include <stdlib.h>
#include <vela/canvas.h>
#include <vela/sprite.h>

#include "bench/frame/feature.h"

enum {
    SIDE = 16
};

typedef struct swarm {
    uint32_t count;
    vela_asset disc;
    vela_node *nodes;
    vela_vec3 *positions;
    vela_vec2 *velocities;
} swarm;

static vela_asset make_disc(vela_assets *assets)
{
    uint8_t pixels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float inside = 1 - hypotf((float)x - 7.5f, (float)y - 7.5f) / 8;
            pixels[y][x][0] = pixels[y][x][1] = pixels[y][x][2] = (uint8_t)(255 - 8 * y);
            pixels[y][x][3] = (uint8_t)(220 * sqrtf(fmaxf(inside, 0)));
        }
    }
    vela_error error;
    vela_asset disc =
        vela_texture_create(assets, &(vela_texture){SIDE, SIDE, .pixels = pixels}, &error);
    bench_require(disc.id, &error);
    return disc;
}

/* From zero to one, evenly for any irrational step. */
static float spread(uint32_t i, double step)
{
    return (float)fmod(i * step, 1);
}

static vela_vec4 color_of(uint32_t i)
{
    return (vela_vec4){(float)(i % 7) / 6, (float)(i % 11) / 10, (float)(i % 13) / 12, 1};
}

static void *create_swarm(vela_app *app, uint32_t count)
{
    vela_error error;
    vela_camera camera = {
        .design_size = {FRAME_WIDTH, FRAME_HEIGHT}, .clear = VELA_CLEAR_COLOR, .no_post = true};
    bench_require(
        vela_node_create(vela_app_scene(app), &(vela_node_desc){.camera = &camera}, &error).id,
        &error);
    swarm *s = bench_allocate(1, sizeof *s);
    *s = (swarm){count, make_disc(vela_app_assets(app)), bench_allocate(count, sizeof *s->nodes),
                 bench_allocate(count, sizeof *s->positions),
                 bench_allocate(count, sizeof *s->velocities)};
    for (uint32_t i = 0; i < count; i++) {
        s->positions[i] = (vela_vec3){(spread(i, sqrt(2)) - 0.5f) * (FRAME_WIDTH - SIDE),
                                      (spread(i, sqrt(3)) - 0.5f) * (FRAME_HEIGHT - SIDE)};
        s->velocities[i] =
            (vela_vec2){400 * spread(i, sqrt(5)) - 200, 400 * spread(i, sqrt(7)) - 200};
    }
    return s;
}

static void *create_nodes(vela_app *app, uint32_t count)
{
    vela_error error;
    swarm *s = create_swarm(app, count);
    for (uint32_t i = 0; i < count; i++) {
        vela_sprite sprite = {{s->disc}, color_of(i), .pixels_per_metre = 1};
        s->nodes[i] = vela_node_create(vela_app_scene(app), NULL, &error);
        bench_require(vela_node_set_sprite(vela_app_scene(app), s->nodes[i], &sprite, &error),
                      &error);
    }
    return s;
}

static void bounce(float *place, float *velocity, float room, float dt)
{
    *place += *velocity * dt;
    if (fabsf(*place) > (room - SIDE) / 2)
        *velocity = copysignf(*velocity, -*place);
}

static void move(swarm *s, float dt)
{
    for (uint32_t i = 0; i < s->count; i++) {
        bounce(&s->positions[i].x, &s->velocities[i].x, FRAME_WIDTH, dt);
        bounce(&s->positions[i].y, &s->velocities[i].y, FRAME_HEIGHT, dt);
    }
}

static void move_nodes(const vela_frame *frame, void *user)
{
    swarm *s = user;
    move(s, frame->dt);
    vela_nodes_set_positions(frame->scene, s->nodes, s->positions, s->count);
}

static void draw_on_canvas(const vela_frame *frame, void *user)
{
    swarm *s = user;
    move(s, frame->dt);
    vela_canvas *canvas = vela_renderer_canvas(vela_app_renderer(frame->app), frame->error);
    for (uint32_t i = 0; i < s->count; i++) {
        vela_rect rect = {(FRAME_WIDTH - SIDE) / 2.0f + s->positions[i].x,
                          (FRAME_HEIGHT - SIDE) / 2.0f - s->positions[i].y};
        vela_draw_sprite(canvas, &(vela_canvas_sprite){{s->disc}, rect, color_of(i)});
    }
}

static void destroy(void *user)
{
    swarm *s = user;
    free(s->nodes);
    free(s->positions);
    free(s->velocities);
    free(s);
}

const frame_feature frame_sprites = {"frame-sprites", 200000, create_nodes, move_nodes, destroy};
const frame_feature frame_canvas = {"frame-canvas", 200000, create_swarm, draw_on_canvas, destroy};
