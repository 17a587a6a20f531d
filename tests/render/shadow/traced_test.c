/* Compares shadows with rays traced through a field of random boxes. */
#include <math.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>

#include "tests/render/stage.h"

enum {
    WIDE = 256, /* So that the atlases are 1,024 texels on a side. */
    BOXES = 24,
};

typedef struct picture {
    uint8_t pixels[WIDE][WIDE][4];
} picture;

/* Places are given in units of `scale` metres from `origin`. */
typedef struct field {
    stage *s;
    float scale;
    vela_vec3 origin, eye, light;
    vela_light_type type;
    bool orthographic;
    uint64_t seed;
    float far;
    vela_box boxes[BOXES];
    vela_quat facing;
    vela_node root, lamp;
} field;

static const float field_of_view = 0.9f, view_height = 14;

static vela_vec3 along(vela_vec3 from, vela_vec3 direction, float length)
{
    return vela_vec3_add(from, vela_vec3_scale(direction, length));
}

static vela_vec3 place(const field *f, vela_vec3 point)
{
    return along(f->origin, point, f->scale);
}

static vela_quat look(vela_vec3 from)
{
    return vela_quat_look(vela_vec3_scale(from, -1), (vela_vec3){0, 1, 0});
}

static void build(field *f)
{
    stage *s = f->s;
    vela_asset cube = vela_mesh_box(s->assets, 1, 1, 1, NULL), grey = make_material(s, matte(1));
    f->root = add_node(s, (vela_node_desc){0});
    for (int i = 0; i < BOXES; i++) {
        vela_vec3 half = {60, 0.5f, 60}, middle = {0, -0.5f, 0};
        if (i) {
            half =
                (vela_vec3){random_between(&f->seed, 0.3f, 1), random_between(&f->seed, 0.3f, 1.2f),
                            random_between(&f->seed, 0.3f, 1)};
            middle = (vela_vec3){random_between(&f->seed, -10, 10), i % 3 ? half.y : 2.5f,
                                 random_between(&f->seed, -12, 6)};
        }
        f->boxes[i] = (vela_box){along(middle, half, -1), along(middle, half, 1)};
        add_node(s, (vela_node_desc){.parent = f->root,
                                     .position = place(f, middle),
                                     .scale = vela_vec3_scale(half, 2 * f->scale),
                                     .mesh = cube,
                                     .material = grey});
    }
    float intensity = f->type ? 400 * f->scale * f->scale : 3;
    vela_light light = {f->type, {1, 1, 1}, intensity,     f->type ? 40 * f->scale : 0,
                        0.8f,    0.9f,      VELA_SHADOW_ON};
    f->lamp = add_node(s, (vela_node_desc){.parent = f->root,
                                           .position = place(f, f->light),
                                           .rotation = look(f->light),
                                           .light = &light});
    vela_camera camera = {field_of_view, f->orthographic ? view_height * f->scale : 0,
                          0.1f * f->scale, f->orthographic ? 500 * f->scale : f->far * f->scale};
    f->facing = look(f->eye);
    s->view.camera = add_node(s, (vela_node_desc){.parent = f->root,
                                                  .position = place(f, f->eye),
                                                  .rotation = f->facing,
                                                  .camera = &camera});
    s->view.width = s->view.height = WIDE;
}

static void take(stage *s, picture *taken)
{
    vela_error error = {0};
    vela_task_graph_clear(s->tasks);
    if (!vela_scene_update(s->scene, s->jobs, &error) ||
        !vela_renderer_schedule(s->renderer, s->tasks, (vela_task){0}, &s->view, &error).id ||
        !vela_task_graph_run(s->tasks, &error) ||
        !vela_renderer_read_pixels(s->renderer, taken, sizeof *taken, &error))
        fail_msg("%s", error.message);
}

typedef struct hit {
    float distance;
    int box, axis;
} hit;

static hit trace(const field *f, vela_vec3 from, vela_vec3 direction)
{
    hit nearest = {INFINITY, -1};
    for (int box = 0; box < BOXES; box++) {
        hit enters = {-INFINITY, box};
        float leaves = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            float start = (&from.x)[axis], rate = (&direction.x)[axis];
            float a = ((&f->boxes[box].min.x)[axis] - start) / rate;
            float b = ((&f->boxes[box].max.x)[axis] - start) / rate;
            if (fminf(a, b) > enters.distance)
                enters = (hit){fminf(a, b), box, axis};
            leaves = fminf(leaves, fmaxf(a, b));
        }
        if (enters.distance > 0 && enters.distance <= leaves && enters.distance < nearest.distance)
            nearest = enters;
    }
    return nearest;
}

/* Which face a pixel shows, doubled, plus one if it is in shadow; or -1 for none. */
static int model(const field *f, int column, int row)
{
    float x = (2 * (float)column + 1) / WIDE - 1, y = 1 - (2 * (float)row + 1) / WIDE;
    vela_vec3 across = vela_quat_rotate(f->facing, (vela_vec3){x, y, 0});
    vela_vec3 ahead = vela_quat_rotate(f->facing, (vela_vec3){0, 0, -1});
    vela_vec3 from = f->orthographic ? along(f->eye, across, view_height / 2) : f->eye;
    vela_vec3 ray = f->orthographic ? ahead : along(ahead, across, tanf(field_of_view / 2));
    hit seen = trace(f, from, ray);
    if (seen.box < 0)
        return -1;
    vela_vec3 point = along(from, ray, seen.distance - 1e-3f);
    vela_vec3 to_light = f->type ? vela_vec3_subtract(f->light, point) : f->light;
    return 2 * (3 * seen.box + seen.axis) +
           (trace(f, point, to_light).distance < (f->type ? 1 : INFINITY));
}

/* Soft edges are left out: a pixel counts only if all around it are alike. */
static bool is_clear_cut(int (*expected)[WIDE], int column, int row, int margin)
{
    for (int y = row - margin; y <= row + margin; y++)
        for (int x = column - margin; x <= column + margin; x++)
            if (expected[y][x] != expected[row][column])
                return false;
    return expected[row][column] >= 0;
}

static void compare(field f, int margin)
{
    static picture with, without;
    static int expected[WIDE][WIDE];
    stage *s = f.s;
    build(&f);
    s->view.no_shadows = true;
    take(s, &without);
    s->view.no_shadows = false;
    take(s, &with);
    for (int i = 0; i < WIDE * WIDE; i++)
        expected[i / WIDE][i % WIDE] = model(&f, i % WIDE, i / WIDE);
    int counted[2] = {0}, wrong[2] = {0};
    for (int row = margin; row < WIDE - margin; row++)
        for (int column = margin; column < WIDE - margin; column++) {
            int full = without.pixels[row][column][0], shadowed = expected[row][column] & 1;
            if (full < 60 || !is_clear_cut(expected, column, row, margin))
                continue;
            counted[shadowed]++;
            /* Three percent of the light, which sRGB stretches in the dark. */
            wrong[shadowed] += shadowed ? with.pixels[row][column][0] > full / 5
                                        : with.pixels[row][column][0] < full - 4;
        }
    if (counted[0] < 5000 || counted[1] < 300 || wrong[0] > counted[0] / 500 ||
        wrong[1] > counted[1] / 100)
        fail_msg("at scale %g, %d of %d lit pixels are dark, and %d of %d dark ones are lit",
                 f.scale, wrong[0], counted[0], wrong[1], counted[1]);

    s->view.no_culling = true;
    take(s, &without);
    s->view.no_culling = false;
    assert_memory_equal(&with, &without, sizeof with);
    assert_true(vela_node_destroy(s->scene, f.root, NULL));
}

static const vela_vec3 eye = {3, 8, 12};

static void the_sun_is_right_at_any_scale(void **state)
{
    compare((field){*state, 1, {0}, eye, {-1, 1.2f, -0.4f}, .seed = 1}, 4);
    compare((field){*state, 0.001f, {0}, eye, {1, 1, 0.2f}, .seed = 2}, 4);
    compare((field){*state, 5000, {0}, eye, {-0.3f, 1, -1}, .seed = 3}, 4);
    compare((field){*state, 1, {9000, 50, -7000}, eye, {1, 1, -1}, .seed = 4}, 4);
    compare((field){*state, 1, {0}, eye, {0.5f, 0.7f, -1}, .seed = 14, .far = 22}, 4);
}

static void a_low_sun_leaves_no_acne(void **state)
{
    compare((field){*state, 1, {0}, eye, {-1, 0.3f, -0.2f}, .seed = 5}, 6);
    compare((field){*state, 1, {0}, eye, {0.3f, 0.4f, -1}, .seed = 6}, 4);
}

static void parallel_views_have_shadows(void **state)
{
    compare((field){*state, 1, {0}, {30, 40, 50}, {-1, 1, 0.3f}, .orthographic = true, 7}, 4);
}

static void spots_and_points_are_right_at_any_scale(void **state)
{
    compare((field){*state, 1, {0}, eye, {-6, 9, -3}, VELA_LIGHT_SPOT, .seed = 8}, 4);
    compare((field){*state, 1, {0}, eye, {0, 5, -2}, VELA_LIGHT_POINT, .seed = 9}, 5);
    compare((field){*state, 0.01f, {0}, eye, {2, 5, 0}, VELA_LIGHT_POINT, .seed = 10}, 5);
    compare((field){*state, 300, {0}, eye, {7, 8, 1}, VELA_LIGHT_SPOT, .seed = 11}, 4);
}

static void deferred_has_the_same_shadows(void **state)
{
    stage *s = *state;
    must(use_builtin_pipeline, "deferred");
    s->view.shadow_distance = 60;
    compare((field){s, 1, {0}, eye, {1, 0.8f, -0.4f}, .seed = 13}, 4);
    compare((field){s, 1, {0}, eye, {0, 5, -2}, VELA_LIGHT_POINT, .seed = 9}, 5);
}

/* A parallel camera that moves by whole pixels must see the same picture, shifted. */
static void edges_hold_still_as_the_camera_moves(void **state)
{
    static picture before, after;
    field f = {*state, 1, {0}, {0, 40, 30}, {-1, 1, 0.3f}, .orthographic = true, 12};
    build(&f);
    take(f.s, &before);
    for (int shift = 1; shift < 4; shift++) {
        vela_node_translate(f.s->scene, f.s->view.camera, (vela_vec3){view_height / WIDE, 0, 0});
        take(f.s, &after);
        int changed = 0;
        for (int row = 0; row < WIDE; row++)
            for (int column = shift; column < WIDE; column++)
                changed +=
                    abs(before.pixels[row][column][0] - after.pixels[row][column - shift][0]) > 6;
        assert_in_range(changed, 0, 30);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(the_sun_is_right_at_any_scale),
        picture_test(a_low_sun_leaves_no_acne),
        picture_test(parallel_views_have_shadows),
        picture_test(spots_and_points_are_right_at_any_scale),
        picture_test(deferred_has_the_same_shadows),
        picture_test(edges_hold_still_as_the_camera_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
