/* What the renderer's tests draw with: a scene, shapes to put in it, and for picture tests a debug
 * context without a window. Any warning from the renderer or the driver fails the test. */
#ifndef VELA_TESTS_STAGE_H
#define VELA_TESTS_STAGE_H

#include <vela/effect.h>
#include <vela/render.h>

#include "tests/support/test.h"

enum {
    SIDE = 32 /* Of the picture, which shows 4 metres of the XY plane from 10 metres along +Z. */
};

typedef struct stage {
    vela_jobs *jobs;
    vela_assets *assets;
    vela_scene *scene;
    vela_task_graph *tasks;
    test_memory memory; /* The renderer's. */
    vela_renderer *renderer;
    vela_view view; /* Starts plain: one sample, no tone mapping, no light, on black. */
    uint8_t pixels[SIDE][SIDE][4];
    int warnings;
} stage;

/* cmocka fixtures. The first makes no renderer. */
int start_scene(void **state);
int start_stage(void **state);
int end_stage(void **state);
#define scene_test(function) cmocka_unit_test_setup_teardown(function, start_scene, end_stage)
#define picture_test(function) cmocka_unit_test_setup_teardown(function, start_stage, end_stage)

/* Each calls vela_renderer_FUNCTION on the renderer of the stage `s`. */
#define must(function, ...)                                                                        \
    do {                                                                                           \
        vela_error raised;                                                                         \
        if (!vela_renderer_##function(s->renderer, __VA_ARGS__, &raised))                          \
            fail_msg("line %d: %s", __LINE__, raised.message);                                     \
    } while (0)

#define must_fail(code, words, function, ...)                                                      \
    do {                                                                                           \
        vela_error raised = {0};                                                                   \
        assert_false(vela_renderer_##function(s->renderer, __VA_ARGS__, &raised));                 \
        assert_error(raised, code, words);                                                         \
    } while (0)

vela_renderer *make_renderer(stage *s, vela_error *error);
bool try_to_draw(stage *s, vela_error *error);
void draw(stage *s);

/* A square metre that faces +Z, with normals and UVs. The arrays are static. */
vela_primitive square(void);
vela_asset make_mesh(stage *s, vela_primitive primitive);
vela_asset make_effect(stage *s, vela_effect_desc desc);
vela_asset make_material(stage *s, vela_material material);
vela_asset make_texture(stage *s, uint32_t width, uint32_t height, const uint8_t *rgba);
vela_material unlit(float red, float green, float blue, float alpha);
vela_material matte(float grey);
vela_node add_node(stage *s, vela_node_desc desc);
/* A primitive at the origin, scaled by two. */
vela_node show(stage *s, vela_primitive primitive, vela_material material);
/* Shines from `back`, which is also where it is. */
vela_node add_light(stage *s, vela_light light, vela_vec3 back);

/* The pixel over a point of the XY plane, as linear colour. */
vela_vec4 color_at(const stage *s, float x, float y);

#define assert_color(s, x, y, red, green, blue)                                                    \
    check_color(s, x, y, (vela_vec3){red, green, blue}, __FILE__, __LINE__)
#define assert_grey(s, x, y, grey) assert_color(s, x, y, grey, grey, grey)
void check_color(const stage *s, float x, float y, vela_vec3 expected, const char *file, int line);
/* Each byte is within `tolerance` of that of an earlier copy of `pixels`. */
void assert_picture_near(const stage *s, const uint8_t *expected, int tolerance);

#endif
