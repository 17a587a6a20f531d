/* Pictures of materials, against values worked out from glTF's specification. */
#include "tests/render/stage.h"

#include <math.h>
#include <vela/shapes.h>

static const vela_light unit_sun = {VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI};
static const uint8_t quarters[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};

static vela_material with_texture(stage *s, vela_material material, vela_slot slot,
                                  const uint8_t *texel)
{
    material.slots[slot].texture = make_texture(s, 1, 1, texel);
    return material;
}

/* Draws one primitive, and takes it away again. */
static void draw_alone(stage *s, vela_primitive primitive, vela_material material)
{
    vela_node node = show(s, primitive, material);
    draw(s);
    vela_node_destroy(s->scene, node, NULL);
}

static vela_material quartered(stage *s)
{
    vela_material material = unlit(1, 1, 1, 1);
    material.slots[VELA_SLOT_BASE_COLOR].texture = make_texture(s, 2, 2, quarters);
    material.slots[VELA_SLOT_BASE_COLOR].sampler.magnify = VELA_FILTER_NEAREST;
    return material;
}

static void textures_follow_their_set_transform_and_sampler(void **state)
{
    stage *s = *state;
    vela_material material = quartered(s);
    vela_texture_slot *slot = &material.slots[VELA_SLOT_BASE_COLOR];
    draw_alone(s, square(), material);
    assert_color(s, -0.5f, 0.5f, 1, 0, 0);
    assert_color(s, 0.5f, 0.5f, 0, 1, 0);
    assert_color(s, -0.5f, -0.5f, 0, 0, 1);

    const vela_vec3 at_top_left[] = {[VELA_WRAP_REPEAT] = {1, 0, 0},
                                     [VELA_WRAP_CLAMP] = {0, 1, 0},
                                     [VELA_WRAP_MIRROR] = {0, 1, 0}};
    slot->offset.x = 1;
    for (vela_wrap wrap = 0; wrap <= VELA_WRAP_MIRROR; wrap++) {
        slot->sampler.wrap_u = wrap;
        draw_alone(s, square(), material);
        assert_color(s, -0.5f, 0.5f, at_top_left[wrap].x, at_top_left[wrap].y, 0);
        assert_color(s, 0.5f, 0.5f, wrap == VELA_WRAP_MIRROR, wrap != VELA_WRAP_MIRROR, 0);
    }

    /* A quarter turn takes (u, v) to (v, -u). */
    *slot = (vela_texture_slot){slot->texture, {.magnify = VELA_FILTER_NEAREST}, 3, {0, 1}, {1, 1},
                                VELA_PI / 2};
    vela_primitive last_set = square();
    last_set.uvs[3] = last_set.uvs[0];
    last_set.uvs[0] = (vela_vec2[4]){0};
    draw_alone(s, last_set, material);
    assert_color(s, 0.5f, 0.5f, 1, 0, 0);
    assert_color(s, -0.5f, 0.5f, 0, 0, 1);
}

static void colors_are_decoded_before_they_are_filtered(void **state)
{
    stage *s = *state;
    const uint8_t bytes[] = {0, 128, 0, 255, 255, 128, 0, 255};
    const uint16_t words[] = {0, 32896, 0, 65535, 65535, 32896, 0, 65535};
    const float floats[] = {0, 0.216f, 0, 1, 1, 0.216f, 0, 1};
    const void *pixels[] = {bytes, words, floats};
    for (vela_pixel_format format = 0; format <= VELA_PIXELS_RGBA32F; format++) {
        vela_material material = unlit(1, 1, 1, 1);
        material.slots[VELA_SLOT_BASE_COLOR] = (vela_texture_slot){
            vela_texture_create(s->assets, &(vela_texture){2, 1, format, pixels[format]}, NULL),
            .offset = {0.5f, 0.5f}};
        draw_alone(s, square(), material);
        assert_color(s, 0, 0, 0.5f, 0.216f, 0);
    }
}

static void vertex_colors_occlusion_and_emission_combine(void **state)
{
    stage *s = *state;
    const uint8_t half[] = {128, 128, 128, 255};
    vela_material material = with_texture(s, matte(1), VELA_SLOT_OCCLUSION, half);
    material.slots[VELA_SLOT_EMISSIVE] = material.slots[VELA_SLOT_OCCLUSION];
    material.emissive = (vela_vec3){0, 0, 2};
    material.occlusion_strength = 0.5f;
    vela_primitive tinted = square();
    tinted.colors = (vela_vec4[]){{1, .5f, 0, 1}, {1, .5f, 0, 1}, {1, .5f, 0, 1}, {1, .5f, 0, 1}};
    s->view.ambient.color = (vela_vec3){0.4f, 0.4f, 0.4f};
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, VELA_PI / 2},
              (vela_vec3){0, 0, 1});
    draw_alone(s, tinted, material);
    /* The same texture is linear as occlusion, which spares the sun, and sRGB as emission. */
    assert_color(s, 0, 0, 0.8f, 0.4f, 2 * 0.216f);
}

static void a_mask_cuts_and_an_opaque_surface_ignores_alpha(void **state)
{
    stage *s = *state;
    s->view.background.color = (vela_vec3){0.5f, 0.5f, 0.5f};
    vela_material material = quartered(s);
    draw_alone(s, square(), material);
    assert_grey(s, 0.5f, -0.5f, 0);
    material.alpha_mode = VELA_ALPHA_MASK;
    material.base_color.w = 0.6f;
    draw_alone(s, square(), material);
    assert_grey(s, 0.5f, -0.5f, 0.5f);
    assert_color(s, -0.5f, 0.5f, 1, 0, 0);
}

static void highlights_follow_the_specification(void **state)
{
    stage *s = *state;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 1, 1}, 0.5f}, (vela_vec3){0, 0, 1});
    vela_material material = vela_material_default();
    material.base_color = (vela_vec4){1, 0.5f, 0, 1};
    material.metallic = 1;
    /* Head on, the distribution is 1 / (pi * roughness^4) and the visibility is a quarter. */
    float gloss = 0.5f / (4 * VELA_PI * powf(128.0f / 255, 4)), diffuse = 0.96f * 0.5f / VELA_PI;
    draw_alone(
        s, square(),
        with_texture(s, material, VELA_SLOT_METALLIC_ROUGHNESS, (uint8_t[]){0, 128, 255, 0}));
    assert_color(s, 0, 0, gloss, gloss / 2, 0);
    draw_alone(s, square(),
               with_texture(s, material, VELA_SLOT_METALLIC_ROUGHNESS, (uint8_t[]){0, 128, 0, 0}));
    assert_color(s, 0, 0, diffuse + 0.04f * gloss, diffuse / 2 + 0.04f * gloss, 0.04f * gloss);
}

static void a_white_ball_vanishes_in_even_light(void **state)
{
    stage *s = *state;
    s->view.ambient.color = (vela_vec3){0.5f, 0.5f, 0.5f};
    vela_asset ball = vela_mesh_sphere(s->assets, 1.5f, NULL);
    for (int i = 0; i < 6; i++) {
        vela_material material = vela_material_default();
        material.metallic = (float)(i & 1);
        material.roughness = (float)(i >> 1) / 2;
        vela_node node =
            add_node(s, (vela_node_desc){.mesh = ball, .material = make_material(s, material)});
        draw(s);
        for (int step = 0; step < 12; step++)
            assert_grey(s, (float)step / 8, 0, 0.5f);
        vela_node_destroy(s->scene, node, NULL);
    }
}

static void normal_maps_agree_with_and_without_tangents(void **state)
{
    stage *s = *state;
    /* Leans to (0.48, 0.6, 0.64). */
    vela_material material =
        with_texture(s, matte(1), VELA_SLOT_NORMAL, (uint8_t[]){189, 204, 209, 255});
    material.double_sided = true;
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {1, 0, 0}, VELA_PI}, (vela_vec3){3, 0, 4});
    add_light(s, (vela_light){VELA_LIGHT_DIRECTIONAL, {0, 1, 0}, VELA_PI}, (vela_vec3){0, 3, 4});
    vela_primitive kinds[] = {square(), square(), square()};
    kinds[1].tangents = (vela_vec4[]){{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}};
    kinds[2].normals = NULL;
    for (size_t i = 0; i < VELA_COUNT_OF(kinds); i++) {
        vela_node node = show(s, kinds[i], material);
        draw(s);
        assert_color(s, 0, 0, 0.8f, 0.872f, 0);
        vela_node_set_scale(s->scene, node, (vela_vec3){-2, 2, 2});
        draw(s);
        assert_color(s, 0, 0, 0.224f, 0.872f, 0);
        /* From behind, a bump is a dent. */
        vela_node_set_scale(s->scene, node, (vela_vec3){2, 2, -2});
        draw(s);
        assert_color(s, 0, 0, 0.224f, 0.152f, 0);
        vela_node_destroy(s->scene, node, NULL);
    }
}

static void normals_survive_uneven_scale(void **state)
{
    stage *s = *state;
    add_light(s, unit_sun, (vela_vec3){0, 0, 1});
    vela_primitive kinds[] = {square(), square()};
    kinds[1].normals = NULL;
    for (size_t i = 0; i < VELA_COUNT_OF(kinds); i++) {
        vela_node stretch = add_node(s, (vela_node_desc){.scale = {1, 1, 3}});
        vela_node node = show(s, kinds[i], matte(1));
        vela_node_set_parent(s->scene, node, stretch, VELA_KEEP_LOCAL, NULL);
        vela_node_rotate(s->scene, node, (vela_vec3){0, 1, 0}, VELA_PI / 4);
        draw(s);
        assert_grey(s, 0, 0, 1 / sqrtf(10));
        vela_node_destroy(s->scene, stretch, NULL);
    }
}

static void lines_and_points_without_normals_are_unlit(void **state)
{
    stage *s = *state;
    const vela_vec3 ends[] = {{-0.47f, 0.03f, 0}, {0.53f, 0.03f, 0}};
    vela_primitive primitive = {VELA_LINES, .vertex_count = 2, .positions = ends};
    draw_alone(s, primitive, matte(0.5f));
    assert_grey(s, 0, 0.06f, 0.5f);
    assert_grey(s, 0, 0.5f, 0);
    primitive.topology = VELA_POINTS;
    draw_alone(s, primitive, matte(0.5f));
    assert_grey(s, 0, 0.06f, 0);
    assert_grey(s, 1.06f, 0.06f, 0.5f);
    assert_int_equal(vela_renderer_statistics(s->renderer).triangles, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(textures_follow_their_set_transform_and_sampler),
        picture_test(colors_are_decoded_before_they_are_filtered),
        picture_test(vertex_colors_occlusion_and_emission_combine),
        picture_test(a_mask_cuts_and_an_opaque_surface_ignores_alpha),
        picture_test(highlights_follow_the_specification),
        picture_test(a_white_ball_vanishes_in_even_light),
        picture_test(normal_maps_agree_with_and_without_tangents),
        picture_test(normals_survive_uneven_scale),
        picture_test(lines_and_points_without_normals_are_unlit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
