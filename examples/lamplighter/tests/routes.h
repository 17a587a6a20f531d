/* What the autopilot is told to do. */
#ifndef ROUTES_H
#define ROUTES_H

#include "game.h"

typedef enum verb {
    GO,     /* Runs to a place, and fights on the way. */
    STROLL, /* The same, with no care. */
    HOP,    /* Waits until the place is within a jump, and jumps there. */
    DUEL,   /* Fights a node until it is gone. */
    PRESS,
    END, /* Waits for a phase, and quits. */
} verb;

typedef struct order {
    verb verb;
    float x, z;
    const char *node; /* In place of those: a path from Actors. */
    vela_gamepad_button button;
    game_phase phase;
} order;

/* NULL if there is none. */
const order *route_named(const char *name);

#endif
