#include "editor_stub/nodes/view.h"

#include <math.h>

/* Zoom goes in steps, so that text is drawn at few sizes. */
#define ZOOM_STEP 1.15f
#define LEAST_STEP (-30.0f)
#define MOST_STEP 5.0f
#define CLICK_POINTS 4.0f
#define PIN_REACH 10.0f

void vela_view_reset(vela_diagram_view *view, bool is_editable)
{
    vela_diagram_clear(&view->diagram);
    *view = (vela_diagram_view){view->diagram,
                                view->spare,
                                is_editable,
                                true,
                                .room = view->room,
                                .hovered_pin = VELA_NO_ITEM,
                                .hovered_card = VELA_NO_ITEM};
}

void vela_view_free(vela_diagram_view *view)
{
    vela_diagram_free(&view->diagram);
    vela_diagram_free(&view->spare);
}

vela_diagram *vela_view_begin(vela_diagram_view *view)
{
    vela_diagram_clear(&view->spare);
    return &view->spare;
}

void vela_view_take(vela_diagram_view *view)
{
    vela_diagram old = view->diagram, next = view->spare;
    if (next.has_failed)
        return;
    for (uint32_t i = 0; i < old.cards.count; i++) {
        const vela_card *card = &old.cards.items[i];
        uint32_t same = card->is_selected ? vela_diagram_find(&next, card->key) : VELA_NO_ITEM;
        if (same != VELA_NO_ITEM)
            next.cards.items[same].is_selected = true;
    }
    view->diagram = next;
    view->spare = old;
    view->hovered_pin = VELA_NO_ITEM;
    if (view->hold == VELA_HOLD_WIRE)
        view->hold = VELA_HOLD_CANCELLED;
}

uint32_t vela_view_selected(const vela_diagram_view *view)
{
    for (uint32_t i = 0; i < view->diagram.cards.count; i++)
        if (view->diagram.cards.items[i].is_selected)
            return i;
    return VELA_NO_ITEM;
}

float vela_view_zoom(const vela_diagram_view *view)
{
    return powf(ZOOM_STEP, roundf(view->step));
}

vela_vec2 vela_view_to_window(const vela_diagram_view *view, vela_vec2 place)
{
    float zoom = vela_view_zoom(view);
    return (vela_vec2){view->room.x + view->room.width / 2 + (place.x - view->middle.x) * zoom,
                       view->room.y + view->room.height / 2 + (place.y - view->middle.y) * zoom};
}

static vela_vec2 to_diagram(const vela_diagram_view *view, vela_vec2 point)
{
    vela_vec2 origin = vela_view_to_window(view, (vela_vec2){0});
    float zoom = vela_view_zoom(view);
    return (vela_vec2){(point.x - origin.x) / zoom, (point.y - origin.y) / zoom};
}

vela_rect vela_view_box(const vela_diagram_view *view)
{
    vela_vec2 a = view->pressed, b = view->mouse;
    return (vela_rect){fminf(a.x, b.x), fminf(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

vela_rect vela_view_card_rect(const vela_diagram_view *view, uint32_t card)
{
    const vela_card *own = &view->diagram.cards.items[card];
    vela_vec2 shift = own->is_selected ? view->shift : (vela_vec2){0};
    vela_vec2 corner =
        vela_view_to_window(view, (vela_vec2){own->rect.x + shift.x, own->rect.y + shift.y});
    float zoom = vela_view_zoom(view);
    return (vela_rect){roundf(corner.x), roundf(corner.y), own->rect.width * zoom,
                       own->rect.height * zoom};
}

static void select_only(vela_diagram_view *view, uint32_t card)
{
    for (uint32_t i = 0; i < view->diagram.cards.count; i++)
        view->diagram.cards.items[i].is_selected = i == card;
}

static vela_vec2 middle_of(vela_rect rect)
{
    return (vela_vec2){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

static void follow_wishes(vela_diagram_view *view)
{
    if (view->wants_fit && view->diagram.cards.count) {
        vela_rect all = vela_diagram_bounds(&view->diagram);
        float zoom =
            fminf(view->room.width / (all.width + 40), view->room.height / (all.height + 40));
        view->step = fmaxf(fminf(floorf(logf(zoom) / logf(ZOOM_STEP)), 0), LEAST_STEP);
        view->middle = middle_of(all);
        view->wants_fit = false;
    }
    uint32_t card = view->wanted ? vela_diagram_find(&view->diagram, view->wanted) : VELA_NO_ITEM;
    if (card == VELA_NO_ITEM)
        return;
    select_only(view, card);
    view->middle = middle_of(view->diagram.cards.items[card].rect);
    view->step = fmaxf(view->step, -2);
    view->wanted = 0;
}

/* Also tells tests where the cards and pins are. */
static void find_hovered(vela_diagram_view *view, bool is_over)
{
    const vela_diagram *diagram = &view->diagram;
    view->hovered_card = view->hovered_pin = VELA_NO_ITEM;
    float nearest = PIN_REACH * fminf(1.5f * vela_view_zoom(view), 1);
    for (uint32_t i = 0; i < diagram->cards.count; i++) {
        const vela_card *card = &diagram->cards.items[i];
        const char *title = vela_diagram_text(diagram, card->title);
        vela_rect rect = vela_view_card_rect(view, i);
        if (!vela_rects_meet(rect, view->room))
            continue;
        if (is_over && vela_rects_meet(rect, (vela_rect){view->mouse.x, view->mouse.y}))
            view->hovered_card = i;
        rect.height = VELA_CARD_HEAD * vela_view_zoom(view);
        vela_gui_announce(rect, "card %s", title);
        for (uint32_t number = 0; number < card->pin_counts[0] + card->pin_counts[1]; number++) {
            const vela_pin *pin = &diagram->pins.items[card->first_pin + number];
            vela_vec2 at = vela_view_to_window(
                view, vela_diagram_port(diagram, i, card->first_pin + number, pin->is_output));
            vela_gui_announce((vela_rect){at.x, at.y}, "%s %s %s", title,
                              pin->is_output ? "out" : "in", vela_diagram_text(diagram, pin->name));
            float distance = hypotf(at.x - view->mouse.x, at.y - view->mouse.y);
            if (is_over && distance < nearest) {
                nearest = distance;
                view->hovered_pin = card->first_pin + number;
            }
        }
    }
}

static void press(vela_diagram_view *view)
{
    bool adds = vela_gui_modifiers() & (VELA_MODIFIER_SHIFT | VELA_MODIFIER_CONTROL);
    view->pressed = view->mouse;
    view->has_moved = vela_gui_mouse_held(VELA_MOUSE_MIDDLE);
    view->is_secondary = !vela_gui_mouse_held(VELA_MOUSE_LEFT);
    view->held_pin = view->hovered_pin;
    view->hold = VELA_HOLD_GROUND;
    if (view->is_secondary)
        return;
    if (view->hovered_pin != VELA_NO_ITEM) {
        view->hold = VELA_HOLD_WIRE;
    } else if (view->hovered_card != VELA_NO_ITEM) {
        vela_card *card = &view->diagram.cards.items[view->hovered_card];
        if (adds)
            card->is_selected = !card->is_selected;
        else if (!card->is_selected)
            select_only(view, view->hovered_card);
        view->hold = view->is_editable ? VELA_HOLD_CARDS : VELA_HOLD_GROUND;
    } else if (adds) {
        view->hold = VELA_HOLD_BOX;
    }
}

static void drag(vela_diagram_view *view, vela_vec2 before)
{
    float zoom = vela_view_zoom(view);
    vela_vec2 whole = {view->mouse.x - view->pressed.x, view->mouse.y - view->pressed.y};
    view->has_moved |= hypotf(whole.x, whole.y) > CLICK_POINTS;
    if (view->hold == VELA_HOLD_GROUND) {
        view->middle.x -= (view->mouse.x - before.x) / zoom;
        view->middle.y -= (view->mouse.y - before.y) / zoom;
    } else if (view->hold == VELA_HOLD_CARDS && view->has_moved) {
        view->shift = (vela_vec2){roundf(whole.x / zoom), roundf(whole.y / zoom)};
    }
}

/* A wire is dragged from either end. One pulled from an input and dropped on nothing is gone. */
static vela_request drop_wire(const vela_diagram_view *view)
{
    const vela_pin *held = &view->diagram.pins.items[view->held_pin];
    uint32_t other = view->hovered_pin;
    if (other == VELA_NO_ITEM && view->has_moved && held->is_wired && !held->is_output)
        return (vela_request){VELA_REQUEST_UNWIRE, .to = view->held_pin};
    if (other == VELA_NO_ITEM || view->diagram.pins.items[other].is_output == held->is_output)
        return (vela_request){0};
    return held->is_output ? (vela_request){VELA_REQUEST_WIRE, view->held_pin, other}
                           : (vela_request){VELA_REQUEST_WIRE, other, view->held_pin};
}

static vela_request release(vela_diagram_view *view)
{
    for (uint32_t i = 0; i < view->diagram.cards.count; i++) {
        vela_card *card = &view->diagram.cards.items[i];
        if (view->hold == VELA_HOLD_BOX)
            card->is_selected |= vela_rects_meet(vela_view_card_rect(view, i), vela_view_box(view));
        card->rect.x += card->is_selected ? view->shift.x : 0;
        card->rect.y += card->is_selected ? view->shift.y : 0;
    }
    if (view->hold == VELA_HOLD_WIRE)
        return drop_wire(view);
    if (view->hold == VELA_HOLD_CARDS && view->has_moved)
        return (vela_request){VELA_REQUEST_PLACE};
    if (view->hold == VELA_HOLD_CANCELLED || view->has_moved)
        return (vela_request){0};
    if (view->is_secondary && view->hovered_pin != VELA_NO_ITEM)
        return (vela_request){VELA_REQUEST_UNWIRE, .to = view->hovered_pin};
    if (view->is_secondary)
        return (vela_request){VELA_REQUEST_PALETTE, .at = to_diagram(view, view->mouse)};
    if (!vela_gui_modifiers())
        select_only(view, view->hovered_card);
    return (vela_request){0};
}

static void zoom_at_mouse(vela_diagram_view *view, float steps)
{
    vela_vec2 before = to_diagram(view, view->mouse);
    view->step = fmaxf(fminf(view->step + steps, MOST_STEP), LEAST_STEP);
    vela_vec2 after = to_diagram(view, view->mouse);
    view->middle.x += before.x - after.x;
    view->middle.y += before.y - after.y;
}

static vela_request follow_keys(vela_diagram_view *view, bool is_over)
{
    view->wants_fit |= vela_gui_shortcut(VELA_KEY_F, 0);
    bool wants_all = vela_gui_shortcut(VELA_KEY_A, VELA_MODIFIER_CONTROL);
    for (uint32_t i = 0; wants_all && i < view->diagram.cards.count; i++)
        view->diagram.cards.items[i].is_selected = true;
    if (vela_gui_shortcut(VELA_KEY_DELETE, 0) && vela_view_selected(view) != VELA_NO_ITEM)
        return (vela_request){VELA_REQUEST_REMOVE};
    if (vela_gui_shortcut(VELA_KEY_A, VELA_MODIFIER_SHIFT))
        return (vela_request){VELA_REQUEST_PALETTE,
                              .at = is_over ? to_diagram(view, view->mouse) : view->middle};
    return (vela_request){0};
}

vela_request vela_view_draw(vela_diagram_view *view, const vela_workspace *workspace,
                            vela_rect room)
{
    vela_request request = {0};
    vela_vec2 before = view->mouse;
    view->room = room;
    view->mouse = vela_gui_mouse();
    vela_gui_move_to((vela_vec2){room.x, room.y});
    vela_gui_surface("Diagram", (vela_vec2){room.width, room.height});
    bool is_held = vela_gui_active(), is_over = vela_gui_hovered() || view->hold;
    follow_wishes(view);
    if (is_over && !view->hold)
        zoom_at_mouse(view, vela_mouse_wheel(workspace->frame->input).y);
    find_hovered(view, is_over);
    if (view->hold && vela_gui_escaped()) {
        view->hold = VELA_HOLD_CANCELLED;
        view->shift = (vela_vec2){0};
    }
    if (view->hold)
        drag(view, before);
    if (is_held && !view->hold) {
        press(view);
    } else if (!is_held && view->hold) {
        request = release(view);
        view->hold = VELA_HOLD_NOTHING;
        view->shift = (vela_vec2){0};
    } else if (!is_held && vela_gui_window_focused()) {
        request = follow_keys(view, is_over);
    }
    if (vela_gui_double_clicked() && view->hovered_card != VELA_NO_ITEM)
        request = (vela_request){VELA_REQUEST_VISIT, view->hovered_card};
    if (view->hovered_pin != VELA_NO_ITEM)
        vela_gui_tooltip(
            vela_diagram_text(&view->diagram, view->diagram.pins.items[view->hovered_pin].type));
    vela_gui_push_clip(room);
    vela_gui_paint_with(vela_view_paint, view);
    vela_gui_pop_clip();
    return request;
}
