/* Some twenty-five thousand objects, all made by the code in demo/ and moved by systems.
 *
 *     demo                a window
 *     demo -o FILE.png    one picture, with no window */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "examples/demo/demo.h"

#define TITLE "Vela: WASD to steer, Space for a wave, drag to look, wheel to zoom"
#define PICTURE_TIME 1.5f

typedef struct game {
    demo world;
    vela_node heart, camera;
    vela_vec3 velocity;
    vela_orbit orbit;
    unsigned ripple_count;
} game;

/* The keys push the heart as the camera sees it, and a spring keeps it over the sea. */
static void steer(game *self, const vela_frame *frame)
{
    vela_vec3 keys = {vela_key_axis(frame->input, VELA_KEY_A, VELA_KEY_D), 0,
                      vela_key_axis(frame->input, VELA_KEY_W, VELA_KEY_S)};
    vela_quat heading = vela_quat_axis_angle((vela_vec3){0, 1, 0}, self->orbit.yaw);
    vela_vec3 wanted = vela_vec3_scale(vela_quat_rotate(heading, keys), 16);
    wanted = vela_vec3_subtract(wanted, vela_vec3_scale(self->world.heart, 0.5f));
    self->velocity = mix(wanted, self->velocity, expf(-4 * frame->dt));

    vela_vec3 step = vela_vec3_scale(self->velocity, frame->dt);
    self->world.heart = vela_vec3_add(self->world.heart, step);
    self->orbit.target = vela_vec3_add(self->orbit.target, vela_vec3_scale(step, 0.7f));
    vela_node_set_position(frame->scene, self->heart, self->world.heart);
}

static void look(game *self, const vela_frame *frame)
{
    vela_orbit_control(&self->orbit, frame);
    if (!vela_mouse_held(frame->input, VELA_MOUSE_LEFT))
        self->orbit.yaw += 0.04f * frame->dt;
    self->orbit.pitch = fmaxf(self->orbit.pitch, 0.03f);
    self->orbit.distance = fminf(fmaxf(self->orbit.distance, 9), 2 * SEA_RADIUS);
    vela_orbit_apply(&self->orbit, frame->scene, self->camera, frame->error);
    self->world.camera_rotation = vela_node_transform(frame->scene, self->camera).rotation;
}

static void update(const vela_frame *frame, void *user)
{
    game *self = user;
    self->world.time = frame->time;
    if (vela_key_pressed(frame->input, VELA_KEY_ESCAPE))
        vela_app_quit(frame->app);
    if (vela_key_pressed(frame->input, VELA_KEY_SPACE))
        self->world.ripples[++self->ripple_count % RIPPLES] =
            (ripple){self->world.heart, frame->time};
    steer(self, frame);
    look(self, frame);
}

static bool build(game *self, vela_app *app, vela_error *error)
{
    *self = (game){
        .world = {vela_app_scene(app), vela_app_assets(app), error},
        .orbit = {.target = {0, 7, 0}, .distance = 30, .yaw = 0.4f, .pitch = 0.1f},
    };
    for (int i = 1; i < RIPPLES; i++)
        self->world.ripples[i].start = -INFINITY;
    add_sky(&self->world);
    add_sea(&self->world);
    self->heart = add_heart(&self->world);
    self->camera = add_node(&self->world, (vela_node_desc){.name = "Camera"});
    return error->code == VELA_OK;
}

static bool take_picture(game *self, vela_app *app, const char *path, vela_error *error)
{
    if (!vela_app_step(app, update, self, error))
        return false;
    const vela_texture *picture = vela_app_read_pixels(app, error);
    return picture && vela_texture_write_png(picture, path, error);
}

int main(int argc, char **argv)
{
    const char *output = argc == 3 && strcmp(argv[1], "-o") == 0 ? argv[2] : NULL;
    if (argc > 1 && !output) {
        fprintf(stderr, "usage: %s [-o FILE.png]\n", argv[0]);
        return 2;
    }
    vela_error error = {0};
    vela_app_desc desc = {
        .title = TITLE, .headless = output, .frame_dt = output ? PICTURE_TIME : 0};
    vela_app *app = vela_app_create(&desc, &error);
    game self;
    bool ok = app && build(&self, app, &error) &&
              (output ? take_picture(&self, app, output, &error)
                      : vela_app_run(app, update, &self, &error));
    vela_app_destroy(app);
    return ok ? 0 : vela_error_print(&error);
}
