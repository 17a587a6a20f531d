/* Lights, cameras, text and the picture's size. */
#include "tests/soak/soak.h"

static void make_light(world *w, thing *t)
{
    vela_light light = {any_count(w, VELA_LIGHT_POINT, VELA_LIGHT_SPOT), .intensity = 4, .range = 3,
                        .outer_cone = 0.7f};
    light.color = any_color(w);
    add_node(w, t, (vela_node_desc){.light = &light});
}

/* What is slow to draw shows only until the next frame's turn of this. */
static void flash(world *w, thing *t)
{
    static const char path[] = "/Flash";
    vela_node old = vela_scene_find(w->scene, path);
    check(w, !old.id || vela_node_destroy(w->scene, old, &w->error));
    vela_view *view = vela_app_view(w->app);
    view->bloom = 0;
    view->culling = VELA_CULLING_AUTOMATIC;
    if (w->frame % 20)
        return;
    vela_node top = add_node(w, &(thing){0}, (vela_node_desc){path + 1, .position = {0, 2, 6}});
    uint32_t width = any_count(w, 4, 40), height = any_count(w, 4, 40);
    check(w, (t->made[0] = vela_texture_create_target(w->assets, width, height, &w->error)).id);
    add_node(w, t, (vela_node_desc){.parent = top, .camera = &(vela_camera){.target = t->made[0]}});
    check(w, vela_node_set_sprite(w->scene, t->node, &(vela_sprite){{t->made[0]}}, &w->error));
    vela_camera inset = {.priority = 1, .viewport = {0, 0, any(w, 0.2f, 0.5f), 0.4f}};
    add_node(w, t, (vela_node_desc){.parent = top, .camera = &inset});
    if (w->frame % 1000 != 20)
        return;
    view->bloom = 0.3f;
    view->culling = VELA_CULLING_GPU;
    for (vela_light_type type = VELA_LIGHT_DIRECTIONAL; type <= VELA_LIGHT_SPOT; type++) {
        vela_light light = {type, any_color(w), 3, 9, 0, 0.7f, VELA_SHADOW_ON};
        add_node(w, t, (vela_node_desc){.parent = top, .light = &light});
    }
}

/* Latin, Greek and Cyrillic letters, at any size. */
static void draw_text(world *w, vela_canvas *canvas, const thing *t)
{
    uint32_t letter = any_count(w, 0xc0, 0x4ff);
    vela_text_style style = {.size = any(w, 4, 40), .width = 40, .max_lines = 1};
    vela_draw_textf(canvas, (vela_vec2){any(w, 0, 40), 24}, &style, "%c%c%u", 0xc0 | letter >> 6,
                    0x80 | (letter & 0x3f), t->serial);
}

static void write_text(world *w, thing *t)
{
    vela_renderer *renderer = vela_app_renderer(w->app);
    draw_text(w, vela_renderer_canvas(renderer, NULL), t);
    vela_debug_line(renderer, (vela_vec3){0}, any_place(w), NULL);
}

static void make_canvas(world *w, thing *t)
{
    vela_canvas_desc desc = {true, (int32_t)t->serial,
                             .node = any_count(w, 0, 1) ? t->node : (vela_node){0}};
    check(w, (t->canvas = vela_canvas_create(vela_app_renderer(w->app), &desc, &w->error)));
    draw_text(w, t->canvas, t);
}

static void resize(world *w, thing *t)
{
    (void)t;
    uint32_t width = any_count(w, 24, 64);
    check(w, vela_app_resize(w->app, width, any_count(w, 24, 48), &w->error));
}

const chore picture_chores[] = {
    {"lights", 4, make_light},     {"cameras", 1, flash},   {"text", 1, write_text},
    {"canvases", 10, make_canvas}, {"resizes", 25, resize}, {0},
};
