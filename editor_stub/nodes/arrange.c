/* A layered layout, after Sugiyama: columns by longest path, an order within each by the mean place
 * of neighbours, and heights as near to theirs as that order allows. */
#include "editor_stub/nodes/diagram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COLUMN_GAP 70.0f
#define CARD_GAP 16.0f
#define LEAST_BAND 800.0f
#define LANE 7.0f

enum {
    MOST_LANES = 1200, /* Further long wires take no part. */
    SWEEPS = 7,        /* Odd, to end rightwards, which leaves a tree with no crossing. */
};

/* A card, or the lane that a wire takes through a column. */
typedef struct slot {
    uint32_t column, first_wire, waiting;
    int32_t surplus; /* Wires out, less wires in. */
    bool is_wired;
    float y, height;
    float sum, weight; /* Of where its neighbours would have it. */
} slot;

/* Between slots of neighbouring columns, at so far below the top of each. */
typedef struct tie {
    uint32_t slots[2];
    float offsets[2];
    uint32_t next; /* That leaves the same column. */
} tie;

typedef struct column {
    uint32_t first, count, first_tie;
    float x, width, drop;
} column;

typedef struct ranked {
    float key;
    uint32_t slot;
} ranked;

typedef struct block {
    float sum;
    uint32_t count;
} block;

typedef struct layout {
    vela_diagram *diagram;
    slot *slots;
    tie *ties;
    column *columns;
    ranked *order;
    block *blocks;
    uint32_t *next_wires, *queue;
    uint32_t slot_count, tie_count, column_count;
} layout;

static void link_wires(layout *self)
{
    for (uint32_t i = 0; i < self->slot_count; i++)
        self->slots[i] =
            (slot){.first_wire = VELA_NO_ITEM, .height = self->diagram->cards.items[i].rect.height};
    for (uint32_t i = self->diagram->wires.count; i--;) {
        vela_wire *wire = &self->diagram->wires.items[i];
        slot *from = &self->slots[wire->from], *to = &self->slots[wire->to];
        wire->bend_count = 0;
        if (from == to)
            continue;
        self->next_wires[i] = from->first_wire;
        from->first_wire = i;
        from->surplus++;
        to->surplus--;
        to->waiting++;
        from->is_wired = to->is_wired = true;
    }
}

/* When only circles are left, the first card that waits goes ahead, and wires lead back to it. */
static void choose_columns(layout *self)
{
    const vela_wire *wires = self->diagram->wires.items;
    slot *slots = self->slots;
    uint32_t end = 0, stuck = 0;
    for (uint32_t i = 0; i < self->slot_count; i++)
        if (!slots[i].waiting)
            self->queue[end++] = i;
    for (uint32_t at = 0; at < self->slot_count; at++) {
        for (; at == end; stuck++) {
            if (slots[stuck].waiting)
                self->queue[end++] = stuck;
            slots[stuck].waiting = 0;
        }
        const slot *from = &slots[self->queue[at]];
        for (uint32_t i = from->first_wire; i != VELA_NO_ITEM; i = self->next_wires[i]) {
            slot *to = &slots[wires[i].to];
            if (to->waiting && to->column <= from->column)
                to->column = from->column + 1;
            if (to->waiting && !--to->waiting)
                self->queue[end++] = wires[i].to;
        }
    }
    /* What gives at least as much as it takes moves up to its first taker. */
    for (uint32_t at = self->slot_count; at--;) {
        slot *from = &slots[self->queue[at]];
        uint32_t nearest = VELA_NO_ITEM;
        for (uint32_t i = from->first_wire; i != VELA_NO_ITEM; i = self->next_wires[i])
            if (slots[wires[i].to].column < nearest)
                nearest = slots[wires[i].to].column;
        if (from->surplus > 0 && nearest > from->column)
            from->column = nearest - 1;
        if (from->column >= self->column_count)
            self->column_count = from->column + 1;
    }
}

static float offset_of(const vela_diagram *diagram, uint32_t card, uint32_t pin)
{
    return vela_diagram_port(diagram, card, pin, false).y - diagram->cards.items[card].rect.y;
}

static void add_tie(layout *self, tie added)
{
    column *left = &self->columns[self->slots[added.slots[0]].column];
    added.next = left->first_tie;
    self->ties[left->first_tie = ++self->tie_count] = added;
}

static void add_ties(layout *self, vela_wire *wire)
{
    const vela_diagram *diagram = self->diagram;
    uint32_t first = self->slots[wire->from].column, last = self->slots[wire->to].column;
    if (first >= last || self->slot_count + (last - first - 1) > diagram->cards.count + MOST_LANES)
        return;
    tie next = {{wire->from}, {offset_of(diagram, wire->from, wire->from_pin)}};
    wire->first_bend = self->slot_count - diagram->cards.count;
    wire->bend_count = last - first - 1;
    for (uint32_t at = first + 1; at < last; at++) {
        self->slots[next.slots[1] = self->slot_count++] = (slot){at, .is_wired = true};
        add_tie(self, next);
        next = (tie){{next.slots[1]}};
    }
    next.slots[1] = wire->to;
    next.offsets[1] = offset_of(diagram, wire->to, wire->to_pin);
    add_tie(self, next);
}

static void fill_columns(layout *self)
{
    for (uint32_t i = 0; i < self->slot_count; i++)
        self->columns[self->slots[i].column].count += self->slots[i].is_wired;
    for (uint32_t i = 0, first = 0; i < self->column_count; i++) {
        self->columns[i].first = first;
        first += self->columns[i].count;
        self->columns[i].count = 0;
    }
    for (uint32_t i = 0; i < self->slot_count; i++) {
        column *own = &self->columns[self->slots[i].column];
        if (self->slots[i].is_wired)
            self->order[own->first + own->count++].slot = i;
    }
}

/* Side zero is the column on the left. */
static void listen_to(layout *self, uint32_t at, int side)
{
    uint32_t first = side ? self->columns[at].first_tie : at ? self->columns[at - 1].first_tie : 0;
    for (const tie *each = &self->ties[first]; each != self->ties; each = &self->ties[each->next]) {
        slot *own = &self->slots[each->slots[!side]];
        own->sum += self->slots[each->slots[side]].y + each->offsets[side] - each->offsets[!side];
        own->weight++;
    }
}

static int by_key(const void *first, const void *second)
{
    const ranked *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->slot > b->slot) - (a->slot < b->slot);
}

static float room_of(const slot *each)
{
    return each->height > 0 ? each->height + CARD_GAP : LANE;
}

/* The heights that keep the order and are nearest to those wanted: with the room above each slot
 * taken away, that is isotonic regression, and neighbours that clash pool into blocks. */
static void settle(layout *self, const ranked *order, uint32_t count)
{
    block *blocks = self->blocks, *end = blocks;
    float above = 0;
    for (uint32_t i = 0; i < count; i++) {
        const slot *each = &self->slots[order[i].slot];
        block pooled = {order[i].key - each->height / 2 - above, 1};
        for (;
             end > blocks && end[-1].sum / (float)end[-1].count > pooled.sum / (float)pooled.count;
             end--)
            pooled = (block){pooled.sum + end[-1].sum, pooled.count + end[-1].count};
        *end++ = pooled;
        above += room_of(each);
    }
    for (above = 0; blocks < end; blocks++) {
        for (uint32_t i = 0; i < blocks->count; i++) {
            slot *each = &self->slots[order++->slot];
            each->y = blocks->sum / (float)blocks->count + above;
            above += room_of(each);
        }
    }
}

static void sweep(layout *self, int side, bool reorders)
{
    for (uint32_t step = 0; step < self->column_count; step++) {
        uint32_t at = side ? self->column_count - 1 - step : step, count = self->columns[at].count;
        ranked *order = self->order + self->columns[at].first;
        listen_to(self, at, side);
        for (uint32_t i = 0; i < count; i++) {
            slot *each = &self->slots[order[i].slot];
            order[i].key =
                (each->weight > 0 ? each->sum / each->weight : each->y) + each->height / 2;
            each->sum = each->weight = 0;
        }
        if (reorders)
            qsort(order, count, sizeof *order, by_key);
        settle(self, order, count);
    }
}

static uint32_t count_ties(const layout *self, const column *from)
{
    uint32_t count = 0;
    for (uint32_t at = from->first_tie; at; at = self->ties[at].next)
        count++;
    return count;
}

/* A long, thin graph wraps into bands as text does, where few wires have to lead back. */
static void space_columns(layout *self)
{
    float top = 0, bottom = 0, width = 0;
    for (uint32_t i = 0; i < self->slot_count; i++) {
        const slot *each = &self->slots[i];
        top = fminf(top, each->is_wired ? each->y : 0);
        bottom = fmaxf(bottom, each->is_wired ? each->y + each->height : 0);
    }
    for (uint32_t i = 0; i < self->column_count; i++)
        width += self->columns[i].width + COLUMN_GAP;
    float band = bottom - top + COLUMN_GAP, widest = fmaxf(sqrtf(1.5f * width * band), LEAST_BAND);
    for (column *own = self->columns + 1; own < self->columns + self->column_count; own++) {
        own->x = own[-1].x + own[-1].width + COLUMN_GAP;
        own->drop = own[-1].drop;
        if (width > 5 * band && own->x + own->width > widest && count_ties(self, own - 1) <= 2) {
            own->x = 0;
            own->drop += band;
        }
    }
    for (uint32_t i = 0; i < self->slot_count; i++)
        self->slots[i].y += self->columns[self->slots[i].column].drop;
}

static void place(layout *self, bool bends)
{
    vela_diagram *diagram = self->diagram;
    vela_card *cards = diagram->cards.items;
    for (uint32_t i = 0; i < diagram->cards.count; i++) {
        column *own = &self->columns[self->slots[i].column];
        own->width = fmaxf(own->width, self->slots[i].is_wired ? cards[i].rect.width : 0);
    }
    space_columns(self);
    for (uint32_t i = 0; i < self->slot_count; i++) {
        const column *own = &self->columns[self->slots[i].column];
        if (i < diagram->cards.count) {
            cards[i].rect.x = own->x;
            cards[i].rect.y = roundf(self->slots[i].y);
        } else if (bends) {
            vela_diagram_add_bend(diagram,
                                  (vela_rect){own->x, self->slots[i].y - LANE / 2, own->width});
        }
    }
    for (uint32_t i = 0; i < diagram->wires.count; i++)
        diagram->wires.items[i].bend_count *= bends && !diagram->has_failed;
}

/* Cards with no wire go in rows below the rest. */
static void place_loose(const layout *self)
{
    vela_card *cards = self->diagram->cards.items;
    float bottom = 0, width = 0, area = 0;
    for (uint32_t i = 0; i < self->slot_count; i++) {
        const slot *each = &self->slots[i];
        bottom = fmaxf(bottom, each->is_wired ? each->y + each->height + 2 * CARD_GAP : 0);
        width = fmaxf(width, self->columns[each->column].x + self->columns[each->column].width);
        area += each->is_wired ? 0 : room_of(each) * (cards[i].rect.width + CARD_GAP);
    }
    width = fmaxf(width, sqrtf(2 * area));
    vela_vec2 at = {0, roundf(bottom)};
    for (uint32_t i = 0; i < self->diagram->cards.count; i++) {
        if (self->slots[i].is_wired)
            continue;
        if (at.x > 0 && at.x + cards[i].rect.width > width)
            at = (vela_vec2){0, roundf(bottom)};
        cards[i].rect.x = at.x;
        cards[i].rect.y = at.y;
        at.x += cards[i].rect.width + CARD_GAP;
        bottom = fmaxf(bottom, at.y + room_of(&self->slots[i]));
    }
}

void vela_diagram_arrange(vela_diagram *diagram, bool bends)
{
    size_t slots = diagram->cards.count + MOST_LANES, wires = diagram->wires.count + 1;
    layout self = {diagram,
                   calloc(slots, sizeof(slot)),
                   calloc(wires + MOST_LANES, sizeof(tie)),
                   calloc(slots, sizeof(column)),
                   calloc(slots, sizeof(ranked)),
                   calloc(slots, sizeof(block)),
                   calloc(wires, sizeof(uint32_t)),
                   calloc(slots, sizeof(uint32_t)),
                   diagram->cards.count};
    void *arrays[] = {self.slots,  self.ties,       self.columns, self.order,
                      self.blocks, self.next_wires, self.queue};
    diagram->has_failed |= !(self.slots && self.ties && self.columns && self.order && self.blocks &&
                             self.next_wires && self.queue);
    diagram->bends.count = 0;
    if (!diagram->has_failed) {
        link_wires(&self);
        choose_columns(&self);
        for (uint32_t i = 0; i < diagram->wires.count; i++)
            add_ties(&self, &diagram->wires.items[i]);
        fill_columns(&self);
        for (int i = 0; i < SWEEPS + 3; i++)
            sweep(&self, i % 2, i < SWEEPS);
        place(&self, bends);
        place_loose(&self);
    }
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}
