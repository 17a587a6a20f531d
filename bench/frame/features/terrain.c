/* A flight round mountains, looking at their centre, once in the 200 frames that are timed. The
 * size is the number of samples along a side.
 *
 *     frame-terrain            30 m over the ground, in the suite's plain view
 *     frame-terrain-high       the same from above the peaks, where little is hidden
 *     frame-terrain-defaults   the first, with the sky, sun shadows and 4x MSAA
 */
#include "bench/frame/feature.h"
#include "bench/frame/trees.h"
#include "examples/terrain/landscape.h"

typedef struct flight {
    vela_node land, camera;
    float radius, floor; /* The camera stays above `floor`. */
} flight;

static void *create(vela_app *app, uint32_t size)
{
    vela_error error = {0};
    flight *self = bench_allocate(1, sizeof *self);
    self->land = add_landscape(app, size, &error);
    self->camera = vela_node_create(vela_app_scene(app),
                                    &(vela_node_desc){.camera = &(vela_camera){0}}, &error);
    self->radius = (float)size * 0.4f;
    bench_require(!error.code, &error);
    return self;
}

static void *create_plain(vela_app *app, uint32_t size)
{
    frame_use_plain_view(app, 0.2f);
    return create(app, size);
}

static void *create_high(vela_app *app, uint32_t size)
{
    flight *self = create_plain(app, size);
    self->floor = vela_node_measure(vela_app_scene(app), self->land).bounds.max.y + 100;
    return self;
}

static void fly(const vela_frame *frame, void *user)
{
    const flight *self = user;
    float angle = 2 * VELA_PI * (float)frame->index / FRAME_FEATURE_FRAMES;
    vela_vec3 at = {self->radius * cosf(angle), 0, self->radius * sinf(angle)};
    at.y = fmaxf(vela_terrain_height(frame->scene, self->land, at.x, at.z) + 30, self->floor);
    vela_node_set_position(frame->scene, self->camera, at);
    vela_node_look_at(frame->scene, self->camera, (vela_vec3){0});
}

const frame_feature frame_terrain = {"frame-terrain", 4097, create_plain, fly};
const frame_feature frame_terrain_high = {"frame-terrain-high", 4097, create_high, fly};
const frame_feature frame_terrain_defaults = {"frame-terrain-defaults", 4097, create, fly};
