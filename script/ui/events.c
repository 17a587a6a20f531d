/* Turns a frame's input into the few things that a UI does. */
#include <math.h>

#include "script/ui/ui.h"

#define FIRST_REPEAT 0.4 /* Seconds. */
#define NEXT_REPEAT 0.1
#define STICK_THRESHOLD 0.5f
#define STICK_SCROLL_SPEED 900.0f /* Points a second. */
#define WHEEL_STEP 48.0f          /* Points. */

static void add(vela_ui *ui, vela_ui_event_kind kind, vela_ui_event event, const char *text)
{
    event.kind = (float)kind;
    ui->event_texts[ui->event_count] = text;
    ui->events[ui->event_count++] = event;
}

static bool is_paste(const vela_input_event *event)
{
    return (event->letter == 'v' && event->modifiers == VELA_MODIFIER_CONTROL) ||
           (event->code == VELA_KEY_INSERT && event->modifiers == VELA_MODIFIER_SHIFT);
}

/* Scripts see the clipboard only as the user pastes it. It is read once, as each read frees the
 * last. */
static void take_key(vela_ui *ui, const vela_input_event *event, const char **pasted)
{
    uint32_t key = event->code;
    if (ui->typing && event->down && is_paste(event)) {
        *pasted = *pasted ? *pasted : vela_app_clipboard(ui->app, NULL);
        if (*pasted && **pasted)
            add(ui, VELA_UI_TYPED, (vela_ui_event){0}, *pasted);
        return;
    }
    if (key == VELA_KEY_ESCAPE) {
        if (event->down && !event->repeat)
            add(ui, VELA_UI_CANCEL, (vela_ui_event){0}, "");
        return;
    }
    bool accepts = key == VELA_KEY_ENTER || key == VELA_KEY_PAD_ENTER || key == VELA_KEY_SPACE;
    if (accepts && !event->repeat && !(ui->typing && event->down))
        add(ui, VELA_UI_ACCEPT, (vela_ui_event){.code = event->down}, "");
    else if (event->down &&
             (ui->typing || key == VELA_KEY_TAB || (key >= VELA_KEY_PAGE_UP && key <= VELA_KEY_UP)))
        add(ui, VELA_UI_KEY,
            (vela_ui_event){0, (float)key, (float)event->modifiers, (float)event->letter}, "");
}

static vela_key arrow_of(uint32_t button)
{
    static const vela_key arrows[] = {VELA_KEY_UP, VELA_KEY_DOWN, VELA_KEY_LEFT, VELA_KEY_RIGHT};
    return arrows[button - VELA_GAMEPAD_UP];
}

static void go(vela_ui *ui, vela_key direction, double next_repeat)
{
    ui->direction = direction;
    ui->next_repeat = next_repeat;
    add(ui, VELA_UI_DIRECTION, (vela_ui_event){.code = (float)direction}, "");
}

static void take_gamepad_button(vela_ui *ui, const vela_input_event *event, double time)
{
    if (event->code == VELA_GAMEPAD_SOUTH)
        add(ui, VELA_UI_ACCEPT, (vela_ui_event){.code = event->down}, "");
    else if (event->code == VELA_GAMEPAD_EAST && event->down)
        add(ui, VELA_UI_CANCEL, (vela_ui_event){0}, "");
    else if (event->code >= VELA_GAMEPAD_UP && event->down)
        go(ui, arrow_of(event->code), time + FIRST_REPEAT);
}

/* That of `preferred` if it is still held, so that a stick on a diagonal does not flicker. */
static vela_key held_direction(const vela_input *input, vela_key preferred)
{
    vela_key found = 0;
    for (uint32_t gamepad = 0; gamepad < VELA_MAX_GAMEPADS; gamepad++) {
        vela_vec2 stick = vela_gamepad_stick(input, gamepad, VELA_SIDE_LEFT);
        const float tilts[] = {-stick.y, stick.y, -stick.x, stick.x};
        for (uint32_t button = VELA_GAMEPAD_UP; button <= VELA_GAMEPAD_RIGHT; button++) {
            float tilt = tilts[button - VELA_GAMEPAD_UP];
            if (arrow_of(button) == preferred &&
                (vela_gamepad_held(input, gamepad, button) || tilt > STICK_THRESHOLD / 2))
                return preferred;
            found = tilt > STICK_THRESHOLD ? arrow_of(button) : found;
        }
    }
    return found;
}

static void take_sticks(vela_ui *ui, const vela_frame *frame, bool heard)
{
    vela_key held = held_direction(frame->input, ui->direction);
    if (!held || !heard) {
        /* A stick that is still tilted from play must not run through a menu that opens. */
        ui->direction = held;
        ui->next_repeat = INFINITY;
    } else if (held != ui->direction) {
        go(ui, held, frame->time + FIRST_REPEAT);
    } else if (frame->time >= ui->next_repeat) {
        go(ui, held, frame->time + NEXT_REPEAT);
    }
    vela_vec2 amount = {0};
    for (uint32_t gamepad = 0; heard && gamepad < VELA_MAX_GAMEPADS; gamepad++) {
        vela_vec2 stick = vela_gamepad_stick(frame->input, gamepad, VELA_SIDE_RIGHT);
        amount.x += stick.x * STICK_SCROLL_SPEED * frame->dt;
        amount.y += stick.y * STICK_SCROLL_SPEED * frame->dt;
    }
    if (amount.x != 0 || amount.y != 0)
        add(ui, VELA_UI_STICK_SCROLL, (vela_ui_event){.amount = amount}, "");
}

static vela_vec2 within_area(const vela_ui *ui, vela_vec2 pixel)
{
    vela_rect area = vela_renderer_canvas_area(ui->renderer);
    return (vela_vec2){pixel.x - area.x, pixel.y - area.y};
}

static void take_pointer(vela_ui *ui, const vela_input *input, bool heard)
{
    vela_vec2 position = within_area(ui, vela_mouse_position(input)),
              wheel = vela_mouse_wheel(input);
    bool moved = position.x != ui->pointer.x || position.y != ui->pointer.y;
    ui->pointer = position;
    ui->pointer_seen |= moved;
    if (heard && ui->pointer_seen && (moved || ui->pointer_stale))
        add(ui, VELA_UI_POINTER_MOVE, (vela_ui_event){.code = moved, .position = position}, "");
    ui->pointer_stale = false;
    vela_vec2 amount = {wheel.x * WHEEL_STEP, -wheel.y * WHEEL_STEP};
    if (heard && (wheel.x != 0 || wheel.y != 0))
        add(ui, VELA_UI_WHEEL, (vela_ui_event){.position = position, .amount = amount}, "");
}

static void take_surroundings(vela_ui *ui, const vela_frame *frame)
{
    float pixel_scale = vela_app_view(ui->app)->pixel_scale;
    pixel_scale = pixel_scale > 0 ? pixel_scale : 1;
    vela_rect area = vela_renderer_canvas_area(ui->renderer);
    vela_vec2 size = {area.width, area.height};
    bool resized = size.x != ui->picture_size.x || size.y != ui->picture_size.y ||
                   pixel_scale != ui->pixel_scale;
    ui->picture_size = size;
    ui->pixel_scale = pixel_scale;

    uint64_t revision = vela_assets_revision(frame->assets);
    bool assets_changed = false;
    for (uint32_t i = 0; i < ui->surface_count; i++) {
        ui->surfaces[i].stale |= resized;
        if (revision != ui->assets_revision)
            assets_changed |= vela_ui_surface_follow_assets(&ui->surfaces[i]);
    }
    ui->assets_revision = revision;
    if (resized && ui->surface_count)
        add(ui, VELA_UI_RESIZED, (vela_ui_event){0}, "");
    if (assets_changed)
        add(ui, VELA_UI_ASSETS_CHANGED, (vela_ui_event){0}, "");
}

void vela_ui_gather_events(vela_ui *ui, const vela_frame *frame)
{
    ui->event_count = 0;
    take_surroundings(ui, frame);
    if (!ui->surface_count)
        return;
    bool heard = false;
    for (uint32_t i = 0; i < ui->surface_count; i++)
        heard |= ui->surfaces[i].hears;
    uint32_t count;
    const vela_input_event *events = vela_input_events(frame->input, &count);
    const char *pasted = NULL;
    for (const vela_input_event *event = events; heard && event < events + count; event++) {
        if (event->kind == VELA_INPUT_MOUSE_BUTTON && event->code == VELA_MOUSE_LEFT)
            add(ui, VELA_UI_POINTER_BUTTON,
                (vela_ui_event){0, event->down, (float)event->modifiers,
                                .position = within_area(ui, event->position)},
                "");
        else if (event->kind == VELA_INPUT_KEY)
            take_key(ui, event, &pasted);
        else if (event->kind == VELA_INPUT_GAMEPAD_BUTTON)
            take_gamepad_button(ui, event, frame->time);
        else if (event->kind == VELA_INPUT_TEXT)
            add(ui, VELA_UI_TYPED, (vela_ui_event){0}, event->text);
        else if (event->kind == VELA_INPUT_COMPOSITION)
            add(ui, VELA_UI_COMPOSED, (vela_ui_event){.code = (float)event->code}, event->text);
    }
    take_pointer(ui, frame->input, heard);
    take_sticks(ui, frame, heard);
}
