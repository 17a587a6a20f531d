#include "editor_stub/nodes/diagram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LETTER 7.0f /* A fair width. Text that turns out wider ends with an ellipsis. */

/* Returns where `count` more items go, or NULL. */
static void *extend(vela_diagram *diagram, void *list, uint32_t count, size_t size)
{
    VELA_DIAGRAM_LIST(char) now;
    memcpy(&now, list, sizeof now);
    if (!diagram->has_failed && now.count + count > now.capacity) {
        now.capacity = 2 * (now.count + count);
        diagram->has_failed = !(now.items = realloc(now.items, now.capacity * size));
    }
    if (diagram->has_failed)
        return NULL;
    now.count += count;
    memcpy(list, &now, sizeof now);
    return now.items + (now.count - count) * size;
}

static void push(vela_diagram *diagram, void *list, const void *item, size_t size)
{
    void *place = extend(diagram, list, 1, size);
    if (place)
        memcpy(place, item, size);
}

void vela_diagram_clear(vela_diagram *diagram)
{
    diagram->cards.count = diagram->pins.count = diagram->wires.count = 0;
    diagram->bends.count = diagram->text.count = 0;
    diagram->has_failed = false;
}

void vela_diagram_free(vela_diagram *diagram)
{
    free(diagram->cards.items);
    free(diagram->pins.items);
    free(diagram->wires.items);
    free(diagram->bends.items);
    free(diagram->text.items);
    *diagram = (vela_diagram){0};
}

vela_words vela_diagram_words(vela_diagram *diagram, const char *text)
{
    if (!text || !*text)
        return 0;
    size_t size = strlen(text) + 1;
    char *place = extend(diagram, &diagram->text, (uint32_t)size + 1, 1);
    return place ? (vela_words)((char *)memcpy(place + 1, text, size) - diagram->text.items) : 0;
}

void vela_diagram_add_card(vela_diagram *diagram, vela_card card)
{
    card.first_pin = diagram->pins.count;
    push(diagram, &diagram->cards, &card, sizeof card);
}

void vela_diagram_add_pin(vela_diagram *diagram, vela_pin pin)
{
    if (diagram->has_failed)
        return;
    pin.card = diagram->cards.count - 1;
    pin.row = diagram->cards.items[pin.card].pin_counts[pin.is_output]++;
    push(diagram, &diagram->pins, &pin, sizeof pin);
}

void vela_diagram_add_wire(vela_diagram *diagram, vela_wire wire)
{
    push(diagram, &diagram->wires, &wire, sizeof wire);
}

void vela_diagram_join(vela_diagram *diagram, uint32_t from, uint32_t from_pin, uint32_t to,
                       uint32_t to_pin)
{
    if (diagram->has_failed)
        return;
    from_pin += diagram->cards.items[from].first_pin;
    to_pin += diagram->cards.items[to].first_pin;
    vela_pin *pins = diagram->pins.items;
    pins[from_pin].is_wired = pins[to_pin].is_wired = true;
    vela_diagram_add_wire(diagram, (vela_wire){from, to, from_pin, to_pin, pins[from_pin].color});
}

void vela_diagram_add_bend(vela_diagram *diagram, vela_rect bend)
{
    push(diagram, &diagram->bends, &bend, sizeof bend);
}

uint64_t vela_diagram_key(const char *name)
{
    uint64_t key = 0;
    for (; *name; name++)
        key = (key + (uint8_t)*name + (key >> 29)) * UINT64_C(0x9e3779b97f4a7c15);
    return key | 1;
}

uint32_t vela_diagram_tint(const char *name)
{
    static const uint32_t tints[] = {0x35608fffu, 0x357560ffu, 0x6a4f94ffu, 0x86622fffu,
                                     0x2f7282ffu, 0x84476cffu, 0x5b7036ffu};
    return tints[(vela_diagram_key(name) >> 32) % (sizeof tints / sizeof *tints)];
}

uint32_t vela_diagram_find(const vela_diagram *diagram, uint64_t key)
{
    for (uint32_t i = 0; i < diagram->cards.count; i++)
        if (diagram->cards.items[i].key == key)
            return i;
    return VELA_NO_ITEM;
}

/* Of the widest of the lines that a card would show. Ideographs are twice as wide as letters. */
static float width_of(const vela_diagram *diagram, vela_words words)
{
    int widest = 0, letters = 0, lines = 0;
    for (const char *at = vela_diagram_text(diagram, words); *at && lines < VELA_CARD_LINES; at++) {
        uint8_t byte = (uint8_t)*at;
        lines += byte == '\n';
        letters = byte == '\n' ? 0 : letters + ((byte & 0xc0) != 0x80) + (byte >= 0xe3);
        widest = letters > widest ? letters : widest;
    }
    return LETTER * (float)widest;
}

uint32_t vela_card_lines(const vela_diagram *diagram, const vela_card *card)
{
    uint32_t lines = card->caption != 0;
    for (const char *at = vela_diagram_text(diagram, card->caption); *at; at++)
        lines += *at == '\n';
    return lines < VELA_CARD_LINES ? lines : VELA_CARD_LINES;
}

void vela_diagram_measure(vela_diagram *diagram)
{
    for (uint32_t i = 0; !diagram->has_failed && i < diagram->cards.count; i++) {
        vela_card *card = &diagram->cards.items[i];
        uint32_t *counts = card->pin_counts;
        float sides[2] = {0};
        for (uint32_t number = 0; number < counts[0] + counts[1]; number++) {
            const vela_pin *pin = &diagram->pins.items[card->first_pin + number];
            float value = pin->value ? LETTER + fminf(width_of(diagram, pin->value), 110) : 0;
            sides[pin->is_output] =
                fmaxf(sides[pin->is_output], width_of(diagram, pin->name) + value);
        }
        float text = fmaxf(1.1f * width_of(diagram, card->title), width_of(diagram, card->caption));
        float width = fmaxf(fminf(text, 260), sides[0] + sides[1] + 12);
        uint32_t rows = vela_card_lines(diagram, card) + counts[counts[1] > counts[0]];
        /* In steps, so that a figure which changes seldom moves anything. */
        card->rect.width = fmaxf(20 * ceilf(width / 20) + 20, 80);
        card->rect.height = VELA_CARD_HEAD + (rows ? VELA_CARD_ROW * (float)rows + 6 : 0);
    }
}

vela_rect vela_diagram_bounds(const vela_diagram *diagram)
{
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (uint32_t i = 0; i < diagram->cards.count; i++) {
        vela_rect rect = diagram->cards.items[i].rect;
        left = fminf(left, rect.x);
        top = fminf(top, rect.y);
        right = fmaxf(right, rect.x + rect.width);
        bottom = fmaxf(bottom, rect.y + rect.height);
    }
    return left <= right ? (vela_rect){left, top, right - left, bottom - top} : (vela_rect){0};
}

vela_vec2 vela_diagram_port(const vela_diagram *diagram, uint32_t card, uint32_t pin, bool is_right)
{
    const vela_card *owner = &diagram->cards.items[card];
    float down = owner->rect.height / 2;
    if (pin != VELA_NO_ITEM)
        down = VELA_CARD_HEAD + 3 +
               VELA_CARD_ROW *
                   ((float)(vela_card_lines(diagram, owner) + diagram->pins.items[pin].row) + 0.5f);
    return (vela_vec2){owner->rect.x + (is_right ? owner->rect.width : 0), owner->rect.y + down};
}
