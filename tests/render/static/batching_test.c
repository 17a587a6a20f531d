/* The same picture with static batching on and off. */
#include "tests/render/stage.h"

#include <vela/batching.h>
#include <vela/effect.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>

#include "render/renderer.h"

enum {
    PROPS = 90,
    MESHES = 6
};

typedef uint8_t picture[SIDE][SIDE][4];

static uint32_t commands(const stage *s)
{
    return s->renderer->queues.commands.count;
}

static int differences(const stage *s, picture other)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *a = other[i / SIDE][i % SIDE], *b = s->pixels[i / SIDE][i % SIDE];
        count += abs(a[0] - b[0]) > 7 || abs(a[1] - b[1]) > 7 || abs(a[2] - b[2]) > 7;
    }
    return count;
}

static void set_static(stage *s, vela_node node, bool is_static)
{
    assert_true(vela_node_set_static(s->scene, node, is_static, NULL));
}

/* Draws the scene as it is, and then with nothing merged. Returns how many commands that saved. */
static int assert_same_unmerged(stage *s, vela_node top)
{
    picture merged;
    draw(s);
    memcpy(merged, s->pixels, sizeof merged);
    vela_render_statistics with = vela_renderer_statistics(s->renderer);
    int saved = -(int)commands(s);
    set_static(s, top, false);
    draw(s);
    assert_in_range(differences(s, merged), 0, 3);
    assert_int_equal(vela_renderer_statistics(s->renderer).triangles, with.triangles);
    assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, with.visible_objects);
    saved += (int)commands(s);
    set_static(s, top, true);
    draw(s);
    return saved;
}

static vela_transform random_place(uint64_t *random)
{
    float n[10];
    for (int i = 0; i < 10; i++)
        n[i] = random_between(random, -1, 1);
    return (vela_transform){{3 * n[0], 3 * n[1], 2 * n[2]},
                            vela_quat_axis_angle((vela_vec3){n[3], n[4], n[5]}, 3 * n[6]),
                            {n[7] < 0 ? -0.8f : 0.8f, 0.8f + 0.2f * n[8], 0.8f + 0.2f * n[9]}};
}

static void make_materials(stage *s, vela_asset materials[4])
{
    vela_material bumpy = matte(0.5f), glass = matte(0.9f);
    bumpy.slots[VELA_SLOT_NORMAL].texture = make_texture(s, 1, 1, (uint8_t[]){190, 170, 220, 255});
    glass.base_color = (vela_vec4){1, 0.2f, 0.1f, 0.5f};
    glass.alpha_mode = VELA_ALPHA_BLEND;
    materials[0] = make_material(s, matte(0.8f));
    materials[1] = make_material(s, bumpy);
    materials[2] = make_material(s, glass);
    materials[3] = make_material(s, matte(0.2f));
}

static void random_scenery_looks_the_same(void **state)
{
    stage *s = *state;
    uint64_t random = 5;
    vela_asset materials[4], meshes[MESHES];
    make_materials(s, materials);
    vela_primitive tile = square();
    tile.tangents = (vela_vec4[]){{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    for (int i = 0; i < MESHES; i++)
        meshes[i] =
            i < 2 ? make_mesh(s, tile) : vela_mesh_box(s->assets, 1, 0.2f * (float)i, 0.5f, NULL);
    add_light(s, (vela_light){.color = {1, 1, 1}, .intensity = 3}, (vela_vec3){1, 0.5f, 0.8f});
    s->view.ambient.color = (vela_vec3){0.2f, 0.2f, 0.2f};
    vela_node top = add_node(s, (vela_node_desc){0}), props[PROPS];
    set_static(s, top, true);
    for (int i = 0; i < PROPS; i++) {
        props[i] = add_node(s, (vela_node_desc){.parent = top,
                                                .mesh = meshes[random_below(&random, MESHES)],
                                                .material = materials[i % 4]});
        vela_transform place = random_place(&random);
        vela_node_set_transform(s->scene, props[i], &place);
    }
    assert_true(vela_node_is_static(s->scene, props[0]));
    assert_true(assert_same_unmerged(s, top) > 0);
    assert_true(vela_renderer_statistics(s->renderer).shadow_casters > 0);
    must(use_builtin_pipeline, "deferred");
    assert_same_unmerged(s, top);
    must(use_builtin_pipeline, "forward");

    for (int round = 0; round < 6; round++) {
        for (int edit = 0; edit < 12; edit++) {
            vela_node prop = props[random_below(&random, PROPS)];
            vela_transform place = random_place(&random);
            if (edit % 6 == 0)
                vela_node_destroy(s->scene, prop, NULL);
            else if (edit % 6 == 1)
                vela_node_set_enabled(s->scene, prop, round % 2, NULL);
            else
                vela_node_set_transform(s->scene, prop, &place);
        }
        vela_material paint = matte(0.1f * (float)round);
        paint.double_sided = round % 2;
        assert_true(vela_material_replace(s->assets, materials[3], &paint, NULL));
        const vela_mesh *other = vela_asset_mesh(s->assets, meshes[2 + round % 4]);
        assert_true(round != 3 || vela_mesh_replace(s->assets, meshes[0], other, NULL));
        assert_same_unmerged(s, top);
    }
    vela_node_destroy(s->scene, top, NULL);
    draw(s);
    assert_int_equal(vela_table_next(&s->renderer->catalog.batches, 0), 0);
}

/* A row of different meshes, each half a metre wide, from X = -1.5 to 1.5. */
static vela_node add_row(stage *s, vela_asset material, vela_node nodes[4])
{
    vela_node top = add_node(s, (vela_node_desc){0});
    for (int i = 0; i < 4; i++)
        nodes[i] = add_node(s, (vela_node_desc){NULL,
                                                top,
                                                {(float)i - 1.5f},
                                                .scale = {0.5f, 1, 1},
                                                .mesh = make_mesh(s, square()),
                                                material});
    set_static(s, top, true);
    return top;
}

static void members_are_culled_singly_and_may_move(void **state)
{
    stage *s = *state;
    vela_node nodes[4];
    add_row(s, make_material(s, unlit(1, 1, 1, 1)), nodes);
    draw(s);
    assert_int_equal(commands(s), 1);
    long allocations = s->memory.allocations;
    vela_node_translate(s->scene, s->view.camera, (vela_vec3){2});
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).triangles, 4);
    assert_int_equal(s->memory.allocations, allocations);

    vela_node_translate(s->scene, s->view.camera, (vela_vec3){-2});
    vela_node_translate(s->scene, nodes[1], (vela_vec3){0, 1.2f});
    draw(s);
    assert_int_equal(commands(s), 3);
    assert_grey(s, -0.5f, 0, 0);
    assert_grey(s, -0.5f, 1.2f, 1);
    assert_grey(s, 0.5f, 0, 1);
}

/* Scenario 14: the first and last panes are one chunk, and another lies between them. */
static void glass_keeps_its_order(void **state)
{
    stage *s = *state;
    vela_asset red = make_material(s, unlit(1, 0, 0, 0.5f)),
               blue = make_material(s, unlit(0, 0, 1, 0.5f));
    vela_asset mesh = make_mesh(s, square());
    vela_node top = add_node(s, (vela_node_desc){0});
    for (int i = 0; i < 3; i++)
        add_node(s,
                 (vela_node_desc){NULL, top, {0, 0, (float)i}, .mesh = mesh, i == 1 ? blue : red});
    set_static(s, top, true);
    draw(s);
    assert_true(s->renderer->objects.statics.chunks_made);
    assert_color(s, 0, 0, 0.625f, 0, 0.25f);
}

static void an_effect_keeps_its_own_space(void **state)
{
    stage *s = *state;
    vela_material material = vela_material_default();
    vela_effect_desc effect = {
        .vertex = "out float x; void main() { x = abs(vela_position.x);"
                  "gl_Position = vela_mvp * vec4(vela_position, 1.0); }",
        .fragment = "in float x; out vec4 c; void main() { c = vec4(vec3(step(x, 0.5)), 1.0); }"};
    material.effect = vela_effect_create(s->assets, &effect, NULL);
    vela_node nodes[4];
    add_row(s, make_material(s, material), nodes);
    draw(s);
    assert_grey(s, -1.5f, 0, 1);
    assert_grey(s, 1.5f, 0, 1);
}

static void merging_survives_a_lack_of_memory(void **state)
{
    stage *s = *state;
    vela_node nodes[4], top = add_row(s, make_material(s, unlit(1, 1, 1, 1)), nodes);
    draw(s);
    for (long fail_at = 1, done = 0; !done; fail_at++) {
        set_static(s, top, true);
        s->memory.fail_at = s->memory.allocations + fail_at;
        done = try_to_draw(s, &(vela_error){0});
        s->memory.fail_at = 0;
        draw(s);
        assert_int_equal(commands(s), 1);
        assert_grey(s, 1.5f, 0, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(random_scenery_looks_the_same),
        picture_test(members_are_culled_singly_and_may_move),
        picture_test(glass_keeps_its_order),
        picture_test(an_effect_keeps_its_own_space),
        picture_test(merging_survives_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
