/* Keeping nodes in step with a stage: from its notices to the prims that must be read again. */
#include "scene/usd/live.h"

vela_stage *vela_live_stage_stage(const vela_live_stage *live)
{
    return live->stage;
}

vela_node vela_live_stage_node(const vela_live_stage *live, vela_prim prim)
{
    uint32_t index = vela_prim_index(prim);
    return index < live->prims.count && live->prims.items[index].prim.id == prim.id &&
                   vela_vertex_exists(live->scene->graph, live->nodes.items[index])
               ? live->nodes.items[index]
               : (vela_node){0};
}

vela_prim vela_live_stage_prim(const vela_live_stage *live, vela_node node)
{
    uint32_t slot = vela_vertex_index(node);
    if (slot >= live->indices.count || !vela_vertex_exists(live->scene->graph, node))
        return (vela_prim){0};
    uint32_t index = live->indices.items[slot];
    return live->nodes.items[index].id == node.id ? live->prims.items[index].prim : (vela_prim){0};
}

/* Lengthens an array with zeroes, so that it has an item at `index`. */
#define COVER(allocator, array, index)                                                             \
    ((index) < (array)->count ||                                                                   \
     (vela_array_reserve(allocator, array, (size_t)(index) + 1) &&                                 \
      memset((array)->items + (array)->count, 0,                                                   \
             ((index) + 1 - (array)->count) * sizeof *(array)->items) &&                           \
      ((array)->count = (index) + 1)))

static vela_live_prim *entry_for(vela_live_stage *live, vela_prim prim, vela_error *error)
{
    uint32_t index = vela_prim_index(prim);
    if (!COVER(vela_live_allocator(live), &live->nodes, index) ||
        !COVER(vela_live_allocator(live), &live->prims, index)) {
        vela_fail_memory(error);
        return NULL;
    }
    vela_live_prim *entry = &live->prims.items[index];
    if (entry->prim.id != prim.id) {
        vela_node_destroy(live->scene, live->nodes.items[index], NULL);
        *entry = (vela_live_prim){prim, .is_stale = entry->is_stale,
                                  .is_touched = entry->is_touched, .is_linked = entry->is_linked};
    }
    return entry;
}

bool vela_live_attach(vela_live_stage *live, vela_prim prim, vela_node node, vela_error *error)
{
    uint32_t slot = vela_vertex_index(node);
    if (!entry_for(live, prim, error) ||
        !(COVER(vela_live_allocator(live), &live->indices, slot) || vela_fail_memory(error)))
        return false;
    live->nodes.items[vela_prim_index(prim)] = node;
    live->indices.items[slot] = vela_prim_index(prim);
    return true;
}

/* Puts a prim on one of the lists of a sync, once. */
#define ENLIST(live, list, index)                                                                  \
    ((live)->prims.items[index].is_##list ||                                                       \
     (vela_array_push(vela_live_allocator(live), &(live)->list, index) &&                          \
      ((live)->prims.items[index].is_##list = true)))

static bool is_type(const vela_prim_info *info, const char *type)
{
    return info->name && strcmp(info->type_name, type) == 0;
}

/* Notes what depends on a prim, as it was last known. False if memory is short. */
static bool touch(vela_live_stage *live, const vela_live_prim *entry)
{
    live->prototypes_changed |= entry->is_in_prototype;
    return !entry->is_look || ENLIST(live, touched, entry->owner);
}

static void note_look(vela_live_prim *entry, const vela_live_prim *above,
                      const vela_prim_info *info)
{
    bool is_subset = is_type(info, "GeomSubset"), is_material = is_type(info, "Material");
    entry->is_look = above->is_look || is_subset || is_material || is_type(info, "Shader") ||
                     is_type(info, "NodeGraph");
    /* Any material may use a shader that lies in none; the root stands for them all. */
    if (entry->is_look)
        entry->owner = is_material      ? vela_prim_index(entry->prim)
                       : above->is_look ? above->owner
                       : is_subset      ? vela_prim_index(above->prim)
                                        : 0;
    entry->is_in_prototype |= above->is_in_prototype;
}

static bool make_node(vela_live_stage *live, vela_prim prim, const char *identifier,
                      vela_node parent, vela_error *error)
{
    vela_text *name = &live->session.reader.text;
    vela_text_restart(name);
    vela_name_decode(name, identifier, strlen(identifier));
    if (name->failed)
        return vela_fail_memory(error);
    vela_node node = vela_node_create(live->scene, &(vela_node_desc){name->bytes, parent}, error);
    if (node.id && vela_live_attach(live, prim, node, error))
        return true;
    vela_node_destroy(live->scene, node, NULL);
    return false;
}

/* Gives a prim a node or takes it away. Its parent has been placed. */
static bool place(vela_live_stage *live, vela_prim prim, bool *is_new, vela_error *error)
{
    vela_prim parent = vela_prim_parent(live->stage, prim);
    vela_prim_info info = vela_prim_describe(live->stage, prim);
    if (!entry_for(live, parent, error) || !entry_for(live, prim, error))
        return false;
    uint32_t index = vela_prim_index(prim), up = vela_prim_index(parent);
    vela_live_prim *entry = &live->prims.items[index];
    bool ok = touch(live, entry), is_top = parent.id == vela_stage_root(live->stage).id;
    note_look(entry, &live->prims.items[up], &info);
    if (!ok || !touch(live, entry))
        return vela_fail_memory(error);
    vela_node node = vela_live_stage_node(live, prim),
              above = is_top ? live->parent : vela_live_stage_node(live, parent);
    bool wanted = vela_usd_is_node(&info) && (is_top || above.id);
    *is_new = wanted && !node.id;
    live->structure_changed |= wanted != (node.id != 0);
    if (!wanted)
        return !node.id || vela_node_destroy(live->scene, node, error);
    return (!*is_new || make_node(live, prim, info.name, above, error)) &&
           ((ENLIST(live, stale, index) &&
             (!*is_new || !vela_prim_next_sibling(live->stage, prim).id ||
              ENLIST(live, unordered, up))) ||
            vela_fail_memory(error));
}

static bool place_below(vela_live_stage *live, vela_prim top, vela_error *error)
{
    bool is_new;
    for (vela_prim prim = top; (prim = vela_usd_next_prim(live->stage, prim, top)).id;)
        if (!place(live, prim, &is_new, error))
            return false;
    return true;
}

static bool forget(vela_live_stage *live, uint32_t index)
{
    vela_node_destroy(live->scene, live->nodes.items[index], NULL);
    live->prims.items[index].prim = (vela_prim){0};
    return touch(live, &live->prims.items[index]);
}

static bool take_change(vela_live_stage *live, vela_stage_change change, vela_error *error)
{
    uint32_t index = vela_prim_index(change.prim);
    bool is_known = index < live->prims.count && live->prims.items[index].prim.id == change.prim.id,
         is_new;
    live->structure_changed |= change.kind == VELA_PRIM_ADDED || change.kind == VELA_PRIM_REMOVED;
    if (change.kind == VELA_PRIM_REMOVED)
        return !is_known || forget(live, index) || vela_fail_memory(error);
    if (!vela_prim_describe(live->stage, change.prim).name) /* A later change removed it. */
        return true;
    if (change.kind == VELA_PRIM_REORDERED)
        return entry_for(live, change.prim, error) &&
               (ENLIST(live, unordered, index) || vela_fail_memory(error));
    if (change.prim.id == vela_stage_root(live->stage).id ||
        (change.kind == VELA_PRIM_ADDED && is_known && live->prims.items[index].is_stale))
        return true;
    return place(live, change.prim, &is_new, error) &&
           (!is_new || place_below(live, change.prim, error));
}

static bool take_all(vela_live_stage *live, vela_error *error)
{
    for (uint32_t i = 0; i < live->prims.count; i++) {
        vela_live_prim *entry = &live->prims.items[i];
        if (entry->prim.id && !vela_prim_describe(live->stage, entry->prim).name &&
            !forget(live, i))
            return vela_fail_memory(error);
        if (entry->prim.id && !ENLIST(live, unordered, i))
            return vela_fail_memory(error);
    }
    return place_below(live, vela_stage_root(live->stage), error);
}

static bool fill_gaps(vela_live_stage *live, vela_error *error)
{
    vela_prim root = vela_stage_root(live->stage);
    bool is_new;
    live->structure_changed = true;
    for (vela_prim prim = root; prim.id; prim = vela_usd_next_prim(live->stage, prim, root)) {
        const vela_live_prim *entry = entry_for(live, prim, error);
        if (!entry || (prim.id != root.id && !entry->is_look &&
                       !vela_live_stage_node(live, prim).id && !place(live, prim, &is_new, error)))
            return false;
        uint32_t index = vela_prim_index(prim);
        if (vela_prim_first_child(live->stage, prim).id && !ENLIST(live, unordered, index))
            return vela_fail_memory(error);
    }
    return true;
}

/* At most one pass over a small record for each prim. */
static bool find_dependents(vela_live_stage *live)
{
    bool looks = live->touched.count;
    for (uint32_t i = 0; live->structure_changed && i < live->linked.count; i++) {
        uint32_t index = live->linked.items[i];
        if (live->prims.items[index].has_links && !ENLIST(live, stale, index))
            return false;
    }
    if (!looks && !live->prototypes_changed && !live->time_changed)
        return true;
    const vela_live_prim *prims = live->prims.items;
    for (uint32_t i = 0; i < live->prims.count; i++) {
        const vela_live_prim *entry = &prims[i];
        bool restyled = looks && !entry->is_look &&
                        (entry->has_many_looks || entry->is_touched ||
                         (entry->owner && entry->owner < live->prims.count &&
                          (prims[entry->owner].is_touched || prims[0].is_touched)));
        if ((restyled || (entry->is_instancer && live->prototypes_changed) ||
             (entry->is_animated && live->time_changed)) &&
            !ENLIST(live, stale, i))
            return false;
    }
    return true;
}

static bool has_node(const vela_live_stage *live, uint32_t index)
{
    return live->prims.items[index].prim.id &&
           vela_vertex_exists(live->scene->graph, live->nodes.items[index]);
}

/* A rig takes where its nodes are for their rest, so it is put at rest before they are set. */
static bool unrig(vela_live_stage *live, vela_prim prim)
{
    if (!vela_prim_opinion(live->stage, prim, VELA_USD_MODEL_NODE, 0).layer &&
        !live->prims.items[vela_prim_index(prim)].is_model)
        return true;
    while (prim.id && !live->prims.items[vela_prim_index(prim)].is_model)
        prim = vela_prim_parent(live->stage, prim);
    uint32_t index = vela_prim_index(prim);
    if (prim.id && !live->prims.items[index].is_unrigged)
        vela_rig_rest(live->scene, live->nodes.items[index]);
    return !prim.id || ENLIST(live, unrigged, index);
}

static bool refresh_stale(vela_live_stage *live, uint32_t most, vela_error *error)
{
    for (; most && live->refreshed < live->stale.count; most--) {
        uint32_t index = live->stale.items[live->refreshed++];
        vela_prim top = live->prims.items[index].prim;
        bool spreads;
        if (!has_node(live, index))
            continue;
        bool ok = unrig(live, top);
        if (live->prims.items[index].is_in_prototype && !live->prototypes_changed) {
            live->prototypes_changed = true; /* By what it inherits. */
            ok = ok && find_dependents(live);
        }
        if (ok && !vela_live_refresh(live, index, &spreads, error))
            return false;
        ok = ok && (!live->prims.items[index].is_model || ENLIST(live, unrigged, index)) &&
             (!live->prims.items[index].has_links || ENLIST(live, linked, index));
        for (vela_prim prim = top;
             ok && spreads && (prim = vela_prim_next(live->stage, prim, top)).id;) {
            uint32_t below = vela_prim_index(prim);
            ok = ENLIST(live, stale, below);
        }
        if (!ok)
            return vela_fail_memory(error);
    }
    return true;
}

/* Moves only what is out of place. The game's own nodes stay where they are among the rest. */
static bool put_in_order(vela_live_stage *live, uint32_t index, vela_error *error)
{
    vela_graph *graph = live->scene->graph;
    vela_prim prim = live->prims.items[index].prim;
    bool is_root = prim.id == vela_stage_root(live->stage).id;
    if (!is_root && !has_node(live, index))
        return true;
    vela_node parent = is_root ? live->parent : live->nodes.items[index];
    vela_node next = vela_vertex_first_child(graph, parent);
    for (prim = vela_prim_first_child(live->stage, prim); prim.id;
         prim = vela_prim_next_sibling(live->stage, prim)) {
        vela_node node = vela_live_stage_node(live, prim);
        while (next.id && !vela_live_stage_prim(live, next).id)
            next = vela_vertex_next_sibling(graph, next);
        if (node.id && node.id == next.id)
            next = vela_vertex_next_sibling(graph, next);
        else if (node.id && !vela_vertex_move(graph, node, parent, next, error))
            return false;
    }
    return true;
}

#define CLEAR(live, list)                                                                          \
    while ((live)->list.count)                                                                     \
    (live)->prims.items[(live)->list.items[--(live)->list.count]].is_##list = false

static bool follow(vela_live_stage *live, vela_error *error)
{
    bool ok = !live->lost_track || take_all(live, error);
    for (uint32_t i = 0; ok && !live->lost_track && i < live->changes.count; i++)
        ok = take_change(live, live->changes.items[i], error);
    ok = ok && (!live->has_gaps || fill_gaps(live, error)) &&
         (find_dependents(live) || vela_fail_memory(error)) &&
         refresh_stale(live, UINT32_MAX, error);
    for (uint32_t i = 0; ok && i < live->unordered.count; i++)
        ok = put_in_order(live, live->unordered.items[i], error);
    for (uint32_t i = 0; ok && i < live->unrigged.count; i++)
        if (has_node(live, live->unrigged.items[i]) &&
            live->prims.items[live->unrigged.items[i]].is_model)
            ok = vela_live_rig(live, live->unrigged.items[i], error);
    CLEAR(live, stale);
    CLEAR(live, touched);
    CLEAR(live, unordered);
    CLEAR(live, unrigged);
    live->changes.count = live->refreshed = 0;
    live->structure_changed = live->prototypes_changed = live->time_changed = false;
    live->has_gaps = false;
    live->lost_track = !ok;
    return ok;
}

bool vela_live_stage_sync(vela_live_stage *live, vela_error *error)
{
    vela_usd_reader *reader = &live->session.reader;
    if (!vela_stage_update(live->stage, error))
        return false;
    if (!live->changes.count && !live->lost_track && !live->has_gaps && !live->time_changed)
        return true;
    vela_usd_reader_restart(reader);
    live->is_building = false;
    live->refreshed = 0;
    live->lost_track |= live->axes.scale.x != reader->axes.scale.x ||
                        live->axes.rotation.x != reader->axes.rotation.x;
    live->axes = reader->axes;
    bool ok = follow(live, error) && vela_usd_reader_verdict(reader, error);
    vela_usd_reader_restart(reader);
    return ok;
}

/* Until the last step `lost_track` stays set, so that a sync can take over. */
bool vela_live_stage_build(vela_live_stage *live, uint32_t steps, float *progress,
                           vela_error *error)
{
    vela_usd_reader *reader = &live->session.reader;
    vela_prim root = vela_stage_root(live->stage);
    bool ok = true, is_new;
    if (!live->is_building) {
        *progress = 1;
        return vela_live_stage_sync(live, error);
    }
    for (; ok && steps && live->placed.id; steps--)
        if ((live->placed = vela_usd_next_prim(live->stage, live->placed, root)).id)
            ok = place(live, live->placed, &is_new, error);
    ok = ok && refresh_stale(live, steps, error);
    *progress = 0.49f * (float)(live->stale.count + live->refreshed) /
                (float)(vela_stage_prim_count(live->stage) + 1);
    if (!ok || live->placed.id || live->refreshed < live->stale.count)
        return (live->is_building = ok);
    CLEAR(live, unordered); /* They were made in order. */
    CLEAR(live, touched);   /* And each was read after all that it depends on was placed. */
    live->lost_track = live->is_building = live->structure_changed = live->prototypes_changed =
        false;
    *progress = 1;
    ok = follow(live, error) && vela_usd_reader_verdict(reader, error);
    vela_usd_reader_restart(reader);
    return ok;
}

void vela_live_stage_set_time(vela_live_stage *live, double time)
{
    double *own = &live->session.reader.time;
    live->time_changed |= !(*own == time || (isnan(*own) && isnan(time)));
    *own = time;
}

static void note_changes(void *user, vela_stage *stage, const vela_stage_change *changes,
                         uint32_t count)
{
    (void)stage;
    vela_live_stage *live = user;
    for (uint32_t i = 0; i < count && !live->lost_track; i++)
        live->lost_track = !vela_array_push(vela_live_allocator(live), &live->changes, changes[i]);
}

bool vela_live_stage_discard(vela_live_stage *live, vela_node node, vela_error *error)
{
    vela_stage_change change = {VELA_PRIM_CHANGED, vela_live_stage_prim(live, node)};
    note_changes(live, live->stage, &change, change.prim.id != 0);
    return vela_live_stage_sync(live, error);
}

static bool check_place(const vela_scene *scene, vela_node parent, vela_error *error)
{
    return (scene->assets ||
            vela_fail(error, VELA_ERROR_ARGUMENT, "a live stage needs a scene with assets")) &&
           (!parent.id || vela_require_row(scene->graph, parent, error));
}

vela_live_stage *vela_live_stage_begin(vela_scene *scene, vela_node parent, vela_stage *stage,
                                       vela_error *error)
{
    vela_live_stage *live = NULL;
    if (check_place(scene, parent, error) &&
        !(live = vela_allocate(&scene->graph->allocator, 1, sizeof *live)))
        vela_fail_memory(error);
    if (!live) {
        vela_stage_destroy(stage);
        return NULL;
    }
    *live = (vela_live_stage){scene,
                              parent,
                              stage,
                              .lost_track = true,
                              .is_building = true,
                              .placed = vela_stage_root(stage),
                              .scratch.allocator = scene->graph->allocator};
    if (vela_usd_session_start(&live->session, scene->assets, stage,
                               vela_stage_layer_at(stage, 0).path, error) &&
        entry_for(live, (vela_prim){0}, error) &&
        vela_stage_listen(stage, note_changes, live, error)) {
        vela_usd_reader_restart(&live->session.reader);
        live->axes = live->session.reader.axes;
        return live;
    }
    vela_live_stage_destroy(live);
    return NULL;
}

vela_live_stage *vela_live_stage_adopt(vela_scene *scene, vela_node parent, vela_stage *stage,
                                       vela_error *error)
{
    vela_live_stage *live = vela_live_stage_begin(scene, parent, stage, error);
    if (live && vela_live_stage_sync(live, error))
        return live;
    vela_live_stage_destroy(live);
    return NULL;
}

vela_live_stage *vela_live_stage_open(vela_scene *scene, vela_node parent,
                                      const vela_stage_desc *desc, vela_error *error)
{
    vela_stage *stage = check_place(scene, parent, error)
                            ? vela_assets_open_stage(scene->assets, desc, error)
                            : NULL;
    return stage ? vela_live_stage_adopt(scene, parent, stage, error) : NULL;
}

void vela_live_stage_destroy(vela_live_stage *live)
{
    if (!live)
        return;
    const vela_allocator *allocator = vela_live_allocator(live);
    for (uint32_t i = 0; i < live->nodes.count; i++)
        vela_node_destroy(live->scene, live->nodes.items[i], NULL);
    vela_usd_session_free(&live->session);
    vela_stage_destroy(live->stage);
    vela_indices *lists[] = {&live->indices,   &live->stale,    &live->touched,
                             &live->unordered, &live->unrigged, &live->linked};
    for (size_t i = 0; i < VELA_COUNT_OF(lists); i++)
        vela_array_free(allocator, lists[i]);
    vela_array_free(allocator, &live->prims);
    vela_array_free(allocator, &live->nodes);
    vela_array_free(allocator, &live->changes);
    vela_arena_free(&live->scratch);
    vela_free(allocator, live);
}
