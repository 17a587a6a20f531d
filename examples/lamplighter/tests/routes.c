#include "routes.h"

#include <string.h>

/* clang-format off */
#define ACCEPT {PRESS, .button = VELA_GAMEPAD_SOUTH}
#define LIGHT {PRESS, .button = VELA_GAMEPAD_WEST}
#define PAUSE {PRESS, .button = VELA_GAMEPAD_START}
#define DOWN {PRESS, .button = VELA_GAMEPAD_DOWN}

static const order WIN[] = {
    ACCEPT,
    /* From the jetty to the meadow, where he saves with four embers. */
    {GO, 0, 37}, {GO, -2.6f, 31.5f}, {GO, -1, 26.5f}, {GO, 1.2f, 22}, {GO, 0, 15},
    PAUSE, DOWN, ACCEPT, PAUSE,
    /* He takes two more, and loads: they and he are back. */
    {GO, -7, 16.2f}, {GO, -13, 18}, {GO, -15, 18.4f},
    PAUSE, DOWN, DOWN, ACCEPT,
    /* The hill. */
    {GO, -7, 16.2f}, {GO, -15, 18.4f}, {GO, -26, 16.6f}, {GO, -36.5f, 10}, {GO, -39, 0},
    {GO, -37.5f, -5}, {GO, -34, -8.6f}, {GO, -27.5f, -7.8f}, {GO, -26.5f, -1.5f}, LIGHT,
    {GO, -27.5f, -7.8f}, {GO, -34, -8.6f}, {GO, -39, 0}, {GO, -36.5f, 10}, {GO, -26, 16.6f},
    {GO, -15, 18.4f}, {GO, 0, 14},
    /* The ruins. Lighting a beacon saves, so he loads that too. */
    {GO, 8, 11}, {GO, 13, 8.2f}, {GO, 20, 8}, {GO, 22, 12}, {GO, 26, 13.6f}, {GO, 30, 12},
    {GO, 31.6f, 8}, {GO, 30, 4}, {GO, 26, 2.4f}, {GO, 22, 4}, {GO, 20, 8}, {GO, 24.8f, 8}, LIGHT,
    PAUSE, DOWN, DOWN, ACCEPT,
    {GO, 13, 8.2f}, {GO, 8, 11}, {GO, 1, 13},
    /* Over the water, and back. */
    {GO, 0, 6}, {GO, 2.5f, -1}, {GO, 2.6f, -5}, {GO, 8, -9}, {GO, 14.5f, -12.9f}, {GO, 19, -18.6f},
    {GO, 23.8f, -23.8f}, {HOP, .node = "Ferries/Shuttle"}, {HOP, .node = "Ferries/Wheel"},
    {HOP, .node = "Ferries/Slider"}, {HOP, 38.8f, -38.8f},
    {GO, 46, -42.4f}, {GO, 45.2f, -45.2f}, {GO, 43, -46}, {GO, 42, -44}, LIGHT,
    {GO, 40.5f, -43}, {GO, 38.4f, -38.4f}, {HOP, .node = "Ferries/Slider"},
    {HOP, .node = "Ferries/Wheel"}, {HOP, .node = "Ferries/Shuttle"}, {HOP, 23.4f, -23.4f},
    /* The lighthouse. */
    {GO, 19, -18.6f}, {GO, 14.5f, -12.9f}, {GO, 8, -9}, {GO, 2, -8}, {GO, -1, -12}, {GO, -3, -19},
    {GO, -3.5f, -25.5f}, {GO, -6, -31}, {GO, -1, -35}, {GO, -1, -38}, {GO, -2, -34.5f},
    {GO, -6, -35}, LIGHT,
    {END, .phase = PHASE_WON},
};

static const order LOSE[] = {
    ACCEPT,
    /* One heart to the sea, and the rest to a gloomling. */
    {STROLL, 3.4f, 49}, {STROLL, 0, 46},
    {STROLL, 0, 37}, {STROLL, -2.6f, 31.5f}, {STROLL, 1.2f, 22}, {STROLL, 0, 15},
    {STROLL, -15, 18.4f}, {STROLL, -23, 17.3f},
    {END, .phase = PHASE_LOST},
};
/* clang-format on */

const order *route_named(const char *name)
{
    return strcmp(name, "win") == 0 ? WIN : strcmp(name, "lose") == 0 ? LOSE : NULL;
}
