/* What touches the triggers. Characters look for the triggers around them, so that a trigger which
 * waits for one costs nothing. Only a trigger that senses colliders looks for itself. */
#include "base/containers/bitset.h"
#include "scene/collision/collision.h"

#include <stdatomic.h>
#include <vela/jobs.h>

enum {
    SEEKERS_IN_A_SHARE = 32
};

typedef struct hunt {
    vela_collision *collision;
    atomic_uint count; /* It may pass the room that there is. */
} hunt;

typedef struct seeker {
    hunt *hunt;
    const vela_solid *solid;
    vela_hull start; /* Where a character was before the step. */
    vela_vec3 direction;
} seeker;

static void note(hunt *self, const vela_solid *trigger, const vela_solid *other)
{
    uint32_t place = atomic_fetch_add(&self->count, 1);
    if (place < self->collision->found.capacity)
        self->collision->found.items[place] =
            (vela_touch){.trigger = trigger->owner, .other = other->owner};
}

static bool overlap(const vela_hull *mover, const vela_solid_piece *piece)
{
    return vela_hull_within(mover, &piece->hull, 0, &(vela_contact){0});
}

static float test_collider(void *user, const vela_solid_piece *piece, float reach)
{
    const seeker *self = user;
    if (!overlap(&self->solid->hull, piece))
        return reach;
    note(self->hunt, self->solid, piece->solid);
    return -1;
}

/* A character that went right through a trigger has touched it too. */
static float test_trigger(void *user, const vela_solid_piece *piece, float reach)
{
    const seeker *self = user;
    uint32_t senses = piece->solid->senses;
    vela_contact contact;
    if ((!senses || senses & self->solid->body.layers) &&
        (overlap(&self->solid->hull, piece) ||
         (vela_hull_sweep(&self->start, self->direction, reach, &piece->hull, &contact) &&
          !overlap(&self->start, piece))))
        note(self->hunt, piece->solid, self->solid);
    return reach;
}

static void seek(void *user, uint32_t first, uint32_t end)
{
    hunt *shared = user;
    const vela_collision *collision = shared->collision;
    for (uint32_t i = first; i < end; i++) {
        const vela_solid *solid = &collision->solids.items[collision->seekers.items[i]];
        bool is_character = solid->role == VELA_ROLE_CHARACTER;
        vela_vec3 motion = is_character
                               ? vela_vec3_subtract(solid->footing.feet, solid->footing.start)
                               : (vela_vec3){0};
        seeker self = {shared, solid, solid->hull, vela_vec3_normalize(motion)};
        self.start.center = vela_vec3_subtract(self.start.center, motion);
        vela_solid_filter filter = {collision, solid->senses,
                                    is_character ? VELA_ROLE_TRIGGER : VELA_ROLE_OBSTACLE,
                                    solid->owner, .one_piece_each = true};
        vela_course way = vela_course_of(&self.start, self.direction);
        vela_visit_pieces(&filter, &way, vela_vec3_length(motion),
                          is_character ? test_trigger : test_collider, &self);
    }
}

static bool list_seekers(vela_collision *self)
{
    bool ok = true;
    uint32_t end = self->solids.count;
    self->seekers.count = 0;
    if (!self->trigger_count)
        return true;
    for (uint32_t i = 0; ok && i < self->movers.count; i++)
        if (self->placement.tree.places[self->movers.items[i].solid])
            ok = vela_array_push(&self->allocator, &self->seekers, self->movers.items[i].solid);
    for (uint32_t at = 0; ok && (at = vela_bits_find(self->sensors, true, at + 1, end)) < end;)
        if (self->placement.tree.places[at])
            ok = vela_array_push(&self->allocator, &self->seekers, at);
    return ok;
}

static uint64_t key_of(const vela_touch *touch)
{
    return (uint64_t)vela_vertex_index(touch->trigger) << 32 | vela_vertex_index(touch->other);
}

/* Lets go of the old touches up to a key, and returns whether `kept` was among them. */
static bool pass_old(vela_collision *self, uint32_t *next, uint64_t key, const vela_touch *kept)
{
    const vela_touch_list *old = &self->old_touches;
    bool stays = false;
    for (; *next < old->count && key_of(&old->items[*next]) <= key; ++*next) {
        vela_touch touch = old->items[*next];
        if (touch.phase == VELA_TOUCH_LEAVE)
            continue;
        if (kept && kept->trigger.id == touch.trigger.id && kept->other.id == touch.other.id)
            stays = true;
        else
            self->touches.items[self->touches.count++] =
                (vela_touch){VELA_TOUCH_LEAVE, touch.trigger, touch.other};
    }
    return stays;
}

bool vela_find_touches(vela_collision *collision, vela_jobs *jobs)
{
    const vela_allocator *allocator = &collision->allocator;
    if (!list_seekers(collision))
        return false;
    uint32_t count = 0;
    do {
        if (!vela_array_reserve(allocator, &collision->found, count))
            return false;
        hunt shared = {collision};
        vela_parallel_for(jobs, collision->seekers.count, SEEKERS_IN_A_SHARE, seek, &shared);
        count = shared.count;
    } while (count > collision->found.capacity);

    vela_touch_list fresh = collision->old_touches;
    if (!vela_array_reserve(allocator, &collision->order, 2 * (size_t)count) ||
        !vela_array_reserve(allocator, &fresh, (size_t)count + collision->touches.count))
        return false;
    fresh.count = 0;
    collision->old_touches = collision->touches;
    collision->touches = fresh;

    vela_sort_item *order = collision->order.items;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (vela_sort_item){key_of(&collision->found.items[i]), i};
    if (count)
        vela_sort(order, order + count, count);
    uint32_t next_old = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i && order[i].key == order[i - 1].key)
            continue;
        vela_touch touch = collision->found.items[order[i].payload];
        touch.phase = pass_old(collision, &next_old, order[i].key, &touch) ? VELA_TOUCH_STAY
                                                                           : VELA_TOUCH_ENTER;
        collision->touches.items[collision->touches.count++] = touch;
    }
    pass_old(collision, &next_old, UINT64_MAX, NULL);
    return true;
}

vela_touches vela_collision_touches(const vela_collision *collision)
{
    return collision ? (vela_touches){collision->touches.items, collision->touches.count}
                     : (vela_touches){0};
}
