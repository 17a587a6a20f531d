/* On a small device a frame is whole, or fails and names the limit. */
#include "tests/render/cull/support.h"
#include "tests/render/undefined.h"

#include <EGL/egl.h>
#include <GL/glcorearb.h>

static struct device {
    GLint64 storage_bytes;
    GLint groups;
} device;

static void get_integer(GLenum name, GLint64 *value)
{
    ((PFNGLGETINTEGER64VPROC)eglGetProcAddress("glGetInteger64v"))(name, value);
    if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE && device.storage_bytes)
        *value = device.storage_bytes;
}

static void get_indexed(GLenum name, GLuint index, GLint *value)
{
    ((PFNGLGETINTEGERI_VPROC)eglGetProcAddress("glGetIntegeri_v"))(name, index, value);
    if (name == GL_MAX_COMPUTE_WORK_GROUP_COUNT && device.groups)
        *value = device.groups;
}

static void *load_small(const char *name)
{
    return !strcmp(name, "glGetInteger64v")   ? (void *)get_integer
           : !strcmp(name, "glGetIntegeri_v") ? (void *)get_indexed
                                              : load_strict_function(name);
}

static void use_device(stage *s, struct device wanted)
{
    device = wanted;
    vela_renderer_destroy(s->renderer);
    s->renderer = vela_renderer_create(&(vela_renderer_desc){s->scene, load_small}, NULL);
    assert_non_null(s->renderer);
}

/* Returns their parent. */
static vela_node add_tiles(pair *p, uint32_t count)
{
    vela_node_desc tile = {.parent = add_node(p->s, (vela_node_desc){0}),
                           .mesh = make_mesh(p->s, square())};
    for (uint32_t i = 0; i < count; i++) {
        tile.position = random_point(p, 4);
        tile.position.z += i % 50 ? 100 : 0;
        add_node(p->s, tile);
    }
    return tile.parent;
}

static void shadow_views_are_split_to_fit_a_buffer(void **state)
{
    pair *p = *state;
    use_device(p->s, (struct device){.storage_bytes = 4 << 20});
    add_tiles(p, 30000);
    vela_light lamp = {
        VELA_LIGHT_POINT, {1, 1, 1}, .intensity = 9, .range = 9, .shadow = VELA_SHADOW_ON};
    for (int i = 0; i < 4; i++)
        add_light(p->s, lamp, random_point(p, 5));
    p->s->view.no_shadows = false;
    assert_same_picture(p);
    assert_true(p->on_gpu.shadow_maps > 24 && p->on_gpu.shadow_casters > 200);
}

static void refuse_and_recover(pair *p, struct device small, const char *words)
{
    stage *s = p->s;
    use_device(s, small);
    s->view.occlusion = VELA_OCCLUSION_ALWAYS;
    add_tiles(p, 300);
    assert_same_picture(p);
    vela_node crowd = add_tiles(p, 12000);
    vela_error error = {0};
    assert_false(try_one(s, s->renderer, s->view, p->found, &error));
    assert_error(error, VELA_ERROR_LIMIT, words);
    vela_node_destroy(s->scene, crowd, NULL);
    assert_same_picture(p);
    assert_true(p->on_gpu.visible_objects > 2);
}

static void too_many_objects_for_a_buffer(void **state)
{
    refuse_and_recover(*state, (struct device){.storage_bytes = 300000}, "buffers hold 300000");
}

static void too_many_objects_for_a_dispatch(void **state)
{
    refuse_and_recover(*state, (struct device){.groups = 16}, "the 16 groups of threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        pair_test(shadow_views_are_split_to_fit_a_buffer),
        pair_test(too_many_objects_for_a_buffer),
        pair_test(too_many_objects_for_a_dispatch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
