/* A diagram on the screen: panning, zooming, selecting, and the gestures that ask for edits. */
#ifndef VELA_EDITOR_NODES_VIEW_H
#define VELA_EDITOR_NODES_VIEW_H

#include "editor_stub/nodes/diagram.h"
#include "editor_stub/panel.h"

typedef enum vela_request_kind {
    VELA_REQUEST_NOTHING,
    VELA_REQUEST_VISIT,   /* A double click on the card `from`. */
    VELA_REQUEST_PALETTE, /* For a node at `at`. */
    VELA_REQUEST_ADD,     /* `what`, at `at`. */
    VELA_REQUEST_PLACE,   /* Every card, where the diagram now has it. */
    VELA_REQUEST_REMOVE,  /* Those that are selected. */
    VELA_REQUEST_WIRE,    /* The pin `from` to the pin `to`. */
    VELA_REQUEST_UNWIRE,  /* The pin `to`. */
} vela_request_kind;

typedef struct vela_request {
    vela_request_kind kind;
    uint32_t from, to;
    vela_vec2 at;
    const char *what;
} vela_request;

typedef enum vela_hold {
    VELA_HOLD_NOTHING,
    VELA_HOLD_GROUND,
    VELA_HOLD_CARDS,
    VELA_HOLD_WIRE,
    VELA_HOLD_BOX,
    VELA_HOLD_CANCELLED,
} vela_hold;

/* Zero to start with. */
typedef struct vela_diagram_view {
    vela_diagram diagram, spare;
    bool is_editable;
    bool wants_fit;  /* To show all, in the next frame that has cards. */
    uint64_t wanted; /* The key of a card to select and bring to the middle, once it is there. */

    vela_rect room;
    vela_vec2 middle; /* The place in the diagram that is in the middle of the room. */
    float step;       /* Of zoom. Zero is full size. */

    vela_hold hold;
    bool is_secondary, has_moved;
    vela_vec2 pressed, mouse; /* In the window. */
    vela_vec2 shift;          /* Of the selected cards, while they are dragged. */
    uint32_t held_pin, hovered_pin, hovered_card;
} vela_diagram_view;

/* Starts on another graph. */
void vela_view_reset(vela_diagram_view *view, bool is_editable);
void vela_view_free(vela_diagram_view *view);
/* Gives an empty diagram to build, which `take` then shows in place of the last, with the same
 * cards selected. The last stays if memory was short. */
vela_diagram *vela_view_begin(vela_diagram_view *view);
void vela_view_take(vela_diagram_view *view);
/* The first selected card, or VELA_NO_ITEM. */
uint32_t vela_view_selected(const vela_diagram_view *view);

/* Fills `room`. It is painted as it stands when the frame's widgets end. */
vela_request vela_view_draw(vela_diagram_view *view, const vela_workspace *workspace,
                            vela_rect room);

float vela_view_zoom(const vela_diagram_view *view);
vela_vec2 vela_view_to_window(const vela_diagram_view *view, vela_vec2 place);
/* In the window, from one corner to the other. */
vela_rect vela_view_box(const vela_diagram_view *view);
vela_rect vela_view_card_rect(const vela_diagram_view *view, uint32_t card);

static inline bool vela_rects_meet(vela_rect a, vela_rect b)
{
    return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height &&
           b.y <= a.y + a.height;
}

/* paint.c. `user` is a vela_diagram_view. */
void vela_view_paint(void *user, vela_canvas *canvas);

#endif
