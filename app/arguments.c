/* The options that any game can take. */
#include <stdio.h>
#include <stdlib.h>
#include <vela/app.h>

#include "base/memory.h"

#define OPTIONS                                                                                    \
    "  --fullscreen, --windowed\n"                                                                 \
    "  --size WxH         of the window\n"                                                         \
    "  --saves DIR        the folder for saves\n"                                                  \
    "  --record FILE      write the input to FILE\n"                                               \
    "  --replay FILE      play FILE, then quit\n"                                                  \
    "  --frames N         quit after N frames\n"                                                   \
    "  --screenshot FILE  write the last frame as a PNG\n"                                         \
    "  --headless         no window; frames are 1/60 s, and only the last is drawn"

/* Reads a number above zero, which `stop` must follow. Gives what comes next, or NULL. */
static const char *read_count(const char *text, char stop, uint32_t *count)
{
    size_t digits = strspn(text, "0123456789");
    *count = digits <= 9 ? (uint32_t)strtoul(text, NULL, 10) : 0;
    return digits && *count && text[digits] == stop ? text + digits + 1 : NULL;
}

static bool read_flag(vela_app_desc *desc, const char *option)
{
    if (strcmp(option, "--headless") == 0) {
        desc->headless = desc->draw_last_only = true;
        desc->frame_dt = desc->frame_dt > 0 ? desc->frame_dt : 1.0f / 60;
    } else if (strcmp(option, "--fullscreen") == 0 || strcmp(option, "--windowed") == 0) {
        desc->fullscreen = option[2] == 'f';
    } else {
        return false;
    }
    return true;
}

static bool read_option(vela_app_desc *desc, const char *option, const char *value,
                        vela_error *error)
{
    const char **path = strcmp(option, "--saves") == 0        ? &desc->saves
                        : strcmp(option, "--record") == 0     ? &desc->record
                        : strcmp(option, "--replay") == 0     ? &desc->replay
                        : strcmp(option, "--screenshot") == 0 ? &desc->screenshot
                                                              : NULL;
    if (path) {
        *path = value;
        return *value || vela_fail(error, VELA_ERROR_ARGUMENT, "%s takes a path", option);
    }
    if (strcmp(option, "--frames") == 0)
        return read_count(value, 0, &desc->frame_limit) ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "--frames takes a number from 1, not '%s'",
                         value);
    if (strcmp(option, "--size") == 0) {
        const char *rest = read_count(value, 'x', &desc->width);
        return (rest && read_count(rest, 0, &desc->height)) ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "--size takes one like 1280x720, not '%s'",
                         value);
    }
    return vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' is not among the options:\n" OPTIONS,
                     option);
}

bool vela_app_read_arguments(vela_app_desc *desc, int argc, char *const *argv, vela_error *error)
{
    vela_app_desc changed = *desc;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            return vela_fail(error, VELA_ERROR_HELP, "Usage: %s [OPTION]...\n" OPTIONS, argv[0]);
        if (read_flag(&changed, argv[i]))
            continue;
        if (!read_option(&changed, argv[i], i + 1 < argc ? argv[i + 1] : "", error))
            return false;
        i++;
    }
    *desc = changed;
    return true;
}
