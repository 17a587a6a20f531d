#include "widgets.h"

#include <math.h>

static const float WIDTH = 330, HEIGHT = 32, GAP = 5, MARGIN = 16, BAR_WIDTH = 130;

void widgets_text(vela_canvas *canvas, vela_vec2 position, vela_text_style style, const char *text)
{
    vela_text_style shadow = style;
    shadow.color = vela_rgba(COLOR_DUSK);
    float drop = 1 + style.size / 30;
    vela_draw_text(canvas, (vela_vec2){position.x + drop / 2, position.y + drop}, &shadow, text);
    vela_draw_text(canvas, position, &style, text);
}

/* A held action counts when it is pressed, and then again and again. */
static int repeats(widgets *self, const vela_input *input, const char *action, float dt)
{
    if (vela_action_pressed(input, action)) {
        self->repeat = 0.4f;
        return 1;
    }
    if (!vela_action_held(input, action))
        return 0;
    self->repeat -= dt;
    if (self->repeat > 0)
        return 0;
    self->repeat = 0.12f;
    return 1;
}

static void read_directions(widgets *self, const vela_input *input, float dt)
{
    self->sideways = repeats(self, input, "menu.right", dt) - repeats(self, input, "menu.left", dt);
    int down = repeats(self, input, "menu.down", dt) - repeats(self, input, "menu.up", dt);
    if (down != 0 && self->count > 0) {
        self->focus = (self->focus + self->count + down) % self->count;
        self->moved = true;
    }
}

void widgets_begin(widgets *self, vela_canvas *canvas, vela_vec2 corner, const vela_input *input,
                   float dt)
{
    *self = (widgets){self->focus, self->repeat, canvas, corner, .count = self->count};
    if (input) {
        read_directions(self, input, dt);
        vela_vec2 mouse = vela_mouse_position(input), motion = vela_mouse_motion(input);
        float scale = vela_canvas_scale(canvas);
        self->mouse = (vela_vec2){mouse.x / scale, mouse.y / scale};
        self->mouse_moved = motion.x != 0 || motion.y != 0;
        self->clicked = vela_mouse_pressed(input, VELA_MOUSE_LEFT);
        self->dragging = self->clicked || vela_mouse_held(input, VELA_MOUSE_LEFT);
        self->accepted = vela_action_pressed(input, "menu.accept");
    }
    self->count = 0;
}

void widgets_end(widgets *self)
{
    if (self->focus >= self->count)
        self->focus = 0;
}

typedef struct row {
    vela_rect rect;
    vela_vec4 ink;
    bool focused, hovered;
} row;

static row add_row(widgets *self, const char *label)
{
    int index = self->count++;
    vela_rect rect = {self->corner.x, self->corner.y + index * (HEIGHT + GAP), WIDTH, HEIGHT};
    bool hovered = self->mouse.x >= rect.x && self->mouse.x < rect.x + WIDTH &&
                   self->mouse.y >= rect.y && self->mouse.y < rect.y + HEIGHT;
    if (hovered && (self->mouse_moved || self->clicked) && self->focus != index) {
        self->focus = index;
        self->moved = true;
    }
    bool focused = self->focus == index;
    vela_vec4 ink = vela_rgba(focused ? COLOR_DUSK | 0xff : COLOR_CREAM);
    vela_draw_box(
        self->canvas,
        &(vela_canvas_box){rect, vela_rgba(focused ? COLOR_GOLD : COLOR_DUSK), {9, 9, 9, 9}});
    vela_draw_text(self->canvas, (vela_vec2){rect.x + MARGIN, rect.y + 6},
                   &(vela_text_style){.size = 17, .color = ink}, label);
    return (row){rect, ink, focused, hovered};
}

bool widgets_button(widgets *self, const char *label, const char *value)
{
    row at = add_row(self, label);
    vela_text_style style = {.size = 17, .color = at.ink, .align = VELA_ALIGN_RIGHT};
    if (value)
        vela_draw_text(self->canvas, (vela_vec2){at.rect.x + WIDTH - MARGIN, at.rect.y + 6}, &style,
                       value);
    bool pressed = (at.focused && self->accepted) || (at.hovered && self->clicked);
    if (pressed) {
        self->accepted = self->clicked =
            false; /* It may open a page, whose rows must not hear it. */
        self->chosen = true;
    }
    return pressed;
}

bool widgets_toggle(widgets *self, const char *label, bool *on)
{
    bool pressed = widgets_button(self, label, *on ? "On" : "Off");
    *on ^= pressed;
    return pressed;
}

bool widgets_slider(widgets *self, const char *label, float *amount)
{
    row at = add_row(self, label);
    vela_vec2 left = {at.rect.x + WIDTH - MARGIN - BAR_WIDTH, at.rect.y + HEIGHT / 2};
    float before = *amount;
    if (at.hovered && self->dragging && self->mouse.x > left.x - MARGIN)
        *amount = roundf((self->mouse.x - left.x) / BAR_WIDTH * 20) / 20;
    else if (at.focused)
        *amount += 0.1f * self->sideways;
    *amount = vela_clamp(*amount, 0, 1);

    vela_draw_line(self->canvas, left, (vela_vec2){left.x + BAR_WIDTH, left.y}, 3, at.ink);
    vela_draw_circle(self->canvas, (vela_vec2){left.x + BAR_WIDTH * *amount, left.y}, 7, at.ink);
    self->moved |= *amount != before;
    return *amount != before;
}
