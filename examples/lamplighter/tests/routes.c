#include "routes.h"

#include <string.h>

/* clang-format off */
#define ACCEPT {PRESS, .button = VELA_GAMEPAD_SOUTH}
#define LIGHT {PRESS, .button = VELA_GAMEPAD_WEST}
#define PAUSE {PRESS, .button = VELA_GAMEPAD_START}
#define ONTO(path) {HOP, .node = (path)}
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
    /* Over the turtles, up the toadstools, and back by air. */
    {GO, 30, 8}, {GO, 37, 8}, {GO, 41, 9}, {GO, 46, 9.5f},
    ONTO("Toadstools/Turtles/Turtle1"), ONTO("Toadstools/Turtles/Turtle2"),
    ONTO("Toadstools/Turtles/Turtle3"), ONTO("Toadstools/Turtles/Turtle4"),
    ONTO("Toadstools/Turtles/Turtle5"), ONTO("Toadstools/Turtles/Turtle6"), {HOP, 70, 7},
    {GO, 73, 8}, {GO, 77, 12.5f}, {GO, 80, 14}, {GO, 83, 12.5f}, {GO, 82, 7}, {GO, 83, 9},
    ONTO("Toadstools/Caps/Cap1"), ONTO("Toadstools/Caps/Cap2"), {HOP, 91, 1.4f},
    {GO, 93, 0.5f}, {GO, 93, -2.5f}, {GO, 90.5f, -3.6f},
    ONTO("Toadstools/Caps/Cap3"), ONTO("Toadstools/Caps/Cap4"), ONTO("Toadstools/Caps/Cap5"),
    ONTO("Toadstools/Caps/Cap6"), {HOP, 79.4f, -5.6f}, LIGHT,
    {GO, 78, -3.4f}, ONTO("Toadstools/HighFerry"), ONTO("Toadstools/LowFerry"), {HOP, 38.6f, 0},
    {GO, 38.5f, 7.6f}, {GO, 33, 8}, {GO, 30, 4}, {GO, 22, 3.6f}, {GO, 20, 8},
    {GO, 13, 8.2f}, {GO, 8, 11}, {GO, 1, 13},
    /* Over the water to the islet. */
    {GO, 0, 6}, {GO, 2.5f, -1}, {GO, 2.6f, -5}, {GO, 8, -9}, {GO, 14.5f, -12.9f}, {GO, 19, -18.6f},
    {GO, 23.8f, -23.8f}, ONTO("Ferries/Shuttle"), ONTO("Ferries/Wheel"), ONTO("Ferries/Slider"),
    {HOP, 38.8f, -38.8f},
    {GO, 46, -42.4f}, {GO, 45.2f, -45.2f}, {GO, 43, -46}, {GO, 42, -44}, LIGHT,
    /* Past the brambles, and round the foot of the keep. */
    {GO, 42, -46}, {GO, 43.4f, -48.4f}, {HOP, 44, -52}, {GO, 46.3f, -54.5f}, {GO, 43.2f, -57.4f},
    {HOP, 42, -61.2f}, {GO, 39.2f, -63.3f}, {GO, 39.2f, -65.6f}, {HOP, 35.8f, -67.9f},
    {GO, 35.3f, -71}, {GO, 31.2f, -71.2f}, {HOP, 27.6f, -73.2f},
    {GO, 16.6f, -72}, {GO, 8.8f, -71.3f}, {GO, 3.3f, -76.8f}, {GO, 4, -84.6f}, {GO, 10.4f, -89.2f},
    {GO, 18, -87.1f}, {GO, 20.6f, -84.8f},
    /* Up it, to the King. */
    ONTO("Keep/LowLift"), ONTO("Keep/LowCarousel"), ONTO("Keep/Landing"), ONTO("Keep/HighLift"),
    ONTO("Keep/HighCarousel"), {HOP, 9, -77}, {DUEL, .node = "Keep/King"}, {GO, 11, -78.6f}, LIGHT,
    PAUSE, DOWN, DOWN, ACCEPT,
    /* Over the clouds to the lighthouse. */
    {GO, 8, -78.2f}, ONTO("Keep/HighCarousel"),
    ONTO("Keep/Clouds/Cloud1"), ONTO("Keep/Clouds/Cloud2"), ONTO("Keep/Clouds/Cloud3"),
    ONTO("Keep/Clouds/Cloud4"), ONTO("Keep/Clouds/Cloud5"), ONTO("Keep/Clouds/Cloud6"),
    {HOP, -1.5f, -43.4f}, {GO, -1, -38}, {GO, -2, -34.5f}, {GO, -6, -35}, LIGHT,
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
