/* The extent that is kept page by page is that of all the objects, as they and the eye move. */
#include "render/shadow/survey.h"

#include "render/renderer.h"
#include "tests/render/stage.h"

enum {
    NODES = 6000
};

static vela_vec3 random_place(uint64_t *random, uint32_t number)
{
    float x = random_between(random, 0, 80), y = random_between(random, -50, 50);
    return (vela_vec3){x + (float)number / 20, y, random_between(random, -50, 50)};
}

static void follows_edits_and_the_eye(void **state)
{
    stage *s = *state;
    uint64_t random = 5;
    static vela_node nodes[NODES];
    vela_asset mesh = make_mesh(s, square());
    for (uint32_t i = 0; i < NODES; i++)
        nodes[i] =
            add_node(s, (vela_node_desc){.position = random_place(&random, i), .mesh = mesh});
    const vela_objects *objects = &s->renderer->objects;
    vela_page_survey survey = {0};
    vela_vec3 eye = {0};
    uint32_t count = NODES, measured = 0;
    for (int frame = 0; frame < 120; frame++) {
        uint32_t what = random_below(&random, 6), number = random_below(&random, count);
        if (what == 0)
            vela_node_set_position(s->scene, nodes[number], (vela_vec3){eye.x, eye.y + 0.6f, 99});
        for (uint32_t i = 0; what == 1 && i < 150; i++)
            vela_node_destroy(s->scene, nodes[--count], NULL);
        if (what == 2)
            eye = random_place(&random, number);
        eye.x += what > 3 ? 0.5f : 0;
        draw(s);

        vela_extent found, expected = VELA_KERNEL_FOR(vela_measure_extent, vela_simd_best())(
                               objects->boxes, 0, objects->end, eye);
        assert_true(vela_page_survey_measure(&survey, objects, eye, s->jobs, &found, NULL));
        assert_memory_equal(&found, &expected, sizeof found);
        if (frame && what == 3)
            assert_int_equal(survey.due.count, 0);
        measured += survey.due.count;
    }
    assert_in_range(measured, 1, 2 * 120);
    vela_page_survey_free(&s->renderer->allocator, &survey);
}

int main(void)
{
    const struct CMUnitTest tests[] = {picture_test(follows_edits_and_the_eye)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
