/* Making, moving, copying and removing the prims of a live stage. */
#include "assets/usd/layer/batch.h"
#include "assets/usd/schema/write/writer.h"
#include "graph/identity/label.h"
#include "scene/usd/live.h"

/* One edit of any local layers, which is undone whole if a part of it fails. */
typedef struct surgery {
    vela_live_stage *live;
    vela_stage *stage;
    vela_error *error;
    vela_arena arena;
    vela_text text;
    uint32_t layer_count;
    vela_usd_layer **layers; /* The local ones, and the target, each once. */
    vela_usd_mark *marks;
    uint32_t local_count;
    vela_prim prim;
    const char *from, *to; /* Paths. */
    const char *parent;    /* The path above `to`. */
} surgery;

static const char *last_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* A copy of `work->text`. */
static const char *keep_text(surgery *work)
{
    const char *kept = work->text.failed ? NULL
                                         : vela_arena_copy(&work->arena, work->text.bytes,
                                                           work->text.length + 1, 1);
    if (!kept)
        vela_fail_memory(work->error);
    return kept;
}

static const char *path_of(surgery *work, vela_prim prim)
{
    size_t size = vela_prim_path(work->stage, prim, NULL, 0) + 1;
    char *path = vela_arena_allocate(&work->arena, size, 1);
    if (path)
        vela_prim_path(work->stage, prim, path, size);
    else
        vela_fail_memory(work->error);
    return path;
}

static void enlist(surgery *work, vela_usd_layer *layer)
{
    for (uint32_t i = 0; i < work->layer_count; i++)
        if (work->layers[i] == layer)
            return;
    work->marks[work->layer_count] = vela_usd_batch_begin(layer);
    work->layers[work->layer_count++] = layer;
}

static bool begin(surgery *work, vela_live_stage *live, vela_error *error)
{
    const vela_allocator *allocator = vela_live_allocator(live);
    *work = (surgery){live, live->stage, error, {*allocator}, {*allocator}};
    if (!vela_live_stage_sync(live, error))
        return false;
    uint32_t count = 0;
    while (vela_stage_local_layer(live->stage, count))
        count++;
    work->layers = vela_arena_allocate(&work->arena, count + 1, sizeof(vela_usd_layer *));
    work->marks = vela_arena_allocate(&work->arena, count + 1, sizeof *work->marks);
    if (!work->layers || !work->marks)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        enlist(work, vela_stage_local_layer(live->stage, i));
    work->local_count = work->layer_count;
    enlist(work, vela_stage_target(live->stage));
    return true;
}

static bool require_prim(surgery *work, vela_node node, vela_prim *prim)
{
    const vela_graph *graph = work->live->scene->graph;
    *prim = vela_live_stage_prim(work->live, node);
    return prim->id || (vela_require_row(graph, node, work->error) &&
                        vela_fail(work->error, VELA_ERROR_ARGUMENT, "%s is no prim's node",
                                  vela_label_of(graph, node).text));
}

static bool begin_at(surgery *work, vela_live_stage *live, vela_node node, vela_error *error)
{
    return begin(work, live, error) && require_prim(work, node, &work->prim) &&
           (work->from = path_of(work, work->prim));
}

/* Returns the node at `to`, if there is that path; otherwise one that is not null if all is well.
 */
static vela_node finish(surgery *work, bool done)
{
    done = done && vela_live_stage_sync(work->live, work->error);
    vela_node node = {done};
    if (done && work->to &&
        !(node = vela_live_stage_node(work->live, vela_stage_find(work->stage, work->to))).id)
        vela_error_set(work->error, VELA_ERROR_ARGUMENT,
                       "%s can hold no nodes: is it part of an instance?", work->parent);
    for (uint32_t i = 0; i < work->layer_count; i++)
        vela_usd_batch_end(work->layers[i], work->marks[i], node.id);
    if (!node.id)
        vela_live_stage_sync(work->live, NULL);
    vela_arena_free(&work->arena);
    vela_text_free(&work->text);
    return node;
}

static bool find_parent(surgery *work, vela_node node, vela_prim *parent)
{
    *parent = vela_stage_root(work->stage);
    return !node.id || node.id == work->live->parent.id || require_prim(work, node, parent);
}

/* The length of "Tree" in "Tree_12". */
static size_t stem_length(const char *name)
{
    size_t length = strlen(name), stem = length;
    while (stem && name[stem - 1] >= '0' && name[stem - 1] <= '9')
        stem--;
    return stem > 1 && stem < length && name[stem - 1] == '_' ? stem - 1 : length;
}

typedef struct christening {
    surgery *work;
    vela_prim parent, self;
    const char *name;
    vela_text numbered;
} christening;

/* Leaves the path that it tries as the surgery's text. Repeat 0 is "Tree", and 1 is "Tree_2". */
static bool is_taken(void *user, uint32_t repeat)
{
    christening *trial = user;
    surgery *work = trial->work;
    vela_text *numbered = &trial->numbered;
    vela_text_restart(numbered);
    vela_text_append_bytes(numbered, trial->name,
                           repeat ? stem_length(trial->name) : strlen(trial->name));
    if (repeat)
        vela_text_printf(numbered, "_%u", repeat + 1);
    if (numbered->failed)
        return false;
    vela_text_restart(&work->text);
    vela_text_printf(&work->text, "%s/", work->parent[1] ? work->parent : "");
    vela_name_encode(&work->text, numbered->bytes, numbered->length, 0);
    if (work->text.failed)
        return false;
    vela_prim holder = vela_prim_child(work->stage, trial->parent, last_name(work->text.bytes));
    return holder.id && holder.id != trial->self.id;
}

/* Sets `parent` and `to`. The prim `self` may keep the name that it has. */
static bool choose_path(surgery *work, vela_prim parent, const char *name, vela_prim self)
{
    if (!name || !*name)
        return vela_fail(work->error, VELA_ERROR_ARGUMENT, "a node needs a name");
    if (!(work->parent = path_of(work, parent)))
        return false;
    christening trial = {work, parent, self, name, {work->text.allocator}};
    vela_name_find_free(is_taken, &trial);
    work->text.failed |= trial.numbered.failed;
    vela_text_free(&trial.numbered);
    return (work->to = keep_text(work));
}

/* The layer that brings the prim in through an arc of one above it, or NULL. */
static const vela_usd_layer *outside_source(const surgery *work)
{
    vela_prim parent = vela_prim_parent(work->stage, work->prim);
    vela_opinion said;
    for (uint32_t i = 0; (said = vela_prim_opinion(work->stage, parent, NULL, i)).layer; i++)
        if (said.arc != VELA_ARC_LOCAL &&
            vela_usd_spec_child(said.layer, said.spec, VELA_USD_PRIM, last_name(work->from)))
            return said.layer;
    return NULL;
}

static bool require_local(const surgery *work)
{
    const vela_usd_layer *source = outside_source(work);
    return !source || vela_fail(work->error, VELA_ERROR_UNSUPPORTED,
                                "%s is part of a prefab or a variant: change it in %s", work->from,
                                vela_usd_layer_name(source));
}

static bool refer(surgery *work, vela_prim prim, const char *prefab)
{
    if (*prefab != '/')
        return vela_fail(work->error, VELA_ERROR_ARGUMENT,
                         "%s: a prefab needs a path such as /models/ship.glb", prefab);
    vela_text_restart(&work->text);
    vela_usd_spell_link(&work->text,
                        vela_stage_layer_path(work->stage, vela_stage_target(work->stage)), prefab);
    const char *link = keep_text(work);
    if (!link || !vela_prim_add_link(work->stage, prim, VELA_ARC_REFERENCE, (vela_usd_arc){link},
                                     work->error))
        return false;
    vela_opinion said;
    for (uint32_t i = 0; (said = vela_prim_opinion(work->stage, prim, NULL, i)).layer; i++)
        if (said.arc == VELA_ARC_REFERENCE)
            return true;
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(work->stage, &count);
    for (uint32_t i = count; i-- > 0;)
        if (strstr(faults[i].message, last_name(prefab)))
            return vela_fail(work->error, faults[i].code, "%s", faults[i].message);
    return vela_fail(work->error, VELA_ERROR_NOT_FOUND, "%s has no prim to reference", prefab);
}

/* A stage remembers that a file could not be opened, although it may have been mended since. */
static bool try_again(surgery *work, const char *path)
{
    vela_stage_layer known;
    for (uint32_t i = 0; (known = vela_stage_layer_at(work->stage, i)).path; i++)
        if (!known.layer && strcmp(known.path, path) == 0)
            return vela_stage_reload(work->stage, path, work->error);
    return true;
}

vela_node vela_live_stage_create(vela_live_stage *live, vela_node parent, const char *name,
                                 const char *prefab, vela_error *error)
{
    surgery work;
    vela_prim above, prim;
    /* A reference brings its own type, which may be Mesh. */
    bool ok = begin(&work, live, error) && find_parent(&work, parent, &above) &&
              choose_path(&work, above, name, (vela_prim){0}) &&
              (!prefab || try_again(&work, prefab)) &&
              (prim = vela_stage_define(live->stage, work.to, prefab ? NULL : "Xform", error)).id &&
              (!prefab || refer(&work, prim, prefab));
    if (ok && !vela_prim_describe(live->stage, prim).is_xformable)
        ok = vela_stage_define(live->stage, work.to, "Xform", error).id;
    return finish(&work, ok);
}

static bool leads_into(const char *path, const char *top)
{
    size_t length = strlen(top);
    return strncmp(path, top, length) == 0 && strchr("/.{", path[length]);
}

/* The path that item `index` of a list has in this layer stack, or "". */
static const char **path_in(vela_usd_value list, uint32_t index)
{
    static const char *const none = "";
    const char *const *path = list.type == VELA_USD_PATH ? &list.texts[index]
                              : *list.arcs[index].asset  ? &none
                                                         : &list.arcs[index].prim;
    return (const char **)path;
}

static bool follow_in_field(surgery *work, vela_usd_layer *layer, vela_usd_spec spec,
                            vela_usd_field field)
{
    vela_usd_value list = field.value;
    if (list.type != VELA_USD_PATH && list.type != VELA_USD_ARC)
        return true;
    size_t size = list.type == VELA_USD_PATH ? sizeof(char *) : sizeof(vela_usd_arc);
    for (uint32_t i = 0; i < list.count; i++) {
        if (!leads_into(*path_in(list, i), work->from))
            continue;
        if (list.data == field.value.data &&
            !(list.data = vela_arena_copy(&work->arena, list.data, list.count, size)))
            return vela_fail_memory(work->error);
        vela_text_restart(&work->text);
        vela_text_printf(&work->text, "%s%s", work->to, *path_in(list, i) + strlen(work->from));
        if (!(*path_in(list, i) = keep_text(work)))
            return false;
    }
    return list.data == field.value.data ||
           vela_usd_spec_set(layer, spec, field.key, field.operation, list, work->error);
}

static bool follow_below(surgery *work, vela_usd_layer *layer, vela_usd_spec spec)
{
    uint32_t count;
    vela_usd_spec_fields(layer, spec, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!follow_in_field(work, layer, spec, vela_usd_spec_fields(layer, spec, &count)[i]))
            return false;
    for (spec = vela_usd_spec_first_child(layer, spec); spec;
         spec = vela_usd_spec_next_sibling(layer, spec))
        if (!follow_below(work, layer, spec))
            return false;
    return true;
}

/* Whoever references the layer finds its default prim by name. */
static bool follow_default(surgery *work, vela_usd_layer *layer)
{
    const char *name = vela_usd_text(
        vela_usd_spec_get(layer, VELA_USD_ROOT, "defaultPrim", VELA_USD_EXPLICIT), 0, "");
    if (strcmp(name + (*name == '/'), work->from + 1) != 0)
        return true;
    name = work->parent[1] ? work->to : work->to + 1;
    return vela_usd_spec_set(layer, VELA_USD_ROOT, "defaultPrim", VELA_USD_EXPLICIT,
                             vela_usd_single(VELA_USD_TOKEN, &name), work->error);
}

static vela_usd_spec ensure_parent(surgery *work, vela_usd_layer *layer)
{
    return work->parent[1] ? vela_usd_spec_ensure(layer, work->parent, work->error) : VELA_USD_ROOT;
}

static bool rename_spec(surgery *work, vela_usd_layer *layer, vela_usd_spec spec, const char *name)
{
    vela_usd_spec_desc desc = vela_usd_spec_describe(layer, spec);
    desc.name = name;
    return vela_usd_spec_change(layer, spec, &desc, work->error);
}

static bool move_spec(surgery *work, vela_usd_layer *layer)
{
    vela_usd_spec spec = vela_usd_spec_find(layer, work->from);
    if (!spec)
        return true;
    vela_usd_spec parent = ensure_parent(work, layer);
    if (!parent)
        return false;
    /* Its old name may be taken where it goes, and its new one where it is. */
    if (parent != vela_usd_spec_parent(layer, spec) &&
        !(rename_spec(work, layer, spec, "_vela_in_transit_") &&
          vela_usd_spec_move(layer, spec, parent, 0, work->error)))
        return false;
    return rename_spec(work, layer, spec, last_name(work->to));
}

vela_node vela_live_stage_move(vela_live_stage *live, vela_node node, vela_node parent,
                               const char *name, vela_error *error)
{
    surgery work;
    vela_prim above;
    bool ok = begin_at(&work, live, node, error) && require_local(&work) &&
              find_parent(&work, parent, &above) && choose_path(&work, above, name, work.prim) &&
              (!leads_into(work.parent, work.from) ||
               vela_fail(error, VELA_ERROR_CYCLE, "%s cannot be moved into itself", work.from));
    for (uint32_t i = 0; ok && i < work.local_count && strcmp(work.from, work.to) != 0; i++)
        ok = move_spec(&work, work.layers[i]) && follow_default(&work, work.layers[i]) &&
             follow_below(&work, work.layers[i], VELA_USD_ROOT);
    return finish(&work, ok);
}

vela_node vela_live_stage_duplicate(vela_live_stage *live, vela_node node, vela_error *error)
{
    surgery work;
    bool ok = begin_at(&work, live, node, error) && require_local(&work);
    const char *name = ok ? vela_vertex_name(live->scene->graph, node) : "";
    ok = ok && choose_path(&work, vela_prim_parent(live->stage, work.prim), *name ? name : "Node",
                           (vela_prim){0});
    for (uint32_t i = 0; ok && i < work.local_count; i++) {
        vela_usd_layer *layer = work.layers[i];
        vela_usd_spec spec = vela_usd_spec_find(layer, work.from);
        ok = !spec || vela_usd_spec_copy(layer, vela_usd_spec_parent(layer, spec),
                                         last_name(work.to), layer, spec, error);
    }
    return finish(&work, ok);
}

static bool deactivate(surgery *work)
{
    return vela_prim_set_field(work->stage, work->prim, "active",
                               vela_usd_single(VELA_USD_BOOL, &(bool){false}), work->error) &&
           (!vela_prim_describe(work->stage, work->prim).is_active ||
            vela_fail(work->error, VELA_ERROR_ARGUMENT, "a stronger layer keeps %s active",
                      work->from));
}

bool vela_live_stage_remove(vela_live_stage *live, vela_node node, vela_error *error)
{
    surgery work;
    bool ok = begin_at(&work, live, node, error), is_shared = ok && outside_source(&work);
    for (uint32_t i = 0; ok && i < work.local_count; i++)
        is_shared |= work.layers[i] != vela_stage_target(live->stage) &&
                     vela_usd_spec_find(work.layers[i], work.from);
    ok = ok &&
         (is_shared ? deactivate(&work) : vela_prim_revert(live->stage, work.prim, NULL, error));
    return finish(&work, ok).id;
}
