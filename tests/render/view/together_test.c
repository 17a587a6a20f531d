/* One scene with every feature in it, drawn in each of the ways that must not change its look. */
#include "tests/render/stage.h"

#include "render/shader/builtin.h"

#include <vela/animation.h>
#include <vela/batching.h>
#include <vela/camera.h>
#include <vela/canvas.h>
#include <vela/debug_draw.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>
#include <vela/sprite.h>

enum {
    INTERFACE = 2
};

static void add_camera(stage *s, vela_vec3 position, vela_camera camera)
{
    vela_node node = add_node(s, (vela_node_desc){.position = position, .camera = &camera});
    vela_node_look_at(s->scene, node, (vela_vec3){0});
}

static vela_node add_scenery(stage *s)
{
    vela_material materials[] = {matte(0.8f), matte(0.4f), matte(1),
                                 matte(1),    matte(0.6f), matte(1)};
    materials[1].clearcoat = materials[1].specular = 1;
    materials[1].sheen_color.x = 1;
    materials[2].base_color.w = 0.5f;
    materials[2].alpha_mode = VELA_ALPHA_BLEND;
    materials[3].alpha_mode = VELA_ALPHA_MASK;
    materials[3].slots[VELA_SLOT_BASE_COLOR].texture =
        make_texture(s, 2, 1, (uint8_t[]){255, 0, 0, 255, 255, 0, 0, 0});
    materials[4].emissive.y = 3;
    materials[5].transmission = 1;
    vela_node top = add_node(s, (vela_node_desc){0});
    vela_asset box = vela_mesh_box(s->assets, 0.6f, 0.6f, 0.3f, NULL);
    for (size_t kind = 0; kind < VELA_COUNT_OF(materials); kind++) {
        vela_asset material = make_material(s, materials[kind]);
        for (int i = 0; i < 3; i++)
            add_node(s, (vela_node_desc){.parent = top,
                                         .position = {0.71f * (float)kind - 1.8f,
                                                      1.13f * (float)(i - 1), 0.37f * (float)i},
                                         .scale = {i == 1 ? -1 : 1, 1, 1},
                                         .mesh = box,
                                         .material = material});
    }
    vela_node wall = show(s, square(), matte(0.7f));
    vela_node_set_transform(
        s->scene, wall, &(vela_transform){.position.z = -1, .rotation.w = 1, .scale = {8, 8, 1}});
    return top;
}

/* Its mesh is far out of view, and its joint brings it in. */
static void add_skinned(stage *s)
{
    static const vela_vec4 weights[] = {{1}, {1}, {1}, {1}};
    static const uint16_t indices[4][4];
    vela_primitive primitive = square();
    primitive.joints = *indices;
    primitive.weights = &weights->x;
    primitive.influence_count = 4;
    vela_material blue = matte(0);
    blue.base_color.z = 1;
    vela_node body = show(s, primitive, blue);
    vela_node_set_position(s->scene, body, (vela_vec3){500, 0, 0});
    vela_node joint = add_node(s, (vela_node_desc){.position = {0, 0, 2}});
    vela_affine bind = vela_affine_identity();
    vela_asset skin = vela_skin_create(s->assets, &(vela_skin){1, (uint32_t[]){0}, &bind}, NULL);
    assert_true(vela_node_set_skin(s->scene, body, skin, &joint, 1, NULL));
}

static void add_cameras_and_sprites(stage *s)
{
    vela_asset target = vela_texture_create_target(s->assets, SIDE, SIDE, NULL);
    add_camera(s, (vela_vec3){3, 1, 5}, (vela_camera){.target = target});
    add_camera(s, (vela_vec3){-2, 2, 6}, (vela_camera){.viewport = {0, 0, 0.375f, 0.375f}});
    add_camera(
        s, (vela_vec3){0, 0, 1},
        (vela_camera){
            .layers = INTERFACE, 1, VELA_CLEAR_DEPTH, .design_size = {4, 4}, .no_post = true});
    vela_node monitor = add_node(s, (vela_node_desc){.position = {1.25f, -1.25f, 0}});
    vela_node_set_sprite(s->scene, monitor, &(vela_sprite){{target}, .size = {1.5f, 1.5f}}, NULL);
    vela_node_set_layers(s->scene, monitor, INTERFACE, NULL);
    vela_node ghost = add_node(s, (vela_node_desc){.position = {-0.5f, -0.5f, 1.5f}});
    vela_node_set_sprite(s->scene, ghost,
                         &(vela_sprite){.color = {1, 1, 0, 0.5f}, {1, 1}, .lit = true}, NULL);
    vela_node_set_light_2d(s->scene, ghost, &(vela_light_2d){{1, 1, 1}}, NULL);
    vela_canvas *canvas = vela_canvas_create(s->renderer, &(vela_canvas_desc){.keep = true}, NULL);
    vela_draw_text(canvas, (vela_vec2){18, 0}, &(vela_text_style){.size = 10}, "ok");
}

static vela_node add_everything(stage *s)
{
    s->view.samples = 4;
    s->view.tone_mapping = VELA_TONE_MAPPING_AGX;
    s->view.ambient.color = (vela_vec3){0.1f, 0.1f, 0.1f};
    s->view.fog.density = 0.02f;
    s->view.bloom = 0.2f;
    s->view.complete = true;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 2}, (vela_vec3){1, 1, 3});
    add_light(s, (vela_light){VELA_LIGHT_POINT, {1, 1, 1}, 9, 9, .shadow = VELA_SHADOW_ON},
              (vela_vec3){-1, 0, 4});
    add_skinned(s);
    add_cameras_and_sprites(s);
    return add_scenery(s);
}

static void pipelines_batching_and_culling_change_nothing(void **state)
{
    stage *s = *state;
    uint8_t plain[sizeof s->pixels];
    vela_node scenery = add_everything(s);
    s->view.no_culling = true;
    draw(s);
    memcpy(plain, s->pixels, sizeof plain);
    vela_vec4 skinned = color_at(s, 0.2f, 0.2f);
    assert_true(skinned.z > 0.2f && skinned.z > 2 * skinned.x);

    s->view.no_culling = false;
    assert_true(vela_node_set_static(s->scene, scenery, true, NULL));
    for (int way = 0; way < 8; way++) {
        must(use_builtin_pipeline, way & 2 ? "deferred" : "forward");
        must(set_switch, "prepass", way & 1);
        s->view.culling = way & 4 ? VELA_CULLING_GPU : VELA_CULLING_CPU;
        for (int frame = 0; frame < 2; frame++) {
            draw(s);
            assert_picture_near(s, plain, 6);
        }
    }
}

static void a_games_defines_leave_room_for_velas(void **state)
{
    stage *s = *state;
    for (int i = 0; i <= VELA_MOST_OWN_FEATURES; i++) {
        char name[16];
        snprintf(name, sizeof name, "OWN_%d", i);
        vela_pass_desc pass = {name, .queue = "/blend", .defines = name, .colors = {{"light"}}};
        vela_error error = {0};
        bool ok =
            vela_renderer_add_pass(s->renderer, &pass, (vela_place){.after = "scene"}, &error) &&
            try_to_draw(s, &error);
        assert_int_equal(ok, i < VELA_MOST_OWN_FEATURES);
        if (!ok)
            assert_error(error, VELA_ERROR_LIMIT, "room for 17 defines");
        vela_renderer_remove_pass(s->renderer, name, NULL);
    }
    must(use_builtin_pipeline, "deferred");
    add_everything(s);
    draw(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(pipelines_batching_and_culling_change_nothing),
        picture_test(a_games_defines_leave_room_for_velas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
