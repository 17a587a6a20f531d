/* Levels of detail leave the picture as it is, at every distance. A crowd fills it, since one
 * distant model could hardly change a hundredth of the pixels. */
#include "tests/render/detail/models.h"
#include "tests/support/blurred.h"
#include "tests/support/random.h"

#include <math.h>
#include <vela/animation.h>

enum {
    WIDTH = 192,
    WALL = 72,
    CROWD = 8,
    CELLS = 24,
    FULL = 2 * CELLS * CELLS,
};

static vela_asset chequered(stage *s)
{
    uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++) {
        uint8_t shade = (i / 64 / 8 + i / 8) % 2 ? 255 : 20;
        memcpy(texels[i / 64][i % 64], (uint8_t[]){shade, shade, shade, 255}, 4);
    }
    vela_material material = matte(1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 64, 64, &texels[0][0][0]);
    return make_material(s, material);
}

static void add_crowd(stage *s, model_kind kind)
{
    vela_mesh *model = model_create(kind, CELLS);
    vela_asset mesh = vela_mesh_create(s->assets, model, NULL);
    free(model);
    vela_asset material = kind == MODEL_TEXTURED || kind == MODEL_FACETED
                              ? chequered(s)
                              : make_material(s, matte(0.9f));
    vela_affine binds[] = {vela_affine_identity(), vela_affine_identity()};
    vela_asset skin = vela_skin_create(s->assets, &(vela_skin){2, (uint32_t[]){0, 1}, binds}, NULL);
    for (int i = 0; i < CROWD * CROWD; i++) {
        int column = i % CROWD - CROWD / 2, row = i / CROWD - CROWD / 2;
        vela_node node = add_node(
            s, (vela_node_desc){.position = {1.31f * (float)column, 1.37f * (float)row},
                                .rotation = vela_quat_axis_angle((vela_vec3){0, 0.2f, 1}, (float)i),
                                .mesh = mesh,
                                .material = material});
        if (kind == MODEL_MORPHED)
            assert_true(vela_node_set_weights(s->scene, node, &(float){1}, 1, NULL));
        if (kind != MODEL_SKINNED)
            continue;
        vela_quat bend = vela_quat_axis_angle((vela_vec3){1, 0, 0.5f}, 0.8f);
        vela_node joints[] = {node,
                              add_node(s, (vela_node_desc){.parent = node, .rotation = bend})};
        assert_true(vela_node_set_skin(s->scene, node, skin, joints, 2, NULL));
    }
    add_light(s, (vela_light){.color = {1, 1, 1}, .intensity = 3}, (vela_vec3){2, 1, 2});
    s->view.width = s->view.height = WIDTH;
    s->view.no_shadows = true;
    s->view.camera = add_node(s, (vela_node_desc){.camera = &(vela_camera){0.5f}});
}

/* The share of pixels that differ from full detail. The frame with levels is drawn last. */
static double difference(stage *s, uint64_t *full_triangles)
{
    s->view.full_detail = true;
    uint8_t *full = draw_large(s);
    *full_triangles = triangles_drawn(s);
    s->view.full_detail = false;
    uint8_t *reduced = draw_large(s);
    int side = (int)s->view.width;
    double share = (double)blurred_differences(full, reduced, side, side) / (side * side);
    free(full);
    free(reduced);
    return share;
}

static void check_kind(stage *s, model_kind kind)
{
    add_crowd(s, kind);
    s->view.complete = true;
    uint64_t full = 0;
    float distance = 2;
    for (int step = 0; step < 11; step++, distance *= 1.85f) {
        vela_node_set_position(s->scene, s->view.camera, (vela_vec3){0, 0, distance});
        for (uint32_t samples = 1; samples <= 4; samples += 3) {
            s->view.samples = samples;
            double share = difference(s, &full);
            if (share >= 0.01)
                fail_msg("%.1f%% of pixels differ from %g metres with %u samples", 100 * share,
                         (double)distance, samples);
        }
    }
    assert_int_equal(full, CROWD * CROWD * FULL);
    assert_in_range(triangles_drawn(s), 1, full / (kind == MODEL_COLORED ? 2 : 3));

    /* The levels that were passed over would have shown. */
    s->view.detail_error = 1000;
    vela_node_set_position(s->scene, s->view.camera, (vela_vec3){0, 0, 8});
    assert_true(difference(s, &full) > 0.01);
}

#define KIND_TEST(name, kind)                                                                      \
    static void name(void **state)                                                                 \
    {                                                                                              \
        check_kind(*state, kind);                                                                  \
    }

KIND_TEST(outlines_hold, MODEL_PLAIN)
KIND_TEST(textures_hold, MODEL_TEXTURED)
KIND_TEST(palettes_hold, MODEL_FACETED)
KIND_TEST(colors_hold, MODEL_COLORED)
KIND_TEST(normals_hold, MODEL_DENTED)
KIND_TEST(poses_hold, MODEL_SKINNED)
KIND_TEST(morphs_hold, MODEL_MORPHED)

/* With one sample, small faults do not even out, and with several, stripes narrower than a pixel
 * must not be shaded from outside their triangles. */
static void specks_that_fill_the_picture_hold(void **state)
{
    stage *s = *state;
    vela_mesh *model = model_create(MODEL_PLAIN, 16);
    vela_vec4 colors[17 * 17];
    for (int i = 0; i < 17 * 17; i++)
        colors[i] = i % 17 / 2 % 2 ? (vela_vec4){1, 0.02f, 0, 1} : (vela_vec4){0, 0.02f, 1, 1};
    ((vela_primitive *)model->primitives)->colors = colors;
    vela_asset mesh = vela_mesh_create(s->assets, model, NULL);
    vela_asset material =
        make_material(s, unlit(0.69f, 0.69f, 0.69f, 1)); /* Just short of glaring. */
    free(model);
    enum {
        ROWS = 20,
        PIXELS = 3 * ROWS
    };
    for (int i = 0; i < ROWS * ROWS; i++) {
        int column = i % ROWS, row = i / ROWS;
        add_node(s, (vela_node_desc){
                        .position = {0.2f * (float)column - 1.9f, 0.2f * (float)row - 1.9f},
                        .rotation = vela_quat_axis_angle((vela_vec3){0.3f, 1, 0.2f}, (float)i),
                        .scale = {0.2f, 0.2f, 0.2f},
                        .mesh = mesh,
                        .material = material});
    }
    s->view.width = s->view.height = PIXELS;
    s->view.complete = true;
    uint64_t full;
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples += 3)
        assert_true(difference(s, &full) < 0.01);
    assert_true(triangles_drawn(s) < full);
}

/* Of a model a metre across, turned every way and side by side, each so many pixels wide. It frees
 * the model. */
static void add_wall(stage *s, vela_mesh *model, vela_asset material, int pixels)
{
    vela_asset mesh = vela_mesh_create(s->assets, model, NULL);
    free(model);
    int rows = WALL / pixels;
    float size = 4.0f / (float)rows;
    uint64_t seed = 8;
    for (int i = 0; i < rows * rows; i++) {
        int column = i % rows, row = i / rows;
        vela_vec3 axis = {1};
        axis.y = random_between(&seed, -2, 2);
        axis.z = random_between(&seed, -2, 2);
        add_node(s, (vela_node_desc){.position = {1.013f * size * ((float)column + 0.5f) - 2,
                                                  1.013f * size * ((float)row + 0.5f) - 2},
                                     .rotation = vela_quat_axis_angle(axis, (float)i),
                                     .scale = {size, size, size},
                                     .mesh = mesh,
                                     .material = material});
    }
    add_light(s, (vela_light){.color = {1, 1, 1}, .intensity = 3}, (vela_vec3){2, 1, 2});
    s->view.ambient = (vela_optional_color){true, {0.1f, 0.1f, 0.1f}};
    s->view.width = s->view.height = WALL;
    s->view.no_shadows = s->view.complete = true;
}

/* Returns the share of triangles that are drawn. */
static double check_wall(stage *s, uint32_t samples)
{
    uint64_t full;
    s->view.samples = samples;
    double share = difference(s, &full);
    if (share >= 0.01)
        fail_msg("%.1f%% of pixels differ with %u samples", 100 * share, samples);
    return (double)triangles_drawn(s) / (double)full;
}

/* Nearly all of a thin shape is outline, and four samples do not even out its faults. */
static void thin_specks_hold(void **state)
{
    add_wall(*state, model_create_knot(), make_material(*state, matte(0.9f)), 3);
    assert_true(check_wall(*state, 4) < 0.5);
}

/* Its UVs stand nearly still, so no mipmap blurs the edge that they lie beside. */
static void a_pattern_on_a_palette_holds(void **state)
{
    vela_mesh *model = model_create(MODEL_PLAIN, 16);
    vela_primitive *ball = (vela_primitive *)model->primitives;
    vela_vec2 uvs[17 * 17];
    for (int i = 0; i < 17 * 17; i++)
        uvs[i] = (vela_vec2){0.125f + 0.012f * sinf(14 * ball->positions[i].y), 0.06f};
    ball->uvs[0] = uvs;
    add_wall(*state, model, chequered(*state), 4);
    check_wall(*state, 1);
    assert_true(check_wall(*state, 4) < 1);
}

static void what_glares_holds(void **state)
{
    vela_material material = matte(1);
    material.emissive = (vela_vec3){1, 0.2f, 0};
    add_wall(*state, model_create(MODEL_PLAIN, 16), make_material(*state, material), 4);
    check_wall(*state, 1);
    assert_true(check_wall(*state, 4) < 1);
}

typedef struct film {
    uint8_t *last[2]; /* Without levels, and with. */
    uint64_t triangles;
    uint32_t switches; /* Frames that drew other triangles than the last. */
    double worst;      /* The most by which levels added to the share of pixels that changed. */
} film;

/* Full detail is drawn by another renderer, so as not to disturb what levels remember. */
static void shoot(stage *s, vela_renderer *const *renderers, film *f, float height)
{
    vela_camera *camera = vela_component_edit(vela_scene_graph(s->scene), s->view.camera,
                                              vela_scene_builtins(s->scene)->camera);
    camera->orthographic_height = height;
    double changed[2] = {0};
    for (int levels = 0; levels < 2; levels++) {
        s->renderer = renderers[levels];
        s->view.full_detail = !levels;
        uint8_t *picture = draw_large(s);
        if (f->last[levels])
            changed[levels] = blurred_differences(f->last[levels], picture, WALL, WALL);
        free(f->last[levels]);
        f->last[levels] = picture;
    }
    f->switches += f->triangles && f->triangles != triangles_drawn(s);
    f->triangles = triangles_drawn(s);
    f->worst = fmax(f->worst, (changed[1] - changed[0]) / (WALL * WALL));
}

/* The picture widens slowly, and trembles at each change of level. All the balls change at once. */
static void levels_do_not_flicker(void **state)
{
    stage *s = *state;
    add_wall(s, model_create(MODEL_PLAIN, 16), make_material(s, matte(0.9f)), 24);
    vela_renderer *renderers[] = {make_renderer(s, NULL), s->renderer};
    s->view.samples = 4;
    film dolly = {0};
    float height = 4.2f;
    for (int frame = 0; frame < 70; frame++, height *= 1.02f) {
        uint64_t before = dolly.triangles;
        shoot(s, renderers, &dolly, height);
        assert_true(!before || dolly.triangles <= before);
        uint32_t switches = dolly.switches;
        for (int shake = 1; dolly.triangles < before && shake <= 4; shake++)
            shoot(s, renderers, &dolly, shake % 2 ? height / 1.03f : height);
        assert_int_equal(dolly.switches, switches);
    }
    assert_true(dolly.switches >= 2);
    assert_true(dolly.worst < 0.01);
    free(dolly.last[0]);
    free(dolly.last[1]);
    vela_renderer_destroy(renderers[0]);
}

/* The sun's maps are far finer than the picture here, so casters of another level would show. */
static void surfaces_do_not_shadow_themselves(void **state)
{
    stage *s = *state;
    add_crowd(s, MODEL_PLAIN);
    s->view.no_shadows = false;
    s->view.shadow_distance = 100;
    s->view.complete = true;
    vela_node_set_position(s->scene, s->view.camera, (vela_vec3){0, 0, 40});
    uint64_t full;
    assert_true(difference(s, &full) < 0.01);
    assert_true(vela_renderer_statistics(s->renderer).shadow_casters > 0);
    assert_true(triangles_drawn(s) < full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(outlines_hold),
        picture_test(textures_hold),
        picture_test(palettes_hold),
        picture_test(colors_hold),
        picture_test(normals_hold),
        picture_test(poses_hold),
        picture_test(morphs_hold),
        picture_test(surfaces_do_not_shadow_themselves),
        picture_test(specks_that_fill_the_picture_hold),
        picture_test(thin_specks_hold),
        picture_test(a_pattern_on_a_palette_holds),
        picture_test(what_glares_holds),
        picture_test(levels_do_not_flicker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
