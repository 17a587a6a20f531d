/* A layer's equal meshes and materials are drawn and hit as one, for as long as they are equal. */
#include <vela/collision.h>
#include <vela/import.h>
#include <vela/loading.h>
#include <vela/project.h>
#include <vela/space.h>

#include "tests/assets/fixture.h"
#include "tests/render/particles/support.h"

typedef struct level {
    stage *s;
    fixture *files;
} level;

typedef struct card {
    float reach, grey;
} card;

static int start(void **state)
{
    level *l = *state = calloc(1, sizeof *l);
    if (!l || fixture_set_up((void **)&l->files) || start_stage((void **)&l->s))
        return 1;
    l->s->view.ambient.color = (vela_vec3){1, 1, 1};
    return !vela_default_importers_register(l->s->assets, NULL) ||
           !vela_assets_mount(l->s->assets, l->files->folder, NULL);
}

static int end(void **state)
{
    level *l = *state;
    int failed = end_stage((void **)&l->s) || fixture_tear_down((void **)&l->files);
    free(l);
    return failed;
}

/* The meshes "A" and "B" are a metre wide, and go up to `reach`. With none, they are left out. */
static void write_cards(const level *l, const card cards[2])
{
    char text[1024], *at = stpcpy(text, "#usda 1.0\n");
    for (int i = 0; i < 2; i++)
        if (cards[i].reach > 0)
            at += sprintf(at,
                          "def Mesh \"%c\" {\nint[] faceVertexCounts = [4]\n"
                          "int[] faceVertexIndices = [0,1,2,3]\n"
                          "point3f[] points = [(-0.5,-0.5,0),(0.5,-0.5,0),(0.5,%g,0),(-0.5,%g,0)]\n"
                          "color3f[] primvars:displayColor = [(%g,%g,%g)]\n}\n",
                          'A' + i, cards[i].reach, cards[i].reach, cards[i].grey, cards[i].grey,
                          cards[i].grey);
    fixture_write(l->files, "level.usda", text, strlen(text));
}

static vela_asset request(const level *l, int which)
{
    return vela_asset_request(l->s->assets, which ? "/level.usda#mesh/B" : "/level.usda#mesh/A", 0,
                              NULL);
}

static void check_card(stage *s, float x, card wanted)
{
    assert_grey(s, x, 0, wanted.grey);
    assert_grey(s, x, 1, wanted.reach > 1 ? wanted.grey : 0);
    vela_ray ray = {{x, 1, 5}, {0, 0, -1}};
    assert_int_equal(!vela_space_cast(vela_scene_space(s->scene, NULL, NULL), &ray).node.id,
                     wanted.reach < 1);
    assert_int_equal(!vela_collision_cast(vela_scene_collision(s->scene, NULL, NULL), &ray).node.id,
                     wanted.reach < 1);
}

static void twins_meet_and_part_as_their_layer_reloads(void **state)
{
    static const card versions[][2] = {
        {{1.5f, 0.5f}, {1.5f, 0.5f}},  {{1.5f, 0.25f}, {1.5f, 0.5f}},
        {{0.5f, 0.5f}, {1.5f, 0.5f}},  {{0.5f, 0.25f}, {0.5f, 0.25f}},
        {{0.5f, 0.25f}, {1.5f, 0.5f}}, {{0.5f, 0.5f}, {0.5f, 0.5f}},
        {{0}, {1.5f, 0.25f}}};
    const level *l = *state;
    stage *s = l->s;
    write_cards(l, versions[0]);
    /* The nodes come before the layer does. The third has only B's material. */
    for (int i = 0; i < 2; i++) {
        vela_node node =
            add_node(s, (vela_node_desc){.position = {2.0f * (float)i - 1}, .mesh = request(l, i)});
        assert_true(
            vela_node_set_collider(s->scene, node, &(vela_collider){VELA_COLLIDER_MESH}, NULL));
    }
    add_node(s, (vela_node_desc){
                    .position = {0, -1.25f},
                    .mesh = make_mesh(s, square()),
                    .material = vela_asset_request(s->assets, "/level.usda#material/B", 0, NULL)});
    draw(s);
    check_card(s, 1, (card){0});
    vela_asset layer = vela_asset_find(s->assets, "/level.usda", NULL);
    uint64_t bytes[VELA_COUNT_OF(versions)];
    for (size_t i = 0; i < VELA_COUNT_OF(versions); i++) {
        write_cards(l, versions[i]);
        assert_true((!i || vela_asset_reload(s->assets, layer, NULL)) &&
                    vela_asset_wait(s->assets, layer, NULL));
        draw(s);
        bytes[i] = vela_renderer_statistics(s->renderer).uploaded_bytes;
        if (versions[i][0].reach > 0)
            check_card(s, -1, versions[i][0]);
        check_card(s, 1, versions[i][1]);
        assert_grey(s, 0, -1.25f, versions[i][1].grey);
    }
    assert_true(bytes[0] > 0);
    for (size_t i = 0; i + 1 < VELA_COUNT_OF(versions); i++)
        assert_int_equal(bytes[i],
                         bytes[0] * (versions[i][0].reach == versions[i][1].reach ? 1 : 2));
}

static void particles_of_twins_have_their_own_materials(void **state)
{
    const level *l = *state;
    stage *s = l->s;
    write_cards(l, (card[]){{0.5f, 0.25f}, {0.5f, 0.5f}});
    for (int i = 0; i < 2; i++) {
        vela_emitter debris = tile(s, 1, (vela_vec4){1, 1, 1, 1});
        assert_true(vela_asset_wait(s->assets, debris.mesh = request(l, i), NULL));
        emit(s, (vela_vec3){2.0f * (float)i - 1}, debris);
    }
    show_after(s, 0.1f);
    assert_grey(s, -1, 0, 0.25f);
    assert_grey(s, 1, 0, 0.5f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(twins_meet_and_part_as_their_layer_reloads, start, end),
        cmocka_unit_test_setup_teardown(particles_of_twins_have_their_own_materials, start, end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
