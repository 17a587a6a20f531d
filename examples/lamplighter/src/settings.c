#include "picture.h"

#include <stdio.h>
#include <string.h>

static const char SETTINGS[] = "settings.txt", BINDINGS[] = "bindings.yaml";
#define FORMAT                                                                                     \
    "version 1\nmusic %f\nsounds %f\nlook_speed %f\nfullscreen %d\nshadows %d\nbloom "             \
    "%d\nsmooth_edges %d\n"                                                                        \
    "detail %d\n"

static const struct {
    const char *name, *bindings;
} ACTIONS[] = {
    {"move", "W/A/S/D, Left Stick"},
    {"look", "Up/Left/Down/Right, Mouse, Right Stick"},
    {"jump", "Space, Gamepad South"},
    {"light", "E, Gamepad West"},
    {"pause", "Escape, Gamepad Start"},
    /* The player cannot rebind these, and so cannot be locked out of the menu. */
    {"menu.up", "Up, W, Gamepad Up, Left Stick Up"},
    {"menu.down", "Down, S, Gamepad Down, Left Stick Down"},
    {"menu.left", "Left, A, Gamepad Left, Left Stick Left"},
    {"menu.right", "Right, D, Gamepad Right, Left Stick Right"},
    {"menu.accept", "Enter, Space, Gamepad South"},
    {"menu.back", "Escape, Gamepad East, Gamepad Start"},
};

void settings_apply(game *g, vela_error *error)
{
    const settings *self = &g->settings;
    /* Squared, a slider feels even. */
    vela_sound_set_volume(g->app, VELA_SOUND_MUSIC, self->music * self->music);
    vela_sound_set_volume(g->app, VELA_SOUND_EFFECTS, self->sounds * self->sounds);
    vela_sound_set_volume(g->app, VELA_SOUND_AMBIENCE, self->sounds * self->sounds);
    vela_sound_set_volume(g->app, VELA_SOUND_INTERFACE, self->sounds * self->sounds);
    picture_apply(g, error);
}

static void complain(game *g, const vela_error *error)
{
    if (!error->code)
        return;
    vela_error_print(error);
    hud_say(g, "%s", error->message);
}

void settings_save(game *g)
{
    const settings *self = &g->settings;
    char text[256];
    snprintf(text, sizeof text, FORMAT, self->music, self->sounds, self->look_speed,
             self->fullscreen, self->shadows, self->bloom, self->smooth_edges, self->detail);
    vela_error error = {0};
    if (vela_app_write_save(g->app, SETTINGS, text, strlen(text), &error))
        vela_actions_save(vela_app_input(g->app), vela_app_save_path(g->app, BINDINGS, &error),
                          &error);
    complain(g, &error);
}

void settings_toggle_fullscreen(game *g)
{
    vela_error error = {0};
    vela_app_set_fullscreen(g->app, !vela_app_is_fullscreen(g->app), &error);
    complain(g, &error);
    g->settings.fullscreen = vela_app_is_fullscreen(g->app);
    settings_save(g);
}

static bool read_settings(game *g, vela_error *error)
{
    size_t size;
    const char *bytes = vela_app_read_save(g->app, SETTINGS, &size, error);
    if (!bytes)
        return false;
    char text[256] = "";
    memcpy(text, bytes, size < sizeof text ? size : 0);
    float music, sounds, look_speed;
    int fullscreen, shadows, bloom, smooth_edges, detail;
    if (sscanf(text, FORMAT, &music, &sounds, &look_speed, &fullscreen, &shadows, &bloom,
               &smooth_edges, &detail) != 8)
        return vela_error_set(error, VELA_ERROR_FORMAT, "%s is damaged", SETTINGS);
    g->settings = (settings){vela_clamp(music, 0, 1),
                             vela_clamp(sounds, 0, 1),
                             vela_clamp(look_speed, 0, 1),
                             fullscreen,
                             shadows,
                             bloom,
                             smooth_edges,
                             detail};
    return !fullscreen || vela_app_set_fullscreen(g->app, true, error);
}

bool settings_create(game *g, bool modest, vela_error *error)
{
    vela_input *input = vela_app_input(g->app);
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
        if (!vela_action_add(input, ACTIONS[i].name, ACTIONS[i].bindings, error))
            return false;

    g->settings = (settings){.music = 0.7f,
                             .sounds = 0.9f,
                             .look_speed = 0.5f,
                             .shadows = !modest,
                             .bloom = !modest,
                             .smooth_edges = !modest,
                             .detail = !modest};
    vela_error trouble = {0};
    if (vela_app_has_save(g->app, SETTINGS))
        read_settings(g, &trouble);
    complain(g, &trouble);
    trouble = (vela_error){0};
    if (vela_app_has_save(g->app, BINDINGS))
        vela_actions_load(input, vela_app_save_path(g->app, BINDINGS, &trouble), &trouble);
    complain(g, &trouble);
    settings_apply(g, error);
    return !error->code;
}
