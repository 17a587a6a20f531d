/* Compiles pipelines, with no device. */
#include "render/plan/plan.h"

#include "base/containers/hash.h"
#include "base/containers/text.h"
#include "render/plan/file.h"
#include "tests/support/test.h"

#define HEAD "version: 1\nresources: {a: {}, b: {}, c: {}, kept: {lifetime: persistent}}\n"
/* The first stage is on line 6. */
#define STAGES HEAD "flows:\n- name: main\n  stages:\n"
#define FORWARD "version: 1\nextends: forward\n"

static bool read_text(vela_pipeline *pipeline, const char *text, vela_allocator allocator,
                      vela_error *error)
{
    return vela_pipeline_start(pipeline, allocator, error) &&
           vela_pipeline_read(pipeline, text, strlen(text), "my.pipeline", NULL, error) &&
           vela_pipeline_check(pipeline, error);
}

/* For example "blur!(a#1 > b#2 clear)": a barrier, then each resource with its memory. */
static void write_step(vela_text *text, const vela_plan *plan, const vela_step *step)
{
    static const char *const loads[] = {"", "", " clear", " new"};
    vela_text_printf(text, "%s%s%s(", text->length ? " " : "",
                     step->kind == step->work->pass.kind ? step->work->pass.name : "copy",
                     step->barriers ? "!" : "");
    for (int writes = 0; writes < 2; writes++)
        for (uint32_t port = 0; port < VELA_PORT_COUNT; port++) {
            vela_use use = step->uses[port];
            if (!use.target || vela_port_reads(port) == writes)
                continue;
            const vela_target *target = vela_plan_target(plan, use);
            vela_text_printf(text, "%s%s#%u%s%s%s", writes ? ">" : "<", target->desc.name,
                             target->memory, loads[use.load], use.discard ? " drop" : "",
                             use.mipmaps ? " mipmaps" : "");
        }
    vela_text_append(text, ")");
}

static void assert_steps(const char *source, uint32_t conditions, const char *expected)
{
    vela_pipeline pipeline;
    vela_plan plan = {0};
    vela_error error;
    vela_text text = {0};
    if (!read_text(&pipeline, source, (vela_allocator){0}, &error) ||
        !vela_plan_compile(&plan, &pipeline, conditions, (vela_allocator){0}, &error))
        fail_msg("%s", error.message);
    for (uint32_t i = 0; i < plan.steps.count; i++)
        write_step(&text, &plan, &plan.steps.items[i]);
    assert_string_equal(text.bytes ? text.bytes : "", expected);
    vela_text_free(&text);
    vela_plan_free(&plan);
    vela_pipeline_free(&pipeline);
}

/* A renderer takes these on trust, so as to start sooner. */
static void the_built_in_pipelines_compile(void **state)
{
    (void)state;
    const char *texts[] = {FORWARD, "version: 1\nextends: deferred\n"};
    for (size_t i = 0; i < VELA_COUNT_OF(texts); i++) {
        vela_pipeline pipeline;
        vela_error error;
        if (!read_text(&pipeline, texts[i], (vela_allocator){0}, &error))
            fail_msg("%s", error.message);
        vela_pipeline_free(&pipeline);
    }
}

static void forward_follows_the_view(void **state)
{
    (void)state;
    assert_steps(FORWARD, VELA_WHEN_SKY | VELA_WHEN_PRESENT,
                 "solid(>light#1 clear>depth#2 clear) sky(>light#1>depth#2) "
                 "blend(>light#1>depth#2 drop) resolve(<light#1>picture#3 new) "
                 "present(<picture#3>window#4 new)");
    assert_steps(FORWARD, VELA_WHEN_PLAIN,
                 "solid(>picture#1 clear>depth#2 clear) blend(>picture#1>depth#2 drop)");
}

static void a_redundant_pass_runs_if_another_reads_its_input(void **state)
{
    (void)state;
    assert_steps(FORWARD "remove: [blend]\nstages:\n"
                         "- {name: glow, after: resolve, program: p, reads: light, color: picture, "
                         "blend: add}",
                 VELA_WHEN_PLAIN,
                 "solid(>light#1 clear>depth#2 clear drop) resolve(<light#1>picture#3 new) "
                 "glow(<light#1>picture#3)");
}

static void orders_drops_and_reuses(void **state)
{
    (void)state;
    assert_steps(STAGES "  - {name: last, program: p, reads: c, color: picture}\n"
                        "  - {name: third, program: p, reads: b, color: c}\n"
                        "  - {name: unused, program: p, color: a}\n"
                        "  - {name: first, program: p, color: a}\n"
                        "  - {name: second, program: p, reads: a, color: b}\n",
                 0,
                 "first(>a#1 new) second(<a#1>b#2 new) third(<b#2>c#1 new) "
                 "last(<c#1>picture#4 new)");
    assert_steps(STAGES "  - {name: wanted, program: p, color: a, always: true}", 0,
                 "wanted(>a#1 new drop)");
}

static void a_pass_never_samples_what_it_draws_to(void **state)
{
    (void)state;
    assert_steps(STAGES "  - {name: draw, program: p, color: picture}\n"
                        "  - {name: grade, program: p, reads: picture, color: picture}\n"
                        "  - {name: glass, queue: /blend, reads: picture, color: picture}\n",
                 0,
                 "draw(>picture#1 new) grade(<picture#1>picture#2 new) "
                 "copy(<picture#2>picture#1 new) glass(<picture#1>picture#2)");
    assert_steps(STAGES "  - {name: fade, program: p, reads: kept, color: kept}", 0,
                 "copy(<kept#1>kept#2 new) fade(<kept#2>kept#1 new)");
}

static void barriers_follow_shader_writes_once(void **state)
{
    (void)state;
    assert_steps(STAGES "  - {name: fill, compute: p, writes: a}\n"
                        "  - {name: one, program: p, reads: a, color: picture}\n"
                        "  - {name: two, program: p, reads: a, color: picture, blend: add}\n",
                 0, "fill!(>a#1 new) one!(<a#1>picture#2 new) two(<a#1>picture#2)");
}

static void layers_load_apart_and_mipmaps_come_last(void **state)
{
    (void)state;
    assert_steps("version: 1\nresources: {m: {layers: 2, mipmaps: true}}\n"
                 "flows:\n- name: main\n  stages:\n"
                 "  - {name: l0, queue: /solid, color: m}\n"
                 "  - {name: l1, queue: /solid, color: {resource: m, layer: 1}}\n"
                 "  - {name: show, program: p, reads: m, color: picture}\n",
                 0, "l0(>m#1 clear) l1(>m#1 clear mipmaps) show(<m#1>picture#2 new)");
}

static void faults_are_named_with_their_lines(void **state)
{
    (void)state;
    static const struct {
        const char *text, *start, *words;
    } cases[] = {
        {STAGES "  - {name: p, program: p, reads: b, color: a}\n"
                "  - {name: q, program: p, reads: a, color: b}",
         "my.pipeline: line 7: pass 'q'", "cycle"},
        {STAGES "  - {name: p, program: p, reads: a, color: picture}",
         "my.pipeline: line 6: pass 'p'", "reads 'a', which no other pass writes"},
        {STAGES "  - {name: p, program: p, reads: kept, color: picture}", "my.pipeline: line 6",
         "reads 'kept', which no"},
        {STAGES "  - {name: p, program: p, color: a, when: sky and not low}\n"
                "  - {name: q, program: p, reads: a, color: picture, when: not low}",
         "my.pipeline: line 7", "writes (when not sky and medium)"},
        {STAGES "  - {name: p, program: p, reads: a, color: picture}\n"
                "- {name: later, stages: [{name: q, color: a}]}",
         "my.pipeline: line 6", "the later flow 'later'"},
        {STAGES "  - {name: p, queue: /solid, color: {resource: picture, load: keep}}",
         "my.pipeline: line 6", "keeps 'picture', which no earlier"},
        {STAGES "  - {name: p, color: {resource: a, store: discard}}\n"
                "  - {name: q, program: p, reads: a, color: picture}",
         "my.pipeline: line 7", "'a', which pass 'p' does not store"},
        {STAGES "  - {name: p, color: {resource: kept, store: discard}}", "my.pipeline: line 6",
         "outlasts"},
        {STAGES "  - {name: p, color: a}\n"
                "- {name: f, run: each_frame, stages: [{name: q, copy: {from: a, to: kept}}]}",
         "my.pipeline: line 7", "'a' must be persistent"},
        {STAGES "  - {name: p, color: nowhere}", "my.pipeline: line 6", "no resource named"},
        {STAGES "  - {name: p, depth: a}", "my.pipeline: line 6", "not of a depth format"},
        {STAGES "  - {name: p, color: window}", "my.pipeline: line 6", "only be copied to"},
        {STAGES "  - {name: p, color: a, when: fog}", "my.pipeline: line 6", "not a condition"},
        {STAGES "  - {name: p, compute: p, writes: picture}", "my.pipeline: line 6", "an image"},
        {STAGES "  - {name: p, program: p, queue: /blend, color: a}", "my.pipeline", "only one of"},
        {STAGES "  - {name: main, color: a}", "line 6", "already"},
        {STAGES "  - {name: p, colour: a}", "line 6", "colour"},
        {STAGES "  - {color: a}", "line 6", "needs a name"},
        {FORWARD "stages: [{name: p, after: nothing}]", "line 3", "no flow or pass named"},
        {FORWARD "stages: [{name: p, after: post}]", "line 3", "flows hold passes"},
        {FORWARD "flows: [{name: late}]", "my.pipeline: line 3", "listed together"},
        {FORWARD "remove: [scene]", "forward.pipeline: line", "reads 'light'"},
        {FORWARD "resources: {x: {size: [99999, 1]}}", "my.pipeline: line 3", "16384"},
        {FORWARD "resources: {x: {format: buffer}}", "my.pipeline: line 3", "bytes"},
        {FORWARD "queues: {decals: {}}", "line 3", "not a queue's path"},
        {"version: 1\nextends: backward", "line 2", "try deferred, forward"},
        {"version: 2\nextends: forward", "line 1", "version"},
        {"version: 1", "line 1", "no flows"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_pipeline pipeline;
        vela_error error = {0};
        if (read_text(&pipeline, cases[i].text, (vela_allocator){0}, &error) ||
            strstr(error.message, cases[i].start) != error.message ||
            !strstr(error.message, cases[i].words))
            fail_msg("case %zu: %s", i, error.message);
        vela_pipeline_free(&pipeline);
    }
}

static void survives_each_failed_allocation(void **state)
{
    (void)state;
    /* Each allocation at first, and then fewer, as it compiles much the same plan many times. */
    for (long fail_at = 1;; fail_at += 1 + fail_at / 200) {
        test_memory memory = {.fail_at = fail_at};
        vela_pipeline pipeline;
        vela_error error = {0};
        bool ok = read_text(&pipeline, FORWARD, test_allocator(&memory), &error);
        vela_pipeline_free(&pipeline);
        assert_int_equal(memory.live_blocks, 0);
        assert_true(ok || error.code == VELA_ERROR_MEMORY);
        if (!test_memory_failed(&memory))
            break;
    }
}

/* Random pipelines, whose resources hold hashes of how they were made. The model runs every pass as
 * listed, and has memory for each resource. */

enum {
    RESOURCES = 6, /* The first two last. */
    PASSES = 14,
    FRAMES = 2,
};

static const char *const names[RESOURCES] = {"picture", "kept", "a", "b", "c", "d"};

typedef struct random_pass {
    uint32_t reads[2], write;
    enum {
        REPLACES,
        BLENDS,
        COMPUTES,
    } manner;
} random_pass;

static uint64_t outcome(uint64_t pass, uint64_t first, uint64_t second, uint64_t before)
{
    return vela_hash_bytes((uint64_t[]){pass, first, second, before}, 4 * sizeof pass);
}

static void invent(uint64_t *random, random_pass *passes, vela_text *text)
{
    static const char *const manners[] = {"program: p, color", "program: p, blend: add, color",
                                          "compute: p, writes"};
    bool written[RESOURCES] = {[1] = true};
    vela_text_append(text, "version: 1\nresources: {a: {}, b: {}, c: {}, d: {scale: 0.5}, "
                           "kept: {lifetime: persistent}}\nflows:\n- name: main\n  stages:\n");
    for (uint32_t i = 0; i < PASSES; i++) {
        random_pass *pass = &passes[i];
        for (int r = 0; r < 2; r++)
            do
                pass->reads[r] = random_below(random, RESOURCES);
            while (!written[pass->reads[r]]);
        pass->write = i == PASSES - 1 ? 0 : i == PASSES / 2 ? 1 : random_below(random, RESOURCES);
        pass->manner = random_below(random, pass->write ? 3 : 2);
        written[pass->write] = true;
        vela_text_printf(text, "  - {name: '%u', reads: [%s, %s], %s: %s}\n", i,
                         names[pass->reads[0]], names[pass->reads[1]], manners[pass->manner],
                         names[pass->write]);
    }
}

static void run_model(const random_pass *passes, uint64_t *values)
{
    for (uint32_t i = 0; i < RESOURCES; i++)
        values[i] = i == 1 ? values[i] : 0;
    for (const random_pass *p = passes; p < passes + PASSES; p++)
        values[p->write] = outcome((uint64_t)(p - passes), values[p->reads[0]], values[p->reads[1]],
                                   p->manner == BLENDS ? values[p->write] : 0);
}

typedef struct memory_cell {
    uint64_t value;
    uint32_t unseen; /* The ways of access that still need a barrier. */
} memory_cell;

static memory_cell *reach(const vela_plan *plan, memory_cell *cells, vela_use use, uint32_t way)
{
    memory_cell *cell = &cells[vela_plan_target(plan, use)->memory];
    assert_false(cell->unseen & way);
    return cell;
}

static void run_step(const vela_plan *plan, const vela_step *step, memory_cell *cells)
{
    const vela_use *uses = step->uses;
    for (uint32_t i = 0; i <= plan->targets.count; i++)
        cells[i].unseen &= step == plan->steps.items ? 0 : ~step->barriers;
    if (step->kind == VELA_PASS_COPY) {
        reach(plan, cells, uses[VELA_PORT_WRITES], VELA_BARRIER_OTHER)->value =
            reach(plan, cells, uses[VELA_PORT_READS], VELA_BARRIER_OTHER)->value;
        return;
    }
    bool computes = step->kind == VELA_PASS_COMPUTE;
    vela_use use = uses[computes ? VELA_PORT_WRITES : VELA_PORT_COLORS];
    memory_cell *first = reach(plan, cells, uses[VELA_PORT_READS], VELA_BARRIER_SAMPLE);
    memory_cell *second = reach(plan, cells, uses[VELA_PORT_READS + 1], VELA_BARRIER_SAMPLE);
    memory_cell *to = reach(plan, cells, use, computes ? VELA_BARRIER_IMAGE : VELA_BARRIER_ATTACH);
    assert_true(computes || (to != first && to != second));
    uint64_t before = use.load == VELA_LOAD_KEEP ? to->value : use.load == VELA_LOAD_DISCARD;
    to->value = outcome(strtoul(step->work->pass.name, NULL, 10), first->value, second->value,
                        step->work->pass.blend ? before : 0) +
                use.discard;
    to->unseen = computes ? VELA_BARRIER_ALL : to->unseen;
}

static void plans_do_what_the_passes_say(void **state)
{
    (void)state;
    uint64_t random = 7;
    uint32_t dropped = 0, shared = 0;
    for (int trial = 0; trial < 400; trial++) {
        random_pass passes[PASSES];
        vela_text text = {0};
        vela_pipeline pipeline;
        vela_plan plan = {0};
        vela_error error;
        invent(&random, passes, &text);
        if (!read_text(&pipeline, text.bytes, (vela_allocator){0}, &error) ||
            !vela_plan_compile(&plan, &pipeline, 0, (vela_allocator){0}, &error))
            fail_msg("%s\n%s", text.bytes, error.message);
        uint64_t values[RESOURCES] = {0};
        memory_cell cells[2 * PASSES + RESOURCES] = {0};
        for (int frame = 0; frame < FRAMES; frame++) {
            run_model(passes, values);
            for (uint32_t i = 0; i < plan.steps.count; i++)
                run_step(&plan, &plan.steps.items[i], cells);
        }
        uint32_t lasting = 0;
        for (uint32_t i = 0; i < plan.targets.count; i++) {
            const vela_target *target = &plan.targets.items[i];
            shared += target->memory != i + 1;
            lasting += target->desc.lifetime != VELA_TRANSIENT;
            if (target->desc.lifetime && cells[i + 1].value != values[!!target->resource])
                fail_msg("%s differs:\n%s", target->desc.name, text.bytes);
        }
        assert_int_equal(lasting, 2);
        dropped += PASSES - plan.passes.count;
        vela_plan_free(&plan);
        vela_pipeline_free(&pipeline);
        vela_text_free(&text);
    }
    assert_true(dropped > 400 && shared > 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_pipelines_compile),
        cmocka_unit_test(forward_follows_the_view),
        cmocka_unit_test(a_redundant_pass_runs_if_another_reads_its_input),
        cmocka_unit_test(orders_drops_and_reuses),
        cmocka_unit_test(a_pass_never_samples_what_it_draws_to),
        cmocka_unit_test(barriers_follow_shader_writes_once),
        cmocka_unit_test(layers_load_apart_and_mipmaps_come_last),
        cmocka_unit_test(faults_are_named_with_their_lines),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(plans_do_what_the_passes_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
