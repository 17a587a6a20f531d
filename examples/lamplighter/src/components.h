/* The game's components. Layers set their fields (assets/prefabs), and they are all that a saved
 * game needs. A member that components.c does not describe starts afresh after loading. */
#ifndef COMPONENTS_H
#define COMPONENTS_H

#include <vela/vela.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Collision layers. The prefabs give these numbers to their characters. */
enum {
    LAYER_WORLD = 1,
    LAYER_HERO = 2,
    LAYER_GLOOMLINGS = 4
};

typedef struct hero {
    int32_t hearts, most_hearts, embers;
    float speed, jump_height;
    float heading; /* About Y, from +Z. */
    float seconds_played;
    vela_vec3 safe_place; /* Where he returns to from the sea. */

    float airborne;  /* Seconds since he last stood. */
    float jump_wish; /* Seconds for which a press of jump still counts. */
    float fall_speed;
    float stride;                      /* Metres since the last footstep. */
    float stunned, shielded, cheering; /* Seconds left of each. */
    bool jumping;
} hero;

typedef struct gloomling {
    vela_vec3 patrol; /* From its home to the far end of its round. */
    float speed, chase_speed, sight;
    int32_t toughness; /* How many more stomps it survives. */
    vela_vec3 home;
    bool has_home, returning, beaten;
    float heading;

    float resting; /* Seconds left. */
    bool chasing;
} gloomling;

/* Goes to and fro, turns or sinks: a platform, a bramble, or the lighthouse's lamp. */
typedef struct ferry {
    vela_vec3 travel;
    float period; /* Seconds, there and back. */
    float phase;  /* How far through that it is, from 0 to 1. */
    float spin;   /* Radians a second. */
    float sink;   /* Metres a second, while the hero stands on it. */
    float sunk;

    bool laden;
} ferry;

/* Throws the hero up when he lands on it. */
typedef struct spring {
    float height;
} spring;

typedef struct pickup {
    int32_t embers, hearts;
} pickup;

typedef struct beacon {
    int32_t cost; /* In embers. */
    bool lit;
    bool last;            /* The lighthouse: it waits for the others, and wins the game. */
    vela_node fire, glow; /* Enabled once it is lit. The second is optional. */
    vela_node guard;      /* A gloomling that must be beaten first, if any. */
} beacon;

typedef struct components {
    vela_component hero, gloomling, ferry, spring, pickup, beacon;
    vela_component thorns; /* It has no data. Its trigger hurts. */
} components;

bool components_register(components *types, vela_scene *scene, vela_error *error);

#endif
