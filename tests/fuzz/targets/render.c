/* Effects, shader graphs and pipelines, as far as they go without a device. */
#include "tests/fuzz/targets/targets.h"

#include "render/effect/effect.h"
#include "render/effect/shading.h"
#include "render/plan/file.h"
#include "render/plan/plan.h"
#include "render/shader/shader.h"

#include <vela/asset_type.h>
#include <vela/shader_graph.h>

static bool generate(fuzz_run *run, vela_shading *shading, const vela_program *program,
                     uint64_t features)
{
    vela_stage_source sources[VELA_STAGE_COUNT];
    vela_variant variant = {.features = features,
                            .pass = vela_signature_pass(&shading->signature, "main", NULL)};
    bool ok =
        fuzz_check(run, vela_shading_generate(shading, program, variant, sources, &run->error));
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++) {
        if (ok && sources[stage].text.length)
            fuzz_check(run,
                       vela_fail_with_log(program, &sources[stage],
                                          "0:40(3): error: a\n0(900) : error C1: b", &run->error));
        vela_stage_source_free(&sources[stage]);
    }
    return ok;
}

static uint64_t feature(vela_shading *shading, const char *name)
{
    return vela_shading_feature(shading, name, NULL);
}

bool fuzz_effect(fuzz_run *run)
{
    vela_asset asset = fuzz_load(run);
    if (!asset.id || vela_asset_type_of(run->assets, asset) != VELA_ASSET_EFFECT)
        return false;
    const vela_effect *effect = vela_asset_content(run->assets, asset, VELA_ASSET_EFFECT);
    vela_shading shading;
    vela_program program = {{run->allocator}, .folder = ""};
    fuzz_require(vela_shading_start(&shading, run->assets, run->allocator, run->logger, NULL));
    fuzz_expect(run, vela_program_from_effect(&program, effect, &run->error),
                "an effect that has loaded reads again");
    uint64_t known = 0;
    for (const char *const *name = vela_feature_names; *name; name++)
        known |= feature(&shading, *name);
    bool ok =
        generate(run, &shading, &program, feature(&shading, "NORMALS") | feature(&shading, "UV0"));
    if (ok)
        generate(run, &shading, &program, fuzz_hash(run) & known);
    vela_shading_free(&shading);
    vela_program_free(&program);
    return ok;
}

/* An edit may be refused, but what it gives must be a graph. */
static void require_graph(fuzz_run *run, const char *text)
{
    if (!fuzz_check(run, text))
        return;
    vela_shader_graph *graph = vela_shader_graph_create(run->assets, fuzz_first_path(run).text,
                                                        text, strlen(text), &run->error);
    fuzz_expect(run, graph, "an edited shader graph reads");
    vela_shader_graph_destroy(graph);
}

static vela_shader_place choose_pin(const vela_shader_node *nodes, uint32_t count, uint16_t choice)
{
    uint32_t node = choice % count;
    return (vela_shader_place){node, choice / count % VELA_MAX(nodes[node].pin_count, 1)};
}

bool fuzz_shader_graph(fuzz_run *run)
{
    const fuzz_file *file = &run->files.items[0];
    vela_error *error = &run->error;
    vela_shader_graph *graph =
        fuzz_mount_files(run)
            ? vela_shader_graph_create(run->assets, fuzz_first_path(run).text,
                                       (const char *)file->bytes, file->size, error)
            : NULL;
    if (!fuzz_check(run, graph))
        return false;
    uint32_t count;
    const vela_shader_node *nodes = vela_shader_graph_nodes(graph, &count);
    uint64_t choice = fuzz_hash(run);
    vela_shader_place from = choose_pin(nodes, count, (uint16_t)choice),
                      to = choose_pin(nodes, count, (uint16_t)(choice >> 16));
    const vela_vec2 positions[VELA_MAX_SHADER_NODES] = {{1, 2}};
    fuzz_require(vela_shader_graph_blame(graph, "/paint.glsl:3: error") < count);
    require_graph(run, vela_shader_graph_place(graph, positions, error));
    require_graph(run, vela_shader_graph_add(graph, vela_shader_library_at(0), *positions, error));
    require_graph(run, vela_shader_graph_remove(graph, UINT64_C(1) << from.node, error));
    require_graph(run, vela_shader_graph_connect(graph, from, to, error));
    require_graph(run, vela_shader_graph_disconnect(graph, to, error));
    if (nodes[to.node].parameter_count)
        require_graph(run, vela_shader_graph_set(graph, nodes[to.node].parameters->name,
                                                 choice >> 63 ? (float[16]){2} : NULL, error));
    vela_shader_graph_destroy(graph);
    return true;
}

bool fuzz_pipeline(fuzz_run *run)
{
    vela_asset asset = fuzz_load(run);
    const vela_pipeline *pipeline = asset.id ? vela_asset_pipeline(run->assets, asset) : NULL;
    if (!pipeline)
        return false;
    vela_plan plan;
    uint32_t conditions = VELA_WHEN_HIGH | VELA_WHEN_SKY | vela_pipeline_switched(pipeline);
    if (fuzz_check(run,
                   vela_plan_compile(&plan, pipeline, conditions, run->allocator, &run->error)))
        fuzz_require(vela_plan_show(&plan, vela_graphviz_viewer(run->sink), NULL));
    vela_plan_free(&plan);
    return true;
}
