/* The importer of scripts. */
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

#include "script/bundle/bundle.h"
#include "script/embedded.h"

#define IMPORTER_VERSION 2

static char *keep(vela_import *import, const char *text, vela_error *error)
{
    size_t size = strlen(text) + 1;
    char *kept = vela_import_allocate(import, size, 1, error);
    return kept ? memcpy(kept, text, size) : NULL;
}

static yajl_val read_json(const script_bundle *bundle, const char *name, vela_error *error)
{
    char *text = vela_bundle_read(bundle, name, error);
    yajl_val tree = text ? yajl_tree_parse(text, NULL, 0) : NULL;
    if (text && !tree)
        vela_error_set(error, VELA_ERROR_FORMAT, "esbuild's %s is not JSON", name);
    free(text);
    return tree;
}

static yajl_val member(yajl_val tree, const char *name, yajl_type type, vela_error *error)
{
    yajl_val found = tree ? yajl_tree_get(tree, (const char *[]){name, NULL}, type) : NULL;
    if (tree && !found)
        vela_error_set(error, VELA_ERROR_FORMAT, "esbuild gave no '%s'", name);
    return found;
}

static bool admit_inputs(const script_bundle *bundle, vela_error *error)
{
    yajl_val tree = read_json(bundle, "inputs.json", error);
    yajl_val inputs = member(tree, "inputs", yajl_t_object, error);
    bool admitted = inputs;
    for (size_t i = 0; admitted && i < inputs->u.object.len; i++)
        admitted = vela_bundle_admit(bundle, inputs->u.object.keys[i], error);
    yajl_tree_free(tree);
    return admitted;
}

static const char *list_sources(const script_bundle *bundle, yajl_val sources, vela_error *error)
{
    char *list = NULL;
    size_t size;
    FILE *stream = open_memstream(&list, &size);
    for (size_t i = 0; stream && i < sources->u.array.len; i++) {
        bundle_path name;
        const char *source = YAJL_GET_STRING(sources->u.array.values[i]);
        vela_bundle_name_source(bundle, source ? source : "", &name);
        fprintf(stream, "%s\n", name.text);
    }
    const char *kept = NULL;
    if (stream && fclose(stream) == 0)
        kept = keep(bundle->import, list, error);
    else
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    free(list);
    return kept;
}

static bool read_results(const script_bundle *bundle, vela_script *script, vela_error *error)
{
    char *code = vela_bundle_read(bundle, "out.js", error);
    script->code = code ? keep(bundle->import, code, error) : NULL;
    free(code);
    yajl_val map = script->code ? read_json(bundle, "out.js.map", error) : NULL;
    yajl_val mappings = member(map, "mappings", yajl_t_string, error);
    yajl_val sources = member(map, "sources", yajl_t_array, error);
    script->mappings = mappings ? keep(bundle->import, mappings->u.string, error) : NULL;
    script->sources = script->mappings && sources ? list_sources(bundle, sources, error) : NULL;
    yajl_tree_free(map);
    return script->sources;
}

static bool is_utf16(const vela_source *file)
{
    return file->size >= 2 &&
           (memcmp(file->bytes, "\xff\xfe", 2) == 0 || memcmp(file->bytes, "\xfe\xff", 2) == 0);
}

static void *import_script(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    const char *path = vela_import_system_path(import, error);
    vela_script *script = path ? vela_import_allocate(import, 1, sizeof *script, error) : NULL;
    if (!script)
        return NULL;
    *script = (vela_script){""};
    size_t length = strlen(path);
    if (length > 5 && strcmp(path + length - 5, ".d.ts") == 0)
        return script; /* It holds only types. */
    if (is_utf16(file)) {
        vela_error_set(error, VELA_ERROR_FORMAT, "the file is UTF-16: save it as UTF-8");
        return NULL;
    }
    script_bundle bundle = {import, .name = strrchr(path, '/') + 1};
    snprintf(bundle.folder.text, sizeof bundle.folder.text, "%.*s",
             (int)(bundle.name - path - (bundle.name > path + 1)), path);
    bool done = vela_bundle_make_work(&bundle, error) && vela_bundle_run(&bundle, error) &&
                admit_inputs(&bundle, error) && read_results(&bundle, script, error);
    vela_bundle_remove_work(&bundle);
    return done ? script : NULL;
}

bool vela_script_importer_register(vela_assets *assets, vela_error *error)
{
    /* Bundles hold parts of the package, so a change to that cooks them again. */
    vela_importer importer = {"ts tsx js jsx mjs", vela_script_type_register(assets, error),
                              import_script,
                              .version = IMPORTER_VERSION + vela_embedded_package_hash};
    return importer.type && vela_importer_register(assets, &importer, error);
}
