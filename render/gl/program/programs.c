/* Keeps a program for each variant in use, follows effects as they reload, and sets the state that
 * each draws in. */
#include "render/gl/gl.h"

#include <vela/loading.h>

bool vela_gl_start_programs(vela_gl *gl, const vela_renderer_desc *desc, vela_error *error)
{
    const vela_assets *assets = desc->scene ? vela_scene_assets(desc->scene) : NULL;
    gl->programs.variants = (vela_table){sizeof(vela_gl_program), sizeof(vela_variant)};
    if (desc->shader_cache && desc->shader_cache[0] &&
        !(gl->programs.cache_folder = vela_copy_string(&gl->allocator, desc->shader_cache)))
        return vela_fail_memory(error);
    if (!(gl->shading = vela_allocate(&gl->allocator, 1, sizeof *gl->shading)))
        return vela_fail_memory(error);
    return vela_shading_start(gl->shading, assets, gl->allocator, gl->logger, error);
}

static vela_gl_program *program_at(const vela_gl *gl, uint32_t number)
{
    return vela_table_at(&gl->programs.variants, number);
}

static void remove_program(vela_gl *gl, uint32_t number)
{
    vela_gl_program *program = program_at(gl, number);
    gl->api.DeleteProgram(program->name);
    vela_free(&gl->allocator, program->failure);
    vela_array_free(&gl->allocator, &program->bindings);
    vela_table_remove(&gl->programs.variants, number);
}

void vela_gl_free_programs(vela_gl *gl)
{
    vela_gl_programs *programs = &gl->programs;
    for (uint32_t number = 0; (number = vela_table_next(&programs->variants, number));)
        remove_program(gl, number);
    for (uint32_t i = 0; i < programs->blocks.count; i++)
        gl->api.DeleteBuffers(1, &programs->blocks.items[i].buffer);
    gl->api.DeleteTextures(1, &programs->white);
    vela_table_free(&gl->allocator, &programs->variants);
    vela_array_free(&gl->allocator, &programs->blocks);
    vela_free(&gl->allocator, programs->cache_folder);
    if (gl->shading)
        vela_shading_free(gl->shading);
    vela_free(&gl->allocator, gl->shading);
}

vela_shading *vela_gl_shading(const vela_gl *gl)
{
    return gl->shading;
}

void vela_gl_count_programs(const vela_gl *gl, vela_render_statistics *statistics)
{
    statistics->compiled_programs = gl->programs.compiled;
    statistics->cached_programs = gl->programs.loaded;
}

bool vela_gl_show_shader(const vela_gl *gl, vela_graph_viewer viewer, vela_error *error)
{
    vela_variant richest = {0};
    uint32_t best = 0;
    for (uint32_t number = 0; (number = vela_table_next(&gl->programs.variants, number));) {
        vela_variant variant = program_at(gl, number)->variant;
        const vela_program *program =
            &vela_shading_effect(gl->shading, variant.effect)->current.program;
        bool surface = program->kind == VELA_PROGRAM_SURFACE, wired = program->modules.count;
        uint32_t richness = 1 + (uint32_t)__builtin_popcountll(variant.features) +
                            (2 * surface + wired) * (VELA_MOST_FEATURES + 1);
        if (richness > best && !(variant.features & VELA_FEATURE_DEPTH_ONLY)) {
            best = richness;
            richest = variant;
        }
    }
    if (!best)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "no shader graph has been drawn with");
    const vela_program *chosen = &vela_shading_effect(gl->shading, richest.effect)->current.program;
    return chosen->modules.count
               ? vela_shading_show(gl->shading, richest, viewer, error)
               : vela_fail(error, VELA_ERROR_NOT_FOUND, "%s is plain GLSL, and has no shader graph",
                           chosen->name);
}

/* False if the program does not use it. Otherwise gives its type or, for a buffer, its size. */
static bool reflect(const vela_gl *gl, GLuint program, const vela_uniform *uniform, GLint *fact)
{
    static const GLenum interfaces[] = {GL_UNIFORM, GL_UNIFORM, GL_UNIFORM_BLOCK,
                                        GL_SHADER_STORAGE_BLOCK};
    if (uniform->kind == VELA_UNIFORM_VALUE)
        return false;
    GLenum interface = interfaces[uniform->kind];
    GLenum property = interface == GL_UNIFORM ? GL_TYPE : GL_BUFFER_DATA_SIZE;
    GLuint index = gl->api.GetProgramResourceIndex(program, interface, uniform->name);
    if (index != GL_INVALID_INDEX)
        gl->api.GetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, fact);
    return index != GL_INVALID_INDEX;
}

static bool find_needs(vela_gl *gl, vela_gl_program *program, const vela_effect_version *version,
                       vela_error *error)
{
    const vela_signature *signature = &gl->shading->signature;
    for (uint32_t i = 0; i < version->program.declarations.count; i++) {
        const vela_uniform *uniform = &version->program.declarations.items[i].uniform;
        bool own = uniform->rate == VELA_RATE_MATERIAL;
        GLint fact = 0;
        if ((!own && uniform->rate != VELA_RATE_PASS) ||
            !reflect(gl, program->name, uniform, &fact))
            continue;
        const vela_block *block =
            vela_signature_block(signature, own ? version->materials : program->variant.pass);
        vela_gl_program_binding binding = {.kind = uniform->kind,
                                           vela_block_find(block, uniform)->binding,
                                           (GLenum)fact,
                                           (uint32_t)fact};
        memcpy(binding.name, uniform->name, sizeof binding.name);
        if (own)
            program->material_textures |= 1u << (binding.number - VELA_FIRST_MATERIAL_TEXTURE);
        else if (!vela_array_push(&gl->allocator, &program->bindings, binding))
            return vela_fail_memory(error);
    }
    if (version->program.kind == VELA_PROGRAM_COMPUTE)
        gl->api.GetProgramiv(program->name, GL_COMPUTE_WORK_GROUP_SIZE, program->group_size);
    return true;
}

/* Reloading */

static bool runs(const vela_pass_desc *pass, const vela_effect_record *record, uint64_t features)
{
    const vela_program *program = &record->candidate.program;
    if (program->kind != VELA_PROGRAM_SURFACE)
        return pass->program.id == record->name.asset.id;
    bool blends = program->raster.blend ? program->raster.blend != VELA_BLEND_NONE
                                        : features & VELA_FEATURE_BLEND;
    const char *usual = blends                         ? "/blend"
                        : features & VELA_FEATURE_MASK ? "/solid/mask"
                                                       : "/solid/opaque";
    return pass->queue &&
           vela_queue_is_within(program->queue ? program->queue : usual, pass->queue);
}

/* Whether a candidate asks only for what each pass that would run it gives. */
static bool suits_passes(vela_gl *gl, vela_gl_program trial, vela_error *error)
{
    vela_effect_record *record = vela_shading_effect(gl->shading, trial.variant.effect);
    /* A variant for other samples than the view's takes other types, and does not run now. */
    if (gl->samples && (gl->samples > 1) != !!(trial.asked & VELA_FEATURE_MULTISAMPLED))
        return true;
    bool ok = find_needs(gl, &trial, &record->candidate, error);
    for (uint32_t i = 0; ok && i < gl->pipeline->entries.count; i++) {
        const vela_pass_entry *entry = &gl->pipeline->entries.items[i];
        ok = !runs(&entry->pass, record, trial.asked) ||
             !vela_gl_chooses_variant(gl, entry, &record->candidate, trial.asked) ||
             vela_gl_check_needs(gl, &entry->pass, &trial, error) || vela_entry_blame(entry, error);
    }
    vela_array_free(&gl->allocator, &trial.bindings);
    return ok;
}

bool vela_gl_check_candidate(vela_gl *gl, uint32_t effect, vela_error *error)
{
    vela_effect_record *record = vela_shading_effect(gl->shading, effect);
    bool ok = true;
    for (uint32_t number = 0; ok && (number = vela_table_next(&gl->programs.variants, number));) {
        const vela_gl_program *program = program_at(gl, number);
        if (program->variant.effect != effect || program->generation != record->generation)
            continue;
        vela_gl_program trial = {program->variant, program->asked};
        trial.variant.features = vela_shading_mask(gl->shading, &record->candidate, trial.asked);
        trial.name = vela_gl_compile(gl, &record->candidate.program, trial.variant, error);
        ok = trial.name && suits_passes(gl, trial, error);
        gl->api.DeleteProgram(trial.name);
    }
    return ok;
}

static bool try_candidate(vela_gl *gl, uint32_t effect, vela_error *error)
{
    vela_error cause;
    if (vela_gl_check_candidate(gl, effect, &cause))
        vela_shading_effect(gl->shading, effect)->accepted = true;
    else if (cause.code == VELA_ERROR_MEMORY)
        return vela_fail_memory(error);
    else
        vela_shading_reject(gl->shading, effect, &cause);
    return true;
}

static bool is_gone(const vela_shading *shading, const vela_effect_record *record)
{
    return record->name.asset.id && !record->users &&
           vela_asset_state(shading->assets, record->name.asset) == VELA_UNLOADED;
}

static void remove_outdated(vela_gl *gl)
{
    vela_shading *shading = gl->shading;
    for (uint32_t number = 0; (number = vela_table_next(&gl->programs.variants, number));) {
        const vela_gl_program *program = program_at(gl, number);
        const vela_effect_record *record = vela_shading_effect(shading, program->variant.effect);
        if (program->generation != record->generation || is_gone(shading, record))
            remove_program(gl, number);
    }
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        const vela_effect_record *record = vela_shading_effect(shading, number);
        if (is_gone(shading, record))
            vela_shading_remove_effect(shading, number);
    }
    vela_shading_reclaim(shading);
}

/* A pipeline on trial may yet be refused, so no candidate is judged by it. */
static bool settle(vela_gl *gl, vela_error *error)
{
    vela_shading *shading = gl->shading;
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        const vela_effect_record *record = vela_shading_effect(shading, number);
        if (!gl->pipeline_on_trial && record->candidate.program.name && record->working &&
            !record->accepted && !try_candidate(gl, number, error))
            return false;
    }
    vela_shading_promote(shading, false);
    remove_outdated(gl);
    shading->unsettled = gl->pipeline_on_trial;
    return true;
}

/* Passes */

static bool bind_shared_values(vela_gl *gl, vela_error *error)
{
    return vela_gl_bind_block(gl, VELA_FRAME_BLOCK, error) &&
           vela_gl_bind_block(gl, gl->programs.pass, error);
}

vela_vertex vela_gl_enter_pass(vela_gl *gl, const char *name, vela_error *error)
{
    vela_shading *shading = gl->shading;
    gl->programs.in_use = NULL;
    gl->programs.raster = (vela_raster_state){0};
    bool ok = vela_shading_follow(shading, error) && (!shading->unsettled || settle(gl, error)) &&
              (gl->programs.pass = vela_signature_pass(&shading->signature, name, error)) &&
              bind_shared_values(gl, error);
    return ok ? vela_signature_block(&shading->signature, gl->programs.pass)->vertex
              : (vela_vertex){0};
}

bool vela_gl_binding(vela_gl *gl, vela_uniform_kind kind, const char *name, GLuint *number,
                     vela_error *error)
{
    return vela_signature_bind(&gl->shading->signature, gl->programs.pass, kind, name, number,
                               error);
}

/* Variants */

/* Zero only if memory is short: another failure is kept in the program. */
static uint32_t add_program(vela_gl *gl, vela_variant variant)
{
    vela_effect_record *record = vela_shading_effect(gl->shading, variant.effect);
    uint32_t number = vela_table_add(&gl->allocator, &gl->programs.variants, &variant);
    if (!number)
        return 0;
    vela_gl_program *program = program_at(gl, number);
    vela_error cause;
    program->generation = record->generation;
    program->name = vela_gl_compile(gl, &record->current.program, variant, &cause);
    if (program->name && find_needs(gl, program, &record->current, &cause)) {
        record->working = true;
        return number;
    }
    if (cause.code != VELA_ERROR_MEMORY &&
        (program->failure = vela_allocate(&gl->allocator, 1, sizeof cause))) {
        *program->failure = cause;
        return number;
    }
    remove_program(gl, number);
    return 0;
}

static const vela_gl_program *use_variant(vela_gl *gl, uint32_t effect, uint64_t features,
                                          vela_error *error);

const vela_gl_program *vela_gl_use_stand_in(vela_gl *gl, const vela_gl_program *faulty,
                                            const vela_error *fault, vela_error *error)
{
    vela_effect_record *record = vela_shading_effect(gl->shading, faulty->variant.effect);
    if (!record->edited || !record->name.asset.id || !record->current.materials) {
        vela_error_set(error, fault->code, "%s", fault->message);
        return NULL;
    }
    record->fault = *fault;
    if (!faulty->reported)
        vela_log(&gl->logger, VELA_LOG_ERROR, "%s", fault->message);
    program_at(gl, vela_table_find(&gl->programs.variants, &faulty->variant))->reported = true;
    uint32_t stand_in = vela_shading_find_stand_in(gl->shading, error);
    return stand_in ? use_variant(gl, stand_in, 0, error) : NULL;
}

static const vela_gl_program *use_variant(vela_gl *gl, uint32_t effect, uint64_t features,
                                          vela_error *error)
{
    vela_gl_programs *programs = &gl->programs;
    vela_effect_record *record = vela_shading_effect(gl->shading, effect);
    vela_variant variant = {effect, programs->pass,
                            vela_shading_mask(gl->shading, &record->current, features)};
    if (programs->in_use && !memcmp(&programs->in_use->variant, &variant, sizeof variant))
        return programs->in_use;
    programs->in_use = NULL;
    uint32_t number = vela_table_find(&programs->variants, &variant);
    bool is_new = !number;
    if (is_new && !(number = add_program(gl, variant))) {
        vela_fail_memory(error);
        return NULL;
    }
    vela_gl_program *program = program_at(gl, number);
    program->asked = features;
    if (program->failure) {
        record->working = false;
        return vela_gl_use_stand_in(gl, program, program->failure, error);
    }
    /* A new program may have added values to the blocks above it. */
    if ((is_new && !bind_shared_values(gl, error)) ||
        (record->current.materials && !vela_gl_bind_block(gl, record->current.materials, error)))
        return NULL;
    gl->api.UseProgram(program->name);
    return programs->in_use = program;
}

const vela_gl_program *vela_gl_use_effect(vela_gl *gl, vela_effect_name name, uint64_t features,
                                          vela_error *error)
{
    uint32_t effect = vela_shading_find_effect(gl->shading, &name, error);
    if (!effect)
        return NULL;
    const vela_program *program = &vela_shading_effect(gl->shading, effect)->current.program;
    if (!program->name)
        vela_error_set(error, VELA_ERROR_HANDLE, "its program is not a loaded effect");
    else if (program->kind == VELA_PROGRAM_SURFACE)
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "%s draws surfaces: for the whole picture it needs 'draws: screen'",
                       program->name);
    else
        return use_variant(gl, effect, features, error);
    return NULL;
}

/* Surfaces */

static void set_raster(vela_gl *gl, vela_raster_state raster)
{
    /* Colours are premultiplied. Only covering changes the alpha of what is behind. */
    static const GLenum factors[][4] = {
        [VELA_BLEND_NONE] = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        [VELA_BLEND_ALPHA] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [VELA_BLEND_ADD] = {GL_ONE, GL_ONE, GL_ZERO, GL_ONE},
        [VELA_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
    };
    const GladGLContext *api = &gl->api;
    const GLenum *factor = factors[raster.blend];
    if (!memcmp(&raster, &gl->programs.raster, sizeof raster))
        return;
    gl->programs.raster = raster;
    (raster.blend == VELA_BLEND_NONE ? api->Disable : api->Enable)(GL_BLEND);
    api->BlendFuncSeparate(factor[0], factor[1], factor[2], factor[3]);
    (raster.cull == VELA_CULL_NONE ? api->Disable : api->Enable)(GL_CULL_FACE);
    api->CullFace(raster.cull == VELA_CULL_FRONT ? GL_FRONT : GL_BACK);
    api->DepthFunc(raster.depth == VELA_DEPTH_IGNORE ? GL_ALWAYS : GL_GEQUAL);
    api->DepthMask(raster.depth == VELA_DEPTH_WRITE);
}

void vela_gl_leave_surfaces(vela_gl *gl)
{
    set_raster(gl, (vela_raster_state){VELA_BLEND_NONE, VELA_CULL_NONE, VELA_DEPTH_TEST});
    gl->api.BindSamplers(VELA_FIRST_MATERIAL_TEXTURE, VELA_MATERIAL_TEXTURES, NULL);
}

static GLuint white_texture(vela_gl *gl)
{
    GLuint *white = &gl->programs.white;
    if (!*white) {
        gl->api.CreateTextures(GL_TEXTURE_2D, 1, white);
        gl->api.TextureStorage2D(*white, 1, GL_RGBA8, 1, 1);
        gl->api.ClearTexImage(*white, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){UINT32_MAX});
    }
    return *white;
}

const vela_gl_program *vela_gl_use_state(vela_gl *gl, const vela_draw_state *state,
                                         uint64_t view_features, vela_error *error)
{
    const vela_gl_program *program =
        use_variant(gl, state->effect, state->features | view_features, error);
    if (!program)
        return NULL;
    set_raster(gl, state->raster);
    for (uint32_t left = program->material_textures; left; left &= left - 1) {
        uint32_t i = (uint32_t)__builtin_ctz(left), unit = VELA_FIRST_MATERIAL_TEXTURE + i;
        if (state->textures[i])
            vela_gl_bind_texture(gl, unit, state->textures[i], state->samplers[i]);
        else
            gl->api.BindTextureUnit(unit, white_texture(gl));
    }
    return program;
}
