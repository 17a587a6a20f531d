#include "pickups.h"

#include "hero.h"

#include <math.h>

void pickups_start(game *g, vela_error *error)
{
    for (vela_node node = g->actors; node.id;
         node = vela_vertex_next_within(g->graph, g->actors, node)) {
        if (!vela_component_get(g->graph, node, g->types.pickup))
            continue;
        /* Neighbours bob out of step. */
        vela_vec3 place = vela_node_world_position(g->scene, node);
        vela_play_desc bob = {"idle", .loop = true, .time = fmodf(fabsf(place.x + place.z), 1)};
        vela_animation_play(g->scene, vela_graph_find(g->graph, node, "Model"), &bob, error);
    }
}

void pickup_touch(game *g, vela_node node, vela_error *error)
{
    const pickup *gift = vela_component_get(g->graph, node, g->types.pickup);
    hero *taker = hero_of(g);
    if (gift->hearts > taker->most_hearts - taker->hearts)
        return; /* It waits until he needs it. */
    taker->hearts += gift->hearts;
    taker->embers += gift->embers;
    effects_play(g, gift->hearts ? EFFECT_HEART : EFFECT_EMBER,
                 vela_node_world_position(g->scene, node), error);
    vela_node_destroy(g->scene, node, error);
}
