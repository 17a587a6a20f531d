/* Keeps and edits the lists of a pipeline. */
#include "render/plan/pipeline.h"

#include "render/frame/queues.h"

const char *const vela_format_names[] = {
    "rgba16f", "rgba32f", "rgba8", "srgb8_alpha8", "r11g11b10f", "rg16f",    "r8",     "r16f",
    "r32f",    "rgb10a2", "r32ui", "rg32ui",       "rgba32ui",   "depth32f", "buffer", NULL};
const char *const vela_lifetime_names[] = {"transient", "persistent", "imported", NULL};
const char *const vela_cadence_names[] = {"each_camera", "each_frame", "once", "on_request", NULL};

static bool grow(vela_pipeline *pipeline, void *items, uint32_t *capacity, size_t size)
{
    uint32_t larger = 2 * *capacity + 8;
    void *room = vela_arena_allocate(&pipeline->arena, larger, size);
    if (!room)
        return false;
    if (*capacity)
        memcpy(room, vela_pointer_at(items), *capacity * size);
    memcpy(items, &room, sizeof room);
    *capacity = larger;
    return true;
}

#define append(pipeline, list, value)                                                              \
    (((pipeline)->list.count < (pipeline)->list.capacity ||                                        \
      grow(pipeline, &(pipeline)->list.items, &(pipeline)->list.capacity,                          \
           sizeof *(pipeline)->list.items)) &&                                                     \
     ((pipeline)->list.items[(pipeline)->list.count++] = (value), true))

/* Replaces a string, which may be NULL, with a copy. */
static bool own(vela_pipeline *pipeline, const char **text)
{
    return !*text || (*text = vela_arena_copy_text(&pipeline->arena, *text, strlen(*text)));
}

static bool own_entry(vela_pipeline *pipeline, vela_pass_entry *entry)
{
    vela_pass_desc *pass = &entry->pass;
    bool ok = own(pipeline, &entry->origin.file) && own(pipeline, &pass->name) &&
              own(pipeline, &pass->when) && own(pipeline, &pass->redundant) &&
              own(pipeline, &pass->queue) && own(pipeline, &pass->builtin_program) &&
              own(pipeline, &pass->defines) && own(pipeline, &pass->only) &&
              own(pipeline, &pass->except) && own(pipeline, &pass->depth.resource);
    for (int i = 0; ok && i < VELA_MAX_PASS_COLORS; i++)
        ok = own(pipeline, &pass->colors[i].resource);
    for (int i = 0; ok && i < VELA_MAX_PASS_READS; i++)
        ok = own(pipeline, &pass->reads[i].resource) && own(pipeline, &pass->reads[i].name) &&
             own(pipeline, &pass->reads[i].define);
    for (int i = 0; ok && i < VELA_MAX_PASS_WRITES; i++)
        ok = own(pipeline, &pass->writes[i].resource) && own(pipeline, &pass->writes[i].name) &&
             own(pipeline, &pass->writes[i].define);
    return ok;
}

static bool check_name(const char *name, const char *what, const void *holder, vela_error *error)
{
    if (!name || !*name || strlen(name) > VELA_LONGEST_NAME)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a %s needs a name of 1 to %d bytes", what,
                         VELA_LONGEST_NAME);
    return !holder ||
           vela_fail(error, VELA_ERROR_EXISTS, "there is already a %s named '%s'", what, name);
}

static bool check_room(uint32_t count, uint32_t most, const char *what, vela_error *error)
{
    return count < most ||
           vela_fail(error, VELA_ERROR_LIMIT, "a pipeline holds at most %u %s", most, what);
}

vela_pass_entry *vela_pipeline_entry(const vela_pipeline *pipeline, const char *name)
{
    for (uint32_t i = 0; name && i < pipeline->entries.count; i++)
        if (!strcmp(pipeline->entries.items[i].pass.name, name))
            return &pipeline->entries.items[i];
    return NULL;
}

vela_declared_resource *vela_pipeline_resource(const vela_pipeline *pipeline, const char *name)
{
    for (uint32_t i = 0; name && i < pipeline->resources.count; i++)
        if (!strcmp(pipeline->resources.items[i].desc.name, name))
            return &pipeline->resources.items[i];
    return NULL;
}

vela_switch *vela_pipeline_switch(const vela_pipeline *pipeline, const char *name)
{
    for (uint32_t i = 0; name && i < pipeline->switches.count; i++)
        if (!strcmp(pipeline->switches.items[i].name, name))
            return &pipeline->switches.items[i];
    return NULL;
}

vela_pass_entry *vela_entry_end(const vela_pipeline *pipeline, const vela_pass_entry *entry)
{
    vela_pass_entry *first = pipeline->entries.items, *end = first + (entry - first) + 1;
    while (end < first + pipeline->entries.count && end->rank > entry->rank)
        end++;
    return end;
}

const vela_pass_entry *vela_entry_parent(const vela_pass_entry *entry)
{
    const vela_pass_entry *parent = entry;
    while (parent->rank && parent->rank >= entry->rank)
        parent--;
    return parent;
}

bool vela_origin_blame(vela_origin origin, vela_error *error)
{
    if (origin.line && origin.file)
        vela_error_prefix(error, "%s: line %u", origin.file, origin.line);
    else if (origin.line)
        vela_error_prefix(error, "line %u", origin.line);
    return false;
}

bool vela_entry_blame(const vela_pass_entry *entry, vela_error *error)
{
    vela_error_prefix(error, "%s '%s'", entry->rank ? "pass" : "flow", entry->pass.name);
    return vela_origin_blame(entry->origin, error);
}

bool vela_pipeline_add_resource(vela_pipeline *pipeline, const vela_declared_resource *resource,
                                vela_error *error)
{
    vela_declared_resource copy = *resource;
    if (copy.desc.scale == 0)
        copy.desc.scale = 1;
    return check_name(copy.desc.name, "resource", vela_pipeline_resource(pipeline, copy.desc.name),
                      error) &&
           check_room(pipeline->resources.count, VELA_MOST_RESOURCES, "resources", error) &&
           ((own(pipeline, &copy.desc.name) && own(pipeline, &copy.origin.file) &&
             append(pipeline, resources, copy)) ||
            vela_fail_memory(error));
}

bool vela_pipeline_add_queue(vela_pipeline *pipeline, const vela_queue_desc *queue,
                             vela_error *error)
{
    vela_queue_desc copy = *queue;
    return vela_queue_check(queue, error) &&
           ((own(pipeline, &copy.path) && own(pipeline, &copy.signature) &&
             append(pipeline, queues, copy)) ||
            vela_fail_memory(error));
}

bool vela_pipeline_add_switch(vela_pipeline *pipeline, vela_switch added, vela_error *error)
{
    return check_name(added.name, "switch", vela_pipeline_switch(pipeline, added.name), error) &&
           check_room(pipeline->switches.count, VELA_MOST_SWITCHES, "switches", error) &&
           ((own(pipeline, &added.name) && append(pipeline, switches, added)) ||
            vela_fail_memory(error));
}

static vela_pass_entry *require_entry(const vela_pipeline *pipeline, const char *name,
                                      vela_error *error)
{
    vela_pass_entry *entry = vela_pipeline_entry(pipeline, name);
    if (!entry)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no flow or pass named '%s'",
                       name ? name : "");
    return entry;
}

/* Finds where an entry goes, and sets its rank. */
static bool find_place(const vela_pipeline *pipeline, vela_pass_entry *entry, vela_place place,
                       uint32_t *position, vela_error *error)
{
    int given = !!place.before + !!place.after + !!place.within;
    *position = pipeline->entries.count;
    if (!given && !entry->rank)
        return true;
    if (given != 1)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' needs one of before, after and within",
                         entry->pass.name);
    const char *name = place.before ? place.before : place.after ? place.after : place.within;
    const vela_pass_entry *anchor = require_entry(pipeline, name, error);
    if (!anchor)
        return false;
    vela_rank rank = anchor->rank + !!place.within;
    if (rank > VELA_RANK_SUBPASS || !rank != !entry->rank)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "'%s' cannot go %s '%s': flows hold passes, and passes hold subpasses",
                         entry->pass.name, place.within ? "within" : "beside", name);
    entry->rank = rank;
    *position = (uint32_t)((place.before ? anchor : vela_entry_end(pipeline, anchor)) -
                           pipeline->entries.items);
    return true;
}

bool vela_pipeline_add(vela_pipeline *pipeline, const vela_pass_entry *entry, vela_place place,
                       vela_error *error)
{
    vela_pass_entry copy = *entry;
    uint32_t position, count = pipeline->entries.count;
    if (!check_name(copy.pass.name, "flow or pass", vela_pipeline_entry(pipeline, copy.pass.name),
                    error) ||
        !check_room(count, VELA_MOST_ENTRIES, "flows and passes", error) ||
        !find_place(pipeline, &copy, place, &position, error))
        return false;
    if (!own_entry(pipeline, &copy) || !append(pipeline, entries, copy))
        return vela_fail_memory(error);
    vela_pass_entry *at = &pipeline->entries.items[position];
    memmove(at + 1, at, (count - position) * sizeof *at);
    *at = copy;
    return true;
}

static void cut(vela_pipeline *pipeline, vela_pass_entry *entry)
{
    vela_pass_entry *end = vela_entry_end(pipeline, entry);
    size_t later = pipeline->entries.count - (size_t)(end - pipeline->entries.items);
    memmove(entry, end, later * sizeof *entry);
    pipeline->entries.count -= (uint32_t)(end - entry);
}

bool vela_pipeline_move(vela_pipeline *pipeline, const char *name, vela_place place,
                        vela_error *error)
{
    vela_pass_entry *entry = require_entry(pipeline, name, error);
    if (!entry)
        return false;
    size_t count = (size_t)(vela_entry_end(pipeline, entry) - entry);
    vela_pass_entry *moved = vela_arena_copy(&pipeline->arena, entry, count, sizeof *entry);
    if (!moved)
        return vela_fail_memory(error);
    cut(pipeline, entry);
    moved->placed = true;
    bool ok = vela_pipeline_add(pipeline, moved, place, error);
    for (vela_pass_entry *part = moved + 1; ok && part < moved + count; part++)
        ok = vela_pipeline_add(pipeline, part,
                               (vela_place){.within = part->rank == moved->rank + 1
                                                          ? moved->pass.name
                                                          : vela_entry_parent(part)->pass.name},
                               error);
    return ok;
}

bool vela_pipeline_remove(vela_pipeline *pipeline, const char *name, vela_error *error)
{
    vela_pass_entry *entry = require_entry(pipeline, name, error);
    if (!entry)
        return false;
    if (entry->origin.line && !append(pipeline, removed, entry->pass.name))
        return vela_fail_memory(error);
    cut(pipeline, entry);
    return true;
}

void vela_pipeline_settle(vela_pipeline *pipeline)
{
    pipeline->removed.count = 0;
    for (uint32_t i = 0; i < pipeline->entries.count; i++)
        pipeline->entries.items[i].placed = false;
}

/* Where an entry of `edited` belongs in `pipeline`: after the nearest earlier sibling that is
 * there, or else first within its parent. */
static vela_place place_as_in(const vela_pipeline *pipeline, const vela_pipeline *edited,
                              const vela_pass_entry *entry)
{
    for (const vela_pass_entry *at = entry;
         at > edited->entries.items && (--at)->rank >= entry->rank;)
        if (at->rank == entry->rank && vela_pipeline_entry(pipeline, at->pass.name))
            return (vela_place){.after = at->pass.name};
    const char *within = entry->rank ? vela_entry_parent(entry)->pass.name : NULL;
    const vela_pass_entry *parent = vela_pipeline_entry(pipeline, within);
    const vela_pass_entry *first = parent ? parent + 1 : pipeline->entries.items;
    const vela_pass_entry *end = parent   ? vela_entry_end(pipeline, parent)
                                 : within ? first
                                          : first + pipeline->entries.count;
    if (first < end && !strcmp(first->pass.name, entry->pass.name))
        first = vela_entry_end(pipeline, first);
    return first < end ? (vela_place){.before = first->pass.name} : (vela_place){.within = within};
}

static bool repeat_placing(vela_pipeline *pipeline, const vela_pipeline *edited,
                           const vela_pass_entry *entry, vela_error *error)
{
    vela_place place = place_as_in(pipeline, edited, entry);
    if (!entry->origin.line)
        return vela_pipeline_add(pipeline, entry, place, error);
    return !entry->placed || !vela_pipeline_entry(pipeline, entry->pass.name) ||
           vela_pipeline_move(pipeline, entry->pass.name, place, error);
}

bool vela_pipeline_repeat_edits(vela_pipeline *pipeline, const vela_pipeline *edited,
                                vela_error *error)
{
    bool ok = true;
    for (uint32_t i = VELA_WINDOW + 1; ok && i < edited->resources.count; i++)
        ok = edited->resources.items[i].origin.line ||
             vela_pipeline_add_resource(pipeline, &edited->resources.items[i], error);
    for (uint32_t i = 0; ok && i < edited->removed.count; i++)
        ok = !vela_pipeline_entry(pipeline, edited->removed.items[i]) ||
             vela_pipeline_remove(pipeline, edited->removed.items[i], error);
    for (uint32_t i = 0; ok && i < edited->entries.count; i++)
        ok = repeat_placing(pipeline, edited, &edited->entries.items[i], error);
    for (uint32_t i = 0; i < edited->switches.count; i++) {
        const vela_switch *old = &edited->switches.items[i];
        vela_switch *kept = vela_pipeline_switch(pipeline, old->name);
        if (kept && old->set)
            *kept = (vela_switch){kept->name, old->on, true};
    }
    return ok;
}

bool vela_pipeline_start(vela_pipeline *pipeline, vela_allocator allocator, vela_error *error)
{
    *pipeline = (vela_pipeline){.arena.allocator = allocator};
    vela_declared_resource picture = {{"picture", VELA_FORMAT_SRGB8_ALPHA8, VELA_PERSISTENT}};
    vela_declared_resource window = {{"window", VELA_FORMAT_SRGB8_ALPHA8, VELA_IMPORTED}};
    return vela_pipeline_add_resource(pipeline, &picture, error) &&
           vela_pipeline_add_resource(pipeline, &window, error);
}

static vela_origin within_file(vela_origin origin, const char *file)
{
    return (vela_origin){origin.file || !origin.line ? origin.file : file, origin.line};
}

bool vela_pipeline_copy(vela_pipeline *copy, const vela_pipeline *source, const char *file,
                        vela_allocator allocator, vela_error *error)
{
    *copy = (vela_pipeline){.arena.allocator = allocator};
    bool ok = true;
    for (uint32_t i = 0; ok && i < source->resources.count; i++) {
        vela_declared_resource resource = source->resources.items[i];
        resource.origin = within_file(resource.origin, file);
        ok = vela_pipeline_add_resource(copy, &resource, error);
    }
    for (uint32_t i = 0; ok && i < source->queues.count; i++)
        ok = vela_pipeline_add_queue(copy, &source->queues.items[i], error);
    for (uint32_t i = 0; ok && i < source->switches.count; i++)
        ok = vela_pipeline_add_switch(copy, source->switches.items[i], error);
    for (uint32_t i = 0; ok && i < source->entries.count; i++) {
        vela_pass_entry entry = source->entries.items[i];
        entry.origin = within_file(entry.origin, file);
        ok = (own_entry(copy, &entry) && append(copy, entries, entry)) || vela_fail_memory(error);
    }
    for (uint32_t i = 0; ok && i < source->removed.count; i++) {
        const char *name = source->removed.items[i];
        ok = (own(copy, &name) && append(copy, removed, name)) || vela_fail_memory(error);
    }
    return ok;
}

void vela_pipeline_free(vela_pipeline *pipeline)
{
    vela_arena_free(&pipeline->arena);
    *pipeline = (vela_pipeline){0};
}
