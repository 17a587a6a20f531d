/* Turns a pass's `defines`, `only` and `except` into features, and tests surfaces against them. */
#include "render/gl/gl.h"

static bool read_terms(vela_gl *gl, const char *text, bool selects, vela_gl_selection *selection,
                       vela_error *error)
{
    vela_define_terms terms;
    *selection = (vela_gl_selection){text};
    if (!vela_define_terms_parse(text, selects, &terms, error))
        return false;
    for (const vela_define_term *term = terms.items; term < terms.items + terms.count; term++) {
        uint64_t feature = vela_shading_feature(gl->shading, term->name, error);
        if (!feature)
            return false;
        selection->asked[term->supports] |= feature;
        selection->expected[term->supports] |= term->negated ? 0 : feature;
    }
    return true;
}

bool vela_gl_choose(vela_gl *gl, const vela_pass_desc *pass, bool depth_only,
                    vela_gl_choice *choice, vela_error *error)
{
    vela_gl_selection defines;
    bool ok = read_terms(gl, pass->defines, false, &defines, error) &&
              read_terms(gl, pass->only, true, &choice->only, error) &&
              read_terms(gl, pass->except, true, &choice->except, error);
    choice->features = defines.asked[0] | (depth_only ? VELA_FEATURE_DEPTH_ONLY : 0);
    return ok;
}

bool vela_gl_define_reads(vela_gl *gl, const vela_gl_step *step, uint64_t *features,
                          vela_error *error)
{
    for (uint32_t i = 0; i < VELA_MAX_PASS_READS; i++) {
        const char *define = step->step->work->pass.reads[i].define;
        if (!define || !step->links.resources[VELA_PORT_READS + i])
            continue;
        uint64_t feature = vela_shading_feature(gl->shading, define, error);
        if (!feature)
            return false;
        *features |= feature;
    }
    return true;
}

static bool selects(const vela_gl *gl, const vela_gl_selection *selection,
                    vela_effect_version *version, uint64_t features)
{
    const vela_program *program = &version->program;
    for (uint32_t i = 0; i < program->defines.count; i++)
        for (uint64_t left = selection->asked[0]; left; left &= left - 1)
            if (!strcmp(gl->shading->features[__builtin_ctzll(left)],
                        program->defines.items[i].name))
                features |= left & -left;
    return (features & selection->asked[0]) == selection->expected[0] &&
           vela_shading_mask(gl->shading, version, selection->asked[1]) == selection->expected[1];
}

bool vela_gl_is_chosen(const vela_gl *gl, const vela_gl_choice *choice,
                       vela_effect_version *version, uint64_t features)
{
    return (!choice->only.given || selects(gl, &choice->only, version, features)) &&
           (!choice->except.given || !selects(gl, &choice->except, version, features));
}

bool vela_gl_chooses_variant(vela_gl *gl, const vela_pass_entry *entry,
                             vela_effect_version *version, uint64_t features)
{
    const vela_pipeline *pipeline = gl->pipeline;
    vela_gl_choice choice;
    uint64_t of_passes = VELA_FEATURE_DEPTH_ONLY;
    for (uint32_t i = 0; i < pipeline->entries.count; i++)
        if (vela_gl_choose(gl, &pipeline->entries.items[i].pass, false, &choice, NULL))
            of_passes |= choice.features;
    const vela_pass_entry *pass = entry->rank > VELA_RANK_PASS ? vela_entry_parent(entry) : entry;
    bool depth_only = entry->pass.queue && !pass->pass.colors->resource;
    return vela_gl_choose(gl, &entry->pass, depth_only, &choice, NULL) &&
           !vela_shading_mask(gl->shading, version, (features & of_passes) ^ choice.features) &&
           vela_gl_is_chosen(gl, &choice, version, features);
}
