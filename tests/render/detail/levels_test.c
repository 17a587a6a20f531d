/* When levels are made, and which is drawn. */
#include "tests/render/detail/models.h"

#include <math.h>
#include <unistd.h>
#include <vela/batching.h>
#include <vela/loading.h>

/* A pixel of the stage's picture is this many metres. */
#define PIXEL (4.0f / SIDE)

static vela_asset make_ball(stage *s, uint32_t cells)
{
    vela_mesh *model = model_create(MODEL_PLAIN, cells);
    vela_asset mesh = vela_mesh_create(s->assets, model, NULL);
    free(model);
    return mesh;
}

/* So small that it takes its last level. */
static vela_node add_speck(stage *s, vela_asset mesh)
{
    return add_node(s, (vela_node_desc){.scale = {0.01f, 0.01f, 0.01f}, .mesh = mesh});
}

/* Squares that are red, green and blue, and take over as half a metre and a metre become a pixel.
 */
static vela_mesh signal_mesh(stage *s, vela_primitive primitives[4])
{
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t level = i ? i - 1 : 0;
        primitives[i] = square();
        primitives[i].level = level;
        primitives[i].material = make_material(s, unlit(level == 0, level == 1, level == 2, 1));
    }
    return (vela_mesh){primitives, 2, .coarse_count = 2, .level_errors = {0, 0.5f, 1}};
}

static void draw_allowing(stage *s, float metres)
{
    s->view.detail_error = metres / PIXEL;
    draw(s);
}

static void authored_levels_take_turns_without_flicker(void **state)
{
    stage *s = *state;
    vela_primitive primitives[4];
    vela_mesh mesh = signal_mesh(s, primitives);
    vela_node node =
        add_node(s, (vela_node_desc){.mesh = vela_mesh_create(s->assets, &mesh, NULL)});
    assert_true(vela_node_set_static(s->scene, node, true, NULL));
    const struct {
        float metres;
        int level;
    } steps[] = {{0.1f, 0},  {0.52f, 0}, {0.6f, 1},  {0.52f, 1}, {0.57f, 1}, {0.49f, 0},
                 {0.52f, 0}, {9, 2},     {1.01f, 2}, {0.99f, 1}, {1.1f, 1}};
    for (size_t i = 0; i < VELA_COUNT_OF(steps); i++) {
        int level = steps[i].level;
        draw_allowing(s, steps[i].metres);
        assert_color(s, 0.1f, 0.1f, level == 0, level == 1, level == 2);
        if (!s->view.culling) /* The GPU's counts come late. */
            assert_int_equal(triangles_drawn(s), level ? 2 : 4);
    }
    /* Its error grows with its longest axis. */
    vela_node_set_scale(s->scene, node, (vela_vec3){1, 1, 3});
    draw(s);
    assert_color(s, 0.1f, 0.1f, 1, 0, 0);
    s->view.full_detail = true;
    draw_allowing(s, 100);
    assert_color(s, 0.1f, 0.1f, 1, 0, 0);
}

static void they_do_so_on_the_gpu_too(void **state)
{
    ((stage *)*state)->view.culling = VELA_CULLING_GPU;
    authored_levels_take_turns_without_flicker(state);
}

/* A pixel covers less in a corner than straight ahead, at the same distance. */
static void error_is_under_a_pixel_in_corners_too(void **state)
{
    stage *s = *state;
    vela_primitive primitives[4];
    vela_mesh mesh = signal_mesh(s, primitives);
    vela_node node =
        add_node(s, (vela_node_desc){.mesh = vela_mesh_create(s->assets, &mesh, NULL)});
    s->view.camera = add_node(s, (vela_node_desc){.camera = &(vela_camera){VELA_PI / 2}});
    s->view.samples = 4;
    /* Half a metre is 0.67 pixels from 12 metres, and 1.5 pixels this far to the side. */
    const vela_vec3 ways[] = {{0, 0, -1}, {0.8f, 0.8f, -1}};
    for (int i = 0; i < 4; i++) {
        s->view.culling = i < 2 ? VELA_CULLING_CPU : VELA_CULLING_GPU;
        vela_node_set_position(s->scene, node,
                               vela_vec3_scale(vela_vec3_normalize(ways[i % 2]), 12));
        draw(s);
        assert_int_equal(triangles_drawn(s), i % 2 ? 4 : 2);
    }
}

static void faulty_levels_and_settings_are_refused(void **state)
{
    stage *s = *state;
    vela_error error = {0};
    vela_primitive primitives[4];
    vela_mesh mesh = signal_mesh(s, primitives);
    mesh.level_errors[2] = 0.25f;
    assert_false(vela_mesh_create(s->assets, &mesh, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "the error of level 2 is 0.25");
    mesh.level_errors[2] = 0;
    const vela_mesh *made = vela_asset_mesh(s->assets, vela_mesh_create(s->assets, &mesh, NULL));
    assert_true(made->level_errors[2] > made->level_errors[1]);
    mesh.level_errors[0] = 0.25f;
    assert_false(vela_mesh_create(s->assets, &mesh, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "level_errors[0]");
    mesh.level_errors[0] = 0;
    primitives[3].level = 3;
    assert_false(vela_mesh_create(s->assets, &mesh, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "primitive 3 has level 3");
    s->view.detail_error = NAN;
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "detail_error");
    assert_null(strstr(error.message, "look through"));
}

static void an_estimated_error_stays_below_those_that_are_given(void **state)
{
    stage *s = *state;
    vela_primitive primitives[4];
    vela_mesh mesh = signal_mesh(s, primitives);
    mesh.level_errors[1] = 0;
    mesh.level_errors[2] = 0.01f;
    const vela_mesh *made = vela_asset_mesh(s->assets, vela_mesh_create(s->assets, &mesh, NULL));
    assert_non_null(made);
    assert_true(made->level_errors[1] > 0 && made->level_errors[1] < 0.01f);
    assert_true(made->level_errors[2] == 0.01f);
}

static void some_things_keep_full_detail(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    vela_node node = add_speck(s, make_ball(s, 10));
    draw(s);
    assert_in_range(triangles_drawn(s), 1, 100);
    vela_node_destroy(s->scene, node, NULL);
    add_node(s, (vela_node_desc){.scale = {0.01f, 0.01f, 0.01f},
                                 .mesh = make_ball(s, 10),
                                 .material = make_material(s, unlit(1, 1, 1, 0.5f))});
    vela_mesh *model = model_create(MODEL_PLAIN, 10);
    ((vela_primitive *)model->primitives)->full_detail = true;
    add_speck(s, vela_mesh_create(s->assets, model, NULL));
    free(model);
    draw(s);
    assert_int_equal(triangles_drawn(s), 400);
}

static void grainy_levels_need_samples(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    add_speck(s, make_ball(s, 16));
    for (s->view.culling = VELA_CULLING_CPU; s->view.culling <= VELA_CULLING_GPU;
         s->view.culling++) {
        s->view.samples = 1;
        draw(s);
        uint64_t aliased = triangles_drawn(s);
        s->view.samples = 4;
        draw(s);
        assert_in_range(triangles_drawn(s), 1, aliased - 1);
    }
}

static uint64_t triangles_with(stage *s, vela_asset mesh, vela_asset first, vela_asset second)
{
    vela_node both = add_node(s, (vela_node_desc){.mesh = mesh, .material = first});
    add_node(s, (vela_node_desc){.parent = both, .mesh = mesh, .material = second});
    draw(s);
    vela_node_destroy(s->scene, both, NULL);
    return triangles_drawn(s);
}

static void a_glossy_object_leaves_others_their_levels(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    vela_material material = vela_material_default();
    vela_mesh *model = model_create(MODEL_FACETED, 16);
    vela_asset rough = make_material(s, material), ball = vela_mesh_create(s->assets, model, NULL);
    free(model);
    s->view.samples = 4;
    material.roughness = 0.1f;
    vela_asset glossy = make_material(s, material);
    bool differed = false;
    for (int step = 0; step < 14; step++) {
        s->view.detail_error = 0.2f * powf(1.25f, (float)step);
        uint64_t few = triangles_with(s, ball, rough, rough);
        uint64_t many = triangles_with(s, ball, glossy, glossy);
        assert_int_equal(2 * triangles_with(s, ball, rough, glossy), few + many);
        differed |= few < many;
    }
    assert_true(differed);
}

/* Black and white squares, so many along each side. */
static vela_texture chequer(uint8_t texels[64 * 64][4], int squares)
{
    for (int i = 0; i < 64 * 64; i++) {
        memset(texels[i], (i % 64 * squares / 64 + i / 64 * squares / 64) % 2 ? 255 : 0, 3);
        texels[i][3] = 255;
    }
    return (vela_texture){64, 64, VELA_PIXELS_RGBA8, texels};
}

static uint64_t triangles_at_all_sizes(stage *s)
{
    uint64_t sum = 0;
    for (int step = 0; step < 10; step++) {
        s->view.detail_error = 0.1f * powf(1.4f, (float)step);
        draw(s);
        sum += triangles_drawn(s);
    }
    return sum;
}

/* The UVs lie along a line, as those of a palette do. */
static void fine_textures_take_finer_levels(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    s->view.samples = 4;
    vela_mesh *model = model_create(MODEL_TEXTURED, 16);
    vela_vec2 *uvs = (vela_vec2 *)model->primitives->uvs[0];
    for (uint32_t i = 0; i < model->primitives->vertex_count; i++)
        uvs[i] = (vela_vec2){0.3f * uvs[i].x, 0.1f};
    uint8_t texels[64 * 64][4];
    vela_texture picture = chequer(texels, 2);
    vela_material material = matte(1);
    vela_texture_slot *slot = &material.slots[VELA_SLOT_BASE_COLOR];
    slot->texture = vela_texture_create(s->assets, &picture, NULL);
    vela_asset painted = make_material(s, material);
    add_node(
        s, (vela_node_desc){.mesh = vela_mesh_create(s->assets, model, NULL), .material = painted});
    free(model);
    uint64_t few = triangles_at_all_sizes(s);

    slot->scale = (vela_vec2){16, 16};
    assert_true(vela_material_replace(s->assets, painted, &material, NULL));
    uint64_t many = triangles_at_all_sizes(s);
    assert_true(many > few);
    slot->scale = (vela_vec2){1, 1};
    assert_true(vela_material_replace(s->assets, painted, &material, NULL));
    assert_int_equal(triangles_at_all_sizes(s), few);

    picture = chequer(texels, 32);
    assert_true(vela_texture_replace(s->assets, slot->texture, &picture, NULL));
    assert_int_equal(triangles_at_all_sizes(s), many);
}

static void uvs_do_not_count_without_a_texture(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    vela_mesh *model = model_create(MODEL_TEXTURED, 16);
    vela_asset sheet = vela_mesh_create(s->assets, model, NULL);
    free(model);
    vela_material material = matte(1);
    vela_asset bare = make_material(s, material);
    material.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 1, 1, (uint8_t[]){9, 9, 9, 255});
    vela_asset textured = make_material(s, material);
    assert_true(4 * triangles_with(s, sheet, bare, bare) <
                triangles_with(s, sheet, textured, textured));
}

static void with_no_workers_levels_are_made_over_many_frames(void **state)
{
    stage *s = *state;
    draw(s);
    vela_node node = add_speck(s, make_ball(s, 32));
    int frames = 0;
    for (draw(s); triangles_drawn(s) == 2048; draw(s))
        assert_in_range(++frames, 1, 50);
    assert_true(frames > 8);
    uint64_t reduced = triangles_drawn(s);
    /* One is given up half made, and another is finished at once. */
    for (int i = 0; i < 2; i++) {
        vela_node_destroy(s->scene, node, NULL);
        node = add_speck(s, make_ball(s, 32));
        for (int frame = 0; frame < 4; frame++)
            draw(s);
    }
    s->view.complete = true;
    draw(s);
    assert_int_equal(triangles_drawn(s), reduced);
}

static void a_mesh_that_keeps_changing_is_left_alone(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    vela_mesh *model = model_create(MODEL_PLAIN, 10);
    vela_asset mesh = make_ball(s, 10);
    add_speck(s, mesh);
    draw(s);
    uint64_t reduced = triangles_drawn(s);
    assert_true(reduced < 200);
    for (int frame = 0; frame < 80; frame++) {
        if (frame < 40)
            assert_true(vela_mesh_replace(s->assets, mesh, model, NULL));
        draw(s);
        assert_int_equal(triangles_drawn(s), frame < 69 ? 200 : reduced);
    }
    free(model);
}

/* The stage's assets have no pool, so this gives it some that do. */
static void use_workers(stage *s)
{
    vela_renderer_destroy(s->renderer);
    vela_scene_destroy(s->scene);
    vela_assets_destroy(s->assets);
    s->assets = vela_assets_create(&(vela_assets_desc){.jobs = s->jobs}, NULL);
    s->scene = vela_scene_create(&(vela_scene_desc){s->assets}, NULL);
    s->view.camera = (vela_node){0};
    s->renderer = make_renderer(s, NULL);
}

static void large_meshes_get_levels_in_the_background(void **state)
{
    stage *s = *state;
    enum {
        CELLS = 100,
        FULL = 2 * CELLS * CELLS
    };
    use_workers(s);
    vela_asset dropped = make_ball(s, CELLS);
    vela_node node = add_speck(s, dropped);
    draw(s);
    assert_int_equal(triangles_drawn(s), FULL);
    /* The worker must not miss its source. */
    vela_node_destroy(s->scene, node, NULL);
    vela_asset_release(s->assets, dropped, NULL);
    vela_assets_update(s->assets, NULL);
    add_speck(s, make_ball(s, CELLS));
    s->view.complete = true;
    draw(s);
    uint64_t reduced = triangles_drawn(s);
    assert_in_range(reduced, 1, FULL / 20);

    s->view.complete = false;
    add_speck(s, make_ball(s, CELLS));
    for (draw(s); triangles_drawn(s) != 2 * reduced; draw(s)) {
        assert_true(triangles_drawn(s) == reduced || triangles_drawn(s) == reduced + FULL);
        usleep(10000);
    }
    add_speck(s, make_ball(s, CELLS));
    draw(s); /* And the renderer is destroyed with work in hand. */
}

static void short_memory_only_delays_levels(void **state)
{
    stage *s = *state;
    s->view.complete = true;
    vela_node node = add_speck(s, make_ball(s, 10));
    draw(s);
    uint64_t reduced = triangles_drawn(s);
    bool drawn = false;
    for (long refused = 1; !drawn; refused++) {
        vela_node_destroy(s->scene, node, NULL);
        node = add_speck(s, make_ball(s, 10));
        vela_error error = {0};
        s->memory.fail_at = s->memory.allocations + refused;
        drawn = try_to_draw(s, &error);
        s->memory.fail_at = 0;
        assert_true(drawn || error.code == VELA_ERROR_MEMORY);
        draw(s);
        assert_int_equal(triangles_drawn(s), reduced);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(authored_levels_take_turns_without_flicker),
        picture_test(they_do_so_on_the_gpu_too),
        picture_test(faulty_levels_and_settings_are_refused),
        picture_test(an_estimated_error_stays_below_those_that_are_given),
        picture_test(some_things_keep_full_detail),
        picture_test(grainy_levels_need_samples),
        picture_test(error_is_under_a_pixel_in_corners_too),
        picture_test(fine_textures_take_finer_levels),
        picture_test(a_glossy_object_leaves_others_their_levels),
        picture_test(uvs_do_not_count_without_a_texture),
        picture_test(with_no_workers_levels_are_made_over_many_frames),
        picture_test(a_mesh_that_keeps_changing_is_left_alone),
        picture_test(large_meshes_get_levels_in_the_background),
        picture_test(short_memory_only_delays_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
