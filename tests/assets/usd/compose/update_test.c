/* The fast paths against slow ones, on random layers: shared forms against each prim's own sites,
 * an updated stage against a fresh one, and notices against what did change. */
#include "assets/usd/compose/stage/stage.h"
#include "tests/assets/usd/compose/stages.h"

enum {
    LAYERS = 4,
    MOST_PRIMS = 1000
};

typedef struct trial {
    uint64_t random;
    uint32_t arc_kinds;
    vela_stage *stage;
    vela_text known[MOST_PRIMS + 2]; /* What a listener believes of each prim. */
} trial;

static char letter(trial *run)
{
    return (char)('A' + random_below(&run->random, 3));
}

static void write_prims(trial *run, vela_text *text, int layer, int depth, bool in_variant);

static void write_prim(trial *run, vela_text *text, int layer, int depth, bool in_variant)
{
    static const char *const arcs[] = {"references", "payload", "inherits", "specializes"};
    vela_text_append(text, "(\n");
    if (random_below(&run->random, 3) == 0) {
        uint32_t kind = random_below(&run->random, run->arc_kinds);
        vela_text_printf(text, "prepend %s = ", arcs[kind]);
        if (kind < 2 && layer + 1 < LAYERS && random_below(&run->random, 6))
            vela_text_printf(text, "@%d.usda@",
                             layer + 1 + (int)random_below(&run->random, LAYERS - 1 - layer));
        if (kind >= 2 && depth && random_below(&run->random, 2))
            vela_text_printf(text, "<../%c>\n", letter(run));
        else
            vela_text_printf(text, "</%c%s>\n", letter(run),
                             random_below(&run->random, 4) ? "" : "/B");
    }
    if (random_below(&run->random, 10) == 0)
        vela_text_append(text, "instanceable = true\n");
    if (random_below(&run->random, 5) == 0)
        vela_text_printf(text, "variants = { string v = \"%c\" }\n", letter(run));
    bool has_variants = !in_variant && random_below(&run->random, 6) == 0;
    vela_text_append(text, has_variants ? "variantSets = \"v\"\n) {\n" : ") {\n");
    if (has_variants) {
        vela_text_append(text, "variantSet \"v\" = { \"A\" ");
        write_prim(run, text, layer, depth, true);
        vela_text_append(text, "}\n");
    }
    write_prims(run, text, layer, depth + 1, in_variant);
    vela_text_append(text, "}\n");
}

static void write_prims(trial *run, vela_text *text, int layer, int depth, bool in_variant)
{
    for (char name = 'A'; name <= 'C' && depth < 3; name++) {
        if (random_below(&run->random, 3) < (uint32_t)depth)
            continue;
        vela_text_printf(text, "%s \"%c\" ", random_below(&run->random, 8) ? "def" : "over", name);
        write_prim(run, text, layer, depth, in_variant);
    }
}

static vela_text describe(vela_stage *stage, vela_prim prim)
{
    vela_text text = {0};
    vela_prim_info info = vela_prim_describe(stage, prim);
    vela_text_printf(&text, "%s %d%d%d%d %g ", info.type_name, info.is_present, info.is_instance,
                     info.is_in_instance, info.is_active,
                     vela_usd_number(vela_prim_get(stage, prim, "a"), 0, -1));
    vela_opinion opinion;
    for (uint32_t i = 0; (opinion = vela_prim_opinion(stage, prim, NULL, i)).layer; i++)
        vela_text_printf(&text, " %s", vela_usd_layer_name(opinion.layer));
    return text;
}

static void learn(void *user, vela_stage *stage, const vela_stage_change *changes, uint32_t count)
{
    trial *run = user;
    for (uint32_t i = 0; i < count; i++) {
        vela_text *known = &run->known[(uint32_t)changes[i].prim.id];
        assert_true((changes[i].kind == VELA_PRIM_ADDED) == !known->length);
        vela_text_free(known);
        if (changes[i].kind != VELA_PRIM_REMOVED)
            *known = describe(stage, changes[i].prim);
    }
}

static void assert_unshared_agrees(vela_stage *stage, vela_prim prim)
{
    const vela_site_tree *tree = vela_stage_sites(stage, prim, NULL);
    uint32_t count = 0;
    for (const vela_site *site = tree->sites.items; site < tree->sites.items + tree->sites.count;
         site++) {
        for (uint32_t i = 0; vela_site_speaks(site) && i < site->spec_count; i++) {
            vela_opinion opinion = vela_prim_opinion(stage, prim, NULL, count++);
            assert_non_null(opinion.layer);
            assert_ptr_equal(vela_usd_record_of(opinion.layer, opinion.spec),
                             vela_site_record(tree, site, i));
        }
    }
    assert_null(vela_prim_opinion(stage, prim, NULL, count).layer);
}

static void assert_same_children(trial *run, vela_prim prim, vela_stage *fresh, vela_prim twin)
{
    prim = vela_prim_first_child(run->stage, prim);
    twin = vela_prim_first_child(fresh, twin);
    for (; prim.id && twin.id; prim = vela_prim_next_sibling(run->stage, prim),
                               twin = vela_prim_next_sibling(fresh, twin)) {
        vela_text ours = describe(run->stage, prim), theirs = describe(fresh, twin);
        assert_string_equal(ours.bytes, run->known[(uint32_t)prim.id].bytes);
        describe_prim(run->stage, prim, &ours);
        describe_prim(fresh, twin, &theirs);
        assert_string_equal(ours.bytes, theirs.bytes);
        vela_text_free(&ours);
        vela_text_free(&theirs);
        assert_unshared_agrees(run->stage, prim);
        assert_same_children(run, prim, fresh, twin);
    }
    assert_false(prim.id || twin.id);
}

static void assert_fresh_agrees(trial *run, const layer_texts *first)
{
    layer_texts files = *first;
    vela_text texts[LAYERS] = {0};
    for (int i = 0; i < LAYERS; i++) {
        if (layer_numbered(run->stage, i)) {
            texts[i] = print_layer(layer_numbered(run->stage, i));
            files.texts[i] = texts[i].bytes;
        }
    }
    vela_stage *fresh = open_stage(&files);
    assert_same_children(run, vela_stage_root(run->stage), fresh, vela_stage_root(fresh));
    assert_int_equal(vela_stage_prim_count(run->stage), vela_stage_prim_count(fresh));
    uint32_t faults, fresh_faults;
    vela_stage_faults(run->stage, &faults);
    vela_stage_faults(fresh, &fresh_faults);
    assert_int_equal(faults, fresh_faults);
    vela_stage_destroy(fresh);
    for (int i = 0; i < LAYERS; i++)
        vela_text_free(&texts[i]);
}

static void edit_at_random(trial *run, vela_usd_layer *layer)
{
    char path[] = {'/', letter(run), '/', letter(run), '/', letter(run), 0};
    path[2 + 2 * random_below(&run->random, 3)] = 0;
    vela_usd_spec spec = vela_usd_spec_ensure(layer, path, NULL);
    const char *name = (char[]){letter(run), 0};
    bool flag = random_below(&run->random, 2);
    switch (random_below(&run->random, 8)) {
    case 0:
        assert_true(vela_usd_spec_remove(layer, spec, NULL));
        break;
    case 1:
        assert_true(vela_usd_spec_set(layer, spec, flag ? "active" : "instanceable", 0,
                                      vela_usd_single(VELA_USD_BOOL, &(bool){*name != 'A'}), NULL));
        break;
    case 2:
        assert_true(vela_usd_spec_set_entry(layer, spec, "variants", "v",
                                            vela_usd_single(VELA_USD_STRING, &name), NULL));
        break;
    case 3:
        assert_true(vela_usd_spec_set(
            layer, spec, "references", 0,
            vela_usd_array(VELA_USD_ARC, &(vela_usd_arc){"3.usda", "/A"}, flag), NULL));
        break;
    case 4:
        assert_true(vela_usd_spec_move(layer, spec, vela_usd_spec_parent(layer, spec), 0, NULL));
        break;
    case 5: /* This fails if the name is taken. */
        vela_usd_spec_change(
            layer, spec, &(vela_usd_spec_desc){VELA_USD_PRIM, name, "Cube", VELA_USD_DEF}, NULL);
        break;
    default:
        assert_true(vela_usd_spec_set_attribute(
            layer, spec, "a", vela_usd_single(VELA_USD_INT, &(int){(int)(run->random >> 50)}),
            NULL));
    }
}

static bool edit_and_compare(trial *run, const layer_texts *files)
{
    vela_usd_layer *layer = layer_numbered(
        run->stage, random_below(&run->random, 3) ? 0 : (int)random_below(&run->random, LAYERS));
    if (!layer)
        return true;
    vela_usd_mark mark = vela_usd_layer_mark(layer);
    for (uint32_t edits = 1 + random_below(&run->random, 2); edits--;)
        edit_at_random(run, layer);
    if (!vela_stage_update(run->stage, NULL))
        return false;
    if (random_below(&run->random, 5) == 0)
        assert_true(vela_usd_layer_restore(layer, mark, NULL) &&
                    vela_stage_update(run->stage, NULL));
    assert_fresh_agrees(run, files);
    return true;
}

static void updates_match_a_fresh_stage(void **state)
{
    (void)state;
    static trial run;
    uint32_t shared = 0, partial = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        run.random = seed;
        run.arc_kinds = 2 + (uint32_t)(seed % 3);
        vela_text texts[LAYERS] = {0};
        layer_texts files = {0};
        for (int i = 0; i < LAYERS; i++) {
            vela_text_append(&texts[i], i == 0 && seed % 2 ? "(subLayers = [@1.usda@])\n" : "\n");
            write_prims(&run, &texts[i], i, 0, false);
            files.texts[i] = texts[i].bytes;
        }
        run.stage = try_stage(&files, (vela_stage_desc){.max_prims = MOST_PRIMS}, NULL);
        if (run.stage) {
            for (uint32_t i = VELA_ROOT_RECORD; i < run.stage->records.count; i++)
                run.known[i] = describe(run.stage, vela_stage_handle(run.stage, i));
            assert_true(vela_stage_listen(run.stage, learn, &run, NULL));
            shared += run.stage->composer->shared_form_count;
            for (int step = 0; step < 10 && edit_and_compare(&run, &files); step++)
                partial += run.stage->composer->arena_bytes != run.stage->composed_bytes;
        }
        vela_stage_destroy(run.stage);
        for (size_t i = 0; i < VELA_COUNT_OF(run.known); i++)
            vela_text_free(&run.known[i]);
        for (int i = 0; i < LAYERS; i++)
            vela_text_free(&texts[i]);
    }
    assert_true(shared > 50 && partial > 50);
}

/* In the root layer, its sublayer, and variants that are chosen and not, under a family that grows
 * wide, and that is at times reordered or an instance. */
static void additions_to_a_wide_family_match_a_fresh_stage(void **state)
{
    (void)state;
    static const char *const places[] = {"/A", "/A", "/A", "/A{v=A}", "/A{v=B}", ""};
    static trial run;
    layer_texts files = {{"(subLayers = [@1.usda@])\ndef \"A\" (references = @2.usda@</A>\n"
                          "variantSets = \"v\"\nvariants = { string v = \"A\" }) {}\n",
                          "\n", "\ndef \"A\" { def \"C0\" {} }\n"}};
    run.stage = open_stage(&files);
    for (uint32_t i = VELA_ROOT_RECORD; i < run.stage->records.count; i++)
        run.known[i] = describe(run.stage, vela_stage_handle(run.stage, i));
    assert_true(vela_stage_listen(run.stage, learn, &run, NULL));
    for (int step = 0; step < 400; step++) {
        vela_usd_layer *layer = layer_numbered(run.stage, !random_below(&run.random, 4));
        vela_usd_mark mark = vela_usd_layer_mark(layer);
        vela_usd_spec top = vela_usd_spec_ensure(layer, "/A", NULL);
        uint32_t twist = step < 100 ? 0 : random_below(&run.random, 12);
        const char *order[] = {"C9", "C0"};
        if (twist == 1 || twist == 2)
            assert_true(vela_usd_spec_set(layer, top, "instanceable", 0,
                                          vela_usd_single(VELA_USD_BOOL, &(bool){twist == 1}),
                                          NULL) &&
                        vela_stage_update(run.stage, NULL));
        for (int edits = twist == 3 ? 2 : 1; edits--;) {
            const char *place = places[random_below(&run.random, VELA_COUNT_OF(places))];
            char path[32];
            snprintf(path, sizeof path, "%s%sC%u", place, strchr(place, '{') ? "" : "/",
                     random_below(&run.random, 300));
            vela_usd_spec spec = vela_usd_spec_ensure(layer, path, NULL);
            assert_true(spec);
            order[0] = twist == 4 ? vela_usd_spec_describe(layer, spec).name : order[0];
        }
        if (twist == 4) { /* The order names the prim before that comes. */
            assert_true(vela_usd_layer_restore(layer, mark, NULL));
            top = vela_usd_spec_ensure(layer, "/A", NULL);
            assert_true(vela_usd_spec_set(layer, top, "nameChildren", VELA_USD_REORDER,
                                          vela_usd_array(VELA_USD_STRING, order, 2), NULL) &&
                        vela_stage_update(run.stage, NULL));
            char path[32];
            snprintf(path, sizeof path, "/A/%s", order[0]);
            assert_true(vela_usd_spec_ensure(layer, path, NULL));
        }
        assert_true(vela_stage_update(run.stage, NULL));
        if (step >= 100)
            assert_fresh_agrees(&run, &files);
        if (twist == 1 || twist == 4)
            assert_true(vela_usd_layer_restore(layer, mark, NULL) &&
                        vela_stage_update(run.stage, NULL));
    }
    vela_stage_destroy(run.stage);
    for (size_t i = 0; i < VELA_COUNT_OF(run.known); i++)
        vela_text_free(&run.known[i]);
}

static void a_last_child_costs_the_same_in_any_family(void **state)
{
    (void)state;
    vela_stage *stage = vela_stage_open(NULL, NULL);
    char path[16];
    for (int i = 0; i < 1000; i++) {
        size_t before = stage->composer->arena_bytes;
        snprintf(path, sizeof path, "/W/C%d", i);
        assert_true(vela_stage_define(stage, path, "Xform", NULL).id);
        assert_true(stage->composer->arena_bytes < before + 1000);
    }
    /* This one follows the last too, but in a variant that is not chosen. */
    vela_usd_layer *layer = vela_stage_target(stage);
    assert_true(vela_usd_spec_ensure(layer, "/W{v=B}C999", NULL) && vela_stage_update(stage, NULL));
    assert_true(vela_usd_spec_ensure(layer, "/W{v=B}New", NULL) && vela_stage_update(stage, NULL));
    assert_int_equal(vela_stage_prim_count(stage), 1001);
    vela_stage_destroy(stage);
}

static void wide_families_stay_findable(void **state)
{
    (void)state;
    vela_stage *stage = vela_stage_open(NULL, NULL);
    bool exists[100] = {0};
    uint64_t random = 1;
    char path[16];
    for (int step = 0; step < 400; step++) {
        uint32_t child = random_below(&random, 100);
        snprintf(path, sizeof path, "/W/C%u", child);
        assert_int_equal(vela_stage_find(stage, path).id != 0, exists[child]);
        assert_true(exists[child] ? vela_prim_revert(stage, prim_at(stage, path), NULL, NULL)
                                  : vela_stage_define(stage, path, NULL, NULL).id != 0);
        exists[child] = !exists[child];
    }
    assert_true(stage->child_index.count > 0);
    vela_stage_destroy(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updates_match_a_fresh_stage),
        cmocka_unit_test(additions_to_a_wide_family_match_a_fresh_stage),
        cmocka_unit_test(a_last_child_costs_the_same_in_any_family),
        cmocka_unit_test(wide_families_stay_findable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
