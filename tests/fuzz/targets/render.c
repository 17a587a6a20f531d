/* Effects, shader graphs and pipelines, as far as they go without a device. */
#include "tests/fuzz/targets/targets.h"

#include "base/containers/hash.h"
#include "render/effect/effect.h"
#include "render/effect/shading.h"
#include "render/plan/file.h"
#include "render/plan/plan.h"
#include "render/shader/shader.h"

#include <vela/asset_type.h>

static uint64_t input_hash(const fuzz_run *run)
{
    return vela_hash_bytes(run->files.items[0].bytes, run->files.items[0].size);
}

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
        generate(run, &shading, &program, input_hash(run) & known);
    vela_shading_free(&shading);
    vela_program_free(&program);
    return ok;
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
