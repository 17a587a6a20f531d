#include "tests/fuzz/targets/targets.h"

const fuzz_target fuzz_targets[] = {
    {"gltf", fuzz_asset, "gltf", "assets/import/(gltf|json)/", 10, .expands = true},
    {"usd-layer", fuzz_usd_layer, "usd,scene", "assets/usd/text/(num|read|scan|write)", 10},
    {"usd-stage", fuzz_usd_stage, "usd,scene", "assets/usd/(compose|schema/read)/", 10,
     .expands = true},
    {"pack", fuzz_pack, "gltf,scene,material,settings", "assets/pack/(cooked|decode|pack)", 10,
     .expands = true, .has_offsets = true, .convert = fuzz_make_pack},
    {"sidecar", fuzz_sidecar, "sidecar", "assets/identity/sidecar", 10, .expands = true},
    {"effect", fuzz_effect, "effect", "render/(effect/settings|shader/(program|scanner|uniforms))",
     10},
    {"shader", fuzz_effect, "shader", "render/shader/(modules|wire|generate)", 10},
    {"pipeline", fuzz_pipeline, "pipeline", "render/plan/", 10},
    {"trigger", fuzz_trigger, "trigger", "trigger/(graph|export)/", 10},
    {"glb", fuzz_asset, "gltf", "assets/import/(gltf|json)/", 3, .expands = true,
     .has_offsets = true, .convert = fuzz_make_glb},
    {"material", fuzz_asset, "material", "render/effect/material_file|assets/yaml/(parse|values)",
     3, .expands = true},
    {"settings", fuzz_asset, "settings", "render/(value|executor)/file|atlas_file|import/sky", 3,
     .expands = true},
    {"image", fuzz_asset, "image", "assets/import/image/(hdr|tga)", 3, .expands = true},
    {"index", fuzz_index, "sidecar", "assets/identity/scan/|project/survey|links/targets", 3,
     .expands = true, .has_offsets = true, .convert = fuzz_make_index},
    {"bindings", fuzz_bindings, "bindings", "app/actions/(bindings|controls)", 3},
    {"recording", fuzz_recording, "recording", "app/replay/replay", 3},
#ifdef FUZZ_HAS_EDITOR
    {"journal", fuzz_journal, "journal", "editor_stub/document/(journal|conform)", 3,
     .expands = true},
#endif
    {0},
};
