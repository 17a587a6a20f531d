/* Forward drawing, with and without a pre-pass, and deferred drawing give one picture. */
#include <vela/effect.h>
#include <vela/pipeline.h>
#include <vela/shapes.h>

#include "tests/render/stage.h"

static vela_material glossy(float metallic, float roughness)
{
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){0.8f, 0.4f, 0.1f, 1};
    material.metallic = metallic;
    material.roughness = roughness;
    return material;
}

static void add_balls(stage *s)
{
    static const uint8_t holes[] = {255, 255, 255, 255, 0, 0, 0, 0}, bump[] = {190, 128, 230, 255};
    vela_material materials[] = {
        glossy(0, 0.3f), glossy(1, 0.4f), glossy(0, 0.6f), glossy(0, 1),        glossy(0, 0.5f),
        glossy(0, 0.5f), glossy(0, 0.3f), matte(0.5f),     unlit(0, 1, 0, 1),   glossy(0, 0.5f),
        matte(0.2f),     matte(1),        glossy(0, 0.1f), unlit(1, 0, 0, 0.5f)};
    materials[2].slots[VELA_SLOT_NORMAL].texture = make_texture(s, 1, 1, bump);
    materials[3].alpha_mode = VELA_ALPHA_MASK;
    materials[3].double_sided = true;
    materials[3].slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 2, 1, holes);
    materials[4].emissive = (vela_vec3){0, 0, 0.4f};
    materials[5].effect =
        make_effect(s, (vela_effect_desc){.settings = "program: vela/toon.shader"});
    materials[6].clearcoat = 1;
    materials[9].base_color.w = 0.5f;
    materials[9].alpha_mode = VELA_ALPHA_BLEND;
    materials[11].effect = make_effect(
        s, (vela_effect_desc){
               .vertex = "void main() { gl_Position = vela_mvp * vec4(vela_position, 1.0); }",
               .fragment = "out vec4 color; void main() { color = vec4(0.0, 0.5, 0.5, 1.0); }"});
    materials[12].transmission = 1;

    /* They cut through one another. */
    vela_asset ball = vela_mesh_sphere(s->assets, 0.6f, NULL);
    for (uint32_t i = 0; i < VELA_COUNT_OF(materials); i++) {
        uint32_t row = i / 4;
        add_node(s, (vela_node_desc){.position = {0.9f * (float)(i % 4) - 1.3f,
                                                  0.9f * (float)row - 1.3f, 0.2f * (float)(i % 3)},
                                     .mesh = ball,
                                     .material = make_material(s, materials[i])});
    }
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 1}, (vela_vec3){1, 1, 2});
    add_light(s, (vela_light){VELA_LIGHT_POINT, {0, 1, 1}, 3, 5}, (vela_vec3){-1, 0, 2});
    add_light(s, (vela_light){VELA_LIGHT_SPOT, {1, 0, 1}, 8, 0, 0.2f, 0.4f}, (vela_vec3){1, -1, 3});
}

static void compare_pipelines(stage *s)
{
    uint8_t forward[sizeof s->pixels];
    add_balls(s);
    draw(s);
    memcpy(forward, s->pixels, sizeof forward);
    uint32_t bright = 0;
    for (size_t i = 0; i < sizeof forward; i += 4)
        bright += forward[i] > 60;
    assert_true(bright > SIDE * SIDE / 4);

    must(set_switch, "prepass", true);
    draw(s);
    assert_picture_near(s, forward, 1);
    must(use_builtin_pipeline, "deferred");
    draw(s);
    assert_picture_near(s, forward, 6);
}

static void they_agree_in_a_plain_parallel_view(void **state)
{
    compare_pipelines(*state);
}

static void they_agree_on_each_sample_under_the_sky_in_fog(void **state)
{
    stage *s = *state;
    vela_node camera =
        add_node(s, (vela_node_desc){.position = {2, 1, 4}, .camera = &(vela_camera){0}});
    vela_node_look_at(s->scene, camera, (vela_vec3){0});
    s->view = (vela_view){SIDE, SIDE, camera, .samples = 4, .fog = {.density = 0.1f}};
    compare_pipelines(s);
}

/* Or else the comparisons above would hold with nothing deferred. */
static void only_standard_surfaces_wait_for_the_lighting_stage(void **state)
{
    stage *s = *state;
    vela_material toon = matte(1);
    toon.effect = make_effect(s, (vela_effect_desc){.settings = "program: vela/toon.shader"});
    vela_node_set_position(s->scene, show(s, square(), matte(1)), (vela_vec3){-1, 0, 0});
    vela_node_set_position(s->scene, show(s, square(), toon), (vela_vec3){1, 0, 0});
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI / 2},
              (vela_vec3){0, 0, 1});
    must(use_builtin_pipeline, "deferred");
    draw(s);
    assert_grey(s, -1, 0, 0.5f);
    assert_grey(s, 1, 0, 0.5f);
    must(remove_pass, "lighting");
    draw(s);
    assert_grey(s, -1, 0, 0);
    assert_grey(s, 1, 0, 0.5f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(they_agree_in_a_plain_parallel_view),
        picture_test(they_agree_on_each_sample_under_the_sky_in_fog),
        picture_test(only_standard_surfaces_wait_for_the_lighting_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
