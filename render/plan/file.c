#include "render/plan/file.h"
#include "assets/yaml/yaml.h"

#include "render/shader/builtin.h"

#include <stdio.h>
#include <strings.h>

#define TYPE_NAME "pipeline"

/* Written by the build. */
extern const vela_shader_file vela_builtin_pipelines[];

bool vela_pipeline_read_builtin(vela_pipeline *pipeline, const char *name, vela_error *error)
{
    char wanted[VELA_LONGEST_NAME + 1], known[256] = "";
    snprintf(wanted, sizeof wanted, "%s.pipeline", name);
    for (const vela_shader_file *file = vela_builtin_pipelines; file->name; file++) {
        if (!strcasecmp(file->name, wanted))
            return vela_pipeline_read(pipeline, file->text, strlen(file->text), file->name, NULL,
                                      error);
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%.*s", *known ? ", " : "",
                 (int)strcspn(file->name, "."), file->name);
    }
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no built-in pipeline '%s': try %s",
                     name, known);
}

/* An arena only ever asks for new blocks, and the import frees them. */
static void *allocate_in_import(void *import, void *block, size_t size)
{
    return block || !size ? NULL : vela_import_allocate(import, 1, size, NULL);
}

static void *import_pipeline(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_pipeline read, *content = NULL;
    bool ok = vela_pipeline_start(&read, *vela_import_allocator(import), error) &&
              vela_pipeline_read(&read, file->bytes, file->size, NULL, import, error) &&
              vela_pipeline_check(&read, error) &&
              (content = vela_import_allocate(import, 1, sizeof *content, error)) &&
              vela_pipeline_copy(content, &read, NULL, (vela_allocator){allocate_in_import, import},
                                 error);
    vela_pipeline_free(&read);
    if (ok) /* It outlasts the import. */
        content->arena = (vela_arena){0};
    return ok ? content : NULL;
}

static bool visit_programs(void *user, void *content, vela_reference_function *visit, void *visitor)
{
    (void)user;
    vela_pipeline *pipeline = content;
    for (uint32_t i = 0; i < pipeline->entries.count; i++)
        if (!visit(visitor, &pipeline->entries.items[i].pass.program, VELA_ASSET_EFFECT))
            return false;
    return true;
}

bool vela_pipeline_importer_register(vela_assets *assets, vela_error *error)
{
    if (vela_asset_type_find(assets, TYPE_NAME))
        return true;
    vela_asset_type_desc type = {TYPE_NAME, .visit = visit_programs};
    vela_importer importer = {"pipeline", vela_asset_type_register(assets, &type, error),
                              import_pipeline, .version = 1, .relink = vela_yaml_relink};
    return importer.type && vela_effect_importers_register(assets, error) &&
           vela_importer_register(assets, &importer, error);
}

const vela_pipeline *vela_asset_pipeline(const vela_assets *assets, vela_asset asset)
{
    vela_asset_type type = assets ? vela_asset_type_find(assets, TYPE_NAME) : VELA_ASSET_NONE;
    return type ? vela_asset_content(assets, asset, type) : NULL;
}
