/* The rows of a menu, in immediate mode: call one function for each row in every frame, between
 * `begin` and `end`. They work by mouse, keyboard and gamepad. */
#ifndef WIDGETS_H
#define WIDGETS_H

#include <vela/vela.h>

/* The palette of the menus and the HUD, for vela_rgba. */
#define COLOR_CREAM 0xfff1d6ffu
#define COLOR_GOLD 0xffb547ffu
#define COLOR_DUSK 0x241631d8u

typedef struct widgets {
    int focus;
    float repeat; /* Seconds until a held direction counts again. */

    /* These last for a frame. */
    vela_canvas *canvas;
    vela_vec2 corner, mouse;
    int count, sideways;
    bool mouse_moved, clicked, dragging, accepted;
    bool moved, chosen; /* For sounds. */
} widgets;

/* With a NULL `input` the rows are only drawn. */
void widgets_begin(widgets *self, vela_canvas *canvas, vela_vec2 corner, const vela_input *input,
                   float dt);
void widgets_end(widgets *self);

/* Each returns whether it was pressed or changed. `value` is shown on the right, and may be NULL.
 */
bool widgets_button(widgets *self, const char *label, const char *value);
bool widgets_toggle(widgets *self, const char *label, bool *on);
bool widgets_slider(widgets *self, const char *label, float *amount);

/* Text with a shadow, to be read against any part of the world. */
void widgets_text(vela_canvas *canvas, vela_vec2 position, vela_text_style style, const char *text);

#endif
