#include "beacons.h"

#include "hero.h"
#include "level.h"

int beacons_left(game *g)
{
    int left = 0;
    for (vela_run run = vela_query_begin(g->beacons); vela_run_next(&run);) {
        const beacon *all = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++)
            left += !all[i].lit && !all[i].last;
    }
    return left;
}

const char *beacon_hindrance(game *g, const beacon *self)
{
    if (vela_component_get(g->graph, self->guard, g->types.gloomling))
        return "Beat the Gloom King first";
    return self->last && beacons_left(g) ? "Light the beacons first" : NULL;
}

static void light(game *g, beacon *self, vela_error *error)
{
    self->lit = true;
    beacon now = *self; /* The calls below may move components. */
    hero *lighter = hero_of(g);
    lighter->embers -= now.cost;
    lighter->hearts = lighter->most_hearts;
    lighter->cheering = 2;
    vela_node_set_enabled(g->scene, now.fire, true, error);
    if (now.glow.id)
        vela_node_set_enabled(g->scene, now.glow, true, error);
    effects_play(g, EFFECT_BEACON, vela_node_world_position(g->scene, now.fire), error);
    if (now.last)
        game_enter(g, PHASE_WON, error);
    else if (level_save(g))
        hud_say(g, beacons_left(g) ? "The beacon burns. Your game is saved."
                                   : "All the beacons burn. Now the lighthouse!");
}

void beacon_touch(game *g, vela_node node, const vela_frame *frame)
{
    beacon *self = vela_component_edit(g->graph, node, g->types.beacon);
    if (self->lit)
        return;
    bool is_ready = hero_of(g)->embers >= self->cost && !beacon_hindrance(g, self);
    if (!vela_action_pressed(frame->input, "light"))
        g->near_beacon = node;
    else if (is_ready)
        light(g, self, frame->error);
    else
        effects_play(g, EFFECT_DENY, hero_position(g), frame->error);
}
