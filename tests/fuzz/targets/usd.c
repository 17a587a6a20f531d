/* USD: a layer's text there and back, and layers composed, queried and spawned. */
#include "tests/fuzz/targets/targets.h"

#include "base/containers/hash.h"

#include <vela/usd_scene.h>

enum {
    MOST_PRIMS = 8000, /* Of a stage. */
    EDITS = 4,
    MOST_ASKED = 40, /* Prims, of which everything is asked. */
};

static void keep_text(void *kept, const char *text, size_t length)
{
    vela_text_append_bytes(kept, text, length);
}

static void keep_piece(void *kept, const char *text, size_t length, bool is_source)
{
    (void)is_source;
    keep_text(kept, text, length);
}

static vela_text print(const vela_usd_layer *layer)
{
    vela_text text = {0};
    fuzz_require(vela_usd_layer_print(layer, keep_text, &text, NULL));
    return text;
}

static void require_text(const vela_usd_layer *layer, const void *bytes, size_t size,
                         const char *promise)
{
    vela_text text = print(layer);
    if (text.length != size || memcmp(text.bytes, bytes, size) != 0)
        fuzz_fault(promise, text.bytes);
    vela_text_free(&text);
}

static vela_usd_layer *parse(fuzz_run *run, const void *bytes, size_t size)
{
    vela_usd_layer_desc desc = {run->allocator, .name = "layer"};
    return vela_usd_layer_parse(&desc, bytes, size, &run->error);
}

/* A copy has none of the original's text, so all of it is formatted anew. NULL if it is refused. */
static vela_usd_layer *copy(fuzz_run *run, const vela_usd_layer *from)
{
    vela_error *error = &run->error;
    vela_usd_layer *layer = vela_usd_layer_create(&(vela_usd_layer_desc){run->allocator}, error);
    bool ok = layer;
    uint32_t count;
    const vela_usd_field *fields = vela_usd_spec_fields(from, VELA_USD_ROOT, &count);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = vela_usd_spec_set(layer, VELA_USD_ROOT, fields[i].key, fields[i].operation,
                               fields[i].value, error);
    for (vela_usd_spec spec = vela_usd_spec_first_child(from, VELA_USD_ROOT); ok && spec;
         spec = vela_usd_spec_next_sibling(from, spec))
        ok = vela_usd_spec_copy(layer, VELA_USD_ROOT, NULL, from, spec, error);
    if (fuzz_check(run, ok))
        return layer;
    vela_usd_layer_destroy(layer);
    return NULL;
}

static void write_anew(fuzz_run *run, const vela_usd_layer *layer)
{
    vela_usd_layer *first = copy(run, layer);
    if (!first)
        return;
    vela_text text = print(first);
    vela_usd_layer *read = parse(run, text.bytes, text.length);
    fuzz_expect(run, read, "a layer that was written reads");
    vela_usd_layer *second = copy(run, read);
    fuzz_expect(run, second, "a layer that was written copies");
    require_text(second, text.bytes, text.length, "writing and reading changes no layer");
    vela_usd_layer_destroy(second);
    vela_usd_layer_destroy(read);
    vela_usd_layer_destroy(first);
    vela_text_free(&text);
}

/* New text has to fit in among whatever was there. */
static void edit(fuzz_run *run, vela_usd_layer *layer)
{
    const vela_usd_spec_desc added = {VELA_USD_ATTRIBUTE, "added", "float"};
    for (vela_usd_spec prim = vela_usd_spec_first_child(layer, VELA_USD_ROOT); prim;
         prim = vela_usd_spec_next_sibling(layer, prim)) {
        vela_usd_spec_remove(layer, vela_usd_spec_first_child(layer, prim), NULL);
        vela_usd_spec_create(layer, prim, &added, NULL);
        uint32_t count;
        const vela_usd_field *field = vela_usd_spec_fields(layer, prim, &count);
        if (count)
            vela_usd_spec_set(layer, prim, field->key, field->operation, (vela_usd_value){0}, NULL);
    }
    vela_usd_spec_ensure(layer, "/Added{set=one}Child", NULL);
    vela_text text = {0};
    fuzz_require(vela_usd_layer_print_pieces(layer, keep_piece, &text, NULL));
    require_text(layer, text.bytes, text.length, "the pieces make up the text");
    vela_usd_layer *read = parse(run, text.bytes, text.length);
    fuzz_expect(run, read, "a layer that was edited reads");
    vela_usd_layer_destroy(read);
    vela_text_free(&text);
}

bool fuzz_usd_layer(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    vela_usd_layer *layer = parse(run, file->bytes, file->size);
    if (!fuzz_check(run, layer))
        return false;
    /* OpenUSD refuses a byte order mark, so that is not written back. */
    size_t mark_size = file->bytes[0] == 0xef ? 3 : 0;
    require_text(layer, file->bytes + mark_size, file->size - mark_size,
                 "a layer prints as it was read");
    write_anew(run, layer);
    vela_usd_mark mark = vela_usd_layer_mark(layer);
    edit(run, layer);
    fuzz_expect(run, vela_usd_layer_restore(layer, mark, &run->error), "edits can be undone");
    require_text(layer, file->bytes + mark_size, file->size - mark_size, "undoing is exact");
    vela_usd_layer_destroy(layer);
    return true;
}

static void ask(fuzz_run *run, vela_stage *stage, vela_prim prim)
{
    vela_error *error = &run->error;
    vela_usd_value value;
    vela_prim_world(stage, prim, 1.5);
    fuzz_check(run, vela_prim_metadata(stage, prim, NULL, "customData", &value, error));
    fuzz_check(run, vela_prim_metadata(stage, prim, NULL, "apiSchemas", &value, error));
    fuzz_check(run, vela_prim_variant_sets(stage, prim, &value, error));
    fuzz_check(run, vela_prim_variants(stage, prim, "season", &value, error));
    fuzz_check(run, vela_prim_properties(stage, prim, &value, error));
    fuzz_check(run, vela_prim_targets(stage, prim, "material:binding", &value, error));
    fuzz_check(run, vela_prim_get_at(stage, prim, "xformOp:translate", 1.5, &value, error));
    fuzz_check(run, vela_prim_get_at(stage, prim, "points", 1.5, &value, error));
}

/* Any of these may be refused. The high bits of `choice` say which is tried. */
static bool edit_prim(vela_live_stage *live, vela_prim prim, uint64_t choice, vela_error *error)
{
    vela_stage *stage = vela_live_stage_stage(live);
    vela_node node = vela_live_stage_node(live, prim), top = {0};
    switch ((choice >> 32) % 14) {
    case 0:
        return vela_stage_define(stage, "/Oak/Crown/Added", "Cube", error).id;
    case 1:
        return vela_prim_set(stage, prim, "xformOp:translate", 1,
                             vela_usd_single(VELA_USD_DOUBLE3, (double[]){1, 2, 3}), error);
    case 2:
        return vela_prim_set_targets(stage, prim, "material:binding", &(const char *){"/Paint"}, 1,
                                     error);
    case 3:
        return vela_prim_set_field(stage, prim, "instanceable",
                                   vela_usd_single(VELA_USD_BOOL, &(bool){true}), error);
    case 4:
        return vela_prim_add_link(stage, prim, VELA_ARC_REFERENCE, (vela_usd_arc){"", "/Base"},
                                  error);
    case 5:
        return vela_prim_revert(stage, prim, NULL, error);
    case 6:
        return vela_prim_load(stage, prim, !vela_prim_describe(stage, prim).is_loaded, error);
    case 7:
        return vela_prim_override(stage, prim, error);
    case 8:
        return vela_stage_set_target(stage, vela_prim_opinion(stage, prim, NULL, 1).layer, NULL,
                                     error);
    case 9:
        return vela_stage_reload(stage, vela_stage_layer_at(stage, 0).path, error);
    case 10:
        return vela_live_stage_move(live, node, top, "Moved", error).id;
    case 11:
        return vela_live_stage_duplicate(live, node, error).id;
    case 12:
        return vela_live_stage_remove(live, node, error);
    default:
        return vela_live_stage_write(live, node, error);
    }
}

static void count_prim(void *count, vela_prim prim, const vela_usd_matrix *world)
{
    (void)prim, (void)world;
    ++*(uint32_t *)count;
}

/* The root if no prim is present. */
static vela_prim choose_prim(const vela_stage *stage, uint64_t choice)
{
    vela_prim root = vela_stage_root(stage), prim = root;
    uint32_t count = 0;
    vela_stage_visit(stage, root, 1.5, count_prim, &count, NULL);
    for (uint64_t steps = count ? 1 + choice % count : 0; steps; steps--)
        prim = vela_prim_next(stage, prim, root);
    fuzz_require(prim.id);
    return prim;
}

/* Composing again after an edit takes other paths than composing at first. */
static void follow_edits(fuzz_run *run, vela_live_stage *live)
{
    vela_stage *stage = vela_live_stage_stage(live);
    vela_prim root = vela_stage_root(stage), prim = root;
    for (int i = 0; i < MOST_ASKED && (prim = vela_prim_next(stage, prim, root)).id; i++)
        ask(run, stage, prim);
    vela_prim_select(stage, vela_prim_first_child(stage, root), "season", "winter", NULL);
    fuzz_check(run, vela_live_stage_sync(live, &run->error));
    vela_stage_mute(stage, vela_stage_local_layer(stage, 1), true, NULL);
    vela_live_stage_set_time(live, 1.5);
    fuzz_check(run, vela_live_stage_sync(live, &run->error));
    uint64_t choice = fuzz_hash(run);
    for (int i = 0; i < EDITS; i++, choice = vela_hash_bytes(&choice, sizeof choice)) {
        fuzz_check(run, edit_prim(live, choose_prim(stage, choice), choice, &run->error));
        fuzz_check(run, vela_live_stage_sync(live, &run->error));
    }
}

bool fuzz_usd_stage(fuzz_run *run)
{
    vela_scene *scene = fuzz_mount_files(run) ? fuzz_create_scene(run) : NULL;
    if (!scene)
        return false;
    fuzz_path path = fuzz_first_path(run);
    vela_stage_desc desc = {.path = path.text, .max_prims = MOST_PRIMS};
    vela_live_stage *live = vela_live_stage_open(scene, (vela_node){0}, &desc, &run->error);
    bool is_open = fuzz_check(run, live);
    if (is_open)
        follow_edits(run, live);
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
    return is_open && fuzz_asset(run);
}
