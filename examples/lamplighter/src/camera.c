#include "hero.h"

#include <math.h>

static const float DISTANCE = 7, PITCH = 0.27f, LOOK_SPEED = 2.6f, LENS_RADIUS = 0.3f;
static const float SWING =
    0.7f; /* Radians a second by which it comes round behind a sideways run. */
static const vela_vec3 UP = {0, 1, 0}, HEAD = {0, 1.3f, 0};

bool camera_create(game *g, vela_error *error)
{
    camera *self = &g->camera;
    vela_camera lens = {.field_of_view = vela_radians(55)};
    self->node =
        vela_node_create(g->scene, &(vela_node_desc){.name = "Camera", .camera = &lens}, error);
    self->ears = vela_node_create(
        g->scene, &(vela_node_desc){.parent = self->node, .position = {0, 0, -4}}, error);
    vela_sound_set_listener(g->app, self->ears);
    return !error->code;
}

void camera_reset(game *g)
{
    camera *self = &g->camera;
    self->focus = vela_vec3_add(hero_position(g), HEAD);
    self->yaw = hero_of(g)->heading + VELA_PI;
    self->pitch = PITCH;
    self->distance = DISTANCE;
}

vela_vec3 camera_to_world(const camera *self, vela_vec2 push)
{
    return vela_quat_rotate(vela_quat_axis_angle(UP, self->yaw), (vela_vec3){push.x, 0, push.y});
}

/* Moves the camera some of the way to a viewpoint of the level, about which it sways. */
static void show_view(game *g, const char *path, float amount)
{
    vela_transform now = vela_node_transform(g->scene, g->camera.node);
    vela_transform goal = vela_node_transform(g->scene, vela_graph_find(g->graph, g->level, path));
    goal.position.x += 3 * sinf(g->phase_seconds * 0.15f);
    now.position = vela_vec3_lerp(now.position, goal.position, amount);
    now.rotation = vela_quat_slerp(now.rotation, goal.rotation, amount);
    vela_node_set_transform(g->scene, g->camera.node, &now);
}

static void turn(game *g, const vela_frame *frame)
{
    camera *self = &g->camera;
    if (g->phase != PHASE_PLAYING) {
        self->yaw += 0.25f * frame->dt;
        return;
    }
    vela_vec2 look = vela_action_vector(frame->input, "look");
    float amount = LOOK_SPEED * vela_lerp(0.25f, 1.75f, g->settings.look_speed) * frame->dt;
    self->yaw -= look.x * amount + vela_action_axis(frame->input, "move") * SWING * frame->dt;
    self->pitch = vela_clamp(self->pitch + 0.7f * look.y * amount, -0.25f, 1.2f);
}

static void follow(game *g, const vela_frame *frame)
{
    camera *self = &g->camera;
    turn(g, frame);

    /* It follows jumps more lazily than runs, so that the horizon stays calm. */
    vela_vec3 head = vela_vec3_add(hero_position(g), HEAD);
    float height = vela_lerp(self->focus.y, head.y, vela_smoothing(0.14f, frame->dt));
    self->focus = vela_vec3_lerp(self->focus, head, vela_smoothing(0.04f, frame->dt));
    self->focus.y = height;

    vela_vec3 back = camera_to_world(self, (vela_vec2){0, cosf(self->pitch)});
    back.y = sinf(self->pitch);
    const vela_collision *collision =
        vela_scene_collision(g->scene, vela_app_jobs(g->app), frame->error);
    vela_probe lens = {.center = self->focus, .radius = LENS_RADIUS, .layers = LAYER_WORLD};
    vela_hit hit = vela_collision_sweep(collision, &lens, vela_vec3_scale(back, DISTANCE));

    /* In at once, and out gently. */
    float room = hit.node.id ? fmaxf(hit.distance, LENS_RADIUS) : DISTANCE;
    self->distance = fminf(room, vela_lerp(self->distance, room, vela_smoothing(0.25f, frame->dt)));
    vela_vec3 eye = vela_vec3_add(self->focus, vela_vec3_scale(back, self->distance));
    eye.y = fmaxf(eye.y, 0.5f); /* Above the waves. */
    vela_node_set_position(g->scene, self->node, eye);
    vela_node_look_at(g->scene, self->node, self->focus);
}

void camera_update(game *g, const vela_frame *frame)
{
    if (g->phase == PHASE_TITLE)
        show_view(g, "Island/TitleView", 1);
    else if (g->phase == PHASE_WON && g->phase_seconds > 0.7f)
        show_view(g, "Island/WinView", vela_smoothing(0.8f, frame->dt));
    else
        follow(g, frame);
}
