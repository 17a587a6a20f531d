#include "render/cull/roster.h"

#include "base/containers/bitset.h"
#include "render/frame/queues.h"

enum {
    TOLERATED_WASTE = 4096
};

/* What it adds is zero. */
#define extend(allocator, array, total)                                                            \
    ((total) <= (array)->count || (vela_array_reserve(allocator, array, total) &&                  \
                                   memset((array)->items + (array)->count, 0,                      \
                                          ((total) - (array)->count) * sizeof *(array)->items) &&  \
                                   ((array)->count = (uint32_t)(total))))

static void set_seat(vela_roster *roster, uint32_t seat, uint32_t value)
{
    roster->seats.items[seat] = value;
    vela_bits_set(roster->unsent.items, seat / VELA_SEATS_PER_BLOCK);
}

void vela_roster_leave(vela_objects *objects, uint32_t number)
{
    vela_roster *roster = &objects->roster;
    if (number >= roster->places.count || !roster->places.items[number])
        return;
    vela_section *section = &roster->sections.items[objects->items[number].bucket / 2];
    uint32_t place = roster->places.items[number];
    roster->places.items[number] = 0;
    if (section->on_cpu) {
        vela_bits_clear(roster->on_cpu.items, number);
        roster->cpu_objects--;
    } else {
        set_seat(roster, section->first + place - 1, VELA_VACANT | section->vacant);
        section->vacant = place;
    }
    if (--section->objects)
        return;
    roster->abandoned_seats += section->capacity;
    *section = (vela_section){0};
    roster->revision++;
}

/* Moves it to the end. One that has outgrown its seats is likely to go on growing. */
static bool enlarge(const vela_allocator *allocator, vela_roster *roster, vela_section *section)
{
    uint32_t capacity = section->wanted + (section->capacity ? section->wanted / 2 : 0);
    size_t first = roster->seats.count, end = first + capacity;
    if (!vela_array_reserve(allocator, &roster->seats, end) ||
        !extend(allocator, &roster->unsent, vela_bits_words(end / VELA_SEATS_PER_BLOCK + 1)))
        return false;
    for (uint32_t place = 0; place < capacity; place++) {
        bool kept = place < section->capacity;
        set_seat(roster, (uint32_t)first + place,
                 kept ? roster->seats.items[section->first + place] : VELA_VACANT);
        if (kept)
            set_seat(roster, section->first + place, VELA_VACANT);
    }
    roster->abandoned_seats += section->capacity;
    roster->seats.count = (uint32_t)end;
    section->first = (uint32_t)first;
    section->capacity = capacity;
    roster->revision++;
    return true;
}

static bool is_on_cpu(const vela_queues *queues, const vela_batch *batch)
{
    return vela_queues_at(queues, batch->queue)->order != VELA_ORDER_BY_STATE;
}

/* A member of a chunk sits by its rank, so that neighbours in the index buffer are neighbours. */
static void ask_for_seat(vela_objects *objects, const vela_queues *queues, uint32_t number)
{
    vela_section *section = &objects->roster.sections.items[objects->items[number].bucket / 2];
    const vela_batch *batch = vela_objects_batch(objects, number);
    const vela_member *member = vela_statics_member(&objects->statics, number);
    if (!section->objects && !section->wanted)
        section->on_cpu = is_on_cpu(queues, batch);
    section->wanted = member ? VELA_MAX(section->wanted, member->rank + 1u) : batch->users;
}

static bool take_seat(vela_objects *objects, uint32_t number)
{
    vela_roster *roster = &objects->roster;
    vela_section *section = &roster->sections.items[objects->items[number].bucket / 2];
    uint32_t place = 1;
    if (section->on_cpu) {
        vela_bits_set(roster->on_cpu.items, number);
        roster->cpu_objects++;
    } else {
        const vela_member *member = vela_statics_member(&objects->statics, number);
        if (section->wanted > section->capacity &&
            !enlarge(&objects->catalog->allocator, roster, section))
            return false;
        place = member ? member->rank + 1u : section->vacant ? section->vacant : ++section->used;
        if (place == section->vacant)
            section->vacant = roster->seats.items[section->first + place - 1] & ~VELA_VACANT;
        set_seat(roster, section->first + place - 1, number);
        roster->layers |= objects->items[number].layers;
    }
    roster->places.items[number] = place;
    section->objects++;
    return true;
}

static uint32_t next_regrouped(const vela_objects *objects, uint32_t after)
{
    return vela_bits_find(objects->regrouped, true, after + 1, objects->end);
}

static bool seat_regrouped(vela_objects *objects, const vela_queues *queues)
{
    const vela_allocator *allocator = &objects->catalog->allocator;
    vela_roster *roster = &objects->roster;
    if (!extend(allocator, &roster->sections, objects->catalog->batches.last + 1) ||
        !extend(allocator, &roster->places, objects->end) ||
        !extend(allocator, &roster->on_cpu, vela_bits_words(objects->end)))
        return false;
    for (uint32_t number = 0; (number = next_regrouped(objects, number)) < objects->end;)
        if (!roster->places.items[number])
            ask_for_seat(objects, queues, number);
    for (uint32_t number = 0; (number = next_regrouped(objects, number)) < objects->end;) {
        if (!roster->places.items[number] && !take_seat(objects, number))
            return false;
        uint32_t bucket = objects->items[number].bucket;
        if (bucket & 1 && !roster->sections.items[bucket / 2].mirrored) {
            roster->sections.items[bucket / 2].mirrored = true;
            roster->revision++;
        }
        vela_bits_clear(objects->regrouped, number);
    }
    objects->any_regrouped = false;
    roster->most_objects = VELA_MAX(roster->most_objects, objects->count);
    return true;
}

/* Starting again costs by the objects, which is no more than did the changes that led to it. */
static bool must_start_again(const vela_objects *objects, const vela_queues *queues)
{
    const vela_roster *roster = &objects->roster;
    if (!roster->active || roster->abandoned_seats > roster->seats.count / 2 + TOLERATED_WASTE ||
        roster->most_objects / 4 > objects->count + TOLERATED_WASTE)
        return true;
    for (uint32_t i = 0; roster->queues_revision != queues->revision && i < roster->sections.count;
         i++)
        if (roster->sections.items[i].objects &&
            roster->sections.items[i].on_cpu !=
                is_on_cpu(queues, vela_catalog_batch(objects->catalog, i)))
            return true;
    return false;
}

bool vela_roster_follow(vela_objects *objects, const vela_queues *queues, vela_error *error)
{
    const vela_allocator *allocator = &objects->catalog->allocator;
    vela_roster *roster = &objects->roster;
    if (must_start_again(objects, queues)) {
        size_t bytes = vela_bits_words(objects->end) * sizeof *objects->taken;
        /* The GPU has records only of what has moved while the roster was active. */
        if (!roster->active)
            memcpy(objects->moved, objects->taken, bytes);
        vela_bits_clear(objects->moved, 0);
        memcpy(objects->regrouped, objects->taken, bytes);
        vela_roster_free(allocator, roster);
        roster->active = objects->any_regrouped = true;
    }
    roster->queues_revision = queues->revision;
    if (!objects->any_regrouped || seat_regrouped(objects, queues))
        return true;
    vela_roster_free(allocator, roster);
    return vela_fail_memory(error);
}

void vela_roster_free(const vela_allocator *allocator, vela_roster *roster)
{
    vela_array_free(allocator, &roster->sections);
    vela_array_free(allocator, &roster->seats);
    vela_array_free(allocator, &roster->places);
    vela_array_free(allocator, &roster->on_cpu);
    vela_array_free(allocator, &roster->unsent);
    *roster = (vela_roster){.revision = roster->revision + 1};
}
