/* How the hero is shown. None of it affects the rules. */
#include "hero.h"

#include <math.h>

static vela_play_desc choose_clip(game *g)
{
    const hero *self = hero_of(g);
    const vela_character *body = vela_node_character(g->scene, g->hero);
    float speed = hypotf(body->motion.x, body->motion.z);
    if (self->stunned > 0 || g->phase == PHASE_LOST)
        return (vela_play_desc){"hurt"};
    if (!body->grounded && (self->airborne > 0.1f || body->velocity.y > 0))
        return body->velocity.y > 0 ? (vela_play_desc){"jump"}
                                    : (vela_play_desc){"fall", .loop = true};
    if (speed > 0.4f)
        return (vela_play_desc){"run", .loop = true, .speed = fmaxf(speed / self->speed, 0.4f)};
    return (vela_play_desc){self->cheering > 0 || g->phase == PHASE_WON ? "cheer" : "idle",
                            .loop = true};
}

/* A dark spot straight below him shows where he will land, which the low sun's shadow cannot. */
static void place_spot(game *g, vela_error *error)
{
    vela_node spot = vela_graph_find(g->graph, g->hero, "Spot");
    vela_ray down = {vela_vec3_add(hero_position(g), (vela_vec3){0, 0.5f, 0}),
                     {0, -1, 0},
                     .length = 12,
                     .layers = LAYER_WORLD};
    vela_hit hit =
        vela_collision_cast(vela_scene_collision(g->scene, vela_app_jobs(g->app), error), &down);
    vela_node_set_position(g->scene, spot,
                           vela_vec3_add(hit.point, vela_vec3_scale(hit.normal, 0.05f)));
    if (hit.node.id)
        vela_node_set_rotation(g->scene, spot, vela_quat_look(hit.normal, (vela_vec3){0, 0, 1}));
    vela_node_set_enabled(g->scene, spot, hit.node.id && hit.point.y > 0, error);
}

void hero_animate(game *g, const vela_frame *frame)
{
    vela_node model = vela_graph_find(g->graph, g->hero, "Model");
    vela_play_desc clip = choose_clip(g);
    clip.fade = 0.12f;
    /* Asking again for a clip that has finished would start it over. */
    vela_playback playing = vela_animation_state(g->scene, model, clip.name);
    if (!playing.finished || playing.weight < 1)
        vela_animation_play(g->scene, model, &clip, frame->error);

    bool blink = g->phase == PHASE_PLAYING && fmodf(hero_of(g)->shielded, 0.2f) > 0.14f;
    vela_node_set_enabled(g->scene, model, !blink, frame->error);
    place_spot(g, frame->error);
}
