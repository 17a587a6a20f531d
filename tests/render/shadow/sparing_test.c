/* What a sun's maps leave out must not show. */
#include <math.h>
#include <string.h>
#include <vela/shapes.h>

#include "render/shadow/footprint.h"
#include "tests/render/stage.h"

static vela_vec3 anywhere(uint64_t *seed, float reach)
{
    vela_vec3 point;
    point.x = random_between(seed, -reach, reach);
    point.y = random_between(seed, -reach, reach);
    point.z = random_between(seed, -reach, reach);
    return point;
}

static bool holds(const vela_frustum *frustum, vela_vec3 point)
{
    bool inside = true;
    for (const vela_vec4 *p = frustum->planes; p < frustum->planes + 6; p++)
        inside &= p->x * point.x + p->y * point.y + p->z * point.z + p->w >= 0;
    return inside;
}

static bool lies_in(vela_box box, vela_vec3 p, float slack)
{
    return p.x >= box.min.x - slack && p.y >= box.min.y - slack && p.z >= box.min.z - slack &&
           p.x <= box.max.x + slack && p.y <= box.max.y + slack && p.z <= box.max.z + slack;
}

static void a_footprint_bounds_the_points_that_all_share(void **state)
{
    (void)state;
    const vela_mat4 map = {
        {{0.8f, -0.6f, 0, 0}, {0.6f, 0.8f, 0, 0}, {0, 0, 0.5f, 0}, {0, 0, 0.5f, 1}}};
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        vela_frustum view = {0};
        for (int i = 0; i < 4 + round % 3; i++) {
            vela_vec3 way = vela_vec3_normalize(anywhere(&seed, 1));
            view.planes[i] = (vela_vec4){way.x, way.y, way.z, random_between(&seed, 0.3f, 1)};
        }
        vela_box scene = {{-2, -0.4f, -0.7f}, {random_between(&seed, 0.3f, 2), 2, 2}};
        vela_box found = vela_shadow_footprint(&map, &view, scene, 0), sampled = vela_box_empty();
        for (int i = 0; i < 100000; i++) {
            vela_vec3 p = anywhere(&seed, 1.5f);
            vela_vec3 clip = {0.8f * p.x + 0.6f * p.y, 0.8f * p.y - 0.6f * p.x, 0.5f * p.z + 0.5f};
            if (holds(&view, p) && lies_in(scene, p, 0) &&
                lies_in((vela_box){{-1, -1, 0}, {1, 1, 1}}, clip, 0))
                sampled = vela_box_union(sampled, (vela_box){clip, clip});
        }
        assert_true(lies_in(found, sampled.min, 1e-4f) && lies_in(found, sampled.max, 1e-4f));
        assert_true(lies_in(sampled, found.min, 0.3f) && lies_in(sampled, found.max, 0.3f));
    }
    vela_box apart = {{5, 5, 5}, {6, 6, 6}};
    assert_true(vela_box_is_empty(vela_shadow_footprint(&map, &(vela_frustum){0}, apart, 0.1f)));
}

/* Returns how many casters were drawn for each object in view. */
static float scatter_and_compare(stage *s, float size, vela_vec3 sun)
{
    uint64_t seed = 2;
    vela_node root = add_node(s, (vela_node_desc){0});
    vela_node_desc desc = {.parent = root,
                           .scale = {400, 0.1f, 400},
                           .mesh = vela_mesh_box(s->assets, 1, 1, 1, NULL),
                           .material = make_material(s, matte(1))};
    add_node(s, desc);
    desc.scale = (vela_vec3){size, size, size};
    for (int i = 0; i < 2000; i++) {
        desc.position = anywhere(&seed, 120);
        desc.position.y = random_between(&seed, 0.5f, 4);
        add_node(s, desc);
    }
    vela_node light = add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 3}, sun);
    s->view.camera = add_node(
        s, (vela_node_desc){.parent = root, .position = {9, 20, 60}, .camera = &(vela_camera){0}});
    vela_node_look_at(s->scene, s->view.camera, (vela_vec3){0});

    uint8_t whole[sizeof s->pixels];
    s->view.no_culling = true;
    draw(s);
    memcpy(whole, s->pixels, sizeof whole);
    s->view.no_culling = false;
    for (int on_cpu = 0; on_cpu < 2; on_cpu++) {
        s->view.culling = on_cpu ? VELA_CULLING_CPU : VELA_CULLING_GPU;
        draw(s);
        assert_picture_near(s, whole, 0);
    }
    vela_render_statistics counts = vela_renderer_statistics(s->renderer);
    assert_true(counts.shadow_maps > 2);
    assert_true(vela_node_destroy(s->scene, root, NULL) &&
                vela_node_destroy(s->scene, light, NULL));
    return (float)counts.shadow_casters / (float)counts.visible_objects;
}

/* Margins are wide in maps this small. With no hole in the coarser ones, it is above 3.5. */
static void a_caster_is_seldom_drawn_in_two_cascades(void **state)
{
    assert_true(scatter_and_compare(*state, 2, (vela_vec3){1, 2, 0.5f}) < 2.2f);
    assert_true(scatter_and_compare(*state, 2, (vela_vec3){-0.3f, 0.6f, -1}) < 2.2f);
}

static void casters_between_texels_are_not_drawn(void **state)
{
    assert_true(scatter_and_compare(*state, 0.15f, (vela_vec3){1, 2, 0.5f}) < 0.8f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_footprint_bounds_the_points_that_all_share),
        picture_test(a_caster_is_seldom_drawn_in_two_cascades),
        picture_test(casters_between_texels_are_not_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
