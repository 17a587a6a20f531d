/* Dear ImGui for C. It reads an app's input and draws on one of its canvases.
 *
 * All of it belongs to the app's thread. Calls without a vela_gui go between vela_gui_begin and
 * vela_gui_end, in a frame's update. Places are in points from the window's top left corner, and
 * colours are sRGB, written 0xRRGGBBAA. Every string is plain UTF-8: neither "%" nor "##" means
 * anything. A widget is known by its label and the ids pushed around it. */
#ifndef VELA_EDITOR_GUI_H
#define VELA_EDITOR_GUI_H

#include <vela/app.h>
#include <vela/canvas.h>

VELA_BEGIN_DECLARATIONS

#define VELA_GUI_TEXT 0xe4e6eaffu
#define VELA_GUI_DIM 0x969ca8ffu
#define VELA_GUI_ACCENT 0x6cb0ffffu
#define VELA_GUI_WARNING 0xf2c14effu
#define VELA_GUI_ERROR 0xff7b72ffu

typedef struct vela_gui vela_gui;

/* The caller owns it, and destroys it before the app. NULL is ignored. */
vela_gui *vela_gui_create(vela_app *app, vela_error *error);
void vela_gui_destroy(vela_gui *gui);
/* Gives the window's size. Fails if memory is short, and then needs no end. */
bool vela_gui_begin(vela_gui *gui, const vela_frame *frame, vela_vec2 *size, vela_error *error);
void vela_gui_end(vela_gui *gui);
/* Outside a frame of its own. It shows nothing until the next. */
void vela_gui_hide(vela_gui *gui);
/* Whether the last frame's widgets took the mouse, and the keys. */
bool vela_gui_has_mouse(const vela_gui *gui);
bool vela_gui_has_keyboard(const vela_gui *gui);

/* Hears of each labelled widget that shows, so that tests can find where to click. */
typedef void vela_gui_observer(void *user, const char *label, vela_rect rect);
void vela_gui_observe(vela_gui *gui, vela_gui_observer *observer, void *user);
/* Tells the observer, if there is one, of something that a view paints itself. */
void vela_gui_announce(vela_rect rect, const char *format, ...) VELA_PRINTF(2, 3);

/* Windows. Each `begin` needs its `end`; one that returns bool, only if it gave true. */

enum {
    VELA_GUI_CLEAR = 1 << 0,    /* No background or padding: the scene shows through. */
    VELA_GUI_STILL = 1 << 1,    /* It does not scroll. */
    VELA_GUI_FLOATING = 1 << 2, /* It has a title, and the user may move and resize it. */
};

void vela_gui_begin_window(const char *name, vela_rect rect, uint32_t flags);
void vela_gui_end_window(void);
/* A part that scrolls. A side of zero fills what is left, and a negative one leaves so much. */
void vela_gui_begin_child(const char *name, vela_vec2 size, uint32_t flags);
void vela_gui_end_child(void);
/* A bar between windows. Returns how far it is being dragged across itself. */
float vela_gui_splitter(const char *name, vela_rect rect);
bool vela_gui_window_focused(void);
bool vela_gui_appearing(void);

bool vela_gui_begin_menu_bar(void);
void vela_gui_end_menu_bar(void);
bool vela_gui_begin_menu(const char *label);
void vela_gui_end_menu(void);
/* `shortcut` is only shown, and may be NULL. */
bool vela_gui_menu_item(const char *label, const char *shortcut, bool enabled);

/* Opens on a right click on the last widget. */
bool vela_gui_begin_context_menu(void);
/* A question that blocks all else, for as long as it is `asked`. */
bool vela_gui_begin_question(const char *title, bool asked);
/* One at the mouse, which a click elsewhere or Escape closes. */
void vela_gui_open_popup(const char *name);
bool vela_gui_begin_popup(const char *name);
void vela_gui_close_popup(void);
void vela_gui_end_popup(void); /* Ends any of these. */

bool vela_gui_begin_combo(const char *label, const char *shown);
void vela_gui_end_combo(void);

/* Layout */

void vela_gui_push_id(uint64_t id);
void vela_gui_pop_id(void);
void vela_gui_push_color(uint32_t color); /* Of labels. */
void vela_gui_pop_color(void);
void vela_gui_begin_disabled(bool disabled);
void vela_gui_end_disabled(void);
/* `x` is from the window's left. Zero follows the last widget. */
void vela_gui_same_line(float x);
/* Of the next field. A negative one leaves so much. Default: all that is left. */
void vela_gui_next_width(float width);
void vela_gui_separator(void);
/* From where the next widget goes to the window's far corner. */
vela_rect vela_gui_room(void);
void vela_gui_move_to(vela_vec2 place);

/* A list of which only the rows that show are drawn: each is vela_gui_row_height() tall, and goes
 * after a call of vela_gui_list_row. It must be all that its window or child holds. */
typedef struct vela_gui_list {
    uint32_t first, end;
    vela_vec2 corner;
} vela_gui_list;

float vela_gui_row_height(void);
vela_gui_list vela_gui_list_begin(uint32_t count);
void vela_gui_list_row(const vela_gui_list *list, uint32_t row);
void vela_gui_list_reveal(uint32_t row);
bool vela_gui_scrolled_to_end(void);

/* Widgets. They return whether they were pressed, or changed their value. */

void vela_gui_text(uint32_t color, const char *text);
void vela_gui_textf(uint32_t color, const char *format, ...) VELA_PRINTF(2, 3);
void vela_gui_paragraph(uint32_t color, const char *text);
bool vela_gui_button(const char *label);
/* A button that is lit while `on`. */
bool vela_gui_toggle(const char *label, bool on);
/* A row as wide as the window. It answers as the button comes up. */
bool vela_gui_selectable(const char *label, bool selected);
/* Returns whether it is open. */
bool vela_gui_header(const char *label);
/* The triangle of a tree's row. */
bool vela_gui_expander(bool open);
void vela_gui_progress(float share, float width, const char *text);
void vela_gui_plot(const float *values, uint32_t count, uint32_t oldest, float most, float height);
/* A place that takes any mouse button, for a view that paints itself. */
void vela_gui_surface(const char *label, vela_vec2 size);

/* Fields do not show their label, except as the hint of an empty text. */

typedef enum vela_gui_edit {
    VELA_GUI_UNTOUCHED,
    VELA_GUI_TYPED,
    VELA_GUI_ENTERED, /* The user pressed Enter, or went elsewhere. */
    VELA_GUI_ABANDONED,
} vela_gui_edit;

/* `text` is the caller's to keep between frames only if it wants VELA_GUI_TYPED. */
vela_gui_edit vela_gui_text_field(const char *label, char *text, size_t size);
bool vela_gui_check_field(const char *label, bool *value);
void vela_gui_focus_next(void);
/* One to four numbers of a scalar type, to drag or, after a click, to type. */
bool vela_gui_numbers(const char *label, vela_field_type type, void *values, uint32_t count,
                      float speed);

/* The last widget */

bool vela_gui_hovered(void);
bool vela_gui_active(void); /* It is held, or typed in. */
bool vela_gui_clicked(vela_mouse_button button);
bool vela_gui_double_clicked(void);
vela_rect vela_gui_item_rect(void);
void vela_gui_tooltip(const char *text);
/* Lets it be dragged. The data is copied, and `kind` has at most 32 bytes. */
void vela_gui_drag_source(const char *kind, const void *data, size_t size, const char *label);
/* The data of that kind that was just dropped on it, or NULL. It lasts for the frame. */
const void *vela_gui_drop_target(const char *kind);

/* Input */

vela_vec2 vela_gui_mouse(void);
/* As widgets see it, which after a slow frame may be later than input.h does. */
bool vela_gui_mouse_held(vela_mouse_button button);
uint32_t vela_gui_modifiers(void);
/* For a text style's `font`: the system's that has the text's ideographs, or null for none. */
vela_asset vela_gui_font(const char *text);
float vela_gui_scale(void); /* Pixels to a point. */
bool vela_gui_any_active(void);
/* Whether the key went down with just these modifiers, while no field or popup had the keys. A
 * letter's key is found by the user's layout. Ctrl+S counts in a field too. */
bool vela_gui_shortcut(vela_key key, uint32_t modifiers);
/* Whether Enter, or Escape, went down, whoever has the keys. */
bool vela_gui_entered(void);
bool vela_gui_escaped(void);

/* Painting, within the current window or child, and over what it has so far. */

void vela_gui_push_clip(vela_rect rect);
void vela_gui_pop_clip(void);
void vela_gui_paint_box(vela_rect rect, uint32_t color);
void vela_gui_paint_triangle(vela_vec2 a, vela_vec2 b, vela_vec2 c, uint32_t color);
/* `paint` is called in vela_gui_end, to draw straight on the canvas at this depth and clip. */
void vela_gui_paint_with(void (*paint)(void *user, vela_canvas *canvas), void *user);

VELA_END_DECLARATIONS

#endif
