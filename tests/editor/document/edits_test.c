#include "tests/editor/document/desk.h"
#include "tests/support/random.h"

#include <vela/particles.h>

static vela_node any_node(const desk *d, uint64_t *seed)
{
    uint32_t count = vela_graph_vertex_count(d->graph);
    return count ? vela_graph_vertices(d->graph)[random_below(seed, count)] : (vela_node){0};
}

enum {
    KINDS = 15
};

static bool edit_at_random(const desk *d, uint64_t *seed, uint32_t kind)
{
    static const char *const names[] = {"Box", "Dog", "Box_2", "caf\xc3\xa9 \"%s\"/", "1st"};
    vela_document *document = d->document;
    vela_node node = any_node(d, seed), other = any_node(d, seed);
    const char *name = names[random_below(seed, VELA_COUNT_OF(names))];
    bool coin = random_below(seed, 2);
    vela_node parent = coin ? other : (vela_node){0};
    float number = random_between(seed, 0.5f, 2);
    vela_transform pose = {{number, 1, -number}, {0, 0.6f, 0, 0.8f}, {1, coin ? number : 1, 1}};
    vela_component part = coin ? d->health : d->enemy;
    switch (kind) {
    case 0:
        return vela_document_create_node(document, parent, name, NULL).id;
    case 1:
        return vela_document_place(document, parent,
                                   number > 1 ? "/prefabs/tree.usda" : "/ship.gltf", pose.position,
                                   NULL)
            .id;
    case 2:
        return vela_document_rename(document, node, name, NULL).id;
    case 3:
        return vela_document_duplicate(document, node, NULL).id;
    case 4:
        return vela_document_delete(document, node, NULL);
    case 5:
        return vela_document_reparent(document, node, parent, NULL).id;
    case 6:
        return vela_document_set_transform(document, node, &pose, NULL);
    case 7:
        return vela_document_set_field(document, node, d->health, "points", &number, NULL);
    case 8:
        return vela_document_set_field(document, node, d->health, "friends", (vela_node[2]){other},
                                       NULL);
    case 9:
        return vela_document_add_component(document, node, part, NULL, NULL);
    case 10:
        return vela_document_remove_component(document, node, part, NULL);
    case 11:
        return vela_document_revert(document, node, coin ? d->health : d->transform, NULL, NULL);
    case 12:
        return vela_document_select_variant(document, node, "season", coin ? "winter" : "summer",
                                            NULL);
    case 13:
        return vela_document_set_enabled(document, node, coin, NULL);
    default:
        return vela_document_set_target(document, coin ? "/main.usda" : "/layout.usda", NULL);
    }
}

static void random_edits_are_undone_redone_and_saved_exactly(void **state)
{
    fixture *test = *state;
    uint32_t successes[KINDS] = {0};
    for (uint64_t round = 0; round < 8; round++) {
        write_project(test);
        desk d = sit_down(test);
        char *pictures[121] = {picture(&d, true)};
        uint32_t steps = 0;
        for (uint64_t seed = round, i = 0; i < 120; i++) {
            uint32_t kind = random_below(&seed, KINDS);
            uint64_t revision = vela_document_describe(d.document).revision;
            bool done = edit_at_random(&d, &seed, kind);
            successes[kind] += done;
            if (done && vela_document_describe(d.document).revision != revision)
                pictures[++steps] = picture(&d, true);
            else
                assert_picture(&d, true, pictures[steps]);
        }
        for (uint32_t i = steps; i--;) {
            OK(vela_document_undo(d.document, &test->error));
            assert_picture(&d, true, pictures[i]);
        }
        assert_false(vela_document_describe(d.document).is_edited);
        REFUSED(vela_document_undo(d.document, &test->error), VELA_ERROR_NOT_FOUND, "nothing");
        for (uint32_t i = 1; i <= steps; i++) {
            OK(vela_document_redo(d.document, &test->error));
            assert_picture(&d, true, pictures[i]);
        }
        char *nodes = picture(&d, false);
        open_scene(test, &d, "/main.usda");
        assert_picture(&d, true, pictures[0]);
        OK(vela_document_recover(d.document, true, &test->error));
        assert_picture(&d, false, nodes);
        OK(vela_document_save_all(d.document, &test->error));
        open_scene(test, &d, "/main.usda");
        assert_false(vela_document_describe(d.document).can_recover);
        assert_picture(&d, false, nodes);
        free(nodes);
        for (uint32_t i = 0; i <= steps; i++)
            free(pictures[i]);
        leave(&d);
    }
    for (int kind = 0; kind < KINDS; kind++)
        assert_true(successes[kind]);
}

static void moving_a_node_brings_its_overrides_and_links(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    vela_error *error = &test->error;
    vela_node node = vela_document_rename(d.document, at(d.scene, "/Farm/Oak"), "Dog", error);
    assert_string_equal(vela_vertex_name(d.graph, node), "Dog_2");
    OK((node = vela_document_reparent(d.document, node, (vela_node){0}, error)).id);
    assert_vec3(vela_node_world_position(d.scene, node), 10, 0, 0);
    assert_int_equal(health_at(d.scene, "/Dog_2")->lives, 9);
    vela_node trunk = at(d.scene, "/Dog_2/Trunk");
    assert_true(health_at(d.scene, "/Farm/Dog")->friends[0].id == trunk.id);
    REFUSED(vela_document_rename(d.document, trunk, "Stem", error).id, VELA_ERROR_UNSUPPORTED,
            "/prefabs/tree.usda");
    REFUSED(vela_document_reparent(d.document, node, trunk, error).id, VELA_ERROR_CYCLE, "itself");
    REFUSED(vela_document_rename(d.document, node, "", error).id, VELA_ERROR_ARGUMENT, "name");
    OK(vela_document_duplicate(d.document, node, error).id);
    assert_int_equal(health_at(d.scene, "/Dog_3")->lives, 9);
    OK(vela_document_delete(d.document, trunk, error));
    assert_false(vela_scene_find(d.scene, "/Dog_2/Trunk").id);
    at(d.scene, "/Dog_3/Trunk");
    leave(&d);
}

static void values_know_their_layers_and_revert(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    vela_error *error = &test->error;
    vela_node oak = at(d.scene, "/Farm/Oak");
    vela_provenance from = vela_document_provenance(d.document, oak, d.health, "points");
    assert_string_equal(from.layer, "/prefabs/tree.usda");
    assert_true(from.arc == VELA_ARC_REFERENCE && !from.can_revert);
    assert_null(vela_document_provenance(d.document, oak, d.health, "seed").layer);
    OK(vela_document_set_target(d.document, "/layout.usda", error));
    OK(vela_document_set_field(d.document, oak, d.health, "points", &(float){2}, error));
    from = vela_document_provenance(d.document, oak, d.health, "points");
    assert_string_equal(from.layer, "/layout.usda");
    assert_true(from.can_revert);
    assert_string_equal(vela_document_provenance(d.document, oak, d.health, NULL).layer,
                        "/main.usda");
    REFUSED(vela_document_set_field(d.document, oak, d.health, "lives", &(int32_t){1}, error),
            VELA_ERROR_ARGUMENT, "/main.usda sets lives");
    REFUSED(vela_document_set_field(d.document, oak, d.health, "title", "far too long", error),
            VELA_ERROR_LIMIT, "7 bytes");
    REFUSED(
        vela_document_set_field(d.document, oak, d.transform, "scale", &(vela_vec3){NAN}, error),
        VELA_ERROR_ARGUMENT, "finite");
    OK(vela_document_set_field(d.document, oak, d.transform, "position", &(vela_vec3){1}, error));
    OK(vela_document_revert(d.document, oak, d.transform, "position", error));
    OK(vela_document_revert(d.document, oak, d.health, "points", error));
    assert_near(health_at(d.scene, "/Farm/Oak")->points, 5);
    assert_vec3(vela_node_transform(d.scene, oak).position, 0, 0, 0);
    vela_stage *stage = vela_document_stage(d.document);
    assert_null(
        vela_prim_property(stage, vela_stage_find(stage, "/Farm/Oak"), "xformOpOrder").desc.name);
    OK(vela_document_remove_component(d.document, at(d.scene, "/Farm/Dog"), d.health, error));
    assert_null(component(d.scene, at(d.scene, "/Farm/Dog"), "health"));
    leave(&d);
}

static void a_drag_is_one_step_and_playing_none(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    vela_error *error = &test->error;
    vela_node dog = at(d.scene, "/Farm/Dog");
    vela_document_begin_gesture(d.document);
    for (int i = 1; i <= 9; i++)
        OK(vela_document_set_field(d.document, dog, d.transform, "position", &(vela_vec3){(float)i},
                                   error));
    vela_document_end_gesture(d.document);
    vela_node camera = vela_node_create(d.scene, &(vela_node_desc){"the editor's"}, error);
    OK(vela_document_play(d.document, error));
    char *before = picture(&d, true);
    REFUSED(vela_document_delete(d.document, dog, error), VELA_ERROR_ARGUMENT, "playing");
    OK(vela_component_set(d.graph, dog, d.enemy, NULL, error));
    OK(vela_node_set_parent(d.scene, dog, camera, VELA_KEEP_WORLD, error));
    OK(vela_node_destroy(d.scene, at(d.scene, "/Farm/Oak"), error));
    OK(vela_node_create(d.scene, &(vela_node_desc){"bullet"}, error).id);
    OK(vela_document_stop(d.document, error));
    OK(vela_vertex_move(d.graph, camera, (vela_node){0}, (vela_node){0}, error));
    assert_picture(&d, true, before);
    free(before);
    OK(vela_document_undo(d.document, error));
    assert_vec3(vela_node_transform(d.scene, at(d.scene, "/Farm/Dog")).position, 0, 0, 0);
    assert_null(vela_document_describe(d.document).undo);
    OK(vela_document_redo(d.document, error));
    assert_vec3(vela_node_transform(d.scene, at(d.scene, "/Farm/Dog")).position, 9, 0, 0);
    leave(&d);
}

static void particles_end_with_playing_and_with_their_scene(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_play(d.document, &test->error));
    for (int closes = 0; closes < 2; closes++) {
        OK(vela_particles_burst(d.scene, &(vela_emitter){.lifetime = 60}, (vela_vec3){0}, 5,
                                &test->error));
        assert_int_equal(vela_particles_count(d.scene, (vela_node){0}), 5);
        if (closes)
            vela_document_close(d.document);
        else
            OK(vela_document_stop(d.document, &test->error));
        assert_int_equal(vela_particles_count(d.scene, (vela_node){0}), 0);
    }
    leave(&d);
}

static void what_cannot_be_placed_changes_nothing(void **state)
{
    fixture *test = *state;
    write_project(test);
    fixture_write(test, "torn.gltf", "{", 1);
    fixture_write_png(test, "red.png", 255);
    desk d = sit_down(test);
    char *before = picture(&d, true);
    const char *paths[] = {"/torn.gltf", "/gone.glb", "/red.png", "/main.usda", "ship.gltf"};
    for (size_t i = 0; i < VELA_COUNT_OF(paths); i++) {
        assert_false(
            vela_document_place(d.document, (vela_node){0}, paths[i], (vela_vec3){0}, &test->error)
                .id);
        assert_non_null(strstr(test->error.message, paths[i]));
        assert_picture(&d, true, before);
    }
    free(before);
    write_layer(test, "gone.usda", "(defaultPrim = 'A')\ndef Cube 'A' {}\n");
    OK(vela_document_place(d.document, (vela_node){0}, "/gone.usda", (vela_vec3){0}, &test->error)
           .id);
    assert_non_null(mesh_at(d.scene, "/gone"));
    leave(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(random_edits_are_undone_redone_and_saved_exactly),
        fixture_test(moving_a_node_brings_its_overrides_and_links),
        fixture_test(values_know_their_layers_and_revert),
        fixture_test(a_drag_is_one_step_and_playing_none),
        fixture_test(particles_end_with_playing_and_with_their_scene),
        fixture_test(what_cannot_be_placed_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
