/* Work that does not fit at once is split. */
#include "tests/render/cull/support.h"

/* Enough to fill the staging memory, to give each thread of a scan several counts, and to keep the
 * lamps' views from being culled all at once. */
static void a_large_scene_is_split_and_loses_nothing(void **state)
{
    pair *p = *state;
    stage *s = p->s;
    vela_asset tile = make_mesh(s, square());
    for (uint32_t i = 0; i < 140000; i++) {
        vela_vec3 place = random_point(p, 4);
        place.z += i % 500 ? 100 : 0;
        add_node(s, (vela_node_desc){.position = place, .mesh = tile});
    }
    vela_light lamp = {
        VELA_LIGHT_POINT, {1, 1, 1}, .intensity = 9, .range = 9, .shadow = VELA_SHADOW_ON};
    for (int i = 0; i < 12; i++)
        add_light(s, lamp, random_point(p, 5));
    s->view.no_shadows = false;
    assert_same_picture(p);
    assert_true(p->on_gpu.visible_objects > 200 && p->on_gpu.shadow_maps > 72);
}

int main(void)
{
    const struct CMUnitTest tests[] = {pair_test(a_large_scene_is_split_and_loses_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
