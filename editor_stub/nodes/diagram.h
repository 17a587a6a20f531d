/* A graph as it is drawn: cards with pins, and wires between them. It owns all its text, and so
 * outlasts what it was made from. Places are in points at a zoom of one. */
#ifndef VELA_EDITOR_NODES_DIAGRAM_H
#define VELA_EDITOR_NODES_DIAGRAM_H

#include <vela/image.h>

#define VELA_NO_ITEM UINT32_MAX
#define VELA_CARD_HEAD 24.0f
#define VELA_CARD_ROW 18.0f
#define VELA_CARD_LINES 4 /* Of its caption that a card shows. */

/* An offset in the diagram's text. Zero is "". */
typedef uint32_t vela_words;

typedef struct vela_card {
    uint64_t key; /* The same in the next diagram of that graph. Never zero. */
    vela_words title, caption, fault;
    uint32_t color;
    float heat;    /* From zero to one: the length of a bar under its title. */
    bool is_idle;  /* Nothing comes of it. */
    bool has_more; /* Some of its neighbours are left out. */
    bool is_placed, is_selected;
    vela_rect rect;
    uint32_t first_pin, pin_counts[2]; /* Of inputs, and of outputs. */
} vela_card;

typedef struct vela_pin {
    vela_words name, type, value;
    uint32_t color;
    bool is_output, is_wired;
    uint32_t card, row;
} vela_pin;

typedef struct vela_wire {
    uint32_t from, to;         /* Cards. */
    uint32_t from_pin, to_pin; /* Among all pins; or VELA_NO_ITEM, for the card's middle. */
    uint32_t color;
    vela_words label;
    bool has_arrow;
    uint32_t first_bend, bend_count;
} vela_wire;

#define VELA_DIAGRAM_LIST(type)                                                                    \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

/* Zero is an empty one. Running out of memory is remembered, and checked once it is built. */
typedef struct vela_diagram {
    VELA_DIAGRAM_LIST(vela_card) cards;
    VELA_DIAGRAM_LIST(vela_pin) pins;
    VELA_DIAGRAM_LIST(vela_wire) wires;
    VELA_DIAGRAM_LIST(vela_rect) bends; /* Level stretches, where a wire passes a column. */
    VELA_DIAGRAM_LIST(char) text;
    bool has_failed;
} vela_diagram;

void vela_diagram_clear(vela_diagram *diagram);
void vela_diagram_free(vela_diagram *diagram);

vela_words vela_diagram_words(vela_diagram *diagram, const char *text);
static inline const char *vela_diagram_text(const vela_diagram *diagram, vela_words words)
{
    return words ? diagram->text.items + words : "";
}

void vela_diagram_add_card(vela_diagram *diagram, vela_card card);
/* To the last card. */
void vela_diagram_add_pin(vela_diagram *diagram, vela_pin pin);
void vela_diagram_add_wire(vela_diagram *diagram, vela_wire wire);
/* Between pins that are counted within their cards, in the colour of the first. */
void vela_diagram_join(vela_diagram *diagram, uint32_t from, uint32_t from_pin, uint32_t to,
                       uint32_t to_pin);
void vela_diagram_add_bend(vela_diagram *diagram, vela_rect bend);

uint64_t vela_diagram_key(const char *name);
/* A colour that goes with a name. */
uint32_t vela_diagram_tint(const char *name);
/* VELA_NO_ITEM if there is none. */
uint32_t vela_diagram_find(const vela_diagram *diagram, uint64_t key);
/* Gives each card the size that its text and pins need. */
void vela_diagram_measure(vela_diagram *diagram);
vela_rect vela_diagram_bounds(const vela_diagram *diagram);
/* Where a wire meets a card's right side, or its left. */
vela_vec2 vela_diagram_port(const vela_diagram *diagram, uint32_t card, uint32_t pin,
                            bool is_right);
uint32_t vela_card_lines(const vela_diagram *diagram, const vela_card *card);

/* arrange.c: puts every card in a column, with wires leading right and crossing little. If `bends`,
 * long wires go round the cards between their ends. */
void vela_diagram_arrange(vela_diagram *diagram, bool bends);

#endif
