#include "beacons.h"
#include "hero.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const float ICON = 34, EDGE = 22;

bool hud_create(game *g, vela_error *error)
{
    vela_assets *assets = vela_app_assets(g->app);
    g->hud.heart = vela_asset_load(assets, "/textures/icon_heart.png", error);
    g->hud.lost_heart = vela_asset_load(assets, "/textures/icon_heart_empty.png", error);
    g->hud.ember = vela_asset_load(assets, "/textures/icon_ember.png", error);
    g->hud.beacon = vela_asset_load(assets, "/textures/icon_beacon.png", error);
    return !error->code;
}

void hud_say(game *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(g->hud.message, sizeof g->hud.message, format, arguments);
    va_end(arguments);
    g->hud.message_seconds = 4.5f;
}

static void draw_icon(game *g, vela_asset icon, float x, float y)
{
    vela_draw_sprite(g->canvas, &(vela_canvas_sprite){{icon}, {x, y, ICON, ICON}});
}

static void draw_belongings(game *g)
{
    const hero *self = hero_of(g);
    for (int i = 0; i < self->most_hearts && i < 20; i++)
        draw_icon(g, i < self->hearts ? g->hud.heart : g->hud.lost_heart, EDGE + i * (ICON + 2),
                  EDGE);
    char count[16];
    snprintf(count, sizeof count, "%d", self->embers);
    draw_icon(g, g->hud.ember, EDGE, EDGE + ICON + 6);
    widgets_text(g->canvas, (vela_vec2){EDGE + ICON + 6, EDGE + ICON + 8},
                 (vela_text_style){.size = 26, .color = vela_rgba(COLOR_CREAM)}, count);
}

/* A strip across the top, on which each beacon lies in its direction. */
static void draw_compass(game *g)
{
    const float reach = 170, middle = vela_canvas_size(g->canvas).x / 2;
    vela_draw_box(g->canvas,
                  &(vela_canvas_box){{middle - reach - ICON / 2, EDGE + 14, 2 * reach + ICON, 6},
                                     vela_rgba(COLOR_DUSK),
                                     {3, 3, 3, 3}});
    vela_vec3 ahead = camera_to_world(&g->camera, (vela_vec2){0, -1});
    vela_vec3 right = camera_to_world(&g->camera, (vela_vec2){1, 0});
    bool is_finale = beacons_left(g) == 0;
    for (vela_run run = vela_query_begin(g->beacons); vela_run_next(&run);) {
        const beacon *all = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++) {
            if (all[i].lit || all[i].last != is_finale)
                continue;
            vela_vec3 way = vela_vec3_subtract(vela_node_world_position(g->scene, run.vertices[i]),
                                               hero_position(g));
            float x =
                middle +
                reach *
                    vela_clamp(atan2f(vela_vec3_dot(way, right), vela_vec3_dot(way, ahead)) / 1.6f,
                               -1, 1);
            draw_icon(g, g->hud.beacon, x - ICON / 2, EDGE);
            if (fabsf(x - middle) > ICON / 2)
                continue;
            char distance[32];
            snprintf(distance, sizeof distance, "%.0f m", hypotf(way.x, way.z));
            widgets_text(g->canvas, (vela_vec2){x, EDGE + ICON},
                         (vela_text_style){.size = 13, .align = VELA_ALIGN_CENTER}, distance);
        }
    }
}

static void draw_banner(game *g, float from_bottom, float fade, const char *text)
{
    vela_vec2 size = vela_canvas_size(g->canvas);
    vela_text_style style = {
        .size = 18, .color = vela_rgba(COLOR_CREAM), .width = 760, .align = VELA_ALIGN_CENTER};
    vela_text_metrics metrics = vela_text_measure(g->canvas, &style, text);
    vela_canvas_push(g->canvas,
                     &(vela_canvas_group){{size.x / 2, size.y - from_bottom - metrics.height},
                                          .fade = fade,
                                          .order = 1});
    vela_rect back = {-metrics.width / 2 - 18, -8, metrics.width + 36, metrics.height + 16};
    vela_draw_box(g->canvas, &(vela_canvas_box){back, vela_rgba(COLOR_DUSK), {12, 12, 12, 12}});
    vela_draw_text(g->canvas, (vela_vec2){-style.width / 2, 0}, &style, text);
    vela_canvas_pop(g->canvas);
}

static void draw_prompt(game *g, const vela_input *input)
{
    const beacon *near = vela_component_get(g->graph, g->near_beacon, g->types.beacon);
    char text[1536];
    if (near && beacon_hindrance(g, near))
        snprintf(text, sizeof text, "%s", beacon_hindrance(g, near));
    else if (near && hero_of(g)->embers < near->cost)
        snprintf(text, sizeof text, "It needs %d embers, and you have %d", near->cost,
                 hero_of(g)->embers);
    else if (near)
        snprintf(text, sizeof text, "%s: light it with %d embers",
                 vela_action_prompt(input, "light").text, near->cost);
    else if (hero_of(g)->seconds_played < 9)
        snprintf(text, sizeof text, "%s: run      %s: jump      Mouse or %s: look",
                 vela_action_prompt(input, "move").text, vela_action_prompt(input, "jump").text,
                 vela_action_prompt(input, "look").text);
    else
        return;
    draw_banner(g, 76, 0, text);
}

void hud_draw(game *g, const vela_frame *frame)
{
    hud *self = &g->hud;
    self->message_seconds = vela_move_towards(self->message_seconds, 0, frame->real_dt);
    if (self->message_seconds > 0)
        draw_banner(g, 30, vela_clamp(1 - 2 * self->message_seconds, 0, 1), self->message);
    if (g->phase != PHASE_PLAYING)
        return;
    draw_belongings(g);
    draw_compass(g);
    draw_prompt(g, frame->input);
}
