/* Text, panels, a label in the world, debug lines and statistics, over a 3D scene. */
#include <math.h>

#include "examples/2d/run.h"

#define CHINESE_FONT "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"

static vela_asset panel;

static bool set_up(vela_app *app, vela_error *error)
{
    vela_assets *assets = vela_app_assets(app);
    vela_scene *scene = vela_app_scene(app);
    vela_renderer *renderer = vela_app_renderer(app);
    vela_asset chinese = vela_asset_load_file(assets, CHINESE_FONT, NULL);
    if (chinese.id && !vela_renderer_set_fonts(renderer, &chinese, 1, error))
        return false;

    vela_node_desc eye = {.position = {1.5f, 1.6f, 4}, .camera = &(vela_camera){0}};
    vela_node_desc ball = {.mesh = vela_mesh_sphere(assets, 0.5f, error)};
    vela_node above = vela_node_create(scene, &(vela_node_desc){.position = {0, 1.1f, 0}}, error);
    vela_canvas *label = vela_canvas_create(
        renderer, &(vela_canvas_desc){.keep = true, .node = above, .billboard = true}, error);
    vela_draw_box(label, &(vela_canvas_box){{-40, -2, 80, 24}, {0, 0, 0, 0.85f}, {12, 12, 12, 12}});
    vela_draw_text(label, (vela_vec2){0}, &(vela_text_style){.align = VELA_ALIGN_CENTER}, "A ball");
    return label && ball.mesh.id && vela_node_create(scene, &ball, error).id &&
           vela_node_look_at(scene, vela_node_create(scene, &eye, error), (vela_vec3){0}) &&
           (panel = vela_asset_load(assets, "/dungeon.atlas#image/panel", error)).id;
}

static void draw_card(vela_canvas *canvas, float health)
{
    vela_vec4 round = {12, 12, 12, 12}, ink = vela_rgba(0x20242cff);
    vela_draw_box(canvas, &(vela_canvas_box){{0, 6, 220, 190}, {0, 0, 0, 0.7f}, round, .blur = 16});
    vela_draw_box(canvas, &(vela_canvas_box){{0, 0, 220, 190}, vela_rgba(0xfaf8f2ff), round});
    vela_draw_text(canvas, (vela_vec2){16, 12}, &(vela_text_style){.size = 24, ink}, "Voyage 航行");
    vela_draw_text(canvas, (vela_vec2){16, 48}, &(vela_text_style){.size = 13, ink, .width = 188},
                   "Text wraps, is kerned, and falls back from font to font. Déjà vu? "
                   "中文也会自动换行，标点不在行首。");

    vela_rect bar = {16, 154, 188, 20};
    vela_canvas_push(canvas, &(vela_canvas_group){.clipped = true, bar, .clip_radius = 10});
    vela_draw_rect(canvas, bar, ink);
    vela_draw_rect(canvas, (vela_rect){16, 154, 188 * health, 20}, vela_rgba(0x2f9e58ff));
    vela_draw_textf(canvas, (vela_vec2){26, 157}, &(vela_text_style){.size = 12}, "Hull %.0f%%",
                    100 * health);
    vela_canvas_pop(canvas);
}

static void update(const vela_frame *frame, void *user)
{
    (void)user;
    vela_renderer *renderer = vela_app_renderer(frame->app);
    vela_canvas *canvas = vela_renderer_canvas(renderer, frame->error);
    vela_vec2 size = vela_canvas_size(canvas);
    vela_canvas_push(canvas, &(vela_canvas_group){.offset = {size.x - 240, 20}});
    draw_card(canvas, 0.6f + 0.3f * sinf((float)frame->time));
    vela_canvas_pop(canvas);

    vela_rect rect = {size.x / 2 - 200, size.y - 76, 400, 60};
    vela_draw_sprite(canvas,
                     &(vela_canvas_sprite){{panel, .pixelated = true}, rect, .border_scale = 3});
    vela_draw_text(canvas, (vela_vec2){size.x / 2, size.y - 55},
                   &(vela_text_style){.align = VELA_ALIGN_CENTER},
                   "A nine-slice from 16 by 16 pixels");

    vela_debug_grid(renderer, (vela_vec3){0, -0.5f, 0}, 8, 0.5f,
                    &(vela_debug_style){.color = {0, 0, 0, 0.6f}, .width = 1});
    vela_debug_box(renderer, (vela_box){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}}, NULL,
                   &(vela_debug_style){.color = {1, 0.5f, 0, 1}});
    vela_debug_axes(renderer, NULL, 0.8f);
    vela_draw_statistics(canvas);
}

int main(int count, char **arguments)
{
    return run(set_up, update, count > 1 ? arguments[1] : NULL);
}
