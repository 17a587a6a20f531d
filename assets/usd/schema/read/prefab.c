/* Flattening the tree of prims into a prefab. */
#include "assets/usd/schema/read/reader.h"

enum {
    DEEPEST_INSTANCING = 16
};

typedef struct flattening {
    vela_usd_reader *reader;
    const vela_allocator *allocator;
    /* These four grow together, and only `nodes` keeps its count. */
    VELA_ARRAY(int32_t) parents;
    VELA_ARRAY(const char *) names;
    VELA_ARRAY(vela_transform) transforms;
    VELA_ARRAY(vela_prefab_node) nodes;
    vela_columns columns;
    vela_usd_tracks tracks;
    VELA_ARRAY(vela_prefab_model) models;
    vela_indices places; /* By the index of a prim: one more than the position of its node. */
    size_t particulars;  /* Values, tracks and models so far: all that names a node's position. */
    uint32_t instancing;
} flattening;

/* A prim on the way down to the one in hand. */
typedef struct ancestor {
    vela_prim prim, model; /* The nearest that references a model with clips or skins. */
    int32_t position, *model_nodes;
} ancestor;

static bool make_room(flattening *work, size_t more)
{
    size_t total = work->nodes.count + more;
    size_t size =
        sizeof(int32_t) + sizeof(char *) + sizeof(vela_transform) + sizeof(vela_prefab_node);
    vela_usd_reader *reader = work->reader;
    return !vela_usd_failed(reader) &&
           vela_import_spend(reader->import, more, size, &reader->failure) &&
           vela_usd_need(reader,
                         vela_array_reserve(work->allocator, &work->parents, total) &&
                             vela_array_reserve(work->allocator, &work->names, total) &&
                             vela_array_reserve(work->allocator, &work->transforms, total) &&
                             vela_array_reserve(work->allocator, &work->nodes, total));
}

static void set_pose(flattening *work, uint32_t position, const vela_usd_pose *pose)
{
    work->transforms.items[position] = pose->transform;
    work->nodes.items[position].shear =
        pose->is_sheared ? vela_usd_keep(work->reader, &pose->matrix, 1, sizeof pose->matrix)
                         : NULL;
}

/* Names are mostly the layer's own interned text, so that each need be kept only once. */
static const char *keep_name(flattening *work, vela_prim prim, const char *name)
{
    vela_usd_reader *reader = work->reader;
    const char *identifier = vela_prim_describe(reader->stage, prim).name;
    vela_usd_memory memory = {{(uintptr_t)identifier}};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    if (known)
        return known->name;
    memory.name = vela_usd_keep(reader, name, strlen(name) + 1, 1);
    vela_usd_remember(reader, &reader->seen, memory);
    return memory.name;
}

static void note_place(flattening *work, vela_prim prim, uint32_t position)
{
    uint32_t index = vela_prim_index(prim);
    if (!vela_usd_need(work->reader,
                       vela_array_reserve(work->allocator, &work->places, (size_t)index + 1)))
        return;
    while (work->places.count <= index)
        work->places.items[work->places.count++] = 0;
    work->places.items[index] = position + 1;
}

static void start_model(flattening *work, ancestor *top)
{
    vela_usd_reader *reader = work->reader;
    float size = fmaxf(vela_usd_float(reader, top->prim, VELA_USD_MODEL_SIZE, 0), 0);
    vela_prefab_model model = {
        vela_usd_link(reader, top->prim, VELA_USD_MODEL, 0, VELA_ASSET_PREFAB),
        (uint32_t)top->position, size < 0x1p24f ? (uint32_t)size : 0};
    int32_t *nodes = model.prefab.id && model.node_count
                         ? vela_usd_keep(reader, NULL, model.node_count, sizeof *nodes)
                         : NULL;
    if (!nodes)
        return;
    model.nodes = top->model_nodes = memset(nodes, -1, model.node_count * sizeof *nodes);
    top->model = top->prim;
    work->particulars++;
    vela_usd_need(reader, vela_array_push(work->allocator, &work->models, model));
}

static void add_particulars(flattening *work, const vela_usd_node *node, ancestor *own,
                            bool is_prototype)
{
    vela_usd_reader *reader = work->reader;
    uint32_t position = (uint32_t)own->position;
    for (uint32_t i = 0; i < node->value_count && !vela_usd_failed(reader);
         i++, work->particulars++)
        if (vela_import_spend(reader->import, 1,
                              sizeof position + vela_property_size(&node->values[i]),
                              &reader->failure))
            vela_usd_need(reader, vela_columns_add(&work->columns, position, &node->values[i]));
    if (node->pose.is_animated && !reader->assets && !is_prototype) {
        bool is_top = !work->instancing && work->parents.items[position] < 0;
        vela_usd_read_tracks(reader, own->prim, is_top, position, &work->tracks);
        work->particulars++;
    }
    int32_t within = node->is_model_node && own->model.id
                         ? vela_usd_model_position(reader, own->model, own->prim)
                         : -1;
    if (within >= 0 && own->model_nodes[within] < 0)
        own->model_nodes[within] = own->position;
    if (node->is_model)
        start_model(work, own);
}

static void add_instances(flattening *work, vela_prim instancer, int32_t parent);

/* Turns `own` from the prim's parent into the prim. */
static void add_node(flattening *work, vela_prim prim, ancestor *own, bool is_prototype)
{
    vela_usd_node node = vela_usd_read_node(work->reader, prim, is_prototype);
    if (!make_room(work, 1))
        return;
    uint32_t position = work->nodes.count++;
    work->parents.items[position] = own->position;
    work->names.items[position] = is_prototype ? NULL : keep_name(work, prim, node.name);
    work->nodes.items[position] = node.content;
    set_pose(work, position, &node.pose);
    own->prim = prim;
    own->position = (int32_t)position;
    if (!work->instancing)
        note_place(work, prim, position);
    add_particulars(work, &node, own, is_prototype);
    if (node.is_instancer)
        add_instances(work, prim, own->position);
}

/* Prototypes are often kept under an `over` or a class, where no traversal would draw them. */
static bool is_node(const flattening *work, vela_prim prim)
{
    vela_prim_info info = vela_prim_describe(work->reader->stage, prim);
    info.is_present |=
        work->instancing && info.is_active && info.is_loaded && info.specifier == VELA_USD_DEF;
    return vela_usd_is_node(&info);
}

static void add_descendants(flattening *work, ancestor top)
{
    const vela_stage *stage = work->reader->stage;
    VELA_ARRAY(ancestor) above = {0};
    ancestor parent = top;
    vela_prim prim = vela_prim_first_child(stage, top.prim);
    while ((prim.id || above.count) && !vela_usd_failed(work->reader)) {
        if (!prim.id) {
            prim = vela_prim_next_sibling(stage, parent.prim);
            parent = above.items[--above.count];
        } else if (!is_node(work, prim)) {
            vela_usd_read_own_material(work->reader, prim);
            prim = vela_prim_next_sibling(stage, prim);
        } else if (vela_usd_need(work->reader, vela_array_push(work->allocator, &above, parent))) {
            add_node(work, prim, &parent, false);
            prim = vela_prim_first_child(stage, prim);
        }
    }
    vela_array_free(work->allocator, &above);
}

/* The nodes of a prototype's first instance, if the others can be copies of them. */
typedef struct pattern {
    uint32_t first, count;
    vela_usd_pose pose;
} pattern;

static void copy_nodes(flattening *work, const pattern *from, int32_t parent)
{
    uint32_t first = work->nodes.count;
    if (!make_room(work, from->count))
        return;
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t source = from->first + i;
        work->parents.items[first + i] =
            i ? work->parents.items[source] + (int32_t)(first - from->first) : parent;
        work->names.items[first + i] = work->names.items[source];
        work->transforms.items[first + i] = work->transforms.items[source];
        work->nodes.items[first + i] = work->nodes.items[source];
    }
    work->nodes.count += from->count;
}

static void add_instance(flattening *work, const vela_usd_instance *instance, pattern *known,
                         int32_t parent)
{
    uint32_t first = work->nodes.count;
    if (known->count) {
        copy_nodes(work, known, parent);
    } else {
        size_t particulars = work->particulars;
        ancestor top = {.position = parent};
        known->pose =
            vela_usd_read_pose(work->reader, instance->prototype, work->reader->time, false);
        add_node(work, instance->prototype, &top, true);
        add_descendants(work, top);
        known->first = first;
        known->count = work->particulars == particulars ? work->nodes.count - first : 0;
    }
    vela_usd_pose pose = known->pose;
    vela_usd_pose_within(&pose, &instance->transform);
    if (work->transforms.items && first < work->nodes.count)
        set_pose(work, first, &pose);
}

static void add_instances(flattening *work, vela_prim instancer, int32_t parent)
{
    vela_usd_reader *reader = work->reader;
    if (work->instancing == DEEPEST_INSTANCING) {
        vela_error_set(vela_usd_error(reader), VELA_ERROR_CYCLE,
                       "the PointInstancer %s is within its own prototype, or more than %d deep",
                       vela_prim_describe(reader->stage, instancer).name, DEEPEST_INSTANCING);
        return;
    }
    vela_usd_instances instances = {0};
    uint32_t kinds = vela_usd_read_instances(reader, instancer, &instances);
    pattern *patterns = vela_allocate_zeroed(work->allocator, kinds, sizeof *patterns);
    work->instancing++;
    for (uint32_t i = 0;
         vela_usd_need(reader, patterns) && i < instances.count && !vela_usd_failed(reader); i++)
        add_instance(work, &instances.items[i], &patterns[instances.items[i].kind], parent);
    work->instancing--;
    vela_free(work->allocator, patterns);
    vela_array_free(work->allocator, &instances);
}

/* A link may point ahead, so it holds the index of a prim until all have their positions. */
static void place_links(const flattening *work, const vela_prefab *prefab)
{
    for (uint32_t i = 0; i < prefab->column_count; i++) {
        const vela_prefab_column *column = &prefab->columns[i];
        int32_t *links = (int32_t *)column->values;
        for (uint32_t at = 0; column->type == VELA_FIELD_VERTEX && at < column->count; at++)
            links[at] = (uint32_t)links[at] < work->places.count
                            ? (int32_t)work->places.items[links[at]] - 1
                            : -1;
    }
}

/* Their memory has been counted already. */
#define MOVE(arena, array, count)                                                                  \
    vela_arena_copy(arena, (array).items, count, sizeof *(array).items)

static vela_prefab *finish(flattening *work)
{
    vela_usd_reader *reader = work->reader;
    vela_arena *arena = &reader->import->memory.arena;
    vela_prefab prefab = {0};
    if (!vela_usd_failed(reader)) {
        uint32_t count = work->nodes.count;
        prefab = (vela_prefab){count,
                               MOVE(arena, work->parents, count),
                               MOVE(arena, work->names, count),
                               MOVE(arena, work->transforms, count),
                               MOVE(arena, work->nodes, count),
                               .model_count = work->models.count,
                               .models = MOVE(arena, work->models, work->models.count)};
        if (vela_usd_need(reader, prefab.parents && prefab.names && prefab.transforms &&
                                      prefab.nodes && prefab.models &&
                                      vela_columns_finish(&work->columns, arena, &prefab)))
            place_links(work, &prefab);
        vela_usd_add_clip(reader, &work->tracks, &prefab);
    }
    vela_array_free(work->allocator, &work->parents);
    vela_array_free(work->allocator, &work->names);
    vela_array_free(work->allocator, &work->transforms);
    vela_array_free(work->allocator, &work->nodes);
    vela_array_free(work->allocator, &work->tracks);
    vela_array_free(work->allocator, &work->models);
    vela_array_free(work->allocator, &work->places);
    vela_columns_free(&work->columns);
    return vela_usd_keep(reader, &prefab, 1, sizeof prefab);
}

vela_prefab *vela_usd_read_prefab(vela_usd_reader *reader)
{
    flattening work = {reader, &reader->import->allocator,
                       .columns.allocator = reader->import->allocator};
    add_descendants(&work, (ancestor){vela_stage_root(reader->stage), .position = -1});
    return finish(&work);
}

vela_prefab *vela_usd_read_instancer(vela_usd_reader *reader, vela_prim prim)
{
    flattening work = {reader, &reader->import->allocator,
                       .columns.allocator = reader->import->allocator};
    add_instances(&work, prim, -1);
    return finish(&work);
}
