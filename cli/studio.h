/* A model in front of a camera, for the commands that draw. */
#ifndef VELA_CLI_STUDIO_H
#define VELA_CLI_STUDIO_H

#include <vela/orbit.h>

#include "cli/command.h"

/* As typed; NULL if not given. */
typedef struct cli_studio_options {
    const char *file, *size, *camera, *sky, *executors, *pipeline;
} cli_studio_options;

/* clang-format off */
#define CLI_PIPELINE_OPTION(options)                                                               \
    {"pipeline", "NAME|FILE", "a .pipeline file, or forward (the default)", &(options).pipeline}
#define CLI_STUDIO_OPTIONS(options)                                                                \
    {"size", "WxH", "the size in pixels (default: 1280x720)", &(options).size},                    \
    {"camera", "PATH", "a camera of the model, as 'vela inspect' lists them", &(options).camera},  \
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
} cli_studio;

/* Exits if the options are wrong usage. The caller destroys the app, even if this fails. */
bool cli_studio_open(cli_studio *studio, const cli_command *command,
                     const cli_studio_options *options, bool headless, vela_error *error);

/* Sets the orbit to show the whole model as it is now. */
void cli_studio_frame(cli_studio *studio);
/* Looks through the model's camera, or if it has no such one, through the default. */
bool cli_studio_find_camera(cli_studio *studio);

#endif
