/* Pictures of cameras, lights and the settings of a view. */
#include "tests/render/stage.h"

#include <math.h>
#include <vela/effect.h>
#include <vela/shapes.h>

static void set_camera(stage *s, vela_camera camera)
{
    vela_component_set(vela_scene_graph(s->scene), s->view.camera,
                       vela_scene_builtins(s->scene)->camera, &camera, NULL);
}

static void lights_are_in_the_units_of_gltf(void **state)
{
    stage *s = *state;
    show(s, square(), matte(0.5f));
    vela_node light = add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 0.5f, 0}, VELA_PI},
                                (vela_vec3){3, 0, 4});
    draw(s);
    assert_color(s, 0, 0, 0.4f, 0.2f, 0);
    vela_node_set_enabled(s->scene, light, false, NULL);

    /* Two metres away, with half of its range to go. */
    light = add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 4 * VELA_PI, 4},
                      (vela_vec3){0, 0, 2});
    draw(s);
    assert_grey(s, 0, 0, 0.5f * 15 / 16);
    vela_node_destroy(s->scene, light, NULL);

    add_light(s, (vela_light){VELA_LIGHT_SPOT, {1, 1, 1}, 4 * VELA_PI, 0, 0.1f, 0.3f},
              (vela_vec3){0, 0, 2});
    draw(s);
    assert_grey(s, 0, 0, 0.5f);
    assert_grey(s, 0.8f, 0, 0);
}

static void every_one_of_many_lights_counts(void **state)
{
    stage *s = *state;
    show(s, square(), matte(1));
    for (int i = 0; i < 1000; i++)
        add_light(s,
                  (vela_light){i % 2 ? VELA_LIGHT_POINT : VELA_LIGHT_DIRECTIONAL,
                               {1, 1, 1},
                               (i % 2 ? 25 : 1) * VELA_PI / 2000},
                  (vela_vec3){0, 0, 5});
    vela_node lost =
        add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 1}, (vela_vec3){0, 0, 1});
    vela_node_set_position(s->scene, lost, (vela_vec3){NAN, 0, 0});
    draw(s);
    assert_grey(s, 0, 0, 0.5f);
}

static void the_default_sun_yields_to_a_directional_light(void **state)
{
    stage *s = *state;
    s->view.no_default_sun = false;
    show(s, square(), matte(1));
    draw(s);
    assert_true(color_at(s, 0, 0).x > 0.2f);
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {0, 0, 1}, VELA_PI}, (vela_vec3){0, 0, 1});
    draw(s);
    assert_color(s, 0, 0, 0, 0, 1);
}

static void with_no_settings_a_mirror_shows_the_sky(void **state)
{
    stage *s = *state;
    vela_material mirror = vela_material_default();
    mirror.metallic = 1;
    mirror.roughness = 0;
    add_node(s, (vela_node_desc){.mesh = vela_mesh_sphere(s->assets, 1.5f, NULL),
                                 .material = make_material(s, mirror)});
    s->view = (vela_view){SIDE, SIDE};
    draw(s);
    vela_vec4 sky = color_at(s, -1.9f, 1.9f), ground = color_at(s, -1.9f, -1.9f);
    vela_vec4 above = color_at(s, 0.2f, 1), below = color_at(s, 0.2f, -1);
    assert_true(sky.w == 1 && sky.z > sky.x && sky.z > 1.5f * ground.z && ground.z > 0.05f);
    assert_true(above.z > above.x && above.z > 2 * below.z && below.z > 0.05f);
}

static void a_transparent_background_gives_true_edges(void **state)
{
    stage *s = *state;
    s->view.background.enabled = false;
    s->view.no_sky = true;
    s->view.samples = 0;
    vela_node_set_position(s->scene, show(s, square(), unlit(0.5f, 0, 1, 1)),
                           (vela_vec3){-1 + 2.0f / SIDE, 1, 0});
    vela_node_set_position(s->scene, show(s, square(), unlit(0, 0.5f, 0, 0.25f)),
                           (vela_vec3){0, -1, 0});
    draw(s);
    assert_true(color_at(s, -1, 1).w == 1 && color_at(s, 1, 1).w == 0);
    assert_color(s, 0.05f, 1, 0.5f, 0, 1);
    assert_float_equal(color_at(s, 0.05f, 1).w, 0.5f, 0.01f);
    assert_color(s, 0, -1, 0, 0.5f, 0);
    assert_float_equal(color_at(s, 0, -1).w, 0.25f, 0.01f);
}

static void tone_mapping_spares_the_background(void **state)
{
    stage *s = *state;
    s->view.tone_mapping = VELA_TONE_MAPPING_NEUTRAL;
    s->view.background.color = (vela_vec3){1, 0.1f, 0.1f};
    vela_material glowing = matte(0);
    glowing.emissive = (vela_vec3){4, 0, 0};
    vela_node_translate(s->scene, show(s, square(), glowing), (vela_vec3){-1, 0, 0});
    glowing.emissive = (vela_vec3){0.54f, 0.34f, 0.14f};
    vela_node_translate(s->scene, show(s, square(), glowing), (vela_vec3){1, 0, 0});
    draw(s);
    assert_color(s, 0, 1.5f, 1, 0.1f, 0.1f);
    assert_color(s, 1, 0, 0.5f, 0.3f, 0.1f);
    assert_color(s, -1, 0, 0.983f, 0.306f, 0.306f);
}

static void unlit_colours_are_shown_as_they_are(void **state)
{
    stage *s = *state;
    s->view.tone_mapping = VELA_TONE_MAPPING_NEUTRAL;
    vela_node_translate(s->scene, show(s, square(), unlit(1, 0.2f, 0.04f, 1)),
                        (vela_vec3){-1, 0, 0});
    vela_node_translate(s->scene, show(s, square(), unlit(4, 0, 0, 1)), (vela_vec3){1, 0, 0});
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        draw(s);
        assert_color(s, -1, 0, 1, 0.2f, 0.04f);
        assert_true(color_at(s, -1, 0).w == 1);
        assert_color(s, 1, 0, 0.983f, 0.306f, 0.306f);
    }
}

static void added_light_shows_over_a_flat_background(void **state)
{
    stage *s = *state;
    s->view.background.color = (vela_vec3){0, 0, 0.5f};
    vela_material flame = unlit(0.5f, 0.25f, 0, 1);
    flame.effect = vela_effect_create(
        s->assets, &(vela_effect_desc){.settings = "program: vela/unlit.shader\nblend: add"}, NULL);
    show(s, square(), flame);
    vela_node_translate(s->scene, show(s, square(), unlit(0, 0, 0, 0.1f)), (vela_vec3){1, 0, -1});
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        draw(s);
        assert_color(s, -0.5f, 0, 0.5f, 0.25f, 0.5f);
        assert_color(s, 0.5f, 0, 0.5f, 0.25f, 0.45f);
    }
}

static void depth_has_no_limit_unless_one_is_set(void **state)
{
    stage *s = *state;
    for (int i = 0; i < 2; i++) {
        vela_node wall = show(s, square(), unlit((float)i, (float)!i, 0, 1));
        vela_node_set_scale(s->scene, wall, (vela_vec3){1e7f, 1e7f, 1});
        vela_node_set_position(s->scene, wall, (vela_vec3){0, 0, -2e7f - 1000 * (float)i});
    }
    set_camera(s, (vela_camera){0});
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    assert_color(s, 1, 0, 0, 1, 0);
    assert_grey(s, 1.2f, 0, 0);
    set_camera(s, (vela_camera){.far_distance = 1e7f});
    draw(s);
    assert_grey(s, 0, 0, 0);
}

static void the_camera_is_the_first_enabled_or_else_faces_the_origin(void **state)
{
    stage *s = *state;
    show(s, square(), unlit(1, 1, 1, 1));
    vela_node first = s->view.camera;
    vela_node second =
        add_node(s, (vela_node_desc){.position = {9, 0, 10}, .camera = &(vela_camera){0, 4}});
    s->view.camera = (vela_node){0};
    draw(s);
    assert_grey(s, 0.9f, 0.9f, 1);
    vela_node_set_enabled(s->scene, first, false, NULL);
    draw(s);
    assert_grey(s, 0, 0, 0);
    vela_node_destroy(s->scene, second, NULL);
    draw(s);
    assert_grey(s, 0, 0, 1);
    assert_grey(s, 0.9f, 0.9f, 0);
}

static void a_camera_sees_only_its_layers(void **state)
{
    stage *s = *state;
    vela_node node = show(s, square(), unlit(1, 1, 1, 1));
    set_camera(s, (vela_camera){.orthographic_height = 4, .layers = 6});
    draw(s);
    assert_grey(s, 0, 0, 0);
    vela_node_set_layers(s->scene, node, 12, NULL);
    draw(s);
    assert_grey(s, 0, 0, 1);
}

static void assert_refused(stage *s, vela_error_code code, const char *words)
{
    vela_error error = {0};
    assert_false(try_to_draw(s, &error));
    assert_error(error, code, words);
}

static void a_view_that_cannot_be_drawn_is_named(void **state)
{
    stage *s = *state;
    vela_error error = {0};
    assert_false(vela_renderer_read_pixels(s->renderer, s->pixels, sizeof s->pixels, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "no frame");
    vela_view good = s->view;
    s->view.width = 0;
    assert_refused(s, VELA_ERROR_ARGUMENT, "0x32");
    s->view.width = 1 << 20;
    assert_refused(s, VELA_ERROR_LIMIT, "limit");
    s->view.width = SIDE + 1;
    assert_refused(s, VELA_ERROR_ARGUMENT, "needs 4224 bytes");

    s->view = good;
    s->view.camera = add_node(s, (vela_node_desc){.name = "Eye"});
    assert_refused(s, VELA_ERROR_ARGUMENT, "/Eye: it has no camera");
    set_camera(s, (vela_camera){.near_distance = 2, .far_distance = 1});
    assert_refused(s, VELA_ERROR_ARGUMENT, "far distance");
    set_camera(s, (vela_camera){.field_of_view = 60});
    assert_refused(s, VELA_ERROR_ARGUMENT, "radians");
    set_camera(s, (vela_camera){0});
    vela_node_set_scale(s->scene, s->view.camera, (vela_vec3){1, 0, 1});
    assert_refused(s, VELA_ERROR_ARGUMENT, "scaled to nothing");
    vela_node_destroy(s->scene, s->view.camera, NULL);
    assert_refused(s, VELA_ERROR_HANDLE, "camera");
    s->view = good;
    draw(s);
}

static void *find_nothing(const char *name)
{
    (void)name;
    return NULL;
}

static const char *old_string(unsigned name)
{
    const unsigned version = 0x1f02;
    return name == version ? "2.1 Old" : "Elderly";
}

static void *find_old_driver(const char *name)
{
    return strcmp(name, "glGetString") == 0 ? (void *)old_string : NULL;
}

static void an_old_driver_is_named(void **state)
{
    stage *s = *state;
    vela_error error = {0};
    assert_null(vela_renderer_create(&(vela_renderer_desc){s->scene, find_nothing}, &error));
    assert_error(error, VELA_ERROR_UNSUPPORTED, "no current context");
    assert_null(vela_renderer_create(&(vela_renderer_desc){s->scene, find_old_driver}, &error));
    assert_error(error, VELA_ERROR_UNSUPPORTED, "found 2.1 Old on Elderly");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(lights_are_in_the_units_of_gltf),
        picture_test(every_one_of_many_lights_counts),
        picture_test(the_default_sun_yields_to_a_directional_light),
        picture_test(with_no_settings_a_mirror_shows_the_sky),
        picture_test(a_transparent_background_gives_true_edges),
        picture_test(tone_mapping_spares_the_background),
        picture_test(unlit_colours_are_shown_as_they_are),
        picture_test(added_light_shows_over_a_flat_background),
        picture_test(depth_has_no_limit_unless_one_is_set),
        picture_test(the_camera_is_the_first_enabled_or_else_faces_the_origin),
        picture_test(a_camera_sees_only_its_layers),
        picture_test(a_view_that_cannot_be_drawn_is_named),
        scene_test(an_old_driver_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
