#include "render/plan/forward.h"

#include "tests/support/test.h"

/* Each step, with + before a target that it clears and - after one that it discards. Frees `plan`.
 */
static void assert_steps(vela_plan *plan, const char *expected)
{
    vela_text text = {0};
    for (uint32_t at = 0; at < plan->steps.count; at++) {
        const vela_step *step = &plan->steps.items[at];
        vela_text_printf(&text, "%s:", step->pass.name);
        for (int i = 0; i < VELA_ATTACHMENT_COUNT; i++)
            if (step->writes[i])
                vela_text_printf(&text, " %s%s%s", step->clears[i] ? "+" : "",
                                 plan->targets.items[step->writes[i] - 1].name,
                                 step->discards[i] ? "-" : "");
        vela_text_append(&text, ";");
    }
    assert_string_equal(text.bytes, expected);
    vela_text_free(&text);
    vela_plan_free(plan);
}

static bool compile(vela_plan *plan, const vela_pass *passes, uint32_t count, vela_error *error)
{
    static const vela_target targets[] = {{"a"}, {"b"}, {"c"}, {"out", .result = true}};
    return vela_plan_compile(plan, &(vela_plan_desc){targets, passes, 4, count}, error);
}

static void passes_are_ordered_by_what_they_read_and_unused_ones_drop_out(void **state)
{
    (void)state;
    const vela_pass passes[] = {{"last", .writes = {"out"}, .reads = {"b"}},
                                {"unused", .writes = {"c"}, .reads = {"a"}},
                                {"middle", .writes = {"b"}, .reads = {"a"}},
                                {"first", .writes = {"a"}},
                                {"second", .writes = {"a"}}};
    vela_plan plan;
    assert_true(compile(&plan, passes, VELA_COUNT_OF(passes), NULL));
    assert_int_equal(vela_plan_find_target(&plan, "c"), 0);
    assert_int_equal(plan.steps.items[3].reads[0], vela_plan_find_target(&plan, "b"));
    assert_steps(&plan, "first: +a;second: a;middle: +b;last: +out;");
}

static void each_fault_is_named(void **state)
{
    (void)state;
    const struct {
        vela_pass passes[2];
        vela_error_code code;
        const char *words;
    } cases[] = {
        {{{"p", .writes = {"a"}, .reads = {"out"}}, {"q", .writes = {"out"}, .reads = {"a"}}},
         VELA_ERROR_CYCLE,
         "pass q"},
        {{{"p", .writes = {"a"}}, {"q", .writes = {"out"}, .reads = {"a", "b"}}},
         VELA_ERROR_NOT_FOUND,
         "pass q reads b, which nothing writes"},
        {{{"p", .writes = {"a"}}, {"q", .writes = {"p"}}},
         VELA_ERROR_NOT_FOUND,
         "pass q: there is no target named p"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_plan plan;
        vela_error error = {0};
        assert_false(compile(&plan, cases[i].passes, 2, &error));
        assert_error(error, cases[i].code, cases[i].words);
        vela_plan_free(&plan);
    }
}

static void the_forward_pipeline_has_only_the_passes_that_a_view_needs(void **state)
{
    (void)state;
    vela_plan plan;
    assert_true(vela_forward_compile(&plan, 0, (vela_allocator){0}, NULL));
    assert_steps(&plan, "solid: +picture +depth;blend: picture depth-;");
    uint32_t all = VELA_FORWARD_SKY | VELA_FORWARD_RESOLVE | VELA_FORWARD_PRESENT;
    assert_true(vela_forward_compile(&plan, all, (vela_allocator){0}, NULL));
    assert_steps(&plan, "solid: +light +depth;sky: light depth;blend: light depth-;"
                        "resolve: +picture;present: +window;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_are_ordered_by_what_they_read_and_unused_ones_drop_out),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(the_forward_pipeline_has_only_the_passes_that_a_view_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
