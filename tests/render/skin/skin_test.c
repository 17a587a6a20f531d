/* Skinned and morphed meshes, against rigid ones whose vertices the test has bent itself. */
#include "tests/render/stage.h"

#include <math.h>
#include <vela/animation.h>
#include <vela/batching.h>
#include <vela/effect.h>

enum {
    ROW = 6,
    VERTICES = ROW * ROW,
    INDICES = 6 * (ROW - 1) * (ROW - 1),
    JOINTS = 12,
    TARGETS = 11,
    MOST_INFLUENCES = 12,
};

/* A sheet, with random weights and offsets. */
typedef struct sheet {
    uint64_t seed;
    uint32_t influence_count, target_count, indices[INDICES];
    vela_vec3 positions[VERTICES], normals[VERTICES], offsets[TARGETS][2][VERTICES];
    vela_morph_target targets[TARGETS];
    uint16_t joints[VERTICES * MOST_INFLUENCES];
    float weights[VERTICES * MOST_INFLUENCES], morphs[TARGETS];
    vela_affine binds[JOINTS];
    vela_node root, node, bones[JOINTS];
} sheet;

static float noise(sheet *m)
{
    return random_between(&m->seed, -1, 1);
}

static vela_vec3 jitter(sheet *m, float size)
{
    vela_vec3 v;
    v.x = size * noise(m);
    v.y = size * noise(m);
    v.z = size * noise(m);
    return v;
}

static void weave(sheet *m)
{
    for (uint32_t i = 0, *index = m->indices; i < VERTICES; i++) {
        uint32_t column = i % ROW, row = i / ROW;
        m->positions[i] = (vela_vec3){(float)column / 2 - 1.25f, (float)row / 2 - 1.25f, 0};
        m->normals[i] = (vela_vec3){0, 0, 1};
        const uint32_t corners[] = {i, i + 1, i + ROW + 1, i, i + ROW + 1, i + ROW};
        for (int corner = 0; column < ROW - 1 && row < ROW - 1 && corner < 6; corner++)
            *index++ = corners[corner];
        for (int target = 0; target < TARGETS; target++) {
            m->offsets[target][0][i] = vela_vec3_add(jitter(m, 0.05f), (vela_vec3){0.1f});
            m->offsets[target][1][i] = jitter(m, target % 2 ? 0.5f : 0);
            m->targets[target] = (vela_morph_target){m->offsets[target][0],
                                                     target % 2 ? m->offsets[target][1] : NULL};
        }
    }
    for (size_t i = 0; i < VELA_COUNT_OF(m->weights); i++) {
        m->joints[i] = (uint16_t)((noise(m) + 1) * 0.499f * JOINTS);
        m->weights[i] = fmaxf(noise(m) + 0.6f, i % 4 ? 0 : 0.1f);
    }
}

static void strike_pose(stage *s, sheet *m)
{
    for (int i = 0; i < JOINTS; i++) {
        vela_node_set_position(s->scene, m->bones[i], jitter(m, 0.25f));
        vela_node_set_rotation(s->scene, m->bones[i], vela_quat_axis_angle(jitter(m, 1), 0.25f));
    }
    for (uint32_t i = 0; i < m->target_count; i++)
        m->morphs[i] = i % 3 ? noise(m) : 0;
    assert_true(vela_node_set_weights(s->scene, m->node, m->morphs, m->target_count, NULL));
}

static void add_sheet(stage *s, sheet *m, vela_asset material)
{
    weave(m);
    vela_primitive primitive = {.vertex_count = VERTICES,
                                .index_count = INDICES,
                                .indices = m->indices,
                                .positions = m->positions,
                                .normals = m->normals,
                                .influence_count = m->influence_count,
                                .joints = m->influence_count ? m->joints : NULL,
                                .weights = m->influence_count ? m->weights : NULL,
                                .targets = m->targets};
    vela_asset mesh =
        vela_mesh_create(s->assets, &(vela_mesh){&primitive, 1, m->target_count}, NULL);
    m->root = add_node(s, (vela_node_desc){0});
    m->node = add_node(s, (vela_node_desc){NULL, m->root, {0, 0.3f}, .mesh = mesh, material});
    uint32_t order[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        m->bones[i] = add_node(s, (vela_node_desc){.parent = i < 3 ? m->root : m->bones[i / 3]});
        m->binds[i] = vela_affine_identity();
        m->binds[i].m[1][3] = 0.3f * noise(m);
        order[i] = i;
    }
    vela_asset skin = vela_skin_create(s->assets, &(vela_skin){JOINTS, order, m->binds}, NULL);
    assert_true(vela_node_set_skin(s->scene, m->node, skin, m->bones, JOINTS, NULL));
}

/* glTF's rules, one vertex at a time. */
static vela_asset bend(stage *s, const sheet *m)
{
    vela_vec3 positions[VERTICES], normals[VERTICES];
    bool mirrored = false;
    for (uint32_t i = 0; i < VERTICES; i++) {
        vela_vec3 position = m->positions[i], normal = m->normals[i];
        for (uint32_t t = 0; t < m->target_count; t++) {
            position = vela_vec3_add(position, vela_vec3_scale(m->offsets[t][0][i], m->morphs[t]));
            normal = vela_vec3_add(normal, vela_vec3_scale(m->offsets[t][1][i], m->morphs[t]));
        }
        vela_affine world =
            m->influence_count ? (vela_affine){0} : vela_node_world(s->scene, m->node);
        uint32_t first = i * m->influence_count, end = first + m->influence_count;
        float total = 0;
        for (uint32_t k = first; k < end; k++)
            total += m->weights[k];
        for (uint32_t k = first; k < end; k++) {
            vela_affine joint = vela_node_world(s->scene, m->bones[m->joints[k]]);
            joint = vela_affine_multiply(&joint, &m->binds[m->joints[k]]);
            for (int cell = 0; cell < 12; cell++)
                world.m[cell / 4][cell % 4] += joint.m[cell / 4][cell % 4] * m->weights[k] / total;
        }
        positions[i] = vela_affine_point(&world, position);
        mirrored = vela_affine_determinant(&world) < 0;
        assert_true(vela_affine_invert(&world, &world));
        normals[i] = (vela_vec3){vela_vec3_dot(vela_affine_column(&world, 0), normal),
                                 vela_vec3_dot(vela_affine_column(&world, 1), normal),
                                 vela_vec3_dot(vela_affine_column(&world, 2), normal)};
    }
    uint32_t indices[INDICES];
    for (uint32_t i = 0; i < INDICES; i++)
        indices[i] = m->indices[mirrored ? INDICES - 1 - i : i];
    return make_mesh(s, (vela_primitive){.vertex_count = VERTICES,
                                         .index_count = INDICES,
                                         .indices = indices,
                                         .positions = positions,
                                         .normals = normals});
}

/* The bent copy takes the sheet's place by the camera's layers, so that the sheet is not remade. */
static void assert_matches_model(stage *s, const sheet *m, vela_asset material)
{
    uint8_t skinned[SIDE][SIDE][4];
    vela_camera *camera = vela_component_edit(vela_scene_graph(s->scene), s->view.camera,
                                              vela_scene_builtins(s->scene)->camera);
    camera->layers = 1;
    s->view.full_detail = true; /* Or the two would get different levels. */
    draw(s);
    memcpy(skinned, s->pixels, sizeof skinned);
    vela_node copy = add_node(s, (vela_node_desc){.mesh = bend(s, m), material});
    assert_true(vela_node_set_layers(s->scene, copy, 2, NULL));
    camera = vela_component_edit(vela_scene_graph(s->scene), s->view.camera,
                                 vela_scene_builtins(s->scene)->camera);
    camera->layers = 2;
    draw(s);
    int covered = 0, different = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const uint8_t *a = skinned[i / SIDE][i % SIDE], *b = s->pixels[i / SIDE][i % SIDE];
        covered += b[0] + b[1] + b[2] > 0;
        different += abs(a[0] - b[0]) > 7 || abs(a[1] - b[1]) > 7 || abs(a[2] - b[2]) > 7;
    }
    assert_in_range(covered, 150, SIDE * SIDE);
    assert_in_range(different, 0, 4);
    assert_true(vela_node_destroy(s->scene, copy, NULL));
}

static void check_kinds_of_sheet(stage *s, vela_asset material)
{
    const uint32_t kinds[][2] = {{4, 0}, {0, TARGETS}, {12, 0}, {8, TARGETS}};
    for (size_t kind = 0; kind < VELA_COUNT_OF(kinds); kind++) {
        sheet m = {kind + 1, kinds[kind][0], kinds[kind][1]};
        add_sheet(s, &m, material);
        for (int pose = 0; pose < 3; pose++) {
            strike_pose(s, &m);
            if (pose == 2)
                vela_node_set_scale(s->scene, m.root, (vela_vec3){-1, 0.8f, 1.3f});
            assert_matches_model(s, &m, material);
        }
        assert_true(vela_node_destroy(s->scene, m.root, NULL));
    }
}

static void shader_graphs_bend_as_the_model_does(void **state)
{
    stage *s = *state;
    vela_asset material = make_material(s, matte(0.8f));
    add_light(s, (vela_light){.color = {1, 1, 1}, .intensity = 3}, (vela_vec3){1, 0.5f, 0.8f});
    check_kinds_of_sheet(s, material);
}

static void plain_glsl_does_too(void **state)
{
    stage *s = *state;
    vela_material material = vela_material_default();
    vela_effect_desc effect = {
        .vertex = "out vec3 n; void main() { n = normalize(vela_normal_matrix * vela_normal);"
                  "gl_Position = vela_mvp * vec4(vela_position, 1.0); }",
        .fragment = "in vec3 n; out vec4 c; void main() { c = vec4(n * 0.5 + 0.5, 1.0); }"};
    material.effect = vela_effect_create(s->assets, &effect, NULL);
    check_kinds_of_sheet(s, make_material(s, material));
}

/* Squares that one joint each moves, or that a target moves 50 metres along X. */
typedef struct puppet {
    vela_node node, joint;
} puppet;

static vela_asset puppet_mesh(stage *s)
{
    static const vela_vec3 far[] = {{50}, {50}, {50}, {50}};
    vela_primitive primitive = square();
    primitive.material = make_material(s, unlit(1, 1, 1, 1));
    primitive.influence_count = 4;
    primitive.joints = (uint16_t[16]){0, [4] = 7}; /* A joint past the skin's last is that one. */
    primitive.weights = (float[16]){1, [4] = 1, [8] = 0.5f}; /* The last vertex has none. */
    primitive.targets = &(vela_morph_target){far};
    return vela_mesh_create(s->assets, &(vela_mesh){&primitive, 1, 1}, NULL);
}

static puppet add_puppet(stage *s, vela_asset mesh, float x)
{
    puppet made = {add_node(s, (vela_node_desc){.position = {30}, .mesh = mesh}),
                   add_node(s, (vela_node_desc){.position = {x}})};
    vela_affine identity = vela_affine_identity();
    vela_asset skin =
        vela_skin_create(s->assets, &(vela_skin){1, (uint32_t[]){0}, &identity}, NULL);
    assert_true(vela_node_set_skin(s->scene, made.node, skin, &made.joint, 1, NULL));
    return made;
}

#define assert_visible(s, count)                                                                   \
    assert_int_equal(vela_renderer_statistics((s)->renderer).visible_objects, count)

/* Scenario 15: the mesh at rest is far out of view. */
static void bounds_follow_the_pose(void **state)
{
    stage *s = *state;
    puppet p = add_puppet(s, puppet_mesh(s), -50);
    draw(s);
    assert_visible(s, 0);
    vela_node_set_position(s->scene, p.joint, (vela_vec3){-2.2f});
    draw(s);
    assert_grey(s, -1.9f, 0.3f, 1);
    assert_grey(s, -1.9f, -0.3f, 1);

    vela_node_set_position(s->scene, p.joint, (vela_vec3){-50});
    for (int sign = 1; sign >= -1; sign -= 2) {
        assert_true(vela_node_set_weights(s->scene, p.node, &(float){(float)sign}, 1, NULL));
        draw(s);
        assert_grey(s, 0, 0, sign > 0 ? 1 : 0);
        assert_visible(s, sign > 0);
    }
    assert_true(vela_node_set_skin(s->scene, p.node, (vela_asset){0}, NULL, 0, NULL));
    assert_true(vela_node_set_weights(s->scene, p.node, &(float){-0.6f}, 1, NULL));
    draw(s);
    assert_grey(s, 0, 0, 1);
}

/* The square is out of view, and only its shadow falls on the wall. */
static void shadows_follow_the_pose(void **state)
{
    stage *s = *state;
    puppet p = add_puppet(s, puppet_mesh(s), 0);
    show(s, square(), matte(1));
    add_light(s, (vela_light){.color = {1, 1, 1}, .intensity = 3}, (vela_vec3){1, 0, 1});
    for (int side = -1; side <= 1; side += 2) {
        float y = 0.55f * (float)side;
        vela_node_set_position(s->scene, p.joint, (vela_vec3){3, y, 3});
        draw(s);
        assert_grey(s, 0, y, 0);
        assert_true(color_at(s, 0, -y).x > 0.5f);
    }
}

static void copies_share_a_draw_and_allocate_nothing(void **state)
{
    stage *s = *state;
    vela_asset mesh = puppet_mesh(s);
    puppet left = add_puppet(s, mesh, -1), right = add_puppet(s, mesh, 1);
    draw(s);
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).draw_calls, 1);
    long allocations = s->memory.allocations;
    vela_node_set_position(s->scene, left.joint, (vela_vec3){-1, 1});
    draw(s);
    assert_int_equal(s->memory.allocations, allocations);
    assert_grey(s, -1, 1, 1);
    assert_grey(s, -1, 0, 0);
    assert_grey(s, 1, 0, 1);

    vela_node_destroy(s->scene, right.joint, NULL); /* It stays as it last was. */
    vela_node_set_position(s->scene, left.joint, (vela_vec3){NAN});
    draw(s);
    assert_grey(s, 1, 0, 1);
    assert_grey(s, -1, 1, 0);
}

/* The new mesh has more targets than the node has weights, takes several slices to upload, and has
 * parts without joints, which stay with the node. */
static void the_mesh_may_be_replaced(void **state)
{
    enum {
        MANY = 30000
    };
    stage *s = *state;
    vela_asset mesh = puppet_mesh(s);
    puppet p = add_puppet(s, mesh, 1);
    assert_true(vela_node_set_static(s->scene, p.node, true, NULL));
    vela_node_set_position(s->scene, p.node, (vela_vec3){-1});
    draw(s);

    static vela_morph_target targets[MANY];
    static float weights[MANY];
    targets[MANY - 2].positions = (const vela_vec3[]){{0, 1}, {0, 1}, {0, 1}, {0, 1}};
    weights[MANY - 2] = 1;
    vela_primitive parts[3] = {*vela_asset_mesh(s->assets, mesh)->primitives, square(), square()};
    for (int i = 0; i < 3; i++) {
        parts[i].targets = targets;
        parts[i].material = parts[0].material;
    }
    assert_true(vela_mesh_replace(s->assets, mesh, &(vela_mesh){parts, 3, MANY}, NULL));
    assert_true(vela_node_set_weights(s->scene, p.node, weights, MANY - 1, NULL));
    s->view.complete = true;
    draw(s);
    for (int side = -1; side <= 1; side += 2) {
        assert_grey(s, (float)side, 1, 1);
        assert_grey(s, (float)side, 0, 0);
    }
    vela_box bounds = vela_node_measure_posed(s->scene, p.node).bounds;
    assert_float_equal(bounds.max.x, 1.5f, 1e-5f);
    assert_float_equal(bounds.min.y, 0.5f, 1e-5f);
}

static void a_frame_that_runs_out_of_memory_is_made_up(void **state)
{
    stage *s = *state;
    vela_asset mesh = puppet_mesh(s);
    draw(s);
    for (long fail_at = 1, done = 0; !done; fail_at++) {
        puppet p = add_puppet(s, mesh, 1);
        vela_error error;
        s->memory.fail_at = s->memory.allocations + fail_at;
        done = try_to_draw(s, &error) && fail_at > 40;
        s->memory.fail_at = 0;
        draw(s);
        assert_grey(s, 1, 0, 1);
        vela_node_destroy(s->scene, p.node, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(shader_graphs_bend_as_the_model_does),
        picture_test(plain_glsl_does_too),
        picture_test(bounds_follow_the_pose),
        picture_test(shadows_follow_the_pose),
        picture_test(copies_share_a_draw_and_allocate_nothing),
        picture_test(the_mesh_may_be_replaced),
        picture_test(a_frame_that_runs_out_of_memory_is_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
