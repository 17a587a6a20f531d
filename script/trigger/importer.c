/* Imports a .trigger file as the script that it exports to. */
#include <string.h>
#include <vela/script_trigger.h>
#include <vela/trigger_graph.h>

static const void *read_include(void *import, const char *path, size_t *size, vela_error *error)
{
    const vela_source *file = vela_import_read(import, path, error);
    *size = file ? file->size : 0;
    return !file ? NULL : file->size ? (const void *)file->bytes : "";
}

static void *import_graph(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_trigger_graph_desc desc = {.bytes = file->size ? (const void *)file->bytes : "",
                                    .size = file->size,
                                    .read = read_include,
                                    .user = import,
                                    .allocator = *vela_import_allocator(import)};
    vela_trigger_graph *graph = vela_trigger_graph_create(&desc, error);
    const char *code =
        graph ? vela_trigger_export(graph, VELA_TRIGGER_JAVASCRIPT, "script", error) : NULL;
    size_t size = code ? strlen(code) + 1 : 0;
    vela_script *script =
        code ? vela_import_allocate(import, 1, sizeof *script + size, error) : NULL;
    if (script)
        *script = (vela_script){memcpy(script + 1, code, size)};
    vela_trigger_graph_destroy(graph);
    return script;
}

bool vela_trigger_importer_register(vela_assets *assets, vela_error *error)
{
    vela_importer importer = {"trigger", vela_script_type_register(assets, error), import_graph,
                              .version = vela_trigger_export_version()};
    return importer.type && vela_importer_register(assets, &importer, error);
}
