#include "render/effect/shading.h"

#include "assets/identity/path.h"
#include "base/containers/hash.h"
#include "render/shader/scanner.h"
#include "render/value/file.h"

bool vela_shading_start(vela_shading *shading, const vela_assets *assets, vela_allocator allocator,
                        vela_logger logger, vela_error *error)
{
    *shading = (vela_shading){allocator, logger, assets,
                              .effects = {sizeof(vela_effect_record), sizeof(vela_effect_name)}};
    for (const char *const *name = vela_feature_names; *name; name++)
        vela_shading_feature(shading, *name, NULL);
    vela_signature *signature = &shading->signature;
    return vela_signature_start(signature, allocator, error) &&
           vela_values_start(&shading->values, allocator, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_TEXTURE, "vela_sky",
                               &shading->sky_binding, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_TEXTURE, "vela_response",
                               &shading->response_binding, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_TEXTURE, "vela_sky_image",
                               &shading->sky_image_binding, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_BLOCK, "VelaHarmonics",
                               &shading->harmonics_binding, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_STORAGE, "VelaLights",
                               &shading->lights_binding, error) &&
           vela_signature_bind(signature, VELA_FRAME_BLOCK, VELA_UNIFORM_BLOCK, "VelaShadows",
                               &shading->shadows_binding, error) &&
           vela_signature_bind(signature, VELA_INSTANCE_BLOCK, VELA_UNIFORM_STORAGE, "VelaWorlds",
                               &shading->worlds_binding, error) &&
           vela_signature_bind(signature, VELA_INSTANCE_BLOCK, VELA_UNIFORM_STORAGE, "VelaPoses",
                               &shading->pose_bindings[0], error) &&
           vela_signature_bind(signature, VELA_INSTANCE_BLOCK, VELA_UNIFORM_STORAGE,
                               "VelaPosePlaces", &shading->pose_bindings[1], error) &&
           vela_signature_bind(signature, VELA_INSTANCE_BLOCK, VELA_UNIFORM_STORAGE, "VelaGeometry",
                               &shading->pose_bindings[2], error);
}

static void free_version(vela_shading *shading, vela_effect_version *version)
{
    shading->littered |= version->program.name != NULL;
    vela_program_free(&version->program);
    *version = (vela_effect_version){0};
}

void vela_shading_remove_effect(vela_shading *shading, uint32_t effect)
{
    free_version(shading, &vela_shading_effect(shading, effect)->current);
    free_version(shading, &vela_shading_effect(shading, effect)->candidate);
    vela_table_remove(&shading->effects, effect);
}

void vela_shading_free(vela_shading *shading)
{
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));)
        vela_shading_remove_effect(shading, number);
    vela_table_free(&shading->allocator, &shading->effects);
    vela_array_free(&shading->allocator, &shading->values_files);
    vela_signature_free(&shading->signature);
    vela_values_free(&shading->values);
}

static uint64_t find_feature(const vela_shading *shading, const char *name)
{
    for (uint32_t bit = 0; bit < shading->feature_count; bit++)
        if (!strcmp(shading->features[bit], name))
            return UINT64_C(1) << bit;
    return 0;
}

static uint64_t add_feature(vela_shading *shading, const char *name, vela_error *error)
{
    if (!vela_is_word(name, strlen(name)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "'%s' cannot be the name of a define", name);
    uint64_t vacant = find_feature(shading, "");
    uint32_t bit = vacant ? (uint32_t)__builtin_ctzll(vacant) : shading->feature_count;
    if (bit == VELA_MOST_FEATURES)
        return vela_fail(
            error, VELA_ERROR_LIMIT,
            "%s is one too many: a renderer has room for %d defines of yours that make variants",
            name, VELA_MOST_OWN_FEATURES);
    snprintf(shading->features[bit], sizeof(vela_word), "%s", name);
    shading->feature_count += !vacant;
    for (uint32_t number = 0; vacant && (number = vela_table_next(&shading->effects, number));) {
        vela_effect_record *record = vela_shading_effect(shading, number);
        record->current.looked_for = VELA_MIN(record->current.looked_for, bit);
        record->candidate.looked_for = VELA_MIN(record->candidate.looked_for, bit);
    }
    return UINT64_C(1) << bit;
}

uint64_t vela_shading_feature(vela_shading *shading, const char *name, vela_error *error)
{
    uint64_t feature = name[0] ? find_feature(shading, name) : 0;
    shading->lent_features &= ~feature;
    return feature ? feature : add_feature(shading, name, error);
}

uint64_t vela_shading_lend_feature(vela_shading *shading, const char *name, vela_error *error)
{
    uint64_t feature = name[0] ? find_feature(shading, name) : 0;
    if (!feature)
        shading->lent_features |= feature = add_feature(shading, name, error);
    return feature;
}

uint64_t vela_shading_mask(const vela_shading *shading, vela_effect_version *version,
                           uint64_t features)
{
    for (; version->looked_for < shading->feature_count; version->looked_for++)
        if (shading->features[version->looked_for][0] &&
            vela_program_mentions(&version->program, shading->features[version->looked_for]))
            version->mentioned |= UINT64_C(1) << version->looked_for;
    return features & version->mentioned;
}

/* The folder of an asset, as messages show it. */
static const char *folder_of(const vela_shading *shading, vela_asset asset, vela_arena *arena)
{
    vela_path path = {0};
    vela_asset_path(shading->assets, asset, path.text, sizeof path.text);
    const char *start = path.text + strcspn(path.text, "/"), *slash = strrchr(start, '/');
    return vela_arena_copy_text(arena, start, slash ? (size_t)(slash + 1 - start) : 0);
}

static bool read_program(const vela_shading *shading, const vela_effect_name *name,
                         const vela_effect *effect, vela_program *program, vela_error *error)
{
    *program = (vela_program){{shading->allocator}, .folder = "", vela_shader_files_read};
    if (!effect)
        return vela_program_read(program, name->builtin, true, error);
    return ((program->folder = folder_of(shading, name->asset, &program->arena)) ||
            vela_fail_memory(error)) &&
           vela_program_from_effect(program, effect, error);
}

static uint64_t revision_of(const vela_shading *shading, vela_asset asset)
{
    return shading->assets ? vela_asset_revision(shading->assets, asset) : 0;
}

/* It leaves no version if the asset is not ready. */
static bool read_version(vela_shading *shading, const vela_effect_name *name,
                         vela_effect_version *version, vela_error *error)
{
    const vela_effect *effect =
        shading->assets ? vela_asset_content(shading->assets, name->asset, VELA_ASSET_EFFECT)
                        : NULL;
    free_version(shading, version);
    if (name->asset.id && !effect)
        return true;
    bool ok = read_program(shading, name, effect, &version->program, error);
    if (ok && version->program.kind == VELA_PROGRAM_SURFACE) {
        version->mentioned =
            VELA_FEATURE_COLORS | VELA_FEATURE_DEPTH_ONLY; /* The generator heeds these. */
        version->materials =
            vela_signature_materials(&shading->signature, &version->program, error);
        ok = version->materials;
    }
    if (!ok)
        free_version(shading, version);
    return ok;
}

uint32_t vela_shading_find_effect(vela_shading *shading, const vela_effect_name *name,
                                  vela_error *error)
{
    uint32_t number = vela_table_find(&shading->effects, name);
    if (number)
        return number;
    if (!(number = vela_table_add(&shading->allocator, &shading->effects, name)))
        return vela_fail_memory(error);
    vela_effect_record *record = vela_shading_effect(shading, number);
    record->revision = revision_of(shading, name->asset);
    if (read_version(shading, name, &record->current, error))
        return number;
    vela_table_remove(&shading->effects, number);
    return 0;
}

uint32_t vela_shading_find_stand_in(vela_shading *shading, vela_error *error)
{
    return vela_shading_find_effect(shading, &(vela_effect_name){.builtin = "vela/failed.shader"},
                                    error);
}

void vela_shading_reject(vela_shading *shading, uint32_t effect, const vela_error *cause)
{
    vela_effect_record *record = vela_shading_effect(shading, effect);
    const char *name = record->current.program.name;
    uint64_t refusal = vela_hash_bytes(cause->message, strlen(cause->message));
    if (refusal != record->refusal)
        vela_log(&shading->logger, VELA_LOG_ERROR, "%s stays as it was: %s",
                 name ? name : "an effect", cause->message);
    record->refusal = refusal;
    record->fault = *cause;
    free_version(shading, &record->candidate);
}

bool vela_shading_try_effect(vela_shading *shading, vela_asset effect, vela_error *error)
{
    if (!shading->assets || !vela_asset_content(shading->assets, effect, VELA_ASSET_EFFECT))
        return vela_fail(error, VELA_ERROR_HANDLE, "the asset is no effect, or is not loaded");
    uint32_t number = vela_shading_find_effect(shading, &(vela_effect_name){effect}, error);
    if (!number)
        return false;
    vela_effect_record *record = vela_shading_effect(shading, number);
    record->edited = true;
    return !record->fault.code || vela_fail(error, record->fault.code, "%s", record->fault.message);
}

void vela_shading_reconsider(vela_shading *shading)
{
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        vela_effect_record *record = vela_shading_effect(shading, number);
        if ((record->reconsider = record->refusal))
            shading->assets_revision = 0;
    }
}

static bool follow_effect(vela_shading *shading, uint32_t number)
{
    vela_effect_record *record = vela_shading_effect(shading, number);
    uint64_t revision = revision_of(shading, record->name.asset);
    vela_error cause;
    if (revision != record->revision)
        record->refusal = record->fault.code = 0;
    else if (!record->reconsider)
        return true;
    shading->unsettled = true;
    record->accepted = false;
    bool ok = read_version(shading, &record->name, &record->candidate, &cause);
    if (ok && record->candidate.program.name && record->current.program.name &&
        record->candidate.program.kind != record->current.program.kind)
        ok = vela_fail(&cause, VELA_ERROR_FORMAT,
                       "in use, it cannot change between surfaces, the screen and compute");
    if (!ok && cause.code == VELA_ERROR_MEMORY)
        return false;
    if (!ok)
        vela_shading_reject(shading, number, &cause);
    record->revision = revision;
    record->reconsider = false;
    return true;
}

static bool follow_values(vela_shading *shading, vela_values_file *file)
{
    uint64_t revision = revision_of(shading, file->asset);
    vela_error cause;
    if (revision && revision != file->revision &&
        !vela_values_file_apply(&shading->values, shading->assets, file->asset, &cause)) {
        if (cause.code == VELA_ERROR_MEMORY)
            return false;
        vela_log(&shading->logger, VELA_LOG_ERROR, "the values stay as they were: %s",
                 cause.message);
    }
    file->revision = revision;
    return true;
}

bool vela_shading_follow(vela_shading *shading, vela_error *error)
{
    if (!shading->assets || shading->assets_revision == vela_assets_revision(shading->assets))
        return true;
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));)
        if (!follow_effect(shading, number))
            return vela_fail_memory(error);
    for (uint32_t i = 0; i < shading->values_files.count; i++)
        if (!follow_values(shading, &shading->values_files.items[i]))
            return vela_fail_memory(error);
    shading->assets_revision = vela_assets_revision(shading->assets);
    return true;
}

bool vela_shading_promote(vela_shading *shading, bool surfaces)
{
    bool any = false;
    for (uint32_t number = 0; (number = vela_table_next(&shading->effects, number));) {
        vela_effect_record *record = vela_shading_effect(shading, number);
        const vela_program *candidate = &record->candidate.program;
        if (!candidate->name || (record->working && !record->accepted) ||
            (candidate->kind == VELA_PROGRAM_SURFACE) != surfaces)
            continue;
        free_version(shading, &record->current);
        record->current = record->candidate;
        record->candidate = (vela_effect_version){0};
        record->generation++;
        record->refusal = record->fault.code = 0;
        record->edited = true;
        record->working = record->accepted = false;
        any = shading->unsettled = true;
    }
    return any;
}

bool vela_shading_use_values(vela_shading *shading, vela_asset file, vela_error *error)
{
    uint32_t position = 0, count = shading->values_files.count;
    while (position < count && shading->values_files.items[position].asset.id != file.id)
        position++;
    if (!vela_array_reserve(&shading->allocator, &shading->values_files, position + 1))
        return vela_fail_memory(error);
    if (!vela_values_file_apply(&shading->values, shading->assets, file, error))
        return false;
    shading->values_files.items[position] = (vela_values_file){file, revision_of(shading, file)};
    shading->values_files.count += position == count;
    return true;
}

typedef const char *feature_list[VELA_MOST_FEATURES + 1];

static bool wire(const vela_shading *shading, const vela_program *program, uint64_t features,
                 feature_list names, vela_shader *shader, vela_error *error)
{
    uint32_t count = 0;
    for (; features; features &= features - 1)
        names[count++] = shading->features[__builtin_ctzll(features)];
    names[count] = NULL;
    return vela_shader_wire(shader, program, names, error);
}

bool vela_shading_generate(vela_shading *shading, const vela_program *program, vela_variant variant,
                           vela_stage_source sources[VELA_STAGE_COUNT], vela_error *error)
{
    feature_list names;
    vela_shader shader;
    vela_vertex place = {0};
    if (wire(shading, program, variant.features, names, &shader, error))
        place = vela_signature_add_program(&shading->signature, variant.pass, program, error);
    bool ok = place.id;
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++) {
        sources[stage] = (vela_stage_source){{shading->allocator}};
        ok = ok && vela_shader_generate(&shader, &shading->signature, place, stage, &sources[stage],
                                        error);
    }
    vela_shader_free(&shader);
    return ok;
}

bool vela_shading_show(const vela_shading *shading, vela_variant variant, vela_graph_viewer viewer,
                       vela_error *error)
{
    const vela_program *program = &vela_shading_effect(shading, variant.effect)->current.program;
    feature_list names;
    vela_shader shader;
    bool ok = wire(shading, program, variant.features, names, &shader, error) &&
              vela_shader_show(&shader, viewer, error);
    vela_shader_free(&shader);
    return ok;
}
