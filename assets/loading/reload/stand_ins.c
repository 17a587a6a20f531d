#include "assets/loading/reload/stand_ins.h"

#include "assets/store.h"
#include "base/containers/hash.h"

static const char *first_mark(const char *name)
{
    return name + strcspn(name, VELA_PART_MARK);
}

static const char *next_mark(const char *mark)
{
    return *mark ? first_mark(mark + 1) : mark;
}

uint32_t vela_mark_count(const char *name)
{
    uint32_t count = 0;
    for (const char *mark = first_mark(name); *mark; mark = next_mark(mark))
        count++;
    return count;
}

bool vela_has_marks(const char *name, const char *marks, size_t length)
{
    for (const char *at = first_mark(name); *at; at = next_mark(at))
        if (strncmp(at, marks, length) == 0 && first_mark(at + length) == at + length)
            return true;
    return false;
}

static uint32_t marks_shared(const char *name, const char *other)
{
    uint32_t count = 0;
    for (const char *mark = first_mark(name); *mark; mark = next_mark(mark))
        count += vela_has_marks(other, mark, (size_t)(next_mark(mark) - mark));
    return count;
}

/* `mark` may be the end of the name. */
static vela_uuid key_of(vela_vertex file, const char *name, const char *mark)
{
    uint64_t seed = vela_hash_bytes(name, (size_t)(first_mark(name) - name)) ^ file.id;
    return vela_hash_bytes_128(mark, (size_t)(next_mark(mark) - mark), seed);
}

static vela_mark_holder *holder_of(const vela_stand_ins *self, vela_uuid key)
{
    vela_hash_probe probe = vela_hash_index_probe(&self->index, (uint32_t)key.low);
    for (uint32_t after; (after = vela_hash_index_next(&self->index, &probe));)
        if (vela_uuid_equal(self->holders.items[after - 1].key, key))
            return &self->holders.items[after - 1];
    return NULL;
}

static bool offer(vela_stand_ins *self, const vela_allocator *allocator, vela_mark_holder holder)
{
    vela_mark_holder *known = holder_of(self, holder.key);
    if (known) {
        *known = holder.marks < known->marks ? holder : *known;
        return true;
    }
    if (!vela_hash_index_reserve(allocator, &self->index, 1) ||
        !vela_array_push(allocator, &self->holders, holder))
        return false;
    vela_hash_index_insert(&self->index, (uint32_t)holder.key.low, self->holders.count);
    return true;
}

/* A key made of its handle says that a file is in the index. */
static bool index_file(vela_stand_ins *self, const vela_assets *assets, vela_vertex file)
{
    vela_mark_holder done = {vela_hash_bytes_128(&file, sizeof file, 0)};
    if (holder_of(self, done.key))
        return true;
    for (vela_vertex part = vela_vertex_first_child(assets->graph, file); part.id;
         part = vela_vertex_next_sibling(assets->graph, part)) {
        if (vela_asset_revision(assets, vela_asset_of(part)) < VELA_MAX(self->since, 1))
            continue;
        const char *name = vela_vertex_name(assets->graph, part);
        vela_mark_holder holder = {.part = part, .marks = vela_mark_count(name)};
        for (const char *mark = first_mark(name);; mark = next_mark(mark)) {
            holder.key = key_of(file, name, mark);
            if (!offer(self, &assets->allocator, holder))
                return false;
            if (!*mark)
                break;
        }
    }
    return offer(self, &assets->allocator, done);
}

/* Only the plainest holder of each mark competes, so the cost does not grow with the placements. */
bool vela_stand_in_find(vela_stand_ins *self, const vela_assets *assets, vela_vertex file,
                        const char *name, vela_asset *part)
{
    *part = (vela_asset){0};
    if (!index_file(self, assets, file))
        return false;
    const vela_mark_holder *best = holder_of(self, key_of(file, name, name + strlen(name)));
    uint32_t most = 0;
    for (const char *mark = first_mark(name); best && *mark; mark = next_mark(mark)) {
        const vela_mark_holder *holder = holder_of(self, key_of(file, name, mark));
        uint32_t shared =
            holder ? marks_shared(name, vela_vertex_name(assets->graph, holder->part)) : 0;
        if (holder && (shared > most || (shared == most && holder->marks < best->marks))) {
            best = holder;
            most = shared;
        }
    }
    if (best)
        *part = vela_asset_of(best->part);
    return true;
}

void vela_stand_ins_free(vela_stand_ins *self, const vela_assets *assets)
{
    vela_array_free(&assets->allocator, &self->holders);
    vela_hash_index_free(&assets->allocator, &self->index);
}
