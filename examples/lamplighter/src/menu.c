#include "hero.h"
#include "level.h"

#include <stdio.h>
#include <string.h>

static const float LEFT = 56;
/* Seconds for which an ending is left in view, so that a last press of jump chooses nothing. */
static const float ENDING_DELAY = 2;

static const struct {
    const char *label, *action;
    uint32_t slot;
} CONTROLS[] = {
    {"Forward", "move", 0},        {"Left", "move", 1},
    {"Back", "move", 2},           {"Right", "move", 3},
    {"Jump", "jump", 0},           {"Light", "light", 0},
    {"Jump (gamepad)", "jump", 1}, {"Light (gamepad)", "light", 1},
};

void menu_open(menu *self, menu_page page)
{
    self->page = page;
    self->rows.focus = 0;
}

static void main_page(game *g, widgets *rows, vela_error *error)
{
    bool paused = g->phase == PHASE_PAUSED;
    if (paused && widgets_button(rows, "Resume", NULL))
        game_enter(g, PHASE_PLAYING, error);
    if (paused && widgets_button(rows, "Save", NULL))
        level_save(g);
    if (g->phase != PHASE_WON && level_has_save(g) &&
        widgets_button(rows, paused ? "Load" : "Continue", NULL) && level_load(g))
        game_enter(g, PHASE_PLAYING, error);
    if (widgets_button(rows, "New game", NULL) && level_restart(g, error)) {
        game_enter(g, PHASE_PLAYING, error);
        hud_say(g, "Night is coming. Gather embers, and light the five beacons.");
    }
    if (widgets_button(rows, "Settings", NULL))
        menu_open(&g->menu, PAGE_SETTINGS);
    if (widgets_button(rows, "Controls", NULL))
        menu_open(&g->menu, PAGE_CONTROLS);
    if (widgets_button(rows, "Quit", NULL))
        vela_app_quit(g->app);
}

static void settings_page(game *g, widgets *rows, vela_error *error)
{
    settings *chosen = &g->settings;
    bool changed = widgets_slider(rows, "Music", &chosen->music);
    changed |= widgets_slider(rows, "Sounds", &chosen->sounds);
    changed |= widgets_slider(rows, "Camera speed", &chosen->look_speed);
    changed |= widgets_toggle(rows, "Shadows", &chosen->shadows);
    changed |= widgets_toggle(rows, "Glow", &chosen->bloom);
    changed |= widgets_toggle(rows, "Smooth edges", &chosen->smooth_edges);
    changed |= widgets_toggle(rows, "Lamps and detail", &chosen->detail);
    if (widgets_button(rows, "Full screen", vela_app_is_fullscreen(g->app) ? "On" : "Off"))
        settings_toggle_fullscreen(g);
    if (changed) {
        settings_apply(g, error);
        settings_save(g);
    }
}

static void controls_page(game *g, widgets *rows, vela_error *error)
{
    vela_input *input = vela_app_input(g->app);
    for (int i = 0; i < (int)COUNT_OF(CONTROLS); i++) {
        vela_action_text bound = vela_action_label(input, CONTROLS[i].action, CONTROLS[i].slot);
        bool waits = g->menu.listening && rows->focus == i;
        if (widgets_button(rows, CONTROLS[i].label, waits ? "Press one…" : bound.text))
            g->menu.listening =
                vela_action_listen(input, CONTROLS[i].action, CONTROLS[i].slot, error);
    }
    if (widgets_button(rows, "Use the defaults", NULL)) {
        for (size_t i = 0; i < COUNT_OF(CONTROLS); i++)
            vela_action_bind(input, CONTROLS[i].action, NULL, error);
        settings_save(g);
    }
}

static void finish_binding(game *g, const vela_input *input)
{
    int row = g->menu.rows.focus;
    const char *other = vela_action_conflict(input, CONTROLS[row].action, CONTROLS[row].slot);
    if (other && strncmp(other, "menu.", 5) != 0)
        hud_say(g, "That is also the control for “%s”", other);
    settings_save(g);
}

static void draw_heading(game *g)
{
    /* A soft shade, for the sky behind may be as bright as the letters. */
    vela_draw_box(g->canvas,
                  &(vela_canvas_box){{-200, -200, 640, 1400}, vela_rgba(0x24163170), .blur = 160});
    static const char *const HEADINGS[] = {[PHASE_TITLE] = "Lamplighter",
                                           [PHASE_PAUSED] = "Paused",
                                           [PHASE_WON] = "The light is home",
                                           [PHASE_LOST] = "The gloom closes in"};
    widgets_text(g->canvas, (vela_vec2){LEFT, 44},
                 (vela_text_style){.size = 54, .color = vela_rgba(COLOR_CREAM)},
                 HEADINGS[g->phase]);
    char line[64] = "A small game, made with Vela";
    int seconds = (int)vela_clamp(hero_of(g)->seconds_played, 0, 1e6f);
    if (g->phase != PHASE_TITLE)
        snprintf(line, sizeof line, "%d:%02d on the island", seconds / 60, seconds % 60);
    widgets_text(g->canvas, (vela_vec2){LEFT + 4, 110},
                 (vela_text_style){.size = 17, .color = vela_rgba(COLOR_CREAM)}, line);
}

void menu_update(game *g, const vela_frame *frame)
{
    menu *self = &g->menu;
    draw_heading(g);
    if ((g->phase == PHASE_WON || g->phase == PHASE_LOST) && g->phase_seconds < ENDING_DELAY)
        return;

    bool was_listening = self->listening;
    self->listening = vela_actions_are_listening(frame->input);
    if (was_listening && !self->listening)
        finish_binding(g, frame->input);

    widgets *rows = &self->rows;
    menu_page page = self->page;
    widgets_begin(rows, g->canvas, (vela_vec2){LEFT, 150}, was_listening ? NULL : frame->input,
                  frame->real_dt);
    if (page == PAGE_MAIN)
        main_page(g, rows, frame->error);
    else if (page == PAGE_SETTINGS)
        settings_page(g, rows, frame->error);
    else
        controls_page(g, rows, frame->error);

    bool back = !was_listening && vela_action_pressed(frame->input, "menu.back");
    if (page != PAGE_MAIN && (widgets_button(rows, "Done", NULL) || back))
        menu_open(self, PAGE_MAIN);
    else if (back && g->phase == PHASE_PAUSED)
        game_enter(g, PHASE_PLAYING, frame->error);
    widgets_end(rows);
    if (rows->moved || rows->chosen)
        effects_play(g, rows->chosen ? EFFECT_MENU_SELECT : EFFECT_MENU_MOVE, (vela_vec3){0},
                     frame->error);
}
