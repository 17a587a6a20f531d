/* A model in front of a camera, for the commands that draw. */
#ifndef VELA_CLI_STUDIO_H
#define VELA_CLI_STUDIO_H

#include <vela/orbit.h>

#include "cli/command.h"

/* As typed; NULL if not given. */
typedef struct cli_studio_options {
    const char *file, *size, *camera, *sky, *executors, *pipeline, *clip, *time;
} cli_studio_options;

/* clang-format off */
#define CLI_PIPELINE_OPTION(options)                                                               \
    {"pipeline", "NAME|FILE", "forward (the default), deferred or a file", &(options).pipeline}
#define CLI_STUDIO_OPTIONS(options)                                                                \
    {"size", "WxH", "the size in pixels (default: 1280x720)", &(options).size},                    \
    {"camera", "PATH", "a camera of the model, as 'vela inspect' lists them", &(options).camera},  \
    {"clip", "NAME", "the animation to play (default: the first)", &(options).clip},               \
    {"time", "SECONDS", "hold the animation at this time", &(options).time},                       \
    {"executors", "FILE", "an .executors file, to set the tier", &(options).executors},            \
    CLI_PIPELINE_OPTION(options),                                                                  \
    {"sky", "FILE|none", "a .sky file or a panorama; or none behind the model", &(options).sky}
/* clang-format on */

typedef struct cli_studio {
    vela_app *app;
    vela_node model;    /* The parent of its nodes. */
    const char *camera; /* The path of one of its cameras, or NULL. */
    vela_orbit orbit;
    vela_node orbit_camera; /* Null when a camera of the model is in use. */
    const char *clip;       /* NULL for the default ones. */
    bool holds;             /* The animation stands still, at `time`. */
    float time;
    uint64_t played; /* The revision of the assets when clips were last chosen. */
} cli_studio;

/* Exits if the options are wrong usage. The caller destroys the app, even if this fails. */
bool cli_studio_open(cli_studio *studio, const cli_command *command,
                     const cli_studio_options *options, bool headless, vela_error *error);

/* Starts the model's animation, or takes up the clips of a new version of it. */
bool cli_studio_play(cli_studio *studio, vela_error *error);
/* Sets the orbit to show the whole model, wherever its animation takes it. */
void cli_studio_frame(cli_studio *studio);
/* Looks through the model's camera, or if it has no such one, through the default. */
bool cli_studio_find_camera(cli_studio *studio);

#endif
