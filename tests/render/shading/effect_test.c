/* Draws with users' programs, modules, state and values. */
#include <vela/effect.h>
#include <vela/loading.h>
#include <vela/pipeline.h>

#include "tests/render/stage.h"

#include <math.h>
#include <stdio.h>

#define VERTEX "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); }"
#define PAINT(declarations, color)                                                                 \
    declarations "\nout vec4 result;\nvoid main() { result = " color "; }"

static vela_material with_effect(stage *s, vela_effect_desc desc)
{
    vela_material material = matte(1);
    material.effect = make_effect(s, desc);
    return material;
}

static vela_material painting(stage *s, const char *fragment, const char *settings)
{
    return with_effect(s, (vela_effect_desc){"paint", VERTEX, fragment, .settings = settings});
}

static void set_global(stage *s, const char *path, const float *numbers, uint32_t count)
{
    assert_true(vela_renderer_set_value(s->renderer, path, numbers, count, NULL));
}

static void expect_warnings(stage *s, int count)
{
    assert_int_equal(s->warnings, count);
    s->warnings = 0;
}

static void each_attribute_and_built_in_value_arrives(void **state)
{
    stage *s = *state;
    static const char *const truths[] = {
        "vela_color == vec4(0.5, 0.25, 0.0, 1.0) && vela_uv3 == vec2(3.0, 4.0) && vela_uv1 == "
        "vec2(0.0)",
        "vela_joint_indices == uvec4(1, 2, 300, 4) && vela_joint_weights == vec4(0.5, 0.25, 0.25, "
        "0.0)",
        "near(vela_bitangent, vec3(0.0, -1.0, 0.0)) && near(vela_tangent.xyz, vec3(1.0, 0.0, 0.0))",
        "near((vela_model_view * vec4(1.0)).xyz, vec3(2.0, 2.0, -8.0))",
        "near((vela_projection * vela_view * vela_model * vec4(1.0)).xyz, (vela_mvp * "
        "vec4(1.0)).xyz)",
        "near(normalize(vela_normal_matrix * vela_normal), vec3(0.0, 0.0, 1.0))",
        "near(vec3(vela_time, vela_sin_time, vela_cos_time), vec3(2.0, sin(2.0), cos(2.0)))",
        "vela_ambient == vec3(0.25) && vela_random != vec4(0.0) && floor(vela_random) == vec4(0.0)",
        "textureLod(vela_texture0, vec2(0.5), 0.0).g == 0.0 && textureLod(vela_texture3, "
        "vec2(0.5), 0.0).g == 1.0 && THREE == 3",
    };
    vela_vec4 colors[4], tangents[4];
    vela_vec2 uvs[4];
    uint16_t joints[4][8] = {0};
    float weights[4][8] = {0};
    for (int i = 0; i < 4; i++) {
        colors[i] = (vela_vec4){0.5f, 0.25f, 0, 1};
        tangents[i] = (vela_vec4){1, 0, 0, -1};
        uvs[i] = (vela_vec2){3, 4};
        memcpy(joints[i], (uint16_t[]){1, 2, 300, 4}, 4 * sizeof(uint16_t));
        memcpy(weights[i], (float[]){0.5f, 0.25f, 0.25f, 0}, 4 * sizeof(float));
    }
    vela_primitive primitive = square();
    primitive.colors = colors, primitive.tangents = tangents, primitive.uvs[3] = uvs;
    primitive.influence_count = 8, primitive.joints = joints[0], primitive.weights = weights[0];
    s->view.time = 2;
    s->view.ambient.color = (vela_vec3){0.25f, 0.25f, 0.25f};
    for (size_t i = 0; i < VELA_COUNT_OF(truths); i++) {
        char vertex[512];
        snprintf(
            vertex, sizeof vertex,
            "out float holds;\nbool near(vec3 a, vec3 b) { return distance(a, b) < 0.01; }\n"
            "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); holds = float(%s); }",
            truths[i]);
        vela_material material =
            with_effect(s, (vela_effect_desc){.vertex = vertex,
                                              PAINT("in float holds;", "vec4(holds)"),
                                              .defines = (const char *[]){"THREE=3", NULL}});
        material.slots[0].texture = make_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 255});
        vela_node node = show(s, primitive, material);
        draw(s);
        if (color_at(s, 0.5f, 0.5f).x != 1)
            fail_msg("not so: %s", truths[i]);
        vela_node_destroy(s->scene, node, NULL);
    }
}

static void a_module_joins_the_library_with_its_own_values_and_texture(void **state)
{
    stage *s = *state;
    const vela_shader_file files[] = {
        {"shift.glsl", "#pragma module vertex\nuniform float shift;\n"
                       "void shift(inout vec3 position) { position.x += shift; }"},
        {"stain.glsl", "uniform sampler2D stain;\nuniform vec3 tint = vec3(0.5);\n"
                       "#pragma module fragment\n"
                       "void dye(in vec2 uv0, inout vec4 base_color)\n"
                       "{ base_color.rgb *= tint * texture(stain, uv0).rgb; }\n"
                       "#pragma module fragment SWAP\n"
                       "void swap(inout vec4 base_color) { base_color = base_color.bgra; }"},
        {0}};
    vela_material material = with_effect(
        s, (vela_effect_desc){.files = files,
                              .settings = "modules: [shift.glsl, vela/surface.shader, stain.glsl, "
                                          "vela/finish.glsl, vela/pbr.glsl, vela/output.glsl]"});
    s->view.ambient.color = (vela_vec3){1, 1, 1};
    vela_asset asset = make_material(s, material);
    add_node(s, (vela_node_desc){.mesh = make_mesh(s, square()), .material = asset});
    draw(s);
    assert_grey(s, 0, 0, 0.5f);

    const vela_material_value values[] = {
        {"shift", 1, {0.75f}},
        {"tint", 3, {1, 0.5f, 1}},
        {"SWAP"},
        {"stain", .texture = make_texture(s, 1, 1, (uint8_t[]){128, 255, 0, 255}), .linear = true},
        {"missing", 1},
        {"tint", 2}};
    material.values = values, material.value_count = VELA_COUNT_OF(values);
    assert_true(vela_material_replace(s->assets, asset, &material, NULL));
    draw(s);
    draw(s);
    expect_warnings(s, 2);
    assert_grey(s, 0, 0, 0);
    assert_color(s, 0.75f, 0, 0, 0.5f, 0.5f);
}

static void toon_has_flat_bands_beside_pbr_and_unlit(void **state)
{
    stage *s = *state;
    const char *const programs[] = {"program: vela/toon.shader", "program: vela/pbr.shader",
                                    "program: vela/unlit.shader"};
    for (int i = 0; i < 3; i++)
        add_node(s, (vela_node_desc){
                        .position = {1.25f * (float)(i - 1), 0, 0},
                        .mesh = make_mesh(s, square()),
                        .material = make_material(
                            s, with_effect(s, (vela_effect_desc){.settings = programs[i]}))});
    for (int i = 0; i < 4; i++) {
        float cosine = 0.15f + 0.25f * (float)i;
        vela_node sun = add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI},
                                  (vela_vec3){sqrtf(1 - cosine * cosine), 0, cosine});
        draw(s);
        assert_grey(s, -1.25f, 0, i < 2 ? 0.5f : 1);
        assert_grey(s, 0, 0, cosine);
        assert_grey(s, 1.25f, 0, 1);
        vela_node_destroy(s->scene, sun, NULL);
    }
}

static void an_effect_chooses_its_state_and_queue(void **state)
{
    stage *s = *state;
    const struct {
        const char *settings;
        float depth, expected;
    } cases[] = {{"", 1, 0.25f},
                 {"blend: add", 1, 0.75f},
                 {"blend: alpha", 1, 0.5f},
                 {"blend: multiply", 1, 0.375f},
                 {"cull: front", 1, 0.5f},
                 {"queue: /solid/late", -1, 0.5f},
                 {"queue: /solid/late\ndepth: ignore", -1, 0.25f},
                 {"queue: /undrawn", 1, 0.5f}};
    assert_true(vela_renderer_add_queue(s->renderer, &(vela_queue_desc){"/solid/late"}, NULL) &&
                vela_renderer_add_queue(s->renderer, &(vela_queue_desc){"/undrawn"}, NULL));
    show(s, square(), unlit(0.5f, 0.5f, 0.5f, 1));
    const char *fragment = PAINT("", "vec4(vec3(0.25), 0.5)");
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_node node = show(s, square(), painting(s, fragment, cases[i].settings));
        vela_node_set_position(s->scene, node, (vela_vec3){0, 0, cases[i].depth});
        draw(s);
        assert_grey(s, 0, 0, cases[i].expected);
        vela_node_destroy(s->scene, node, NULL);
    }
    vela_error error;
    show(s, square(), painting(s, fragment, "queue: /lost"));
    assert_false(try_to_draw(s, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "paint.effect: there is no render queue at /lost");
}

static void arrays_have_defaults(void **state)
{
    stage *s = *state;
    show(s, square(),
         painting(s,
                  PAINT("uniform float a[2] = float[](1.0, 0.25), b[1] = float[1](0.5);\n"
                        "frame uniform vec2 c[2] = {vec2(0.0), vec2(1.0, 0.75)};",
                        "vec4(a[1], b[0], c[1].y, 1.0)"),
                  ""));
    draw(s);
    assert_color(s, 0, 0, 0.25f, 0.5f, 0.75f);
}

static void globals_reach_frames_and_passes_by_path(void **state)
{
    stage *s = *state;
    show(s, square(),
         painting(
             s,
             PAINT("frame uniform float fog_far_density = 0.25; pass uniform float gain = 0.5;\n"
                   "frame uniform int steps[2];",
                   "vec4(fog_far_density, gain, steps[1] / 4.0, 1.0)"),
             ""));
    draw(s);
    assert_color(s, 0, 0, 0.25f, 0.5f, 0);
    set_global(s, "/fog/far_density", &(float){1}, 1);
    set_global(s, "/gain", &(float){0.25f}, 1);
    set_global(s, "/steps", (float[]){1, 3}, 2);
    draw(s);
    assert_color(s, 0, 0, 1, 0.25f, 0.75f);
    set_global(s, "/solid/gain", &(float){1}, 1);
    set_global(s, "/fog/far_density", (float[]){1, 1}, 2);
    draw(s);
    draw(s);
    expect_warnings(s, 1);
    assert_color(s, 0, 0, 0.25f, 1, 0.75f);

    float numbers[2] = {0};
    assert_int_equal(vela_renderer_value(s->renderer, "/steps", numbers, 1), 2);
    assert_true(numbers[0] == 1 && numbers[1] == 0);
    const char *const refused[][2] = {
        {"fog", "not a path"},
        {"/a//b", "not a path"},
        {"/vela/time", "the renderer's"},
        {"/fog", "is a group"},
        {"/gain/more", "within the value /gain"},
        {"/fog_far/density", "would both be the uniform fog_far_density"}};
    for (size_t i = 0; i < VELA_COUNT_OF(refused); i++) {
        vela_error error;
        assert_false(vela_renderer_set_value(s->renderer, refused[i][0], numbers, 1, &error));
        assert_error(error, error.code, refused[i][1]);
    }
    assert_false(vela_renderer_set_value(s->renderer, "/gain", &(float){NAN}, 1, NULL));
}

/* Thousands of rows, of which two far apart change in each frame. */
static void values_reach_rows_that_lie_far_apart(void **state)
{
    stage *s = *state;
    vela_asset asset = make_material(s, unlit(0, 0, 0, 1)), mesh = make_mesh(s, square());
    vela_node nodes[3000];
    for (int i = 0; i < 3000; i++) {
        int column = i / 1400;
        vela_vec3 at = {(float)column - 1, i % 1400 ? 100 : 0, 0};
        nodes[i] = add_node(s, (vela_node_desc){.position = at, .mesh = mesh, .material = asset});
        assert_true(
            vela_node_set_value(s->scene, nodes[i], "base_color", (float[]){0, 1, 0}, 3, NULL));
    }
    for (int frame = 0; frame < 3; frame++) {
        float red[] = {0.25f * (float)(frame + 1), 0, 0};
        assert_true(vela_node_set_value(s->scene, nodes[0], "base_color", red, 3, NULL));
        assert_true(vela_node_set_value(s->scene, nodes[2800], "base_color", red, 3, NULL));
        draw(s);
        assert_color(s, -1, 0, red[0], 0, 0);
        assert_color(s, 0, 0, 0, 1, 0);
        assert_color(s, 1, 0, red[0], 0, 0);
    }
}

static void nodes_override_values_within_one_draw_call(void **state)
{
    stage *s = *state;
    vela_material material =
        painting(s,
                 PAINT("#include <vela/material.glsl>\ninstance uniform float glow;",
                       "vela_base_color + vec4(0.0, 0.0, glow, 0.0)"),
                 "");
    material.base_color = (vela_vec4){0.5f, 0, 0, 1};
    vela_asset asset = make_material(s, material), mesh = make_mesh(s, square());
    vela_node nodes[3];
    for (int i = 0; i < 3; i++)
        nodes[i] = add_node(
            s, (vela_node_desc){.position = {(float)i - 1, 0, 0}, .mesh = mesh, .material = asset});
    assert_true(vela_node_set_value(s->scene, nodes[0], "base_color", (float[]){0, 1, 0}, 3, NULL));
    long allocations = 0;
    for (int frame = 0; frame < 200; frame++) {
        float glow = (float)frame / 199;
        assert_true(vela_node_set_value(s->scene, nodes[1], "glow", &glow, 1, NULL));
        set_global(s, "/wind", &glow, 1);
        s->view.time = frame;
        draw(s);
        assert_color(s, 0, 0, 0.5f, 0, glow);
        allocations = frame == 2 ? s->memory.allocations : allocations;
    }
    assert_int_equal(s->memory.allocations, allocations);
    assert_int_equal(vela_renderer_statistics(s->renderer).compiled_programs, 1);
    assert_int_equal(vela_renderer_statistics(s->renderer).draw_calls, 1);
    assert_color(s, -1, 0, 0, 1, 0);
    assert_color(s, 1, 0, 0.5f, 0, 0);

    material.base_color.x = 1;
    assert_true(vela_material_replace(s->assets, asset, &material, NULL));
    draw(s);
    assert_color(s, 0, 0, 1, 0, 1);
    assert_true(vela_node_set_value(s->scene, nodes[0], "base_color", NULL, 0, NULL));
    draw(s);
    assert_color(s, -1, 0, 1, 0, 0);

    for (int i = 0; i <= VELA_MAX_NODE_VALUES; i++)
        assert_int_equal(vela_node_set_value(s->scene, nodes[2], (char[]){(char)('a' + i), 0},
                                             &(float){1}, 1, NULL),
                         i < VELA_MAX_NODE_VALUES);
    assert_false(vela_node_set_value(s->scene, s->view.camera, "glow", &(float){1}, 1, NULL));
}

static void replace(stage *s, vela_asset effect, const char *fragment)
{
    assert_true(vela_effect_replace(s->assets, effect,
                                    &(vela_effect_desc){"paint", VERTEX, fragment}, NULL));
}

static void a_fault_shows_its_line_and_the_last_good_version_draws(void **state)
{
    stage *s = *state;
    const char *broken = PAINT("uniform float red;\n// Nothing yet.", "vec4(blue)");
    vela_material material = painting(s, broken, "");
    material.values = &(vela_material_value){"red", 1, {0.5f}}, material.value_count = 1;
    vela_node node = show(s, square(), material);
    assert_true(vela_node_set_value(s->scene, node, "green", &(float){1}, 1, NULL));
    for (int frame = 0; frame < 3; frame++) {
        vela_error error;
        assert_false(try_to_draw(s, &error));
        assert_error(error, VELA_ERROR_FORMAT, "paint.frag:4: error");
    }
    assert_int_equal(vela_renderer_statistics(s->renderer).compiled_programs, 1);

    replace(s, material.effect, PAINT("uniform float red;", "vec4(red, 0.0, 0.0, 1.0)"));
    draw(s);
    assert_color(s, 0, 0, 0.5f, 0, 0);
    const char *const faults[] = {broken, "",
                                  PAINT("in float never_written;", "vec4(never_written)")};
    for (size_t i = 0; i < VELA_COUNT_OF(faults); i++) {
        replace(s, material.effect, faults[i]);
        for (int frame = 0; frame < 3; frame++) {
            draw(s);
            assert_color(s, 0, 0, 0.5f, 0, 0);
        }
        expect_warnings(s, 1);
    }

    assert_true(vela_effect_replace(
        s->assets, material.effect,
        &(vela_effect_desc){.settings = "program: vela/toon.shader\nqueue: /lost"}, NULL));
    draw(s);
    draw(s);
    expect_warnings(s, 1);
    assert_color(s, 0, 0, 0.5f, 0, 0);

    replace(s, material.effect,
            PAINT("uniform mat4 moves_the_rest; uniform float green, red;",
                  "vec4(red, green, 0.0, 1.0)"));
    draw(s);
    assert_true(color_at(s, 0, 0).x > 0.45f);
    draw(s);
    assert_color(s, 0, 0, 0.5f, 1, 0);
}

static void a_material_edited_to_have_a_faulty_effect_turns_magenta(void **state)
{
    stage *s = *state;
    vela_asset asset = make_material(s, unlit(0, 1, 0, 1));
    add_node(s, (vela_node_desc){.mesh = make_mesh(s, square()), .material = asset});
    const vela_material faulty[] = {
        with_effect(s, (vela_effect_desc){.fragment = PAINT("", "vec4(1.0)")}),
        painting(s, PAINT("", "lost"), "")};
    for (size_t i = 0; i < VELA_COUNT_OF(faulty); i++) {
        draw(s);
        assert_true(vela_material_replace(s->assets, asset, &faulty[i], NULL));
        draw(s);
        draw(s);
        expect_warnings(s, 1);
        assert_color(s, 0, 0, 1, 0, 1);
    }
    replace(s, faulty[1].effect, PAINT("", "vec4(1.0)"));
    draw(s);
    assert_grey(s, 0, 0, 1);
}

static void a_frame_that_lacks_memory_is_made_up_for(void **state)
{
    stage *s = *state;
    vela_material material = painting(
        s, PAINT("uniform float red; frame uniform float green;", "vec4(red, green, 0.0, 1.0)"),
        "");
    vela_node node = show(s, square(), material);
    assert_true(vela_node_set_value(s->scene, node, "red", &(float){0.5f}, 1, NULL));
    set_global(s, "/green", &(float){1}, 1);
    for (int round = 0; round < 2; round++) {
        vela_error error;
        for (long left = 1;
             s->memory.fail_at = s->memory.allocations + left, !try_to_draw(s, &error); left++)
            assert_error(error, VELA_ERROR_MEMORY, "memory");
        s->memory.fail_at = 0;
        draw(s);
        assert_color(s, 0, 0, 0.5f, 1, (float)round);
        replace(s, material.effect,
                PAINT("uniform vec2 more; uniform float red;", "vec4(red, 1.0, 1.0, 1.0)"));
    }
}

static void effects_that_come_and_go_leave_nothing_behind(void **state)
{
    stage *s = *state;
    long blocks = 0;
    vela_asset mesh = make_mesh(s, square());
    for (int round = 0; round < 8; round++) {
        vela_material material = painting(s, PAINT("", "vec4(1.0)"), "");
        vela_asset asset = make_material(s, material);
        vela_node node = add_node(s, (vela_node_desc){.mesh = mesh, .material = asset});
        draw(s);
        assert_grey(s, 0, 0, 1);
        assert_true(vela_node_destroy(s->scene, node, NULL) &&
                    vela_asset_release(s->assets, asset, NULL) &&
                    vela_asset_release(s->assets, material.effect, NULL) &&
                    vela_assets_update(s->assets, NULL));
        draw(s);
        draw(s);
        blocks = round == 2 ? s->memory.live_blocks : blocks;
    }
    assert_int_equal(s->memory.live_blocks, blocks);
}

static void a_node_flattened_on_one_axis_is_drawn_and_lit(void **state)
{
    stage *s = *state;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI}, (vela_vec3){0, 0, 1});
    vela_node parent = add_node(s, (vela_node_desc){.scale = {1, 1, 0}});
    vela_node decal = show(s, square(), matte(0.5f));
    assert_true(vela_node_set_parent(s->scene, decal, parent, VELA_KEEP_LOCAL, NULL));
    for (int i = 0; i < 20; i++) {
        float angle = 0.04f * (float)i;
        vela_node_set_rotation(s->scene, parent,
                               vela_quat_axis_angle((vela_vec3){0.6f, 0.8f, 0}, angle));
        vela_node_set_rotation(s->scene, decal,
                               vela_quat_axis_angle((vela_vec3){0.8f, 0, 0.6f}, angle));
        draw(s);
        assert_grey(s, 0, 0, 0.5f * cosf(angle));
    }
    vela_node_set_scale(s->scene, parent, (vela_vec3){0, 0, 0});
    draw(s);
    assert_int_equal(vela_renderer_statistics(s->renderer).visible_objects, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(each_attribute_and_built_in_value_arrives),
        picture_test(a_module_joins_the_library_with_its_own_values_and_texture),
        picture_test(toon_has_flat_bands_beside_pbr_and_unlit),
        picture_test(an_effect_chooses_its_state_and_queue),
        picture_test(arrays_have_defaults),
        picture_test(globals_reach_frames_and_passes_by_path),
        picture_test(values_reach_rows_that_lie_far_apart),
        picture_test(nodes_override_values_within_one_draw_call),
        picture_test(a_fault_shows_its_line_and_the_last_good_version_draws),
        picture_test(a_material_edited_to_have_a_faulty_effect_turns_magenta),
        picture_test(a_frame_that_lacks_memory_is_made_up_for),
        picture_test(effects_that_come_and_go_leave_nothing_behind),
        picture_test(a_node_flattened_on_one_axis_is_drawn_and_lit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
