/* What the tests of 2D share. */
#ifndef VELA_TESTS_FLAT_SUPPORT_H
#define VELA_TESTS_FLAT_SUPPORT_H

#include <math.h>
#include <vela/debug_draw.h>
#include <vela/sprite.h>

#include "tests/render/stage.h"
#include "tests/support/random.h"

#define RED ((vela_vec4){1, 0, 0, 1})
#define GREEN ((vela_vec4){0, 1, 0, 1})
#define BLUE ((vela_vec4){0, 0, 1, 1})
#define WHITE ((vela_vec4){1, 1, 1, 1})

/* Pixels are counted from the top left, and colours are linear. */
#define WORLD_X(x) (((float)(x) + 0.5f) * 4 / SIDE - 2)
#define WORLD_Y(y) (-WORLD_X(y))
#define assert_pixel(s, x, y, red, green, blue)                                                    \
    assert_color(s, WORLD_X(x), WORLD_Y(y), red, green, blue)
#define assert_close(a, b) assert_float_equal(a, b, 1e-3)

static inline vela_canvas *canvas_of(stage *s)
{
    vela_canvas *canvas = vela_renderer_canvas(s->renderer, NULL);
    assert_non_null(canvas);
    return canvas;
}

static inline vela_2d_statistics counted(const stage *s)
{
    return vela_renderer_2d_statistics(s->renderer);
}

static inline void assert_frame_fails(stage *s, vela_error_code code, const char *words)
{
    vela_error error = {0};
    assert_false(try_to_draw(s, &error));
    assert_error(error, code, words);
}

/* Two by two: red and green, over blue and white. */
static inline vela_asset make_quarters(stage *s)
{
    return make_texture(
        s, 2, 2, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255});
}

static inline vela_node add_sprite(stage *s, vela_vec3 position, vela_sprite sprite)
{
    vela_error error = {0};
    vela_node node = add_node(s, (vela_node_desc){.position = position});
    if (!vela_node_set_sprite(s->scene, node, &sprite, &error))
        fail_msg("%s", error.message);
    return node;
}

#endif
