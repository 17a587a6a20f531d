/* A kind of graph that can be edited. The sheet's text is the truth: an edit gives a new text, and
 * the graph is then read again, also if the edit failed half way. */
#ifndef VELA_EDITOR_NODES_LANGUAGE_H
#define VELA_EDITOR_NODES_LANGUAGE_H

#include <string.h>

#include "editor_stub/document/sheets.h"
#include "editor_stub/nodes/view.h"

/* Zero is no edit. With a label and no text, it was refused, and `error` says why. */
typedef struct vela_graph_edit {
    const char *label;
    const char *text; /* The graph owns it. */
    size_t size;
    vela_error error;
} vela_graph_edit;

/* `what` is for VELA_REQUEST_ADD. */
typedef void vela_offer_function(void *user, const char *what, const char *group, const char *help);

/* Card number N of a diagram is node number N of its graph, and the same goes for their pins. */
typedef struct vela_graph_language {
    const char *extension, *noun;
    const char *starter; /* The text of a new file. */
    void *(*read)(const vela_workspace *workspace, vela_sheet_status sheet, vela_error *error);
    void (*destroy)(void *graph);
    void (*draw)(const void *graph, vela_diagram *diagram);
    /* Lists the palette. `files` are the project's paths, each with its zero, up to `end`. */
    void (*offer)(const void *graph, const char *files, const char *end, vela_offer_function *offer,
                  void *user);
    void (*edit)(void *graph, const char *path, const vela_diagram *diagram, vela_request request,
                 vela_graph_edit *edit);
    /* The fields of a card or, for VELA_NO_ITEM, of the whole graph. */
    void (*show_fields)(void *graph, uint32_t card, vela_graph_edit *edit);
    /* The card that a message from running or drawing the graph is about, or VELA_NO_ITEM. */
    uint32_t (*blame)(const void *graph, const char *message);
    /* Optional: whether it can be a material's effect. */
    bool (*draws_surfaces)(const void *graph);
} vela_graph_language;

extern const vela_graph_language vela_shader_language, vela_logic_language;

static inline bool vela_has_ending(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

/* A pin's position within its card. */
static inline uint32_t vela_pin_number(const vela_diagram *diagram, uint32_t pin)
{
    return pin - diagram->cards.items[diagram->pins.items[pin].card].first_pin;
}

/* Puts a field's name on the left, for the field to follow. */
static inline void vela_field_label(const char *name)
{
    vela_gui_text(VELA_GUI_DIM, name);
    vela_gui_same_line(96);
}

#endif
