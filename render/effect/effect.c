/* Makes effects, from files and from memory. */
#include "render/effect/effect.h"

#include "assets/importer.h"
#include "render/shader/shader.h"
#include "render/value/file.h"

/* The files that a program has asked for, from an import or else from a descriptor. */
typedef struct collection {
    vela_import *import;
    const vela_source *first;
    const vela_shader_file *own, *given;
    vela_arena *arena;
    const char *names[2 * VELA_MOST_SHADER_FILES], *texts[2 * VELA_MOST_SHADER_FILES];
    uint32_t count;
} collection;

bool vela_effect_text_of(const vela_source *source, const char *name, const char **text,
                         size_t *size, vela_error *error)
{
    *text = (const char *)source->bytes;
    *size = source->size;
    return !*size || !memchr(*text, 0, *size) ||
           vela_fail(error, VELA_ERROR_FORMAT,
                     "%s has zero bytes in it, as UTF-16 does: save it as UTF-8", name);
}

static bool find_file(const collection *files, const char *name, const char **text, size_t *size,
                      vela_error *error)
{
    if (!files->import)
        return vela_shader_files_read((void *)files->own, name, text, size, NULL) ||
               vela_shader_files_read((void *)files->given, name, text, size, error);
    const vela_source *source =
        files->count ? vela_import_read(files->import, name, error) : files->first;
    return source && vela_effect_text_of(source, name, text, size, error);
}

static bool collect(void *user, const char *name, const char **text, size_t *size,
                    vela_error *error)
{
    collection *files = user;
    if (!find_file(files, name, text, size, error))
        return false;
    files->names[files->count] = vela_arena_copy_text(files->arena, name, strlen(name));
    files->texts[files->count] = vela_arena_copy_text(files->arena, *size ? *text : "", *size);
    if (!files->names[files->count] || !files->texts[files->count])
        return vela_fail_memory(error);
    files->count++;
    return true;
}

/* Other variants are wired when they are first drawn. */
static bool check_wiring(const vela_program *program, vela_error *error)
{
    vela_shader shader;
    bool ok = vela_shader_wire(&shader, program, vela_usual_features, error);
    vela_shader_free(&shader);
    return ok;
}

static bool collect_program(collection *files, const char *first, vela_error *error)
{
    vela_program program = {{files->arena->allocator}, .folder = "", collect, files};
    bool ok =
        vela_program_read(&program, first, !files->import, error) && check_wiring(&program, error);
    vela_program_free(&program);
    return ok;
}

static void *import_effect(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_arena *arena = &import->memory.arena;
    collection files = {import, file, .arena = arena};
    if (!collect_program(&files, strrchr(import->path, '/') + 1, error))
        return NULL;
    vela_effect effect = {files.count,
                          vela_arena_copy(arena, files.names, files.count, sizeof *files.names),
                          vela_arena_copy(arena, files.texts, files.count, sizeof *files.texts)};
    void *content = vela_arena_copy(arena, &effect, 1, sizeof effect);
    return (content && effect.names && effect.texts) || vela_fail_memory(error) ? content : NULL;
}

bool vela_effect_link(vela_import *import, const char *path, vela_effect_name *name,
                      vela_error *error)
{
    *name = (vela_effect_name){0};
    if (!vela_is_builtin(path))
        return (name->asset = vela_import_link(import, VELA_ASSET_EFFECT, path, error)).id;
    snprintf(name->builtin, sizeof name->builtin, "%s", path);
    return collect_program(&(collection){.arena = &import->memory.arena}, path, error);
}

bool vela_effect_importers_register(vela_assets *assets, vela_error *error)
{
    if (vela_asset_type_find(assets, VELA_VALUES_TYPE))
        return true;
    vela_importer effects = {"effect shader frag comp", VELA_ASSET_EFFECT, import_effect,
                             .version = 1, .relink = vela_yaml_relink};
    vela_importer materials = {"material", VELA_ASSET_MATERIAL, vela_material_import, .version = 1,
                               .relink = vela_yaml_relink};
    return vela_importer_register(assets, &effects, error) &&
           vela_importer_register(assets, &materials, error) &&
           vela_values_file_register(assets, error);
}

static void append_quoted(vela_text *yaml, const char *text)
{
    vela_text_append(yaml, "\"");
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            vela_text_printf(yaml, "\\x%02x", *text);
        else
            vela_text_append_bytes(yaml, text, 1);
    vela_text_append(yaml, "\"");
}

/* The files that a descriptor stands for. The first is the effect file, which starts with the
 * settings, so that its lines are theirs. */
typedef struct made_files {
    char names[1 + VELA_STAGE_COUNT][128];
    vela_shader_file files[2 + VELA_STAGE_COUNT];
    vela_text yaml;
} made_files;

static void make_files(made_files *made, const vela_effect_desc *desc)
{
    static const char *const keys[] = {"vertex", "fragment", "compute"};
    const char *stages[] = {desc->vertex, desc->fragment, desc->compute};
    const char *name = desc->name ? desc->name : "effect";
    vela_text_printf(&made->yaml, "%s\nversion: %d", desc->settings ? desc->settings : "",
                     VELA_EFFECT_VERSION);
    for (vela_shader_stage stage = 0; stage < VELA_STAGE_COUNT; stage++) {
        char *file = made->names[1 + stage];
        snprintf(file, sizeof made->names[0], "%.100s.%.4s", name, keys[stage]);
        made->files[1 + stage] = (vela_shader_file){file, stages[stage]};
        if (stages[stage]) {
            vela_text_printf(&made->yaml, "\n%s: ", keys[stage]);
            append_quoted(&made->yaml, file);
        }
    }
    for (const char *const *define = desc->defines; define && *define; define++) {
        vela_text_append(&made->yaml, define == desc->defines ? "\ndefines:\n- " : "\n- ");
        append_quoted(&made->yaml, *define);
    }
    snprintf(made->names[0], sizeof made->names[0], "%.100s.effect", name);
    made->files[0] = (vela_shader_file){made->names[0], made->yaml.bytes};
}

/* Makes a new asset if `*asset` is null. */
static bool store(vela_assets *assets, vela_asset *asset, const vela_effect_desc *desc,
                  vela_error *error)
{
    if (!desc || (desc->name && strpbrk(desc->name, "/\\")))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "an effect needs a descriptor, with no slash in its name");
    vela_arena arena = {assets->allocator};
    made_files made = {.yaml = {assets->allocator}};
    make_files(&made, desc);
    collection files = {.own = made.files, desc->files, &arena};
    bool ok =
        made.yaml.failed ? vela_fail_memory(error) : collect_program(&files, made.names[0], error);
    ok = ok && vela_effect_store(assets, asset,
                                 &(vela_effect){files.count, files.names, files.texts}, error);
    vela_text_free(&made.yaml);
    vela_arena_free(&arena);
    return ok;
}

vela_asset vela_effect_create(vela_assets *assets, const vela_effect_desc *desc, vela_error *error)
{
    vela_asset effect = {0};
    store(assets, &effect, desc, error);
    return effect;
}

bool vela_effect_replace(vela_assets *assets, vela_asset effect, const vela_effect_desc *desc,
                         vela_error *error)
{
    return vela_assets_require(assets, effect, error) && store(assets, &effect, desc, error);
}
