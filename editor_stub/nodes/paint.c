/* Draws a diagram's view. What is out of sight costs a test, and what is far off loses its text. */
#include "editor_stub/nodes/view.h"

#include <math.h>
#include <string.h>

#define GROUND 0x16181dffu
#define BODY 0x2b2f38f4u
#define SELECTED 0xffa030ffu
#define TEXT_SIZE 12.5f

enum {
    MOST_TITLES = 300, /* With more cards in sight, none has text. */
    FINE_WIRES = 300,  /* With more wires, each has few pieces. */
};

typedef struct painter {
    const vela_diagram_view *view;
    const vela_diagram *diagram;
    vela_canvas *canvas;
    float zoom;
    vela_vec2 origin; /* Of the diagram, in the window. */
    bool has_text, has_fine_wires;
} painter;

static void paint_ground(const painter *self)
{
    vela_rect room = self->view->room;
    vela_vec4 line = vela_rgba(0x1e2128ffu);
    vela_draw_rect(self->canvas, room, vela_rgba(GROUND));
    float spacing = 50 * self->zoom;
    while (spacing < 25)
        spacing *= 4;
    vela_vec2 first = {fmodf(self->origin.x - room.x, spacing),
                       fmodf(self->origin.y - room.y, spacing)};
    for (int i = 0; (float)(i - 1) * spacing < fmaxf(room.width, room.height); i++) {
        float step = (float)i * spacing;
        vela_draw_rect(self->canvas,
                       (vela_rect){floorf(room.x + first.x + step), room.y, 1, room.height}, line);
        vela_draw_rect(self->canvas,
                       (vela_rect){room.x, floorf(room.y + first.y + step), room.width, 1}, line);
    }
}

/* One line, cut to `width`. Its middle is at `at.y`. */
static void paint_text(const painter *self, vela_vec2 at, float width, vela_text_align align,
                       uint32_t color, const char *text)
{
    char line[256];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(text, "\n"), text);
    float height = VELA_CARD_ROW * self->zoom;
    vela_text_style style = {
        vela_gui_font(line), TEXT_SIZE * self->zoom, vela_rgba(color), width, align, height,
        .max_lines = 1};
    vela_draw_text(self->canvas, (vela_vec2){at.x, at.y - height / 2}, &style, line);
}

static vela_vec2 in_window(const painter *self, float x, float y)
{
    return (vela_vec2){self->origin.x + x * self->zoom, self->origin.y + y * self->zoom};
}

static vela_vec2 port_of(const painter *self, uint32_t card, uint32_t pin, bool is_right)
{
    vela_vec2 at = vela_diagram_port(self->diagram, card, pin, is_right);
    vela_vec2 shift =
        self->diagram->cards.items[card].is_selected ? self->view->shift : (vela_vec2){0};
    return in_window(self, at.x + shift.x, at.y + shift.y);
}

/* It leaves and arrives heading right. Returns whether any of it may be in sight. */
static bool paint_curve(const painter *self, vela_vec2 a, vela_vec2 b, float width, vela_vec4 color)
{
    float reach =
        b.x > a.x ? (b.x - a.x) / 2 : fminf((a.x - b.x) / 2 + 40 * self->zoom, 160 * self->zoom);
    vela_rect around = {fminf(a.x, b.x - reach), fminf(a.y, b.y), fabsf(b.x - a.x) + 2 * reach,
                        fabsf(b.y - a.y)};
    if (!vela_rects_meet(around, self->view->room))
        return false;
    int pieces = around.height < 1
                     ? 1
                     : (int)fminf(3 + (around.height + reach) / 8, self->has_fine_wires ? 20 : 3);
    vela_vec2 last = a;
    for (int i = 1; i <= pieces; i++) {
        float t = (float)i / (float)pieces, eased = t * t * (3 - 2 * t);
        vela_vec2 next = {a.x + (b.x - a.x) * eased + 3 * reach * t * (1 - t) * (1 - 2 * t),
                          a.y + (b.y - a.y) * eased};
        vela_draw_line(self->canvas, last, next, width, color);
        last = next;
    }
    return true;
}

static void paint_wire(const painter *self, const vela_wire *wire, bool is_lit)
{
    vela_vec4 color = vela_rgba(is_lit && wire->to_pin == VELA_NO_ITEM ? SELECTED : wire->color);
    float width = fmaxf((is_lit ? 2.6f : 1.5f) * self->zoom, is_lit ? 1.5f : 0.7f);
    vela_vec2 from = port_of(self, wire->from, wire->from_pin, true);
    vela_vec2 to = port_of(self, wire->to, wire->to_pin, false);
    for (uint32_t i = 0; i < wire->bend_count; i++) {
        vela_rect bend = self->diagram->bends.items[wire->first_bend + i];
        vela_vec2 start = in_window(self, bend.x, bend.y);
        paint_curve(self, from, start, width, color);
        from = in_window(self, bend.x + bend.width, bend.y);
        paint_curve(self, start, from, width, color);
    }
    if (!paint_curve(self, from, to, width, color) || !self->has_text)
        return;
    float size = 4 * self->zoom;
    if (wire->has_arrow)
        vela_draw_triangle(self->canvas, to, (vela_vec2){to.x - 2 * size, to.y - size},
                           (vela_vec2){to.x - 2 * size, to.y + size}, color);
    if (is_lit && wire->label)
        paint_text(self, (vela_vec2){(from.x + to.x) / 2, (from.y + to.y) / 2 - 2 * size}, 0,
                   VELA_ALIGN_CENTER, VELA_GUI_TEXT, vela_diagram_text(self->diagram, wire->label));
}

static void paint_pin(const painter *self, uint32_t number, vela_rect card, uint32_t ink)
{
    const vela_pin *pin = &self->diagram->pins.items[number];
    vela_vec2 at = port_of(self, pin->card, number, pin->is_output);
    float radius = (number == self->view->hovered_pin ? 6.5f : 4.5f) * self->zoom,
          margin = 10 * self->zoom;
    vela_draw_circle(self->canvas, at, radius, vela_rgba(pin->color));
    if (!pin->is_wired)
        vela_draw_circle(self->canvas, at, radius - 1.5f * self->zoom, vela_rgba(GROUND));
    char text[256];
    snprintf(text, sizeof text, "%s%s%s", vela_diagram_text(self->diagram, pin->name),
             pin->value ? "  " : "", vela_diagram_text(self->diagram, pin->value));
    paint_text(self, (vela_vec2){card.x + margin, at.y}, card.width - 2 * margin,
               pin->is_output ? VELA_ALIGN_RIGHT : VELA_ALIGN_LEFT, ink, text);
}

static void paint_contents(const painter *self, const vela_card *card, vela_rect rect)
{
    const vela_diagram *diagram = self->diagram;
    float zoom = self->zoom, margin = 8 * zoom, head = VELA_CARD_HEAD * zoom;
    uint32_t ink = card->is_idle ? VELA_GUI_DIM : VELA_GUI_TEXT;
    vela_vec2 at = {rect.x + margin, rect.y + head / 2};
    paint_text(self, at, rect.width - 2 * margin, VELA_ALIGN_LEFT, ink,
               vela_diagram_text(diagram, card->title));
    const char *line = vela_diagram_text(diagram, card->caption);
    for (uint32_t i = 0; i < vela_card_lines(diagram, card); i++, line += strcspn(line, "\n") + 1) {
        at.y = rect.y + head + (3 + VELA_CARD_ROW * ((float)i + 0.5f)) * zoom;
        paint_text(self, at, rect.width - 2 * margin, VELA_ALIGN_LEFT, VELA_GUI_DIM, line);
    }
    for (uint32_t i = 0; i < card->pin_counts[0] + card->pin_counts[1]; i++)
        paint_pin(self, card->first_pin + i, rect, ink);
    if (card->has_more)
        paint_text(self, (vela_vec2){rect.x + rect.width + 3 * zoom, rect.y + 4 * zoom}, 0,
                   VELA_ALIGN_LEFT, VELA_GUI_ACCENT, "+");
    if (card->fault) {
        const char *fault = vela_diagram_text(diagram, card->fault);
        vela_text_style style = {vela_gui_font(fault), TEXT_SIZE * zoom, vela_rgba(VELA_GUI_ERROR),
                                 fmaxf(rect.width, 220 * zoom), .max_lines = 4};
        vela_text_metrics size = vela_text_measure(self->canvas, &style, fault);
        vela_vec2 corner = {rect.x, rect.y + rect.height + 4 * zoom};
        vela_draw_rect(self->canvas, (vela_rect){corner.x, corner.y, size.width, size.height},
                       vela_rgba(GROUND));
        vela_draw_text(self->canvas, corner, &style, fault);
    }
}

static void paint_card(const painter *self, const vela_card *card, vela_rect rect)
{
    float radius = 5 * self->zoom, head = VELA_CARD_HEAD * self->zoom;
    float lower = rect.height > head + 1 ? 0 : radius;
    uint32_t outline = card->is_selected ? SELECTED : card->fault ? VELA_GUI_ERROR : 0;
    uint32_t color = card->fault ? 0x9c3a36ffu : card->is_idle ? 0x3a3e48ffu : card->color;
    vela_vec4 radii = {radius, radius, radius, radius};
    vela_draw_box(self->canvas, &(vela_canvas_box){rect, vela_rgba(BODY), radii});
    vela_draw_box(self->canvas, &(vela_canvas_box){{rect.x, rect.y, rect.width, head},
                                                   vela_rgba(color),
                                                   {radius, radius, lower, lower}});
    if (card->heat > 0)
        vela_draw_rect(self->canvas,
                       (vela_rect){rect.x, rect.y + head, rect.width * card->heat, 3 * self->zoom},
                       vela_rgba(VELA_GUI_WARNING));
    if (outline)
        vela_draw_box(self->canvas, &(vela_canvas_box){rect, {0}, radii, 1.5f, vela_rgba(outline)});
    if (self->has_text)
        paint_contents(self, card, rect);
}

static void paint_gesture(const painter *self)
{
    const vela_diagram_view *view = self->view;
    if (view->hold == VELA_HOLD_BOX)
        vela_draw_box(self->canvas,
                      &(vela_canvas_box){vela_view_box(view), vela_rgba(0x6cb0ff10u), .border = 1,
                                         .border_color = vela_rgba(VELA_GUI_ACCENT)});
    if (view->hold != VELA_HOLD_WIRE)
        return;
    const vela_pin *pin = &self->diagram->pins.items[view->held_pin];
    vela_vec2 ends[] = {port_of(self, pin->card, view->held_pin, pin->is_output), view->mouse};
    paint_curve(self, ends[!pin->is_output], ends[pin->is_output], 2, vela_rgba(pin->color));
}

void vela_view_paint(void *user, vela_canvas *canvas)
{
    const vela_diagram_view *view = user;
    const vela_diagram *diagram = &view->diagram;
    const vela_card *cards = diagram->cards.items;
    uint32_t in_sight = 0;
    for (uint32_t i = 0; i < diagram->cards.count; i++)
        in_sight += vela_rects_meet(vela_view_card_rect(view, i), view->room);
    painter self = {view, diagram, canvas, vela_view_zoom(view),
                    vela_view_to_window(view, (vela_vec2){0})};
    self.has_text = self.zoom > 0.35f && in_sight <= MOST_TITLES;
    self.has_fine_wires = diagram->wires.count <= FINE_WIRES || (self.has_text && in_sight < 40);
    paint_ground(&self);
    for (int lit = 0; lit < 2; lit++) {
        for (uint32_t i = 0; i < diagram->wires.count; i++) {
            const vela_wire *wire = &diagram->wires.items[i];
            if ((cards[wire->from].is_selected || cards[wire->to].is_selected) == lit)
                paint_wire(&self, wire, lit);
        }
    }
    for (uint32_t i = 0; i < diagram->cards.count; i++) {
        vela_rect rect = vela_view_card_rect(view, i);
        if (vela_rects_meet(rect, view->room))
            paint_card(&self, &cards[i], rect);
    }
    paint_gesture(&self);
}
