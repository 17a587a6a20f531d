#include "tests/graph/fixture.h"

/* A value that owns memory, so that the sanitizer sees a leak or a second free. */
typedef struct note {
    char *text;
    vela_vertex about[2];
} note;

static void destroy_note(void *user, void *value)
{
    (void)user;
    free(((note *)value)->text);
}

/* `user` counts down to a copy that fails. */
static bool copy_note(void *user, void *to, const void *from)
{
    const note *source = from;
    if (user && --*(int *)user == 0)
        return false;
    *(note *)to = *source;
    ((note *)to)->text = source->text ? strdup(source->text) : NULL;
    return true;
}

static vela_component define_note(vela_graph *graph, vela_storage storage, int *copies_left)
{
    const vela_field about = {"about", VELA_FIELD_VERTEX, offsetof(note, about), 2};
    const char *names[] = {"sparse note", "dense note", "kind of note"};
    return define(graph, (vela_component_desc){names[storage], sizeof(note), storage, NULL,
                                               destroy_note, copy_note, copies_left, &about, 1});
}

static void write_note(vela_graph *graph, vela_vertex vertex, vela_component notes, note value)
{
    value.text = strdup(value.text);
    assert_non_null(vela_component_set(graph, vertex, notes, &value, NULL));
}

static void a_value_is_destroyed_once_however_it_ends(void **state)
{
    vela_graph *graph = *state;
    for (vela_storage storage = 0; storage <= VELA_STORAGE_KIND; storage++) {
        vela_component notes = define_note(graph, storage, NULL);
        write_note(graph, add(graph, TOP, NULL), notes, (note){"cleared"});
        vela_graph_clear(graph);
        vela_vertex parent = add(graph, TOP, NULL), kept = add(graph, TOP, NULL);
        write_note(graph, add(graph, parent, NULL), notes, (note){"cascaded"});
        write_note(graph, parent, notes, (note){"replaced"});
        write_note(graph, parent, notes, (note){"removed"});
        write_note(graph, kept, notes, (note){"kept"});
        assert_non_null(
            vela_component_set(graph, kept, notes, vela_component_get(graph, kept, notes), NULL));
        assert_int_equal(vela_component_remove(graph, parent, notes, NULL),
                         storage != VELA_STORAGE_DENSE);
        assert_true(vela_vertex_remove(graph, parent, NULL));
        assert_int_equal(vela_component_count(graph, notes), 1);
        assert_string_equal(((const note *)vela_component_get(graph, kept, notes))->text, "kept");
    }
}

static void a_clone_points_at_its_own_parts(void **state)
{
    vela_graph *graph = *state;
    vela_component notes = define_note(graph, VELA_STORAGE_SPARSE, NULL);
    vela_vertex enemy = add(graph, TOP, "Enemy"), ship = add(graph, TOP, "Ship");
    vela_vertex gun = add(graph, ship, "Gun");
    write_note(graph, ship, notes, (note){"aim", {gun, enemy}});
    vela_vertex copy = vela_vertex_clone(graph, ship, gun, NULL);
    const note *copied = vela_component_get(graph, copy, notes);
    assert_non_null(copied);
    assert_string_equal(copied->text, "aim");
    assert_same(copied->about[0], vela_graph_find(graph, TOP, "/Ship/Gun/Ship/Gun"));
    assert_same(copied->about[1], enemy);
    assert_int_equal(vela_graph_vertex_count(graph), 5);
}

static void a_clone_that_cannot_finish_leaves_nothing(void **state)
{
    vela_graph *graph = *state;
    int copies_left = 2;
    vela_component notes = define_note(graph, VELA_STORAGE_DENSE, &copies_left);
    vela_vertex ship = add(graph, TOP, "Ship");
    write_note(graph, ship, notes, (note){"one"});
    write_note(graph, add(graph, ship, "Gun"), notes, (note){"two"});
    vela_error error = {0};
    assert_int_equal(vela_vertex_clone(graph, ship, TOP, &error).id, 0);
    assert_error(error, VELA_ERROR_MEMORY, "dense note");

    vela_component unique =
        define(graph, (vela_component_desc){"unique", sizeof(note), .destroy = destroy_note});
    write_note(graph, ship, unique, (note){"only one"});
    assert_int_equal(vela_vertex_clone(graph, ship, TOP, &error).id, 0);
    assert_error(error, VELA_ERROR_UNSUPPORTED, "'unique'");
    assert_int_equal(vela_graph_vertex_count(graph), 2);
}

static void a_value_may_be_copied_from_its_own_pool_as_that_grows(void **state)
{
    vela_graph *graph = *state;
    vela_component kind =
        define(graph, (vela_component_desc){"kind", sizeof(int), VELA_STORAGE_KIND});
    vela_vertex last = add(graph, TOP, NULL);
    set_int(graph, last, kind, 7);
    for (int i = 0; i < 1000; i++) {
        vela_vertex_desc desc = {.kind = kind, .value = vela_component_get(graph, last, kind)};
        last = vela_vertex_add(graph, i < 500 ? &desc : NULL, NULL);
        assert_true(i < 500 || vela_component_set(graph, last, kind, desc.value, NULL));
    }
    assert_int_equal(get_int(graph, last, kind), 7);
}

static void sum_values(void *user, vela_vertex vertex, const void *value)
{
    (void)vertex;
    *(int *)user += value ? *(const int *)value : 1000;
}

static void subtract_values(void *user, vela_vertex vertex, const void *value)
{
    (void)vertex;
    *(int *)user -= *(const int *)value;
}

static void observers_hear_of_every_removal_until_they_leave(void **state)
{
    vela_graph *graph = *state;
    vela_component score = define(graph, (vela_component_desc){"score", sizeof(int)});
    int removed = 0;
    vela_vertex v[4];
    for (int i = 0; i < 4; i++)
        set_int(graph, v[i] = add(graph, i == 2 ? v[1] : TOP, NULL), score, 1 << i);
    assert_true(vela_component_observe(graph, score, sum_values, &removed, NULL));
    assert_true(vela_component_remove(graph, v[0], score, NULL));
    assert_true(vela_vertex_remove(graph, v[1], NULL));
    vela_component_unobserve(graph, score, sum_values, &removed);
    assert_true(vela_vertex_remove(graph, v[3], NULL));
    assert_int_equal(removed, 7);
}

static void visiting_dispatches_on_the_kind(void **state)
{
    vela_graph *graph = *state;
    vela_component gain =
        define(graph, (vela_component_desc){"gain", sizeof(int), VELA_STORAGE_KIND});
    vela_component loss =
        define(graph, (vela_component_desc){"loss", sizeof(int), VELA_STORAGE_KIND});
    vela_vertex plain = add(graph, TOP, NULL), debt = add(graph, TOP, NULL);
    set_int(graph, debt, loss, 3);
    set_int(graph, add(graph, TOP, NULL), gain, 10);
    set_int(graph, add(graph, TOP, NULL), gain, 20);
    const vela_kind_case cases[] = {{loss, subtract_values}, {{0}, sum_values}};
    int total = 0;
    vela_graph_visit(graph, cases, 2, &total);
    assert_int_equal(total, 27);
    assert_true(vela_vertex_visit(graph, debt, cases, 2, &total));
    assert_true(vela_vertex_visit(graph, plain, cases, 2, &total));
    assert_false(vela_vertex_visit(graph, plain, cases, 1, &total));
    assert_int_equal(total, 1024);
}

static void descriptions_are_copied_and_checked(void **state)
{
    vela_graph *graph = *state;
    char name[] = "speed";
    vela_field field = {name, VELA_FIELD_VEC3, 4};
    vela_component motion =
        define(graph, (vela_component_desc){"motion", 16, .fields = &field, .field_count = 1});
    name[0] = 0;
    assert_string_equal(vela_component_describe(graph, motion)->fields[0].name, "speed");
    assert_same(vela_component_find(graph, "motion"), motion);
    assert_same(vela_component_at(graph, 0), motion);

    vela_error error = {0};
    vela_component_desc desc = {"motion", 15, .fields = &field, .field_count = 1};
    assert_false(vela_component_register(graph, &desc, &error).id);
    assert_error(error, VELA_ERROR_EXISTS, "'motion'");
    desc.name = "short";
    assert_false(vela_component_register(graph, &desc, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "outside its 15 bytes");
}

/* Such tables are copied a page at a time as the graph grows, leaving out the blank ones. */
static void a_few_values_outlast_the_growth_of_the_graph(void **state)
{
    (void)state;
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.traits = VELA_TRAIT_COMPONENT}, NULL);
    vela_component number = define(graph, (vela_component_desc){"number", sizeof(int)});
    static vela_vertex vertices[100000];
    for (int i = 0; i < 100000; i++) {
        vertices[i] = vela_vertex_add(graph, NULL, NULL);
        if (i % 7001 == 0)
            assert_non_null(vela_component_set(graph, vertices[i], number, &i, NULL));
    }
    for (int i = 0; i < 100000; i++) {
        const int *value = vela_component_get(graph, vertices[i], number);
        assert_int_equal(value ? *value : -1, i % 7001 ? -1 : i);
    }
    vela_graph_destroy(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(a_value_is_destroyed_once_however_it_ends),
        graph_test(a_clone_points_at_its_own_parts),
        graph_test(a_clone_that_cannot_finish_leaves_nothing),
        graph_test(a_value_may_be_copied_from_its_own_pool_as_that_grows),
        graph_test(observers_hear_of_every_removal_until_they_leave),
        graph_test(a_few_values_outlast_the_growth_of_the_graph),
        graph_test(visiting_dispatches_on_the_kind),
        graph_test(descriptions_are_copied_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
